"""The live views write their own text, so only a browser can read it."""

import pytest
from playwright.sync_api import expect

from tests.technical_words import technical

pytestmark = pytest.mark.slow

# What can be seen or heard in a live view: its text, its charts' text, and its labels and tooltips.
SHOWN = """(root) => [...root.querySelectorAll("*")]
  .filter((node) => (node.closest("select") ?? node).checkVisibility())
  .flatMap((node) => [
    ...[...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE).map((child) => child.data),
    ...["aria-label", "aria-valuetext", "title", "placeholder"].map((name) => node.getAttribute(name) ?? ""),
  ])"""


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dataset=hypothyroid&view=map", "patients that are alike"),
        ("dataset=page-blocks&rule=lowest-cost", "non-text ones"),
        ("dataset=water-flow", "How unusual"),
        ("dataset=hypothyroid&detector=short-rule", "Flag patients where"),
        ("dataset=water-flow&detector=short-rule", "Flag hours where"),
    ],
    ids=["map", "counts", "timeline", "rule", "rule on a series"],
)
def test_a_live_view_shows_no_technical_word(open_page, server, query, expected):
    control = open_page(f"{server.url}/?{query}&plain=1").locator(".control")
    expect(control).to_contain_text(expected)
    texts = control.evaluate(SHOWN)
    assert any(expected in text for text in texts)
    assert technical(texts) == []
