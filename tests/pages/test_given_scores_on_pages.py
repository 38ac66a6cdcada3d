import pytest

import adlab
from adlab.core.spreadsheet import csv_bytes
from tests.experiment.test_given_scores import scored

TWO_MODELS = scored().rename(columns={"model: A": "score: A", "trust": "score B"})
VIEWS = [
    *(("threshold", {"view": view, "plain": plain}) for view in ("curves", "map") for plain in "01"),
    *(("explain", {"view": view}) for view in ("row", "kinds", "review")),
    *(("compare", {"view": view}) for view in ("side-by-side", "disagreements", "objectives")),
    *((page, {}) for page in ("data", "inside", "new-data")),
]


@pytest.mark.parametrize("columns", [["score: A", "label"], ["score: A", "score B", "label"], ["score B"]])
def test_the_pages_work_with_scores_alone(visit, columns):
    visitor = visit("data").upload("scores.csv", csv_bytes(TWO_MODELS[columns]))
    assert visitor.experiment.detector.params["column"] == columns[0]
    query = visitor.query
    for page, settings in VIEWS:
        assert not visitor.go_to(page, query | settings).refusal, (page, settings)


def test_two_columns_are_compared_each_on_its_own_side(visit):
    visitor = visit("data").upload("scores.csv", csv_bytes(TWO_MODELS[["score: A", "score B", "label"]]))
    assert "Best F1 on 600 validation rows: Column score B" in visitor.open("compare").text
    assert "no runs to repeat" in visitor.go_to("compare", visitor.query | {"view": "seeds"}).refusal


def test_an_export_offers_its_scores(visit):
    result = adlab.run("blob", detector="knn")
    visitor = visit("data").upload("export.csv", csv_bytes(adlab.scored_rows(result)))
    assert "brings scores of its own, in “anomaly_score”" in visitor.text
    assert str(visitor.click("Use these scores").experiment.detector) == "scores:column=anomaly_score:side=high"
    assert "Column anomaly_score" in visitor.open("compare").text


def test_a_column_of_any_name_can_be_told_to_hold_scores(visit):
    visitor = visit("data").upload("two.csv", csv_bytes(scored())).unfold("telling")
    visitor.go_to("data", visitor.query | {"tell": "scores"}).set("A column that holds the scores", "trust")
    assert str(visitor.experiment.detector) == "scores:column=trust:side=low"
    assert visitor.experiment.file.reading.roles == {"trust": "score"}
