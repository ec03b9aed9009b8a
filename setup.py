"""Build each ext/NAME.pyx into oddslib._ext.NAME.

ODDSLIB_DEBUG=1 turns on bounds checks and the address and undefined-behaviour sanitizers.
"""

import os
import shutil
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
FLAGS = ["-ffp-contract=off", *(["-O1", "-g", *SANITIZERS] if DEBUG else ["-O3", "-g0"])]


def stage_declarations() -> None:
    """Put the .pxd files where `cimport oddslib._ext.NAME` looks for them."""
    package = GENERATED / "oddslib" / "_ext"
    package.mkdir(parents=True, exist_ok=True)
    for folder in (package, package.parent):
        (folder / "__init__.pxd").touch()
    for declarations in SOURCES.glob("*.pxd"):
        shutil.copy2(declarations, package)


def extension(name: str, sources: list[Path]) -> Extension:
    return Extension(
        name,
        sources=[str(source) for source in sources],
        depends=["setup.py", *map(str, SOURCES.glob("lanes/*.h"))],
        include_dirs=[str(SOURCES)],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS,
    )


def extensions() -> list[Extension]:
    stage_declarations()
    modules = [extension(SHARED_UTILITY, [GENERATED / "_cyutility.c"])]
    for source in sorted(SOURCES.glob("*.pyx")):
        kernel = sorted(SOURCES.glob("lanes/*.c")) if source.stem == "kernel" else []
        modules.append(extension(f"oddslib._ext.{source.stem}", [source, *kernel]))
    return cythonize(
        modules,
        build_dir=str(GENERATED),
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
    """Compile on all cores, and in a checkout only what changed."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        if self.inplace:
            self.build_lib = str(GENERATED / "lib")
        super().run()


setup(
    ext_modules=extensions(),
    cmdclass={"build_ext": QuickBuild},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
