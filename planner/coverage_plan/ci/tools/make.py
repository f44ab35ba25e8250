"""make: its command line, and the recipes that its goals lead to."""

import posixpath
import re
import shlex
from dataclasses import replace

from coverage_plan.ci.tools.make_variables import UNSET, escaped, stem_of
from coverage_plan.ci.tools.makefile import Makefile, Recipe, Rule, assignment_in
from coverage_plan.ci.tools.mentions import TEST_WORD
from coverage_plan.ci.tools.options import read_options, split_words
from coverage_plan.ci.tools.short_options import unbundled
from coverage_plan.ci.trace import Command, Environment, Output
from coverage_plan.ci.values import has_gap, is_gap, without_gaps
from coverage_plan.wildcards import matches

_NAMES = ("GNUmakefile", "makefile", "Makefile")
_WITH_VALUE = "-C -f --directory --file --makefile -I --include-dir -o -W"
_TAKE_A_NUMBER = ("-j", "--jobs", "-l", "--load-average")
_HOLDS_OPTIONS = re.compile(r"(?i)flag|opt|arg|jobs|parallel")


def make(command: Command) -> Output:
    words = unbundled(command.arguments, "BeikrRsw")
    pairs = zip(["", *words], words, strict=False)
    words = [w for before, w in pairs if not (before in _TAKE_A_NUMBER and (is_gap(w) or w[:1].isdigit()))]
    line, started_in = read_options(words, _WITH_VALUE), command.cwd
    for step in line.all("-C", "--directory"):
        command = command.moved_to(step)
    operands = [*line.operands, *line.after_dashes]
    goals = [word for word in operands if word and "=" not in word]
    goals = [word for word in goals if not (is_gap(word) and _HOLDS_OPTIONS.search(word))] or goals
    folder, files = command.folder, command.trace.checkout.files
    paths = [path for name in line.all("-f", "--file", "--makefile") for path in command.find_file(name)[:1]]
    if not line.has("-f", "--file", "--makefile"):
        paths = [path for name in _NAMES if (path := posixpath.join(folder or "", name)) in files][:1]
    if not paths or (folder is None and command.trace.workspace.placed(command.cwd) is not None):
        if any(re.search(r"test|check", goal) for goal in goals):  # CMake or configure wrote it
            command.run(("ctest",))
        return Output()
    if line.has("-n", "--dry-run", "--version") or command.trace.workspace.is_elsewhere(command.cwd):
        return Output()
    # This is how the variables on a command line reach the makes that it starts.
    given = [word for word in (*split_words(command.setting("MAKEFLAGS") or ""), *operands) if assignment_in(word)]
    run = _Run(command.with_env({"MAKEFLAGS": shlex.join(dict.fromkeys(given))} if given else {}))
    own = {"MAKE": "make", "CURDIR": command.cwd, "PWD": started_in, "MAKECMDGOALS": " ".join(goals)}
    run.variables |= {name: escaped((value,)) for name, value in own.items()}
    for word in given:
        run.define(f"export {word}")
    run.fixed = {*run.assigned, *(command.env if line.has("-e", "--environment-overrides") else ())}
    for path in paths:
        run.read(path)
    first = [name for name in run.rules if name[:1] != "." and "%" not in name and not is_gap(name)][:1]
    for goal in goals or [each for each in run.words("$(.DEFAULT_GOAL)") if not has_gap(each)] or first:
        if not run.build(goal) and not command.find_file(goal):
            hunch = "" if TEST_WORD.search(goal) else f"make {goal}"
            command.cannot_follow(f"{paths[0]} has no plain rule for {goal}", suggested_by=hunch)
    return Output()


