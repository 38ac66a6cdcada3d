"""A Python script that reproduces an experiment. A user's text enters it only through `repr`."""

from pathlib import PureWindowsPath

from adlab.evaluation.costs import Costs
from adlab.experiment.value import USUAL_GAP, Experiment

_SCRIPT = '''"""Reproduces an adlab experiment.{needs}"""

import adlab

data = adlab.load({source})
result = adlab.run(
    data,
{settings})

print("Threshold:", result.threshold)
print("Test rows:", result.test)
adlab.save_rows(adlab.scored_rows(result), "scored.csv")
'''


def script(experiment: Experiment) -> str:
    settings: dict[str, object] = {
        "split": str(experiment.split),
        "steps": [str(step) for step in experiment.steps],
        "detector": str(experiment.detector),
        "rule": str(experiment.rule),
        "seed": experiment.seed,
    }
    if experiment.costs != Costs():
        settings["costs"] = experiment.costs.model_dump()
    if experiment.gap != USUAL_GAP:
        settings["gap"] = experiment.gap
    source, needs = [repr(str(experiment.dataset))], ""
    if file := experiment.file:
        reading = file.reading.model_dump(exclude_defaults=True)
        if guesses := file.guesses.model_dump(exclude_defaults=True):
            reading["guesses"] = guesses
        source = [repr(f"./{PureWindowsPath(file.name).name}"), *(f"{key}={value!r}" for key, value in reading.items())]
        needs = " Run it in the folder that holds the data file."
    lines = "".join(f"    {key}={value!r},\n" for key, value in settings.items())
    return _SCRIPT.format(needs=needs, source=", ".join(source), settings=lines)
