"""What an expression can be worth. None, numbers, text and tuples stand for themselves, and so do conditions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from coverage_plan.evidence.source.files import Parts, shown
from coverage_plan.evidence.source.syntax import FunctionNode
from gpu_probe.language.algebra import Condition, Formula, both, opposite

SourceValue = object
HOLE = "{}"  # in text, a part that is made at run time


@dataclass(frozen=True, slots=True)
class Symbol:
    """Something that cannot be worked out, known at most by how it was reached: `torch.cuda.Stream().device`."""

    path: str = ""
    key: object = field(default_factory=object)  # equal keys are the same thing
    exists: bool = False  # it is known not to be None


def named(path: str, exists: bool = False) -> Symbol:
    return Symbol(path, path, exists)


@dataclass(frozen=True, slots=True)
class Choice:
    condition: Formula
    then: SourceValue
    otherwise: SourceValue


@dataclass(frozen=True, eq=False, slots=True)
class Varying:
    """One value for each place on a capability's scale."""

    name: str
    values: tuple[SourceValue, ...]


@dataclass(frozen=True, slots=True)
class Measure:
    """A capability with no end of values: memory, a package's version, a model's name, a setting."""

    name: str
    unit: float = 1  # how much of the capability the number 1 stands for


@dataclass(eq=False, slots=True)
class Items:
    """A list or a set, each of whose items is there on some condition."""

    entries: list[tuple[Condition, SourceValue]]
    whole: bool = True  # false if it may hold more
    owner: object = None  # the run that made it; no other may change it
    kind: Literal["list", "shuffled", "set"] = "list"  # the order of a shuffled list is not known


@dataclass(eq=False, slots=True)
class Entries:
    """A dictionary."""

    entries: dict[SourceValue, SourceValue]
    whole: bool = True
    owner: object = None


@dataclass(eq=False, slots=True)
class Lazy:
    """A value that is worked out when first used. Most never are."""

    compute: Callable[[], SourceValue] | None
    origin: Parts | None = None  # the file that an import would load
    value: SourceValue = field(default_factory=Symbol)
    is_import: bool = False


@dataclass(frozen=True, slots=True)
class Parameter:
    """A value that differs between the cases of one test."""

    name: str
    value: SourceValue


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    file: Parts | None  # None outside the tree
    importer: Parts


@dataclass(frozen=True, slots=True)
class Function:
    node: FunctionNode | ast.Lambda
    scope: Frame
    qualname: tuple[str, ...]
    owner: Class | None = None
    receiver: SourceValue = None  # `self` or `cls`, once bound


@dataclass(eq=False, slots=True)
class Class:
    node: ast.ClassDef
    scope: Frame
    qualname: tuple[str, ...]
    body: Frame | None = None
    lineage: list[SourceValue] | None = None


@dataclass(eq=False, slots=True)
class Instance:
    of: Class | None
    attributes: dict[str, SourceValue] = field(default_factory=dict)
    owner: object = None
    after: Class | None = None  # for `super()`: look only in the classes after this one


@dataclass(frozen=True, slots=True)
class Native:
    """A callable that we model ourselves."""

    run: Callable[[Call], SourceValue]


@dataclass(frozen=True, slots=True)
class Call:
    args: tuple[SourceValue, ...]
    keywords: dict[str, SourceValue]
    frame: Frame
    node: ast.AST
    whole: bool = True  # false if there may be more arguments

    def argument(self, place: int, *names: str, default: SourceValue = None) -> SourceValue:
        if place < len(self.args):
            return self.args[place]
        return next((self.keywords[name] for name in names if name in self.keywords), default)

    def with_args(self, *args: SourceValue) -> Call:
        return Call(args, {}, self.frame, self.node)


@dataclass(eq=False, slots=True)
class PytestMark:
    """A pytest mark, or one of unittest's decorators put in pytest's terms."""

    name: str
    call: Call
    is_unittest: bool = False

    def keywords(self) -> Entries:
        return Entries(dict(self.call.keywords.items()))


