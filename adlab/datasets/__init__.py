"""The catalogue of datasets."""

from adlab.catalogue import Catalogue
from adlab.datasets.bundled import BUNDLED
from adlab.datasets.dataset import Dataset
from adlab.datasets.shapes import SHAPES

DATASETS = Catalogue("dataset", *BUNDLED, *SHAPES)

__all__ = ["DATASETS", "Dataset"]
