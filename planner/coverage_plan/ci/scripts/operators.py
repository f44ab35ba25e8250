"""Arithmetic, comparisons, subscripts and formats, on values that may be partly unknown."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.scripts.values import (
    CONTAINERS,
    FEW,
    MOST_ITEMS,
    UNKNOWN,
    Class,
    Function,
    GivenUp,
    Instance,
    first_gap,
    is_unknown,
    text_of,
)
from coverage_plan.ci.scripts.way import Way

_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: lambda left, right: left is right or (type(left) is type(right) is str and left == right),
    ast.IsNot: lambda left, right: not _OPERATORS[ast.Is](left, right),
}
_PLAIN = (*CONTAINERS, dict, str, int, float)
_LARGEST_NUMBER = 1 << 256
_SLOT = re.compile(r"%[-+ #0]?\d{0,3}(?:\.\d)?[sdrfi%]")


def operated(way: Way, kind: ast.operator, left: Any, right: Any) -> Any:
    unknown = first_gap(way.contents([left, right]))
    if isinstance(kind, ast.Mod) and isinstance(left, str) and not is_unknown(left):
        return _filled(left, right)
    if isinstance(kind, ast.Add | ast.BitOr) and (joined := _joined(left, right)) is not None:
        return joined
    if isinstance(kind, ast.Div) and any(isinstance(each, PurePosixPath | str) for each in (left, right)):
        return unknown if isinstance(left, int | float) else PurePosixPath(text_of(left), text_of(right))
    if isinstance(kind, ast.Sub | ast.BitAnd | ast.BitXor):
        left, right = _as_sets(left, right)
    if isinstance(kind, ast.Sub) and isinstance(left, set):  # what is not known to go, stays
        return left - set(right) if isinstance(right, CONTAINERS) else set(left)
    if unknown or type(kind) not in _OPERATORS or not (isinstance(left, _PLAIN) and isinstance(right, _PLAIN)):
        return unknown or UNKNOWN
    for sequence, times in ((left, right), (right, left)) if isinstance(kind, ast.Mult) else ():
        if isinstance(times, int) and not isinstance(sequence, int | float) and len(sequence) * times > MOST_ITEMS:
            raise GivenUp("a value is too large")
    result = _OPERATORS[type(kind)](left, right)
    return UNKNOWN if isinstance(result, int) and abs(result) > _LARGEST_NUMBER else result


def _joined(left: Any, right: Any) -> Any:
    """Two texts or containers, of which one may be unknown."""
    for kind in (list, tuple, set):
        if isinstance(left, kind) or isinstance(right, kind):
            return kind(item for side in (left, right) for item in ([side] if isinstance(side, str) else side))
    if isinstance(left, dict) and isinstance(right, dict):
        return left | right
    return left + right if isinstance(left, str) and isinstance(right, str) else None


def _filled(template: str, values: Any) -> str:
    pending = list(values) if isinstance(values, tuple) else [values]
    if "%" in _SLOT.sub("", template):
        return UNKNOWN
    return _SLOT.sub(lambda slot: "%" if slot[0] == "%%" else _in_slot(slot[0], pending.pop(0)), template)


def _in_slot(slot: str, value: Any) -> str:
    return slot % value if isinstance(value, int | float) else text_of(value)


def formatted(value: Any, specification: str) -> str:
    if not specification or not isinstance(value, int | float | str) or first_gap([value]):
        return text_of(value.identity if isinstance(value, Instance) and isinstance(value.identity, str) else value)
    return UNKNOWN if re.search(r"\d{4}|⟦", specification) else format(value, specification)


def compared(way: Way, kind: ast.cmpop, left: Any, right: Any) -> Any:
    if isinstance(kind, ast.In | ast.NotIn):
        found = _is_among(way, left, right)
        return found if is_unknown(found) or isinstance(kind, ast.In) else not found
    if isinstance(kind, ast.Is | ast.IsNot):
        return UNKNOWN if is_unknown(left) or is_unknown(right) else _OPERATORS[type(kind)](left, right)
    if unknown := first_gap(way.contents([left, right])):
        return unknown
    if isinstance(left, set) or isinstance(right, set):
        left, right = _as_sets(left, right)
    return _OPERATORS[type(kind)](left, right)


def _as_sets(*sides: Any) -> list[Any]:
    """The keys of a mapping are kept as a list."""
    return [set(each) if isinstance(each, list) else each for each in sides]


def _is_among(way: Way, item: Any, container: Any) -> Any:
    if isinstance(container, Class | Instance) or is_unknown(item):
        return UNKNOWN
    way.contents(item)
    if not is_unknown(container) and item in container:
        return True
    return first_gap(way.contents([item, list(container) if isinstance(container, dict) else container])) or False


def any_entry(way: Way, entries: dict[Any, Any], otherwise: Any) -> Any:
    """For an unknown key. Each entry gets a way of its own, if it holds tests or may be called or filled."""
    values = list(entries.values())
    has_tests = any(isinstance(each, str) and "test" in each for each in way.contents(values))
    is_live = len(values) <= FEW and any(isinstance(each, Function | Class | list | set) for each in values)
    return way.one_of(values, tuple(entries)) if has_tests or is_live else otherwise


def any_item(way: Way, items: Sequence[Any], otherwise: str = UNKNOWN) -> Any:
    """For an unknown place in a list."""
    return any_entry(way, dict(enumerate(items)), otherwise) if len(items) <= FEW else otherwise


def item_at(way: Way, subject: Any, key: Any) -> Any:
    if isinstance(subject, Class):
        return next((each for each in subject.members if each.attributes["name"] == key), UNKNOWN)
    if isinstance(subject, Instance):
        return UNKNOWN if subject.items is None else item_at(way, list(subject.items), key)
    if isinstance(key, slice):
        is_known = not first_gap([key.start, key.stop, key.step]) and not way.is_shuffled(subject)
        if isinstance(subject, str) and (unknown := first_gap([subject, key.start, key.stop, key.step])):
            return unknown
        way.spend(len(subject) // 1000)
        # Otherwise any share of the list may be meant.
        return way.pay_for(subject[key] if is_known and not first_gap(subject) else way.shuffled(list(subject)))
    if unknown := first_gap([subject, *way.contents(key)]):
        if isinstance(subject, dict):
            is_new = isinstance(subject, defaultdict) and not subject
            return subject[key] if is_new else any_entry(way, subject, unknown)
        return any_item(way, subject, unknown) if isinstance(subject, list | tuple) else unknown
    if way.is_shuffled(subject):
        return any_item(way, subject)
    if isinstance(subject, dict):
        return subject[key] if key in subject else first_gap(way.contents(list(subject))) or subject[key]
    way.spend(len(subject) // 100)
    is_before_gaps = isinstance(key, int) and 0 <= key < len(subject) and not any(map(is_unknown, subject[:key]))
    return subject[key] if is_before_gaps else next(filter(is_unknown, subject), None) or subject[key]
