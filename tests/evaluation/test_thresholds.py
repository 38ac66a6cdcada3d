import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import adlab
from adlab.core.scale import DENSITY, SCORE, flagged
from adlab.evaluation.costs import Costs, workload
from adlab.evaluation.metrics import Counts
from adlab.evaluation.rules import RULES
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence


@st.composite
def tied_scores(draw):
    rows = draw(st.lists(st.tuples(st.integers(-5, 8), st.integers(0, 1)), max_size=40))
    scores, labels = np.array([*rows, (draw(st.integers(-5, 8)), 0), (draw(st.integers(-5, 8)), 1)]).T
    return scores / 3, labels


def flags_by(rule, scores, labels, scale=SCORE, costs=None, **params):
    evidence = Evidence(Sweep.of(scores, labels), True, scores, scale, costs or Costs())
    return flagged(scores, RULES[rule].build(evidence, **RULES[rule].complete(params)).score)


def every_choice(scores):
    return [scores > line for line in [-np.inf, *scores]]


@given(tied_scores())
def test_counts_and_areas_equal_scikit_learns(case):
    scores, labels = case
    sweep = Sweep.of(scores, labels)
    _, fp, _, tp, distinct = metrics.confusion_matrix_at_thresholds(labels, scores)
    assert np.array_equal([sweep.fp[1:], sweep.tp[1:], sweep.scores], [fp, tp, distinct])
    assert sweep.roc_auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert sweep.average_precision == pytest.approx(metrics.average_precision_score(labels, scores))


@given(tied_scores(), st.sampled_from([SCORE, DENSITY]))
def test_best_f1_and_fewest_errors_equal_a_brute_force_search(case, scale):
    scores, labels = case
    best = max(metrics.f1_score(labels, flags) for flags in every_choice(scores))
    assert Counts.of(flags_by("best-f1", scores, labels, scale), labels).f1 == pytest.approx(best)
    fewest = min(np.sum(flags != labels) for flags in every_choice(scores))
    assert np.sum(flags_by("fewest-errors", scores, labels, scale) != labels) == fewest


@given(tied_scores(), st.floats(0, 100), st.floats(0, 100), st.none() | st.floats(0.001, 0.9))
def test_lowest_cost_equals_a_brute_force_search(case, miss, false_alarm, prevalence):
    scores, labels = case
    share = prevalence or labels.mean()

    def cost(flags):
        return share * miss * np.mean(~flags[labels == 1]) + (1 - share) * false_alarm * np.mean(flags[labels == 0])

    chosen = flags_by(
        "lowest-cost", scores, labels, costs=Costs(miss=miss, false_alarm=false_alarm, prevalence=prevalence)
    )
    assert cost(chosen) == pytest.approx(min(map(cost, every_choice(scores))), abs=1e-9)


@given(tied_scores(), st.integers(0, 20), st.integers(0, 20), st.integers(0, 1000))
def test_cheapest_within_budget_equals_a_brute_force_search(case, miss, false_alarm, capacity):
    scores, labels = case

    def cost_then_alerts(flags):
        return miss * np.sum(~flags[labels == 1]) + false_alarm * np.sum(flags[labels == 0]), flags.sum()

    affordable = [flags for flags in every_choice(scores) if 1000 * flags.sum() <= capacity * len(flags)]
    costs = Costs(miss=miss, false_alarm=false_alarm, capacity=capacity)
    chosen = flags_by("cheapest-within-budget", scores, labels, costs=costs)
    assert cost_then_alerts(chosen) == min(map(cost_then_alerts, affordable))


@given(tied_scores(), st.floats(0.01, 1))
def test_targets_and_budgets_are_kept(case, target):
    scores, labels = case
    reaching = [flags.sum() for flags in every_choice(scores) if flags[labels == 1].mean() >= target]
    assert flags_by("target-recall", scores, labels, target=target).sum() == min(reaching)
    precise = [
        flags[labels == 1].sum() for flags in every_choice(scores) if flags.any() and labels[flags].mean() >= target
    ]
    assert not precise or flags_by("target-precision", scores, labels, target=target)[labels == 1].sum() == max(precise)
    assert flags_by("within-budget", scores, labels, costs=Costs(capacity=1000 * target)).mean() <= target + 1e-9
    assert flags_by("alert-budget", scores, labels, alerts=5).sum() <= 5


def test_precision_falls_to_14_percent_at_1_percent_prevalence():
    work = workload(np.array(0.8), np.array(0.05), 0.35, Costs(prevalence=0.01))
    assert (work.false_alarms, work.misses) == pytest.approx((49.5, 2))
    assert round(1 - work.false_alarms / work.alerts, 2) == 0.14


def test_every_distinct_score_is_tried():
    X, labels = np.random.default_rng(0).normal(size=(1000, 20)), np.arange(1000) < 10
    X[labels] += 4
    table = np.column_stack([X, labels])
    assert adlab.run(table, label="21", steps="none", split="normal-only:validation=1").validation.f1 == 1


def test_ties_move_together():
    scores = np.repeat([0.0, 1.0], [80, 20])
    evidence = Evidence(Sweep.of(scores, 0 * scores), False, scores, SCORE, Costs())
    line = RULES["contamination"].build(evidence, share=0.1)
    assert flagged(scores, line.score).sum() == 20 and "20 of 100" in line.note


def test_label_free_rules_cut_where_worked_by_hand():
    scores = np.array([*range(1, 20), 100.0])
    for rule in ("robust-z", "tukey-fence", "largest-gap"):
        assert flags_by(rule, scores, 0 * scores).tolist() == [False] * 19 + [True]


def test_what_cannot_be_known_is_undefined():
    assert Counts(0, 0, 3, 5).precision is None and Counts(0, 2, 0, 5).recall is None
    assert Sweep.of(np.arange(3.0), np.zeros(3)).roc_auc is None


@pytest.mark.parametrize("text, score", [("1e-18", 18 * np.log(10)), ("1e-400", 400 * np.log(10)), (" 1 ", 0)])
def test_any_epsilon_can_be_typed(text, score):
    assert DENSITY.parse(text) == pytest.approx(score)
