"""What the neural detectors share: seeding, batches and progress."""

import threading
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from adlab.core import progress
from adlab.core.arrays import Floats, sample_rows
from adlab.detectors.base import Detector

_GLOBAL_SEED = threading.Lock()  # layers and dropout draw from torch's one generator


@dataclass
class Network(Detector):
    """The base of the neural detectors.

    Trains in float32. Scores in float64, where a row's score does not depend on its batch.
    """

    epochs: int
    rows: int

    def fit(self, X: Floats) -> Self:
        if len(X) > self.rows:
            self.notes_ = (f"The network trained on a random sample of {self.rows:,} of the {len(X):,} training rows.",)
            X = X[sample_rows(np.arange(len(X)), self.rows, self.seed)]
        with _GLOBAL_SEED:
            torch.set_num_threads(1)
            torch.manual_seed(self.seed)
            self.model_ = self.train(torch.tensor(X, dtype=torch.float32)).double().eval()
        return self

    def score(self, X: Floats) -> Floats:
        with torch.no_grad():
            return torch.cat([self.forward(x) for x in torch.tensor(X).split(1024)]).numpy()

    def batches(self, X: Tensor, size: int) -> Iterator[Tensor]:
        for epoch in range(self.epochs):
            for number, batch in enumerate(X[torch.randperm(len(X))].split(size)):
                progress.report((epoch + number * size / len(X)) / self.epochs)
                yield batch

    @abstractmethod
    def train(self, X: Tensor) -> torch.nn.Module: ...

    @abstractmethod
    def forward(self, x: Tensor) -> Tensor: ...


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
