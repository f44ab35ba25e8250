"""Going through one test as pytest would: marks, hooks, fixtures, setup methods, wrappers and then the body."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from coverage_plan.evidence.source.definitions import Target
from coverage_plan.evidence.source.fixtures import Fixture, Visible, argument_names
from coverage_plan.evidence.source.hooks import Hooks
from coverage_plan.evidence.source.item import make_item
from coverage_plan.evidence.source.marks import Decoration, Marks, stop_of, stops_of
from coverage_plan.evidence.source.outside_decorators import on_device
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.skipping import written
from coverage_plan.evidence.source.symbolic.values import (
    Call,
    Class,
    Entries,
    Frame,
    Function,
    Instance,
    Items,
    Lazy,
    Native,
    Parameter,
    SourceValue,
    Stop,
    Symbol,
    has_decorator,
    named,
)
from coverage_plan.evidence.source.syntax import defaults_of
from gpu_probe.language.algebra import Condition, Unread, both, opposite

_MODULE_SETUP = ("setUpModule", "setup_module")
_CLASS_SETUP = ("setUpClass", "setup_class")
_TEST_SETUP = ("setup_method", "setUp", "asyncSetUp")


@dataclass(slots=True)
class Surroundings:
    """All that bears on a test, whatever its parameters."""

    target: Target
    own: Decoration
    around: Decoration
    conftests: Sequence[Frame]
    hooks: Hooks
    visible: Visible
    fixtures: Sequence[Fixture]
    indirect: frozenset[str]
    device: str | None  # for one of the copies that PyTorch makes of a test


class Walkthrough:
    def __init__(
        self, interpreter: Interpreter, test: Surroundings, values: dict[str, SourceValue], case_marks: Marks
    ) -> None:
        self._interpreter, self._test = interpreter, test
        self._parameters = {name: Parameter(name, value) for name, value in values.items()}
        self._marks = [*test.own.marks, *case_marks, *test.around.marks]
        function = test.target.function
        names = [*(fixture.name for fixture in test.fixtures), *(argument_names(function) if function else ())]
        self._item = make_item(test.target, self._marks, names, self._parameters)
        own: dict[str, SourceValue] = {"_testMethodName": function.qualname[-1]} if function else {}
        if test.device:
            own["device_type"] = test.device
        self._self = Instance(test.target.classes[-1], own) if test.target.classes else None
        self._fixture_values: dict[Fixture, SourceValue] = {}

    def stops(self) -> tuple[list[Stop], set[str]]:
        """Where it may skip, in order, and which parameters that depended on."""
        interpreter, target = self._interpreter, self._test.target
        with interpreter.new_run() as run:
            if self._self:
                self._self.owner = run
            for frame in (*reversed(self._test.conftests), target.module):
                stops = interpreter.module_stops[frame.file]
                run.stops += stops if frame is target.module else [replace(s, is_background=True) for s in stops]
            run.stops += self._not_defined()
            self._marks_and_hooks()
            self._set_up()
            if target.function:
                self._call_test(target.function)
        if not run.finished:
            where = (
                target.function.scope.where(target.function.node)
                if target.function
                else target.module.where(ast.Pass())
            )
            run.stops.append(Stop(Unread(), "", where, "too long or too deep to follow"))
        return run.stops, run.parameters_read

    def _not_defined(self) -> Iterator[Stop]:
        """An `if` around a test's definition keeps it from running, as a skip does."""
        target = self._test.target
        definitions: list[Class | Function] = [*target.classes, *([target.function] if target.function else [])]
        for each in definitions:
            scope = self._interpreter.written_in(each)
            if found := scope.defined_when.get(each.qualname[-1]):
                when, test = found
                text = f"defined under: {written(test)}"
                yield Stop(opposite(when), "", scope.where(test), text, is_worked_out=True, is_background=True)

    def _marks_and_hooks(self) -> None:
        marked = list(stops_of(self._marks, self._interpreter))
        decorated = (*self._test.own.stops, *self._test.around.stops)
        hooked = self._test.hooks.stops(self._item, self._marks)
        self._interpreter.run.stops += [*(on_device(stop, self._test.device) for stop in decorated), *marked, *hooked]

    def _set_up(self) -> None:
        interpreter, test = self._interpreter, self._test
        for name in _MODULE_SETUP if test.target.classes else (*_MODULE_SETUP, "setup_function"):
            self._follow(interpreter.force(test.target.module.variables.get(name)))
        self._unittest_skips(test.around)
        self._follow_methods(_CLASS_SETUP)
        for fixture in test.fixtures:
            if interpreter.skip_search.function_may_skip(self._bound(fixture.function)):
                stops, first = interpreter.run.stops, len(interpreter.run.stops)
                interpreter.force(self._fixture(fixture))
                if fixture.autouse and fixture.function.scope in test.conftests:
                    asks_marks = "request" in argument_names(fixture.function)
                    stops[first:] = [
                        replace(stop, is_suite_wide=True, is_background=not asks_marks) for stop in stops[first:]
                    ]
        self._unittest_skips(test.own)
        self._follow_methods(_TEST_SETUP)

    def _unittest_skips(self, decoration: Decoration) -> None:
        marks = [entry for entry in reversed(decoration.marks) if entry[1].is_unittest]  # the outermost wins
        self._interpreter.run.stops += [stop_of(on, mark, self._interpreter) for on, mark in marks]

    def _follow_methods(self, names: Sequence[str]) -> None:
        function = self._test.target.function
        # They are followed to their end if the test may skip on what they leave in `self`.
        is_read_later = function is not None and self._interpreter.skip_search.function_may_skip(self._bound(function))
        for name in names:
            method = self._interpreter.member(self._self.of, name) if self._self and self._self.of else None
            if isinstance(method, Function):
                bound = self._bound(method)
                if is_read_later or name in _CLASS_SETUP:
                    self._interpreter.enter(bound, self._arguments(bound, None), None, for_skips=True, to_end=True)
                else:
                    self._follow(bound)

    def _follow(self, function: SourceValue) -> None:
        if isinstance(function, Function) and self._interpreter.skip_search.function_may_skip(function):
            self._interpreter.enter(function, self._arguments(function, None), None, for_skips=True)

    def _call_test(self, function: Function) -> None:
        bound = self._bound(function)
        variables = self._arguments(bound, None)
        for on, wrapper in reversed([*self._test.own.wrappers, *self._test.around.wrappers]):
            self._call_wrapper(on, wrapper, variables)
        # A fixture may give the test a function that skips.
        asked = [fixture.function for fixture in self._test.fixtures if fixture.name in variables]
        if not any(map(self._interpreter.skip_search.function_may_skip, (bound, *asked))):
            return
        stops, first = self._interpreter.run.stops, len(self._interpreter.run.stops)
        try:
            self._interpreter.enter(bound, variables, None, for_skips=True)
        finally:
            stops[first:] = [replace(stop, in_body=True) for stop in stops[first:]]

    def _call_wrapper(self, on: Condition, wrapper: Function, test_arguments: dict[str, SourceValue]) -> None:
        declared, stops = wrapper.node.args, self._interpreter.run.stops
        variables = self._arguments(replace(wrapper, receiver=self._self), None)
        if declared.vararg:
            variables[declared.vararg.arg] = Items([(True, self._self)] if self._self else [], whole=False)
        if declared.kwarg:
            variables[declared.kwarg.arg] = Entries(dict(test_arguments.items()), whole=False)
        first = len(stops)
        self._interpreter.enter(wrapper, variables, None, for_skips=True)
        stops[first:] = [
            replace(stop, condition=both(on, stop.condition), is_worked_out=True) for stop in stops[first:]
        ]

    def _bound(self, function: Function) -> Function:
        is_method = function.owner and not has_decorator(function.node, "staticmethod")
        return replace(function, receiver=self._self) if is_method else function

    def _arguments(self, function: Function, asking: Fixture | None) -> dict[str, SourceValue]:
        declared, defaults = function.node.args, defaults_of(function.node)
        test = self._test.target.function
        is_test = test is not None and function.node is test.node
        variables: dict[str, SourceValue] = {}
        for place, arg in enumerate((*declared.posonlyargs, *declared.args, *declared.kwonlyargs)):
            if place == 0 and function.receiver is not None:
                variables[arg.arg] = function.receiver
            elif arg.arg in defaults and not (is_test and self._test.target.name_ending):
                variables[arg.arg] = Lazy(partial(self._interpreter.evaluate, defaults[arg.arg], function.scope))
            else:
                variables[arg.arg] = self._argument(arg.arg, asking)
        return variables

    def _argument(self, name: str, asking: Fixture | None) -> SourceValue:
        if name == "request":
            return self._request(asking)
        if name == "pytestconfig":
            return named("config", exists=True)
        if name in self._parameters and name not in self._test.indirect:
            return self._parameters[name]
        fixtures = self._test.visible.by_name.get(name, [])
        further = fixtures[fixtures.index(asking) + 1 :] if asking in fixtures else fixtures
        return self._fixture(further[0]) if further else Parameter(name, Symbol(name))

    def _fixture(self, fixture: Fixture) -> SourceValue:
        if fixture not in self._fixture_values:
            self._fixture_values[fixture] = Lazy(partial(self._fixture_value, fixture))
        return self._fixture_values[fixture]

    def _fixture_value(self, fixture: Fixture) -> SourceValue:
        function = self._bound(fixture.function)
        variables = self._arguments(function, fixture)
        for name, value in variables.items():  # those that it asks for are set up first
            if any(
                self._interpreter.skip_search.function_may_skip(each.function)
                for each in self._test.visible.by_name.get(name, ())
            ):
                self._interpreter.force(value)
        return self._interpreter.force(self._interpreter.enter(function, variables, None))

    def _request(self, asking: Fixture | None) -> Instance:
        def fixture_value(call: Call) -> SourceValue:
            name, stops = call.argument(0, "argname"), self._interpreter.run.stops
            first = len(stops)
            value = self._interpreter.force(self._argument(name, None)) if isinstance(name, str) else Symbol()
            stops[first:] = [replace(s, condition=both(call.frame.condition(), s.condition)) for s in stops[first:]]
            return value

        attributes = {name: self._item.attributes[name] for name in ("config", "keywords", "fixturenames")}
        attributes |= {"node": self._item, "getfixturevalue": Native(fixture_value)}
        if asking and asking.name in self._parameters:
            attributes["param"] = self._parameters[asking.name]
        return Instance(None, attributes)
