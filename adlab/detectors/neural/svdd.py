"""PyOD's DeepSVDD, with progress and float64 scores."""

import math
from itertools import count

import torch
from pyod.models import deep_svdd
from torch import Tensor, nn
from torch.optim.optimizer import register_optimizer_step_post_hook

from adlab.core import progress
from adlab.detectors.neural.network import Network


class DeepSVDD(Network):
    def train(self, X: Tensor) -> nn.Module:
        self.pyod_ = deep_svdd.DeepSVDD(X.shape[1], epochs=self.epochs, verbose=0, random_state=self.seed)
        done, steps = count(), self.epochs * math.ceil(len(X) / self.pyod_.batch_size)
        with register_optimizer_step_post_hook(lambda *_: progress.report(next(done) / steps)):
            return self.pyod_.fit(X.double().numpy()).model_

    def forward(self, x: Tensor) -> Tensor:
        scaled = torch.tensor(self.pyod_.scaler_.transform(x.numpy()))
        return (self.model_(scaled) - self.pyod_.c_).square().sum(1)
