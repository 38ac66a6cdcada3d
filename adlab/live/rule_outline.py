"""A rule taken apart for the browser: the limits that can move, the tests that cannot, and its words."""

from collections import Counter
from typing import Any

from adlab.language import tree
from adlab.language.parsing import Rule
from adlab.language.writing import number_text, with_numbers

Words = list[str | int]  # a number stands for the limit with that index

_MIRRORED = {">": "<", "<": ">", ">=": "<=", "<=": ">="}
_OF_NUMBERS = {">": "is above", "<": "is below", ">=": "is at least", "<=": "is at most", "=": "is", "!=": "is not"}
_OF_TIMES = _OF_NUMBERS | {">": "is after", "<": "is before", ">=": "is not before", "<=": "is not after"}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/", "^": "^"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negative": 3, "^": 4}
_TIGHTEST = 5


class Outline:
    """Splits a rule into limits, which the user can move, and fixed tests.

    A limit is a plain number that a quantity must be above or below. Each such quantity gets one chart.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.quantities: list[tree.Quantity] = []
        self.fixed_tests: list[tree.Test] = []
        self.limits: list[dict[str, Any]] = []
        self._numbers: list[tree.Constant] = []
        self._uses = Counter(node.span for node in tree.walk(rule.tree) if isinstance(node, tree.Constant))
        self.logic = self._logic(rule.tree)

    @property
    def values(self) -> list[float]:
        return [number.value for number in self._numbers]

    @property
    def shape(self) -> str:
        """Returns the rule's text with all limits at 0, so rules that differ only in their limits have one shape."""
        return self.text_with([0.0] * len(self.limits))

    @property
    def pieces(self) -> list[str | int]:
        """Returns the rule's text in pieces, with each limit replaced by its index."""
        pieces, done = list[str | int](), 0
        for place, number in sorted(enumerate(self._numbers), key=lambda pair: pair[1].span):
            pieces += [self.rule.text[done : number.span[0]], place]
            done = number.span[1]
        return [*pieces, self.rule.text[done:]]

    def text_with(self, values: list[float]) -> str:
        pairs = zip(self._numbers, values, strict=True)
        return with_numbers(self.rule, {number.span: value for number, value in pairs})

    def values_on(self, chart: int) -> list[float]:
        return [value for limit, value in zip(self.limits, self.values, strict=True) if limit["chart"] == chart]

    def _as_limit(self, test: tree.Condition) -> tuple[tree.Quantity, str, tree.Constant] | None:
        if not isinstance(test, tree.Comparison) or test.operator not in _MIRRORED:
            return None
        sides = [(test.left, test.operator, test.right), (test.right, _MIRRORED[test.operator], test.left)]
        for quantity, operator, number in sides:
            # In “3 between a and b”, one number serves two tests, so neither can move alone.
            if isinstance(number, tree.Constant) and self._uses[number.span] == 1:
                return quantity, operator, number
        return None

    def _logic(self, condition: tree.Condition) -> dict[str, Any]:
        match condition:
            case tree.AllOf(parts):
                return {"kind": "all", "parts": [self._logic(part) for part in parts]}
            case tree.AnyOf(parts):
                return {"kind": "any", "parts": [self._logic(part) for part in parts]}
            case tree.Not(part):
                return {"kind": "not", "parts": [self._logic(part)]}
        if not (limit := self._as_limit(condition)):
            return {"kind": "fixed", "index": _place_in(self.fixed_tests, condition)}
        quantity, operator, number = limit
        name = f"{quantity_text(quantity)} {_OF_NUMBERS[operator]}"
        self.limits.append({"chart": _place_in(self.quantities, quantity), "operator": operator, "name": name})
        self._numbers.append(number)
        return {"kind": "limit", "index": len(self.limits) - 1}

    @property
    def sentence(self) -> dict[str, Any]:
        """Returns the rule in words, split into clauses at the outermost “or” or “and”.

        Each clause stays together on screen.
        """
        top = self.rule.tree
        if not isinstance(top, tree.AllOf | tree.AnyOf) or self._between(top):
            return {"joint": "", "clauses": [self._words(top)]}
        return {"joint": _joint(top), "clauses": [self._words(part) for part in top.parts]}

    def _words(self, condition: tree.Condition) -> Words:
        if between := self._between(condition):
            return between
        match condition:
            case tree.AllOf(parts) | tree.AnyOf(parts):
                words = self._in_brackets(parts[0])
                for part in parts[1:]:
                    words += [f" {_joint(condition)} ", *self._in_brackets(part)]
                return words
            case tree.Not(tree.Among() | tree.Missing() as test):
                return [fixed_text(test, "is not")]
            case tree.Not(part):
                return self._between(part, "is not") or ["not (", *self._words(part), ")"]
        if not (limit := self._as_limit(condition)):
            return [fixed_text(condition)]
        index = self._index_of(limit[2])
        return [f"{self.limits[index]['name']} ", index]

    def _in_brackets(self, condition: tree.Condition) -> Words:
        is_group = isinstance(condition, tree.AllOf | tree.AnyOf) and not self._between(condition)
        return ["(", *self._words(condition), ")"] if is_group else self._words(condition)

    def _between(self, condition: tree.Condition, verb: str = "is") -> Words:
        if not isinstance(condition, tree.AllOf) or len(condition.parts) != 2:
            return []
        low, high = map(self._as_limit, condition.parts)
        if not (low and high and low[0] == high[0] and (low[1], high[1]) == (">=", "<=")):
            return []
        return [f"{quantity_text(low[0])} {verb} between ", self._index_of(low[2]), " and ", self._index_of(high[2])]

    def _index_of(self, number: tree.Constant) -> int:
        return [each.span for each in self._numbers].index(number.span)


