import codecs
import io
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from adlab.core.errors import AdlabError
from adlab.teaching.exported import read_export
from adlab.teaching.filling import NAME, STUDENT_ID, Roster, fill, match, suggested_column, suggested_identifier

MOODLE = (
    '"First name","Last name","ID number",Institution,"Email address","Quiz: Homework 1 (Real)",'
    '"Assignment: Homework 2 (Real)","Course total (Real)"\n'
    "Zoë,One,007,,one@example.org,4.00,-,4.00\n"
    "Bo,Two,A12,,two@example.org,3.50,9.00,12.50\n"
    "Cy,Three,300,,three@example.org,-,1.00,1.00\n"
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Homework 2 (881),Current Score\r\n"
    ",,,,Manual Posting,\r\n"
    "    Points Possible,,,,5.00,(read only)\r\n"
    '"One, Zoë",51,007,A,,\r\n'
    '"Two, Bo",52,A12,A,9.00,90\r\n'
    '"Three, Cy",53,300,A,1.00,10\r\n'
    '"Student, Test",54,,A,,\r\n'
)
GRADES = pd.DataFrame(
    {NAME: ["zoë one", "Bo Two", "Cy Three"], STUDENT_ID: ["7", " a12 ", "300"], "Homework 2": [7.5, 2, np.nan]}
)


def roster_of(text):
    return Roster(read_export(text.encode()))


def as_suggested(raw, grades=GRADES):
    roster = Roster(read_export(raw))
    identifier, holds = suggested_identifier(roster, grades)
    return fill(roster, grades, identifier, holds, "Homework 2", suggested_column(roster, identifier, "Homework 2"))


@pytest.mark.parametrize("grades", [GRADES, GRADES.assign(**{STUDENT_ID: ""})], ids=["by ID", "by name"])
@pytest.mark.parametrize(
    "text, empty, full, too_high", [(MOODLE, "4.00,-", "4.00,7.5", 0), (CANVAS, "007,A,", "007,A,7.5", 1)]
)
def test_the_suggestions_fill_the_right_cells(grades, text, empty, full, too_high):
    filled = as_suggested(text.encode(), grades)
    assert filled.content.decode() == text.replace(empty, full).replace("9.00", "2")
    assert (len(filled.overwritten), filled.without_grade, filled.above_points_possible) == (1, 1, too_high)
    assert not filled.matches.unmatched_members and not filled.matches.unmatched_rows
    assert not as_suggested(filled.content, grades).changes


def test_no_column_is_suggested_or_filled_that_means_something_else():
    assert suggested_column(roster_of(MOODLE), (2,), "Homework 3") is None
    for column in (2, 5):
        with pytest.raises(AdlabError, match="cannot take grades"):
            fill(roster_of(CANVAS), GRADES, (2,), STUDENT_ID, "Homework 2", column)


@pytest.mark.parametrize(
    "members, rows, pairs",
    [
        (["007"], ["7"], {0: 1}),
        (["007", "7"], ["7", "007"], {0: 2, 1: 1}),
        (["007", "7"], ["7"], {}),
        (["07"], ["7", "007"], {}),
        (["a1", "A1 ", "b"], ["a1", "b"], {2: 2}),
        (["a1"], ["a1", "A1"], {}),
        (["", None, "0"], ["", "5"], {}),
        (["0a"], ["a"], {}),
    ],
)
def test_it_never_guesses_and_lists_everyone_else(members, rows, pairs):
    roster = roster_of("Name,ID,Grade\n" + "".join(f"Someone,{each},\n" for each in rows))
    found = match(roster, pd.DataFrame({STUDENT_ID: members}), (1,), STUDENT_ID)
    assert found.row_of_member == pairs
    assert set(found.unmatched_members) == set(range(len(members))) - set(pairs)
    assert set(found.unmatched_rows) == set(range(1, len(rows) + 1)) - set(pairs.values())


def test_a_short_row_is_made_long_enough():
    assert as_suggested(b"ID,Note,Homework 2\n007\n300,x").content == b"ID,Note,Homework 2\n007,,7.5\n300,x"


ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "cp1252"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
NOTES = ["", "Zoë Müller", "a, b; c", 'said "no"', "two\nlines", "=1+1", " spaces ", "tab\there", "0042"]


@pytest.mark.parametrize("seed", range(100))
def test_every_other_byte_stays(seed):
    """The file is written twice from the same cells: before, and with the grades that it should get."""
    draw = random.Random(seed)
    separator, mark, (bom, encoding) = draw.choice(",;\t"), draw.choice(".,"), draw.choice(ENCODINGS)
    quoted_share, order = draw.choice([0, 0.3, 1]), draw.sample(range(4), 4)
    before = [["ID", "Note", "Total", "Homework 2"]]
    after, members = [before[0]], []
    for number in draw.sample(range(1, 9999), draw.randint(1, 25)):
        row = [f"{number:06}", draw.choice(NOTES), f"3{mark}25", draw.choice(["", "-", f"99{mark}00"])]
        grade = draw.choice([None, 0, 12, 7.5, 0.125])
        if is_member := draw.random() < 0.8 or not members:
            members.append(("", draw.choice([row[0], f" {number}"]), grade))
        before.append(row)
        after.append([*row[:3], str(grade).replace(".", mark)] if is_member and grade is not None else row)
    quotes = [[draw.random() < quoted_share for _ in row] for row in before]
    for row, cells in enumerate(before):
        quotes[row][3] |= separator in cells[3]
    ends = [draw.choice(["\n", "\r\n"]) for _ in before[1:]] + [draw.choice(["", "\n", "\r\n\r\n"])]

    def cell(text, is_quoted):
        return '"' + text.replace('"', '""') + '"' if is_quoted or set(text) & {separator, '"', "\n"} else text

    def file(rows):
        lines = [separator.join(cell(row[at], quotes[number][at]) for at in order) for number, row in enumerate(rows)]
        return bom + "".join(line + end for line, end in zip(lines, ends, strict=True)).encode(encoding)

    grades = pd.DataFrame(members, columns=[NAME, STUDENT_ID, "Homework 2"]).astype({"Homework 2": float})
    assert as_suggested(file(before), grades).content == file(after)


def test_a_workbook_keeps_its_other_cells():
    book = openpyxl.Workbook()
    for row in (["ID number", "Homework 2", "Sum"], [7, "-", "=B2*2"], ["A12", 9, "0042"], ["300", 1, 0.1]):
        book.active.append(row)
    book.active["B2"].number_format = "0.00"
    book.create_sheet("Notes")["A1"] = "Kept"
    book.save(file := io.BytesIO())
    filled = openpyxl.load_workbook(io.BytesIO(as_suggested(file.getvalue()).content))
    assert list(filled.active.values)[1:] == [(7, 7.5, "=B2*2"), ("A12", 2, "0042"), ("300", 1, 0.1)]
    assert filled.active["B2"].number_format == "0.00" and filled["Notes"]["A1"].value == "Kept"


@pytest.mark.parametrize(
    "raw",
    [b"", b"ID,Grade\n", b"ID\n1\n", b'ID,Grade\n"1,2\n', b"ID,Grade\n1,2,5\n", b"PK\x03\x04no", bytes(range(256))],
)
def test_what_is_no_gradebook_is_refused(raw):
    with pytest.raises(AdlabError):
        read_export(raw)
