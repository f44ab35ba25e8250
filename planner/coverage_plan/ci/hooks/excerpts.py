"""The part of a conftest file that its collection hooks need. The rest would only add unknown conditions."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

from coverage_plan.ci.tools.python_source import parse_python
from coverage_plan.evidence.source.mark_names import MarkNames, added_by_hooks
from coverage_plan.evidence.source.syntax import FunctionNode, parse

ADD_OPTIONS, ON_EACH_ITEM, ON_ALL_ITEMS = "pytest_addoption", "pytest_itemcollected", "pytest_collection_modifyitems"
IDLE_MARKS = ("skip", "skipif", "xfail", "timeout", "flaky", "filterwarnings", "xdist_group")  # they choose no tests

_IDLE = re.compile(rf"(?:pytest\.)?mark\.(?:{'|'.join(IDLE_MARKS)})\b")
_FILLS = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "discard", "clear"}
_DROPS = re.compile(r"\w\[:\] =|items\.(?:remove|pop|clear)\(|del items\[")
_TAKES_A_SHARE = re.compile(r"(?i)shard|chunk|bucket|random|hash|(?<!\.)split|\w\)? % \(?\w")


@dataclass(frozen=True)
class Excerpt:
    path: str
    hooks: str  # as source
    options: str  # the source that declares its options
    may_drop: bool
    marks_from_the_rest: MarkNames
    takes_a_share: bool  # that is taken to keep every test, since some job runs each share
    options_overruled: frozenset[str]  # those that its other functions set

    @property
    def is_idle(self) -> bool:
        return not (self.hooks or self.options or self.options_overruled) and self.marks_from_the_rest == MarkNames()


@lru_cache(maxsize=1024)
def excerpt_of(path: str, text: str) -> Excerpt | None:
    """None if it cannot be parsed."""
    if parse_python(text) is None:
        return None
    tree = _WithoutIdleMarks(text).visit(parse(text))  # a tree of its own, since it is changed
    hooks = needed_for({ON_EACH_ITEM, ON_ALL_ITEMS}, tree.body)
    if takes_a_share := bool(_TAKES_A_SHARE.search(_source(hooks))):
        _cut_after_marking(hooks)
        hooks = needed_for({ON_EACH_ITEM, ON_ALL_ITEMS}, tree.body)
    rest = [each for each in tree.body if each not in hooks]
    changed = sorted(_changed_by(rest) & {name for each in hooks for name in _set_by(each)})
    return Excerpt(
        path,
        "\n".join([_source(hooks), *(f"{name} = set_by_another_hook" for name in changed)]).strip(),
        _source(needed_for({ADD_OPTIONS}, tree.body)),
        bool(_DROPS.search(_source(hooks))) and not takes_a_share,
        added_by_hooks(_source(rest)),
        takes_a_share,
        frozenset(re.findall(r"""option(?:\.|, ["'])(\w+)(?: *[+|]?=[^=]|["'],)""", text)),
    )


class _WithoutIdleMarks(ast.NodeTransformer):
    """Takes out the adding of marks such as `skip`, and the conditions and loops that then do nothing."""

    def __init__(self, text: str) -> None:
        values = re.findall(r"(?m)^\s*(\w+) = (.*)", text)
        self._names = {name for name, _ in values} - {name for name, value in values if not _IDLE.match(value)}

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        match node.value:
            case ast.Call(func=ast.Attribute(attr="add_marker"), args=[mark]):
                is_idle = (text := ast.unparse(mark)) in self._names or _IDLE.match(text)
                return ast.Pass() if is_idle else node
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        is_idle = ast.unparse(node.targets[0]) in self._names and node.col_offset
        return ast.Pass() if is_idle else node

    def visit_If(self, node: ast.If | ast.For) -> ast.stmt:
        self.generic_visit(node)
        return ast.Pass() if all(isinstance(each, ast.Pass) for each in (*node.body, *node.orelse)) else node

    visit_For = visit_If


def _cut_after_marking(statements: list[ast.stmt]) -> None:
    """What a hook does after its last mark is of no use where its choice of tests is not trusted."""
    marking = [each for each in statements if "add_marker" in ast.unparse(each)]
    if len(marking) == 1 and isinstance(hook := marking[0], FunctionNode) and hook.name == ON_ALL_ITEMS:
        while "add_marker" not in ast.unparse(hook.body[-1]) and hook.body[1:]:
            hook.body.pop()


def _source(statements: list[ast.stmt]) -> str:
    return ast.unparse(ast.Module(statements, []))


def needed_for(names: set[str], body: list[ast.stmt]) -> list[ast.stmt]:
    left, needed = {each: _set_by(each) for each in body}, set(names)
    while more := [each for each, sets in left.items() if sets & needed]:
        needed |= {"*", *(node.id for each in more for node in ast.walk(each) if isinstance(node, ast.Name))}
        left = {each: sets for each, sets in left.items() if each not in more}
    return [each for each in body if each not in left]


def _set_by(statement: ast.stmt) -> set[str]:
    """The names that a statement of the module binds, or whose values it changes."""
    found, pending = set[str](), list[ast.AST]([statement])
    for node in pending:  # grows
        if isinstance(node, FunctionNode | ast.ClassDef):
            found.add(node.name)
            continue
        if isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        found |= _filled_by(node)
        pending += ast.iter_child_nodes(node)
    return found


def _changed_by(statements: list[ast.stmt]) -> set[str]:
    """The variables of the module that these may change later, such as a list that `pytest_configure` fills."""
    nodes = [node for each in statements for node in ast.walk(each)]
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return declared.union(*map(_filled_by, nodes)) - {"os", "sys", "pytest"}


def _filled_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Subscript | ast.Attribute) and (
        isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _FILLS
    ):
        return {re.split(r"[.[]", ast.unparse(node.value))[0]}
    return set()
