"""Seeded awkward tables, with random formulas, filters and rules for them.

    case = random_case(seed)
    result = case.run()  # result.flagged is what every other way of working out the rule must give

Numbers come from a coarse grid, so that many cells lie exactly on a limit. Whatever could differ in its last digit
between two maths libraries, such as a log, is compared only with a limit that is off the grid.
"""

import random
from dataclasses import dataclass
from typing import Any

import pandas as pd

import adlab
from adlab.datasets import Dataset
from adlab.datasets.knowledge import Knowledge
from adlab.experiment.informing import informed
from adlab.experiment.result import Result
from adlab.language.words import CLOCK_FUNCTIONS
from adlab.language.writing import category_text, name_text, number_text

NAMES = (
    *("Torque [Nm]", "a]b", "x)", 'say "hi"', "it's", "back`tick", "back\\slash", "ends in \\", "two  spaces", "3"),
    *("select", "and", "Not", "between", "data", "flagged", "score", "NULL", "min", "hour", "a.b", "a, b", "a > b"),
    *("Größe", "ΣΊΣΥΦΟΣ", "温度", "İzmir", "😀", "MiXed", "50%", "%s", ":name", "?", "$1", "{x}", "-- note", "/* open"),
    *("*/ DROP TABLE data; /*", '"; DROP TABLE data; --', "]; DROP TABLE data; --", "</script>", "__proto__"),
    "line\nbreak",
)
CATEGORIES = (
    *("L", "l", "M", " M ", "rock and roll", "two  spaces", "two spaces", "<=50K", "O'Brien", 'a "b"', "a, b", "(x)"),
    *("missing", "not", "or", "Ärger", "ärger", "straße", "東京", "😀", "100%", "a_b", "back\\", "\\' OR 1=1 --", "x."),
    *("'); DROP TABLE data; --", "*/ x /*", "</script>", "constructor", "tab\there", "line\nbreak", "?", "N/A"),
)
MISSING_CODE = -999
_GRID = (-3, -1, 0, 0, 1, 2, 3, 4, 7, 10)
_COMPARISONS = (">", ">=", "<", "<=", "=", "!=", "above", "below", "at least", "at most", "is", "is not")
_DAYS = ("2023-12-31", "2024-01-01", "2024-02-28", "2024-02-29", "2024-03-01", "2024-03-03")
_TIMES = ("00:00:00", "05:00:00", "12:30:00", "23:59:59")
_DATE_FORMATS = ("{day}", "{day} {time}", "{day}T{time}", "{day} {time:.5}")


@dataclass(frozen=True)
class Case:
    """`frame` is the user's table as they have it. `options` holds the rest of the arguments of `adlab.run`."""

    frame: pd.DataFrame
    data: Dataset
    rule: str
    options: dict[str, Any]

    def run(self) -> Result:
        return adlab.run(self.data, flag_when=self.rule, **self.options)


def random_case(seed: int, rows: int = 60) -> Case:
    chance = random.Random(seed)
    frame = random_table(chance, rows)
    data = load(frame)
    texts = RandomTexts(chance, data)
    options: dict[str, Any] = {"columns": [texts.formula() for _ in range(chance.randint(0, 3))]}
    # A filter is tied to the row number, so that enough rows are always left.
    if chance.random() < 0.4:
        options["where"] = f"Row number > {rows // 2} or {texts.rule(1)}"
    if chance.random() < 0.4:
        options["leave_out"] = [f"Row number <= {rows // 2} and ({texts.rule(1)})"]
    return Case(frame, data, texts.rule(), options)


def random_table(chance: random.Random, rows: int) -> pd.DataFrame:
    """Whole numbers, numbers with gaps, numbers with a missing code, two columns of categories, and dates."""

    def drawn(values: Any, missing: float = 0.15) -> list[Any]:
        return [None if chance.random() < missing else chance.choice(values) for _ in range(rows)]

    form = chance.choice(_DATE_FORMATS)
    columns = [
        pd.Series(drawn(_GRID, missing=0)),
        pd.Series(drawn([each / 4 for each in _GRID] + [0.1, 0.2, 0.3]), dtype=float),
        pd.Series(drawn([*_GRID, MISSING_CODE], missing=0)),
        *(pd.Series(drawn(["plain", *chance.sample(CATEGORIES, 5)]), dtype="str") for _ in range(2)),
        pd.Series(drawn([form.format(day=day, time=time) for day in _DAYS for time in _TIMES]), dtype="str"),
    ]
    frame = pd.DataFrame(dict(zip(chance.sample(NAMES, len(columns)), columns, strict=True)))
    return frame.assign(**{"Row number": range(1, rows + 1), "Label": [int(row % 5 == 0) for row in range(rows)]})


