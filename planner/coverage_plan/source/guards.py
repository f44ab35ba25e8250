"""From the places where a test may skip to what a runner must have to get past them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from coverage_plan.needs import read_reason
from coverage_plan.needs.model import Guard
from coverage_plan.source.symbolic.conditions import (
    Condition,
    Joined,
    Unread,
    as_usual,
    assuming,
    both,
    conjuncts,
    has_unread,
    leaves,
    negate,
    requirement_of,
    rewritten,
)
from coverage_plan.source.symbolic.values import HOLE, Stop, Value, Varying, alternatives
from gpu_probe.language import NEVER, UNKNOWN, Requirement, Standalone, all_of, any_of, needs_hardware


def guards_from(stops: Iterable[Stop]) -> tuple[Guard, ...]:
    guards: dict[Guard, None] = {}
    passed: Condition = True
    for stop in stops:
        for when, reason in alternatives(stop.reason):
            condition = both(stop.condition, when)
            # An `elif` needs no mention of the skips before it. But a guard that an earlier one covers stays as it
            # is, since either may be the one that prints.
            simpler = assuming(condition, passed)
            if condition is not False and not (
                simpler is False and isinstance(condition, Joined) and condition.needs_all
            ):
                passes = negate(condition if isinstance(simpler, bool) else simpler)
                guards.update(dict.fromkeys(_read(passes, stop, _message(reason))))
                passed = both(passed, negate(condition)) if condition is not True else passed
    return tuple(guards)


def _message(reason: Value) -> str:
    if not isinstance(reason, Varying):
        return reason if isinstance(reason, str) else "" if reason is None else HOLE
    # It names the runner's own figure: keep the words that every spelling has at its start and end.
    spellings = [str(text).split(" ") for text in reason.values]
    if len({len(words) for words in spellings}) > 1:
        return HOLE
    return " ".join(words[0] if len(set(words)) == 1 else HOLE for words in zip(*spellings, strict=True))


def _read(passes: Condition, stop: Stop, reason: str) -> Iterator[Guard]:
    guard = Guard(UNKNOWN, stop.where, stop.text, reason)
    if passes is False:
        yield _always(guard, stop)
        return
    usually = as_usual(passes)
    if isinstance(usually, bool):
        is_plain = all(isinstance(leaf, Unread) for leaf in leaves(passes))
        yield _by_reason(guard, certain=is_plain and not (stop.saw_parameters or stop.is_nested))
        return
    read = [requirement_of(part) for part in conjuncts(usually) if not has_unread(part)]
    unread = both(*(part for part in conjuncts(usually) if has_unread(part)))
    if unread is True:
        yield replace(guard, requirement=all_of([*read, *_left_to_reason(passes, reason)]))
        return
    rest = _partly_read(guard, unread, stop)
    if not read:
        yield rest
    elif rest.certain and rest.requirement != UNKNOWN and all_of([*read, rest.requirement]) != all_of(read):
        yield replace(rest, requirement=all_of([*read, rest.requirement]))
    else:
        yield replace(guard, requirement=all_of(read))
        # A reason that tells only of the part already read leaves the rest unexplained.
        is_explained = all_of([*read, rest.requirement]) != all_of(read)
        yield replace(rest, certain=False, requirement=rest.requirement if is_explained else UNKNOWN)


def _always(guard: Guard, stop: Stop) -> Guard:
    if stop.is_worked_out and not stop.saw_parameters:
        # A flag that is always off here, with a reason that names a need, is likely set somewhere that we did not see.
        doubted = _by_reason(guard, certain=False)
        if doubted.requirement != UNKNOWN:
            return doubted
    return replace(guard, requirement=NEVER)


def _by_reason(guard: Guard, certain: bool) -> Guard:
    reading = read_reason(guard.reason)
    # The skip has a condition, so "flaky" or "broken" does not mean that no runner would do.
    requirement = UNKNOWN if reading.requirement == NEVER else reading.requirement
    certain = certain and (HOLE not in guard.reason or requirement == UNKNOWN)
    return replace(guard, requirement=requirement, certain=certain, blames_device=reading.blames_device)


def _partly_read(guard: Guard, passes: Condition, stop: Stop) -> Guard:
    """For a condition of which every clause has something unread."""
    enough = rewritten(passes, lambda leaf: not isinstance(leaf, Unread) and leaf)
    by_reason = _by_reason(guard, certain=not (stop.saw_parameters or stop.is_nested))
    if isinstance(enough, bool):
        return by_reason
    ways = [requirement_of(enough), by_reason.requirement]
    return replace(by_reason, requirement=any_of(way for way in ways if way != UNKNOWN), certain=False)


def _left_to_reason(passes: Condition, reason: str) -> list[Requirement]:
    """When an import or a call may also fail, the reason may name the version that it takes."""
    if not any(isinstance(part, Unread) for part in conjuncts(passes)) or HOLE in reason:
        return []
    requirement = read_reason(reason).requirement
    return [] if isinstance(requirement, Standalone) or needs_hardware(requirement) else [requirement]
