"""Prints what Python sends to the browser, with what Python itself counts, for python.test.js."""

import json

import numpy as np

import adlab
from adlab import live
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


if __name__ == "__main__":
    cases = [case("wisconsin", "gaussian"), case("wisconsin", "quantiles"), case("blob", "quantiles")]
    cases.append(case("hypothyroid", "gaussian"))
    print(json.dumps({"script": live.script(), "cases": cases}))
