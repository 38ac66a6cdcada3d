"""Finds each member's row in an exported gradebook, and fills one of its columns with their grades."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.teaching.exported import Export, written

STUDENT_ID, NAME = "Student ID", "Name"
Columns = tuple[int, ...]  # the cells of these columns, joined by a space, identify a student

_NO_GRADE = ("", "-")  # Moodle writes a dash
_POINTS_POSSIBLE = "points possible"
_POSTING_POLICIES = {"", "manual posting", "automatic posting", "muted"}
_TEST_STUDENT = ("student, test", "test student")
_NOT_A_GRADE = re.compile(
    r"(first |last |sur)?name|student|(sis user |sis login |integration )?id( number)?|username|email( address)?"
    r"|section|institution|department|groups?|root account|.* total( \(.*\))?|last downloaded.*|.*\(feedback\)"
)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _loose(text: str, holds: str) -> str:
    """An ID without the zeros that a spreadsheet drops, or a name with Canvas's “Last, First” turned round."""
    if holds == STUDENT_ID:
        return text.lstrip("0") or "0" if text.isdecimal() else text
    last, _, first = text.partition(",")
    return f"{first.strip()} {last.strip()}".strip()


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else None


@dataclass(frozen=True)
class Roster:
    """What an export's rows and columns mean. Row 0 is the header."""

    export: Export

    def cell(self, row: int, column: int) -> str:
        cells = self.export.rows[row]
        return cells[column].strip() if column < len(cells) else ""

    @cached_property
    def header(self) -> list[str]:
        names = [name.strip() or f"Column {number}" for number, name in enumerate(self.export.rows[0], 1)]
        return [f"{name} (column {at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]

    @cached_property
    def _points_row(self) -> int | None:
        top = range(1, min(4, len(self.export.rows)))
        return next((row for row in top if _plain(self.cell(row, 0)) == _POINTS_POSSIBLE), None)

    @cached_property
    def students(self) -> list[int]:
        """The rows that hold students. Empty rows, and the rows that Canvas adds, are left out."""
        return [
            row
            for row, cells in enumerate(self.export.rows)
            if row not in (0, self._points_row)
            and not set(map(_plain, cells)) <= _POSTING_POLICIES
            and _plain(cells[0]) not in _TEST_STUDENT
        ]

    def points_possible(self, column: int) -> float | None:
        return _number(self.cell(self._points_row, column)) if self._points_row else None

    @cached_property
    def name_columns(self) -> Columns:
        """The columns that hold a student's name. Moodle has two of them."""
        names = [_plain(name) for name in self.header]
        for last in ("last name", "surname"):
            if "first name" in names and last in names:
                return names.index("first name"), names.index(last)
        return (0,)

    def identifiers(self) -> list[Columns]:
        return list(dict.fromkeys([*((column,) for column in range(len(self.header))), self.name_columns]))

    def identity(self, row: int, columns: Columns) -> str:
        return " ".join(self.cell(row, column) for column in columns).strip()

    def fillable(self, identifier: Columns) -> list[int]:
        """The columns that may be filled. Canvas marks those that it works out itself as read only."""
        return [
            column
            for column in range(len(self.header))
            if column not in identifier
            and not (self._points_row and "read only" in self.cell(self._points_row, column))
        ]


@dataclass(frozen=True)
class Matches:
    """Which row of the export belongs to which member.

    A member is known by their position in the table of grades. The unmatched come with the reason.
    """

    row_of_member: dict[int, int]
    unmatched_members: dict[int, str]
    unmatched_rows: dict[int, str]


def _grouped(texts: Mapping[int, str], holds: str) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for place, text in texts.items():
        if text:
            groups[_loose(text, holds)].append(place)
    return groups


def _pairs(members: Mapping[int, str], rows: Mapping[int, str]) -> dict[int, int]:
    """Pairs members with rows whose identifiers all look alike.

    Where there are several, each member needs an exact row that is theirs alone.
    """
    if len(members) == len(rows) == 1:
        return dict(zip(members, rows, strict=True))
    exact = {member: [row for row in rows if rows[row] == text] for member, text in members.items()}
    if len(set(members.values())) == len(members) and all(len(found) == 1 for found in exact.values()):
        return {member: found[0] for member, found in exact.items()}
    return {}


def match(roster: Roster, grades: pd.DataFrame, identifier: Columns, holds: str) -> Matches:
    """Finds each member's row. `holds` says whether the identifier is a member's Student ID or their Name."""
    members = {place: _plain(text) for place, text in enumerate(grades[holds].fillna("").astype("str"))}
    rows = {row: _plain(roster.identity(row, identifier)) for row in roster.students}
    members_by_key, rows_by_key = _grouped(members, holds), _grouped(rows, holds)
    pairs: dict[int, int] = {}
    for key, alike in members_by_key.items():
        pairs |= _pairs({each: members[each] for each in alike}, {row: rows[row] for row in rows_by_key.get(key, [])})
    noun = "ID" if holds == STUDENT_ID else "name"

    def reason(text: str, if_empty: str, if_alone: str) -> str:
        key = _loose(text, holds)
        if not text:
            return if_empty
        if len(members_by_key.get(key, [])) > 1:
            return f"Several members gave this {noun}."
        return f"Several rows have this {noun}." if len(rows_by_key.get(key, [])) > 1 else if_alone

    taken = set(pairs.values())
    return Matches(
        pairs,
        {
            member: reason(text, f"They gave no {noun}.", f"No row has this {noun}.")
            for member, text in members.items()
            if member not in pairs
        },
        {
            row: reason(text, f"The row has no {noun}.", f"No member gave this {noun}.")
            for row, text in rows.items()
            if row not in taken
        },
    )


def suggested_identifier(roster: Roster, grades: pd.DataFrame) -> tuple[Columns, str]:
    """The identifier that matches most members. Among equals an ID wins, and then a column that is named like one."""

    def merit(option: tuple[Columns, str]) -> tuple[int, bool, bool]:
        identifier, holds = option
        is_named_so = _plain(roster.header[identifier[0]]) in ("id number", "sis user id", "student id")
        return len(match(roster, grades, identifier, holds).row_of_member), holds == STUDENT_ID, is_named_so

    return max(((each, holds) for each in roster.identifiers() for holds in (STUDENT_ID, NAME)), key=merit)


def _titles(roster: Roster, identifier: Columns) -> dict[int, str]:
    """The bare titles of the columns that can take grades.

    Moodle writes “Quiz: Title (Real)”, and Canvas “Title (1234)”.
    """
    names = {column: _plain(roster.header[column]) for column in roster.fillable(identifier)}
    return {
        column: re.sub(r"^(assignment|quiz): | \([^()]*\)$", "", name)
        for column, name in names.items()
        if not _NOT_A_GRADE.fullmatch(name)
    }


def _named_like(titles: Mapping[int, str], grade: str) -> int | None:
    wanted = re.sub(r": (points|roc-auc)$", "", _plain(grade))
    likeness = {
        column: SequenceMatcher(None, title, wanted).ratio()
        for column, title in titles.items()
        if re.findall(r"\d+", title) == re.findall(r"\d+", wanted)  # “Homework 1” is not like “Homework 2”
    }
    return max(likeness, key=likeness.__getitem__) if max(likeness.values(), default=0) >= 0.8 else None


def suggested_grade(roster: Roster, identifier: Columns, grades: list[str]) -> str:
    """The first grade that has a column named like it, or else the first of all."""
    titles = _titles(roster, identifier)
    return next((grade for grade in grades if _named_like(titles, grade) is not None), grades[0])


def suggested_column(roster: Roster, identifier: Columns, grade: str) -> int | None:
    """The column that is named like the grade, or else the only empty one. Otherwise None."""
    titles = _titles(roster, identifier)
    if (alike := _named_like(titles, grade)) is not None:
        return alike
    empty = [column for column in titles if all(roster.cell(row, column) in _NO_GRADE for row in roster.students)]
    return empty[0] if len(empty) == 1 else None


def grade_columns(grades: pd.DataFrame) -> list[str]:
    return [name for name in grades.select_dtypes("number") if name not in (NAME, STUDENT_ID)]


@dataclass(frozen=True)
class Filled:
    """The export with the grades filled in.

    `changes` has the new grade by row. A cell that holds its grade already is no change.
    """

    content: bytes
    matches: Matches
    changes: dict[int, float]
    overwritten: list[int]
    without_grade: int
    above_points_possible: int


def fill(roster: Roster, grades: pd.DataFrame, identifier: Columns, holds: str, grade: str, column: int) -> Filled:
    if column not in roster.fillable(identifier):
        raise AdlabError(f"The column “{roster.header[column]}” cannot take grades. Choose another.")
    matches = match(roster, grades, identifier, holds)
    values = grades[grade].tolist()
    given = {
        row: float(written(values[member])) for member, row in matches.row_of_member.items() if pd.notna(values[member])
    }
    changes = {row: value for row, value in sorted(given.items()) if _number(roster.cell(row, column)) != value}
    most = roster.points_possible(column)
    return Filled(
        content=roster.export.with_grades(column, changes),
        matches=matches,
        changes=changes,
        overwritten=[row for row in changes if roster.cell(row, column) not in _NO_GRADE],
        without_grade=len(matches.row_of_member) - len(given),
        above_points_possible=sum(value > most for value in given.values()) if most else 0,
    )
