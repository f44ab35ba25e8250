"""The fixtures and hooks that a test can see, from its classes, its module and the conftest files above it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from coverage_plan.evidence.source.definitions import Target, definition
from coverage_plan.evidence.source.parameters import Parametrization
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.operators import sequence
from coverage_plan.evidence.source.symbolic.values import Call, Frame, Function, Lazy, decorator_named
from coverage_plan.evidence.source.syntax import defaults_of

_SCOPES = ("session", "package", "module", "class")


@dataclass(eq=False, slots=True)
class Fixture:
    name: str
    function: Function
    autouse: bool
    rank: int  # wider scopes are set up first
    params: Parametrization | None


@dataclass(slots=True)
class Visible:
    by_name: dict[str, list[Fixture]] = field(default_factory=dict)  # nearest first: one may ask for what it overrides
    automatic: list[str] = field(default_factory=list)


def argument_names(function: Function) -> list[str]:
    """The arguments that pytest fills."""
    declared = function.node.args
    defaults = defaults_of(function.node)
    names = [arg.arg for arg in declared.args + declared.kwonlyargs if arg.arg not in defaults]
    return names[1:] if function.owner and not decorator_named(function.node, "staticmethod") else names


def in_setup_order(visible: Visible, wanted: Iterable[str], given: Iterable[str]) -> list[Fixture]:
    """The fixtures that a test gets: autouse ones, those that it asks for, and theirs. `given` names are parameters."""
    names, hidden = list(dict.fromkeys([*reversed(visible.automatic), *wanted])), set(given)
    found = []
    for name in names:
        for fixture in visible.by_name.get(name, ()) if name not in hidden else ():
            found.append(fixture)
            needed = argument_names(fixture.function)
            names += [each for each in needed if each not in names]
            if name not in needed:
                break
    return sorted(found, key=lambda fixture: fixture.rank)


class Fixtures:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._in_scope: dict[Frame, list[Fixture]] = {}
        self._visible: dict[tuple[object, ...], Visible] = {}
        self._conftests: dict[tuple[str, ...], list[Frame]] = {}

    def conftests(self, module: Frame) -> list[Frame]:
        """The conftest files that apply to a module and the plugins that they name, nearest first."""
        folder = module.file[:-1]
        if folder not in self._conftests:
            files = [(*folder[:depth], "conftest") for depth in range(len(folder), -1, -1)]
            frames = [frame for f in files if f in self._interpreter.files and (frame := self._interpreter.module(f))]
            self._conftests[folder] = [*frames, *(plugin for frame in frames for plugin in self._plugins(frame))]
        return self._conftests[folder]

    def visible(self, target: Target) -> Visible:
        classes = [each for outer in reversed(target.classes) for each in self._interpreter.classes(outer)]
        scopes = (*map(self._interpreter.class_body, classes), target.module, *self.conftests(target.module))
        key = tuple(scope for scope in scopes if self._defined_in(scope))
        if key not in self._visible:
            self._visible[key] = visible = Visible()
            for fixture in (fixture for scope in key for fixture in self._defined_in(scope)):
                visible.by_name.setdefault(fixture.name, []).append(fixture)
            visible.automatic += [name for name, found in visible.by_name.items() if any(f.autouse for f in found)]
        return self._visible[key]

    def _plugins(self, conftest: Frame) -> Iterator[Frame]:
        names = self._interpreter.force(conftest.variables.get("pytest_plugins", ()))
        for name in [names] if isinstance(names, str) else sequence(names) or ():
            file = self._interpreter.files.imported(name, conftest.file) if isinstance(name, str) else None
            if file and (frame := self._interpreter.module(file)):
                yield frame

    def _defined_in(self, scope: Frame) -> list[Fixture]:
        if scope not in self._in_scope:
            self._in_scope[scope] = found = []
            files = self._interpreter.files
            for name, value in sorted(scope.variables.items(), reverse=True):
                if isinstance(value, Lazy) and value.origin and files.supports_tests(value.origin):
                    value = self._interpreter.force(value)
                if isinstance(function := definition(value), Function) and (fixture := self._read(name, function)):
                    found.append(fixture)
            for star in scope.stars:
                if star.file and files.supports_tests(star.file) and (frame := self._interpreter.module(star.file)):
                    found += self._defined_in(frame)
        return self._in_scope[scope]

    def _read(self, name: str, function: Function) -> Fixture | None:
        node = decorator_named(function.node, "fixture", "yield_fixture")
        if node is None:
            return None
        fixture = Fixture(name, function, False, len(_SCOPES), None)
        frame = self._interpreter.written_in(function)
        with self._interpreter.new_run():
            keywords = node.keywords if isinstance(node, ast.Call) else ()
            options = {
                each.arg: self._interpreter.argument(each.arg, each.value, frame) for each in keywords if each.arg
            }
            fixture.name = given if isinstance(given := options.get("name"), str) else name
            fixture.autouse = options.get("autouse") is True
            fixture.rank = next((i for i, scope in enumerate(_SCOPES) if scope == options.get("scope")), fixture.rank)
            if options.get("params") is not None:
                call = Call((), options | {"indirect": True}, frame, node)
                fixture.params = Parametrization(fixture.name, options["params"], call, self._interpreter)
        return fixture
