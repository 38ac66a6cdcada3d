"""A meeting with a maintenance engineer, in Chromium and with no other tool."""

import sqlite3

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import press, saved_by, upload
from tests.browser.test_rule_control import drag, limit

pytestmark = pytest.mark.slow

FORMULAS = [
    "Power = Torque [Nm] * Rotational speed [rpm] / 9.549",
    "Heat = Process temperature [K] - Air temperature [K]",
    "Strain = Tool wear [min] * Torque [Nm]",
]
RULE = (
    "Power < 3500 or Power > 9000 or (Heat < 8.6 and Rotational speed [rpm] < 1380) "
    "or Strain > 13000 or (Strain > 12000 and Type is M) or (Strain > 11000 and Type is L)"
)


def by_pandas(rows, least_power):
    speed, torque = rows["Rotational speed [rpm]"], rows["Torque [Nm]"]
    power, strain = torque * speed / 9.549, rows["Tool wear [min]"] * torque
    heat = rows["Process temperature [K]"] - rows["Air temperature [K]"]
    most_strain = rows["Type"].map({"L": 11000, "M": 12000, "H": 13000})
    return (power < least_power) | (power > 9000) | ((heat < 8.6) & (speed < 1380)) | (strain > most_strain)


def type_into(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


def test_from_three_formulas_to_sql(open_page, server, shared):
    path = shared / "files" / "ai4i2020.csv"
    page = open_page(server.url)
    upload(page, path)
    press(page, "They name the causes")
    expect(page.get_by_text("name the causes.")).to_be_visible()
    page.get_by_text("Tell adlab what you know").click()
    for formula in FORMULAS:
        type_into(page, "The new column", formula)
        expect(page.get_by_text(f"New column: {formula}")).to_be_visible()
        settle(page)
    page.get_by_role("radio", name="Your own rule").click()
    type_into(page, "Flag a row when", RULE)
    expect(page.get_by_text("287 of 339 anomalies are caught, with 0 false alarms")).to_be_visible()
    settle(page)

    drag(page, 40)
    moved = limit(page).input_value()
    assert float(moved) > 3500
    page.wait_for_url(f"**Power+%3C+{moved}+or**")
    page.reload()
    expect(limit(page)).to_have_value(moved)
    settle(page)

    press(page, "Share")
    page.get_by_text("SQL for your database").click()
    rows, database = pd.read_csv(path), sqlite3.connect(":memory:")
    rows.to_sql("data", database, index=False)
    flagged = pd.read_sql(saved_by(page, "SQL", page.get_by_test_id("stDownloadButton")).read_text("utf-8"), database)[
        "flagged"
    ]
    assert flagged.astype(bool).tolist() == by_pandas(rows, float(moved)).tolist()
    assert flagged.sum() > 287


def test_a_name_is_offered_and_a_mistake_stays_in_the_field(open_page, server):
    page = open_page(f"{server.url}/data?dataset=hypothyroid&show-telling=1")
    field = page.get_by_label("The new column")
    field.press_sequentially("Ratio = tt")
    field.press("Tab")
    field.press_sequentially("/ T5U\n")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean “T4U”?")
    expect(field).to_have_value("Ratio = TT4 / T5U")
    type_into(page, "The new column", "Ratio = TT4 / T4U")
    expect(page.get_by_text("New column: Ratio = TT4 / T4U.")).to_be_visible()
    expect(field).to_have_value("")
    page.go_back()
    expect(page.get_by_text("New column: Ratio")).to_have_count(0)
