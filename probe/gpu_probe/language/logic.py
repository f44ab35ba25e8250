"""Building requirements from parts, in their shortest plain form."""

from collections.abc import Iterable

from gpu_probe.language.capabilities import capability
from gpu_probe.language.tree import NEVER, UNKNOWN, And, Comparison, Flag, Not, Or, Requirement, Standalone
from gpu_probe.language.values import version_key

_OPPOSITES = {"==": "!=", "!=": "==", ">=": "<", "<": ">=", "<=": ">", ">": "<="}


def all_of(parts: Iterable[Requirement]) -> Requirement:
    """The parts joined by `and`, less those that another implies. `never` wins, then `unknown`; none is `unknown`."""
    flat = _flattened(parts, And)
    if NEVER in flat:
        return NEVER
    if UNKNOWN in flat or not flat:
        return UNKNOWN
    for part in reversed(flat.copy()):
        if any(other is not part and _implies(other, part) for other in flat):
            flat.remove(part)
    return And(tuple(flat)) if len(flat) > 1 else flat[0]


def any_of(parts: Iterable[Requirement]) -> Requirement:
    """The parts joined by `or`, less those that imply another. `unknown` wins; `never` drops out."""
    flat = [part for part in _flattened(parts, Or) if part != NEVER]
    if UNKNOWN in flat:
        return UNKNOWN
    for part in reversed(flat.copy()):
        if any(other is not part and _implies(part, other) for other in flat):
            flat.remove(part)
    return Or(tuple(flat)) if len(flat) > 1 else flat[0] if flat else NEVER


def negate(requirement: Requirement) -> Requirement:
    """The opposite, with `not` pushed down to the facts. "Not Hopper" stays a fact about a GPU: `!= 9.0`."""
    if isinstance(requirement, Not):
        return requirement.part
    if isinstance(requirement, And):
        return any_of(map(negate, requirement.parts))
    if isinstance(requirement, Or):
        return all_of(map(negate, requirement.parts))
    if isinstance(requirement, Comparison):
        if requirement.name == "gpu_count" and (requirement.operator, requirement.value) in ((">=", "1"), (">", "0")):
            return Comparison("gpu_count", "==", "0")
        if requirement == Comparison("gpu_count", "==", "0"):
            return Comparison("gpu_count", ">=", "1")
        return Comparison(requirement.name, _OPPOSITES[requirement.operator], requirement.value)
    return Not(requirement) if isinstance(requirement, Flag) else UNKNOWN


def names_in(requirement: Requirement) -> frozenset[str]:
    if isinstance(requirement, Standalone):
        return frozenset()
    if isinstance(requirement, Flag | Comparison):
        return frozenset([requirement.name])
    parts = (requirement.part,) if isinstance(requirement, Not) else requirement.parts
    return frozenset().union(*map(names_in, parts))


def needs_hardware(requirement: Requirement) -> bool:
    return any(capability(name).kind == "hardware" for name in names_in(requirement))


def _flattened(parts: Iterable[Requirement], node: type[And] | type[Or]) -> list[Requirement]:
    flat: dict[Requirement, None] = {}
    for part in parts:
        pieces = _flattened(part.parts, node) if isinstance(part, And | Or) and type(part) is node else [part]
        flat.update(dict.fromkeys(pieces))
    return list(flat)


def _implies(strong: Requirement, weak: Requirement) -> bool:
    """Whether `strong` plainly makes `weak` true. False when unsure."""
    if isinstance(weak, Or):
        return any(strong == part or _implies(strong, part) for part in weak.parts)
    if isinstance(strong, And):
        return any(part == weak or _implies(part, weak) for part in strong.parts)
    if not isinstance(strong, Flag | Comparison) or not isinstance(weak, Flag | Comparison):
        return False
    if isinstance(weak, Comparison) and (weak.name, weak.operator) == ("gpu_count", ">=") and strong.name != weak.name:
        return 0 < float(weak.value) <= capability(strong.name).least_gpus
    if strong.name != weak.name or not isinstance(strong, Comparison):
        return False
    if isinstance(weak, Flag):
        return strong.operator != "!="
    return _bound_implies(strong, weak)


def _bound_implies(strong: Comparison, weak: Comparison) -> bool:
    value_type = capability(strong.name).type
    if value_type in ("word", "open"):
        return (strong.operator, weak.operator) == ("==", "!=") and strong.value.lower() != weak.value.lower()
    ours, theirs = ((float(c.value),) if value_type == "amount" else version_key(c.value) for c in (strong, weak))
    if weak.operator[0] == ">" and strong.operator in (">", ">=", "=="):
        return ours > theirs or (ours == theirs and (weak.operator == ">=" or strong.operator == ">"))
    if weak.operator[0] == "<" and strong.operator[0] == "<":
        return ours < theirs or (ours == theirs and (weak.operator == "<=" or strong.operator == "<"))
    return False
