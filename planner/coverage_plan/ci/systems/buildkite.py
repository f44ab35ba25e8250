"""Buildkite. Which file starts a pipeline is set on the service, so every pipeline under `.buildkite` is read."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from coverage_plan.ci.model import CiJob, RunnerLabel
from coverage_plan.ci.systems.reading import CiReading, matrix_rows
from coverage_plan.ci.tools.docker import entered
from coverage_plan.ci.tools.mentions import TEST_COMMAND
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Choices, gap, with_values
from coverage_plan.ci.workspace import WORKSPACE
from coverage_plan.ci.yaml_files import (
    UnreadableYaml,
    as_list,
    as_mapping,
    as_text,
    parse_yaml,
    place_of,
    rewritten,
    texts_in,
)

# Keys that some projects add to their steps, for a generator that turns them into agents.
_MODEL_KEYS, _COUNT_KEYS = ("gpu", "device", "agent_pool"), ("num_gpus", "num_devices")


def read(reading: CiReading) -> None:
    checkout = reading.checkout
    paths = [*checkout.below(".buildkite"), *checkout.glob("buildkite.y*ml"), *checkout.below("buildkite")]
    pipelines = _Pipelines(reading)
    for path in (path for path in paths if path.endswith((".yml", ".yaml"))):
        if re.search(r"(?m)^\s*(?:- +)?(?:steps|commands?|label):", checkout.read(path) or ""):
            pipelines.add(path, checkout.read(path) or "")
    if not pipelines.seen:
        _note_templates(reading, checkout.below(".buildkite"))


def _note_templates(reading: CiReading, paths: list[str]) -> None:
    """With no plain pipeline, the service's own settings must make one from the other files."""
    path = next((path for path in paths if "test" in (reading.checkout.read(path) or "")), None)
    if path:
        reading.cannot_follow(path, "no Buildkite pipeline was found that uses this file")


class _Pipelines:
    def __init__(self, reading: CiReading) -> None:
        self.reading, self.seen = reading, set[str]()

    def add(self, path: str, text: str) -> None:
        if text in self.seen:
            return
        self.seen.add(text)
        self.reading.files.add(path)
        try:
            documents = parse_yaml(text, path)
        except UnreadableYaml as error:
            self.reading.cannot_follow(path, f"this pipeline cannot be read: {error}")
            return
        for document in documents:
            self._group(document if isinstance(document, dict) else {"steps": document}, {})

    def _group(self, group: Mapping[str, Any], outer: Mapping[str, Any]) -> None:
        shared = {"env": as_mapping(outer.get("env")) | as_mapping(group.get("env"))}
        shared["agents"] = group.get("agents", outer.get("agents"))
        for step in map(as_mapping, as_list(group.get("steps"))):
            if (step.get("skip") and "$" not in as_text(step["skip"])) or step.get("if") is False:
                continue
            if "steps" in step:
                self._group(step, shared)
            elif "trigger" in step:
                self.reading.cannot_follow(
                    place_of(step), f"it starts the pipeline {step['trigger']}, which is not seen", ()
                )
            elif inner := _steps_among(step.get("plugins")):
                self._group({"steps": inner}, shared)
            elif isinstance(step.get("command"), dict):
                self._group({"steps": [step["command"]]}, shared)
            elif step.keys() & {"command", "commands", "plugins", "script"}:
                for row in (row for row in _rows(step.get("matrix")) if self.reading.has_room(place_of(step))):
                    own = {**shared, **step, "env": shared["env"] | _variables(step.get("env"))}
                    self._step(rewritten(own, partial(_filled, row=row)), place_of(step), row)

    def _step(self, step: Mapping[str, Any], where: str, row: Mapping[str, Any]) -> None:
        follower = self.reading.follower()
        env: dict[str, Choices] = {}
        for name, value in step["env"].items():
            env[name] = _interpolated(as_text(value), env)
        command = Command(follower, where, env={"BUILDKITE_BUILD_CHECKOUT_PATH": (WORKSPACE,), **env})
        with follower.within_limits(where):
            command = command.moved_to(as_text(step.get("working_dir", ".")))
            lines = [each for key in ("command", "commands", "script") for each in as_list(step.get(key))]
            for plugin in as_list(step.get("plugins")):
                for name, settings in (plugin if isinstance(plugin, dict) else {as_text(plugin): None}).items():
                    command = _plugin(command, name, as_mapping(settings), has_commands=bool(lines))
            command.shell_lines(lines)
        title = re.sub(r":[\w+-]+:", "", as_text(step.get("label") or step.get("name") or step.get("key") or where))
        title = " ".join(
            [*title.split(), *(f"({value})" for value in map(as_text, row.values()) if value not in title)]
        )
        job = CiJob(name=title, where=where, label=None, automatic=True, result_names=(title, as_text(step.get("key"))))
        self.reading.jobs += follower.jobs(job, _labels(step))
        for path, text in follower.pipelines:
            self.add(path, text)


