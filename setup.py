"""Build each ext/SUBJECT/NAME.pyx into oddslib._ext.SUBJECT.NAME.

ODDSLIB_DEBUG=1 turns on bounds checks and the address and undefined-behaviour sanitizers.
"""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

DEBUG = os.environ.get("ODDSLIB_DEBUG") == "1"
SOURCES = Path("ext")
GENERATED = Path("build", "cython-debug" if DEBUG else "cython")
# Cython's memoryview support, compiled once instead of into every module.
SHARED_UTILITY = "oddslib._ext._cyutility"

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if DEBUG else []
# Fused multiply-adds would round differently from one processor to the next.
FLAGS = ["-ffp-contract=off", *(["-O1", "-g1", *SANITIZERS] if DEBUG else ["-O3", "-g0"])]


def stage_declarations() -> None:
    """Put the .pxd files where `cimport oddslib._ext.SUBJECT.NAME` looks for them."""
    root = GENERATED / "oddslib" / "_ext"
    for staged in root.glob("*/*.pxd"):
        if staged.stem != "__init__" and not (SOURCES / staged.relative_to(root)).exists():
            staged.unlink()
    for declarations in SOURCES.glob("*/*.pxd"):
        package = root / declarations.parent.name
        package.mkdir(parents=True, exist_ok=True)
        for folder in (package, root, root.parent):
            (folder / "__init__.pxd").touch()
        shutil.copy2(declarations, package)


def extension(name: str, source: Path, c_files: Sequence[Path] = ()) -> Extension:
    return Extension(
        name,
        sources=[str(source), *(str(file) for file in c_files if file.suffix == ".c")],
        depends=["setup.py", *map(str, c_files)],
        include_dirs=[str(source.parent)],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS,
    )


def c_files_of(source: Path) -> list[Path]:
    """A module that declares `cdef extern from "FOLDER/NAME.h"` is built with that folder's C."""
    folders = re.findall(r'cdef extern from "(\w+)/', source.read_text(encoding="utf-8"))
    return sorted({file for name in folders for file in (source.parent / name).glob("*.[ch]")})


def extensions() -> list[Extension]:
    modules = [extension(SHARED_UTILITY, GENERATED / "_cyutility.c")]
    for source in sorted(SOURCES.glob("*/*.pyx")):
        name = f"oddslib._ext.{source.parent.name}.{source.stem}"
        modules.append(extension(name, source, c_files_of(source)))
    return modules


def translated(modules: list[Extension]) -> list[Extension]:
    """The same modules, with their Cython sources turned into C."""
    stage_declarations()
    return cythonize(
        modules,
        build_dir=str(GENERATED),
        nthreads=os.cpu_count() or 1,
        include_path=[str(GENERATED)],
        shared_utility_qualified_name=SHARED_UTILITY,
        compiler_directives={
            "language_level": 3,
            "boundscheck": DEBUG,
            "initializedcheck": DEBUG,
            "wraparound": False,
            "cdivision": True,
            "autotestdict": False,
            "auto_pickle": False,
        },
    )


class QuickBuild(build_ext):
    """Compile on all cores, and in a checkout only what changed, removing modules that are gone.

    Cython runs here and not in `setup`, so that an sdist or the package's metadata costs no time.
    """

    def run(self) -> None:
        in_c = {module.name: module for module in translated(self.extensions)}
        for module in self.extensions:
            module.sources, module.depends = in_c[module.name].sources, in_c[module.name].depends
        self.parallel = os.cpu_count()
        if self.inplace:
            self.build_lib = str(GENERATED / "lib")
            for built in Path("oddslib", "_ext").glob("*/*.so"):
                if ".".join(built.parts).removesuffix("".join(built.suffixes)) not in in_c:
                    built.unlink()
        super().run()


# Cython's worker processes import this file where they are spawned and not forked.
if __name__ == "__main__":
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit(
            "oddslib does not support free-threaded Python, which lacks the stable ABI that it is "
            "built for. Use a standard build of Python 3.11 or later. oddslib's native code runs "
            "without the GIL there, on all cores."
        )
    setup(
        ext_modules=extensions(),
        cmdclass={"build_ext": QuickBuild},
        options={"bdist_wheel": {"py_limited_api": "cp311"}},
    )
