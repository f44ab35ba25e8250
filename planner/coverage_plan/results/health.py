"""What a job's own file shows about whether it really ran."""

from collections import Counter
from operator import attrgetter

from coverage_plan.results.model import Job
from coverage_plan.results.recording import Recording

UNREADABLE = "unreadable"


def describe(recording: Recording, path: str) -> Job:
    """The job of a settled recording, still without its name."""
    ran = len(recording.ran) + (recording.unnamed_ran or 0) or recording.unnamed_ran
    skipped = len(recording.skips.keys() - recording.modules) + recording.unnamed_skipped
    errored = len(recording.errors) + len(recording.vague_errors) + recording.unnamed_errors
    reasons = Counter(map(attrgetter("text"), recording.skips.values()))
    for place in recording.places:
        reasons[place.text] += place.tests
    readable = recording.format != UNREADABLE
    return Job(
        name="",
        path=path,
        format=recording.format,
        ran=ran,
        skipped=skipped if readable else None,
        errored=errored,
        complete=readable and not recording.cut_short,
        problems=tuple(dict.fromkeys([*recording.problems, *_signs(recording, ran, skipped, errored)])),
        notes=tuple(dict.fromkeys(recording.notes)),
        lists_runs=recording.lists_runs,
        duration_s=recording.duration_s,
        caps=recording.caps,
        reason_counts=dict(reasons),
        only_counted=max(recording.unnamed_skipped - sum(place.tests for place in recording.places), 0),
    )


def _signs(recording: Recording, ran: int | None, skipped: int, errored: int) -> list[str]:
    signs = []
    if ran == 0:
        counts = [f"{count:,} {word}" for count, word in ((skipped, "skipped"), (errored, "errored")) if count]
        signs.append(f"ran nothing: {', '.join(counts)}" if counts else "ran nothing")
    elif ran and recording.mostly_errored(len(recording.ran) - len(recording.vague_errors)):
        signs.append(f"mostly errored: {errored:,} of {errored + ran - len(recording.vague_errors):,} that it started")
    if recording.cut_short:
        signs.append(f"cut short: {recording.cut_short}")
    return signs


def unreadable(cause: str) -> Recording:
    return Recording(UNREADABLE, unnamed_ran=None, lists_runs=False, problems=[f"could not be read: {cause}"])
