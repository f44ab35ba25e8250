"""One-line comments on the Python tests that never run in CI."""

from coverage_plan.annotate.changes import Annotations, plan_annotations
from coverage_plan.annotate.edits import Change, Edit

__all__ = ["Annotations", "Change", "Edit", "plan_annotations"]
