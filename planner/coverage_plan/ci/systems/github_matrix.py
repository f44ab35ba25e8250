"""The rows of a GitHub Actions matrix."""

from typing import Any

from coverage_plan.ci.systems.expressions import Context, Open, as_choices, resolved
from coverage_plan.ci.systems.reading import MOST_ROWS, matrix_rows
from coverage_plan.ci.values import has_gap, ways
from coverage_plan.ci.yaml_files import as_mapping


def rows_of(matrix: Any, context: Context) -> list[dict[str, Any]]:
    """A matrix that is made at run time gives one `Open` row, in which every value is unknown."""
    if matrix is None:
        return [{}]
    rows: list[dict[str, Any]] = []
    for each in ways(resolved(matrix, context)):
        for extras in ways(as_mapping(each).get("include")):
            rows += _rows(each, _items(extras)) if isinstance(each, dict) else [Open()]
    return rows or [Open()]


def _items(value: Any) -> list[Any]:
    return [item for each in ways(value) if each is not None for item in (each if isinstance(each, list) else [each])]


def _rows(matrix: dict[str, Any], extras: list[Any]) -> list[dict[str, Any]]:
    axes = {name: _items(values) for name, values in matrix.items() if name not in ("include", "exclude")}
    rows = matrix_rows(axes) if any(axes.values()) else []
    if len(rows) < MOST_ROWS:
        lists = [_items(each)[:MOST_ROWS] for each in ways(matrix.get("exclude"))]
        rows = [row for row in rows if not all(any(_excludes(each, row) for each in way) for way in lists)]
    added: list[dict[str, Any]] = []
    for extra in extras:
        if not isinstance(extra, dict):
            added.append(Open())
            continue
        fixed = {name: value for name, value in extra.items() if name in axes}
        extended = [row for row in rows if _fits(fixed, row)] if len(added) < MOST_ROWS else []
        for row in extended:
            row.update(extra)
        added += [] if extended else [dict(extra)]
    return rows + added


def _excludes(pattern: Any, row: dict[str, Any]) -> bool:
    """Only if it surely does."""
    return isinstance(pattern, dict) and _fits(pattern, row) and not has_gap(repr(pattern))


def _fits(pattern: Any, value: Any) -> bool:
    if isinstance(pattern, dict) and isinstance(value, dict):
        return all(name in value and _fits(each, value[name]) for name, each in pattern.items())
    return as_choices(pattern) == as_choices(value)
