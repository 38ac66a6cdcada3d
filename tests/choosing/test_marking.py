"""“Use my marks”, and where marks show."""

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.choosing import marking
from adlab.experiment.evaluate import evaluate
from adlab.explanation.review import review_in_words
from adlab.sharing import link, saved

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(1000, 3)), columns=list("abc"))
LABELLED = TABLE.assign(Fault=(TABLE["a"] + RNG.normal(0, 0.5, 1000) > 1.8) * 1)


def with_marks(result, marks, **fields):
    return adlab.Result(
        result.experiment.but(marks={int(row): mark for row, mark in marks.items()}, **fields), result.fit
    )


def used(result):
    return evaluate(marking.with_marks_in_use(result), result.fit.prepared.given_data).result


def ranked(result):
    return np.argsort(-result.scores)


@pytest.mark.parametrize("rule", ["contamination:share=0.05", "robust-z:deviations=2", "manual:value=0.002"])
def test_three_fine_rows_pass_and_the_fault_stays_whatever_set_the_threshold(rule):
    plain = adlab.run(TABLE, detector="gaussian", rule=rule)
    fault, fine = ranked(plain)[2], ranked(plain)[[10, 14, 18]]
    assert plain.flagged[fine].all()
    after = used(with_marks(plain, {fault: "anomaly"} | dict.fromkeys(fine, "normal")))
    assert after.flagged[fault] and not after.flagged[fine].any()
    assert after.flagged.sum() == np.sum(after.scores > after.scores[fine].max())


def test_auto_looks_for_a_recipe_where_no_threshold_can_follow_the_marks():
    table = TABLE.assign(b=TABLE["a"] + 0.05 * TABLE["b"])
    table.iloc[:4] = [[6, 6, 0], [-6, -6, 0], [5.5, 5.5, 1], [2, -2, 0]]  # only the last breaks the relation
    plain = adlab.run(table)
    assert plain.flagged[:4].all() and plain.scores[3] < plain.scores[:3].min()
    after = used(with_marks(plain, {0: "normal", 1: "normal", 2: "normal", 3: "anomaly"}))
    assert after.flagged[:4].tolist() == [False, False, False, True]
    assert adlab.run(table, marks=after.experiment.knowledge.marks).flagged.tolist() == after.flagged.tolist()


def test_a_fault_with_an_ordinary_score_does_not_flag_half_of_the_table():
    plain = adlab.run(TABLE, detector="gaussian")
    fault, near_miss, fine = ranked(plain)[[500, 20, 700]]
    before = with_marks(plain, {fault: "anomaly", near_miss: "anomaly", fine: "normal"})
    after = used(before)
    assert after.flagged[near_miss] and after.flagged.sum() == np.sum(after.scores >= after.scores[near_miss])
    assert f"Not flagged, although marked as an anomaly: row {fault + 1}." in marking.what_marks_did(before, after)[-1]


def test_it_says_what_is_missing():
    plain = adlab.run(TABLE, detector="gaussian")
    assert marking.what_is_missing(with_marks(plain, {1: "normal", 2: "unsure"})).endswith("as an anomaly.")
    assert marking.what_is_missing(with_marks(plain, {1: "anomaly"})).endswith("as normal.")
    labelled = adlab.run(LABELLED, label="Fault", detector="gaussian")
    assert not marking.what_is_missing(with_marks(labelled, {labelled.fit.split.train[0]: "normal"}))
    with pytest.raises(adlab.AdlabError, match="test rows"):
        used(with_marks(labelled, {labelled.fit.split.test[0]: "normal"}))


def test_the_verdict_makes_no_claim_from_marks():
    plain = adlab.run(TABLE, detector="gaussian")
    flattering = dict.fromkeys(ranked(plain)[:30], "anomaly") | dict.fromkeys(ranked(plain)[-30:], "normal")
    after = used(with_marks(plain, flattering))
    assert after.validation.f1 == 1 and after.verdict().good is None and not after.verdict().baselines
    assert "Marked rows are hand-picked" in " ".join(after.all_notes())
    assert "rest on 60 hand-picked cases alone" in adlab.report(after, plain=True)


def test_with_labels_the_verdict_keeps_its_own_rows_and_labels():
    plain = adlab.run(LABELLED, label="Fault", detector="gaussian", split="normal-only:validation=1", rule="robust-z")
    after = used(with_marks(plain, dict.fromkeys(ranked(plain)[:40], "anomaly")))
    assert after.rule.key == "best-f1" and after.validation.rows > plain.validation.rows
    measured_on = f"{plain.validation.rows} validation rows with {LABELLED['Fault'].sum()} anomalies"
    assert measured_on in after.verdict().method


def test_marks_and_comments_stand_beside_their_rows_as_text():
    plain = adlab.run(TABLE, detector="gaussian")
    top = int(ranked(plain)[0])
    result = with_marks(plain, {top: "normal"}, comments={top: "<b>a test run"})
    page = adlab.report(result)
    assert page.count("Marked normal: &lt;b&gt;a test run") == page.count(f"<td>Row {top + 1}") > 0
    assert "<b>a test" not in page and review_in_words(result) in page
    exported = adlab.scored_rows(result)[["review", "review_comment"]].dropna(how="all")
    assert exported.to_dict("index") == {top: {"review": "normal", "review_comment": "<b>a test run"}}
    assert saved.loads(saved.dumps(result.experiment).encode()).comments == {top: "<b>a test run"}
    assert adlab.scored_rows(adlab.run(TABLE, detector="gaussian", marks={top: "normal"}))["review"][top] == "normal"
    with pytest.raises(adlab.AdlabError, match="at most 300 characters"):
        plain.experiment.but(comments={0: "x" * 301})


def test_an_event_names_the_marks_on_its_rows():
    series = TABLE.assign(Time=pd.date_range("2024-01-01", periods=1000, freq="h"))
    series.loc[[100, 101, 700], "a"] = 30
    plain = adlab.run(series, detector="gaussian", steps="windows:longest=6", rule="contamination:share=0.02")
    events = adlab.events(with_marks(plain, {700: "normal"}))
    (marked,) = events[events["marks"] != ""].itertuples()
    assert marked.marks == "1 row marked normal" and marked.start <= str(series["Time"][700]) <= marked.end


def test_used_marks_add_little_to_a_link():
    marks = {row: ("anomaly", "normal", "unsure")[row % 3] for row in range(300, 0, -1)}
    first = link.from_query({}).but(marks=marks)
    experiment = first.but(knowledge={"marks": marking.decided_marks(first)}, marks=marks | {400: "normal"})
    assert link.to_query(experiment)["marks.used"] == "200" and marking.changes_since_use(experiment) == 1
    for each in (experiment, experiment.but(marks=marks | {300: "normal"}), experiment.but(marks={})):
        assert link.from_query(link.to_query(each)) == each


def test_a_call_cannot_move_used_marks_to_other_rows(tmp_path):
    TABLE.to_csv(path := tmp_path / "a.csv", index=False)
    result = adlab.run(path, detector="gaussian", marks={3: "anomaly", 4: "normal"})
    assert adlab.run(path, experiment=result.experiment, header=1).flagged.tolist() == result.flagged.tolist()
    with pytest.raises(adlab.AdlabError, match="move them to other rows"):
        adlab.run(path, experiment=result.experiment, header=2)


def test_a_method_that_tunes_on_labels_stays():
    plain = adlab.run("wisconsin")
    after = used(with_marks(plain, {plain.fit.split.validation[0]: "normal"}))
    assert after.rule.key == plain.rule.key == "chapter-sweep"
