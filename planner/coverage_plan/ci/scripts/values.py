"""The values of a script. Texts, numbers, containers and paths stand for themselves, and a gap for anything unknown."""

from __future__ import annotations

import ast
import builtins
from collections import ChainMap, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.values import gap, gaps_in, has_gap, is_gap
from coverage_plan.evidence.source.syntax import FunctionNode

MOST_ITEMS = 100_000
MOST_CHARACTERS = 5_000_000
FEW = 10  # of more candidates than these, not each gets a way of its own
CONTAINERS = (list, tuple, set, frozenset, deque, range)
UNKNOWN = gap("value")

Scope = ChainMap[str, Any]


class GivenUp(Exception):
    """The script does something that is not understood, or too much."""


class Raised(Exception):
    """An exception in the script."""

    def __init__(self, names: Iterable[str], is_written: bool = True, passes: bool = False) -> None:
        self.names = {*names, "BaseException"}
        for kind in [getattr(builtins, name, Exception) for name in self.names]:
            self.names |= {each.__name__ for each in getattr(kind, "__mro__", ())}
        self.is_written = is_written  # by a `raise` or an exit, rather than by a function of the library
        self.passes = passes  # it may be an exit with the status 0


class Stream(list[Any]):
    """What is left of an iterator. A loop uses it up."""


class Frozen(set[Any]):
    """A `frozenset`, which `-=` and `|=` replace rather than change."""


class Outside(str):
    """A module or a name that is not read. It is unknown, unless the library knows its dotted path."""

    __slots__ = ("is_own", "path")
    path: str
    is_own: bool  # the project's own code, which may do anything with its tests

    def __new__(cls, path: str, is_own: bool = False) -> Outside:
        made = super().__new__(cls, gap(path.rpartition(".")[2]))
        made.path, made.is_own = path, is_own
        return made


@dataclass(frozen=True, eq=False)
class Function:
    node: FunctionNode | ast.Lambda
    scope: Scope
    defaults: dict[str, Any]
    kind: str = ""  # property, staticmethod, classmethod, or stepwise for a generator that runs in turn with a body
    receiver: tuple[Any, ...] = ()
    results: dict[Any, Any] | None = None  # by their arguments, if it has a cache
    options: tuple[tuple[list[str], dict[str, Any]], ...] = ()  # the names and settings of those for click


@dataclass(eq=False)
class Class:
    name: str
    bases: list[Any]
    attributes: dict[str, Any]
    fields: list[str]  # the annotated names, which a dataclass takes as arguments
    members: list[Instance] = field(default_factory=list)  # of an enumeration

    def lineage(self) -> list[Any]:
        return [self, *self._ancestors]

    @cached_property
    def _ancestors(self) -> list[Any]:
        """A base that is shared comes after all that derive from it, as in Python."""
        every = [each for base in self.bases for each in (base.lineage() if isinstance(base, Class) else [base])]
        return list({id(each): each for each in reversed(every)}.values())[::-1]

    def has(self, name: str) -> bool:
        return any(isinstance(each, Class) and name in each.attributes for each in self.lineage())

    def names(self) -> list[str]:
        return [
            each.name if isinstance(each, Class) else getattr(each, "path", "").rpartition(".")[2]
            for each in self.lineage()
        ]


@dataclass(eq=False)
class Instance:
    """Of a class of the script. Without one, a module, or an object that the library makes."""

    attributes: dict[str, Any] = field(default_factory=dict)
    of: Class | None = None
    items: Iterable[Any] | None = None  # what a loop over it gives
    identity: Any = None  # of a member that is equal to its value, or of a record that is equal to its like

    def __eq__(self, other: object) -> bool:
        if self is other or self.identity is None:
            return self is other
        if isinstance(self.identity, dict):
            list(leaves(self, into_instances=True))  # records that share their parts could take for ever
        return bool(self.identity == getattr(other, "identity", other))

    def __hash__(self) -> int:
        if isinstance(self.identity, dict):
            return hash(tuple(each for each in self.identity.values() if isinstance(each, str | int | PurePosixPath)))
        return hash(self.identity) if isinstance(self.identity, str | int) else id(self)


@dataclass(frozen=True, eq=False)
class Manager:
    """A context manager or a generator, as a function that is given the body of the `with` or the `for`."""

    around: Callable[[Callable[[Any], None]], Any]


def exception_names(kinds: Any) -> set[str]:
    """Of what stands after `except`."""
    if isinstance(kinds, tuple):
        return {name for each in leaves(kinds) for name in exception_names(each)}
    return {kinds.name if isinstance(kinds, Class) else getattr(kinds, "path", "BaseException").rpartition(".")[2]}


def size_of(value: Any) -> int:
    """Roughly its bytes, without those of what it holds."""
    if isinstance(value, str | PurePosixPath):
        return len(str(value))
    return 8 * len(value) if isinstance(value, (*CONTAINERS, dict)) else 0


def leaves(value: Any, into_instances: bool = False) -> Iterator[Any]:
    """All that a value holds. No function is given a value that is too large, or that holds itself."""
    pending, characters = [value], 0
    for count, each in enumerate(pending):  # grows
        if isinstance(each, dict):
            pending += [*each, *each.values()]
        elif isinstance(each, CONTAINERS):
            pending += each
        elif into_instances and isinstance(each, Instance) and each.of:
            pending += each.attributes.values()
        else:
            characters += size_of(each)
            yield each
        if max(count, len(pending)) > MOST_ITEMS or characters > MOST_CHARACTERS:
            raise GivenUp("a value is too large")


def first_gap(values: Iterable[Any]) -> str | None:
    """What is made of unknown values is unknown, under the name of the first."""
    for each in values:
        text = str(each) if type(each) is PurePosixPath else each
        if isinstance(text, str) and "⟦" in text:
            return gap(next(iter(gaps_in(text)), "value"))
    return None


def is_unknown(value: Any) -> bool:
    return isinstance(value, str) and "⟦" in value and is_gap(value)


def items_of(value: Any) -> list[Any]:
    """What a loop over it gives. One unknown item stands for any number."""
    if isinstance(value, str):
        return [first_gap([value])] if has_gap(value) else list(value[:MOST_ITEMS])
    if isinstance(value, set | frozenset):  # in the same order on every scan
        return sorted(value, key=text_of)
    if isinstance(value, (*CONTAINERS, dict)):
        return list(value)
    if isinstance(value, Class) and value.members:
        return list(value.members)
    if isinstance(value, Instance) and value.items is not None:
        return list(value.items)
    raise GivenUp("a loop over something else")


def taken(items: list[Any]) -> Iterator[Any]:
    while items:
        yield items.pop(0)


def truth_of(value: Any) -> bool | None:
    if isinstance(value, list | tuple | set | dict) and value:
        return None if all(map(is_unknown, value)) else True
    return None if is_unknown(value) else bool(value)


@lru_cache(maxsize=4096)
def yields(function: ast.AST) -> bool:
    pending = list(ast.iter_child_nodes(function))
    for node in pending:  # grows
        pending += () if isinstance(node, FunctionNode | ast.Lambda) else ast.iter_child_nodes(node)
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in pending)


def text_of(value: Any) -> str:
    if isinstance(value, str | PurePosixPath | int | float | None):
        return str.__str__(value) if isinstance(value, str) else str(value)
    is_plain = all(isinstance(each, str | int | float | None) for each in leaves(value))
    return str(value) if is_plain and isinstance(value, list | tuple | dict) else UNKNOWN


def within_limits(size: int) -> None:
    """Asked before a value is made, since making it could take all the memory."""
    if size > MOST_CHARACTERS:
        raise GivenUp("a value is too large")
