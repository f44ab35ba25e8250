"""Reading a reason that is written for people."""

from coverage_plan.needs.clauses import clauses_of
from coverage_plan.needs.figures import items_of
from coverage_plan.needs.findings import Finding, Weight
from coverage_plan.needs.lexicon import data_file, phrases
from coverage_plan.needs.lists import avoided
from coverage_plan.needs.model import Reading
from coverage_plan.needs.polarity import finding_of
from coverage_plan.needs.ruling_out import places_in
from coverage_plan.needs.spans import PLACES
from coverage_plan.needs.tokens import Token, tokens_of
from gpu_probe.language import UNKNOWN, Flag, Requirement, all_of, any_of, names_in, needs_hardware


def read_prose(text: str, *, second: bool = False, cut: bool = False) -> Reading:
    """With `second`, whatever has two readings gets the less likely. With `cut`, the last clause is unfinished."""
    tokens = tokens_of(text)
    clauses = clauses_of(items_of(tokens))
    findings = [finding_of(clause, second) for clause in clauses]
    # The lost words could turn "fails" into "fails on Windows", but hardly undo a "requires".
    found = [finding for finding in findings if finding and (not cut or finding.weight == Weight.ASKED)]
    heaviest = max((finding.weight for finding in found), default=None)
    deciding = [finding for finding in found if finding.weight == heaviest]
    requirement = _together(deciding[:1] if heaviest == Weight.NAMED else deciding)
    if heaviest == Weight.FAULT and clauses[0].past("on").starts(*PLACES):  # "Windows: the lock is broken"
        requirement = avoided(places_in(clauses[0].until("word", "parameter"))) or requirement
    if requirement != UNKNOWN:
        return Reading(_with_deeds(requirement, tokens))
    return Reading(UNKNOWN, topic=_topic(tokens), blames_device=any(finding.blames_device for finding in deciding))


def _together(findings: list[Finding]) -> Requirement:
    """The first, and those that speak of something else. A later clause on the same thing only explains the first."""
    parts: list[Requirement] = []
    for finding in findings:
        if parts and _is_other_maker(finding.requirement) and needs_hardware(parts[-1]):
            parts[-1] = any_of([parts[-1], finding.requirement])
        elif not any(names_in(finding.requirement) & names_in(part) for part in parts):
            parts.append(finding.requirement)
    return all_of(parts)


def _with_deeds(requirement: Requirement, tokens: list[Token]) -> Requirement:
    """ "Locking clocks takes root": root alone would not do on a GPU whose clocks cannot be locked."""
    if requirement != Flag("root"):
        return requirement
    deeds = phrases(data_file("things")["deeds_of_root"])
    return all_of([requirement, *(Flag(token.value) for token in tokens if token.value in deeds)])


def _is_other_maker(requirement: Requirement) -> bool:
    return isinstance(requirement, Flag) and requirement.name.startswith("accelerator.")


def _topic(tokens: list[Token]) -> str:
    topics = data_file("things")["topics"]
    return next((topics[key] for token in tokens if (key := token.value or token.text) in topics), "")
