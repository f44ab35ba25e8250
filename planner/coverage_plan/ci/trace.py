"""A job as it is being followed: the command in hand, and what has been found so far."""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache
from typing import Any

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.model import EVERYTHING, RunnerLabel, TestCommand, Unfollowed
from coverage_plan.ci.values import Choices, shown
from coverage_plan.ci.workspace import WORKSPACE, Workspace, absolute

Environment = Mapping[str, Choices]
Listings = dict[Hashable, Callable[[], frozenset[str]]]  # each gives paths of tests, and is worked out when needed


class TooMuchWork(Exception):
    """A job has used up its share of steps or of nesting."""


class Success(Enum):
    YES = "yes"
    NO = "no"
    LIKELY = "likely"  # an ordinary command: `&&` goes on, but a fallback after `||` may run too
    UNKNOWN = "unknown"

    @classmethod
    def of(cls, truth: bool | None) -> Success:
        return cls.UNKNOWN if truth is None else cls.YES if truth else cls.NO


@dataclass(frozen=True, slots=True)
class Output:
    """What a command prints, and how it ends."""

    text: Choices = ("",)
    success: Success = Success.LIKELY


@dataclass
class JobFindings:
    """What a job does on one machine. Dictionaries serve as ordered sets."""

    commands: dict[TestCommand, None] = field(default_factory=dict)
    unfollowed: dict[Unfollowed, None] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)
    runs_other_tests: bool = False
    runs_the_product: bool = False  # an example or a benchmark, which may be all that a step means by a test
    gpu_hint: str = ""

    @property
    def says_something(self) -> bool:
        return bool(self.commands) or self.runs_other_tests or any(each.may_select for each in self.unfollowed)

    def add_setup(self, other: JobFindings) -> None:
        self.packages |= other.packages
        self.gpu_hint = self.gpu_hint or other.gpu_hint

    def add(self, other: JobFindings) -> None:
        self.add_setup(other)
        self.commands |= other.commands
        self.unfollowed |= other.unfollowed
        self.runs_other_tests |= other.runs_other_tests
        self.runs_the_product |= other.runs_the_product


@dataclass
class Stretch:
    """A part of a job that is left after so many steps, if it then proves not to be needed."""

    most: float
    may_be_left: Callable[[], bool]
    steps: int = 0  # that it took


@dataclass
class ScriptMemory:
    """Of the Python scripts that are worked out exactly. They have their own share of effort."""

    steps_left: int = 3_000_000
    spent: Counter[Hashable] = field(default_factory=Counter)  # by script and subcommand
    given_up: set[Hashable] = field(default_factory=set)  # with their arguments
    runners: set[str] = field(default_factory=set)  # the scripts that were seen to start tests
    lists_understood: set[str] = field(default_factory=set)  # the files of which all use is known


@dataclass
class Memory:
    """What need not be followed again in any job of the checkout."""

    idle: set[Hashable] = field(default_factory=set)  # the runs of Python programs that started no tests
    too_long: set[str] = field(default_factory=set)  # the Python programs that were left before their end
    detours: dict[str, JobFindings] = field(default_factory=dict)  # by text, what each of them sets up
    replays: dict[str, dict[Hashable, list[Any]]] = field(default_factory=dict)  # by text and call
    scripts: ScriptMemory = field(default_factory=ScriptMemory)
    fruitful: set[str] = field(default_factory=set)  # the places that are named for tests, and led to some in any job


