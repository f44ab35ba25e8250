"""The functions and methods that have a meaning in a script. None of them reaches outside the scan's own memory."""

import ast
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from coverage_plan.ci.scripts.library import arguments, click_commands, data, files, plain, processes, syntax_trees
from coverage_plan.ci.scripts.library.methods import method_of
from coverage_plan.ci.scripts.library.plain import FACTORY
from coverage_plan.ci.scripts.values import UNKNOWN, GivenUp, Outside, Raised, first_gap, size_of
from coverage_plan.ci.scripts.way import Environment, Way

__all__ = ["FACTORY", "MODULES", "attribute", "call", "inherited"]

_PARTS = (plain, data, files, processes, arguments, click_commands, syntax_trees)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: function for part in _PARTS for names, function in part.FUNCTIONS.items() for name in names.split()
}
_CONSTANTS: dict[str, Callable[[Way], Any]] = processes.CONSTANTS | data.CONSTANTS | arguments.CONSTANTS
MODULES = {name.partition(".")[0] for name in _FUNCTIONS if "." in name}

_EXPECTED = (KeyError, IndexError, ValueError, StopIteration)  # a script may catch these
_RUNS_NOTHING = re.compile(
    r"(?i)^(?:logging|warnings|signal|time|hashlib|textwrap|xml|os(?!\.(?:posix_)?spawn)|shutil|pathlib|typing|rich|tabulate|pprint)\."
    r"|(?:^|\.)(?:debug|info|warn\w*|error|exception|critical|log|\w+Error|add_row|set_description|set_postfix)$"
)
_SOUNDS_LIKE_A_START = re.compile(
    r"(?i)(?:^|_)(?:run|main|exec|launch|tests?(?:_|$)|submit|start(?!s)|spawn|fire|cli|app$)"
)


def attribute(way: Way, subject: Any, name: str) -> Any:
    """Of anything but the script's own objects."""
    if isinstance(subject, Outside):
        path = f"{subject.path}.{name}"
        return _CONSTANTS[path](way) if path in _CONSTANTS else Outside(path, subject.is_own)
    if isinstance(subject, Environment) and name in processes.ENVIRONMENT:
        return partial(processes.ENVIRONMENT[name], way, subject)
    if isinstance(subject, ast.AST):
        return syntax_trees.field_of(subject, name)
    return method_of(way, subject, name)


def inherited(way: Way, subject: Any, base: str, name: str) -> Any:
    """A method that one of the script's classes has from the library."""
    if base.endswith(".TestLoader"):
        return processes.loader(way).attributes.get(name)
    function = syntax_trees.VISITOR.get(name) if base == "ast.NodeVisitor" else None
    return function and partial(function, way, subject)


def call(way: Way, callee: Any, given: Sequence[Any], keywords: dict[str, Any]) -> Any:
    path = callee.path if isinstance(callee, Outside) else ""
    function = partial(_FUNCTIONS[path], way) if path in _FUNCTIONS else callee
    if callable(function):
        way.spend(sum(map(size_of, given[2:])) // 500)  # one large value may be given many times over
        try:
            return way.pay_for(function(*given, **keywords))
        except _EXPECTED as error:
            raise Raised([each.__name__ for each in type(error).__mro__], is_written=False) from None
    if not path:  # it may be any of the script's own functions
        way.is_whole = False
        return first_gap([callee]) or UNKNOWN
    return _not_read(way, callee, given, keywords)


def _not_read(way: Way, callee: Outside, given: Sequence[Any], keywords: dict[str, Any]) -> Outside:
    path, name = callee.path, callee.path.rpartition(".")[2]
    if given and isinstance(given[0], list) and path.startswith(("heapq.", "bisect.insort")):
        raise GivenUp("a list is changed by a function that is not known")
    if not _RUNS_NOTHING.search(path):
        way.hand_over([given, keywords], to_start := bool(_SOUNDS_LIKE_A_START.search(name)))
        if to_start:
            way.may_start_more = True
            way.is_whole &= not callee.is_own
    # What an unknown function gives may be an object of the project's, whose methods start tests.
    return Outside(f"{path}()", callee.is_own)
