"""Which detectors are compared, and how their thresholds are chosen."""

import streamlit as st

from adlab.choosing.changes import for_other_scores
from adlab.choosing.given_scores import listed_as
from adlab.choosing.origin import with_origin
from adlab.core.wording import listing
from adlab.datasets import Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment.value import Choice, Experiment
from adlab.studies import compare
from adlab.studies.trials import is_supervised, name_of
from adlab.ui import state, widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Flag, Number, Option
from adlab.ui.views.compare import comparing

COMPARED = comparing.DETECTORS.but(default=["gaussian", "iforest"])
ALIKE = Flag("alike", "All tuned alike")
SHARED_RULE = Option("shared-rule", "Threshold method")
CONTAMINATION = Number("contamination", "Contamination")


def _rule(base: Experiment, data: Dataset, keys: list[str]) -> Choice | str | None:
    """Draws the controls for a threshold method that all detectors share, and gives that method.

    None means that they share none: the current experiment keeps its own, and each other detector gets the preset's.
    """
    usual = for_other_scores(base, data).rule
    offered = {key: RULES.title(key) for key in compare.shared_rules(data)}
    start = usual.key if usual.key in offered else "contamination"
    is_chapter, settings = with_origin(base, data).preset == "chapter", url.view().settings
    own_rules = {each.rule for each in compare.contenders(base, data, keys, None).values()}
    # A contamination in the link moves only the other detectors, so their thresholds then differ.
    are_alike = own_rules == {usual} and usual.key in offered and CONTAMINATION.key not in settings
    title = "Both tuned in the same way" if len(keys) == 2 else ALIKE.title
    alike = ALIKE.but(title=title, default=not is_chapter and (are_alike or SHARED_RULE.key in settings))
    if not widgets.toggle(alike, help="When this is off, your current experiment keeps its own threshold."):
        return None
    if is_chapter and data.anomalies:
        start = "fewest-errors"
    key = widgets.select(SHARED_RULE.but(default=start, options=offered), width=190)
    return usual if key == usual.key else key


def _contamination(start: float, names: list[str], for_all: bool) -> float:
    setting = CONTAMINATION.but(default=start, low=0.0, high=max(0.5, start))

    def move(share: float) -> None:
        setting.set(share)
        if for_all:
            ALIKE.set(True)

    limits = {"min_value": setting.low, "max_value": setting.high, "step": 0.005, "format": "%.3f", "width": 190}
    about = f"This applies to {listing(names, 20)}."
    widgets.bound(st.slider, setting.title, setting.value, move, "setting-contamination", help=about, **limits)
    return setting.value


def choose(data: Dataset) -> dict[str, Experiment]:
    base = state.experiment()
    own, columns = listed_as(base.detector), widgets.score_titles(data)
    offered = {
        key: title
        for key, title in widgets.detector_titles(has_time=data.time is not None).items()
        if data.anomalies or key == own or not is_supervised(key)
    }
    offered = columns | offered
    usual = list(columns) if own in columns and (len(columns) > 1 or data.given_scores.are_all) else COMPARED.default
    offered.setdefault(own, name_of(base.detector))
    keys = widgets.multiselect(COMPARED.but(default=list(dict.fromkeys([own, *usual])), options=offered))
    rule = _rule(base, data, keys)
    chosen = compare.contenders(base, data, keys, rule)
    adjustable = {
        name: experiment for name, experiment in chosen.items() if rule or listed_as(experiment.detector) != own
    }
    if by_share := [name for name, each in adjustable.items() if each.rule.key == "contamination" and not each.is_rule]:
        start = float(str(chosen[by_share[0]].rule.params["share"]))
        share = _contamination(start, by_share, for_all=bool(rule))
        chosen |= {name: chosen[name].but(rule=f"contamination:share={share}") for name in by_share}
    return chosen
