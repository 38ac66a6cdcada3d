"""What a table's columns mean: the user's choices first, then the recorded guesses, then new guesses."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading import labels, version_1
from adlab.reading.choices import Guesses, Reading, Role, column_named
from adlab.reading.questions import BlankQuestion, label_question
from adlab.reading.roles import Guess, guess_roles, is_code
from adlab.reading.sheet import Sheet

_ROLE_WORDS = {"id": "an ID", "time": "a time", "group": "the group", "ignored": "ignored"}
_RECORDED = "the experiment was saved so"


class Meaning:
    """Decides each column's role, and which rows are anomalies.

    `categories` is known at once, because parsing needs it. `assign` then settles the roles and the labels.
    """

    def __init__(self, frame: pd.DataFrame, reading: Reading, recorded: Guesses) -> None:
        self.reading, self.recorded = reading, recorded
        self.columns = dict(frame.items())  # looking a column up in a frame is slow, which adds up in a wide table
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.chosen = {column_named(name, frame.columns): role for name, role in reading.roles.items()}
        if reading.time is not None:
            self.chosen[column_named(reading.time, frame.columns)] = "time"
        if list(self.chosen.values()).count("label") > 1:
            raise AdlabError("Only one column can be the label.")
        given = [column_named(name, frame.columns) for name in reading.categories]
        open_names = [name for name in frame.columns if name not in self.chosen and name not in given]
        if recorded.roles is None:
            self.codes = [name for name in open_names if is_code(name, self.columns[name])]
        else:
            self.codes = [name for name in open_names if name in recorded.categories]
        self.categories = (*given, *self.codes)

    def assign(self, frame: pd.DataFrame, values: pd.DataFrame, sheet: Sheet) -> None:
        has_header = sheet.used.get("header") != 0
        guesses = guess_roles(values, not self.recorded.are_before_logs) | {
            frame.columns[position]: role for position, role in sheet.roles.items()
        }
        if self.recorded.as_in_version_1:
            guesses = version_1.with_ids(guesses)
        guesses = self._with_label(guesses, sheet.label, has_header)
        if self.recorded.roles is not None:
            recorded = {name: self.recorded.roles.get(name, "feature") for name in guesses}
            guesses |= {name: (role, _RECORDED) for name, role in recorded.items() if role != guesses[name][0]}
        self.roles: dict[str, Role] = {name: self.chosen.get(name, role) for name, (role, _) in guesses.items()}
        for name, (role, reason) in guesses.items():
            if role in _ROLE_WORDS and name not in self.chosen:
                self.notes.append(f"{name} is {_ROLE_WORDS[role]}, not a feature, because {reason}.")
            elif role == "feature" and name in self.codes:
                self.notes.append(f"{name} is read as categories, because its name says that it is a code.")
        self._ask(has_header, is_settled=bool(sheet.label))
        self._read_labels(frame)

    @property
    def guessed(self) -> dict[str, object]:
        """Returns the guesses to record. Ordinary features are left out, to keep a wide table's link short."""
        roles = {name: role for name, role in self.roles.items() if role != "feature" and name not in self.chosen}
        anomalies = self.anomalies if self.label and self.reading.anomalies is None else None
        return {"roles": roles, "categories": self.codes, "anomalies": anomalies}

    def _ask(self, has_header: bool, is_settled: bool) -> None:
        """Sets the question about a doubtful label, if there is one.

        A user who says which values are anomalies has already answered: the doubtful column is the label.
        """
        question = None if is_settled else label_question(self.columns, self.roles, self.chosen, has_header)
        if question and self.reading.anomalies:
            self.roles[question.column] = "label"
        self.question = None if self.reading.anomalies else question

    def _with_label(self, guesses: dict[str, Guess], label: str | None, has_header: bool) -> dict[str, Guess]:
        """Adds the label to the guessed roles, and ignores each feature that is a second label.

        `label` is the column that the file's own format names as the label. The user's choice comes before it.
        """
        features = [name for name, (role, _) in guesses.items() if role == "feature"]
        if chosen := _label_in(self.chosen.items()):
            label = chosen
        elif not label:
            ignored = [name for name, (role, _) in guesses.items() if role == "ignored"]
            empty = [name for name in ignored if self.columns[name].isna().all()]
            candidates = {*features, *empty, *filter(labels.is_label_name, guesses)}
            columns = {name: self.columns[name] for name in guesses if name in candidates}
            label = labels.guess_label(columns, has_header)
            if self.recorded.as_in_version_1:
                label = label or version_1.label(columns)
            elif not self.reading.as_in_version_2:
                label = label or labels.guess_clean_label(columns)
        if not label:
            return guesses
        guesses[label] = ("label", "")
        if self.chosen.get(label, "label") == "label":
            for name in features:
                if name != label and (reason := labels.why_second_label(self.columns[name], self.columns[label])):
                    guesses[name] = ("ignored", reason)
        return guesses

    def _read_labels(self, frame: pd.DataFrame) -> None:
        self.label = _label_in(self.roles.items())
        wanted = self.reading.anomalies
        if self.label is None and wanted:
            raise AdlabError("No column is the label, so no value can mark an anomaly. Name the label column.")
        self.classes = labels.classes_of(frame[self.label]) if self.label else pd.Series(None, frame.index, "str")
        self.class_counts = labels.commonest_first(self.classes)
        if wanted is None and self.recorded.anomalies is not None:
            wanted = tuple(value for value in self.recorded.anomalies if value in self.class_counts.index)
        only_marks = not labels.has_normal_value(self.class_counts.index)
        if wanted is None and self.reading.blank_is_normal and only_marks:
            wanted = tuple(self.class_counts.index)
        self.anomalies = labels.choose_anomalies(str(self.label), self.class_counts, wanted)
        blanks = frame[self.label].isna() if self.label else pd.Series(False, frame.index)
        self.labels = labels.as_labels(self.classes, self.anomalies, blanks if self.reading.blank_is_normal else None)
        self.blank_question: BlankQuestion | None = None
        if not self.label:
            return
        odd, known = int(np.sum(self.labels == ANOMALY)), int(np.sum(self.labels != UNKNOWN))
        if self.reading.blank_is_normal:
            self.notes.append(f"A blank in {self.label} is normal, in {count(int(blanks.sum()), 'row')}.")
        elif self.reading.blank_is_normal is None and only_marks and 0 < known < blanks.sum():
            self.blank_question = BlankQuestion(self.label, int(blanks.sum()))
        if odd:
            verb = "marks" if len(self.anomalies) == 1 else "mark"
            self.notes.append(f"{self.label} is the label: {listing(self.anomalies)} {verb} {count(odd, 'row')}.")
        elif known:
            self.notes.append(f"{self.label} is the label. There are no anomalies: every labelled row is normal.")
        else:
            self.notes.append(f"{self.label} is the label, but no row is labelled.")
        if known and odd >= known / 2 and not self.blank_question:
            self.warnings.append(f"Half or more of the labels in {self.label} are anomalies. Check which values are.")


def _label_in(roles: Iterable[tuple[str, Role]]) -> str | None:
    return next((name for name, role in roles if role == "label"), None)
