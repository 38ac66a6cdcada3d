import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from adlab.teaching.challenge.store import Store
from adlab.ui.app.navigation import TITLES
from adlab.workspace import Database
from benchmarks.harness import serving
from tests.browser.steps import go, saved_by, set_threshold, sign_in

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[2]
OURS = '[class^="adlab-"], .stBidiComponent'


def test_an_analysts_journey(open_page, server, hostile_file):
    page = open_page(server.url)
    page.get_by_text("Upload your own file").click()
    page.locator("input[type=file]").set_input_files(hostile_file)
    expect(page.locator("h1")).to_have_text("Data")
    expect(page.locator(".js-plotly-plot")).to_contain_text("<img src=x>")
    go(page, "threshold")
    set_threshold(page, "to flag a fixed share")
    expect(page).to_have_url(re.compile("rule=contamination"))
    page.get_by_role("button", name="Share").click()
    rows, experiment = pd.read_csv(saved_by(page, "Rows, CSV")), saved_by(page, "Experiment")
    assert len(rows) == 120 and rows["flagged"][0] and page.locator("img[src=x], u").count() == 0

    other = open_page(server.url)
    other.get_by_role("button", name="Share").click()
    other.get_by_role("dialog").get_by_test_id("stFileUploader").filter(has_text="saved experiment").locator(
        "input"
    ).set_input_files(experiment)
    expect(other.get_by_role("alert")).to_contain_text("Upload it in the sidebar")
    other.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(hostile_file)
    expect(other.get_by_test_id("adlab-alerts")).to_have_text(page.get_by_test_id("adlab-alerts").inner_text())


def test_a_selected_row_opens_its_explanation_and_the_experiment_comes_along(open_page, server):
    page = open_page(f"{server.url}/?dataset=hypothyroid&detector=knn")
    page.get_by_text("The rows it gets wrong").click()
    page.get_by_test_id("stDataFrame").locator(".dvn-scroller").click(position={"x": 55, "y": 55}, delay=100)
    expect(page).to_have_url(re.compile(r"/explain\?row=\d+.*hypothyroid.*detector=knn"))
    expect(page.locator(".adlab-answer")).to_contain_text("is flagged.")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(open_page, server, scheme):
    found = []
    for name in [
        *TITLES,
        "class?tab=challenge",
        "explain?view=inside",
        "compare?view=grid",
        "benchmark?view=scenarios",
    ]:
        page = open_page(f"{server.url}/{name}".removesuffix("threshold"), color_scheme=scheme)
        violations = Axe().run(page, context=OURS).response["violations"]
        found += [
            (name, each["id"], each["nodes"][0]["html"])
            for each in violations
            if each["impact"] in ("serious", "critical")
        ]
        page.close()
    assert not found


def test_every_page_of_an_installed_wheel_opens_by_deep_link_on_a_fresh_server(open_page, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "site", PROJECT], check=True
    )
    for name, title in TITLES.items():
        with serving(
            [str(tmp_path / "site" / "bin" / "adlab"), "--headless", "--port={port}"], PYTHONPATH=str(tmp_path / "site")
        ) as server:
            page = open_page(f"{server.url}/{name}".removesuffix("threshold"))
            assert page.inner_text("h1") == title and page.get_by_test_id("stTopNavLink").count()
            assert (
                not page.locator(".adlab-error, .stAlert, .stException").count()
                and "Traceback" not in server.log.read_text()
            )
            page.goto("about:blank")


def test_classroom_mode_prints_its_address_and_hides_a_rounds_secrets(open_page):
    command = [sys.executable, "-m", "adlab", "--classroom", "--host=127.0.0.1", "--headless", "--port={port}"]
    with serving(command) as server:
        page = open_page(f"{server.url}/challenge")
        log, received = server.log.read_text(), []
        assert f"Students join at {server.url}" in log and "█" in log
        sign_in(page, re.search(r"challenge: (\S+)", log)[1])
        page.get_by_role("button", name="Open the round").click()
        expect(page.get_by_text("1. Get the rows")).to_be_visible()
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
        page.reload()
        page.get_by_label("Nickname").fill("Team one")
        page.get_by_role("button", name="Submit the sidebar").click()
        expect(page.get_by_text("Recorded")).to_be_visible()
        assert "Is anomaly" not in pd.read_csv(saved_by(page, "Test"))
        store = Store(Database(server.log.parent / "workspace.sqlite"))
        store.close(1)
        before, secret = b"".join(received), store.revealed(1)[0]
        assert b"Team one" in before and secret.encode() not in before and b"Private" not in before
        expect(page.get_by_text(secret)).to_be_visible()
        page.goto("about:blank")
