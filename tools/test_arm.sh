#!/usr/bin/env bash
# Check that the Arm builds of the vector kernel give the same tallies as this x86-64 machine's.
# On Debian it needs: apt-get install gcc-aarch64-linux-gnu qemu-user
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build
sources=(-O3 -Wall -Iext/cards/lanes tools/kernel_digest.c ext/cards/lanes/*.c)

cc "${sources[@]}" -o build/digest-host
aarch64-linux-gnu-gcc -static "${sources[@]}" -o build/digest-arm
digests=$(build/digest-host && qemu-aarch64 build/digest-arm)
echo "$digests"
grep -q neon <<<"$digests"
[ "$(cut -d' ' -f1 <<<"$digests" | sort -u | wc -l)" -eq 1 ]
echo "Every build agrees."
