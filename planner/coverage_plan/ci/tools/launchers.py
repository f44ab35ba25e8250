"""Programs that start another command: `timeout`, `torchrun`, `uv run`, and any that is not known by name."""

import posixpath
import re
from dataclasses import replace
from itertools import takewhile

from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools.listings import unknown_output
from coverage_plan.ci.tools.mentions import listed_command, tests_named
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.packages import install, install_project
from coverage_plan.ci.tools.shells import SCRIPT_SUFFIXES
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap
from coverage_plan.ci.workspace import absolute

_STARTS_A_COMMAND = re.compile(
    r"(?:.*/)?(?:python[\d.]*|py\.?test|(?:ba|z)?sh|pwsh|make|tox|nox|hatch|uvx?|torchrun|mpirun|mpiexec|docker|coverage"
    r"|pip3?|conda|mamba|apt-get|apt|just|pixi|poetry|pdm|ctest|bazel)"
)
_HOLDS_A_COMMAND = re.compile(r"(?:^|[\s;&|(/])(?:python[\d.]* |pytest\b|make |bash |tox\b|nox\b|torchrun |\S+\.sh\b)")
_ABOUT_TESTS = re.compile(r"(?i)(?<!la)(?<!at)(?<!doc)test(?:s?\b|s?_)")
_NAMED_LIKE_A_COMMAND = re.compile(r"(?i)^⟦(?:run_?)?(?:cmd|commands?|script|run)⟧")
_STARTS_ELSEWHERE = re.compile(r"ssh|run|exec|invoke|build-env|(?:send|run)-command|submit-job")
_READ_A_SCRIPT = ("ssh", "su", "sbatch", "srun", "qsub", "bsub")
_TASK_RUNNERS = ("invoke", "inv", "task", "spin", "doit", "mise", "rake", "earthly", "dagger", "pants", "rye")
_UV_OPTIONS = """--with --extra --group --only-group --python -p --directory --project --package --index --from
    --env-file --with-requirements --with-editable --index-url --extra-index-url --no-group --no-extra --index-strategy
    --color --cache-dir --config-file --resolution --prerelease --link-mode --torch-backend --exclude-newer -w
"""


def cloud_client(command: Command) -> Output:
    """`gcloud`, `aws` and the like mostly copy files, but some of their subcommands start a command."""
    is_a_start = any(map(_STARTS_ELSEWHERE.fullmatch, command.arguments[:5]))
    return (is_a_start and _started_by(command)) or Output((gap(command.words[0]),))


def _started_by(command: Command) -> Output | None:
    """A launcher's options need not be known: what it starts begins at the first word that can be run."""
    for position, word in enumerate(command.arguments, start=1):
        before = command.words[1:position]
        is_value = word.startswith("-") and "=" in word
        if listed := listed_command(word):
            return command.shell(listed)
        if " " in word.strip() and _HOLDS_A_COMMAND.search(script := word.partition("=")[2] if is_value else word):
            return _with_assignments(command, before).shell(script)
        is_name = before[-1:] in (("-n",), ("--name",), ("-e",)) and word in ("python", "pytest")
        if (_STARTS_A_COMMAND.fullmatch(word) and not is_name) or _is_script(command, word):
            return _with_assignments(command, before).run(command.words[position:])
    if command.stdin and _HOLDS_A_COMMAND.search(command.stdin) and command.words[0] in _READ_A_SCRIPT:
        return replace(command, stdin=None).shell(command.stdin)
    return None


def unknown(command: Command) -> Output:
    if output := _started_by(command):
        return output
    name, scope = posixpath.basename(command.words[0]), tests_named(command, command.arguments)
    is_about_tests = (
        _ABOUT_TESTS.search(name)
        or "test" in takewhile(lambda word: not word.startswith("--") or "=" in word, command.words[1:3])
        or (name in _TASK_RUNNERS and "test" in " ".join(word for word in command.arguments if "://" not in word))
    )
    was_fetched = command.folder is None and command.trace.workspace.placed(command.cwd) and not has_gap(command.cwd)
    may_be_anything = not command.arguments and _NAMED_LIKE_A_COMMAND.fullmatch(name) and not was_fetched
    may_run = has_gap(name) or re.search(r"run|launch|exec|submit|\bci\b", " ".join(command.words[:2]))
    given = tests_named(command, command.arguments, through_lists=False) if scope and not may_run else ()
    is_given_files = any(word.endswith(".py") for word in given)
    if is_about_tests or may_be_anything or (scope and (may_run or is_given_files)):
        why = "the program is chosen when the job runs" if has_gap(name) else "this program is not known"
        scope = [] if scope == ["test"] else scope
        command.may_run_tests(why, scope or (EVERYTHING if name in _TASK_RUNNERS else ()))
    return unknown_output(command) if scope or "test_" in (command.stdin or "") else Output((gap(name),))


