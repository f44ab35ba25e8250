"""Task runners that keep their tasks in TOML tables: pixi, PDM, Poe, Rye and Pipenv. Poetry only starts commands."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import Any

from coverage_plan.ci.tools.fields import filled
from coverage_plan.ci.tools.mentions import TEST_WORD
from coverage_plan.ci.tools.options import read_options, split_words
from coverage_plan.ci.tools.packages import install_project
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text
from coverage_plan.wildcards import matches

_MOST_DEPTH = 8
_WITH_VALUE = "-e --environment --manifest-path -m -C --directory -p -P --project --root --venv --executor --color"
_OWN_FILES = {"pixi": ("pixi.toml",), "pipenv": ("Pipfile",), "poe": ("poe_tasks.toml",)}
_FIRST_STEPS = ("depends-on", "depends_on", "deps")
_STEPS = ("composite", "sequence", "parallel", "chain", "switch", "ref")  # these get the task's arguments
_ARGUMENTS = re.compile(r"\{args(?::([^}]*))?\}|\$\{?POE_EXTRA_ARGS\}?")

Table = dict[str, Any]


def table_runner(command: Command) -> Output:
    """`pixi run test`, `pdm run test`, `poe test`; what is no task is a command."""
    program, checkout = command.words[0].replace("poethepoet", "poe"), command.trace.checkout
    line = read_options(command.arguments, _WITH_VALUE, stop=True)
    if is_run := program != "poe" and line.operands[:1] in (("run",), ("r",), ("exec",)):
        line = read_options([*command.arguments[: -len(line.operands)], *line.operands[1:]], _WITH_VALUE, stop=True)
    name, *arguments = [*line.operands, *line.after_dashes] or [""]
    place = line.last("--manifest-path", "-m", "-C", "--directory", "-p", "-P", "--project", "--root") or "."
    start = next(iter(command.find(place)), "")
    start = posixpath.dirname(start) if start in checkout.files else start
    path = checkout.nearest(start, *_OWN_FILES.get(program, ()), "pyproject.toml") or ""
    table = checkout.table(path, "tool", program) or ({} if path.endswith("pyproject.toml") else checkout.table(path))
    root = command.at(path).moved_to(in_workspace(posixpath.dirname(path)))
    tasks = _Tasks(root, program, {} if program == "poetry" else table, line.last("-e", "--environment"))
    if name in ("install", "sync") and not is_run and program != "poe":
        install_project(command, ["*"] if "--all-extras" in arguments else [])
    elif (program, name, is_run) in (("rye", "test", False), ("poetry", "poe", False)):
        command.run(["pytest" if name == "test" else name, *(word for word in arguments if word != "--")])
    elif not tasks.run(tasks.root, name, arguments[arguments[:1] == ["--"] :]):
        inside = command.moved_to(line.last("-C", "--directory") or ".")
        if is_run:
            return inside.shell(f"{name} {shlex.join(arguments)}") if " " in name else inside.run([name, *arguments])
        if TEST_WORD.search(name):
            command.cannot_follow(f"no plain task is called {name}")
    return Output()


class _Tasks:
    def __init__(self, root: Command, program: str, table: Table, environment: str | None) -> None:
        self.program, self.tables = program, _task_tables(table)
        for each in as_list(table.get("include")):
            for path in root.find_file(as_text(as_mapping(each).get("path", each))):
                self.tables += _task_tables(
                    root.trace.checkout.table(path, "tool", "poe") or root.trace.checkout.table(path)
                )
        features = as_mapping(table.get("environments")).get(environment or "")
        names = as_list(as_mapping(features).get("features") if isinstance(features, dict) else features)
        chosen = [as_mapping(as_mapping(table.get("feature")).get(as_text(name))) for name in names]
        self.preferred = [found for each in chosen for found in _task_tables(each)]
        self.root = root.with_env(dict.fromkeys(("POE_ROOT", "PIXI_PROJECT_ROOT", "PDM_PROJECT_ROOT"), root.cwd))
        shared = as_mapping(table.get("scripts")).get("_")
        for each in (table, shared, *(own.get("activation") for own in (table, *chosen))):
            self.root = _with_variables(self.root, as_mapping(each))
        self._active: list[str] = []

    def run(self, command: Command, name: str, arguments: Sequence[str]) -> bool:
        """Whether there is such a task. One that starts its own name means the program."""
        pattern = without_gaps(name, "*")
        for tables in (self.preferred, self.tables):
            found = [(k, task) for table in tables for k, task in table.items() if matches(pattern, k)]
            if found := [(key, task) for key, task in found if key not in self._active]:
                break
        for key, task in found if len(self._active) < _MOST_DEPTH else ():
            self._active.append(key)
            for hook in (f"pre_{key}", f"post_{key}") if self.program == "pdm" else ():
                self.run(command, hook, ())
            self._task(command, task, arguments)
            self._active.pop()
        return bool(found)

    def _task(self, command: Command, task: Any, arguments: Sequence[str]) -> None:
        command.trace.spend()
        is_steps = isinstance(task, list) and self.program == "poe"
        settings = task if isinstance(task, dict) else {"sequence" if is_steps else "cmd": task}
        named, arguments = _named(
            as_list(settings.get("args")) if self.program == "pixi" else _declared(settings), arguments
        )
        inside = _with_variables(command.with_env(named), settings)

        def with_values(text: str) -> str:
            return re.sub(r"\{\{ *([^{}]*?) *\}\}", lambda each: named.get(each[1], gap(each[1])), text)

        folder = with_values(as_text(settings.get("cwd", settings.get("working_dir"))))
        inside = inside.moved_to(self.root.moved_to(filled(folder, inside)).cwd) if folder else inside
        for key in (*_FIRST_STEPS, *_STEPS):
            steps = as_list(settings.get(key))
            has_place = any(_ARGUMENTS.search(as_text(each)) for each in steps)
            for step in steps:
                given = arguments if key in _STEPS and (not has_place or _ARGUMENTS.search(as_text(step))) else ()
                if isinstance(step, dict) and "task" in step:
                    values = [
                        each for value in as_list(step.get("args")) for each in as_mapping(value).values() or [value]
                    ]
                    self.run(self.root, as_text(step["task"]), [with_values(as_text(each)) for each in values])
                elif isinstance(step, str):
                    text = _with_arguments(step, given)
                    first, *rest = split_words(filled(text, inside)) or [""]
                    self.run(self.root if key in _FIRST_STEPS else inside, first, rest) or inside.shell(text)
                else:
                    self._task(inside, step, given)
        own = as_list(settings.get("cmd", settings.get("shell")))
        if own and self.program == "pixi":  # its shell reads the words too
            own = [" ".join(shlex.quote(word) if " " in word and own[1:] else word for word in map(as_text, own))]
        if len(own) == 1:
            is_one_line = "cmd" in settings and self.program != "pixi"
            text = re.sub(r"(?:(?<!\S)#.*)?\\?\n", " ", as_text(own[0]) + "\n") if is_one_line else as_text(own[0])
            inside.shell(_with_arguments(with_values(text), arguments))
        elif own:
            words = (
                word if _ARGUMENTS.fullmatch(word) else shlex.quote(with_values(word)) for word in map(as_text, own)
            )
            inside.shell(_with_arguments(" ".join(words), arguments))
        if function := as_text(settings.get("script", settings.get("call"))):
            _call(inside, function, arguments)


def _task_tables(table: Table, depth: int = 0) -> list[Table]:
    """pixi keeps tasks under each feature and platform too."""
    own = [as_mapping(table.get(key)) for key in ("tasks", "scripts")]
    inner = [as_mapping(each) for key in ("feature", "target") for each in as_mapping(table.get(key)).values()]
    return own + [found for each in inner if depth < 2 for found in _task_tables(each, depth + 1)]


def _with_variables(command: Command, settings: Table) -> Command:
    for name, value in as_mapping(settings.get("env")).items():
        if not isinstance(value, dict) or name not in command.env:
            command = command.with_env({name: filled(as_text(as_mapping(value).get("default", value)), command)})
    return command


def _declared(settings: Table) -> list[Table]:
    """Poe's arguments, which are options unless they say otherwise."""
    own = settings.get("args")
    tables = [{"name": k, **as_mapping(v)} for k, v in own.items()] if isinstance(own, dict) else as_list(own)
    tables = [each if isinstance(each, dict) else {"name": each} for each in tables]
    return [each if each.get("positional") else {"options": [f"--{each.get('name')}"]} | each for each in tables]


