"""A Python script that reproduces an experiment. A user's text enters it only through `repr`."""

from collections.abc import Mapping
from pathlib import PureWindowsPath

from adlab.detectors import TYPED_RULE
from adlab.evaluation.costs import Costs
from adlab.experiment.value import USUAL_GAP, Experiment

_SCRIPT = '''"""Reproduces an adlab experiment.{needs}"""

import adlab

data = adlab.load({source})
result = adlab.run(
    data,
{settings})
{second_run}
print(*result.in_words(), sep="\\n")
print("Threshold:", result.threshold)
print("Test rows:", result.test)
adlab.save_rows(adlab.scored_rows({scored}), "scored.csv")
'''

_MODEL_SCRIPT = '''"""Scores new rows with an adlab model. Run it in the folder that holds both files."""

import adlab

rows = adlab.score({arguments})
print(*rows.attrs["sentences"], sep="\\n")
adlab.save_rows(rows, "scored.csv")
'''


def _file_arguments(name: str, reading: Mapping[str, object]) -> list[str]:
    return [repr(f"./{PureWindowsPath(name).name}"), *(f"{key}={value!r}" for key, value in reading.items())]


def model_script(model_file: str, new_file: str, corrections: Mapping[str, object]) -> str:
    arguments = [*_file_arguments(model_file, {}), *_file_arguments(new_file, corrections)]
    return _MODEL_SCRIPT.format(arguments=", ".join(arguments))


def script(experiment: Experiment, new_file: str = "", corrections: Mapping[str, object] | None = None) -> str:
    """Returns a Python script that repeats the experiment and saves its scored rows.

    With `new_file`, the script saves that file's scored rows instead.
    """
    settings: dict[str, object] = {
        "split": str(experiment.split),
        "steps": [str(step) for step in experiment.steps],
        "detector": str(experiment.detector),
        "rule": str(experiment.rule),
        "seed": experiment.seed,
    }
    settings |= experiment.knowledge.model_dump(exclude_defaults=True)
    if experiment.imitates:  # a short rule learns from this detector's flags, in a second run
        settings["detector"] = str(experiment.imitates)
    elif experiment.is_rule:
        del settings["steps"], settings["rule"]
    if experiment.detector.key == TYPED_RULE:
        settings |= {"detector": TYPED_RULE, "flag_when": experiment.flag_when}
    if experiment.costs != Costs():
        settings["costs"] = experiment.costs.model_dump()
    if experiment.gap != USUAL_GAP:
        settings["gap"] = experiment.gap
    if experiment.lasts > 1 and not experiment.is_rule:
        settings["lasts"] = experiment.lasts
    source, needs = [repr(str(experiment.dataset))], ""
    if file := experiment.file:
        reading = file.reading.model_dump(exclude_defaults=True)
        if guesses := file.guesses.model_dump(exclude_defaults=True):
            reading["guesses"] = guesses
        source = _file_arguments(file.name, reading)
        needs = f" Run it in the folder that holds the data file{'s' if file.files else ''}."
        if file.files:
            source[0] = repr(["./" + "/".join(PureWindowsPath(name).parts[-2:]) for name in file.files])
    scored = ["result"]
    if new_file:
        scored += _file_arguments(new_file, corrections or {})
        needs = " Run it in the folder that holds the data files."
    lines = "".join(f"    {key}={value!r},\n" for key, value in settings.items())
    second_run = ""
    if experiment.imitates and experiment.detector.key != TYPED_RULE:
        second_run = f"result = adlab.run(data, experiment=result.experiment, detector={str(experiment.detector)!r})\n"
    texts = {"needs": needs, "source": ", ".join(source), "scored": ", ".join(scored), "second_run": second_run}
    return _SCRIPT.format(settings=lines, **texts)
