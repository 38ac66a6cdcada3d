"""What every detector offers, and the one guard that all of them run behind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

import numpy as np

from adlab.core import progress
from adlab.core.arrays import Floats, Ints, sample_rows
from adlab.core.catalogue import Entry, Value
from adlab.core.errors import AdlabError
from adlab.core.scale import BEYOND_ANY_SCORE, SCORE, Scale
from adlab.core.wording import count
from adlab.language.terms import Term

QUADRATIC_ROW_LIMIT = 10_000
CELLS_PER_BATCH = 200_000
INSTALL_DEEP = 'pip install ".[deep]"'


class Detector(ABC):
    """Learns from training rows with `fit`, and gives each row a number with `score`.

    A higher score is more anomalous, and depends on the row and the training rows alone.
    """

    seed = 0
    labels: Ints | None = None  # of the training rows, for a supervised detector only
    notes_: tuple[str, ...] = ()

    @abstractmethod
    def fit(self, X: Floats) -> Self: ...

    @abstractmethod
    def score(self, X: Floats) -> Floats: ...

    def contributions(self, X: Floats) -> Floats | None:
        """Each feature's exact part in each row's score, where the formula has such parts."""
        return None

    def workings(self, row: Floats) -> dict[str, Floats]:
        """The formula's terms for one row, feature by feature."""
        return {}

    def as_term(self, row: Sequence[Term]) -> Term:
        """The score of one row, for SQL. Only a detector with a short formula has it."""
        raise NotImplementedError


def one_pass(rows: int, columns: int, /, **settings: Value) -> float:
    """The effort, in seconds, of a detector that looks at each cell a few times."""
    return 3e-8 * rows * columns


@dataclass(frozen=True)
class DetectorEntry(Entry[Detector]):
    fails: str = ""
    scale: Scale = SCORE
    quadratic: bool = False
    neural: bool = False
    supervised: bool = False
    is_rule: bool = False  # then `build` gives the text of a rule, which works on the table's own columns
    needs_series: bool = False  # then `build` learns from the table's own columns, in order of time
    is_given: bool = False  # then its scores stand in a column of the table, and nothing is fitted
    effort: Callable[..., float] = one_pass

    @property
    def available(self) -> bool:
        return not self.neural or find_spec("torch") is not None

    @property
    def takes_steps(self) -> bool:
        return not (self.is_rule or self.needs_series or self.is_given)

    def train(self, X: Floats, params: Mapping[str, Value], seed: int, labels: Ints | None = None) -> "Trained":
        if not self.available:
            raise AdlabError(f"{self.title} needs torch. In adlab's folder, run: {INSTALL_DEEP}")
        if not self.takes_steps:
            raise AdlabError(f"“{self.title}” works on a table's own columns, and not on prepared rows.")
        detector = self.build(**self.complete(params))
        if self.supervised:
            detector.labels = labels
        return Trained(self, detector, X, seed)


class Trained:
    """A fitted detector that takes any numbers, and gives finite scores or a plain message."""

    def __init__(self, entry: DetectorEntry, detector: Detector, X: Floats, seed: int) -> None:
        self.entry, self.detector, self.notes = entry, detector, []
        if len(X) < 2:
            raise AdlabError(f"{entry.title} needs at least two training rows.")
        if entry.quadratic and len(X) > QUADRATIC_ROW_LIMIT:
            self.notes.append(
                f"{entry.title} trained on a random sample of {QUADRATIC_ROW_LIMIT:,} of the {len(X):,} training "
                "rows, because its time grows with the square of their number."
            )
            X = X[sample_rows(np.arange(len(X)), QUADRATIC_ROW_LIMIT, seed)]
        detector.seed = seed
        with self._plain_errors():
            detector.fit(np.asarray(X, dtype=np.float64))
        self.notes += detector.notes_

    def score(self, X: Floats) -> Floats:
        size = max(CELLS_PER_BATCH // X.shape[1], 1000)
        batches = [np.asarray(X[start : start + size], dtype=np.float64) for start in range(0, len(X), size)]
        with self._plain_errors():
            scores = np.concatenate([np.empty(0), *progress.each(self.detector.score, batches)])
        if not (np.abs(scores) < BEYOND_ANY_SCORE).all():
            raise AdlabError(f"{self.entry.title} overflows on values this large. Add a log or a scaling step.")
        return scores

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):
                yield
        except (ValueError, RuntimeError, ArithmeticError) as error:
            reason = str(error).partition("\n")[0]
            raise AdlabError(f"{self.entry.title} cannot handle this data ({reason}). Try a scaling step.") from error


def need_rows(X: Floats, rows: int, purpose: str) -> None:
    if len(X) < rows:
        raise AdlabError(
            f"{purpose} needs at least {count(rows, 'training row')}, and there are {len(X):,}. "
            "Lower that setting, or choose another detector."
        )


def centre_and_spread(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column gets the spread 1.

    It is known by its equal extremes, since its variance is seldom quite 0.
    """
    constant = np.ptp(X, axis=0) == 0
    return np.where(constant, X[0], X.mean(axis=0)), np.where(constant, 1.0, X.std(axis=0))
