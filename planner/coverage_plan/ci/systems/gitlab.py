"""GitLab CI: includes, `extends`, `!reference`, matrices and child pipelines."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.labels import machine_of
from coverage_plan.ci.model import EVERYTHING, CiJob, RunnerLabel
from coverage_plan.ci.systems.gitlab_variables import VARIABLE, all_expanded, environment, expanded, inherited
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading, matrix_rows
from coverage_plan.ci.tools.listings import tests_meant
from coverage_plan.ci.tools.mentions import TEST_COMMAND, TEST_WORD
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command, Trace
from coverage_plan.ci.values import Choices, gap, has_gap, narrowed, shown
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import (
    TaggedList,
    UnreadableYaml,
    as_list,
    as_mapping,
    as_text,
    parse_yaml,
    place_of,
    read_yaml,
    rewritten,
    texts_in,
)

_NOT_JOBS = {"default", "include", "stages", "variables", "workflow", "image", "services", "cache", "spec"}
_SCRIPTS = ("before_script", "script", "after_script")
_MOST_FILLED_IN = 2_000_000  # characters
_INPUT = re.compile(r"\$\[\[ *inputs\.([\w-]+)[^]]*\]\]")
_OWN_COMPONENT = re.compile(r".*CI_PROJECT_PATH\}?/([\w-]+)@.*")
_FROM_THE_WEB_PAGE = re.compile(r"""\$CI_PIPELINE_SOURCE *== *["']web["'](?: *&&[^|]*)?""")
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
        self._has_schedules = any("schedule" in (reading.checkout.read(path) or "") for path in self.files)
        self._followed: dict[str, Command] = {}  # by job
        self._handed_on: dict[str, Choices] = {}  # in `dotenv` reports

    def _with_includes(self, own: dict[str, Any], depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for entry in as_list(own.get("include")) if depth <= MOST_DEPTH else ():
            given = entry if isinstance(entry, dict) else {"local": entry}
            if "generated" in given:
                merged = _merged(merged, self._with_includes(as_mapping(given["generated"]), depth + 1))
                continue
            pattern = VARIABLE.sub("*", as_text(given.get("local"))).lstrip("/").replace("**.", "**/*.")
            paths = self.reading.checkout.glob(pattern.removeprefix("./")) if pattern else []
            if own_part := _OWN_COMPONENT.fullmatch(as_text(given.get("component"))):
                names = (f"templates/{own_part[1]}.yml", f"templates/{own_part[1]}/template.yml")
                paths = sorted(self.reading.checkout.files.intersection(names))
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

        if len(str(inputs)) * (self.reading.checkout.read(path) or "").count("$[[") > _MOST_FILLED_IN:
            self.reading.cannot_follow(path, "its inputs are too long to follow")
            return {}

        def filled(text: str) -> Any:
            if (whole := _INPUT.fullmatch(text)) and isinstance(inputs.get(whole[1]), list):
                return inputs[whole[1]]
            return _INPUT.sub(lambda found: ", ".join(map(as_text, as_list(inputs.get(found[1], gap(found[1]))))), text)

        return as_mapping(rewritten(self.reading.document(path), filled) if inputs else self.reading.document(path))

    def follow(self, automatic: bool = True) -> None:
        defaults = {key: self.settings.get(key) for key in _SCRIPTS} | as_mapping(self.settings.get("default"))
        names = [name for name in self.settings if name not in _NOT_JOBS and not name.startswith(".")]
        jobs = {}
        for name in (name for name in names if isinstance(self.settings[name], dict)):
            follower = self.reading.follower()
            with follower.within_limits(place_of(name)):
                own = self._extended(name, follower, 0)
                jobs[name] = self._referenced(inherited(own, "default", defaults) | own, follower, 0)
            self.reading.unfollowed += follower.found.unfollowed
        # First those that hand on variables, and last those that may start what another has made.
        for name, job in sorted(jobs.items(), key=lambda each: ("trigger" in each[1], not _reports(each[1]))):
            follower = self.reading.follower()
            with follower.within_limits(place_of(name)):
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
            if as_text(value[0]) not in self.settings:
                return {"unseen": as_text(value[0])} if value[-1] == "script" else None
            found: Any = self._extended(as_text(value[0]), trace, 0)
            for key in value[1:]:
                found = as_mapping(found).get(as_text(key))
            return self._referenced(found, trace, depth + 1) if depth <= MOST_DEPTH else None
        if isinstance(value, dict):
            return {key: self._referenced(each, trace, depth) for key, each in value.items()}
        return [self._referenced(each, trace, depth) for each in value] if isinstance(value, list) else value

    def _job(self, name: str, job: dict[str, Any], row: dict[str, Any], automatic: bool) -> None:
        where, env = place_of(name), environment(self.settings, job, row, self._has_schedules) | dict(self.variables)
        # Those of a parent or a report overrule the job's own, but may not reach it.
        own = environment({}, {"variables": job.get("variables")}, row, has_schedules=False)
        for key, values in (*own.items(), *self._handed_on.items()):
            env[key] = narrowed((*env.get(key, ()), *values))
        env = all_expanded(env)
        if "trigger" in job:
            self._trigger(name, job["trigger"], env, automatic)
            return
        follower = self.reading.follower()
        tags = ", ".join(expanded(as_text(tag), env)[0] for tag in as_list(job.get("tags")))
        command = self._followed[name] = Command(follower, where, env=env)
        script = as_list([job.get("script"), [as_mapping(step).get("script") for step in as_list(job.get("run"))]])
        unseen = (
            [each["unseen"] for each in script if "unseen" in as_mapping(each)]
            if script
            else list(as_mapping(job.get("unseen")))
        )
        with follower.within_limits(where):
            for lines in (as_list([job.get("before_script"), script]), as_list(job.get("after_script"))):
                texts = [line for line in lines if isinstance(line, str)]
                windows_script(command, "\n".join(texts)) if "windows" in tags else command.shell_lines(texts)
            for text in (text for texts in env.values() for text in texts if unseen and TEST_COMMAND.search(text)):
                command.shell(text)
            for text in (text for report in _reports(job) for text in command.read(report)):
                for key, value in re.findall(r"(?m)^(\w+)=(.*)", text):
                    self._handed_on[key] = narrowed((*self._handed_on.get(key, ()), value))
        if bases := " or ".join(map(as_text, unseen)):
            may_test = TEST_WORD.search(f"{name} {bases} {job.get('stage')}")
            follower.cannot_follow(
                where, f"its script is in {bases}, which is not seen", EVERYTHING if may_test else ()
            )
        title = f"{name}: [{', '.join(map(as_text, row.values()))}]" if row else name
        found = CiJob(name=shown(title), where=where, label=None, automatic=automatic, result_names=(title,))
        label = ", ".join(filter(None, [tags or _runner_template(job), *_asked_of_slurm(env)]))
        labels = [RunnerLabel(label, place_of(job.get("tags"), where), "gitlab")] if label else []
        self.reading.jobs += follower.jobs(found, labels)

    def _trigger(self, name: str, trigger: Any, env: Mapping[str, Choices], automatic: bool) -> None:
        includes = as_mapping(trigger).get("include")
        if includes is None:
            self.reading.cannot_follow(place_of(name), f"{name} starts a pipeline in another project", ())
        elif name not in self.parents and len(self.parents) < 2:  # GitLab's own limit
            parts = [part for entry in as_list(includes) for part in self._generated(entry, env)]
            _Pipeline(self.reading, parts, env, (*self.parents, name)).follow(automatic)

    def _generated(self, entry: Any, env: Mapping[str, Choices]) -> list[Any]:
        """What to include in the place of an artifact: its text if that is known."""
        maker = self._followed.get(as_text(as_mapping(entry).get("job")))
        if not maker:
            return [entry]
        name, where = expanded(as_text(entry.get("artifact")), env)[0], place_of(entry)
        texts = maker.trace.workspace.written.get(in_workspace(name), ())
        with suppress(UnreadableYaml):
            files = [as_list(parse_yaml(text, where.partition(":")[0]))[-1:] for text in texts if not has_gap(text)]
            if len(files) == 1 == len(texts) and as_mapping(next(iter(files[0]), None)):
                return [{"generated": files[0][0]}]
        if (listed := tests_meant(maker, "")) and "" not in listed:
            self.reading.cannot_follow(where, f"{name} is made when the job runs", (*EVERYTHING, *listed), name)
            return []
        return [entry]


def _reports(job: Mapping[str, Any]) -> list[str]:
    return texts_in(as_mapping(as_mapping(job.get("artifacts")).get("reports")).get("dotenv"))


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


def _is_automatic(job: Mapping[str, Any]) -> bool:
    rules = [as_mapping(rule) for rule in as_list(job.get("rules"))] or [{}]
    return job.get("only") != ["web"] and any(
        rule.get("when", job.get("when")) not in ("manual", "never")
        and not _FROM_THE_WEB_PAGE.fullmatch(as_text(rule.get("if")))
        for rule in rules
    )
