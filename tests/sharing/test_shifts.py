import numpy as np
import pandas as pd
import pytest

from adlab.new_data.shifts import compare
from adlab.preprocessing import Preparation

KINDS = [
    lambda rng, rows: rng.normal(20, 2, rows),
    lambda rng, rows: rng.lognormal(0, 1.5, rows),
    lambda rng, rows: rng.poisson(0.2, rows).astype(float),
    lambda rng, rows: rng.choice(["a", "b", "c"], rows, p=[0.6, 0.3, 0.1]),
    lambda rng, rows: rng.zipf(1.3, rows).astype(str),
]
# Training rows, new rows, columns, and the share of anomalies that only the new rows have.
CASES = [
    (30, 20, 5, 0),
    (500, 20, 5, 0),
    (40, 2000, 5, 0),
    (200, 60, 100, 0),
    (2000, 20_000, 5, 0.05),
    (999, 99, 5, 0.1),
]


def sample(rng, rows, columns, anomalies=0):
    table = pd.DataFrame({f"c{j}": KINDS[j % len(KINDS)](rng, rows) for j in range(columns)})
    if anomalies:
        table.loc[rng.random(rows) < anomalies, table.select_dtypes("number").columns] += 50
    return table


def shifted(old, new, held_back=0):
    preparation = Preparation(old, [])
    return [column.name for column in compare(preparation, preparation.code(new), held_back) if column.is_shifted]


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new", "columns", "anomalies"), CASES)
def test_fresh_samples_name_no_column(old, new, columns, anomalies):
    rng, trials = np.random.default_rng(0), 20 if new * columns > 5000 else 60
    named = [shifted(sample(rng, old, columns), sample(rng, new, columns, anomalies)) for _ in range(trials)]
    assert named.count([]) >= 0.95 * trials


@pytest.mark.parametrize(("old", "new", "columns", "anomalies"), CASES)
def test_a_column_moved_by_three_standard_deviations_is_named_alone(old, new, columns, anomalies):
    rng = np.random.default_rng(1)
    for name in ("c0", "c1", "c2"):
        before, after = sample(rng, old, columns), sample(rng, new, columns, anomalies)
        after[name] += 3 * before[name].std()
        assert shifted(before, after) == [name]


def test_a_large_file_does_not_make_a_small_change_count():
    rng = np.random.default_rng(2)
    old, new = sample(rng, 50_000, 2), sample(rng, 50_000, 2)
    assert shifted(old, new.assign(c0=new["c0"] + 0.4)) == []
    assert shifted(old, new.assign(c0=new["c0"] + 2)) == ["c0"]


def test_anomalies_that_the_split_held_back_are_no_shift():
    rng = np.random.default_rng(3)
    old, new = sample(rng, 2000, 1), sample(rng, 2000, 1, anomalies=0.35)
    assert shifted(old, new) == ["c0"] and shifted(old, new, held_back=0.35) == []


def test_categories_and_missing_cells_shift_by_their_shares():
    old = pd.DataFrame({"site": ["a"] * 80 + ["b"] * 20, "size": np.arange(100.0)})
    new = pd.DataFrame({"site": ["a"] * 10 + ["b"] * 30 + ["c"] * 60, "size": np.nan})
    preparation = Preparation(old, [])
    size, site = compare(preparation, preparation.code(new))
    assert size.is_shifted and size.change == "missing cells went from 0% to 100%"
    assert site.is_shifted and site.change == "the share of “a” went from 80% to 10%"
    assert site.distance == pytest.approx(0.7) and site.unfamiliar.sum() == 60
