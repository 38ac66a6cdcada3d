"""All that can be said of a score from elsewhere: how high it is."""

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import quantity
from adlab.experiment.score_fit import NO_MODEL, ScoreFit, scores_in
from adlab.explanation.reasons import Explainer, OtherRows, Reason


class ScoreExplainer(Explainer):
    fit: ScoreFit

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        """The reason for each of these rows.

        The columns in which the row is farthest from normal come first, although the model may not use them.
        """
        data, coded = (new.data, new.coded) if new else (self.fit.data, self.fit.prepared.coded)
        scores, filled = scores_in(data, self.fit.column)[rows], self.fit.preparation.fill(coded[rows])
        distances = self.usual.differences(filled, filled.clip(self.usual.low, self.usual.high))
        return list(map(self._of_score, scores, np.nan_to_num(distances)))

    def _of_score(self, score: float, distances: Floats) -> Reason:
        column, side = self.fit.column, str(self.fit.params["side"]).title()
        why = self.words.either(NO_MODEL, "adlab did not work out this number itself")
        sentence = f"{column} is {'missing' if np.isnan(score) else quantity(score, 4)}. {why}, so it cannot say why."
        return Reason(sentence, f"{side} {column}", np.argsort(-distances, kind="stable"), distances)
