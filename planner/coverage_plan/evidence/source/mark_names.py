"""The names of a test's marks, which `pytest -m` selects by."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

_MARK_NAME = re.compile(r"\bmark\.(\w+)(?:\.with_args)?$")


@dataclass(frozen=True, slots=True)
class MarkNames:
    sure: frozenset[str] = frozenset()  # on every case of the test
    possible: frozenset[str] = frozenset()  # on some parameter or on a condition, or a hook may add it
    is_open: bool = False  # it may have marks that could not be named

    def has(self, name: str) -> bool | None:
        """Whether every case of the test has this mark (True) or none does (False). None if neither is sure."""
        return name in self.sure or (None if self.is_open or name in self.possible else False)

    def __or__(self, other: "MarkNames") -> "MarkNames":
        sure = self.sure | other.sure
        return MarkNames(sure, (self.possible | other.possible) - sure, self.is_open or other.is_open)


@lru_cache(maxsize=256)
def added_by_hooks(conftest_text: str) -> MarkNames:
    """The marks that the functions of a conftest file may add while pytest collects."""
    if "own_markers.append" in conftest_text or "extra_keyword_matches" in conftest_text:
        return MarkNames(is_open=True)
    if "add_marker" not in conftest_text:
        return MarkNames()
    try:
        nodes = list(ast.walk(ast.parse(conftest_text)))
    except (SyntaxError, ValueError, RecursionError):
        return MarkNames(is_open=True)
    assigned: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            assigned.setdefault(ast.unparse(node.targets[0]), []).append(node.value)
    added = [node.args[0] for node in nodes if isinstance(node, ast.Call) and node.args and _adds_mark(node)]
    values = [value for each in added for way in _ways(each) for value in assigned.get(ast.unparse(way), [way])]
    names = [_name_of(way) for value in values for way in _ways(value)]
    return MarkNames(possible=frozenset(filter(None, names)), is_open=None in names)


def _ways(value: ast.expr) -> list[ast.expr]:
    if isinstance(value, ast.IfExp):
        return [*_ways(value.body), *_ways(value.orelse)]
    return [way for each in value.values for way in _ways(each)] if isinstance(value, ast.BoolOp) else [value]


def _adds_mark(call: ast.Call) -> bool:
    return getattr(call.func, "attr", "") == "add_marker"


def _name_of(mark: ast.expr) -> str | None:
    if isinstance(mark, ast.Constant):
        return str(mark.value)
    found = _MARK_NAME.search(ast.unparse(mark).partition("(")[0])
    return found[1] if found else None
