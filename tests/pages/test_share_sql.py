import pytest

import adlab
from adlab.ui import widgets


def share(tab):
    next(button for button in tab.app.button if button.label == "Share").click()
    return tab.run()


@pytest.fixture
def offered(monkeypatch):
    downloads = {}
    monkeypatch.setattr(widgets, "download", lambda label, make, *_, **__: downloads.update({label: make}))
    return downloads


def test_the_query_is_folded_away_and_follows_the_chosen_database(visit, offered):
    tab = share(visit("threshold"))
    assert "Live report" in offered and "SQL" not in offered
    tab = share(tab.go_to(tab.page, tab.query | {"database": "bigquery", "show-sql": "1"}))
    assert offered["SQL"]() == adlab.sql(adlab.run(experiment=tab.experiment), "bigquery")
    assert "never been run in BigQuery" in tab.text


def test_another_detector_is_refused_and_the_short_rule_is_one_click_away(visit, offered):
    tab = share(visit("threshold").set("Detector", "knn").unfold("sql"))
    assert "“kNN” cannot be written as SQL" in tab.text and "SQL" not in offered
    assert tab.click("Use a short rule").experiment.detector.key == "short-rule"
