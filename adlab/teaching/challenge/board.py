"""The standings, and who fitted the public rows too well."""

from collections.abc import Sequence

import pandas as pd

from adlab.core.wording import listing

NOISE = 2  # standard errors
Sizes = Sequence[tuple[int, int]]  # the anomalies and the normal rows of the public board, then of the private one


def board(entries: pd.DataFrame) -> pd.DataFrame:
    """Ranks the players. Each one's best public entry counts, on the private board too."""
    best = entries.sort_values("Public", ascending=False, kind="stable").drop_duplicates("Nickname")
    table = best.drop(columns="Time (UTC)").assign(Entries=best["Nickname"].map(entries["Nickname"].value_counts()))
    place = table["Public"].rank(ascending=False, method="min").astype(int)
    if "Private" in table:
        public_place, place = place, table["Private"].rank(ascending=False, method="min").astype(int)
        table["Places gained"] = public_place - place
    table.insert(0, "Place", place)
    return table.sort_values("Place", kind="stable", ignore_index=True)


def anonymous(entries: pd.DataFrame, own_name: str) -> pd.DataFrame:
    """Hides every name and method but the viewer's own, for a round that is graded."""
    numbers = pd.Series(pd.factorize(entries["Nickname"])[0] + 1, entries.index)
    is_own = entries["Nickname"] == own_name
    return entries.assign(
        Nickname=("Player " + numbers.astype(str)).mask(is_own, f"{own_name} (you)"),
        Method=entries["Method"].where(is_own, ""),
    )


def _variance(area: pd.Series, anomalies: int, normals: int) -> pd.Series:
    """The variance of a ROC-AUC, by Hanley and McNeil (1982)."""
    q1, q2 = area / (2 - area), 2 * area**2 / (1 + area)
    spread = area * (1 - area) + (anomalies - 1) * (q1 - area**2) + (normals - 1) * (q2 - area**2)
    return spread / (anomalies * normals)


def overfitted(final: pd.DataFrame, sizes: Sizes) -> list[str]:
    """The players who chose among several entries, and whose figure then fell by more than noise explains."""
    fall, area = final["Public"] - final["Private"], (final["Public"] + final["Private"]) / 2
    noise = NOISE * (_variance(area, *sizes[0]) + _variance(area, *sizes[1])) ** 0.5
    return list(final["Nickname"][(final["Entries"] > 1) & (fall > noise)])


def verdict(table: pd.DataFrame, sizes: Sizes) -> str:
    if table.empty:
        return "No entries."
    leaders = listing(table["Nickname"][table["Place"] == 1])
    if "Private" not in table:
        return f"Leading on the public rows: {leaders}."
    fell = overfitted(table, sizes)
    return f"First on the private rows: {leaders}. " + (
        f"Overfitted the public rows: {listing(fell, 10)}." if fell else "Nobody clearly overfitted."
    )
