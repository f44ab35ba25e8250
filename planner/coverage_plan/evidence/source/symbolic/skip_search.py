"""Whether code can reach a skip at all. Most cannot, and is never followed."""

import ast
import re
from functools import lru_cache

from coverage_plan.evidence.source.files import Parts
from coverage_plan.evidence.source.symbolic.attributes import Attributes
from coverage_plan.evidence.source.symbolic.names import MISSING
from coverage_plan.evidence.source.symbolic.values import (
    Class,
    Frame,
    Function,
    Instance,
    Lazy,
    Module,
    Native,
    SourceValue,
    alternatives,
)

_SKIPPING = re.compile(r"(?i)skip|add_marker|getfixturevalue")
_MAX_DEPTH = 6
# What is called or raised. A name that follows a dot belongs to some value that is not named.
_CALLEE = re.compile(r"(?<![\w.])(?<!def )((?:super\([\w, ]*\))?[\w.]+)\(|\braise ([\w.]+)")
_NAME = re.compile(r"(?<![\w.'\"])[^\W\d]\w*")
_IMPORT = re.compile(r"\bimport\b")
# Or it imports test code that is not among its module's names: in a function, or as `import tests.cases`.
_MAY_MARK = re.compile(
    r"""\bmarks(?: *=|["'])|\n(?:[ \t]+from \.|(?:[ \t]+from|[ \t]*import) (?!pytest\b|unittest\b)\S*test)"""
)

Chain = tuple[str, ...]


class SkipSearch:
    def __init__(self, names: Attributes) -> None:
        self._names = names
        self._imports: dict[ast.AST, dict[str, SourceValue]] = {}
        self._functions: dict[tuple[ast.AST, Class | None], bool] = {}
        self._marking: dict[Parts, bool] = {}

    def may_skip(self, node: ast.AST, frame: Frame, depth: int = 0) -> bool:
        return self._chains_may_skip(_callees(self._names.files.source(frame.file).of(node)), frame, depth)

    def names_in(self, node: ast.AST, frame: Frame) -> set[str]:
        """The variables that it reads, and perhaps some other words."""
        return set(_NAME.findall(self._names.files.source(frame.file).of(node)))

    def may_hold_marks(self, node: ast.AST, frame: Frame) -> bool:
        """Whether a list of parameters may hold a `pytest.param` with marks, written here or in other test code."""
        names = self.names_in(node, frame)
        if "marks" in names:
            return True
        for name in names - {"pytest"}:
            value = self._names.stored(name, frame)[0]
            origin = _origin(value)
            if origin and not self._names.files.supports_tests(origin):
                continue
            is_ours = origin or not (value is MISSING or isinstance(value, Module) or _is_from_outside(value))
            if is_ours and self._leads_to_marks(origin if origin and isinstance(value, Lazy) else frame.file):
                return True
        return False

    def _leads_to_marks(self, file: Parts) -> bool:
        """Whether `marks` is spelt in this test code, or in any that it imports."""
        if file not in self._marking:
            files, reached = self._names.files, [file]
            self._marking[file] = True
            for each in filter(files.supports_tests, reached):  # grows
                if _MAY_MARK.search(files.text(each)):
                    return True
                module = self._names.module(each)
                origins = map(_origin, (*module.variables.values(), *module.stars) if module else ())
                reached += [origin for origin in dict.fromkeys(origins) if origin and origin not in reached]
            self._marking[file] = False
        return self._marking[file]

    def _chains_may_skip(self, chains: tuple[Chain, ...] | None, frame: Frame, depth: int) -> bool:
        if chains is None:
            return True
        if not chains or not self._names.files.supports_tests(frame.file):
            return False
        return any(self._callee_may_skip(self._peek(chain, frame), depth) for chain in chains)

    def function_may_skip(self, function: Function, depth: int = 0) -> bool:
        receiver = function.receiver
        key = (
            function.node,
            receiver.of if isinstance(receiver, Instance) else receiver if isinstance(receiver, Class) else None,
        )
        if key not in self._functions:
            if depth > _MAX_DEPTH:
                return False
            self._functions[key] = False  # for recursion
            frame = Frame(function.scope.file, function.scope, function=function)
            if receiver is not None and function.node.args.args:
                frame.variables[function.node.args.args[0].arg] = receiver
            chains = _callees(self._names.files.source(frame.file).of(function.node))
            self._functions[key] = self._chains_may_skip(chains, frame, depth + 1)
        return self._functions[key]

    def _callee_may_skip(self, value: SourceValue, depth: int) -> bool:
        for _, callee in alternatives(value):
            if isinstance(callee, Class):
                callee = self._names.member(callee, "__init__")
            if isinstance(callee, Native) or (isinstance(callee, Function) and self.function_may_skip(callee, depth)):
                return True
        return False

    def _local_imports(self, function: Function | None) -> dict[str, SourceValue]:
        if function is None:
            return {}
        if function.node not in self._imports:
            frame = Frame(function.scope.file, function.scope)
            self._imports[function.node] = frame.variables
            if _IMPORT.search(self._names.files.source(frame.file).of(function.node)):
                with self._names.new_run():
                    body = self._names.body(function)
                    nodes = (node for each in (body if isinstance(body, list) else ()) for node in ast.walk(each))
                    self._names.execute([n for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)], frame)
        return self._imports[function.node]

    def _peek(self, chain: Chain, frame: Frame) -> SourceValue:
        """What a dotted name stands for, if that can be had without loading anything but test code."""
        names = self._names
        if chain[0] == "super":
            owner, receiver = (frame.function.owner, frame.function.receiver) if frame.function else (None, None)
            value: SourceValue = Instance(receiver.of if isinstance(receiver, Instance) else owner, after=owner)
        else:
            value = self._local_imports(frame.function).get(chain[0]) or names.stored(chain[0], frame)[0]
        for place, name in enumerate((*chain[1:], ""), 1):
            file = _origin(value)
            if file and not names.files.supports_tests(file) and "test" not in ".".join(chain[place - 1 : -1]):
                return MISSING
            if isinstance(value, Lazy) and (file or not value.compute):  # or a fixture that has been set up
                value = names.force(value)
            if name:
                if not isinstance(value, Module | Class | Instance):
                    return MISSING
                with names.new_run():
                    value = names.attribute(value, name, frame)
        return value


def _origin(value: SourceValue) -> Parts | None:
    """The file that an imported value comes from."""
    return value.origin if isinstance(value, Lazy) else value.file if isinstance(value, Module) else None


def _is_from_outside(value: SourceValue) -> bool:
    return isinstance(value, Lazy) and value.is_import


@lru_cache(maxsize=4096)
def _callees(text: str) -> tuple[Chain, ...] | None:
    """The dotted names that this source calls or raises. None if one of them plainly skips."""
    chains = {
        tuple(re.sub(r"\(.*\)", "", called or raised).split(".")): None for called, raised in _CALLEE.findall(text)
    }
    if any(_SKIPPING.search(name) for chain in chains for name in chain[-2:]):
        return None
    return tuple(chain for chain in chains if chain[0])
