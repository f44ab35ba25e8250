"""Many jobs into the tests that none of them ran."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count
from operator import itemgetter

from coverage_plan.results.ids import is_cut
from coverage_plan.results.index import Index, JobRuns, enclosing
from coverage_plan.results.model import NeverRun, Skip
from coverage_plan.results.places import never_run_places
from coverage_plan.results.recording import Reason, Recording
from coverage_plan.results.register import Register

_REASONS_FOR_A_JOB = 20  # one test may skip thousands of subtests, each in other words


@dataclass(frozen=True)
class _Outcomes:
    """One job's tests as positions in the list of spellings: four bytes for a result, not an object."""

    ran: Sequence[int]
    skipped: Sequence[int]
    reasons: Sequence[Reason]  # of `skipped`, in step
    errored: Sequence[int]
    rest: Recording  # without its ids


class Merger:
    """Takes jobs one at a time, so that only one file's ids are in memory at once."""

    def __init__(self) -> None:
        self._positions: dict[str, int] = defaultdict(count().__next__)
        self._modules: set[str] = set()
        self._disabled_twins: set[str] = set()
        self._empty_sets: dict[str, str] = {}
        self._jobs: list[_Outcomes] = []

    def add(self, job: Recording) -> None:
        self._modules |= job.modules
        self._disabled_twins |= _disabled_twins(job)
        reasons = [*job.skips.values(), *(why for _, why in job.more_skips)]
        skips = chain(job.skips, (test for test, _ in job.more_skips))
        if empty := {why for why in set(reasons) if why.text.startswith("got empty")}:
            self._empty_sets.update({test: why.text for test, why in job.skips.items() if why in empty})
        ran, skipped, errored = map(self._place, (job.ran, skips, job.errors))
        rest = replace(job, ran=[], skips={}, more_skips={}, errors=set(), vague_errors=set(), late_errors=set())
        self._jobs.append(_Outcomes(ran, skipped, reasons, errored, rest))

    def _place(self, tests: Iterable[str]) -> Sequence[int]:
        ids = tuple(tests)
        hash(ids)  # strings keep their hashes, and look-ups with no hashing between them are quicker
        return array("I", itemgetter(*ids)(self._positions) if len(ids) > 1 else map(self._positions.__getitem__, ids))

    def finish(self, names: Sequence[str]) -> tuple[tuple[NeverRun, ...], Index]:
        """`names` has a name for each job, in the order they were added."""
        jobs = dict(sorted(zip(names, self._jobs, strict=True), key=lambda pair: pair[0]))
        spellings = list(self._positions)
        self._positions.clear()
        listed = [chain(job.ran, job.skipped, job.errored) for job in jobs.values()]
        register = Register(spellings, self._modules, self._empty_sets, self._disabled_twins, listed)
        runs = [
            JobRuns(name, register.numbered(job.ran), modules, job.rest)
            for (name, job), modules in zip(jobs.items(), register.modules_listed, strict=True)
        ]
        index = Index(register, runs)
        tests = list(_never_run(jobs, register, index))
        texts = {name: {why.text for why in job.reasons} for name, job in jobs.items()}
        tests += never_run_places({name: job.rest for name, job in jobs.items()}, texts, index)
        return tuple(sorted(tests, key=lambda test: (test.test, test.scope))), index


def _disabled_twins(job: Recording) -> set[str]:
    """`DISABLED_` is no part of an identity, unless one job has the test both with it and without."""
    disabled = [test for test in job.skips if "DISABLED_" in test]
    listed = {*job.ran, *job.skips} if disabled else ()
    return {test for test in disabled if test.replace("DISABLED_", "") in listed}


def _never_run(jobs: dict[str, _Outcomes], register: Register, index: Index) -> Iterator[NeverRun]:
    skips, errors = _skips_and_errors(jobs, register, index.ran)
    numbers = skips.keys() | errors.keys()
    modules = {register.keys[number]: skips[number] for number in numbers if register.is_module(number)}
    for number in numbers:
        key, found = register.keys[number], skips[number]
        is_module = register.is_module(number)
        if is_module and index.ran_within(key):
            continue
        if modules and not is_module:
            # A job that skipped the whole module skipped this test too.
            for path in enclosing(register.paths[number]):
                found = {**modules.get(path, {}), **found}
        test = register.shown(number)
        by_job = tuple(skip for name in sorted(found) for skip in found[name])
        errored_in = tuple(sorted(errors[number] - found.keys()))
        yield NeverRun(test, "module" if is_module else "test", by_job, errored_in, is_cut(test))


def _skips_and_errors(
    jobs: dict[str, _Outcomes], register: Register, ran: set[int]
) -> tuple[dict[int, dict[str, tuple[Skip, ...]]], dict[int, set[str]]]:
    as_skips = cache(lambda name, why: (Skip(name, *why),))
    skips: dict[int, dict[str, tuple[Skip, ...]]] = defaultdict(dict)
    errors: dict[int, set[str]] = defaultdict(set)
    for name, job in jobs.items():
        for number, why in zip(register.numbered(job.skipped), job.reasons, strict=True):
            if number not in ran:
                by_job, new = skips[number], as_skips(name, why)
                by_job[name] = _distinct(by_job[name] + new) if name in by_job else new
        for number in set(register.numbered(job.errored)) - ran:
            errors[number].add(name)
    return skips, errors


def _distinct(skips: tuple[Skip, ...]) -> tuple[Skip, ...]:
    telling = [skip for skip in dict.fromkeys(skips) if skip.text or skip.requires]
    return tuple(telling[:_REASONS_FOR_A_JOB]) or skips[:1]
