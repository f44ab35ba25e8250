"""A test's marks, from its decorators, its classes and its module, and the skips that they stand for."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from coverage_plan.evidence.source.definitions import Target
from coverage_plan.evidence.source.outside_decorators import is_inert, stops_from_outside
from coverage_plan.evidence.source.symbolic.conditions import has_unread
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.operators import items_of, truth
from coverage_plan.evidence.source.symbolic.skipping import as_mark, written
from coverage_plan.evidence.source.symbolic.values import (
    HOLE,
    Call,
    Class,
    Frame,
    Function,
    Items,
    PytestMark,
    SourceValue,
    Stop,
    Subject,
    Symbol,
    alternatives,
)
from coverage_plan.evidence.source.syntax import parse_expression
from gpu_probe.language import NEVER, UNKNOWN, LanguageError, parse
from gpu_probe.language.algebra import Atom, Condition, Unread, both, either

_PARAMETRIZE = ("argnames", "argvalues", "indirect", "ids", "scope")

Marks = list[tuple[Condition, PytestMark]]


@dataclass(slots=True)
class Decoration:
    """What decorators and `pytestmark` put on a test, nearest first."""

    marks: Marks = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)  # from decorators that are not marks
    wrappers: list[tuple[Condition, Function]] = field(default_factory=list)  # they may skip when the test is called

    def extend(self, other: "Decoration") -> None:
        self.marks += other.marks
        self.stops += other.stops
        self.wrappers += other.wrappers


class Decorations:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._known: dict[object, Decoration] = {}

    def of(self, target: Target) -> tuple[Decoration, Decoration]:
        """The function's own, and those of everything around it."""
        own = self._of_owner(target.function) if target.function else Decoration()
        around = Decoration()
        for outer in reversed(target.classes):
            for each in self._interpreter.classes(outer):
                around.extend(self._of_owner(each))
        around.extend(self._of_owner(target.module))
        return own, around

    def _of_owner(self, owner: Function | Class | Frame) -> Decoration:
        if owner not in self._known:
            self._known[owner] = decoration = Decoration()
            if not isinstance(owner, Frame):
                frame = self._interpreter.written_in(owner)
                subject = Subject()
                for decorator in reversed(getattr(owner.node, "decorator_list", ())):
                    self._apply(decorator, subject, frame, decoration)
                self._interpreter.function_attributes[owner.node] = subject.attributes
            if not isinstance(owner, Function):
                scope = owner if isinstance(owner, Frame) else self._interpreter.class_body(owner)
                with self._interpreter.new_run():
                    value = self._interpreter.force(scope.variables.get("pytestmark", ()))
                    decoration.marks += marks_in(value, Call((), {}, scope, self._pytestmark(scope)))
        return self._known[owner]

    def _pytestmark(self, scope: Frame) -> ast.Name:
        """A node for the evidence to point at."""
        before = self._interpreter.files.text(scope.file).partition("pytestmark =")[0]
        return ast.Name("pytestmark", ast.Load(), lineno=before.count("\n") + 1)

    def _apply(self, node: ast.expr, subject: Subject, frame: Frame, into: Decoration) -> None:
        interpreter = self._interpreter
        with interpreter.new_run() as run:
            decorator = self._evaluate(node, frame)
            for condition, result in alternatives(interpreter.call(decorator, Call((subject,), {}, frame, node))):
                if isinstance(result, Function) and interpreter.skip_search.function_may_skip(result):
                    into.wrappers.append((condition, result))
            if isinstance(decorator, Symbol) and not run.marks:
                into.stops += stops_from_outside(decorator, node, frame, interpreter)
        if not run.finished:
            into.stops.append(Stop(Unread(), "", frame.where(node), written(node)))
        into.marks += run.marks
        into.stops += run.stops

    def _evaluate(self, node: ast.expr, frame: Frame) -> SourceValue:
        """The decorator's value, without working out arguments that cannot bear on a skip."""
        interpreter = self._interpreter
        if (
            not isinstance(node, ast.Call)
            or isinstance(node.func, ast.Call)
            or interpreter.skip_search.may_skip(node, frame)
        ):
            return interpreter.evaluate(node, frame)
        callee = interpreter.evaluate(node.func, frame)
        path = callee.path if isinstance(callee, Symbol) else ""
        is_plain = all(each.arg for each in node.keywords) and not any(isinstance(a, ast.Starred) for a in node.args)
        if path == "pytest.mark.parametrize" and is_plain:
            given = [
                *zip(_PARAMETRIZE, node.args, strict=False),
                *((each.arg or "", each.value) for each in node.keywords),
            ]
            keywords = {name: interpreter.argument(name, value, frame) for name, value in given}
            return PytestMark("parametrize", Call((), keywords, frame, node))
        if is_inert(inner := path or self._handed_to(callee)):
            return Symbol(f"{inner}()")
        if path == "pytest.mark.xfail":
            return PytestMark("xfail", Call((), {}, frame, node, whole=False))
        return interpreter.evaluate(node, frame)

    def _handed_to(self, callee: SourceValue) -> str:
        """The outside function that it calls, if returning what that gives is all that it does."""
        if not isinstance(callee, Function) or not isinstance(body := self._interpreter.body(callee), list):
            return ""
        match body[1:] if ast.get_docstring(ast.Module(body, [])) else body:
            case [ast.Return(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)) as outer))]:
                is_global = name not in (each.arg for each in ast.walk(callee.node.args) if isinstance(each, ast.arg))
                found = self._interpreter.evaluate(outer, callee.scope) if is_global else None
                return found.path if isinstance(found, Symbol) else ""
        return ""


