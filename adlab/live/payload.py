"""All that the browser needs to follow a drag by itself: exact counts at every place where the line can stop."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from adlab.core.arrays import ANOMALY, Floats, Ints
from adlab.datasets.nouns import Nouns
from adlab.datasets.words import Words
from adlab.evaluation.causes import causes_of
from adlab.evaluation.costs import Costs
from adlab.evaluation.rules import CLEARLY_ODD, FOLLOW_MARKS, RULES
from adlab.evaluation.thresholds import Threshold
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import is_series
from adlab.experiment.marks import tunes_on_marks_alone
from adlab.experiment.promising import promise_of, why_no_sample
from adlab.experiment.result import Result, evidence_of
from adlab.experiment.value import choose
from adlab.live.axis import Axis
from adlab.series.cover import FEWEST_DAYS

EVERY_GAP_UP_TO = 1000
EVEN_STOPS = 300
DOTS_UP_TO = 700
BINS = 120
TOP_ROWS = 8
_PROMISE = "false-alarm-rate"
_TARGETS = ("target-precision", "target-recall", _PROMISE)
_WITH_LABELS = ("chapter-sweep", "best-f1", "fewest-errors", *_TARGETS, "contamination")
_FOR_A_SERIES = ("alarms-per-week",)
_WITHOUT_LABELS = (CLEARLY_ODD, "contamination", "alert-budget", "robust-z", "tukey-fence", "largest-gap")


@dataclass(eq=False)
class Payload:
    """Prepares the threshold control's data for the browser. It is built once for each fit and event gap.

    `current` adds the little that changes with the threshold. With `nouns`, the texts are in plain words.
    """

    fit: Fit
    gap: int
    nouns: Nouns | None = None

    def __post_init__(self) -> None:
        fit, self.words = self.fit, Words(self.nouns)
        self._all_scores = np.sort(fit.scores[fit.data.kept])
        self.evidence = evidence_of(fit, self.gap, Costs())  # the browser applies the costs itself
        # A timeline shows every row, so its axis must reach them all.
        drawn = self._all_scores if is_series(fit) else fit.scores[fit.tuning_rows]
        self.axis = Axis(drawn, fit.scale)
        self.fixed = json.dumps(self._fixed(), separators=(",", ":"), allow_nan=False)
        self.key = hashlib.sha256(self.fixed.encode()).hexdigest()[:16]

    def current(self, result: Result) -> dict[str, Any]:
        rule = {"rule": result.rule.key, "setting": next(iter(result.rule.params.values()), None)}
        costs = result.experiment.costs.model_dump()
        shown = {"stop": self._stop(result.line), "costs": costs, "promise": self._promise(result)}
        return {"key": self.key, "fixed": self.fixed} | shown | rule

    def _promise(self, result: Result) -> dict[str, Any]:
        """Describes the promise about the false alarm rate.

        If the result makes no promise, it describes the one that a click on the promise's button would make.
        """
        promise = result.promise or promise_of(choose(RULES, _PROMISE), result.experiment, self.fit)
        text = promise.in_words(result.nouns, self.words.is_plain)
        return {"rule": _PROMISE, "rate": promise.rate, "holds": promise.holds, "text": text}

    def _counts(self, scores: Floats) -> dict[str, list[float]]:
        sweep = self.fit.sweep
        cuts = sweep.cut_at(scores)
        columns = {
            "score": scores,
            "x": self.axis.position(scores).round(5),
            "tp": sweep.tp[cuts],
            "fp": sweep.fp[cuts],
        }
        if len(self.fit.tuning_rows) < len(self.fit.data):
            columns["total"] = len(self._all_scores) - np.searchsorted(self._all_scores, scores, side="right")
        return {name: values.tolist() for name, values in columns.items()}

    def _stop(self, line: Threshold) -> dict[str, Any]:
        return {name: values[0] for name, values in self._counts(np.array([line.score])).items()} | {"text": line.text}

    def _stops(self) -> dict[str, Any]:
        last = len(self.fit.sweep.scores)
        cuts = np.arange(last + 1) if last <= EVERY_GAP_UP_TO else np.append(0, np.geomspace(1, last, 700).round())
        gaps = [self.evidence.cut(cut).text for cut in np.unique(cuts.astype(int))]
        by_score = {self.fit.scale.parse(text): text for text in [*gaps, *self.axis.even_texts(EVEN_STOPS)]}
        scores = sorted(by_score)
        self.stop_scores = np.array(scores)
        return self._counts(self.stop_scores) | {"text": [by_score[score] for score in scores]}

    def _rules(self) -> list[dict[str, Any]]:
        sweep, offered = self.fit.sweep, []
        keys: tuple[str, ...] = _WITHOUT_LABELS
        if self.fit.tunes_with_labels and sweep.normals:
            keys = _WITH_LABELS if sweep.anomalies else (_PROMISE, *_WITHOUT_LABELS)
        if tunes_on_marks_alone(self.fit):  # the other methods would treat a few hand-picked rows as a fair sample
            keys = (FOLLOW_MARKS, "contamination", "robust-z", "tukey-fence")
        covers_days = self.evidence.alarms and self.evidence.alarms.days >= FEWEST_DAYS
        for key in (*keys, *(_FOR_A_SERIES if covers_days else ())):
            rule = RULES[key]
            if not rule.why_unusable(self.evidence) and (self.axis.linear or not rule.needs_density):
                param = next((vars(param) for param in rule.params), None)
                if param and self.nouns:  # in plain words, the browser supplies these texts itself
                    param = param | {"title": "", "help": ""}
                stop = self._stop(rule.build(self.evidence, **rule.complete({})))
                offered.append({"key": key, "param": param, "stop": stop})
        return offered

    def _lane(self, rows: Ints) -> dict[str, Any]:
        positions = self.axis.position(self.fit.scores[rows])
        if len(self.fit.tuning_rows) <= DOTS_UP_TO:
            return {"dots": np.sort(positions).round(5).tolist()}
        return {"bins": np.histogram(positions, BINS, (0, 1))[0].tolist()}

    def _causes(self, anomalies: Ints) -> list[dict[str, Any]]:
        """Lists each cause with the ranks of its anomalies, where rank 0 has the highest score.

        A threshold that catches n anomalies catches those whose rank is less than n.
        """
        ranked = anomalies[np.argsort(-self.fit.scores[anomalies])]
        ranks = {name: np.flatnonzero(rows[ranked]).tolist() for name, rows in causes_of(self.fit.data).items()}
        return [{"name": name, "ranks": its_ranks} for name, its_ranks in ranks.items() if its_ranks]

    def _name(self, row: int) -> str:
        """Returns the row's name, followed by its mark if the experiment uses one for this row."""
        mark = self.fit.data.knowledge.marks.get(row)
        return self.fit.data.row_name(row, self.words) + (f", marked {self.words.mark(mark)}" if mark else "")

    def _fixed(self) -> dict[str, Any]:
        fit, rows = self.fit, self.fit.tuning_rows
        anomalous = (fit.data.labels[rows] == ANOMALY) & fit.tunes_with_labels
        ticks = [] if self.nouns else self.axis.ticks()
        tick_positions = self.axis.position(np.array([fit.scale.parse(text) for text in ticks]))
        top = rows[np.argpartition(-fit.scores[rows], np.arange(min(TOP_ROWS, len(rows))))[:TOP_ROWS]]
        part = "marked rows" if tunes_on_marks_alone(fit) else f"{fit.parts['validation'].noun}s"
        return {
            "density": fit.scale.density,
            "isNegated": fit.scale.is_negated,
            "nouns": self.nouns and self.nouns.model_dump(),
            "condition": "" if self.nouns else fit.scale.condition,
            "labelled": fit.tunes_with_labels,
            "part": self.words.either(part, self.words.rows),
            "anomalies": fit.sweep.anomalies,
            "normals": fit.sweep.normals,
            "isSample": not why_no_sample(fit),
            "causes": self._causes(rows[anomalous]),
            "stops": self._stops(),
            "everyScore": self._counts(fit.sweep.scores) if len(fit.sweep.scores) <= EVERY_GAP_UP_TO else None,
            "rules": self._rules(),
            "methods": {} if self.nouns else {rule.key: rule.in_the_list for rule in RULES},
            "lanes": {"anomaly": self._lane(rows[anomalous]), "normal": self._lane(rows[~anomalous])},
            "ticks": list(zip(tick_positions.round(4).tolist(), ticks, strict=True)),
            "top": [(self._name(row), fit.scale.text(fit.scores[row]), fit.scores[row]) for row in top],
        }
