"""GOAD (Bergman and Hoshen): learn to tell which random projection a row went through."""

import math
from collections import deque

import torch
from torch import Tensor, nn

from adlab.detectors.neural.network import Network, descend

PROJECTIONS, PROJECTED, EMBEDDED, BATCH = 256, 32, 8, 64


class Embedding(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("projections", torch.randn(PROJECTIONS, features, PROJECTED))
        self.shared = nn.Linear(PROJECTED, EMBEDDED, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        """Embeds each projection of each row. The result has the shape rows × projections × embedding."""
        return nn.functional.leaky_relu(torch.einsum("nd,mde->nme", x, self.shared(self.projections)), 0.2)


def _closeness(z: Tensor, centres: Tensor) -> Tensor:
    """-|z - c|² to every centre, apart from the |z|² that all of them share and that therefore cancels."""
    return nn.functional.linear(z, 2 * centres, -centres.square().sum(1))


class GOAD(Network):
    def train(self, X: Tensor) -> nn.Module:
        embed, classify = Embedding(X.shape[1]), nn.Linear(EMBEDDED, PROJECTIONS)
        optimiser = torch.optim.Adam([*embed.parameters(), *classify.parameters()], 1e-3, betas=(0.5, 0.999))
        last_epoch: deque[Tensor] = deque(maxlen=math.ceil(len(X) / BATCH))
        own = torch.arange(PROJECTIONS)
        for x in self.batches(X, BATCH):
            z = embed(x)
            centres = z.mean(0)
            with torch.no_grad():
                rival = _closeness(z, centres).masked_fill_(own[:, None] == own, -math.inf).argmax(2)
            triplet = ((z - centres).square().sum(2) + 1 - (z - centres[rival]).square().sum(2)).relu().mean()
            descend(
                optimiser, nn.functional.cross_entropy(classify(z).flatten(0, 1), own.repeat(len(x))) + 0.1 * triplet
            )
            last_epoch.append(centres.detach())
        self.centres_ = torch.stack(list(last_epoch)).mean(0).double()
        return embed

    def forward(self, x: Tensor) -> Tensor:
        log_chances = (_closeness(z, self.centres_).log_softmax(2) for z in self.model_(x).split(8))
        return -torch.cat([block.diagonal(dim1=1, dim2=2).sum(1) for block in log_chances])
