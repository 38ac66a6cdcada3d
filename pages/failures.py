import streamlit as st

from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.wording import listing
from adlab.datasets import DATASETS
from adlab.detectors import DETECTORS
from adlab.experiment.value import detector_title
from adlab.studies.features import profile
from adlab.teaching import gallery
from adlab.teaching.gallery import CASES, Case, Point
from adlab.ui import state, widgets, work
from adlab.ui.state.settings import Option
from adlab.ui.views import surfaces
from adlab.ui.widgets import say

MOST_ADDED = 200
ALL = "all"
OVERVIEW = ("gaussian:combine=mean", *CLASSIC)


def overview() -> None:
    table = work.remember("overview", lambda: gallery.overview(OVERVIEW), "Running every case", work.ORDINARY)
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
        start = case.start.get(name, param.default)
        settings[name] = widgets.kept(
            st.slider, param.title, start, f"{case.key}-{name}", min_value=low, max_value=high, width=240
        )
    return settings


def one_case(case: Case, settings: dict[str, float]) -> None:
    play = widgets.settings().setdefault(f"play-{case.key}", {"probe": None, "added": ()})

    def place(point: Point) -> None:
        adding = widgets.settings().get("click") == "Click adds a training row"
        play.update({"added": (*play["added"], point)[-MOST_ADDED:]} if adding else {"probe": point})

    answer, shown = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.switch("What a click does", ["Click places a probe", "Click adds a training row"], "click")
        typed = st.number_input("x", value=0.0, step=0.5, width=90), st.number_input("y", value=0.0, step=0.5, width=90)
        st.button("Place there", on_click=place, args=[typed])
        st.button("Clear", on_click=play.update, kwargs={"probe": None, "added": ()}, disabled=not any(play.values()))
    options = list(dict.fromkeys([*case.detectors, *DETECTORS.keys()]))
    keys = widgets.kept(
        st.multiselect,
        "Detectors",
        case.detectors,
        f"{case.key}-detectors",
        options=options,
        format_func=detector_title,
    )
    experiments = [case.experiment(key, settings) for key in keys or case.detectors]
    with shown:
        outcomes = surfaces.panels(experiments, play["probe"], play["added"], place)
        say.aside(surfaces.LEGEND)
    with answer:
        groups = {"Fooled": False, "Partly fooled": None, "Not fooled": True}
        names = {word: [found.title for found in outcomes if found.survives is value] for word, value in groups.items()}
        say.answer(" ".join(f"{word}: {listing(titles)}." for word, titles in names.items() if titles))
        say.text(case.story)
    if outcomes:
        say.section("One feature at a time")
        data = outcomes[0].data
        figure = work.remember(
            ("marginals", data.digest),
            lambda: histograms([profile(name, data.features[name].to_numpy(), data.labels) for name in ("x", "y")]),
        )
        widgets.chart(figure, "The histograms of x and y", "marginals")

    def open_case() -> None:
        state.put(experiments[0])
        state.go("threshold")

    widgets.button("Open this case on the other pages", open_case)


say.heading("Failure cases", "What does each detector fail to see?")
titles = {key: case.title for key, case in CASES.items()} | {ALL: "Overview of all cases"}
key = Option("case", "Case", options=titles).value
with st.container(horizontal=True, gap="medium"):
    widgets.bound(
        st.selectbox,
        "Case",
        key,
        Option("case", "Case", options=titles).set,
        "case",
        options=titles,
        format_func=titles.get,
        width=290,
    )
    settings = knobs(CASES[key]) if key in CASES else {}
if key in CASES:
    one_case(CASES[key], settings)
else:
    overview()
