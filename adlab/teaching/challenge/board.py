"""The standings, and who fitted the public rows too well."""

import pandas as pd

from adlab.core.wording import listing

OVERFIT_GAP = 0.01


def board(entries: pd.DataFrame) -> pd.DataFrame:
    """Each player stands on their best public entry, on the private board too."""
    best = entries.sort_values("Public", ascending=False, kind="stable").drop_duplicates("Nickname")
    table = best.drop(columns="Time (UTC)").assign(Entries=best["Nickname"].map(entries["Nickname"].value_counts()))
    place = table["Public"].rank(ascending=False, method="min").astype(int)
    if "Private" in table:
        public_place, place = place, table["Private"].rank(ascending=False, method="min").astype(int)
        table["Places gained"] = public_place - place
    table.insert(0, "Place", place)
    return table.sort_values("Place", kind="stable", ignore_index=True)


def overfitted(final: pd.DataFrame) -> list[str]:
    """Those who lost places, and whose figure fell by over 0.01 more than the typical player's."""
    fall = final["Public"] - final["Private"]
    return list(final["Nickname"][(final["Places gained"] < 0) & (fall > fall.median() + OVERFIT_GAP)])


def verdict(table: pd.DataFrame) -> str:
    if table.empty:
        return "No entries."
    leaders = listing(table["Nickname"][table["Place"] == 1])
    if "Private" not in table:
        return f"Leading on the public rows: {leaders}."
    fell = overfitted(table)
    return f"First on the private rows: {leaders}. " + (
        f"Overfitted the public rows: {listing(fell, 10)}." if fell else "Nobody clearly overfitted."
    )
