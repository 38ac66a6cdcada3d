import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.wording import count, listing
from adlab.datasets import Dataset
from adlab.datasets.painting import MOST_PAINTED, Point
from adlab.experiment.cache import remember
from adlab.studies.features import profile
from adlab.teaching import gallery
from adlab.teaching.gallery import Outcome
from adlab.teaching.playground import PLAYABLE, Scene
from adlab.ui import state, widgets
from adlab.ui.state import screen
from adlab.ui.state.settings import Option
from adlab.ui.views.failures import playground, surfaces
from adlab.ui.views.failures.case_settings import TOOL, CaseSettings
from adlab.ui.widgets import say

ALL = "all"
OVERVIEW = ("gaussian:combine=mean", *CLASSIC)
CASE = Option(
    "case", "Case", options={key: case.title for key, case in PLAYABLE.items()} | {ALL: "Overview of all cases"}
)


def overview() -> None:
    table = gallery.overview(OVERVIEW)
    survived = (table >= gallery.SURVIVES).sum()
    say.answer(
        f"The most cases that one detector survives: {survived.max()} of {len(table)}, "
        f"by {listing(survived.index[survived == survived.max()])}."
    )
    marks = table.map(lambda share: "✓" if share >= gallery.SURVIVES else "✗" if share < gallery.FAILS else "○")
    widgets.chart(
        basic.heat_map(table, marks), "Which detector survives which case", "overview", table.reset_index(names="Case")
    )
    say.aside("At 5% false alarms: ✓ catches at least 80% of the anomalies, ○ at least half, ✗ fewer.")


def answer(scene: Scene, outcomes: list[Outcome]) -> str:
    if scene.is_blank:
        return "With the tool “Paint normal rows”, draw any shape on the large plot."
    if not outcomes:
        return "No detector can learn from these rows. Each plot says why."
    if not outcomes[0].anomalies:
        return "Now try to fool a detector with the tool “Paint anomalies”."
    groups = {"Fooled": False, "Partly fooled": None, "Not fooled": True}
    names = {word: [found.title for found in outcomes if found.survives is value] for word, value in groups.items()}
    return " ".join(f"{word}: {listing(titles)}." for word, titles in names.items() if titles)


def notes(scene: Scene, outcomes: list[Outcome]) -> str:
    sentences = [surfaces.HOW_TO_READ]
    if scene.painting:
        sentences.append(f"You have painted {len(scene.painting)} of at most {MOST_PAINTED} rows.")
        if not scene.case.leak:
            sentences.append("Half of the normal rows train. Every anomaly is judged, and none trains.")
    if hidden := outcomes and outcomes[0].data.features.shape[1] - 2:
        sentences.append(
            f"The plots hide {count(hidden, 'more feature')}. The point copies its hidden values from the nearest row, "
            "and a row of your own has the median of each."
        )
    return " ".join(sentences)


def typed_point() -> Point:
    return st.session_state["typed-x"], st.session_state["typed-y"]


def folded_controls(settings: CaseSettings) -> None:
    with widgets.folded("Change the case, choose detectors, or type a place", "settings"):
        with st.container(horizontal=True, gap="medium"):
            for knob in settings.knobs.values():
                widgets.slider(knob, width=240)
        widgets.multiselect(settings.detectors)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for axis in "xy":
                st.number_input(axis, value=0.0, step=0.5, width=90, key=f"typed-{axis}")
            widgets.button("Use the tool there", lambda: settings.use(TOOL.value, [typed_point()]))
            widgets.button("Add a training row there", lambda: settings.added.add(typed_point()))


def marginals(data: Dataset, across: int) -> go.Figure:
    return histograms(
        [profile(name, data.features[name].to_numpy(), data.labels) for name in ("x", "y")], across=across
    )


def open_elsewhere(outcome: Outcome) -> None:
    state.put(outcome.as_seen)
    state.go("threshold")


def one_case(settings: CaseSettings, toolbar: DeltaGenerator) -> None:
    with toolbar:
        widgets.tabs(TOOL)
        widgets.button("Clear", settings.clear, disabled=settings.is_untouched)
    scene, (_, damage) = settings.scene(), settings.painting()
    point = next(iter(settings.point.value), scene.first_point)
    found = playground.outcomes(scene, settings.shown)
    outcomes, large = [each for each in found.values() if isinstance(each, Outcome)], found[settings.large.value]
    if damage:
        say.error(damage)
    else:
        say.answer(answer(scene, outcomes))
    plots = st.container()
    say.text(scene.case.story)
    say.aside(notes(scene, outcomes))
    folded_controls(settings)
    lines = {}
    if isinstance(large, Outcome):
        with toolbar:
            widgets.button("Open this case on the other pages", open_elsewhere, large, type="tertiary")
        lines = playground.workings(large, point)
    with plots:
        playground.plots(settings, scene, found, point, lines)
    if outcomes and (fold := widgets.folded("One feature at a time", "histograms")).open:
        with fold:
            figure = remember(marginals, outcomes[0].data, screen.charts_across())
            widgets.chart(figure, "The histograms of x and y", "marginals")


say.heading("Failure cases", "What does each detector fail to see?")
with (top := st.container(horizontal=True, vertical_alignment="center")):
    key = widgets.select(CASE, width=290, label_visibility="collapsed")
if key in PLAYABLE:
    one_case(CaseSettings(PLAYABLE[key]), top)
else:
    overview()
