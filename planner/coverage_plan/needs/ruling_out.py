"""Clauses that say where a test does not work. Each public function's docstring is its form."""

from coverage_plan.needs.facts import GPU, NO_GPU, Fact
from coverage_plan.needs.findings import DEVICE_BLAMED, FAULT, POSTPONED, VAGUE, Finding, Sides, Weight, stated, weighed
from coverage_plan.needs.lists import avoided, wanted
from coverage_plan.needs.spans import PLACES, Span
from gpu_probe.language import negate

_PREPOSITIONS = ("on", "for", "with", "if")
_NOUNS = ("word", "parameter", "memory", "measure", "setting", "feature", "software", "package")


def rejects(sides: Sides) -> Finding | None:
    """X does not support Y."""
    subject, scope = sides.subject, sides.right.until("for", "to", "on", "if")
    if places := avoided(_places(subject, gpu=False)):
        return stated(places)
    if is_about_device(subject) and not subject.after_last("here", "gpu", "device").has("word", "software"):
        return stated(wanted(scope, second=sides.second, names=False)) or ruled_out(sides.right) or DEVICE_BLAMED
    if subject.has("measure"):
        return VAGUE
    return ruled_out(sides.right) or stated(avoided(_places(scope))) or ruled_out(sides.left) or FAULT


def unsupported(sides: Sides) -> Finding | None:
    """X is not supported on Y; Y is not supported."""
    if place := ruled_out(sides.whole):
        return place
    subject = sides.subject or sides.right.until("to", *_PREPOSITIONS)
    on_runner = is_about_device(sides.right) or sides.right.has("measure")
    by_software = bool(sides.left) and sides.right.has(*_PREPOSITIONS) and not on_runner
    is_bare = on_runner or not subject.has("word", "parameter", "package", "software")
    if not by_software and (features := subject.facts("feature", "format") if is_bare else subject.facts("feature")):
        return stated(wanted(features, second=sides.second))
    if not on_runner and (places := avoided(_places(subject, gpu=False))):
        return stated(places)
    if subject.ends("device") and not by_software:
        return stated(wanted(subject.facts()))
    if is_about_device(sides.right) or subject.ends("here", "gpu"):
        return DEVICE_BLAMED
    if on_runner or subject.has("measure"):
        return VAGUE
    return stated(avoided(_places(sides.right, gpu=False))) or FAULT


def fails(sides: Sides) -> Finding | None:
    """It fails on Y; Y is broken."""
    if place := ruled_out(sides.whole) or stated(avoided(_places(sides.whole, gpu=False))):
        return place
    if sides.whole.has("postponed"):
        return POSTPONED
    return VAGUE if sides.whole.after_last("on").starts("here") else FAULT


def skips(sides: Sides) -> Finding | None:
    """Skip on Y; skip Y. But "skip the Y tests" says what they are about."""
    if place := ruled_out(sides.whole):
        return place
    if sides.whole.has("postponed"):
        return POSTPONED
    if sides.right.ends(*PLACES) and (places := avoided(_places(sides.right, gpu=False))):
        return stated(places)
    if sides.whole.has("here"):
        return DEVICE_BLAMED
    return FAULT if sides.whole.has("parameter", "format", "comparison") and not sides.whole.facts(*PLACES) else None


def present(sides: Sides) -> Finding | None:
    """Y is enabled, and so the test was skipped."""
    scope = sides.subject
    is_named = scope.facts() or scope.has("variable", "package") or sides.left.has("if")
    if not is_named or (sides.left.has("defect") and not sides.left.has("if")) or sides.right.has("defect"):
        return None
    requirement = wanted(scope, only=True)
    return weighed(Weight.STATED, negate(requirement), scope) if requirement else None


def ruled_out(items: Span) -> Finding | None:
    """The places named after "on", "with" or "for". A version named earlier is part of the case."""
    for place, item in enumerate(items):
        if item.kind in _PREPOSITIONS:
            scope = Span(items[place + 1 :]).until("to", "defect", "unsupported", "absent", "rejects")
            places = _places(scope, gpu=item.kind != "with")
            if places.until("for", "on").facts():
                return stated(avoided([*Span(items[:place]).facts("version"), *places]))
    return None


def is_about_device(items: Span) -> bool:
    return items.has("here", "gpu")


def _places(items: Span, gpu: bool = True) -> Span:
    """Without the facts that nothing runs on, and those that only describe the next word ("CPU offload")."""
    kept = []
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Fact):
            describes = following is not None and following.kind in _NOUNS
            if item.kind not in PLACES or (describes and item.wanted in (GPU, NO_GPU)):
                continue
            if item.wanted == GPU and (not gpu or items.has("newer", "here") or item.text.lower().startswith("device")):
                continue
        kept.append(item)
    return Span(kept)
