"""How a detector makes one row's score. Each class holds the parts, and works the score out from them again."""

from adlab.core.arrays import Floats
from adlab.detectors.adapters import IsolationForest
from adlab.detectors.gaussian import Gaussian, MultivariateGaussian
from adlab.detectors.marginal import Quantiles
from adlab.detectors.neighbours import KNN, LOF
from adlab.experiment.fit import Fit
from adlab.explanation.inside.bells import Ellipse, GaussianTerms
from adlab.explanation.inside.forest import Depths
from adlab.explanation.inside.neighbours import Densities, Distances
from adlab.explanation.inside.tails import Tails

Parts = GaussianTerms | Ellipse | Depths | Distances | Densities | Tails
_BY_DETECTOR: dict[type, type[Parts]] = {
    Gaussian: GaussianTerms,
    MultivariateGaussian: Ellipse,
    IsolationForest: Depths,
    KNN: Distances,
    LOF: Densities,
    Quantiles: Tails,
}


def parts_of(fit: Fit, coded: Floats) -> Parts | None:
    """The parts of one row's score, or None for a detector whose score has no such parts."""
    kind = _BY_DETECTOR.get(type(fit.trained.detector)) if fit.entry.takes_steps else None
    return kind(fit, fit.preparation.transform(coded[None])[0]) if kind else None
