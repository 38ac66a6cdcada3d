"""From a dataset's columns to the numbers that a detector sees."""

from adlab.preprocessing.preparation import Preparation
from adlab.preprocessing.steps import STEPS

__all__ = ["STEPS", "Preparation"]
