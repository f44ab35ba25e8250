"""just: the recipes that a command picks, with their modules, variables and parameters."""

import posixpath
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coverage_plan.ci.tools.just_expressions import Expression, tokens_of
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import Choices, combinations, gap, with_values, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.wildcards import matches

_NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_WITH_VALUE = "-f --justfile -d --working-directory --shell --shell-arg --color --dotenv-path -E --dotenv-filename"
_RUN_NOTHING = ("-l", "--list", "--summary", "--version", "--fmt", "--evaluate", "-n", "--dry-run", "--show", "--dump")
_BODY = re.compile(r"(?:[ \t].*\n|\r?\n)*")
_MOST_DEPTH = 8


@dataclass
class _Recipe:
    path: str
    line: int
    attributes: list[str]  # as tokens, like the header
    header: list[str]
    body: str


def just(command: Command) -> Output:
    words = list(command.arguments)
    while "--set" in words[:-2]:
        at = words.index("--set")
        words[at : at + 3] = [f"{words[at + 1]}={words[at + 2]}"]
    line, given = read_options(words, _WITH_VALUE, stop=True), dict[str, Choices]()
    words = [*line.operands, *line.after_dashes]
    while words and (found := re.fullmatch(r"([\w-]+)=(.*)", words[0], re.DOTALL)):
        given[found[1]] = (found[2],)
        line = read_options([*(f"{k}={v}" for k, v in line.options), *words[1:]], _WITH_VALUE, stop=True)
        words = list(line.operands)
    if line.has(*_RUN_NOTHING):
        return Output()
    folder, _, first = words[0].rpartition("/") if words else ("", "", "")
    words[:1] = first.split("::") if first else []
    named = next(iter(command.find_file(line.last("-f", "--justfile") or "")), None)
    path = named or command.trace.checkout.nearest(command.moved_to(folder or ".").folder or "", *_NAMES) or ""
    justfile = _Justfile(command, path, given, line.last("-d", "--working-directory"))
    words = justfile.run_all(words)
    if any("test" in word for word in words[:2]):
        command.cannot_follow(f"no plain recipe is called {words[0]}")
    elif words and path:
        command.may_run_tests(f"no plain recipe is called {words[0]}")
    return Output()


