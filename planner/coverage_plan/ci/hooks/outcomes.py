"""What becomes of tests on every way through the collection hooks, taken together."""

import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce

from coverage_plan.ci.checkout import Checkout, parents
from coverage_plan.ci.follow import Effort, Follower
from coverage_plan.ci.hooks.excerpts import IDLE_MARKS, Excerpt, excerpt_of
from coverage_plan.ci.hooks.session import Case, Item, Session, Start
from coverage_plan.ci.model import TestCommand
from coverage_plan.ci.scripts.reading import SECONDS_FOR_A_SCRIPT, STEPS_FOR_A_SCRIPT
from coverage_plan.ci.scripts.values import GivenUp, Raised
from coverage_plan.ci.scripts.way import Decisions
from coverage_plan.ci.trace import Command
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.evidence.source import SourceTree
from coverage_plan.evidence.source.mark_names import MarkNames, added_by_hooks
from coverage_plan.results import TestId

Outcomes = Mapping[str, Sequence[MarkNames]]  # by test, the marks of each of its forms that may be kept

_MOST_WAYS, _FREE_WAYS = 64, 24
_STEPS_FOR_A_CHECKOUT = 2_000_000
_IN_AN_ID = re.compile(r"'([\w\[\]-]{2,30})'")
_IN_MANY_IDS = " cpu cuda gpu mps xpu tpu npu hpu rocm float16 bfloat16 float32 float64 true false"


