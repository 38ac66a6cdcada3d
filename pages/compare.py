import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.core.wording import count, decimal, listing
from adlab.evaluation.objectives import rates_by_group
from adlab.evaluation.rules import RULES
from adlab.experiment.presets import portable, preset_of
from adlab.experiment.result import Result
from adlab.experiment.value import Choice, Experiment
from adlab.studies import compare, objectives
from adlab.studies.objectives import OBJECTIVES
from adlab.studies.repeats import METRICS
from adlab.ui import state, widgets
from adlab.ui.views import several
from adlab.ui.widgets import rows, say
from adlab.ui.widgets.matrices import matrices

Results = dict[str, Result]


def choose_rule(base: Experiment, how_many: int) -> Choice | str | None:
    """None leaves each detector the rule that the chapter gives it."""
    usual, offered = portable(base, data).rule, compare.shared_rules(data)
    start = usual.key if usual.key in offered else "contamination"
    if preset_of(base, data) == "chapter":
        label = f"{'Both' if how_many == 2 else 'All'} tuned alike"
        if not widgets.kept(
            st.toggle, label, False, "alike", help="Off: as in the chapter, which tunes only the Gaussian."
        ):
            return None
        start = "fewest-errors" if data.anomalies else start
    key = widgets.kept(
        st.selectbox, "Rule for all", start, "shared-rule", options=offered, format_func=RULES.title, width=190
    )
    return usual if key == usual.key else key


def choose_contenders() -> dict[str, Experiment]:
    base, keys = state.experiment(), widgets.detectors(["gaussian", "iforest"], "compared")
    chosen = compare.contenders(base, data, keys, choose_rule(base, len(keys)))
    if by_share := [name for name, experiment in chosen.items() if experiment.rule.key == "contamination"]:
        start = float(str(chosen[by_share[0]].rule.params["share"]))
        limits = {"max_value": max(0.5, start), "step": 0.005, "format": "%.3f", "width": 190}
        share = widgets.kept(st.slider, "Contamination", start, f"contamination-{start}", min_value=0.0, **limits)
        chosen |= {name: chosen[name].but(rule=f"contamination:share={share}") for name in by_share}
    return chosen


def side_by_side(results: Results) -> None:
    if data.labelled:
        judged = {name: result.evaluate(result.fit.judged_rows) for name, result in results.items()}
        best = max(judged, key=lambda name: judged[name].f1 or 0)
        size = count(judged[best].rows, "labelled row" if first.why_no_test else "test row")
        level = [name for name in judged if judged[name].f1 == judged[best].f1]
        fairness = (
            "Only one split: see “Over many seeds”."
            if len({result.rule.key for result in results.values()}) == 1
            else "But, as in the chapter, they are not tuned alike."
        )
        say.answer(f"Best F1 on {size}: {listing(level)}, with {decimal(judged[best].f1)}. {fairness}")
        matrices(judged)
    else:
        _, flags = compare.flag_table(results)
        say.answer(
            f"Of {count(int(flags.any(axis=1).sum()), 'row')} that some detector flags, "
            f"all agree on {flags.all(axis=1).sum():,}."
        )
    widgets.table(compare.figures(results), "Each detector's figures")
    if objectives.has_both_classes(first):
        sweeps = {name: compare.thinned_sweep(result) for name, result in results.items()}
        left, right = st.columns(2)
        with left:
            roc = {name: (sweep.false_alarm_rate, sweep.recall) for name, sweep in sweeps.items()}
            widgets.chart(basic.curves(roc, "False alarm rate", "Recall", 260), "ROC curves", "roc")
        with right:
            trade = {name: (sweep.recall, sweep.precision) for name, sweep in sweeps.items()}
            widgets.chart(
                basic.curves(trade, "Recall", "Precision", 260), "Precision-recall curves", "precision-recall"
            )


