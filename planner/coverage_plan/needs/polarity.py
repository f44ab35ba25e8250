"""Whether a clause asks for what it names or rules it out. Its verb decides."""

from collections.abc import Callable

from coverage_plan.needs import asking, lacking, ruling_out
from coverage_plan.needs.facts import GPU, SECOND_GPU
from coverage_plan.needs.findings import FAULT, POSTPONED, Finding, Sides, Weight
from coverage_plan.needs.lists import avoided, wanted
from coverage_plan.needs.spans import PLACES, PREPOSITIONS, Span

# Of several verbs in a clause, the first here that yields anything decides.
_FORMS: dict[str, Callable[[Sides], Finding | None]] = {
    "refusal": asking.refused,
    "needs": asking.needs,
    "only": asking.only,
    "needed": asking.needed,
    "must": asking.must,
    "without": lacking.without,
    "too_few": lacking.too_few,
    "absent": lacking.absent,
    "missing": lacking.missing,
    "has_no": lacking.has_no,
    "rejects": ruling_out.rejects,
    "unsupported": ruling_out.unsupported,
    "lacks": lacking.lacks,
    "disabled": lacking.disabled,
    "not": lacking.is_not,
    "set": asking.sets,
    "present": ruling_out.present,
    "attempt": lacking.could_not,
    "defect": ruling_out.fails,
    "uses": asking.sets,
    "skips": ruling_out.skips,
}
_ORDER = {kind: rank for rank, kind in enumerate(_FORMS)}
_NOT_IN_A_FIGURE = ("needs", "needed", "rejects", "has_no", "unsupported", "absent", "defect", "lacks", "skips", "not")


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
    if clause.has("constraint"):
        return FAULT
    return _mentioned(clause, second) or (
        FAULT if clause.has("parameter", "not", "must", "remark") or _compares(clause) else None
    )


def _compares(clause: Span) -> bool:
    return Span(clause[1:-1]).has("comparison")


def _mentioned(clause: Span, second: bool) -> Finding | None:
    """With no verb that we know, a label ("CUDA test") asks, and a remark ("HIP rounds otherwise") rules out."""
    facts, named = clause.facts(*PLACES, "feature"), clause.without("format")
    if not facts or clause.has("needs", "needed", "must"):
        return None
    if facts[0].operator in ("<", "<=", "!=") and not clause.has("uses"):  # the condition that held
        requirement = wanted(named, names=False) if second else avoided(named)
        return Finding(Weight.STATED, requirement) if requirement else None
    is_label = (
        not clause.has("word", "parameter", "memory", "remark", "software")
        or clause.until(*PLACES, "feature").past("idle", "skips").starts("uses", "for")
        or (clause.has("uses") and facts[0].kind == "feature")
        or (clause.past("skips", "idle").starts(*PLACES, "feature") and clause[-1].text.lower() in ("test", "tests"))
    )
    if is_label and (not second or facts[0].wanted == GPU):
        requirement = wanted(named, names=False)
    else:
        requirement = avoided(ruling_out.places_in(named)) if clause.has("on") or not clause.ends(*PLACES) else None
    return Finding(Weight.MENTIONED, requirement) if requirement else None


def _is_runner_figure(clause: Span) -> bool:
    """ "Found 1 GPU", "only 1 GPU is available", "this device is SM86"."""
    has_figure = clause.has("number") or any(fact.name and not fact.operator for fact in clause.facts())
    if not has_figure or clause.has(*_NOT_IN_A_FIGURE):
        return False
    opening = clause.past("only", "idle")
    if opening.starts("present") and opening.past("present").starts(*PREPOSITIONS):
        return False  # "only available on SM90"
    is_opened = opening.starts("figure", "present", "here", "host") or opening.without("gpu").is_just("amount")
    return is_opened or (clause.ends("present", "figure") and not clause.has("if"))


def _more_than_runner(clause: Span) -> Finding | None:
    counts = [fact.value for fact in clause.facts() if fact.name == "gpu_count"]
    return Finding(Weight.NAMED, GPU if counts == ["0"] else SECOND_GPU) if counts in (["0"], ["1"]) else None
