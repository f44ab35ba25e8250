"""Which tests a command selects. A test that it may select counts as selected."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, partial, reduce

from coverage_plan.ci.checkout import Checkout, is_within, parents
from coverage_plan.ci.filters import passes
from coverage_plan.ci.follow import Effort, Follower
from coverage_plan.ci.hidden_marks import HiddenMarks
from coverage_plan.ci.hooks.outcomes import CollectionHooks
from coverage_plan.ci.model import PathTarget, TestCommand
from coverage_plan.ci.tools.pytest_line import with_addopts
from coverage_plan.ci.tools.unittest_line import MAY_HOLD_A_CASE
from coverage_plan.ci.trace import Command
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.evidence.source import SourceTree
from coverage_plan.evidence.source.mark_names import MarkNames
from coverage_plan.evidence.source.pytest_config import PytestConfig
from coverage_plan.results import TestId

Selected = Mapping[str, frozenset[str]]  # by file: the ids of its selected tests

# With any of these, a test's name at run time has more in it than its source shows.
_LONGER_NAMES = re.compile(r"instantiate_|parameteri[sz]ed|parametri[sz]e|params *=|generate_tests|\bddt\b")
_MAKES_TESTS = re.compile(
    r"(?:globals|locals|vars)\(\)(?:\[[^\n=]*\] ?=|\.update)|(?<!\.)setattr\(\s*(?:\w*Test|sys\.modules)"
)


class Selector:
    def __init__(self, checkout: Checkout, source: SourceTree) -> None:
        self.checkout, self.source = checkout, source
        self._selected: dict[TestCommand, Selected] = {}
        self._tests: dict[str, frozenset[str]] = {}
        self._renames: dict[str, bool] = {}
        self._marks = cache(source.marks)
        self._collected = cache(source.collected)
        self._hidden = HiddenMarks(checkout)
        self._marks_around = cache(self._hidden.around)
        self._hooks = CollectionHooks(checkout, source, self._may_have_longer_names)

    def tests(self, file: str) -> frozenset[str]:
        if file not in self._tests:
            self._tests[file] = frozenset(self.source.tests(file))
        return self._tests[file]

    def selected(self, command: TestCommand) -> Selected:
        key = replace(command, where="")
        if key not in self._selected:
            self._selected[key] = self._select(key)
        return self._selected[key]

    def _select(self, command: TestCommand) -> Selected:
        config = self._config(command)
        if command.uses_settings and config.addopts:
            start = Command(Follower(self.checkout, Effort()), "", ("pytest",), in_workspace(command.folder))
            command = with_addopts(command, config.addopts, start)
        found: dict[str, frozenset[str]] = {}
        collected = {target: self._files(command, target, config) for target in command.targets or (None,)}
        every = [file for files in collected.values() for file in files]
        overruled = self._hooks.overruled(every) if command.markers or command.keywords else ()
        command = replace(command, markers="") if "markexpr" in overruled else command
        command = replace(command, keywords="") if "keyword" in overruled else command
        for target, files in collected.items():
            for file in files:
                tests = self.tests(file)
                if (target and target.names) or command.deselected or command.markers or command.keywords:
                    tests = frozenset(test for test in tests if self._is_picked(command, target, config, test))
                if tests or (not self.tests(file) and file in self._collected(("",))):  # they may be unreadable
                    found[file] = found[file] | tests if file in found else tests
        found = dict(self._after_hooks(command, config, every, found)) if command.uses_settings else found
        for target, files in collected.items():
            for file in (file for file in files if file not in found):
                found |= {file: tests} if (tests := self._on_second_sight(command, target, config, file)) else {}
        return found

    def _on_second_sight(
        self, command: TestCommand, target: PathTarget | None, config: PytestConfig, file: str
    ) -> frozenset[str]:
        """Of a file that seems to be dropped whole, the tests that may be selected for what is not plain to see."""
        tests = self.tests(file)
        marks = [self._marks(test) or MarkNames(is_open=True) for test in tests]
        if tests and _MAKES_TESTS.search(self.checkout.read(file) or ""):
            shared = MarkNames(frozenset.intersection(*(each.sure for each in marks)))
            more = MarkNames(possible=frozenset(["parametrize", *self._marks_around(file)]))
            is_kept = file[len(config.folder) :].lstrip("/") not in command.deselected
            return tests if is_kept and self._passes(command, min(tests), shared | more) else frozenset()
        asked = set(re.findall(r"[\w-]+", f"{command.markers or ''} {command.keywords or ''}"))
        asked |= {"parametrize"} if command.keywords else set()
        unseen = asked.difference(("and", "or", "not"), *(each.sure | each.possible for each in marks))
        if not (hidden := unseen and unseen & self._marks_around(file)):
            return frozenset()
        named = (
            test for test in tests if self._is_picked(replace(command, markers="", keywords=""), target, config, test)
        )
        more = MarkNames(possible=frozenset(hidden))
        return frozenset(test for test in named if self._passes_only_with(more, command, test))

    def _passes_only_with(self, more: MarkNames, command: TestCommand, test: str) -> bool:
        marks = self._marks(test) or MarkNames(is_open=True)
        return self._passes(command, test, marks | more) and not self._passes(command, test, marks)

    def _after_hooks(self, command: TestCommand, config: PytestConfig, files: list[str], found: Selected) -> Selected:
        rootdir = config.folder if config.file else command.folder
        outcomes = self._hooks.outcomes(command, rootdir, files, (test for each in found.values() for test in each))
        gone = {
            test for test, forms in outcomes.items() if not any(self._passes(command, test, marks) for marks in forms)
        }
        return {file: tests - gone for file, tests in found.items() if not tests or tests - gone} if gone else found

    def _config(self, command: TestCommand) -> PytestConfig:
        start = posixpath.commonpath([target.path for target in command.targets] or [command.folder])
        config = (
            self.source.config_in(command.settings_file) if command.settings_file else self.source.pytest_config(start)
        )
        if not config.file and command.targets:  # pytest then looks above each path
            config = self.source.pytest_config(command.targets[0].path)
        return reduce(lambda before, override: before.overridden(*override), command.overrides, config)

    def _files(self, command: TestCommand, target: PathTarget | None, config: PytestConfig) -> list[str]:
        if target and not command.uses_settings:
            inside = self.checkout.below(target.path)
            fitting = (path for path in inside if fnmatchcase(posixpath.basename(path), command.file_pattern or ""))
            return [path for path in fitting if self._is_discovered(path, target.path)] or [target.path]
        files = self._collected((target.path,) if target else (), command.folder, config)
        starts = (
            [target.path] if target else [posixpath.join(config.folder, each).rstrip("/") for each in config.testpaths]
        )
        return [file for file in files if not _is_ignored(command, file, starts)]

    def _is_discovered(self, file: str, start: str) -> bool:
        """unittest enters only packages and finds only classes, unless a `load_tests` takes over."""
        packages = [posixpath.join(folder, "__init__.py") for folder in parents(file) if is_within(folder, start)]
        if any("load_tests" in (self.checkout.read(path) or "") for path in (file, *packages)):
            return True
        has_class = any(TestId.parse(test).classes for test in self.tests(file))
        has_class &= bool(MAY_HOLD_A_CASE.search(self.checkout.read(file) or ""))
        return has_class and self.checkout.files.issuperset(packages[:-1])

    def _is_picked(self, command: TestCommand, target: PathTarget | None, config: PytestConfig, test: str) -> bool:
        parsed = TestId.parse(test)
        names = (*parsed.classes, parsed.function)
        # A name may be one that is made at run time from the one in the source.
        if target and not all(asked.startswith(name) for asked, name in zip(target.names, names, strict=False)):
            return False
        if test[len(config.folder) :].lstrip("/").startswith(command.deselected):
            return False
        return not (command.markers or command.keywords) or self._passes(command, test, self._marks(test))

    def _passes(self, command: TestCommand, test: str, marks: MarkNames | None) -> bool:
        if command.markers and passes(command.markers, partial(self._has_mark, marks)) is False:
            return False
        return not command.keywords or passes(command.keywords, partial(self._has_keyword, test, marks)) is not False

    def _has_mark(self, marks: MarkNames | None, name: str) -> bool | None:
        found = marks.has(name) if marks else None
        return None if found is False and self._may_come_from_a_plugin(name) else found

    def _may_come_from_a_plugin(self, mark: str) -> bool:
        """One with brackets, which no decorator can write, or one that a plugin of the project's may add."""
        return not re.fullmatch(r"[\w-]+", mark) or mark in self._hidden.of_plugins

    def _has_keyword(self, test: str, marks: MarkNames | None, word: str) -> bool | None:
        """`-k` looks for its word in the names of the test, its class, file, folders, marks and parameters."""
        word, file = word.lower(), TestId.parse(test).file
        names = [posixpath.basename(file), *TestId.parse(test).names[1:], *(marks.sure if marks else ())]
        if any(word in name.lower() for name in names):
            return True
        doubtful = [file, *(marks.possible if marks else ())]
        if not marks or marks.has("parametrize") is not False or any(word in name.lower() for name in doubtful):
            return None
        return None if self._may_have_longer_names(file) else False

    def _may_have_longer_names(self, file: str) -> bool:
        return any(map(self._may_rename, (file, *(posixpath.join(each, "conftest.py") for each in parents(file)))))

    def _may_rename(self, file: str) -> bool:
        if file not in self._renames:
            self._renames[file] = bool(_LONGER_NAMES.search(self.checkout.read(file) or ""))
        return self._renames[file]


def _is_ignored(command: TestCommand, file: str, starts: list[str]) -> bool:
    """pytest ignores neither a path that it was given nor the folders above that."""
    if not (command.ignored or command.ignored_patterns):
        return False
    below = [path for path in (file, *parents(file)) if not any(is_within(start, path) for start in starts)]
    return any(
        path in command.ignored or any(fnmatchcase(path, each) for each in command.ignored_patterns) for path in below
    )
