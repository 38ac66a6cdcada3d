import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("answer, has_labels", [("Yes, it is the label", True), ("No, it is a feature", False)])
@pytest.mark.parametrize("values", [(1, 2), (0, 1)])
def test_data_asks_about_a_weak_guess_until_it_is_answered(visit, values, answer, has_labels):
    rows = pd.DataFrame({"load": np.random.default_rng(0).normal(size=300), "Shift": np.repeat(values, [199, 101])})
    tab = visit().upload("shifts.csv", rows.to_csv(index=False).encode()).reloaded()
    assert "Is Shift the label?" in tab.text and ("101 anomalies" in tab.text) == (values == (0, 1))
    tab = tab.click(answer).reloaded()
    assert "Is Shift the label?" not in tab.text and ("101 anomalies" in tab.text) == has_labels
