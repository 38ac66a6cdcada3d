"""A lesson's text runs no code and loads nothing."""

from html.parser import HTMLParser

import pytest

from adlab.teaching.lessons.markup import as_html, broken_formulas
from adlab.teaching.lessons.step import LessonStep

STEP = LessonStep(version=2, kind="slide", title="One", text="")
AWAY = "https://example.invalid/x"
INERT_TAGS = {"p", "code", "pre", "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded"}
INERT_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy"}


class Parsed(HTMLParser):
    def __init__(self, markdown, step=STEP):
        super().__init__()
        self.tags, self.attributes, self.text = set(), {}, ""
        self.feed(as_html(step, markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        f'<img src="{AWAY}" onerror="alert(1)">',
        f'<iframe src="{AWAY}"></iframe>',
        f'<style>@import "{AWAY}";</style>',
        '<math href="javascript:alert(1)">x</math>',
        f"![picture]({AWAY})",
        f"[link]({AWAY})",
        "[link](javascript:alert(1))",
        f"<{AWAY}>",
        AWAY,
        f"[name]: {AWAY}",
        ":red[word] :material/home:",
    ],
)
def test_html_links_and_images_stay_text(text):
    page = Parsed(text)
    assert (page.tags, page.attributes, page.text.strip()) == ({"p"}, {}, text)


@pytest.mark.parametrize("dollars", ["$", "$$"])
@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:alert(1)}{x}",
        rf"\includegraphics{{{AWAY}}}",
        rf"\style{{background:url({AWAY})}}{{x}}",
        rf"\color{{url({AWAY})}}{{x}}",
        r'\color{red" onclick="alert(1)}{x}',
        r"\text{<script>alert(1)</script>}",
        r"\text{</mtext></math><img src=x onerror=alert(1)>}",
        r"\mbox{<table><tr><td><img src=x onerror=alert(1)>}",
        r"\hbox{<h3>Sign in again</h3>}",
        r"\text{&#x3C;img src=x onerror=alert(1)&#x3E;}",
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}{\a\a}\a",
        r"\hspace{99999em}x",
        r"\input{lesson.toml}",
        "{" * 499 + "x" + "}" * 499,
        "x+" * 600 + "x",
    ],
    ids=lambda latex: latex[:30],
)
def test_a_hostile_formula_is_inert(latex, dollars):
    page = Parsed(f"{dollars}{latex}{dollars}")
    assert page.tags - {"div"} <= INERT_TAGS and page.attributes.keys() <= INERT_ATTRIBUTES
    assert page.text.strip()


def test_markdown_and_formulas_are_drawn():
    page = Parsed("# Head\n\n**Bold** $\\sigma^2$\n\n- item\n\n| a |\n|---|\n| b |\n\n$$\\frac{1}{\\sqrt{2}}$$")
    assert {"h3", "strong", "li", "td", "msup", "mfrac", "msqrt"} <= page.tags and "σ" in page.text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It costs $5 or $6.", "It costs $5 or $6."),
        ("$r = 84% + x$", "r=84%+x"),
        ("$a < b$", "a<b"),
        (r"\$x\$", "$x$"),
        (r"$\text{a<b,84%}$", "a<b,84%"),
    ],
)
def test_ordinary_signs_survive(text, shown):
    assert Parsed(text).text.strip() == shown


def test_a_broken_formula_is_named_and_shown_as_typed():
    assert broken_formulas(r"$x$ and $\sigmaa$") == (r"\sigmaa",)
    assert r"\sigmaa" in Parsed(r"$\sigmaa$").text


def test_a_columns_name_stays_text_when_it_is_filled_in():
    name = "*a* $b$ `c` <i> _d_ [e](f) &amp;"
    page = Parsed(STEP.filled_in("It is {{best_feature}}", {"best_feature": name}))
    assert (page.tags, page.text.strip()) == ({"p"}, f"It is {name}")


def test_version_1_has_no_markdown():
    text = "*a* $b$ <i>"
    assert Parsed(text, STEP.model_copy(update={"version": 1})).text == text
