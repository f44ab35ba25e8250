"""The searches of a Python program for files, such as `glob` and `os.walk`, carried out on the checkout."""

import ast
import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from coverage_plan.ci.tools.python_values import texts
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import gap, has_gap, joined
from coverage_plan.ci.workspace import absolute, in_workspace

SEARCHES = {"glob", "rglob", "iglob", "walk", "listdir", "scandir", "iterdir", "discover", "walk_packages"}

_MOST_FOLLOWED = 200
_NOT_FOR_TESTS = re.compile(r"^/(?:dev|proc|sys|var|etc)\b|\.(?:xml|log|so|whl|csv|html|prof)$")


@dataclass
class Searches:
    found: set[str] = field(default_factory=set)  # the files and folders with tests
    is_known: dict[ast.AST, bool] = field(default_factory=dict)  # by call: whether it is known where it looks
    may_find_tests: dict[ast.AST, bool] = field(default_factory=dict)  # by call

    def result(self, command: Command, call: ast.Call, name: str, arguments: list[Any]) -> Any:
        """The arguments begin with the path whose method is called, if there is one."""
        is_glob, checkout = name.endswith("glob"), command.trace.checkout
        parts = [texts(each) for each in arguments[: 2 if is_glob else 1]] or [(gap("folder"),)]
        patterns = joined(parts, "/**/" if name == "rglob" else "/")
        matches = [_matching(command, pattern) for pattern in patterns]
        is_known = None not in matches and name != "walk_packages" and all(k.arg != "root_dir" for k in call.keywords)
        self.is_known[call] = is_known and self.is_known.get(call, True)
        is_in_vain = all(map(_NOT_FOR_TESTS.search, patterns))
        self.may_find_tests[call] = not is_in_vain or self.may_find_tests.get(call, False)
        paths = [path for each in matches for path in each or () if checkout.holds_tests(path)]
        self.found.update(paths)
        command.trace.note_paths(paths if is_known else [""] * any("test" in pattern for pattern in patterns))
        every = [in_workspace(path) for each in matches for path in each or ()]
        return every if is_known and is_glob and 0 < len(every) <= _MOST_FOLLOWED else gap("files")


def _matching(command: Command, pattern: str) -> list[str] | None:
    path = absolute(command.cwd, pattern)
    folder = posixpath.dirname(re.split(r"[*?[]", path)[0]) if re.search(r"[*?[]", path) else path
    base = None if has_gap(path) else command.trace.workspace.existing(folder)
    if base is None:
        return None
    found = command.trace.checkout.glob(posixpath.join(base, path[len(folder) :].lstrip("/")))
    command.trace.spend(len(found) // 20)
    return found
