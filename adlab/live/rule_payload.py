"""All that the browser needs to apply a rule by itself while its limits move."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from adlab.core.arrays import UNKNOWN, Flags, Floats
from adlab.detectors import TYPED_RULE
from adlab.evaluation.causes import causes_of
from adlab.experiment import in_time
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.result import Result
from adlab.language.columns import Columns
from adlab.language.values import Calculator
from adlab.live.rule_axis import ValueAxis
from adlab.live.rule_outline import Outline, fixed_text, quantity_text
from adlab.live.rule_rows import codes_of, edges_for, kinds_of, packed, rows_to_send
from adlab.live.rule_timeline import events_at_limits, moment_of_each_row, timeline_of


def outline_of(fit: Fit) -> Outline:
    assert fit.condition
    return Outline(fit.condition)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Shaped:
    """Wraps a rule's fit with a cache key that leaves out the rule's limits."""

    prepared: Prepared
    shape: str
    fit: Fit = field(compare=False)


class RuleTable:
    """Encodes the rows for the browser, once for all rules of one shape, so that a moved limit needs no new table.

    Counts are exact at each stop of an axis, and at the further limits that `typed` lists for each chart. A group holds
    the rows that are counted in the same way: they share a label, a part and their causes.
    """

    def __init__(self, shaped: Shaped, typed: list[list[float]]) -> None:
        fit = shaped.fit
        data, outline = fit.data, outline_of(fit)
        is_series = in_time.is_series(fit)
        order = data.rows.timeline.order if is_series else np.arange(len(data))
        self.rows = order[data.kept[order]]
        calculator = Calculator(Columns(data), len(data))
        signals = [np.where(data.kept, calculator.values(each), np.nan) for each in outline.quantities]
        self.charts = [
            _chart(quantity_text(quantity), signal, limits)
            for quantity, signal, limits in zip(outline.quantities, signals, typed, strict=True)
        ]
        codes = [codes_of(signal, chart["edges"]) for signal, chart in zip(signals, self.charts, strict=True)]
        truths = [(2 * calculator.truth(test)).astype(int) for test in outline.fixed_tests]
        moments = [moment_of_each_row(fit)] if is_series else []
        causes = causes_of(data)
        groups = self._groups(fit, list(causes.values()))
        columns = [column[self.rows] for column in (*codes, *truths, *moments)]
        places, weights, is_sample = rows_to_send(self.group_of_row, columns)
        self.sent = sent = self.rows[places]
        fixed = {
            "logic": outline.logic,
            "limits": outline.limits,
            "sentence": outline.sentence,
            "charts": [
                chart | {"edges": chart["edges"].tolist(), "codes": packed(column[sent])}
                for chart, column in zip(self.charts, codes, strict=True)
            ],
            "tests": [
                {"text": fixed_text(test), "truths": packed(column[sent])}
                for test, column in zip(outline.fixed_tests, truths, strict=True)
            ],
            "groups": groups,
            "groupOfRow": packed(self.group_of_row[places]),
            "weights": packed(weights),
            "isSample": is_sample,
            "causes": list(causes),
            "timeline": timeline_of(fit, signals, sent, is_sample) if is_series else None,
        }
        self.fixed = json.dumps(fixed, separators=(",", ":"), allow_nan=False)
        self.version = _digest(self.fixed)

    def _groups(self, fit: Fit, causes: list[Flags]) -> list[dict[str, Any]]:
        labels, is_tuning = fit.data.labels, np.zeros(len(fit.data), bool)
        is_tuning[fit.tuning_rows] = True
        self.group_of_row, firsts = kinds_of([column[self.rows] for column in (labels, is_tuning, *causes)])
        return [
            {
                "rows": size,
                "isAnomaly": None if labels[row] == UNKNOWN else bool(labels[row]),
                "isTuning": bool(is_tuning[row]),
                "causes": [index for index, cause in enumerate(causes) if cause[row]],
            }
            for row, size in zip(self.rows[firsts], np.bincount(self.group_of_row).tolist(), strict=True)
        ]


def _chart(title: str, values: Floats, typed: list[float]) -> dict[str, Any]:
    axis = ValueAxis(values).as_dict()
    edges, has_every_value = edges_for(values, [*axis["stops"], *axis["bins"], *typed])
    return {"title": title, "axis": axis, "edges": edges, "hasEveryValue": has_every_value}


def table_for(fit: Fit) -> RuleTable:
    outline = outline_of(fit)
    shaped = Shaped(fit.prepared, outline.shape, fit)
    usual = remember(RuleTable, shaped, [[] for _ in outline.quantities], title="Drawing the rule")
    typed: list[list[float]] = [
        [] if chart["hasEveryValue"] else np.setdiff1d(outline.values_on(index), chart["edges"]).tolist()
        for index, chart in enumerate(usual.charts)
    ]
    return remember(RuleTable, shaped, typed, title="Drawing the rule") if any(typed) else usual


def rule_payload(result: Result, plain: bool = False) -> dict[str, Any]:
    """Returns what the browser needs to show a rule and to move its limits.

    `key` identifies the rule without its limits, and `version` identifies the table in `fixed`.
    """
    fit, experiment = result.fit, result.experiment
    outline, table = outline_of(fit), table_for(fit)
    return {
        "key": _digest(f"{result.data.title} {result.data.size} {outline.shape}"),
        "version": table.version,
        "fixed": table.fixed,
        "limits": outline.values,
        "countsAll": experiment.counts_all_rows,
        "flagged": np.bincount(table.group_of_row, result.flagged[table.rows]).tolist(),
        "events": events_at_limits(result) if result.is_series else None,
        "gap": experiment.gap,
        "isTyped": experiment.detector.key == TYPED_RULE,
        "tunesWithLabels": fit.tunes_with_labels,
        "hasTestRows": fit.parts.test.has_labels,
        "part": result.nouns.rows if plain else f"{fit.parts['validation'].noun}s",
        "nouns": result.nouns.model_dump() if plain else None,
    }
