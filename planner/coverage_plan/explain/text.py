"""A judgement, written out line by line."""

from collections.abc import Iterator, Sequence

from coverage_plan.planning import wording
from coverage_plan.planning.changes import shown
from coverage_plan.planning.need import Need
from coverage_plan.planning.reach import Reach, members, with_facts
from coverage_plan.planning.standings import Standing
from coverage_plan.planning.verdicts import Judgement
from coverage_plan.words import listed
from gpu_probe.findings import in_words
from gpu_probe.language import Capabilities, Requirement, evaluate, names_in, value_of

_SOURCES = {
    "declared": "requirement given in",
    "rule": "your rule at",
    "reason": "reason printed in",
    "mark": "skip mark at",
    "source": "guard at",
    "name": "guess from the name of",
}
_OFFERS_SHOWN = 3


def explanation(subject: str, need: Need, judgement: Judgement, reach: Reach) -> Iterator[str]:
    yield subject
    yield f"  requires: {need.requirement}{' (a guess)' if need.guess else ''}"
    if need.strict != need.requirement and not need.doubt:
        yield f"  to be sure: {need.strict}"
    yield f"  verdict: {judgement.verdict}. {judgement.why}".rstrip()
    yield "  evidence:" if need.evidence else "  evidence: none; no job gives a reason"
    for evidence in need.evidence:
        remark = " (not used)" if not evidence.used else "" if evidence.certain else " (may not apply)"
        yield f"    {_SOURCES[evidence.kind]} {evidence.where}: {evidence.text}"
        yield f"      reads as: {evidence.requires}{remark}"
    if judgement.standings:
        yield "  runners:"
        yield from (f"    {each.runner.name}: {_standing(each, reach)}" for each in judgement.standings)
    sure, possible = judgement.offers.sure, judgement.offers.possible
    yield from _offers("offers that meet it", sure, reach)
    yield from _offers("offers that might", possible & ~sure, reach)


def _standing(standing: Standing, reach: Reach) -> str:
    if standing.meets:
        return "meets it"
    capabilities = with_facts(standing.runner, standing.facts)
    lacks = "; ".join(_shortfall(part, capabilities, standing.runner.capabilities) for part in standing.lacks)
    if not standing.fit.truth:
        return lacks
    actions = wording.actions(shown(standing.fit.changes, standing.fit.term), reach.catalog)
    return f"{lacks}. Fix: {listed(actions)}"


def _shortfall(part: Requirement, capabilities: Capabilities, stated: Capabilities) -> str:
    if evaluate(part, capabilities) is None:
        return f"not known to have {part}"
    if evaluate(part, stated) is None:
        return f"lacks {part} (by its own skip)"
    has = [f"{name} is {in_words(value)}" for name in sorted(names_in(part)) if (value := value_of(name, stated))]
    return f"lacks {part} ({', '.join(has)})" if has else f"lacks {part}"


def _offers(heading: str, mask: int, reach: Reach) -> Sequence[str]:
    offers = sorted(
        (reach.offers[i] for i in members(mask)), key=lambda o: (o.cost.monthly is None, o.cost.monthly or 0)
    )
    lines = [f"  {heading} ({len(offers)}), cheapest first:"] if offers else []
    for offer in offers[:_OFFERS_SHOWN]:
        cost = offer.cost
        price = "price unknown" if cost.monthly is None else f"{cost.monthly:,.2f} {reach.catalog.currency} a month"
        lines.append(f"    {offer.name}: {price}{f' ({cost.caveat})' if cost.caveat else ''}")
    return lines
