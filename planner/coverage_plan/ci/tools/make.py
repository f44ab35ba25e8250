"""make: variables, conditions, includes and rules, as far as a recipe's commands depend on them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import MOST_CHARACTERS, Choices, combinations, gap, has_gap, joined, narrowed, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.wildcards import matches

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([^\s:=+?!]+)\s*(::?=|\?=|\+=|!=|=)\s*(.*)")
_RULE = re.compile(r"([^:=]+?)\s*::?(?!=)\s*(.*)")
_CONDITION = re.compile(r"(else\s+)?(ifeq|ifneq|ifdef|ifndef)\b\s*(.*)")
_NAMES = ("GNUmakefile", "makefile", "Makefile")


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    recipe: list[tuple[str, int, str]] = field(default_factory=list)  # path, line and text
    assignments: list[str] = field(default_factory=list)


def make(command: Command) -> Output:
    line = read_options(command.arguments, "-C -f --directory --file --makefile -I")
    for step in line.all("-C", "--directory"):
        command = command.moved_to(step)
    targets = [word for word in line.operands if "=" not in word and not word.isdigit()]
    given, folder = line.last("-f", "--file", "--makefile"), command.folder
    paths = command.find_file(given) if given else [posixpath.join(folder or "", name) for name in _NAMES]
    path = next((path for path in paths if path in command.trace.checkout.files), None)
    if path is None or (folder is None and command.trace.workspace.placed(command.cwd) is not None):
        if any(re.search(r"test|check", target) for target in targets):  # CMake or configure wrote it
            command.run(("ctest",))
        return Output()
    if line.has("-n", "--dry-run", "--version") or command.trace.workspace.is_elsewhere(command.cwd):
        return Output()
    makefile = _Makefile(command, dict(word.split("=", 1) for word in line.operands if "=" in word))
    makefile.read(path)
    default = makefile.expand("$(.DEFAULT_GOAL)")[0]
    for target in targets or ([default] if not has_gap(default) else [t for t in makefile.rules if t[0] != "."][:1]):
        if not makefile.build(target) and "test" in target:
            command.cannot_follow(f"{path} has no plain rule for {target}")
    return Output()


class _Makefile:
    def __init__(self, command: Command, given: dict[str, str]) -> None:
        self.command, self.given = command.with_env(given), given
        self.variables: dict[str, Choices] = {name: _escaped(value) for name, value in self.command.env.items()}
        self.variables |= {"MAKE": ("make",), "CURDIR": (command.cwd,), "PWD": (command.cwd,)}
        self.rules: dict[str, _Rule] = {}
        self._own: set[str] = set()
        self._read: set[str] = set()
        self._built: set[str] = set()
        self._expanding: list[str] = []

    def read(self, path: str) -> None:
        self._read.add(path)
        self.variables["MAKEFILE_LIST"] = (in_workspace(path),)
        rules: list[_Rule] = []
        branches: list[tuple[bool | None, bool | None]] = []  # whether this one is taken, and any so far
        rows = _logical_lines(self.command.trace.read(path) or "")
        for number, row in rows:
            text = re.sub(r"(?<!\\)#.*", "", re.sub(r"\s*\\\n\s*", " ", row)).strip()
            is_recipe = row.startswith("\t") and bool(rules)
            if (not is_recipe and self._is_condition(text, branches)) or any(taken is False for taken, _ in branches):
                continue
            is_sure = all(taken for taken, _ in branches)
            if is_recipe:
                for rule in rules:
                    rule.recipe.append((path, number, row[1:]))
            elif defined := re.match(r"define\s+(\S+)", text):
                body = iter(lambda: next(rows, (0, "endef"))[1].strip(), "endef")
                self.variables[defined[1]] = ("\n".join(each.lstrip("@-") for each in body),)
            elif _ASSIGNMENT.fullmatch(text):
                self._assign(text, is_sure)
            elif included := re.match(r"[-s]?include\s+(.*)", text):
                for name in self.expand(included[1])[0].split():
                    for found in set(self.command.find_file(name)) - self._read:
                        self.read(found)
            elif found_rule := _RULE.fullmatch(text):
                rules = [self.rules.setdefault(name, _Rule()) for name in self.expand(found_rule[1])[0].split()]
                before, _, recipe = found_rule[2].partition(";")
                for rule in rules:
                    (rule.assignments if _ASSIGNMENT.fullmatch(before) else rule.prerequisites).append(before)
                    rule.recipe += [(path, number, recipe)] if recipe else []

    def _is_condition(self, text: str, branches: list[tuple[bool | None, bool | None]]) -> bool:
        found = _CONDITION.fullmatch(text)
        if text == "endif" or text == "else" or found:
            earlier = branches.pop()[1] if branches and (not found or found[1]) else False
            if text != "endif":
                holds = self._holds(found[2], found[3]) if found else True
                taken = False if earlier or holds is False else holds if earlier is False else None
                branches.append((taken, earlier or holds or (None if None in (earlier, holds) else False)))
            return True
        return False

    def _holds(self, test: str, text: str) -> bool | None:
        sides = [f"$({text})", ""] if "def" in test else _arguments(text[1:-1]) if text[:1] == "(" else text.split()
        values = [self.expand(side.strip().strip("\"'")) for side in sides]
        if len(values) != 2 or any(len(each) > 1 or has_gap(each[0]) for each in values):
            return None
        return (values[0] == values[1]) == (test in ("ifeq", "ifndef"))

    def _assign(self, text: str, is_sure: bool = True) -> None:
        found = _ASSIGNMENT.fullmatch(text)
        if not found or found[1] in self.given or (found[2] == "?=" and found[1] in self.variables):
            return
        name, operator, value = found.groups()
        before = self.variables.get(name, ())
        values = (
            _escaped(self.expand(value)) if ":" in operator else (f"$(shell {value})" if operator == "!=" else value,)
        )
        values = joined([before or ("",), values], " ") if operator == "+=" else values
        self.variables[name] = values if is_sure else narrowed((*before, *values))
        self._own.add(name)

    def build(self, target: str) -> bool:
        """Whether some rule makes the target."""
        if has_gap(target) and target not in self.rules:
            return sum(self.build(name) for name in list(self.rules) if matches(without_gaps(target, "*"), name)) > 0
        name = next(
            (name for name in (target, *self.rules) if name in self.rules and matches(name.replace("%", "*"), target)),
            None,
        )
        if name is None or target in self._built:
            return name is not None
        self._built.add(target)
        self.command.trace.spend()
        rule, before = self.rules[name], dict(self.variables)
        stem = target[name.find("%") : len(target) - len(name.partition("%")[2])] if "%" in name else ""
        for assignment in rule.assignments:
            self._assign(assignment)
        needed = [
            each.replace("%", stem) for text in rule.prerequisites for way in self.expand(text) for each in way.split()
        ]
        for prerequisite in needed if name != "%" else ():
            self.build(prerequisite)
        self.variables |= {"@": (target,), "*": (stem,), "<": tuple(needed[:1]) or ("",), "^": (" ".join(needed),)}
        self._run(rule.recipe)
        self.variables = before
        return True

    def _run(self, recipe: list[tuple[str, int, str]]) -> None:
        if ".ONESHELL" in self.rules and recipe:
            recipe = [(*recipe[0][:2], "\n".join(text.lstrip("@-+ \t") for _, _, text in recipe))]
        for path, number, text in recipe:
            used = self._own & set(re.findall(r"\$\$\{?(\w+)", text))
            command = replace(
                self.command, env={**self.command.env, **{name: self.expand(f"$({name})") for name in used}}
            )
            for script in self.expand(text):
                command.at(path, number).shell(script.lstrip("@-+ \t"))

    def expand(self, text: str) -> Choices:
        self.command.trace.spend()
        parts, position = list[Choices](), 0
        while (start := text.find("$", position)) >= 0 and start + 1 < len(text):
            end = _closing(text, start + 1) if text[start + 1] in "({" else start + 1
            inner = text[start + 2 : end] if end > start + 1 else text[end]
            parts += [(text[position:start],), ("$",) if text[start + 1] == "$" else self._reference(inner)]
            position = end + 1
        return joined([*parts, (text[position:],)])

    def _reference(self, text: str) -> Choices:
        function, _, rest = text.partition(" ")
        if rest:
            return self._function(function, rest)
        values: list[str] = []
        for name in self.expand(text):
            if name not in self.variables or name in self._expanding:
                values.append(gap(name))
                continue
            self._expanding.append(name)
            values += [each for value in self.variables[name] for each in self.expand(value)]
            self._expanding.pop()
        return narrowed(values)

    def _function(self, name: str, text: str) -> Choices:
        raw = _arguments(text)
        if name == "shell":
            return narrowed(" ".join(t.split()) for each in self.expand(text) for t in self.command.shell(each).text)
        if name in ("if", "or"):
            return narrowed(
                way for each in (raw[1:] + [""] * (3 - len(raw)) if name == "if" else raw) for way in self.expand(each)
            )
        if name in ("call", "foreach"):
            before, first = dict(self.variables), raw[0].strip()
            if name == "call":
                self.variables |= {str(at): _escaped(self.expand(each)) for at, each in enumerate(raw) if at}
                result = self._reference(first)
            else:
                rounds = []
                for item in self.expand(raw[1] if raw[1:] else "")[0].split():
                    self.variables[first] = (item,)
                    rounds.append(self.expand(",".join(raw[2:])))
                result = joined(rounds, " ")
            self.variables = before
            return result
        return narrowed(self._on_words(name, *way) for way in combinations([self.expand(each) for each in raw]))

    def _on_words(self, name: str, first: str, *more: str) -> str:
        words, patterns = (more[-1] if more else first).split(), first.replace("%", "*").split()
        if name == "wildcard":
            return " ".join(in_workspace(path) for word in words for path in self.command.find(word))
        if name in ("filter", "filter-out") and not has_gap(first + "".join(more)):
            return " ".join(word for word in words if any(matches(p, word) for p in patterns) == (name == "filter"))
        if name in ("addprefix", "addsuffix"):
            return " ".join(first.strip() + word if name == "addprefix" else word + first.strip() for word in words)
        if name == "subst" and len(more) == 2 and first and len(more[0]) * len(more[1]) < MOST_CHARACTERS:
            return more[1].replace(first, more[0])
        if name == "findstring" and not has_gap(first + "".join(more)):
            return first if first in "".join(more) else ""
        if name == "patsubst" and len(more) == 2 and first.count("%") == 1:
            start, _, end = first.strip().partition("%")
            stems = {word: word[len(start) : len(word) - len(end)] for word in words if matches(patterns[0], word)}
            return " ".join(more[0].strip().replace("%", stems[word], 1) if word in stems else word for word in words)
        if name == "notdir":
            return " ".join(map(posixpath.basename, words))
        if name == "dir":
            return " ".join(f"{posixpath.dirname(word) or '.'}/" for word in words)
        if name in ("strip", "sort", "abspath", "realpath", "lastword", "firstword"):
            return " ".join(words[-1:] if name == "lastword" else words[:1] if name == "firstword" else words)
        return "" if name in ("info", "warning", "error", "eval") else gap(f"{name}_list")


def _escaped(values: Choices) -> Choices:
    return tuple(value.replace("$", "$$") for value in values)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    number = 1
    for found in re.finditer(r"((?:.*\\\n)*.*)\n?", text):
        yield number, found[1]
        number += found[0].count("\n")


def _closing(text: str, start: int) -> int:
    pair, depth = "()" if text[start] == "(" else "{}", 0
    for position in range(start, len(text)):
        depth += (text[position] == pair[0]) - (text[position] == pair[1])
        if not depth:
            return position
    return len(text)


def _arguments(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts
