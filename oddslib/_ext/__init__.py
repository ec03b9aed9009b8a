"""The native core, built from the Cython sources in ext/."""
