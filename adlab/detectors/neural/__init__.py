"""Detectors that need torch. Their modules are imported on first use."""

from collections.abc import Callable
from importlib import import_module

from adlab.detectors.base import Detector


def on_first_use(module: str, name: str) -> Callable[..., Detector]:
    return lambda **params: getattr(import_module(f"{__name__}.{module}"), name)(**params)
