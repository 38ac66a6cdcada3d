import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adlab
from adlab import AdlabError
from adlab.datasets import Dataset
from adlab.language.columns import Columns
from adlab.language.parsing import DEEPEST, LONGEST, parse_formula, parse_rule
from adlab.language.tree import Among, Column, Comparison, Constant
from adlab.language.tree import tests_in as conditions_in
from adlab.language.typed_rule import read_rule
from adlab.language.values import Calculator
from adlab.language.writing import category_text, name_text, number_text, with_numbers

NAN = float("nan")


@pytest.fixture(scope="module")
def data():
    frame = pd.DataFrame(
        {
            "When": ["2024-03-01 05:00", "2024-03-02 23:30", "2024-03-03 00:00", None],
            "Torque [Nm]": [10.0, 20.0, NAN, 40.0],
            "Speed": [0.0, 2.0, 3.0, -4.0],
            "Speed over ground": [1.0, 1.0, 9.0, 9.0],
            "3": [5.0, 6.0, 7.0, 8.5],
            "Type": ["L", "rock and roll", None, "<=50K"],
            "Failure": [0, 1, 0, 0],
        }
    )
    roles = dict.fromkeys(frame, "feature") | {"When": "time", "Failure": "label"}
    return adlab.load(frame, roles=roles)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("torque [nm] above 15", [1, 3]),
        ("not Torque [Nm] above 15", [0]),
        ("not (Torque [Nm] > 15 and Speed < 0)", [0, 1, 2]),
        ("Torque [Nm] is missing or Speed<-1", [2, 3]),
        ("Torque [Nm] is not missing", [0, 1, 3]),
        ("Speed over 2", [2]),
        ("Speed over ground over 2", [2, 3]),
        ("Speed is not 0 and Speed not 2", [2, 3]),
        ("Speed is at least '2'", [1, 2]),
        ("Speed between 0 and 2 or Speed is 3 and Type is L", [0, 1]),
        ("Speed not between 0 and 2", [2, 3]),
        ("Speed in (2, -4)", [1, 3]),
        ("3 above 6", [2, 3]),
        ("Speed > 3 - 1", [2]),
        ("`3` * 3 > 20", [2, 3]),
        ("-Speed^2 < -8", [2, 3]),
        ("2^-1 * Speed = 1", [1]),
        ("(Speed + 1) * 2 > 5", [1, 2]),
        ("max(abs(Speed), `Speed over ground` / 3) >= 3", [2, 3]),
        ("Torque [Nm] / Speed is missing", [0, 2]),
        ("Type is rock and roll and Speed > 0", [1]),
        ("Type is not l", [1, 3]),
        ("Type is one of (L, <=50K)", [0, 3]),
        ('Type not in ["rock and roll"]', [0, 3]),
        ("Type is missing", [2]),
        ("hour(When) < 6", [0, 2]),
        ("weekday(When) = 7", [2]),
        ("When is 2024-03-02", [1]),
        ("When after 2024-03-02", [2]),
        ("When between 2024-03-01 06:00 and '2024-03-02'", [1]),
    ],
)
def test_rules_worked_by_hand(data, text, rows):
    assert np.flatnonzero(read_rule(text, data).flagged).tolist() == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Speed > 1 and Torqe > 5", r"Did you mean “Torque \[Nm\]”.*character 15.*and ▶Torqe"),
        ("Torque > 5", r"Did you mean “Torque \[Nm\]”"),
        ("Failure = 1", "tells the answer"),
        ("(Speed > 1", "closing bracket"),
        ("Speed > 1)", "never opened"),
        ("Speed >", "value or a column is missing"),
        ("Speed > 1,5", "with a point"),
        ("7 > 1", "needs a column"),
        ("7 between 1 and 9", "needs a column"),
        ("7 in (1, 7)", "needs a column"),
        ("7 is missing", "Only a column"),
        ("Type > L", "holds categories"),
        ("Speed > Type", "holds categories"),
        ("Type is XL", "never “XL”"),
        ("When > 01/03/2024", "year first"),
        ("When > 2024-02-30", "no such date"),
        ("hour(Speed) > 1", "holds dates"),
        ("abs(Speed, 1) > 1", "one value"),
        ("__import__('os') > 1", "no function"),
        ("Speed > 1e999", "too large"),
        ("", "missing"),
        ("Speed > 1" + " or Speed > 1" * LONGEST, "at most 1,000 characters"),
        ("(" * (DEEPEST + 1) + "Speed > 1" + ")" * (DEEPEST + 1), "one inside another"),
        ("-" * 900 + "Speed > 1", "one inside another"),
    ],
    ids=lambda value: value[:25],
)
def test_a_mistake_is_named(data, text, message):
    with pytest.raises(AdlabError, match=message):
        read_rule(text, data)


def test_division_by_zero_is_missing_and_counted(data):
    columns = Columns(data)
    formula, calculator = parse_formula("Per turn = Torque [Nm] / Speed", columns), Calculator(columns, 4)
    assert formula.name == "Per turn"
    np.testing.assert_array_equal(calculator.numbers(formula.tree), [NAN, 10, NAN, -10])
    assert calculator.undefined.tolist() == [True, False, False, False]


def test_a_moved_limit_is_written_back(data):
    rule = parse_rule("Speed  above -1 and (`3` * 2) between 10 and 14", Columns(data))
    first, _, last = conditions_in(rule.tree)
    assert last.left_text == "(`3` * 2)"
    moved = with_numbers(rule, {first.right.span: 2.5, last.right.span: 100.0})
    assert moved == "Speed above 2.5 and (`3` * 2) between 10 and 100"


_AWKWARD = st.lists(
    st.sampled_from([*"aA1 `\"'(),<=-é", "and", "not", "is", "above", "min", "missing"]), min_size=1, max_size=4
)
_TEXTS = _AWKWARD.map(lambda parts: " ".join("".join(parts).split())).filter(bool)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(_TEXTS, min_size=3, max_size=3, unique=True), _TEXTS, st.floats(allow_nan=False, allow_infinity=False))
def test_what_is_written_is_read_back(names, category, number):
    frame = pd.DataFrame({names[0]: [1.0], names[1]: pd.Series([category], dtype="str"), names[2]: [2.0]})
    columns = Columns(Dataset("", frame, frame, np.zeros(1, int)))
    text = f"{name_text(names[0], names)} above {number_text(number)} and {name_text(names[1], names)} is "
    rule = parse_rule(text + category_text(category), columns)
    expected = Comparison(Column(names[0]), ">", Constant(number)), Among(Column(names[1], "category"), (category,))
    assert rule.tree.parts == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"()`\"',-^/<=1 ", "Speed", "Type", "When", " and ", " is ", "not ", "abs(", "L"]), max_size=9
    )
)
def test_any_text_is_read_or_refused(data, parts):
    try:
        flagged = read_rule("".join(parts), data).flagged
    except AdlabError as error:
        assert str(error)
    else:
        assert flagged.shape == (4,)


def test_a_kept_text_reads_the_same_on_rows_without_its_category(data):
    kept = read_rule("Type is rock and roll or Speed < 0", data).text
    assert read_rule(kept, data.take(np.array([0, 3])), is_strict=False).flagged.tolist() == [False, True]
