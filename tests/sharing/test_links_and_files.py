import json
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import adlab
from adlab import AdlabError, Experiment
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import RULES
from adlab.experiment.splits import SPLITS
from adlab.preprocessing import STEPS
from adlab.sharing import link, saved

SAMPLES = Path(__file__).parents[1] / "samples"
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["key", "params", "x"]), inner),
    max_leaves=6,
)
FILE = st.fixed_dictionaries(
    {
        "name": st.text(min_size=1, max_size=20),
        "digest": st.just("a" * 64),
        "reading": st.fixed_dictionaries({"roles": st.dictionaries(st.text(max_size=5), st.just("id"), max_size=2)}),
    }
)


@st.composite
def experiments(draw):
    fields = {
        name: draw(st.sampled_from(catalogue.keys()))
        for name, catalogue in {"split": SPLITS, "detector": DETECTORS, "rule": RULES}.items()
    }
    fields |= draw(st.fixed_dictionaries({"file": FILE}) | st.just({"dataset": "annulus:twin=9007199254740993"}))
    steps = draw(st.lists(st.sampled_from([*STEPS.keys(), "pca:keep=0.5"]), max_size=3))
    marks = draw(st.dictionaries(st.integers(0, 10**6), st.sampled_from(["anomaly", "normal", "unsure"]), max_size=4))
    costs = {"miss": draw(st.floats(0, 1e6)), "prevalence": draw(st.none() | st.floats(0.001, 0.9))}
    return Experiment.parse(
        fields | {"steps": steps, "marks": marks, "costs": costs, "seed": draw(st.integers(0, 2**32 - 1))}
    )


def opened(query):
    return link.from_query(dict(parse_qsl(query)))


@pytest.mark.slow
@given(experiments())
def test_a_link_and_a_file_give_the_experiment_back(experiment):
    assert opened(urlencode(link.to_query(experiment))) == experiment == saved.loads(saved.dumps(experiment).encode())


@given(experiments(), st.floats(0, 0.999))
def test_a_link_that_was_cut_short_is_refused(experiment, share):
    query = urlencode(link.to_query(experiment))
    with pytest.raises(AdlabError):
        opened(query[: max(3, int(share * len(query)))])


@given(experiments(), st.data())
def test_any_damage_gives_an_experiment_or_our_error(experiment, data):
    query, fields = link.to_query(experiment), experiment.model_dump(mode="json")
    query[data.draw(st.sampled_from(sorted(query)))] = data.draw(st.text(max_size=8) | JSON.map(json.dumps))
    fields[data.draw(st.sampled_from(sorted(fields)))] = data.draw(JSON)
    for attempt in (lambda: link.from_query(query), lambda: saved.loads(json.dumps(fields).encode())):
        with suppress(AdlabError):
            assert isinstance(attempt(), Experiment)


@given(st.binary(max_size=40) | JSON.map(lambda value: json.dumps(value).encode()))
def test_anything_else_is_not_a_saved_experiment(raw):
    with pytest.raises(AdlabError):
        saved.loads(raw)


def test_neither_can_name_a_path(hostile_file):
    fields = adlab.run("blob").experiment.model_dump(mode="json") | {"dataset": {"key": str(hostile_file)}}
    for attempt in (
        lambda: link.from_query({"dataset": str(hostile_file)}),
        lambda: saved.loads(json.dumps(fields).encode()),
    ):
        with pytest.raises(AdlabError, match="There is no dataset"):
            attempt()


def test_a_newer_version_is_named():
    with pytest.raises(AdlabError, match="version 4"):
        opened("v=4&dataset=blob")


def test_version_1_still_opens_whole():
    experiment = saved.loads((SAMPLES / "experiment-1.json").read_bytes())
    assert opened((SAMPLES / "link-1.txt").read_text().strip()) == experiment
    assert experiment.marks == {3: "anomaly", 0: "unsure"} and experiment.costs.miss == 25
    assert round(adlab.run(experiment=experiment).test.f1, 4) == 0.8431
    of_a_file = saved.loads((SAMPLES / "experiment-1-own-file.json").read_bytes())
    assert adlab.run(SAMPLES / "pumps.csv", experiment=of_a_file).data.features["Pressure"].isna().sum() == 2
