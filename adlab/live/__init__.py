"""The live threshold control: plain JS and SVG, shared by the dashboard and the HTML report."""

from functools import cache
from importlib.resources import files


@cache
def asset(*names: str) -> str:
    return "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)


def script() -> str:
    """Defines `mountControl`."""
    return asset("model.js", "charts.js", "control.js")
