"""What reading a set of result files gives to the later stages."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Scope = Literal["test", "module"]
Status = Literal["ran", "never_run", "absent"]


@dataclass(frozen=True)
class Job:
    name: str  # unique: its path below the --skips folder, or a lone file's name, without the suffix
    path: str
    format: str
    ran: int | None  # None: the file does not give the number
    skipped: int | None
    errored: int = 0
    complete: bool = True  # false if the run or its file was cut short
    problems: tuple[str, ...] = ()  # it ran nothing, was cut short, mostly errored, could not be read
    notes: tuple[str, ...] = ()  # worth knowing, but no sign of ill health
    lists_runs: bool = True  # false where the file names only skips, so a test's absence means nothing
    duration_s: float | None = None
    caps: Mapping[str, Any] | None = None  # the gpu-caps document inside the file, or else in its folder
    caps_path: str = ""
    reason_counts: Mapping[str, int] = field(default_factory=dict)  # of all its skips, also those that ran elsewhere
    aliases: tuple[str, ...] = ()  # other names that a fleet may know it by, such as `l4` for `l4.xml` beside `l4.log`
    only_counted: int = 0  # skips that it gives neither by id nor by place


@dataclass(frozen=True, slots=True)
class Mark:
    """A skip mark on a test, as the pytest plugin recorded it."""

    reason: str
    requires: str | None = None  # from `needs`
    fired: bool | None = None
    where: str = ""


@dataclass(frozen=True, slots=True)
class Skip:
    job: str
    text: str  # "" if the job gives no reason
    cut: bool = False  # the text is only the beginning of the reason
    requires: str | None = None  # a checked requirement that replaces the reading of the text
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class NeverRun:
    """A test that some job skipped (or errored on before its body) and that no job ran."""

    test: str
    scope: Scope
    skips: tuple[Skip, ...]  # by job name
    errored_in: tuple[str, ...] = ()
    cut_id: bool = False  # the id stops inside its parameters


@dataclass(frozen=True, slots=True)
class Twin:
    """Tests that ran on the CPU and probably have GPU twins that no job lists."""

    suite: str  # their module
    count: int


class RunIndex(Protocol):
    """Questions about the tests that did run. Ids may be in any spelling that a reader accepts."""

    def status(self, test: str) -> Status:
        """A module has run if any test in it has."""

    def jobs_that_ran(self, test: str) -> Sequence[str]: ...

    def any_parameter_ran(self, test: str) -> bool:
        """Whether this test's function ran, with these or any other parameters."""

    def ran_only_in(self, jobs: Collection[str]) -> Sequence[str]:
        """Sorted ids of the tests that ran in one of these jobs and in no other job."""

    def total_ran(self) -> int:
        """Distinct tests that ran in any job."""

    def suites_run_by_one_job(self) -> Mapping[str, str]:
        """Folder to job, for the topmost folders that one job runs while all other jobs leave them out."""

    def hidden_twins(self) -> Sequence[Twin]: ...


@dataclass(frozen=True)
class Results:
    jobs: tuple[Job, ...]  # by name
    never_run: tuple[NeverRun, ...]  # by id
    index: RunIndex
    passed_over: int = 0  # files in folders and archives that hold no results
    warnings: tuple[str, ...] = ()