def marks_in(value: SourceValue, call: Call) -> Marks:
    """The marks in a value that is one mark or a list of them."""
    found: Marks = []
    for condition, each in alternatives(value):
        if isinstance(each, Items | tuple):
            for there, item in items_of(each).entries:
                found += [(both(condition, there, when), mark) for when, mark in marks_in(item, call)]
        elif mark := as_mark(each, call):
            found.append((condition, mark))
    return found


def stops_of(marks: Marks, interpreter: Interpreter) -> Iterator[Stop]:
    """The skips among pytest's marks, in the order that it tries them."""
    for name in ("skipif", "skip", "needs"):
        for condition, mark in marks:
            if mark.name == name and not mark.is_unittest:
                yield stop_of(condition, mark, interpreter)


def stop_of(applies: Condition, mark: PytestMark, interpreter: Interpreter) -> Stop:
    call = mark.call
    where, text = _origin(mark)
    if mark.name == "needs":
        return Stop(both(applies, _unmet(call.argument(0))), "", where, text)
    if mark.name == "skip":
        reason = call.argument(0, "reason", default="unconditional skip")
        return Stop(
            applies, reason, where, text, is_nested=has_unread(applies), is_worked_out=call.frame.function is not None
        )
    tests = (call.keywords["condition"],) if "condition" in call.keywords else call.args
    conditions = [_condition(test, call.frame, interpreter) for test in tests]
    default = f"condition: {tests[0]}" if tests and isinstance(tests[0], str) else ""
    condition = (either(*conditions) if conditions else True) if call.whole or conditions else Unread()
    is_worked_out = text not in ("True", "False")
    return Stop(
        both(applies, condition),
        call.keywords.get("reason", default),
        where,
        text,
        is_nested=applies is not True,
        is_worked_out=is_worked_out,
    )


def _origin(mark: PytestMark) -> tuple[str, str]:
    """Where the mark is written and how: its own condition, or the call of the helper that made it."""
    frame, node = mark.call.frame, mark.call.node
    while frame.caller:
        frame, node = frame.caller, frame.called_at or node
    if node is mark.call.node and isinstance(node, ast.Call) and mark.name == "skipif" and node.args:
        is_inverted = ast.unparse(node.func).endswith("skipUnless")
        text = written(ast.UnaryOp(ast.Not(), node.args[0]) if is_inverted else node.args[0])
        return frame.where(node), text.removeprefix("not not ")
    return frame.where(node), written(node)


def _condition(test: SourceValue, frame: Frame, interpreter: Interpreter) -> Condition:
    if not isinstance(test, str) or not test or HOLE in test:
        return truth(test)
    with interpreter.new_run():  # pytest evaluates a condition that is given as text
        return truth(interpreter.evaluate(node, frame)) if (node := parse_expression(test)) else Unread()
    return Unread()


def _unmet(expression: SourceValue) -> Condition:
    try:
        requirement = parse(expression) if isinstance(expression, str) else UNKNOWN
    except LanguageError:
        requirement = UNKNOWN
    return Unread() if requirement == UNKNOWN else requirement == NEVER or Atom(requirement, holds=False)
