import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.core.scale import flagged
from adlab.explanation.kinds import diverse, kinds
from adlab.explanation.reasons import Explainer
from adlab.explanation.review import Review
from adlab.explanation.what_if import changed_columns, clearing_change
from tests.scoring import score_frame


def planted(detector, steps="standard", seed=0):
    """Anomaly i is odd in column i mod 10 alone. The columns' units differ widely."""
    rng = np.random.default_rng(seed)
    X, rows = rng.normal(size=(1100, 10)), np.arange(100)
    X[rows, rows % 10] = rng.choice([-1, 1], 100) * rng.uniform(4.5, 7, 100)
    table = pd.DataFrame(X * 10.0 ** np.arange(-3, 7), columns=list("abcdefghij")).assign(label=np.arange(1100) < 100)
    return adlab.run(table, detector=detector, steps=steps, split="normal-only")


def reasons_of(result):
    return Explainer(result.fit).of_flagged(result.scores, result.alerts)


@pytest.mark.parametrize(
    "detector, steps",
    [("gaussian", "standard"), ("iforest", "standard"), ("knn", "standard"), ("gaussian", "standard,pca:keep=1")],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_planted_cause_is_named_first(detector, steps, seed):
    named = [
        reason.sentence[0] == "abcdefghij"[row % 10]
        for row, reason in reasons_of(planted(detector, steps, seed)).items()
        if row < 100
    ]
    assert len(named) >= 30 and np.mean(named) >= 0.9


@pytest.mark.parametrize("detector", ["knn", "multivariate-gaussian"])
def test_a_broken_correlation_names_a_member_of_the_pair(detector):
    table = adlab.load("correlated:correlation=0.99:rows=2000").table
    table[["a", "b", "c"]] = np.random.default_rng(0).normal(size=(len(table), 3))
    result = adlab.run(table, detector=detector, split="normal-only")
    found = [reason for row, reason in reasons_of(result).items() if result.data.labels[row]]
    assert len(found) >= 10 and all(reason.sentence[0] in "xy" for reason in found)
    assert np.mean(["each is ordinary, but not together" in reason.sentence for reason in found]) > 0.9


def test_the_explanation_comes_from_the_detector():
    centre = int(adlab.load("annulus:anomalies=1").labels.argmax())
    assert "not together" in adlab.explain(adlab.run("annulus:anomalies=1", detector="knn"), centre)
    assert "not together" not in adlab.explain(adlab.run("annulus:anomalies=1", detector="gaussian"), centre)


def test_exact_contributions_add_up_to_the_score():
    result = adlab.run("hypothyroid")
    totals = [reason.parts.sum() for reason in Explainer(result.fit).reasons(result.fit.prepared.coded[:20])]
    assert np.diff(totals) == pytest.approx(np.diff(result.scores[:20]), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("detector", ["gaussian", "quantiles", "iforest", "knn", "lof", "gmm"])
def test_what_if_starts_at_the_tables_score_and_a_suggestion_clears_the_flag(detector):
    result = adlab.run("hypothyroid", detector=detector)
    explainer, sizes = Explainer(result.fit), []
    for row in result.alerts[:: len(result.alerts) // 6]:
        assert score_frame(result.fit, result.data.features.iloc[[row]])[0] == pytest.approx(result.scores[row])
        cleared = clearing_change(explainer, result.fit.prepared.coded[row], result.line.score)
        sizes.append(len(changed_columns(result.fit.prepared.coded[row], cleared)))
        assert not flagged(result.fit.score(cleared[None]), result.line.score)[0]
    assert 1 <= np.median(sizes) <= 3


def test_alerts_group_by_cause_and_the_diverse_ten_differ():
    reasons = reasons_of(planted("gaussian"))
    assert all(len({row % 10 for row in rows if row < 100}) <= 1 for rows in kinds(reasons).values())
    assert len({reasons[row].kind for row in diverse(reasons, 10)}) == 10


def reviewed(result, answers, rows, seed, measuring=True):
    experiment = result.experiment.model_copy(update={"seed": seed, "marks": {}})
    view = adlab.Result(experiment, result.fit)
    for _ in range(rows):
        row = Review(view, measuring).next_row
        experiment.marks[row] = "anomaly" if answers[row] else "normal"
    return Review(view, measuring)


def test_the_reviews_intervals_cover_the_truth():
    data = adlab.load("wisconsin")
    result = adlab.run(data.features, rule="contamination:share=0.42")
    precision, recall = data.labels[result.flagged].mean(), result.flagged[data.labels == 1].mean()
    reviews = [reviewed(result, data.labels, 48, seed) for seed in range(200)]
    estimates = [review.precision for review in reviews]
    assert 0.5 < precision < 0.9 and np.mean([each.low <= precision <= each.high for each in estimates]) >= 0.9
    assert np.mean([each.value for each in estimates]) == pytest.approx(precision, abs=0.02)
    assert np.mean([each.high - each.low for each in estimates]) < 0.4
    assert np.mean([review.recall.low <= recall <= review.recall.high for review in reviews]) >= 0.9


def test_a_full_review_is_exact_and_unsure_rows_widen_it():
    result = adlab.run(np.arange(20.0)[:, None] ** 2, rule="alert-budget:alerts=4")
    marks = dict.fromkeys(range(20), "normal") | {19: "anomaly", 18: "anomaly", 17: "unsure"}
    precision = Review(adlab.Result(result.experiment.but(marks=marks), result.fit)).precision
    assert (precision.low, precision.high) == (0.5, 0.75)


@pytest.mark.slow
def test_the_interval_holds_while_the_queue_learns():
    data = adlab.load("wisconsin")
    result = adlab.run(data.features, rule="contamination:share=0.42")
    precision = data.labels[result.flagged].mean()
    reviews = [reviewed(result, data.labels, 40, seed, measuring=False) for seed in range(40)]
    assert all(review.learnt_from for review in reviews)
    assert np.mean([review.precision.low <= precision <= review.precision.high for review in reviews]) >= 0.9


def test_the_queue_turns_toward_the_kind_of_row_that_was_confirmed():
    rng = np.random.default_rng(0)
    harmless, wanted = rng.normal([9, 0], 1, (30, 2)), rng.normal([0, 6], 1, (30, 2))
    result = adlab.run(np.vstack([rng.normal(size=(900, 2)), harmless, wanted]), detector="gaussian")
    truth = (np.arange(960) >= 930) * 1
    marks = list(reviewed(result, truth, 30, 0, measuring=False).marks)
    assert truth[marks].sum() > truth[np.argsort(-result.scores)[:30]].sum() + 4
