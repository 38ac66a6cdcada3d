"""The result for each run, where the data is several runs of one machine."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adlab.core.arrays import UNKNOWN
from adlab.core.wording import percent
from adlab.datasets.words import TECHNICAL, Words
from adlab.evaluation.metrics import Counts
from adlab.series.event_table import numbers_by_row

if TYPE_CHECKING:
    from adlab.experiment.result import Result

_TITLES = {"judged_on": "Judged on", "false_alarm_rate": "Normal rows flagged"}
_SHARES = ["precision", "recall", "false_alarm_rate"]


def by_run(result: "Result", with_test: bool = True) -> list[dict[str, Any]]:
    """The figures of each run.

    The shares count a run's labelled rows that did not train. They are None where it has none.
    """
    data, split, runs = result.data, result.fit.split, result.data.runs
    if runs is None:
        return []
    parts = {"validation": split.validation} | ({"test": split.test} if with_test else {})
    part_of = np.full(len(data), "", object)
    for name, rows in parts.items():
        part_of[rows[data.labels[rows] != UNKNOWN]] = name
    events = numbers_by_row(data.rows, result.flagged, result.experiment.gap) if result.is_series else None
    found = []
    for run, rows in pd.Series(np.arange(len(data))).groupby(runs.to_numpy(), sort=False).indices.items():
        judged = rows[part_of[rows] != ""]
        counts = Counts.of(result.flagged[judged], data.labels[judged])
        line = {"run": run, "rows": len(rows), "flagged": int(result.flagged[rows].sum())}
        line |= {} if events is None else {"events": int(events.iloc[rows].nunique())}
        line |= {"judged_on": " and ".join(name for name in parts if name in set(part_of[judged])) or None}
        found.append(line | {name: getattr(counts, name) if len(judged) else None for name in _SHARES})
    return found


def titled_runs(result: "Result", with_test: bool = True, words: Words = TECHNICAL) -> pd.DataFrame:
    """The figures of each run, as a table to show.

    Without `with_test`, no figure rests on a test row's label. Plain words give only counts.
    """
    table = pd.DataFrame(by_run(result, with_test))
    if table.empty:
        return table
    is_judged = table["judged_on"].notna()
    for name in _SHARES:
        table[name] = table[name].astype(float).map(percent).where(is_judged, "")
    table["judged_on"] = (table["judged_on"].astype("str") + " rows").where(is_judged, "")
    table = table if is_judged.any() and not words.is_plain else table.drop(columns=["judged_on", *_SHARES])
    titles = _TITLES | {"rows": words.rows.capitalize(), "flagged": f"Flagged {words.rows}"}
    return table.rename(columns=lambda name: titles.get(name, name.capitalize()))
