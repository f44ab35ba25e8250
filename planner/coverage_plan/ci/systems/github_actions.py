"""Actions that are not made of steps: other people's, containers and JavaScript."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.systems.expressions import Context, interpolated
from coverage_plan.ci.tools.mentions import TEST_COMMAND, tests_named
from coverage_plan.ci.tools.options import split_words
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import Choices, gap, narrowed
from coverage_plan.ci.workspace import ENV_FILE, OUTPUT_FILE
from coverage_plan.ci.yaml_files import as_mapping, place_of, texts_in

# What well-known actions run. `{name}` is an input, and `{name|text}` one with its default.
_COMMANDS = {
    "pypa/cibuildwheel": "cibuildwheel {package-dir|.}",
    "pavelzw/pytest-action": "{custom-pytest|pytest} {custom-arguments}",
    "dariocurr/pytest-summary": "pytest {options} {paths|tests}",
    "ymyzk/run-tox-gh-actions": "tox {tox-args}",
    "fedora-python/tox-github-action": "cd {workdir|.} && tox -e {tox_env|py}",
}
_INPUT = re.compile(r"\{([\w-]+)\|?([^}]*)\}")
_SCRIPT_INPUT = re.compile(
    r"(?i:(?:^|[-_])(?:script(?:[-_](?:path|file))?|commands?|cmds?|run|exec|entrypoint))$|[a-z](?:Cmd|Command|Script)$"
)
_FOLDER_INPUT = re.compile(r"(?i)work(?:ing)?.?dir\w*|cwd|current_path")
_PREPARES = re.compile(r"(?i)^(?:pre|post|setup|install|before|after|env)")
_NAMES_FILES = re.compile(r"(?i)filter|files|paths?$|body|message|prompt|title|tools|_args")
_RUNS_TESTS = re.compile(r"(?i)(?<!la)(?<!at)test|\btox\b|\bnox\b")
_NAMES_A_FRAMEWORK = re.compile(r"(?i)pytest|\btox\b|\bnox\b")
_ONLY_SERVES_TESTS = re.compile(
    r"(?i)report|result|summary|comment|publish|coverage|upload|setup|install|lint|doc(?!ker)|notif|approv|issue"
    r"|build[-_](?:container|image|docker)|docker[-_](?:build|image)|generate\w*matrix"
)
_MOST_JAVASCRIPT = 100_000  # characters; more is a bundle of libraries
_JS_TEXT = r"""(?:'[^'\n]*'|"[^"\n]*"|`[^`]*`)"""
_JS_SETS = re.compile(rf"""\b(exportVariable|setOutput)\(\s*["'`]([\w.-]+)["'`],\s*(?:({_JS_TEXT})\s*\))?""")
_JS_STARTS = re.compile(rf"\b(?:exec|getExecOutput|spawn)(?:Sync)?\(\s*({_JS_TEXT})(?:,\s*(\[[^]]*\]|\w+))?")


def follow_action(command: Command, uses: str, given: Any, context: Context) -> None:
    """One from another repository."""
    name = uses.partition("@")[0].lower()
    inputs = {key: interpolated(value, context) for key, value in as_mapping(given).items()}
    first = {key: texts[0] for key, texts in inputs.items()}
    if name in _COMMANDS:
        for at in range(max(map(len, inputs.values()), default=1)):
            command.shell(_filled(_COMMANDS[name], {key: texts[at % len(texts)] for key, texts in inputs.items()}))
    elif name.startswith("docker://"):
        for arguments in inputs.get("args", ("",)):
            command.run(["docker", "run", "--entrypoint", first.get("entrypoint", ""), uses, *split_words(arguments)])
    elif name == "docker/build-push-action":
        folder = first.get("context", ".").removeprefix("{{defaultContext}}").lstrip(":") or "."
        values = (word for line in first.get("build-args", "").split("\n") for word in ("--build-arg", line.strip()))
        command.run(["docker", "build", "--file", first.get("file", ""), *values, folder])
    elif name == "actions/github-script":
        follow_javascript(command, first.get("script", ""))
    elif name.startswith("julia-actions/"):
        command.run(["julia", name])
    elif not name.startswith("actions/"):
        follow_inputs(command, uses, given, context, posixpath.basename(name))


def _filled(template: str, inputs: Mapping[str, str]) -> str:
    return _INPUT.sub(lambda found: " ".join(inputs.get(found[1], "").split()) or found[2], template)


