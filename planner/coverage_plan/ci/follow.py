"""Follows one job's commands, handing each to the reader of its program."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.detours import followed_unless_a_detour, passed_over
from coverage_plan.ci.expectations import expecting_tests, title_of
from coverage_plan.ci.model import EVERYTHING, CiJob, RunnerLabel
from coverage_plan.ci.programs import PROGRAMS, TEXT_PROGRAMS, may_start_others, program_name
from coverage_plan.ci.shell.interpreter import Shell
from coverage_plan.ci.shell.replays import remembered
from coverage_plan.ci.shell.state import printed
from coverage_plan.ci.tools import (
    launchers,
    other_suites,
    shells,
)
from coverage_plan.ci.tools.mentions import TEST_COMMAND, TEST_WORD, tests_named
from coverage_plan.ci.trace import Command, JobFindings, Memory, Output, Stretch, Success, TooMuchWork, Trace
from coverage_plan.ci.values import gap, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import place_of

STEPS_FOR_A_JOB = 150_000
STEPS_FOR_A_CHECKOUT = 3_000_000
MOST_NESTING = 24
_MOST_CALLS_OF_ITSELF = 4

_TEST_TOOLS = ("tox", "nox", "hatch", "just", "pixi", "pdm", "poe", "modal")
_SERVES_TESTS = re.compile(r"\b(?:pre|post|prepare|set.?up|generate|list|report|publish)[-_ ]")
_ONE_OFFS = {*_TEST_TOOLS, "make", "gmake", "cibuildwheel", "buildkite-agent"}  # they may read or change anything
_COMPILED = (".c", ".cc", ".cpp", ".cu")
_GPU_HINTS = {"nvidia-smi": "nvidia", "rocm-smi": "amd", "rocminfo": "amd", "amd-smi": "amd", "xpu-smi": "intel"}


def _is_named_for_tests(job: str) -> bool:
    name = job.partition(" (")[0].rpartition("/")[2].lower()
    return bool(TEST_WORD.search(name)) and not _SERVES_TESTS.search(name)


@dataclass
class Effort:
    """Shared by the jobs of a checkout, so that no number of them can make a scan run on and on."""

    steps: int = STEPS_FOR_A_CHECKOUT  # that are left
    memory: Memory = field(default_factory=Memory)


class _Left(Exception):
    def __init__(self, stretch: Stretch) -> None:
        self.stretch = stretch


class Follower(Trace):
    def __init__(self, checkout: Checkout, effort: Effort) -> None:
        super().__init__(checkout, effort.memory)
        self._stretches: list[tuple[int, Stretch]] = []  # each with the steps that were left at its start
        self._next_check = -math.inf
        self._effort, self._steps = effort, STEPS_FOR_A_JOB
        self._running: list[object] = []
        self._used_a_test_tool = False

    def spend(self, steps: int = 1) -> None:
        self._steps -= steps
        self.steps_taken += steps
        self._effort.steps -= steps
        if self._steps < 0 or self._effort.steps < 0:
            raise TooMuchWork
        if self._steps < self._next_check:
            self._check_stretches()

    def _check_stretches(self) -> None:
        self._next_check = -math.inf
        for start, stretch in self._stretches:
            if start - self._steps > stretch.most:
                stretch.most = math.inf
                if stretch.may_be_left():
                    raise _Left(stretch)
            self._next_check = max(self._next_check, start - stretch.most)

    @contextmanager
    def for_at_most(self, steps: int, may_be_left: Callable[[], bool]) -> Iterator[Stretch]:
        start, stretch = self._steps, Stretch(steps, may_be_left)
        self._stretches.append((start, stretch))
        self._next_check = max(self._next_check, start - steps)
        try:
            yield stretch
        except _Left as left:
            if left.stretch is not stretch:
                raise
        finally:
            stretch.steps = start - self._steps
            self._stretches.pop()

    @contextmanager
    def within_limits(self, where: str, suggested_by: str = "") -> Iterator[None]:
        try:
            yield
        except (TooMuchWork, RecursionError):
            self.cannot_follow(where, "there is too much here to follow", EVERYTHING, suggested_by)

    @contextmanager
    def for_one_step(self, where: str, script: str) -> Iterator[None]:
        """The steps after one that is too long are still followed, while the checkout has any effort left."""
        with self.within_limits(where, "" if TEST_COMMAND.search(script) else script[:200]):
            yield
        self._steps = max(self._steps, STEPS_FOR_A_JOB // 5)

    def execute(self, command: Command) -> Output:
        self.spend(1 + len(command.words) // 20)
        name = program_name(command.words[0])
        if not command.words[0] or (key := (command.words, command.cwd, command.stdin)) in self._running:
            self.one_offs += bool(command.words[0])
            return Output()
        self.found.gpu_hint = self.found.gpu_hint or _GPU_HINTS.get(name, "")
        self.one_offs += name in _ONE_OFFS
        self._used_a_test_tool |= name in _TEST_TOOLS
        is_idle = not may_start_others(name)
        with self._nested(key), expecting_tests(self, command.where, "" if is_idle else title_of(command)):
            self.programs_started += not is_idle
            output = self._dispatch(command, name)
        output = replace(output, success=Success.UNKNOWN) if name in _GPU_HINTS else output
        # What a program prints is known only of those that are followed for their text.
        return output if any(output.text) or name in TEXT_PROGRAMS else replace(output, text=(gap("output"),))

    def _dispatch(self, command: Command, name: str) -> Output:
        word = command.words[0]
        is_script = word.endswith(shells.SCRIPT_SUFFIXES)
        is_own = "/" in word and self.workspace.existing(command.moved_to(word).cwd) is not None
        if name in PROGRAMS and not is_own:
            return PROGRAMS[name](replace(command, words=(name, *command.arguments)))
        if is_script or ("/" in word and without_gaps(word).strip("/") and command.find_file(word)):
            return self._script(command)
        # An action that is given the name of a file starts in a folder of its own.
        if made := next((path for path in self.workspace.written if path.endswith(f"/{word}")), None):
            return shells.script(replace(command, words=(made, *command.arguments)))
        is_built = "/" in word or word.lower().endswith(".exe")
        is_built |= "test" in name and any(self.checkout.ending_with(word + each) for each in _COMPILED)
        if is_built and "test" in without_gaps(name) and not tests_named(command, command.arguments):
            return other_suites.foreign_language(command)
        if "/" not in word and (scripts := self._on_the_path(word)):
            return shells.script(replace(command, words=(in_workspace(scripts[0]), *command.arguments)))
        return launchers.unknown(command)

    def _script(self, command: Command) -> Output:
        """A wrapper that is given a test command runs it, even where the way through the wrapper was lost."""
        if not TEST_COMMAND.search(" ".join(command.arguments)):
            return shells.script(command)
        with self.on_trial() as found:
            output = shells.script(command)
        self.found.add(found)
        return output if found.says_something else launchers.unknown(command)

    def _on_the_path(self, name: str) -> list[str]:
        """A job may put a folder of the checkout on its PATH. Of two scripts with one name, either may be meant."""
        texts = {path: self.checkout.read(path) or "" for path in self.checkout.ending_with(name)}
        scripts = [path for path, text in texts.items() if text[:2] == "#!" and ("test" in name or "pytest" in text)]
        return scripts if len(scripts) == 1 else []

    def run_script(self, texts: Sequence[str], start: Command) -> Output:
        self.spend(sum(map(len, texts)) // 500)
        if self._running.count(texts) >= _MOST_CALLS_OF_ITSELF:
            self.one_offs += 1
            return Output((gap("output"),))
        shell = Shell(start)

        def run() -> Output:
            return shell.in_subshell(lambda: printed([shell.run_source(t, place_of(t, start.where)) for t in texts]))

        with self._nested(texts):
            whole, call = "\n".join(texts), (start.words, *(place_of(each, start.where) for each in texts))
            return remembered(
                shell, whole, call, lambda: followed_unless_a_detour(start, whole, {}, run) or passed_over()
            )

    @contextmanager
    def _nested(self, what: object) -> Iterator[None]:
        if len(self._running) > MOST_NESTING:
            raise TooMuchWork
        self._running.append(what)
        try:
            yield
        finally:
            self._running.pop()

    def jobs(self, job: CiJob, labels: list[RunnerLabel]) -> list[CiJob]:
        """`job` with what was found: once for each label, and once for each machine that it starts elsewhere."""
        found_none = not any(each.says_something for each in (self.found, *self.remote.values()))
        if found_none and self._used_a_test_tool and _is_named_for_tests(job.name):
            self.cannot_follow(job.where, "this job is named for tests, but no test command was found in it")
        places: list[tuple[RunnerLabel | None, JobFindings]] = [(label, self.found) for label in labels]
        return [
            replace(
                job,
                label=label and replace(label, gpu_hint=label.gpu_hint or found.gpu_hint),
                commands=tuple(found.commands),
                unfollowed=tuple(found.unfollowed),
                packages=frozenset(found.packages),
                files_read=tuple(self.files_read),
                tests_printed=tuple(self.tests_printed.items()),
                expected=tuple(self.expected),
                led_to_tests=frozenset(self.led_to_tests),
                runs_other_tests=found.runs_other_tests or job.runs_other_tests,
            )
            for label, found in (*(places or [(None, self.found)]), *self.remote.items())
        ]
