"""Azure Pipelines: templates and their parameters, variables, matrices and steps."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from coverage_plan.ci.model import EVERYTHING, CiJob, RunnerLabel
from coverage_plan.ci.systems.expressions import Context, Open, as_choices, evaluate, resolved, truth
from coverage_plan.ci.systems.github_actions import scripts_among
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading
from coverage_plan.ci.tools.mentions import TEST_COMMAND, TEST_WORD
from coverage_plan.ci.tools.options import split_words
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command, Trace
from coverage_plan.ci.values import Choices, either, gap, narrowed, shown, ways, with_values
from coverage_plan.ci.workspace import WORKSPACE, in_workspace
from coverage_plan.ci.yaml_files import Located, as_list, as_mapping, as_text, place_of, texts_in

# Near the top, since deeper ones belong to other projects that were copied in.
_USUAL_PLACE = re.compile(r"(?i)^(?:[^/]+/){0,2}(?:[^/]*azure|\.(?:az|ado|pipelines|vsts|devops))")
_STARTS_A_PIPELINE = re.compile(r"(?m)^(?:trigger|pr|schedules|pool|extends):")
_HOLDS_WORK = re.compile(r"(?m)^(?:stages|jobs|steps|extends):")
_DIRECTIVE = re.compile(r"\$\{\{\s*(if|elseif|else|each|insert)\b(.*)\}\}", re.DOTALL)
_FOLDERS = ("Build.SourcesDirectory", "System.DefaultWorkingDirectory", "Build.Repository.LocalPath")
_SHELLS = ("bash", "script", "pwsh", "powershell")
_PLAIN_PARAMETER = re.compile(r"\$\{\{ *parameters\.(\w+) *\}\}")
_LISTS = ("stages", "jobs", "steps", "variables")


def read(reading: CiReading) -> None:
    """Which file is a pipeline is set on the service: it is any that looks like one and that no other includes."""
    checkout = reading.checkout
    paths = [path for path in checkout.named(r".*\.ya?ml") if _USUAL_PLACE.search(path) and path not in reading.files]
    texts = {path: text for path in paths if _HOLDS_WORK.search(text := checkout.read(path) or "")}
    for path in sorted(texts, key=lambda path: not _STARTS_A_PIPELINE.search(texts[path])):
        if path not in reading.files and (_STARTS_A_PIPELINE.search(texts[path]) or "parameters:" not in texts[path]):
            follower = reading.follower()
            with follower.within_limits(path):
                pipeline = _Templates(reading, follower).file(path, {}, 0)
                by_hand = pipeline.get("trigger") == pipeline.get("pr") == "none" and not pipeline.keys() & {
                    "schedules",
                    "resources",
                }
                _level(
                    reading,
                    pipeline,
                    {"name": posixpath.splitext(posixpath.basename(path))[0], "variables": {}},
                    not by_hand,
                )
            reading.unfollowed += follower.found.unfollowed


class _Templates:
    """Writes out a pipeline as the service does before it runs. A condition that is not known takes both ways."""

    def __init__(self, reading: CiReading, trace: Trace) -> None:
        self.reading, self.trace = reading, trace

    def file(self, path: str, given: Mapping[str, Any], depth: int) -> dict[str, Any]:
        document = self.reading.document(path)
        declared = document.get("parameters")
        if isinstance(declared, list):
            declared = {as_text(each.get("name")): each.get("default") for each in map(as_mapping, declared)}
        variables = Open({k: v for k, v in _variables(document.get("variables")).items() if "${{" not in as_text(v)})
        context = {"parameters": as_mapping(declared) | dict(given), "variables": variables}
        body = as_mapping(self._value({k: v for k, v in document.items() if k != "parameters"}, context, depth))
        return body | self._template(as_mapping(body["extends"]), depth) if "extends" in body else body

    def _template(self, reference: Mapping[str, Any], depth: int) -> dict[str, Any]:
        name, _, repository = as_text(reference.get("template")).partition("@")
        where, parameters = place_of(reference), as_mapping(reference.get("parameters"))
        beside = posixpath.join(posixpath.dirname(where.partition(":")[0]), name)
        path = posixpath.normpath(name.lstrip("/") if name.startswith("/") or repository else beside)
        if repository in ("", "self") and path in self.reading.checkout.files and depth <= MOST_DEPTH:
            return self.file(path, parameters, depth + 1)
        may_test = TEST_WORD.search(name)
        self.trace.cannot_follow(where, f"the template {name} is not seen", EVERYTHING if may_test else ())
        # It usually runs what it is given.
        steps = [{"bash": script} for _, script in scripts_among(parameters, {}) if TEST_COMMAND.search(script)]
        given = {key: parameters[key] for key in _LISTS if key in parameters}
        return given or ({"steps": [{"job": name, "steps": steps}]} if steps else {})

    def _value(self, value: Any, context: Context, depth: int) -> Any:
        self.trace.spend()
        if isinstance(value, dict):
            if value.keys() & {"job", "stage"} and "variables" in value:
                own = _variables(self._value(value["variables"], context, depth))
                context = {**context, "variables": Open(context["variables"] | own)}
            merged: dict[str, Any] = {}
            for part in self._entries(list(value.items()), context, depth):
                for key, inner in as_mapping(part).items():
                    merged[key] = either([merged[key], inner]) if key in merged and isinstance(inner, str) else inner
            return merged
        if not isinstance(value, list):
            found = resolved(value, context)
            if isinstance(value, str) and not _PLAIN_PARAMETER.fullmatch(value):
                # A boolean is written as `True`, unless its parameter is declared to be a text.
                spelt = _PLAIN_PARAMETER.sub(partial(_capitalised, context["parameters"]), value)
                found = either([found, resolved(spelt, context)]) if spelt != value and " " in value else found
            return (
                Located.at(found, value.path, value.line)
                if isinstance(value, Located) and type(found) is str
                else found
            )
        pairs = [p for item in value for p in (item.items() if _is_directive(item) else [(None, item)])]
        items = []
        for item in as_list(self._entries(pairs, context, depth)):
            inner = self._template(item, depth) if "template" in as_mapping(item) else None
            items += [item] if inner is None else as_list(next((inner[key] for key in _LISTS if key in inner), None))
        return items

    def _entries(self, pairs: list[tuple[Any, Any]], context: Context, depth: int) -> list[Any]:
        """The parts of a mapping, or of a list, whose plain items have no key."""
        parts, is_settled = [], False
        for key, value in pairs:
            directive = _DIRECTIVE.fullmatch(key or "")
            if not directive:
                inner = self._value(value, context, depth)
                parts.append(
                    inner if key is None else {as_choices(resolved(key, context))[0] if "${{" in key else key: inner}
                )
            elif directive[1] == "each":
                name, _, source = directive[2].strip().partition(" in ")
                found = evaluate(source, context)
                items = (
                    [{"key": k, "value": v} for k, v in found.items()] if isinstance(found, dict) else as_list(found)
                )
                parts += [self._value(value, {**context, name.strip(): item}, depth) for item in items]
            else:
                is_settled &= directive[1] in ("elseif", "else")
                holds = (
                    False if is_settled else truth(evaluate(directive[2], context)) if directive[2].strip() else True
                )
                parts += [] if holds is False else [self._value(value, context, depth)]
                is_settled |= bool(holds)
        return parts


def _capitalised(parameters: Mapping[str, Any], found: re.Match[str]) -> str:
    return str(parameters[found[1]]) if isinstance(parameters.get(found[1]), bool) else found[0]


def _is_directive(item: Any) -> bool:
    return isinstance(item, dict) and bool(item) and all(map(_DIRECTIVE.fullmatch, item))


def _variables(given: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for each in map(as_mapping, as_list(given)):
        own = {as_text(each["name"]): each.get("value")} if each.keys() >= {"name", "value"} else each
        # A name comes twice where a condition was taken both ways.
        found |= {name: either([found.get(name, value), value]) for name, value in own.items()}
    return found


def _level(reading: CiReading, level: Mapping[str, Any], outer: Mapping[str, Any], automatic: bool) -> None:
    """A pipeline, a stage or a job."""
    title = as_text(level.get("job") or level.get("deployment") or level.get("stage"))
    own = {"name": " / ".join(filter(None, (outer["name"], title))), "pool": level.get("pool", outer.get("pool"))}
    own["variables"] = outer["variables"] | _variables(level.get("variables"))
    if level.get("condition") is False:
        return
    strategy = as_mapping(level.get("strategy"))
    for inner in as_list([level.get("stages"), level.get("jobs"), list(as_mapping(strategy.get("runOnce")).values())]):
        _level(reading, as_mapping(inner), own, automatic)
    matrix = strategy.get("matrix")
    if isinstance(matrix, str):  # it is made by an earlier job, and may set any variable
        own["variables"] = {name: either([value, gap(name)]) for name, value in own["variables"].items()}
    for name, row in (as_mapping(matrix) or {"": {}}).items() if "steps" in level else ():
        if reading.has_room(place_of(level)):
            variables = own["variables"] | as_mapping(row)
            _job(reading, {**level, **own, "name": f"{own['name']} {name}".strip(), "variables": variables}, automatic)


def _job(reading: CiReading, job: Mapping[str, Any], automatic: bool) -> None:
    follower, where = reading.follower(), place_of(job.get("job") or job["steps"])
    variables = {name.lower(): value for name, value in (dict.fromkeys(_FOLDERS, WORKSPACE) | job["variables"]).items()}

    def value(name: str) -> Choices:
        """`$(name)` is a variable if there is one, and otherwise the shell's own."""
        if name.lower() not in variables:
            return (f"$({name})" if name in ("pwd", "nproc", "ls") else gap(name),)
        given = variables[name.lower()]
        texts = (*as_choices(given), *([str(given)] if isinstance(given, bool) else []))
        return tuple(gap(name) if text.startswith("$[") else text[:2000] for text in texts)

    def filled(given: Any) -> Choices:
        texts = as_choices(given)
        for _ in range(3):
            pieces = (re.split(r"\$\(([\w.-]+)\)", text, maxsplit=200) for text in texts)
            texts = narrowed(text for each in pieces for text in with_values(each, value))
        return texts

    pools = [text for pool in _pools(job["pool"]) for text in filled(", ".join(texts_in(pool)))]
    if re.search(r"--gpus", str(job.get("container"))):
        follower.found.gpu_hint = "nvidia"
    with follower.within_limits(where):
        for step in _steps(job["steps"]):
            follower.spend(len(variables) // 10)
            env = {re.sub(r"\W", "_", name).upper(): filled(f"$({name})") for name in variables}
            command = Command(follower, place_of(step, where), env=env)
            printed = _step(command, step, filled, is_windows="windows" in " ".join(pools).lower())
            for name, text in re.findall(r"##vso\[task.setvariable variable=([\w.]+)[^]]*\](.*)", printed):
                variables[name.lower()] = either([variables.get(name.lower(), text), text])
    found = CiJob(
        name=shown(job["name"]),
        where=where,
        label=None,
        automatic=automatic,
        result_names=(job["name"].rpartition(" / ")[2],),
    )
    reading.jobs += follower.jobs(
        found, [RunnerLabel(text, place_of(job["pool"], where), "azure") for text in pools if text]
    )


def _pools(pool: Any) -> list[Any]:
    if isinstance(pool, dict):
        return [[name, pool.get("vmImage"), pool.get("demands")] for name in ways(pool.get("name"))]
    return list(ways(pool))


def _steps(given: Any) -> list[dict[str, Any]]:
    """A template from elsewhere gives a job, even where it stands for steps."""
    steps = map(as_mapping, as_list([as_mapping(each).get("steps", each) for each in as_list(given)]))
    return [step for step in steps if step.get("enabled") is not False and step.get("condition") is not False]


def _step(command: Command, step: Mapping[str, Any], filled: Callable[[Any], Choices], is_windows: bool) -> str:
    """Returns what it prints."""
    inputs = {key.lower(): value for key, value in as_mapping(step.get("inputs")).items()}
    env = {name: filled(value) for name, value in as_mapping(step.get("env")).items()}
    kind = next((key for key in _SHELLS if key in step), as_text(step.get("task")).partition("@")[0].lower())
    if as_text(step.get("checkout", "self")) not in ("self", "none"):
        folder = posixpath.basename(as_text(step.get("path") or step["checkout"])).partition("@")[0]
        command.trace.workspace.add_other_repository(in_workspace(folder))
    script = step.get(kind) or next(filter(None, map(inputs.get, ("script", "inlinescript", "commands", "inline"))), "")
    command, outputs = replace(command, where=place_of(script, command.where), env={**command.env, **env}), []
    path = inputs.get("filepath") or inputs.get("scriptpath") or inputs.get("filename")
    program = [kind, as_text(inputs.get("command"))] if kind == "docker" else filled(path)[:1] if path else None
    for inside in map(command.moved_to, filled(step.get("workingDirectory") or inputs.get("workingdirectory") or ".")):
        for text in filled(inputs.get("arguments") if program else script):
            if program:
                outputs.append(inside.run([*program, *split_words(text)]))
            elif kind == "pythonscript":
                outputs.append(replace(inside, stdin=text).run(["python"]))
            elif kind in ("pwsh", "powershell") or (is_windows and kind != "bash"):
                outputs.append(windows_script(inside, text))
            else:
                outputs.append(inside.shell(text))
    return "".join(text for output in outputs for text in output.text)
