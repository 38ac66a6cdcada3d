"""Why a row of a series is odd, with numbers that stand in the file or follow from it in the column's own unit."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Ints
from adlab.datasets.words import Words
from adlab.detectors.patterns import points
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.machine import Machine, OddityKind
from adlab.detectors.patterns.signal import Signal
from adlab.experiment.pattern_fit import Judged, PatternFit
from adlab.explanation.quoting import (
    NO_SINGLE_CAUSE,
    Told,
    about,
    exact,
    group_in_words,
    high_or_low,
    lay_between,
    moved,
)
from adlab.explanation.reasons import Explainer, OtherRows, Reason
from adlab.explanation.window_character import character
from adlab.series.timeline import DAY

ORDINARY = 0.5  # A row whose own oddity is below this has nothing to explain.
NEAR_AN_ODDITY = 0.35  # of the score


class PatternExplainer(Explainer):
    fit: PatternFit

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        judged = self.fit.judged(new.data if new else None)
        runs = _EqualRuns()
        return [self._reason_in_time(judged, row, runs) for row in rows]

    def _reason_in_time(self, judged: Judged, row: int, runs: "_EqualRuns") -> Reason:
        name = judged.patterns.names[judged.findings.signal[row]]
        sentence, kind = _told(judged, row, name, runs, self.words)
        parts = np.array([each == name for each in self.names], float)
        return Reason(f"{sentence}.", kind, np.argsort(-parts, kind="stable"), parts)


class _EqualRuns:
    """A run of equal values can be as long as its series. So each signal's runs are found once, for all reasons."""

    def __init__(self) -> None:
        self._found: dict[tuple[int, str, bool], tuple[Ints, Ints]] = {}

    def around(self, place: int, signal: Signal, log: Log, of_rate: bool) -> tuple[int, int]:
        key = id(log), signal.name, of_rate
        if key not in self._found:
            self._found[key] = points.equal_runs(signal.quantity(log) if of_rate else log.values(signal.name), log)
        first, last = self._found[key]
        return int(first[place]), int(last[place])


def signal_named(machine: Machine, name: str) -> Signal | None:
    """The machine's signal of this name. None if its training rows had no value of it."""
    return next((signal for signal in machine.signals if signal.name == name), None)


def _told(judged: Judged, row: int, name: str, runs: _EqualRuns, words: Words) -> Told:
    found, group = judged.findings, group_in_words(judged.table.group, row)
    subject, value = f"{name} of {group}" if group else name, judged.table.features[name].iloc[row]
    if pd.isna(value):
        return Told(f"{subject} was missing", NO_SINGLE_CAUSE)
    signal = signal_named(judged.place_of(row)[0], name)
    if signal is None or found.own[row] < ORDINARY:
        ordinary = f"{subject} was {exact(value)}, which is ordinary"
        if found.scores[row] > NEAR_AN_ODDITY:
            return Told(f"{ordinary}, but it lies near an odd stretch", "Near an odd stretch")
        return Told(ordinary, NO_SINGLE_CAUSE)
    finding = _Finding(judged, row, signal, subject, words)
    match OddityKind(found.part[row]):
        case OddityKind.SPIKE:
            return finding.spike()
        case OddityKind.SCHEDULE:
            return finding.level()
        case OddityKind.STUCK:
            return finding.stuck(runs)
        case OddityKind.APART:
            return finding.apart()
        case _:
            return finding.window(int(found.width[row]))


