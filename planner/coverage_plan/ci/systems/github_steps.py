"""The steps of a GitHub Actions job: scripts, local actions, and what can be seen of other people's."""

import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from coverage_plan.ci.expectations import expecting_tests
from coverage_plan.ci.follow import Follower
from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.systems.expressions import Context, Open, as_choices, condition, interpolated, resolved
from coverage_plan.ci.systems.reading import MOST_DEPTH, CiReading
from coverage_plan.ci.tools.mentions import TEST_COMMAND, tests_named
from coverage_plan.ci.tools.shells import windows_script
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Choices, either, has_gap, narrowed, without_gaps
from coverage_plan.ci.workspace import ENV_FILE, OUTPUT_FILE, WORKSPACE, in_workspace
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, place_of, texts_in

_RUNNER_ENV = {"GITHUB_WORKSPACE": (WORKSPACE,), "GITHUB_ENV": (ENV_FILE,), "GITHUB_OUTPUT": (OUTPUT_FILE,)}
_ENTRY = re.compile(r"(?m)^(?:([\w.-]+)=(.*)|([\w.-]+)<<(.+)\n((?s:.*?))\n?^\4$)")
_SCRIPT_INPUT = re.compile(r"(?i)(?:^|[-_])(?:script|commands?|cmds?|run)$")
_PREPARES = re.compile(r"(?i)^(?:pre|post|setup|install|before|after|env)")
_NAMES_FILES = re.compile(r"(?i)filter|files|paths?$|body|message|prompt|title|tools|_args")
_RUNS_TESTS = re.compile(r"(?i)(?<!la)(?<!at)test|\btox\b|\bnox\b")
_NAMES_A_FRAMEWORK = re.compile(r"(?i)pytest|\btox\b|\bnox\b")
_ONLY_SERVES_TESTS = re.compile(
    r"(?i)report|result|summary|comment|publish|coverage|upload|setup|install|lint|doc(?!ker)|notif|approv|issue"
    r"|build[-_](?:container|image|docker)|docker[-_](?:build|image)|generate\w*matrix"
)


class Steps:
    """The steps of one job share their machine, and the variables that they add to `$GITHUB_ENV`."""

    def __init__(self, reading: CiReading, follower: Follower, is_windows: bool) -> None:
        self.reading, self.follower, self.is_windows = reading, follower, is_windows
        self.added_env: dict[str, Choices] = {}
        self.artifacts: list[str] = []
        self._actions: list[str] = []

    def follow(self, steps: Any, context: Context, defaults: Mapping[str, Any]) -> Context:
        """Returns the context after them, which holds their outputs."""
        outputs = Open()
        for step in map(as_mapping, as_list(steps)):
            self.follower.spend(5)
            context = {**context, "steps": outputs}
            env = Open(context["env"]) | {name: either(texts) for name, texts in self.added_env.items()}
            env = Open(env | as_mapping(resolved(step.get("env"), {**context, "env": Open(env)})))
            own = {**context, "env": env}
            if condition(step.get("if"), own) is False:
                continue
            variables = _RUNNER_ENV | {name: as_choices(value) for name, value in env.items()}
            command = Command(self.follower, place_of(step.get("run") or step.get("uses") or step), env=variables)
            expecting = expecting_tests(self.follower, command.where, as_text(step.get("name")))
            with expecting, self.follower.for_one_step(command.where, as_text(step.get("run"))):
                found = (self._uses if "uses" in step else self._run)(command, {**defaults, **step}, own)
                outputs[as_text(step.get("id"))] = Open(outputs=Open(found))
        return {
            **context,
            "env": Open(context["env"] | {name: either(texts) for name, texts in self.added_env.items()}),
        }

    def _run(self, command: Command, step: Mapping[str, Any], context: Context) -> dict[str, Any]:
        shell = interpolated(step.get("shell"), context)[0].partition(" ")[0] or ("pwsh" if self.is_windows else "bash")
        for folder in interpolated(step.get("working-directory", "."), context):
            for script in interpolated(step.get("run"), context):
                inside = command.moved_to(folder)
                if shell in ("pwsh", "powershell", "cmd"):
                    windows_script(inside, script)
                elif "python" in shell:
                    replace(inside, stdin=script).run(["python"])
                else:
                    inside.shell(script)
        written = self.follower.workspace.written
        is_sure = condition(step.get("if"), context)
        for name, texts in _assignments(written.pop(ENV_FILE, ()), command.env).items():
            self.added_env[name] = texts if is_sure else narrowed((*command.env.get(name, ()), *texts))
        return {name: either(texts) for name, texts in _assignments(written.pop(OUTPUT_FILE, ()), {}).items()}

    def _uses(self, command: Command, step: Mapping[str, Any], context: Context) -> dict[str, Any]:
        uses, inputs = as_text(step["uses"]), as_mapping(resolved(step.get("with"), context))
        name = uses.partition("@")[0]
        given = {key: as_choices(value)[0] for key, value in inputs.items()}
        if path := self._action_file(command, name):
            return self._local_action(command, path, inputs, context)
        if name == "actions/checkout":
            self._check_out(given.get("repository", ""), in_workspace(given.get("path", ".")))
        elif name.startswith("actions/upload-artifact"):
            self.artifacts.append(without_gaps(given.get("name", "artifact"), "*"))
        elif name == "pypa/cibuildwheel":
            command.run(["cibuildwheel", given.get("package-dir", ".")])
        elif name == "docker/build-push-action":
            command.run(["docker", "build", "--file", given.get("file", ""), given.get("context", ".")])
        elif name.startswith("julia-actions/"):
            command.run(["julia", name])
        elif not name.startswith("actions/"):
            follow_inputs(command, uses, step.get("with"), context, posixpath.basename(name))
        return {}

    def _check_out(self, repository: str, path: str) -> None:
        workspace = self.follower.workspace
        if not repository or has_gap(repository) or self.reading.checkout.may_be_called(posixpath.basename(repository)):
            workspace.mounts[path] = ""
        else:
            workspace.add_other_repository(path)

    def _action_file(self, command: Command, name: str) -> str | None:
        """A repository may also call its own action by its full name."""
        _, repository, folder = (*name.split("/", 2), "", "")[:3]
        if not name.startswith((".", "$")) and not (folder and self.reading.checkout.may_be_called(repository)):
            return None
        folder = name.removeprefix("$/") if name.startswith((".", "$")) else folder
        return next(
            (path for file in ("action.yml", "action.yaml") for path in command.find_file(f"{folder}/{file}")), None
        )

    def _local_action(self, command: Command, path: str, given: dict[str, Any], context: Context) -> dict[str, Any]:
        action = self.reading.document(path)
        if path in self._actions or len(self._actions) > MOST_DEPTH:
            return {}
        runs, folder = as_mapping(action.get("runs")), in_workspace(posixpath.dirname(path))
        if "steps" not in runs:
            follow_inputs(command, posixpath.dirname(path), given, context, posixpath.basename(folder))
            return {}
        declared = {
            name: resolved(as_mapping(each).get("default"), context)
            for name, each in as_mapping(action.get("inputs")).items()
        }
        inputs = {name: either(as_choices(value)) for name, value in (declared | given).items()}
        inner = {**context, "inputs": inputs, "github": Open(context["github"] | {"action_path": folder})}
        inner["env"] = Open(context["env"] | {"GITHUB_ACTION_PATH": folder})
        self._actions.append(path)
        after = self.follow(runs["steps"], inner, {})
        self._actions.pop()
        return {
            name: resolved(as_mapping(each).get("value"), after)
            for name, each in as_mapping(action.get("outputs")).items()
        }


