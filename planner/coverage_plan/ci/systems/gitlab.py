"""GitLab CI: includes, `extends`, `!reference`, matrices and child pipelines."""

import re
from collections.abc import Mapping
from typing import Any

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.labels import machine_of
from coverage_plan.ci.model import EVERYTHING, CiJob, RunnerLabel
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading, matrix_rows
from coverage_plan.ci.tools.mentions import TEST_WORD
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command, Trace
from coverage_plan.ci.values import Choices, gap, narrowed, shown
from coverage_plan.ci.workspace import WORKSPACE
from coverage_plan.ci.yaml_files import (
    TaggedList,
    UnreadableYaml,
    as_list,
    as_mapping,
    as_text,
    place_of,
    read_yaml,
    rewritten,
)

_NOT_JOBS = {"default", "include", "stages", "variables", "workflow", "image", "services", "cache", "spec"}
_SCRIPTS = ("before_script", "script", "after_script")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_FOR_CI = re.compile(r"(?i)(?<![a-z])ci(?![a-z])|gitlab|cscs|pipeline")
_ONLY_SHOWN = re.compile(r"(?i)example|template|docs?/|third.?party")
_SLURM_COUNTS = ("SLURM_GPUS_PER_NODE", "SLURM_GPUS")
_SLURM_OPTION = re.compile(r"--(?:gres[= ]gpu:|gpus(?:-per-node)?[= ])(?:([\w-]+):)?(\d+)\b")


def read(reading: CiReading) -> None:
    """The project's settings may name any file as the first, so each with the usual name is taken unless included."""
    for path in sorted(reading.checkout.named(r"\.?gitlab-ci\.ya?ml"), key=lambda path: path.count("/")):
        if path not in reading.files and (path.count("/") < 2 or path.startswith(".")):
            _Pipeline(reading, [path], {}, ()).follow()
    # Services such as CSCS's start files of any name, on events that are set there.
    others = [path for path in reading.checkout.named(r".*\.ya?ml") if path not in reading.files]
    pipelines = {path: _Pipeline(reading, [path], {}, ()) for path in others if _is_pipeline(reading.checkout, path)}
    parts = {part for path, each in pipelines.items() for part in each.files - {path}}
    for path in sorted(pipelines.keys() - parts):
        pipelines[path].follow()


def _is_pipeline(checkout: Checkout, path: str) -> bool:
    if path.count("/") > 2 or not _FOR_CI.search(path) or _ONLY_SHOWN.search(path):
        return False
    try:
        is_first = re.search(r"(?m)^(?:stages|include):", checkout.read(path) or "")
        settings = as_mapping(read_yaml(checkout, path)[-1]) if is_first else {}
    except (UnreadableYaml, IndexError):
        return False
    return any(as_mapping(each).keys() & {"script", "extends", "trigger"} for each in settings.values())


