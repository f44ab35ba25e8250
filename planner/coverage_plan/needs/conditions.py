"""Reading the Python condition that pytest prints for a `skipif` with no reason."""

import ast
import re
from functools import lru_cache

from coverage_plan.needs.prose.facts import Fact
from coverage_plan.needs.prose.figures import items_of
from coverage_plan.needs.prose.lists import wanted
from coverage_plan.needs.prose.tokens import MAX_PROSE, tokens_of
from gpu_probe.language import NEVER, UNKNOWN, Flag, Requirement, all_of, any_of, negate, open_name

_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ENVIRONMENT = re.compile(r"""(?:environ(?:\.get)?|getenv)[(\[]'(\w+)'|'(\w+)' (?:not )?in (?:os\.)?environ""")
_PRESENCE = re.compile(
    r"(?:^|\.)_?(?:has|have|with)_(\w+)|(?:^|\.)_?(?:is_)?(\w+?)_(?:available|installed)", re.IGNORECASE
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOISE = re.compile(
    r"\btorch\.(?!__version)|\b(?:sys|os|platform|version|packaging)\.|\b(?:get|parse|Version|info)\b|[()\[\]']"
)


def read_condition(source: str) -> Requirement:
    """What makes the condition false, so that the test runs."""
    try:
        condition = ast.parse(source[: MAX_PROSE + 1].strip(), mode="eval").body
        return _making(condition, False) if len(source) <= MAX_PROSE else UNKNOWN
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return UNKNOWN


def _making(node: ast.expr, truth: bool) -> Requirement:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _making(node.operand, not truth)
    if isinstance(node, ast.BoolOp):
        join = all_of if isinstance(node.op, ast.And) == truth else any_of
        return join(_making(value, truth) for value in node.values)
    if isinstance(node, ast.Constant):
        return UNKNOWN if bool(node.value) == truth else NEVER
    if isinstance(node, ast.Compare):
        return _comparison(node, truth) if len(node.ops) == 1 else UNKNOWN
    return _presence(ast.unparse(node), truth)


def _comparison(node: ast.Compare, truth: bool) -> Requirement:
    left, operator, right = node.left, node.ops[0], node.comparators[0]
    if isinstance(right, ast.Constant) and right.value is None:
        is_there = truth == isinstance(operator, ast.IsNot | ast.NotEq)
        return _presence(f"has_{left.id}" if isinstance(left, ast.Name) else ast.unparse(left), is_there)
    if not re.search(
        r"(?<![a-zA-Z\d_])\d", ast.unparse(right if not isinstance(left, ast.Constant) else left)
    ) or _ENVIRONMENT.search(ast.unparse(left)):
        return _presence(ast.unparse(node), truth != isinstance(operator, ast.NotEq | ast.NotIn))
    if re.fullmatch(r"os\.gete?uid\(\) [!=]= 0", ast.unparse(node)):
        return Flag("root") if truth == isinstance(operator, ast.Eq) else negate(Flag("root"))
    sign = _SIGNS.get(type(operator), "")
    if isinstance(left, ast.Constant):
        left, right, sign = right, left, _MIRRORED.get(sign, sign)
    subject = re.sub(r"\[[^]]*\]|\(\d*\)", "", ast.unparse(left)).replace("version_info", "python")
    figure = ".".join(re.findall(r"\d+", ast.unparse(right)))
    facts = [fact for fact in _facts(f"{_as_words(subject)} {sign} {figure}") if fact.operator]
    if len(facts) != 1 or "[1]" in ast.unparse(left):
        return UNKNOWN
    return facts[0].wanted if truth else facts[0].avoided


def _presence(source: str, truth: bool) -> Requirement:
    """A flag or a call that says whether something is there."""
    requirement: Requirement | None
    if variable := _ENVIRONMENT.search(source):
        requirement = Flag(open_name("setting", variable[1] or variable[2]))
    elif facts := _facts(_as_words(source)):
        requirement = wanted(facts)
    elif package := _PRESENCE.search(source) or re.search(r"(?:find_spec|which)\('([\w.-]+)'()", source):
        requirement = Flag(open_name("software", package[1] or package[2]))
    else:
        requirement = None
    if requirement is None:
        return UNKNOWN
    return requirement if truth != bool(re.search(r"(?i)(?<![a-z])(no|skip|disable)_", source)) else negate(requirement)


def _as_words(source: str) -> str:
    spaced = _CAMEL.sub(" ", _NOISE.sub(" ", source))
    return " ".join(re.sub(r"[._]|\bget(?=_)", " ", spaced).split())


@lru_cache(maxsize=256)
def _facts(words: str) -> list[Fact]:
    return [item for item in items_of(tokens_of(words)) if isinstance(item, Fact)]
