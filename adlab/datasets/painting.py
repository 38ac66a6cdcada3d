"""Rows that a user has painted, and the short text that carries them in a link."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.errors import AdlabError

MOST_PAINTED = 500
FARTHEST = 60_000  # a little less than the largest half-precision number
_HALF = np.dtype(">f2")
_DAMAGED = (
    "The painted rows are damaged, perhaps because the link was cut short. Ask for the link again, or paint anew."
)
Point = tuple[float, float]


@dataclass(frozen=True)
class Painting:
    """Painted normal rows and anomalies.

    Its text is URL-safe Base64 of the number of normal rows, each row's x and y in half precision, and a CRC-32.
    >>> Painting.parse(Painting(normal=((1, 2),), anomalies=((0.5, -3),)).text)
    Painting(normal=((1.0, 2.0),), anomalies=((0.5, -3.0),))
    """

    normal: tuple[Point, ...] = ()
    anomalies: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        if len(self) > MOST_PAINTED:
            raise AdlabError(f"A painting holds at most {MOST_PAINTED} rows, so that it fits in a link.")
        if not np.all(np.abs(self.points) <= FARTHEST):
            raise AdlabError(f"A painted row's x and y must lie between −{FARTHEST:,} and {FARTHEST:,}.")

    def __len__(self) -> int:
        return len(self.points)

    @property
    def points(self) -> tuple[Point, ...]:
        return self.normal + self.anomalies

    def with_rows(self, points: Sequence[Point], are_anomalies: bool) -> "Painting":
        if are_anomalies:
            return Painting(self.normal, (*self.anomalies, *points))
        return Painting((*self.normal, *points), self.anomalies)

    @property
    def text(self) -> str:
        if not self:
            return ""
        content = len(self.normal).to_bytes(2) + np.array(self.points, _HALF).tobytes()
        return base64.urlsafe_b64encode(content + zlib.crc32(content).to_bytes(4)).decode().rstrip("=")

    @classmethod
    def parse(cls, text: str) -> Self:
        if not text:
            return cls()
        try:
            packed = base64.urlsafe_b64decode(text + "==")
            content, checksum = packed[:-4], packed[-4:]
            places = np.frombuffer(content[2:], _HALF).reshape(-1, 2)
        except ValueError as error:
            raise AdlabError(_DAMAGED) from error
        if checksum != zlib.crc32(content).to_bytes(4):
            raise AdlabError(_DAMAGED)
        points, normal = tuple((x, y) for x, y in places.tolist()), int.from_bytes(content[:2])
        return cls(points[:normal], points[normal:])
