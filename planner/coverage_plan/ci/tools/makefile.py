"""Reads a makefile's assignments, conditions, includes and rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coverage_plan.ci.tools.make_variables import UNSET, Variables, arguments, escaped, masked, stem_of
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Choices, combinations, has_gap, narrowed, without_gaps
from coverage_plan.ci.workspace import in_workspace

ASSIGNMENT = re.compile(r"((?:(?:export|override|private)\s+)*)([^\s:=+?!]+)\s*(:{1,3}=|[?+!]?=)\s*(.*)", re.DOTALL)
_DEFINITION = re.compile(r"((?:(?:export|override)\s+)*)define\s+([^\s:=+?]+)\s*([:?+]*=)?")
_CONDITION = re.compile(r"(else\s+)?(ifeq|ifneq|ifdef|ifndef)\b\s*(.*)")
_RULE = re.compile(r"([^:]*)::?(?:([^:;=]*):(?!=))?([^;]*);?(.*)")  # targets, their pattern, prerequisites, recipe

Recipe = list[tuple[str, int, str]]  # path, line and text


@dataclass
class Rule:
    prerequisites: list[str]
    recipe: Recipe
    stem: str = ""


@dataclass
class _Conditional:
    before: dict[str, Choices]
    tested: set[str]  # the words of its condition
    ends: list[dict[str, Choices]] = field(default_factory=list)  # of the branches that may be taken
    is_open: bool = False  # the present branch may be taken
    is_settled: bool = False  # one so far surely is


class Makefile(Variables):
    def __init__(self, command: Command) -> None:
        super().__init__(command)
        self.rules: dict[str, list[Rule]] = {}  # by target, which may be a pattern
        self.settings: dict[str, list[str]] = {}  # the assignments that hold for a target
        self.exported: set[str] = set()  # "*" is all
        self.assigned: dict[str, None] = {}
        self.changes = 0
        self.place = ("", 1)
        self._read: list[str] = []

    def read(self, path: str) -> None:
        if path not in self._read:
            self._read.append(path)
            self.variables["MAKEFILE_LIST"] = (" ".join(map(in_workspace, self._read)),)
            self._parse(self.command.trace.read(path) or "", path)

    def evaluate(self, text: str) -> None:
        self._parse(text, *self.place)

    def _parse(self, source: str, path: str, line: int = 0) -> None:
        recipe: Recipe | None = None
        conditionals: list[_Conditional] = []
        rows = _logical_lines(source)
        for number, row in rows:
            self.place = (path, line or number)
            is_skipped = not all(each.is_open for each in conditionals)
            if recipe is not None and row.startswith(self.variables.get(".RECIPEPREFIX", ("",))[0][:1] or "\t"):
                recipe += [] if is_skipped else [(*self.place, row[1:])]
                continue
            text = _without_comment(_one_line(row))
            if defined := _DEFINITION.match(text):
                body = "\n".join(_body(rows))
                self.define("" if is_skipped else f"{defined[1]}{defined[2]} {defined[3] or '='} {body}")
            elif not text or self._is_condition(text, conditionals) or is_skipped or self.define(text):
                continue
            elif directive := re.fullmatch(r"([-s]?include|export|unexport|undefine|vpath)(?:\s+(?!:)(.*))?", text):
                for name in self.words(directive[2] or "*" * (directive[1] == "export")):
                    self.exported |= {name} if directive[1] == "export" else set()
                    for found in self.command.find_file(name) if "include" in directive[1] else ():
                        self.read(found)
            elif ":" in masked(text):
                recipe = self._rule(text)
            else:  # it may expand to a rule
                for each in (each for each in self.expand(text) if ":" in each):
                    recipe = self._rule(escaped((each.replace("\n", " "),))[0])

    def define(self, text: str) -> bool:
        """Whether the text is an assignment."""
        if found := assignment_in(text):
            marks, names, operator, value = found
            for name in self.words(names) if "$" in names else [names]:
                if name not in self.fixed or "override" in marks:
                    self.assign(name, operator, value)
                self.assigned[name] = None
                self.changes += 1
                self.exported |= {name} if "export" in marks else set()
        return bool(found)

    def _rule(self, text: str) -> Recipe:
        names, pattern, needed, first_line = _groups(_RULE, text) or ("",) * 4
        targets = [each.removeprefix("./") for each in self.words(names.removesuffix("&"))]
        if assignment_in(setting := text[len(names) :].lstrip(": \t")):
            for target in targets:
                self.settings.setdefault(target, []).append(setting)
            return []
        recipe, prerequisites = [(*self.place, first_line)] if first_line.strip() else [], self.words(needed)
        pattern = "".join(self.words(pattern)[:1]) if pattern else ""
        self.command.trace.spend(len(targets) * (1 + len(prerequisites)) // 50)
        for target in targets:
            stem = (stem_of(pattern, target) or "") if pattern else ""
            own = [each.replace("%", stem, 1) if pattern else each for each in prerequisites if each != "|"]
            self.rules.setdefault(target, []).append(Rule(own, recipe, stem))
        return recipe

    def _is_condition(self, text: str, conditionals: list[_Conditional]) -> bool:
        """Each branch starts from the same variables, and after the last they may be as any of them left them."""
        found = _CONDITION.fullmatch(text)
        if not found and text not in ("else", "endif"):
            return False
        self.command.trace.spend(1 + len(self.variables) // 500)
        if found and not found[1]:
            is_skipped = not all(each.is_open for each in conditionals)
            conditionals.append(_Conditional(self.variables, set(re.findall(r"\w+", found[3])), is_settled=is_skipped))
        if not conditionals:
            return True
        last = conditionals[-1]
        last.ends += [self.variables] * last.is_open
        self.variables = dict(last.before)
        if text == "endif":
            ends = conditionals.pop().ends + [last.before] * (not last.is_settled)
            for name in {name for end in ends for name in end if end[name] is not last.before.get(name)}:
                unset = () if name in last.tested else (UNSET,)  # `ifndef X` only gives X a default
                self.variables[name] = narrowed(value for end in ends for value in end.get(name, unset))
        else:
            holds = False if last.is_settled else self._holds(found[2], found[3]) if found else True
            last.is_open, last.is_settled = holds is not False, last.is_settled or holds is True
        return True

    def _holds(self, test: str, text: str) -> bool | None:
        quoted = re.findall(r""""[^"]*"|'[^']*'""", text)
        sides = [f"$({text})", ""] if "def" in test else arguments(text[1:-1]) if text[:1] == "(" else quoted
        if len(sides) != 2:
            return None
        ways = combinations([self.expand(side.strip() if text[:1] == "(" else side.strip("\"'")) for side in sides])
        truths = {_are_equal(one.strip(), other.strip()) for one, other in ways}
        return None if len(truths) > 1 or None in truths else truths.pop() == (test in ("ifeq", "ifndef"))


