"""Jenkins, declarative or scripted. Each use of a machine is a job. Which file starts is set on the server."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from coverage_plan.ci.follow import Follower
from coverage_plan.ci.model import EVERYTHING, CiJob, RunnerLabel
from coverage_plan.ci.systems.groovy import Call, Closure, Groovy, texts_of
from coverage_plan.ci.systems.groovy_syntax import Tokens, UnreadableGroovy, parse, sections, without
from coverage_plan.ci.systems.reading import CiReading, matrix_rows
from coverage_plan.ci.tools.mentions import MAY_TEST, TEST_COMMAND, TEST_WORD, tests_in_text
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import MOST_CHOICES, Choices, either, gap, is_gap, shown, ways
from coverage_plan.ci.workspace import WORKSPACE

# Further down than this, and outside a folder for CI, such a file belongs to a copy of another project.
_FILES = re.compile(
    r"(?i)(?:(?:[^/]+/){0,2}|\.?(?:ci|jenkins)/.*)(?:[^/]*jenkinsfile[^/]*(?<!\.j2)|\.jenkins)|\.?jenkins/[^/]+\.groovy"
)
_COMMENT = re.compile(r"(?m)^\s*//.*")
_CALLS_BY_NAME = re.compile(r"\breturn this\b|\.&|invokeMethod|\"\$[^\"\n]*\"\(")
_BY_HAND = re.compile(r"Comment\w*Cause|UserIdCause")
_STARTED_BY_HAND = gap("started_by_hand")
_LOADS_STEPS = ("Library", "library", "load", "evaluate", "build")
_POD_MODEL = re.compile(r"""(?:gpu.product|gpu.type|accelerator)["']?: *["']?([\w-]+)""")
_ONLY_SHOWS = re.compile(r"(?i)echo|print|error|junit|archive|publish|report|result|notify|comment|stash")


def read(reading: CiReading) -> None:
    checkout = reading.checkout
    for path in filter(_FILES.fullmatch, checkout.named(r"(?i).*(?:jenkinsfile.*|\.groovy|\.jenkins)")):
        if reading.has_room(path):
            _Pipeline(reading, path).read(checkout.read(path) or "")


@dataclass(frozen=True)
class _Place:
    """Where a step runs."""

    follower: Follower
    command: Command
    job: CiJob
    labels: Sequence[RunnerLabel] = ()


class _Pipeline(Groovy[_Place]):
    def __init__(self, reading: CiReading, path: str) -> None:
        self.reading, self.path, follower = reading, path, reading.follower()
        command = Command(follower, path, env={"WORKSPACE": (WORKSPACE,)})
        self.machines = [_Place(follower, command, CiJob(name=path, where=path, label=None, automatic=True))]
        super().__init__(reading.follower(), self.machines[0])
        self.texts_used: dict[str, None] = {}
        self.titles: list[str] = []  # of its stages
        self.doubt = ""  # why it may run tests that were not seen

    def read(self, source: str) -> None:
        follower, code = self.machines[0].follower, _COMMENT.sub("", source)
        with follower.within_limits(self.path):
            try:
                self.follow(parse(source), self.path.endswith(".groovy") or bool(_CALLS_BY_NAME.search(code)))
            except UnreadableGroovy as error:
                self.doubt = f"this file cannot be read: {error}"
        jobs = [job for each in self.machines for job in each.follower.jobs(each.job, list(each.labels))]
        loose = self._loose_ends()
        self.reading.jobs += jobs
        self.reading.loose_ends += loose
        if self.doubt or not any(job.runs_tests for job in (*jobs, *loose)):
            what = self.doubt or "no test command was found in it"
            # With all of its steps in sight, it may be a side job. Its stages tell what for.
            words = re.findall(r"(?i)gpu|cuda|rocm", code)
            scope = EVERYTHING if MAY_TEST.search(code) else ()
            name = " ".join(dict.fromkeys([self.path, *self.titles, *words])) if scope and not self.doubt else ""
            self.reading.cannot_follow(self.path, what, scope, name)

    def _loose_ends(self) -> list[CiJob]:
        """The texts that name tests, and that were not seen to reach a shell."""
        follower, used = self.reading.follower(), "\n".join(self.texts_used)
        follower.trusts_conditions = False
        command = Command(follower, self.path)
        with follower.within_limits(self.path):
            for text in (text for text in self.texts_met if TEST_WORD.search(text) and text not in used):
                if TEST_COMMAND.search(text):
                    command.shell(text)
                elif named := tests_in_text(command, text):
                    follower.cannot_follow(self.path, "it names tests outside a shell command", named)
        return [job for job in follower.jobs(self.machines[0].job, []) if job.runs_tests]

    def setting(self, name: str) -> Any:
        known = [*self.place.command.env.get(name, ()), *ways(self.globals.get(f"env.{name}"))]
        return either([each for each in known if each is not None] or [gap(name)])

    def branch(self, condition: Any, block: Closure) -> None:
        with self._inside():
            if condition == _STARTED_BY_HAND:
                self._new_job(self.place.labels, automatic=False)
            self.run(block)

    def step(self, call: Call) -> Any:
        if call.name in ("sh", "bat", "powershell", "pwsh"):
            self._shell(call)
        elif call.name == "getBuildCauses" and all(map(_BY_HAND.search, call.texts("cause"))):
            return _STARTED_BY_HAND
        elif call.name in ("pipeline", "stage", "matrix") and call.closures:
            self._stage(call, call.closures[-1])
        elif call.name == "dir":
            for folder in self._used(call.texts("path")):
                with self._inside(command=self.place.command.moved_to(folder)):
                    self._run_closures(call)
        else:
            self._other_step(call)
        return gap("output")

    def _other_step(self, call: Call) -> None:
        where = f"{self.path}:{call.line}"
        with self._inside():
            if call.name == "node":
                is_named = len(call.values) > len(call.closures) or "label" in call.named
                labels = _labels(call.texts("label") if is_named else (), where)
                is_the_pod = bool(self.place.labels) and all(is_gap(each.text) for each in labels)  # `POD_LABEL`
                self._new_job(self.place.labels if is_the_pod and "gpus=" in self.place.labels[0].text else labels)
            elif call.closures and (pods := _pod_labels(call, where)):
                self._new_job(pods)
            elif call.name == "withEnv":
                entries = call.values[0] if call.values and isinstance(call.values[0], list) else []
                for texts in map(texts_of, entries):
                    self._set(texts[0].partition("=")[0], tuple(text.partition("=")[2] for text in texts))
            elif call.name in _LOADS_STEPS and (call.name != "build" or "job" in call.named):
                self.doubt = "it has steps that are defined elsewhere"
            elif _ONLY_SHOWS.search(call.name):
                self._used([text for value in (*call.values, *call.named.values()) for text in texts_of(value)])
            elif TEST_WORD.search(call.name):
                self.place.follower.cannot_follow(where, f"the step {call.name} is defined elsewhere")
            self._run_closures(call)

    def _shell(self, call: Call) -> None:
        place, where = self.place, f"{self.path}:{call.line}"
        assigned = [name.removeprefix("env.") for name in self.globals if name.startswith("env.")]
        env = {**place.command.env, **{name: texts_of(self.setting(name), name) for name in assigned}}
        command = replace(place.command, where=where, env=env)
        with place.follower.within_limits(where):
            for script in self._used(call.texts("script")):
                if is_gap(script):
                    self.doubt = "one of its commands is made when it runs"
                elif call.name == "sh":
                    command.shell(script)
                else:
                    windows_script(command, script)

    def _stage(self, call: Call, body: Closure) -> None:
        """Its settings hold for all of it, wherever in it they stand."""
        body.was_run = True
        parts = dict(sections(body.body))
        conditions = _conditions(parts.get("when", ()))
        if any(name == "expression" and _words(inner) in ("false", "return false") for name, inner in conditions):
            return
        causes = [self._given(inner, body).texts("cause") for name, inner in conditions if name == "triggeredBy"]
        by_hand = any(all(map(_BY_HAND.search, texts)) for texts in causes)
        title = shown(self._used(call.texts("name"))[0]) if call.name == "stage" else self.place.job.name
        self.titles.append(title)
        for row in self._rows(parts.get("axes", ()), body):
            with self._inside(job=replace(self.place.job, name=title, where=f"{self.path}:{call.line}")):
                for name, value in row.items():
                    self._set(name, texts_of(value))
                for name, rest in sections(parts.get("environment", ())):
                    self._set(name, texts_of(self.value(rest[1:], body.scope), name))
                if "agent" in parts or by_hand:
                    labels = self._agent(parts["agent"], body) if "agent" in parts else self.place.labels
                    self._new_job(labels, automatic=not by_hand)
                self.run(replace(body, body=without(body.body, "agent", "environment", "when", "axes")))

    def _rows(self, axes: Tokens, body: Closure) -> list[dict[str, Any]]:
        found = [{name: self._given(rest, body) for name, rest in sections(axis)} for _, axis in sections(axes)]
        return matrix_rows(
            {
                each["name"].texts("name")[0]: each["values"].values
                for each in found
                if each.keys() >= {"name", "values"}
            }
        )

    def _agent(self, tokens: Tokens, body: Closure) -> list[RunnerLabel]:
        """`label` stands in the agent itself, or in its `docker`, `node` and the like."""
        settings = dict(each for outer in sections(tokens) for each in (outer, *sections(outer[1])))
        label, options = settings.get("label"), self._given(settings.get("args", ()), body).texts("args")[0]
        found = _labels(self._given(label, body).texts("label"), f"{self.path}:{label[0].line}") if label else []
        if pod := settings.get("yaml"):
            given = Call("", pod[0].line, named={"yaml": either(self._given(pod, body).texts("yaml"))})
            found = _pod_labels(given, f"{self.path}:{given.line}") or found
        return [replace(each, gpu_hint="nvidia") for each in found] if re.search("--gpus|nvidia", options) else found

    def _given(self, tokens: Tokens, body: Closure) -> Call:
        return self.arguments("", tokens, body.scope)

    def _new_job(self, labels: Sequence[RunnerLabel], automatic: bool = True) -> None:
        self.trace.spend(100)
        follower, job = (
            self.reading.follower(),
            replace(self.place.job, automatic=self.place.job.automatic and automatic),
        )
        self.place = _Place(follower, replace(self.place.command, trace=follower), job, labels)
        self.machines.append(self.place)

    def _set(self, name: str, texts: Choices) -> None:
        command = self.place.command
        self.place = replace(self.place, command=replace(command, env={**command.env, name: texts}))

    def _used(self, texts: Sequence[str]) -> Sequence[str]:
        self.texts_used |= dict.fromkeys(texts)
        return texts

    def _run_closures(self, call: Call) -> None:
        for closure in call.closures:
            self.run(closure)

    @contextmanager
    def _inside(self, **changes: Any) -> Iterator[None]:
        before, self.place = self.place, replace(self.place, **changes)
        try:
            yield
        finally:
            self.place = before


def _conditions(when: Tokens) -> list[tuple[str, Tokens]]:
    """Those that must all hold."""
    return [
        each for name, inner in sections(when) for each in (_conditions(inner) if name == "allOf" else [(name, inner)])
    ]


def _words(tokens: Tokens) -> str:
    return " ".join(each.text for each in tokens if not each.is_("\n", ";"))


def _pod_labels(call: Call, where: str) -> list[RunnerLabel]:
    """The GPUs in a Kubernetes pod's YAML, or those that a site's own step is asked for: `gpus: 1, gpuType: 'v100'`."""
    named = {key.lower().replace("_", ""): value for key, value in call.named.items()}
    pod = texts_of(named.get("yaml"))[0]
    counts = re.findall(r"""nvidia.com/gpu["']?: *["']?(\d+)""", pod)[:1] or texts_of(named.get("gpus"))
    models = _POD_MODEL.findall(pod)[:1] or texts_of(named.get("gputype"))
    return [
        RunnerLabel(f"gpus={count}" if is_gap(model) else f"{model}, gpus={count}", where, "jenkins")
        for model in models
        for count in counts
        if count.isdigit() and count != "0"
    ]


def _labels(expressions: Sequence[str], where: str) -> list[RunnerLabel]:
    """One for each way to meet an expression such as `linux && (t4 || l4) && !old`."""
    pending, found = list(expressions), list[str]()
    while pending and len(found) < MOST_CHOICES:
        text = re.sub(r"!\s*(?:\([^()]*\)|[^\s&|()]+)", "", pending.pop(0)[:300])
        if group := re.search(r"\(([^()]*)\)", text):
            pending[:0] = [text[: group.start()] + each + text[group.end() :] for each in group[1].split("||")]
        else:
            found += [", ".join(each.replace("&&", " ").split()) for each in text.split("||")]
    return [RunnerLabel(text, where, "jenkins") for text in dict.fromkeys(found) if text]