def _named(declared: Sequence[Any], arguments: Sequence[str]) -> tuple[dict[str, str], Sequence[str]]:
    """The values of a task's own arguments, and the words that are left."""
    if not declared:
        return {}, arguments
    tables = [each if isinstance(each, dict) else {"arg": each} for each in declared]
    valued = [as_text(o) for each in tables if each.get("type") != "boolean" for o in as_list(each.get("options"))]
    line, named = read_options(arguments, valued), dict[str, str]()
    rest = list(line.operands)
    for each in tables:
        name, options = as_text(each.get("arg", each.get("name"))), list(map(as_text, as_list(each.get("options"))))
        taken = [value or "true" for value in line.all(*options)]
        if not options or (taken and each.get("multiple")):
            count = len(rest) if each.get("multiple") else 1
            taken, rest = taken + rest[:count], rest[count:]
        default = " ".join(map(as_text, as_list(each.get("default") or None)))
        named |= dict.fromkeys((name, name.replace("-", "_")), " ".join(taken) or default)
    return named, [*rest, *line.after_dashes]


def _with_arguments(text: str, arguments: Sequence[str]) -> str:
    text, places = _ARGUMENTS.subn(lambda found: shlex.join(arguments) or found[1] or "", text.replace("{pdm}", "pdm"))
    return text if places else f"{text.strip()} {shlex.join(arguments)}"


def _call(command: Command, function: str, arguments: Sequence[str]) -> None:
    """`module:function(...)`"""
    module, _, call = function.partition(":")
    paths = command.trace.workspace.find_module(command.cwd, module)
    texts = (command.trace.read(path if path.endswith(".py") else f"{path}/__init__.py") or "" for path in paths)
    if module in ("pytest", "unittest") or not call:
        command.run(["python", "-m", module, *(re.findall(r"""["']([^"']*)["']""", call) or arguments)])
    elif any(re.search(r"pytest|unittest", text) for text in texts):
        command.cannot_follow(f"{function} may start tests")