def follow_inputs(command: Command, uses: str, given: Any, context: Context, names: str) -> None:
    """An action or workflow from elsewhere: its inputs are all that is seen. `names` may tell that it runs tests."""
    inputs, has_script = as_mapping(given), False
    folders = (
        interpolated(value, context)[0] for key, value in inputs.items() if re.fullmatch(r"working.?dir\w*", key)
    )
    command = replace(command.moved_to(next(folders, ".")), words=(uses,))
    command = replace(command, env={**command.env, **_pytest_options(inputs, context)})
    for key, value in inputs.items():
        for script in interpolated(value, context) if isinstance(value, str) else ():
            is_command = TEST_COMMAND.search(script) or ("pytest" in key and script.startswith("pytest "))
            if _SCRIPT_INPUT.search(key) or (is_command and not _NAMES_FILES.search(key)):
                has_script |= not _PREPARES.search(key)
                replace(command, where=place_of(value, command.where)).shell(script)
    is_for_tests = _RUNS_TESTS.search(names) and not _ONLY_SERVES_TESTS.search(names)
    others = [
        value for key, value in inputs.items() if not _SCRIPT_INPUT.search(key) and (is_for_tests or "test" in key)
    ]
    words = [word for text in texts_in(others) for each in interpolated(text, context) for word in each.split()]
    scope = tests_named(command, (word for word in words if "/" in word))
    why = "it is defined elsewhere, so only its inputs were read"
    if is_for_tests and not has_script:
        command.cannot_follow(why, (*EVERYTHING, *scope), "" if _NAMES_A_FRAMEWORK.search(names) else names)
    elif scope or ".github/workflows/" in uses:
        command.cannot_follow(why, scope)


def _pytest_options(inputs: Mapping[str, Any], context: Context) -> dict[str, Choices]:
    """An action that takes the marks to select apart from the command adds them to it."""
    marks = [interpolated(value, context) for key, value in inputs.items() if re.search(r"(?i)mark(er)?s?$", key)]
    return {"PYTEST_ADDOPTS": (shlex.join(["-m", " or ".join(marks[0])]),)} if marks else {}


def _assignments(files: Choices, before: Mapping[str, Choices]) -> dict[str, Choices]:
    """`name=value` and `name<<END` entries, from each text that the file may hold."""
    ways = [{found[1] or found[3]: found[2] or found[5] or "" for found in _ENTRY.finditer(text)} for text in files]
    names = dict.fromkeys(name for way in ways for name in way)
    return {
        name: narrowed(text for way in ways for text in ((way[name],) if name in way else before.get(name, ("",))))
        for name in names
    }