class CollectionHooks:
    """`may_have_parameters` tells it of a file's tests that have no `parametrize` mark."""

    def __init__(self, checkout: Checkout, source: SourceTree, may_have_parameters: Callable[[str], bool]) -> None:
        self._checkout, self._source, self._may_have_parameters = checkout, source, may_have_parameters
        self._steps_left = _STEPS_FOR_A_CHECKOUT
        self._known: dict[Start, dict[str, list[MarkNames] | None]] = defaultdict(dict)
        self._given_up: set[tuple[Excerpt, ...]] = set()
        self._words_in_ids = cache(self._words_in_ids_of)

    def outcomes(self, command: TestCommand, rootdir: str, files: Collection[str], tests: Iterable[str]) -> Outcomes:
        """For those of the `tests` for which it can be worked out. `files` are all that the command collects."""
        conftests = self._conftests(files)
        if not _bear_on(command, conftests) or conftests in self._given_up:
            return {}
        start = Start(conftests, _as_seen_by(conftests, command), rootdir)
        known, tests = self._known[start], list(tests)
        if new := [test for test in tests if test not in known]:
            try:
                known |= self._worked_out(start, new)
            except Exception:  # besides GivenUp, whatever Python's own functions raise for a hook's odd values
                self._given_up.add(conftests)
                return {}
        return {test: forms for test in tests if (forms := known[test]) is not None}

    def overruled(self, files: Collection[str]) -> set[str]:
        """The options that the conftest files above these may set."""
        return {name for each in self._conftests(files) for name in each.options_overruled}

    def _conftests(self, files: Collection[str]) -> tuple[Excerpt, ...]:
        """A hook for all items gets those of other folders too. None of them, if one cannot be read."""
        folders = {
            folder for file in {posixpath.dirname(file): file for file in files}.values() for folder in parents(file)
        }
        paths = sorted({posixpath.join(each, "conftest.py") for each in folders} & self._checkout.files, key=_depth)
        found = [excerpt_of(path, self._checkout.read(path) or "") for path in reversed(paths)]
        return () if None in found else tuple(each for each in found if each and not each.is_idle)

    def _worked_out(self, start: Start, tests: Sequence[str]) -> dict[str, list[MarkNames] | None]:
        written = {test: self._written_marks(start, test) for test in tests}
        cases = {
            test: self._cases(start, test, marks) for test, marks in written.items() if marks and not marks.is_open
        }
        every = [case for each in cases.values() for case in each]
        # Most hooks never read a test's name, so one test stands for all in its file that are marked alike.
        samples = {_but_for_its_name(case): case for case in every}
        fates, read_names = self._fates(start, list(samples.values()))
        if read_names and len(samples) < len(every):
            fates, _ = self._fates(start, every)
        found: dict[str, list[MarkNames] | None] = dict.fromkeys(tests)
        for test, forms in cases.items():
            marks = written[test] or MarkNames()
            kept = (fates.get(case if read_names else samples[_but_for_its_name(case)]) for case in forms)
            found[test] = list(dict.fromkeys(each | marks for each in kept if each))
        return found

    def _written_marks(self, start: Start, test: str) -> MarkNames | None:
        marks = self._source.marks(test, with_hooks=False)
        return marks and reduce(MarkNames.__or__, (each.marks_from_the_rest for each in start.conftests), marks)

    def _cases(self, start: Start, test: str, marks: MarkNames) -> list[Case]:
        """With none, each and all of the marks that it may have, and likewise of the words that its id may hold."""
        file = TestId.parse(test).file
        ids: list[str | None] = [] if "parametrize" in marks.sure else [None]
        if not ids or self._may_have_parameters(file):
            words = self._words_in_ids(start.conftests, file)
            ids += ["0", *words, "-".join(words) or "0"]
        possible = marks.possible.difference(IDLE_MARKS)
        more = [(), *((name,) for name in sorted(possible)), possible]
        return list(dict.fromkeys(Case(test, marks.sure.union(each), text) for each in more for text in ids))

    def _words_in_ids_of(self, conftests: Sequence[Excerpt], file: str) -> list[str]:
        text = (self._checkout.read(file) or "").lower() + _IN_MANY_IDS
        asked = {word for each in conftests for word in _IN_AN_ID.findall(each.hooks)}
        return sorted(word for word in asked if re.search(rf"""["' ]{re.escape(word.strip("[]-").lower())}\b""", text))

    def _fates(self, start: Start, cases: Sequence[Case]) -> tuple[dict[Case, MarkNames], bool]:
        """The marks of the cases that some way keeps, and whether their names were read."""
        ways, read_names, is_every_way = self._ways(start, cases)
        may_drop = is_every_way and not any(each.takes_a_share for each in start.conftests)
        is_late = any("trylast" in each.hooks for each in start.conftests)  # `-m` has chosen by then
        fates = {}
        for case, items in zip(cases, zip(*ways, strict=True), strict=True):
            if kept := [item for item in items if item.is_kept or not may_drop]:
                names = [frozenset(item.marks) for item in kept]
                sure = case.marks if is_late else frozenset.intersection(*names)
                fates[case] = MarkNames(sure, frozenset.union(*names) - sure, any(item.is_open for item in kept))
        return fates, read_names

    def _ways(self, start: Start, cases: Sequence[Case]) -> tuple[list[list[Item]], bool, bool]:
        """Each unknown condition is taken both ways. They are combined only while there are few ways."""
        command = Command(Follower(self._checkout, Effort()), "", ("pytest",), in_workspace(start.command.folder))
        steps, deadline = min(STEPS_FOR_A_SCRIPT, self._steps_left), time.monotonic() + SECONDS_FOR_A_SCRIPT
        pending, ways, read_names = list[Decisions]([{}]), list[list[Item]](), False
        met, is_every_way = set[Hashable](), True
        for given in pending:  # grows
            session = Session(command, "", dict(given), steps, deadline)
            try:
                ways.append(session.collect(start, cases))
            except Raised as raised:
                if not raised.is_written:  # it may come from a misreading
                    raise
            finally:
                self._steps_left -= steps - session.steps_left
                steps = session.steps_left
            read_names |= session.read_names
            made = list(session.decisions.items())
            turns = [at for at in range(len(given), len(made)) if len(pending) < _FREE_WAYS or made[at][0] not in met]
            pending += [dict(made[:at]) | {made[at][0]: True} for at in turns]
            is_every_way &= len(turns) == len(made) - len(given)
            met.update(session.decisions)
            if len(pending) > _MOST_WAYS:
                raise GivenUp("it has too many ways")
        if not ways:
            raise GivenUp("it always fails")
        return ways, read_names, is_every_way


def _bear_on(command: TestCommand, conftests: Sequence[Excerpt]) -> bool:
    asked = set(re.findall(r"\w+", f"{command.markers or ''} {command.keywords or ''}"))
    if not asked.isdisjoint(IDLE_MARKS):
        return False
    added = (added_by_hooks(each.hooks) for each in conftests if asked)
    return any(each.may_drop for each in conftests) or any(each.is_open or each.possible & asked for each in added)


def _as_seen_by(conftests: Sequence[Excerpt], command: TestCommand) -> TestCommand:
    """Without what the hooks cannot ask about, so that commands share their answers."""
    text = " ".join(each.hooks for each in conftests)
    seen = TestCommand(where="", folder=command.folder, markers="", keywords="")
    if re.search(r"markexpr|keyword\b|'-[mk]'", text):
        seen = replace(seen, markers=command.markers, keywords=command.keywords)
    return replace(seen, options=command.options) if re.search("option|getvalue", text) else seen


def _but_for_its_name(case: Case) -> Case:
    test = TestId.parse(case.test)
    return replace(case, test="::".join((test.file, *test.classes)))


def _depth(path: str) -> tuple[int, str]:
    return path.count("/"), path
