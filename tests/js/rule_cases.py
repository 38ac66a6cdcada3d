"""Prints random rules as the browser gets them, with the rows that Python flags, for rule_python.test.js."""

import json
import random
import sys
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

import adlab
from adlab import live
from adlab.evaluation.causes import caught_by_cause
from adlab.experiment.result import Result
from adlab.live import rule_rows
from adlab.live.rule_payload import outline_of, rule_payload, table_for
from adlab.live.rule_timeline import events_at_limits

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.language.random_rules import Case, random_case

SEEDS = 80
MOVES = 4


def counts(result: Result, rows) -> dict:
    tn, fp, fn, tp = confusion_matrix(result.data.labels[rows], result.flagged[rows], labels=[0, 1]).ravel().tolist()
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def expected(result: Result, sent, limits: list[float]) -> dict:
    tuning = result.fit.tuning_rows
    return {
        "limits": limits,
        "flags": result.flagged[sent].astype(int).tolist(),
        "tuning": counts(result, tuning),
        "all": counts(result, result.data.kept),
        "causes": [asdict(cause) for cause in caught_by_cause(result.data, result.flagged, tuning)],
        "onAllRows": result.on_all_rows,
        "events": events_at_limits(result) if result.is_series else None,
    }


def with_moves(case: Case, chance: random.Random) -> dict:
    """One limit after another goes to a stop, or to any number at which the browser claims to be exact."""
    result = case.run()
    outline, table = outline_of(result.fit), table_for(result.fit)
    limits = outline.values
    steps = [expected(result, table.sent, limits)]
    for _ in range(MOVES if limits else 0):
        index = chance.randrange(len(limits))
        chart = table.charts[outline.limits[index]["chart"]]
        places = [chance.choice(chart["axis"]["stops"]), float(chance.choice(chart["edges"]))]
        places += [chance.uniform(-4, 11)] if chart["hasEveryValue"] else []
        limits = [*limits[:index], chance.choice(places), *limits[index + 1 :]]
        steps.append(expected(replace(case, rule=outline.text_with(limits)).run(), table.sent, limits))
    return {"name": case.rule, "payload": rule_payload(result), "steps": steps}


def random_rule(seed: int) -> dict:
    """Every other one is sent as a large table is, without each of its values."""
    with patch.object(rule_rows, "EVERY_VALUE_UP_TO", 0 if seed % 2 else rule_rows.EVERY_VALUE_UP_TO):
        return with_moves(random_case(seed), random.Random(seed))


def bundled(dataset: str, rule: str) -> dict:
    return with_moves(Case(None, adlab.run(dataset, flag_when=rule).data, rule, {}), random.Random(0))


def machines() -> dict:
    """A series of several units, stored out of order, with rows left out."""
    rng, steps = np.random.default_rng(0), np.arange(900)
    heat = (np.sin(steps / 9) + rng.normal(0, 0.2, 900)).round(2)
    frame = pd.DataFrame({"Machine": np.repeat(list("abc"), 300), "Heat": heat, "Label": np.sin(steps / 9) > 0.9})
    frame["Time"] = np.tile(pd.date_range("2024-01-01", periods=300, freq="h"), 3)
    data = adlab.load(frame.sample(frac=1, random_state=0), label="Label", roles={"Machine": "group", "Time": "time"})
    assert data.is_series
    return with_moves(Case(frame, data, "Heat above 0.9", {"where": "hour(Time) > 1"}), random.Random(0))


def partly_labelled() -> dict:
    frame = pd.DataFrame({"Size": np.arange(200.0), "Label": [None, 0, None, 1, 0] * 40})
    data = adlab.load(frame, label="Label", roles={"Size": "feature"})
    return rule_payload(adlab.run(data, flag_when="Size at least 150"))


def sampled() -> dict:
    with patch.object(rule_rows, "MOST_ROWS", 4000), patch.object(rule_rows, "SMALL_GROUP", 3000):
        return bundled("shuttle", "Sensor 1 above 60 or Sensor 3 above 100 or Sensor 9 > 50 or Sensor 6 < -20")


if __name__ == "__main__":
    cases = [random_rule(seed) for seed in range(SEEDS)]
    cases += [bundled("hypothyroid", "TSH above 6 and not FTI between 65 and 900")]
    cases += [bundled("transactions", "Amount above 300 or Hour below 5"), bundled("water-flow", "Flow above 30")]
    cases += [machines()]
    assert np.mean([len(case["steps"]) > 1 for case in cases]) > 0.4, "too few of the rules have a limit"
    others = {"sampled": sampled(), "partlyLabelled": partly_labelled()}
    print(json.dumps({"script": live.script("rule_control.js"), "cases": cases} | others))