def _place_in(items: list[Any], item: object) -> int:
    """Returns the item's index in the list, and appends the item first if it is new."""
    if item not in items:
        items.append(item)
    return items.index(item)


def _joint(condition: tree.Condition) -> str:
    return "and" if isinstance(condition, tree.AllOf) else "or"


def fixed_text(test: tree.Test, verb: str = "is") -> str:
    match test:
        case tree.Among(column, (category,)):
            return f"{column.name} {verb} {category}"
        case tree.Among(column, categories):
            return f"{column.name} {verb} one of ({', '.join(categories)})"
        case tree.Missing(quantity):
            return f"{quantity_text(quantity)} {verb} missing"
    assert isinstance(test, tree.Comparison)
    words = _OF_TIMES if isinstance(test.right, tree.Moment) else _OF_NUMBERS
    return f"{quantity_text(test.left)} {words[test.operator]} {quantity_text(test.right)}"


def quantity_text(quantity: tree.Quantity, binding: int = 0) -> str:
    """Writes a quantity as text for people to read, not for parsing.

    The text is put in brackets if the precedence of its operator is lower than `binding`.
    """
    match quantity:
        case tree.Column(name):
            return name
        case tree.Moment(moment):
            return str(moment).removesuffix(" 00:00:00")
        case tree.Constant(value):
            text, own = number_text(value), _BINDING["negative"] if value < 0 else _TIGHTEST
        case tree.Call("negative", (part,)):
            text, own = f"−{quantity_text(part, _BINDING['^'])}", _BINDING["negative"]
        case tree.Call(sign, (left, right)) if sign in _SIGNS:
            own = _BINDING[sign]
            left_binding = _TIGHTEST if sign == "^" else own
            text = f"{quantity_text(left, left_binding)} {_SIGNS[sign]} {quantity_text(right, own + 1)}"
        case tree.Call(name, arguments):
            text, own = f"{name}({', '.join(map(quantity_text, arguments))})", _TIGHTEST
    return f"({text})" if own < binding else text
