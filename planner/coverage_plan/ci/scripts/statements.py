"""A script's statements, in order."""

import ast
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from coverage_plan.ci.checkout import looks_like_test_file
from coverage_plan.ci.scripts.expressions import OUTER_NAMES, Expressions
from coverage_plan.ci.scripts.library.processes import exit_with
from coverage_plan.ci.scripts.operators import compared, operated
from coverage_plan.ci.scripts.values import (
    UNKNOWN,
    Class,
    GivenUp,
    Instance,
    Outside,
    Raised,
    Scope,
    is_unknown,
    items_of,
    leaves,
    text_of,
    truth_of,
)
from coverage_plan.evidence.source.syntax import FunctionNode

_TALKS = re.compile(r"""(?i)_?log\w*[.(]|warnings\.|time\.sleep|print\((?:\)|f?["'][^"'{]*\w+ \w+ |.*sys\.stderr)""")


class Leave(Exception):
    """`return`, `break` or `continue`."""

    def __init__(self, node: ast.stmt, value: Any = None) -> None:
        self.node, self.value = node, value


class Statements(Expressions):
    @abstractmethod
    def define(self, node: FunctionNode | ast.ClassDef, scope: Scope) -> None: ...

    @abstractmethod
    def import_names(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None: ...

    def block(self, statements: Sequence[ast.stmt], scope: Scope) -> None:
        for node in statements:
            self.spend()
            method: Callable[[Any, Scope], None] | None = getattr(self, f"_{type(node).__name__}", None)
            if method:
                method(node, scope)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                self.define(node, scope)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self.import_names(node, scope)
            elif isinstance(node, ast.Return | ast.Break | ast.Continue):
                raise Leave(node, self.value(getattr(node, "value", None), scope))
            elif not isinstance(node, ast.Pass):
                raise GivenUp(type(node).__name__)

    def _Expr(self, node: ast.Expr, scope: Scope) -> None:
        self.value(node.value, scope)

    def _Assert(self, node: ast.Assert, scope: Scope) -> None:
        """Only of a variable, since a longer check may rest on a value that was widened."""
        if isinstance(node.test, ast.Name | ast.Constant) and truth_of(self.value(node.test, scope)) is False:
            raise Raised(["AssertionError"])

    def _Assign(self, node: ast.Assign, scope: Scope) -> None:
        value = self.value(node.value, scope)
        for target in node.targets:
            self.bind(target, value, scope)

    def _AnnAssign(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            self.bind(node.target, self.value(node.value, scope), scope)

    def _AugAssign(self, node: ast.AugAssign, scope: Scope) -> None:
        old, value = self.value(node.target, scope), self.value(node.value, scope)
        if isinstance(old, list) and isinstance(node.op, ast.Add):  # in place, for all who hold the list
            self.call(self.attribute(old, "extend"), [value], {})
            return
        new = operated(self, node.op, old, value)
        self.pay_for(new)
        if isinstance(old, set | dict) and type(new) is type(old):
            old.clear()
            old.update(new)
        else:
            self.bind(node.target, new, scope)

    def _Delete(self, node: ast.Delete, scope: Scope) -> None:
        for target in (each for each in node.targets if isinstance(each, ast.Subscript)):
            subject, key = self.value(target.value, scope), self.value(target.slice, scope)
            if isinstance(subject, list | dict) and not is_unknown(key):
                del subject[key]

    def _Global(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        for name in node.names:
            homes = (each for each in scope.maps[1:] if name in each and isinstance(node, ast.Nonlocal))
            scope.maps[0].setdefault(OUTER_NAMES, {})[name] = next(homes, scope.maps[-1])

    _Nonlocal = _Global

    def _If(self, node: ast.If, scope: Scope) -> None:
        value = self.value(node.test, scope)
        # Each unknown condition doubles the ways, so none is spent on a branch that only talks or fails.
        if truth_of(value) is None and (plain := _branch_that_matters(node)) is not None:
            self.block(plain, scope)
        else:
            self.block(node.body if self.holds(value, node.test) else node.orelse, scope)

    def _For(self, node: ast.For | ast.AsyncFor, scope: Scope) -> None:
        source = self.value(node.iter, scope)
        source = source.items if isinstance(source, Instance) and source.items is not None else source
        is_live = isinstance(source, list | Iterator)  # the body may change what comes next
        for item in source if is_live else items_of(source):
            self.bind(node.target, item, scope)
            if not self._goes_on_after(node.body, scope):
                return
        self.block(node.orelse, scope)

    _AsyncFor = _For

    def _While(self, node: ast.While, scope: Scope) -> None:
        while (truth := truth_of(self.value(node.test, scope))) is not False:
            if not self._goes_on_after(node.body, scope):
                return
            if truth is None:  # there may be more rounds, which go through more tests
                used = list(leaves([scope.get(name) for name in _names_in(node)]))
                self.is_whole &= not any(looks_like_test_file(text_of(each)) for each in used)
                break
        self.block(node.orelse, scope)

    def _goes_on_after(self, body: Sequence[ast.stmt], scope: Scope) -> bool:
        try:
            self.block(body, scope)
        except Leave as leave:
            if isinstance(leave.node, ast.Return):
                raise
            return isinstance(leave.node, ast.Continue)
        return True

    def _With(self, node: ast.With | ast.AsyncWith, scope: Scope) -> None:
        managers = [self.value(item.context_expr, scope) for item in node.items]
        for item, manager in zip(node.items, managers, strict=True):
            is_own = isinstance(manager, Instance) and manager.of
            entered = self.call(self.attribute(manager, "__enter__"), [], {}) if is_own else manager
            if item.optional_vars:
                self.bind(item.optional_vars, entered, scope)
        try:
            self.block(node.body, scope)
        finally:
            for manager in (each for each in managers if isinstance(each, Instance)):
                self.call(self.attribute(manager, "__exit__"), [None] * 3, {})

    _AsyncWith = _With

    def _Try(self, node: ast.Try, scope: Scope) -> None:
        """What is not known is taken not to raise."""
        try:
            try:
                self.block(node.body, scope)
            except Raised as raised:
                handler = next((each for each in node.handlers if _catches(each, raised)), None)
                if handler is None:
                    raise
                scope[handler.name or "_"] = UNKNOWN
                self.block(handler.body, scope)
            else:
                self.block(node.orelse, scope)
        except (Raised, Leave):
            self.block(node.finalbody, scope)
            raise
        self.block(node.finalbody, scope)

    def _Raise(self, node: ast.Raise, scope: Scope) -> None:
        call = node.exc if isinstance(node.exc, ast.Call) else None
        kind = self.value(call.func if call else node.exc, scope)
        arguments = [self.value(each, scope) for each in call.args if not isinstance(each, ast.Starred)] if call else []
        if isinstance(kind, Outside) and kind.path == "SystemExit":
            exit_with(self, *arguments[:1])
        raise Raised(kind.names() if isinstance(kind, Class) else [getattr(kind, "path", "").rpartition(".")[2]])

    def _Match(self, node: ast.Match, scope: Scope) -> None:
        subject = self.value(node.subject, scope)
        for case in node.cases:
            if self._fits(subject, case.pattern, scope) and (not case.guard or self.is_true(case.guard, scope)):
                self.block(case.body, scope)
                return

    def _fits(self, subject: Any, pattern: ast.pattern, scope: Scope) -> bool:
        match pattern:
            case ast.MatchValue(value=value):
                return self.holds(compared(self, ast.Eq(), subject, self.value(value, scope)), pattern)
            case ast.MatchOr(patterns=patterns):
                return any(self._fits(subject, each, scope) for each in patterns)
            case ast.MatchAs(pattern=None, name=name):
                scope[name or "_"] = subject
                return True
        raise GivenUp("a pattern")


def _catches(handler: ast.ExceptHandler, raised: Raised) -> bool:
    return handler.type is None or not raised.names.isdisjoint(re.findall(r"\w+", ast.unparse(handler.type)))


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


@lru_cache(maxsize=4096)
def _branch_that_matters(node: ast.If) -> Sequence[ast.stmt] | None:
    if _only_talks(node.body) and _only_talks(node.orelse):
        return []
    for branch, other in ((node.body, node.orelse), (node.orelse, node.body)):
        if branch and _only_talks(branch[:-1]) and re.match(r"(?:sys\.)?exit\([1-9]", ast.unparse(branch[-1])):
            return other
    return None


def _only_talks(statements: Sequence[ast.stmt]) -> bool:
    return all(isinstance(each, ast.Expr) and _TALKS.match(ast.unparse(each)) for each in statements)
