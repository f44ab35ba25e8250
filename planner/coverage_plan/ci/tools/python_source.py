"""The commands that a Python program starts, worked out from its syntax tree. Nothing is imported or run.

Both ways of an `if` are taken, unless the program's command line decides it.
"""

import ast
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from coverage_plan.ci.tools.mentions import TEST_COMMAND
from coverage_plan.ci.tools.python_options import Given, truth_of
from coverage_plan.ci.tools.python_searches import SEARCHES, Searches
from coverage_plan.ci.tools.python_values import MOST_ITEMS, combined, result_of, texts, word_lists
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Either, either, gap, has_gap, joined
from coverage_plan.ci.workspace import absolute, in_workspace
from coverage_plan.evidence.source.syntax import FunctionNode, parse

Names = dict[str, Any]
Node = TypeVar("Node", bound=ast.AST)

_OFTEN = 50
_STARTS_A_PROCESS = {"run", "call", "check_call", "check_output", "Popen", "system", "exec", "run_always", "execvp"}
_RUN_NO_PROCESS = ("asyncio", "app", "runner", "containers")
_IS_A_HELPER = re.compile(r"run|exec|cmd|command|shell|^sh$")  # from a module that is not read


@lru_cache(maxsize=256)
def parse_python(text: str) -> ast.Module | None:
    try:
        return parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def last_name(node: ast.expr) -> str:
    """`run` for `subprocess.run` and for `subprocess.run(...)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=256)
def _calls_in(function: FunctionNode) -> frozenset[str]:
    return frozenset(last_name(node) for node in ast.walk(function) if isinstance(node, ast.Call))


@lru_cache(maxsize=64)
def nodes_in(tree: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(tree))


class Program:
    """Subclasses add what their framework's calls mean."""

    def __init__(self, command: Command, path: str, tree: ast.Module) -> None:
        self.command, self.path, self.tree = command, path, tree
        self.functions = {node.name: node for node in nodes_in(tree) if isinstance(node, FunctionNode)}
        self.globals: Names = {"__file__": in_workspace(path)}
        self._homes: dict[FunctionNode, str] = {}  # of the functions from other modules
        self.modules = {path: tree}  # with those beside it that it imports
        self.entered: Counter[FunctionNode] = Counter()  # not by name: many classes may have a `run`
        self._active: list[str] = []
        self.options: dict[str, Given] = {}
        self.is_taken: dict[ast.AST, bool] = {}  # of what lies under an `if`
        self.keys_asked: dict[ast.AST, set[str | None]] = {}  # by use of a table; None for any key
        self.searches = Searches()

    def start(self, command: Command, script: str | None = None) -> None:
        """The program starts these words, or else this shell script."""
        command.run(command.words) if script is None else command.shell(script)

    def framework_call(self, name: str, node: ast.Call, arguments: list[Any], keywords: Names) -> bool:
        """Whether the call was one of the framework's, and has been dealt with."""
        return False

    def call(self, function: FunctionNode, arguments: Sequence[Any] = (), keywords: Names | None = None) -> Any:
        if function.name in self._active or len(self._active) > 8 or self._is_idle(function):
            return gap(function.name)
        self.entered[function] += 1
        parameters = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
        defaults = [self.value(node, self.globals) for node in function.args.defaults]
        names = self.globals | {name: gap(name) for name in parameters}
        names |= dict(zip(reversed(parameters), reversed(defaults), strict=False))
        if "option" in map(last_name, function.decorator_list):  # click's
            names |= {name: self.options[name] for name in parameters if name in self.options}
        names |= dict(zip(parameters, arguments, strict=False)) | (keywords or {})
        if function.args.vararg:
            names[function.args.vararg.arg] = list(arguments[len(parameters) :])
        names["return"] = Either(())
        self._active.append(function.name)
        before, self.path = self.path, self._homes.get(function, self.path)
        self.block(function.body, names)
        self.path = before
        self._active.pop()
        return names["return"] if names["return"] != Either(()) else gap(function.name)

    def _is_idle(self, function: FunctionNode) -> bool:
        """A helper that is called over and over, and starts nothing itself, is not worth following each time."""
        return self.entered[function] > _OFTEN and _STARTS_A_PROCESS.isdisjoint(_calls_in(function))

    def block(self, statements: Sequence[ast.stmt], names: Names) -> None:
        for node in statements:
            self.command.trace.spend()
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                value = self.value(node.value, names)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._assign(target, value, names)
            elif isinstance(node, ast.AugAssign):
                self._assign(node.target, self.value(ast.BinOp(node.target, node.op, node.value), names), names)
            elif isinstance(node, ast.ImportFrom):
                self._import(node, names)
            elif isinstance(node, ast.Expr):
                self.value(node.value, names)
            elif isinstance(node, ast.Return) and node.value:
                names["return"] = either([names.get("return", Either(())), self.value(node.value, names)])
            elif isinstance(node, ast.If):
                self._if(node, names)
            elif isinstance(node, ast.Match):
                self.value(node.subject, names)
                self._branches([case.body for case in node.cases], names)
            elif isinstance(node, ast.For | ast.AsyncFor):
                for item in self._items(self.value(node.iter, names)):
                    self._assign(node.target, item, names)
                    self.block(node.body, names)
            elif not isinstance(node, FunctionNode | ast.ClassDef):
                for item in getattr(node, "items", ()):
                    self.value(item.context_expr, names)
                self.block([*getattr(node, "body", ()), *getattr(node, "finalbody", ())], names)

    def _import(self, node: ast.ImportFrom, names: Names) -> None:
        """Only a module beside the program is read. Its names join the program's own."""
        trace, folder = self.command.trace, posixpath.dirname(self.path)
        path = posixpath.join(folder, f"{(node.module or '').rpartition('.')[2]}.py")
        tree = (
            parse_python(trace.read(path) or "") if path in trace.checkout.files and path not in self.modules else None
        )
        if tree:
            self.modules[path] = tree
            functions = {each.name: each for each in tree.body if isinstance(each, FunctionNode)}
            self._homes |= dict.fromkeys(functions.values(), path)
            self.functions = functions | self.functions
            theirs = {"__file__": in_workspace(path)}
            self.block([each for each in tree.body if isinstance(each, ast.Assign | ast.AnnAssign)], theirs)
            for scope in (names, self.globals):
                scope.update(theirs | scope)

    def _if(self, node: ast.If, names: Names) -> None:
        self._branches(self._ways(node.test, node.body, node.orelse, names), names)

    def _ways(self, test: ast.expr, body: list[Node], otherwise: list[Node], names: Names) -> list[list[Node]]:
        """Those of the two that may be taken."""
        self.value(test, names)
        truth = truth_of(test, partial(self.value, names=names)) if self.options else None
        ways = ((body, truth is not False), (otherwise, truth is not True))
        self.is_taken |= {each: may or self.is_taken.get(each, False) for way, may in ways for each in way}
        return [way for way, may in ways if may]

    def _branches(self, bodies: Sequence[Sequence[ast.stmt]], names: Names) -> None:
        ends = [dict(names) for _ in bodies]
        for body, end in zip(bodies, ends, strict=True):
            self.block(body, end)
        for name in {name for end in ends for name in end if end[name] is not names.get(name)}:
            names[name] = either([end[name] for end in ends if name in end])

    def _assign(self, target: ast.expr, value: Any, names: Names) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, list) and len(value) == len(target.elts)
            for position, inner in enumerate(target.elts):
                self._assign(inner, value[position] if fits else gap(last_name(inner)), names)

    def _items(self, value: Any) -> list[Any]:
        if isinstance(value, Either):
            return [item for each in value.values for item in self._items(each)]
        return list(value) if isinstance(value, list | dict) else [value if has_gap(str(value)) else gap("item")]

    def value(self, node: ast.expr, names: Names) -> Any:
        self.command.trace.spend()
        if isinstance(node, ast.Constant):
            return str(node.value)
        if isinstance(node, ast.Name):
            return names.get(node.id, gap(node.id))
        if isinstance(node, ast.JoinedStr):
            return either(joined([texts(self.value(part, names)) for part in node.values]))
        if isinstance(node, ast.FormattedValue | ast.Starred | ast.Await | ast.NamedExpr):
            return self.value(node.value, names)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return self._sequence(node.elts, names)
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            return {texts(self.value(key, names))[0]: self.value(value, names) for key, value in pairs if key}
        if isinstance(node, ast.IfExp):
            return either(
                [self.value(way[0], names) for way in self._ways(node.test, [node.body], [node.orelse], names)]
            )
        if isinstance(node, ast.BoolOp):
            *earlier, last = (self.value(each, names) for each in node.values)
            given = [value for value in earlier if value not in ([], "", "None")]
            return given[0] if given and isinstance(given[0], list) else either([*given, last])
        if isinstance(node, ast.BinOp):
            return combined(self.value(node.left, names), node.op, self.value(node.right, names))
        if isinstance(node, ast.Subscript):
            return self._subscript(node, names)
        if isinstance(node, ast.Attribute):
            return self.attribute(node, self.value(node.value, names))
        if isinstance(node, ast.Call):
            return self._called(node, names)
        if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp) and len(node.generators) == 1:
            return self._comprehension(node.elt, node.generators[0], dict(names))
        for inner in ast.iter_child_nodes(node):
            if isinstance(inner, ast.Call):
                self.value(inner, names)
        return gap("list" if isinstance(node, ast.ListComp | ast.GeneratorExp) else "value")

    def _comprehension(self, element: ast.expr, loop: ast.comprehension, names: Names) -> Any:
        """Its conditions are taken to keep every item."""
        source, items = self.value(loop.iter, names), []
        for item in self._items(source):
            self._assign(loop.target, item, names)
            items.append(self.value(element, names))
        return items if isinstance(source, list) else gap("list")

    def attribute(self, node: ast.Attribute, subject: Any) -> Any:
        if node.attr in self.options and subject in (gap("parse_args"), gap("args")):
            return self.options[node.attr]
        if node.attr == "parent":
            return either([posixpath.dirname(text) or text for text in texts(subject)])
        return "python" if node.attr == "executable" else gap(node.attr)

    def _sequence(self, nodes: Sequence[ast.expr], names: Names) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            value = self.value(node, names)
            items += value if isinstance(node, ast.Starred) and isinstance(value, list) else [value]
        return items if len(items) <= MOST_ITEMS else [gap("list")]

    def _subscript(self, node: ast.Subscript, names: Names) -> Any:
        key = texts(self.value(node.slice, names))[0]
        self.keys_asked.setdefault(node.value, set()).add(key if isinstance(key, Given) else None)
        if last_name(node.value) == "environ":
            return either(self.command.env.get(key, (gap(key),)))
        if isinstance(node.value, ast.Attribute) and node.value.attr == "parents" and len(key) == 1 and key.isdigit():
            return absolute(texts(self.value(node.value.value, names))[0], "../" * (int(key) + 1))
        subject = self.value(node.value, names)
        if isinstance(subject, dict) and subject:
            return subject.get(key) or either(list(subject.values()))
        return (
            subject if isinstance(subject, list) and isinstance(node.slice, ast.Slice) else gap(last_name(node.value))
        )

    def _called(self, node: ast.Call, names: Names) -> Any:
        name, arguments = last_name(node), self._sequence(node.args, names)
        keywords: Names = {}
        for each in node.keywords:
            value = self.value(each.value, names)
            keywords |= {each.arg: value} if each.arg else value if isinstance(value, dict) else {}
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        subject = self.value(owner, names) if owner else None
        first = arguments[0] if arguments else keywords.get("args", gap(name))
        if self.framework_call(name, node, arguments, keywords):
            return gap(name)
        if name in self.functions and (owner is None or last_name(owner) == "self"):
            return self.call(self.functions[name], arguments, keywords)
        if name == "main" and owner and last_name(owner) == "pytest":
            self.process(node, ["pytest", *arguments[:1]], keywords)
        elif name in SEARCHES:
            is_method = owner is not None and last_name(owner) not in ("os", "glob") and name != "discover"
            return self.searches.result(self.command, node, name, [subject] * is_method + arguments)
        elif name in _STARTS_A_PROCESS and not (owner and last_name(owner) in _RUN_NO_PROCESS):
            self.process(node, arguments if len(arguments) > 1 else first, keywords)
        elif owner is None and _IS_A_HELPER.search(name) and TEST_COMMAND.search(" ".join(word_lists(first)[0])):
            self.process(node, first, keywords)
        elif name in ("chdir", "cd"):
            self.command = self.command.moved_to(texts(first)[0])
        elif name in ("append", "extend", "insert") and isinstance(owner, ast.Name) and arguments:
            names[owner.id] = combined(subject, ast.Add(), arguments[-1] if name == "extend" else arguments[-1:])
        elif name == "getenv" or (name == "get" and owner and last_name(owner) == "environ"):
            return either(self.command.env.get(texts(first)[0]) or arguments[1:] or [gap(texts(first)[0])])
        return result_of(name, subject, first, arguments)

    def process(self, node: ast.Call, value: Any, keywords: Names) -> None:
        command = self.command.at(self.path, node.lineno).moved_to(texts(keywords.get("cwd", "."))[0])
        if isinstance(env := keywords.get("env"), dict):
            command = replace(command, env={**command.env, **{name: texts(each) for name, each in env.items()}})
        for words in word_lists(value):
            self.start(replace(command, words=words), words[0] if len(words) == 1 else None)
