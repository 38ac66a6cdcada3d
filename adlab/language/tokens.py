"""Cuts a text into tokens.

Names and categories may hold any character, so the table's own names and categories decide where a token ends.
"""

import re
from collections.abc import Collection

from lark import Token

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.language.columns import Columns, single_spaced
from adlab.language.words import AFTER_A_VALUE, CLOCK_FUNCTIONS, END_OF_TEST, FIXED, FUNCTIONS, NUMBER, QUOTED, TESTS

_IN_BACKTICKS = re.compile(r"`((?:[^`]|``)+)`")
_WORDS = re.compile(
    r"[^\W\d](?:(?! (?:and|or|is|not|in|between|outside|above|below|over|under|at)\b)[\w ])*", re.IGNORECASE
)
_SHOWN_BEFORE = 30  # characters of the text in front of a mistake


def mistake(text: str, place: int, problem: str) -> AdlabError:
    """Builds the error for a mistake in a text. Its message marks the place with ▶."""
    before = ("…" if place > _SHOWN_BEFORE else "") + text[max(0, place - _SHOWN_BEFORE) : place]
    after = text[place : place + _SHOWN_BEFORE] + ("…" if len(text) > place + _SHOWN_BEFORE else "")
    return AdlabError(f"{problem} The mistake is at character {place + 1}: “{before}▶{after}”")


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0]) if re.fullmatch(QUOTED, text) else text


