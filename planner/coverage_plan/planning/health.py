"""Job health: what each result file showed, and what only the fleet can tell."""

from coverage_plan.hardware.model import Runner
from coverage_plan.needs import read_reason
from coverage_plan.plan import JobReport
from coverage_plan.planning.fleet import Fleet
from coverage_plan.planning.wording import counted
from coverage_plan.results.model import Job, Results
from gpu_probe.language import parse

_NEAR_TIME_LIMIT = 0.9
_ANY_GPU = parse("gpu_count >= 1")


def job_reports(results: Results, fleet: Fleet) -> tuple[JobReport, ...]:
    reports = [_report(job, fleet.known_runner_of(job.name)) for job in results.jobs]
    reports += [
        JobReport(
            name=pattern,
            runner=runner.name,
            ran=0,
            skipped=0,
            complete=False,
            missing=True,
            problems=(f"missing: the fleet expects it on {runner.name}, but no result has that name",),
        )
        for pattern, runner in fleet.missing_jobs
    ]
    return tuple(reports)


def _report(job: Job, runner: Runner | None) -> JobReport:
    return JobReport(
        name=job.name,
        path=job.path,
        format=job.format,
        runner=runner.name if runner else None,
        ran=job.ran,
        skipped=job.skipped,
        errored=job.errored,
        complete=job.complete,
        problems=(*job.problems, *(_runner_problems(job, runner) if runner else ())),
        notes=job.notes,
    )


def _runner_problems(job: Job, runner: Runner) -> list[str]:
    problems = []
    if runner.degraded:
        problems.append(f"the probe found {runner.name} degraded: repair it before trusting this job's skips")
    if runner.capabilities.get("gpu_count"):
        counts = job.reason_counts.items()
        if blind := sum(
            count for text, count in counts if read_reason(text, runner.capabilities).requirement == _ANY_GPU
        ):
            problems.append(f"skipped {counted(blind, 'test')} for no GPU, but {runner.name} has one")
    if job.duration_s and runner.time_limit_s and job.duration_s >= _NEAR_TIME_LIMIT * runner.time_limit_s:
        took, limit = job.duration_s / 60, runner.time_limit_s / 60
        problems.append(f"took {took:.1f} min, within 10% of its time limit of {limit:g} min")
    return problems
