"""Writers: each renders the same plan, and none computes."""

from importlib import import_module

from coverage_plan.plan import Plan

__all__ = ["FORMATS", "render"]

# A format is a module `NAME_writer` with `write(plan, full)`. It is imported on use, since some are slow to load.
FORMATS = ("table", "json", "markdown", "html", "csv")


def render(plan: Plan, format: str = "table", *, full: bool = False) -> str:
    """The plan as text in one of `FORMATS`. With `full`, the terminal view lists everything, not just the top rows."""
    if format not in FORMATS:
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    text: str = import_module(f"{__name__}.{format}_writer").write(plan, full)
    return text
