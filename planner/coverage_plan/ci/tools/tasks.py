"""Task runners whose tasks are named shell commands: just, pixi, PDM, Poe and Poetry."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import Any

from coverage_plan.ci.tools.options import read_options, split_words
from coverage_plan.ci.tools.packages import install_project
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, texts_in
from coverage_plan.wildcards import matches

_MOST_DEPTH = 8
_LINE = re.compile(r"(?m)^((?:.*\\\n)*[^#\n]*).*")
_RECIPE = re.compile(r"(?m)^@?([\w-]+)((?: +[^\n:]*)?):(?!=)(.*)\n((?:[ \t].*\n|\n)*)")


def table_runner(command: Command) -> Output:
    """`pixi run test`, `pdm run test`, `poe test`; what is no task is a command."""
    program, checkout = command.words[0], command.trace.checkout
    words = [word for word in command.arguments if word != "run"] if "run" in command.words[:4] else command.arguments
    line = read_options(words, "-e --environment --manifest-path -C --directory -p", stop=True)
    name, *arguments = [*line.operands, *line.after_dashes] or [""]
    start = next(iter(command.find(line.last("--manifest-path") or ".")), "")
    start = posixpath.dirname(start) if start in checkout.files else start
    path = checkout.nearest(start, *["pixi.toml"] * (program == "pixi"), "pyproject.toml") or ""
    table = checkout.table(path) if path.endswith("pixi.toml") else checkout.table(path, "tool", program)
    tasks = [] if program == "poetry" else _task_tables(table)
    if name in ("install", "sync"):
        install_project(command, ["*"] if line.has("--all-extras") else [])
    elif not _task(command.at(path).moved_to(in_workspace(posixpath.dirname(path))), tasks, name, arguments):
        return command.run([name, *arguments]) if "run" in command.words[:4] or "test" in name else Output()
    return Output()


def _task_tables(table: dict[str, Any], depth: int = 0) -> list[dict[str, Any]]:
    """pixi keeps tasks under each feature and platform too."""
    own = [as_mapping(table.get(key)) for key in ("tasks", "scripts")]
    inner = [as_mapping(each) for key in ("feature", "target") for each in as_mapping(table.get(key)).values()]
    return own + [found for each in inner if depth < 2 for found in _task_tables(each, depth + 1)]


def _task(command: Command, tables: list[dict[str, Any]], name: str, arguments: Sequence[str], depth: int = 0) -> bool:
    found = [task for table in tables for key, task in table.items() if matches(without_gaps(name, "*"), key)]
    for task in found if depth < _MOST_DEPTH else ():
        command.trace.spend()
        settings = task if isinstance(task, dict) else {"cmd" if isinstance(task, str) else "sequence": task}
        inside = command.moved_to(as_text(settings.get("cwd", ".")))
        inside = inside.with_env({key: as_text(value) for key, value in as_mapping(settings.get("env")).items()})
        for step in texts_in(
            [settings.get(key) for key in ("depends-on", "depends_on", "composite", "sequence", "deps")]
        ):
            first, *rest = split_words(step) or [""]
            if not _task(command, tables, first, rest, depth + 1):
                inside.shell(step)
        own = as_list(settings.get("cmd", settings.get("shell")))
        if text := as_text(own[0]) if len(own) == 1 else shlex.join(map(as_text, own)):
            text = re.sub(r"\{\{(.*?)\}\}", lambda each: gap(each[1]), re.sub(r"\{args:?([^}]*)\}", r"\1", text))
            inside.shell(f"{text.strip()} {shlex.join(arguments)}")
    return bool(found)


def just(command: Command) -> Output:
    line = read_options(command.arguments, "-f --justfile -d --working-directory", stop=True)
    given = next(iter(command.find_file(line.last("-f", "--justfile") or "")), None)
    path = given or command.trace.checkout.nearest(command.folder or "", "justfile", "Justfile", ".justfile") or ""
    text = (command.trace.read(path) or "") + "\n"
    variables = {name: gap(name) for name in re.findall(r"(?m)^(?:export +)?([\w-]+) *:=", text)}
    variables |= {
        name: value for name, _, value in re.findall(r"""(?m)^(?:export +)?([\w-]+) *:= *(["'])(.*)\2$""", text)
    }
    words = [word for word in line.operands if "=" not in word or word.startswith("-")]
    recipes = {found[1]: found for found in _RECIPE.finditer(text)}
    inside = command.moved_to(in_workspace(posixpath.dirname(path)))

    def run(name: str, arguments: list[str], depth: int) -> list[str]:
        """Returns the arguments that the recipe did not take."""
        command.trace.spend()
        recipe, values = recipes[name], dict(variables)
        for parameter in split_words(recipe[2]):
            key, _, default = parameter.partition("=")
            taken = arguments if key[:1] in "*+" else arguments[:1]
            values[key.lstrip("*+$")], arguments = " ".join(taken) or default, arguments[len(taken) :]
        for call, plain in (
            re.findall(r"\(([^)]*)\)|([\w-]+)", recipe[3].partition("#")[0]) if depth < _MOST_DEPTH else ()
        ):
            first, *rest = split_words(call or plain) or [""]
            run(first, [values.get(word, word) for word in rest], depth + 1) if first in recipes else None
        body = re.sub(r"\{\{(.*?)\}\}", lambda each: values.get(each[1].strip(), gap(each[1])), recipe[4])
        body = re.sub(r"(?m)^[ \t]*[@-](?=[a-z.])", "", body)
        if not body.lstrip().startswith("#!"):  # each line then has a shell of its own
            body = _LINE.sub(lambda line: f"( {line[1]} )" if re.search(r"\bcd ", line[1]) else line[0], body)
        inside.at(path, text.count("\n", 0, recipe.start()) + 2).shell(body)
        return arguments

    words = words or list(recipes)[:1]
    while words and (names := [name for name in recipes if matches(without_gaps(words[0], "*"), name)]):
        words = [run(name, words[1:], 0) for name in names][-1]
    if any("test" in word for word in words[:2]):
        command.cannot_follow(f"no plain recipe is called {words[0]}")
    return Output()
