"""The methods of texts, containers and paths. Only those that are listed here can be reached."""

import re
import string
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.scripts.library.files import path_attribute
from coverage_plan.ci.scripts.library.plain import exact, in_order, mapping
from coverage_plan.ci.scripts.operators import any_entry, formatted
from coverage_plan.ci.scripts.values import (
    UNKNOWN,
    GivenUp,
    Outside,
    first_gap,
    is_unknown,
    items_of,
    text_of,
    within_limits,
)
from coverage_plan.ci.scripts.way import Way
from coverage_plan.ci.values import has_gap

# Unknown where a part of the subject or of an argument is.
_EXACT: dict[type, str] = {
    str: """startswith endswith lower upper casefold title capitalize partition rpartition rsplit find rfind index count
        isdigit isalpha isalnum isspace isupper islower isidentifier isnumeric isdecimal""",
    list: "index count",
    tuple: "index count",
    set: "intersection issubset issuperset isdisjoint symmetric_difference",
    Counter: "most_common",
}
# These leave an unknown part where it is.
_KEEPING: dict[type, str] = {
    str: "strip lstrip rstrip removeprefix removesuffix split splitlines",
    list: "append insert copy clear reverse pop",
    deque: "append appendleft popleft pop clear",
    set: "add discard copy clear",
    dict: "setdefault copy clear",
}
_TAKE_ITERABLES: dict[type, str] = {list: "extend", deque: "extend", set: "update union difference difference_update"}
_ONLY_READS = {*_EXACT[str].split(), *_KEEPING[str].split(), "decode", "replace", "get"}


def method_of(way: Way, subject: Any, name: str) -> Any:
    if isinstance(subject, PurePosixPath):
        return path_attribute(way, subject, name)
    if is_unknown(subject) and subject.strip() == first_gap([subject]):
        return partial(_of_an_unknown, subject, name) if name in _ONLY_READS else Outside(f".{name}")
    for kind in type(subject).__mro__:
        if (kind, name) in _METHODS:
            return partial(_METHODS[kind, name], way, subject)
    if isinstance(subject, list | dict | set | deque):
        raise GivenUp(f"the method {name}")
    return Outside(f".{name}")


def _of_an_unknown(subject: str, name: str, *_: Any, **__: Any) -> str:
    """It keeps its name, which may tell the readers of commands that it holds options."""
    return UNKNOWN if name == "get" else subject.strip()


def _keeping(method: Callable[..., Any]) -> Callable[..., Any]:
    def called(way: Way, subject: Any, *given: Any, **keywords: Any) -> Any:
        unknown = first_gap(
            way.contents(given[:1] if isinstance(subject, set | dict) else given if isinstance(subject, str) else ())
        )
        way.spend(len(subject) // 2000)
        if isinstance(subject, str) and unknown:
            return unknown
        if given and is_unknown(given[0]) and method in (list.pop, list.insert):
            raise GivenUp("an unknown place in a list")
        return method(subject, *given, **keywords)

    return called


def _taking_iterables(method: Callable[..., Any]) -> Callable[..., Any]:
    def called(way: Way, subject: Any, *sources: Any) -> Any:
        lists = list(map(items_of, sources))
        way.contents(lists)
        way.spend(len(subject) // 1000)
        return method(subject, *lists)

    return called


def _join(way: Way, separator: str, source: Any) -> str:
    texts = [text_of(each) for each in items_of(source)]
    within_limits(size := sum(map(len, texts)) + len(separator) * len(texts))
    way.spend(size // 1000)
    return separator.join(texts)


def _replace(way: Way, text: str, old: Any, new: Any, count: Any = -1) -> str:
    if has_gap(old) or (has_gap(text) and re.fullmatch(r"[\w.]*", old)):
        return first_gap([text, old]) or UNKNOWN
    within_limits(size := len(text) + text.count(old) * len(new))
    way.spend(size // 1000)
    return text.replace(old, new, count)


def _format(way: Way, template: str, *given: Any, **keywords: Any) -> str:
    """Python's own would follow attributes, as in `{0.__class__}`."""
    pending, pieces = list(given), []
    for literal, field, specification, _ in string.Formatter().parse(template):
        way.spend()
        value = "" if field is None else pending.pop(0) if not field else keywords.get(field, UNKNOWN)
        pieces += [literal, formatted(given[int(field)] if field and field.isdigit() else value, specification or "")]
    return _join(way, "", pieces)


def _sort(way: Way, items: list[Any], key: Any = None, reverse: Any = False) -> None:
    items[:] = ordered = in_order(way, items, key, reverse)
    if way.is_shuffled(ordered):
        way.shuffled(items)


def _remove(way: Way, items: list[Any] | set[Any], item: Any) -> None:
    """What is not known to go, stays."""
    if not first_gap(way.contents([item, items])) or item in items:
        items.remove(item)


def _get(way: Way, entries: dict[Any, Any], key: Any, default: Any = None) -> Any:
    if unknown := first_gap(way.contents(key)):
        return any_entry(way, entries | {unknown: default}, unknown) if entries else default
    return entries[key] if key in entries else first_gap(way.contents(list(entries))) or default


def _pop(way: Way, entries: dict[Any, Any], key: Any, *default: Any) -> Any:
    return first_gap(way.contents(key)) or entries.pop(key, *default)


def _update(way: Way, entries: dict[Any, Any], source: Any = (), **more: Any) -> None:
    entries.update(source if isinstance(entries, Counter) else mapping(way, source, **more))


def _view(name: str, way: Way, entries: dict[Any, Any]) -> Any:
    way.spend(len(entries) // 30)
    return list(getattr(entries, name)())


_METHODS: dict[tuple[type, str], Callable[..., Any]] = {
    **{
        (kind, name): wrapped(getattr(kind, name))
        for table, wrapped in ((_EXACT, exact), (_KEEPING, _keeping), (_TAKE_ITERABLES, _taking_iterables))
        for kind, names in table.items()
        for name in names.split()
    },
    (str, "join"): _join,
    (str, "replace"): _replace,
    (str, "format"): _format,
    **{(str, name): lambda way, text, *_, **__: text for name in ("encode", "decode", "ljust", "rjust", "center")},
    (list, "sort"): _sort,
    (list, "remove"): _remove,
    (set, "remove"): _remove,
    (set, "pop"): lambda way, items: items.remove(first := items_of(items)[0]) or first,
    (dict, "get"): _get,
    (dict, "pop"): _pop,
    (dict, "update"): _update,
    **{(dict, name): partial(_view, name) for name in ("keys", "values", "items")},
}
