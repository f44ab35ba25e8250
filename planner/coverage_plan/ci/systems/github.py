"""GitHub Actions: the workflows, what starts them, their jobs, and the local workflows that those call."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coverage_plan.ci.follow import Follower
from coverage_plan.ci.model import CiJob, RunnerLabel
from coverage_plan.ci.systems.expressions import Context, Open, as_choices, condition, interpolated, resolved
from coverage_plan.ci.systems.github_actions import follow_inputs
from coverage_plan.ci.systems.github_artifacts import Artifacts
from coverage_plan.ci.systems.github_labels import machines_started, on_machines, system_of, texts_behind, worked_out
from coverage_plan.ci.systems.github_matrix import rows_of
from coverage_plan.ci.systems.github_steps import Steps
from coverage_plan.ci.systems.github_triggers import (
    automatic_events,
    declared_inputs,
    dispatched_inputs,
    requests_in,
    triggers_of,
)
from coverage_plan.ci.systems.github_variables import or_empty, texts_by_name
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading
from coverage_plan.ci.tools.listings import note_job_outputs
from coverage_plan.ci.tools.mentions import TEST_COMMAND
from coverage_plan.ci.trace import Command, Listings
from coverage_plan.ci.values import combinations, either, shown, ways, without_gaps
from coverage_plan.ci.workspace import ENV_FILE, OUTPUT_FILE, WORKSPACE
from coverage_plan.ci.yaml_files import Located, as_list, as_mapping, as_text, place_of, texts_in

FOLDER = ".github/workflows"

_RUNNER_INPUT = re.compile(r"(?i)runner|runs.?on|node.?type|machine|instance")
_ON_REQUEST = re.compile(r"inputs\b|workflow_dispatch|comment")
_MAY_FOLLOW_A_SKIP = re.compile(r"(?:always|cancelled|failure)\(")


def read(reading: CiReading) -> None:
    paths = [path for path in reading.checkout.children(FOLDER) if path.endswith((".yml", ".yaml"))]
    reading.dormant.update(paths)
    followed, by_hand = {}, {}
    for path in paths:
        events = automatic_events(workflow := reading.document(path))
        followed[path] = _WorkflowRun(reading, path, _context(events, {}), True).follow() if events else set()
        if others := [event for event in triggers_of(workflow) if event not in (*events, "workflow_call")]:
            by_hand[path] = others
    _follow_dispatched(reading, by_hand)
    for path, events in by_hand.items():
        inputs = declared_inputs(reading.document(path), "workflow_dispatch")
        _WorkflowRun(reading, path, _context(events, inputs), False).follow(but=followed[path])


def _follow_dispatched(reading: CiReading, by_hand: dict[str, list[str]]) -> None:
    """Those that an automatic job starts are automatic too, and are taken out of `by_hand`."""
    seen = set[str]()
    for _ in range(MOST_DEPTH):
        scripts = {path for job in reading.jobs for path in job.files_read if path.endswith(".sh")}
        sources = sorted((scripts | reading.files) - reading.dormant - seen)
        seen.update(sources)
        requests = [row for source in sources for row in requests_in(reading, source)]
        for path in list(by_hand) if requests else ():
            if (inputs := dispatched_inputs(reading.document(path), path, requests)) is not None:
                _WorkflowRun(reading, path, _context(by_hand.pop(path), inputs), True).follow()


def _context(events: list[str], inputs: Mapping[str, Any]) -> Context:
    event = Open(inputs=texts_by_name(inputs, {}) or None)
    github = Open(event_name=either(events), workspace=WORKSPACE, event=event, env=ENV_FILE, output=OUTPUT_FILE)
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
    artifacts: Artifacts = field(default_factory=Artifacts)
    listings: dict[str, Listings] = field(default_factory=dict)  # by job, with those of the jobs before it
    outputs: dict[str, Open] = field(default_factory=dict)  # by job
    machines: dict[str, list[RunnerLabel]] = field(default_factory=dict)  # by the job that starts them
    texts: dict[str, list[str]] = field(default_factory=dict)  # by job: its settings, and the files that it read

    def follow(self, but: set[str] | None = None) -> set[str]:
        """Returns the jobs that may run."""
        workflow = self.reading.document(self.path)
        jobs = {name: as_mapping(job) for name, job in as_mapping(workflow.get("jobs")).items()}
        env = Open(texts_by_name(workflow.get("env"), self.context))
        followed = set()
        if self.automatic:
            self.reading.dormant.discard(self.path)
        for name in _in_order(jobs):
            job, context = jobs[name], {**self.context, "env": env, "needs": self._results()}
            needs = self._results_for_condition(job, jobs)
            if name in (but or ()) or condition(job.get("if"), {**context, "needs": needs}) is False:
                continue
            followed.add(name)
            strategy = resolved(job.get("strategy"), context)
            rows = rows_of(strategy.get("matrix") if isinstance(strategy, dict) else strategy, context)
            for row in (row for row in rows if self.reading.has_room(self.path)):
                self._job(name, job, {**context, "matrix": row}, workflow)
        return followed

    def _results(self) -> Open:
        return Open({job: Open(outputs=each) for job, each in self.outputs.items()})

    def _results_for_condition(self, job: Mapping[str, Any], jobs: Mapping[str, Any]) -> Open:
        """A gate that no event opens has probably been misread, unless it waits for a person's or a caller's word."""
        may_be_skipped = _MAY_FOLLOW_A_SKIP.search(as_text(job.get("if")))
        return Open(
            (name, Open(outputs=or_empty(self.outputs[name]) if may_be_skipped else self.outputs[name]))
            for name in map(as_text, as_list(job.get("needs")))
            if name in self.outputs and any(map(_ON_REQUEST.search, texts_in(jobs[name])))
        )

    def _add_outputs(self, job: str, outputs: Mapping[str, Any]) -> None:
        """Any row of a matrix may be the last to end."""
        known = self.outputs.setdefault(job, Open())
        known |= {name: either([known.get(name, value), value]) for name, value in outputs.items()}

    def _is_own(self, uses: str, path: str, given: Mapping[str, Any]) -> bool:
        """A repository may call its own workflow by its full name, which the checkout need not give."""
        if not uses or path not in self.reading.checkout.files or path in (*self.callers, self.path):
            return False
        if uses.startswith((".", "$")) or self.reading.checkout.may_be_called(f"{uses}/".split("/")[1]):
            return True
        workflow = self.reading.document(path)
        declared = declared_inputs(workflow, "workflow_call")
        return "workflow_call" in triggers_of(workflow) and all(name.lower() in declared for name in given)

    def _job(self, name: str, job: dict[str, Any], context: Context, workflow: Mapping[str, Any]) -> None:
        own_title = _title(name, job, context)
        title, uses = f"{self.title} / {own_title}" if self.title else own_title, as_text(job.get("uses"))
        called = f"{FOLDER}/{posixpath.basename(uses.partition('@')[0])}"
        if self._is_own(uses, called, as_mapping(job.get("with"))):
            self._call(name, job, context, called, shown(title))
            return
        follower, where = self.reading.follower(), place_of(name, self.path)
        follower.listings |= self._earlier_listings(job)
        given = {key: value for key, value in as_mapping(job.get("with")).items() if _RUNNER_INPUT.search(key)}
        labels = [
            label for value in (given.values() if uses else [job.get("runs-on")]) for label in _labels(value, context)
        ]
        steps = Steps(self.reading, follower, self.artifacts)
        context = {**context, "runner": Open(system_of(labels))}
        with follower.within_limits(where):
            if uses:
                names = f"{posixpath.basename(called)} {name}"
                follow_inputs(Command(follower, place_of(job["uses"])), uses, job.get("with"), context, names)
            else:
                self._steps(name, job, context, workflow, steps)
        self._remember(name, job, context, follower)
        self.listings.setdefault(name, {}).update(follower.listings)
        earlier = [each for other in as_list(job.get("needs")) for each in self.machines.get(as_text(other), ())]
        self.machines.setdefault(name, []).extend(started := machines_started(job, context))
        labels = on_machines(worked_out(labels, self._earlier_texts(job)), earlier)
        # What it runs on a machine of its own goes through `ssh`, and is seldom followed.
        tests_there = bool(started) and any(map(TEST_COMMAND.search, texts_in(job.get("steps"))))
        stem = posixpath.splitext(posixpath.basename((*self.callers, self.path)[0]))[0]
        found = CiJob(
            name=f"{stem} / {shown(title)}",
            where=where,
            label=None,
            automatic=self.automatic,
            result_names=(without_gaps(title, "*"), *steps.artifacts),
            runs_other_tests=tests_there,
        )
        self.reading.jobs += follower.jobs(found, [*labels, *started] if tests_there else labels)

    def _steps(
        self, name: str, job: dict[str, Any], context: Context, workflow: Mapping[str, Any], steps: Steps
    ) -> None:
        container = as_mapping(job.get("container"))
        if re.search(r"--gpus|--runtime[= ]nvidia", options := interpolated(container.get("options"), context)[0]):
            steps.follower.found.gpu_hint = "nvidia"
        elif "/dev/kfd" in options:
            steps.follower.found.gpu_hint = "amd"
        env = context["env"] | texts_by_name(container.get("env"), context) | texts_by_name(job.get("env"), context)
        defaults = {
            k: v for each in (workflow, job) for k, v in as_mapping(as_mapping(each.get("defaults")).get("run")).items()
        }
        after = steps.follow(job.get("steps"), {**context, "env": Open(env)}, defaults)
        outputs = texts_by_name(job.get("outputs"), after)
        note_job_outputs(Command(steps.follower, self.path), " ".join(as_choices(either(outputs.values()))))
        self._add_outputs(name, outputs)

    def _call(self, name: str, job: dict[str, Any], context: Context, path: str, title: str) -> None:
        if len(self.callers) > MOST_DEPTH:
            return
        workflow = self.reading.document(path)
        given = {key.lower(): value for key, value in as_mapping(job.get("with")).items()}
        inputs = resolved(declared_inputs(workflow, "workflow_call") | given, context)
        callers, inside = (*self.callers, self.path), {**self.context, "inputs": inputs}
        earlier = self._earlier_texts(job), self._earlier_listings(job)
        inner = _WorkflowRun(self.reading, path, inside, self.automatic, callers, title, *earlier, self.artifacts)
        inner.follow()
        for listings in inner.listings.values():
            self.listings.setdefault(name, {}).update(listings)
        declared = as_mapping(as_mapping(triggers_of(workflow).get("workflow_call")).get("outputs"))
        values = {key: as_mapping(each).get("value") for key, each in declared.items()}
        self._add_outputs(name, texts_by_name(values, {**inside, "jobs": inner._results()}))
        self.machines.setdefault(name, []).extend(each for started in inner.machines.values() for each in started)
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
