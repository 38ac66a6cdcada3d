"""Applies what the user knows to a dataset: new columns, rows to leave out, sides, causes, marks and stretches."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets import Dataset
from adlab.datasets.knowledge import Knowledge
from adlab.datasets.stretches import rows_in, with_stretches
from adlab.language.columns import Columns
from adlab.language.parsing import Formula, formula_name, parse_formula, parse_rule
from adlab.language.typed_rule import read_rule
from adlab.language.values import Calculator
from adlab.reading.choices import find_column
from adlab.reading.suspicions import leak_warning

LARGEST = 1e100  # of a formula's result. Its square must still be a number


def informed(knowledge: Knowledge, data: Dataset) -> Dataset:
    """Applies what the user knows to the dataset.

    The rows stay the same, and in their order. Data that has this knowledge already is given back as it is.
    """
    if data.knowledge == knowledge:
        return data
    original = data.uninformed
    if knowledge.is_empty:
        return original
    data = _without_causes(knowledge.causes, original)
    for text in knowledge.columns:
        data = _with_column(parse_formula(text, Columns(data), is_strict=False), data)
    for name in knowledge.sides:
        _side_column(name, data)
    data = with_stretches(knowledge.stretches, replace(data, left_out=_left_out(knowledge, data)))
    notes = data.notes + (() if data.left_out is None else (_left_out_note(data.left_out, data),))
    marked = _marked(knowledge, len(data))
    return replace(data, knowledge=knowledge, original=original, marked=marked, notes=notes)


def checked(knowledge: Knowledge, data: Dataset) -> Knowledge:
    """Checks knowledge that was just typed. It refuses any mistake, and spells each name as the table does."""
    original = data.uninformed
    causes = _each_once(_cause_column(name, original) for name in knowledge.causes)
    data, formulas = _without_causes(causes, original), []
    for text in knowledge.columns:
        formulas.append(parse_formula(text, Columns(data)))
        data = _with_column(formulas[-1], data)
        if data.features[formulas[-1].name].isna().all():
            raise AdlabError(f"The formula “{text}” has no result in any row.")
    columns = Columns(data)
    knowledge = knowledge.but(
        causes=causes,
        stretches=list(dict.fromkeys(reversed(knowledge.stretches)))[::-1],  # the later of two holds
        columns=[formula.text for formula in formulas],
        where=parse_rule(knowledge.where, columns).text if knowledge.where.strip() else "",
        leave_out=_each_once(parse_rule(text, columns).text for text in knowledge.leave_out),
        only_high=_each_once(_side_column(name, data) for name in knowledge.only_high),
        only_low=_each_once(_side_column(name, data) for name in knowledge.only_low),
    )
    if both := set(knowledge.only_high) & set(knowledge.only_low):
        raise AdlabError(f"Both sides of {listing(sorted(both))} would be harmless. Ignore such a column instead.")
    if (left_out := _left_out(knowledge, data)) is not None and left_out.all():
        raise AdlabError("Every row would be left out. Check the condition.")
    for stretch in knowledge.stretches:
        if not rows_in(stretch, original).any():
            raise AdlabError(f"No row lies in the time {stretch.span}.")
    if knowledge.stretches and not with_stretches(knowledge.stretches, replace(data, left_out=left_out)).kept.any():
        raise AdlabError("Every row would be left out. Ignore a shorter stretch.")
    return knowledge


def new_columns(knowledge: Knowledge) -> list[str]:
    return [formula_name(text) for text in knowledge.columns]


def formulas_of(data: Dataset) -> list[Formula]:
    """Parses the dataset's formulas.

    Each is read as it was when its column was made, before the later ones had a name.
    """
    formulas, before = [], _without_causes(data.knowledge.causes, data.uninformed)
    for text in data.knowledge.columns:
        formulas.append(parse_formula(text, Columns(before), is_strict=False))
        before = _with_column(formulas[-1], before)
    return formulas


def _each_once(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def _with_column(formula: Formula, data: Dataset) -> Dataset:
    calculator = Calculator(Columns(data), len(data))
    values, notes = calculator.numbers(formula.tree), data.notes
    if np.any(np.abs(values) > LARGEST):
        raise AdlabError(f"{formula.name} grows beyond {LARGEST:g}, which no detector can handle. Try its log.")
    if undefined := int(calculator.undefined.sum()):
        why = "such as a division by zero or the log of a negative number"
        notes += (f"{formula.name} is missing in {count(undefined, 'row')} where its formula has no result, {why}.",)
    table, features = data.table.copy(deep=False), data.features.copy(deep=False)
    table[formula.name] = features[formula.name] = values
    formulas = (*data.formulas, (formula.name, formula.tree))
    return replace(data, table=table, features=features, notes=notes, formulas=formulas)


def _named(name: str, names: Iterable[str], data: Dataset) -> str:
    if name in names:
        return name
    if found := find_column(name.strip().strip("`"), names):
        return found
    nearest = Columns(data).nearest(name)
    advice = f"Did you mean “{nearest}”?" if nearest else f"The columns are {listing(names, 8)}."
    raise AdlabError(f"There is no column “{name}”. {advice}")


def _side_column(name: str, data: Dataset) -> str:
    name = _named(name, data.table, data)
    if name not in data.features or data.features[name].dtype.kind not in "biuf":
        raise AdlabError(f"{name} is not a feature that holds numbers, so it has no harmful side.")
    return name


def _cause_column(name: str, data: Dataset) -> str:
    name = _named(name, data.table, data)
    if (values := data.table[name].nunique()) > 2:
        raise AdlabError(f"A cause is a column of 0 and 1, or of yes and no. {name} has {values:,} different values.")
    return name


def _without_causes(causes: tuple[str, ...], data: Dataset) -> Dataset:
    """Takes the columns of causes out of the features.

    A cause is known only after the outcome, so no detector or formula may see it.
    """
    if not causes:
        return data
    causes = tuple(_cause_column(name, data) for name in causes)
    features = data.features.drop(columns=list(causes), errors="ignore")
    if features.columns.empty:
        raise AdlabError("No feature is left if these columns are causes.")
    ignored, leaks = (tuple(name for name in names if name not in causes) for names in (data.ignored, data.leaks))
    notes = (leak_warning(leaks) if note == leak_warning(data.leaks) else note for note in data.notes)
    return replace(data, features=features, ignored=ignored, leaks=leaks, notes=tuple(filter(None, notes)))


def _left_out(knowledge: Knowledge, data: Dataset) -> Flags | None:
    reasons = [read_rule(text, data, is_strict=False).flagged for text in knowledge.leave_out]
    if knowledge.where:
        reasons.append(~read_rule(knowledge.where, data, is_strict=False).flagged)
    return np.any(reasons, axis=0) if reasons else None


def _left_out_note(left_out: Flags, data: Dataset) -> str:
    rows = int(left_out.sum())
    return f"{rows:,} of {count(len(data), 'row')} {'is' if rows == 1 else 'are'} left out, and never flagged."


def _marked(knowledge: Knowledge, rows: int) -> Ints | None:
    if not knowledge.marks:
        return None
    marked = np.full(rows, UNKNOWN, np.int8)
    for row, mark in knowledge.marks.items():
        if row < rows:
            marked[row] = ANOMALY if mark == "anomaly" else NORMAL
    return marked
