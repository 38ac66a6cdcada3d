import pytest

import adlab
from adlab.ui import widgets


@pytest.fixture
def offered(monkeypatch):
    downloads = {}
    monkeypatch.setattr(widgets, "download", lambda label, make, *_, **__: downloads.update({label: make}))
    return downloads


def test_the_query_is_folded_away_and_follows_the_chosen_database(visit, offered):
    tab = visit("").click("Share")
    assert "Live report" in offered and "SQL" not in offered
    tab = tab.open("", **{"show-sql": "1", "database": "bigquery"}).click("Share")
    assert offered["SQL"]() == adlab.sql(adlab.run(experiment=tab.experiment), "bigquery")
    assert "never been run in BigQuery" in tab.text


def test_another_detector_is_refused_and_the_short_rule_is_one_click_away(visit, offered):
    tab = visit("").set("Detector", "knn").open("", **{"show-sql": "1"}).click("Share")
    assert "“kNN” cannot be written as SQL" in tab.text and "SQL" not in offered
    assert tab.click("Use a short rule").experiment.detector.key == "short-rule"
