#!/usr/bin/env bash
# Build one wheel from the sdist, install it outside the checkout, and get answers from it.
#
# By default it is tried on the oldest supported Python with the declared minimum of each
# dependency, and on the newest Python that is here with the newest of each. The sdist has only
# files that git has, so an install from the repository can lack nothing that this wheel needs.
#
# With --minimum, the build tools and the extras are at their minimum too, and the tests that the
# other arguments name are run against the installed wheel.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install() {
    "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "${@:2}"
}

try_install() {
    local venv=$1 place
    echo "== $("$venv/bin/python" --version), $2"
    place=$(mktemp -d "$scratch/try.XXXXXX")
    (cd "$place" && "$venv/bin/python" -I "$checkout"/{tools/try_install.py,reports/demo.toml})
}

# The first of some versions of Python that is here.
find_python() {
    local version python
    for version; do
        for python in "python$version" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python; do
            if "$python" -c 'import ensurepip' 2>/dev/null; then
                command -v "$python"
                return
            fi
        done
    done
    echo "There is no Python $* here to try." >&2
    return 1
}

# The requirements of some groups in pyproject.toml, each pinned to its minimum if it has one.
minimum_of() {
    .venv/bin/python - "$@" <<'END'
import sys, tomllib
with open("pyproject.toml", "rb") as file:
    declared = tomllib.load(file)
project = declared["project"]
groups = {"build": declared["build-system"]["requires"], "core": project["dependencies"]}
groups |= project["optional-dependencies"]
print(*(each.replace(">=", "==") for name in sys.argv[1:] for each in groups[name]), sep="\n")
END
}

# The arguments are the Python to build with, and any options for `build`.
build_wheel() {
    mkdir "$scratch/source"
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$scratch/source"
    "$1" -m build "${@:2}" --outdir "$scratch/dist" "$scratch/source" >"$scratch/build.log" 2>&1 ||
        { cat "$scratch/build.log"; exit 1; }
    .venv/bin/twine check --strict "$scratch"/dist/*
    wheel=$(echo "$scratch"/dist/*-abi3-*.whl)
}

oldest=$scratch/oldest
python=$(find_python 3.11)
"$python" -m venv "$oldest"
if [ "${1:-}" = --minimum ]; then
    install "$oldest" build --requirement <(minimum_of build)
    build_wheel "$oldest/bin/python" --no-isolation
else
    build_wheel .venv/bin/python
fi
install "$oldest" "$wheel" --requirement <(minimum_of core)
try_install "$oldest" "the oldest dependencies"

if [ "${1:-}" = --minimum ]; then
    install "$oldest" --requirement <(minimum_of core cluster notebooks test)
    # Without the package's source beside them, the tests import the wheel. Old libraries warn
    # about their own newer dependencies, so warnings are not errors here.
    cd "$scratch/source"
    rm -r oddslib
    "$oldest/bin/python" -m pytest -n auto --quiet --override-ini filterwarnings= "${@:2}"
else
    python=$(find_python 3.14 3.13 3.12 3.11)
    "$python" -m venv "$scratch/newest"
    install "$scratch/newest" "$wheel"
    try_install "$scratch/newest" "the newest dependencies"
fi
