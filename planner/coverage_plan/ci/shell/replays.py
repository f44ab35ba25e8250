"""Every row of a matrix may source the same long file and call the same functions. What those did is remembered.

It is done again without being followed wherever all that it depended on is the same.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from coverage_plan.ci.shell.state import Definition, Process
from coverage_plan.ci.trace import JobFindings, Listings, Output, Trace
from coverage_plan.ci.values import Choices

_WORTH_KEEPING = 60  # steps
_MOST_KEPT = 30  # for one call
_ALWAYS_USED = ("PWD", "OLDPWD")


@dataclass(frozen=True)
class _State:
    """What is taken as a whole. Of the variables, only those that were used count."""

    stdin: str | None
    folders: list[Choices]
    written: dict[str, Choices]
    mounts: dict[str, str | None]
    may_be_replaced: bool
    functions: dict[str, Definition]

    @classmethod
    def of(cls, shell: Process) -> "_State":
        space = shell.trace.workspace
        files = dict(space.written), dict(space.mounts), space.may_be_replaced
        return cls(shell.stdin, list(shell.folders), *files, dict(shell.functions))

    def put_into(self, shell: Process) -> None:
        space = shell.trace.workspace
        shell.stdin, shell.folders = self.stdin, list(self.folders)
        shell.functions |= self.functions
        space.written, space.mounts, space.may_be_replaced = dict(self.written), dict(self.mounts), self.may_be_replaced


@dataclass
class _Notes:
    """What following something adds to the job's trace."""

    found: JobFindings = field(default_factory=JobFindings)
    files_read: dict[str, None] = field(default_factory=dict)
    names_used: set[str] = field(default_factory=set)
    lines_met: set[int] = field(default_factory=set)
    listings: Listings = field(default_factory=dict)
    led_to_tests: set[str] = field(default_factory=set)

    def add_to(self, shell: Process) -> None:
        trace = shell.trace
        trace.found.add(self.found)
        trace.files_read |= self.files_read
        trace.names_used |= self.names_used
        trace.led_to_tests |= self.led_to_tests
        shell.lines_met |= self.lines_met
        for key, listing in self.listings.items():
            trace.note_listing(key, listing)


@dataclass(frozen=True)
class _Replay:
    before: _State
    after: _State
    values_before: Mapping[str, Choices | None]
    values_after: Mapping[str, Choices | None]
    notes: _Notes
    output: Output


def remembered(shell: Process, text: str, call: Hashable, run: Callable[[], Output]) -> Output:
    """`run` follows `text`. `call` holds its arguments, and whatever else tells its runs apart."""
    trace, start = shell.trace, shell.trace.steps_taken
    if text not in trace.replays:  # most are short, and are not worth looking up
        output = run()
        if trace.steps_taken - start > _WORTH_KEEPING:
            trace.replays.setdefault(text, {})
        return output
    known: list[_Replay] = trace.replays[text].setdefault((call, shell.cwd, trace.trusts_conditions), [])
    state, values = _State.of(shell), dict(shell.variables)
    for replay in known:
        if all(values.get(name) == value for name, value in replay.values_before.items()) and replay.before == state:
            replay.after.put_into(shell)
            shell.restore(replay.values_after)
            replay.notes.add_to(shell)
            return replay.output
    one_offs = trace.one_offs
    with _noting(shell) as notes:
        output = run()
    if trace.one_offs == one_offs:
        changed = {name for name, _ in values.items() ^ shell.variables.items()}
        used = {*notes.names_used, *changed, *_ALWAYS_USED} - {"@"} | _names_for_programs(trace, notes)
        after = {name: shell.variables.get(name) for name in changed}
        known.insert(0, _Replay(state, _State.of(shell), {n: values.get(n) for n in used}, after, notes, output))
        del known[_MOST_KEPT:]
    return output


@contextmanager
def _noting(shell: Process) -> Iterator[_Notes]:
    """The job's own notes are set aside meanwhile, so that what it knew already is noted too."""
    trace, notes = shell.trace, _Notes()
    own = trace.files_read, trace.names_used, shell.lines_met, trace.listed
    trace.files_read, trace.names_used = notes.files_read, notes.names_used
    shell.lines_met, trace.listed = notes.lines_met, notes.listings
    try:
        with trace.watching() as notes.found:
            yield notes
    finally:
        trace.files_read, trace.names_used, shell.lines_met, trace.listed = own
        notes.led_to_tests = trace.led_to_tests & notes.files_read.keys()
        notes.add_to(shell)


def _names_for_programs(trace: Trace, notes: _Notes) -> set[str]:
    """A Python program may read any variable that it spells."""
    programs = (path for path in notes.files_read if not path.endswith((".sh", ".bash")))
    return {name for path in programs for name in _quoted_names(trace.checkout.read(path) or "")}


@lru_cache(maxsize=1024)
def _quoted_names(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"""["'](\w+)["']""", text))
