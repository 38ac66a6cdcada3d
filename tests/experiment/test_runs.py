from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.benchmarking.subjects import capped
from adlab.choosing.presets import from_preset
from adlab.datasets import DATASETS
from adlab.detectors import DETECTORS
from adlab.experiment.evaluate import evaluate
from adlab.experiment.fit import split_rows
from adlab.experiment.splits import SPLITS
from adlab.experiment.value import choose
from adlab.preprocessing import STEPS

SHIPPED = [key for key in DATASETS.keys() if not key.startswith("adbench")]  # noqa: SIM118


@pytest.mark.parametrize("detector, f1", [("gaussian", 0.8431), ("iforest", 0.7785)])
def test_the_chapters_recipe_on_the_bundled_rows(detector, f1):
    assert round(adlab.run("wisconsin", detector=detector).test.f1, 4) == f1


def test_the_chapters_sweep_says_that_it_stops_at_its_edge():
    result = adlab.run("wisconsin")
    assert result.threshold == pytest.approx(0.996) and "edge" in result.notes[0]


def test_andrew_ngs_exercise(shared):
    result = adlab.run(shared / "files" / "ex8data1.mat", steps="none")
    course = adlab.run(shared / "files" / "ex8data1.mat", steps="none", rule="manual:value=8.99e-5")
    rows = result.fit.split.validation
    assert result.validation.f1 == 0.875 and np.array_equal(result.flagged[rows], course.flagged[rows])


@pytest.mark.parametrize(
    "key, rows, anomalies",
    [
        ("wisconsin", 683, 239),
        ("hypothyroid", 3163, 151),
        ("thyroid-function", 215, 65),
        ("page-blocks", 5472, 559),
        ("german-credit", 1000, 300),
        ("shuttle", 49_097, 3511),
        ("blood-pressure", 7501, 12),
    ],
)
def test_bundled_tables_have_their_published_counts(key, rows, anomalies):
    data = adlab.load(key)
    assert (len(data), data.anomalies) == (rows, anomalies) and data.credit and data.row and data.anomaly


def test_a_generator_repeats_with_its_twin():
    usual, same, other = (adlab.load(key).table for key in ("blob", "blob:twin=0", "blob:twin=1"))
    assert usual.equals(same)
    assert not usual.equals(other)


@pytest.mark.slow
@pytest.mark.parametrize("split", ["three-way", "normal-only", "unsupervised", "in-order"])
@pytest.mark.parametrize("step", ["standard", "yeo-johnson", "rank-normal", "pca"])
def test_test_rows_change_neither_the_fit_nor_the_threshold(split, step):
    data = adlab.load("hypothyroid")
    before = adlab.run(data, split=split, steps=step)
    parts, features, labels = before.fit.split, data.features.copy(), data.labels.copy()
    features.loc[parts.test, ["TSH", "Age", "Sex"]] = 1e4, np.nan, "other"
    labels[parts.test] = 1 - labels[parts.test]
    # A split that reads labels would deal the rows anew, so it is held as it was.
    held = np.asarray(before.fit.prepared.part_names.codes)
    before, after = (
        adlab.run(replace(data, parts=held, **changes), split="given", steps=step)
        for changes in ({}, {"features": features, "labels": labels})
    )
    others = np.append(parts.train, parts.validation)
    assert after.line == before.line and after.scores[others] == pytest.approx(before.scores[others], rel=1e-12)
    assert after.test != before.test


@pytest.mark.parametrize("key", [key for key in SPLITS.keys() if key not in ("given", "by-run")])  # noqa: SIM118
def test_parts_never_share_a_row(key):
    data = adlab.load("wisconsin")
    rows = np.concatenate(list(split_rows(choose(SPLITS, key), data, 42).named.values()))
    assert len(rows) == len(set(rows)) > 500


def labelled(labels):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"x": rng.normal(size=len(labels)) + 6 * np.equal(labels, 1), "label": labels})


def test_unlabelled_rows_train_and_count_in_no_figure():
    result = adlab.run(labelled([1] * 20 + [0] * 40 + [np.nan] * 200))
    assert set(range(60, 260)) <= set(result.fit.split.train) and result.validation.rows + result.test.rows == 24


def test_without_labels_no_figure_is_invented():
    summary = adlab.run(labelled([0] * 200).drop(columns="label")).summary()
    assert set(summary["test"].values()) == {None} and summary["flagged"] == 2
    assert "even random data" in " ".join(summary["notes"])


def test_too_few_anomalies_get_a_split_that_works():
    table = labelled([1] * 3 + [0] * 100)
    assert "too few anomalies" in adlab.run(table, split="three-way").notes[-1]
    assert adlab.run(table).validation.recall == 1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("key", SHIPPED)
def test_every_dataset_detector_and_step_gives_finite_scores_or_a_plain_message(key):
    """A dataset gets every fourth pairing. So any two of a dataset, a detector and a step meet, but not every three."""
    data = capped(adlab.load(key), 700)
    base, finished = from_preset("recommended", data, key), 0
    for (row, step), (column, detector) in product(enumerate(STEPS), enumerate(DETECTORS)):
        is_its_turn = (row + column + list(SHIPPED).index(key)) % 4 == 0
        if not (is_its_turn if detector.takes_steps else step.key == "standard"):
            continue
        experiment = base.but(steps=step.key, detector=detector.key + ":epochs=1" * detector.neural)
        try:
            result = evaluate(experiment, data, shared=False).result
        except adlab.AdlabError as error:
            assert str(error).endswith((".", '"'))
        else:
            finished += 1
            assert np.isfinite(result.scores).all() and np.isfinite(result.line.score)
    assert finished > 20
