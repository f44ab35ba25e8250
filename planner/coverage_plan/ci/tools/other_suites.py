"""Build tools that choose tests themselves. Only the Python tests that their files name are in question."""

import posixpath
import re

from coverage_plan.ci.tools import launchers
from coverage_plan.ci.tools.build_files import tests_in_build_files
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap
from coverage_plan.ci.yaml_files import as_list, texts_in

_SAME_AS = {"cmake": "ctest", "ninja": "ctest", "bazelisk": "bazel", "rattler-build": "conda-build"}


def foreign_language(command: Command) -> Output:
    """cargo, go, julia and others, whose tests are not Python's."""
    command.trace.found.runs_other_tests |= any("test" in word.lower() for word in command.words)
    return Output((gap("output"),))


def build_tool(command: Command) -> Output:
    program = posixpath.basename(command.words[0])
    if program not in ("ctest", "conda-build", "rattler-build", "nix") and not any(
        re.fullmatch(r"(?:run_?)?tests?|check[\w-]*|coverage", word) for word in command.arguments
    ):
        return Output((gap("output"),))
    if "--version" in command.arguments:
        return Output((gap("output"),))
    if program == "nix" and not {"build", "flake", "run"} & set(command.arguments):
        return launchers.unknown(command)
    tool = _SAME_AS.get(program, program)
    command.trace.found.runs_other_tests |= tool not in ("conda-build", "nix")
    if scope := tests_in_build_files(command, tool):
        command.cannot_follow("its build files choose the tests", scope)
    return Output()


def cibuildwheel(command: Command) -> Output:
    """Its test command starts in an empty folder, and reaches the checkout through `{project}` and `{package}`."""
    package = command.moved_to(
        next((word for word in command.arguments if word[:1] != "-" and command.moved_to(word).folder), ".")
    )
    given = (read_options(command.arguments, "--config-file").last("--config-file") or "").replace(
        "{package}", package.cwd
    )
    path = next(iter(command.find_file(given)), posixpath.join(package.folder or "", "pyproject.toml"))
    settings = command.trace.checkout.table(path, "tool", "cibuildwheel")
    tables = [settings, *(each for each in as_list(list(settings.values())) if isinstance(each, dict))]
    scripts = [text for name, texts in command.env.items() if name.startswith("CIBW_TEST_COMMAND") for text in texts]
    for script in scripts or texts_in([table.get("test-command") for table in tables]):
        command.shell(script.replace("{project}", command.cwd).replace("{package}", package.cwd))
    return Output()
