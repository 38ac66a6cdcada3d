"""The catalogue of datasets."""

from adlab.core.catalogue import Catalogue
from adlab.datasets.adbench import ADBENCH
from adlab.datasets.bundled import BUNDLED
from adlab.datasets.dataset import Dataset
from adlab.datasets.generated import CANVAS
from adlab.datasets.shapes import SHAPES
from adlab.datasets.worlds import WORLDS

DATASETS = Catalogue("dataset", *BUNDLED, *SHAPES, *WORLDS, *ADBENCH, unlisted=[CANVAS])

# For a menu: real tables first, and the many toy shapes after all that a user would call a table.
MENU = {entry.key: entry.title for entry in (*BUNDLED, *WORLDS, CANVAS)}
MENU |= {entry.key: f"Toy shape: {entry.title}" for entry in SHAPES} | {entry.key: entry.title for entry in ADBENCH}

__all__ = ["DATASETS", "MENU", "Dataset"]
