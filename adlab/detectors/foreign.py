"""A detector of PyOD, of scikit-learn or of their own, that the user passes in from Python."""

from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.catalogue import Param
from adlab.core.errors import AdlabError
from adlab.core.scale import DENSITY, SCORE
from adlab.detectors.base import Detector, DetectorEntry
from adlab.detectors.plain import Plain, PlainDetector

_WRAPPED = ("_final_estimator", "best_estimator_", "estimator_")


def _is_from_pyod(model: Any) -> bool:
    """Looks through pipelines and searches for PyOD's mark on a fitted detector."""
    if hasattr(model, "decision_scores_"):
        return True
    return any(_is_from_pyod(getattr(model, name)) for name in _WRAPPED if hasattr(model, name))


@dataclass
class Foreign(Detector):
    """Fits a copy of a library's detector, and turns its scores so that higher is more anomalous.

    PyOD's scores rise with the anomaly, and scikit-learn's fall.
    """

    estimator: Any

    def fit(self, X: Floats) -> Self:
        from sklearn.base import clone

        self.model_ = clone(self.estimator, safe=False)
        settings: dict[str, Any] = getattr(self.model_, "get_params", dict)()
        unseeded = [name for name, value in settings.items() if name.endswith("random_state") and value is None]
        if unseeded:
            self.model_.set_params(**dict.fromkeys(unseeded, self.seed))
        self.model_.fit(X)
        if not np.allclose(self.score(X[:1]), self.score(X[[0] * 20 + [1]])[0], rtol=1e-4):
            self.notes_ = ("This detector's score for a row depends on which other rows are scored with it.",)
        return self

    def score(self, X: Floats) -> Floats:
        if _is_from_pyod(self.model_):
            return self.model_.decision_function(X)
        if hasattr(self.model_, "score_samples"):
            return -self.model_.score_samples(X)
        return -self.model_.decision_function(X)


def _absent(name: str, density: bool = False) -> NoReturn:
    raise AdlabError(
        f"This experiment used a detector of your own ({name}), which cannot be saved. "
        "Pass it to adlab.run again, or choose another detector."
    )


# What an experiment records in place of the object.
OWN = DetectorEntry(
    "own",
    "Your own detector",
    "A detector from Python.",
    _absent,
    (Param("name", "Name", ""), Param("density", "It gives a density", False, is_optional=True)),
)


def is_from_a_library(given: Any) -> bool:
    """Whether it scores as the detectors of PyOD and scikit-learn do.

    A class with a density is plain, even if it is written as an estimator.
    """
    has_library_scores = hasattr(given, "score_samples") or hasattr(given, "decision_function")
    return has_library_scores and not (isinstance(given, type) or hasattr(given, "density"))


def foreign_entry(given: Any) -> DetectorEntry:
    name, summary = type(given).__name__, "A detector of your own."
    if is_from_a_library(given):
        return DetectorEntry(OWN.key, name, summary, lambda: Foreign(given))
    if getattr(given, "novelty", None) is False:
        raise AdlabError(f"{name} cannot score new rows. Pass novelty=True to it.")
    scale = DENSITY if Plain(given).has_density else SCORE
    return DetectorEntry(OWN.key, name, summary, lambda: PlainDetector(given), scale=scale)
