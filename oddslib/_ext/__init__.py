"""The native core, built from the Cython sources in ext/."""

# Under the limited API, Cython's start-up code imports inspect without checking that the import
# worked, so a Ctrl-C during it crashes Python. Once inspect is loaded, that import cannot fail.
import inspect  # noqa: F401
