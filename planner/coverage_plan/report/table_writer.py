"""The terminal view."""

from tabulate import tabulate

from coverage_plan.plan import Plan
from gpu_probe.inputs import printable


def write(plan: Plan, full: bool) -> str:
    rows = [(printable(step.title), len(step.unlocks), step.monthly_cost) for step in plan.steps]
    return tabulate(rows, ("Step", "Tests", "A month")) + "\n"
