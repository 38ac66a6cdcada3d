import io
from functools import cache

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab import AdlabError
from tests.language.random_rules import random_case

FORMULAS = [
    "Power = Torque [Nm] * Rotational speed [rpm] / 9.549",
    "Heat = Process temperature [K] - Air temperature [K]",
    "Strain = Tool wear [min] * Torque [Nm]",
]
RULE = (
    "Power < 3500 or Power > 9000 or (Heat < 8.6 and Rotational speed [rpm] < 1380) "
    "or Strain > 13000 or (Strain > 12000 and Type is M) or (Strain > 11000 and Type is L)"
)


@cache
def table_and_result(seed):
    case = random_case(seed)
    return case.frame, case.run()


@pytest.mark.slow
def test_random_rules_flag_the_same_rows(agrees):
    mixed, seeds = 0, range(80)
    for seed in seeds:
        mixed += agrees(*table_and_result(seed))["flagged"].nunique() == 2
    assert mixed > len(seeds) / 2


def test_the_engineers_rule(agrees, shared):
    path = shared / "files" / "ai4i2020.csv"
    frame = pd.read_csv(path)
    found = agrees(frame, adlab.run(path, columns=FORMULAS, flag_when=RULE))
    assert found["flagged"].sum() == found["Machine failure"][found["flagged"] == 1].sum() == 287
    pd.testing.assert_frame_equal(found.drop(columns="flagged"), frame, check_dtype=False)


def test_a_learnt_rule(agrees):
    result = adlab.run("hypothyroid", detector="short-rule")
    assert agrees(result.data.table, result)["flagged"].any()


NUMBERS = pd.DataFrame({"a": [1, 7, -8, 0, 2], "b": [2, 2, 3, 0, 5000], "c": [1e90, 0.1, None, -1e90, 0.3]})


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("a / b = 0.5", [0]),
        ("max(a, 3) / 2 = 1.5", [0, 2, 3, 4]),
        ("a > 1 / 2", [0, 1, 4]),
        ("c < 0.1 + 0.2", [1, 3, 4]),
        ("a / b is missing", [3]),
        ("a / 0 is missing and b > 2", [2, 4]),
        ("not a > 1 / 0", []),
        ("min(a, c) is missing", [2]),
        ("a ^ b is missing", [4]),
        ("a ^ -b = 0", [4]),
        ("a ^ 0.5 is missing or a ^ -1 is missing", [2, 3]),
        ("(-2) ^ a > 0", [2, 3, 4]),
        ("a - -1 = 2 or --a = 7", [0, 1]),
        ("a - (b - 1) = 0", [0]),
        ("sqrt(" * 30 + "a" + ")" * 30 + " > 1", [1, 4]),
        ("min(b, " * 30 + "a" + ")" * 30 + " = 2", [1, 4]),
        ("not (a > 5 or " * 18 + "b = 2" + ")" * 18, [0]),
    ],
)
def test_by_hand(agrees, rule, rows):
    result = adlab.run(NUMBERS, roles=dict.fromkeys(NUMBERS, "feature"), flag_when=rule)
    assert np.flatnonzero(agrees(NUMBERS, result)["flagged"]).tolist() == rows


@pytest.mark.parametrize("database", ["sqlite", "duckdb"], indirect=True)  # PostgreSQL stops with an error
def test_a_result_that_overflows_is_missing(agrees):
    result = adlab.run(NUMBERS, roles=dict.fromkeys(NUMBERS, "feature"), flag_when="c * c * c * c > 0")
    assert np.flatnonzero(agrees(NUMBERS, result)["flagged"]).tolist() == [1, 4]


def test_a_cell_that_equals_a_long_limit(agrees):
    limits = [*np.random.default_rng(0).normal(size=30).tolist(), 0.002877, 0.0089033, 8.0000779]
    frame = pd.DataFrame({"x": [*limits, 9.5]})
    result = adlab.run(frame, flag_when=f"x in ({', '.join(map(repr, limits))})")
    assert agrees(frame, result)["flagged"].sum() == len(limits)


