"""The detector for series. It judges each row by its expected value, the windows over it, and the other signals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import Flags, Ints
from adlab.datasets.knowledge import Side
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.machine import Findings, Machine
from adlab.detectors.patterns.signal import LONGEST_FILL, Settings
from adlab.detectors.patterns.together import LASTING
from adlab.series.kinds import Kind
from adlab.series.rows import PlacedRows

ROWS_OF_ITS_OWN = 200  # A group with fewer training rows is judged by what all groups have in common.
MOST_SIGNALS_OF_THEIR_OWN = 400  # over all groups
LONGEST_HOLE = 64  # A shuffled split leaves short holes among the training rows, and a window may span those.
# A table beyond either size gets fewer windows.
MOST_CELLS_IN_FULL, MOST_SIGNALS_IN_FULL = 3_000_000, 60


@dataclass(frozen=True)
class Patterns:
    """All that the detector has learnt from the training rows.

    Each series, such as a machine, a sensor or a run, has patterns of its own.
    """

    settings: Settings
    names: list[str]
    own: dict[str, Machine]
    shared: Machine

    @classmethod
    def learn(
        cls,
        table: PlacedRows,
        trains: Flags,
        is_faulty: Flags,
        kinds: Mapping[str, Kind],
        sides: Mapping[str, Side],
        longest: int,
        hindsight: bool,
    ) -> "Patterns":
        """Learns the normal patterns of the table's signals.

        `trains` and `is_faulty` are by row. A row that is known to be faulty shows no normal pattern.
        """
        sizes = table.series_names[trains].value_counts()
        groups = list(sizes.index[sizes >= ROWS_OF_ITS_OWN]) if _has_several(table) else []
        groups = groups if len(groups) * len(kinds) <= MOST_SIGNALS_OF_THEIR_OWN else []
        is_large = (
            trains.sum() * len(kinds) > MOST_CELLS_IN_FULL or (len(groups) + 1) * len(kinds) > MOST_SIGNALS_IN_FULL
        )
        settings = Settings(longest, hindsight, *((2, 400) if is_large else (8, 1200)))
        places = _training_places(table, trains, is_faulty)
        places_of = _by_group(table, places)

        def learn_machine(its_places: Ints) -> Machine:
            log = Log.of(table, its_places)
            has_hole_before = np.diff(its_places, prepend=-1) > 1
            log.starts[has_hole_before] = True
            return Machine.learn(log, kinds, sides, settings)

        groups = [group for group in groups if group in places_of]
        shared, *own = progress.each(learn_machine, [places, *(places_of[group] for group in groups)])
        return cls(settings, list(kinds), dict(zip(groups, own, strict=True)), shared)

    @property
    def reach(self) -> int:
        """How many rows after it a row's score can depend on, with hindsight."""
        machines = (self.shared, *self.own.values())
        signals = [signal for machine in machines for signal in machine.signals]
        reaches = [self.settings.reach(width.rows) for signal in signals for width in signal.widths]
        return max([LASTING, *reaches, *(min(signal.stuck_reach, self.settings.longest) for signal in signals)])

    @property
    def hindsight(self) -> int:
        return self.reach if self.settings.has_hindsight else 0

    @property
    def memory(self) -> int:
        """How many rows before it a row's score can depend on."""
        return 2 * self.reach + LONGEST_FILL

    def logs(self, table: PlacedRows) -> Iterator[tuple[Machine, Log]]:
        places_of = _by_group(table, np.arange(len(table.features))) if self.own else {}
        parts = [(self.own[group], places) for group, places in places_of.items() if group in self.own]
        others = np.flatnonzero(~table.series_names.isin(list(self.own)).to_numpy()[table.timeline.order])
        for machine, places in [*parts, (self.shared, others)]:
            if len(places):
                yield machine, Log.of(table, places, (machine.step, machine.pause))

    def findings(self, table: PlacedRows) -> Findings:
        """The strongest oddity of each row. A signal's number is its place among `names`."""
        found = Findings(len(table.features))

        def add(part: tuple[Machine, Log]) -> None:
            machine, log = part
            if machine.signals:
                its = machine.findings(log, self.settings)
                its.signal = np.array([self.names.index(signal.name) for signal in machine.signals])[its.signal]
                found.put(log.rows, its)

        progress.each(add, list(self.logs(table)))
        return found


def _has_several(table: PlacedRows) -> bool:
    return table.group is not None or table.runs is not None


def _by_group(table: PlacedRows, places: Ints) -> dict[str, Ints]:
    groups = table.series_names.to_numpy()[table.timeline.order[places]] if _has_several(table) else []
    return {str(group): its.to_numpy() for group, its in pd.Series(places).groupby(groups)} if len(groups) else {}


def _training_places(table: PlacedRows, trains: Flags, is_faulty: Flags) -> Ints:
    timeline = table.timeline
    known = np.flatnonzero(trains[timeline.order])
    is_bridged = (np.diff(known) <= LONGEST_HOLE) & (np.diff(timeline.units[known]) == 0)
    before = np.searchsorted(known, np.arange(len(trains)), side="right") - 1
    usable = trains[timeline.order] | np.append(is_bridged, False)[before]
    return np.flatnonzero(usable & ~is_faulty[timeline.order])


def effort(rows: int, columns: int, /, **settings: object) -> float:
    cells = rows * columns
    return 0.15 * columns + cells * (6e-6 if cells <= MOST_CELLS_IN_FULL else 1.5e-6)
