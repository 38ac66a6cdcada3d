"""The questions about the parts of a pipeline. They judge rankings, so no threshold plays a part."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.charts.style import SHARES
from adlab.core.errors import AdlabError
from adlab.core.wording import count, decimal, percent
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS, SCORES
from adlab.experiment.evaluate import prepare
from adlab.experiment.parts import PartName
from adlab.experiment.score_fit import NO_MODEL
from adlab.experiment.value import Experiment, steps_title
from adlab.preprocessing import STEPS
from adlab.studies import components, selection
from adlab.studies.adoption import adoptable, ranking_base
from adlab.studies.repeats import ROUNDING_ERROR
from adlab.studies.trials import Trial, failures, name_of
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option, Options
from adlab.ui.views.compare import comparing, use_this
from adlab.ui.widgets import say

INTERVALS = "The 95% intervals allow for splits that overlap. Identical runs, and the test rows, give no interval."
COMPARED = comparing.DETECTORS.but(default=["gaussian", "iforest", "knn", "lof"])
CANDIDATES = comparing.DETECTORS.but(key="candidates", default=[*COMPARED.default, "ecod", "gmm"])
PREPROCESSING = Options("preprocessing", "Preprocessing", ["none", "standard", "robust", "rank-normal"])
PARAMETER = Option("parameter", "Parameter")
METRIC = Option("metric", "Metric", options={"average_precision": "Average precision", "roc_auc": "ROC-AUC"})


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    """Says why some runs failed, and refuses a study that leaves nothing to choose from."""
    say.warnings(failures(table["trial"]))
    if components.figures(table, "validation")["roc_auc"].isna().all():
        raise AdlabError(f"{comparing.NOTHING_TO_CHOOSE_ON} Choose another split in the sidebar.")
    return table


def _size(trials: Iterable[Trial], data: Dataset) -> str:
    return components.Plan.of((trial.experiment for trial in trials), data).in_words(data)


def _cell_text(cell: pd.Series) -> str:
    if pd.isna(cell["mean"]):
        return "no result"
    if pd.isna(cell["margin"]):
        return f"{cell['mean']:.3f}"
    return f"{cell['mean']:.3f} ± {cell['margin']:.3f}"


def grid(base: Experiment, data: Dataset, part: PartName) -> None:
    own = base.steps_text
    offered = {steps: steps_title(steps) for steps in [own, "none", *STEPS.keys()]}
    usual = list(dict.fromkeys([own, *PREPROCESSING.default]))
    with st.container(horizontal=True):
        steps = widgets.multiselect(PREPROCESSING.but(default=usual, options=offered))
        keys = widgets.multiselect(COMPARED.but(default=list(dict.fromkeys([base.detector.key, *COMPARED.default]))))
    table = _checked(components.grid(base, data, steps, keys))
    means = components.summarised(table, ["steps", "detector"], "validation")["mean"]
    best_steps, best_detector = means.idxmax()
    answer = f"Best on validation rows: {best_detector} after “{best_steps}”, with a ROC-AUC of {means.max():.3f}."
    if level := int(means.round(3).eq(round(means.max(), 3)).sum()) - 1:
        answer += f" It is level with {count(level, 'other cell')}."
    shares = components.variation(components.figures(table, "validation"))
    if len(shares):
        answer += f" The largest source of variation, at {percent(shares.max())}: {shares.idxmax().lower()}."
    say.answer(answer)
    cells = components.summarised(table, ["steps", "detector"], part)
    if part == "test":
        comparing.report_test("ROC-AUC", {"this choice": cells["mean"][best_steps, best_detector]})
    left, right = st.columns([2, 1])
    with left:
        texts = cells.apply(_cell_text, axis=1)
        figure = basic.heat_map(cells["mean"].unstack(sort=False), texts.unstack(sort=False), 44)
        widgets.chart(figure, "ROC-AUC by preprocessing and detector", "grid", components.figures(table, part))
    with right:
        figure = basic.bars(shares, "Share of the variation, validation rows", ".0%")
        widgets.chart(figure, "Sources of variation", "variation", shares.rename("Share").reset_index())
    say.aside(_size(table["trial"], data), INTERVALS)
    names = table["detector"] + " after “" + table["steps"] + "”"
    use_this.picker(adoptable(base, data, names, table["trial"]), f"{best_detector} after “{best_steps}”", data, part)


def parameter(base: Experiment, data: Dataset, part: PartName) -> None:
    entry = DETECTORS[base.detector.key]
    offered = {param.key: param.title for param in entry.params if not isinstance(param.default, tuple)}
    if not offered:
        say.text(f"{entry.title} has no parameter. Choose another detector in the sidebar.")
        return
    param = entry.param(widgets.select(PARAMETER.but(title=f"Parameter of {entry.title}", options=offered), width=280))
    table = _checked(components.parameter_sweep(base, data, param))
    means = components.summarised(table, [param.title], "validation")["mean"]
    say.answer(
        f"On validation rows, ROC-AUC runs from {means.min():.3f} at “{means.idxmin()}” "
        f"to {means.max():.3f} at “{means.idxmax()}”."
    )
    shown = components.summarised(table, [param.title], part)
    if part == "test":
        comparing.report_test("ROC-AUC", {f"“{means.idxmax()}”": shown["mean"].loc[means.idxmax()]})
    figure = basic.lines(shown[["mean"]], "ROC-AUC", xaxis={"type": "category"})
    figure.update_traces(error_y={"array": shown["margin"]})
    widgets.chart(figure, "ROC-AUC at each value, with 95% intervals", "sweep", shown.reset_index())
    say.aside(_size(table["trial"], data), INTERVALS, "You can choose another detector in the sidebar.")
    names = [f"{param.title}: {value}" for value in table[param.title]]
    use_this.picker(adoptable(base, data, names, table["trial"]), f"{param.title}: {means.idxmax()}", data, part)


def ensemble(base: Experiment, data: Dataset, part: PartName) -> None:
    possible = DETECTORS["ensemble"].param("members").choices
    offered = {key: title for key, title in COMPARED.labels.items() if key in possible}
    keys = widgets.multiselect(COMPARED.but(key="members", options=offered))
    table = _checked(components.ensembles(base, data, keys))
    means = components.columns(table, "detector", "validation").mean()
    joint = means.index.str.startswith(DETECTORS.title("ensemble"))
    best_ensemble = means[joint].max() if joint.any() else None
    say.answer(
        f"On validation rows, the best ensemble reaches ROC-AUC {decimal(best_ensemble, 3)}, "
        f"the best member {means[~joint].max():.3f}, and the worst member {means[~joint].min():.3f}."
    )
    shown = components.columns(table, "detector", part)
    figure = basic.spreads(shown.to_dict("series"), f"ROC-AUC on {part} rows")
    widgets.chart(figure, "Ensembles and members", "ensembles", shown.reset_index())
    say.aside(_size(table["trial"], data))
    use_this.picker(adoptable(base, data, table["detector"], table["trial"]), str(means.idxmax()), data, part)


def without_labels(base: Experiment, data: Dataset, part: PartName) -> None:
    plan = components.Plan.of([base], data)
    table, trials = selection.criteria(*components.sample(base, data, plan), widgets.multiselect(CANDIDATES))
    say.warnings(failures(trials))
    for name, meaning in selection.CRITERIA.items():
        if name not in table:
            say.answer(f"“{name}” is undefined here, because the scores are flat.")
            continue
        answer = f"“{name}” picks {table[name].idxmax()}."
        if "ROC-AUC" in table:
            regret = selection.regret(table, name)
            answer += f" On validation rows it gives up {regret:.3f} of ROC-AUC against the best choice (its regret)."
        say.answer(answer)
        say.aside(f"It judges a detector by {meaning}.")
    if part != "test":
        table = table.drop(columns=selection.ON_TEST_ROWS, errors="ignore")
    widgets.table(table.reset_index(), "Each detector on each criterion")
    say.aside(plan.sampling_in_words(data))
    names = [name_of(trial.experiment.detector) for trial in trials]
    use_this.picker(adoptable(base, data, names, trials), str(table.iloc[:, 0].idxmax()), data, part)


def spread(base: Experiment, data: Dataset, part: PartName) -> None:
    table = _checked(components.sources_of_spread(base, data))
    deviations = components.columns(table, "source", "validation").std()
    if deviations.max() > ROUNDING_ERROR:
        say.answer(
            f"{deviations.idxmax()} moves ROC-AUC most on validation rows, "
            f"with a standard deviation of {deviations.max():.3f}."
        )
    else:
        say.answer("Nothing here moves ROC-AUC on validation rows.")
    shown = components.columns(table, "source", part)
    figure = basic.spreads(shown.to_dict("series"), f"ROC-AUC of {name_of(base.detector)} on {part} rows")
    widgets.chart(figure, "Sources of spread", "spread", shown.reset_index())
    say.aside(
        "Each line shows ten runs in which only one thing changes. "
        "A twin is another table from the same generator, so only generated data has one.",
        components.Plan.of([base], data).sampling_in_words(data),
    )


def rarity(base: Experiment, data: Dataset, part: PartName) -> None:
    with st.container(horizontal=True):
        keys = widgets.multiselect(COMPARED)
        metric = widgets.select(METRIC, width=190)
    title = METRIC.labels[metric]
    curves = components.rarity_curves(_checked(components.rarity(base, data, keys, part)), metric)
    means = curves.mean(axis=1)
    say.answer(
        f"{title} goes from {decimal(means.iloc[-1])} to {decimal(means.iloc[0])}, as the mean of these detectors, "
        f"when anomalies go from {percent(means.index[-1], 1)} to {percent(means.index[0], 1)} of the rows."
    )
    axis = SHARES | {"type": "log", "autorange": "reversed", "tickvals": curves.index}
    figure = basic.lines(curves, title, xaxis=axis)
    widgets.chart(figure, "Detection as anomalies become rarer", "rarity", curves.reset_index())
    used = "All rows" if part == "test" else "All rows but the test rows"
    say.aside(
        f"{used} train and are judged, anomalies too. "
        "When anomalies are rarer, they hide each other less, but each alert is less likely to be real.",
        components.Plan(components.SEEDS, components.MOST_ROWS).in_words(data),
    )


def _say_what_stands_in(base: Experiment) -> None:
    own, instead = state.experiment(), f"so this study uses {name_of(base.detector)}"
    if own.is_rule:
        say.text(f"A rule has no steps and ranks nothing, {instead} in its place.")
    elif own.detector.key == SCORES:
        say.text(f"{NO_MODEL}, {instead} in its place.")
    elif base.detector != own.detector:
        say.text(
            f"“{name_of(own.detector)}” takes no steps, {instead} with trailing windows in its place. "
            "To see the two side by side, open “Which is better?”."
        )


def show(view: Callable[[Experiment, Dataset, PartName], None], top_row: Any) -> None:
    """Draws the study `view` for the current experiment. The switch to the test rows goes in `top_row`."""
    data = state.dataset()
    base = ranking_base(state.experiment(), data)
    _say_what_stands_in(base)
    if view is not without_labels and not 0 < data.anomalies < data.labelled:
        say.text(
            "This study measures ROC-AUC, which needs labelled anomalies and normal rows. "
            "Here is what you can compare without them."
        )
        view = without_labels
    with top_row:
        part = comparing.choose_part(prepare(base, data))
    view(base, data, part)
    say.warnings([data.label_situation])
