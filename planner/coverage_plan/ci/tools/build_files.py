"""The Python tests that the files of ctest, Bazel, Meson, Nix and conda-build may run."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from coverage_plan.ci.checkout import is_within, parents
from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools.mentions import tests_in_text, without_comments
from coverage_plan.ci.tools.pytest_line import is_named_like_paths
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import has_gap
from coverage_plan.ci.workspace import in_workspace

_RUNS_PYTHON = re.compile(r"(?i)py_?test|-m unittest|test\w*\.py\b|test\S*\*\S*\.py")
_FINDS_ITS_OWN = re.compile(r"(?i)\bpytest|unittest|[*}]\S*\.py")
_DECLARES_A_CTEST = re.compile(r"(?i)test\w* *\(|add_custom_target")
_BAZEL_LABEL = re.compile(r"//|:|\.\.\.|[\w/]+(?::|/\.\.\.)")


def _with_python_tests(command: Command, paths: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
    """The folder and the text of each that speaks of Python tests, and the tests that it names."""
    for path in paths:
        if _RUNS_PYTHON.search(text := _text(command, path)):
            folder = posixpath.dirname(path)
            yield folder, text, tests_in_text(command.moved_to(in_workspace(folder)), text)


def _text(command: Command, path: str) -> str:
    return without_comments(command.trace.checkout.read(path) or "")


def _named_or_beside(command: Command, paths: Sequence[str]) -> Iterator[str]:
    for folder, text, named in _with_python_tests(command, paths):
        yield from named
        yield from [folder] if folder and (not named or _FINDS_ITS_OWN.search(text)) else ()


def _ctest(command: Command, paths: Sequence[str]) -> Iterator[str]:
    used = [path for path in paths if _DECLARES_A_CTEST.search(_text(command, path)) and not _is_dropped(command, path)]
    return _named_or_beside(command, used)


def _is_dropped(command: Command, path: str) -> bool:
    """Whether the line that would add its folder, or one above, to the build is only a comment."""
    for folder in parents(path)[:-1]:
        above = posixpath.join(posixpath.dirname(folder), "CMakeLists.txt")
        adds = re.compile(rf"add_subdirectory\(\s*{re.escape(posixpath.basename(folder))}[\s)]")
        if adds.search(command.trace.checkout.read(above) or "") and not adds.search(_text(command, above)):
            return True
    return False


def _conda_build(command: Command, paths: Sequence[str]) -> Iterator[str]:
    found = list(_with_python_tests(command, paths))
    named = [path for _, _, paths in found for path in paths]
    runs_pytest = any(re.search(r"(?m)^\W*(python -m )?pytest +\S", text) for _, text, _ in found)
    return iter(named or (EVERYTHING if runs_pytest else ()))


def _bazel(command: Command, paths: Sequence[str]) -> Iterator[str]:
    """A macro may work out the names of its files, so all of a package counts. That ends where the next one begins."""
    checkout, packages = command.trace.checkout, set(map(posixpath.dirname, paths))
    for folder, _, named in _with_python_tests(command, _of_the_targets(command, paths)):
        yield from (each for each in named if each not in packages)
        yield from (each for each in checkout.children(folder) if checkout.holds_tests(each) and each not in packages)


def _of_the_targets(command: Command, paths: Sequence[str]) -> Sequence[str]:
    """The files of the packages that Bazel is given, and that their suites name. All, if the targets are not known."""
    words = [word for word in command.arguments if not word.startswith("-")]
    labels = list(filter(_BAZEL_LABEL.match, words))
    if not labels or any(map(has_gap, labels)) or any(map(is_named_like_paths, filter(has_gap, words))):
        return paths
    found: list[str] = []
    for label in labels:  # grows
        start = "" if label.startswith("//") else command.folder or ""
        package = posixpath.join(start, label.partition(":")[0].lstrip("/")).rstrip("/")
        top = package.removesuffix("...").rstrip("/")
        for path in paths:
            if path not in found and (is_within(path, top) if top != package else posixpath.dirname(path) == package):
                found.append(path)
                for suite in re.findall(r"(?s)test_suite\((.*?)\)", _text(command, path)):
                    labels += re.findall(r'"(//[^"]*)"', suite)
    return found


_TOOLS: dict[str, tuple[str, Callable[[Command, Sequence[str]], Iterator[str]]]] = {
    "ctest": (r"CMakeLists\.txt|.*\.cmake", _ctest),
    "meson": (r"meson\.build", _named_or_beside),
    "bazel": (r"BUILD(\.bazel)?", _bazel),
    "nix": (r".*\.nix", _named_or_beside),
    "conda-build": (r"meta\.yaml|recipe\.yaml|run_test\.(sh|py)", _conda_build),
}


def tests_in_build_files(command: Command, tool: str) -> set[str]:
    names, reader = _TOOLS[tool]
    return set(reader(command, command.trace.checkout.named(names)))
