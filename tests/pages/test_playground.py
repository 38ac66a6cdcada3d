import json
import math
import struct
from base64 import urlsafe_b64decode

import numpy as np
import pytest

import adlab
from adlab.core.errors import AdlabError
from adlab.datasets.painting import MOST_PAINTED, Painting
from adlab.sharing import link, saved
from adlab.sharing.script import script
from adlab.teaching.playground import PLAYABLE, Scene

RING = tuple((3 * math.cos(turn), 3 * math.sin(turn)) for turn in np.linspace(0, 6.2, 120))
PAINTING = Painting(RING, ((0, 0), (0.25, 0.5), (-0.5, 0)))
CANVAS = {"case": "canvas", "canvas-painted": PAINTING.text}


def scene_of(visitor):
    """What the browser is given to draw."""
    components = (each.proto for each in visitor.app.get("bidi_component"))
    return next(json.loads(each.json) for each in components if each.component_name == "playground")


def flags_of(visitor):
    return [plot["exact"]["isFlagged"] for plot in scene_of(visitor)["plots"]]


def test_a_paintings_text_is_as_the_docs_describe_it():
    text = Painting(((1, 2),), ((0.5, -3),)).text
    assert struct.unpack(">H4e4x", urlsafe_b64decode(text + "==")) == (1, 1, 2, 0.5, -3)


@pytest.mark.parametrize(
    "text", [PAINTING.text[:-1], PAINTING.text[:-16], PAINTING.text[:9] + "_" + PAINTING.text[10:], "1,2|3,4", "é", "A"]
)
def test_a_damaged_painting_is_refused(text):
    with pytest.raises(AdlabError, match="painted rows are damaged"):
        adlab.run(f"canvas:painted={text}")


def test_the_page_refuses_a_damaged_painting_and_clear_removes_it(visit):
    visitor = visit("failures", **{"annulus-painted": PAINTING.text[:-5]})
    assert "painted rows are damaged" in visitor.refusal and len(scene_of(visitor)["plots"]) == 4
    assert not visitor.click("Clear").refusal


def test_the_fullest_painting_fits_in_a_link_and_takes_no_more_rows(visit):
    full = Painting(tuple(np.random.default_rng(0).normal(size=(MOST_PAINTED, 2)).tolist()))
    experiment = Scene(PLAYABLE["canvas"], painting=full).experiment("knn")
    assert "#" not in link.with_query("/", link.to_query(experiment))
    assert len(adlab.run(f"canvas:painted={full.text}", detector="knn").data) == MOST_PAINTED
    visitor = visit("failures", case="canvas", click="anomaly", **{"canvas-painted": full.text}).click("Use the tool")
    assert "holds at most 500 rows" in visitor.text and not scene_of(visitor)["painted"]["anomaly"]


def test_painted_rows_travel_in_a_link_a_saved_experiment_and_a_script(visit, tmp_path, monkeypatch):
    visitor = visit("failures", **CANVAS, **{"canvas-large": "knn"})
    assert "Fooled: Gaussian" in visitor.text
    assert scene_of(visitor)["plots"][3]["verdict"] == "Catches 3 of 3, with 2 false alarms"
    experiment = visitor.click("Open this case").experiment
    assert saved.loads(saved.dumps(experiment).encode()) == experiment
    result = adlab.run(experiment=experiment)
    assert (result.validation.tp, result.validation.fn, result.validation.fp) == (3, 0, 2)
    rows = result.data.features.to_numpy()
    assert sorted(rows[result.data.labels == 1].tolist()) == [[-0.5, 0], [0, 0], [0.25, 0.5]]
    assert np.hypot(*rows[result.data.labels == 0].T) == pytest.approx([3] * 120, abs=0.002)
    monkeypatch.chdir(tmp_path)
    exec(script(experiment), made := {})
    assert made["result"].flagged.tolist() == result.flagged.tolist()


@pytest.mark.parametrize("painting", [PAINTING, pytest.param(Painting(RING), marks=pytest.mark.slow)])
def test_a_painting_opens_on_the_other_pages(visit, painting):
    visitor = visit("failures", case="canvas", **{"canvas-painted": painting.text}).click("Open this case")
    for page in ("threshold", "data", "explain", "new-data"):
        assert not visitor.open(page).refusal
        assert visitor.widget("Dataset").value == "canvas"


def test_paint_on_a_case_changes_its_boundary_and_its_verdict(visit):
    def knn_with(painting):
        settings = {"annulus-detectors": "knn", "annulus-probe": "0,0", "annulus-painted": painting.text}
        return scene_of(visit("failures", **settings))["plots"][0]

    bare = knn_with(Painting())
    filled = knn_with(Painting(tuple((x / 50, y / 50) for x, y in RING)))
    assert bare["exact"]["isFlagged"] and bare["verdict"].startswith("Catches it")
    assert not filled["exact"]["isFlagged"] and filled["verdict"].startswith("Misses it")
    assert filled["axes"] == bare["axes"]
    assert knn_with(Painting(anomalies=((3, 0), (5, 3))))["verdict"].startswith("Catches 2 of 3")


def test_the_empty_canvas_says_what_to_do_at_each_stage(visit):
    visitor = visit("failures", case="canvas", click="add")
    assert "draw any shape" in visitor.text
    assert scene_of(visitor.click("Use the tool"))["painted"]["add"] == [[0, 0]]
    assert "try to fool" in visit("failures", case="canvas", **{"canvas-painted": Painting(RING).text}).text
    with pytest.raises(AdlabError, match="canvas is empty"):
        adlab.run("canvas")


def test_the_point_goes_where_was_typed_and_back_returns_it(visit):
    visitor = visit("failures", case="gap")
    before, first = visitor.query, scene_of(visitor)["point"]
    visitor.widget("x").set_value(0.5)
    visitor.click("Use the tool")
    assert visitor.query["gap-probe"] == "0.5,0"
    assert flags_of(visitor) == [False, False, True, True]
    assert "How Gaussian scores the point at x = 0.5, y = 0" in visitor.text
    assert visit("failures", **visitor.query).text == visitor.text
    assert scene_of(visitor.go_to("failures", before))["point"] == first


@pytest.mark.parametrize("text", ["nan,0", "1", "1,2,3", "", "1e300,0"])
def test_a_damaged_point_is_left_out(visit, text):
    assert scene_of(visit("failures", **{"annulus-probe": text}))["point"] == [3.9, 2.6]
