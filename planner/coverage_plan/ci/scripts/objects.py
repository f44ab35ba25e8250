"""A script's functions, classes and modules, and the calls of them."""

import ast
import posixpath
import re
import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.checkout import parents
from coverage_plan.ci.scripts import library
from coverage_plan.ci.scripts.expressions import ON_YIELD
from coverage_plan.ci.scripts.statements import Leave, Statements
from coverage_plan.ci.scripts.values import (
    UNKNOWN,
    Class,
    Function,
    GivenUp,
    Instance,
    Manager,
    Outside,
    Raised,
    Scope,
    Stream,
    first_gap,
    is_unknown,
    yields,
)
from coverage_plan.ci.tools.python_source import last_name, parse_python
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.evidence.source.syntax import FunctionNode

_MOST_DEPTH = 25
_KINDS = {kind: kind for kind in ("property", "staticmethod", "classmethod")}
_KINDS |= {"cached_property": "property", "contextmanager": "stepwise", "asynccontextmanager": "stepwise"}
# Python calls these unasked, where they would be passed over here.
_HOOKS = [f"__{name}__" for name in ("bool", "len", "eq", "new", "getattr", "setattr", "setitem", "get", "iadd")]
_CHANGE_NOTHING = {"wraps", "dataclass", "unique", "abstractmethod", "final", "override"}
_KEYS = (str, int, PurePosixPath, Instance, Class)  # that a cache is kept for
_SERVES_CI = re.compile(r"(?i)test|script|tool|(?<![a-z])ci(?![a-z])|^\.")  # the product is too much to read
_PATH = "<path>"  # of a module, kept among its variables


