"""Results in real JupyterLab, and uploaded scores, in Chromium."""

import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect
from sklearn.metrics import precision_score, recall_score

import adlab
from benchmarks import harness
from tests.browser.steps import go, upload
from tests.experiment.test_given_scores import scored

pytestmark = pytest.mark.slow

CELLS = [
    "import adlab\nadlab.load('hypothyroid')",
    "adlab.run('wisconsin')",
    "adlab.run('wine', detector='knn')",
    "adlab.run('hypothyroid', flag_when='TSH above 6')",
]


def figure(place, name):
    return float(place.get_by_test_id(f"adlab-{name}").get_attribute("data-value"))


@pytest.fixture
def jupyter(tmp_path):
    """It serves a notebook that was run and saved earlier."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, timeout=120, kernel_name="python3").execute()
    NotebookNotary(data_dir=str(tmp_path)).sign(notebook)
    nbformat.write(notebook, tmp_path / "saved.ipynb")
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port={port}", "--IdentityProvider.token=test"]
    flags += [f"--notebook-dir={tmp_path}", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    flags += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("DATA", "CONFIG", "RUNTIME")}
    with harness.serving([sys.executable, "-m", "jupyterlab", *flags], **folders) as server:
        yield server


def test_two_saved_results_are_live_and_apart(browser, jupyter):
    page = harness.new_page(browser, viewport={"width": 1366, "height": 2400})
    page.goto(f"{jupyter.url}/lab/tree/saved.ipynb?token=test")
    first, second, rule = (page.frame_locator("iframe[title='The live threshold']").nth(place) for place in range(3))
    expect(first.get_by_test_id("adlab-python")).to_have_text('result = result.at("0.996")')
    expect(page.get_by_role("img", name="A histogram of TSH")).to_be_visible()
    other = figure(second, "f1")
    box = first.get_by_test_id("adlab-threshold").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.5, box["y"] + box["height"] / 2)
    page.mouse.down()
    seen = set()
    for share in (0.3, 0.6, 0.8):
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
        page.wait_for_timeout(100)
        seen.add(figure(first, "f1"))
    page.mouse.up()
    assert len(seen) == 3
    assert figure(second, "f1") == other
    names = {"result": adlab.run("wisconsin")}
    exec(first.get_by_test_id("adlab-python").inner_text(), names)
    assert names["result"].validation.f1 == pytest.approx(figure(first, "f1"))
    rule.get_by_test_id("adlab-limit").fill("10")
    rule.get_by_test_id("adlab-limit").press("Enter")
    expect(rule.get_by_test_id("adlab-python")).to_have_text('flag_when="TSH above 10"')
    page.context.close()


@pytest.mark.parametrize(("column", "sign"), [("model: A", 1), ("trust", -1)])
def test_an_upload_of_a_score_and_a_label_has_scikit_learns_figures(open_page, server, tmp_path, column, sign):
    frame = scored()[[column, "label"]].rename(columns={column: "score"})
    frame.to_csv(tmp_path / "scores.csv", index=False)
    page = open_page(server.url)
    upload(page, tmp_path / "scores.csv")
    go(page, "threshold")
    page.get_by_test_id("adlab-typed").fill("-0.25")
    page.keyboard.press("Enter")
    page.wait_for_url("**rule.value=-0.25**")
    flags = sign * frame["score"] > sign * -0.25
    assert figure(page, "precision") == pytest.approx(precision_score(frame["label"], flags))
    assert figure(page, "recall") == pytest.approx(recall_score(frame["label"], flags))
