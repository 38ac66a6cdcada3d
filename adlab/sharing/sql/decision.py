"""Whether a row is flagged, as one term: the filters, and then the rule or the score."""

import numpy as np

from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets.knowledge import statements
from adlab.detectors.base import Detector
from adlab.experiment.result import Result
from adlab.language.terms import Term, first_of
from adlab.preprocessing import STEPS
from adlab.sharing.sql.cells import FileCells
from adlab.sharing.sql.rules import Translator

MOST_PREPARED_COLUMNS = 200
# Both are shares of the size of a score.
CLEARANCE = 1e-7  # far more than two machines differ by, and far less than a user could notice
ROUNDING = 4e-15  # about 20 steps of the last digit
_OFFER = "Choose the detector “short-rule”, which learns a rule that can."


class NeedsRule(AdlabError):
    """Says that this experiment cannot be written as SQL, and suggests the detector “short-rule” instead."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} {_OFFER}")
        self.reason = reason


class Decision:
    """Turns a result into the term `flagged`, which is 1 or 0. `notes` are for the reader of the query."""

    def __init__(self, result: Result) -> None:
        if result.fit.lasts > 1:
            raise AdlabError("A query judges each row alone, so it cannot wait until an oddity has lasted.")
        if any(stretch.kind == "ignore" for stretch in result.data.knowledge.stretches):
            raise AdlabError("A query cannot ignore a stretch of time. Remove that statement on Data.")
        self._result, self._cells = result, FileCells(result.data)
        self._translator = Translator(result.data, self._cells)
        knowledge = result.data.knowledge
        is_flagged = self._translator.rule(result.flag_when) if result.flag_when else self._is_above_threshold()
        if knowledge.where:
            is_flagged = Term("and", self._translator.rule(knowledge.where), is_flagged)
        # A condition that is unknown is not met: such a row is not left out, and it is not flagged either.
        left_out = [(self._translator.rule(text), 0) for text in knowledge.leave_out]
        self.flagged = first_of(*left_out, (is_flagged, 1), otherwise=0)
        self.headers = list(self._cells.headers.values())

    @property
    def notes(self) -> list[str]:
        result = self._result
        sides = () if result.flag_when else ("only_high", "only_low")
        told = [
            each
            for each in statements(result.data.knowledge)
            if each.field in ("columns", "where", "leave_out", *sides)
        ]
        return [result.what_is_flagged, *(each.text for each in told), *dict.fromkeys(self._cells.notes)]

    def _is_above_threshold(self) -> Term:
        fit = self._result.fit
        if not fit.entry.takes_steps or type(fit.trained.detector).as_term is Detector.as_term:
            raise NeedsRule(f"The detector “{fit.entry.title}” cannot be written as SQL.")
        for step in fit.prepared.steps:
            if STEPS[step.key].needs_context:
                raise NeedsRule(f"The step “{STEPS.title(step.key)}” cannot be written as SQL.")
        if (width := len(fit.preparation.names)) > MOST_PREPARED_COLUMNS:
            raise NeedsRule(f"A Gaussian on {count(width, 'column')} cannot be written as SQL.")
        categories = fit.preparation.categories
        cells = [
            self._cells.category(name, set(map(str.lower, categories[name]))).named(f"{name} as category")
            if name in categories
            else self._translator.number(name)
            for name in fit.preparation.columns
        ]
        try:
            prepared = fit.preparation.as_terms(cells)
        except AdlabError as error:
            raise NeedsRule(str(error)) from error
        score = fit.trained.detector.as_term(prepared)
        return score.named("score") > self._threshold()

    def _threshold(self) -> float:
        """Returns the threshold, moved a little if a score is very close to it. It flags the same rows.

        The gap is needed because a database's last digits differ from Python's.
        """
        result = self._result
        scores, threshold = result.scores[result.data.kept], result.line.score
        passed = scores[scores <= threshold].max(initial=-np.inf)
        flagged = scores[scores > threshold].min(initial=np.inf)
        size = abs(threshold) + len(result.fit.preparation.names)
        if flagged - passed < ROUNDING * size and np.isfinite(flagged - passed):
            raise AdlabError(
                "The threshold lies between two scores that differ only by rounding, so a database could flag other "
                "rows. Move the threshold a little."
            )
        clearance = min(CLEARANCE * size, (flagged - passed) / 2)
        return float(np.clip(threshold, passed + clearance, flagged - clearance))
