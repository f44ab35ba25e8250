"""Clauses that say what a test needs, or what the runner lacks. Each function's docstring is its form."""

from coverage_plan.needs.facts import GPU, SECOND_GPU, Fact
from coverage_plan.needs.findings import DEVICE_BLAMED, FAULT, VAGUE, Finding, Sides, Weight, stated, weighed
from coverage_plan.needs.lists import wanted
from coverage_plan.needs.ruling_out import is_about_device, ruled_out
from coverage_plan.needs.spans import PLACES, Span
from coverage_plan.needs.tokens import Token
from gpu_probe.language import Flag, Requirement, all_of, negate

_STATES = ("absent", "disabled", "present", "needed")
_NAMES = ("package", "software", "variable", "setting")


def needs(sides: Sides) -> Finding | None:
    """X requires Y."""
    if sides.left.ends("lacks", "not"):
        return None
    rest = sides.right.past("on", "for", "to", "with", "if", "idle", "uses", "here")
    scope = rest.until("for", "to", "if", "defect", "rejects", "unsupported", "skips", "only", *_STATES)
    if finding := _unstated(scope):
        return finding
    requirement = None if _is_about_parameters(scope) else wanted(scope, second=sides.second)
    if requirement is None:
        return FAULT if sides.right.has("parameter", "comparison", "format", "number") else None
    return weighed(Weight.ASKED, _in_state(requirement, rest), scope)


def only(sides: Sides) -> Finding | None:
    """Only on Y; Y only."""
    if sides.right.past("idle").starts("defect", "unsupported"):
        return None
    rest = _before_only(sides) or sides.right.past("on", "for", "to", "with", "if", "idle", "present", "uses", "needed")
    named = rest.until("for", "to", "if")
    scope = (named if named.facts(*PLACES) else rest).without("format")
    if scope.facts(*PLACES) or (scope.facts() and not sides.right.starts("supports")):
        requirement = wanted(scope, only=True, names=scope.has("package"))
    elif scope.has(*_NAMES) and not scope.has("parameter") and not sides.right.starts("supports"):
        requirement = wanted(scope.until(*_STATES))
    else:
        requirement = None
    return weighed(Weight.ASKED, _in_state(requirement, rest), scope) if requirement else _unstated(scope) or FAULT


def _before_only(sides: Sides) -> Span:
    """The things that "only" looks back at, as in "CUDA-only test"; none in "FP8 only works on Hopper"."""
    start = len(sides.left)
    while start and (
        isinstance(sides.left[start - 1], Fact)
        or sides.left[start - 1].kind in ("and", "or", "comma", "not", "package")
    ):
        start -= 1
    looks_ahead = sides.right.starts("supports") or (
        sides.right.past("idle", "present", "uses", "needed").starts("on", "for", "with", "if")
        and sides.right.facts(*PLACES)
    )
    return Span(()) if looks_ahead or sides.left.ends("comma") else Span(sides.left[start:])


def needed(sides: Sides) -> Finding | None:
    """Y is required."""
    if sides.left.has("rejects", "lacks", "missing", "too_few"):  # "lacks the required Y"
        return None
    scope = sides.subject
    if not scope.has("word", "memory", "measure", "parameter", *_NAMES) and not scope.facts():
        return None if sides.right.has("absent", "missing", "unsupported") else needs(sides)
    return needs(sides._replace(left=Span(()), right=scope))


def refused(sides: Sides) -> Finding | None:
    """No permission to do Y."""
    deed = wanted(sides.whole.facts("feature"))
    if deed is None and sides.whole.has("variable", "setting"):
        return VAGUE  # to a file or an account, for which root is not the cure
    return Finding(Weight.ASKED, all_of([Flag("root"), deed]) if deed else Flag("root"))


def lacks(sides: Sides) -> Finding | None:
    """No Y."""
    scope = sides.right.past("on", "with", "idle").until("for", "to", "on", "if", "present", "skips", "defect")
    if scope.tally("word", "parameter") > 3:
        return None
    place = ruled_out(sides.left.then(sides.right[len(scope) :]))
    return place or _missing(scope, sides) or (DEVICE_BLAMED if is_about_device(sides.left) else None)


def too_few(sides: Sides) -> Finding | None:
    """Not enough Y."""
    scope = sides.right.until("for", "to", "on") or sides.subject
    if not scope.has("memory", "measure", "unit") and any(fact.wanted == GPU for fact in scope.facts()):
        return stated(SECOND_GPU)
    return FAULT if scope.has("parameter") and not scope.has("memory", "unit", "measure") else VAGUE


def absent(sides: Sides) -> Finding | None:
    """Y is not available."""
    scope = sides.subject
    if sides.verb.kind == "missing" and (not scope or wanted(sides.right.until("on", "for", "with"))):
        return lacks(sides)
    if sides.verb.kind == "disabled" and not scope.facts("feature", "mode") and not scope.has("variable", "package"):
        return None
    if place := ruled_out(sides.right.without("gpu")):
        return place
    if is_about_device(sides.right) and not scope.facts() and not scope.has(*_NAMES):
        return DEVICE_BLAMED
    return _missing(scope, sides)


def is_not(sides: Sides) -> Finding | None:
    """The runner is not Y."""
    scope = sides.right.past("on", "idle", "uses")
    if sides.verb.text.lower() != "not" or not scope.starts(*PLACES, "feature"):
        return None
    return stated(wanted(scope.until("for", "to"), only=True, names=False))


def _missing(scope: Span, sides: Sides) -> Finding | None:
    if scope.has("measure") and not scope.facts("chip", "version", "feature") and not scope.has("package"):
        return stated(_installed(scope)) or VAGUE
    if finding := _unstated(scope):
        return finding
    # "A or B is missing": either was enough to skip, so both are needed. "No A or B": one will do.
    both = [Token("and", "and") if item.kind == "or" else item for item in scope]
    is_choice = (
        sides.verb.kind == "lacks"
        or all(fact.kind in ("device", "gpu", "chip") for fact in scope.facts())
        and not scope.has("word", "package")
    )
    requirement = None if _is_about_parameters(scope) else wanted(scope if is_choice else both, second=sides.second)
    if requirement is None:
        return FAULT if scope.has("parameter") else None
    return weighed(Weight.STATED, requirement, scope)


def _installed(scope: Span) -> Requirement | None:
    """A driver or toolkit that is not there at all."""
    measure = next(item for item in scope if item.kind == "measure")
    if measure.text.lower() in ("nvcc", "nvrtc"):
        return Flag(f"software.{measure.text.lower()}")
    return {"driver": GPU, "cuda_toolkit": Flag("cuda_toolkit")}.get(measure.value)


def _unstated(scope: Span) -> Finding | None:
    """More or newer of something, with no figure."""
    if any(fact.wanted != GPU for fact in scope.facts()) or scope.has("package"):
        return None
    if scope.has("measure") and not scope.has("newer") and (requirement := _installed(scope)):
        return Finding(Weight.ASKED, requirement)
    return VAGUE if scope.has("memory", "unit", "measure", "newer") else None


def _in_state(requirement: Requirement, rest: Span) -> Requirement:
    """ "Y to be absent" asks for the opposite of Y."""
    return negate(requirement) if rest.until("comma", "and", "for").has("absent", "disabled") else requirement


def _is_about_parameters(scope: Span) -> bool:
    """ "Requires bf16 inputs" asks nothing of the runner."""
    return scope.has("parameter") and all(fact.kind == "format" for fact in scope.facts()) and scope.has("format")
