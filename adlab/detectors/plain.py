"""A detector that someone wrote as a plain class: `fit(X)`, and then `score(X)` or `density(X)`."""

import copy
import traceback
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.detectors.base import Detector

SMALLEST_DENSITY = np.finfo(float).smallest_subnormal
_ADVICE = {
    AttributeError: " Check the spelling, and that fit stores its results on self, as in self.mean = ….",
    TypeError: " Check that each method takes (self, X), and that no gap is left to fill.",
    ValueError: " Check the shapes: X has one row for each example and one column for each feature.",
}


class Plain:
    """Calls the methods of one copy of the user's object, and turns each mistake into a message."""

    def __init__(self, given: Any) -> None:
        if isinstance(given, type):
            raise AdlabError(f"Pass an object and not the class: write {given.__name__}() with the brackets.")
        self.name = type(given).__name__
        if not callable(getattr(given, "fit", None)):
            raise AdlabError(f"{self.name} needs a method fit(self, X), which learns from the training rows.")
        self.has_density = callable(getattr(given, "density", None))
        self.method = "density" if self.has_density else "score"
        if not callable(getattr(given, self.method, None)):
            raise AdlabError(
                f"{self.name} needs a method score(self, X), where a higher number is more anomalous, "
                "or a method density(self, X), which gives p(x) for each row."
            )
        self._object = copy.deepcopy(given)

    def fit(self, X: Floats) -> Self:
        self._call("fit", X)
        return self

    def numbers(self, X: Floats) -> Floats:
        """What its `score` or `density` gives, with one number for each row. It may still hold NaN."""
        given, where = self._call(self.method, X), f"{self.name}.{self.method}"
        if given is None or given is Ellipsis:
            raise AdlabError(f"{where} returned nothing. Fill in the method, and end it with “return”.")
        try:
            numbers = np.asarray(given, float)
        except (TypeError, ValueError) as error:
            raise AdlabError(f"{where} must return an array of numbers, and not a {type(given).__name__}.") from error
        if numbers.shape not in ((len(X),), (len(X), 1)):
            found = f"an array of shape {numbers.shape}" if numbers.ndim else "a single number"
            raise AdlabError(
                f"{where} must return one number for each row. For {count(len(X), 'row')} with "
                f"{count(X.shape[1], 'feature')}, it returned {found}. Combine the features with axis=1."
            )
        return numbers.ravel()

    def _call(self, method: str, X: Floats) -> Any:
        try:
            with np.errstate(all="ignore"):
                return getattr(self._object, method)(X.copy())  # a copy, because a beginner's code may change it
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = f" The line is: {frames[1].line}" if len(frames) > 1 and frames[1].line else ""
            raise AdlabError(
                f"{self.name}.{method} stopped with {type(error).__name__}: {str(error).strip().rstrip('.')}."
                f"{_ADVICE.get(type(error), '')}{line}"
            ) from error


@dataclass
class PlainDetector(Detector):
    """Fits a copy of the user's object. A density p becomes the score −ln p, as in adlab's own Gaussian."""

    given: Any

    def fit(self, X: Floats) -> Self:
        self.plain_ = Plain(self.given).fit(X)
        usual = X[:: max(1, len(X) // 200)]
        self.notes_ = tuple(filter(None, [self._inversion_note(usual), self._company_note(usual)]))
        return self

    def score(self, X: Floats) -> Floats:
        numbers, where = self.plain_.numbers(X), f"{self.plain_.name}.{self.plain_.method}"
        if bad := int(np.sum(~np.isfinite(numbers))):
            raise AdlabError(
                f"{where} gave NaN or infinity for {bad:,} of {count(len(X), 'row')}. Look for a division by a "
                "variance of 0, which a constant column has, and for the log of 0 or of a negative number."
            )
        if not self.plain_.has_density:
            return numbers
        if numbers.min() < 0:
            raise AdlabError(
                f"{where} gave {numbers.min():.3g}, and a density is never negative. If this is a logarithm, "
                "return np.exp of it. Or return its negative from a method called score."
            )
        return -np.log(np.maximum(numbers, SMALLEST_DENSITY))

    def _inversion_note(self, usual: Floats) -> str:
        """A warning if rows far outside the training rows get normal scores. Otherwise it is empty."""
        far = usual.mean(axis=0) + np.outer([-6, 6], usual.std(axis=0))
        numbers = self.plain_.numbers(np.vstack([far, usual])) * (-1 if self.plain_.has_density else 1)
        if not (numbers[:2] < np.median(numbers[2:])).all():
            return ""
        if self.plain_.has_density:
            return "The scores look inverted: rows far from the training rows get a high density. Check the signs."
        return (
            "The scores look inverted: rows far from the training rows get a low score, but higher must mean more "
            "anomalous. Return the negative, or call the method density if it gives p(x)."
        )

    def _company_note(self, usual: Floats) -> str:
        some = usual[: len(usual) // 2 + 1]
        together, apart = self.plain_.numbers(usual)[: len(some)], self.plain_.numbers(some)
        if np.allclose(together, apart, rtol=1e-4, atol=0, equal_nan=True):
            return ""
        return "A row's score depends on which other rows are scored with it. Work out all statistics in fit."
