"""The automatic choice, and the step and detector of its robust recipe."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score, roc_auc_score

import adlab
from adlab.choosing import auto
from adlab.choosing.building import build
from adlab.core.arrays import TEST, TRAIN, VALIDATION
from adlab.detectors import DETECTORS
from adlab.experiment.evaluate import evaluate
from adlab.preprocessing.numbers import SoftScale


def broken_relation(rows=400):
    """Every tenth row lies just off the line that the others follow."""
    rng = np.random.default_rng(0)
    x, odd = rng.normal(size=rows), np.arange(rows) % 10 == 0
    y = x + rng.normal(0, 0.01, rows) + odd * rng.choice([-0.15, 0.15], rows)
    return pd.DataFrame({"x": x, "y": y, "z": rng.normal(size=rows), "label": odd.astype(int)})


def test_without_labels_it_gives_the_robust_recipe():
    data = adlab.load(broken_relation().drop(columns="label"))
    chosen = build("auto", {"seed": 7}, data, None)
    assert (chosen.steps_text, chosen.detector.key) == ("soft-scale", "mean-distance")
    assert chosen.seed == 7 and "no labels" in chosen.auto.why and evaluate(chosen, data).ok


def test_labels_lead_it_to_a_recipe_that_sees_the_relation():
    data = adlab.load(broken_relation(), label="label")
    chosen = build("auto", {}, data, None)
    assert evaluate(chosen, data, "test").figures.roc_auc > 0.98 and len(chosen.auto.why) <= 250


def test_the_simplest_wins_when_all_are_perfect():
    frame = broken_relation()
    frame.loc[frame["label"] == 1, ["x", "y", "z"]] += 50
    chosen = build("auto", {"split": "three-way:leak=0"}, adlab.load(frame, label="label"), None)
    assert auto.ROBUST.words in chosen.auto.why


@pytest.mark.parametrize("seed", range(3))
def test_changing_test_labels_never_changes_the_choice(seed):
    rng, data = np.random.default_rng(seed), adlab.load(broken_relation(), label="label")
    data = replace(data, parts=rng.choice([TRAIN, VALIDATION, TEST], len(data)))
    other = replace(data, labels=np.where(data.parts == TEST, rng.integers(0, 2, len(data)), data.labels))
    assert build("auto", {}, other, None) == build("auto", {}, data, None)


def test_a_spent_budget_leaves_the_robust_recipe(monkeypatch):
    monkeypatch.setattr(auto, "TRIALS_BUDGET", 0)
    chosen = build("auto", {}, adlab.load(broken_relation(), label="label"), None)
    assert auto.ROBUST.words in chosen.auto.why and "budget" in chosen.auto.why


def test_merits_add_up_to_scikit_learns_figures_with_ties():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 200)
    scores = rng.integers(0, 8, 200) + 2.0 * labels
    expected = roc_auc_score(labels, scores) + average_precision_score(labels, scores)
    assert auto.merits(scores, labels).mean() == pytest.approx(expected)


def test_the_mean_distance_equals_its_definition_and_ignores_the_batch():
    train, new = np.random.default_rng(0).normal(1e6, 1, size=(2, 300, 7))
    trained = DETECTORS["mean-distance"].train(train, {}, seed=0)
    np.testing.assert_allclose(trained.score(new), np.sort(cdist(new, train))[:, :30].mean(axis=1), rtol=1e-5)
    np.testing.assert_allclose(trained.score(train), np.sort(cdist(train, train))[:, 1:31].mean(axis=1), rtol=1e-5)
    assert trained.score(new)[:20].tolist() == [trained.score(row[None])[0] for row in new[:20]]


def test_the_soft_scale_by_hand():
    train = np.array([[0.0, 5], [1, 5], [2, 5], [9, 5]])  # median 1.5, mean deviation 2.5
    soft = np.arcsinh((train[:, 0] - 1.5) / 5)
    np.testing.assert_allclose(
        SoftScale().fit(train).apply(train), np.column_stack([(soft - soft.mean()) / soft.std(), [0] * 4])
    )
