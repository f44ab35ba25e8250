"""A folder of Python source, asked about by test id."""

import ast
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from coverage_plan.evidence.guard import Guard
from coverage_plan.evidence.reasons import read_reason
from coverage_plan.evidence.source.cases import Cases
from coverage_plan.evidence.source.collecting import Collector
from coverage_plan.evidence.source.definitions import Target, find, first_line
from coverage_plan.evidence.source.files import Parts, SourceFiles, parts_of, shown
from coverage_plan.evidence.source.fixtures import Fixtures
from coverage_plan.evidence.source.generated import GeneratedTests
from coverage_plan.evidence.source.gpu_use import gpus_used
from coverage_plan.evidence.source.guards import ReasonReader, guards_from
from coverage_plan.evidence.source.hooks import HooksByFolder
from coverage_plan.evidence.source.ignoring import IgnoredFiles
from coverage_plan.evidence.source.lit import LitTests
from coverage_plan.evidence.source.mark_names import MarkNames
from coverage_plan.evidence.source.marks import Decorations
from coverage_plan.evidence.source.plain_tests import plain_test_names
from coverage_plan.evidence.source.project_packages import imported_packages, own_packages
from coverage_plan.evidence.source.pytest_config import PytestConfig, PytestConfigs
from coverage_plan.evidence.source.silent_tests import may_hold_silent_tests, silent_need
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.packages import package_name
from coverage_plan.results import TestId
from gpu_probe.inputs import InputError
from gpu_probe.language import Requirement

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Location:
    """Where a test, a class or a module is defined. Lines are counted from 1."""

    path: Path
    qualname: tuple[str, ...]  # where it is defined, which may be a base class; empty for a module
    line: int
    first_line: int  # of its first decorator


