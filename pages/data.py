import numpy as np
import streamlit as st

from adlab.charts.histograms import histograms
from adlab.core.wording import listing, percent
from adlab.experiment.splits import SPLITS
from adlab.preprocessing import STEPS
from adlab.studies.features import best_first, column_profiles
from adlab.ui import runs, state, widgets
from adlab.ui.state import uploads
from adlab.ui.views import preview
from adlab.ui.widgets import rows, say
from adlab.ui.work import remember

PER_PAGE = 9

say.heading("Data", "Which features tell the anomalies apart?")
preview.draft()
experiment, data, own = state.experiment(), state.dataset(), uploads.own_file()
if own and data is own.data:
    say.text(f"{data.title}: {data.size}.")
    preview.warnings(own.table)
    if (fold := widgets.folded("How the file was read", "preview", expanded=True)).open:
        with fold:
            preview.choices(own.table)

prepared = runs.prepared(experiment, data)
answer = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    after = widgets.switch("Values", ["Before preprocessing", "After preprocessing"], "values") == "After preprocessing"
    key = (data.digest, experiment.preparation_key, after)
    profiles = remember(("profiles", key), lambda: best_first(column_profiles(prepared, after)), "Counting values")
    pages = -(-len(profiles) // PER_PAGE)
    page = st.pagination(pages, key=f"features-{pages}") if pages > 1 else 1
with answer:
    if (overlap := profiles[0].overlap) is not None:
        say.answer(f"{profiles[0].name} separates them best: there the two classes overlap by {percent(overlap)}.")
    say.warnings([data.label_situation, prepared.too_few_anomalies])

shown = profiles[(page - 1) * PER_PAGE : page * PER_PAGE]
widgets.chart(
    remember(("histograms", key, page), lambda: histograms(shown)), "A histogram of each feature", "histograms"
)
steps = listing(STEPS.title(step.key) for step in experiment.steps) or "none"
say.aside(
    "Bars show each class's own share of rows. The end bars also hold the most extreme 0.5%.",
    f"Steps, fitted on the training rows only: {steps}.",
    *remember(("preparation notes", key), lambda: prepared.preparation.notes(prepared.coded)),
)

if (fold := widgets.folded("The table and its split", "table")).open:
    with fold:
        say.text(f"{SPLITS.title(experiment.split.key)}: {SPLITS[experiment.split.key].summary}")
        widgets.table(prepared.part_sizes, "Rows in each part")
        rows.row_table(
            data, np.arange(len(data)), "The table", "all", lambda listed: {"Part": prepared.part_names[listed]}
        )
if data.credit:
    described = f"A row is {data.row}. An anomaly is {data.anomaly}. " if data.row else ""
    say.aside(f"{data.title}: {data.size}. {described}Source: {data.credit}")
