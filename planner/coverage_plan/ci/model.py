"""What reading a checkout's CI files gives."""

from dataclasses import dataclass

EVERYTHING = ("",)  # as a list of paths: the whole checkout


@dataclass(frozen=True, slots=True)
class PathTarget:
    """A file or folder that a test command names, below the checkout."""

    path: str
    names: tuple[str, ...] = ()  # the class and test after `::`


@dataclass(frozen=True, slots=True, kw_only=True)
class TestCommand:
    """One run of pytest or unittest, or of a test file as a script."""

    __test__ = False

    where: str
    folder: str  # where it starts
    targets: tuple[PathTarget, ...] = ()  # none: what pytest's settings give for `folder`
    ignored: tuple[str, ...] = ()
    ignored_patterns: tuple[str, ...] = ()
    deselected: tuple[str, ...] = ()
    markers: str | None = None  # -m
    keywords: str | None = None  # -k
    options: tuple[str, ...] = ()  # the words that may be for a conftest file's own options
    file_pattern: str | None = None  # by which unittest discovers files
    overrides: tuple[tuple[str, str], ...] = ()  # -o
    settings_file: str | None = None
    uses_settings: bool = True  # false for unittest and scripts


@dataclass(frozen=True, slots=True)
class Unfollowed:
    """Something in the CI files that could not be followed to its end."""

    where: str
    what: str
    may_select: tuple[str, ...] = ()  # files and folders whose tests it may run
    suggested_by: str = ""  # a name, if only that suggests that it may run any test


@dataclass(frozen=True, slots=True)
class RunnerLabel:
    """How a job asks for its machine."""

    text: str
    where: str
    system: str  # github, buildkite, gitlab, azure, modal or lightning
    gpu_hint: str = ""  # the maker that the job's own steps point to: `docker run --gpus`, `rocm-smi`


@dataclass(frozen=True, kw_only=True)
class CiJob:
    """One job, or one row of its matrix, on one kind of machine."""

    name: str
    where: str
    label: RunnerLabel | None  # None: the checkout does not tell
    automatic: bool  # a push, a pull request or a schedule starts it
    commands: tuple[TestCommand, ...] = ()
    unfollowed: tuple[Unfollowed, ...] = ()
    packages: frozenset[str] = frozenset()
    files_read: tuple[str, ...] = ()  # its scripts, and the lists that they open
    led_to_tests: frozenset[str] = frozenset()  # those of the scripts
    tests_printed: tuple[tuple[str, frozenset[str]], ...] = ()  # by the test runner that listed them
    expected: tuple[Unfollowed, ...] = ()  # its steps and commands that are named for tests, and led to none
    result_names: tuple[str, ...] = ()  # patterns for what its logs and artifacts are called
    runs_other_tests: bool = False  # ctest, cargo and the like

    @property
    def runs_tests(self) -> bool:
        return bool(self.commands) or self.runs_other_tests or any(each.may_select for each in self.unfollowed)
