"""No name, category or typed text gets out of its quotes or its comment.

Patterns that follow each database's own rules for quotes cut up the queries, since sqlglot wrote them.
"""

import re

import pandas as pd
import pytest
import sqlglot
from typer.testing import CliRunner

import adlab
from adlab import AdlabError
from adlab.cli import app
from adlab.language.writing import category_text, name_text
from adlab.sharing.sql.dialects import DIALECTS
from tests.language.random_rules import random_case

_STANDARD = r"""'(?:[^']|'')*'|"(?:[^"]|"")*\""""
QUOTED = {
    "sqlite": _STANDARD,
    "postgresql": _STANDARD,
    "duckdb": _STANDARD,
    "bigquery": r"'(?:[^'\\\n]|\\.)*'|`(?:[^`\\\n]|\\.)*`",
    "sqlserver": r"'(?:[^']|'')*'|\[(?:[^\]]|\]\])*\]",
}
WORDS = """
    SELECT FROM WITH AS MATERIALIZED EXCLUDE EXCEPT CROSS APPLY CASE WHEN THEN ELSE END AND OR NOT IN IS NULL CAST
    REAL DOUBLE PRECISION FLOAT FLOAT64 TEXT STRING NVARCHAR TIMESTAMP DATETIME DATETIME2 COLLATE N data flagged
    Latin1_General_100_BIN2 ABS LN LOG LOG10 SQRT POWER FLOOR MIN MAX LEAST GREATEST COALESCE NULLIF LOWER TRIM CHR CHAR
    NCHAR STRFTIME EXTRACT DATEPART HOUR DAY MONTH YEAR WEEKDAY ISODOW DAYOFWEEK DATEFIRST MOD
"""
BREAKS = [
    *("'", '"', "`", "]", "\\", "\\'", '\\"', "\\`", "''", "*/", "/*", "--", "#", "$$", "$(x)", "ʼ", "＇"),
    *("\n", "\r", "\u2028", "\x85", "\\\n", "\nGO\n", "\n.shell ", "\n\\! "),
]


def check_only_our_words_are_code(query, dialect):
    comments, body = re.fullmatch(r"((?:-- [^\n]*\n)+)(.*)", query, re.DOTALL).groups()
    assert all(line.startswith("-- ") for line in comments.splitlines())
    assert not re.search(r"""['"`;\\$]|/\*|\*/""", comments)
    code = re.sub(QUOTED[dialect], " ", body)
    assert set(re.findall(r"\b(?!step_\d)[^\W\d]\w*", code)) <= set(WORDS.split())
    assert re.fullmatch(r"[\w\s(),.*/%+<>=|@-]*", code) and not re.search(r"--|/\*", code)
    if dialect == "sqlserver":
        assert not re.search(r"(?im)^\s*go\s*$|\$\(", query)
    [statement] = sqlglot.parse(query, DIALECTS[dialect].sqlglot_name)
    assert isinstance(statement, sqlglot.exp.Select)


def hostile(mark):
    """The mark is in a column's name, in a formula's name, and in a category that is typed and one that is not."""
    name, made, category, other = (f"{each}{mark}; DROP TABLE data; {mark}x{mark}" for each in "nmco")
    frame = pd.DataFrame({name: [1.0, 2, 3, 4, 9, 2] * 3, "Kind": [category, other, "plain"] * 6})
    data = adlab.load(frame, roles={name: "feature", "Kind": "feature"})
    formula = "`" + made.replace("`", "``") + f"` = {name_text(name)} * 2"
    rule = f"{name_text(made)} > 2 and Kind is {category_text(data.features['Kind'][0])}"
    return frame, [adlab.run(data, columns=formula, **how) for how in ({"flag_when": rule}, {"detector": "gaussian"})]


@pytest.mark.parametrize("mark", BREAKS)
def test_hostile_text_stays_text(mark):
    for result in hostile(mark)[1]:
        for dialect in DIALECTS:
            check_only_our_words_are_code(adlab.sql(result, dialect), dialect)


@pytest.mark.slow
def test_hostile_text_still_flags_the_right_rows(agrees):
    for mark in BREAKS:
        frame, (by_rule, by_gaussian) = hostile(mark)
        assert agrees(frame, by_rule)["flagged"].sum() == 3
        agrees(frame, by_gaussian)


@pytest.mark.slow
def test_random_texts_stay_text():
    for seed in range(12):
        result = random_case(seed).run()
        for dialect in DIALECTS:
            check_only_our_words_are_code(adlab.sql(result, dialect), dialect)


@pytest.mark.parametrize("name", ["a\0b", "a__SQLGLOT__LB__b"])
def test_a_name_that_cannot_be_written_is_refused(name):
    result = adlab.run(pd.DataFrame({name: [1.5, 2, 3, 4]}), detector="gaussian")
    with pytest.raises(AdlabError, match="cannot be written in SQL"):
        adlab.sql(result)


def test_the_command(tmp_path):
    def command(*flags):
        return CliRunner().invoke(app, ["run", "wine", *map(str, flags)])

    query, saved = tmp_path / "wine.sql", tmp_path / "wine.json"
    assert "short-rule" in str(command("--detector", "knn", "--sql", query, "--save", saved).exception)
    assert "The dialects are sqlite" in str(command("--sql", query, "--dialect", "oracle").exception)
    assert "--sql" in str(command("--dialect", "duckdb").exception)
    assert not query.exists() and not saved.exists()
    assert "never been run in SQL Server" in command("--sql", query, "--dialect", "SQL Server").output
    assert query.read_text("utf-8") == adlab.sql(adlab.run("wine"), "sqlserver")
