import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.experiment.cache import forget
from adlab.experiment.evaluate import evaluate
from adlab.live.playground import reading
from adlab.studies import compare, components, scenarios, selection
from adlab.studies.repeats import Repeats, margin
from adlab.studies.resampling import dealt_again, with_its_split
from adlab.studies.trials import over_seeds, over_whole_splits
from adlab.teaching import gallery


@pytest.mark.slow
def test_the_chapters_winner_loses_its_lead_once_both_are_tuned(shared):
    data = adlab.load(shared / "wisconsin-648.csv")
    base = adlab.run(data, preset="chapter").experiment
    chapter, alike = (compare.contenders(base, data, ["gaussian", "iforest"], rule) for rule in (None, "fewest-errors"))
    before, after = (
        Repeats(
            {name: over_whole_splits(experiment, data, range(30)) for name, experiment in each.items()}, "f1", "test"
        )
        for each in (chapter, alike)
    )
    assert before.table.columns[0] == "Gaussian (mean)" and after.table.columns[0] == "Isolation Forest"
    assert after.table.mean().tolist() == pytest.approx([0.89, 0.85], abs=0.015)


def test_a_detector_is_within_noise_of_itself_and_clear_of_a_blind_one():
    data = adlab.load("correlated")
    runs = {key: over_seeds(adlab.run(data, detector=key).experiment, data, range(5)) for key in ("knn", "gaussian")}
    assert [trial.experiment.seed for trial in runs["knn"]] == [0, 1, 2, 3, 4]
    assert "lead is clear" in Repeats(runs, "roc_auc", "validation").verdict
    assert "within noise" in Repeats({"one": runs["knn"], "same": runs["knn"]}, "f1", "validation").verdict
    identical = Repeats({key: [done[0]] * 5 for key, done in runs.items()}, "roc_auc", "validation")
    assert "same lead" in identical.verdict and identical.pairs["95% from"].isna().all()


def test_the_margin_worked_by_hand():
    # The variance is 0.025, and t is 2.776 for four degrees of freedom: 2.776 * sqrt((1/5 + 1/3) * 0.025).
    assert margin(np.array([0.5, 0.6, 0.7, 0.8, 0.9]), 1 / 3) == pytest.approx(0.3206, abs=1e-4)


def test_the_margin_of_a_cell_allows_for_overlapping_splits():
    result = adlab.run("blob:distance=2", split="unsupervised")  # 60% train and 20% validate
    table = components.grid(result.experiment, result.data, ["standard"], ["knn"])
    rows = with_its_split(result.experiment.split, result.data, 42)
    areas = [adlab.run(dealt_again(rows, seed), detector="knn", split="given").validation.roc_auc for seed in range(5)]
    cell = components.summarised(table, ["steps", "detector"], "validation").iloc[0]
    assert cell["mean"] == pytest.approx(np.nanmean(np.array(areas, float)))
    assert cell["margin"] == pytest.approx(2.776 * np.sqrt(1 / 5 + 1 / 3) * np.std(areas, ddof=1), rel=0.01)


def test_who_alone_catches_what():
    results = {key: adlab.run("correlated", detector=key, rule="contamination") for key in ("knn", "gaussian")}
    test = results["knn"].fit.split.test
    assert set(compare.alone(results, "test")["knn"]) == set(test[results["knn"].data.labels[test] == 1])
    assert not len(compare.alone(results, "test")["gaussian"])


@pytest.mark.parametrize(
    "key, fails, passes",
    [
        ("annulus", "gaussian", "knn"),
        ("correlated", "gaussian", "multivariate-gaussian"),
        ("gap", "multivariate-gaussian", "gmm"),
        ("local", "knn", "lof"),
        ("clump", "knn", "gaussian"),
        ("contaminated", "gaussian", "knn"),
        ("wild-feature", "gaussian:combine=mean", "gaussian"),
        ("irrelevant", "iforest", "gaussian"),
        ("units", "knn", "gaussian"),
        ("ghosts", "iforest", "eif"),
    ],
)
def test_each_case_fools_one_detector_and_not_another(key, fails, passes):
    case = gallery.CASES[key]
    assert {fails, passes} <= set(case.detectors)
    assert gallery.outcome(case, fails).survives is False and gallery.outcome(case, passes).survives is True


