"""With Plain words on, no view and no fold holds a technical word."""

import contextlib
import html
import io
import json
import re
import tomllib

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from google.protobuf.json_format import MessageToDict

import adlab
from adlab.core.paths import ROOT
from adlab.datasets.nouns import Nouns
from adlab.new_data import examples
from adlab.sharing import link
from tests.technical_words import technical

REAL = list(tomllib.loads((ROOT / "data" / "tables.toml").read_text("utf-8")))
QUICK = "hypothyroid"
# The fields of Streamlit's elements that a user reads or hears.
SHOWN = {"label", "help", "placeholder", "alt", "options", "content", "text"}
# The fields of a live view that name something for the program.
UNSHOWN = {"key", "rule", "kind", "version", "complete", "whole", "destination"}


def strings_in(value, wanted=lambda field: True, field=""):
    """In nested JSON, also where a string holds more JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        return [text for name, each in value.items() for text in strings_in(each, wanted, name)]
    if isinstance(value, list):
        return [text for each in value for text in strings_in(each, wanted, field)]
    return [value] if isinstance(value, str) and wanted(field) else []


def texts_of(element):
    proto = element.proto
    if element.type == "html":
        body = re.sub("<style>.*</style>", "", proto.body, flags=re.DOTALL)
        return [html.unescape(text) for text in re.split("<[^>]*>", body) + re.findall('aria-label="([^"]*)', body)]
    if element.type == "bidi_component":
        return strings_in(proto.json, lambda field: field not in UNSHOWN)
    texts = strings_in(MessageToDict(proto), SHOWN.__contains__)
    if element.type == "plotly_chart":
        texts += strings_in(proto.spec, lambda field: field != "bdata")
    if element.type == "dataframe":
        table = pa.ipc.open_stream(io.BytesIO(proto.arrow_data.data)).read_pandas()
        texts += [*table.columns, *(cell for cell in table.to_numpy(object).ravel() if isinstance(cell, str))]
    return texts


def elements(tab):
    return [each for each in tab.app.main if getattr(each, "proto", None) is not None]


def with_every_fold_open(tab):
    """A fold's key is its setting in the URL. An open fold may show more folds."""
    while True:
        keys = {
            key
            for each in elements(tab)
            for key in re.findall(r"-(show-[\w-]+)", str(MessageToDict(each.proto).get("id", "")))
        }
        if keys <= tab.query.keys():
            return tab
        tab.go_to(tab.page, tab.query | dict.fromkeys(keys, "1"))


def every_view(tab, settled=()):
    """The page with each of its tabs open in turn, and the tabs inside those."""
    tabs = [each for each in with_every_fold_open(tab).app.main.get("button_group") if each.label not in settled]
    if not tabs:
        yield tab
        return
    for option in tab.options(label := tabs[0].label):
        yield from every_view(tab.set(label, option), (*settled, label))


def everything_shown(tab):
    """Every text of the three pages, for the experiment that the tab has."""
    query, texts = link.to_query(tab.experiment) | {"plain": "1"}, []
    places = [("threshold", {}), ("explain", {}), ("new-data", {}), ("new-data", {"new": examples.MOVED})]
    for page, settings in places:
        for view in every_view(tab.go_to(page, query | settings)):
            assert not view.refusal
            texts += [text for each in elements(view) for text in texts_of(each)]
    return texts


def patients():
    rng = np.random.default_rng(0)
    is_ill = np.arange(400) % 10 == 0
    pulse, fever = rng.normal(70 + 25 * is_ill, 8).round(), rng.normal(37 + is_ill, 0.4).round(1)
    return pd.DataFrame(
        {
            "Pulse": pulse,
            "Fever": fever,
            "Ward": rng.choice(["A", "B"], 400),
            "Diagnosis": np.where(is_ill, "ill", "well"),
        }
    )


