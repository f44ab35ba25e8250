"""One row for each never-run test, for a spreadsheet."""

import re

import pandas

from coverage_plan.plan import Plan, PlannedTest
from coverage_plan.report.wording import reason_texts, shorten, step_numbers, step_title
from gpu_probe.inputs import printable

_COLUMNS = (
    *("test", "scope", "size", "verdict", "step", "step_title", "maybe_step", "requires", "guess", "missing"),
    *("nearest", "why", "reasons", "jobs", "doubtful_jobs", "weight", "reviews"),
)
_LONGEST_CELL = 32_000  # Excel holds 32,767 characters
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])""")


def write(plan: Plan, full: bool) -> str:
    sure, maybe = step_numbers(plan)
    titles: dict[int | None, str] = {number: step_title(step) for number, step in enumerate(plan.steps, 1)}
    rows = []
    for test in plan.tests:
        step = sure.get(test.test)
        rows.append(_row(test, step, titles.get(step, ""), None if step else maybe.get(test.test)))
    return pandas.DataFrame(rows, columns=_COLUMNS, dtype=object).to_csv(index=False, lineterminator="\n")


def _row(test: PlannedTest, step: int | None, title: str, maybe_step: int | None) -> list[object]:
    cells = (
        *(test.test, test.scope, test.size, test.verdict, step, title, maybe_step),
        *(test.requires, "yes" if test.guess else "no", " | ".join(test.missing), test.nearest, test.why),
        " | ".join(reason_texts(test)),
        " | ".join(dict.fromkeys(reason.job for reason in test.reasons)),
        " | ".join(test.doubtful_jobs),
        int(test.weight) if test.weight % 1 == 0 else test.weight,
        test.reviews,
    )
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_text(cell: str) -> str:
    text = printable(cell)
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA_START.sub(r"\1'", text)
    return shorten(text, _LONGEST_CELL)
