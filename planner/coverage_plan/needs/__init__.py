"""What a skipped test needs."""

from coverage_plan.needs.model import Guard, Reading
from coverage_plan.needs.names import guess_from_name, is_gpu_package, names_a_gpu
from coverage_plan.needs.reasons import read_reason
from coverage_plan.needs.rules import Rule, Rules, RulesFile, load_rules
from coverage_plan.needs.templates import rule_for, template_of

__all__ = [
    "Guard",
    "Reading",
    "Rule",
    "Rules",
    "RulesFile",
    "guess_from_name",
    "is_gpu_package",
    "load_rules",
    "names_a_gpu",
    "read_reason",
    "rule_for",
    "template_of",
]
