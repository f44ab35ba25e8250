"""One test or one reason in full: its evidence, its requirement, and what each runner lacks."""

from coverage_plan.explain.subjects import explain

__all__ = ["explain"]
