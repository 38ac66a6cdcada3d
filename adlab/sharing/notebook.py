"""How a result and a dataset show themselves in a notebook. Nothing here needs a kernel, a server or a network."""

from html import escape

import numpy as np
from jinja2 import Environment, PackageLoader

from adlab import live
from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, sample_rows
from adlab.core.wording import decimal, quantity
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from adlab.live.rule_payload import outline_of
from adlab.preprocessing import Preparation
from adlab.sharing.report import offline_payload
from adlab.studies.features import profile

MOST_HISTOGRAMS, MOST_COUNTED_ROWS = 12, 20_000
_CLASSES = {UNKNOWN: ("no label", "#8a8f98"), NORMAL: ("normal", "#3b8bc9"), ANOMALY: ("anomaly", "#e0661a")}
_TEMPLATES = Environment(loader=PackageLoader("adlab", "sharing"), autoescape=True)


def result_text(result: Result) -> str:
    tuned, lines = result.validation, [f"{result.data.title}: {result.data.size}.", *result.in_words()]
    if tuned.rows:
        counts = f"{tuned.tp:,} caught, {tuned.fn:,} missed, {tuned.fp:,} flagged wrongly"
        lines.insert(2, f"On {result.fit.parts.validation.size}: {counts}. F1 is {decimal(tuned.f1)}.")
    return "\n".join([*lines, *(f"Note: {note}" for note in result.notes)])


def result_html(result: Result) -> str:
    """Renders a result as HTML, in an iframe, so that its styles do not mix with others in the notebook.

    Jupyter drops the frame from a notebook that is not trusted, and then only the line above it is left.
    """
    is_rule = result.experiment.is_rule
    page = _TEMPLATES.get_template("notebook_result.html").render(
        result=result,
        live=live,
        payload=offline_payload(result, plain=False),
        is_rule=is_rule,
        pieces=outline_of(result.fit).pieces if is_rule else [],
    )
    frame = f'<iframe title="The live threshold" style="width: 100%; height: 40rem; border: 0" srcdoc="{escape(page)}">'
    return f"<div>{escape(result.data.title)}: {escape(result.what_is_flagged)}</div>{frame}</iframe>"


def dataset_html(data: Dataset) -> str:
    rows = sample_rows(np.arange(len(data)), MOST_COUNTED_ROWS)
    coded = Preparation(data.features.iloc[rows, :MOST_HISTOGRAMS], [])
    profiles = [
        profile(name, values, data.labels[rows], values, tuple(coded.categories.get(name, ())))
        for name, values in zip(
            coded.columns, np.where(coded.is_category & (coded.train < 0), np.nan, coded.train).T, strict=True
        )
    ]
    classes = {label: its for label, its in _CLASSES.items() if label in data.labels}
    template = _TEMPLATES.get_template("notebook_dataset.html")
    return template.render(data=data, profiles=profiles, classes=classes, quantity=quantity)
