"""Task runners of which the tasks are not followed: invoke, spin, Task, mise and doit."""

import re

from coverage_plan.ci.tools import launchers
from coverage_plan.ci.trace import Command, Output

_FILES = {
    "invoke inv": "tasks.py tasks/*.py",
    "spin": ".spin/*.py",
    "task": "[Tt]askfile*.y*ml .taskfiles/*.y*ml pyproject.toml",
    "mise": "mise.toml .mise.toml mise-tasks/* .mise/tasks/*",
    "doit": "dodo.py",
}
_CHORE = re.compile(r"lint|format|fmt|doc|build|install|setup|clean|dist|release|mypy|bench|^(use|trust)$")
_STARTS_TESTS = re.compile(r"""(?m)(?:^|["'\s])(?:pytest(?:["'] *,| +[^=<>~ ]|["']\)|$)|-m unittest)|spin\.cmds""")


def other_runner(command: Command) -> Output:
    """Whatever a task is called, it may be how the suite runs, if the runner's files start tests at all."""
    with command.trace.watching() as found:
        output = launchers.unknown(command)
    if {"--version", "--list", "--help"} & set(command.arguments):
        return output
    patterns = next(each for names, each in _FILES.items() if command.words[0] in names.split()).split()
    checkout, folders = command.trace.checkout, {"", command.folder or ""}
    paths = (path for folder in folders for each in patterns for path in checkout.glob(f"{folder}/{each}"))
    is_chore = _CHORE.search(next((word for word in command.arguments if word != "run" and word[:1] != "-"), ""))
    if not found.says_something and not is_chore and any(_STARTS_TESTS.search(checkout.read(p) or "") for p in paths):
        command.cannot_follow("the tasks of this runner are not followed")
    return output