def follow_container(command: Command, folder: str, runs: Mapping[str, Any], context: Context) -> None:
    """A local action with `using: docker`. It starts in the workspace, whatever its image says."""
    inputs = {f"INPUT_{name.upper()}": interpolated(value, context) for name, value in context["inputs"].items()}
    own = {name: interpolated(value, context) for name, value in as_mapping(runs.get("env")).items()}
    command = replace(command, env={**command.env, **inputs, **own})
    image = "".join(command.read(f"{folder}/{interpolated(runs.get('image'), context)[0]}")[:1])
    entries = re.findall(r"(?m)^(?:ENTRYPOINT|CMD)\s+(.*)", image)[:1]
    start: Sequence[str] = interpolated(runs.get("entrypoint"), context)[0].split() or [
        word.rstrip(",") for entry in entries for word in split_words(entry.strip(" []").replace('",', '" '))
    ]
    beside = (f"{folder}/{posixpath.basename(word)}" for word in start)
    words = [path if command.trace.workspace.existing(path) else word for word, path in zip(start, beside, strict=True)]
    command.run([*words, *(interpolated(each, context)[0] for each in texts_in(runs.get("args")))])


def follow_javascript(command: Command, code: str) -> None:
    """Only the calls that plainly start a command or set a value."""

    def text(literal: str) -> str:
        return re.sub(r"\$\{([^}]*)\}", lambda found: gap(found[1]), literal[1:-1])

    code = code if len(code) < _MOST_JAVASCRIPT else ""
    for program, arguments in _JS_STARTS.findall(code):
        items = re.findall(rf"{_JS_TEXT}|[^\s,[\]]+", arguments)
        words = [text(item) if re.fullmatch(_JS_TEXT, item) else gap(item) for item in items]
        command.shell(f"{text(program)} {shlex.join(words)}")
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    for function, name, literal in _JS_SETS.findall(code):
        values[function, name].append(text(literal) if literal and "\\" not in literal else gap(name))
    others = [gap("value")] if values and re.search(r"\b(?:if|try|switch|for)\b", code) else []  # a call is not reached
    for (function, name), texts in values.items():
        command.trace.spend(5)
        path = ENV_FILE if function == "exportVariable" else OUTPUT_FILE
        command.trace.workspace.write(path, narrowed(f"\n{name}={each}\n" for each in (*texts, *others)), append=True)


def follow_inputs(command: Command, uses: str, given: Any, context: Context, names: str) -> None:
    """An action or workflow from elsewhere: its inputs are all that is seen. `names` may tell that it runs tests."""
    inputs = as_mapping(given)
    folders = (interpolated(value, context)[0] for key, value in inputs.items() if _FOLDER_INPUT.fullmatch(key))
    command = replace(command.moved_to(next(folders, ".")), words=(uses,))
    command = replace(command, env={**command.env, **_variables(inputs, context), **_pytest_options(inputs, context)})
    has_script = False
    for key, script in scripts_among(inputs, context):
        has_script |= not _PREPARES.search(key)
        replace(command, where=place_of(inputs[key], command.where)).shell(script)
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


def scripts_among(inputs: Mapping[str, Any], context: Context) -> list[tuple[str, str]]:
    """Each with the name of its input."""
    return [
        (key, script)
        for key, value in inputs.items()
        for script in (interpolated(value, context) if isinstance(value, str) else ())
        if _SCRIPT_INPUT.search(key)
        or (
            (TEST_COMMAND.search(script) or ("pytest" in key and script.startswith("pytest ")))
            and not _NAMES_FILES.search(key)
        )
    ]


def _variables(inputs: Mapping[str, Any], context: Context) -> dict[str, Choices]:
    """For a container or another machine: lines of `NAME=value`, or docker's options."""
    found: dict[str, Choices] = {}
    for key, value in inputs.items():
        if re.fullmatch(r"(?i)env(?:s|ironment|.?vars)?|(?:docker.*)?(?:options|args)", key):
            for text in interpolated(value, context):
                options = re.findall(r"""(?:^|\s)(?:-e|--env)[ =]([A-Z_]\w*)=("[^"]*"|\S*)""", text)
                for name, each in options or re.findall(r"(?m)^([A-Z_]\w*)=(.*)", text):
                    found[name] = (*found.get(name, ()), each.strip("\"'"))
    return found


def _pytest_options(inputs: Mapping[str, Any], context: Context) -> dict[str, Choices]:
    """An action that takes the marks to select apart from the command adds them to it."""
    marks = [interpolated(value, context) for key, value in inputs.items() if re.search(r"(?i)mark(er)?s?$", key)]
    return {"PYTEST_ADDOPTS": (shlex.join(["-m", " or ".join(marks[0])]),)} if marks else {}
