"""CSV in which text stays text."""

import re
from collections.abc import Iterable, Sequence

import pandas

from coverage_plan.report.wording import shorten
from gpu_probe.inputs import printable

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])""")


def to_csv(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    cells = [[_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return pandas.DataFrame(cells, columns=list(columns), dtype=object).to_csv(index=False, lineterminator="\n")


def _as_text(cell: str) -> str:
    text = printable(cell)
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA_START.sub(r"\1'", text)
    return shorten(text, _LONGEST_CELL)
