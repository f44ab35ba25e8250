"""The terminal view: 100 columns, no escape codes, the decision on the first screen."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from tabulate import tabulate

from coverage_plan.plan import Plan
from coverage_plan.report import decision, findings, fleet, spending
from coverage_plan.report.blocks import Block, Bullets, Caution, Code, Row, Section, Table
from coverage_plan.report.wording import pasteable_lines, shorten
from gpu_probe.inputs import printable

WIDTH = 100
_GAP = 2  # between columns; tabulate also makes a column this much wider than its title
_LONGEST_TEXT = 600
_NARROWEST_TEXT = 16
_SECOND_CELL = "\0"  # follows a wide character while lines are laid out, so that lengths are widths

_SECTIONS = (
    findings.causes,
    spending.ranking,
    spending.frontier,
    spending.purchases,
    spending.trials_to_run,
    spending.job_configurations,
    spending.trials,
    findings.since_last_review,
    findings.faults,
    findings.unknown_reasons,
    fleet.job_health,
    fleet.runners,
    fleet.assumptions,
)
_FURTHER_SECTIONS = (findings.removal_candidates, spending.prices, findings.every_test)

_Item = TypeVar("_Item")


def write(plan: Plan, full: bool) -> str:
    page = _Page(full)
    sections = [build(plan) for build in _SECTIONS + (_FURTHER_SECTIONS if full else ())]
    lines = [
        *page.section(decision.read_first(plan)),
        *page.wrap(f"{decision.headline(plan)}. {decision.summary(plan)}"),
        "",
        *page.blocks(decision.decision(plan).blocks),
        *(line for section in sections for line in page.section(section)),
    ]
    return "\n".join(lines).replace(_SECOND_CELL, "").rstrip() + "\n"


class _Page:
    def __init__(self, full: bool) -> None:
        self.full = full

    def section(self, section: Section) -> Iterator[str]:
        if section.blocks:
            yield from self.wrap(section.title.upper())
            yield from self.blocks(section.blocks)

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        for block, following in zip_longest(blocks, blocks[1:]):
            yield from self.block(block, "")
            if not (isinstance(block, str) and isinstance(following, Bullets)):
                yield ""

    def block(self, block: Block, indent: str) -> Iterator[str]:
        if isinstance(block, str):
            yield from self.wrap(block, indent)
        elif isinstance(block, Caution):
            yield from self.wrap(block.text, indent + "! ")
        elif isinstance(block, Code):
            yield from (f"{indent}  {line}" for line in pasteable_lines(block.text))
        elif isinstance(block, Table):
            yield from self.table(block)
            yield from self.rest(block.rows, block.top, indent)
        elif isinstance(block, Bullets):
            for item in self.top(block.items, block.top):
                yield from self.wrap(item, indent + "- ")
            yield from self.rest(block.items, block.top, indent)
        else:
            for part in self.top(block.items, block.top):
                yield from self.wrap(part.title, indent)
                yield from (line for inner in part.blocks for line in self.block(inner, indent + "   "))
            yield from self.rest(block.items, block.top, indent)

    def table(self, table: Table) -> Iterator[str]:
        rows = self.top(table.rows, table.top)
        texts = [[self.clean(cell) for cell in row.cells] for row in rows]
        widths = _widths(table, texts)
        # An id too long for its column gets a line to itself, so that it can be copied and searched for.
        is_id = table.columns[0].kind == "code"
        apart = [is_id and len(cells[0]) > widths[0] for cells in texts]
        texts = [["", *cells[1:]] if alone else cells for cells, alone in zip(texts, apart, strict=True)]
        wrapped = [list(zip_longest(*map(_fill, cells, widths), fillvalue="")) for cells in texts]
        lines = _aligned(table, widths, [line for row_lines in wrapped for line in row_lines])
        yield from (next(lines), next(lines))
        for row, alone, row_lines in zip(rows, apart, wrapped, strict=True):
            yield from self.wrap(row.cells[0]) if alone else ()
            yield from (next(lines) for _ in row_lines)
            yield from self.remarks(row)

    def remarks(self, row: Row) -> Iterator[str]:
        for note in row.notes:
            yield from self.wrap(note, "   ")
        for caution in row.cautions:
            yield from self.wrap(caution, "   ! ")

    def top(self, items: Sequence[_Item], top: int) -> Sequence[_Item]:
        return items if self.full or len(items) == top + 1 else items[:top]

    def rest(self, items: Sequence[object], top: int, indent: str) -> list[str]:
        left = len(items) - len(self.top(items, top))
        return [f"{indent}... and {left:,} more (--all lists them)"] if left else []

    def wrap(self, text: str, prefix: str = "") -> list[str]:
        first, *others = _fill(self.clean(text), WIDTH - len(prefix))
        return [prefix + first, *(" " * len(prefix) + line for line in others)]

    def clean(self, text: str) -> str:
        text = printable(text) if self.full else shorten(printable(text), _LONGEST_TEXT)
        if text.isascii():
            return text
        return "".join(char + _SECOND_CELL * (unicodedata.east_asian_width(char) in "WF") for char in text)


def _fill(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    # One column is kept spare for a wide character that a break would part from its second cell.
    lines = textwrap.fill(text, width - (_SECOND_CELL in text), break_on_hyphens=False)
    return lines.replace(f"\n{_SECOND_CELL}", f"{_SECOND_CELL}\n").split("\n")


def _aligned(table: Table, widths: list[int], lines: list[tuple[str, ...]]) -> Iterator[str]:
    """The titles, a rule, then each line. Padded titles hold the columns at their widths."""
    right = [column.kind == "number" for column in table.columns]
    titles = [
        (str.rjust if is_right else str.ljust)(column.title, width - _GAP)
        for column, width, is_right in zip(table.columns, widths, right, strict=True)
    ]
    aligns = ["right" if is_right else "left" for is_right in right]
    return iter(tabulate(lines, titles, colalign=aligns, disable_numparse=True).split("\n"))


def _widths(table: Table, rows: list[list[str]]) -> list[int]:
    """Column widths that fill the page: the widest columns give way, and the first takes what is spare."""
    least = [len(column.title) + _GAP for column in table.columns]
    widths = [min(WIDTH, max(floor, *(len(row[index]) for row in rows))) for index, floor in enumerate(least)]
    words = [max(len(word) for row in rows for word in row[index].split(" ")) for index in range(len(least))]

    def slack(index: int) -> tuple[bool, int]:
        """Wrapping between words comes before breaking one."""
        return widths[index] > max(words[index], least[index], _NARROWEST_TEXT), widths[index] - least[index]

    room = WIDTH - _GAP * (len(widths) - 1)
    while sum(widths) > room:
        widths[max(range(len(widths)), key=slack)] -= 1
    widths[0] += room - sum(widths)
    return widths
