import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adlab.datasets import Dataset
from adlab.detectors.short_rule import learn_rule
from adlab.language.typed_rule import read_rule


def table(rows=3000):
    rng = np.random.default_rng(0)
    columns = {"Heat": rng.normal(70, 10, rows), "Speed": rng.normal(1500, 200, rows), "Noise": rng.normal(size=rows)}
    return pd.DataFrame(columns).assign(Kind=rng.choice(["L", "M", "H"], rows))


def learnt(frame, odd, sides=None, **limits):
    return learn_rule(frame, np.asarray(odd), sides or {}, **limits)


def flags(text, frame):
    return read_rule(text, Dataset("Table", frame, frame, np.zeros(len(frame), np.int8))).flagged


def test_a_planted_rule_comes_back_in_its_own_words():
    frame = table()
    odd = (frame["Heat"] > 90) | ((frame["Speed"] < 1300) & (frame["Kind"] == "L"))
    clauses = {frozenset(clause.strip("()").split(" and ")) for clause in learnt(frame, odd).split(" or ")}
    assert clauses == {frozenset(["Heat above 90"]), frozenset(["Speed below 1300", "Kind is L"])}


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1, 1e6, 1e90])
def test_a_limit_in_a_wide_gap_has_few_digits(scale):
    values = np.append(np.linspace(0, 4.137, 200), np.linspace(5.911, 9, 20)) * scale
    limit = learnt(pd.DataFrame({"x": values}), values > 5 * scale).removeprefix("x above ")
    assert limit == repr(float(f"{5 * scale:.1g}")).removesuffix(".0")


def test_rounding_keeps_the_digits_that_decide():
    values = 1000 + np.arange(300) / 1000
    frame, odd = pd.DataFrame({"x": values}), values > 1000.2725
    assert np.array_equal(flags(learnt(frame, odd), frame), odd)


def test_a_missing_cell_can_be_the_sign_and_meets_no_limit():
    frame = table()
    frame.loc[:99, "Speed"] = np.nan
    frame.loc[100:399, "Heat"] = np.nan
    text = learnt(frame, frame["Speed"].isna() | (frame["Heat"] < 50))
    assert set(text.split(" or ")) == {"Speed is missing", "Heat below 50"}


@pytest.mark.parametrize(("side", "expected"), [("high", "Heat above 90"), ("low", "Heat below 50")])
def test_a_harmless_side_is_never_flagged(side, expected):
    frame = table()
    assert learnt(frame, (frame["Heat"] - 70).abs() > 20, {"Heat": side}) == expected


def test_categories_are_told_apart_only_as_a_rule_can():
    kinds = ["ok"] * 200 + ["Bad"] * 5 + ["bad "] * 5 + ["BAD"] * 5 + ["fine"] * 100 + ["Fine"] * 10
    frame = pd.DataFrame({"Kind": kinds})
    odd = frame["Kind"].isin(["Bad", "bad ", "BAD"]) | (frame["Kind"] == "Fine")
    assert learnt(frame, odd) == "Kind is Bad"  # “Kind is Fine” would also flag the 100 rows of “fine”


def test_a_column_of_names_is_not_learnt_by_heart():
    frame = pd.DataFrame({"Name": [f"n{row}" for row in range(100)]})
    assert learnt(frame, np.arange(100) < 3) == ""


def test_the_limits_on_length_hold():
    frame = table()
    odd = ((frame["Heat"] > 80) & (frame["Noise"] > 0)) | (frame["Speed"] < 1200) | (frame["Speed"] > 1800)
    text = learnt(frame, odd, clauses=2, conditions=1)
    assert (text.count(" or "), text.count(" and ")) == (1, 0)


def test_a_wide_table_keeps_the_column_that_matters():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 200))).add_prefix("x")
    assert re.fullmatch(r"x19 above 1\.\d+", learnt(frame, frame["x19"] > 1.5))


def test_a_large_table_is_sampled_and_its_limit_placed_on_all_rows():
    frame = table(60_000)
    assert learnt(frame, frame["Heat"] > 100) == "Heat above 100"


@pytest.mark.parametrize("cells", [[1.0] * 40, [np.nan] * 40, ["a"] * 40])
def test_a_column_that_says_nothing_gives_no_rule(cells):
    assert learnt(pd.DataFrame({"x": cells}), np.arange(40) < 4) == ""


PIECES = st.sampled_from([*"aA1 .-`\"'“”()[],=<^é\n", "or", "not", "is", "above", "missing", "log", "2024-01-01"])
TEXTS = st.lists(PIECES, min_size=1, max_size=3).map("".join).filter(str.strip)


def as_read(text):
    return " ".join(text.split()).lower()


THREE_TEXTS = st.lists(TEXTS, min_size=3, max_size=3, unique_by=as_read)


@given(
    THREE_TEXTS,
    THREE_TEXTS,
)
def test_awkward_names_and_categories_parse_back(names, categories):
    rng = np.random.default_rng(0)
    numbers, kinds = rng.integers(-9, 0, 300).astype(float), rng.choice(categories, 300)
    frame = pd.DataFrame(dict(zip(names, [numbers, kinds, rng.normal(size=300)], strict=True)))
    odd = (numbers < -6) & (kinds == categories[0])
    assert np.array_equal(flags(learnt(frame, odd), frame), odd)
