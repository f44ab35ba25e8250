"""Every way through a script, taken together."""

import re
import time
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import chain

from coverage_plan.ci.scripts.objects import Objects
from coverage_plan.ci.scripts.values import GivenUp, Raised
from coverage_plan.ci.scripts.way import Decisions, Way
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Choices, gap, narrowed

MOST_WAYS = 100
_FREE_WAYS = 16  # up to these, all conditions of a short script are combined
_MOST_OUTCOMES = 8  # past these, conditions are no longer combined
STEPS_FOR_A_SCRIPT = 400_000
_STEPS_TO_BEGIN = 100
SECONDS_FOR_A_SCRIPT = 20  # far more than the steps take, unless each of them is slow
_STEPS_FOR_ALL_ITS_CALLS = 500_000  # of one script or subcommand, so that some are left for the others

# The readers of commands go by a gap's name, and one from a script says nothing of what it stands for.
_OWN_GAP = re.compile(r"⟦(?![A-Z0-9_]+⟧|changed_files⟧)[^⟧]*⟧")
_BEARS_ON_TESTS = re.compile(r"^-[mk]$|^--(?:ignore|deselect)|(?:tests?[/_]|_test)(?!.{0,200}\.(?:xml|log)$)")


@dataclass(frozen=True)
class Reading:
    started: list[Command]
    printed: Choices
    written: dict[str, Choices]  # by absolute path
    appended: set[str]
    files_read: list[str]
    is_whole: bool  # it was read to its end, and no test went to a function that is not known
    may_start_more: bool
    handed_over: set[str]


def read_script(command: Command, path: str, text: str) -> Reading | None:
    """Of a script that cannot be worked out, only what it was seen to start. None if that is nothing."""
    memory = command.trace.scripts
    task, steps = (text, *(word for word in command.arguments[:1] if word.isidentifier())), memory.steps_left
    if memory.spent[task] >= _STEPS_FOR_ALL_ITS_CALLS or (text, command.arguments) in memory.given_up or steps <= 0:
        return None
    ways, passing = list[Way](), list[Way]()
    try:
        _go_every_way(command, path, text, ways, passing)
    except Exception:  # besides GivenUp, whatever Python's own functions raise for the script's odd values
        passing.clear()
    memory.spent[task] += steps - memory.steps_left
    if not passing:  # a job is meant to pass
        memory.given_up.add((text, command.arguments))
        if not any(way.started for way in ways):
            return None
    started = {(each.words, each.cwd, each.stdin, *each.env.items()): each for way in ways for each in way.started}
    names = dict.fromkeys(name for way in passing for name in way.written)
    return Reading(
        [
            replace(each, words=tuple(map(_renamed, each.words)), stdin=each.stdin and _renamed(each.stdin))
            for each in started.values()
        ],
        _texts(way.printed for way in passing),
        {name: _texts(each for way in passing for each in _versions(way, name)) for name in names},
        {name for way in passing for name in way.appended},
        list(dict.fromkeys(name for way in ways for name in way.files_read)),
        is_whole=bool(passing) and all(way.is_whole for way in ways),
        may_start_more=any(way.may_start_more or way.shown for way in ways),
        handed_over={path for way in ways for path in way.handed_over},
    )


def _go_every_way(command: Command, path: str, text: str, ways: list[Way], passing: list[Way]) -> None:
    """Adds each way as it is begun, and those on which the script may pass as they end.

    Every unknown condition is taken both ways. Most are combined only if they change what is said of tests.
    """
    memory, steps = command.trace.scripts, STEPS_FOR_A_SCRIPT
    deadline = time.monotonic() + SECONDS_FOR_A_SCRIPT
    pending: list[Decisions] = [{}]
    outcomes, met = set[frozenset[str]](), set[Hashable]()
    for given in pending:  # grows
        way = Objects(command, path, dict(given), steps, deadline)
        ways.append(way)
        try:
            way.main(path, text)
            passing.append(way)
        except Raised as raised:
            if not raised.is_written:  # it may come from a misreading
                raise GivenUp(f"it raises {sorted(raised.names)} at {way.path}:{way.line}") from None
            if raised.passes:
                passing.append(way)
        finally:
            memory.steps_left -= steps - way.steps_left + _STEPS_TO_BEGIN
            steps = way.steps_left
        made, outcome = list(way.decisions.items()), _bearing_on_tests(way)
        is_new = outcome not in outcomes and len(outcomes) < _MOST_OUTCOMES
        is_cheap = len(pending) + len(made) < _FREE_WAYS and steps > STEPS_FOR_A_SCRIPT * 0.95
        turns = (at for at in range(len(given), len(made)) if is_new or is_cheap or made[at][0] not in met)
        pending += [dict(made[:at]) | {made[at][0]: True} for at in turns]
        outcomes.add(outcome)
        met.update(way.decisions)
        if len(pending) > MOST_WAYS:
            raise GivenUp("it has too many ways")


def _bearing_on_tests(way: Way) -> frozenset[str]:
    texts = [*way.printed, *chain(*way.written.values()), *(" ".join(each.words) for each in way.started)]
    texts += (each.stdin or "" for each in way.started)
    return frozenset(filter(_BEARS_ON_TESTS.search, set(" ".join(texts).split())))


def _versions(way: Way, path: str) -> list[list[str]]:
    return [*(pieces for name, pieces in way.overwritten if name == path), way.written.get(path, [])]


def _texts(pieces: Iterable[list[str]]) -> Choices:
    return narrowed(_renamed("".join(each)) for each in pieces)


def _renamed(text: str) -> str:
    return _OWN_GAP.sub(gap("output"), text)
