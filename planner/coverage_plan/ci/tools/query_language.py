"""The part of jq's language that picks from and reshapes data. jq itself could loop for ever, or read the machine."""

import json
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import product
from typing import Any

from coverage_plan.ci.patterns import searched

Filter = Callable[[Any], list[Any]]

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\.?[A-Za-z_]\w*|\$\w+|-?\d+|[=!<>]=|//|\S')
_MOST_CHARACTERS = 2_000_000  # that may pass through a query


class NotUnderstood(Exception):
    """The query uses more of the language."""


def _is_true(value: Any) -> bool:
    return value is not None and value is not False


def _matches(text: str, pattern: str) -> bool:
    if (found := searched(pattern, text)) is None:
        raise NotUnderstood
    return found


def _flattened(value: Any) -> list[Any]:
    return [leaf for each in value for leaf in _flattened(each)] if isinstance(value, list) else [value]


def _added(left: Any, right: Any) -> Any:
    return (
        right if left is None else left if right is None else left | right if isinstance(left, dict) else left + right
    )


def _members(value: Any) -> list[Any]:
    return value if isinstance(value, list) else list(value.values())


# By how loosely they bind.
_OPERATORS: list[dict[str, Callable[[Any, Any], Any]]] = [
    {"//": lambda left, right: left if _is_true(left) else right},
    {"or": lambda left, right: _is_true(left) or _is_true(right)},
    {"and": lambda left, right: _is_true(left) and _is_true(right)},
    {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": _added, "-": lambda left, right: [each for each in left if each not in right]},
]
# Of the input, and of the value of an argument if there is one.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "length": lambda value: len(value or ""),
    "keys": lambda value: sorted(value.keys()),
    "keys_unsorted": lambda value: list(value.keys()),
    "to_entries": lambda value: [{"key": key, "value": each} for key, each in value.items()],
    "sort": sorted,
    "unique": lambda value: sorted(set(value)),
    "flatten": _flattened,
    "add": lambda value: reduce(_added, _members(value), None),
    "not": lambda value: not _is_true(value),
    "join": lambda value, between: between[:100].join(map(str, value)),
    "split": str.split,
    "startswith": str.startswith,
    "endswith": str.endswith,
    "ltrimstr": str.removeprefix,
    "rtrimstr": str.removesuffix,
    "contains": str.__contains__,
    "has": dict.__contains__,
    "test": _matches,
}


def results_of(query: str, value: Any, variables: Mapping[str, Any]) -> list[Any]:
    parser = _Parser(query, variables)
    whole = parser.pipeline()
    if parser.tokens:
        raise NotUnderstood
    return whole(value)


class _Parser:
    def __init__(self, query: str, variables: Mapping[str, Any]) -> None:
        self.tokens, self._variables = _TOKEN.findall(query)[::-1], variables
        self._built = 0

    def _takes(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def _until(self, closing: str) -> Filter:
        inner = self.pipeline()
        if not self._takes(closing):
            raise NotUnderstood
        return inner

    def _combined(self, combine: Callable[..., Any], *parts: Filter) -> Filter:
        def run(value: Any) -> list[Any]:
            return [self._counted(combine(*row)) for row in product(*(part(value) for part in parts))]

        return run

    def _counted(self, value: Any) -> Any:
        self._built += len(str(value))
        if self._built > _MOST_CHARACTERS:
            raise NotUnderstood
        return value

    def _piped(self, first: Filter, second: Filter) -> Filter:
        return lambda value: [self._counted(each) for inner in first(value) for each in second(inner)]

    def pipeline(self) -> Filter:
        parts = [self._operation(0)]
        while self._takes(","):
            parts.append(self._operation(0))

        def each_in_turn(value: Any) -> list[Any]:
            return [each for part in parts for each in part(value)]

        return self._piped(each_in_turn, self.pipeline()) if self._takes("|") else each_in_turn

    def _operation(self, level: int) -> Filter:
        if level == len(_OPERATORS):
            return self._suffixed(self._term())
        left = self._operation(level + 1)
        while self.tokens and self.tokens[-1] in _OPERATORS[level]:
            left = self._combined(_OPERATORS[level][self.tokens.pop()], left, self._operation(level + 1))
        return left

    def _suffixed(self, subject: Filter) -> Filter:
        while self.tokens and re.fullmatch(r"\.\w*|\[|\?", self.tokens[-1]):
            token = self.tokens.pop()
            if token == "[":
                subject = self._subscript(subject)
            elif token == "." and self.tokens[-1].startswith('"'):
                subject = self._combined(_entry, subject, self._term())
            elif token not in (".", "?"):
                subject = self._combined(_entry, subject, _constant(token[1:]))
        return subject

    def _subscript(self, subject: Filter) -> Filter:
        if self._takes("]"):
            return self._piped(subject, _members)
        start = _constant(None) if self.tokens[-1] == ":" else self._operation(0)
        if self._takes("]"):
            return self._combined(_entry, subject, start)
        if not self._takes(":"):
            raise NotUnderstood
        end = _constant(None) if self._takes("]") else self._until("]")
        return self._combined(lambda value, first, last: value[first:last], subject, start, end)

    def _term(self) -> Filter:
        if self.tokens[-1].startswith("."):
            if self.tokens == ["."] or (self.tokens[-1] == "." and not self.tokens[-2].startswith('"')):
                self.tokens.pop()
            return _itself
        token = self.tokens.pop()
        if token.startswith("$"):
            return _constant(self._variables[token[1:]])
        if token == "(":
            return self._until(")")
        if token == "[":
            items = (lambda value: []) if self._takes("]") else self._until("]")
            return lambda value: [self._counted(items(value))]
        if token == "{":
            return self._object()
        if token.isidentifier() and token not in ("true", "false", "null"):
            return self._function(token, [self._until(")")] if self._takes("(") else [])
        return _constant(json.loads(token))

    def _object(self) -> Filter:
        keys, values = list[str](), list[Filter]()
        while not self._takes("}"):
            keys.append(key := self.tokens.pop().strip('"'))
            if not re.fullmatch(r"[\w.-]+", key):
                raise NotUnderstood
            values.append(self._operation(0) if self._takes(":") else self._combined(_entry, _itself, _constant(key)))
            self._takes(",")
        return self._combined(lambda *row: dict(zip(keys, row, strict=True)), *values)

    def _function(self, name: str, arguments: list[Filter]) -> Filter:
        if name == "select":
            return lambda value: [value for truth in arguments[0](value) if _is_true(truth)]
        if name == "map":
            mapped = self._piped(_members, arguments[0])
            return lambda value: [mapped(value)]
        return self._combined(_FUNCTIONS[name], _itself, *arguments)


def _itself(value: Any) -> list[Any]:
    return [value]


def _constant(fixed: Any) -> Filter:
    return lambda value: [fixed]


def _entry(value: Any, key: Any) -> Any:
    return None if value is None else value.get(key) if isinstance(key, str) else value[key]
