import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Step


def test_every_step_is_a_class_of_its_own_with_a_stage():
    assert len({entry.build for entry in STEPS}) == len(STEPS.keys())
    assert all(issubclass(entry.build, Step) and entry.stage for entry in STEPS)


@pytest.mark.parametrize(
    "listed, running",
    [
        ("log,within-group", "within-group,log"),
        ("surprise,standard", "standard,surprise"),
        ("within-group,within-group", "within-group"),
    ],
)
def test_an_order_that_cannot_run_is_said(listed, running):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Card": rng.choice(list("abcd"), 80), "Shop": rng.choice(list("xy"), 80)})
    data = adlab.load(table.assign(Amount=rng.lognormal(size=80)), roles={"Card": "group"})
    first, second = (adlab.run(data, steps=steps) for steps in (listed, running))
    assert np.array_equal(first.scores, second.scores)
    assert [any("cannot run as they are listed" in note for note in each.all_notes()) for each in (first, second)] == [
        True,
        False,
    ]


def test_steps_on_numbers_run_in_the_order_given():
    first, second = (adlab.run("wine", steps=steps).scores for steps in ("log,standard", "standard,log"))
    assert not np.allclose(first, second)
