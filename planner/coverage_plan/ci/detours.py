"""Long scripts and shell functions that cannot lead to tests, such as installers, are followed at most once.

A long loop of that kind takes the rest of its items as one unknown item.
"""

import math
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from coverage_plan.ci.shell.state import Definition
from coverage_plan.ci.tools.mentions import without_comments
from coverage_plan.ci.trace import Command, JobFindings, Output, Success, Trace
from coverage_plan.ci.values import gap

LONG = 300  # steps
LONGEST = 10_000
LONG_LOOP = 1000

_ABOUT_TESTS = re.compile(
    r"(?i)py\.?test|unittest|\b(?:tox|nox|ctest|modal|hatch)\b|(?<!la)test\S*\.(?:py|sh)\b|(?<!la)tests?/"
    r"|\$\{?\w*tests?_?(?:cmd|command|script|runner|file|path|dir|suite)"
    r"|(?:\b(?:make|just|bazel|poe)|-m) [^\n;|&]*(?<!la)test"
)
_ASKS_FOR_TESTS = re.compile(r"(?i)(?:[a-z]+[-_]?)?(?<!la)tests?(?:[-_]\w+)?")
_NAME = re.compile(r"[\w.-]+\.(?:sh|bash|py|ps1|bat)\b|\w+")


def followed_unless_a_detour(
    command: Command, text: str, functions: Mapping[str, Definition], run: Callable[[], Output]
) -> Output | None:
    """`run` follows `text`, which may call the `functions`. None if it was passed over, or left before its end."""
    trace = command.trace
    known = trace.detours.get(text)
    if known is not None and not _may_lead_to_tests(command, text, functions):
        trace.found.add_setup(known)
        return None
    count, packages, output = trace.count_found(), set(trace.found.packages), None
    state = trace.workspace.lasting_state()

    def is_detour() -> bool:
        return trace.count_found() == count and not _may_lead_to_tests(command, text, functions)

    with trace.for_at_most(LONGEST, is_detour) as stretch:
        output = run()
    has_no_effect = output is None or state == trace.workspace.lasting_state()
    if known is None and stretch.steps > LONG and has_no_effect and is_detour():
        trace.detours[text] = JobFindings(packages=trace.found.packages - packages, gpu_hint=trace.found.gpu_hint)
    return output


class LoopWatch:
    """Tells when a loop's further rounds are not worth following one by one."""

    def __init__(self, trace: Trace, body: str, functions: Mapping[str, Definition]) -> None:
        self._trace, self._body, self._functions = trace, body, functions
        self._found = trace.count_found()
        self._limit: float = trace.steps_taken + LONG_LOOP

    def is_idle(self, items_left: Callable[[], str]) -> bool:
        """Variables are not asked about, since the round with the unknown item still goes where they lead."""
        if self._trace.steps_taken < self._limit:
            return False
        self._limit = math.inf
        start = Command(self._trace, "", stdin=items_left())
        return self._trace.count_found() == self._found and not _may_lead_to_tests(start, self._body, self._functions)


def passed_over() -> Output:
    return Output((gap("output"),), Success.LIKELY)


def _may_lead_to_tests(command: Command, text: str, functions: Mapping[str, Definition]) -> bool:
    """Going by its words and arguments, and by the functions, variables and scripts that those name in turn."""
    if any(map(_ASKS_FOR_TESTS.fullmatch, command.arguments[:3])):  # of a script that finds its subcommands by name
        return True
    checkout, texts, seen = command.trace.checkout, [text, *command.arguments, command.stdin or ""], set[str]()
    own = {"BASH_SOURCE", *_set_before_use(text)}
    for each in texts:  # grows
        is_about_tests, names = _words_of(each)
        if is_about_tests:
            return True
        names -= _set_before_use(each) - functions.keys()
        for name in names - seen:
            more: Iterable[str] = command.env.get(name, ()) if name.isidentifier() and name not in own else ()
            if "." in name:
                more = [checkout.read(path) or "" for path in checkout.ending_with(posixpath.basename(name))[:5]]
                more = map(_test_words_in_python, more) if name.endswith(".py") else more
            texts += [*more, functions[name].text] if name in functions else more
        seen |= names
    command.trace.names_used |= seen
    return False


@lru_cache(maxsize=1024)
def _set_before_use(text: str) -> frozenset[str]:
    """The variables whose values from outside do not matter, such as a script's own `HERE`."""
    code = without_comments(text)
    settings = re.finditer(r"(?m)^(?:export +| *local +)?(\w+)=.*", code)
    return frozenset(found[1] for found in settings if code.count(found[1], 0, found.end()) == 1)


@lru_cache(maxsize=256)
def _test_words_in_python(text: str) -> str:
    """Its other words are no commands."""
    return " ".join(set(re.findall(r"""pytest|unittest|import modal|\btest\w*\.(?:py|sh)(?=["'])""", text)))


@lru_cache(maxsize=4096)
def _words_of(text: str) -> tuple[bool, frozenset[str]]:
    code = without_comments(text)
    return _ABOUT_TESTS.search(code) is not None, frozenset(_NAME.findall(code))