class _Pipeline:
    def __init__(
        self, reading: CiReading, includes: Any, variables: Mapping[str, Choices], parents: tuple[str, ...]
    ) -> None:
        self.reading, self.variables, self.parents = reading, variables, parents
        self.files: set[str] = set()
        self._included: set[str] = set()
        self.settings = self._with_includes({"include": includes}, 0)

    def _with_includes(self, own: dict[str, Any], depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for entry in as_list(own.get("include")) if depth <= MOST_DEPTH else ():
            given = entry if isinstance(entry, dict) else {"local": entry}
            pattern = _VARIABLE.sub("*", as_text(given.get("local"))).lstrip("/").replace("**.", "**/*.")
            paths = self.reading.checkout.glob(pattern.removeprefix("./")) if pattern else []
            if not paths:
                name = " ".join(as_text(v) for k, v in given.items() if k != "inputs" and isinstance(v, str))
                may_test = "artifact" in given or TEST_WORD.search(name)
                self.reading.cannot_follow(
                    place_of(given), f"it includes {name}, which is not seen", EVERYTHING if may_test else ()
                )
            for path in paths:
                if (key := f"{path} {given.get('inputs')}") not in self._included and self.reading.has_room(path):
                    self._included.add(key)
                    self.files.add(path)
                    merged = _merged(
                        merged, self._with_includes(self._file(path, as_mapping(given.get("inputs"))), depth + 1)
                    )
        return _merged(merged, own)

    def _file(self, path: str, given: dict[str, Any]) -> dict[str, Any]:
        header = as_mapping(next(iter(self.reading.documents(path)), None))
        declared = as_mapping(as_mapping(header.get("spec")).get("inputs"))
        inputs = {name: as_mapping(each).get("default", gap(name)) for name, each in declared.items()} | given

        def filled(text: str) -> str:
            value = lambda found: ", ".join(map(as_text, as_list(inputs.get(found[1], gap(found[1])))))  # noqa: E731
            return re.sub(r"\$\[\[ *inputs\.([\w-]+)[^]]*\]\]", value, text)

        return as_mapping(rewritten(self.reading.document(path), filled) if inputs else self.reading.document(path))

    def follow(self, automatic: bool = True) -> None:
        defaults = {key: self.settings.get(key) for key in _SCRIPTS} | as_mapping(self.settings.get("default"))
        for name in self.settings:
            if name in _NOT_JOBS or name.startswith(".") or not isinstance(self.settings[name], dict):
                continue
            follower = self.reading.follower()
            with follower.within_limits(place_of(name)):
                job = self._referenced(defaults | self._extended(name, follower, 0), follower, 0)
                entries = as_list(as_mapping(job.get("parallel")).get("matrix"))
                rows = [
                    row for each in entries for row in matrix_rows({k: as_list(v) for k, v in as_mapping(each).items()})
                ]
                for row in (row for row in rows or [{}] if self.reading.has_room(place_of(name))):
                    self._job(name, job, row, automatic and _is_automatic(job))
            self.reading.unfollowed += follower.found.unfollowed

    def _extended(self, name: str, trace: Trace, depth: int) -> dict[str, Any]:
        trace.spend(10)
        own, merged = as_mapping(self.settings.get(name)), dict[str, Any]()
        for base in map(as_text, as_list(own.get("extends"))) if depth <= MOST_DEPTH else ():
            merged = _merged(
                merged, self._extended(base, trace, depth + 1) if base in self.settings else {"unseen": {base: None}}
            )
        return _merged(merged, own)

    def _referenced(self, value: Any, trace: Trace, depth: int) -> Any:
        trace.spend()
        if isinstance(value, TaggedList) and value:
            found: Any = self._extended(as_text(value[0]), trace, 0)
            for key in value[1:]:
                found = as_mapping(found).get(as_text(key))
            return self._referenced(found, trace, depth + 1) if depth <= MOST_DEPTH else None
        if isinstance(value, dict):
            return {key: self._referenced(each, trace, depth) for key, each in value.items()}
        return [self._referenced(each, trace, depth) for each in value] if isinstance(value, list) else value

    def _job(self, name: str, job: dict[str, Any], row: dict[str, Any], automatic: bool) -> None:
        where, env = place_of(name), self._environment(job, row)
        if "trigger" in job:
            self._trigger(name, job["trigger"], env, automatic)
            return
        follower = self.reading.follower()
        tags = ", ".join(_expanded(as_text(tag), env) for tag in as_list(job.get("tags")))
        command, lines = Command(follower, where, env=env), [line for key in _SCRIPTS for line in as_list(job.get(key))]
        with follower.within_limits(where):
            windows_script(command, "\n".join(map(as_text, lines))) if "windows" in tags else command.shell_lines(lines)
        if (unseen := " or ".join(as_mapping(job.get("unseen")))) and not job.get("script"):
            may_test = TEST_WORD.search(f"{name} {unseen} {job.get('stage')}")
            follower.cannot_follow(
                where, f"its script is in {unseen}, which is not seen", EVERYTHING if may_test else ()
            )
        title = f"{name}: [{', '.join(map(as_text, row.values()))}]" if row else name
        found = CiJob(name=shown(title), where=where, label=None, automatic=automatic, result_names=(title,))
        label = ", ".join(filter(None, [tags or _runner_template(job), *_asked_of_slurm(env)]))
        labels = [RunnerLabel(label, place_of(job.get("tags"), where), "gitlab")] if label else []
        self.reading.jobs += follower.jobs(found, labels)

    def _environment(self, job: Mapping[str, Any], row: Mapping[str, Any]) -> dict[str, Choices]:
        def read(variables: Any) -> dict[str, Choices]:
            return {
                k: (as_text(v.get("value") if isinstance(v, dict) else v),) for k, v in as_mapping(variables).items()
            }

        env = {"CI_PROJECT_DIR": (WORKSPACE,), **read(self.settings.get("variables")), **self.variables}
        env |= read(job.get("variables")) | read(row)
        for rule in as_list([as_mapping(self.settings.get("workflow")).get("rules"), job.get("rules")]):
            for name, value in read(as_mapping(rule).get("variables")).items():
                env[name] = narrowed((*env.get(name, ()), *value))
        return {name: narrowed(_expanded(text, env) for text in texts) for name, texts in env.items()}

    def _trigger(self, name: str, trigger: Any, env: Mapping[str, Choices], automatic: bool) -> None:
        includes = as_mapping(trigger).get("include")
        if includes is None:
            self.reading.cannot_follow(place_of(name), f"{name} starts a pipeline in another project", ())
        elif name not in self.parents and len(self.parents) < 2:  # GitLab's own limit
            _Pipeline(self.reading, includes, env, (*self.parents, name)).follow(automatic)


def _runner_template(job: Mapping[str, Any]) -> str:
    """A site's templates set the tags, and are named for its machines."""
    return next((name.lstrip(".") for name in as_mapping(job.get("unseen")) if machine_of(name).model), "")


def _asked_of_slurm(env: Mapping[str, Choices]) -> list[str]:
    """The GPUs that a runner in front of a cluster is told to reserve."""
    known = {name: texts[0] for name, texts in env.items() if len(texts) == 1}
    options = [f"--gpus={known[name]}" for name in _SLURM_COUNTS if name in known]
    options += [text for name, text in known.items() if re.search(r"SCHEDULER|SLURM", name)]
    found = _SLURM_OPTION.search(" ".join(options))
    return [found[1], f"gpus={found[2]}"] if found and int(found[2]) else []


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in base.keys() & own.keys() if isinstance(base[key], dict) and isinstance(own[key], dict)}
    return base | own | {key: _merged(base[key], own[key]) for key in both}


def _expanded(text: str, env: Mapping[str, Choices]) -> str:
    for _ in range(3):
        text = narrowed(
            [_VARIABLE.sub(lambda found: env.get(found[1] or found[2], (found[0],))[0][:2000], text[:5000])]
        )[0]
    return _VARIABLE.sub(lambda found: gap(found[1] or found[2]), text)


def _is_automatic(job: Mapping[str, Any]) -> bool:
    rules = [as_mapping(rule) for rule in as_list(job.get("rules"))] or [{}]
    return any(rule.get("when", job.get("when")) not in ("manual", "never") for rule in rules)
