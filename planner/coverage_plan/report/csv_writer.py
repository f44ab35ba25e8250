"""One row for each never-run test, for a spreadsheet."""

from coverage_plan.plan import Plan, PlannedTest
from coverage_plan.report.spreadsheet import to_csv
from coverage_plan.report.wording import reason_texts, step_numbers, step_title

_COLUMNS = (
    *("test", "scope", "size", "verdict", "step", "step_title", "maybe_step", "requires", "guess", "missing"),
    *("nearest", "why", "reasons", "jobs", "doubtful_jobs", "weight", "reviews"),
)


def write(plan: Plan, full: bool) -> str:
    sure, maybe = step_numbers(plan)
    titles: dict[int | None, str] = {number: step_title(step) for number, step in enumerate(plan.steps, 1)}
    rows = []
    for test in plan.tests:
        step = sure.get(test.test)
        rows.append(_row(test, step, titles.get(step, ""), None if step else maybe.get(test.test)))
    return to_csv(_COLUMNS, rows)


def _row(test: PlannedTest, step: int | None, title: str, maybe_step: int | None) -> tuple[object, ...]:
    return (
        *(test.test, test.scope, test.size, test.verdict, step, title, maybe_step),
        *(test.requires, "yes" if test.guess else "no", " | ".join(test.missing), test.nearest, test.why),
        " | ".join(reason_texts(test)),
        " | ".join(dict.fromkeys(reason.job for reason in test.reasons)),
        " | ".join(test.doubtful_jobs),
        int(test.weight) if test.weight % 1 == 0 else test.weight,
        test.reviews,
    )
