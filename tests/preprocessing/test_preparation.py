import numpy as np
import pandas as pd
import pytest

from adlab.preprocessing import STEPS, Preparation


def prepared(train, new, *steps):
    preparation = Preparation(pd.DataFrame(train), [(STEPS[key], STEPS[key].complete({})) for key in steps])
    return preparation.transform(preparation.code(pd.DataFrame(new))), preparation


@pytest.mark.parametrize(
    "step, expected",
    [
        ("chapter-log", np.log(2.2)),
        ("log", np.log(11)),
        ("minmax", 10 / 8),
        ("standard", 7 / np.sqrt(8)),
        ("robust", 8 / 2),
    ],
)
def test_a_step_learns_from_the_training_rows(step, expected):
    assert prepared({"a": [0.0, 1, 2, 4, 8]}, {"a": [10.0]}, step)[0].item() == pytest.approx(expected)


def test_scaling_by_row_makes_all_ones_and_all_tens_the_same():
    rows = {"a": [1.0, 10], "b": [1.0, 10]}
    assert np.array_equal(*prepared(rows, rows, "chapter-log", "row-minmax")[0])


def test_missing_cells_and_categories_are_handled_and_announced():
    train = {"size": [1.0, 2, 9], "kind": ["a", "B", "B"]}
    new = {"size": [np.nan, 4, 5], "kind": [None, "A", "unseen"]}
    X, preparation = prepared(train, new)
    assert X.tolist() == [[2, 0, 1], [4, 1, 0], [5, 1 + 2**0.5, 0]]
    assert preparation.names == ["size", "kind = a", "kind = B"]
    assert len(preparation.notes(preparation.code(pd.DataFrame(new)))) == 3
