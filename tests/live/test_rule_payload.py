"""What the browser is sent for a rule. tests/js/rule_python.test.js checks what it makes of that."""

import json

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.core.errors import AdlabError
from adlab.language.columns import Columns
from adlab.language.parsing import parse_rule
from adlab.live.rule_axis import ValueAxis
from adlab.live.rule_outline import Outline
from adlab.live.rule_payload import rule_payload
from adlab.ui.widgets.rule_control import with_limits


def table(rows):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    frame["Type"], frame["Label"] = rng.choice(["L", "M"], rows), (frame["a"] > 1).astype(int)
    frame["Day"] = pd.date_range("2024-01-01", periods=rows, freq="h")
    return adlab.load(frame, label="Label", roles={"Day": "time"})


@pytest.mark.parametrize(
    "text, clauses",
    [
        ("A > 6", ["a is above [6.0]"]),
        ("-2 >= a", ["a is at most [-2.0]"]),
        ("a not between 1 and 2", ["a is not between [1.0] and [2.0]"]),
        ("a < 1 or (b > 2 and Type is not M)", ["a is below [1.0]", "b is above [2.0] and Type is not M"]),
        ("a < 1 and not (b > 2 or b is missing)", ["a is below [1.0]", "not (b is above [2.0] or b is missing)"]),
        ("(a - (b - 1)) * 2 > 3", ["(a − (b − 1)) × 2 is above [3.0]"]),
        ("a > 2 * b or a = 1", ["a is above 2 × b", "a is 1"]),
        ("0 between a and b", ["0 is at least a", "0 is at most b"]),
        ("Day before 2024-01-02 and hour(Day) > 20", ["Day is before 2024-01-02", "hour(Day) is above [20.0]"]),
    ],
)
def test_a_rule_reads_as_a_sentence_with_its_limits(text, clauses):
    outline = Outline(parse_rule(text, Columns(table(50))))
    found = [
        "".join(word if isinstance(word, str) else f"[{outline.values[word]}]" for word in clause)
        for clause in outline.sentence["clauses"]
    ]
    assert found == clauses


def test_whole_numbers_get_whole_limits_and_even_bins():
    ages = np.arange(1.0, 99)
    axis = ValueAxis(ages)
    assert axis.stops == ages.tolist()
    assert set(np.histogram(ages, axis.bins)[0]) == {2}


def test_a_skewed_column_keeps_its_bulk_visible_and_has_limits_that_a_person_would_say():
    values = np.random.default_rng(0).lognormal(0, 2, 5000)
    axis = ValueAxis(values)
    assert np.histogram(values, axis.bins)[0].max() < 0.1 * len(values)
    assert {0.5, 6, 20, 100} <= set(axis.stops)
    assert all(stop == float(f"{stop:.3g}") for stop in axis.stops)


@pytest.mark.parametrize(
    "values",
    [
        *([], [np.nan], [0], [5, 5], [0, 1], [-1e308, 1e308, np.inf], [1e-300, 2e-300], [0.3, 0.1 + 0.2]),
        *(
            1.7e9 + np.arange(500),
            [*[0] * 999, *range(20)],
            [*np.linspace(999, 1001, 99), 1e9],
            np.arange(-50, 0) / 1e9,
        ),
    ],
)
def test_any_column_gets_an_axis_that_holds_it(values):
    values = np.array(values, float)
    axis, usual = ValueAxis(values).as_dict(), values[np.abs(values) < 1e100]
    assert axis["low"] < axis["high"]
    assert np.all(np.diff(axis["bins"]) > 0)
    assert np.all((axis["stops"][0] <= usual + 1e-15) & (usual - 1e-15 <= axis["stops"][-1]))


def test_a_drag_needs_no_new_table_and_a_typed_limit_gets_one_that_is_exact():
    data = table(15_000)
    first, dragged, typed = (rule_payload(adlab.run(data, flag_when=f"a > {limit}")) for limit in (1, 1.5, 1.2345))
    assert first["key"] == dragged["key"] == typed["key"]
    assert first["version"] == dragged["version"] != typed["version"]
    assert 1.2345 in json.loads(typed["fixed"])["charts"][0]["edges"]


def test_a_move_changes_only_the_numbers_in_the_text():
    result = adlab.run(table(50), flag_when="a > 1 OR (b*2 between -1 and 1 and Type is M)")
    moved = with_limits(result, {"limits": [-0.25, 10, 1200], "countsAll": True})
    assert moved.flag_when == "a > -0.25 OR (b*2 between 10 and 1200 and Type is M)"
    assert moved.counts_all_rows


@pytest.mark.parametrize("limits", [None, [], [1, 2], ["1 or b > 0"], [float("nan")]])
def test_limits_that_do_not_fit_are_refused(limits):
    with pytest.raises(AdlabError, match="do not fit"):
        with_limits(adlab.run(table(50), flag_when="a > 1"), {"limits": limits})