def over_seeds(results: Results) -> None:
    with st.container(horizontal=True):
        seeds = widgets.kept(st.selectbox, "Seeds", 10, "seeds", options=[3, 5, 10, 30], width=110)
        metric = widgets.kept(
            st.selectbox, "Metric", "f1", "metric", options=METRICS, format_func=METRICS.get, width=190
        )
    repeats = several.repeats({name: result.experiment for name, result in results.items()}, data, seeds, metric)
    say.answer(repeats.verdict)
    if len(repeats.table) > 1:
        figure = basic.spreads(
            repeats.table.to_dict("series"), f"{METRICS[metric]}: a dot for each seed, a square for the mean"
        )
        widgets.chart(figure, "Each detector's spread over seeds", "seeds-chart", repeats.table.reset_index())
        widgets.table(repeats.pairs, "Paired differences")
        say.aside(
            "All detectors share each seed's split. The intervals allow for splits that overlap, "
            "and hold for one pair at a "
            "time. Under a split that does not shuffle, they cover only the detectors' own randomness."
        )


def disagreement(results: Results) -> None:
    differing, alone = compare.disagreements(results), compare.alone(results)
    say.answer(f"They disagree on {len(differing):,} of {len(first.fit.judged_rows):,} rows.")
    noun = "Anomalies that only one catches" if data.labelled else "Rows that only one flags"
    say.text(f"{noun}: {listing((f'{name} {len(found):,}' for name, found in alone.items()), 20)}.")
    if len(differing):
        only = pd.Series({row: name for name, found in alone.items() for row in found}, dtype="str")

        def verdicts(listed: np.ndarray) -> dict[str, object]:
            return {"Only": only.reindex(listed).to_numpy()} | {
                name: result.outcomes(listed) for name, result in results.items()
            }

        rows.row_table(data, differing, "Rows on which they disagree", "differing", verdicts)


def other_objectives(results: Results) -> None:
    offered = [entry.key for entry in OBJECTIVES if entry.possible(first)]
    key = widgets.kept(
        st.selectbox, "Objective", offered[1], "objective", options=offered[1:], format_func=OBJECTIVES.title, width=250
    )
    table = several.measured(results, offered)
    say.answer(objectives.against_roc_auc(table, key))
    widgets.table(objectives.titled(table), "Each detector on each objective")
    say.aside(
        f"{OBJECTIVES.title(key)}: {OBJECTIVES[key].summary} ↓ means that lower is better.",
        *(f"“{entry.title}” needs {entry.needs}." for entry in OBJECTIVES if entry.key not in offered),
    )


def fairness(results: Results) -> None:
    if data.group is None:
        say.text("This needs a group column. For your own file, give one the role “group” on the Data page.")
        return
    judged = first.fit.judged_rows
    groups = data.group.iloc[judged]
    tables = {
        name: rates_by_group(result.flagged[judged], data.labels[judged], groups) for name, result in results.items()
    }
    gaps = (f"{name} {100 * np.ptp(table['Flag rate']):.0f} points" for name, table in tables.items())
    say.answer(f"The widest gap in flag rate by {data.group.name}: {listing(gaps, 20)}.")
    widgets.table(pd.concat(tables, names=["Detector"]).reset_index(0), "Flag and error rates by group")
    say.aside("Flag rates also differ where anomalies are truly commoner, and a small group's rates are noisy.")


say.heading("Compare", "Which detector does better here, and is the lead real?")
data = state.dataset()
with st.container(horizontal=True, vertical_alignment="bottom"):
    contenders = choose_contenders()
results = several.results(contenders, data)
first = next(iter(results.values()))
views = {
    "Side by side": side_by_side,
    "Over many seeds": over_seeds,
    "Disagreements": disagreement,
    "Other objectives": other_objectives,
    "Fairness": fairness,
}
view = views[widgets.switch("View", list(views), "compare-view")]
if view in (over_seeds, other_objectives) and not objectives.has_both_classes(first):
    say.text("This needs labelled anomalies and normal rows among the rows that are judged.")
else:
    view(results)
say.warnings([data.label_situation, first.why_no_test if data.labelled else ""])
say.aside(*(f"{name}: {note}" for name, result in results.items() for note in result.notes))
