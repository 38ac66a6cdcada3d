"""Anomaly detection on tables. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from adlab.core.errors import AdlabError

if TYPE_CHECKING:
    from adlab.api import (
        Dataset,
        Experiment,
        Result,
        benchmark,
        check,
        events,
        explain,
        load,
        prepare,
        report,
        run,
        save_model,
        save_rows,
        score,
        scored_rows,
        sql,
    )

__all__ = [
    "AdlabError",
    "Dataset",
    "Experiment",
    "Result",
    "benchmark",
    "check",
    "events",
    "explain",
    "load",
    "prepare",
    "report",
    "run",
    "save_model",
    "save_rows",
    "score",
    "scored_rows",
    "sql",
]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'adlab' has no attribute '{name}'")
    return getattr(import_module("adlab.api"), name)
