"""The questions about whole detectors, each with its own threshold."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from adlab.charts import basic
from adlab.core.wording import count, decimal, listing
from adlab.datasets import Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment.parts import PartName
from adlab.experiment.result import Result
from adlab.experiment.value import steps_title
from adlab.studies import compare, objectives
from adlab.studies.objectives import OBJECTIVES
from adlab.studies.repeats import METRICS, repeated
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option
from adlab.ui.views.compare import comparing, contenders, use_this
from adlab.ui.widgets import rows, say
from adlab.ui.widgets.matrices import matrices

Results = dict[str, Result]
SEEDS = Option("seeds", "Seeds", 10, options=[3, 5, 10, 30])
METRIC = Option("metric", "Metric", options=METRICS)
OBJECTIVE = Option("objective", "Objective")


def _first(results: Results) -> Result:
    return next(iter(results.values()))


def _name_the_best(results: Results) -> None:
    first = _first(results)
    best = compare.best_by_f1(results)
    if not best or not objectives.has_both_classes(first, "validation"):
        say.answer(comparing.NOTHING_TO_CHOOSE_ON)
        return
    judged = compare.evaluations(results, "validation")[best[0]]
    caution = comparing.footing(results) or "This is only one split: see “Is the lead real?”."
    size = count(judged.rows, first.fit.parts["validation"].noun)
    say.answer(f"Best F1 on {size}: {listing(best)}, with {decimal(judged.f1)}. {caution}")


def _cautions(results: Results, part: PartName) -> None:
    first = _first(results)
    for one, other in compare.same_rankings(results):
        say.text(f"{one} and {other} give the same ranking here, so only their thresholds can differ.")
    for name in results.keys() - compare.ranked(results).keys():
        say.text(
            f"{name} is here only for comparison. It learns from the labels, so it is never named best. "
            "It finds only the kinds of anomaly that it was shown."
        )
    if rules := [name for name, result in results.items() if result.flag_when]:
        say.aside(f"{listing(rules)}: a rule flags rows and does not rank them, so judge it by F1, and not by ROC-AUC.")
    if first.fit.entry.needs_series and (
        steps := {each.experiment.steps_text for each in results.values() if each.fit.entry.takes_steps}
    ):
        say.aside(f"The other detectors judge one row at a time, so they get these steps: {steps_title(min(steps))}.")
    if not compare.on_the_same_rows(results, part):
        say.warnings(["One of these detectors needs another split here, so it is judged on other rows."])


def side_by_side(results: Results, data: Dataset, part: PartName) -> None:
    first = _first(results)
    if data.labelled:
        _name_the_best(results)
        judged = compare.evaluations(results, part)
        if part == "test":
            comparing.report_test("F1", {name: each.f1 for name, each in judged.items()}, 2)
        matrices(judged)
    else:
        by_some, by_all = compare.agreement(results, part)
        say.answer(f"Of {count(by_some, 'row')} that some detector flags, all agree on {by_all:,}.")
    widgets.table(compare.figures(results, part), "Each detector's figures")
    use_this.buttons(results, part)
    if objectives.has_both_classes(first, part):
        sweeps = {name: compare.thinned_sweep(result, part) for name, result in results.items()}
        left, right = st.columns(2)
        with left:
            roc = {name: (sweep.false_alarm_rate, sweep.recall) for name, sweep in sweeps.items()}
            widgets.chart(basic.curves(roc, "False alarm rate", "Recall", 260), "ROC curves", "roc")
        with right:
            trade = {name: (sweep.recall, sweep.precision) for name, sweep in sweeps.items()}
            figure = basic.curves(trade, "Recall", "Precision", 260)
            widgets.chart(figure, "Precision-recall curves", "precision-recall")
    if part == "validation" and any(
        RULES[each.rule.key].needs_labels and not each.flag_when for each in results.values()
    ):
        say.aside("Where a threshold was tuned on these same rows, its results are optimistic.")


def over_seeds(results: Results, data: Dataset, part: PartName) -> None:
    first = _first(results)
    if not objectives.has_both_classes(first, part):
        say.text(comparing.NOTHING_TO_CHOOSE_ON)
        return
    with st.container(horizontal=True):
        seeds = widgets.select(SEEDS, width=110)
        metric = widgets.select(METRIC, width=190)
    experiments = {name: result.experiment for name, result in results.items()}
    rivals = repeated({name: experiments[name] for name in compare.ranked(results)}, data, seeds, metric, "validation")
    say.answer(rivals.verdict)
    shown = repeated(experiments, data, seeds, metric, part)
    if part == "test":
        comparing.report_test(f"mean {shown.metric}", shown.table.mean().to_dict(), 2)
    if len(shown.table) > 1:
        axis = f"{shown.metric} on {first.fit.parts[part].noun}s: a dot for each seed, a square for the mean"
        figure = basic.spreads(shown.table.to_dict("series"), axis)
        widgets.chart(figure, "Each detector's spread over seeds", "seeds-chart", shown.table.reset_index())
        widgets.table(rivals.pairs, "Paired differences on the validation rows")
        say.aside(
            "Each seed divides the training and validation rows again, in the same way for all detectors. Your test "
            "rows stay as they are. The intervals are for the validation rows. They allow for splits that overlap, "
            "and hold for one pair at a time. Under a split that does not shuffle, they cover only the detectors' "
            "own randomness. F1 on validation rows favours a detector whose threshold was tuned on them."
        )
    use_this.picker(experiments, rivals.table.columns[0], data, part)


def disagreement(results: Results, data: Dataset, part: PartName) -> None:
    first = _first(results)
    differing = compare.disagreements(results, part)
    size = count(len(first.fit.parts[part].rows), first.fit.parts[part].noun)
    say.answer(f"They disagree on {len(differing):,} of {size}.")
    say.warnings([comparing.footing(results)])
    noun = "Anomalies that only one catches" if data.labelled else "Rows that only one flags"
    alone = [f"{name} {len(found):,}" for name, found in compare.alone(results, part).items()]
    say.text(f"{noun}: {listing(alone, 20)}.")
    if len(differing):
        verdicts = partial(compare.verdicts, results, part)
        rows.row_table(data, differing, "Rows on which they disagree", "differing", verdicts)


def other_objectives(results: Results, data: Dataset, part: PartName) -> None:
    first = _first(results)
    offered = {entry.key: entry.title for entry in OBJECTIVES if entry.possible(first) and entry.key != "roc-auc"}
    if not offered:
        say.answer("Here the other objectives need labels, or a detector that can score a changed row.")
        return
    key = widgets.select(OBJECTIVE.but(options=offered), width=250)
    if objectives.has_both_classes(first, "validation"):
        table = objectives.measure(compare.ranked(results), ["roc-auc", *offered], "validation")
        say.answer(objectives.against_roc_auc(table, key))
        say.warnings([comparing.footing(results) if OBJECTIVES[key].needs_threshold else ""])
    else:
        say.answer(comparing.NOTHING_TO_CHOOSE_ON)
    comparing.objective_table(results, list(offered), part)
    use_this.buttons(results, part)
    say.aside(
        f"{OBJECTIVES.title(key)}: {OBJECTIVES[key].summary}",
        *(f"“{entry.title}” needs {entry.needs}." for entry in OBJECTIVES if not entry.possible(first)),
    )


def fairness(results: Results, data: Dataset, part: PartName) -> None:
    first = _first(results)
    if data.group is None:
        say.text("This needs a group column. For your own file, give one the role “group” on the Data page.")
        return
    table, gaps = compare.group_rates(results, part)
    widest = listing([f"{name} {100 * gap:.0f} points" for name, gap in gaps.items()], 20)
    say.answer(f"The widest gap in flag rate by {data.group.name}, on {first.fit.parts[part].noun}s: {widest}.")
    say.warnings([comparing.footing(results)])
    widgets.table(table, "Flag and error rates by group")
    say.aside(
        "Flag rates also differ where anomalies are really more common. The rates of a small group vary much by chance."
    )


def show(view: Callable[[Results, Dataset, PartName], None], top_row: Any) -> None:
    """Runs the chosen detectors, and draws `view` of their results. The switch to the test rows goes in `top_row`."""
    data = state.dataset()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = contenders.choose(data)
    results = comparing.results(chosen, data)
    first = _first(results)
    with top_row:
        part = comparing.choose_part(first.fit.prepared)
    view(results, data, part)
    _cautions(results, part)
    say.warnings([data.label_situation, first.why_no_test if data.labelled else ""])
    say.aside(*(f"{name}: {note}" for name, result in results.items() for note in result.notes))
