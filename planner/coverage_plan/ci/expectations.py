"""A safety net under the readers: steps and commands that are named as if they ran the suite, but led to no test."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import takewhile

from coverage_plan.ci.model import EVERYTHING, Unfollowed
from coverage_plan.ci.tools.mentions import LIST_SUFFIXES, TEST_WORD
from coverage_plan.ci.trace import Command, Trace

_FOR_TESTS = re.compile(r"(?:unit|run|all)?test(?:s|ing|suite)?")
_FRAMEWORKS = {"pytest", "pytests", "unittest", "unittests"}
_PLAIN = """run runs runner execute exec launch start do all full main the with and in on of ci py python sh bash
    unit integration regression functional fast slow quick short long nightly core package suite cpu gpu cuda linux
    docker container coverage cov parallel make"""
_CHORE = re.compile(r"install|upload|publish|report|result|summar|comment|set.?up|prepar|parse|merge|clean|log")


def names_the_suite(name: str) -> bool:
    """As `run_tests.sh` and `Run all unit tests` do, and `Test the wheel` does not."""
    words = set(re.findall(r"[a-z]+", name.lower()))
    if words & _FRAMEWORKS:
        return not _CHORE.search(name.lower())
    others = {word for word in words if not _FOR_TESTS.fullmatch(word)}
    return others != words and others.issubset(_PLAIN.split())


def title_of(command: Command) -> str:
    """The words that say what a command is for: `test all` of `./dev test all`, or the name of its script."""
    words = list(map(posixpath.basename, takewhile(re.compile(r"[^-\s]\S*").fullmatch, command.words[:3])))
    words = [word for word in words if not word.endswith((".log", *LIST_SUFFIXES))]
    if words and TEST_WORD.search(words[0]):
        return " ".join(words)
    is_a_folder = words[1:2] == ["tests"] and "/" not in command.words[0]  # that a linter is given, say
    return "" if is_a_folder else " ".join(words[1:])


def expecting_tests(trace: Trace, where: str, name: str) -> AbstractContextManager[None]:
    """Around the following of a step or a command."""
    return _expecting(trace, where, name) if names_the_suite(name) else nullcontext()


@contextmanager
def _expecting(trace: Trace, where: str, name: str) -> Iterator[None]:
    started, elsewhere = trace.programs_started, trace.count_found_elsewhere()
    with trace.watching() as found:
        yield
    if found.says_something or found.runs_the_product or trace.count_found_elsewhere() > elsewhere:
        trace.fruitful.add(where)
    elif trace.programs_started > started:
        what = f"`{' '.join(name.split())[:80]}` is named for tests, but none were found in it"
        trace.expected[Unfollowed(where, what, EVERYTHING, name)] = None
