"""Tables whose header, label, missing codes or format are easily misread."""

import io
import json
import zipfile
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import adlab
from adlab import AdlabError
from adlab.cli import app
from adlab.reading.choices import Guesses, Reading
from adlab.reading.table import read

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(20, 2, (60, 2)).round(2), columns=["temp", "flow"])
ROWS = TABLE.to_dict("records")
BODY = TABLE.to_csv(index=False, header=False)
NESTED = "\n".join(json.dumps({"flow": row["flow"], "reading": {"temp": round(row["temp"])}}) for row in ROWS)
EARLIER = Guesses(roles={})


def table_of(content, name="a.csv", guesses=None, **choices):
    return read(content.encode() if isinstance(content, str) else content, name, Reading(**choices), guesses)


@pytest.fixture
def score(tmp_path):
    def with_saved_model(result, rows):
        adlab.save_model(result, tmp_path / "model.adlab")
        return adlab.score(tmp_path / "model.adlab", rows)

    return with_saved_model


def test_nested_objects_become_columns():
    table = table_of('{"a": {"b": {"c": 1.5}}, "tags": [1]}\n{"a": null}\n{"a": {"b": {"c": 2.5}}}', "a.jsonl")
    assert table.roles == {"a.b.c": "feature", "tags": "ignored"}
    assert table.values["a.b.c"].tolist() == pytest.approx([1.5, np.nan, 2.5], nan_ok=True)


def test_an_earlier_experiment_and_its_new_data_keep_a_nested_object_as_text(tmp_path, score):
    (path := tmp_path / "a.jsonl").write_text(NESTED)
    result = adlab.run(adlab.load(path, guesses={"roles": {}}), detector="knn")
    assert list(result.data.features) == ["flow", "reading"]
    assert len(score(result, path)) == 60
    relabelled = result.data.source.read_as(Reading(roles={"reading": "label"}))
    assert relabelled.guesses.are_before_version_3
    today = adlab.run(path, detector="knn")
    assert list(adlab.run(path, experiment=today.experiment).data.features) == ["flow", "reading.temp"]


@pytest.mark.parametrize(
    "text",
    [
        *(TABLE.to_json(orient=orient) for orient in ("records", "columns", "index", "split", "table")),
        TABLE.to_json(orient="records", lines=True),
        json.dumps(TABLE.to_dict("list")),
        json.dumps([list(TABLE), *TABLE.to_numpy().tolist()]),
        json.dumps({"links": [{"next": 2}], "result": {"count": 60, "series": ROWS}}),
    ],
    ids=range(9),
)
def test_json_in_each_usual_shape(text):
    pd.testing.assert_frame_equal(table_of(text, "a.json").features, TABLE)


@pytest.mark.parametrize(("text", "cause"), [('{"a": 1}', "no table"), ('[{"a": 1},\n{"a"', "Line 2")])
def test_json_without_a_table_is_refused(text, cause):
    with pytest.raises(AdlabError, match=cause):
        table_of(text, "a.json")


def test_a_description_in_a_zip_file_is_not_a_table():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", f"temp,flow\n{BODY}")
        archive.writestr("about.json", '[{"name": "a.csv"}]')
    pd.testing.assert_frame_equal(table_of(buffer.getvalue(), "a.zip").features, TABLE)


def test_stata_with_value_labels():
    TABLE.assign(site=pd.Categorical(["north", "south"] * 30)).to_stata(buffer := io.BytesIO(), write_index=False)
    table = table_of(buffer.getvalue(), "a.dta")
    pd.testing.assert_frame_equal(table.features, TABLE.assign(site=["north", "south"] * 30))


@pytest.mark.parametrize(
    ("first", "is_header"),
    [("1,3,label", True), ("9,3,is_fraud", True), ("1,3,error", False), ("1,3,0", False)],
)
def test_a_header_may_hold_numbers(first, is_header):
    table = table_of(f"{first}\n" + BODY.replace("\n", ",0\n"))
    assert len(table.values) == 61 - is_header


@pytest.mark.parametrize(
    ("second", "rows"), [("-,-,-", 60), ("yyyy-mm-dd,-,–", 60), (",-,-", 60), ("2024-01-01,-,-", 61)]
)
def test_dashes_are_units_unless_the_row_holds_data(second, rows):
    text = f"day,temp,flow\n{second}\n" + "".join(f"2024-01-02,{line}\n" for line in BODY.split())
    table = table_of(text)
    assert len(table.values) == rows and any("units" in note for note in table.notes) == (rows == 60)
    assert len(table_of(text, guesses=EARLIER).values) == 61


