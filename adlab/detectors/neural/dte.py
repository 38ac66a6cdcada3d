"""Diffusion time estimation, categorical (Livernoche et al.): learn to guess how blurred a row is."""

import torch
from torch import Tensor, nn

from adlab.detectors.neural.network import Network, descend

STEPS, BINS = 400, 7


class DTE(Network):
    def train(self, X: Tensor) -> nn.Module:
        noise = (1 - torch.cumprod(1 - torch.linspace(1e-4, 0.01, STEPS), 0)).sqrt()
        model = nn.Sequential(
            *(nn.Linear(X.shape[1], 256), nn.ReLU()),
            *(nn.Linear(256, 512), nn.ReLU(), nn.Dropout(0.5)),
            *(nn.Linear(512, 256), nn.ReLU(), nn.Dropout(0.5)),
            *(nn.Linear(256, BINS), nn.Softmax(dim=1)),
        )
        optimiser = torch.optim.Adam(model.parameters(), 1e-4, weight_decay=5e-4, fused=True)
        for x in self.batches(X, 64):
            t = torch.randint(STEPS, (len(x),))
            probabilities = model(x + noise[t, None] * torch.randn_like(x))
            # The loss applies softmax a second time, as the published model does.
            descend(optimiser, nn.functional.cross_entropy(probabilities, BINS * t // STEPS))
        return model

    def forward(self, x: Tensor) -> Tensor:
        return self.model_(x) @ torch.arange(BINS, dtype=x.dtype)
