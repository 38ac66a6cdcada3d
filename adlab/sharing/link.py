"""An experiment as a URL's query, with every parameter spelled out."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from adlab.choosing.building import build
from adlab.choosing.presets import usual_preset
from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS
from adlab.detectors import TYPED_RULE
from adlab.evaluation.costs import Costs
from adlab.experiment.fit import load_dataset
from adlab.experiment.value import USUAL_GAP, VERSION, Choice, Experiment, choose, value_text

_CHOICES = ("dataset", "split", "rule", "imitates", "detector")
_TEXTS = ("flag_when", "note")
_FIELDS = {"v", "auto", "gap", "lasts", "nouns", "file", "costs", "marks", "seed", "steps", "preset", "own", *_CHOICES}
_FIELDS |= {"knowledge", "counts_all_rows", *_TEXTS}
_MARKS = {"a": "anomaly", "n": "normal", "u": "unsure"}
LONGEST_QUERY = 6000  # nginx and Apache refuse an address of about 8,000 characters


def is_ours(key: str) -> bool:
    return key.partition(".")[0] in _FIELDS


def with_query(address: str, query: Mapping[str, str]) -> str:
    """Joins an address and a query into a link.

    Proxies refuse long addresses, so a long query follows a `#`. The browser does not send that part, and the page
    reads it.
    """
    text = urlencode(query)
    return f"{address}#link&{text}" if len(text) > LONGEST_QUERY else f"{address}?{text}".removesuffix("?")


def _params(prefix: str, choice: Choice) -> dict[str, str]:
    return {f"{prefix}.{key}": value_text(value) for key, value in choice.params.items()}


def to_query(experiment: Experiment) -> dict[str, str]:
    """Writes an experiment as a URL's query. The detector comes last, so that a link cut short is noticed."""
    query = {"v": str(VERSION)}
    if file := experiment.file:
        query |= {"file.name": file.name, "file.digest": file.digest}
        query |= {"file.reading": file.reading.model_dump_json(exclude_defaults=True)}
        query |= {"file.guesses": file.guesses.model_dump_json(exclude_defaults=True)}
        query |= {"file.files": json.dumps(file.files)} if file.files else {}
    if not (knowledge := experiment.knowledge.but(marks={})).is_empty:
        query["knowledge"] = knowledge.model_dump_json(exclude_defaults=True)
    if experiment.knowledge.marks:
        query["marks.used"] = _used_marks_text(experiment)
    query |= {name: text for name in _TEXTS if (text := getattr(experiment, name))}
    if experiment.counts_all_rows:
        query["counts_all_rows"] = "true"
    if experiment.costs != Costs():
        query |= {f"costs.{key}": str(value) for key, value in experiment.costs if value is not None}
    if experiment.marks:
        query["marks"] = _marks_text(experiment.marks)
    if experiment.gap != USUAL_GAP:
        query["gap"] = str(experiment.gap)
    if experiment.lasts > 1:
        query["lasts"] = str(experiment.lasts)
    if experiment.nouns:
        query |= {f"nouns.{key}": text for key, text in experiment.nouns}
    if experiment.auto:
        query |= {f"auto.{key}": text for key, text in experiment.auto}
    if experiment.preset:
        query["preset"] = experiment.preset
    if experiment.own:
        query["own"] = ",".join(experiment.own)
    query |= {"seed": str(experiment.seed), "steps": ",".join(step.key for step in experiment.steps) or "none"}
    for number, step in enumerate(experiment.steps, 1):
        query |= _params(f"steps.{number}", step)
    for name in _CHOICES:
        if choice := getattr(experiment, name):
            query |= _params(name, choice) | {name: choice.key}
    return query


def from_query(query: Mapping[str, str]) -> Experiment:
    """Reads an experiment from a URL's query.

    A link typed by hand, without `v`, may leave things out. The dataset's usual preset fills them in.
    """

    def under(prefix: str) -> dict[str, Any]:
        return {key.removeprefix(f"{prefix}."): value for key, value in query.items() if key.startswith(f"{prefix}.")}

    fields: dict[str, Any] = {name: {"key": query[name], "params": under(name)} for name in _CHOICES if name in query}
    if "steps" in query:
        keys = [] if query["steps"] in ("", "none") else query["steps"].split(",")
        fields["steps"] = [{"key": key, "params": under(f"steps.{number}")} for number, key in enumerate(keys, 1)]
    if file := under("file"):
        fields["file"] = file | {name: _json(file.get(name, "{}")) for name in ("reading", "guesses")}
        fields["file"]["files"] = _json(file.get("files", "[]"))
    fields |= {"costs": under("costs"), "marks": _marks(query.get("marks", "")), "seed": query.get("seed", 42)}
    fields |= {"gap": query.get("gap", USUAL_GAP), "lasts": query.get("lasts", 1), "nouns": under("nouns") or None}
    fields |= {name: query[name] for name in (*_TEXTS, "counts_all_rows") if name in query}
    fields["knowledge"] = _json(query.get("knowledge", "{}"))
    if "marks.used" in query and isinstance(fields["knowledge"], dict):
        fields["knowledge"]["marks"] = _used_marks(query["marks.used"], fields["marks"])
    if "v" in query or file:
        fields |= {"auto": under("auto") or None, "preset": query.get("preset")}
        fields["own"] = query["own"].split(",") if "own" in query else []
        return Experiment.parse(fields | {"version": query.get("v")})
    if "flag_when" in fields:
        fields.setdefault("detector", TYPED_RULE)
    dataset = choose(DATASETS, fields.pop("dataset", "wisconsin"))
    return build(usual_preset(dataset), fields, load_dataset(dataset), dataset)


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise AdlabError("The link's choices for reading the data are damaged.") from error


def _marks_text(marks: Mapping[int, str]) -> str:
    return "".join(f"{row}{mark[0]}" for row, mark in marks.items())


def _used_marks_text(experiment: Experiment) -> str:
    """Writes the marks that the experiment uses as text for a link.

    Most often they are the reviewer's first marks, and then only their number is written.
    """
    used = experiment.knowledge.marks
    return str(len(used)) if _used_marks(str(len(used)), experiment.marks) == used else _marks_text(used)


def _used_marks(text: str, marks: Mapping[int, str]) -> dict[int, str]:
    if not re.fullmatch("[0-9]{1,9}", text):
        return _marks(text)
    return dict([(row, mark) for row, mark in marks.items() if mark != "unsure"][: int(text)])


def _marks(text: str) -> dict[int, str]:
    if not re.fullmatch(r"(?:[0-9]{1,9}[anu])*", text):
        raise AdlabError("The link's review marks are damaged.")
    return {int(row): _MARKS[letter] for row, letter in re.findall(r"(\d+)(.)", text)}
