"""Stretches of time in which a log has no rows."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Flags, Floats, Ints
from adlab.core.wording import count
from adlab.series.event_table import time_texts
from adlab.series.rows import PlacedRows
from adlab.series.timeline import DAY, Timeline

FEWEST_STEPS, FEWEST_UNEVEN_STEPS = 6, 30
MOST_PAUSES, MOST_NAMED = 2000, 3
HOUR = 3600


@dataclass(frozen=True)
class Gaps:
    """Holds the gaps of a log, the longest first. Routine pauses, such as every night, are only counted.

    Each gap runs from the last row before it to the first row after it.
    """

    spans: list[dict[str, str | float]]
    routine: int = 0

    @property
    def in_order(self) -> list[dict[str, str | float]]:
        return sorted(self.spans, key=lambda span: span["start"])

    @property
    def notes(self) -> list[str]:
        named = "; ".join(f"from {short(span['start'])} to {short(span['end'])}" for span in self.spans[:MOST_NAMED])
        notes = []
        if len(self.spans) == 1:
            notes.append(f"There is a gap without rows {named}.")
        elif self.spans:
            which = f". The {MOST_NAMED} longest are" if len(self.spans) > MOST_NAMED else ":"
            notes.append(f"There are {len(self.spans):,} gaps without rows{which} {named}.")
        if self.routine:
            notes.append(f"The log has {count(self.routine, 'routine pause')}, such as every night or weekend.")
        return notes


def short(time: str | float) -> str:
    return time.removesuffix(":00") if isinstance(time, str) else f"{time:.12g}"


def pauses_in(timeline: Timeline) -> tuple[Ints, Floats]:
    """Returns the places after which a gap begins, and the time from every place to the next."""
    lengths = np.where(np.diff(timeline.units) == 0, np.diff(timeline.seconds), 0)
    is_regular = np.mean(np.isclose(lengths, timeline.step, rtol=0.5)) > 0.8
    return np.flatnonzero(lengths >= (FEWEST_STEPS if is_regular else FEWEST_UNEVEN_STEPS) * timeline.step), lengths


def gaps_in(rows: PlacedRows) -> Gaps:
    timeline = rows.timeline
    places, lengths = pauses_in(timeline)
    # A gap that several series share is one gap.
    _, firsts = np.unique(np.column_stack([timeline.seconds[places], lengths[places]]), axis=0, return_index=True)
    places = places[firsts][np.argsort(-lengths[places[firsts]], kind="stable")]
    is_routine = np.zeros(len(places), bool)
    if timeline.is_dated and len(places):
        is_routine = _is_routine(rows.clock_seconds[timeline.order[places]], lengths[places])
    starts, ends = (time_texts(rows, timeline.order[places[~is_routine] + side]) for side in (0, 1))
    return Gaps([{"start": start, "end": end} for start, end in zip(starts, ends, strict=True)], int(is_routine.sum()))


def _is_routine(starts: Floats, lengths: Floats) -> Flags:
    """Marks the routine pauses: those that recur at the same time and length on many of the days or weeks."""
    others = np.unique(np.linspace(0, len(starts) - 1, MOST_PAUSES).astype(int))
    is_routine = np.zeros(len(starts), bool)
    for pause, (start, length) in enumerate(zip(starts, lengths, strict=True)):
        apart = (starts[others] - start)[np.abs(lengths[others] - length) <= 0.15 * length]
        for period, fewest in ((DAY, 3), (7 * DAY, 2)):
            turns = np.round(apart / period)
            repeats = len(np.unique(turns[np.abs(apart - turns * period) <= min(HOUR, length / 2)]))
            expected = np.ptp(starts[others]) / period * len(others) / len(starts)
            is_routine[pause] |= repeats >= max(fewest, expected / 4)
    return is_routine
