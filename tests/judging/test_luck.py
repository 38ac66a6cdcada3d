"""In simulation, each claim is made by luck in at most 5% of trials, and a real lead is found.

`pytest -s` prints the rates.
"""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import binom, norm

from adlab.evaluation.metrics import Counts, counts_by_stretch, intervals
from adlab.evaluation.sweep import Sweep
from adlab.judging.chance import p_of_chance
from adlab.judging.levels import LEVEL, RECIPES_TRIED, level_for_a_lead
from adlab.judging.paired import PairedFlags, by_roc_auc, placements
from adlab.series.stretches import Stretches
from adlab.series.timeline import Timeline

TRIALS = [15, pytest.param(150, marks=pytest.mark.slow)]


class Table:
    def __init__(self, rows, anomalies):
        self.size, self.anomalies = rows, anomalies

    def draw(self, rng):
        self.anomalous = rng.permutation(self.size) < rng.choice(self.anomalies)

    def noise(self, rng):
        return rng.normal(size=self.size)

    def stretches(self, scores):
        return None


class Series:
    """Smooth noise, with incidents at random times. `kept` is the share of normal rows and of anomalies judged."""

    def __init__(self, rows, incidents, lengths, smoothness, kept=(1, 1)):
        self.size, self.incidents, self.lengths, self.smoothness, self.kept = rows, incidents, lengths, smoothness, kept
        self.timeline = Timeline(pd.Series(np.arange(rows)), None)

    def draw(self, rng):
        labels = np.zeros(self.size, int)
        for start in rng.integers(self.size, size=rng.choice(self.incidents)):
            labels[np.arange(start, start + rng.integers(*self.lengths)) % self.size] = 1
        self.rows = np.flatnonzero(rng.random(self.size) < np.take(self.kept, labels))
        self.labels, self.anomalous = labels, labels[self.rows] == 1

    def stretches(self, scores):
        of_every_row = np.zeros(self.size)
        of_every_row[self.rows] = scores
        return Stretches.of(self.timeline, self.labels, of_every_row, self.rows)

    def noise(self, rng):
        shocks = rng.normal(size=self.size)
        shocks[1:] *= np.sqrt(1 - self.smoothness**2)
        return lfilter([1], [1, -self.smoothness], shocks)[self.rows]


WORLDS = {
    "independent rows": Table(500, [50]),
    "2 to 5 anomalies": Table(200, [2, 3, 4, 5]),
    "6 to 12 anomalies": Table(200, range(6, 13)),
    "series, 1 to 4 incidents": Series(1000, [1, 2, 3, 4], (20, 40), 0.98),
    "series, 10 incidents": Series(2000, [10], (10, 30), 0.95),
    "series, uneven incidents": Series(2000, [8], (1, 100), 0.98),
    "series, very smooth": Series(2000, [20], (5, 15), 0.998),
    "series, shuffled split": Series(4000, [8], (20, 40), 0.95, kept=(0.25, 0.5)),
}


def by_chance(ours, world):
    return p_of_chance(ours, world.anomalous, world.stretches(ours))


def by_ranking(ours, theirs, world):
    gaps = placements(ours, world.anomalous) - placements(theirs, world.anomalous)
    return by_roc_auc(gaps, world.anomalous, world.stretches(ours))


def by_flags(ours, threshold, their_flags, world):
    return PairedFlags(ours > threshold, their_flags, world.anomalous, world.stretches(ours)).by_f1()


def as_good_as_flagging_everything(noise, odd):
    """Scores that, above 0, have a recall of 0.4 and the F1 of flagging everything."""
    share, recall = odd.mean(), 0.4
    false_alarm_rate = (recall - share) / (1 - share)
    return noise + np.where(odd, norm.ppf(recall), norm.ppf(false_alarm_rate))