@pytest.mark.parametrize("dataset", [pytest.param(key, marks=() if key == QUICK else pytest.mark.slow) for key in REAL])
def test_no_view_of_a_bundled_dataset_has_a_technical_word(visit, dataset):
    tab = visit(dataset=dataset, plain="1")
    texts, data = everything_shown(tab), adlab.run(experiment=tab.experiment).data
    cells = data.table.select_dtypes(exclude="number").to_numpy().ravel()  # one table calls its rows “anomalous”
    assert technical(texts, own=set(cells)) == []
    assert any(text.startswith("As a check") or "kept aside, so" in text for text in texts)  # from inside a fold
    assert any(re.match(rf"{data.nouns.row.capitalize()} [\d,]+\b.* is flagged", text) for text in texts)


@pytest.mark.slow
@pytest.mark.parametrize(
    "columns", [["Pulse", "Fever", "Ward", "Diagnosis"], ["Pulse", "Fever"]], ids=["known", "unknown"]
)
def test_no_view_of_an_upload_has_a_technical_word(visit, columns):
    tab = visit("data").upload("ward.csv", patients()[columns].to_csv(index=False).encode())
    texts = everything_shown(tab)
    assert technical(texts) == []
    assert any(text.endswith("ill or well?" if "Diagnosis" in columns else "abnormal or normal?") for text in texts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dataset", "choices"),
    [
        ("hypothyroid", {"flag_when": "TSH above 6"}),
        ("hypothyroid", {"detector": "short-rule"}),
        ("water-flow", {}),
        ("sensor-stream", {"detector": "gaussian", "steps": "windows"}),
        ("cards", {"within": "Card"}),
    ],
)
def test_no_view_of_a_rule_a_series_or_groups_has_a_technical_word(visit, dataset, choices):
    result = adlab.run(dataset, **choices)
    assert technical(everything_shown(visit(**link.to_query(result.experiment)))) == []


def test_the_search_finds_technical_words_in_text_widgets_charts_tables_and_live_views(visit):
    found = {
        each.type
        for page in ("threshold", "explain")
        for each in elements(with_every_fold_open(visit(page, dataset="wine")))
        if technical(texts_of(each))
    }
    assert found >= {"html", "toggle", "expander", "plotly_chart", "dataframe", "bidi_component"}


def test_marks_and_what_they_did_are_in_plain_words(visit):
    tab = visit("explain", dataset="wisconsin", plain="1", view="review")
    for mark in ["malignant", "benign"] * 3:
        tab.click(mark)
    tab.click("Use my marks")
    assert "samples marked as malignant" in tab.text
    assert technical(text for each in elements(tab) for text in texts_of(each)) == []


@pytest.mark.parametrize(
    ("column", "rare", "common", "expected"),
    [
        ("Diagnosis", "Ill", "Healthy", ("ill", "healthy")),
        ("Class", "fraud", "genuine", ("fraud", "genuine")),
        ("Fraud", "yes", "no", ("fraud", "normal")),
        ("is_fraud", 1, 0, ("fraud", "normal")),
        ("Label", 1, 0, ("abnormal", "normal")),
        ("Anomaly", "yes", "no", ("abnormal", "normal")),
        ("Label", "anomaly", "ok", ("abnormal", "ok")),
        ("Diagnosis", "M", "B", ("abnormal", "normal")),
    ],
)
def test_an_upload_takes_its_nouns_from_its_label(column, rare, common, expected):
    table = patients()
    table[column] = table.pop("Diagnosis").map({"ill": rare, "well": common})
    nouns = adlab.run(table, detector="gaussian").nouns
    assert (nouns.anomalous, nouns.normal) == expected


def test_one_of_the_rows_has_a_singular_name():
    singulars = {"patients": "patient", "biopsies": "biopsy", "batches": "batch", "cases": "case", "people": "person"}
    singulars |= {"analyses": "analysis", "women": "woman", "sheep": "sheep", "glass": "glass", "s": "s"}
    assert {plural: Nouns(rows=plural).row for plural in singulars} == singulars
