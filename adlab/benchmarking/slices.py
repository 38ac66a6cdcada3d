"""Slices of a results table, such as by size or domain, and the slices that reverse the overall order."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from adlab.benchmarking.ranking import ALPHA, Ranking, wilcoxon
from adlab.benchmarking.subjects import REAL
from adlab.datasets.anomaly_types import ANOMALY_TYPES
from adlab.experiment.value import detector_title, key_and_params

FIGURE_1 = ("quantiles", "dte", "goad", "deep-svdd", "ocsvm")
USUAL = ("kNN", "One-class SVM", "LOF", "Isolation Forest", "Gaussian", "Quantiles", "Gaussian (mean)", "ECOD")
ALL_TYPES = (REAL, *ANOMALY_TYPES)
FACETS = ("Anomaly type", "Data type", "Dimensions", "Size", "Anomaly share", "Domain")
FEWEST_FOR_A_REVERSAL = 6


def described(results: pd.DataFrame) -> pd.DataFrame:
    """Returns the runs that succeeded, with a column for each facet, the protocol and the detector's name."""
    table = results[results["status"] == "ok"].drop(columns=["experiment", "libraries", "message"])
    table = table.dropna(subset=["dataset", "detector", "steps", "split", "anomaly_type"])

    def bands(column: str, edges: list[float], names: list[str]) -> pd.Series:
        return pd.cut(table[column], [-np.inf, *edges, np.inf], labels=names)

    facets = [
        table["anomaly_type"],
        table["data_type"],
        bands("features", [10, 50], ["up to 10 features", "11 to 50 features", "over 50 features"]),
        bands("rows", [1000, 10_000], ["up to 1,000 rows", "1,001 to 10,000 rows", "over 10,000 rows"]),
        bands("anomaly_share", [0.03, 0.1], ["up to 3%", "3% to 10%", "over 10%"]),
        table["domain"],
    ]
    steps = table["steps"].replace({"standard": "standardised", "none": "raw"})
    protocol = steps + ", " + table["split"].str.removesuffix(":validation=0.0")
    titles = {key: detector_title(key) for key in table["detector"].unique()}
    return table.assign(**dict(zip(FACETS, facets, strict=True)), protocol=protocol, name=table["detector"].map(titles))


def figure_1_names(table: pd.DataFrame) -> list[str]:
    found = table.drop_duplicates("detector")
    return [row.name for row in found.itertuples() if key_and_params(row.detector)[0] in FIGURE_1]


def _figures(table: pd.DataFrame, names: Sequence[str], metric: str) -> pd.DataFrame:
    """Returns the metric's mean over the seeds, for each dataset and detector.

    The values are sorted before they are summed, so that the order of the rows cannot break a tie by rounding.
    """
    means = table.sort_values(metric).groupby(["dataset", "name"])[metric].mean()
    return means.unstack().reindex(columns=names)


def _overall(table: pd.DataFrame) -> pd.DataFrame:
    """Selects the runs for the overall ranking: those with real anomalies or, if there are none, of one other type.

    Apart from that, generated anomalies appear only in the slice of their own type.
    """
    kinds = set(table["anomaly_type"])
    return table[table["anomaly_type"] == (REAL if REAL in kinds else min(kinds, default=REAL))]


def slice_values(table: pd.DataFrame, facet: str) -> list[str]:
    return list((table if facet == FACETS[0] else _overall(table))[facet].dropna().sort_values().unique())


def ranking(
    table: pd.DataFrame, names: Sequence[str], metric: str, facet: str | None = None, value: str = ""
) -> Ranking:
    rows = table if facet == FACETS[0] else _overall(table)
    return Ranking(_figures(rows[rows[facet] == value] if facet else rows, names, metric))


def reversals(table: pd.DataFrame, names: Sequence[str], metric: str) -> pd.DataFrame:
    """Finds the pairs of detectors whose order flips in a slice, with Wilcoxon's p there at most 5%.

    The clearest come first.
    """
    overall, found = ranking(table, names, metric).mean_ranks, []
    for facet in FACETS:
        for value, rows in (table if facet == FACETS[0] else _overall(table)).groupby(facet, observed=True):
            figures = _figures(rows, names, metric).dropna()
            if len(figures) < FEWEST_FOR_A_REVERSAL:
                continue
            ranks = Ranking(figures).mean_ranks
            for ahead, behind in combinations(overall.index, 2):
                flips = overall[ahead] < overall[behind] and ranks[behind] < ranks[ahead]
                wins = int((figures[behind] > figures[ahead]).sum())
                if flips and 2 * wins > len(figures) and (p := wilcoxon(figures[behind], figures[ahead])) <= ALPHA:
                    found.append([facet, value, behind, ahead, wins, len(figures), p, ranks[behind]])
    columns = ["Facet", "Slice", "Ahead here", "Ahead overall", "Datasets won", "of", "p", "Mean rank here"]
    return pd.DataFrame(found, columns=columns).sort_values(["p", "Mean rank here"], kind="stable", ignore_index=True)
