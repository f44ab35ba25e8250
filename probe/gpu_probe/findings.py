"""A value together with the reason to believe it."""

from collections.abc import Mapping
from typing import NamedTuple

from gpu_probe.language import Value


class Finding(NamedTuple):
    value: Value
    evidence: str


def values_of(findings: Mapping[str, Finding]) -> dict[str, Value]:
    return {name: finding.value for name, finding in findings.items()}


def evidence_of(findings: Mapping[str, Finding]) -> dict[str, str]:
    return {name: finding.evidence for name, finding in findings.items()}


def in_words(value: Value) -> str:
    return "unknown" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
