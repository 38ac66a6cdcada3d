import json

import pytest

import adlab

KNOWLEDGE = {"columns": ["Ratio = TT4 / T4U"], "leave_out": ["age below 18"], "only_low": ["FTI"]}


@pytest.fixture
def doctor(visit):
    return lambda page, **query: visit(page, dataset="hypothyroid", knowledge=json.dumps(KNOWLEDGE), **query)


def test_the_list_can_be_changed_and_says_what_each_change_did(doctor):
    visitor = doctor("data", **{"show-telling": "1", "tell": "side"})
    assert "Rows where age below 18 are left out." in visitor.text
    before = adlab.run("hypothyroid", **KNOWLEDGE).flagged.sum()
    after = adlab.run("hypothyroid", **KNOWLEDGE | {"only_low": ["FTI", "TSH"]}).flagged.sum()
    assert f"from {before} to {after}." in visitor.set("High values are harmless in", "TSH").text
    assert visitor.click("Remove").experiment.knowledge.columns == ()


def test_a_column_that_the_rule_needs_cannot_be_removed(doctor):
    visitor = doctor("data", flag_when="Ratio below 60").click("Remove")
    assert "Your rule needs that column" in visitor.refusal
    assert visitor.experiment.knowledge.columns == ("Ratio = TT4 / T4U",)


def test_a_flagged_row_offers_to_call_its_side_harmless(doctor):
    visitor = doctor("explain", **{"show-answering": "1"})
    assert "is flagged. TSH is" in visitor.text
    assert visitor.click("High TSH is harmless").experiment.knowledge.only_low == ("FTI", "TSH")


def test_a_row_that_is_left_out_says_so(visit):
    visitor = visit("explain", dataset="hypothyroid", knowledge='{"where": "age below 60"}', row="1")
    assert "Row 1 is left out" in visitor.text
