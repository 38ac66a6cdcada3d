"""Prints what Python sends to the browser, with what Python itself counts, for python.test.js."""

import json

import numpy as np
import pandas as pd

import adlab
from adlab import live
from adlab.evaluation.causes import caught_by_cause, in_words
from adlab.evaluation.metrics import share_interval
from adlab.live.payload import Payload

COSTS = {"miss": 7, "false_alarm": 2, "capacity": 30, "prevalence": 0.02}


def case(dataset, detector):
    result = adlab.run(dataset, detector=detector)
    fit = result.fit
    scores, anomalous = fit.scores[fit.tuning_rows], fit.data.labels[fit.tuning_rows] == 1
    payload = json.loads(Payload(result.fit, result.experiment.gap).fixed)

    def counted(text):
        flagged = scores > fit.scale.parse(text)
        return {"text": text, "tp": int(sum(flagged & anomalous)), "fp": int(sum(flagged & ~anomalous))}

    def by_rule(rule):
        return counted(adlab.run(dataset, detector=detector, rule=rule, costs=COSTS).line.text)

    between = np.random.default_rng(0).uniform(scores.min() - 1, np.quantile(scores, 0.99) + 1, 100)
    texts = [*payload["stops"]["text"], *(fit.scale.text(score, 6) for score in between), "0", "1e-400", "1e30"]
    return {
        "name": f"{detector} on {dataset}",
        "fit": payload,
        "typed": [counted(text) for text in texts],
        "costs": COSTS,
        "rules": {rule: by_rule(rule) for rule in ("lowest-cost", "within-budget", "cheapest-within-budget")},
    }


def causes_case():
    """Rounded values make many rows tie."""
    rng = np.random.default_rng(0)
    label = rng.choice(["normal", "leak", "wear", "jam"], 1500, p=[0.8, 0.1, 0.09, 0.01])
    values = rng.normal(pd.Series(label).map({"normal": 0, "leak": 4, "wear": 1, "jam": 3})).round()
    fit = adlab.run(pd.DataFrame({"Flow": values, "label": label}), detector="gaussian").fit
    payload = json.loads(Payload(fit, 0).fixed)
    counts = [caught_by_cause(fit.data, fit.scores > score, fit.tuning_rows) for score in payload["stops"]["score"]]
    expected = [{"caught": {cause.name: cause.caught for cause in each}, "sentence": in_words(each)} for each in counts]
    return {"fit": payload, "expected": expected}


if __name__ == "__main__":
    cases = [case("wisconsin", "gaussian"), case("wisconsin", "quantiles"), case("blob", "quantiles")]
    cases.append(case("hypothyroid", "gaussian"))
    shares = [(0, 1), (1, 1), (0, 299), (4, 1000), (5, 10), (106, 106), (85, 9118), (1, 10**6), (400_000, 10**6)]
    intervals = [(part, whole, share_interval(part, whole)) for part, whole in shares]
    print(json.dumps({"script": live.script(), "cases": cases, "intervals": intervals, "causes": causes_case()}))
