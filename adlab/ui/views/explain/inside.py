"""Shows how one row's score is made: the formula with its numbers, and a picture of the parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab import live
from adlab.charts import basic
from adlab.charts import inside as charts
from adlab.core.arrays import Floats, sample_rows
from adlab.core.scale import flagged
from adlab.core.wording import count, quantity
from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.explanation.inside import Densities, Depths, Distances, Ellipse, GaussianTerms, Parts, Tails, parts_of
from adlab.explanation.inside.bells import MOST_TERMS
from adlab.explanation.remembered import explainer_of, reason_for
from adlab.live import probe
from adlab.live.plane import has_two_features
from adlab.ui import state, widgets
from adlab.ui.state import screen
from adlab.ui.state.points import Points
from adlab.ui.state.settings import Number
from adlab.ui.views.explain import one_row
from adlab.ui.widgets import say

POINT = Points("point", "Point")
TREE, CUTS = Number("tree", "Tree", 1, 1), Number("cuts", "Cuts made", low=0)
MOST_NEIGHBOURS = 20
_HTML = """<div class="control probing"><div class="chart">
<svg class="plane" role="img" aria-label="A point to drag among the training rows"></svg></div></div>"""
_MOUNT = """
export default ({ data, parentElement, setTriggerValue }) =>
  mountProbe(parentElement.querySelector(".control"), data, (point) => setTriggerValue("point", point));
