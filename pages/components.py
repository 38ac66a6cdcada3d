from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab.charts import basic
from adlab.core.wording import decimal, percent
from adlab.datasets.sampling import capped
from adlab.detectors import DETECTORS
from adlab.experiment.value import choose, steps_title
from adlab.preprocessing import STEPS
from adlab.studies import components, selection
from adlab.ui import runs, state, widgets
from adlab.ui.widgets import say
from adlab.ui.work import remember

USUAL_DETECTORS = ("gaussian", "iforest", "knn", "lof")
USUAL_STEPS = ["none", "standard", "robust", "rank-normal"]


def study(work: Callable[..., Any], *arguments: Any, detectors: list[str] | None = None) -> Any:
    used = [choose(DETECTORS, key) for key in detectors] if detectors else [base.detector]
    key = (work.__name__, base.fit_key, str(base.dataset), repr(arguments))
    return runs.study(key, data, used, lambda: work(base, data, *arguments), "Running the combinations")


def grid() -> None:
    own = base.steps_text
    with st.container(horizontal=True):
        options = {"options": list(dict.fromkeys([own, "none", *STEPS.keys()])), "format_func": steps_title}
        steps = widgets.kept(
            st.multiselect, "Preprocessing", list(dict.fromkeys([own, *USUAL_STEPS])), "grid-steps", **options
        ) or [own]
        keys = widgets.detectors(USUAL_DETECTORS, "component-detectors")
    table = study(components.grid, steps, keys, detectors=keys)
    cells, shares = components.summarised(table, ["steps", "detector"]), components.variation(table)
    best = cells["mean"].idxmax()
    most = (
        f" The largest source of variation, at {percent(shares.max())}: {shares.idxmax().lower()}."
        if len(shares)
        else ""
    )
    say.answer(f"Best here: {best[1]} after “{best[0]}”, with ROC-AUC {cells['mean'].max():.3f}.{most}")
    texts = cells.apply(
        lambda cell: f"{cell['mean']:.3f} ± {cell['margin']:.3f}" if cell.notna().all() else "cannot run", axis=1
    )
    left, right = st.columns([2, 1])
    with left:
        figure = basic.heat_map(cells["mean"].unstack(sort=False), texts.unstack(sort=False), 44)
        widgets.chart(figure, "ROC-AUC by preprocessing and detector", "grid", table)
    with right:
        widgets.chart(
            basic.bars(shares, "Share of the variation", ".0%"),
            "Sources of variation",
            "variation",
            shares.rename("Share").reset_index(),
        )
    say.aside("Each cell is the mean over five seeds, with its 95% interval.")


def parameter() -> None:
    entry = DETECTORS[base.detector.key]
    params = {param.key: param for param in entry.params if not isinstance(param.default, tuple)}
    if not params:
        say.text(f"{entry.title} has no parameter. Choose another detector in the sidebar.")
        return
    key = widgets.kept(
        st.selectbox,
        f"Parameter of {entry.title}",
        next(iter(params)),
        "swept",
        options=params,
        format_func=lambda key: params[key].title,
        width=280,
    )
    table = study(components.parameter_sweep, params[key]).dropna()
    means = table["mean"]
    say.answer(f"ROC-AUC runs from {means.min():.3f} at “{means.idxmin()}” to {means.max():.3f} at “{means.idxmax()}”.")
    figure = basic.lines(means.to_frame(), "ROC-AUC", xaxis={"type": "category"})
    figure.update_traces(error_y={"array": table["margin"]})
    widgets.chart(figure, "ROC-AUC at each value, with 95% intervals", "sweep", table.reset_index())
    say.aside("The best value is picked on test rows, so it flatters. Choose another detector in the sidebar.")


