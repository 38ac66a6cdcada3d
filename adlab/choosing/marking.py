"""“Use my marks”: the experiment that takes a reviewer's marks as labels, and what that did."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from adlab.choosing.telling import effect, told
from adlab.core.arrays import ANOMALY, NORMAL, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets.words import TECHNICAL, Words
from adlab.detectors import TYPED_RULE
from adlab.evaluation.rules import FOLLOW_MARKS, RULES
from adlab.experiment.marks import all_marks, hand_picked, without_marks
from adlab.experiment.result import Result
from adlab.experiment.value import Choice, Experiment, Mark, choose, detector_title


def decided_marks(experiment: Experiment) -> dict[int, Mark]:
    return {row: mark for row, mark in experiment.marks.items() if mark != "unsure"}


def changes_since_use(experiment: Experiment) -> int:
    """How many marks were made, changed or taken back since the marks were last used."""
    now, used = decided_marks(experiment), experiment.knowledge.marks
    return sum(now.get(row) != used.get(row) for row in now.keys() | used.keys())


def _rows_marked(marks: Mapping[int, str], wanted: Mark, result: Result) -> Ints:
    """Only the rows whose marks can be used: no test row, and none that is left out."""
    rows = np.array([row for row, mark in marks.items() if mark == wanted and row < len(result.data)], int)
    return np.setdiff1d(rows[result.data.kept[rows]], result.fit.split.test)


def _has_labels_to_tune_on(result: Result) -> bool:
    fit = without_marks(result.fit)
    return {ANOMALY, NORMAL} <= set(np.unique(fit.data.labels[fit.split.validation]).tolist())


def what_is_missing(result: Result, words: Words = TECHNICAL) -> str:
    """Why the marks cannot tune this experiment yet. Empty if they can."""
    experiment, marks = result.experiment, decided_marks(result.experiment)
    if experiment.detector.key == TYPED_RULE:
        return "Marks cannot tune a rule that you typed. Change its limits on Threshold."
    if not marks:  # using them then takes the earlier ones out of use
        return (
            ""
            if experiment.knowledge.marks
            else f"Mark one {words.row} as {words.anomalous} or as {words.normal} first."
        )
    anomalies, normals = (len(_rows_marked(marks, mark, result)) for mark in ("anomaly", "normal"))
    if not anomalies + normals:
        return (
            f"Marks on {words.test_rows}, and on {words.rows} that are left out, are never used. "
            f"Mark another {words.row}."
        )
    if (anomalies and normals) or _has_labels_to_tune_on(result):
        return ""
    outside = f" outside the {words.test_rows}" if len(result.fit.split.test) else ""
    return (
        "To tune with your marks, "
        f"also mark one {words.row}{outside} as {words.normal if anomalies else words.anomalous}."
    )


def _method_for_marks(result: Result) -> Choice:
    """The method in force if it reads labels. Otherwise one that does."""
    rule = result.experiment.rule
    if _has_labels_to_tune_on(result):
        return rule if RULES[rule.key].needs_labels or RULES[rule.key].makes_promise else choose(RULES, "best-f1")
    if rule.key == FOLLOW_MARKS:
        return rule
    flagged = np.mean(result.evidence.train_scores > result.line.score)
    share = rule.params["share"] if rule.key == "contamination" else f"{flagged:.3g}"
    return choose(RULES, f"{FOLLOW_MARKS}:share={share}")


def with_marks_in_use(result: Result) -> Experiment:
    if missing := what_is_missing(result):
        raise AdlabError(missing)
    old, data = result.experiment, result.fit.prepared.given_data.uninformed
    knowledge = old.knowledge.but(marks=decided_marks(old))
    tuning = old.but(rule=_method_for_marks(result)) if knowledge.marks else old
    new = told(tuning, data, knowledge)
    # Marks do not change the scale of the scores, so a sweep over fixed values of ε still suits them.
    return new.but(rule=tuning.rule, own=tuning.own) if tuning.rule.key == "chapter-sweep" and not new.auto else new


def before_and_after(before: Result, after: Result, words: Words = TECHNICAL) -> pd.DataFrame:
    """Counts the flagged rows before and after the marks are used. No test row's label is read."""
    marks = after.experiment.knowledge.marks
    groups: dict[str, Ints] = {f"All {words.count(len(after.data))}": np.arange(len(after.data))}
    names: dict[Mark, str] = {"anomaly": f"as {words.anomalous}", "normal": f"as {words.normal}"}
    for mark, name in names.items():
        if len(rows := _rows_marked(marks, mark, after)):
            groups[f"The {words.count(len(rows))} marked {name}"] = rows
    lines = [(name, before.flagged[rows].sum(), after.flagged[rows].sum()) for name, rows in groups.items()]
    return pd.DataFrame(lines, columns=[words.rows.capitalize(), "Flagged before", "Flagged now"])


