import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adlab
from adlab.live.focus import Events, normal_like
from adlab.live.likeness import most_similar
from adlab.live.payload import Payload
from adlab.live.picture import picture
from adlab.live.signals import ranked_signals
from adlab.live.spans import Span
from adlab.live.timeline import Look, TimelinePanel

ROWS, SPIKE, PAUSE = 4000, 2500, 1000


@pytest.fixture(scope="module")
def table():
    """With a month's pause, and one spike in the second signal."""
    random, steps = np.random.default_rng(0), np.arange(ROWS)
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(steps + 43_200 * (steps >= PAUSE), "min")
    signals = {name: np.sin(steps / 16) + random.normal(0, 0.05, ROWS) for name in ("Heat", "Flow")}
    signals["Flow"][SPIKE] = 9
    return pd.DataFrame({"Time": time, **signals}).round({"Heat": 3, "Flow": 3})


@pytest.fixture(scope="module")
def result(table):
    return adlab.run(table, preset="auto")


def drawn(result, span):
    return picture(result.fit, Payload(result.fit, 5).axis, ["Flow"], span)


def test_buckets_keep_the_extremes_and_never_lie_across_a_gap(table, result):
    shown = drawn(result, Span(0, ROWS - 1))
    buckets = np.searchsorted(shown["places"], np.arange(ROWS), side="right")
    assert shown["lanes"][0]["line"]["high"] == table["Flow"].groupby(buckets).max().tolist()
    assert shown["lanes"][0]["line"]["low"] == table["Flow"].groupby(buckets).min().tolist()
    assert shown["peaks"] == pd.Series(result.scores).groupby(buckets).max().tolist()
    (after,) = shown["afterGaps"]
    assert shown["places"][after - 1 : after + 1] == [PAUSE - 1, PAUSE]
    assert 0.01 < shown["xs"][after] - shown["xs"][after - 1] < 0.05


def test_a_zoom_shows_every_row_and_a_band_that_holds_the_normal_ones(table, result):
    lane = drawn(result, Span(SPIKE - 200, SPIKE + 200))["lanes"][0]
    values = table["Flow"].to_numpy()[SPIKE - 200 : SPIKE + 201]
    is_inside = (lane["band"]["low"] <= values) & (values <= lane["band"]["high"])
    assert lane["line"]["low"] == values.tolist()
    assert is_inside.mean() > 0.8 and not is_inside[200]


def test_the_top_event_is_the_spike_and_its_match_is_in_step_with_it(table, result):
    events = Events(result)
    event = events.highest_in(Span(0, ROWS - 1))
    odd = events.surroundings(event)
    similar = normal_like(result, ("Flow", "Heat"), odd)
    assert event.span.first <= SPIKE <= event.span.last and ranked_signals(result.fit)[0] == "Flow"
    assert not result.flagged[similar.part].any()
    assert np.abs(table["Heat"].to_numpy()[similar.part] - table["Heat"].to_numpy()[odd.part]).mean() < 0.1


def test_next_and_previous_visit_every_event_in_turn():
    result = adlab.run("water-flow", preset="auto")
    events, listed = Events(result), adlab.events(result)
    for direction in (1, -1):
        event, seen = events.highest_in(Span(0, len(result.data) - 1)), []
        for _ in listed.index:
            event = events.beside(event.peak, direction)
            seen.append(event.number)
        assert len(seen) > 2 and set(np.diff(seen) % len(listed)) == {direction % len(listed)}


def test_no_label_of_the_test_rows_is_drawn():
    result = adlab.run("water-flow", preset="auto")
    panel, first_test_row = TimelinePanel(Payload(result.fit, 5)), result.fit.split.test.min()
    shown = json.loads(panel.current(result, Look(("Flow",), panel.oddest_series))["panel"])["pictures"][0]
    ends = [shown["places"][last] for _, last in shown["marks"]["incident"]]
    assert result.data.labels[first_test_row:].max() == 1 and ends and max(ends) < first_test_row


@given(st.integers(0, 10_000), st.integers(0, 100), st.integers(8, 20))
def test_the_most_similar_stretch_is_the_one_that_a_plain_search_finds(seed, first, size):
    random = np.random.default_rng(seed)
    signals = [random.normal(5, scale, 150) for scale in (1, 1000)]
    is_normal, starts, odd = random.random(150) > 0.02, random.random(150) < 0.02, Span(first, first + size - 1)
    distances = {
        span: sum(np.sum((each[span.part] - each[odd.part])[is_normal[odd.part]] ** 2) / each.var() for each in signals)
        for span in (Span(start, start + size - 1) for start in range(151 - size))
        if is_normal[span.part].all() and not starts[span.part][1:].any() and abs(span.first - first) >= size
    }
    found = most_similar(signals, odd, is_normal, starts)
    assert found == min(distances, key=distances.get) if distances else found is None or found.size < size