def test_on_the_annulus_only_knn_ranks_the_centre_first():
    outcomes = {key: gallery.outcome(gallery.CASES["annulus"], key) for key in ("gaussian", "quantiles", "knn")}
    readings = [reading(each, (0, 0)) for each in outcomes.values()]
    assert [(each["isFlagged"], each["rank"]) for each in readings] == [
        *[(False, "rank 301 of 301")] * 2,
        (True, "rank 1 of 301"),
    ]


@pytest.mark.parametrize("detector", gallery.CASES["irrelevant"].detectors)
def test_a_probe_on_a_drawn_row_agrees_with_it_although_features_are_hidden(detector):
    outcome = gallery.outcome(gallery.CASES["irrelevant"], detector)
    for row in outcome.rows[outcome.data.labels[outcome.rows] == 1][:8]:
        point = tuple(outcome.data.features.iloc[row, :2])
        assert outcome.score_at(point) == pytest.approx(outcome.fit.scores[row])


def test_added_points_train_the_detector():
    experiment = gallery.CASES["annulus"].experiment("knn")
    assert gallery.outcome_of(experiment, [(0.01 * step, 0.01) for step in range(6)]).caught == 0


def test_variation_worked_by_hand():
    table = pd.DataFrame({"steps": list("aaaabbbb"), "detector": list("xxyyxxyy")})
    table["roc_auc"] = 2 * (table["steps"] == "b") + 4 * (table["detector"] == "y") + np.tile([-1.0, 1], 4)
    assert components.variation(table).tolist() == pytest.approx([8 / 48, 32 / 48, 0, 8 / 48])


def test_each_source_of_spread_varies_only_itself():
    result = adlab.run("blob:distance=2")
    spread = components.columns(
        components.sources_of_spread(result.experiment, result.data, 3), "source", "test"
    ).nunique()
    assert spread.tolist() == [1, 3, 3]


def test_a_rare_clump_no_longer_masks_itself():
    result = adlab.run("clump:anomalies=100")
    areas = components.rarity_curves(components.rarity(result.experiment, result.data, ["knn"], "test"), "roc_auc")[
        "kNN"
    ]
    assert areas.iloc[0] > 0.99 and areas.iloc[-1] < 0.5


def test_selection_reads_no_label_and_its_regret_is_the_gap_to_the_best():
    data, keys = adlab.load("correlated"), ["gaussian", "ecod", "knn"]
    base = adlab.run(data, split="unsupervised").experiment
    table, _ = selection.criteria(base, data, keys)
    assert selection.criteria(base, adlab.load(data.features), keys)[0].equals(table[list(selection.CRITERIA)])
    assert (
        selection.regret(table, "Made-up anomalies") == 0
        and selection.regret(table, "Agreement")
        == table["ROC-AUC"]["kNN"] - table["ROC-AUC"][table["Agreement"].idxmax()]
        > 0
    )


def test_the_real_sequences_one_event_is_found():
    result = adlab.run("blood-pressure", steps="windows:longest=96,standard", detector="knn", split="in-order")
    incident = np.flatnonzero(result.data.labels == 1)
    assert incident.min() <= result.scores.argmax() <= incident.max() + 96


def test_refitting_keeps_false_alarms_down_under_drift():
    last = scenarios.false_alarms_over_time(adlab.run(experiment=scenarios.FRAUD), "test").iloc[-1]
    assert last["Refitted each period"] < last["Fitted once"] / 2


def test_removing_a_file_drops_the_fits_on_its_samples(tmp_path):
    pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["a", "b"]).to_csv(tmp_path / "own.csv")
    result = adlab.run(tmp_path / "own.csv")
    derived = result.data.take(np.arange(150))
    before = evaluate(result.experiment, derived).result.fit
    assert evaluate(result.experiment, derived).result.fit is before
    forget(result.data.source.digest)
    assert evaluate(result.experiment, derived).result.fit is not before
