"""Whether a clause asks for what it names or rules it out. Its verb decides."""

from collections.abc import Callable

from coverage_plan.needs import asking, ruling_out
from coverage_plan.needs.facts import GPU, SECOND_GPU
from coverage_plan.needs.findings import FAULT, POSTPONED, Finding, Sides, Weight
from coverage_plan.needs.lists import avoided, wanted
from coverage_plan.needs.spans import PLACES, Span

MOST_OTHER_WORDS = 3  # beside a thing that is only mentioned

# Of several verbs in a clause, the first here that yields anything decides.
_FORMS: dict[str, Callable[[Sides], Finding | None]] = {
    "refusal": asking.refused,
    "needs": asking.needs,
    "only": asking.only,
    "needed": asking.needed,
    "too_few": asking.too_few,
    "absent": asking.absent,
    "missing": asking.absent,
    "rejects": ruling_out.rejects,
    "unsupported": ruling_out.unsupported,
    "lacks": asking.lacks,
    "disabled": lambda sides: asking.absent(sides) or ruling_out.fails(sides),
    "not": asking.is_not,
    "present": ruling_out.present,
    "defect": ruling_out.fails,
    "skips": ruling_out.skips,
}
_ORDER = {kind: rank for rank, kind in enumerate(_FORMS)}


def finding_of(clause: Span, second: bool) -> Finding | None:
    if _is_runner_figure(clause):
        return _more_than_runner(clause)
    verbs = sorted((_ORDER[item.kind], place) for place, item in enumerate(clause) if item.kind in _ORDER)
    for _, place in verbs:
        sides = Sides(Span(clause[:place]), clause[place], Span(clause[place + 1 :]), second)
        if finding := _FORMS[sides.verb.kind](sides):
            return finding
    if clause.has("postponed"):
        return ruling_out.ruled_out(clause) or POSTPONED
    return _mentioned(clause, second)


def _mentioned(clause: Span, second: bool) -> Finding | None:
    """With no verb, an upper bound is what the runner has, and anything else is what it should have."""
    facts = clause.facts(*PLACES, "feature")
    if (
        not facts
        or clause.has("not")
        and not clause.has("uses")
        or clause.tally("word", "parameter") > MOST_OTHER_WORDS
    ):
        return FAULT if clause.has("parameter", "comparison", "not") else None
    describes_runner = facts[0].operator in ("<", "<=", "!=")
    named = clause.without("format")
    requirement = avoided(named) if describes_runner != second else wanted(named, names=False)
    return Finding(Weight.MENTIONED, requirement) if requirement else None


def _is_runner_figure(clause: Span) -> bool:
    """ "Found 1 GPU", "only 1 GPU is available", "this device is SM86"."""
    has_figure = clause.has("number") or any(fact.name and not fact.operator for fact in clause.facts())
    if not has_figure or clause.has(
        "needs", "needed", "rejects", "unsupported", "absent", "defect", "lacks", "skips", "not"
    ):
        return False
    opening = clause.past("only", "idle")
    if opening.starts("present") and opening.past("present").starts("on", "for", "with", "if"):
        return False  # "only available on SM90"
    return opening.starts("figure", "present", "here") or (clause.ends("present", "figure") and not clause.has("if"))


def _more_than_runner(clause: Span) -> Finding | None:
    counts = [fact.value for fact in clause.facts() if fact.name == "gpu_count"]
    return Finding(Weight.NAMED, GPU if counts == ["0"] else SECOND_GPU) if counts in (["0"], ["1"]) else None