@pytest.mark.slow
@pytest.mark.parametrize("as_text", [False, True], ids=["typed", "as text"])
@pytest.mark.parametrize(
    ("cells", "role", "rule"),
    [
        (["1", "?", "3", "", "n/a", "5", "4"], "feature", "x < 4"),
        (["1", "-200", "3", "oops", "-200.0", "5"], "feature", "x < 4"),
        (["1.5", "inf", "3", "1e200", "1e-200", "5"], "feature", "x is missing or x = 0"),
        (["1,5", "2,25E1", "-200,0", "7", ""], "feature", "x < 2"),
        (["€ 1.234,50", "€ 12,00", "€ 2.000,00", "(3,00)"], "feature", "x between 0 and 1500"),
        (["$1,234.50", "12%", "−4", "7"], "feature", "x between 0 and 100"),
        (["True", "False", "True", "False"], "feature", "x is true"),
        (["None", "Mild", "Bad", "None"], "feature", "x is not Mild"),
        (["İzmir", "İZMİR", "Ankara", "İzmir"], "feature", "x is İzmir"),
        (["Ärger", "ÄRGER", " ärger ", "'ärger'", "?", "Ruhe"], "feature", "x is ärger or x is missing"),
        (["01", "02", "", "10", "01"], "category", "x is 01"),
        (["2024-03-01T23:30:00+01:00", "2024-03-31T05:00:00+02:00", ""], "time", "hour(x) = 23"),
        (["2024-03-01 05:00:00.250", "2024-03-01 05:00:00", "?"], "time", "x after 2024-03-01 05:00:00"),
        (["1/3/2024 9:05", "13/3/2024 18:00", "", "2/11/2024 0:00"], "time", "x before 2024-03-14 and hour(x) > 9"),
        (["03/01/24", "03/13/24", "11/02/24"], "time", "weekday(x) = 3"),
        (["2024-01", "2024-02", "2024-03"], "time", "x since 2024-02-01"),
    ],
)
def test_the_file_is_read_as_adlab_read_it(agrees, tmp_path, cells, role, rule, as_text):
    path = tmp_path / "file.csv"
    pd.DataFrame({" x ": cells, "y": np.arange(len(cells)) + 0.5}).to_csv(path, index=False)
    roles = {"x": "feature" if role == "category" else role, "y": "feature"}
    reading = {"roles": roles, "categories": ["x"] * (role == "category"), "missing_codes": [-200], "header": 1}
    frame = pd.read_csv(path, dtype=str, keep_default_na=False) if as_text else pd.read_csv(path)
    assert agrees(frame, adlab.run(path, flag_when=rule, separator=",", **reading))["flagged"].nunique() == 2


def test_a_date_and_a_time_of_day_in_two_columns(agrees, tmp_path):
    text = "Date;Time;CO\n10/03/2004;18.00.00;2,6\n13/03/2004;07.00.00;1,5\n14/03/2004;;-200\n15/03/2004;19.00.00;3\n"
    (tmp_path / "air.csv").write_text(text)
    roles = {"Date": "time", "Time": "time", "CO": "feature"}
    result = adlab.run(tmp_path / "air.csv", roles=roles, flag_when="hour(Time) < 12 and CO > 0", missing_codes=[-200])
    for decimal in ".,":
        found = agrees(pd.read_csv(io.StringIO(text), sep=";", decimal=decimal), result)
        assert found["flagged"].tolist() == [0, 1, 0, 0]


def test_real_times_and_names_that_are_taken(agrees):
    frame = pd.DataFrame({"step_1": pd.date_range("2024-03-01", periods=6, freq="7h"), "Flagged": np.arange(6.0)})
    roles = {"step_1": "time", "Flagged": "feature"}
    result = adlab.run(frame, roles=roles, columns="data = Flagged * 2", flag_when="data > 2 and hour(step_1) > 10")
    assert list(agrees(frame, result)) == ["step_1", "Flagged_original", "flagged"]


def test_new_rows_need_no_label_and_may_have_other_columns(database):
    frame = pd.DataFrame({"x": [1, 2, 3, 4] * 5, "Kind": list("ab") * 10, "Label": [0, 0, 1, 1] * 5})
    rule = {"columns": "Half = x / 2", "leave_out": "Kind is a", "flag_when": "not Half < 1.5"}
    result = adlab.run(frame, roles={"x": "feature", "Kind": "feature"}, label="Label", missing_codes=[99], **rule)
    new = pd.DataFrame({"Extra": 0, "x": [3, 3, 3, 99, 1], "Kind": [" A", "new", None, "b", "b"]})
    assert database(new, result)["flagged"].tolist() == [0, 1, 1, 0, 0]


def test_dates_that_sql_cannot_read_are_refused():
    frame = pd.DataFrame({"When": ["1 March 2024", "2 April 2024", "3 May 2024"], "x": [1.5, 2, 3]})
    result = adlab.run(frame, roles={"When": "time"}, flag_when="month(When) = 4")
    with pytest.raises(AdlabError, match="cannot read the dates in When, such as “1 March 2024”"):
        adlab.sql(result)
