"""A new table under the fitted steps and the frozen threshold: its verdicts, and how it differs from training."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.spreadsheet import guard_note
from adlab.core.wording import count, decimal, is_or_are, listing, quantity
from adlab.datasets import Dataset
from adlab.datasets.own import from_table
from adlab.datasets.words import TECHNICAL, Words
from adlab.evaluation.metrics import Counts
from adlab.experiment.fit import Fit
from adlab.experiment.informing import informed, new_columns
from adlab.experiment.lasting import lasting_in_new_rows
from adlab.experiment.result import Result
from adlab.experiment.score_fit import ScoreFit, scores_in
from adlab.explanation.reasons import OtherRows
from adlab.new_data import shifts
from adlab.new_data.expected import keys_of, training_of
from adlab.new_data.figures import Figures
from adlab.new_data.matching import Matched, Read, matched
from adlab.new_data.moved_clock import moved_clock_note
from adlab.new_data.names import Match
from adlab.new_data.unseen_labels import UnseenLabels
from adlab.preprocessing import Preparation
from adlab.preprocessing.context import Derived
from adlab.reading.choices import find_column
from adlab.reading.times import joined
from adlab.series.event_table import events_among
from adlab.series.keys import group_of
from adlab.series.rows import PlacedRows
from adlab.sharing import rows

MOST_NAMED = 5  # columns in one sentence


def _unseen_labels(found: Matched, figures: Figures, is_decided: bool) -> UnseenLabels:
    """Finds the label values that training did not have. It looks only in the training file's label column."""
    table = found.table
    if table.label and figures.label and find_column(found.match.get(figures.label, figures.label), [table.label]):
        return UnseenLabels.of(table, figures.anomalies, figures.normals, is_decided)
    return UnseenLabels("", {}, (), is_decided)


def _range(column: shifts.ColumnShift) -> str:
    least, most = (quantity(end, 4) for end in column.training_range)
    return f"always {least}" if least == most else f"{least} to {most}"


def _group(shown: pd.DataFrame, old: Dataset) -> pd.Series | None:
    if old.group is None:
        return None
    names = [find_column(key, shown) for key in keys_of(old)]
    return group_of(shown[names]).rename(old.group.name) if all(names) else None


def _time(new: Dataset, old: Dataset) -> pd.Series | None:
    """Returns the time of the new rows, or None unless both the old and the new rows have a time.

    If an earlier release read the old stamps as plain numbers or text, the new ones are read so too.
    """
    if old.time is None or new.time is None:
        return None
    is_earlier = old.source is not None and old.source.guesses.are_before_logs
    return joined(new.table[list(new.time_columns)])[0] if is_earlier else new.time


def _as_dataset(found: Matched, old: Dataset) -> Dataset:
    """Builds a dataset of the new rows, with the same time column, group and knowledge as the old data.

    Marks, causes and stretches describe only the old rows, so they are not carried over.
    """
    as_read, made = from_table(found.table), set(map(str.lower, new_columns(old.knowledge)))
    shown, old_names = found.shown, {new: old for old, new in found.match.items()}
    ignored = [old_names.get(name, name) for name in as_read.ignored if name in old_names or name not in found.match]
    ignored = [name for name in ignored if name.lower() not in made]  # as in a file that adlab exported
    new = Dataset(
        "New rows",
        pd.concat([found.features, shown[ignored]], axis=1),
        found.features,
        found.table.labels,
        time=_time(as_read, old),
        time_columns=() if old.time is None else tuple(old_names.get(name, name) for name in as_read.time_columns),
        runs=as_read.runs,
        group=_group(shown, old),
        ignored=tuple(ignored),
    )
    return informed(old.knowledge.but(marks={}, causes=(), stretches=()), new)


def _in_context(result: Result, new: Dataset) -> Derived:
    """Computes the features that depend on time or on other rows, such as windows.

    If the new rows follow the old ones, windows reach back into those old rows, which then come last in the result.
    """
    context = result.fit.prepared.context
    if context.reach:
        return context.apply(result.data.kept_rows.followed_by(new.kept_rows, context.reach))
    return context.apply(new.rows if context.needs_time else PlacedRows(new.features, group=new.group))


def _shift_of_given_scores(fit: Fit, new: Dataset, held_back: float) -> list[shifts.ColumnShift]:
    """Compares a column of given scores with training. It is not a feature, but its shift matters most."""
    if not isinstance(fit, ScoreFit) or fit.column in fit.data.features or not new.kept.any():
        return []
    old = pd.DataFrame({fit.column: scores_in(fit.data, fit.column)[fit.split.train]})
    return shifts.compare(Preparation(old, []), scores_in(new, fit.column)[new.kept, None], held_back)


