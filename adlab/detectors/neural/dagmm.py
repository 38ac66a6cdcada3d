"""DAGMM (Zong et al.): an autoencoder, and a Gaussian mixture over its code and its errors."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from adlab.detectors.neural.network import Network, descend

COMPONENTS = 4
Mixture = tuple[Tensor, Tensor, Tensor]


def _tanh_layers(*sizes: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.Tanh())]
    return nn.Sequential(*layers[:-1])


class AutoencoderWithMixture(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.encode, self.decode = _tanh_layers(features, 60, 30, 10, 1), _tanh_layers(1, 10, 30, 60, features)
        self.assign = nn.Sequential(
            nn.Linear(3, 10), nn.Tanh(), nn.Dropout(0.5), nn.Linear(10, COMPONENTS), nn.Softmax(dim=1)
        )
        for weights in self.parameters():
            nn.init.normal_(weights, std=0.02)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Gives z, the input of the mixture, and the squared reconstruction error."""
        code = self.encode(x)
        rebuilt = self.decode(code)
        relative_error = (x - rebuilt).norm(dim=1) / (x.norm(dim=1) + 1e-6)
        z = torch.column_stack([code, relative_error, torch.cosine_similarity(x, rebuilt)])
        return z, (x - rebuilt).square().sum(1)

    def mixture(self, z: Tensor) -> Mixture:
        memberships, z = self.assign(z).double(), z.double()
        shares = memberships / (memberships.sum(0) + 1e-12)
        means = shares.T @ z
        gaps = z[:, None] - means
        covariances = torch.einsum("nk,nki,nkj->kij", shares, gaps, gaps) + 1e-6 * torch.eye(3)
        return memberships.mean(0), means, covariances


def energy(z: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> Tensor:
    gaps = z.double()[:, None] - means
    mahalanobis_squared = torch.einsum("nki,kij,nkj->nk", gaps, covariances.inverse(), gaps)
    log_densities = -(mahalanobis_squared + (2 * math.pi * covariances).logdet()) / 2
    return -((weights + 1e-12).log() + log_densities).logsumexp(1)


class DAGMM(Network):
    def train(self, X: Tensor) -> nn.Module:
        model = AutoencoderWithMixture(X.shape[1])
        optimiser = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
        for x in self.batches(X, 256):
            z, errors = model(x)
            mixture = model.mixture(z)
            collapse = mixture[2].diagonal(dim1=1, dim2=2).reciprocal().sum()
            descend(optimiser, errors.mean() + 0.1 * energy(z, *mixture).mean() + 0.005 * collapse)
        with torch.no_grad():
            self.mixture_ = model.double().eval().mixture(model(X.double())[0])
        return model

    def forward(self, x: Tensor) -> Tensor:
        return energy(self.model_(x)[0], *self.mixture_)