class SourceTree:
    """The tests below a folder, read without running them.

    Paths are written with `/`, from the root. Files are parsed when first needed. One that cannot be read is passed
    over, and named in `warnings`.

    Args:
        root: The root of the checkout, so that its conftest files and helpers are below it.

    Raises:
        InputError: `root` is not a folder. No method raises an error for an id or a path that is not there.
    """

    def __init__(self, root: str | Path) -> None:
        if not Path(root).is_dir():
            raise InputError("not a folder; --source takes the folder that holds the tests", root)
        self._files = SourceFiles(Path(root))
        self._interpreter = Interpreter(self._files)
        self._decorations = Decorations(self._interpreter)
        self._fixtures = Fixtures(self._interpreter)
        self._hooks = HooksByFolder(self._interpreter)
        self._generated = GeneratedTests(self._interpreter)
        self._lit = LitTests(self._files)
        self._configs = PytestConfigs(self._files)
        self._ignored = IgnoredFiles(self._interpreter)
        self._collector = Collector(self._interpreter, self._configs, self._ignored)
        self._targets: dict[str, Target | None] = {}
        self._cases: dict[Target, Cases | None] = {}
        self.warnings = self._files.warnings

    def locate(self, test_id: str) -> Location | None:
        """Where a test, class or module is defined. None if it is not here, or if several files fit."""
        for file in self._python_file(test_id):  # this takes no parsing
            return Location(self._files.path(file), (), 1, 1)
        target = self._target(test_id)
        if target is None:
            return None
        found = target.function or (target.classes[-1] if target.classes else None)
        if found is None:
            return Location(self._files.path(target.module.file), (), 1, 1)
        return Location(self._files.path(found.scope.file), found.qualname, found.node.lineno, first_line(found))

    def guards(self, test_id: str, read: ReasonReader = read_reason) -> tuple[Guard, ...] | None:
        """The conditions under which it skips, in the order that they would fire. None if it is not found.

        Args:
            test_id: The id of a test, a class or a module, as any result file writes it.
            read: Gives the meaning of a skip's message, which counts where the condition cannot be worked out.
        """
        test = TestId.parse(test_id)
        if test.is_lit:
            stops = self._lit.stops(test, read)
            return None if stops is None else guards_from(stops, read)
        target = self._target(test_id)
        cases = target and self._cases_of(target)
        return cases.guards(test.parameters, not test.is_cut, read) if cases else None

    def size(self, test_id: str) -> int | None:
        """How many tests a module or class holds. A list of parameters that cannot be worked out counts as one."""
        target = self._target(test_id)
        if target is not None:
            tests = self._collector.tests_in(target)
            return sum(cases.count() if (cases := self._cases_of(test)) else 1 for _, test in tests)
        return None

    def are_all_cases(self, test_ids: Collection[str]) -> bool | None:
        """Whether these ids name every parameter set of their tests. None if the source does not tell."""
        texts: dict[Target | None, set[str]] = {}
        for test_id in test_ids:
            texts.setdefault(self._target(test_id), set()).add(TestId.parse(test_id).parameters or "")
        answers = {
            cases.are_all(found) if (cases := target and self._cases_of(target)) else None
            for target, found in texts.items()
        }
        return False not in answers and (None if None in answers else True)

    def marks(self, test_id: str, *, with_hooks: bool = True) -> MarkNames | None:
        """The names of a test's marks, whatever its parameters. None if it is not found.

        Args:
            test_id: As any result file writes it.
            with_hooks: Whether the marks that a conftest file may add count as possible.
        """
        target = self._target(test_id)
        cases = target and self._cases_of(target)
        return cases.mark_names(with_hooks) if cases else None

    def gpus_used(self, test_id: str) -> int:
        """How many GPUs the test's own body plainly uses, as `.cuda()` and `device="cuda:1"` do. 0 if it shows none."""
        return self._from_body(test_id, lambda text: "cuda" in text, gpus_used) or 0

    def silent_tests(self) -> dict[str, Requirement]:
        """The tests that pass without doing anything where some hardware is missing, each with what it needs."""
        files = (file for file in self._collector.test_files if may_hold_silent_tests(self._files.text(file)))
        tests = (test for file in _sorted_paths(files) for test in self.tests(file))
        needs = {test: self._from_body(test, may_hold_silent_tests, silent_need) for test in tests}
        return {test: need for test, need in needs.items() if need is not None}

    def test_files(self) -> tuple[str, ...]:
        """The files with tests that pytest would collect, each by its nearest config file. `addopts` is not applied."""
        return _sorted_paths(self._collector.test_files)

    def collected(
        self, paths: Iterable[str] = (), cwd: str = "", config: PytestConfig | None = None
    ) -> tuple[str, ...]:
        """The files with tests that pytest collects when started in `cwd` with these files and folders.

        Args:
            paths: What pytest is given. They start at the root, not at `cwd`.
            cwd: The folder that pytest is started in.
            config: Replaces the settings that pytest would find by itself.
        """
        return _sorted_paths(self._collector.collected([*map(parts_of, paths)], parts_of(cwd), config))

    def may_be_ignored(self, file: str) -> bool:
        """Whether a conftest file may keep pytest from collecting it, in a way that could not be worked out."""
        return any(map(self._ignored.is_in_doubt, self._python_file(file)))

    def pytest_config(self, path: str = "") -> PytestConfig:
        """The settings in the nearest config file at or above a file or folder; pytest's defaults if there is none."""
        return self._configs.nearest(parts_of(path))

    def config_in(self, file: str) -> PytestConfig:
        """The settings in the file that `pytest -c` names; pytest's defaults if it has none or is not there."""
        path = parts_of(file)
        is_there = path and path[-1] in self._files.folders.get(path[:-1], ())
        return (self._configs.read(path) if is_there else None) or PytestConfig(folder="/".join(path[:-1]))

    def tests(self, file: str) -> tuple[str, ...]:
        """The ids of a file's tests, without parameters, with those that it inherits or imports."""
        found: dict[str, Target | None] = {}
        for parts in self._python_file(file):
            tests: dict[tuple[str, ...], Target | None] = dict(self._collector.tests_of(parts))
            if not tests and self._interpreter.module(parts) is None:
                tests = dict.fromkeys(plain_test_names(self._files.text(parts)))
            found |= {"::".join((shown(parts), *names)): target for names, target in tests.items()}
        self._targets.update(found)
        return tuple(found)

    def borrowed_tests(self, file: str) -> tuple[str, ...]:
        """The ids of other files' tests that run when this file does, through an import or a subclass."""
        found = (each for parts in self._python_file(file) for each in self._collector.borrowed_by(parts))
        return tuple(dict.fromkeys("::".join((shown(home), *names)) for home, names in found))

    def runs_through(self, file: str) -> frozenset[str]:
        """The other test files of which some tests run when this file does."""
        return frozenset(
            shown(home) for parts in self._python_file(file) for home, _ in self._collector.borrowed_by(parts)
        )

    def imports(self, package: str) -> bool:
        """Whether any file imports this package, however its name is spelt."""
        return package_name(package.removeprefix("software.")) in self._imported_packages

    def is_own_package(self, package: str) -> bool:
        """Whether the tree itself provides this package, however its name is spelt."""
        return package_name(package.removeprefix("software.")) in self._own_packages

    @cached_property
    def _imported_packages(self) -> frozenset[str]:
        return imported_packages(self._files)

    @cached_property
    def _own_packages(self) -> frozenset[str]:
        return own_packages(self._files)

    def _python_file(self, path: str) -> list[Parts]:
        """The file, or nothing if it is not there."""
        file = self._files.python_file(parts_of(path))
        return [file] if file else []

    def _target(self, test_id: str) -> Target | None:
        head = TestId.parse(test_id).without_parameters
        if head not in self._targets:
            self._targets[head] = None
            with self._interpreter.new_run():
                self._targets[head] = find(self._interpreter, head)
        return self._targets[head]

    def _from_body(
        self, test_id: str, is_worth_parsing: Callable[[str], bool], read: Callable[[list[ast.stmt]], _T]
    ) -> _T | None:
        """What `read` makes of a test's statements. Parsing is slow, so their text is looked at first."""
        target = self._target(test_id)
        function = target.function if target else None
        if function is None or not is_worth_parsing(self._files.source(function.scope.file).of(function.node)):
            return None
        with self._interpreter.new_run():
            body = self._interpreter.body(function)
            return read(body) if isinstance(body, list) else None
        return None

    def _cases_of(self, target: Target) -> Cases | None:
        if target not in self._cases:
            self._cases[target] = None
            with self._interpreter.new_run():
                self._cases[target] = Cases(
                    self._interpreter,
                    self._decorations,
                    self._fixtures,
                    self._hooks,
                    self._ignored,
                    self._generated,
                    target,
                )
        return self._cases[target]


def _sorted_paths(files: Iterable[Parts]) -> tuple[str, ...]:
    return tuple(sorted(map(shown, files)))
