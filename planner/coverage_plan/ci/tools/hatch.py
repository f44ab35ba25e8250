"""hatch: `hatch test`, and the scripts of its environments."""

import itertools
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from coverage_plan.ci.tools.fields import from_environment, with_fields
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.packages import install, install_project
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, narrowed, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text, texts_in
from coverage_plan.wildcards import matches

_TEST_OPTIONS = ("-py", "--python", "-i", "--include", "-x", "--exclude", "--retries", "--retry-delay")
_TEST_SCRIPTS = dict.fromkeys(("run", "run-cov"), "pytest {args}")  # built in
_TEST_FLAGS = ("-a", "--all", "-c", "--cover", "--cover-quiet", "-p", "--parallel", "-r", "--randomize")
_MOST_DEPTH = 8
_MOST_ROWS = 200

Table = dict[str, Any]
Row = dict[str, str]  # of a matrix


def hatch(command: Command) -> Output:
    line = read_options(command.arguments, "-e --env --data-dir --cache-dir --config -p --project", stop=True)
    action, *words = line.operands[line.operands[:1] == ("env",) :] or ("",)
    checkout = command.trace.checkout
    path = checkout.nearest(command.folder or "", "hatch.toml", "pyproject.toml") or "pyproject.toml"
    folder = posixpath.dirname(path)
    tables = checkout.table(posixpath.join(folder, "pyproject.toml"), "tool", "hatch", "envs")
    tables = tables | checkout.table(posixpath.join(folder, "hatch.toml"), "envs")
    inside = command.at(path).moved_to(in_workspace(folder))
    if "--" in words:  # only the first is hatch's own
        words.remove("--")
    if action == "test":
        words = [w for before, w in zip(["", *words], words, strict=False) if {before, w}.isdisjoint(_TEST_OPTIONS)]
        settings, arguments = _settings(tables, "hatch-test"), [word for word in words if word not in _TEST_FLAGS]
        if not any(map(inside.find, arguments)):
            arguments += texts_in(settings.get("default-args", ["tests"] if inside.find("./tests") else []))
        script = "run-cov" if {"-c", "--cover", "--cover-quiet"} & set(words) else "run"
        _run_rows(inside, settings, _rows(settings), [script, *texts_in(settings.get("extra-args")), *arguments])
    elif action == "run":
        picks = list(itertools.takewhile(lambda word: word[:1] in "+-" and "=" in word and word[:2] != "--", words))
        inner = read_options(words[len(picks) :], "-e --env -i --include -x --exclude -f --filter", stop=True)
        first, *arguments = inner.operands or ("",)
        name, _, script = first.rpartition(":") if " " not in first.partition(":")[0] else ("", "", first)
        names = [name] if name else inner.all("-e", "--env") or line.all("-e", "--env")
        picks += [f"+{each}" for each in inner.all("-i", "--include")]
        for name in names or command.env.get("HATCH_ENV", ("default",)):
            _run_named(inside, tables, name, picks, [script, *arguments])
    return Output()


def _run_named(command: Command, tables: Table, name: str, picks: Sequence[str], words: Sequence[str]) -> None:
    """`test.py3.12` is a row of the matrix of `test`."""
    stem, _, variant = name.partition(".")
    patterns = {without_gaps(each, "*") for each in (name, stem)}
    found = [each for each in {"hatch-test": None, **tables} if any(matches(p, each) for p in patterns)]
    for each in found or ["default"]:
        settings = _settings(tables, each)
        rows = [row for row in _rows(settings) if all(_is_picked(row, pick) for pick in picks)]
        named = [row for row in rows if all(value in variant for value in row.values()) and not has_gap(variant)]
        _run_rows(command, settings, named or rows or _rows(settings), words)


def _is_picked(row: Row, pick: str) -> bool:
    name, _, values = pick[1:].partition("=")
    return name not in row or has_gap(values) or (row[name] in values.split(",")) == (pick[0] == "+")