def assert_rare(name, events, trials):
    """Fails if a rate of 5% would give so many less than once in 1,000 times."""
    print(f"\n{name}:", ", ".join(f"{event} {times / trials:.1%}" for event, times in events.items()))
    assert {event: times for event, times in events.items() if times > binom.isf(0.001, trials, 0.05)} == {}


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("name", WORLDS)
def test_no_claim_is_made_by_luck_in_more_than_5_percent(name, trials):
    rng, world, claims = np.random.default_rng(0), WORLDS[name], Counter()
    for _ in range(trials):
        world.draw(rng)
        one, other, odd = world.noise(rng), world.noise(rng), world.anomalous
        claims["chance"] += by_chance(one, world) < LEVEL
        claims["chance, tied scores"] += by_chance(1.0 * (one > 1.6), world) < LEVEL
        leads = {
            "random column": by_ranking(one, other, world),
            "equally good column": by_ranking(one + odd, other + odd, world),
            "two-valued column": by_ranking(1.0 * (one + odd > 0.5), 1.0 * (other + odd > 0.5), world),
            "random rule": by_flags(one, 1, other > 1, world),
            "equally good rule": by_flags(one + 2 * odd, 2, other + 2 * odd > 2, world),
            "everything": by_flags(as_good_as_flagging_everything(one, odd), 0, np.ones(len(odd), bool), world),
        }
        for rival, lead in leads.items():
            claims[f"better than {rival}"] += lead.standing(LEVEL, LEVEL) == "better"
            claims[f"worse than {rival}"] += lead.standing(LEVEL, LEVEL) == "worse"
    assert_rare(name, claims, trials)


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("name", ["independent rows", "2 to 5 anomalies", "series, 10 incidents"])
def test_the_best_of_autos_recipes_with_a_tuned_threshold_is_no_luckier(name, trials):
    rng, world, claims, level = np.random.default_rng(0), WORLDS[name], Counter(), level_for_a_lead("validation")
    for _ in range(trials):
        world.draw(rng)
        odd, rival = world.anomalous, world.noise(rng)
        best = max((world.noise(rng) for _ in range(RECIPES_TRIED)), key=lambda scores: scores[odd].mean())
        sweep = Sweep.of(best, odd)
        threshold = sweep.gap(sweep.f1.argmax())[0]
        claims["chance"] += by_chance(best, world) < level
        claims["column"] += by_ranking(best, rival, world).p_better < level
        claims["rule"] += by_flags(best, threshold, rival > 0, world).p_better < level
        claims["everything"] += by_flags(best, threshold, np.ones(len(odd), bool), world).p_better < level
    assert_rare(f"tuned, {name}", claims, trials)


@pytest.mark.parametrize("trials", [20, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["independent rows", "6 to 12 anomalies", "series, 10 incidents"])
def test_a_real_lead_is_found(name, trials):
    rng, world, found = np.random.default_rng(0), WORLDS[name], Counter()
    for _ in range(trials):
        world.draw(rng)
        good, blind = world.noise(rng) + 4 * world.anomalous, world.noise(rng)
        found["chance"] += by_chance(good, world) < LEVEL
        found["column"] += by_ranking(good, blind, world).p_better < LEVEL
        found["rule"] += by_flags(good, 2.5, blind > 1, world).p_better < LEVEL
        found["everything"] += by_flags(good, 2.5, np.ones(len(good), bool), world).p_better < LEVEL
        found["worse than column"] += by_ranking(blind, good, world).p_worse < LEVEL
        found["worse than rule"] += by_flags(blind, 1, good > 2.5, world).p_worse < LEVEL
    print(f"\npower, {name}:", ", ".join(f"{claim} {times / trials:.0%}" for claim, times in found.items()))
    assert min(found.values()) >= 0.85 * trials


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("name", [name for name in WORLDS if name.startswith("series")])
def test_intervals_cover_the_truth_on_a_series(name, trials):
    rng, world, misses = np.random.default_rng(0), WORLDS[name], Counter()
    recall, false_alarm_rate = norm.sf(1.5 - 2), norm.sf(1.5)
    for _ in range(trials):
        world.draw(rng)
        rows, odd, flags = world.rows, world.anomalous, np.zeros(world.size, bool)
        scores = world.noise(rng) + 2 * odd
        flags[rows] = scores > 1.5
        tp, fp = recall * odd.sum(), false_alarm_rate * np.sum(~odd)
        truth = {"precision": tp / (tp + fp), "recall": recall, "f1": 2 * tp / (tp + fp + odd.sum())}
        truth["false_alarm_rate"] = false_alarm_rate
        found = intervals(Counts.of(flags[rows], odd), counts_by_stretch(flags, world.stretches(scores)))
        for figure, (low, high) in found.items():
            misses[figure] += not low <= truth[figure] <= high
    assert_rare(f"missed by the interval, {name}", misses, trials)
