"""Which tests the jobs select between them, and which they surely leave out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from coverage_plan.ci import CiJob, CiReading, Unfollowed
from coverage_plan.ci.checkout import parents
from coverage_plan.ci.loose_ends import code_of
from coverage_plan.ci.selection import Selected, Selector
from coverage_plan.ci.tools.mentions import MAY_TEST
from coverage_plan.ci.values import is_gap
from coverage_plan.evidence.source import SourceTree
from coverage_plan.evidence.unselected import Unselected
from coverage_plan.results import TestId
from coverage_plan.scan.hunches import MOST_OF_THE_SUITE, Hunches, commands_in_vain, steps_in_vain
from coverage_plan.scan.other_ways import other_ways_to_run

# Below the project's own folder of tests, such a name is for its tests of other people's code.
_OTHER_PEOPLES = re.compile(
    r"(?i)^(?!tests?/)(?:.*/)?_?(?:(?:third|3rd)[_-]?party|vendor(?:ed)?|extern|(?P<vague>external))/[^/]*"
)
_OF_A_PROJECT = ("LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING", "README.md", "setup.py", "pyproject.toml")


class Selections:
    """Only the jobs that a push, a pull request or a schedule starts count."""

    def __init__(self, reading: CiReading, source: SourceTree) -> None:
        self.reading, self.source, self.checkout = reading, source, reading.checkout
        self.selector = Selector(reading.checkout, source)
        self.jobs = [job for job in reading.jobs if job.automatic and job.runs_tests]

    @cached_property
    def jobs_for_the_fleet(self) -> list[CiJob]:
        """Not those on unknown runners that reach no test, since any such runner puts every purchase in doubt."""
        return [
            job
            for job in self.jobs
            if (job.label and not is_gap(job.label.text)) or self.selected_by([job]) or self.within(job.unfollowed)
        ]

    def selected_by(self, jobs: Iterable[CiJob]) -> Selected:
        """With the tests that run because a selected file imports them or derives from their class."""
        found: dict[str, set[str]] = defaultdict(set)
        for command in dict.fromkeys(command for job in jobs for command in job.commands):
            for file, tests in self.selector.selected(command).items():
                found[file] |= tests
        for file in list(found):
            for test in self.source.borrowed_tests(file):
                found[TestId.parse(test).file].add(test)
        return {file: frozenset(tests) for file, tests in found.items()}

    @cached_property
    def selected(self) -> Selected:
        return self.selected_by(self.jobs)

    @cached_property
    def files(self) -> list[str]:
        """The project's test files. Outside pytest's `testpaths`, only those in a folder of tests count."""
        beside = {posixpath.dirname(file) for file in self.selected}
        # pytest takes these for the output of a build, though here they hold tests of one, or of distributed code.
        missed = [folder for name in ("dist", "build") for folder in self.checkout.glob(f"test*/**/{name}")]
        strays = (
            file
            for file in self.source.collected(["", *missed], config=self.source.pytest_config())
            if posixpath.dirname(file) in beside or re.search(r"(^|/)tests?/", file)
        )
        submodules = set(re.findall(r"(?m)^\s*path\s*=\s*(\S+)", self.checkout.read(".gitmodules") or ""))
        adopted = set(map(self._other_project, self.selected)) | {""}  # CI tests it, so it is looked after here
        own = (file for file in (*self.source.test_files(), *strays) if self._other_project(file) in adopted)
        return sorted({*self.selected, *(file for file in own if submodules.isdisjoint(parents(file)))})

    def _other_project(self, file: str) -> str:
        """The folder of the copy that it belongs to, if any. `external` also names a project's own adapters."""
        found = _OTHER_PEOPLES.match(file)
        if found and found["vague"]:
            return found[0] if any(self.checkout.exists(f"{found[0]}/{name}") for name in _OF_A_PROJECT) else ""
        return found[0] if found else ""

    @cached_property
    def unfollowed(self) -> list[Unfollowed]:
        return list(
            dict.fromkeys(replace(each, may_select=self._scope(each), suggested_by="") for each in self._as_read)
        )

    def _scope(self, unfollowed: Unfollowed) -> tuple[str, ...]:
        return self._hunches.scope(unfollowed) if unfollowed.suggested_by else unfollowed.may_select

    @cached_property
    def _hunches(self) -> Hunches:
        narrow = self.within(each for each in self._as_read if "" not in each.may_select)
        ignored = (path for job in self.jobs for command in job.commands for path in command.ignored)
        return Hunches(self.checkout, self.files, narrow | self.selected.keys(), ignored)

    @cached_property
    def _as_read(self) -> list[Unfollowed]:
        found = [
            *self.reading.unfollowed,
            *(each for job in self.reading.jobs if job.automatic for each in job.unfollowed),
        ]
        if (
            not self.selected
            and not any(each.may_select for each in found)
            and self.files
            and not self._tests_only_by_hand()
        ):
            found.append(
                Unfollowed(".", "no job was found that runs the Python tests, so CI may be set up elsewhere", ("",))
            )
        return list(dict.fromkeys([*found, *self.loose_ends]))

    def _tests_only_by_hand(self) -> bool:
        """Then the tests are run here, and not by a CI elsewhere. No automatic job may so much as speak of them."""
        reading = self.reading
        read = (path for job in reading.jobs if job.automatic for path in job.files_read)
        speaks = any(MAY_TEST.search(code_of(reading, path)) for path in {*(reading.files - reading.dormant), *read})
        return not speaks and bool(self.by_hand(self.files))

    @cached_property
    def loose_ends(self) -> list[Unfollowed]:
        """Signs of selections that were not seen. They belong to no known job."""
        found = []
        for job in self.reading.loose_ends:
            more = {file for file, tests in self.selected_by([job]).items() if tests - self.selected.get(file, set())}
            if scope := more.union(*(each.may_select for each in job.unfollowed)):
                what = f"{job.name} holds test commands, but how a job reaches them was not found"
                name = posixpath.basename(job.name) if "" in scope else ""  # it was followed without its arguments
                found.append(Unfollowed(job.where, what, tuple(sorted(scope)), name))
        found += steps_in_vain(self.reading)
        if len(self.selected) < MOST_OF_THE_SUITE * len(self.files):
            found += commands_in_vain(self.selector, self.jobs)
        return [*found, *other_ways_to_run(self.reading, self.files, self.selected)]

    def within(self, unfollowed: Iterable[Unfollowed]) -> set[str]:
        """The test files that these may select."""
        scope = frozenset(path for each in unfollowed for path in self._scope(each))
        found = (
            {file for file in self.files if file in scope or not scope.isdisjoint(parents(file))} if scope else set()
        )
        return found.union(*(self.source.runs_through(file) for file in found if "" not in scope))

    @cached_property
    def in_doubt(self) -> set[str]:
        return self.within(self.unfollowed) | self._left_to_a_hook()

    def _left_to_a_hook(self) -> set[str]:
        """`pytest_ignore_collect` can overrule `--ignore`, but adds no file that a command does not reach."""
        hooked = {file for file in self.files if file not in self.selected and self.source.may_be_ignored(file)}
        commands = {command for job in self.jobs for command in job.commands} if hooked else ()
        unfiltered = (replace(command, ignored=(), ignored_patterns=()) for command in commands)
        return hooked & {file for command in unfiltered for file in self.selector.selected(command)}

    @cached_property
    def unselected(self) -> Unselected:
        certain = [file for file in self.files if file not in self.in_doubt]
        tests = (
            test
            for file in certain
            if file in self.selected
            for test in self.selector.tests(file) - self.selected[file]
        )
        return Unselected(
            files=tuple(file for file in certain if file not in self.selected), tests=tuple(sorted(tests))
        )

    def by_hand(self, files: Collection[str]) -> Mapping[str, Sequence[str]]:
        """By job, those of the files that it selects when a person starts it."""
        jobs = (job for job in self.reading.jobs if not job.automatic and job.commands) if files else ()
        found = {job.name: sorted(self.selected_by([job]).keys() & files) for job in jobs}
        return {name: files for name, files in found.items() if files}
