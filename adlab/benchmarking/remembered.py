"""What the Benchmark page shows of a results table, computed once for all visitors."""

import base64
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from adlab.benchmarking import results, runner, slices
from adlab.benchmarking.ranking import Ranking
from adlab.core.errors import AdlabError
from adlab.experiment.cache import remember
from adlab.experiment.queue import ORDINARY, SLOW
from adlab.workspace import Workspace

MOST_RUNS = 50_000
MOST_BYTES = 2 * 2**20  # of one visitor's results, compressed
SMALL_ROWS = 2000
_NOTE = "benchmark-results"


@dataclass(frozen=True, eq=False)
class Runs:
    """Wraps a results table. `table` holds every run, and `succeeded` those that can be ranked."""

    table: pd.DataFrame

    @cached_property
    def succeeded(self) -> pd.DataFrame:
        return slices.described(self.table)

    @property
    def failed(self) -> pd.DataFrame:
        return self.table[self.table["status"] != "ok"]

    @cached_property
    def protocols(self) -> list[str]:
        return sorted(self.succeeded["protocol"].unique(), key=lambda name: not name.startswith("standard"))

    def under(self, protocol: str) -> pd.DataFrame:
        return self.succeeded[self.succeeded["protocol"] == protocol]


def _stored() -> Runs:
    return Runs(results.stored())


def _unpack(packed: bytes) -> Runs:
    return Runs(results.parse(gzip.decompress(base64.b64decode(packed))))


def _ranking(runs: Runs, protocol: str, names: Sequence[str], metric: str, facet: str | None, value: str) -> Ranking:
    return slices.ranking(runs.under(protocol), names, metric, facet, value)


def _reversals(runs: Runs, protocol: str, names: Sequence[str], metric: str) -> pd.DataFrame:
    return slices.reversals(runs.under(protocol), names, metric)


def _small_benchmark(datasets: Sequence[str], detectors: Sequence[str]) -> pd.DataFrame:
    return runner.benchmark(datasets, detectors=detectors, max_rows=SMALL_ROWS, timeout=120, jobs=1)


def stored() -> Runs:
    return remember(_stored)


def ranking(
    runs: Runs, protocol: str, names: Sequence[str], metric: str, facet: str | None = None, value: str = ""
) -> Ranking:
    return remember(_ranking, runs, protocol, names, metric, facet, value)


def reversals(runs: Runs, protocol: str, names: Sequence[str], metric: str) -> pd.DataFrame:
    return remember(_reversals, runs, protocol, names, metric, title="Looking for reversals", queue=ORDINARY)


def small_benchmark(datasets: Sequence[str], detectors: Sequence[str]) -> pd.DataFrame:
    return remember(_small_benchmark, datasets, detectors, title="Benchmarking", queue=SLOW)


def own(workspace: Workspace) -> Runs | None:
    packed = workspace.get(_NOTE)
    return remember(_unpack, packed.encode()) if packed else None


def keep(workspace: Workspace, table: pd.DataFrame) -> None:
    """Saves these results in place of the visitor's earlier ones. If they are refused, the earlier ones stay."""
    packed = base64.b64encode(gzip.compress(table.to_csv(index=False).encode(), compresslevel=6))
    if len(table) > MOST_RUNS or len(packed) > MOST_BYTES:
        raise AdlabError(
            f"These results are too large to keep. The limit is {MOST_RUNS:,} runs, and {MOST_BYTES >> 20} MB "
            "after compression. Load a part of the file."
        )
    if slices.described(table).empty:
        reason = next(iter(table["message"].dropna()), "")
        raise AdlabError(f"No run in these results succeeded. {reason}".strip())
    workspace.put(_NOTE, packed.decode())


def remove(workspace: Workspace) -> None:
    workspace.put(_NOTE, None)
