"""What CI produced: result files, read and merged into the tests that never run."""

from coverage_plan.results.ids import function_of, identity
from coverage_plan.results.load import read_results
from coverage_plan.results.model import Job, Mark, NeverRun, Results, RunIndex, Scope, Skip, Status, Twin

__all__ = [
    "Job",
    "Mark",
    "NeverRun",
    "Results",
    "RunIndex",
    "Scope",
    "Skip",
    "Status",
    "Twin",
    "function_of",
    "identity",
    "read_results",
]