class NewRows:
    """Scores a new file with a fitted result, and compares its columns with the training rows.

    `table` holds the scored rows, and `read` the file as it was read. `choices` are fields of `Reading`.
    """

    def __init__(
        self,
        result: Result,
        read: Read,
        figures: Figures | None = None,
        match: Match | None = None,
        words: Words = TECHNICAL,
        **choices: Any,
    ) -> None:
        fit, self.words = result.fit, words
        training = fit.data.features.iloc[fit.split.train].drop(columns=new_columns(fit.data.knowledge))
        preparation = Preparation(training, [])  # of the columns as the file has them
        self.figures = figures or Figures.of(result)
        expected = training_of(result.data, match or {}, self.figures.label, self.figures.anomalies)
        found = matched(preparation, expected, read, choices)
        coded, data = preparation.code(found.features), _as_dataset(found, result.data)
        self.read, self._features = found.table, found.features[data.kept]
        derived = _in_context(result, data)
        in_context = fit.preparation.code(derived.features)[: len(data)]
        self.scores: Floats = fit.score_table(data, in_context)
        if fit.lasts > 1:
            self.scores = lasting_in_new_rows(self.scores, data, fit.lasts)
        self.kept = data.kept
        self.columns = shifts.compare(preparation, coded[data.kept], self.figures.held_back) if data.kept.any() else []
        self.columns = _shift_of_given_scores(fit, data, self.figures.held_back) + self.columns
        # A running total always leaves its old range, and an angle has no range.
        self.columns = [each for each in self.columns if result.data.kinds.get(each.name) not in ("total", "angle")]
        self.shifted = [column for column in self.columns if column.is_shifted]
        self.unfamiliar = sorted((each for each in self.columns if each.unfamiliar.any()), key=lambda c: -c.excess)
        verdicts = rows.verdicts(result, self.scores, data, OtherRows(in_context, derived, data), words)
        self.events = None
        if "event" in verdicts:
            events = events_among(data.rows, verdicts["flagged"].to_numpy(), self.scores, result.experiment.gap)
            self.events = events.assign(reason=verdicts["reason"].iloc[events["peak_row"]].to_numpy())
        self.verdicts = verdicts.assign(reason=(verdicts["reason"] + self._unfamiliar_reasons()).str.strip())
        added = rows.with_new_columns(self.verdicts, data)
        self.table = rows.beside(self.read.shown, added, self.read.saved, self.read.source)
        self.flagged = int(verdicts["flagged"].sum())
        self.expected = self.figures.flag_rate * int(data.kept.sum())
        self.unseen = _unseen_labels(found, self.figures, is_decided=choices.get("anomalies") is not None)
        self.counts = Counts.of(verdicts["flagged"].to_numpy()[data.kept], self.unseen.labels(self.read)[data.kept])
        reading_notes = [
            found.note,
            *(f"The column {new} is read as {old}." for old, new in found.match.items()),
            self._no_longer_anomalies(),
            *self.read.warnings,
            *(self.read.stamps.warnings if self.read.stamps else []),
            *self.read.code_warnings.values(),
        ]
        self.moved_clock = moved_clock_note(result.data, data)
        self.reading_notes = list(filter(None, reading_notes))
        self.preparation_notes = [*data.notes, *(fit.preparation.notes(in_context) if fit.entry.takes_steps else [])]

    @cached_property
    def guard_note(self) -> str:
        return guard_note(self.table)

    @property
    def answer(self) -> str:
        expected, verb = round(self.expected), is_or_are(self.flagged, len(self.table))
        flagged = f"{self.flagged:,} of {self.words.count(len(self.table))} {verb} flagged"
        if expected:
            foreseen = f"about {expected:,} {'was' if expected == 1 else 'were'}"
        else:
            foreseen = "fewer than one was" if self.expected else "none was"
        they = "It forms" if self.flagged == 1 else "They form"
        events = f" {they} {count(len(self.events), 'event')}." if self.events is not None and self.flagged else ""
        return f"{flagged}; {foreseen} expected.{events}"

    @property
    def shifts_in_words(self) -> list[str]:
        sentences = [f"{column.name} has shifted: {column.change}." for column in self.shifted[:MOST_NAMED]]
        if others := [column.name for column in self.shifted[MOST_NAMED:]]:
            sentences.append(f"{listing(others, 20)} {'has' if len(others) == 1 else 'have'} shifted too.")
        return sentences

    @property
    def unfamiliar_in_words(self) -> list[str]:
        sentences = []
        for column in self.unfamiliar[:MOST_NAMED]:
            where = self.words.count(int(column.unfamiliar.sum()))
            if column.categories is None:
                reach = f"({_range(column)}) in {where}, as far as {quantity(column.farthest, 4)}"
                sentences.append(f"{column.name} is outside {self.words.training_range} {reach}.")
            else:
                unseen = self._features[column.name][column.unfamiliar].value_counts().index
                named = listing(f"“{category}”" for category in unseen)
                sentences.append(f"{column.name} has an unseen category in {where}: {named}.")
        if others := [column.name for column in self.unfamiliar[MOST_NAMED:]]:
            sentences.append(f"There are also unseen categories or values out of range in {listing(others, 20)}.")
        return sentences

    @property
    def labels_in_words(self) -> str:
        if not self.counts.rows:
            return ""
        new, old, words = self.counts, self.figures, self.words
        if words.is_plain:
            return (
                f"The answer is known for {words.count(new.rows, 'new')}. Of the {new.tp + new.fn:,} {words.anomalous} "
                f"ones, {count(new.tp, 'is', 'are')} caught, "
                f"and the {words.normal} ones get {count(new.fp, 'false alarm')}."
            )
        sentence = (
            f"On {count(new.rows, 'labelled new row')}, precision is {decimal(new.precision)} and recall is "
            f"{decimal(new.recall)}: {new.tp:,} caught, {new.fn:,} missed and {count(new.fp, 'false alarm')}."
        )
        if old.precision is None and old.recall is None:
            return sentence
        return f"{sentence} On the old {old.part} rows they were {decimal(old.precision)} and {decimal(old.recall)}."

    @property
    def notes(self) -> list[str]:
        findings = [self.moved_clock, self.unseen.with_flags, *self.shifts_in_words, *self.unfamiliar_in_words]
        return list(filter(None, [*findings, *self.reading_notes, *self.preparation_notes]))

    @property
    def sentences(self) -> list[str]:
        steady = "" if self.shifted or self.moved_clock else "No column shows a clear shift."
        return list(filter(None, [self.answer, self.labels_in_words, steady, *self.notes]))

    def summary(self) -> dict[str, Any]:
        return {
            "rows": len(self.table),
            "flagged": self.flagged,
            "expected_flagged": self.expected,
            "shifted": [column.name for column in self.shifted],
            "outside_training": {column.name: int(column.unfamiliar.sum()) for column in self.unfamiliar},
            "unseen_labels": self.unseen.rows,
            "precision": self.counts.precision,
            "recall": self.counts.recall,
            "before": self.figures.model_dump(include={"part", "precision", "recall", "flag_rate"}),
            "notes": self.notes,
        } | ({} if self.events is None else {"events": self.events.to_dict("records")})

    def _no_longer_anomalies(self) -> str:
        normal_now = self.read.class_counts.index.difference(self.read.anomalies) if self.unseen.column else []
        named = listing(f"“{value}”" for value in self.figures.anomalies if value in normal_now)
        plain = f"{named} meant {self.words.anomalous} before, but now counts as {self.words.normal}."
        return named and self.words.either(
            f"Rows labelled {named} were anomalies in training, but now count as normal.", plain
        )

    def _unfamiliar_reasons(self) -> pd.Series:
        """Returns text for each row that names its unseen categories and its values outside the training range.

        Rows that are not flagged get it too, because many detectors miss a value far beyond all that they have seen.
        """
        reasons, named = np.full(len(self._features), "", object), np.zeros(len(self._features), int)
        for column in self.unfamiliar:
            named += column.unfamiliar
            chosen = column.unfamiliar & (named <= MOST_NAMED)
            if column.categories is None:
                reasons[chosen] += f" {column.name} is outside {self.words.training_range} ({_range(column)})."
            else:
                cells = self._features[column.name][chosen].to_numpy(object)
                reasons[chosen] += f" {column.name} is “" + cells + "”, an unseen category."
        reasons[named > MOST_NAMED] += f" More columns are outside {self.words.training_range}."
        return pd.Series(reasons, np.flatnonzero(self.kept), dtype="str").reindex(range(len(self.kept)), fill_value="")
