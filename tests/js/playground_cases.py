"""Plots of the playground, and the exact scores of points in them."""

import json

import numpy as np

from adlab import live
from adlab.live.playground import plot
from adlab.teaching.playground import PLAYABLE, Scene

cases = []
for key in ("annulus", "gap", "units"):
    scene = Scene(PLAYABLE[key])
    points = np.random.default_rng(0).uniform(*scene.corners, (300, 2))
    for detector in ("gaussian", "knn", "iforest"):
        outcome = scene.outcome(detector)
        exact = {"points": points.tolist(), "scores": outcome.fit.score(points).tolist()}
        cases.append({"name": f"{detector} on {key}", "plot": plot(outcome)} | exact)
print(json.dumps({"script": live.script("playground.js"), "cases": cases}))
