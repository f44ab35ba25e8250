"""The sections about the tests: why they never run, which to fix or remove, and what changed since last time."""

from collections.abc import Iterator

from coverage_plan.plan import Plan, PlannedTest, SinceLastReview, UnknownGroup
from coverage_plan.report.blocks import (
    Block,
    Bullets,
    Caution,
    Code,
    Column,
    Row,
    Section,
    Subsections,
    Table,
    introduced,
    section,
)
from coverage_plan.report.wording import (
    VERDICTS,
    aside,
    doubt,
    extent,
    reason_texts,
    requirement,
    shorten,
    some,
    step_numbers,
)
from coverage_plan.words import counted

_TESTS = Column("Tests", "number")


def causes(plan: Plan) -> Section:
    rows = [Row([group.missing, VERDICTS[group.verdict], f"{group.tests:,}"]) for group in plan.groups]
    return section("Why tests never run", Table([Column("What is missing"), Column("Verdict"), _TESTS], rows, top=12))


def faults(plan: Plan) -> Section:
    return section("Contradictions and suspects", _by_reason(plan, "errored", "suspect", "contradiction"))


def removal_candidates(plan: Plan) -> Section:
    table = _by_reason(plan, "never", "no_offer")
    caution = "They may run elsewhere: on a developer's machine, downstream, or in a job that this review did not see."
    introduction = "No change or offer open to this plan would run these. Ask their owners before you delete any."
    return Section("Candidates for removal", [introduction, Caution(caution), table] if table.rows else [])


def _by_reason(plan: Plan, *verdicts: str) -> Table:
    """The tests with these verdicts, with those that would read the same folded into one row."""
    folded: dict[tuple[str, str, str], list[PlannedTest]] = {}
    for test in plan.tests:
        if test.verdict in verdicts:
            reason = " / ".join(reason_texts(test)) or "(no reason given)"
            folded.setdefault((reason, test.verdict, test.why), []).append(test)
    rows = [
        Row(
            [shorten(reason, 300), VERDICTS[verdict], f"{len(tests):,}"],
            [*filter(None, [why]), _examples(tests)],
            doubt(job for test in tests for job in test.doubtful_jobs),
        )
        for (reason, verdict, why), tests in sorted(folded.items(), key=lambda item: -len(item[1]))
    ]
    return Table([Column("Reason given"), Column("Verdict"), _TESTS], rows, top=5)


def _examples(tests: list[PlannedTest]) -> str:
    first = aside(tests[0].test, "; ".join(filter(None, [_guessed(tests[0]), _age(tests[0])])))
    return first if len(tests) == 1 else f"{first} and {len(tests) - 1:,} more"


def _guessed(test: PlannedTest) -> str:
    return "its need is a guess" if test.guess else ""


def _age(test: PlannedTest) -> str:
    return f"never run in {test.reviews} reviews" if test.reviews > 1 else ""


def unknown_reasons(plan: Plan) -> Section:
    groups = Subsections([_unknown_group(group) for group in plan.unknown_reasons], top=3)
    introduction = "Fill in what each needs, put the rules in a file, and pass it with --rules."
    return section("Reasons that could not be read", *introduced(introduction, groups))


def _unknown_group(group: UnknownGroup) -> Section:
    title = f"{counted(group.tests)}: {group.template or '(no reason given)'}"
    example = f"For example: {group.example}" if group.example not in ("", group.template) else ""
    return section(title, f"Topic: {group.topic}" if group.topic else "", example, Code(group.rule))


def since_last_review(plan: Plan) -> Section:
    if plan.previous is None:
        return section("Since the last review")
    return section(aside("Since the last review", plan.previous.date), *_differences(plan, plan.previous))


def _differences(plan: Plan, previous: SinceLastReview) -> Iterator[Block]:
    if previous.missing_jobs:
        jobs = some(previous.missing_jobs, 5)
        yield Caution(f"Jobs of last time that are absent or unhealthy now: {jobs}. Their tests are not blamed.")
    lists = {
        "Began to run": previous.began_to_run,
        "Newly never run": previous.stopped,
        "Vanished from every job": previous.vanished,
        "Not judged, for lack of a job": previous.not_judged,
        "Still never run": [aside(test.test, _age(test)) for test in _oldest_first(plan)],
    }
    for title, tests in lists.items():
        yield from introduced(f"{title}: {counted(len(tests))}", Bullets(tests, top=3, code=True))
    if not (previous.began_to_run or previous.stopped or previous.vanished):
        yield "No test began to run, stopped or vanished."
    yield Table([Column("Runner"), Column("Change")], [Row([one.runner, one.change]) for one in previous.fleet])
    done = {True: "yes", False: "no", None: "cannot tell"}
    yield Table(
        [Column("Last review's step"), Column("Done?"), Column("Forecast", "number"), Column("Run now", "number")],
        [Row([one.step, done[one.carried_out], f"{one.forecast:,}", f"{one.now_run:,}"]) for one in previous.forecasts],
    )


def _oldest_first(plan: Plan) -> list[PlannedTest]:
    return sorted((test for test in plan.tests if test.reviews > 1), key=lambda test: -test.reviews)


def every_test(plan: Plan) -> Section:
    sure, _ = step_numbers(plan)
    rows = [
        Row(
            [test.test, requirement(test), VERDICTS[test.verdict], str(sure.get(test.test, ""))],
            list(filter(None, [extent(test), _age(test)])),
            doubt(test.doubtful_jobs),
        )
        for test in plan.tests
    ]
    columns = [Column("Test", "code"), Column("Requires"), Column("Verdict"), Column("Step", "number")]
    return section("Tests that never run", Table(columns, rows, top=len(rows)))
