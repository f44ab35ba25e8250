"""A script's statements, in order."""

import ast
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from coverage_plan.ci.checkout import looks_like_test_file
from coverage_plan.ci.scripts.branches import branch_that_matters, fails, takes_items
from coverage_plan.ci.scripts.expressions import OUTER_NAMES, Expressions
from coverage_plan.ci.scripts.library.processes import exit_with
from coverage_plan.ci.scripts.operators import compared, operated
from coverage_plan.ci.scripts.values import (
    FEW,
    UNKNOWN,
    Class,
    GivenUp,
    Instance,
    Manager,
    Outside,
    Raised,
    Scope,
    Stream,
    exception_names,
    is_unknown,
    items_of,
    leaves,
    taken,
    text_of,
    truth_of,
)
from coverage_plan.evidence.source.syntax import FunctionNode

_ROUND, _HANDLED = "<round>", "<handled>"  # kept among a function's variables


class Leave(Exception):
    """`return`, `break` or `continue`."""

    def __init__(self, node: ast.stmt, value: Any = None) -> None:
        self.node, self.value = node, value


class _Abandon(Exception):
    """A loop is left early. The generator that feeds it must not catch the reason."""

    def __init__(self, loop: ast.stmt, reason: Exception | None = None) -> None:
        self.loop, self.reason = loop, reason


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
        """It fails only for a variable, since a longer check may rest on a value that was widened."""
        is_false = truth_of(self.value(node.test, scope)) is False
        if is_false and isinstance(node.test, ast.Name | ast.Constant):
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
        is_open = truth_of(value) is None
        if is_open and not self.awaits(Raised(["SystemExit"])) and (plain := branch_that_matters(node)) is not None:
            self.block(plain, scope)
            return
        # A search may end in any round, so there the rounds do not all go the same way.
        place = (node.test, isinstance(node.body[-1], ast.Break | ast.Return) and scope.maps[0].get(_ROUND))
        self.block(node.body if self.holds(value, place) else node.orelse, scope)

    def _For(self, node: ast.For | ast.AsyncFor, scope: Scope) -> None:
        def body(item: Any) -> None:
            self.bind(node.target, item, scope)
            try:
                if not self._goes_on_after(node.body, scope):
                    raise _Abandon(node)
            except (Leave, Raised) as reason:
                raise _Abandon(node, reason) from None
            if is_unknown(item) and takes_items(node):
                self._more_rounds(node, scope)

        try:
            self._rounds_of(node.iter, body, scope)
        except _Abandon as abandon:
            if abandon.loop is not node:
                raise
            if abandon.reason:
                raise abandon.reason from None
        else:
            self.block(node.orelse, scope)

    _AsyncFor = _For

    def _rounds_of(self, node: ast.expr, body: Callable[[Any], None], scope: Scope) -> None:
        source = self._Call(node, scope, is_looped_over=True) if isinstance(node, ast.Call) else self.value(node, scope)
        if isinstance(source, Manager):
            source.around(body)
            return
        source = source.items if isinstance(source, Instance) and source.items is not None else source
        items = source if isinstance(source, list | Iterator) else items_of(source)  # the body may change what is left
        is_short = isinstance(items, list) and len(items) <= FEW
        for at, item in enumerate(taken(items) if isinstance(items, Stream) else items):
            scope[_ROUND] = at if is_short else 0
            body(item)

    def _While(self, node: ast.While, scope: Scope) -> None:
        while (truth := truth_of(self.value(node.test, scope))) is not False:
            if not self._goes_on_after(node.body, scope):
                return
            if truth is None:
                self._more_rounds(node, scope)
                break
        self.block(node.orelse, scope)

    def _more_rounds(self, loop: ast.stmt, scope: Scope) -> None:
        """One round stood for any number, and the others may go through more tests."""
        names = {each.id for each in ast.walk(loop) if isinstance(each, ast.Name)}
        used = map(text_of, leaves([scope.get(name) for name in names], into_instances=True))
        self.is_whole &= not any(looks_like_test_file(text) or self.tests_at(text) for text in used)

    def _goes_on_after(self, body: Sequence[ast.stmt], scope: Scope) -> bool:
        try:
            self.block(body, scope)
        except Leave as leave:
            if isinstance(leave.node, ast.Return):
                raise
            return isinstance(leave.node, ast.Continue)
        return True

    def _With(self, node: ast.With | ast.AsyncWith, scope: Scope, at: int = 0) -> None:
        if at == len(node.items):
            self.block(node.body, scope)
            return
        item, left = node.items[at], list[Leave]()

        def body(entered: Any) -> None:
            if item.optional_vars:
                self.bind(item.optional_vars, entered, scope)
            try:
                self._With(node, scope, at + 1)
            except Leave as leave:  # which the manager must not take for its own
                left.append(leave)

        self._manage(self.value(item.context_expr, scope), body, "a" if isinstance(node, ast.AsyncWith) else "")
        if left:
            raise left[0]

    _AsyncWith = _With

    def _manage(self, manager: Any, body: Callable[[Any], None], prefix: str) -> None:
        if isinstance(manager, Manager):
            manager.around(body)
        elif isinstance(manager, Instance) and manager.of:
            entered = self.call(self.attribute(manager, f"__{prefix}enter__"), [], {})
            end = self.attribute(manager, f"__{prefix}exit__")
            try:
                body(entered)
            except Raised:
                if not self.holds(self.call(end, [UNKNOWN] * 3, {}), "swallowed"):
                    raise
            else:
                self.call(end, [None] * 3, {})
        else:
            body(manager)

    def _Try(self, node: ast.Try, scope: Scope) -> None:
        try:
            self._attempt(node, scope)
        except (Raised, Leave, _Abandon):
            self.block(node.finalbody, scope)
            raise
        self.block(node.finalbody, scope)

    def _attempt(self, node: ast.Try, scope: Scope) -> None:
        """What is not known is taken not to raise, apart from the cases of `may_raise`."""
        caught = {each: exception_names(self.value(each.type, scope)) for each in node.handlers}
        awaited = {name for each, names in caught.items() if not fails(each.body) for name in names}
        try:
            with self.awaiting(awaited):
                self.block(node.body, scope)
        except Raised as raised:
            handler = next((each for each, names in caught.items() if names & raised.names), None)
            if handler is None:
                raise
            scope[handler.name or _HANDLED], scope[_HANDLED] = UNKNOWN, raised
            self.block(handler.body, scope)
        else:
            self.block(node.orelse, scope)

    def _Raise(self, node: ast.Raise, scope: Scope) -> None:
        if _HANDLED in scope and (
            node.exc is None or (isinstance(node.exc, ast.Name) and scope.get(node.exc.id) is UNKNOWN)
        ):
            raise scope[_HANDLED]
        call = node.exc if isinstance(node.exc, ast.Call) else None
        kind = self.value(call.func if call else node.exc, scope)
        arguments = [self.value(each, scope) for each in call.args if not isinstance(each, ast.Starred)] if call else []
        if isinstance(kind, Outside) and kind.path == "SystemExit":
            exit_with(self, *arguments[:1])
        raise Raised(
            kind.names() if isinstance(kind, Class) else exception_names(kind) - {"BaseException"} or ["Exception"]
        )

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
