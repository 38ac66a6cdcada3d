"""What a reader sees on an axis, in a chart and in a sentence with a count."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.charts import inside
from adlab.charts.histograms import histograms
from adlab.core.scale import DENSITY
from adlab.core.wording import tick_texts
from adlab.explanation.inside import parts_of
from adlab.explanation.review import Estimate
from adlab.live.axis import Axis
from adlab.studies.features import column_profiles


@pytest.mark.parametrize(
    ("numbers", "texts"),
    [
        ("1e-400 1e-22 0.0001 100 100000000000000", "1e-400 1e-22 1e-4 100 1e14"),
        ("0 5e-5 0.0001 0.00015", "0 0.00005 0.0001 0.00015"),
        ("-25000000 0 2.5e-99999999999999999999", "-2.5e7 0 2.5e-99999999999999999999"),
    ],
)
def test_an_axis_has_one_notation(numbers, texts):
    assert tick_texts(numbers.split()) == texts.split()


@pytest.mark.parametrize(("low", "high"), [(-35, 50), (-20, -18), (9, 11), (800, 3000)])
def test_the_thresholds_ticks_are_short_distinct_and_in_order(low, high):
    axis = Axis(np.linspace(low, high, 200), DENSITY)
    ticks = axis.ticks()
    assert len(ticks) >= 3 and max(map(len, ticks)) <= 8
    assert np.all(np.diff([axis.scale.parse(tick) for tick in ticks]) > 0)


def test_no_bell_curve_lies_over_a_column_of_zeros_and_ones():
    chance = np.random.default_rng(0)
    table = pd.DataFrame({"smoker": chance.integers(0, 2, 200), "height": chance.normal(170, 9, 200)})
    fit = adlab.run(table, detector="gaussian", steps="standard").fit
    for after_steps in (False, True):
        curves = [each for each in histograms(column_profiles(fit.prepared, after_steps)).data if each.type != "bar"]
        assert [(curve.xaxis, curve.showlegend) for curve in curves] == [("x2", True)]
    drawn = inside.bells(parts_of(fit, fit.prepared.coded[0]), 3).data
    assert sorted(len(set(trace.x) - {None}) for trace in drawn) == [1, 1, 2, 62]


@pytest.mark.parametrize(
    ("steps", "unit"),
    [("chapter-log,standard", ""), ("chapter-log,row-minmax", "smallest value in its own row"), ("pca", "weighted")],
)
def test_a_cut_is_in_the_grades_of_the_table_or_names_its_unit(steps, unit):
    fit = adlab.run("wisconsin", detector="iforest", steps=steps).fit
    parts = parts_of(fit, fit.prepared.coded[0])
    cuts = parts.cuts(0)
    said = parts.units_in_words(cuts)
    assert unit in said if unit else not said and all(1 <= cut.at <= 10 for cut in cuts)


def test_after_a_change_of_dataset_data_shows_the_feature_that_it_names(visit):
    visitor = visit("data", dataset="digits", **{"from": "10"}).set("Dataset", "wine")
    first = json.loads(visitor.app.get("plotly_chart")[0].proto.spec)["layout"]["annotations"][0]["text"]
    assert f"{re.search('<b>(.*?)</b>', first)[1]} separates them best" in visitor.text


def test_the_report_lists_few_rows_when_all_alerts_are_alike():
    values = np.r_[np.random.default_rng(0).normal(size=950), np.arange(50.0, 100)]
    result = adlab.run(pd.DataFrame({"load": values, "label": values > 20}), label="label", detector="gaussian")
    examples = adlab.report(result).split("A few different examples")[1].split("</table>")[0]
    assert result.flagged.sum() >= 40 and 1 <= examples.count(">flagged<") <= 4


def test_an_interval_whose_ends_read_alike_is_left_out():
    assert Estimate(0.667, 0.666, 0.668).text == "67%"
    assert Estimate(0.667, 0.6, 0.7).text == "about 67% (60% to 70%)"


def test_a_single_anomaly_is_singular():
    table = pd.DataFrame({"load": np.arange(60) ** 1.5, "label": np.arange(60) == 59})
    result = adlab.run(table, label="label", flag_when="load above 435")
    assert "1 of 1 anomaly is caught, with 1 false alarm." in result.on_all_rows
