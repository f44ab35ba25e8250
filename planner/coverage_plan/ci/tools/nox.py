"""nox: the sessions that a command picks."""

import ast
import posixpath
import re
from dataclasses import replace
from typing import Any

from coverage_plan.ci.scripts.effects import carry_out
from coverage_plan.ci.scripts.reading import read_script
from coverage_plan.ci.tools.nox_stand_in import as_a_script
from coverage_plan.ci.tools.python_source import Names, Program, last_name, parse_python
from coverage_plan.ci.tools.python_values import texts, word_lists
from coverage_plan.ci.tools.short_options import unbundled
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import either, gap, has_gap, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.evidence.source.syntax import FunctionNode
from coverage_plan.wildcards import matches

_PICKS_BY_NAME = ("-s", "-e", "--session", "--sessions")


def nox(command: Command) -> Output:
    words = unbundled(command.arguments, "rRvx")
    own, extra = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    given: dict[str, list[str]] = {}
    values: list[str] = []
    for word in own:
        if word.startswith("-"):
            name, equals, value = word.partition("=")
            values = given.setdefault(name, [])
            values += [value] if equals else []
        else:
            values.append(word)
    if given.keys() & {"-l", "--list", "--list-sessions", "--version", "--install-only"}:
        return Output((gap("sessions"),))
    path = next(iter(command.find_file([*given.get("-f", ()), *given.get("--noxfile", ()), "noxfile.py"][0])), "")
    tree = parse_python(command.trace.read(path) or "") if path else None
    if tree is None:
        command.cannot_follow("its noxfile is missing or cannot be parsed")
        return Output()
    names = [name for option in _PICKS_BY_NAME for name in given.get(option, ())]
    names = names or [name for name in (command.setting("NOXSESSION") or "").split(",") if name]
    tags = [*given.get("-t", ()), *given.get("--tags", ())]
    names = names or ["*"] * bool(given.keys() & {"-k", "--keywords"} or any(map(has_gap, tags)))
    inside = command.moved_to(in_workspace(posixpath.dirname(path)))

    def estimate() -> None:
        noxfile = _Noxfile(inside, path, tree, extra)
        for name in names or (["*"] if tags else noxfile.default_sessions()):
            if not noxfile.run_sessions(name):
                command.cannot_follow(f"no session of {path} is plainly called {name}")

    patterns = ("|".join(".*".join(map(re.escape, each.split("*"))) for each in _patterns(name)) for name in names)
    start = replace(inside, words=(path, "\n".join(patterns), " ".join(tags), *extra))
    reading = command.trace.trusts_conditions and read_script(start, path, as_a_script(command.trace.read(path) or ""))
    if not reading:
        estimate()
        return Output()
    return carry_out(command, replace(reading, started=[each.at(path) for each in reading.started]), False, estimate)


def _patterns(wanted: str) -> list[str]:
    """`tests-3.12(gpu=True)` picks the session `tests`, with all of its parameters."""
    pattern = re.sub(r"\*+", "*", without_gaps(wanted.partition("(")[0].strip(), "*"))
    return [pattern, re.sub(r"-(\*|(pypy)?[\d.]+t?)$", "", pattern)]


class _Noxfile(Program):
    """A rougher reading, for one that cannot be worked out."""

    def __init__(self, command: Command, path: str, tree: ast.Module, posargs: list[str]) -> None:
        super().__init__(command, path, tree)
        self.posargs, self.home = posargs, command
        self.block(tree.body, self.globals)

    def default_sessions(self) -> list[str]:
        uses = [node for node in self.tree.body if "options.sessions" in ast.unparse(node)]
        for node in uses if len(uses) == 1 else ():
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).endswith("options.sessions"):
                return list(word_lists(self.value(node.value, self.globals))[0])
        return ["*"]

    def run_sessions(self, wanted: str) -> bool:
        patterns = _patterns(wanted)
        sessions = [each for each in self.functions.values() if any(matches(p, self._name(each)) for p in patterns)]
        for function in (sessions := [each for each in sessions if self._name(each)]):
            self.command = self.home
            self.call(function, keywords=self._parameters(function))
        return bool(sessions)

    def _name(self, function: FunctionNode) -> str:
        for decorator in (each for each in function.decorator_list if last_name(each) == "session"):
            given = [each.value for each in getattr(decorator, "keywords", ()) if each.arg == "name"]
            return texts(self.value(given[0], self.globals))[0] if given else function.name
        return ""

    def _parameters(self, function: FunctionNode) -> Names:
        found: Names = {}
        for decorator in function.decorator_list:
            if isinstance(decorator, ast.Call) and last_name(decorator) == "parametrize" and len(decorator.args) > 1:
                name, values = (self.value(each, self.globals) for each in decorator.args[:2])
                if isinstance(name, str) and name.isidentifier() and isinstance(values, list) and values:
                    found[name] = either(values)
        return found

    def attribute(self, node: ast.Attribute, subject: Any) -> Any:
        return self.posargs if node.attr == "posargs" else super().attribute(node, subject)

    def framework_call(self, name: str, node: ast.Call, arguments: list[Any], keywords: Names) -> bool:
        if name in ("install", "conda_install"):
            self.process(node, ["pip", "install", *arguments], {})
        elif name == "notify" and arguments and self.functions.get(texts(arguments[0])[0]) not in self.entered:
            self.run_sessions(texts(arguments[0])[0])
        return name in ("install", "conda_install", "notify")
