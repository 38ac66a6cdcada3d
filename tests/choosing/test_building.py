from pathlib import Path

import pytest

import adlab
from adlab.choosing.building import build, choices_in, with_picked_detector
from adlab.choosing.origin import with_origin
from adlab.choosing.other_data import on_other_data
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.sharing import link, saved

PUMPS = Path(__file__).parents[1] / "samples" / "pumps.csv"


@pytest.mark.parametrize("arguments", [{}, {"seed": 3}, {"split": "normal-only"}])
def test_a_bare_call_on_own_data_gets_auto(arguments):
    result = adlab.run(PUMPS, **arguments)
    assert result.experiment == adlab.run(PUMPS, preset="auto", **arguments).experiment
    assert result.experiment.auto.why in result.summary()["notes"]


@pytest.mark.parametrize("named", [{"detector": "gaussian"}, {"steps": "standard"}, {"rule": "best-f1"}])
def test_a_call_that_names_a_part_of_the_recipe_does_not(named):
    assert adlab.run(PUMPS, **named).experiment == adlab.run(PUMPS, preset="recommended").experiment


def test_a_catalogue_dataset_does_not():
    assert adlab.run("wine").experiment == adlab.run("wine", preset="recommended").experiment


def test_links_and_files_hold_the_choice_itself():
    chosen = adlab.run(PUMPS).experiment
    assert link.from_query(link.to_query(chosen)) == saved.loads(saved.dumps(chosen).encode()) == chosen
    assert chosen.but(rule="contamination").auto and not chosen.but(detector="hbos:bins=7").auto


FAULTS = Path(__file__).parents[1] / "detectors" / "faults"


def test_auto_finds_a_value_that_is_odd_only_for_its_category():
    assert adlab.run(FAULTS / "normal-for-another-group.csv").scores.argmax() == 10


def test_auto_flags_far_values_and_not_the_commonest_category():
    assert adlab.run(FAULTS / "commonest-category-flagged.csv").flagged[500:503].all()


def test_an_experiment_records_its_preset_and_the_users_own_choices():
    experiment = adlab.run("wisconsin", detector="knn:neighbours=9", rule="target-recall").experiment
    assert (experiment.preset, experiment.own) == ("chapter", ("detector", "rule", "settings"))
    for reopened in (link.from_query(link.to_query(experiment)), saved.loads(saved.dumps(experiment).encode())):
        assert (reopened.preset, reopened.own) == (experiment.preset, experiment.own)
    assert build("chapter", choices_in(experiment), adlab.load("wisconsin"), "wisconsin") == experiment


def test_on_other_data_only_the_users_own_choices_stay():
    forest = adlab.run("wisconsin", detector="iforest", split="normal-only").experiment
    moved, _ = on_other_data(forest, adlab.load("wine"), choose(DATASETS, "wine"))
    assert moved == adlab.run("wine", detector="iforest", split="normal-only").experiment
    assert (forest.detector.params["trees"], moved.detector.params["trees"]) == (200, 100)


@pytest.mark.parametrize(
    "arguments", [{}, {"detector": "iforest"}, {"steps": "log"}, {"preset": "recommended", "rule": "contamination"}]
)
def test_an_experiment_of_version_2_gets_the_origin_that_it_would_record_today(arguments):
    result = adlab.run("wisconsin", **arguments)
    old = result.experiment.model_dump(exclude={"preset", "own"}) | {"version": 2}
    found = with_origin(adlab.Experiment.parse(old), result.data)
    assert (found.preset, found.own) == (result.experiment.preset, result.experiment.own)


def test_going_back_to_the_detector_of_auto_brings_back_its_settings():
    data = adlab.load("hypothyroid")
    chosen = build("auto", {}, data, "hypothyroid")
    other = with_picked_detector(chosen, data, "ocsvm")
    assert other.auto is None
    assert with_picked_detector(other, data, chosen.detector.key) == chosen
