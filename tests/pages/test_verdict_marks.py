import numpy as np
import pandas as pd
import pytest


def fails_late():
    """A series whose incidents show clearly, except in the last fifth, which tests."""
    rows, rng = 2000, np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdef")).rolling(3, min_periods=1).mean()
    frame = frame.assign(time=pd.date_range("2024-01-01", periods=rows, freq="min"), label=0)
    for number, start in enumerate(range(1205, rows - 5, 20)):
        frame.loc[start : start + 2, "label"] = 1
        frame.iloc[start : start + 3, number % 6] += 8 * (start < 0.8 * rows)
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize("plain", [{}, {"plain": "1"}])
def test_a_tick_goes_once_the_test_rows_are_shown_to_contradict_it(visit, plain):
    visitor = visit("data").upload("late.csv", fails_late())
    visitor.open("threshold").set("Detector", "gaussian").set("Steps", ["standard"])
    visitor.go_to("threshold", visitor.query | plain)
    assert "✓" in visitor.text
    assert "not confirm this" not in visitor.text
    visitor.unfold("test-rows")
    assert "✓" not in visitor.text
    assert "not confirm this" in visitor.text
