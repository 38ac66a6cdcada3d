"""Every number in a reason is checked against the table with pandas alone. A sentence of unknown form fails."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.explanation.explainers import explainer_for
from adlab.studies.features import column_profiles

NUMBER = r"(-?\d[\d,]*(?:\.\d+)?)"
STEPS = ["within-group", "usual-for-time", "windows"]
RECIPES = [",".join([*chosen, "standard"]) for size in (1, 2, 3) for chosen in combinations(STEPS, size)]
HOURS, TRAINING_ROWS = 720, 1200
SIZES = {"a": 10, "b": 300}


def pumps(seed):
    """Two pumps of different sizes, with spikes, a stuck stretch, a restless one and missing cells."""
    rng, tables = np.random.default_rng(seed), []
    times = pd.date_range("2024-03-01", periods=HOURS, freq="h")
    for pump, size in SIZES.items():
        flow = size * (3 + np.sin(times.hour.to_numpy() / 24 * 2 * np.pi) + rng.normal(0, 0.05, HOURS))
        heat, rises, turns = rng.normal(-20, 1, HOURS), rng.normal(5, 0.3, HOURS), rng.normal(11, 1, HOURS)
        for signal, factors in ((flow, [0.2, 3]), (heat, [-1, 2]), (rises, [0, 6]), (turns, [-6, 9])):
            signal[[*rng.integers(5, 600, 2), *rng.integers(600, HOURS, 2)]] *= factors * 2
        stuck, restless = rng.integers(50, HOURS - 50, 2)
        heat[stuck : stuck + 30] = heat[stuck]
        flow[restless : restless + 30] += size * rng.normal(0, 0.2, 30)
        rises[stuck // 2 : stuck // 2 + 30] *= 1.1
        total = np.cumsum(rises)
        total[400:] -= total[399]
        signals = pd.DataFrame({"Flow": flow, "Heat": heat, "Meter": total, "Angle": np.cumsum(turns) % 360}).round(2)
        tables.append(signals.mask(rng.random(signals.shape) < 0.005).assign(Time=times, Pump=pump))
    return pd.concat(tables).sort_values("Time", kind="stable", ignore_index=True)


class Check:
    """Each method takes the numbers of one phrase, and says whether the table bears them out."""

    def __init__(self, table, row, sentence, by_pump):
        self.sentence, self.time, self.pump = sentence, table["Time"][row], table["Pump"][row]
        self.name = re.search("Flow|Heat|Meter|Angle", sentence)[0]
        own = table[table["Pump"] == self.pump]
        self.values, self.place = own[self.name].to_numpy(), own.index.get_loc(row)
        self.value, self.before = self.values[self.place], self.values[self.place - 1]
        self.peers = (own if by_pump else table).loc[: TRAINING_ROWS - 1]
        self.hours = [self.time.hour]

    def was(self, value):
        return value == self.value

    def moved(self, verb, before, value):
        return (before, value) == (self.before, self.value) and (verb == "rose") == (value > before)

    def turned(self, turn, before, value):
        shortest = min((value - before) % 360, (before - value) % 360)
        return (before, value) == (self.before, self.value) and turn == pytest.approx(shortest)

    def last(self, rows):
        return self.values[self.place - int(rows) + 1 : self.place + 1]

    def averaged(self, rows, mean):
        self.hours = [(self.time.hour - back) % 24 for back in range(int(rows))]
        return mean == pytest.approx(np.nanmean(self.last(rows)), rel=0.05)

    def lay(self, rows, least, most):
        return (least, most) == (np.nanmin(self.last(rows)), np.nanmax(self.last(rows)))

    def lay_around(self, rows, least, most):
        rows = int(rows)
        windows = [self.values[first : first + rows] for first in range(max(0, self.place - rows + 1), self.place + 1)]
        return any((least, most) == (np.nanmin(window), np.nanmax(window)) for window in windows)

    def stuck_last(self, value, rows):
        return (self.last(rows) == value).all()

    def stuck(self, value, rows):
        runs = np.cumsum(np.diff(self.values, prepend=np.nan) != 0)
        return value == self.value and rows == np.sum(runs == runs[self.place])

    def day(self, day):
        return day == self.time.day_name()

    def hour(self, hour):
        return hour == self.time.hour

    def rise(self, rise):
        return rise == pytest.approx(5, rel=0.15)

    def usual(self, usual, hours=None):
        """A usual value is an estimate. It must lie among the values that such rows really have."""
        peers = self.peers
        if "then" in self.sentence or "suggest" in self.sentence:
            peers = peers[peers["Time"].dt.hour.isin(hours or self.hours)]
        margin = 0.06 * abs(usual)
        return peers[self.name].quantile(0.1) - margin <= usual <= peers[self.name].quantile(0.9) + margin

    def course(self, before, after):
        return self.usual(before, [(self.time.hour - 1) % 24]) and self.usual(after)

    def nearby(self, suggested):
        near = self.values[max(0, self.place - 3) : self.place + 4]
        return np.nanmin(near) <= suggested <= np.nanmax(near) or self.usual(suggested)


PHRASES = {
    Check.turned: "turned by #, from # to #",
    Check.moved: "(rose|fell) from # to #",
    Check.averaged: r"last # rows, \w+ averaged about #",
    Check.lay: r"last # rows, [\w ]+ lay between # and #",
    Check.lay_around: r"the # rows (?:around|up to) this one, [\w ]+ lay between # and #",
    Check.stuck_last: "stuck at # for the last # rows",
    Check.stuck: "stuck at # for # rows",
    Check.was: "(?:was|stayed at) #",
    Check.day: r"on (\w+day)",
    Check.hour: "at #:00",
    Check.rise: "a rise of about #",
    Check.course: "goes from about # to about #",
    Check.nearby: "it suggest about #",
    Check.usual: "about #",
}


def checked(table, row, sentence, by_pump):
    """The names of the checks that the sentence passed."""
    check, left, passed = Check(table, row, sentence, by_pump), sentence, set()
    for method, phrase in PHRASES.items():
        if found := re.search(phrase.replace("#", NUMBER), left):
            parts = [part if part.isalpha() else float(part.replace(",", "")) for part in found.groups()]
            assert method(check, *parts), (method.__name__, row, sentence)
            left = left.replace(found[0], "")
            passed.add(method.__name__)
    assert not re.search(r"\d", left), sentence
    assert ("was missing" in sentence) <= np.isnan(check.value)
    assert set(re.findall(r"Pump (\w)\b", sentence)) <= {check.pump}
    return passed


def checks_on_old_and_new_rows(table, result, by_pump):
    rows = np.argsort(-result.scores)[:120]
    reasons = explainer_for(result.fit).of_rows(rows)
    sentences = {row: reason.sentence for row, reason in zip(rows, reasons, strict=True)}
    new = adlab.scored_rows(result, table[TRAINING_ROWS:].reset_index(drop=True))
    assert new["flagged"].any()
    # New data adds a second sentence about values that no training row has.
    told = new["reason"][new["flagged"]].str.split(r"(?<=\.) ", regex=True).str[0]
    sentences |= {TRAINING_ROWS + row: sentence for row, sentence in told.items()}
    assert not any(re.search(r"over \d|less the usual", reason.kind) for reason in reasons)
    passed = set()
    for row, sentence in sentences.items():
        seen = table[:TRAINING_ROWS] if row < TRAINING_ROWS else table  # a stuck run may go on in the new rows
        passed |= checked(seen, row, sentence, by_pump)
    return passed


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 11])
def test_every_number_from_patterns_is_in_the_file(seed):
    table = pumps(seed)
    data = adlab.load(table[:TRAINING_ROWS], roles={"Pump": "group"})
    data = replace(data, kinds={"Meter": "total", "Angle": "angle"})
    passed = checks_on_old_and_new_rows(table, adlab.run(data, detector="patterns"), by_pump=True)
    assert passed >= {"was", "moved", "rise", "turned", "usual"}


@pytest.mark.slow
@pytest.mark.parametrize("seed, steps", list(enumerate(RECIPES)))
def test_every_number_from_the_older_steps_is_in_the_file(seed, steps):
    table = pumps(seed).drop(columns=["Meter", "Angle"])
    result = adlab.run(adlab.load(table[:TRAINING_ROWS], roles={"Pump": "group"}), steps=steps, detector="gaussian")
    passed = checks_on_old_and_new_rows(table, result, by_pump="within-group" in steps)
    assert passed >= ({"moved", "usual"} if "windows" in steps else {"was", "usual"})
    assert [profile.name for profile in column_profiles(result.fit.prepared, False)] == list(result.data.features)


def test_a_card_is_told_its_own_usual_amount_and_a_new_card_has_none():
    rng = np.random.default_rng(0)
    amounts = np.repeat(rng.lognormal(3, 1, 40), 21) * rng.lognormal(0, 0.1, 840)
    table = pd.DataFrame({"Card": np.repeat(4000 + np.arange(40), 21), "Amount": amounts.round(2)})
    table.loc[:20, "Amount"] = [128, *[10, 11, 11, 12] * 5]
    result = adlab.run(table, within="Card")
    assert adlab.explain(result, 0) == "Amount was 128; about 11 is usual for Card 4000."
    new = adlab.scored_rows(result, pd.DataFrame({"Card": [9999], "Amount": [1e9]}))
    assert new["reason"][0].startswith("Amount was 1,000,000,000. Card 9999 is new, so it has no usual Amount;")


def test_a_small_rise_where_a_large_one_is_usual_is_not_called_a_fall():
    times = pd.date_range("2024-01-01", periods=24 * 14, freq="h")
    gas = np.where(times.hour >= 8, 338.0, 27.0) + np.random.default_rng(0).integers(-1, 2, len(times))
    gas[[247, 248]] = 27, 50
    result = adlab.run(pd.DataFrame({"Time": times, "Gas": gas}), steps="usual-for-time,windows,standard")
    assert re.match(r"Gas (rose from 27 to 50|was 50) at 08:00; .*about 340", adlab.explain(result, 248))