class Objects(Statements):
    modules: dict[str, Instance]
    uncalled: set[ast.AST]  # the functions that only a decorator may call

    def main(self, path: str, text: str) -> None:
        self.modules, self.uncalled = {}, set()
        try:
            self.load(path, "__main__", text)
        finally:
            self.is_whole &= not self.uncalled

    def load(self, path: str, name: str, text: str = "") -> Instance:
        if path not in self.modules:
            self.modules[path] = Instance({"__name__": name, "__file__": in_workspace(path), _PATH: path})
            tree = parse_python(text or self.checkout.read(path) or "")
            if tree is None:
                raise GivenUp(f"{path} cannot be parsed")
            self.files_read |= {} if text else {path: None}
            with self._within(path):
                self.block(tree.body, ChainMap(self.modules[path].attributes))
        return self.modules[path]

    def import_names(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self._module(alias.name, 0)  # which may register suites as it is loaded
                scope[alias.asname or name] = self._module(name, 0)
                continue
            module = self._module(node.module or "", node.level)
            if alias.name == "*":
                names = getattr(module, "attributes", {})
                scope.update({name: value for name, value in names.items() if name[0].isalpha()})
            else:
                scope[alias.asname or alias.name] = self.attribute(module, alias.name)

    def _module(self, name: str, level: int) -> Any:
        stem = name.replace(".", "/")
        folders = parents(self.path)[level - 1 : level] if level else [*parents(self.path), self.command.folder or ""]
        if not level and name.partition(".")[0] in library.MODULES:
            return Outside(name)
        found = self._module_at([posixpath.join(folder, stem).rstrip("/") for folder in folders], name)
        elsewhere = self.workspace.find_module(self.command.cwd, name) if found is None and not level else []
        if found is None and len(elsewhere) == 1:  # through PYTHONPATH, or installed
            found = self._module_at([elsewhere[0].removesuffix(".py")], name)
        if not (found or elsewhere or level or name.partition(".")[0] in sys.stdlib_module_names):
            self.may_raise("ModuleNotFoundError", name)
        return found or Outside(name, is_own=bool(elsewhere or level))

    def _module_at(self, stems: Sequence[str], name: str) -> Any:
        for stem in stems:
            path = next((each for each in (f"{stem}.py", f"{stem}/__init__.py") if each in self.checkout.files), None)
            is_beside = posixpath.dirname(stem) == posixpath.dirname(self.path) and path == f"{stem}.py"
            if path:
                return self.load(path, name) if is_beside or _SERVES_CI.search(path) else Outside(name, is_own=True)
            if self.checkout.glob(f"{stem}/*.py") or (self.checkout.is_folder(stem) and _SERVES_CI.search(stem)):
                return Instance({_PATH: f"{stem}/__init__.py"})
        return None

    def define(self, node: FunctionNode | ast.ClassDef, scope: Scope) -> None:
        made: Any = self._class(node, scope) if isinstance(node, ast.ClassDef) else self.function(node, scope)
        for decorator in reversed(node.decorator_list):
            name = last_name(decorator)
            if name in ("cache", "lru_cache") and isinstance(made, Function):
                made = replace(made, results={})
            elif name in _KINDS and isinstance(made, Function) and not made.kind:
                made = replace(made, kind=_KINDS[name], results={} if name == "cached_property" else made.results)
            elif name in (*_KINDS, "setter"):
                raise GivenUp(f"the decorator {name}")
            elif name not in _CHANGE_NOTHING:
                made = self._decorated(self.value(decorator, scope), made)
        scope[node.name] = made

    def _decorated(self, decorator: Any, made: Any) -> Any:
        """One that is not read may call the function with any arguments, when the script calls it or later."""
        if not isinstance(decorator, str):
            return self.call(decorator, [made], {})
        self.may_start_more = True
        if not isinstance(made, Function):
            return made
        if made.scope["__name__"] == "__main__":
            self.uncalled.add(made.node)
        return replace(made, defaults={})

    def _class(self, node: ast.ClassDef, scope: Scope) -> Class:
        annotated = (each for each in node.body if isinstance(each, ast.AnnAssign))
        fields = [last_name(each.target) for each in annotated if "ClassVar" not in ast.unparse(each.annotation)]
        made = Class(node.name, [self.value(base, scope) for base in node.bases], {}, fields)
        if made.has("__init_subclass__") or any(isinstance(self.value(k.value, scope), Class) for k in node.keywords):
            raise GivenUp("a class that is told of its subclasses")
        around = scope.new_child({"__class__": made})
        self.block(node.body, around.new_child(made.attributes))
        for name, value in made.attributes.items():
            if isinstance(value, Function):
                if value.scope.maps[0] is made.attributes:  # a method does not see the names of its class
                    made.attributes[name] = replace(value, scope=around)
            elif any(base.endswith("Enum") for base in made.names()[1:]):
                made.attributes[name] = _new_member(made, name, value)
        return made

    def attribute(self, subject: Any, name: str) -> Any:
        if not isinstance(subject, Instance | Class):
            return library.attribute(self, subject, name)
        if isinstance(subject, Instance) and name in subject.attributes:
            return subject.attributes[name]
        if name == "__dict__":
            return subject.attributes
        of = subject if isinstance(subject, Class) else subject.of
        if of is None:
            folder, _, file = subject.attributes.get(_PATH, "").rpartition("/")
            inner = self._module_at([posixpath.join(folder, name)], name) if file == "__init__.py" else None
            return inner or Outside(f".{name}", is_own=bool(file))
        return self.member(subject, of.lineage(), name)

    def member(self, subject: Instance | Class, lineage: Sequence[Any], name: str) -> Any:
        for owner in (each for each in lineage if isinstance(each, Class) and name in each.attributes):
            found = owner.attributes[name]
            if not isinstance(found, Function) or found.kind == "staticmethod":
                return found
            if found.kind == "classmethod":
                return replace(found, receiver=(subject if isinstance(subject, Class) else subject.of,))
            bound = found if isinstance(subject, Class) else replace(found, receiver=(subject,))
            return self.call(bound, [], {}) if found.kind == "property" else bound
        if name == "__subclasses__":
            raise GivenUp(name)
        bases = [each for each in lineage if isinstance(each, Outside)]
        known = (library.inherited(self, subject, base.path, name) for base in bases)
        calls_back = any(base.is_own or name in ("start", "run", "main") for base in bases)  # as a thread does
        return next(filter(None, known), None) or Outside(f".{name}", is_own=calls_back)

    def call(self, callee: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        self.spend(2)
        if len(self.calls) > _MOST_DEPTH:
            raise GivenUp("its calls go too deep")
        if isinstance(callee, Function):
            return self._enter(callee, [*callee.receiver, *arguments], dict(keywords))
        if isinstance(callee, Class):
            return self._instance(callee, arguments, keywords)
        if isinstance(callee, Instance):
            return self.call(self.attribute(callee, "__call__"), arguments, keywords)
        if isinstance(callee, Outside) and callee.path == "super" and isinstance(arguments[0], Class):
            return self._super(*arguments)
        return library.call(self, callee, arguments, keywords)

    def _super(self, below: Class, subject: Any) -> Instance:
        lineage = ((subject.of if isinstance(subject, Instance) else subject) or below).lineage()
        above = lineage[lineage.index(below) + 1 :]
        members = (each for owner in above if isinstance(owner, Class) for each in owner.attributes.items())
        methods = [name for name, value in members if isinstance(value, Function) and value.kind != "property"]
        return Instance({name: self.member(subject, above, name) for name in methods})

    def _enter(self, function: Function, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        self.uncalled.discard(function.node)
        scope = function.scope.new_child(_parameters(function, arguments, keywords))
        if function.kind == "stepwise":
            return Manager(lambda body: self._run(function, scope.new_child({ON_YIELD: self._from_here(body)})))
        if yields(function.node):
            return self._generated(function, scope)
        given = tuple(scope.maps[0].values())
        if function.results is None or not all(isinstance(each, _KEYS) for each in given) or first_gap(given):
            return self._run(function, scope)
        key = tuple(id(each) if isinstance(each, Instance) else each for each in given)
        if key not in function.results:
            function.results[key] = given, self._run(function, scope)  # with what keeps the ids in use
        return function.results[key][1]

    def _from_here(self, body: Callable[[Any], None]) -> Callable[[Any], None]:
        """The body stays in its own file, wherever the generator is written."""
        home = self.path

        def moved(value: Any) -> None:
            with self._within(home):
                body(value)

        return moved

    @contextmanager
    def _within(self, path: str) -> Iterator[None]:
        before, self.path = self.path, path
        try:
            yield
        finally:
            self.path = before

    def _run(self, function: Function, scope: Scope) -> Any:
        with self._within(scope[_PATH]):
            try:
                if isinstance(function.node, ast.Lambda):
                    return self.value(function.node.body, scope)
                self.block(function.node.body, scope)
            except Leave as leave:
                return leave.value
        return None

    def _generated(self, function: Function, scope: Scope) -> Stream:
        """A generator is run to its end at once, so what it yields is kept as it was at the time."""
        pairs, surroundings = list[tuple[Any, Any]](), (self.command.cwd, dict(self.environment))

        def keep(value: Any) -> None:
            if surroundings != (self.command.cwd, self.environment):
                raise GivenUp("a generator changes the process for its caller")
            pairs.append((value, self.pay_for(value.copy()) if isinstance(value, list | set | dict) else value))

        scope[ON_YIELD] = keep
        self._run(function, scope)
        return Stream(now if now is then or self.contents(now) == self.contents(then) else then for now, then in pairs)

    def _instance(self, of: Class, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if of.members:
            if isinstance(arguments[0], str) and "⟦" in arguments[0]:
                return arguments[0]
            found = [each for each in of.members if arguments[0] in (each, each.attributes["value"])]
            if not found:
                raise Raised(["ValueError"], is_written=False)
            return found[0]
        if any(map(of.has, _HOOKS)):
            raise GivenUp("a class with special methods")
        made, classes = Instance(of=of), [each for each in of.lineage() if isinstance(each, Class)]
        fields = list(dict.fromkeys(name for each in reversed(classes) for name in each.fields))
        if of.has("__init__") or not fields:
            self.call(self.attribute(made, "__init__"), arguments, keywords)
            return made
        given = dict(zip(fields, arguments, strict=False)) | keywords
        for name in fields:
            value = given[name] if name in given else self.attribute(made, name)
            factory = value.attributes.get(library.FACTORY) if isinstance(value, Instance) else None
            made.attributes[name] = self.call(factory, [], {}) if factory else value
        made.identity = made.attributes
        made.items = list(made.attributes.values()) if "NamedTuple" in of.names() else None
        self.call(self.attribute(made, "__post_init__"), [], {})
        return made


def _parameters(function: Function, arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    declared = function.node.args
    positional = [each.arg for each in declared.posonlyargs + declared.args]
    names = dict(zip(positional, arguments, strict=False))
    defaults = {} if any(map(is_unknown, keywords)) else function.defaults  # `**unknown` may set any of them
    for name in (*positional[len(arguments) :], *(each.arg for each in declared.kwonlyargs)):
        names[name] = keywords.pop(name, defaults.get(name, UNKNOWN))
    names |= {declared.vararg.arg: tuple(arguments[len(positional) :])} if declared.vararg else {}
    return names | ({declared.kwarg.arg: keywords} if declared.kwarg else {})


def _new_member(enumeration: Class, name: str, value: Any) -> Instance:
    bases = enumeration.names()
    if value == Outside("auto"):
        value = name.lower() if "StrEnum" in bases else len(enumeration.members) + 1
    identity = None if {"str", "StrEnum", "IntEnum"}.isdisjoint(bases) else value
    enumeration.members.append(Instance({"name": name, "value": value}, enumeration, identity=identity))
    return enumeration.members[-1]