def ensemble() -> None:
    keys = [key for key in widgets.detectors(USUAL_DETECTORS, "component-detectors") if key != "ensemble"] or list(
        USUAL_DETECTORS
    )
    table = study(components.ensembles, keys, detectors=keys)
    means = table.mean()
    joint = means.index.str.startswith("Ensemble")
    say.answer(
        f"The best ensemble reaches ROC-AUC {decimal(means[joint].max(), 3)}; "
        f"the best member {means[~joint].max():.3f}, "
        f"and the worst {means[~joint].min():.3f}."
    )
    widgets.chart(
        basic.spreads(table.to_dict("series"), "ROC-AUC over five seeds"),
        "Ensembles and members",
        "ensembles",
        table.reset_index(),
    )


def without_labels() -> None:
    keys = widgets.detectors([*USUAL_DETECTORS, "ecod", "gmm"], "candidates")
    table = study(selection.criteria, keys, detectors=keys)
    for name, meaning in selection.CRITERIA.items():
        cost = (
            f" It gives up {selection.regret(table, name):.3f} of ROC-AUC against the best choice (its regret)."
            if "ROC-AUC" in table
            else ""
        )
        say.answer(f"“{name}” picks {table[name].idxmax()}.{cost}")
        say.aside(f"It judges a detector by {meaning}.")
    widgets.table(table.reset_index(), "Each detector on each criterion")


def spread() -> None:
    table = study(components.sources_of_spread)
    deviations = table.std().fillna(0)
    say.answer(
        f"{deviations.idxmax()} moves ROC-AUC most, with a standard deviation of {deviations.max():.3f}."
        if deviations.max() > 1e-12
        else "Nothing here moves ROC-AUC."
    )
    widgets.chart(
        basic.spreads(table.to_dict("series"), f"ROC-AUC of {DETECTORS.title(base.detector.key)}"),
        "Sources of spread",
        "spread",
        table.reset_index(),
    )
    say.aside(
        "Each line varies one thing ten times. A twin is another table from the same process, "
        "so only generated data has one."
    )


def rarity() -> None:
    with st.container(horizontal=True):
        keys = widgets.detectors(USUAL_DETECTORS, "component-detectors")
        metric = widgets.kept(
            st.selectbox,
            "Metric",
            "Average precision",
            "rarity-metric",
            options=["Average precision", "ROC-AUC"],
            width=190,
        )
    table = study(components.rarity, keys, detectors=keys)
    curves = table.pivot(index="Share of anomalies", columns="Detector", values=metric)
    means = curves.mean(axis=1)
    say.answer(
        f"As anomalies go from {percent(means.index[-1], 1)} to {percent(means.index[0], 1)} of the "
        "rows, the detectors' "
        f"mean {metric.replace('Av', 'av')} goes from {decimal(means.iloc[-1])} to {decimal(means.iloc[0])}."
    )
    axis = {"type": "log", "autorange": "reversed", "tickvals": curves.index, "tickformat": ".1%"}
    widgets.chart(basic.lines(curves, metric, xaxis=axis), "Detection as anomalies become rarer", "rarity", table)
    say.aside(
        "All rows train, anomalies too. Rarer anomalies mask each other less, but each alert is less likely to be real."
    )


say.heading("Components", "Which part of the pipeline matters?")
base, whole = state.experiment(), state.dataset()
data = (
    whole
    if len(whole) <= components.MOST_ROWS
    else remember(("capped", whole.digest), lambda: capped(whole, components.MOST_ROWS))
)
views = {
    "Preprocessing × detector": grid,
    "A parameter": parameter,
    "Ensemble": ensemble,
    "Choosing without labels": without_labels,
    "Sources of spread": spread,
    "Rarity": rarity,
}
if not 0 < data.anomalies < data.labelled:
    say.text("The other studies on this page measure ROC-AUC, which needs labelled anomalies and normal rows.")
    without_labels()
else:
    views[widgets.switch("Study", list(views), "components-view")]()
say.warnings([whole.label_situation])
if data is not whole:
    say.aside(f"To keep them quick, these studies use a fixed sample of {len(data):,} of the {len(whole):,} rows.")
