"""A saved model, ready to score new rows. Its file holds no fitted detector, so loading fits it again."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.libraries import library_versions
from adlab.core.wording import listing
from adlab.evaluation.thresholds import Threshold
from adlab.experiment.evaluate import evaluate, prepare
from adlab.experiment.fit import Fit
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.result import Result
from adlab.new_data.figures import Figures
from adlab.new_data.model_file import DAMAGED, Description, Unpacked, unpack
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Stage


@dataclass(frozen=True)
class Model:
    """Holds a loaded model, ready to score new rows.

    `result` is fitted on the training rows alone. `figures` were measured when the model was saved.
    """

    result: Result
    figures: Figures
    warnings: list[str]


def loads(raw: bytes) -> Model:
    return refit(unpack(raw))


def refit(unpacked: Unpacked) -> Model:
    description, data, its_patterns = unpacked
    experiment = description.experiment.but(dataset=None, file=data.source)
    if all(STEPS[step.key].stage != Stage.WINDOWS for step in experiment.running_steps):
        experiment = experiment.but(split="given")
    if its_patterns:
        fit: Fit = PatternFit(prepare(experiment, data), experiment.detector, None, its_patterns)
    else:
        fit = evaluate(experiment.but(lasts=1), data).result.fit
    if experiment.lasts > 1:  # for new rows. The stored ones may be a sample, in which nothing can last
        fit = fit.with_lasting_scores(experiment.lasts, fit.scores)
    result = Result(experiment, fit, Threshold(description.threshold, description.threshold_text))
    return Model(result, description.figures, _warnings(description, fit.scores))


def _warnings(description: Description, scores: Floats) -> list[str]:
    rows, saved = list(description.check_scores), np.array(list(description.check_scores.values()))
    if not all(0 <= row < len(scores) for row in rows):
        raise AdlabError(DAMAGED)
    if np.allclose(scores[rows], saved, rtol=1e-6, atol=1e-6 * np.ptp(saved)):
        return []
    now = library_versions()
    then = description.libraries
    changed = [f"{name} was {then[name]} and is {now[name]}" for name in now if then.get(name, now[name]) != now[name]]
    cause = f" Libraries have changed: {listing(changed)}." if changed else ""
    return [
        "This model no longer gives the scores that it was saved with, so its threshold may flag other rows."
        f"{cause} Train it again to be sure."
    ]
