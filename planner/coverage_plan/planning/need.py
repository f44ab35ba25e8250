"""What a test needs: its printed reasons, the project's rules, its marks and its source, joined."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from coverage_plan.needs import Guard, Reading, Rules, guess_from_name, read_reason
from coverage_plan.plan import Evidence, EvidenceKind
from coverage_plan.planning.fleet import Fleet, match_jobs
from coverage_plan.planning.terms import is_satisfiable
from coverage_plan.results.model import Mark, NeverRun, Results, Skip
from gpu_probe.language import (
    NEVER,
    UNKNOWN,
    Capabilities,
    LanguageError,
    Requirement,
    Standalone,
    all_of,
    any_of,
    evaluate,
    parse,
)
from gpu_probe.language.evaluation import UNKNOWN_IS_NOT_MET

if TYPE_CHECKING:  # slow to load, and most plans read no source
    from coverage_plan.source import SourceTree

CONFLICT = "its reasons cannot all be met"

Seen = tuple[tuple[str, Requirement], ...]  # by job


@dataclass(frozen=True, slots=True)
class Need:
    requirement: Requirement
    strict: Requirement  # with the guards that may not apply: a machine that meets this is sure
    guess: bool = False
    suspect: str = ""
    doubt: str = ""  # why no forecast for it can be sure
    topic: str = ""
    failed: Seen = ()  # what was seen to be false on each job's runner
    passed: Seen = ()  # guards that each job got past
    evidence: tuple[Evidence, ...] = field(default=(), compare=False)


def needs_of(
    results: Results, rules: Rules | None = None, source: SourceTree | None = None, fleet: Fleet | None = None
) -> dict[str, Need]:
    rules, fleet = rules or Rules(), fleet or match_jobs(results.jobs, ())
    shared: dict[tuple[Skip, ...], Need] = {}
    needs = {}
    for test in results.never_run:
        need = shared.get(test.skips)
        if need is None:
            gathered = _Gathered(test, rules, fleet, (source and source.guards(test.test)) or ())
            need = gathered.need()
            if not (source or rules.all or gathered.blames_device):  # then the id played no part
                shared[test.skips] = need
        needs[test.test] = need
    return needs


class _Gathered:
    """The evidence on one test, sorted by how far it can be trusted."""

    def __init__(self, test: NeverRun, rules: Rules, fleet: Fleet, guards: Sequence[Guard]) -> None:
        self._test, self._rules, self._fleet, self._guards = test, rules, fleet, guards
        self._printed: list[Requirement] = []  # one for each reason; may be `never` or `unknown`
        self._hidden: list[Requirement] = []  # guards that apply, though no job printed them
        self._possible: list[Requirement] = []  # guards that may apply
        self._failed: list[tuple[str, Requirement]] = []
        self._passed: list[tuple[str, Requirement]] = []
        self._evidence: dict[tuple[str, str, str, bool], Evidence] = {}
        self._fired: set[int] = set()
        self._suspect = self._topic = self._unreadable_guard = ""
        self.blames_device = False

    def need(self) -> Need:
        if rule := self._rules.for_test(self._test.test):
            self._note("rule", rule.text, rule.where, rule.requirement)
            self._printed.append(rule.requirement)
            self._failed += [(skip.job, rule.requirement) for skip in self._test.skips]
            return self._joined()
        for skip in self._test.skips:
            self._read_skip(skip)
            for mark in skip.marks:
                self._read_mark(mark, skip)
        self._read_other_guards()
        return self._joined()

    def _read_skip(self, skip: Skip) -> None:
        if not (skip.text.strip() or skip.requires):
            return
        fired = next((i for i, guard in enumerate(self._guards) if _prints(guard, skip)), None)
        if fired is not None:
            self._fired.add(fired)
            self._passed += [(skip.job, guard.requirement) for guard in self._guards[:fired] if guard.certain]
        if skip.requires:
            requirement = parse(skip.requires)
            self._note("declared", skip.requires, skip.job, requirement)
        elif rule := self._rules.for_reason(skip.text, self._test.test):
            requirement = rule.requirement
            self._note("rule", rule.text, rule.where, requirement)
        else:
            requirement = self._read_text(skip, None if fired is None else self._guards[fired])
        self._printed.append(requirement)
        if UNKNOWN_IS_NOT_MET not in skip.text:
            self._failed.append((skip.job, requirement))

    def _read_text(self, skip: Skip, guard: Guard | None) -> Requirement:
        reading = read_reason(skip.text, self._capabilities(skip.job), cut=skip.cut)
        self._take_hints(reading)
        from_source = guard is not None and guard.certain and guard.requirement != UNKNOWN
        self._note("reason", skip.text, skip.job, reading.requirement, used=not from_source)
        if guard is None:
            return reading.requirement
        self._note("source", guard.text, guard.where, guard.requirement, guard.certain, guard.requirement != UNKNOWN)
        if not guard.certain and not isinstance(guard.requirement, Standalone):
            self._possible.append(guard.requirement)
        return guard.requirement if from_source else reading.requirement

    def _read_mark(self, mark: Mark, skip: Skip) -> None:
        if not mark.requires and (
            mark.reason == skip.text or any(_prints(g, Skip("", mark.reason)) for g in self._guards)
        ):
            return
        capabilities = self._capabilities(skip.job)
        requirement = self._mark_requirement(mark, capabilities)
        # A mark that stayed quiet, though its reason reads as false here, has some other condition too.
        quiet_for_no_reason = not mark.fired and evaluate(requirement, capabilities or {}) is False
        certain = bool(mark.requires or mark.fired) or (mark.fired is False and not quiet_for_no_reason)
        if isinstance(requirement, Standalone) and not mark.fired:
            return
        self._note("mark", mark.requires or mark.reason, mark.where or skip.job, requirement, certain)
        if requirement == UNKNOWN:
            self._unreadable_guard = mark.where or skip.job
        else:
            (self._hidden if certain else self._possible).append(requirement)
            if certain and mark.fired is not None and not (mark.fired and UNKNOWN_IS_NOT_MET in skip.text):
                (self._failed if mark.fired else self._passed).append((skip.job, requirement))

    def _mark_requirement(self, mark: Mark, capabilities: Capabilities | None) -> Requirement:
        if mark.requires:
            try:
                return parse(mark.requires)
            except LanguageError:  # written by a later version, with a name that this one lacks
                return UNKNOWN
        rule = self._rules.for_reason(mark.reason, self._test.test)
        return rule.requirement if rule else read_reason(mark.reason, capabilities if mark.fired else None).requirement

    def _read_other_guards(self) -> None:
        last_fired = max(self._fired, default=-1)
        for index, guard in enumerate(self._guards):
            if index in self._fired:
                continue
            rule = self._rules.for_reason(guard.reason, self._test.test) if guard.reason else None
            requirement = rule.requirement if rule else guard.requirement
            self.blames_device |= guard.blames_device and not self._printed
            readable = requirement != UNKNOWN and (guard.certain or requirement != NEVER)
            got_past = index < last_fired
            if readable and not (got_past and requirement == NEVER):
                (self._hidden if guard.certain else self._possible).append(requirement)
            elif not got_past:
                self._unreadable_guard = guard.where
            self._note("source", guard.text, guard.where, requirement, guard.certain, readable or not got_past)

    def _joined(self) -> Need:
        stated = _readable(self._printed)
        sure = [*stated, *self._hidden]
        guess = False
        if not stated and NEVER in self._printed:
            sure = [NEVER]
        elif not stated and (guessed := self._guessed()):
            sure, guess = [*sure, *guessed], True
        requirement = all_of(sure)
        strict = all_of([*sure, *self._possible])
        doubt = self._doubt(requirement, guess)
        if doubt == CONFLICT and len(stated) > 1:
            strict = any_of(stated)
        failed = [(job, part) for job, part in self._failed if not isinstance(part, Standalone)]
        if not stated and not isinstance(requirement, Standalone):
            failed += [(skip.job, requirement) for skip in self._test.skips]
        return Need(
            requirement,
            strict,
            guess,
            self._suspect or ("its id is cut short" if self._test.cut_id and not self._guards else ""),
            doubt,
            self._topic,
            tuple(dict.fromkeys(failed)),
            tuple((job, part) for job, part in dict.fromkeys(self._passed) if not isinstance(part, Standalone)),
            tuple(self._evidence.values()),
        )

    def _guessed(self) -> list[Requirement]:
        named = guess_from_name(self._test.test) if self.blames_device else None
        if named:
            self._note("name", "the reason blames the device; the name says what for", self._test.test, named, False)
            return [named]
        return [] if self._hidden and not self._printed else self._possible

    def _doubt(self, requirement: Requirement, guess: bool) -> str:
        if isinstance(requirement, Standalone):
            return ""
        if not is_satisfiable(requirement):
            return CONFLICT
        if guess:
            return "its need is a guess"
        if NEVER in self._printed:
            return "one job says that no runner would help"
        if UNKNOWN in self._printed:
            return "one job's reason could not be read"
        return f"the guard at {self._unreadable_guard} could not be read" if self._unreadable_guard else ""

    def _take_hints(self, reading: Reading) -> None:
        self._suspect = self._suspect or reading.suspect
        self._topic = self._topic or reading.topic
        self.blames_device |= reading.blames_device

    def _capabilities(self, job: str) -> Capabilities | None:
        runner = self._fleet.known_runner_of(job)
        return runner.capabilities if runner else None

    def _note(
        self, kind: EvidenceKind, text: str, where: str, requires: Requirement, certain: bool = True, used: bool = True
    ) -> None:
        key = (kind, text, str(requires), used)
        if (earlier := self._evidence.get(key)) and where not in earlier.where.split(", "):
            where = f"{earlier.where}, {where}"
        self._evidence[key] = Evidence(kind=kind, text=text, where=where, requires=key[2], certain=certain, used=used)


def _readable(requirements: Iterable[Requirement]) -> list[Requirement]:
    return [each for each in dict.fromkeys(requirements) if not isinstance(each, Standalone)]


def _prints(guard: Guard, skip: Skip) -> bool:
    """Whether the job's reason is this guard's message, in which `{}` stands for any text."""
    pieces = [" ".join(piece.split()) for piece in guard.reason.split("{}")]
    text = " ".join(skip.text.split())
    if len(pieces) == 1 or (skip.cut and text and pieces[0].startswith(text)):
        return bool(text) and (pieces[0].startswith(text) if skip.cut else pieces[0] == text)
    if not any(pieces) or not text.startswith(pieces[0]):
        return False
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(pieces[-1])
