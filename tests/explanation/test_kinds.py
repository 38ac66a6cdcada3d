import numpy as np
import pytest

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN
from adlab.explanation.kinds import Kind, main_kinds, odd_side
from adlab.explanation.reasons import Reason


def reason(kind):
    return Reason("", kind, np.array([1, 0]), np.zeros(2))


def alerts(sizes):
    return dict(enumerate(reason(f"Kind {place}") for place, size in enumerate(sizes) for _ in range(size)))


@pytest.mark.parametrize(
    "sizes, listed, others",
    [
        ([60, 34, 3, 2, 1], [60, 34], "3 other kinds"),
        ([60, 39, 1], [60, 39, 1], None),
        ([10] * 8, [10] * 5, "3 other kinds"),
        ([1] * 40, [1] * 5, "35 other kinds"),
        ([1], [1], None),
    ],
)
def test_only_the_common_kinds_are_listed_and_no_alert_is_lost(sizes, listed, others):
    main, rest = main_kinds(alerts(sizes), np.zeros(sum(sizes), int))
    assert [len(kind.rows) for kind in main] == listed
    assert (rest and rest.name) == others
    assert sorted(row for kind in filter(None, [*main, rest]) for row in kind.rows) == list(range(sum(sizes)))


def test_a_row_without_a_label_is_neither_real_nor_false():
    main, _ = main_kinds(alerts([4]), np.array([ANOMALY, NORMAL, UNKNOWN, NORMAL]))
    assert main == [Kind("Kind 0", [0, 1, 2, 3], labelled=3, real=1)]


@pytest.mark.parametrize(
    "kind, expected",
    [("Low Heat", ("Heat", "low")), ("High Heat for its Type", ("Heat", "high")), ("Low gear and Heat together", None)],
)
def test_a_kind_names_its_odd_side(kind, expected):
    assert odd_side(reason(kind), ["Low gear", "Heat"]) == expected
