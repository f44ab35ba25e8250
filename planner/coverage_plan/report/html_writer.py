"""One self-contained page that works offline and prints."""

import base64
import hashlib
from importlib.resources import files

import jinja2

from coverage_plan.plan import Plan
from coverage_plan.report import decision, findings, fleet, spending, wording
from coverage_plan.report.curve import curve
from coverage_plan.report.search_index import search_index
from gpu_probe.inputs import printable

_MOST_ITEMS = 300  # in one table or list; the searchable list has every test
_LONGEST_TEXT = 2000

# By anchor, in the order of the page.
_SECTIONS = {
    "health": fleet.job_health,
    "previous": findings.since_last_review,
    "causes": findings.causes,
    "curve": spending.frontier,
    "ranking": spending.ranking,
    "purchases": spending.purchases,
    "to-try": spending.trials_to_run,
    "trials": spending.trials,
    "jobs": spending.job_configurations,
    "grid": fleet.capability_grid,
    "runners": fleet.runners,
    "faults": findings.faults,
    "removal": findings.removal_candidates,
    "unread": findings.unknown_reasons,
}
_CLOSING_SECTIONS = {"assumptions": fleet.assumptions, "prices": spending.prices, "warnings": fleet.warnings}


def write(plan: Plan, full: bool) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(most_items=_MOST_ITEMS, wording=wording, kind=lambda block: type(block).__name__)
    script = _asset("report.js")
    return environment.get_template("report.html").render(
        plan=plan,
        decision=decision,
        sections={anchor: one for anchor, build in _SECTIONS.items() if (one := build(plan)).blocks},
        closing={anchor: one for anchor, build in _CLOSING_SECTIONS.items() if (one := build(plan)).blocks},
        curve=curve(plan),
        index=search_index(plan),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files("coverage_plan.report") / "page" / name).read_text(encoding="utf-8")


def _as_text(value: object) -> object:
    if isinstance(value, str) and not hasattr(value, "__html__"):  # what has it is already markup
        return wording.shorten(printable(value), _LONGEST_TEXT)
    return value
