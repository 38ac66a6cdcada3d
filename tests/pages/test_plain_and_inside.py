import json

import pytest

import adlab
from adlab.core.wording import decimal, percent
from adlab.detectors import DETECTORS
from adlab.live.payload import Payload
from adlab.sharing import link


@pytest.mark.parametrize("detector", [entry.key for entry in DETECTORS if not (entry.neural or entry.supervised)])
@pytest.mark.parametrize("dataset", ["wine", "blob"])
def test_inside_shows_every_detector(visit, dataset, detector):
    if DETECTORS[detector].needs_series:
        dataset = {"wine": "sensor-stream", "blob": "water-flow"}[dataset]
    visitor = visit("inside", dataset=dataset, detector=detector, point="0.5,0.5")
    assert "adlab-formula" in visitor.markup and not visitor.refusal


def test_the_suggested_change_clears_the_flag_and_outlives_a_reload(visit):
    visitor = visit("explain", dataset="hypothyroid")
    assert visitor.widget("TSH").value == 530
    assert "With your changes, the row is not flagged" in visitor.click("Apply the suggested").reloaded().text
    assert "With your changes, the row is flagged" in visitor.set("TSH", 500.0).text
    assert "With your changes" not in visitor.click("Undo my changes").text


def test_a_what_if_within_a_group_is_in_the_tables_own_unit(visit):
    result = adlab.run("cards", within="Card")
    visitor = visit("explain", **link.to_query(result.experiment))
    assert visitor.widget("Amount").value == pytest.approx(result.data.features["Amount"][result.scores.argmax()])
    assert "not flagged" in visitor.click("Apply the suggested").text


def test_nouns_are_in_the_link_and_the_report_and_stay_with_their_data(visit):
    visitor = visit(plain="1").unfold("nouns").set("What does the table list", "<b>biopsies")
    assert "&lt;b&gt;biopsies were kept aside" in adlab.report(adlab.run(experiment=visitor.experiment), plain=True)
    visitor.set("Plain words", False)
    assert visitor.set("Dataset", "wine").experiment.nouns is None
    assert visitor.set("Dataset", "wisconsin").experiment.nouns.rows == "<b>biopsies"


def test_in_plain_words_the_histograms_name_the_classes_in_the_datas_own_nouns(visit):
    chart = visit("explain", dataset="wisconsin", plain="1").app.get("plotly_chart")[0]
    assert {trace["name"] for trace in json.loads(chart.proto.spec)["data"]} == {"benign", "malignant", "This sample"}


def test_the_gaussians_axis_has_a_readable_range():
    ticks = Payload(adlab.run("hypothyroid").fit, gap=5).axis.ticks()
    assert len(ticks) >= 4 and all(float(tick) > 1e-99 for tick in ticks)


def test_a_near_miss_is_never_rounded_to_perfect():
    assert (percent(1 - 48 / 200_000), percent(1.0), decimal(0.9996)) == ("99.98%", "100%", "0.9996")


def test_the_report_leads_with_the_test_result_and_the_verdict():
    result = adlab.run("wine")
    page = adlab.report(result)
    assert page.index("held-out test rows") < page.index("On the test rows, this") < page.index('class="control"')


@pytest.mark.parametrize("page", ["inside", "explain"])
def test_the_row_on_screen_stays_until_the_data_changes(visit, page):
    tab = visit(page, dataset="wine")
    first = tab.widget("Any row").value
    tab.set("Detector", "ecod").unfold().set("Steps, in order", ["log"])
    assert tab.widget("Any row").value == tab.reloaded().widget("Any row").value == first
    without_row = {key: text for key, text in tab.query.items() if key != "row"}
    assert visit(page, **without_row).widget("Any row").value != first
    assert tab.set("Dataset", "wisconsin").widget("Any row").value != first