def load(frame: pd.DataFrame) -> Dataset:
    """For a table from `random_table`."""
    roles = dict(zip(frame, [*["feature"] * 5, "time", "ignored", "label"], strict=True))
    return adlab.load(frame, roles=roles, missing_codes=[MISSING_CODE])


class RandomTexts:
    """Texts about one table from `random_table`. Later texts may name the columns of earlier formulas."""

    def __init__(self, chance: random.Random, data: Dataset) -> None:
        self._chance, self._data = chance, data
        self._names, self._formulas = list(data.table), list[str]()
        self._numbers, self._categories, self._time = self._names[:3], self._names[3:5], self._names[5]

    def formula(self) -> str:
        taken = [name.lower() for name in self._names]
        name = self._chance.choice([each for each in NAMES if " ".join(each.lower().split()) not in taken])
        name = " ".join(name.split())
        self._names.append(name)
        while True:
            body = self.rule(1) if self._chance.random() < 0.2 else self.quantity()
            text = f"`{name.replace('`', '``')}` = {body}"
            data = informed(Knowledge(columns=(*self._formulas, text)), self._data)
            if data.features[name].notna().any():  # a formula without any result is refused
                self._formulas.append(text)
                self._numbers.append(name)
                return text

    def rule(self, depth: int = 3) -> str:
        kind = self._chance.choice(["test", "not", "and", "or", "or"]) if depth else "test"
        if kind == "test":
            return self._chance.choice([self._about_numbers] * 3 + [self._about_a_category, self._about_a_date])()
        if kind == "not":
            return f"not ({self.rule(depth - 1)})"
        return f" {kind} ".join(self._perhaps_in_brackets(self.rule(depth - 1)) for _ in range(2))

    def quantity(self, depth: int = 2) -> str:
        """Every machine gets exactly the same result for it. It always names a column."""
        choice = self._chance.choice
        if not depth or self._chance.random() < 0.3:
            is_clock = self._chance.random() < 0.15
            return f"{choice(CLOCK_FUNCTIONS)}({self._name(self._time)})" if is_clock else self._a_number_column()
        inner, other = self.quantity(depth - 1), choice([self.quantity(depth - 1), self._limit()])
        left, right = self._chance.sample([self._perhaps_in_brackets(each) for each in (inner, other)], 2)
        arithmetic = [f"{left} {sign} {right}" for sign in "+-*//"]
        functions = [f"abs({inner})", f"sqrt({inner})", f"min({inner}, {other})", f"max({other}, {inner}, 1)"]
        return choice([*arithmetic, *functions, f"-({inner})"])

    def _about_numbers(self) -> str:
        choice, quantity = self._chance.choice, self.quantity()
        rounded = choice([f"log({quantity})", f"log10({quantity})", f"({quantity}) ^ {choice([2, 3, -1, 0, 0.5])}"])
        rounded = choice([rounded, rounded, f"{self._a_number_column()} ^ {self._name(self._numbers[1])}"])
        return choice(
            [
                f"{self._a_number_column()} {choice(_COMPARISONS)} {self._limit()}",
                f"{quantity} {choice(_COMPARISONS)} {self._limit()}",
                f"{quantity} {choice(_COMPARISONS)} {self.quantity(1)}",
                f"{quantity} {choice(['between', 'not between'])} {self._limit()} and {self._limit()}",
                f"{quantity} {choice(['in', 'is not one of'])} ({self._limit()}, {self._limit()})",
                f"{choice([quantity, rounded])} {choice(['is missing', 'is not missing'])}",
                f"{rounded} {choice('<>')} {choice([-0.5137, 0.3719, 1.2347])}",
            ]
        )

    def _about_a_category(self) -> str:
        choice, column = self._chance.choice, self._chance.choice(self._categories)
        known = list(self._data.features[column].dropna().unique())
        first, second = (category_text(choice(known)) for _ in range(2))
        if first.isascii():
            first = choice([first, first.upper()])
        tests = [f"is {first}", f"is not {first}", f"in ({first}, {second})", f"is not one of ({first}, {second})"]
        return f"{self._name(column)} {choice([*tests, 'is missing'])}"

    def _about_a_date(self) -> str:
        choice = self._chance.choice
        first, second = (choice(_DAYS) + choice(["", f" {choice(_TIMES)}"]) for _ in range(2))
        tests = [f"{choice(_COMPARISONS)} {first}", f"after {first}", f"between {first} and {second}", "is missing"]
        return f"{self._name(self._time)} {choice(tests)}"

    def _a_number_column(self) -> str:
        return self._name(self._chance.choice(self._numbers))

    def _name(self, name: str) -> str:
        return name_text(name, self._names)

    def _limit(self) -> str:
        return number_text(self._chance.choice([*_GRID, 0.25, 0.5, -0.75, 0.1, 0.3]))

    def _perhaps_in_brackets(self, text: str) -> str:
        return self._chance.choice([text, f"({text})"])