def _steps_among(settings: Any) -> list[Any]:
    """The steps that a plugin such as monorepo-diff adds when some paths have changed."""
    if isinstance(settings, dict) and "watch" in settings:
        return [as_mapping(each).get("config") for each in as_list(settings["watch"])]
    inner = settings.values() if isinstance(settings, dict) else settings if isinstance(settings, list) else ()
    return [step for each in inner for step in _steps_among(each)]


def _variables(env: Any) -> dict[str, Any]:
    return env if isinstance(env, dict) else dict(each.split("=", 1) for each in texts_in(env) if "=" in each)


def _rows(matrix: Any) -> list[dict[str, Any]]:
    setup = matrix.get("setup") if isinstance(matrix, dict) else matrix
    rows = matrix_rows(
        {name: as_list(values) for name, values in (setup if isinstance(setup, dict) else {"": setup}).items()}
    )
    for adjustment in map(as_mapping, as_list(as_mapping(matrix).get("adjustments"))):
        row = given if isinstance(given := adjustment.get("with"), dict) else {"": given}
        rows = [each for each in rows if each != row] + ([] if adjustment.get("skip") else [row])
    return rows


def _filled(text: str, row: Mapping[str, Any]) -> str:
    """`$$` keeps a variable for the job itself."""
    text = re.sub(r"\{\{ *matrix\.?([\w-]*) *\}\}", lambda found: as_text(row.get(found[1], gap(found[1]))), text)
    return text.replace("$$", "$").replace("\\$", "$")


def _interpolated(text: str, env: Mapping[str, Choices]) -> Choices:
    """The service fills in the variables of a pipeline when it is uploaded."""

    def value(reference: str) -> Choices:
        name, _, default = reference.strip("{}").replace(":-", "-").partition("-")
        return env.get(name, (default, gap(name)) if default else (gap(name),))

    return with_values(re.split(r"\$(\w+|\{[^{}]*\})", text, maxsplit=20), value)


def _plugin(command: Command, name: str, settings: Mapping[str, Any], has_commands: bool) -> Command:
    """Returns the command as the step's own lines get it."""
    name = name.partition("#")[0]
    if "gpus" in settings:
        command.trace.found.gpu_hint = "nvidia"
    variables = [as_text(each) for key in ("environment", "env") for each in as_list(settings.get(key))]
    command = entered(command, [], variables, None)
    for container in (settings, *map(as_mapping, as_list(as_mapping(settings.get("podSpec")).get("containers")))):
        words = [as_text(each) for key in ("command", "args") for each in as_list(container.get(key))]
        pairs = map(as_mapping, as_list(container.get("env")))
        inside = command.with_env(
            {as_text(each.get("name")): as_text(each["value"]) for each in pairs if "value" in each}
        )
        # Some plugins take the entries for the words of one command, and others for a line each.
        inside.shell_lines(words) if " " in "".join(words[:1]).strip() else inside.run(words)
        has_commands |= bool(words)
    if not has_commands and (scripts := list(filter(TEST_COMMAND.search, texts_in(settings)))):
        command.shell_lines(scripts)
        return command
    if "julia" in name.lower():
        command.run(["julia", name])
    elif not has_commands and re.search(r"test(?!-(?:collector|summary))|docker-compose", name):
        command.trace.cannot_follow(command.where, f"the plugin {name} is defined elsewhere")
    return command


def _labels(step: Mapping[str, Any]) -> list[RunnerLabel]:
    agents = step.get("agents")
    parts = (
        [f"{key}={as_text(value)}" for key, value in agents.items()] if isinstance(agents, dict) else as_list(agents)
    )
    parts += [f"{key}={as_text(step[key])}" for key in _MODEL_KEYS if key in step]
    parts += [f"gpus={as_text(step[key])}" for key in _COUNT_KEYS if key in step]
    parts += [f"gpus={count}" for count in re.findall(r"'nvidia.com/gpu': '(\d+)'", str(step.get("plugins")))[:1]]
    where = place_of(agents) or place_of([step.get(key) for key in (*_MODEL_KEYS, *_COUNT_KEYS, "plugins")])
    return [RunnerLabel(", ".join(map(as_text, parts)), where, "buildkite")] if parts else []
