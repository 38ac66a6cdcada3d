"""An experiment after the user has told adlab something, and what that did."""

from contextlib import suppress

import numpy as np

from adlab.choosing.building import chosen_again
from adlab.choosing.changes import for_other_scores
from adlab.choosing.origin import with_origin
from adlab.core.arrays import ANOMALY
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.datasets.knowledge import Knowledge
from adlab.datasets.stretches import rows_in
from adlab.datasets.words import TECHNICAL, Words
from adlab.detectors import TYPED_RULE
from adlab.experiment.evaluate import with_knowledge
from adlab.experiment.informing import checked
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.language.typed_rule import read_rule

_LISTS = ("causes", "columns", "leave_out", "only_high", "only_low")  # each may name what those before it made


def told(experiment: Experiment, data: Dataset, knowledge: Knowledge) -> Experiment:
    """With this knowledge in place of its own. If `auto` chose the recipe, it chooses again."""
    old = with_origin(experiment, with_knowledge(experiment, data))
    new = old.but(knowledge=checked(knowledge, data))
    data = with_knowledge(new, data)
    if new.detector.key == TYPED_RULE:
        try:
            read_rule(new.flag_when, data, is_strict=False)
        except AdlabError as error:
            raise AdlabError(
                f"Your rule needs that column, so change the rule first. It is “{new.flag_when}”."
            ) from error
    new = for_other_scores(new, data)
    return chosen_again(new, data) if old.auto else new


def what_applies(knowledge: Knowledge, data: Dataset, is_same_table: bool = False) -> Knowledge:
    """As much of it as can be used on other data. Marks and stretches belong to their own table, so they never move."""
    kept = Knowledge()
    changes = [(name, item) for name in _LISTS for item in getattr(knowledge, name)] + [("where", knowledge.where)]
    for name, item in changes if not knowledge.is_empty else ():
        with suppress(AdlabError):
            kept = checked(kept.but(**{name: item if name == "where" else [*getattr(kept, name), item]}), data)
    for stretch in knowledge.stretches if is_same_table else ():
        with suppress(AdlabError):
            if rows_in(stretch, data).any():
                kept = kept.but(stretches=[*kept.stretches, stretch])
    return kept


def effect(before: Result, after: Result, words: Words = TECHNICAL) -> str:
    """Such as “Alerts fell from 393 to 309, and 1 real anomaly was lost.” It never reads a test row's label."""
    old, new = int(before.flagged.sum()), int(after.flagged.sum())
    if np.array_equal(before.flagged, after.flagged):
        return f"The same {words.count(new)} {'is' if new == 1 else 'are'} flagged as before."
    alerts = f"Alerts {'fell' if new < old else 'rose'} from {old:,} to {new:,}."
    if old == new:
        alerts = (
            f"There are still {count(new, 'alert')}, and {np.sum(after.flagged & ~before.flagged):,} of them differ."
        )
    is_real = after.data.labels == ANOMALY
    is_real[np.append(before.fit.split.test, after.fit.split.test)] = False
    if not is_real.any():
        return alerts
    lost, gained = (int(np.sum(is_real & a.flagged & ~b.flagged)) for a, b in ((before, after), (after, before)))
    real = words.either(count(lost, "real anomaly", "real anomalies"), words.count(lost, words.anomalous))
    changes = f"{real} {'was' if lost == 1 else 'were'} lost"
    changes += f", and {gained:,} more {'is' if gained == 1 else 'are'} caught" if gained else ""
    return f"{alerts} {f'Outside the {words.test_rows}, ' if len(after.fit.split.test) else ''}{changes}."
