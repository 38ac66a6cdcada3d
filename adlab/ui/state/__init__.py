"""State has two homes: the URL for what is on screen, and the workspace for what is the visitor's."""

from adlab.ui.state.current import awaits_file, change, dataset, dataset_if_any, experiment, put, result
from adlab.ui.state.messages import attempt, tell
from adlab.ui.state.url import go

__all__ = ["attempt", "awaits_file", "change", "dataset", "dataset_if_any", "experiment", "go", "put", "result", "tell"]