class _Justfile:
    def __init__(self, caller: Command, path: str, given: dict[str, Choices], folder: str | None = None) -> None:
        self.caller, home = caller, in_workspace(posixpath.dirname(path))
        self.command = caller.moved_to(folder or home)
        self.recipes: dict[str, list[_Recipe]] = {}  # one for each platform
        self.definitions: dict[str, list[str]] = {}
        self.settings: dict[str, list[str]] = {}
        self.modules: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.exported: list[str] = []
        self.values = given | dict.fromkeys(("justfile_dir()", "source_dir()", "module_dir()"), (home,))
        self.values |= {"invocation_dir()": (caller.cwd,), "justfile()": (in_workspace(path),)}
        self._done: set[object] = set()
        paths = [path]
        for each in paths:  # grows
            paths += [found for found in dict.fromkeys(self._read(each)) if found not in paths]
        self.command = self.command.moved_to(self._value(self.settings.get("working-directory", ["'.'"]), {})[0])

    def _read(self, path: str) -> Iterator[str]:
        """Gives the files that it imports."""
        text, attributes = (self.caller.trace.read(path) or "") + "\n", list[str]()
        beside, position, line = self.caller.moved_to(in_workspace(posixpath.dirname(path))), 0, 1
        while position < len(text):
            tokens, end = _statement(text, position)
            self.caller.trace.spend(1 + len(tokens) // 20)
            first, name, *rest = [*(each for each in tokens if each != "?"), "", ""]
            if ":=" in tokens:
                self.exported += [name] * (first == "export")
                at = tokens.index(":=")
                (self.settings if first == "set" else self.definitions)[tokens[at - 1]] = tokens[at + 1 :]
                self.aliases |= {name: tokens[-1]} if first == "alias" else {}
            elif first == "[":
                attributes += tokens
            elif ":" in tokens:
                body = next(_BODY.finditer(text, end))[0]
                name, *header = tokens[first == "@" :]
                self.recipes.setdefault(name, []).append(_Recipe(path, line + 1, attributes, header, body))
                end, attributes = end + len(body), []
            elif first == "set":
                self.settings[name] = ["true"]
            elif first == "import":
                yield from beside.find_file(name.strip("'\""))[:1]
            elif first == "mod":
                place = rest[0].strip("'\"") or name
                names = (place, f"{place}.just", *(f"{place}/{each}" for each in ("mod.just", *_NAMES)))
                self.modules[name] = next((found for each in names for found in beside.find_file(each)), "")
            position, line = end, line + text.count("\n", position, end)

    def _lookup(self, name: str) -> Choices:
        if name not in self.values:
            self.values[name] = (gap(name),)  # until it is known, in case it rests on itself
            if name in self.definitions:
                self.values[name] = self._value(self.definitions[name], {})
        return self.values[name]

    def _expression(self, tokens: Sequence[str], own: dict[str, Choices]) -> Expression:
        return Expression(self.command, tokens, lambda name: own.get(name) or self._lookup(name))

    def _value(self, tokens: Sequence[str], own: dict[str, Choices]) -> Choices:
        return self._expression(tokens, own).value()

    def _is_on(self, setting: str, recipe: _Recipe) -> bool:
        return self.settings.get(setting) == ["true"] or setting in recipe.attributes

    def run_all(self, words: list[str], depth: int = 0) -> list[str]:
        """Returns the words from the first that names no recipe."""
        marked = [name for name, each in self.recipes.items() if "default" in each[0].attributes]
        words = words or (marked or list(self.recipes))[:1]
        while words and depth < _MOST_DEPTH:
            first, *rest = [*self.aliases.get(words[0], words[0]).split("::"), *words[1:]]
            if first in self.modules:
                return _Justfile(self.caller, self.modules[first], {}).run_all(rest, depth + 1)
            recipes = [
                each for name, own in self.recipes.items() if matches(without_gaps(first, "*"), name) for each in own
            ]
            if not recipes:
                break
            words = min((self._run(each, rest, depth) for each in recipes), key=len)
        return words

    def _run(self, recipe: _Recipe, words: list[str], depth: int) -> list[str]:
        """Returns the words that it did not take."""
        own, exported, positional = dict[str, Choices](), list(self.exported), list[str]()
        header = self._expression(recipe.header, own)
        while header and not header.take(":"):
            is_many, is_exported, name = header.take("*", "+"), header.take("$"), header.take()
            default = header.term() if header.take("=") else ("",)
            taken = words if is_many else words[:1]
            own[name], words = (" ".join(taken),) if taken else default, words[len(taken) :]
            positional += taken or ([] if is_many and default == ("",) else default[:1])
            exported += [name] * bool(is_exported)
        if (work := (id(recipe), *own.values())) in self._done:
            return words
        self._done.add(work)
        while header:
            is_call, name, given = header.take("("), header.take(), []
            while is_call and header and not header.take(")"):
                given.append(header.value())
            for way in combinations(given) if name != "&&" else ():
                self.run_all([name, *way], depth + 1)
        exported += [*self.definitions, *own] if self._is_on("export", recipe) else []
        command = self.caller if "no-cd" in recipe.attributes else self.command
        if "working-directory" in recipe.attributes[:-2]:
            command = command.moved_to(recipe.attributes[recipe.attributes.index("working-directory") + 2].strip("'\""))
        command = replace(
            command, env={**command.env, **{name: own.get(name) or self._lookup(name) for name in exported}}
        )
        self._run_body(command, recipe, own, positional if self._is_on("positional-arguments", recipe) else [])
        return words

    def _run_body(self, command: Command, recipe: _Recipe, own: dict[str, Choices], arguments: list[str]) -> None:
        body = textwrap.dedent(recipe.body)
        is_script = body.startswith("#!") or "script" in recipe.attributes
        interpreter = body.partition("\n")[0] if body.startswith("#!") else " ".join(recipe.attributes)
        line = recipe.line
        for row in [body] if is_script else re.split(r"(?<!\\)\n", body):  # each line has a shell of its own
            parts = re.split(r"\{\{(?!\{)((?:(?!\{\{).)*?)\}\}", row.lstrip("@- \t"), flags=re.DOTALL)
            texts = with_values(
                parts, lambda part: self._value([each for each, _ in tokens_of(part) if each != "\n"], own)
            )
            for text in filter(str.strip, texts):
                start = command.at(recipe.path, line)
                if is_script and re.search(r"python|\buv\b.*--script", interpreter) and "bash" not in interpreter:
                    replace(start, stdin=text).run(["python", "-", *arguments])
                else:
                    start.shell(text, arguments)
            line += row.count("\n") + 1


def _statement(text: str, start: int) -> tuple[list[str], int]:
    """Its tokens and its end, which is that of the first line to close all its brackets."""
    tokens, depth = list[str](), 0
    for token, end in tokens_of(text, start):
        depth += (token in "([{") - (token in ")]}")
        if token == "\n" and depth <= 0:
            return tokens, end
        tokens += [token] * (token != "\n")
    return tokens, len(text)
