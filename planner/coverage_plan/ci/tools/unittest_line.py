"""A `python -m unittest` command line, and a test file that is run as a script."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from coverage_plan.ci.checkout import looks_like_test_file
from coverage_plan.ci.model import PathTarget, TestCommand
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.pytest_line import folders_meant, is_named_like_paths
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import has_gap, is_gap

MAY_HOLD_A_CASE = re.compile(r"(?m)^\s*class \w+\((?!object\)|\))|load_tests|TestCase|import (?:\*|.*Test)")


def unittest(command: Command) -> Output:
    line = read_options(command.arguments, "-s -p -t -k --start-directory --pattern --top-level-directory --durations")
    names = [name for name in line.operands if name != "discover"]
    if names and "discover" not in line.operands:
        names = [name for name in names if not is_gap(name) or is_named_like_paths(name)] or names
        add_test_run(command, [target for name in names for target in _named(command, name)])
        return Output()
    start = line.last("-s", "--start-directory") or next(iter(names), ".")
    pattern = line.last("-p", "--pattern") or next(iter(names[1:]), "test*.py")
    folders = command.find(start) or command.trace.workspace.find_module(command.cwd, start)
    if has_gap(start) or not folders:
        command.cannot_follow(
            "the folder that it searches is not known", with_test_cases(command, folders_meant(command, start))
        )
    else:
        add_test_run(command, list(map(PathTarget, folders)), "*.py" if has_gap(pattern) else pattern)
    return Output()


def add_test_run(command: Command, targets: list[PathTarget], file_pattern: str | None = None) -> None:
    if targets:
        found = TestCommand(
            where=command.where,
            folder=command.folder or "",
            targets=tuple(targets),
            file_pattern=file_pattern,
            uses_settings=False,
        )
        command.trace.found.commands[found] = None


def _named(command: Command, name: str) -> list[PathTarget]:
    if has_gap(name):
        path = name if "/" in name else name.replace(".", "/") + "*"
        command.cannot_follow(f"{name} is known only when the job runs", folders_meant(command, path))
        return []
    if name.endswith(".py") or "/" in name:
        return list(map(PathTarget, command.find(name)))
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        found = command.trace.workspace.find_module(command.cwd, ".".join(parts[:length]))
        if found := [path for path in found if length == len(parts) or path.endswith(".py")]:
            return [PathTarget(path, tuple(parts[length:])) for path in _loaded(command, found)]
    command.cannot_follow(f"{name} is not in the checkout", ())
    return []


def _loaded(command: Command, modules: Sequence[str]) -> Iterator[str]:
    """A package gives the tests that its own file imports, and a `load_tests` may give any that lie beside it."""
    checkout = command.trace.checkout
    for module in modules:
        yield (path := module if module.endswith(".py") else f"{module}/__init__.py")
        if re.search(r"(?s)def load_tests.*discover", checkout.read(path) or ""):
            yield from with_test_cases(command, [posixpath.dirname(path)])


def with_test_cases(command: Command, scope: Sequence[str]) -> list[str]:
    """unittest finds only classes that derive from its own, which a file may also import."""
    checkout = command.trace.checkout
    files = {path for each in scope for path in (each, *checkout.below(each)) if looks_like_test_file(path)}
    return [path for path in files if MAY_HOLD_A_CASE.search(checkout.read(path) or "")]
