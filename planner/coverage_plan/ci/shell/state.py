"""A shell process: its variables and functions, and how they fare through branches, loops and subshells."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from tree_sitter import Node

from coverage_plan.ci.shell.syntax import BREAK, KEEP
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.values import Choices, gap, joined, narrowed

_JUMPS = ("continue", "break", "return", "exit")  # by how far they go
_FAILED = "exit status"  # kept as a variable, which no script can name, so that subshells and replays treat it as one
EXPORTED_FUNCTIONS = "exported functions"  # likewise: for each, its place on the first line and then its source


class Jump(Exception):
    """`exit`, `return`, `break` or `continue`."""

    def __init__(self, kind: str, success: Success = Success.UNKNOWN) -> None:
        self.kind, self.success = kind, success
        self.text: Choices = ("",)  # printed on the way to it


@dataclass(frozen=True)
class Definition:
    """Of a function."""

    body: Node
    where: str
    text: str


@dataclass
class Locals:
    """Of one call of a function."""

    hidden: dict[str, Choices | None] = field(default_factory=dict)  # what the names held before
    references: dict[str, str] = field(default_factory=dict)  # by `local -n`


class Process(ABC):
    def __init__(self, start: Command) -> None:
        self.trace, self.where, self.stdin = start.trace, start.where, start.stdin
        name = start.words[:1] or ("sh",)
        self.variables: dict[str, Choices] = {**start.env, "PWD": (start.cwd,), "0": name, "BASH_SOURCE": name}
        self.variables |= {"@": (as_array(start.arguments),), "OPTIND": ("1",)}
        self.variables.pop("IFS", None)
        self.locals: list[Locals] = []
        self.functions: dict[str, Definition] = {}
        self.folders: list[Choices] = []  # of `pushd`
        self.lines_met: set[int] = set()
        self.is_in_a_condition = False  # of a `while` loop
        self._jumps_under_way: set[str] = set()  # that other branches took, and that have not landed yet

    @abstractmethod
    def output_of(self, node: Node) -> Choices: ...

    @abstractmethod
    def run_source(self, text: str, where: str) -> Output: ...

    @property
    def cwd(self) -> Choices:
        return self.variables["PWD"]

    def place(self, row: int) -> str:
        path, _, line = self.where.rpartition(":")
        return f"{path}:{int(line) + row}" if line.isdigit() else self.where

    def assign(self, name: str, values: Choices) -> None:
        self.trace.names_used.add(name)
        self.variables[name] = values

    def restore(self, values: Mapping[str, Choices | None]) -> None:
        for name, value in values.items():
            if value is None:
                self.variables.pop(name, None)
            else:
                self.variables[name] = value

    def fail(self) -> None:
        """`exit 1`. A job is meant to pass, so this way counts only if there is no other: then it was misread."""
        self.variables[_FAILED] = ("failed",)

    def either(self, branches: Sequence[Callable[[], Output]]) -> Output:
        """Take every branch from the present state. Afterwards a variable may hold what any of them left in it."""
        if len(branches) < 2:
            return branches[0]() if branches else Output()
        workspace = self.trace.workspace
        start, files = self.variables, workspace.written
        ends, file_ends, outputs, jumps = [], [], [], []
        for branch in branches:
            self.variables, workspace.written = dict(start), dict(files)
            self.variables.pop(_FAILED, None)
            try:
                outputs.append(branch())
            except Jump as jump:
                jumps.append(jump)
                outputs.append(Output(jump.text, Success.UNKNOWN))
                if jump.kind == "exit":
                    file_ends.append(workspace.written)
                    continue
            ends.append(self.variables)
            file_ends.append(workspace.written)
        ends = [end for end in ends if _FAILED not in end] or ends or [start]
        self.variables, workspace.written = _merged(ends, gap), _merged(file_ends, lambda _: "")
        self._jumps_under_way.update(jump.kind for jump in jumps)
        if _FAILED in start:
            self.fail()
        texts = narrowed(text for output in outputs for text in output.text)
        if len(jumps) == len(branches):
            nearest = min(jumps, key=lambda jump: _JUMPS.index(jump.kind))
            nearest.text = texts
            nearest.success = nearest.success if len({each.success for each in jumps}) == 1 else Success.UNKNOWN
            raise nearest
        successes = {output.success for output in outputs}
        return Output(texts, successes.pop() if len(successes) == 1 else Success.UNKNOWN)

    def in_subshell(self, run: Callable[[], Output]) -> Output:
        before = self.variables
        self.variables = dict(before)
        try:
            return run()
        except Jump as jump:
            return Output(jump.text, Success.UNKNOWN)
        finally:
            self.variables = before

    def with_arguments(self, arguments: Sequence[str], run: Callable[[], Output]) -> Output:
        before, self.variables["@"] = self.variables["@"], (as_array(arguments),)
        try:
            return self._landing(("continue", "break", "return"), run)[0]
        finally:
            self.variables["@"] = before

    def fed(self, texts: Choices, run: Callable[[], Output]) -> Output:
        def with_input(text: str) -> Output:
            before, self.stdin = self.stdin, text
            try:
                return run()
            finally:
                self.stdin = before

        return self.either([partial(with_input, text) for text in texts])

    def loop_round(self, body: Callable[[], Output]) -> tuple[Output, bool]:
        """Its output, and whether the loop goes on."""
        output, jump = self._landing(("continue", "break"), body)
        return Output(output.text) if jump else output, jump != "break"

    def _landing(self, kinds: Sequence[str], run: Callable[[], Output]) -> tuple[Output, str]:
        """Such jumps end here. Another goes further only if no branch took one of these. Gives the one that landed."""
        outer, self._jumps_under_way = self._jumps_under_way, set()
        try:
            output = run()
            return Output(output.text, Success.UNKNOWN) if "return" in self._jumps_under_way else output, ""
        except Jump as jump:
            landed = next((kind for kind in kinds if kind == jump.kind or kind in self._jumps_under_way), None)
            if landed is None:
                raise
            is_sure = jump.kind == "return" and "return" not in self._jumps_under_way
            return Output(jump.text, jump.success if is_sure else Success.UNKNOWN), landed
        finally:
            self._jumps_under_way = outer | self._jumps_under_way.difference(kinds)

    def unless_it_jumps(self, run: Callable[[], Output]) -> Output:
        """For what follows `command &&`. If that is a jump, then the command is expected to fail at times."""
        start = dict(self.variables)
        try:
            output = run()
        except Jump as jump:
            self._jumps_under_way.add(jump.kind)
            self.variables = start if jump.kind == "exit" else _merged([start, self.variables], gap)
            return Output(jump.text, Success.UNKNOWN)
        if _FAILED in self.variables and _FAILED not in start:
            self.variables = start
            return Output(output.text, Success.UNKNOWN)
        return output


def as_array(items: Sequence[str]) -> str:
    return BREAK.join(item or KEEP for item in items)


def printed(outputs: Sequence[Output]) -> Output:
    """Commands one after another."""
    if len(outputs) == 1:
        return outputs[0]
    texts = [output.text for output in outputs if output.text != ("",)]
    return Output(joined(texts), outputs[-1].success) if outputs else Output()


def _merged(states: Sequence[dict[str, Choices]], unset: Callable[[str], str]) -> dict[str, Choices]:
    merged = dict(states[0])
    for name in {name for state in states[1:] if state != merged for name, _ in state.items() ^ merged.items()}:
        merged[name] = narrowed(text for state in states for text in state.get(name, (unset(name),)))
    return merged