class Tokens:
    """Reads a text one token at a time. With `is_strict`, a category that the column never holds is a mistake."""

    def __init__(self, text: str, columns: Columns, is_strict: bool) -> None:
        self.text, self._columns, self._is_strict = text, columns, is_strict
        self.place, self.taken = 0, list[Token]()
        self._spelled = {name: single_spaced(name) for name in (*columns, *columns.refused)}
        self._last_column = ""
        # The places of unquoted categories such as rock and roll. A table without that category would misread them.
        self.needing_quotes: list[tuple[int, int]] = []

    @property
    def is_done(self) -> bool:
        return self.place >= len(self.text)

    def take(self, wanted: Collection[str]) -> Token:
        """The next token. `wanted` holds the kinds that the grammar allows here."""
        token = self._category() if "CATEGORY" in wanted else self._column(wanted) or self._fixed(wanted)
        if token is None:
            raise self.unexpected(wanted, self.place)
        self.taken.append(token)
        self.place = self._after_spaces(token.end_pos or 0)
        return token

    def unexpected(self, wanted: Collection[str], place: int) -> AdlabError:
        return mistake(self.text, place, self._unknown_name(wanted, place) or self._advice(wanted, place))

    def _token(self, kind: str, value: str, end: int) -> Token:
        return Token(kind, value, start_pos=self.place, end_pos=end)

    def _after_spaces(self, place: int) -> int:
        return place + 1 if self.text[place : place + 1] == " " else place

    def _is_followed_by(self, kinds: Collection[str], end: int) -> bool:
        return any(FIXED[kind].match(self.text, self._after_spaces(end)) for kind in kinds)

    def _stands_here(self, spelled: str) -> bool:
        return self.text[self.place : self.place + len(spelled)].lower() == spelled.lower()

    def _fixed(self, wanted: Collection[str]) -> Token | None:
        for kind, pattern in FIXED.items():
            if kind in wanted and (found := pattern.match(self.text, self.place)):
                if kind == "MISSING" and self._has_category_called_missing():
                    continue
                return self._token(kind, found[0].lower(), found.end())
        return None

    def _has_category_called_missing(self) -> bool:
        is_category = self.taken[-1].type == "CATEGORY_COLUMN"
        return is_category and "missing" in map(str.lower, self._columns.categories(self._last_column))

    def _column(self, wanted: Collection[str]) -> Token | None:
        if "NUMBER_COLUMN" not in wanted and "TIME_COLUMN" not in wanted:
            return None
        name, end = self._in_backticks() or self._longest_name(wanted)
        if name is None:
            return None
        if name in self._columns.refused:
            problem = f"{name} tells the answer, as the label does, so it cannot be used. New rows will not have it."
            raise mistake(self.text, self.place, problem)
        self._last_column = name
        return self._token(f"{self._columns.column(name).kind.upper()}_COLUMN", name, end)

    def _in_backticks(self) -> tuple[str, int] | None:
        if not (found := _IN_BACKTICKS.match(self.text, self.place)):
            return None
        typed = single_spaced(found[1].replace("``", "`"))
        fitting = [name for name, spelled in self._spelled.items() if spelled.lower() == typed.lower()]
        return (max(fitting, key=lambda name: self._spelled[name] == typed), found.end()) if fitting else None

    def _longest_name(self, wanted: Collection[str]) -> tuple[str | None, int]:
        """Finds the column name that starts here, and where it ends.

        It takes the longest name after which the text can go on. In a tie, the name in the typed letter case wins.
        """
        ends = {name: self.place + len(text) for name, text in self._spelled.items() if self._stands_here(text)}
        ends = {name: end for name, end in ends.items() if end > self.place and not self._is_a_number(name, end)}
        fitting = [
            name for name, end in ends.items() if end == len(self.text) or self._is_followed_by(AFTER_A_VALUE, end)
        ]
        if not fitting and not self._fixed(wanted) and not self._unknown_longer_name(ends.values()):
            fitting = list(ends)  # so that the message points to what follows the name
        name = max(fitting, key=lambda name: (ends[name], self.text.startswith(name, self.place)), default=None)
        return name, ends.get(name, 0)

    def _unknown_longer_name(self, ends: Collection[int]) -> bool:
        """Whether another word follows each name that stands here. An x between spaces was meant as “times”."""
        return all(re.match(r"(?! [xX] ) ?[^\W\d]|\w", self.text[end:]) for end in ends)

    def _is_a_number(self, name: str, end: int) -> bool:
        """Tells whether a column name such as “3” is meant as a number here.

        It means the column only where it is the whole left side of a test.
        """
        if not re.fullmatch(rf"[-+]?{NUMBER}", self._spelled[name], re.IGNORECASE):
            return False
        opens_a_test = not self.taken or self.taken[-1].type in ("_AND", "_OR", "_NOT", "_OPEN")
        return not (opens_a_test and self._is_followed_by(TESTS, end))

    def _category(self) -> Token:
        known = {single_spaced(each).lower(): each for each in self._columns.categories(self._last_column)}
        if found := re.compile(QUOTED).match(self.text, self.place):
            typed, end = unquoted(found[0]), found.end()
        else:
            ends = [self.place + len(each) for each in known if each and self._stands_here(each)]
            whole = [end for end in ends if END_OF_TEST.match(self.text, end)]
            end = max(whole) if whole else END_OF_TEST.search(self.text, self.place + 1).start()  # type: ignore[union-attr]
            typed = self.text[self.place : end]
            if END_OF_TEST.search(typed, 1).start() < len(typed):  # type: ignore[union-attr]
                self.needing_quotes.append((self.place, end))
        category = known.get(single_spaced(typed).lower())
        if category is None and self._is_strict:
            problem = f"{self._last_column} is never “{typed}”. It holds {listing(known.values()) or 'nothing'}."
            raise mistake(self.text, self.place, problem)
        return self._token("CATEGORY", typed if category is None else category, end)

    def _unknown_name(self, wanted: Collection[str], place: int) -> str:
        found = _IN_BACKTICKS.match(self.text, place) or _WORDS.match(self.text, place)
        is_known = bool(self.taken) and self.taken[-1].start_pos == place
        if not found or is_known or ("NUMBER_COLUMN" not in wanted and "TIME_COLUMN" not in wanted):
            return ""
        typed = found[0].strip("` ")
        if known := [name for name in self._columns if self.text[place:].lower().startswith(f"{name.lower()} ")]:
            name = max(known, key=len)
            if len(name) > len(typed):  # its unit is in brackets, so the name is whole
                return f"After {name}, write a sign such as + or *, or a comparison such as “above”."
        if nearest := self._columns.nearest(typed):
            return f"There is no column “{typed}”. Did you mean “{nearest}”?"
        if self.text[found.end() :].startswith("("):
            return f"There is no function “{typed}”. The functions are {listing([*FUNCTIONS, *CLOCK_FUNCTIONS], 20)}."
        return f"“{typed}” is not a number or a column. The columns are {listing(self._columns, 8)}."

    def _advice(self, wanted: Collection[str], place: int) -> str:
        last = self.taken[-1].type if self.taken else ""
        if "DATE" in wanted:
            return "Write a date with the year first, such as 2024-03-31 or 2024-03-31 18:00."
        if last == "CATEGORY_COLUMN":
            return f"{self._last_column} holds categories. Compare it with “is”, “is not” or “is one of (…)”."
        if last == "TIME_COLUMN":
            return f"{self._last_column} holds times. Compare it with a date, or use a function such as hour(…)."
        if "TIME_COLUMN" in wanted and "NUMBER" not in wanted:
            return "This function needs a column that holds dates."
        if "NUMBER" in wanted or "CATEGORY" in wanted:
            return "A value or a column is missing."
        if re.match(r"[xX] ", self.text[place:]):
            return "Write * for “times”."
        if re.match(r",\d", self.text[place:]):
            return "Write a number with a point and without commas, such as 1200 or 0.5."
        depth = sum((token.type == "_OPEN") - (token.type == "_CLOSE") for token in self.taken)
        if depth > 0 and place == len(self.text):
            return "A closing bracket is missing."
        if depth < 0 or (depth == 0 and FIXED["_CLOSE"].match(self.text, place)):
            return "This bracket was never opened."
        return "This cannot be read. Write a rule as in “age above 60 and TSH below 6”, and a formula as in “a * b”."
