import re

import adlab


def real_and_labelled(visitor):
    lines = " ".join(re.findall('class="adlab-kind">.*', visitor.markup))
    return [sum(map(int, column)) for column in zip(*re.findall(r"; (\d+) of (\d+)", lines), strict=True)]


def test_the_share_of_real_anomalies_leaves_out_test_rows_until_they_are_shown(visit):
    visitor = visit("explain", dataset="hypothyroid", view="kinds")
    result = adlab.run(experiment=visitor.experiment)
    outside = list(set(result.alerts) - set(result.fit.split.test))
    assert real_and_labelled(visitor) == [result.data.labels[outside].sum(), len(outside)]
    visitor.set("Show the labels of test rows", True)
    assert real_and_labelled(visitor) == [result.data.labels[result.alerts].sum(), len(result.alerts)]


def test_a_kind_can_be_called_harmless(visit):
    visitor = visit("explain", dataset="hypothyroid", view="kinds")
    column = re.search("<b>High (.*?)</b>", visitor.markup)[1]
    visitor.click(f"High {column} is harmless")
    assert visitor.experiment.knowledge.only_low == (column,)
    assert f"<b>High {column}</b>" not in visitor.markup