def _settings(tables: Table, name: str, depth: int = 0) -> Table:
    own = as_mapping(tables.get(name))
    template = as_text(own.get("template", name if own.get("detached") else "default"))
    base = _settings(tables, template, depth + 1) if template != name and depth < _MOST_DEPTH else {}
    inherited = _TEST_SCRIPTS if name == "hatch-test" else as_mapping(base.get("scripts"))
    scripts = as_mapping(own.get("extra-scripts")) | inherited | as_mapping(own.get("scripts"))
    return base | own | {"scripts": scripts, "matrix": own.get("matrix")}


def _rows(settings: Table) -> list[Row]:
    rows = (
        dict(zip(table, map(as_text, values), strict=True))
        for table in map(as_mapping, as_list(settings.get("matrix")))
        for values in itertools.product(*map(as_list, table.values()))
    )
    return list(itertools.islice(rows, _MOST_ROWS)) or [{}]


def _overrides(settings: Table, row: Row, option: str) -> Iterator[tuple[str, Any]]:
    """The keys and values that may be set for the row. Only a condition on the matrix is worked out."""
    for source, tables in as_mapping(settings.get("overrides")).items():
        for name, table in as_mapping(tables).items():
            entries = (e for key in (option, f"set-{option}") for e in as_list(as_mapping(table).get(key)))
            for entry in entries if source != "matrix" or name in row else ():
                if not isinstance(entry, dict):
                    key, has_value, value = as_text(entry).partition("=")
                    yield key, value if has_value else row.get(name, gap(name))
                elif source != "matrix" or row[name] in map(as_text, as_list(entry.get("if", row[name]))):
                    yield as_text(entry.get("key")), entry.get("value", row.get(name, gap(name)))


def _run_rows(command: Command, settings: Table, rows: Sequence[Row], words: Sequence[str]) -> None:
    install(command, texts_in([settings.get("dependencies"), settings.get("extra-dependencies")]))
    install_project(command, texts_in(settings.get("features")))
    done = set[object]()
    for row in rows:
        command.trace.spend()
        scripts, variables = dict(settings["scripts"]), dict[str, tuple[str, ...]]()
        for name, value in _overrides(settings, row, "scripts"):
            scripts[name] = [scripts.get(name), value]
        for name, value in (*as_mapping(settings.get("env-vars")).items(), *_overrides(settings, row, "env-vars")):
            variables[name] = narrowed((*variables.get(name, ()), _filled(command, as_text(value), row, ())))
        inside, (script, *arguments) = replace(command, env={**command.env, **variables}), words
        names = [each for each in scripts if matches(without_gaps(script, "*"), each)]
        texts = [_filled(inside, text, row, arguments) for name in names for text in _lines(inside, scripts, [name])]
        if (work := (*texts, *variables.items())) not in done:
            done.add(work)
            for text in texts:
                inside.shell(text)
            if not names:
                inside.shell(script) if " " in script else inside.run(words)


def _lines(command: Command, scripts: Table, names: list[str]) -> Iterator[str]:
    """Of the last of these scripts, which start each other. What follows a script's name goes after each line."""
    for row in texts_in(scripts[names[-1]]):
        command.trace.spend()
        first, _, rest = row.removeprefix("- ").partition(" ")
        is_script = first in scripts and first not in names and len(names) < _MOST_DEPTH
        yield from (f"{each} {rest}" for each in (_lines(command, scripts, [*names, first]) if is_script else [first]))


def _filled(command: Command, text: str, row: Row, arguments: Sequence[str]) -> str:
    def value(field: str) -> str:
        key, _, rest = field.partition(":")
        if key == "env":
            return from_environment(command, rest)
        if key == "matrix":
            name, has_default, default = rest.partition(":")
            return row.get(name, default if has_default and name not in command.env else gap(name))
        return shlex.join(arguments) or rest if key == "args" else {"root": command.cwd, "/": "/"}.get(key, gap(field))

    return with_fields(text, value)
