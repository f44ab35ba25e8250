"""A checkout's CI files: their jobs, the runners of those, and the tests that each selects. Nothing is run."""

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.gpu_jobs import with_gpu_tests_marked
from coverage_plan.ci.loose_ends import loose_ends
from coverage_plan.ci.model import CiJob, RunnerLabel, TestCommand, Unfollowed
from coverage_plan.ci.systems import azure, buildkite, circleci, github, gitlab, jenkins, lightning, others
from coverage_plan.ci.systems.reading import CiReading

__all__ = ["Checkout", "CiJob", "CiReading", "RunnerLabel", "TestCommand", "Unfollowed", "read_ci"]


def read_ci(checkout: Checkout) -> CiReading:
    """Every job of every CI system that has files in the checkout, and all that could not be followed."""
    reading = CiReading(checkout)
    for system in (github, buildkite, gitlab, azure, circleci, lightning, jenkins, others):
        system.read(reading)
    reading.jobs = with_gpu_tests_marked(checkout, reading.jobs)
    reading.loose_ends += loose_ends(reading)
    return reading