@dataclass(eq=False, slots=True)
class Case:
    """`pytest.param(...)`"""

    call: Call


@dataclass(eq=False, slots=True)
class Subject:
    """Stands in for the test while a decorator is applied to it."""

    attributes: dict[str, SourceValue] = field(default_factory=dict)  # that decorators set on it


@dataclass(frozen=True, slots=True)
class Stop:
    """A place where the test skips, and on what condition."""

    condition: Condition
    reason: SourceValue
    where: str
    text: str
    saw_parameters: bool = False  # the case's parameters had been read by then
    is_suite_wide: bool = False  # in a hook or an autouse fixture of a conftest file
    in_body: bool = False
    device: str = ""  # it applies only to the copy of the test for this device, or with `!` to all the others
    is_background: bool = False  # nearly every test has it, so it says little about this one
    is_nested: bool = False  # under several conditions, of which its reason may tell only the last
    is_worked_out: bool = False  # it is written with a condition, even if that came out as always true


@dataclass(eq=False, slots=True)
class Frame:
    """A module, class body or function call that is being followed."""

    file: Parts
    parent: Frame | None = None  # where names are looked up next
    caller: Frame | None = None
    variables: dict[str, SourceValue] = field(default_factory=dict)
    function: Function | None = None
    called_at: ast.AST | None = None
    defining: Class | None = None
    for_skips: bool = False  # only its skips matter, so most of it can be passed over
    in_unknown_loop: bool = False
    stars: list[Module] = field(default_factory=list)  # from `import *`
    branches: list[tuple[Condition, ast.AST]] = field(default_factory=list)
    exits: list[tuple[type[ast.stmt], Condition, SourceValue]] = field(default_factory=list)  # return, break, continue
    deleted: tuple[str, ...] = ()  # names that are gone by the end, though what was defined earlier still sees them
    # For a function or class that only some runners define: on which, and the test that decides it.
    defined_when: dict[str, tuple[Condition, ast.AST]] = field(default_factory=dict)
    yields: Items = field(default_factory=lambda: Items([]))

    def branch_condition(self) -> Condition:
        return both(*[condition for condition, _ in self.branches]) if self.branches else True

    def local_condition(self) -> Condition:
        """When this point is reached, given that the frame was entered."""
        if not self.exits:
            return self.branch_condition()
        return both(self.branch_condition(), *(opposite(condition) for _, condition, _ in self.exits))

    def aside(self, variables: dict[str, SourceValue]) -> Frame:
        """A scope within this one."""
        return Frame(self.file, self, self, variables, self.function, in_unknown_loop=self.in_unknown_loop)

    def condition(self) -> Condition:
        return both(*(frame.local_condition() for frame in self.stack()))

    def stack(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller

    def where(self, node: ast.AST) -> str:
        return f"{shown(self.file)}:{getattr(node, 'lineno', 1)}"


def alternatives(value: SourceValue, condition: Condition = True) -> Iterator[tuple[Condition, SourceValue]]:
    """Each thing that a value may be, and when."""
    if isinstance(value, Choice):
        yield from alternatives(value.then, both(condition, value.condition))
        yield from alternatives(value.otherwise, both(condition, opposite(value.condition)))
    elif condition is not False:
        yield condition, value


def listed(values: Iterable[SourceValue]) -> Items:
    return Items([(True, value) for value in values])


def has_decorator(node: ast.AST, *names: str) -> bool:
    return decorator_named(node, *names) is not None


def last_name(node: ast.AST) -> str:
    """The `b` of `b` or of `a.b`; empty for any other node."""
    return getattr(node, "id", getattr(node, "attr", ""))


def decorator_named(node: ast.AST, *names: str) -> ast.expr | None:
    for decorator in getattr(node, "decorator_list", ()):
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        if last_name(callee) in names:
            found: ast.expr = decorator
            return found
    return None
