"""The Python interface. The command line is a thin layer over it."""

from adlab.api.for_students import prepare
from adlab.api.loading import dataset_for, load, read_table, reading_of, with_score_role
from adlab.api.results import events, explain, save_model, score, scored_rows
from adlab.api.running import run
from adlab.benchmarking.runner import benchmark
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.sharing.report import report
from adlab.sharing.sql import sql
from adlab.sharing.writing import save_rows
from adlab.teaching.checking import check

__all__ = [
    "Dataset",
    "Experiment",
    "Result",
    "benchmark",
    "check",
    "dataset_for",
    "events",
    "explain",
    "load",
    "prepare",
    "read_table",
    "reading_of",
    "report",
    "run",
    "save_model",
    "save_rows",
    "score",
    "scored_rows",
    "sql",
    "with_score_role",
]
