"""The versions of the libraries that a score depends on."""

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version


@cache
def library_versions() -> dict[str, str]:
    found = {}
    for name in ("adlab", "numpy", "scipy", "pandas", "scikit-learn", "pyod", "torch"):
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
