"""One way through a script: how its unknown conditions went, and what it did."""

import ast
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.checkout import looks_like_test_file
from coverage_plan.ci.scripts.values import (
    UNKNOWN,
    Class,
    Function,
    GivenUp,
    Raised,
    is_unknown,
    leaves,
    size_of,
    text_of,
    truth_of,
)
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import gap, has_gap
from coverage_plan.ci.workspace import absolute, in_workspace

Decisions = dict[Hashable, bool]

_COMMAND = re.compile(r"\s*(?:\w+=\S* )*(?:python[\d.]*|pytest|torchrun|bash|cd) ")


class Environment(dict[str, Any]):
    """`os.environ`, of which the runner may set more than the CI files show."""


class Way(ABC):
    def __init__(self, command: Command, path: str, decisions: Decisions, steps: int, deadline: float) -> None:
        self.command, self.workspace, self.checkout = command, command.trace.workspace, command.trace.checkout
        is_plain = self.workspace.existing(command.cwd) is not None and not has_gap(command.cwd)
        if not is_plain and command.folder is not None:  # a copy in an image, or a folder named after the run
            self.command = replace(command, cwd=in_workspace(command.folder))
        self.decisions, self.steps_left, self.deadline = decisions, steps, deadline
        self.path, self.line = path, 1  # where it is
        self.calls: list[ast.AST] = []  # that are under way
        self.guesses = 0  # how often it met an unknown condition
        self._paid: dict[int, int] = {}  # by id, which is used again only once its memory is free
        self._shuffled: dict[int, list[Any]] = {}  # by id
        self.awaited: list[set[str]] = []  # the exceptions that the script is ready to go on after
        self.argv = list(command.words)
        self.environment = Environment(
            {name: texts[0] if len(texts) == 1 else gap(name) for name, texts in command.env.items()}
        )
        self.started: list[Command] = []  # a shell script has the words `sh -c`
        self.printed: list[str] = []
        self.written: dict[str, list[str]] = {}  # by absolute path
        self.overwritten: list[tuple[str, list[str]]] = []  # what they held before, for earlier commands
        self.appended: set[str] = set()  # those of them that keep what they held
        self.files_read: dict[str, None] = {}
        self.is_whole = True  # nothing that it does with tests is out of sight
        self.handed_over: set[str] = set()  # the tests that it gives to code that is named as if it started them
        self.shown: set[str] = set()  # those that it gives to other code that is not read
        self.may_start_more = False  # it calls something unknown that is named as if it did

    @abstractmethod
    def call(self, callee: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any: ...

    @abstractmethod
    def attribute(self, subject: Any, name: str) -> Any: ...

    def spend(self, steps: int = 1) -> None:
        self.steps_left = self.steps_left - steps if time.monotonic() < self.deadline else -1
        if self.steps_left < 0:
            raise GivenUp("it is too long")

    def pay_for(self, value: Any) -> Any:
        """A large value costs steps, so that the steps bound the memory too."""
        if (cost := size_of(value) // 500) > (paid := self._paid.get(id(value), 0)):
            self._paid[id(value)] = cost
            self.spend(cost - paid)
        return value

    def contents(self, value: Any) -> list[Any]:
        """All that a value holds. It is asked before Python compares or hashes one, for its limits alone."""
        found = list(leaves(value))
        self.spend(len(found) // 30 + sum(len(each) for each in found if isinstance(each, str)) // 5000)
        return found

    def holds(self, value: Any, place: Hashable) -> bool:
        """An unknown condition goes the same way each time that the same calls lead to it."""
        truth = truth_of(value)
        self.guesses += truth is None
        return self.decisions.setdefault((place, *self.calls), False) if truth is None else truth

    def shuffled(self, items: list[Any]) -> list[Any]:
        """Notes that it is not known what stands where in the list."""
        return self._shuffled.setdefault(id(items), items)

    def is_shuffled(self, value: Any) -> bool:
        return id(value) in self._shuffled and len(value) > 1

    def one_of(self, candidates: Sequence[Any], place: Hashable) -> Any:
        """Each gets a way of its own."""
        *earlier, last = candidates
        return next((each for at, each in enumerate(earlier) if not self.holds(UNKNOWN, (place, at))), last)

    @contextmanager
    def awaiting(self, names: set[str]) -> Iterator[None]:
        self.awaited.append(names)
        try:
            yield
        finally:
            self.awaited.pop()

    def awaits(self, raised: Raised) -> bool:
        return any(raised.names & each for each in self.awaited)

    def may_raise(self, name: str, place: Hashable) -> None:
        """For what rests on the machine, such as an import. It fails only if the script has a plan for that."""
        raised = Raised([name])
        if self.awaits(raised) and self.holds(UNKNOWN, (name, place)):
            raise raised

    def absolute(self, path: Any) -> str:
        return absolute(self.command.cwd, text_of(path))

    def existing(self, path: Any) -> str | None:
        return self.workspace.existing(self.absolute(path))

    def tests_at(self, path: str) -> str | None:
        """Its place in the checkout, if it is named like tests and holds some."""
        found = self.existing(path) if "test" in path else None
        return found if found and self.checkout.holds_tests(found) else None

    def start(self, words: Iterable[Any], folder: Any = ".", environment: Any = None, stdin: str | None = None) -> None:
        self.spend(20)
        if not isinstance(environment, dict):
            environment = self.environment
        elif any(map(is_unknown, environment)):  # it may hold all of the script's own
            environment = self.environment | environment
        texts = {text_of(name): text_of(value) for name, value in environment.items()}
        kept = {name: choices for name, choices in self.command.env.items() if name in texts}
        command = replace(self.command, words=tuple(map(text_of, words)), env=kept, stdin=stdin)
        changed = {name: text for name, text in texts.items() if text != gap(name)}
        command = command.at(self.path, self.line) if self.path in self.checkout.files else command  # or it is inline
        self.started.append(command.moved_to(text_of(folder)).with_env(changed))

    def hand_over(self, arguments: Any, to_start: bool = False) -> None:
        """To code that is not read. It may run the tests and commands, or call the functions, that it is given."""
        for each in leaves(arguments, into_instances=True):
            self.spend()
            text = str(each) if isinstance(each, str | PurePosixPath) else ""
            if isinstance(each, Function | Class) or callable(each):
                self.is_whole = False
            elif "test" in text and _COMMAND.match(text):
                self.start(["sh", "-c", text])
            else:
                for word in (word.partition("::")[0] for word in text.split()[:200] if "test" in word):
                    if found := self.tests_at(word):
                        (self.handed_over if to_start else self.shown).add(found)
                    self.is_whole &= "pytest" not in word and bool(found or not looks_like_test_file(word))