def test_a_label_without_anomalies_does_not_lift_new_scores(score):
    result = adlab.run(TABLE.assign(ATT_FLAG=0), detector="knn")
    assert list(result.data.features) == ["temp", "flow"]
    scores = [score(result, TABLE.assign(ATT_FLAG=flag))["anomaly_score"].tolist() for flag in (0, 1)]
    assert scores[0] == scores[1]
    assert "valve" in adlab.load(TABLE.assign(valve=0)).features
    for guesses in ({"roles": {}}, {"as_in_version_1": True}):
        assert "ATT_FLAG" in adlab.load(TABLE.assign(ATT_FLAG=0), guesses=guesses).features


@pytest.mark.parametrize("order", [["temp", "flow", "Labelb"], ["Labelb", "temp", "flow"]])
def test_a_name_that_holds_the_word_label_brings_a_question(order):
    assert table_of(TABLE.assign(Labelb=[0, 1] * 30)[order].to_csv(index=False)).question.column == "Labelb"


def test_a_blank_label_is_normal_once_the_user_says_so(score):
    frame = TABLE.assign(Fraud=["x"] * 12 + [None] * 48)
    text = frame.to_csv(index=False)
    assert "--blank-is-normal" in table_of(text).findings[0]
    for answer, blank in ((True, 0), (False, -1)):
        table = table_of(text, blank_is_normal=answer)
        assert table.labels.tolist() == [1] * 12 + [blank] * 48 and not table.blank_question
    assert not table_of(text.replace(",x", ",no", 3)).blank_question
    result = adlab.run(frame, blank_is_normal=True, detector="knn")
    assert "precision" in " ".join(score(result, frame).attrs["sentences"]).lower()


def test_a_missing_code_belongs_to_its_column(tmp_path, score):
    frame = TABLE.assign(temp=[-1, 0, 1, -2] * 15, visitors=[-1, *range(200, 209)] * 6)
    assert adlab.load(frame, missing_codes=[-1]).features.isna().sum().tolist() == [15, 0, 6]
    result = adlab.run(frame, missing_in={"Visitors": [-1]}, detector="knn")
    assert result.data.features.isna().sum().tolist() == [0, 0, 6]
    blanked = frame.assign(visitors=frame["visitors"].mask(frame["visitors"] == -1))
    assert score(result, frame)["anomaly_score"].equals(score(result, blanked)["anomaly_score"])
    frame.assign(Fraud=["x"] * 6 + [""] * 54).to_csv(path := tmp_path / "a.csv", index=False)
    flags = ["--missing-in", "visitors=-1", "--blank-is-normal", "--json"]
    summary = json.loads(CliRunner().invoke(app, ["inspect", str(path), *flags]).stdout)
    assert [column["missing"] for column in summary["columns"]][:3] == [0, 0, 6] and summary["labelled"] == 60


def test_arff_as_weka_describes_it():
    text = (
        "@relation r % it's made up\n@attribute n integer % a count\n@attribute kind{a\t'b %'}\n"
        "@attribute day date 'dd/MM/yyyy'\n@data\n"
        "2.7\ta\t01/02/2024 % it's the first\n3, 'b %', 02/02/2024, {5}\n{0 4, 2 03/02/2024}, {0.5}\n"
    )
    table = table_of(text, "a.arff")
    assert table.values["n"].tolist() == [2.7, 3, 4] and table.values["kind"].tolist() == ["a", "b %", "a"]
    assert table.stamps.time[0] == "2024-02-01"
    assert any("weights of 2 rows" in note for note in table.notes)
    plain = "@relation r\n@attribute n integer\n@data\n2.7\n3\n"
    assert table_of(plain, "a.arff", EARLIER).values["n"].tolist() == [2, 3]


def test_int96_dates_are_read_as_saved(tmp_path):
    days = [datetime(2024, 1, 1), datetime(9999, 12, 31), datetime(1500, 1, 1)] * 20
    cells = pa.table({"until": days, **TABLE.to_dict("list")})
    pq.write_table(cells, path := tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    result = adlab.run(path, detector="knn")
    assert result.data.table["until"].str[:10].tolist()[:3] == ["2024-01-01", "9999-12-31", "1500-01-01"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("place", [0, 1, 30])
@pytest.mark.parametrize("part", ["word ", 'a, "b";\n'])
def test_a_very_long_cell_is_read(separator, place, part):
    frame = TABLE.assign(note="short")
    frame.loc[place, "note"] = part * 40_000 + "end"
    table = table_of(frame.to_csv(index=False, sep=separator))
    pd.testing.assert_frame_equal(table.features, TABLE)
    assert table.shown["note"][place] == frame["note"][place]
