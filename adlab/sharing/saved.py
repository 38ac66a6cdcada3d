"""An experiment as a JSON file."""

import json

from adlab.core.errors import AdlabError
from adlab.experiment.value import Experiment

MAX_BYTES = 5 * 2**20


def dumps(experiment: Experiment) -> str:
    return experiment.model_dump_json(indent=2) + "\n"


def is_experiment(raw: bytes) -> bool:
    """Tells whether a file is a saved experiment and not a table in JSON, by its content alone."""
    if len(raw) > MAX_BYTES or b'"detector"' not in raw:
        return False
    try:
        fields = json.loads(raw)
    except (ValueError, RecursionError):
        return False
    return isinstance(fields, dict) and isinstance(fields.get("version"), int) and {"detector", "steps"} <= set(fields)


def loads(raw: bytes) -> Experiment:
    if len(raw) > MAX_BYTES:
        raise AdlabError("This file is over 5 MB, too large to be a saved experiment.")
    try:
        fields = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise AdlabError("This is not a saved experiment: the file is not complete JSON.") from error
    return Experiment.parse(fields)
