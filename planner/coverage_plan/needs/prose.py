"""Reading a reason that is written for people."""

from coverage_plan.needs.clauses import clauses_of
from coverage_plan.needs.figures import items_of
from coverage_plan.needs.findings import Finding, Weight
from coverage_plan.needs.lexicon import data_file
from coverage_plan.needs.model import Reading
from coverage_plan.needs.polarity import finding_of
from coverage_plan.needs.tokens import Token, tokens_of
from gpu_probe.language import UNKNOWN, Requirement, all_of, names_in


def read_prose(text: str, *, second: bool = False, cut: bool = False) -> Reading:
    """With `second`, whatever has two readings gets the less likely. With `cut`, the last clause is unfinished."""
    tokens = tokens_of(text)
    findings = [finding_of(clause, second) for clause in clauses_of(items_of(tokens))]
    # The lost words could turn "fails" into "fails on Windows", but hardly undo a "requires".
    found = [finding for finding in findings if finding and (not cut or finding.weight == Weight.ASKED)]
    heaviest = max((finding.weight for finding in found), default=None)
    deciding = [finding for finding in found if finding.weight == heaviest]
    requirement = _together(deciding)
    if requirement != UNKNOWN:
        return Reading(requirement)
    return Reading(UNKNOWN, topic=_topic(tokens), blames_device=any(finding.blames_device for finding in deciding))


def _together(findings: list[Finding]) -> Requirement:
    """The first, and those that speak of something else. A later clause on the same thing only explains the first."""
    parts: list[Requirement] = []
    for finding in findings:
        if not any(names_in(finding.requirement) & names_in(part) for part in parts):
            parts.append(finding.requirement)
    return all_of(parts)


def _topic(tokens: list[Token]) -> str:
    topics = data_file("things")["topics"]
    return next((topics[token.value] for token in tokens if token.value in topics), "")
