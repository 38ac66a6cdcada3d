"""One part of the pipeline varied at a time. Each study gives a table whose column "trial" holds the runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from adlab.choosing.presets import ALL_ROWS_TRAIN
from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, TEST, sample_rows
from adlab.core.catalogue import Param, Value
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset, prepare, with_knowledge
from adlab.experiment.parts import PartName
from adlab.experiment.value import Choice, Experiment, steps_title
from adlab.preprocessing import STEPS
from adlab.studies.repeats import margin
from adlab.studies.resampling import dealt_again, shuffles, with_its_split
from adlab.studies.trials import Trial, detector_beside, failures, name_of, over_seeds, run_trials, without_threshold

MOST_ROWS = 2000
SEEDS = range(5)
RARITIES = (0.3, 0.1, 0.03, 0.01, 0.003)
SHARE = "Share of anomalies"


@dataclass(frozen=True)
class Plan:
    """How a study stays quick on a large table: on a sample, or in one run where the rows cannot be sampled."""

    seeds: Sequence[int]
    most_rows: int | None = None

    @classmethod
    def of(cls, experiments: Iterable[Experiment], data: Dataset) -> "Plan":
        experiments = list(experiments)
        if len(data) <= MOST_ROWS:
            return cls(SEEDS)
        in_context = any(STEPS[step.key].needs_context for each in experiments for step in each.steps)
        return cls([experiments[0].seed]) if in_context or data.is_series else cls(SEEDS, MOST_ROWS)

    def sampling_in_words(self, data: Dataset) -> str:
        if self.most_rows is None or len(data) <= self.most_rows:
            return ""
        return f"To stay quick, this study uses a fixed sample of {self.most_rows:,} of the {len(data):,} rows."

    def in_words(self, data: Dataset) -> str:
        if len(self.seeds) == 1:
            return "Rows in time or in groups cannot be sampled, so each figure is from one run on the whole data."
        repeats = f"Each figure is the mean over {count(len(self.seeds), 'seed')}, and your test rows stay fixed."
        return f"{repeats} {self.sampling_in_words(data)}".strip()


def sample(base: Experiment, data: Dataset, plan: Plan) -> tuple[Experiment, Dataset]:
    """The plan's rows, and an experiment that divides them as `base` divides the whole table."""
    return base.but(split="given"), remember(with_its_split, base.split, data, base.seed, plan.most_rows)


def _varied(base: Experiment, **changes: object) -> Experiment:
    """A variant of the experiment, without its threshold.

    These studies measure rankings, and a threshold that was typed in means nothing on another scale.
    """
    return without_threshold(base).but(**changes)


def _table(rows: list[tuple[object, ...]], names: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[*names, "trial"])
    if all(trial.message for trial in table["trial"]):
        raise AdlabError(" ".join(failures(table["trial"])))
    return table


def study(variants: Mapping[tuple, Experiment], names: list[str], data: Dataset) -> pd.DataFrame:
    """Runs each variant on every seed. A variant's key fills the columns called `names`."""
    plan = Plan.of(variants.values(), data)
    done = progress.each(lambda each: over_seeds(each, data, plan.seeds, plan.most_rows), list(variants.values()))
    return _table([(*key, trial) for key, trials in zip(variants, done, strict=True) for trial in trials], names)


def figures(table: pd.DataFrame, part: PartName, metric: str = "roc_auc") -> pd.DataFrame:
    """The table with each trial's seed and figure in place of the trial."""
    seeds = [trial.experiment.seed for trial in table["trial"]]
    values = [trial.figure(metric, part) for trial in table["trial"]]
    return table.drop(columns="trial").assign(seed=seeds, **{metric: values})


def summarised(table: pd.DataFrame, by: list[str], part: PartName) -> pd.DataFrame:
    """Each variant's mean ROC-AUC, and the margin of its 95% interval."""

    def mean(trials: pd.Series) -> float:
        return _areas(trials, part).mean()

    def its_margin(trials: pd.Series) -> float:
        if part == "test":  # the same rows in every repeat, so their spread leaves out the luck of those rows
            return np.nan
        ratios = pd.Series([trial.judged_per_training_row(part) for trial in trials])
        return margin(_areas(trials, part).to_numpy(), ratios.mean())

    return table.groupby(by, sort=False)["trial"].agg(mean=mean, margin=its_margin).astype(float)


def _areas(trials: pd.Series, part: PartName) -> pd.Series:
    return pd.Series([trial.figure("roc_auc", part) for trial in trials]).dropna()


def columns(table: pd.DataFrame, by: str, part: PartName) -> pd.DataFrame:
    """ROC-AUC, with a column for each variant that ran and a row for each repeat."""
    groups = figures(table, part).groupby(by, sort=False)["roc_auc"]
    areas = pd.DataFrame({name: values.to_numpy() for name, values in groups})
    return areas.dropna(axis=1, how="all").rename_axis("Repeat")


def _named(base: Experiment, detectors: Sequence[str]) -> dict[str, Choice]:
    choices = [detector_beside(base, detector) for detector in detectors]
    return {name_of(choice): choice for choice in choices}


def grid(base: Experiment, data: Dataset, steps: Sequence[str], detectors: Sequence[str]) -> pd.DataFrame:
    variants = {
        (steps_title(its_steps), name): _varied(base, steps=its_steps, detector=detector)
        for its_steps, (name, detector) in product(steps, _named(base, detectors).items())
    }
    return study(variants, ["steps", "detector"], data)


