"""Every path of the release with thirteen pages still opens the same view, with the same figures.

old_links.json holds what each link showed at commit 8a9ea5a, before the pages were merged: the result of
`figures_of`, and under "says" some words that tell the view from its neighbours.
"""

import html
import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

RECORDED = json.loads((Path(__file__).parents[1] / "samples" / "old_links.json").read_text("utf-8"))
OLD_PATHS = "/ /data /compare /explain /new-data /inside /failures /lessons /challenge /room /components /scenarios"
NUMBER = r"\d+(?:[.,]\d+)*(?:e-?\d+)?"
TIMINGS = ("(s)", "(ms)")


def opened(visit, link):
    address = urlsplit(link)
    return visit(address.path.strip("/") or "threshold", **dict(parse_qsl(address.query)))


def rows_of(table):
    rows = [re.findall("<t[hd](?: [^>]*)?>(.*?)</t[hd]>", row) for row in table.split("</tr>")[:-1]]
    is_steady = [not any(unit in title for unit in TIMINGS) for title in rows[0]]
    return [[html.unescape(cell) for cell, keep in zip(row, is_steady, strict=True) if keep] for row in rows[1:]]


def figures_of(visitor):
    sentences = re.findall('class="adlab-(?:answer|text|formula)">([^<]*)', visitor.markup)
    tables = re.findall("<table.*?</table>", visitor.markup, re.DOTALL)
    return {
        "numbers": re.findall(NUMBER, html.unescape(" ".join(sentences))),
        "tables": [rows_of(table) for table in tables],
    }


def is_same(old, new):
    """A cell may now have a unit, and fewer digits."""
    if not (found := re.fullmatch(r"(\d+\.?(\d*))(%| rows)?", new)) or old == new:
        return old == new
    scale = 100 if found[3] == "%" else 1
    return abs(float(old) - float(found[1]) / scale) <= 0.5 * 10 ** -len(found[2]) / scale + 0.0005


def test_every_old_path_is_recorded():
    assert {urlsplit(link).path for link in RECORDED} == {*OLD_PATHS.split(), "/benchmark"}


@pytest.mark.parametrize("link", RECORDED)
def test_an_old_link_shows_the_same_figures(visit, link):
    old, visitor = RECORDED[link], opened(visit, link)
    assert not visitor.refusal
    assert old["says"] in visitor.text
    if "/scenarios" in link:
        visitor.unfold("goals")
    new = figures_of(visitor)
    assert not Counter(old["numbers"]) - Counter(new["numbers"])
    for old_table, new_table in zip(old["tables"], new["tables"], strict=True):
        for old_row, new_row in zip(old_table, new_table, strict=True):
            assert all(is_same(*cells) for cells in zip(old_row, new_row, strict=True)), (old_row, new_row)


def test_plain_words_do_not_offer_how_detectors_work(visit):
    assert "inside" in visit("explain").options("View")
    assert "inside" not in visit("explain", plain="1", view="inside").options("View")