def _are_equal(one: str, other: str) -> bool | None:
    if not has_gap(one + other):
        return one == other
    return False if "" in (one, other) and without_gaps(one + other).strip() else None


def assignment_in(text: str) -> tuple[str, ...]:
    """Its marks, name, operator and value, if it is one."""
    return _groups(ASSIGNMENT, text) if "=" in text else ()


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    found = pattern.fullmatch(masked(text))
    return tuple(text[slice(*found.span(at + 1))] for at in range(pattern.groups)) if found else ()


def _one_line(row: str) -> str:
    return " ".join(map(str.strip, row.split("\\\n"))) if "\\\n" in row else row


def _without_comment(text: str) -> str:
    comment = re.search(r"(?<!\\)#", masked(text)) if "#" in text else None
    return text[: comment.start() if comment else None].strip().replace("\\#", "#")


def _body(rows: Iterator[tuple[int, str]]) -> Iterator[str]:
    depth = 1
    for _, row in rows:
        depth += bool(_DEFINITION.match(row)) - (row.split()[:1] == ["endef"])
        if not depth:
            return
        yield "\t" * (row[:1] == "\t" and "\\\n" in row) + _one_line(row)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    number = 1
    for found in re.finditer(r"((?:.*\\\n)*.*)\n?", text.replace("\r\n", "\n")):
        yield number, found[1]
        number += found[0].count("\n")
