"""A benchmark as one would first write it. The arguments are ADBench files."""

import sys
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.preprocessing import StandardScaler

PYOD: dict[str, tuple[str, dict[str, Any]]] = {
    "iforest": ("IForest", {}),
    "knn": ("KNN", {}),
    "lof": ("LOF", {}),
    "ocsvm": ("OCSVM", {}),
    "ecod": ("ECOD", {}),
    "hbos": ("HBOS", {}),
    "pca": ("PCA", {}),
    "gmm": ("GMM", {"n_components": 4, "random_state": 0}),
}


def from_pyod(key: str) -> Any:
    name, settings = PYOD[key]
    return getattr(import_module(f"pyod.models.{key}"), name)(**settings)


if __name__ == "__main__":
    for arrays in map(np.load, sys.argv[1:]):
        X, y = arrays["X"], arrays["y"]
        for seed in range(3):
            normal = np.random.default_rng(seed).permutation(np.flatnonzero(y == 0))
            train = normal[: len(normal) // 2]
            test, scaled = np.setdiff1d(np.arange(len(y)), train), StandardScaler().fit(X[train]).transform(X)
            for key in PYOD:
                scores = np.nan_to_num(from_pyod(key).fit(scaled[train]).decision_function(scaled[test]))
                print(key, roc_auc_score(y[test], scores), average_precision_score(y[test], scores))
