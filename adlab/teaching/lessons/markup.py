"""A lesson's text as HTML that runs no code and loads nothing."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from adlab.teaching.lessons.questions import Question
from adlab.teaching.lessons.step import LessonStep

LONGEST_FORMULA = 1000
_TEXT_TAGS = {"p", "br", "hr", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "h3", "div"}
_TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "movablelimits"),
    *("linethickness", "columnalign", "width", "minsize", "maxsize", "lspace", "rspace"),
}
_SMALL_VALUE = re.compile(r"[a-z -]+|-?\d(\.\d+)?(em)?")
_ALIGNED = {"style": {f"text-align:{side}" for side in ("left", "center", "right")}}
_REFUSED = re.compile(
    r"\\(href|url|style|class|includegraphics|def|(re)?new(command|environment)|DeclareMathOperator)\b"
)


def _small_values_only(tag: str, attribute: str, value: str) -> str | None:
    """Drops a formula's attribute if its value is large, so that it cannot push the rest of the page away."""
    return value if tag not in _MATH_TAGS or _SMALL_VALUE.fullmatch(value) else None


_CLEANER = nh3.Cleaner(
    tags=_TEXT_TAGS | _TABLE_TAGS | _MATH_TAGS,
    attributes=dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES) | {"ol": {"start"}, "*": set()},
    tag_attribute_values={"th": _ALIGNED, "td": _ALIGNED},
    attribute_filter=_small_values_only,
)


def _mathml(latex: str, is_block: bool) -> str | None:
    """LaTeX as MathML, or None if it cannot be drawn. A macro is refused, because it can grow without end."""
    if len(latex) > LONGEST_FORMULA or _REFUSED.search(latex):
        return None
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # a figure such as 84% must not begin a comment
    latex = latex.replace("{aligned}", "{align*}")  # the only name by which the converter knows it
    try:
        formula = convert_to_element(latex, display="block" if is_block else "inline")
        # The converter's own output would let a “<” among the words begin a tag, so the tree is written out here.
        for part in formula.iter():
            part.text = unescape(part.text or "").replace(r"\%", "%")
        drawn = tostring(formula, encoding="unicode")
    except Exception:  # its errors share no base class
        return None
    has_unknown_command = re.search(r">\\[A-Za-z]+<", drawn)
    return None if has_unknown_command else drawn


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    return _mathml(latex, options["display_mode"]) or f"<code>{escape(latex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable(["link", "image", "autolink", "reference"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_formula,
    )
)


@lru_cache(maxsize=512)
def _rendered(text: str) -> str:
    html = re.sub(r"<(/?)h[1-6]>", r"<\1h3>", _MARKDOWN.render(text))  # the page and the step have the higher ones
    return _CLEANER.clean(html)


def as_html(source: LessonStep | Question, text: str) -> str:
    """Renders one text of a step or a question. Its figures must be filled in already."""
    return _rendered(text) if source.is_markdown else f"<p>{escape(text)}</p>"


@lru_cache(maxsize=2048)
def broken_formulas(text: str) -> tuple[str, ...]:
    """The formulas in a text that cannot be drawn, and would be shown as their source."""
    tokens = [each for token in _MARKDOWN.parse(text) for each in token.children or [token]]
    formulas = [token.content.strip() for token in tokens if token.type.startswith("math_")]
    return tuple(latex for latex in formulas if _mathml(latex, False) is None)