def variation(table: pd.DataFrame) -> pd.Series:
    """Shares of the sum of squares, by two-way analysis of variance over the steps that ran with every detector."""
    table = table[table.groupby("detector")["roc_auc"].transform("count") > 0]
    incomplete = table["steps"][table["roc_auc"].isna()]
    table = table[~table["steps"].isin(incomplete)]
    centred = table["roc_auc"] - table["roc_auc"].mean()

    def explained(*by: str) -> float:
        return float((centred.groupby([table[name] for name in by]).transform("mean") ** 2).sum())

    total = (centred**2).sum()
    steps = explained("steps")
    detector = explained("detector")
    cells = explained("steps", "detector")
    parts = {
        "Preprocessing": steps,
        "Detector": detector,
        "Their pairing": cells - steps - detector,
        "Seed and split": total - cells,
    }
    return pd.Series(parts) / total if total > 1e-18 else pd.Series(dtype=float)


def sweep_values(param: Param) -> list[Value]:
    if param.choices:
        return list(param.choices)
    assert param.low is not None and param.high is not None and isinstance(param.default, int | float)
    high = min(param.high, 4 * param.default) if param.default >= 100 else param.high
    values = np.geomspace(param.low, high, 7) if param.low > 0 else np.linspace(param.low, high, 7)
    return sorted({param.default, *(type(param.default)(float(f"{value:.2g}")) for value in values)})


def parameter_sweep(base: Experiment, data: Dataset, param: Param) -> pd.DataFrame:
    variants = {
        (value,): _varied(base, detector=base.detector.with_params(**{param.key: value}))
        for value in sweep_values(param)
    }
    return study(variants, [param.title], data)


def ensembles(base: Experiment, data: Dataset, members: Sequence[str]) -> pd.DataFrame:
    """Each member alone, and each way of combining those that are installed."""
    installed = "+".join(key for key in members if DETECTORS[key].available)
    ways = DETECTORS["ensemble"].param("combine").choices if installed else ()
    detectors = _named(base, [*members, *(f"ensemble:members={installed}:combine={way}" for way in ways)])
    variants = {(name,): _varied(base, detector=detector) for name, detector in detectors.items()}
    return study(variants, ["detector"], data)


def _spread(base: Experiment, data: Dataset, repeats: int) -> list[tuple[object, ...]]:
    plan = Plan.of([base], data)
    given, rows = sample(base, data, plan)

    def resplit(turn: int) -> tuple[object, ...]:
        return "The split", *run_trials([given], dealt_again(rows, turn) if shuffles(base) else rows)

    def twin(turn: int) -> tuple[object, ...]:
        assert base.dataset
        choice = base.dataset.with_params(twin=turn + 1 + int(str(base.dataset.params["twin"])) % 2**62)
        experiment, its_rows = sample(base.but(dataset=choice), with_knowledge(base, dataset(choice)), plan)
        return "A twin dataset", *run_trials([experiment], its_rows)

    found: list[tuple[object, ...]] = [("The detector's seed", run) for run in over_seeds(given, rows, range(repeats))]
    found += progress.each(resplit, range(repeats))
    if base.dataset and "twin" in base.dataset.params:
        found += progress.each(twin, range(repeats))
    return found


def sources_of_spread(base: Experiment, data: Dataset, repeats: int = 10) -> pd.DataFrame:
    """Repeats the experiment for each source of luck, varying that one and holding the others."""
    return _table(remember(_spread, without_threshold(base), data, repeats, title="Running the study"), ["source"])


def _thinned_trials(
    base: Experiment, data: Dataset, detectors: Sequence[str], part: PartName
) -> list[tuple[object, ...]]:
    # Thinning would break windows and groups, so those steps run first, on the whole data.
    plain_steps = [step for step in base.steps if not STEPS[step.key].needs_context]
    if len(plain_steps) < len(base.steps):
        data, base = replace(data, features=prepare(base, data).features), base.but(steps=plain_steps)
    data = with_its_split(base.split, data, base.seed, MOST_ROWS)
    rows = np.flatnonzero(data.kept if part == "test" else data.kept & (data.parts != TEST))
    normal = rows[data.labels[rows] == NORMAL]
    anomalies = rows[data.labels[rows] == ANOMALY]
    wanted = [max(1, round(share / (1 - share) * len(normal))) for share in RARITIES]
    sizes = sorted({min(size, len(anomalies)) for size in wanted})

    def one(task: tuple[int, int]) -> list[tuple[object, ...]]:
        size, seed = task
        thinned = data.take(np.sort(np.append(normal, sample_rows(anomalies, size, seed))))
        batch = [base.but(split=ALL_ROWS_TRAIN, detector=each, seed=seed) for each in _named(base, detectors).values()]
        trials: list[Trial] = run_trials(batch, thinned)
        return [(size / len(thinned), name_of(trial.experiment.detector), trial) for trial in trials]

    return [row for found in progress.each(one, list(product(sizes, SEEDS))) for row in found]


def rarity(base: Experiment, data: Dataset, detectors: Sequence[str], part: PartName = "validation") -> pd.DataFrame:
    """Runs the detectors as anomalies get rarer.

    Anomalies are thinned to each share. The rows train and are judged as one batch, with test rows only if asked.
    """
    rows = remember(_thinned_trials, without_threshold(base), data, detectors, part, title="Running the study")
    return _table(rows, [SHARE, "Detector"])


def rarity_curves(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    means = figures(table, "validation", metric).groupby([SHARE, "Detector"])[metric].mean()
    return means.unstack().dropna(axis=1, how="all")
