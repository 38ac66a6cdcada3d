"""The real tables described in data/tables.toml."""

import re
import tomllib
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.catalogue import Entry
from adlab.core.paths import DATA
from adlab.datasets.dataset import Dataset, as_features
from adlab.datasets.nouns import Nouns


def _table(key: str, facts: dict[str, Any]) -> pd.DataFrame:
    if "loader" not in facts:
        return pd.read_csv(DATA / "tables" / f"{key}.csv.gz")
    from sklearn import datasets

    bunch = getattr(datasets, facts["loader"])(as_frame=True)
    table = bunch.data.rename(
        columns=lambda name: re.sub(r"_(\d)_(\d)", r" (\1, \2)", name).replace("_", " ").capitalize()
    )
    return table.assign(**{facts["label"]: bunch.target_names[bunch.target].astype(str)})


def _load(key: str, facts: dict[str, Any]) -> Dataset:
    table = _table(key, facts)
    label = table[facts["label"]]
    anomalous = ~label.isin(facts["normal"])
    others = [facts["label"], facts.get("time"), *facts.get("ignored", [])]
    return Dataset(
        facts["title"],
        table,
        as_features(table.drop(columns=others, errors="ignore")),
        anomalous.to_numpy(np.int8),
        row=facts["row"],
        anomaly=facts["anomaly"],
        credit=facts["credit"],
        nouns=Nouns.of(*facts["nouns"]),
        time=table.get(facts.get("time")),
        group=table.get(facts.get("group")),
        causes=label if label[anomalous].nunique() > 1 else None,
        image=tuple(facts["image"]) if "image" in facts else None,
    )


BUNDLED = [
    Entry(
        key, facts["title"], f"A row is {facts['row']}. An anomaly is {facts['anomaly']}.", partial(_load, key, facts)
    )
    for key, facts in tomllib.loads((DATA / "tables.toml").read_text("utf-8")).items()
]
