import random

import pytest

import adlab
from adlab.benchmarking.runner import CLASSIC
from adlab.datasets import DATASETS
from adlab.evaluation.rules import RULES
from adlab.preprocessing import STEPS
from adlab.sharing import link
from adlab.ui.app.navigation import TITLES
from adlab.ui.views.compare.questions import ANSWERS, TABS

FOLDS = ("test-rows", "listed-rows", "table", "weights", "similar", "others", "heat", "pairs", "goals", "robustness")
STUDIES = ("grid", "parameter", "ensemble", "without-labels", "spread", "rarity")
# The views that no tab in a page's first row opens.
DEEPER = {
    "compare": [{"view": view} for view in ANSWERS if view not in TABS],
    "benchmark": [{"view": "scenarios", "scenario": scenario} for scenario in ("quality", "fraud")],
}


def tour(visitor, page, without=()):
    """Every view of a page with its folds open. Gives all that was said."""
    said = [visitor.open(page).unfold(*FOLDS).markup]
    for switch in visitor.app.get("button_group")[:1]:
        for option in visitor.options(switch.label)[1:]:
            if option not in without:
                said.append(visitor.set(switch.label, option).unfold(*FOLDS).markup)
    for settings in DEEPER.get(page, []):
        if settings["view"] not in without:
            said.append(visitor.open(page, **settings).unfold(*FOLDS).markup)
    return "\n".join(said)


@pytest.mark.parametrize("page", TITLES)
def test_every_view_opens_on_a_working_example(visit, page):
    said = tour(visit(page), page)
    assert f"<h1>{TITLES[page]}</h1>" in said and 'class="adlab-error"' not in said


@pytest.mark.slow
@pytest.mark.parametrize("number", range(9))
def test_a_real_file_runs_through_every_page(visit, shared, number):
    path = sorted(path for path in (shared / "files").iterdir() if path.suffix != ".json")[number]
    visitor = visit().upload(path.name, path.read_bytes())
    assert visitor.experiment.file.name == path.name and "<h1>Data" in visitor.markup
    # A study fits a series whole, hundreds of times. On a long one that takes many minutes, so short ones stand in.
    data = adlab.load(path)
    without = (*STUDIES, "seeds") if data.is_series and len(data) > 5000 else ()
    for page in TITLES:
        assert 'class="adlab-error"' not in tour(visitor, page, without), page


def test_users_text_stays_text(visit, hostile_file):
    visitor = visit().upload(hostile_file.name, hostile_file.read_bytes())
    said = "".join(tour(visitor, page, STUDIES) for page in ("data", "threshold", "compare", "explain"))
    assert "&lt;img src=x&gt;" in said and "<img" not in said and "<u>" not in said and not visitor.app.markdown


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_shows_no_traceback_and_nothing_stale(visit, seed):
    choose, visitor = random.Random(seed), visit()
    small = [
        entry.key for entry in DATASETS if entry.available and entry.key not in ("shuttle", "irrelevant", "digits")
    ]

    def set_split():
        visitor.unfold().set("Split", choose.choice(visitor.options("Split")))

    def set_rule():
        visitor.go_to("threshold", link.to_query(visitor.experiment.but(rule=choose.choice(RULES.keys()))))

    def another_view():
        visitor.open(choose.choice([page for page in TITLES if page != "lessons"]))
        for switch in visitor.app.get("button_group")[:1]:
            visitor.set(switch.label, choose.choice(visitor.options(switch.label)))
        visitor.unfold(*FOLDS)

    moves = [
        lambda: visitor.set("Dataset", choose.choice(small)),
        lambda: visitor.set("Detector", choose.choice([*CLASSIC, "ensemble"])),
        lambda: visitor.set("Steps", choose.sample(STEPS.keys(), choose.randrange(3))),
        lambda: visitor.set("Recipe", choose.choice(["chapter", "recommended"])),
        set_split,
        set_rule,
    ]
    for _ in range(25):
        visitor.open("threshold")
        choose.choice(moves)()
        another_view()
        visitor.open("threshold").unfold("test-rows")
        try:
            assert adlab.run(experiment=visitor.experiment).test_in_words in visitor.text
        except adlab.AdlabError as error:
            assert str(error) in visitor.refusal
