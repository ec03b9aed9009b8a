#!/usr/bin/env bash
# Install oddslib outside the checkout, and get all three answers and a report from it.
# One wheel, built from the sdist, is tried on each supported Python that is here. With --git,
# an install from this repository's URL is tried too.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

try_install() {
    local python=$1 package=$2 place
    place=$(mktemp -d "$scratch/try.XXXXXX")
    echo "== $("$python" --version): ${package##*/}"
    "$python" -m venv "$place/venv"
    "$place/venv/bin/pip" install --quiet --disable-pip-version-check "$package"
    (cd "$place" && venv/bin/python -I "$checkout/tools/try_install.py" "$checkout/reports/demo.toml")
    rm -rf "$place"
}

find_python() {
    local python
    for python in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}"/versions/"$1".*/bin/python; do
        if "$python" -c 'import ensurepip' 2>/dev/null; then
            command -v "$python"
            return
        fi
    done
}

# Only what git would give a stranger goes into the sdist.
mkdir "$scratch/source"
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - |
    tar -x -C "$scratch/source"
.venv/bin/pip install --quiet --disable-pip-version-check build twine
.venv/bin/python -m build --outdir "$scratch/dist" "$scratch/source" >"$scratch/build.log" 2>&1 ||
    { cat "$scratch/build.log"; exit 1; }
.venv/bin/twine check --strict "$scratch"/dist/*

for version in 3.11 3.12 3.13; do
    python=$(find_python "$version")
    if [ -n "$python" ]; then
        try_install "$python" "$(echo "$scratch"/dist/*-abi3-*.whl)"
        newest=$python
    else
        echo "== Python $version is not here, so it is not tried"
    fi
done
if [ "${1:-}" = --git ]; then
    try_install "$newest" "git+file://$checkout"
fi
