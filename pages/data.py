import numpy as np
import streamlit as st

from adlab.charts.histograms import histograms
from adlab.core.wording import listing, percent
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import prepare
from adlab.experiment.splits import SPLITS
from adlab.preprocessing import STEPS
from adlab.studies.features import ranked_profiles
from adlab.ui import state, widgets
from adlab.ui.state import screen, uploads
from adlab.ui.state.settings import Option
from adlab.ui.views.data import given_scores, grouping, log, preview, telling
from adlab.ui.widgets import rows, say

PER_PAGE = 9
VALUES = Option("values", "Values", options={"before": "Before preprocessing", "after": "After preprocessing"})
FIRST_FEATURE = Option("from", "Features")

say.heading("Data", "Which features tell the anomalies apart?")
experiment, data = state.experiment(), state.dataset()
table = uploads.open_file(experiment.file).table if experiment.file else None
if table:
    say.text(f"{data.title}: {data.size}.")
    preview.warnings(table, data)
    log.show(table, data)
given_scores.offer(experiment, data)
telling.show(experiment, data)
if table and (fold := widgets.folded("How the file was read", "reading", expanded=True)).open:
    with fold:
        preview.choices(table)

grouping.control(experiment, data)
prepared = prepare(experiment, data)
answer = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    profiles = remember(ranked_profiles, prepared, widgets.tabs(VALUES) == "after", title="Counting values")
    total = len(profiles)
    pages = {
        first: f"Features {first} to {min(first + PER_PAGE - 1, total)}" for first in range(1, total + 1, PER_PAGE)
    }
    first = 1
    if len(pages) > 1:
        first = widgets.select(FIRST_FEATURE.but(options=pages), label_visibility="collapsed", width=210)
with answer:
    if (overlap := profiles[0].overlap) is not None:
        say.answer(f"{profiles[0].name} separates them best: there the two classes overlap by {percent(overlap)}.")
    say.warnings([data.label_situation, prepared.too_few_anomalies])

figure = remember(histograms, profiles[first - 1 : first - 1 + PER_PAGE], (), screen.charts_across())
widgets.chart(figure, "A histogram of each feature", "histograms")
steps = listing(STEPS.title(step.key) for step in experiment.running_steps) or "none"
say.aside(
    "Bars show each class's own share of rows. The end bars also hold the most extreme 0.5%.",
    "The test rows are left out, so that they play no part in your choices." if len(prepared.split.test) else "",
    f"Steps, fitted on the training rows only: {steps}.",
    *prepared.notes,
)

if (fold := widgets.folded("The whole table and its split, test rows included", "table")).open:
    with fold:
        say.text(f"{SPLITS.title(experiment.split.key)}: {SPLITS[experiment.split.key].summary}")
        widgets.table(prepared.part_sizes, "Rows in each part")
        rows.row_table(
            data, np.arange(len(data)), "The table", "all", lambda listed: {"Part": prepared.part_names[listed]}
        )
if data.credit:
    described = f"A row is {data.row}. An anomaly is {data.anomaly}. " if data.row else ""
    say.aside(f"{data.title}: {data.size}. {described}Source: {data.credit}")
