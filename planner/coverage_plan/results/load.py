"""The stage as a whole: find the files, read them, merge them, and name the jobs."""

from collections.abc import Sequence
from dataclasses import replace

from coverage_plan.results.caps_files import CapsFiles
from coverage_plan.results.health import describe, unreadable
from coverage_plan.results.job_names import name_jobs
from coverage_plan.results.merge import Merger
from coverage_plan.results.model import Job, Results
from coverage_plan.results.reading import read_sources
from coverage_plan.results.recording import BadRequirement, encodable
from coverage_plan.results.sources import Source, find_sources
from gpu_probe.inputs import InputError, printable

# The problems that are about a file, not about the run that it records.
_FILE_PROBLEMS = ("could not be read", "cut short", "damaged", "its runner is unknown")


def read_results(paths: Sequence[str], *, progress: bool = False) -> Results:
    """Read files, folders, globs, `.zip` and `.gz` archives, and `-` for stdin.

    Raises `InputError` for a missing path, a mistake in a `requires`, or when nothing at all can be read.
    """
    sources = find_sources(paths)
    caps_files, merger = CapsFiles(sources), Merger()
    jobs: list[Job] = []
    origins: list[tuple[Source, str]] = []
    errors: list[InputError] = []
    others: list[tuple[Source, str]] = []
    for source, reading in read_sources(sources, progress=progress):
        recordings = reading.recordings
        if isinstance(reading.error, BadRequirement):
            raise reading.error
        if reading.error:
            errors.append(reading.error)
            recordings = [unreadable(str(InputError(reading.error.cause, place=reading.error.place)))]
        elif not recordings:
            others.append((source, reading.kind))
        for recording in recordings:
            jobs.append(caps_files.attach(describe(recording, encodable(source.path)), source))
            origins.append((source, recording.name))
            merger.add(recording)
    if len(jobs) == len(errors):
        raise _nothing_readable(paths, errors, others)

    names = name_jobs(origins)
    jobs = [replace(job, name=name, aliases=aliases) for job, (name, aliases) in zip(jobs, names, strict=True)]
    never_run, index = merger.finish([job.name for job in jobs])
    jobs.sort(key=lambda job: job.name)
    return Results(tuple(jobs), never_run, index, len(others), _warnings(jobs, others))


def _nothing_readable(paths: Sequence[str], errors: list[InputError], others: list[tuple[Source, str]]) -> InputError:
    if errors:
        first = errors[0]
        more = f" (nor could {len(errors) - 1:,} more be read)" if len(errors) > 1 else ""
        return InputError(first.cause + more, first.path, first.place)
    if len(others) == 1 and others[0][0].named:
        return InputError(_not_results(others[0][1]), others[0][0].path)
    passed_over = f" (unrelated files passed over: {len(others):,})" if others else ""
    return InputError(f"no test results found{passed_over}", ", ".join(sorted(map(str, paths))[:3]))


def _not_results(kind: str) -> str:
    return f"this is {kind}, not test results" if kind else "no test results found in it"


def _warnings(jobs: Sequence[Job], others: Sequence[tuple[Source, str]]) -> tuple[str, ...]:
    lines = [f"{job.path}: {text}" for job in jobs for text in job.problems if text.startswith(_FILE_PROBLEMS)]
    lines += [f"{source.path}: passed over: {_not_results(kind)}" for source, kind in others if source.named]
    return tuple(dict.fromkeys(map(printable, lines)))
