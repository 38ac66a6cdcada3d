"""The catalogue of datasets."""

from adlab.core.catalogue import Catalogue
from adlab.datasets.adbench import ADBENCH
from adlab.datasets.bundled import BUNDLED
from adlab.datasets.dataset import Dataset
from adlab.datasets.shapes import SHAPES
from adlab.datasets.worlds import WORLDS

DATASETS = Catalogue("dataset", *BUNDLED, *SHAPES, *WORLDS, *ADBENCH)

__all__ = ["DATASETS", "Dataset"]