class Trace(ABC):
    """Tools reach the shell and each other through this, so that none of them imports the dispatcher."""

    def __init__(self, checkout: Checkout, memory: Memory) -> None:
        self.checkout = checkout
        self.idle, self.detours, self.replays = memory.idle, memory.detours, memory.replays
        self.steps_taken = 0
        self.one_offs = 0  # steps whose outcome rests on the job as a whole, so that they cannot be replayed
        self.names_used: set[str] = set()  # the variables that were read or set
        self.set_aside = 0  # findings that are not in `found` while a replay is recorded
        self.listed: Listings = {}  # since that began
        self.too_long, self.scripts = memory.too_long, memory.scripts
        self.listings: Listings = {}
        self.workspace = Workspace(checkout)
        self.found = JobFindings()
        self.trusts_conditions = True  # otherwise every branch of a script is taken
        self.remote: dict[RunnerLabel, JobFindings] = {}  # what it starts on other machines
        self.files_read: dict[str, None] = {}
        self.led_to_tests: set[str] = set()  # of those
        self.tests_printed: dict[str, frozenset[str]] = {}  # by the place of the test runner that listed them
        self.expected: dict[Unfollowed, None] = {}  # what is named for tests, and led to none in this job
        self.fruitful, self.programs_started = memory.fruitful, 0
        self._done: set[Hashable] = set()
        self.pipelines: list[tuple[str, str]] = []  # path and text of those that it uploads to Buildkite

    @abstractmethod
    def execute(self, command: Command) -> Output: ...

    @abstractmethod
    def run_script(self, texts: Sequence[str], start: Command) -> Output:
        """Follow shell source. `start` gives its place, folder and environment, and `$0 $1 ...` as its words."""

    @abstractmethod
    def spend(self, steps: int = 1) -> None:
        """Count work, and raise `TooMuchWork` past the limit."""

    @abstractmethod
    def for_at_most(self, steps: int, may_be_left: Callable[[], bool]) -> AbstractContextManager[Stretch]:
        """Leave the block after so many steps, if `may_be_left` then agrees."""

    def note_listing(self, key: Hashable, paths: Callable[[], Iterable[str]]) -> None:
        if key not in self.listings:
            self.listings[key] = cache(lambda: frozenset(paths()))
        self.listed[key] = self.listings[key]

    def note_paths(self, paths: Iterable[str]) -> None:
        """The job has listed these files and folders of the checkout."""
        listed = tuple(paths)
        self.note_listing(listed, lambda: filter(self.checkout.holds_tests, listed))

    def cannot_follow(
        self, where: str, what: str, may_select: Iterable[str] = EVERYTHING, suggested_by: str = ""
    ) -> None:
        what = " ".join(shown(what).split())
        self.found.unfollowed[Unfollowed(where, what[:300], tuple(sorted(set(may_select))), suggested_by)] = None

    def on(self, label: RunnerLabel) -> AbstractContextManager[JobFindings]:
        """What is found meanwhile happens on another machine."""
        return self._finding_into(self.remote.setdefault(label, JobFindings()))

    def on_trial(self) -> AbstractContextManager[JobFindings]:
        """What is found meanwhile is kept apart."""
        return self._finding_into(JobFindings())

    @contextmanager
    def watching(self) -> Iterator[JobFindings]:
        """Gives what is found meanwhile, even if the job had found it before."""
        own, set_aside = self.found, self.set_aside
        self.set_aside += len(own.commands) + len(own.unfollowed)
        with self.on_trial() as found:
            try:
                yield found
            finally:
                own.add(found)
                self.set_aside = set_aside

    @contextmanager
    def _finding_into(self, findings: JobFindings) -> Iterator[JobFindings]:
        before, self.found = self.found, findings
        try:
            yield findings
        finally:
            self.found = before

    def is_new(self, work: Hashable) -> bool:
        """False if this job has already done it."""
        is_new = work not in self._done
        self._done.add(work)
        return is_new

    def count_found(self) -> int:
        return self.set_aside + len(self.found.commands) + len(self.found.unfollowed) + self.count_found_elsewhere()

    def count_found_elsewhere(self) -> int:
        return sum(len(each.commands) + len(each.unfollowed) for each in self.remote.values())

    @contextmanager
    def noting_tests(self, script: str) -> Iterator[None]:
        before = self.count_found()
        yield
        if self.count_found() > before:
            self.led_to_tests.add(script)

    def read(self, path: str) -> str | None:
        self.files_read[path] = None
        return self.checkout.read(path)


@dataclass(frozen=True, slots=True)
class Command:
    trace: Trace
    where: str
    words: tuple[str, ...] = ()
    cwd: str = WORKSPACE
    env: Environment = field(default_factory=dict)
    stdin: str | None = None

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def folder(self) -> str | None:
        return self.trace.workspace.folder(self.cwd)

    @property
    def text(self) -> str:
        """Its beginning, to quote."""
        text = " ".join(self.words)
        return f"`{text if len(text) <= 80 else text[:77].rpartition(' ')[0] + ' ...'}`"

    def setting(self, name: str) -> str | None:
        """A variable of its environment, if that has a single value."""
        self.trace.names_used.add(name)
        choices = self.env.get(name, ())
        return choices[0] if len(choices) == 1 else None

    def run(self, words: Sequence[str]) -> Output:
        return self.trace.execute(replace(self, words=tuple(words))) if words else Output()

    def shell(self, script: str, arguments: Sequence[str] = ()) -> Output:
        return self.trace.run_script([script], replace(self, words=("sh", *arguments)))

    def shell_lines(self, lines: Sequence[object]) -> None:
        """Entries of a CI file that one shell runs in turn."""
        self.trace.run_script([line for line in lines if isinstance(line, str)], replace(self, words=("sh",)))

    def at(self, path: str, line: int | None = None) -> Command:
        return replace(self, where=f"{path}:{line}" if line else path)

    def moved_to(self, folder: str) -> Command:
        return replace(self, cwd=absolute(self.cwd, folder))

    def with_env(self, more: Mapping[str, str]) -> Command:
        return replace(self, env={**self.env, **{name: (value,) for name, value in more.items()}})

    def find(self, word: str) -> list[str]:
        return self.trace.workspace.find(self.cwd, word)

    def find_file(self, word: str) -> list[str]:
        return self.trace.workspace.find_file(self.cwd, word)

    def read(self, word: str) -> Choices:
        """The texts of a file that the job wrote or that the checkout holds. None of them if it is neither."""
        if (written := self.trace.workspace.written.get(absolute(self.cwd, word))) is not None:
            return written
        return tuple(text for path in self.find_file(word)[:50] if (text := self.trace.read(path)) is not None)

    def cannot_follow(self, why: str, may_select: Iterable[str] = EVERYTHING, suggested_by: str = "") -> None:
        if not self.trace.workspace.is_elsewhere(self.cwd):
            self.trace.cannot_follow(self.where, f"{self.text}: {why}", may_select, suggested_by)

    def may_run_tests(self, why: str, named: Sequence[str] = ()) -> None:
        """Those that it is given. If none, its name is all there is to go by."""
        name = " ".join((posixpath.basename(self.words[0].partition("@")[0]), *self.arguments[:2]))
        self.cannot_follow(why, named or EVERYTHING, "" if named else name)
