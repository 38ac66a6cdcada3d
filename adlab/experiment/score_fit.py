"""The fit of a column of scores. Nothing is learnt, because the model is elsewhere."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.scale import Scale
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.experiment.fit import Fit
from adlab.language.columns import Columns
from adlab.reading.choices import find_column

NO_MODEL = "adlab has these scores but not the model behind them"


def score_column(data: Dataset, name: str) -> str:
    """The name of the column of scores, as the table spells it. It must exist and hold numbers."""
    columns = Columns(data)
    if (found := name if name in list(columns) else find_column(name, columns)) is None:
        raise AdlabError(f"The scores are read from a column “{name}”, and this table has none.")
    if columns.column(found).kind != "number" or columns[found].isna().all():
        raise AdlabError(f"{found} does not hold numbers, so it cannot be a score.")
    return found


def scores_in(data: Dataset, name: str) -> Floats:
    values = Columns(data)[score_column(data, name)].to_numpy(float)
    return np.where(np.isfinite(values), values, np.nan)


@dataclass(eq=False)
class ScoreFit(Fit):
    def _train(self) -> None:
        self.column = score_column(self.data, str(self.params.get("column", "")))
        self.scale = Scale(is_negated=self.params["side"] == "low")
        self.entry = replace(self.entry, title=f"The column {self.column}")

    def score_table(self, data: Dataset, coded: Floats) -> Floats:
        """Reads the scores from their column. A row without a score counts as the most normal one."""
        scores = self.scale.values(scores_in(data, self.column))
        return np.where(data.kept & ~np.isnan(scores), scores, np.nanmin(scores))

    def score_timing_test_rows(self) -> None:
        _ = self.scores

    @property
    def scores_rows_alone(self) -> bool:
        return False

    def score(self, coded: Floats) -> Floats:
        raise AdlabError(f"{NO_MODEL}, so it cannot score other values.")

    @cached_property
    def notes(self) -> list[str]:
        notes = [
            f"{str(self.params['side']).title()} values of “{self.column}” count as anomalous. adlab cannot know which "
            "rows trained your model. If any of these rows did, the figures are optimistic."
        ]
        if missing := int(np.isnan(scores_in(self.data, self.column)).sum()):
            notes.append(f"There is no score in {count(missing, 'row')}. Such a row counts as the most normal one.")
        return notes
