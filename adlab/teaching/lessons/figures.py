"""How a lesson's text names a figure: `$f1` in version 1, and `{{f1}}` since version 2."""

import re

DOLLAR = re.compile(r"\$([a-z_]{2,}\w*)")
BRACES = re.compile(r"\{\{ *([A-Za-z_]\w+) *\}\}")


def named_in(text: str, version: int) -> list[str]:
    return (DOLLAR if version == 1 else BRACES).findall(text)


def literal(text: str) -> str:
    """Escapes plain text, so that it can stand inside a line of Markdown."""
    return re.sub(r"[\\`*\[\]<>$|~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
