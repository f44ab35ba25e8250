"""Jobs that test on a GPU in a way that was not seen. They select nothing, but their runners are in the fleet."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.labels import LabelledMachine, LabelReader
from coverage_plan.ci.model import CiJob
from coverage_plan.ci.tools.mentions import TEST_WORD

_NAMED_AT_RUN_TIME = re.compile(r"(?:^| / )<\w+>$")
_DOES_ANOTHER_THING = re.compile(r"(?i)bench|perf|\bdocs?\b")


def with_gpu_tests_marked(checkout: Checkout, jobs: Sequence[CiJob]) -> list[CiJob]:
    reader = LabelReader(checkout)

    def is_on_a_gpu(job: CiJob) -> bool:
        machine = reader.machine(job.label) if job.label else LabelledMachine()
        return bool(machine.model or machine.count) and not machine.capabilities.get("accelerator.apple")

    return [
        replace(job, runs_other_tests=True) if not job.runs_tests and is_on_a_gpu(job) and _may_test(job) else job
        for job in jobs
    ]


def _may_test(job: CiJob) -> bool:
    """Going by its name and those of its scripts. One whose name is worked out at run time may do anything."""
    names = " ".join([job.name, *map(posixpath.basename, job.files_read)])
    is_for_tests = TEST_WORD.search(names) or _NAMED_AT_RUN_TIME.search(job.name)
    return bool(is_for_tests) and not _DOES_ANOTHER_THING.search(job.name)
