"""Signs that a file which no command was seen to select runs all the same."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from coverage_plan.ci import CiReading, Unfollowed
from coverage_plan.ci.checkout import is_within
from coverage_plan.ci.loose_ends import code_of
from coverage_plan.ci.tools.mentions import without_comments

_LIST_FILES = r".*\.(?:txt|ya?ml|json|list|lst)"
_FOR_CI = re.compile(r"(?i)(?<![a-z])ci(?![a-z])|pipeline|(?:test|suite).*(?<!\.json)$|test[^/]*$")
_NOT_A_SELECTION = re.compile(
    r"(?i)duration|timing|skip|exclu|ignore|block|label|owner|requirements|CMakeLists|^\.github/workflows/"
    r"|baseline|fixture|snapshot|golden|expected"
)
_FILE_NAME = re.compile(r"[\w./-]+\.py\b")
_PLAIN_VALUE = re.compile(r"""(?m)^[ \t]*(?:- |[\w-]+: )+["']?([\w./-]+\.py)\b""")  # of a matrix or an input
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from ([\w.]+) )?import (\([^)]*|.*)")
_CALLS_A_TEST = re.compile(r"(?m)(?:^[ \t]*|: |\.)test_\w+\(")
_STARTS_PROCESSES = re.compile(r"subprocess|torchrun|torch\.distributed\.run|os\.system|mpirun|runpy|launch")


def other_ways_to_run(reading: CiReading, files: Iterable[str], selected: Collection[str]) -> Iterator[Unfollowed]:
    checkout, left = reading.checkout, [file for file in files if file not in selected]
    if not left:
        return
    for path, named in _named(reading, left, selected):
        yield Unfollowed(path, "it names test files that no command was seen to select", tuple(sorted(named)))
    for where, listed in dict.fromkeys(each for job in reading.jobs if job.automatic for each in job.tests_printed):
        if unused := tuple(path for path in sorted(listed) if not any(is_within(file, path) for file in selected)):
            yield Unfollowed(where, "it lists tests that no command was seen to select", unused)
    # LLVM's lit finds its tests by itself, from a build target of any name.
    if for_lit := tuple(file for file in left if re.search(r"(?m)^# RUN: ", checkout.read(file) or "")):
        yield Unfollowed(for_lit[0], "its `RUN:` line is for lit, whose choice is not followed", for_lit)
    programs = {path for job in reading.jobs if job.automatic for path in job.files_read if path.endswith(".py")}
    for path in sorted({*programs, *selected}):
        if called := tuple(_called_by(checkout.read(path) or "", left, is_a_test=path in selected)):
            yield Unfollowed(path, "it imports tests, and may run them itself", called)
    targets = set(map(checkout.real, selected))
    if linked := tuple(file for file in left if checkout.real(file) in targets):
        yield Unfollowed(linked[0], "a link makes it the same file as a selected one", linked)


def _named(reading: CiReading, left: Iterable[str], selected: Collection[str]) -> Iterator[tuple[str, set[str]]]:
    """By a test that starts processes, in a list whose use was not seen, or in a job that does something unseen."""
    checkout, by_name = reading.checkout, defaultdict(list)
    for file in left:
        by_name[posixpath.basename(file)].append(file)

    def files_in(text: str) -> set[str]:
        names = {name.lstrip("./") for name in _FILE_NAME.findall(without_comments(text))}
        return {file for name in names for file in by_name.get(posixpath.basename(name), ()) if _fits(name, file)}

    found, understood = {}, reading.files | reading.effort.memory.scripts.lists_understood
    for path in selected:
        if ".py" in (text := checkout.read(path) or "") and _STARTS_PROCESSES.search(text):
            code = re.sub(r'(?s)""".*?"""', "", text)
            found[path] = files_in(re.sub(rf"(?<![\w/]){re.escape(posixpath.basename(path))}", "", code))
    for path in checkout.named(_LIST_FILES):
        if _FOR_CI.search(path) and not _NOT_A_SELECTION.search(path) and path not in understood:
            found[path] = files_in(checkout.read(path) or "")
    explained = _in_commands(reading)
    for path in sorted(reading.files - reading.dormant):
        values = "\n".join(_PLAIN_VALUE.findall(code_of(reading, path)))
        found[path] = files_in(values) - explained
    return ((path, files) for path, files in found.items() if files)


def _called_by(text: str, left: Sequence[str], is_a_test: bool) -> Iterator[str]:
    """A test file imports another for its helpers too, so there only the call of a test counts."""
    statements = (
        _IMPORT.findall(text)
        if _CALLS_A_TEST.search(text) or (not is_a_test and "TestSuite" in text) or "loadTestsFrom" in text
        else ()
    )
    for base, names in statements:
        modules = [base, *(f"{base}.{name}" for name in re.findall(r"[\w.]+", names))]
        takes_tests = not is_a_test or re.search(r"\btest_", names)
        for module in (each.replace(".", "/").strip("/") for each in modules if takes_tests and "test" in each):
            yield from (file for file in left if f"/{file}".endswith(f"/{module}.py"))


def _in_commands(reading: CiReading) -> set[str]:
    """The paths that any job, automatic or not, gives to a test command."""
    commands = {command for job in reading.jobs for command in job.commands}
    return {path for each in commands for path in (*each.ignored, *(target.path for target in each.targets))}


def _fits(name: str, file: str) -> bool:
    return f"/{file}".endswith(f"/{name}") or name.endswith(f"/{file}")
