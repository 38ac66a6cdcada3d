"""With the default splits, the user's test rows change no choice and no validation figure."""

import json
import re

import numpy as np
import pytest

import adlab
from adlab.sharing import link
from adlab.studies import components, trials
from adlab.studies.trials import over_seeds

FEW = {"detectors": "gaussian|ecod", "candidates": "gaussian|ecod", "members": "gaussian|ecod", "seeds": "3"}
FEW |= {"preprocessing": "none|standard", "show-reading": "0", "show-verdict": "1", "objective": "risk"}
QUICK_VIEWS = [("threshold", ""), ("compare", "seeds"), ("components", "grid")]
VIEWS = [("data", ""), *(("compare", view) for view in ("side-by-side", "disagreements", "objectives"))]
VIEWS += [("components", view) for view in ("parameter", "ensemble", "without-labels", "spread", "rarity")]


def with_other_test_labels(table, test, preset):
    """A stratified split is dealt from the labels. There the test rows swap their labels, and so stay test rows."""
    changed = table.copy()
    if preset == "chapter":
        changed.loc[test, "label"] = 1 - table.loc[test, "label"]
    else:
        features = table.columns.drop("label")
        changed.loc[test, features] = table.loc[np.random.default_rng(0).permutation(test), features].to_numpy()
    return changed


def choices_and_figures(visitor):
    assert not visitor.refusal
    sentences = re.findall('class="adlab-(?:answer|verdict[^"]*)">([^<]*)', visitor.markup)
    tables = re.sub(
        r"(\s*<td>[\d.]+</td>){2}\s*</tr>", "", "".join(re.findall("(?s)<table.*?</table>", visitor.markup))
    )
    charts = [chart.proto.spec for chart in visitor.app.get("plotly_chart")]
    live = [json.loads(each.proto.json) for each in visitor.app.get("bidi_component") if '"fixed"' in each.proto.json]
    assert sentences or "has no parameter" in visitor.text
    return sentences, tables, charts, [(each["stop"], each["fixed"]) for each in live]


@pytest.mark.parametrize(
    "preset, views",
    [
        ("recommended", QUICK_VIEWS),
        *(pytest.param(preset, QUICK_VIEWS + VIEWS, marks=pytest.mark.slow) for preset in ("chapter", "auto")),
    ],
)
def test_other_test_labels_change_nothing_that_is_chosen_on(visit, tmp_path, monkeypatch, preset, views):
    monkeypatch.setattr(components, "MOST_ROWS", 400)
    wisconsin = adlab.load("wisconsin")
    table = wisconsin.features.assign(label=wisconsin.labels)
    test = adlab.run(table, preset=preset).fit.split.test
    results, seen = [], []
    for each in (table, with_other_test_labels(table, test, preset)):
        each.to_csv(path := tmp_path / "cells.csv", index=False)
        results.append(adlab.run(path, preset=preset))
        visitor, query = visit().upload(path.name, path.read_bytes()), link.to_query(results[-1].experiment) | FEW
        seen.append([choices_and_figures(visitor.go_to(page, query | {"view": view})) for page, view in views])
    assert np.array_equal(results[1].fit.split.test, test) and results[0].test != results[1].test
    for view, before, after in zip(views, *seen, strict=True):
        assert before == after, view


@pytest.mark.parametrize("split", ["three-way", "three-way:stratify=false", "normal-only", "unsupervised"])
def test_repeats_deal_the_other_rows_again_and_keep_the_test_rows(monkeypatch, split):
    splits, summarise = [], trials.Trial.of
    monkeypatch.setattr(trials.Trial, "of", lambda run: splits.append(run.result.fit.split) or summarise(run))
    result = adlab.run("wisconsin", split=split, seed=77)
    over_seeds(result.experiment, result.data, range(4))
    assert len({tuple(each.validation) for each in splits}) == 4
    for each in splits:
        assert set(each.test) == set(result.fit.split.test) and len(each.train) == len(result.fit.split.train)
