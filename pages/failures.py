import plotly.graph_objects as go
import streamlit as st

from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.wording import listing
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.cache import remember
from adlab.experiment.value import detector_title
from adlab.studies.features import profile
from adlab.teaching import gallery
from adlab.teaching.gallery import CASES, Case, Point
from adlab.ui import state, widgets
from adlab.ui.state import screen
from adlab.ui.state.points import Points
from adlab.ui.state.settings import Number, Option, Options
from adlab.ui.views.failures import surfaces
from adlab.ui.widgets import say

MOST_ADDED = 200
ALL = "all"
OVERVIEW = ("gaussian:combine=mean", *CLASSIC)

CASE = Option("case", "Case", options={key: case.title for key, case in CASES.items()} | {ALL: "Overview of all cases"})
CLICK = Option(
    "click", "What a click does", options={"probe": "Click places a probe", "add": "Click adds a training row"}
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


def knobs(case: Case) -> dict[str, float]:
    settings = {}
    for name, (low, high) in case.knobs.items():
        param = DATASETS[case.key].param(name)
        start = type(low)(case.start.get(name, param.default))  # type: ignore[arg-type]
        settings[name] = widgets.slider(Number(f"{case.key}-{name}", param.title, start, low, high), width=240)
    return settings


def placed_points(case: Case) -> tuple[Points, Points]:
    """Each case has its own probe and its own added rows."""
    return Points(f"{case.key}-probe", "Probe", most=1), Points(f"{case.key}-added", "Added rows", most=MOST_ADDED)


def place(point: Point) -> None:
    probe, added = placed_points(CASES[CASE.value])
    (added if CLICK.value == "add" else probe).add(point)


def placing_controls(probe: Points, added: Points) -> None:
    def clear() -> None:
        probe.set(())
        added.set(())

    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.tabs(CLICK)
        for axis in "xy":
            st.number_input(axis, value=0.0, step=0.5, width=90, key=f"typed-{axis}")
        widgets.button("Place there", lambda: place((st.session_state["typed-x"], st.session_state["typed-y"])))
        widgets.button("Clear", clear, disabled=not probe.value and not added.value)


def marginals(data: Dataset, across: int) -> go.Figure:
    return histograms(
        [profile(name, data.features[name].to_numpy(), data.labels) for name in ("x", "y")], across=across
    )


def one_case(case: Case, settings: dict[str, float]) -> None:
    probe, added = placed_points(case)
    answer, shown = st.container(), st.container()
    placing_controls(probe, added)
    titles = {key: detector_title(key) for key in case.detectors} | widgets.detector_titles(with_rules=False)
    keys = widgets.multiselect(Options(f"{case.key}-detectors", "Detectors", case.detectors, titles))
    experiments = [case.experiment(key, settings) for key in keys]
    with shown:
        outcomes = surfaces.panels(experiments, next(iter(probe.value), None), added.value, place)
        say.aside(surfaces.LEGEND)
    with answer:
        groups = {"Fooled": False, "Partly fooled": None, "Not fooled": True}
        names = {word: [found.title for found in outcomes if found.survives is value] for word, value in groups.items()}
        say.answer(" ".join(f"{word}: {listing(titles)}." for word, titles in names.items() if titles))
        say.text(case.story)
    if outcomes:
        say.section("One feature at a time")
        widgets.chart(
            remember(marginals, outcomes[0].data, screen.charts_across()), "The histograms of x and y", "marginals"
        )

    def open_case() -> None:
        state.put(outcomes[0].as_seen)
        state.go("threshold")

    widgets.button("Open this case on the other pages", open_case, disabled=not outcomes)


say.heading("Failure cases", "What does each detector fail to see?")
with st.container(horizontal=True, gap="medium"):
    key = widgets.select(CASE, width=290)
    settings = knobs(CASES[key]) if key in CASES else {}
if key in CASES:
    one_case(CASES[key], settings)
else:
    overview()
