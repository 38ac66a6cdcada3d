"""Puts grades into the gradebook that Moodle or Canvas has exported."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.teaching import filling
from adlab.teaching.exported import MAX_MB, read_export, written
from adlab.teaching.filling import NAME, STUDENT_ID, Columns, Filled, Roster
from adlab.ui.widgets import outputs, say


def fill_in(grades: pd.DataFrame, key: str) -> None:
    """Asks for an exported gradebook, and offers it back with one column of grades filled in.

    `grades` has a row for each member: "Name", "Student ID", and columns of numbers.
    """
    if grades.empty or not filling.grade_columns(grades):
        say.aside("There are no grades to fill in yet.")
        return
    # The file holds other people's grades, so it stays in the session and never reaches the workspace.
    file = st.file_uploader(
        "The gradebook that Moodle or Canvas exported",
        type=["csv", "tsv", "txt", "xlsx"],
        key=f"{key}-file",
        max_upload_size=MAX_MB,
    )
    if file is None:
        say.aside("You get the same file back, with one column filled. adlab does not store the file.")
        return
    try:
        _choose_and_fill(Roster(read_export(file.getvalue())), grades, file.name, f"{key}-{file.file_id}")
    except AdlabError as error:
        say.error(str(error))


def _choose_and_fill(roster: Roster, grades: pd.DataFrame, file_name: str, key: str) -> None:
    identifier, holds = _choose_identifier(roster, grades, key)
    left, right = st.columns(2)
    offered = filling.grade_columns(grades)
    likely = offered.index(filling.suggested_grade(roster, identifier, offered))
    grade = left.selectbox("The grade from adlab", offered, likely, key=f"{key}-grade")
    columns, suggested = roster.fillable(identifier), filling.suggested_column(roster, identifier, grade)
    column = right.selectbox(
        "The column to fill",
        columns,
        None if suggested is None else columns.index(suggested),
        format_func=roster.header.__getitem__,
        key=f"{key}-column-{grade}",  # another grade gets its own suggestion
    )
    if column is None:
        say.aside("Choose the column to fill. If it is missing, add it in Moodle or Canvas, and export again.")
        return
    factor = st.number_input("Multiply each grade by", 0.001, 1000.0, 1.0, 1.0, "%g", f"{key}-factor", width=200)
    filled = filling.fill(roster, grades.assign(**{grade: grades[grade] * factor}), identifier, holds, grade, column)
    _summary(roster, filled, column, len(grades))
    outputs.download(
        "The filled gradebook", lambda: filled.content, file_name, key=f"{key}-download", disabled=not filled.changes
    )
    say.aside("To fill a second column too, upload the file that you have downloaded.")
    _overwritten(roster, filled, column)
    _unmatched(roster, filled, grades, identifier)


def _choose_identifier(roster: Roster, grades: pd.DataFrame, key: str) -> tuple[Columns, str]:
    titles = {each: " and ".join(roster.header[column] for column in each) for each in roster.identifiers()}
    suggested, suggested_kind = filling.suggested_identifier(roster, grades)
    left, right = st.columns(2)
    identifier = left.selectbox(
        "The column that identifies a student",
        list(titles),
        list(titles).index(suggested),
        format_func=titles.__getitem__,
        key=f"{key}-identifier",
    )
    kinds = [STUDENT_ID, NAME]
    return identifier, right.selectbox("It holds their", kinds, kinds.index(suggested_kind), key=f"{key}-holds")


def _summary(roster: Roster, filled: Filled, column: int, members: int) -> None:
    say.text(
        f"The file has a row for {len(filled.matches.row_of_member):,} of {count(members, 'member')}. "
        f"adlab fills {count(len(filled.changes), 'cell')} of “{roster.header[column]}”, "
        f"and overwrites {count(len(filled.overwritten), 'existing value')}."
    )
    if filled.without_grade:
        say.aside(f"For {count(filled.without_grade, 'member')} without this grade, the cell stays as it is.")
    if filled.above_points_possible:
        most = written(roster.points_possible(column) or 0)
        above = count(filled.above_points_possible, "grade is", "grades are")
        say.warnings([f"{above} above the {most} points possible."])


def _overwritten(roster: Roster, filled: Filled, column: int) -> None:
    rows = [
        (roster.identity(row, roster.name_columns), roster.cell(row, column), written(filled.changes[row]))
        for row in filled.overwritten
    ]
    _listed("Values that are overwritten", rows, ["Student", "Before", "After"])


def _unmatched(roster: Roster, filled: Filled, grades: pd.DataFrame, identifier: Columns) -> None:
    members = [
        (grades[NAME].iloc[member], grades[STUDENT_ID].iloc[member], why)
        for member, why in filled.matches.unmatched_members.items()
    ]
    _listed("Members who could not be matched", members, [NAME, STUDENT_ID, "Why"])
    rows = [
        (row + 1, roster.identity(row, roster.name_columns), roster.identity(row, identifier), why)
        for row, why in filled.matches.unmatched_rows.items()
    ]
    _listed("Rows of the file that could not be matched", rows, ["Row", "Student", "Identified by", "Why"])


def _listed(title: str, rows: Sequence[tuple[object, ...]], columns: list[str]) -> None:
    if rows:
        say.text(f"{title}: {len(rows):,}")
        outputs.table(pd.DataFrame(rows, columns=columns), title, blank="")