class _Run(Makefile):
    def __init__(self, command: Command) -> None:
        super().__init__(command)
        self._built: set[str] = set()
        self._patterns_in_use: list[str] = []
        self._exports: tuple[int, Environment] = (-1, {})  # as they were after so many changes

    def build(self, target: str) -> bool:
        """Whether some rule makes the target."""
        target = target.removeprefix("./")
        if target in self._built:
            return True
        self.command.trace.spend(1 + len(self.rules) // 500)
        rules, pattern = self.rules.get(target, []), ""
        if has_gap(target) and not rules:
            fitting = [name for name in self.rules if "%" not in name and matches(without_gaps(target, "*"), name)]
            if sum(self.build(name) for name in fitting) and is_gap(target):
                return True
            rules = [Rule([], [])] if fitting else []
        if not any(rule.recipe for rule in rules):
            pattern, implicit = self._implicit(target, is_known=bool(rules))
            rules = implicit + rules
        if not rules:
            return False
        self._built.add(target)
        self._patterns_in_use.append(pattern)
        settings = [each for name, own in self.settings.items() if stem_of(name, target) is not None for each in own]
        names = [assignment_in(each)[1] for each in settings]
        with self.bound({name: self.variables.get(name, (UNSET,)) for name in names}):
            for setting in settings:
                self.define(setting)
            self._make(target, sorted(rules, key=lambda rule: not rule.recipe))
        self.changes += bool(settings)
        self._patterns_in_use.pop()
        return True

    def _implicit(self, target: str, is_known: bool) -> tuple[str, list[Rule]]:
        """The rules of the pattern that fits most closely, or else those whose own names are partly unknown."""
        is_file = self.command.trace.workspace.existing(self.command.moved_to(target).cwd) is not None
        is_phony = any(target in rule.prerequisites for rule in self.rules.get(".PHONY", ()))
        stems = {name: stem for name in self.rules if "%" in name and (stem := stem_of(name, target))}
        for name in sorted(stems, key=lambda name: len(stems[name])):
            is_passed_over = name == "%" and (is_file or (is_known and is_phony))
            if name not in self._patterns_in_use and not is_passed_over and any(r.recipe for r in self.rules[name]):
                return name, [
                    Rule([each.replace("%", stems[name], 1) for each in rule.prerequisites], rule.recipe, stems[name])
                    for rule in self.rules[name]
                ]
        if is_known or is_file:
            return "", []
        vague = (name for name in self.rules if has_gap(name) and not is_gap(name))
        names = [name for name in vague if matches(without_gaps(name, "*"), target)] or [".DEFAULT"]
        return "", [rule for name in names for rule in self.rules.get(name, ())]

    def _make(self, target: str, rules: list[Rule]) -> None:
        needed = [each for rule in rules for each in rule.prerequisites]
        for each in needed:
            is_for_tests = TEST_WORD.search(each + target * is_gap(each))
            if (is_for_tests or not is_gap(each)) and not self.build(each) and is_for_tests:
                self._is_missing(each)
        automatic = {"@": target, "*": rules[0].stem, "<": "".join(needed[:1])} | dict.fromkeys("^?+", " ".join(needed))
        with self.bound({name: escaped((value,)) for name, value in automatic.items()}):
            self._run([row for rule in rules for row in rule.recipe])

    def _is_missing(self, target: str) -> None:
        if not re.search(r"[./]", target) and not self.command.find(target):
            self.command.may_run_tests(f"there is no plain rule for {target}")

    def _run(self, recipe: Recipe) -> None:
        if ".ONESHELL" in self.rules and recipe:
            recipe = [(*recipe[0][:2], "\n".join(text for _, _, text in recipe))]
        for path, number, text in recipe:
            self.place = (path, number)
            for script in self.expand(text):
                rows = [row.lstrip("@-+ \t") for row in re.split(r"(?<!\\)\n", script)]
                command = replace(self.command, env=self._environment()).at(path, number)
                # Text from the environment may hold a script of several lines, within quotes.
                is_one = ".ONESHELL" in self.rules or any(row.count('"') % 2 or row.count("'") % 2 for row in rows)
                for row in filter(None, ["\n".join(rows)] if is_one else rows):
                    command.shell(row)

    def _environment(self) -> Environment:
        if self._exports[0] != self.changes:
            is_all = "*" in self.exported or ".EXPORT_ALL_VARIABLES" in self.rules
            names = [name for name in self.assigned if is_all or name in self.exported or name in self.command.env]
            own = {n: self.expand(f"$({n})") for n in names if n in self.variables and n.isidentifier()}
            own.pop("MAKEFLAGS", None)
            self._exports = (self.changes, {**self.command.env, **own})
        return self._exports[1]
