"""The variables of a GitLab job, each with the values that its rules may give it."""

import re
from collections.abc import Mapping
from typing import Any

from coverage_plan.ci.values import Choices, gap, narrowed, with_values
from coverage_plan.ci.workspace import WORKSPACE
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text

VARIABLE = re.compile(r"\$(\$|\{\w+\}|\w+)")
_SWITCHED_ON = {"false": "true", "no": "yes", "off": "on", "0": "1"}


def inherited(job: Mapping[str, Any], kind: str, shared: Mapping[str, Any]) -> dict[str, Any]:
    """The part of the pipeline's `default` or `variables` that the job takes."""
    wanted = as_mapping(job.get("inherit")).get(kind, True)
    return {name: value for name, value in shared.items() if wanted is True or name in as_list(wanted)}


def environment(
    settings: Mapping[str, Any], job: Mapping[str, Any], row: Mapping[str, Any], has_schedules: bool
) -> dict[str, Choices]:
    """Not yet expanded. A schedule has variables of its own, which turn on what the files leave off."""
    env = {"CI_PROJECT_DIR": (WORKSPACE,), **_read(inherited(job, "variables", as_mapping(settings.get("variables"))))}
    for name, (text, *_) in env.items() if has_schedules else ():
        env[name] = (text, _SWITCHED_ON.get(text.lower(), text))
    for own, rules in (
        ({}, as_mapping(settings.get("workflow")).get("rules")),
        (job.get("variables"), job.get("rules")),
    ):
        env |= _read(own) | _read(row)
        options = [
            _read(each.get("variables")) for each in map(as_mapping, as_list(rules)) if each.get("when") != "never"
        ]
        for name in dict.fromkeys(name for each in options for name in each):
            env[name] = narrowed(text for each in options for text in each.get(name, env.get(name, ("",))))
    return env


def _read(variables: Any) -> dict[str, Choices]:
    return {k: (as_text(v.get("value") if isinstance(v, dict) else v),) for k, v in as_mapping(variables).items()}


def all_expanded(env: Mapping[str, Choices]) -> dict[str, Choices]:
    """Each round goes one variable deeper. One that holds itself has a value from elsewhere."""
    found: dict[str, Choices] = {}
    for _ in range(4):
        found = {
            name: narrowed(each for text in texts for each in expanded(text, found, name))
            for name, texts in env.items()
        }
    return found


def expanded(text: str, env: Mapping[str, Choices], own_name: str = "") -> Choices:
    def value(name: str) -> Choices:
        texts = (name,) if name == "$" else env[name] if name in env and name != own_name else (gap(name),)
        return tuple(each if len(each) < 2000 else gap(name) for each in texts)

    return with_values(VARIABLE.split(text, maxsplit=200), lambda name: value(name.strip("{}")))
