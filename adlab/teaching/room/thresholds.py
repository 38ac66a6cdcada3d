"""Where the class put its thresholds, and how each one fares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from adlab.evaluation.sweep import Sweep
from adlab.experiment.fit import Fit
from adlab.teaching.room.work import Attempt

FIGURES = ("precision", "recall", "f1")


def class_thresholds(fit: Fit, attempts: Sequence[Attempt]) -> pd.DataFrame:
    """A row for each student: `name`, `score`, and the figures on validation rows and, as `test_…`, on test rows."""
    placed = [attempt for attempt in attempts if attempt.threshold]
    scores = np.array([fit.scale.parse(attempt.threshold) for attempt in placed])
    table = pd.DataFrame({"name": [attempt.name for attempt in placed], "score": scores})
    for prefix, rows in (("", fit.tuning_rows), ("test_", fit.split.test)):
        sweep = Sweep.of_labelled(fit.scores[rows], fit.data.labels[rows])
        cuts = sweep.cut_at(scores)
        for name in FIGURES:
            table[prefix + name] = getattr(sweep, name)[cuts]
    return table
