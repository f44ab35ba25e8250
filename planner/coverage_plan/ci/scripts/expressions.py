"""The values of a script's expressions."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from coverage_plan.ci.scripts.library.processes import variable
from coverage_plan.ci.scripts.operators import compared, formatted, item_at, operated
from coverage_plan.ci.scripts.values import (
    UNKNOWN,
    Class,
    Function,
    GivenUp,
    Instance,
    Outside,
    Scope,
    Stream,
    first_gap,
    is_unknown,
    items_of,
    text_of,
    truth_of,
    within_limits,
    yields,
)
from coverage_plan.ci.scripts.way import Environment, Way
from coverage_plan.evidence.source.syntax import FunctionNode, defaults_of

# Kept among a function's variables.
ON_YIELD, OUTER_NAMES, _AROUND = "<on yield>", "<outer names>", "<around a comprehension>"
_ENDS_ON = {"any": (True,), "all": (False,), "next": (True, False, None)}


class Expressions(Way):
    def value(self, node: ast.expr | None, scope: Scope) -> Any:
        self.spend()
        if node is None:
            return None
        method: Callable[[Any, Scope], Any] | None = getattr(self, f"_{type(node).__name__}", None)
        if method is None:
            raise GivenUp(type(node).__name__)
        return method(node, scope)

    def is_true(self, node: ast.expr, scope: Scope) -> bool:
        return self.holds(self.value(node, scope), node)

    def items(self, node: ast.expr, scope: Scope) -> list[Any]:
        found = items_of(self.value(node, scope))
        self.spend(len(found) // 30)
        return found

    def function(self, node: FunctionNode | ast.Lambda, scope: Scope) -> Function:
        return Function(node, scope, {name: self.value(default, scope) for name, default in defaults_of(node).items()})

    def bind(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(id=name):
                scope.maps[0].get(OUTER_NAMES, {}).get(name, scope)[name] = value
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for inner, item in zip(targets, _unpacked(targets, items_of(value)), strict=True):
                    self.bind(inner.value if isinstance(inner, ast.Starred) else inner, item, scope)
            case ast.Attribute(value=owner, attr=name):
                subject = self.value(owner, scope)
                if isinstance(subject, Instance | Class):
                    subject.attributes[name] = value
                elif isinstance(subject, Outside) and (subject.path, name) == ("sys", "argv"):
                    self.argv = items_of(value)
                else:
                    self.hand_over(value)
            case ast.Subscript(value=owner, slice=index):
                subject, key = self.value(owner, scope), self.value(index, scope)
                self.contents(key if not isinstance(key, slice) else value)
                if isinstance(subject, dict) or (isinstance(subject, list) and not is_unknown(key)):
                    subject[key] = value
                else:
                    self.hand_over(value)

    def _Constant(self, node: ast.Constant, scope: Scope) -> Any:
        return UNKNOWN if isinstance(node.value, bytes | complex) or node.value is ... else node.value

    def _Name(self, node: ast.Name, scope: Scope) -> Any:
        for names in scope.maps:
            if node.id in names:
                return names[node.id]
        return Outside(node.id)

    def _NamedExpr(self, node: ast.NamedExpr, scope: Scope) -> Any:
        self.bind(node.target, value := self.value(node.value, scope), scope.maps[0].get(_AROUND, scope))
        return value

    def _Attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        return self.attribute(self.value(node.value, scope), node.attr)

    def _Await(self, node: ast.Await, scope: Scope) -> Any:
        return self.value(node.value, scope)

    def _Lambda(self, node: ast.Lambda, scope: Scope) -> Any:
        return self.function(node, scope)

    def _Yield(self, node: ast.Yield, scope: Scope) -> Any:
        scope[ON_YIELD](self.value(node.value, scope))

    def _YieldFrom(self, node: ast.YieldFrom, scope: Scope) -> Any:
        for item in self.items(node.value, scope):
            scope[ON_YIELD](item)

    def _JoinedStr(self, node: ast.JoinedStr, scope: Scope) -> Any:
        parts = [self.value(part, scope) for part in node.values]
        within_limits(sum(map(len, parts)))
        return self.pay_for("".join(parts))

    def _FormattedValue(self, node: ast.FormattedValue, scope: Scope) -> Any:
        value = self.value(node.value, scope)
        is_quoted = node.conversion == ord("r") and isinstance(value, str)
        return formatted(repr(text_of(value)) if is_quoted else value, self.value(node.format_spec, scope) or "")

    def _sequence(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Any]:
        found = []
        for node in nodes:
            found += self.items(node.value, scope) if isinstance(node, ast.Starred) else [self.value(node, scope)]
        return found

    def _List(self, node: ast.List, scope: Scope) -> Any:
        return self._sequence(node.elts, scope)

    def _Tuple(self, node: ast.Tuple, scope: Scope) -> Any:
        return tuple(self._sequence(node.elts, scope))

    def _Set(self, node: ast.Set, scope: Scope) -> Any:
        self.contents(items := self._sequence(node.elts, scope))
        return set(items)

    def _Dict(self, node: ast.Dict, scope: Scope) -> Any:
        found: dict[Any, Any] = {}
        for key, each in zip(node.keys, node.values, strict=True):
            value = self.value(each, scope)
            if key:
                self.contents(name := self.value(key, scope))
                found[name] = value
            else:
                found = Environment(found) if isinstance(value, Environment) else found
                found |= {value: value} if is_unknown(value) else value
        return found

    def _rounds(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not loops:
            yield scope
            return
        for item in self.items(loops[0].iter, scope):
            self.bind(loops[0].target, item, scope)
            if all(self.is_true(test, scope) for test in loops[0].ifs):
                yield from self._rounds(loops[1:], scope)

    def _ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, scope: Scope, taker: str = "") -> Any:
        """A generator is run at once, as far as the function that takes it would run it."""
        guesses, items = self.guesses, Stream() if isinstance(node, ast.GeneratorExp) else []
        for inner in self._rounds(node.generators, _inside(scope)):
            items.append(self.value(node.elt, inner))
            if guesses == self.guesses and taker and truth_of(items[-1]) in _ENDS_ON[taker]:
                break
        may_lack_any = guesses != self.guesses and any(loop.ifs for loop in node.generators)
        return self.shuffled(items) if may_lack_any else items

    _GeneratorExp = _ListComp

    def _SetComp(self, node: ast.SetComp, scope: Scope) -> Any:
        self.contents(items := self._ListComp(node, scope))
        return set(items)

    def _DictComp(self, node: ast.DictComp, scope: Scope) -> Any:
        rounds = self._rounds(node.generators, _inside(scope))
        pairs = [(self.value(node.key, inner), self.value(node.value, inner)) for inner in rounds]
        self.contents([key for key, _ in pairs])
        return dict(pairs)

    def _IfExp(self, node: ast.IfExp, scope: Scope) -> Any:
        return self.value(node.body if self.is_true(node.test, scope) else node.orelse, scope)

    def _BoolOp(self, node: ast.BoolOp, scope: Scope) -> Any:
        """A known operand after an unknown one may settle it, as in `unknown and False`."""
        ends_on, unknown = isinstance(node.op, ast.Or), None
        for each in node.values:
            value = self.value(each, scope)
            truth = truth_of(value)
            if truth is None and unknown is None:
                unknown = value
            elif truth is ends_on or (each is node.values[-1] and truth is not None):
                is_settled = unknown is None or (truth is ends_on and isinstance(value, bool))
                return value if is_settled else unknown if self.holds(unknown, node) is ends_on else value
        return unknown

    def _UnaryOp(self, node: ast.UnaryOp, scope: Scope) -> Any:
        value = self.value(node.operand, scope)
        if isinstance(node.op, ast.Not):
            return UNKNOWN if (truth := truth_of(value)) is None else not truth
        return -value if isinstance(node.op, ast.USub) and isinstance(value, int | float) else UNKNOWN

    def _BinOp(self, node: ast.BinOp, scope: Scope) -> Any:
        return self.pay_for(operated(self, node.op, self.value(node.left, scope), self.value(node.right, scope)))

    def _Compare(self, node: ast.Compare, scope: Scope) -> Any:
        values = [self.value(each, scope) for each in (node.left, *node.comparators)]
        if isinstance(values[-1], Environment) and values[0] not in values[-1]:
            return UNKNOWN
        truths = [compared(self, *each) for each in zip(node.ops, values, values[1:], strict=False)]
        return False not in truths and (first_gap(truths) or True)

    def _Slice(self, node: ast.Slice, scope: Scope) -> Any:
        return slice(*(self.value(each, scope) for each in (node.lower, node.upper, node.step)))

    def _Subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        subject, key = self.value(node.value, scope), self.value(node.slice, scope)
        if not isinstance(subject, Environment):
            return item_at(self, subject, key)
        if key not in subject:
            self.may_raise("KeyError", key)
        return variable(self, subject, key)

    def _arguments(self, name: str, nodes: Sequence[ast.expr], scope: Scope) -> list[Any]:
        if name == "super":
            return [scope.get("__class__"), scope.get("self", scope.get("cls"))]
        if name in _ENDS_ON and nodes and isinstance(nodes[0], ast.GeneratorExp):
            return [self._ListComp(nodes[0], scope, name), *self._sequence(nodes[1:], scope)]
        return self._sequence(nodes, scope)

    def _Call(self, node: ast.Call, scope: Scope, is_looped_over: bool = False) -> Any:
        callee = self.value(node.func, scope)
        if is_looped_over and isinstance(callee, Function) and yields(callee.node):
            callee = replace(callee, kind="stepwise")
        arguments = self._arguments(callee.path if isinstance(callee, Outside) else "", node.args, scope)
        keywords: dict[str, Any] = {}
        for each in node.keywords:
            value = self.value(each.value, scope)
            keywords |= {each.arg: value} if each.arg else {value: value} if is_unknown(value) else value
        if self.calls.count(node) > 1 and first_gap(arguments):  # it would descend into an unknown value for ever
            return UNKNOWN
        self.calls.append(node)
        self.line = node.lineno
        try:
            return self.call(callee, arguments, keywords)
        finally:
            self.calls.pop()


def _inside(scope: Scope) -> Scope:
    """A comprehension has variables of its own, apart from those that it sets with `:=`."""
    return scope.new_child({_AROUND: scope.maps[0].get(_AROUND, scope)})


def _unpacked(targets: Sequence[ast.expr], items: list[Any]) -> list[Any]:
    star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
    if star is not None and len(items) >= len(targets) - 1:
        end = len(items) - (len(targets) - star - 1)
        return [*items[:star], items[star:end], *items[end:]]
    if len(items) != len(targets) and (unknown := first_gap(items)):
        return [unknown] * len(targets)
    return items
