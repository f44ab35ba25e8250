"""What a branch's syntax alone tells. One that only talks or fails needs no way of its own."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache

from coverage_plan.ci.tools.python_source import last_name

_TALKS = re.compile(
    r"(?i)_?log(?:ger|ging)?(?:\.|_(?:debug|info|warn|err)|\()|warnings\.|time\.sleep"
    r"""|print\((?:\)|f?["'][^"'{]*\w+ \w+ |.*sys\.stderr)"""
)
_FAILS = re.compile(r"(?:sys\.)?exit\([1-9]")
_ONLY_SHAPE_TEXT = {"len", "str", "repr", "join", "format", "strip", "decode", "sorted", "get", "time", "getLogger"}


@lru_cache(maxsize=4096)
def branch_that_matters(node: ast.If) -> Sequence[ast.stmt] | None:
    """None if both do."""
    if _only_talks(node.body) and _only_talks(node.orelse):
        return []
    for branch, other in ((node.body, node.orelse), (node.orelse, node.body)):
        if branch and not isinstance(branch[-1], ast.Raise) and fails(branch):  # an exception may be caught
            return other
    return None


@lru_cache(maxsize=4096)
def takes_items(loop: ast.stmt) -> bool:
    return any(isinstance(each, ast.Call) and last_name(each) in ("pop", "popleft", "next") for each in ast.walk(loop))


def fails(branch: Sequence[ast.stmt]) -> bool:
    return _ends_badly(branch[-1]) and _only_talks(branch[:-1])


@lru_cache(maxsize=4096)
def _ends_badly(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) or bool(_FAILS.match(ast.unparse(node)))


def _only_talks(statements: Sequence[ast.stmt]) -> bool:
    return all(map(_is_talk, statements))


@lru_cache(maxsize=4096)
def _is_talk(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Expr) or not _TALKS.match(ast.unparse(node)):
        return False
    inner = (each for each in ast.walk(node) if isinstance(each, ast.Call) and each is not node.value)
    return _ONLY_SHAPE_TEXT.issuperset(map(last_name, inner))