def what_marks_did(before: Result, after: Result, words: Words = TECHNICAL) -> list[str]:
    recipe = words.either(_change_of_recipe(before.experiment, after.experiment), "")
    sentences = [_change_of_alerts(before, after, words), recipe]
    if unused := len(after.experiment.knowledge.marks) - len(hand_picked(after.fit)):
        where = f"on {words.test_rows}" + ("" if after.data.left_out is None else f" or {words.rows} that are left out")
        sentences.append(f"Marks {where} are never used, and you made {unused:,} there.")
    return list(filter(None, [*sentences, *_disagreements(after, words)]))


def _change_of_alerts(before: Result, after: Result, words: Words) -> str:
    """Says how the marks changed the alerts.

    Where the marks are the only labels, nobody knows whether the alerts that came and went are real.
    """
    if _has_labels_to_tune_on(after) or np.array_equal(before.flagged, after.flagged):
        return effect(before, after, words)
    unmarked = ~np.isin(np.arange(len(after.data)), list(all_marks(after.experiment)))
    gone, new = (int(np.sum(unmarked & a.flagged & ~b.flagged)) for a, b in ((before, after), (after, before)))
    changes = [
        f"{count(rows, 'is', 'are')} {what}"
        for rows, what in ((gone, "no longer flagged"), (new, "newly flagged"))
        if rows
    ]
    others = f" Among the {words.rows} that nobody has marked, {listing(changes)}." if changes else ""
    return f"Alerts went from {before.flagged.sum():,} to {after.flagged.sum():,}.{others}"


def _change_of_recipe(old: Experiment, new: Experiment) -> str:
    sentences = []
    if (new.detector, new.steps) != (old.detector, old.steps):
        sentences.append(new.auto.why if new.auto else f"The detector is now {detector_title(new.detector)}.")
    if new.rule.key != old.rule.key and not new.is_rule:
        sentences.append(
            f"“{RULES.title(new.rule.key)}” now sets the threshold, in place of “{RULES.title(old.rule.key)}”."
        )
    return " ".join(sentences)


def _disagreements(result: Result, words: Words) -> list[str]:
    marks, sentences = result.experiment.knowledge.marks, []
    normals, anomalies = (_rows_marked(marks, mark, result) for mark in ("normal", "anomaly"))
    if len(rows := normals[result.flagged[normals]]):
        sentences.append(
            f"Still flagged, although marked {words.normal}: {_named(rows, words)}. "
            f"A higher threshold would lose {words.anomalies} too. "
            f"If you know why such {words.rows} are harmless, say so on Data."
        )
    if len(rows := anomalies[~result.flagged[anomalies]]):
        sentences.append(
            f"Not flagged, although marked as {words.anomalous}: {_named(rows, words)}. "
            f"A lower threshold would flag too many other {words.rows}. "
            f"A formula or a rule may catch what the {words.detector} does not see."
        )
    return sentences


def _named(rows: Ints, words: Words) -> str:
    return f"{words.row if len(rows) == 1 else words.rows} {listing(rows + 1)}"
