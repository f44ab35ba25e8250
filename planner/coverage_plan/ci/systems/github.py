"""GitHub Actions: the workflows, what starts them, their jobs, and the local workflows that those call."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coverage_plan.ci.follow import Follower
from coverage_plan.ci.model import CiJob, RunnerLabel
from coverage_plan.ci.systems.expressions import Context, Open, as_choices, condition, interpolated, resolved
from coverage_plan.ci.systems.github_labels import texts_behind, worked_out
from coverage_plan.ci.systems.github_matrix import rows_of
from coverage_plan.ci.systems.github_steps import Steps, follow_inputs
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading
from coverage_plan.ci.tools.listings import note_job_outputs
from coverage_plan.ci.tools.mentions import without_comments
from coverage_plan.ci.trace import Command, Listings
from coverage_plan.ci.values import combinations, either, gap, shown, ways, without_gaps
from coverage_plan.ci.workspace import WORKSPACE
from coverage_plan.ci.yaml_files import Located, as_list, as_mapping, as_text, place_of, texts_in

FOLDER = ".github/workflows"

_BY_HAND = {"workflow_dispatch", "issue_comment", "issues", "pull_request_review_comment"}
_DISPATCHES = re.compile(r"workflow(?:_id|_file_name)?\W*:|gh workflow|/dispatches|dispatch[\w-]*\.(?:py|sh)\b")
_FIELD = re.compile(r"""(?:-[fF]|field)[ =]+["']?(?:inputs\[)?([\w-]+)\]?=["']?([\w.:/-]+)(?![\w.:/$-])""")
_RUNNER_INPUT = re.compile(r"(?i)runner|runs.?on|node.?type|machine|instance")


def read(reading: CiReading) -> None:
    paths = [path for path in reading.checkout.children(FOLDER) if path.endswith((".yml", ".yaml"))]
    triggers = {path: _triggers(reading.document(path)) for path in paths}
    automatic = {path: _automatic_events(each) for path, each in triggers.items()}
    # A workflow that an automatic one names may be dispatched by it.
    rows = [
        row
        for path in paths
        if automatic[path]
        for row in without_comments(reading.checkout.read(path) or "").replace("\\\n", " ").split("\n")
    ]
    dispatching = [row for row in rows if _DISPATCHES.search(row)]
    reading.dormant.update(paths)
    for path in paths:
        workflow, events = reading.document(path), automatic[path]
        followed = _WorkflowRun(reading, path, _context(events, {}), True).follow() if events else set()
        by_hand = [event for event in triggers[path] if event not in (*events, "workflow_call")]
        if by_hand:
            inputs = _declared_inputs(workflow, "workflow_dispatch")
            requests = [row for row in dispatching if posixpath.basename(path) in row]
            is_dispatched, given = bool(requests), _FIELD.findall(" ".join(requests))
            if is_dispatched:
                inputs = {
                    name: either([value, *(text for key, text in given if key == name), gap(name)])
                    for name, value in inputs.items()
                }
            _WorkflowRun(reading, path, _context(by_hand, inputs), is_dispatched).follow(
                but=set() if is_dispatched else followed
            )


def _triggers(workflow: Mapping[str, Any]) -> dict[str, Any]:
    on = workflow.get("on")
    return on if isinstance(on, dict) else dict.fromkeys(map(as_text, as_list(on)))


def _automatic_events(triggers: Mapping[str, Any]) -> list[str]:
    """PyTorch's `ciflow/` tags are pushed by a person who wants that run."""
    push = as_mapping(triggers.get("push"))
    on_request = set(push) == {"tags"} and all(tag.startswith("ciflow/") for tag in texts_in(push))
    return [
        event
        for event in triggers
        if event not in (*_BY_HAND, "workflow_call") and not (event == "push" and on_request)
    ]


def _declared_inputs(workflow: Mapping[str, Any], event: str) -> dict[str, Any]:
    declared = as_mapping(as_mapping(_triggers(workflow).get(event)).get("inputs"))
    by_hand = {name: gap(name) for name in declared} if event == "workflow_dispatch" else {}
    return by_hand | {name: each["default"] for name, each in declared.items() if "default" in as_mapping(each)}


def _context(events: list[str], inputs: Mapping[str, Any]) -> Context:
    github = Open(event_name=either(events), workspace=WORKSPACE, event=Open(inputs=inputs))
    return {"github": github, "inputs": inputs, "env": Open(), "matrix": {}}


@dataclass
class _WorkflowRun:
    """One run of a workflow."""

    reading: CiReading
    path: str
    context: Context
    automatic: bool
    callers: tuple[str, ...] = ()
    title: str = ""  # of the job that calls it
    texts_of_callers: Sequence[str] = ()  # of the jobs that come before the one that calls it
    listings_of_callers: Listings = field(default_factory=dict)
    listings: dict[str, Listings] = field(default_factory=dict)  # by job, with those of the jobs before it
    outputs: Open = field(default_factory=Open)  # by job
    texts: dict[str, list[str]] = field(default_factory=dict)  # by job: its settings, and the files that it read

    def follow(self, but: set[str] | None = None) -> set[str]:
        """Returns the jobs that may run."""
        workflow = self.reading.document(self.path)
        jobs = {name: as_mapping(job) for name, job in as_mapping(workflow.get("jobs")).items()}
        env = Open(as_mapping(resolved(workflow.get("env"), self.context)))
        followed = set()
        if self.automatic:
            self.reading.dormant.discard(self.path)
        for name in _in_order(jobs):
            job, context = jobs[name], {**self.context, "env": env, "needs": self.outputs}
            if name in (but or ()) or condition(job.get("if"), context) is False:
                continue
            followed.add(name)
            strategy = resolved(job.get("strategy"), context)
            rows = rows_of(strategy.get("matrix") if isinstance(strategy, dict) else strategy, context)
            for row in (row for row in rows if self.reading.has_room(self.path)):
                self._job(name, job, {**context, "matrix": row}, workflow)
        return followed

    def _job(self, name: str, job: dict[str, Any], context: Context, workflow: Mapping[str, Any]) -> None:
        own_title = _title(name, job, context)
        title, uses = f"{self.title} / {own_title}" if self.title else own_title, as_text(job.get("uses"))
        called = f"{FOLDER}/{posixpath.basename(uses.partition('@')[0])}"
        is_local = uses.startswith((".", "$")) or (
            uses and self.reading.checkout.may_be_called(f"{uses}/".split("/")[1])
        )
        if is_local and called in self.reading.checkout.files:
            self._call(name, job, context, called, shown(title))
            return
        follower, where = self.reading.follower(), place_of(name, self.path)
        follower.listings |= self._earlier_listings(job)
        given = {key: value for key, value in as_mapping(job.get("with")).items() if _RUNNER_INPUT.search(key)}
        labels = [
            label for value in (given.values() if uses else [job.get("runs-on")]) for label in _labels(value, context)
        ]
        steps = Steps(
            self.reading, follower, is_windows=bool(labels) and all("windows" in each.text.lower() for each in labels)
        )
        with follower.within_limits(where):
            if uses:
                names = f"{posixpath.basename(called)} {name}"
                follow_inputs(Command(follower, place_of(job["uses"])), uses, job.get("with"), context, names)
            else:
                self._steps(name, job, context, workflow, steps)
        self._remember(name, job, context, follower)
        self.listings.setdefault(name, {}).update(follower.listings)
        labels = worked_out(labels, self._earlier_texts(job))
        stem = posixpath.splitext(posixpath.basename((*self.callers, self.path)[0]))[0]
        found = CiJob(
            name=f"{stem} / {shown(title)}",
            where=where,
            label=None,
            automatic=self.automatic,
            result_names=(without_gaps(title, "*"), *steps.artifacts),
        )
        self.reading.jobs += follower.jobs(found, labels)

    def _steps(
        self, name: str, job: dict[str, Any], context: Context, workflow: Mapping[str, Any], steps: Steps
    ) -> None:
        container = as_mapping(job.get("container"))
        if re.search(r"--gpus|--runtime[= ]nvidia", options := interpolated(container.get("options"), context)[0]):
            steps.follower.found.gpu_hint = "nvidia"
        elif "/dev/kfd" in options:
            steps.follower.found.gpu_hint = "amd"
        env = (
            context["env"]
            | as_mapping(resolved(container.get("env"), context))
            | as_mapping(resolved(job.get("env"), context))
        )
        defaults = {
            k: v for each in (workflow, job) for k, v in as_mapping(as_mapping(each.get("defaults")).get("run")).items()
        }
        after = steps.follow(job.get("steps"), {**context, "env": Open(env)}, defaults)
        outputs = as_mapping(resolved(job.get("outputs"), after))
        note_job_outputs(Command(steps.follower, self.path), " ".join(as_choices(either(outputs.values()))))
        self.outputs[name] = Open(outputs=Open(outputs))

    def _call(self, name: str, job: dict[str, Any], context: Context, path: str, title: str) -> None:
        if path in (*self.callers, self.path) or len(self.callers) > MOST_DEPTH:
            return
        workflow = self.reading.document(path)
        inputs = resolved(_declared_inputs(workflow, "workflow_call"), context) | as_mapping(
            resolved(job.get("with"), context)
        )
        callers, inside = (*self.callers, self.path), {**self.context, "inputs": inputs}
        earlier = self._earlier_texts(job), self._earlier_listings(job)
        inner = _WorkflowRun(self.reading, path, inside, self.automatic, callers, title, *earlier)
        inner.follow()
        for listings in inner.listings.values():
            self.listings.setdefault(name, {}).update(listings)
        declared = as_mapping(as_mapping(_triggers(workflow).get("workflow_call")).get("outputs"))
        values = {
            key: resolved(as_mapping(each).get("value"), {"jobs": inner.outputs}) for key, each in declared.items()
        }
        self.outputs[name] = Open(outputs=Open(values))
        self.texts[name] = [*texts_in(job.get("with")), *(text for texts in inner.texts.values() for text in texts)]

    def _remember(self, name: str, job: dict[str, Any], context: Context, follower: Follower) -> None:
        """With the expressions worked out, since the machine to start may be an input or in the matrix."""
        if "outputs" not in job and "uses" not in job:
            return
        own = texts_in([job.get("steps"), job.get("with"), job.get("env"), job.get("outputs")])
        shared = as_mapping(self.reading.document(self.path).get("env"))
        own += texts_in([value for key, value in shared.items() if any(key in text for text in own)])
        filled = [
            Located.at(each, text.path, text.line)
            for text in own
            if isinstance(text, Located)
            for each in interpolated(text, context)
        ]
        before = self.texts.get(name) or texts_behind(self.reading.checkout, filled, job, follower.files_read)
        self.texts[name] = list(dict.fromkeys([*before, *filled]))

    def _earlier_listings(self, job: Mapping[str, Any]) -> Listings:
        own = (self.listings.get(as_text(name), {}) for name in as_list(job.get("needs")))
        return {key: paths for each in (self.listings_of_callers, *own) for key, paths in each.items()}

    def _earlier_texts(self, job: Mapping[str, Any]) -> list[str]:
        own = (text for name in as_list(job.get("needs")) for text in self.texts.get(as_text(name), ()))
        return [*own, *self.texts_of_callers]


def _in_order(jobs: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Each job after those that it needs."""
    ordered: dict[str, None] = {}
    for _ in range(MOST_DEPTH * 2):
        ready = [
            name for name, job in jobs.items() if all(as_text(each) in ordered for each in as_list(job.get("needs")))
        ]
        ordered |= dict.fromkeys(ready)
    return list(ordered | dict.fromkeys(jobs))


def _title(name: str, job: Mapping[str, Any], context: Context) -> str:
    """As GitHub shows it: a name that does not use the matrix is followed by the row's values."""
    given = as_text(job.get("name"))
    title = interpolated(given, context)[0] or name
    values = [text for value in context["matrix"].values() for text in texts_in(value) or as_choices(value)[:1] if text]
    suffix = f" ({', '.join(values)})" if values and "matrix" not in given else ""
    return " ".join((title + suffix).split())[:200]


def _labels(value: Any, context: Context) -> list[RunnerLabel]:
    labels = []
    for each in ways(resolved(value, context)):
        parts = as_list([each.get("group"), each.get("labels")] if isinstance(each, dict) else each)
        for way in combinations([ways(part) for part in parts]):
            texts = [text for text in texts_in(list(way)) if text]
            if texts:
                where = place_of([text for text in texts if text != "self-hosted"], place_of(value))
                labels.append(RunnerLabel(", ".join(texts), where, "github"))
    return list(dict.fromkeys(labels))
