"""A PyOD or scikit-learn detector that the user passes in from Python."""

from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.catalogue import Param
from adlab.core.errors import AdlabError
from adlab.detectors.base import Detector, DetectorEntry

_WRAPPED = ("_final_estimator", "best_estimator_", "estimator_")


def _is_from_pyod(model: Any) -> bool:
    """Looks through pipelines and searches for PyOD's mark on a fitted detector."""
    if hasattr(model, "decision_scores_"):
        return True
    return any(_is_from_pyod(getattr(model, name)) for name in _WRAPPED if hasattr(model, name))


@dataclass
class Foreign(Detector):
    """The original is left unfitted. PyOD's scores rise with the anomaly, and scikit-learn's fall."""

    estimator: Any

    def fit(self, X: Floats) -> Self:
        from sklearn.base import clone

        self.model_ = clone(self.estimator)
        settings = self.model_.get_params()
        unseeded = [name for name, value in settings.items() if name.endswith("random_state") and value is None]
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


def _absent(name: str) -> NoReturn:
    raise AdlabError(
        f"This experiment used a detector of your own ({name}), which cannot be saved. "
        "Pass it to adlab.run again, or choose another detector."
    )


# What an experiment records in place of the object.
OWN = DetectorEntry("own", "Your own detector", "A detector from Python.", _absent, (Param("name", "Name", ""),))


def foreign_entry(estimator: Any) -> DetectorEntry:
    name = type(estimator).__name__
    if not hasattr(estimator, "score_samples") and not hasattr(estimator, "decision_function"):
        raise AdlabError(f"{name} cannot score new rows. For scikit-learn's LOF, pass novelty=True.")
    return DetectorEntry(OWN.key, name, "A detector of your own.", lambda: Foreign(estimator))
