"""What starts a GitHub Actions workflow: an event, a person, or another workflow."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from coverage_plan.ci.loose_ends import code_of
from coverage_plan.ci.systems.reading import CiReading
from coverage_plan.ci.values import either, gap
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, texts_in

_BY_HAND = {"workflow_dispatch", "issue_comment", "issues", "pull_request_review_comment"}
_DISPATCHES = re.compile(
    r"workflow(?:_id|_file_name)?\W*:|gh workflow|/dispatches|dispatch[\w-]*\.(?:py|sh)\b|createWorkflowDispatch"
)
_BY_A_VARIABLE = re.compile(
    r"""gh workflow run +["']?\$|workflows/\$\S*/dispatches|createWorkflowDispatch(?![^)]{0,500}workflow_id: *["'])"""
)
_FIELD = re.compile(r"""(?:-[fF]|field)[ =]+["']?(?:inputs\[)?([\w-]+)\]?=["']?([\w.:/-]+)(?![\w.:/$-])""")
_UNSET = {"boolean": False, "number": "0"}


def triggers_of(workflow: Mapping[str, Any]) -> dict[str, Any]:
    on = workflow.get("on")
    return on if isinstance(on, dict) else dict.fromkeys(map(as_text, as_list(on)))


def automatic_events(workflow: Mapping[str, Any]) -> list[str]:
    """PyTorch's `ciflow/` tags are pushed by a person who wants that run."""
    triggers = triggers_of(workflow)
    push = as_mapping(triggers.get("push"))
    on_request = set(push) == {"tags"} and all(tag.startswith("ciflow/") for tag in texts_in(push))
    return [
        event
        for event in triggers
        if event not in (*_BY_HAND, "workflow_call") and not (event == "push" and on_request)
    ]


def declared_inputs(workflow: Mapping[str, Any], event: str) -> dict[str, Any]:
    """With their defaults. Their names ignore case."""
    declared = as_mapping(as_mapping(triggers_of(workflow).get(event)).get("inputs"))
    return {
        name.lower(): as_mapping(each).get(
            "default", gap(name) if event == "workflow_dispatch" else _UNSET.get(as_text(as_mapping(each).get("type")))
        )
        for name, each in declared.items()
    }


def requests_in(reading: CiReading, path: str) -> list[str]:
    """The lines of a file that may dispatch a workflow. Where a variable names it, any line may hold that name."""
    if not _DISPATCHES.search(reading.checkout.read(path) or ""):
        return []
    code = code_of(reading, path).replace("\\\n", " ")
    rows = (row for row in code.split("\n") if not re.match(r"\W*uses:", row))
    return list(rows if _BY_A_VARIABLE.search(code) else filter(_DISPATCHES.search, rows))


def dispatched_inputs(workflow: Mapping[str, Any], path: str, requests: list[str]) -> dict[str, Any] | None:
    """None if no request names the workflow, by its file or by its title."""
    title = re.escape(as_text(workflow.get("name")) or path)
    names = re.compile(
        rf"""(?<![\w-]){re.escape(posixpath.basename(path))}|workflow(?: run|:) +["']?{title}(?:["',}}]| +-|\s*$)"""
    )
    own = list(filter(names.search, requests))
    given = _FIELD.findall(" ".join(own))
    inputs = {
        name: either([value, *(text for key, text in given if key.lower() == name), gap(name)])
        for name, value in declared_inputs(workflow, "workflow_dispatch").items()
    }
    return inputs if own else None
