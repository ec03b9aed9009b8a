#!/usr/bin/env bash
# Run the tests of native code on a copy built with bounds checks and sanitizers. Arguments name
# other tests to run instead, such as `tests` for all of them. It needs GCC on Linux.
set -euo pipefail
cd "$(dirname "$0")/.."
python="$PWD/.venv/bin/python"
copy=build/debug

mkdir -p "$copy"
rm -rf "$copy"/{tests,tools}
tar -c --exclude='*.so' --exclude=__pycache__ \
    README.md docs ext oddslib pyproject.toml setup.py tests tools | tar -x -C "$copy"
cd "$copy"
ODDSLIB_DEBUG=1 CC=gcc "$python" setup.py --quiet build_ext --inplace >build.log 2>&1 ||
    { cat build.log; exit 1; }

# Python itself is not instrumented, so the runtime must load first, with the C++ library that it
# hooks. Python keeps memory at exit on purpose, which would read as leaks.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
export LD_PRELOAD ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$PWD"
"$python" -c 'import os, oddslib; assert oddslib.__file__.startswith(os.getcwd())'
if [ $# = 0 ]; then
    # Each subject's guard tests give its native entry points good input and garbage. The others
    # reach every vector kernel, the betting engine, and each released analysis but the slowest.
    shopt -s globstar
    set -- tests/**/test_*guards*.py tests/odds/test_kernel.py tests/engine/test_{betting,pots}.py \
        tests/test_released.py -k 'not shrinkage_chart'
fi
"$python" -m pytest -n auto --quiet --capture=sys "$@"
