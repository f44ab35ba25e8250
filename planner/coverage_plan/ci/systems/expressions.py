"""The `${{ ... }}` expressions of GitHub Actions and Azure Pipelines, on values that may be partly unknown."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from coverage_plan.ci.truth import agreed, all_of, any_of, negated
from coverage_plan.ci.values import Choices, combinations, either, gap, has_gap, is_gap, joined, narrowed, ways
from coverage_plan.ci.yaml_files import Located, as_text

Context = Mapping[str, Any]

_EXPRESSION = re.compile(r"\$\{\{((?:'[^']*'|[^'])*?)\}\}")
_TOKEN = re.compile(r"'(?:[^']|'')*'|-?\d[\d.]*(?![\w-])|[\w-]+|[=!<>]=|&&|\|\||\S")
_LITERALS = {"true": True, "false": False, "null": None}
_MAYBE = either([True, False])


class Open(dict[str, Any]):
    """A context that may hold more than is known, so that a missing name is unknown rather than empty."""


def evaluate(text: str, context: Context) -> Any:
    try:
        return _Evaluation(text, context).alternatives()
    except (IndexError, RecursionError):
        return gap("expression")


def truth(value: Any) -> bool | None:
    """Numbers are kept as texts, so `0` may be either the false number or the true text."""
    return agreed(
        None if isinstance(each, str) and (is_gap(each) or each == "0") else each not in (None, False, "")
        for each in ways(value)
    )


def condition(value: object, context: Context) -> bool | None:
    """An `if`, with or without its braces. An absent one holds."""
    if not isinstance(value, str):
        return value is not False
    whole = _EXPRESSION.fullmatch(value.strip())
    return None if "${{" in value and not whole else truth(evaluate(whole[1] if whole else value, context))


def as_choices(value: Any) -> Choices:
    return narrowed(
        json.dumps(each, default=str) if isinstance(each, dict | list) else as_text(each) for each in ways(value)
    )


def resolved(value: Any, context: Context) -> Any:
    """A value from a CI file with its expressions worked out. One that is a single expression keeps its type."""
    if isinstance(value, list):
        return [resolved(item, context) for item in value]
    if isinstance(value, dict):
        return {key: resolved(item, context) for key, item in value.items()}
    if not isinstance(value, str) or "${{" not in value:
        return value
    pieces = _EXPRESSION.split(value)
    if len(pieces) == 3 and not (pieces[0] + pieces[2]).strip():
        return evaluate(pieces[1], context)
    values = [evaluate(piece, context) if at % 2 else piece for at, piece in enumerate(pieces)]
    # A text keeps the place of its first inserted part that has one: that is where a runner's label is written.
    origin = next((each for each in (*values[1::2], value) if isinstance(each, Located)), None)
    texts = joined(list(map(as_choices, values)))
    return either(Located.at(text, origin.path, origin.line) if origin else text for text in texts)


def interpolated(value: Any, context: Context) -> Choices:
    return as_choices(resolved(value, context))


class _Evaluation:
    def __init__(self, text: str, context: Context) -> None:
        self.tokens, self.context = [*reversed(_TOKEN.findall(text))], context

    def _takes(self, *tokens: str) -> str:
        return str(self.tokens.pop()) if self.tokens and self.tokens[-1] in tokens else ""

    def alternatives(self) -> Any:
        value = self._conjunction()
        while self._takes("||"):
            right = self._conjunction()
            value = either(
                x for each in ways(value) for x in {True: [each], False: [right], None: [each, right]}[truth(each)]
            )
        return value

    def _conjunction(self) -> Any:
        value = self._comparison()
        while self._takes("&&"):
            right = self._comparison()
            value = either(
                x for each in ways(value) for x in {True: [right], False: [each], None: ["", right]}[truth(each)]
            )
        return value

    def _comparison(self) -> Any:
        value = self._unary()
        while operator := self._takes("==", "!=", "<", ">", "<=", ">="):
            right = self._unary()
            value = _applied(operator, [value, right]) if operator in _TESTS else _MAYBE
        return value

    def _unary(self) -> Any:
        if self._takes("!"):
            return _applied("not", [self._unary()])
        value = self._atom()
        is_filtered = False  # after `.*`, a name is looked up in each item
        while opener := self._takes(".", "["):
            key = self.tokens.pop() if opener == "." else self.alternatives()
            self._takes("]") if opener == "[" else None
            look_up = _of_each if is_filtered else _member
            value = either(look_up(each, as_text(name)) for each in ways(value) for name in ways(key))
            is_filtered |= key == "*"
        return value

    def _atom(self) -> Any:
        token = self.tokens.pop()
        if token == "(":
            value = self.alternatives()
            self._takes(")")
            return value
        if token[0] == "'":
            return token[1:-1].replace("''", "'")
        if token.lower() in _LITERALS or re.match(r"-?\d", token):
            return _LITERALS.get(token.lower(), token)
        if not self._takes("("):
            return _member(Open(self.context), token)
        arguments = []
        while not self._takes(")"):
            arguments.append(self.alternatives())
            self._takes(",")
        return _applied(token.lower(), arguments)


def _of_each(items: Any, key: str) -> Any:
    found = [_member(item, key) for item in items] if isinstance(items, list) and key != "*" else [_MAYBE]
    return gap(key) if any(len(ways(each)) > 1 for each in found) else [each for each in found if each is not None]


def _member(subject: Any, key: str) -> Any:
    if isinstance(subject, list):
        if key == "*":
            return subject
        if has_gap(key):
            return either(subject or [None])
        key = {"false": "0", "true": "1"}.get(key, key)
    if isinstance(subject, dict):
        if key in subject:
            return subject[key]
        found = [value for name, value in subject.items() if name.lower() == key.lower() or has_gap(key)]
        return either(found) if found else gap(key) if isinstance(subject, Open) or key == "*" else None
    if isinstance(subject, list) and key.isdigit() and len(key) < 6:
        return subject[int(key)] if int(key) < len(subject) else None
    return gap(key) if isinstance(subject, list) or (isinstance(subject, str) and has_gap(subject)) else None


def _applied(name: str, arguments: Sequence[Any]) -> Any:
    if name == "case" and arguments:
        return _case(arguments)
    if name not in _TESTS and name not in _FUNCTIONS:
        return _MAYBE if name in ("success", "failure", "cancelled", "succeeded") else gap(name)
    results, options = [], combinations([ways(argument) for argument in arguments])
    if name == "fromjson":  # it fails on an empty text, and a job is meant to pass
        options = [way for way in options if way != ("",)] or options
    for way in options:
        try:
            result = _FUNCTIONS[name](*way) if name in _FUNCTIONS else _TESTS[name](*way)
        except (TypeError, ValueError):
            result = gap(name)
        results.append(_MAYBE if result is None and name in _TESTS else result)
    return either(results)


def _case(arguments: Sequence[Any]) -> Any:
    found = []
    for test, value in zip(arguments[:-1:2], arguments[1::2], strict=False):
        found += [] if truth(test) is False else [value]
        if truth(test):
            return either(found)
    return either([*found, arguments[-1]])


def _on_texts(test: Callable[[str, str], bool]) -> Callable[[Any, Any], bool | None]:
    def tested(left: Any, right: Any) -> bool | None:
        texts = as_text(left).lower(), as_text(right).lower()
        return None if any(map(has_gap, texts)) else test(*texts)

    return tested


def _equal(left: Any, right: Any) -> bool | None:
    """A boolean against the text `true` depends on types that are lost here."""
    if isinstance(left, bool) != isinstance(right, bool) and not {as_text(left), as_text(right)} <= {"true", "false"}:
        return None if has_gap(f"{left}{right}") or {left or False, right or False} != {False} else True
    return _on_texts(str.__eq__)(left, right)


def _loosely_equal(left: Any, right: Any) -> bool | None:
    """GitHub compares values of two types as numbers: `true` is not `'true'`, and `3.10` may be `3.1`."""
    if (is_same := _equal(left, right)) is None or isinstance(left, dict | list) or isinstance(right, dict | list):
        return is_same
    if isinstance(left, bool) != isinstance(right, bool) and as_text(left).lower() == as_text(right).lower():
        return None
    return is_same or (None if _as_number(left) == _as_number(right) else False)


def _as_number(value: Any) -> float:
    try:
        return float(value or 0)
    except ValueError:
        return math.nan


def _contains(whole: Any, part: Any) -> bool | None:
    return (
        any_of(_equal(item, part) for item in whole)
        if isinstance(whole, list)
        else _on_texts(str.__contains__)(whole, part)
    )


def _from_json(text: Any) -> Any:
    """Lists are often written with single quotes, which the service takes."""
    if not isinstance(text, str):
        return text
    quoted = text.replace("'", '"') if text.lstrip()[:1] == "[" and '"' not in text else text
    try:
        return json.loads(quoted, parse_float=str, parse_int=str)
    except ValueError:
        return text if is_gap(text) else gap("json")


def _join(items: Any, between: Any = ",") -> Any:
    items, between = (between, items) if isinstance(between, list) else (items, between)  # Azure's order
    return as_text(between).join(map(as_text, items)) if isinstance(items, list) else items


def _format(template: Any, *values: Any) -> str:
    texts = {f"{{{at}}}": as_choices(value)[0] for at, value in enumerate(values)} | {"{{": "{", "}}": "}"}
    return narrowed([re.sub(r"\{\d+\}|\{\{|\}\}", lambda found: texts.get(found[0], ""), as_text(template))])[0]


_TESTS: dict[str, Callable[..., bool | None]] = {
    "==": _loosely_equal,
    "!=": lambda left, right: negated(_loosely_equal(left, right)),
    "always": lambda: True,
    "eq": _equal,
    "ne": lambda left, right: negated(_equal(left, right)),
    "not": lambda value: negated(truth(value)),
    "and": lambda *values: all_of(map(truth, values)),
    "or": lambda *values: any_of(map(truth, values)),
    "in": lambda value, *others: _contains(list(others), value),
    "notin": lambda value, *others: negated(_contains(list(others), value)),
    "contains": _contains,
    "containsvalue": _contains,
    "startswith": _on_texts(str.startswith),
    "endswith": _on_texts(str.endswith),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fromjson": _from_json,
    "tojson": lambda value: value if is_gap(as_text(value)) else json.dumps(value, default=str, ensure_ascii=False),
    "format": _format,
    "join": _join,
    "coalesce": lambda *values: next((value for value in values if truth(value) is not False), None),
    "split": lambda text, between: text if has_gap(as_text(text)) else as_text(text).split(as_text(between)),
    "lower": lambda text: as_text(text).lower(),
}
