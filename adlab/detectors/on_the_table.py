"""The entries of the detectors that work on a table's own columns, and so take no steps."""

from adlab.core.catalogue import Param
from adlab.core.scale import ODDITY
from adlab.detectors import patterns, rules, short_rule
from adlab.detectors.base import DetectorEntry

SHORT_RULE = DetectorEntry(
    "short-rule",
    "Short rule",
    "Learns a few conditions in real units from the training labels. Without labels, it imitates a detector.",
    rules.short_rule,  # type: ignore[arg-type]
    (
        Param("clauses", "Most parts joined by “or”", short_rule.CLAUSES, 1, 6),
        Param("conditions", "Most conditions in a part", short_rule.CONDITIONS, 1, 4),
    ),
    fails="It finds only the kinds of anomaly that it was shown, and it cannot rank its alerts.",
    is_rule=True,
)
TYPED_RULE = DetectorEntry(
    "rule",
    "Your own rule",
    "Flags the rows that meet a condition of yours, such as “TSH above 6”.",
    rules.typed_rule,  # type: ignore[arg-type]
    fails="It finds only what you have thought of, and it cannot rank its alerts.",
    is_rule=True,
)
PATTERNS = DetectorEntry(
    "patterns",
    "Patterns in time",
    "Compares each stretch of a series with all the others, with its calendar, and with the other signals.",
    patterns.Patterns.learn,  # type: ignore[arg-type]
    (
        Param("longest", "Longest window, in rows", 256, 8, 4096, help="The windows have 8, 16, 32 and more rows."),
        Param("hindsight", "Judge a row by later rows too", True, help="Without it, a score never changes afterwards."),
    ),
    fails="It takes a fault that repeats often for routine, and it ignores columns of text.",
    scale=ODDITY,
    needs_series=True,
    effort=patterns.effort,
)
SCORES = DetectorEntry(
    "scores",
    "A column of scores",
    "Takes the scores of your own model from the table, so that you can set their threshold.",
    str,  # type: ignore[arg-type]
    (
        Param("column", "Column", "", is_optional=True),
        Param("side", "Which scores are anomalous", "high", choices=("high", "low")),
    ),
    fails="adlab does not have the model, so it cannot explain a score.",
    is_given=True,
)