class _Finding:
    """One row's strongest oddity. It reads only the rows around that row, so a long file costs no more."""

    def __init__(self, judged: Judged, row: int, signal: Signal, subject: str, words: Words) -> None:
        self._signal, self._name, self._subject, self._words = signal, signal.name, subject, words
        self._settings = judged.patterns.settings
        self._machine, self._whole_log, self._whole_place = judged.place_of(row)
        log, place, reach = self._whole_log, self._whole_place, self._settings.longest
        first = max(log.first[place], place - reach)
        self._log, self._place = log.between(first, min(log.last[place], place + reach)), place - first
        self._values, self._rests = self._log.values(signal.name), signal.rests(self._log)
        self._quantity, self._expected = signal.quantity(self._log), signal.expected(self._log)

    def spike(self) -> Told:
        if self._signal.kind in ("total", "angle") or (self._signal.cycles and self._is_outside_band):
            return self.level()
        has_hindsight = self._settings.has_hindsight
        around = points.local_median(self._quantity - self._expected, self._log, has_hindsight)[self._place]
        comparison = f"the {self._words.rows} {'around' if has_hindsight else 'before'} it suggest {{}}"
        return self._against(self._expected[self._place] + around, comparison)

    def apart(self) -> Told:
        machine = self._machine
        assert machine.together
        column = [machine.signals[number].name for number in machine.steady].index(self._name)
        error = machine.together.errors(machine.steady_rests(self._log), column)[self._place]
        usual = self._quantity[self._place] - error * self._signal.spread
        return Told(
            self._against(usual, "the other signals suggest {}").sentence, f"{self._name} apart from the others"
        )

    def stuck(self, runs: _EqualRuns) -> Told:
        is_moving = self._signal.kind in ("total", "angle") and bool(self._quantity[self._place])
        first, last = runs.around(self._whole_place, self._signal, self._whole_log, of_rate=is_moving)
        rows = self._words.count((last if self._settings.has_hindsight else self._whole_place) - first + 1)
        how = "changed at exactly the same rate" if is_moving else f"was stuck at {exact(self._values[self._place])}"
        return Told(f"{self._subject} {how} for {rows}", f"{self._name} is stuck")

    def window(self, width: int) -> Told:
        if self._is_outside_band:
            return self.level()
        ahead = width // 2 if self._settings.has_hindsight else 0
        end = int(np.clip(self._place + ahead, min(width, len(self._log)) - 1, len(self._log) - 1))
        values = self._values[max(0, end - width + 1) : end + 1]
        rows = f"the {len(values)} {self._words.rows} {'up to' if end == self._place else 'around'} this one"
        how, kind = character(self._signal, self._rests, self._log, end, width)
        return Told(f"Over {rows}, {self._subject} {lay_between(values)}, and {how}", kind)

    @property
    def _is_outside_band(self) -> bool:
        low, high = (end[self._place] for end in self._signal.usual_rests(self._log))
        rest, margin = self._rests[self._place], (high - low) / 10
        return bool(rest < low - margin or rest > high + margin)

    def level(self) -> Told:
        return self._against(self._expected[self._place], "{} is usual then" if self._when else "{} is usual")

    def _against(self, usual: float, comparison: str) -> Told:
        """What the file says, and then the `comparison`, in which {} stands for the usual value."""
        place, subject = self._place, self._subject
        value, quantity = self._values[place], self._quantity[place]
        if np.isnan(quantity - usual):  # such as a total that has just started again
            return Told(f"{subject} was {exact(value)}, in an odd stretch", "Near an odd stretch")
        kind = high_or_low(self._name, quantity, usual)
        if self._signal.kind not in ("total", "angle"):
            return Told(
                f"{subject} was {exact(value)}{self._when}; {comparison.replace('{}', about(usual, value))}", kind
            )
        before = self._values[place - 1]
        if self._signal.kind == "angle":
            turned = f"turned by {exact(round(abs(quantity), 9))}, from {exact(before)} to {exact(value)}"
            return Told(f"{subject} {turned}", f"{self._name} turns oddly")
        # The usual rise is for one usual step, and this row may have come later than that.
        steps = (self._log.seconds[place] - self._log.seconds[place - 1]) / self._log.step
        rise = f"a rise of {about(max(usual, 0) * steps, value - before)}"
        return Told(f"{subject} {moved(before, value)}{self._when}; {comparison.replace('{}', rise)}", kind)

    @property
    def _when(self) -> str:
        """As much of the row's time as its expected value depends on."""
        kinds = {cycle.kind for cycle in self._signal.cycles}
        if not kinds:
            return ""
        if kinds == {"found"} or self._log.clock is None:
            return " at this point of its cycle"
        moment = pd.Timestamp(self._log.clock[self._place], unit="s")
        day = f" on {moment.day_name()}" if kinds & {"week", "working day"} else ""
        of_month = f"{',' if day else ' on'} day {moment.day} of the month" if "month" in kinds else ""
        return day + of_month + (f" at {moment:%H:%M}" if self._log.step < DAY else "")
