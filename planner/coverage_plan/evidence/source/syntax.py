"""A file's syntax tree. Bodies of functions and long lists are most of it, so they are parsed again when needed."""

import ast
import re
import warnings
from array import array
from functools import lru_cache
from itertools import accumulate

_BRACKETED = r"\[(?:[^\[\]]|\[[^\[\]]{0,200}\]){1,400}\]"
_TYPE_PARAMETERS = re.compile(rf"\b((?:def|class) \w+){_BRACKETED}")
_TYPE_ALIAS = re.compile(rf"^([ \t]*)type (\w+)(?:{_BRACKETED})? =", re.MULTILINE)
_STUB = "stub"

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


class SourceText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._line_starts = array("L", accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def outline(self) -> ast.Module:
        """The tree, without the bodies of functions and methods, and with a stub in place of each long list."""
        tree = parse(self.text)
        pending = [tree.body]
        while pending:
            for node in pending.pop():
                if isinstance(node, FunctionNode):
                    node.body, node.returns = [], None
                    for argument in (*node.args.args, *node.args.kwonlyargs):
                        argument.annotation = None
                    for call in node.decorator_list:
                        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "parametrize":
                            call.args[1:2] = map(_stubbed, call.args[1:2])
                elif isinstance(node, ast.Assign):
                    node.value = _stubbed(node.value)
                elif isinstance(node, ast.ClassDef):
                    pending.append(node.body)
        return tree

    def body(self, function: FunctionNode) -> list[ast.stmt]:
        return function.body or _body(self, function)

    def restored(self, stub: ast.expr) -> ast.expr:
        lines = self.lines(stub.lineno, stub.end_lineno or stub.lineno).removesuffix("\n").encode().split(b"\n")
        lines[-1] = lines[-1][: stub.end_col_offset]
        lines[0] = b" " * stub.col_offset + lines[0][stub.col_offset :]
        text = "\n" * (stub.lineno - 1) + b"\n".join(lines).decode()
        return parse_expression(f"({text.removeprefix(' ')})") or ast.Constant(...)

    def of(self, node: ast.AST) -> str:
        """The node's source, or a little more. Searching this is many times quicker than walking the node."""
        first = getattr(node, "lineno", 1)
        lines = self.lines(first, getattr(node, "end_lineno", None) or first)
        start = getattr(node, "col_offset", 0)  # in bytes
        return lines[start:] if lines[:start].isascii() else lines

    def lines(self, first: int, last: int) -> str:
        starts = self._line_starts
        return self.text[starts[first - 1] : starts[last]] if last < len(starts) else ""


@lru_cache(maxsize=512)
def _body(source: SourceText, function: FunctionNode) -> list[ast.stmt]:
    opening = "if 1:" if function.col_offset else ""
    lines = source.lines(function.lineno, function.end_lineno or function.lineno)
    found = parse(opening + "\n" * (function.lineno - 1) + lines).body[0]
    return getattr(found.body[0] if isinstance(found, ast.If) else found, "body", [])


def is_stub(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.kind == _STUB


def _stubbed(node: ast.expr) -> ast.expr:
    is_long = isinstance(node, ast.List | ast.Tuple | ast.Dict) and (
        node.end_lineno != node.lineno or len(getattr(node, "elts", ())) > 1
    )
    return ast.copy_location(ast.Constant(..., _STUB), node) if is_long else node


def parse(text: str) -> ast.Module:
    """Raises `SyntaxError`, or `ValueError`, `RecursionError` or `MemoryError` for what the parser cannot hold."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about someone else's escape sequences
        try:
            return ast.parse(text)
        except SyntaxError:  # it may be written for a newer Python than ours
            untyped = _TYPE_PARAMETERS.sub(lambda match: match[1] + "\\\n" * match[0].count("\n"), text)
            return ast.parse(_TYPE_ALIAS.sub(r"\1\2 =", untyped))


def parse_expression(text: str) -> ast.expr | None:
    """None if the text is not one expression."""
    try:
        statements = parse(text.strip()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return statements[0].value if len(statements) == 1 and isinstance(statements[0], ast.Expr) else None


def defaults_of(function: FunctionNode | ast.Lambda) -> dict[str, ast.expr]:
    declared = function.args
    pairs: list[tuple[ast.arg, ast.expr | None]] = [
        *zip(reversed(declared.posonlyargs + declared.args), reversed(declared.defaults), strict=False),
        *zip(declared.kwonlyargs, declared.kw_defaults, strict=True),
    ]
    return {arg.arg: default for arg, default in pairs if default}
