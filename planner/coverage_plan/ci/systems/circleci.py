"""CircleCI: the jobs that its workflows name, with their parameters and the commands that the file defines."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from coverage_plan.ci.model import CiJob, RunnerLabel
from coverage_plan.ci.systems.github_actions import follow_inputs
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading, matrix_rows
from coverage_plan.ci.tools.mentions import without_comments
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import gap, has_gap
from coverage_plan.ci.workspace import absolute
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, place_of, rewritten

PATH = ".circleci/config.yml"

_PARAMETER = re.compile(r"<< *([\w.-]+) *>>")
_CONTINUATION = re.compile(r"""(?:config-path|configuration_path): *["']?(?:\./)?([^\s"']+)""")
_SECTION = re.compile(r"(?s)<< *([#^]) *([\w.-]+) *>>(.{0,3000}?)<< */ *\2 *>>")
_LOOSE_TAG = re.compile(r"<< *[#^/][\w. -]+>>")  # of a longer section, whose text is kept
_BASH_ENV = "/runner/bash_env"


def read(reading: CiReading) -> None:
    if PATH not in reading.checkout.files:
        return
    paths = [PATH]
    if reading.document(PATH).get("setup"):
        paths += _CONTINUATION.findall(without_comments(reading.checkout.read(PATH) or ""))
        if len(paths) == 1 or not reading.checkout.files.issuperset(paths):
            reading.cannot_follow(PATH, "the pipeline is made when the job runs")
    for path in sorted(reading.checkout.files.intersection(paths)):
        _pipeline(reading, path)


def _pipeline(reading: CiReading, path: str) -> None:
    config = _with_own_orbs(reading.document(path))
    workflows = [each for each in as_mapping(config.get("workflows")).values() if isinstance(each, dict)]
    entries = [entry for each in workflows for entry in as_list(each.get("jobs"))]
    for name, given in _named(entries or list(as_mapping(config.get("jobs")))):
        axes = as_mapping(as_mapping(as_mapping(given).get("matrix")).get("parameters"))
        for row in matrix_rows({key: as_list(values) for key, values in axes.items()}):
            if reading.has_room(path):
                _job(reading, config, name, as_mapping(given) | row)


def _with_own_orbs(config: dict[str, Any]) -> dict[str, Any]:
    """What an orb in the file itself defines is known inside it by the short name, and outside by the long one."""
    found = dict(config)
    for orb, parts in as_mapping(config.get("orbs")).items():
        for kind in ("jobs", "commands", "executors"):
            own = as_mapping(as_mapping(parts).get(kind))
            found[kind] = own | {f"{orb}/{name}": each for name, each in own.items()} | as_mapping(found.get(kind))
    return found


def _named(entries: Any) -> Iterator[tuple[str, Any]]:
    """Each entry is a name, alone or with its settings."""
    for entry in as_list(entries):
        yield from entry.items() if isinstance(entry, dict) else [(as_text(entry), {})]


def _filled_in(definition: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    declared = as_mapping(as_mapping(definition).get("parameters"))
    values = {name: as_mapping(each).get("default") for name, each in declared.items()} | dict(given)

    def known(name: str) -> Any:
        found = values.get(name.removeprefix("parameters."))
        return gap(name.rpartition(".")[2]) if found is None else found

    def section(found: re.Match[str]) -> str:
        """Under an unknown condition, a command is kept, but not an option that may leave tests out."""
        if has_gap(as_text(test := known(found[2]))):
            return f" {test if found[3].lstrip()[:1] == '-' else found[3]} "
        return _SECTION.sub(section, found[3]) if bool(test) == (found[1] == "#") else ""

    def filled(text: str) -> Any:
        if (whole := _PARAMETER.fullmatch(text)) and not isinstance(known(whole[1]), str):
            return known(whole[1])  # steps, an executor or a boolean
        text = _PARAMETER.sub(lambda found: as_text(known(found[1])), _LOOSE_TAG.sub("", _SECTION.sub(section, text)))
        return text.replace("\\<<", "<<")

    return as_mapping(rewritten(definition, filled))


def _cost(definition: Any, given: Mapping[str, Any]) -> int:
    """Each use of a parameter may repeat a list of steps."""
    return str(definition).count("<<") * len(str([given, as_mapping(definition).get("parameters")])) // 2000


def _job(reading: CiReading, config: Mapping[str, Any], name: str, given: dict[str, Any]) -> None:
    follower, where = reading.follower(), place_of(name, PATH)
    job = _filled_in(as_mapping(config.get("jobs")).get(name), given)
    given_executor = job.get("executor")
    key = as_text(as_mapping(given_executor).get("name", given_executor))
    executor = _filled_in(as_mapping(config.get("executors")).get(key), as_mapping(given_executor))
    command = Command(follower, where, env={"BASH_ENV": (_BASH_ENV,)})
    own, job = job, executor | job
    with follower.within_limits(where):
        follower.spend(_cost(as_mapping(config.get("jobs")).get(name), given))
        for settings in (*as_list(job.get("docker"))[:1], executor, own):
            command = _with_environment(command, as_mapping(settings))
        if not any(
            as_mapping(settings).get("path") for step, settings in _named(job.get("steps")) if step == "checkout"
        ):
            follower.workspace.mounts[absolute("/", as_text(job.get("working_directory")) or "~/project")] = ""
        _steps(command, config, job.get("steps") if job else [{name: given}], 0)
        _steps(command, config, [given.get("pre-steps"), given.get("post-steps")], 0)
    size = as_text(job.get("resource_class") or as_mapping(job.get("machine")).get("resource_class"))
    labels = [RunnerLabel(size, place_of(size, where), "circleci")] if size else []
    reading.jobs += follower.jobs(CiJob(name=str(name), where=where, label=None, automatic=True), labels)


def _with_environment(command: Command, settings: Mapping[str, Any]) -> Command:
    parts = map(as_mapping, as_list(settings.get("environment")))
    return command.with_env({name: as_text(value) for part in parts for name, value in part.items()})


def _steps(command: Command, config: Mapping[str, Any], steps: Any, depth: int) -> None:
    commands = as_mapping(config.get("commands"))
    for name, value in _named(steps) if depth < MOST_DEPTH else ():
        command.trace.spend(5)
        settings = as_mapping(value)
        if name in ("run", "deploy"):
            script = settings.get("command") if settings else value
            inside = _with_environment(command, settings).moved_to(as_text(settings.get("working_directory")) or ".")
            inside.shell_lines([f"source {_BASH_ENV}" * (_BASH_ENV in command.trace.workspace.written), script])
        elif name in ("when", "unless") and settings.get("condition") is (name == "unless"):
            continue
        elif name in commands:
            command.trace.spend(_cost(commands[name], settings))
            _steps(command, config, _filled_in(commands[name], settings).get("steps"), depth + 1)
        elif "/" in name:  # an orb's
            follow_inputs(replace(command, where=place_of(name, command.where)), name, settings, {}, name)
        # `when`, `unless`, and steps that are handed to a command
        _steps(command, config, value if name == "steps" else settings.get("steps"), depth + 1)
