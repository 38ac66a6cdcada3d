import numpy as np
import pandas as pd

import adlab
from adlab.evaluation.causes import NO_CAUSE, CaughtCause, in_words


def machines():
    """Rows 0 to 19 fail. Row 9 has two causes, row 19 has none, and row 50 has a cause but did not fail."""
    row = np.arange(200)
    leak, wear = row < 10, ((row >= 9) & (row < 19)) | (row == 50)
    columns = {"Flow": np.where(leak, 9.0, row % 7), "Leak": leak.astype(int), "Wear": np.where(wear, "Yes", "No")}
    return pd.DataFrame(columns | {"Age": row * 37 % 200, "label": (row < 20).astype(int)})


def test_named_columns_give_the_counts_and_the_sentence():
    result = adlab.run(machines(), causes=["Leak", "Wear"], flag_when="Flow above 8")
    assert result.summary()["causes"] == [
        {"name": "Leak", "anomalies": 10, "caught": 10},
        {"name": "Wear", "anomalies": 10, "caught": 1},
        {"name": NO_CAUSE, "anomalies": 1, "caught": 0},
    ]
    assert result.in_words()[-1].endswith("10 of 10 “Leak” cases are caught, but only 1 of 10 “Wear” cases.")


def test_rows_that_are_left_out_are_no_misses():
    result = adlab.run(
        machines(), causes=["Leak", "Wear"], flag_when="Flow above 8", where="Flow above 8 or Flow below 3"
    )
    kept = machines().query("label == 1 and Wear == 'Yes' and (Flow > 8 or Flow < 3)")
    assert CaughtCause("Wear", len(kept), 1) in result.causes


def test_the_values_of_the_label_are_causes():
    rng = np.random.default_rng(0)
    label = pd.Series(rng.choice(["normal", "leak", "wear"], 600, p=[0.8, 0.12, 0.08]))
    frame = pd.DataFrame({"Flow": rng.normal(label.map({"normal": 0, "leak": 4, "wear": 1})), "label": label})
    result = adlab.run(frame, detector="gaussian")
    expected = pd.Series(result.flagged).groupby(label).agg(["size", "sum"])
    assert result.causes == [CaughtCause(name, *expected.loc[name]) for name in ("leak", "wear")]


def test_one_kind_of_anomaly_names_no_cause():
    result = adlab.run(machines().drop(columns=["Leak", "Wear"]), detector="gaussian")
    assert result.summary()["causes"] == []
    assert not any("cause" in line for line in result.in_words())


def test_a_rare_cause_is_not_held_up_as_the_best():
    causes = [CaughtCause("jam", 1, 1), CaughtCause("leak", 10, 6), CaughtCause("wear", 10, 5)]
    assert in_words(causes) == "6 of 10 “leak” cases are caught, and 5 of 10 “wear” cases."
