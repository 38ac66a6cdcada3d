"""A cached result always equals a fresh one."""

import random
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.choosing.building import build
from adlab.experiment import cache
from adlab.sharing import link
from adlab.studies import components
from adlab.ui.state import uploads

FEW = {"detectors": "gaussian|ecod", "candidates": "gaussian|ecod", "seeds": "3", "preprocessing": "standard"}
FOLDS = {f"show-{name}": "1" for name in ("events", "verdict", "test-rows", "listed-rows")}
VIEWS = [
    ("data", {}),
    ("threshold", FOLDS),
    ("components", FEW),
    ("new-data", {"new": "NEW"}),
    ("threshold", {"view": "map", "plain": "1"}),
    ("compare", FEW),
    ("compare", FEW | {"view": "seeds"}),
    ("components", FEW | {"view": "without-labels"}),
    ("explain", {}),
    ("explain", {"view": "kinds"}),
    ("inside", {}),
]
CHANGES = {
    "missing_codes": [(), (-999,)],
    "roles": [{}, {"Noise": "ignored"}],
    "steps": ["standard", "log,robust"],
    "gap": [0, 40],
    "costs": [{"miss": 1}, {"miss": 50}],
    "rule": ["lowest-cost", "contamination:share=0.1", "manual:value=0.001"],
    "seed": [1, 2],
}


def table(is_series, seed):
    rng, rows = np.random.default_rng(seed), np.arange(400)
    odd = rows % 23 < 2
    flow = 30 + 8 * np.sin(rows / 4) * is_series + rng.normal(size=400) + 5 * odd
    columns = {"Flow": np.where(rng.random(400) < 0.1, -999, flow), "Heat": flow + rng.normal(size=400)}
    columns |= {"Noise": np.cos(rows / 9) * is_series + rng.normal(0, 0.2, 400), "label": odd * 1}
    times = {"Time": pd.date_range("2024-03-01", periods=400, freq="h")} if is_series else {}
    return pd.DataFrame(times | {name: np.round(cells, 2) for name, cells in columns.items()})


def wandering(seed, length):
    """Each state differs from the one before in one setting, which is where a key that misses an input shows."""
    chance, state = random.Random(seed), {name: values[0] for name, values in CHANGES.items()}
    yield state
    for name in ["missing_codes", "gap", *chance.sample(list(CHANGES), len(CHANGES))][:length]:
        state = state | {name: chance.choice([value for value in CHANGES[name] if value != state[name]])}
        yield state


def on_screen(visitor):
    without_timings = re.sub(r"(\s*<td>[\d.]+</td>){2}\s*</tr>", "", visitor.markup)
    parts = [element.proto.spec for element in visitor.app.get("plotly_chart")]
    parts += [element.proto.json for element in visitor.app.get("bidi_component") if '"fixed"' in element.proto.json]
    return without_timings, parts


@pytest.mark.slow
@pytest.mark.parametrize(
    "is_series, seed, length, views",
    [
        (False, 0, 1, VIEWS[2:3]),
        (True, 0, 2, VIEWS[1:4:2]),
        (False, 1, 7, VIEWS),
        (True, 2, 7, VIEWS),
    ],
)
def test_every_page_is_the_same_with_a_warm_cache_and_an_empty_one(
    visit, tmp_path, monkeypatch, is_series, seed, length, views
):
    monkeypatch.setattr(components, "MOST_ROWS", 300)
    path, new = tmp_path / "plant.csv", table(is_series, 9).to_csv(index=False).encode()
    table(is_series, seed).to_csv(path, index=False)
    visitor = visit().upload(path.name, path.read_bytes()).open("new-data").upload("new.csv", new, "A new table")
    new_digest = visitor.query["new"]

    def everything(state):
        reading = {name: state[name] for name in ("missing_codes", "roles")}
        data = adlab.load(path, **reading)
        choices = {name: value for name, value in state.items() if name not in reading}
        query, found = link.to_query(build("recommended", choices, data, None)), [build("auto", {}, data, None)]
        for page, settings in views:
            visitor.go_to(page, query | settings | ({"new": new_digest} if "new" in settings else {}))
            assert not visitor.refusal
            found.append(on_screen(visitor))
        return found

    states = list(wandering(seed, length))
    warm = [everything(state) for state in states]
    assert all(one != other for one, other in pairwise(warm[:2]))
    for state, expected in list(zip(states, warm, strict=True))[1:]:
        cache._cache.clear()
        uploads._read_files.clear()
        assert everything(state) == expected, state


def test_removing_my_data_leaves_nothing_of_the_file_in_the_cache(visit):
    raw = table(False, 3).rename(columns={"Heat": "Secret heat"}).to_csv(index=False).encode()
    cache._cache.clear()
    visitor = visit().upload("plant.csv", raw)
    for page, settings in VIEWS:
        visitor.open(page, **{} if "new" in settings else settings)

    def mentions():
        return sum(b"Secret heat" in texts_in(entry) for entry in cache._cache.items())

    assert mentions() > 10
    visitor.click("Yes, remove it all")
    assert not mentions()


def texts_in(value):
    """Every text that can be reached from a value."""
    seen, waiting, texts = {}, [value], []
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type) or callable(item):
            continue
        seen[id(item)] = item
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, pd.DataFrame):
            waiting += list(item.columns)
        elif isinstance(item, dict | list | tuple):
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
        elif type(item).__module__.startswith(("adlab", "plotly")):
            waiting.append(item.to_dict() if hasattr(item, "to_plotly_json") else vars(item))
    return " ".join(texts).encode()
