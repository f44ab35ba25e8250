"""Answers about the tests that ran. All but the set of them is worked out on first use."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from coverage_plan.results.ids import container, function_of
from coverage_plan.results.model import Status, Twin
from coverage_plan.results.recording import Recording
from coverage_plan.results.register import Register, whole_container
from coverage_plan.results.twins import find_twins


@dataclass(frozen=True)
class JobRuns:
    name: str
    ran: Sequence[int]
    modules_listed: Collection[str]  # with any outcome
    recording: Recording  # without its ids


def enclosing(path: str) -> Iterator[str]:
    """`a.b.C`, `a.b` and `a`."""
    while path:
        yield path
        path = path.rpartition(".")[0]


class Index:
    def __init__(self, register: Register, jobs: Sequence[JobRuns]) -> None:
        self._register, self._jobs = register, jobs
        self.ran: set[int] = set()
        for job in jobs:
            self.ran.update(job.ran)

    def status(self, test: str) -> Status:
        number = self._number(test)
        if number is not None:
            return "ran" if number in self.ran else "never_run"
        paths = self._register.paths_for(whole_container(test))
        if any(path in self._jobs_by_path for path in paths):
            return "ran"
        return "never_run" if any(path in self._listed_paths for path in paths) else "absent"

    def jobs_that_ran(self, test: str) -> Sequence[str]:
        number = self._number(test)
        if number is not None:
            return [name for name, ran in self._in_order.items() if _holds(ran, number)]
        paths = self._register.paths_for(whole_container(test))
        return sorted({name for path in paths for name in self._jobs_by_path.get(path, ())})

    def any_parameter_ran(self, test: str) -> bool:
        return any(function_of(key) in self._functions_ran for key in self._register.keys_for(test))

    def ran_only_in(self, jobs: Collection[str]) -> Sequence[str]:
        numbers = {number for job in self._jobs if job.name in jobs for number in job.ran}
        for job in self._jobs:
            if numbers and job.name not in jobs:
                numbers.difference_update(job.ran)
        return sorted(map(self._register.shown, numbers))

    def total_ran(self) -> int:
        return len(self.ran)

    def suites_run_by_one_job(self) -> Mapping[str, str]:
        jobs = [job for job in self._jobs if job.ran]
        if len(jobs) < 2:
            return {}
        listed_by = defaultdict(set)
        for job in jobs:
            whole = job.recording.modules_are_suites
            suites = {module if whole else module.rpartition(".")[0] for module in job.modules_listed}
            for folder in {path for suite in suites for path in enclosing(suite)}:
                listed_by[folder].add(job.name)
        alone = {folder: min(names) for folder, names in listed_by.items() if len(names) == 1}
        topmost = sorted(folder for folder in alone if folder.rpartition(".")[0] not in alone)
        return {self._as_folder(folder): alone[folder] for folder in topmost if self.ran_within(folder)}

    def hidden_twins(self) -> Sequence[Twin]:
        return find_twins(self._register, [job.ran for job in self._jobs], self.ran)

    def ran_within(self, path: str) -> bool:
        return path in self._jobs_by_path

    def lists_all_of(self, file: str) -> bool:
        """Whether a job that names every test has tests in this file."""
        return any(path in self._fully_listed for path in self._register.paths_for(container(file)))

    def _number(self, test: str) -> int | None:
        numbers = self._register.numbers
        found = [numbers[key] for key in self._register.keys_for(test) if key in numbers]
        return found[0] if len(set(found)) == 1 else None

    def _as_folder(self, path: str) -> str:
        return self._folders.get(path) or path.replace(".", "/")

    @cached_property
    def _folders(self) -> dict[str, str]:
        """The true spelling of each folder that a node id gives, since a folder's name may hold a dot."""
        folders = {}
        for folder in sorted({holder.file for holder in self._register.holders}):
            while folder := folder.rpartition("/")[0]:
                folders[folder.replace("/", ".")] = folder
        return folders

    @cached_property
    def _in_order(self) -> dict[str, Sequence[int]]:
        return {job.name: array("I", sorted(job.ran)) for job in self._jobs}

    @cached_property
    def _fully_listed(self) -> set[str]:
        return {module for job in self._jobs if job.recording.lists_runs for module in job.modules_listed}

    @cached_property
    def _functions_ran(self) -> set[str]:
        return set(map(function_of, map(self._register.keys.__getitem__, self.ran)))

    @cached_property
    def _listed_paths(self) -> set[str]:
        return _paths_around(self._register.paths)

    @cached_property
    def _jobs_by_path(self) -> dict[str, list[str]]:
        register = self._register
        found = defaultdict(list)
        for job in self._jobs:
            paths = _paths_around(map(register.paths.__getitem__, job.ran))
            paths.update(path for file in job.recording.files_run for path in register.paths_for(container(file)))
            for path in paths:
                found[path].append(job.name)
        return dict(found)


def _paths_around(paths: Iterable[str]) -> set[str]:
    return {outer for path in set(paths) for outer in enclosing(path)}


def _holds(ordered: Sequence[int], number: int) -> bool:
    position = bisect_left(ordered, number)
    return position < len(ordered) and ordered[position] == number
