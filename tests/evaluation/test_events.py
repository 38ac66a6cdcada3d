import json
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adlab
from adlab.cli import main
from adlab.series.events import EventFigures, event_numbers

ROW = st.tuples(st.integers(0, 6), st.integers(0, 1), st.sampled_from([False] * 5 + [True]))


def counted_one_by_one(flags, labels, starts, gap):
    stretches, firsts, last = np.cumsum(starts), [], None
    for row in np.flatnonzero(flags):
        if last is None or row - last - 1 > gap or stretches[row] != stretches[last]:
            firsts.append(row)
        last = row
    runs = groupby(range(len(flags)), lambda row: (labels[row], stretches[row]))
    incidents = [flags[list(rows)] for (label, _), rows in runs if label]
    delays = [incident.argmax() for incident in incidents if incident.any()]
    false_alarms = sum(labels[row] == 0 for row in firsts)
    return {"events": len(firsts), "falseAlarms": false_alarms, "caught": len(delays), "delay": np.mean(delays or 0)}


@given(st.lists(ROW, min_size=1, max_size=40), st.integers(0, 4), st.integers(-1, 6))
def test_event_figures_equal_a_count_by_hand(rows, gap, threshold):
    scores, labels, starts = map(np.array, zip(*rows, strict=True))
    starts[0] = True
    expected = counted_one_by_one(scores > threshold, labels, starts, gap)
    figures = EventFigures(scores.astype(float), labels, starts, np.arange(len(rows), dtype=float), gap)
    found = {name: values[0] for name, values in figures.at(np.array([float(threshold)])).items()}
    assert found == pytest.approx(expected, abs=1e-3)
    assert event_numbers(scores > threshold, starts, gap).max() + 1 == expected["events"]


def test_the_weekly_rule_keeps_to_its_budget():
    table = adlab.load("water-flow").table.drop(columns="Cause")
    events = [len(adlab.events(adlab.run(table, preset="auto", rule=f"alarms-per-week:alarms={n}"))) for n in (1, 3)]
    assert 0 < events[0] <= 12 and events[0] < events[1] <= 36  # the series has twelve weeks


def test_events_are_in_the_export_the_summary_and_the_report(monkeypatch, capsys):
    result = adlab.run("water-flow", steps="usual-for-time,standard", split="in-order")
    events = adlab.events(result)
    assert events["rows"].sum() == result.flagged.sum() and adlab.scored_rows(result)["event"].max() == len(events)
    assert events["reason"].str.contains(r"was [\d.,]+ on \w+day at \d\d:\d\d; about [\d.,]+ is usual then").all()
    assert events["start"][0] in adlab.report(result)
    arguments = ["run", "water-flow", "--steps", "usual-for-time,standard", "--split", "in-order", "--json"]
    monkeypatch.setattr("sys.argv", ["adlab", *arguments])
    with pytest.raises(SystemExit):
        main()
    printed = json.loads(capsys.readouterr().out)["events"]
    assert [(event["start"], event["rows"]) for event in printed] == list(
        zip(events["start"], events["rows"], strict=True)
    )
