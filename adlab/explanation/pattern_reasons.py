"""Why a row of a series is odd, with numbers that stand in the file or follow from it in the column's own unit."""

import math

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import count
from adlab.detectors.patterns import points
from adlab.detectors.patterns.machine import Part
from adlab.detectors.patterns.windows import Windows
from adlab.experiment.pattern_fit import Judged, PatternFit
from adlab.explanation.reasons import Explainer, OtherRows, Reason
from adlab.series.timeline import DAY

ORDINARY = 0.5  # A row whose own oddity is below this has nothing to explain.
NEAR_AN_ODDITY = 0.35  # of the score
RARE = (0.02, 0.98)


class PatternExplainer(Explainer):
    fit: PatternFit

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        judged, reasons = self.fit.judged(new.data if new else None), []
        for row in rows:
            finding = _Finding(judged, row)
            sentence, kind = finding.in_words()
            parts = np.array([name == finding.name for name in self.names], float)
            reasons.append(Reason(f"{sentence}.", kind, np.argsort(-parts, kind="stable"), parts))
        return reasons


class _Finding:
    """One row's strongest oddity. It reads only the rows around that row."""

    def __init__(self, judged: Judged, row: int) -> None:
        found, self._settings = judged.findings, judged.patterns.settings
        self.name, self._part = judged.patterns.names[found.signal[row]], Part(found.part[row])
        self._own, self._score, self._width = found.own[row], found.scores[row], int(found.width[row])
        self._machine, log, place = judged.place_of(row)
        first = max(log.first[place], place - self._settings.longest)
        self._log, self._place = log.between(first, min(log.last[place], place + self._settings.longest)), place - first
        self._whole_log, self._whole_place = log, place
        group = judged.table.group
        self._subject = self.name if group is None else f"{self.name} of {group.name} {group.iloc[row]}"

    def in_words(self) -> tuple[str, str]:
        """A sentence, and the kind of alert."""
        self._signal = next((each for each in self._machine.signals if each.name == self.name), None)  # type: ignore[assignment]
        self._values = self._log.values(self.name)
        if np.isnan(self._values[self._place]):
            return f"{self._subject} was missing", "No single cause"
        if self._signal is None or self._own < ORDINARY:
            nearby = ", but it lies near an odd stretch" if self._score > NEAR_AN_ODDITY else ""
            kind = "Near an odd stretch" if nearby else "No single cause"
            return f"{self._subject} was {_exact(self._values[self._place])}, which is ordinary{nearby}", kind
        self._quantity, self._expected = self._signal.quantity(self._log), self._signal.expected(self._log)
        ways = {Part.SPIKE: self._spike, Part.STUCK: self._stuck, Part.APART: self._apart, Part.WINDOW: self._window}
        return ways[self._part]()

    @property
    def _is_outside_band(self) -> bool:
        low, high = self._signal.band
        margin = (high - low) / 10
        return not low - margin <= self._signal.rests(self._log)[self._place] <= high + margin

    def _against(self, usual: float, comparison: str) -> tuple[str, str]:
        """The row's own value, and then the `comparison`, in which {} stands for the usual value."""
        place, name = self._place, self._subject
        value, before = self._values[place], self._values[place - 1]
        kind = f"{'High' if self._quantity[place] > usual else 'Low'} {self.name}"
        if self._signal.kind == "angle":
            turn = _exact(abs(self._quantity[place]))
            return f"{name} turned by {turn}, from {_exact(before)} to {_exact(value)}", f"{self.name} turns suddenly"
        if self._signal.kind != "total":
            return f"{name} was {_exact(value)}{self._when}; {comparison.format(_about(usual, value))}", kind
        usual *= (self._log.seconds[place] - self._log.seconds[place - 1]) / self._log.step
        moved = f"rose by {_exact(value - before)} in one row" if value > before else f"stood still at {_exact(value)}"
        return f"{name} {moved}{self._when}; {comparison.format(f'a rise of {_about(usual, value - before)}')}", kind

    @property
    def _when(self) -> str:
        """As much of the row's time as its expected value depends on."""
        kinds = {cycle.kind for cycle in self._signal.cycles} - {"found"}
        if not kinds or self._log.clock is None:
            return ""
        moment = pd.Timestamp(self._log.clock[self._place], unit="s")
        day = f" on {moment.day_name()}" if kinds & {"week", "working day"} else ""
        of_month = f"{',' if day else ' on'} day {moment.day} of the month" if "month" in kinds else ""
        return day + of_month + (f" at {moment:%H:%M}" if self._log.step < DAY else "")

    def _level(self) -> tuple[str, str]:
        return self._against(self._expected[self._place], "{} is usual then" if self._signal.cycles else "{} is usual")

    def _spike(self) -> tuple[str, str]:
        if self._signal.kind != "level" or (self._signal.cycles and self._is_outside_band):
            return self._level()
        rests = self._quantity - self._expected
        around = points.local_median(rests, self._log, self._settings.has_hindsight)[self._place]
        rows = "around" if self._settings.has_hindsight else "before"
        return self._against(self._expected[self._place] + around, f"the rows {rows} it suggest {{}}")

    def _apart(self) -> tuple[str, str]:
        machine = self._machine
        assert machine.together
        column = [machine.signals[number].name for number in machine.steady].index(self.name)
        error = machine.together.errors(machine.steady_rests(self._log), column)[self._place]
        usual = self._quantity[self._place] - error * self._signal.spread
        return self._against(usual, "the other signals suggest {}")[0], f"{self.name} apart from the others"

    def _stuck(self) -> tuple[str, str]:
        whole = self._whole_log
        first, last = points.equal_runs(self._signal.quantity(whole), whole)
        end = last[self._whole_place] if self._settings.has_hindsight else self._whole_place
        rows, change = count(int(end - first[self._whole_place]) + 1, "row"), self._quantity[self._place]
        if self._signal.kind in ("total", "angle") and change:
            return f"{self._subject} changed at exactly the same rate for {rows}", f"{self.name} is stuck"
        return f"{self._subject} stood still at {_exact(self._values[self._place])} for {rows}", f"{self.name} is stuck"

    def _window(self) -> tuple[str, str]:
        if self._is_outside_band:
            return self._level()
        ahead = self._width // 2 if self._settings.has_hindsight else 0
        end = int(np.clip(self._place + ahead, min(self._width, len(self._log)) - 1, len(self._log) - 1))
        values = self._values[max(0, end - self._width + 1) : end + 1]
        rows = f"the {len(values)} rows {'around' if ahead else 'up to'} this one"
        moved = f"Over {rows}, {self._subject} lay between {_exact(np.nanmin(values))} and {_exact(np.nanmax(values))}"
        how, kind = self._character(end) if len(values) == self._width else _OTHER_SHAPE
        return f"{moved}, and {how}", kind.format(self.name)

    def _character(self, end: int) -> tuple[str, str]:
        width = next(each for each in self._signal.widths if each.rows == self._width)
        rests = pd.Series(self._signal.rests(self._log)).ffill().fillna(0).to_numpy()
        own = (
            Windows.ending_at(np.array([end]), self._width, rests, self._log).statistics - width.centre
        ) / width.spread
        least, greatest = np.quantile(width.references.statistics, RARE, axis=1)
        beyond: Floats = np.ravel([least - own[:, 0], own[:, 0] - greatest], "F")
        index = max(_CHARACTERS, key=lambda each: beyond[each])
        return _CHARACTERS[index] if beyond[index] > 0 else _OTHER_SHAPE


# By twice the statistic's place, and one more for its high side.
_CHARACTERS = {
    0: ("was lower than usual", "Low {}"),
    1: ("was higher than usual", "High {}"),
    2: ("was steadier than usual", "{} is too steady"),
    3: ("varied more than usual", "{} is restless"),
    8: ("was smoother than usual", "{} is too steady"),
    9: ("jumped about more than usual", "{} is restless"),
}
_OTHER_SHAPE = "took a course that it seldom takes", "{} has an odd shape"


def _exact(value: float) -> str:
    """As in the file, which `quantity` would round to a whole number if it is large."""
    return f"{value + 0.0:,.10g}"


def _about(usual: float, value: float) -> str:
    """With the digits that its distance from the value calls for."""
    decimals = 1 - math.floor(math.log10(abs(value - usual) or 1))
    return f"about {_exact(round(usual, decimals))}"
