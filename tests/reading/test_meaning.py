from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.datasets.own import from_table, read_path
from adlab.reading.choices import Reading
from adlab.reading.table import read
from adlab.reading.times import moments_of

SAMPLES = Path(__file__).parents[1] / "samples" / "meaning"
LOAD = np.random.default_rng(0).normal(size=60).round(3)


def table_of(columns, header=True):
    return read(pd.DataFrame(columns).to_csv(index=False, header=header).encode(), "table.csv", Reading(separator=","))


@pytest.mark.parametrize(
    ("file", "label", "anomalies", "ignored"),
    [
        ("two-fraud-columns.csv", "isFraud", 15, ["isFlaggedFraud"]),
        ("label-twin-kept.csv", "Target", 15, ["Failure Type"]),
        ("dash-is-normal.csv", "Label", 15, []),
        ("label-with-36-values.csv", "label", 35, []),
        ("labels-with-full-stop.data", "Column 3", 5, []),
        ("all-normal-wording.csv", "label", 0, []),
    ],
)
def test_the_label_is_found_and_its_twins_are_left_out(file, label, anomalies, ignored):
    table = read_path(SAMPLES / file, Reading())
    data, notes = from_table(table), " ".join(table.notes)
    assert (table.label, data.anomalies, data.labelled, table.named("ignored")) == (
        label,
        anomalies,
        len(data),
        ignored,
    )
    assert all(name in notes for name in ignored) and ("There are no anomalies" in notes) == (not anomalies)


def test_a_dash_beside_normal_is_a_blank_and_a_past_failure_is_a_feature():
    table = table_of({"load": LOAD, "past failure": [0, 1] * 30, "label": ["-"] * 40 + ["ok"] * 15 + ["bad"] * 5})
    assert from_table(table).labelled == 20 and table.named("feature") == ["load", "past failure"]


def test_a_class_in_the_first_column_is_the_label_or_is_named():
    assert table_of({0: ["normal"] * 55 + ["leak"] * 5, 1: LOAD, 2: -LOAD}, header=False).labels.sum() == 5
    unsure = table_of({0: [1, 2, 3] * 20, 1: LOAD, 2: -LOAD}, header=False)
    assert unsure.label is None and "--label 'Column 1'" in " ".join(unsure.findings)


@pytest.mark.parametrize("values", [(1, 2), (2, 4), (3, 7), ("day", "night")])
def test_a_last_column_of_two_plain_values_is_a_feature_with_a_question(values):
    columns = {"load": LOAD, "Shift": np.repeat(values, [50, 10])}
    table = table_of(columns)
    assert (table.label, table.named("feature")) == (None, ["load", "Shift"])
    assert "Is Shift the label?" in table.findings[0] and "--label Shift" in table.findings[0]
    assert adlab.load(pd.DataFrame(columns), anomaly=values[1]).anomalies == 10
    for role in ("label", "feature"):
        assert not any("?" in note for note in adlab.load(pd.DataFrame(columns), roles={"Shift": role}).notes)


@pytest.mark.parametrize(
    ("name", "values", "is_label", "is_asked"),
    [
        ("Weekend", [0] * 45 + [1] * 15, True, True),
        ("Weekend", [0, 1] * 30, False, True),
        ("Class", [2] * 45 + [4] * 15, True, False),
        ("Machine failure", [1] * 45 + [2] * 15, True, False),
        ("Site", ["north", "south"] * 30, False, False),
        ("Shift", [1, 2, 3] * 20, False, False),
    ],
)
def test_only_a_weak_guess_brings_a_question(name, values, is_label, is_asked):
    table = table_of({"load": LOAD, name: values})
    assert (table.label == name, table.question is not None) == (is_label, is_asked)


def test_row_numbers_are_an_id_by_their_values_in_any_order():
    numbers = np.random.default_rng(0).permutation(80)[:60]
    assert table_of({"Ticket": numbers, "load": LOAD}).named("id") == ["Ticket"]
    assert table_of({"UDI": numbers % 30, "load": LOAD}).named("id") == []
    assert table_of({"Weight": numbers * 37, "load": LOAD}).named("id") == []


def test_counters_say_which_unit_and_when():
    data = adlab.load(SAMPLES / "unit-and-cycle-counters.txt")
    assert (data.group.name, data.time.name, data.features.shape[1]) == ("Column 1", "Column 2", 3)
    assert data.moments.tolist() == list(range(1, 31)) * 5


def test_a_postal_code_is_a_category_unless_its_role_is_chosen():
    path = SAMPLES / "postal-code-as-quantity.csv"
    assert adlab.load(path).features["Postal Code"][0] == "10020"
    assert adlab.load(path, roles={"Postal Code": "feature"}).features["Postal Code"][0] == 10020


def test_two_digit_years_are_sorted():
    data = adlab.load(SAMPLES / "two-digit-years.csv")
    assert data.moments[0] == pd.Timestamp("2021-02-09") and data.order.tolist() == list(range(len(data)))[::-1]


@pytest.mark.parametrize(
    "columns",
    [
        {"when": "%d/%m/%y %H:%M"},
        {"when": "%m/%d/%y %I:%M %p"},
        {"when": "%d-%b-%y %H:%M:%S"},
        {"Date": "%d.%m.%y", "Time": "%H.%M.%S"},
        {"Time": "%I:%M %p", "Date": "%Y-%m-%d"},
        {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H"},
    ],
)
def test_each_way_to_write_a_time_gives_the_same_moments(columns):
    times = pd.Series(pd.date_range("2020-12-20", periods=60, freq="17h")).sample(frac=1, random_state=0)
    data = from_table(table_of({name: times.dt.strftime(form) for name, form in columns.items()} | {"load": LOAD}))
    assert data.moments.tolist() == times.tolist() and list(data.features) == ["load"]
    assert list(data.unlabelled_table) == [*columns, "load"]


def test_times_of_day_are_hours_that_run_past_midnight():
    assert moments_of(pd.Series(["12:30 PM", "12:00 PM", "1:00 AM", "12:00 AM"])).tolist() == [12.5, 12, 1, 0]
    assert moments_of(pd.Series(["11:00 PM", "12:00 AM", "1:00 AM"])).tolist() == [23, 24, 25]


def test_a_change_point_is_a_second_label(shared):
    table = read_path(min((shared / "series" / "skab").glob("*.csv*")), Reading())
    assert (table.label, table.named("ignored"), table.named("time")) == ("anomaly", ["changepoint"], ["datetime"])
