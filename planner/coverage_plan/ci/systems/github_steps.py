"""The steps of a GitHub Actions job: scripts, checkouts and local actions."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from coverage_plan.ci.expectations import expecting_tests
from coverage_plan.ci.follow import Follower
from coverage_plan.ci.systems import github_variables as variables
from coverage_plan.ci.systems.expressions import Context, Open, as_choices, condition, interpolated
from coverage_plan.ci.systems.github_actions import (
    follow_action,
    follow_container,
    follow_inputs,
    follow_javascript,
    scripts_among,
)
from coverage_plan.ci.systems.github_artifacts import Artifacts
from coverage_plan.ci.systems.github_variables import Doubts, Handed, texts_by_name
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading
from coverage_plan.ci.tools.mentions import TEST_COMMAND
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import either, has_gap, without_gaps
from coverage_plan.ci.workspace import ENV_FILE, OUTPUT_FILE, WORKSPACE, in_workspace
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, place_of, rewritten

_RUNNER_ENV = {"GITHUB_WORKSPACE": (WORKSPACE,), "GITHUB_ENV": (ENV_FILE,), "GITHUB_OUTPUT": (OUTPUT_FILE,)}
_WORKSPACE_SPELT_OUT = re.compile(r"/github/workspace\b|/(?:__w|home/runner/work)/([\w.-]+)/\1(?![\w.-])")
_PYTHON_SHELL = re.compile(r"^\S*python|(?:python[\d.]*|uv run|--script)(?: -\w+)*[ <\"']+\{0\}")
_WINDOWS_SHELL = re.compile(r"(?:pwsh|powershell|cmd)\b")
_OWN_COMMIT = re.compile(r"github\.sha\b|\.head[._]sha\b")


class Steps:
    """The steps of one job share their machine, and the variables that they add to `$GITHUB_ENV`."""

    def __init__(self, reading: CiReading, follower: Follower, store: Artifacts) -> None:
        self.reading, self.follower, self.store = reading, follower, store
        self.artifacts: list[str] = []
        self._handed: list[Handed] = []
        self._actions: list[str] = []
        self._unseen = ""  # the present step's code, where it is of a kind that is not followed exactly

    def follow(self, steps: Any, context: Context, defaults: Mapping[str, Any], outer: Doubts = frozenset()) -> Context:
        """Returns the context after them, which holds their outputs. `outer` are the doubts of the calling step."""
        start, named = len(self._handed), list[Handed]()

        def after(doubts: Doubts) -> Context:
            env = variables.env_after(context["env"], self._handed[start:], doubts)
            return {**context, "env": env, "steps": variables.outputs_after(named, doubts)}

        def for_step(step: Mapping[str, Any], doubts: Doubts) -> Context:
            before = after(doubts)
            return {**before, "env": Open(before["env"] | texts_by_name(step.get("env"), before))}

        for step in map(as_mapping, as_list([as_mapping(each).get("parallel", each) for each in as_list(steps)])):
            self.follower.spend(5 + (len(self._handed) + len(named)) // 10)
            own, name = for_step(step, outer), as_text(step.get("id"))
            if condition(step.get("if"), own) is False:
                named += [Handed(name, outer, {}, {})] if name else []
                continue
            doubts = outer | variables.doubts_of(step.get("if"), own)
            handed = self._step({**defaults, **step}, for_step(step, doubts) if doubts - outer else own, doubts)
            self._handed += [handed] if handed.env else []
            named += [handed] if name else []
        return after(outer)

    def _step(self, step: Mapping[str, Any], context: Context, doubts: Doubts) -> Handed:
        follower, workspace = self.follower, self.follower.workspace
        own = {name: as_choices(value) for name, value in context["env"].items()}
        env = _RUNNER_ENV | {"GITHUB_EVENT_NAME": as_choices(context["github"]["event_name"])} | own
        command = Command(follower, place_of(step.get("run") or step.get("uses") or step), env=env)
        files, outputs, self._unseen = dict(workspace.written), {}, ""
        expecting = expecting_tests(follower, command.where, as_text(step.get("name")))
        with expecting, follower.for_one_step(command.where, as_text(step.get("run"))):
            outputs = (
                self._uses(command, step, context, doubts) if "uses" in step else self._run(command, step, context)
            )
        added = variables.taken_from(workspace, ENV_FILE, own, self._unseen)
        given = variables.taken_from(workspace, OUTPUT_FILE, {}, self._unseen)
        if doubts:
            variables.keep_all(workspace, [files, workspace.written])
        outputs = Open({name: either(texts) for name, texts in given.items()} | outputs)
        return Handed(as_text(step.get("id")), doubts, added, outputs)

    def _run(self, command: Command, step: Mapping[str, Any], context: Context) -> dict[str, Any]:
        shell = interpolated(step.get("shell"), context)[0]
        is_windows = not shell and (context["runner"].get("os") == "Windows" or "$env:" in as_text(step.get("run")))

        def run(folder: str, script: str) -> None:
            folder, script = rewritten([folder, script], partial(_WORKSPACE_SPELT_OUT.sub, WORKSPACE))
            inside = command.moved_to(folder)
            if is_windows or _WINDOWS_SHELL.match(shell):
                output, self._unseen = windows_script(inside, script), script
            elif _PYTHON_SHELL.search(shell):
                output, self._unseen = replace(inside, stdin=script).run(["python"]), script
            else:
                output = inside.shell(script)
                started = (path for path in self.follower.files_read if path.endswith(".py"))
                texts = (
                    self.reading.checkout.read(path) or "" for path in started if posixpath.basename(path) in script
                )
                self._unseen = "\n".join([*texts, *([script] if "environ" in script else [])])
            variables.note_printed(self.follower.workspace, output.text)

        folders, scripts = (
            interpolated(step.get("working-directory", "."), context),
            interpolated(step.get("run"), context),
        )
        branches = [partial(run, folder, script) for folder in folders for script in scripts]
        variables.take_each(self.follower.workspace, branches)
        return {}

    def _uses(self, command: Command, step: Mapping[str, Any], context: Context, doubts: Doubts) -> dict[str, Any]:
        uses, inputs = as_text(step["uses"]), texts_by_name(step.get("with"), context)
        name, inputs = uses.partition("@")[0], {key.lower(): value for key, value in inputs.items()}
        given = {key: as_choices(value)[0] for key, value in inputs.items()}
        if path := self._action_file(command, name, inputs):
            with self.follower.watching() as found:
                outputs = self._local_action(command, path, inputs, context, doubts)
            # It hands the command to a service, say.
            for key, script in () if found.says_something else scripts_among(as_mapping(step.get("with")), context):
                if TEST_COMMAND.search(script):
                    replace(command, where=place_of(key, command.where)).shell(script)
            return outputs
        if name == "actions/checkout":
            is_own = _OWN_COMMIT.search(as_text(as_mapping(step.get("with")).get("ref")))
            self._check_out("" if is_own else given.get("repository", ""), in_workspace(given.get("path", ".")))
        elif name.startswith("actions/upload-artifact"):
            self.artifacts.append(without_gaps(given.get("name", "artifact"), "*"))
            self.store.upload(self.follower.workspace, given)
        elif name == "actions/download-artifact":
            self.store.download(self.follower.workspace, given)
        else:
            follow_action(command, uses, step.get("with"), context)
        return {}

    def _check_out(self, repository: str, path: str) -> None:
        workspace = self.follower.workspace
        if not repository or has_gap(repository) or self.reading.checkout.may_be_called(posixpath.basename(repository)):
            workspace.mounts[path] = ""
        else:
            workspace.add_other_repository(path)

    def _action_file(self, command: Command, name: str, inputs: Mapping[str, Any]) -> str | None:
        """A repository may also call its own action by its full name, which the checkout need not give."""
        _, repository, folder = (*name.split("/", 2), "", "")[:3]
        is_own = name.startswith((".", "$")) or (folder and self.reading.checkout.may_be_called(repository))
        if not is_own and not folder.startswith(".github/"):
            return None
        folder = name.removeprefix("$/") if name.startswith((".", "$")) else folder
        for path in (path for file in ("action.yml", "action.yaml") for path in command.find_file(f"{folder}/{file}")):
            if is_own:
                return path
            if posixpath.dirname(path) == folder and path not in self._actions:
                return path if inputs.keys() <= as_mapping(self.reading.document(path).get("inputs")).keys() else None
        return None

    def _local_action(
        self, command: Command, path: str, given: dict[str, Any], context: Context, doubts: Doubts
    ) -> dict[str, Any]:
        action = self.reading.document(path)
        if path in self._actions or len(self._actions) > MOST_DEPTH:
            return {}
        runs, folder = as_mapping(action.get("runs")), in_workspace(posixpath.dirname(path))
        declared = {
            name.lower(): as_mapping(each).get("default") for name, each in as_mapping(action.get("inputs")).items()
        }
        inputs = texts_by_name(declared, context) | given
        inner = {**context, "inputs": inputs, "github": Open(context["github"] | {"action_path": folder})}
        inner["env"] = Open(context["env"] | {"GITHUB_ACTION_PATH": folder})
        if "steps" not in runs:
            if "image" in runs:
                follow_container(command, folder, runs, inner)
            else:
                follow_javascript(command, "".join(command.read(f"{folder}/{as_text(runs.get('main'))}")[:1]))
            follow_inputs(command, posixpath.dirname(path), given, context, posixpath.basename(folder))
            return {}
        self._actions.append(path)
        after = self.follow(runs["steps"], inner, {}, doubts)
        self._actions.pop()
        self._unseen = ""
        values = {name: as_mapping(each).get("value") for name, each in as_mapping(action.get("outputs")).items()}
        return texts_by_name(values, after)