"""


@dataclass
class _Drawing:
    """What the picture of one row's score is drawn from.

    On data with two features, a picture sets `lines` and `level` to add them to the plane.
    """

    result: Result
    coded: Floats
    across: int
    lines: probe.Lines
    level: float | None = None
    axes: list[dict[str, Any]] | None = None  # of a plane that the caller draws


def _after_the_steps(drawing: _Drawing, shown: int = MOST_TERMS) -> str:
    features = len(drawing.result.fit.preparation.names)
    some = f" These are {shown} of {features:,} features." if features > shown else ""
    return f"The green dot is this row. Values are shown after the preprocessing steps.{some}"


def _bells(parts: GaussianTerms, drawing: _Drawing) -> None:
    widgets.chart(charts.bells(parts, drawing.across), "Each feature's bell curve, with this row on it", "bells")
    say.aside(_after_the_steps(drawing))


def _tails(parts: Tails, drawing: _Drawing) -> None:
    figure = charts.tails(parts, drawing.result.fit.preparation.prepared_train, drawing.across)
    widgets.chart(figure, "Each feature's tails, with this row on them", "tails")
    say.aside(f"The thin lines are the tails. {_after_the_steps(drawing)}")


def _ellipse(parts: Ellipse, drawing: _Drawing) -> None:
    train, drawing.level = drawing.result.fit.preparation.prepared_train, parts.score
    if has_two_features(drawing.result.fit):
        say.text("The thin ellipse passes through the point. The farther out it lies, the smaller p(x) is.")
    elif train.shape[1] > 1:
        figure = charts.ellipse(parts, train[sample_rows(np.arange(len(train)), probe.MOST_POINTS)])
        widgets.chart(figure, "The ellipse through this row", "ellipse")
        say.aside(_after_the_steps(drawing, 2))


def _neighbours(parts: Distances | Densities, drawing: _Drawing) -> None:
    fit = drawing.result.fit
    drawing.lines = probe.spokes(
        fit.preparation.fill(drawing.coded), fit.preparation.fill(fit.prepared.coded[parts.rows])
    )
    names = [fit.data.row_name(row) for row in parts.rows]
    table = pd.DataFrame({"Neighbour": names, "Distance": parts.distances})
    if isinstance(parts, Densities):
        table = table.assign(**{"Reachability distance": parts.reaches, "Density": parts.densities})
        bars = pd.Series([parts.own_density, *parts.densities], ["This row", *names])[:MOST_TERMS]
        widgets.chart(
            basic.bars(bars, "Density: this row and its nearest neighbours", ".3g"), "Densities", "densities", table
        )
        say.aside("The reachability distance to a neighbour is never less than that neighbour's own radius.")
    else:
        bars = pd.Series(parts.distances, names)[-MOST_NEIGHBOURS:]
        widgets.chart(basic.bars(bars, "Distance, after the steps", ".3g"), "Distances", "distances", table)


def _forest(parts: Depths, drawing: _Drawing) -> None:
    with st.container(horizontal=True, gap="medium"):
        tree = widgets.slider(TREE.but(high=len(parts.depths)), width=200) if len(parts.depths) > 1 else 1
        cuts = parts.cuts(tree - 1)
        made = widgets.slider(CUTS.but(default=len(cuts), high=len(cuts)), width=200) if cuts else 0
    if parts.is_in_table_units and has_two_features(drawing.result.fit):
        axes = drawing.axes or remember(probe.backdrop, drawing.result.fit)["axes"]
        drawing.lines = probe.cut_lines(cuts[:made], axes)
    left = {"Before any cut": parts.sample}
    for number, cut in enumerate(cuts[:made], 1):
        left[f"{number}. {parts.in_words(cut)}"] = cut.rows_left
    figures = [
        (
            basic.bars(pd.Series(left), "The tree's rows that are on this row's side", ",d"),
            "One tree, cut by cut",
            "cuts",
        ),
        (charts.depths(parts), "The depths in all trees", "depths"),
    ]
    for place, shown in zip(st.columns(2) if drawing.across > 2 else [st.container()] * 2, figures, strict=True):
        with place:
            widgets.chart(*shown)
    say.aside(parts.units_in_words(cuts[:made]))
    if cuts and made == len(cuts):
        ending = f"After {count(made, 'cut')}, the row has a region of its own."
        if cuts[-1].rows_left > 1:
            ending = f"This tree stops with {cuts[-1].rows_left} rows left, so the cuts that they would need are added."
        say.aside(f"{ending} Its depth in this tree is {quantity(parts.depths[tree - 1])}.")


_PICTURES: dict[type[Parts], Callable[[Any, _Drawing], None]] = {
    GaussianTerms: _bells,
    Tails: _tails,
    Ellipse: _ellipse,
    Distances: _neighbours,
    Densities: _neighbours,
    Depths: _forest,
}


def _plane(drawing: _Drawing) -> None:
    def moved() -> None:
        x, y = st.session_state.probe["point"]
        state.attempt(POINT.add, (float(x), float(y)))

    fit = drawing.result.fit
    data = remember(probe.backdrop, fit) | {
        "point": fit.preparation.fill(drawing.coded).tolist(),
        "lines": drawing.lines,
    }
    data |= {"threshold": drawing.result.line.score, "level": drawing.level}
    parts = {"html": _HTML, "css": live.asset("control.css"), "js": live.script("probe.js") + _MOUNT}
    st.components.v2.component("probe", **parts)(key="probe", data=data, on_point_change=moved)  # type: ignore[arg-type]
    say.aside("Drag the green point, and let go. The blue dots are training rows. The purple line is the threshold.")


def show_rule(result: Result, row: int) -> None:
    outcome = "meets it, so it is flagged" if result.flagged[row] else "does not meet it, so it passes"
    if not result.data.kept[row]:
        outcome = "is left out, so it is never flagged"
    say.answer("A rule makes no score. It flags each row that meets this condition:")
    say.formula(str(result.flag_when))
    say.text(f"This row {outcome}. Explain shows its values beside the rule's limits.")


def show_patterns(result: Result, row: int) -> None:
    fit, reason = result.fit, reason_for(result, row)
    verdict = "this one is flagged" if result.flagged[row] else "this one passes"
    say.answer(f"{fit.entry.title}: {fit.entry.summary}")
    say.formula(f"score = {fit.scale.text(result.scores[row])}")
    say.text(f"A row is flagged when {fit.scale.condition} {result.line.text}, so {verdict}. {reason.sentence}")
    one_row.signal_around(result, row, explainer_of(fit).sources_of(reason.columns)[0])
    say.aside(fit.entry.fails)


def _work_out(drawing: _Drawing, words: Any, picture: Any) -> Floats:
    """Puts the formula and its picture in their two places, and gives the score."""
    fit, coded = drawing.result.fit, drawing.coded
    parts, score = parts_of(fit, coded), fit.score(coded[None])
    with words:
        say.answer(parts.answer if parts else f"{fit.entry.title}: {fit.entry.summary}")
        worked = (
            parts.formula if parts else [f"{'p(x)' if fit.scale.density else 'score'} = {fit.scale.text(score[0])}"]
        )
        say.formula(*worked)
    with picture:
        if parts:
            _PICTURES[type(parts)](parts, drawing)
        else:
            say.text(fit.entry.fails)
            one_row.weights(drawing.result, coded)
    return score


def workings(result: Result, coded: Floats, axes: list[dict[str, Any]]) -> tuple[probe.Lines, float | None]:
    """Draws how a point's score is made, for a page that draws the plane itself.

    It gives the lines to add to that plane, and the score whose contour to draw, if there is one.
    """
    drawing = _Drawing(result, coded, screen.charts_across(), [], axes=axes)
    _work_out(drawing, st.container(), st.container())
    return drawing.lines, drawing.level


def show(result: Result, row: int) -> None:
    """Draws how a row's score is made.

    On data with two features, a point that the visitor drags takes the row's place.
    """
    fit, is_flat = result.fit, has_two_features(result.fit)
    coded = np.array(POINT.value[0]) if is_flat and POINT.value else fit.prepared.coded[row]
    drawing, words = _Drawing(result, coded, 1 if is_flat else screen.charts_across(), []), st.container()
    plane, picture = st.columns(2) if is_flat else (None, st.container())
    try:
        score = _work_out(drawing, words, picture)
        verdict = "this one is flagged" if flagged(score, result.line.score)[0] else "this one passes"
        with words:
            say.text(f"A row is flagged when {fit.scale.condition} {result.line.text}, so {verdict}.")
    finally:  # a step may refuse the point, which must then still be there to drag
        if plane:
            with plane:
                _plane(drawing)
