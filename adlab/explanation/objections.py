"""What an expert might say to wave an alert away, ready to be told to adlab."""

from dataclasses import dataclass

import numpy as np

from adlab.datasets.knowledge import Side
from adlab.explanation.reasons import Explainer
from adlab.language.writing import category_text, name_text, number_text


@dataclass(frozen=True)
class Objection:
    """`condition` is met by this row and by those beyond it. A column of categories has no `side`."""

    column: str
    side: Side | None
    condition: str


def objection_to(explainer: Explainer, row: int, column: int) -> Objection | None:
    """About one of the coded columns. None unless the table holds it, and the row's value in it is unusual."""
    data, name = explainer.fit.data, explainer.names[column]
    coded, usual = explainer.fit.prepared.coded[row, column], explainer.usual
    if name not in data.features or np.isnan(coded) or data.features[name].isna().iloc[row]:
        return None
    subject, value = name_text(name, data.table), data.features[name].iloc[row]
    if isinstance(value, str):
        return Objection(name, None, f"{subject} is {category_text(value)}")
    if coded > usual.high[column]:
        return Objection(name, "high", f"{subject} at least {number_text(value)}")
    if coded < usual.low[column]:
        return Objection(name, "low", f"{subject} at most {number_text(value)}")
    return None
