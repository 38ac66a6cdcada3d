"""A setting that holds places in the plane."""

from dataclasses import dataclass

from adlab.core.errors import AdlabError
from adlab.datasets.painting import Point
from adlab.ui.state.settings import Setting

FARTHEST = 1e9


def _is_in_reach(point: Point) -> bool:
    return all(abs(coordinate) <= FARTHEST for coordinate in point)


@dataclass(frozen=True)
class Points(Setting[tuple[Point, ...]]):
    """A setting that holds points, written as "x,y|x,y". If there are more than `most`, the oldest are dropped."""

    default: tuple[Point, ...] = ()
    most: int = 1

    def parse(self, text: str) -> tuple[Point, ...]:
        pairs = (pair.split(",") for pair in text.split("|"))
        points = tuple((float(x), float(y)) for x, y in pairs)
        if not all(map(_is_in_reach, points)):
            raise ValueError(text)
        return points[-self.most :]

    def text(self, value: tuple[Point, ...]) -> str:
        return "|".join(f"{x:g},{y:g}" for x, y in value)

    def add(self, point: Point) -> None:
        if not _is_in_reach(point):
            raise AdlabError(f"x and y must lie between −{FARTHEST:,.0f} and {FARTHEST:,.0f}.")
        self.set((*self.value, point)[-self.most :])