def _is_script(command: Command, word: str) -> bool:
    if word.endswith(SCRIPT_SUFFIXES):
        return not word.startswith("-") and bool(command.find_file(word))
    path = command.trace.workspace.existing(absolute(command.cwd, word)) if command.words[0] in _READ_A_SCRIPT else None
    return bool(path and (command.trace.checkout.read(path) or "").startswith("#!"))


def _with_assignments(command: Command, words: tuple[str, ...]) -> Command:
    return command.with_env(dict(word.split("=", 1) for word in words if re.match(r"[A-Za-z_]\w*=", word)))


def prefix(command: Command) -> Output:
    """`env`, `sudo`, `time`, `timeout` and others, whose first plain word is the command."""
    if command.words[0] == "command" and command.arguments[:1] in (("-v",), ("-V",)):
        return command.run(("which", *command.arguments[1:]))
    with_value = "-u -g -C --user" if command.words[0] == "sudo" else "-u -k -s -n -o -f -C --signal --kill-after"
    line = read_options(command.arguments, with_value, stop=True)
    if command.words[0] == "env":
        kept = {name: value for name, value in command.env.items() if name not in line.all("-u", "--unset")}
        command = replace(command.moved_to(line.last("-C", "--chdir") or "."), env=kept)
    words = [*line.operands, *line.after_dashes][command.words[0] == "timeout" :]
    start = next((at for at, word in enumerate(words) if not re.match(r"[A-Za-z_]\w*=|-", word)), len(words))
    return _with_assignments(command, tuple(words[:start])).run(words[start:])


def python_launcher(command: Command) -> Output:
    """`torchrun`, `accelerate launch`, `deepspeed` and `coverage run` take a script or `-m module`, as Python does."""
    if command.words[0] == "coverage" and "run" not in command.arguments[:2]:
        return Output()
    for position, word in enumerate(command.arguments, start=1):
        if word in ("-m", "--module"):
            rest = command.words[position + 1 :]
            start = next((at for at, each in enumerate(rest) if re.fullmatch(r"[A-Za-z_][\w.]*", each)), 0)
            return command.run(("python", "-m", *rest[start:]))
        is_value = command.words[position - 1].startswith("--") and "=" not in command.words[position - 1]
        if (word.endswith(".py") and word[0] != "-") or (
            is_gap(word) and not is_value and re.search(r"(?i)test|file", word)
        ):
            return command.run(("python", *command.words[position:]))
    return unknown(command)


def uv(command: Command) -> Output:
    outer = read_options(command.arguments, _UV_OPTIONS, stop=True)
    words = ("run", *command.arguments) if command.words[0] == "uvx" else outer.operands
    action, *rest = words[words[:1] == ("tool",) :] or ("",)
    if action == "pip":
        return command.run(("pip", *rest))
    line = read_options(rest, _UV_OPTIONS, stop=True)
    inside = command.moved_to(line.last("--directory") or outer.last("--directory") or ".")
    if action in ("run", "sync"):
        extras = ["*"] if line.has("--all-extras") else line.all("--extra")
        install_project(inside, extras, ["dev", *line.all("--group", "--only-group")])
        install(inside, line.all("--with"))
    started = [*line.operands, *line.after_dashes]
    if action != "run" or not started:
        return Output()
    if is_gap(started[0]) and started[1:]:
        return unknown(replace(inside, words=("uv", *started[1:])))
    return inside.run(
        ["python", "-m", *started] if line.has("-m", "--module") else [started[0].partition("@")[0], *started[1:]]
    )
