import streamlit as st

from adlab.benchmarking import remembered, results, slices
from adlab.benchmarking.ranking import Ranking
from adlab.benchmarking.remembered import SMALL_ROWS, Runs
from adlab.charts import basic
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS, adbench
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option, Options
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace
from adlab.ui.views.benchmark import ranks, scenarios
from adlab.ui.widgets import running, say

WHOLE = "All datasets"
KEPT = "The server keeps your latest results as long as your other data, or until you remove them. Only you see them."
SMALL_SETS = [
    "wisconsin",
    "thyroid-function",
    "wine",
    "wisconsin-diagnostic",
    "german-credit",
    "page-blocks",
    "hypothyroid",
    "digits",
]
HOW = (
    "Made with adlab's benchmark runner on 43 of ADBench's classical sets (Han et al. 2022). Half of the normal "
    "rows are used for training, and all other rows for testing. Each figure is the mean of three seeds. "
    "A set is capped at 10,000 rows that keep at "
    "least 100 anomalies, or all of them. DTE trains on at most 1,000 rows, DeepSVDD and DAGMM on 2,000. Generated "
    "anomaly types are modelled on 16 of the sets, capped at 1,000 rows, with one seed for those three networks."
)

VIEW = Option(
    "view",
    "View",
    options={
        "figure-1": "The paper's Figure 1",
        "slices": "Slice the results",
        "scenarios": "Scenarios",
        "own": "Your own results",
    },
)
PROTOCOL = Option("protocol", "Features and split")
METRIC = Option("metric", "Metric", options=results.METRICS)
FACET = Option("facet", "Slice by", options=[WHOLE, *slices.FACETS])
SLICE = Option("slice", "Slice")
RANKED = Options("ranked", "Detectors", slices.USUAL)
OWN_RANKED = Options("own-ranked", "Detectors")
RUN_DATASETS = Options(
    "run-datasets", "Datasets", SMALL_SETS, {entry.key: entry.title for entry in DATASETS if entry.available}, most=12
)
RUN_DETECTORS = Options(
    "run-detectors",
    "Detectors to run",
    ["gaussian", "iforest", "knn"],
    {key: title for key, title in widgets.detector_titles(with_rules=False).items() if key != "supervised"},
    most=6,
)


def details(ranking: Ranking) -> None:
    if (fold := widgets.folded("Every dataset and detector", "heat")).open:
        with fold:
            widgets.chart(
                basic.heat_map(ranking.figures, row_height=22),
                "Datasets by detectors",
                "heat-map",
                ranking.figures.reset_index(),
            )
    if (fold := widgets.folded("The test of each pair", "pairs")).open:
        with fold:
            widgets.table(ranking.pairs, "Wilcoxon's p and Holm's decision", decimals=6)


def figure_1(runs: Runs) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        protocol = widgets.select(PROTOCOL.but(options=runs.protocols), width=240)
        widgets.button("Where Quantiles fails: the annulus", lambda: state.go("failures", case="annulus"))
    ranking = remembered.ranking(runs, protocol, slices.figure_1_names(runs.under(protocol)), "roc_auc")
    ranks.diagram(ranking, "figure-1")
    say.text(
        f"Quantiles, which only counts values in the tails, {ranking.place_in_words('Quantiles')} here. "
        "Figure 1 of Röchner and others (arXiv 2507.15584) puts it second, but "
        "does not give its full method. Switch between standardised and raw features, and watch the ranks."
    )
    details(ranking)
    say.aside(HOW)


def explore(runs: Runs, ranked: Options) -> None:
    with st.container(horizontal=True):
        protocol = widgets.select(PROTOCOL.but(options=runs.protocols), width=240)
        table = runs.under(protocol)
        metric = widgets.select(METRIC, width=180)
        facet = widgets.select(FACET, width=180)
        values = [] if facet == WHOLE else slices.slice_values(table, facet)
        value = widgets.select(SLICE.but(options=values), width=220) if values else ""
    offered = sorted(table["name"].unique(), key=str.lower)
    usual = [name for name in offered if name in ranked.default] or offered
    names = widgets.multiselect(ranked.but(options=offered, default=usual))
    ranking = remembered.ranking(runs, protocol, names, metric, facet if values else None, value)
    ranks.diagram(ranking, "ranking")
    found = remembered.reversals(runs, protocol, names, metric)
    found = found[(found["Facet"] == facet) & (found["Slice"] == value)] if values else found
    say.section("Where a slice reverses the overall order")
    if len(found):
        say.text(
            (
                "{Ahead overall} leads {Ahead here} overall. But in the slice “{Facet}: {Slice}”, "
                "{Ahead here} wins on {Datasets won} of {of} datasets."
            ).format_map(found.iloc[0])
        )
        widgets.table(found, "Reversals", decimals=5)
        say.aside(
            "Many slices and pairs were searched, and these p-values are not corrected for that: treat them as "
            "hints, not as findings."
        )
    else:
        say.text(
            "No reversal here is significant. "
            f"A slice needs at least {slices.FEWEST_FOR_A_REVERSAL} datasets to show one."
        )
    details(ranking)


def load(upload: Upload) -> None:
    remembered.keep(workspace(), results.parse(upload.raw))


def load_or_run() -> None:
    widgets.uploader("A results file from “adlab benchmark”", load, "results")
    say.aside(workspace().problem or KEPT)
    datasets, detectors = widgets.multiselect(RUN_DATASETS), widgets.multiselect(RUN_DETECTORS)
    if st.button(f"Run on up to {SMALL_ROWS:,} rows of each, with three seeds"):
        with running.refusals_shown():
            remembered.keep(workspace(), remembered.small_benchmark(datasets, detectors))
            st.rerun()
    if not all(entry.available for entry in adbench.ADBENCH):
        say.aside("To add ADBench's sets to every dataset list, run “adlab download” on the server.")


def own_results() -> None:
    runs = remembered.own(workspace())
    with widgets.folded("Load results, or run a small benchmark", "load", expanded=runs is None):
        load_or_run()
    if runs is None:
        return
    if len(runs.failed):
        first = runs.failed["message"].iloc[0]
        say.warnings([f"{len(runs.failed):,} of {len(runs.table):,} runs failed. The first: {first}"])
    with running.refusals_shown():
        explore(runs, OWN_RANKED)
    with st.container(horizontal=True):
        widgets.download("These results", lambda: csv_bytes(runs.table), "benchmark.csv")
        widgets.button("Remove these results", lambda: remembered.remove(workspace()))


say.heading("Benchmark", "Does the best detector change with the data, or with the goal?")
view = widgets.tabs(VIEW)
if view == "figure-1":
    figure_1(remembered.stored())
elif view == "slices":
    explore(remembered.stored(), RANKED)
    say.aside(HOW)
elif view == "scenarios":
    scenarios.show()
else:
    own_results()
