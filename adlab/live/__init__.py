"""The live threshold control: plain JS and SVG, shared by the dashboard and the HTML report."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


@cache
def asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _imports_first(module: str) -> Iterator[str]:
    for imported in _IMPORT.findall(asset(module)):
        yield from _imports_first(imported)
    yield module


@cache
def script(module: str = "control.js") -> str:
    """Joins a JS module and all that it imports into one text, because a component or a report cannot load files."""
    joined = "\n".join(map(asset, dict.fromkeys(_imports_first(module))))
    return _EXPORT.sub("", _IMPORT.sub("", joined))
