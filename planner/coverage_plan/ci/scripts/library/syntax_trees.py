"""The `ast` module, with which a runner looks into test files for the suites that they register with."""

import ast
from collections.abc import Callable
from typing import Any

from coverage_plan.ci.scripts.values import UNKNOWN, Function, Outside, Raised, first_gap
from coverage_plan.ci.scripts.way import Way
from coverage_plan.ci.tools.python_source import parse_python


def field_of(node: ast.AST, name: str) -> Any:
    if name not in (*node._fields, *node._attributes):
        return Outside(f".{name}")
    value = getattr(node, name, None)
    return list(value) if isinstance(value, list) else value  # the tree is shared, and must not be changed


def _parse(way: Way, text: str, *_: Any, **__: Any) -> Any:
    way.spend(len(text) // 25)
    found = first_gap([text]) or parse_python(text)
    if found is None:
        raise Raised(["SyntaxError"], is_written=False)
    return found


def _of_a_node(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda way, node: function(node) if isinstance(node, ast.AST) else UNKNOWN


def _visit(way: Way, visitor: Any, node: Any) -> Any:
    method = way.attribute(visitor, f"visit_{type(node).__name__}")
    return way.call(method if isinstance(method, Function) else way.attribute(visitor, "generic_visit"), [node], {})


def _visit_children(way: Way, visitor: Any, node: Any) -> None:
    for child in ast.iter_child_nodes(node) if isinstance(node, ast.AST) else ():
        _visit(way, visitor, child)


VISITOR: dict[str, Callable[..., Any]] = {"visit": _visit, "generic_visit": _visit_children}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ast.parse": _parse,
    "ast.walk": _of_a_node(lambda node: list(ast.walk(node))),
    "ast.iter_child_nodes": _of_a_node(lambda node: list(ast.iter_child_nodes(node))),
    "ast.literal_eval": _of_a_node(ast.literal_eval),
    "ast.unparse": _of_a_node(ast.unparse),
}
