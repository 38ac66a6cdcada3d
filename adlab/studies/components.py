"""One part of the pipeline varied at a time, on one dataset. Figures are ROC-AUC on the judged rows."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, sample_rows
from adlab.core.catalogue import Param, Value
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.sampling import capped
from adlab.evaluation.metrics import mean_interval
from adlab.evaluation.sweep import Sweep
from adlab.experiment.fit import Fit, Prepared, load_dataset
from adlab.experiment.presets import ALL_ROWS_TRAIN
from adlab.experiment.value import Experiment, detector_title, steps_title

MOST_ROWS = 2000
SEEDS = range(5)
RARITIES = (0.3, 0.1, 0.03, 0.01, 0.003)


def judged_sweep(fit: Fit) -> Sweep:
    rows = fit.judged_rows
    return Sweep.of_labelled(fit.score(fit.prepared.coded[rows]), fit.data.labels[rows])


def roc_auc(experiment: Experiment, data: Dataset, split_seed: int | None = None) -> float:
    """NaN where the combination cannot run, so that the others still do."""
    try:
        prepared = Prepared(experiment if split_seed is None else experiment.but(seed=split_seed), data)
        area = judged_sweep(Fit(experiment, prepared)).roc_auc
    except AdlabError:
        return np.nan
    return np.nan if area is None else area


def runs(base: Experiment, data: Dataset, **levels: Sequence[object]) -> pd.DataFrame:
    """Every combination of the fields' levels and the seeds."""
    table = pd.DataFrame(product(*levels.values(), SEEDS), columns=[*levels, "seed"])
    areas = progress.each(lambda changes: roc_auc(base.but(rule="best-f1", **changes), data), table.to_dict("records"))
    if np.isnan(areas).all():
        raise AdlabError(
            "None of these runs gives a figure. The Threshold page says why; or the test rows lack a class."
        )
    return table.assign(roc_auc=areas)


def grid(base: Experiment, data: Dataset, steps: Sequence[str], detectors: Sequence[str]) -> pd.DataFrame:
    table = runs(base, data, steps=steps, detector=detectors)
    return table.assign(steps=table["steps"].map(steps_title), detector=table["detector"].map(detector_title))


def summarised(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    def half_width(areas: pd.Series) -> float:
        return float(np.ptp(mean_interval(areas.dropna().to_numpy()))) / 2

    return table.groupby(by, sort=False)["roc_auc"].agg(mean="mean", margin=half_width)


def variation(table: pd.DataFrame) -> pd.Series:
    """Shares of the sum of squares, by two-way analysis of variance over the steps that ran with every detector."""
    table = table[table.groupby("steps")["roc_auc"].transform(lambda areas: areas.notna().all()).astype(bool)]
    centred = table["roc_auc"] - table["roc_auc"].mean()

    def explained(*by: str) -> float:
        return float((centred.groupby([table[name] for name in by]).transform("mean") ** 2).sum())

    total, steps, detector, cells = (
        (centred**2).sum(),
        explained("steps"),
        explained("detector"),
        explained("steps", "detector"),
    )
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
    choices = {str(base.detector.with_params(**{param.key: value})): value for value in sweep_values(param)}
    return (
        summarised(runs(base, data, detector=list(choices)), ["detector"])
        .rename(index=choices)
        .rename_axis(param.title)
    )


def ensembles(base: Experiment, data: Dataset, members: Sequence[str]) -> pd.DataFrame:
    """A column for each member and each way of combining them, and a row for each seed."""
    names = {key: detector_title(key) for key in members}
    names |= {
        f"ensemble:members={'+'.join(members)}:combine={way}": f"Ensemble, {way}" for way in ("mean", "maximum", "rank")
    }
    table = runs(base, data, detector=list(names)).pivot(index="seed", columns="detector", values="roc_auc")
    return table[list(names)].rename(columns=names).dropna(axis=1, how="all")


def sources_of_spread(base: Experiment, data: Dataset, repeats: int = 10) -> pd.DataFrame:
    """Each column varies one thing and holds the others."""
    sources = {
        "The detector's seed": lambda turn: roc_auc(base.but(seed=turn), data, base.seed),
        "The split": lambda turn: roc_auc(base, data, turn),
    }
    if (dataset := base.dataset) and "twin" in dataset.params:
        sources["A twin dataset"] = lambda turn: roc_auc(
            base, capped(load_dataset(dataset.with_params(twin=turn)), MOST_ROWS)
        )
    columns = progress.each(lambda source: progress.each(source, range(repeats)), list(sources.values()))
    return pd.DataFrame(dict(zip(sources, columns, strict=True))).rename_axis("Repeat")


def rarity(base: Experiment, data: Dataset, detectors: Sequence[str]) -> pd.DataFrame:
    """Anomalies are thinned to each share that the data allows. All rows train and are judged, as in a batch."""
    normal, odd = (np.flatnonzero(data.labels == label) for label in (NORMAL, ANOMALY))
    sizes = sorted(
        {min(len(odd), max(1, round(share / (1 - share) * len(normal)))) for share in RARITIES}, reverse=True
    )

    def one(task: tuple[int, str, int]) -> dict[str, object]:
        size, detector, seed = task
        experiment = base.but(split=ALL_ROWS_TRAIN, detector=detector, seed=seed, rule="best-f1")
        thinned = data.take(np.sort(np.append(normal, sample_rows(odd, size, seed))))
        run: dict[str, object] = {"Share of anomalies": size / len(thinned), "Detector": detector_title(detector)}
        try:
            sweep = judged_sweep(Fit(experiment, Prepared(experiment, thinned)))
        except AdlabError:
            return run | {"ROC-AUC": np.nan, "Average precision": np.nan}
        return run | {"ROC-AUC": sweep.roc_auc, "Average precision": sweep.average_precision}

    table = pd.DataFrame(progress.each(one, list(product(sizes, detectors, SEEDS))))
    return table.groupby(["Share of anomalies", "Detector"]).mean().reset_index()
