from collections.abc import Hashable
from functools import partial

import pandas as pd
import streamlit as st

from adlab.benchmarking import results, runner, slices
from adlab.benchmarking.ranking import Ranking
from adlab.charts import basic
from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS, adbench
from adlab.detectors import DETECTORS
from adlab.experiment.value import choose
from adlab.ui import state, widgets, work
from adlab.ui.state.uploads import Upload
from adlab.ui.views import ranks
from adlab.ui.widgets import say

WHOLE = "All datasets"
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
    "Made with adlab's benchmark runner on 43 of ADBench's classical sets (Han et al. 2022). Half of the normal rows "
    "train and all other rows test; each figure is the mean of three seeds. "
    "A set is capped at 10,000 rows that keep at "
    "least 100 anomalies, or all of them. DTE trains on at most 1,000 rows, DeepSVDD and DAGMM on 2,000. Generated "
    "anomaly types are modelled on 16 of the sets, capped at 1,000 rows, with one seed for those three networks."
)


def protocol(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    options = sorted(table["protocol"].unique(), key=lambda name: not name.startswith("standardised"))
    chosen = widgets.kept(st.selectbox, "Features and split", options[0], "protocol", options=options, width=240)
    return table[table["protocol"] == chosen], chosen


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


def figure_1() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table, name = protocol(ranks.stored())
        widgets.button("Where Quantiles fails: the annulus", lambda: state.go("failures", case="annulus"))
    ranking = work.remember(("figure 1", name), lambda: slices.ranking(table, slices.figure_1_names(table), "roc_auc"))
    ranks.diagram(ranking, "figure-1")
    say.text(
        "Quantiles, which only counts values in the tails, "
        f"comes in place {ranking.mean_ranks.index.get_loc('Quantiles') + 1} of "
        f"{len(ranking.mean_ranks)} here. Figure 1 of Röchner and others (arXiv 2507.15584) puts it second, "
        "under a protocol "
        "that it does not spell out. Switch between standardised and raw features, and watch the ranks."
    )
    details(ranking)
    say.aside(HOW)


def explore(all_results: pd.DataFrame, source: Hashable) -> None:
    with st.container(horizontal=True):
        table, name = protocol(all_results)
        metric = widgets.kept(
            st.selectbox,
            "Metric",
            "roc_auc",
            "ranked-by",
            options=results.METRICS,
            format_func=results.METRICS.get,
            width=180,
        )
        facet = widgets.kept(st.selectbox, "Slice by", WHOLE, "facet", options=[WHOLE, *slices.FACETS], width=180)
        values = [] if facet == WHOLE else slices.slice_values(table, facet)
        value = widgets.kept(st.selectbox, "Slice", values[0], "slice", options=values, width=220) if values else ""
    offered = sorted(table["name"].unique(), key=str.lower)
    usual = [title for title in offered if title in slices.USUAL] if source == "stored" else offered
    names = widgets.kept(st.multiselect, "Detectors", usual, f"ranked-{source}", options=offered) or usual
    key = (source, name, metric, *names)
    ranking = work.remember(
        ("ranking", facet, value, key), lambda: slices.ranking(table, names, metric, facet if values else None, value)
    )
    ranks.diagram(ranking, "ranking")
    found = work.remember(
        ("reversals", key), lambda: slices.reversals(table, names, metric), "Looking for reversals", work.ORDINARY
    )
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
            "Many slices and pairs were searched, and these p-values are not corrected for that: take them as leads."
        )
    else:
        say.text(
            "No reversal here is significant. "
            f"A slice needs at least {slices.FEWEST_FOR_A_REVERSAL} datasets to show one."
        )
    details(ranking)


def keep(table: pd.DataFrame) -> None:
    if slices.described(table).empty:
        raise AdlabError("No run in these results succeeded.")
    st.session_state["own-results"] = table


def load(upload: Upload) -> None:
    keep(results.parse(upload.raw))


def own_results() -> None:
    table = st.session_state.get("own-results")
    with st.expander("Load results, or run a small benchmark", table is None):
        widgets.uploader("A results file from “adlab benchmark”", load, "results")
        options = {
            "options": [entry.key for entry in DATASETS if entry.available],
            "format_func": DATASETS.title,
            "max_selections": 12,
        }
        datasets = widgets.kept(st.multiselect, "Datasets", SMALL_SETS, "small-sets", **options)
        keys = widgets.detectors(["gaussian", "iforest", "knn"], "small-detectors", most=6)
        if st.button("Run on up to 2,000 rows of each, with three seeds"):
            lane = work.lane_for(None, [choose(DETECTORS, key) for key in keys])
            run = partial(runner.benchmark, datasets, detectors=keys, max_rows=2000, timeout=120, jobs=1)
            keep(work.remember(("small benchmark", *datasets, "|", *keys), run, "Benchmarking", lane))
            st.rerun()
        if not all(entry.available for entry in adbench.ADBENCH):
            say.aside("To add ADBench's sets to every dataset list, run “adlab download” on the server.")
    if isinstance(table, pd.DataFrame):
        failed = table[table["status"] != "ok"]
        say.warnings(
            [f"{len(failed):,} of {len(table):,} runs failed. The first: {failed['message'].iloc[0]}"]
            if len(failed)
            else []
        )
        explore(slices.described(table), results.digest(table))
        widgets.download("These results", lambda: csv_bytes(table), "benchmark.csv")


say.heading("Benchmark", "What does one ranking over many datasets hide?")
view = widgets.switch("View", ["The paper's Figure 1", "Slice the results", "Your own results"], "benchmark-view")
if view == "The paper's Figure 1":
    figure_1()
elif view == "Slice the results":
    explore(ranks.stored(), "stored")
    say.aside(HOW)
else:
    own_results()
