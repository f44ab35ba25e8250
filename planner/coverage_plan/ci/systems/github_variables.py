"""What the steps of a GitHub Actions job hand on: variables in `$GITHUB_ENV`, and outputs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coverage_plan.ci.systems.expressions import Context, Open, as_choices, condition, resolved
from coverage_plan.ci.values import Choices, either, gap, is_gap, narrowed, ways
from coverage_plan.ci.workspace import ENV_FILE, OUTPUT_FILE, Workspace
from coverage_plan.ci.yaml_files import as_mapping, as_text

Doubts = frozenset[str]  # the conditions of a step that may or may not hold

_FILE_NAMES = {ENV_FILE: "GITHUB_ENV", OUTPUT_FILE: "GITHUB_OUTPUT"}
_ENTRY = re.compile(r"(?m)^(?:([\w.-]+)=(.*)|([\w.-]+)<<(.+)\n((?s:.*?))\n?^\4$)")
_UNKNOWN_ENTRY = re.compile(r"(?m)^[\w.-]*⟦")
_PRINTED_ENTRY = re.compile(r"::set-(env|output) name=([\w.-]+)::(.*)")
_SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|0|1|")
_PATHS = re.compile(r"test|[\w.]+/")
_HAS_OUTPUT = re.compile(r"steps\.([\w-]+)\.outputs\.[\w-]+(?:!=''|=='[^']+')?")
_WHILE_ALL_IS_WELL = ("always()", "success()", "!cancelled()", "!failure()")


@dataclass(frozen=True)
class Handed:
    """By one step."""

    step: str
    doubts: Doubts
    env: Mapping[str, Choices]
    outputs: Mapping[str, Any]


def doubts_of(value: object, context: Context) -> Doubts:
    text = re.sub(r"\s|\$\{\{|\}\}", "", as_text(value))
    parts = [text] if "||" in text or "!(" in text else text.split("&&")
    return frozenset(parts).difference(_WHILE_ALL_IS_WELL) if condition(value, context) is None else frozenset()


def env_after(env: Mapping[str, Any], earlier: Iterable[Handed], doubts: Doubts) -> Open:
    """For a step with these doubts. Where it runs, so did each earlier step that has no others."""
    found, unset = Open(env), set[str]()
    for each in earlier:
        for name, texts in each.env.items():
            is_sure = each.doubts <= doubts
            # Of several steps that each may give the paths of the tests, one is taken to run.
            if is_sure or (name in unset and all(map(_PATHS.match, texts))):
                unset.discard(name)
            elif name not in found:
                unset.add(name)
            found[name] = either(texts if is_sure or name not in found else (found[name], *texts))
    return Open(found | or_empty({name: found[name] for name in unset}))


def outputs_after(earlier: Iterable[Handed], doubts: Doubts) -> Open:
    """A step has also run if one of the doubts is whether it gave an output."""
    ran = {found[1] for each in doubts if (found := _HAS_OUTPUT.fullmatch(each))}
    return Open(
        (each.step, Open(outputs=each.outputs if each.doubts <= doubts or each.step in ran else or_empty(each.outputs)))
        for each in earlier
    )


def or_empty(values: Mapping[str, Any]) -> dict[str, Any]:
    """Of a step or a job that may be skipped. An unknown value stands for the empty one too."""
    found = {name: each if any(map(is_gap, ways(each))) else either([each, ""]) for name, each in values.items()}
    return Open(found) if isinstance(values, Open) else found


def texts_by_name(given: Any, context: Context) -> dict[str, Any]:
    """An `env`, `outputs` or `with`, whose values are always texts. It may be one expression as a whole."""
    options = [as_mapping(each) for each in ways(resolved(given, context))]
    return {
        name: either(text for each in options for text in as_choices(each.get(name)))
        for name in dict.fromkeys(name for each in options for name in each)
    }


def take_each(workspace: Workspace, branches: Sequence[Callable[[], object]]) -> None:
    """Afterwards a file may hold what any of them wrote."""
    start, ends = workspace.written, []
    for branch in branches:
        workspace.written = {ENV_FILE: ("",), OUTPUT_FILE: ("",)} | start
        branch()
        ends.append(workspace.written)
    keep_all(workspace, ends or [start])


def keep_all(workspace: Workspace, states: Sequence[Mapping[str, Choices]]) -> None:
    paths = dict.fromkeys(path for state in states for path in state)
    workspace.written = {path: narrowed(text for state in states for text in state.get(path, ())) for path in paths}


def note_printed(workspace: Workspace, printed: Choices) -> None:
    """`::set-output` and `::set-env` are the older ways to write the two files."""
    entries = [_PRINTED_ENTRY.findall(text) for text in printed]
    for wanted, path in (("env", ENV_FILE), ("output", OUTPUT_FILE)) if any(entries) else ():
        texts = ("".join(f"\n{name}={value}\n" for kind, name, value in way if kind == wanted) for way in entries)
        workspace.write(path, narrowed(texts), append=True)


def taken_from(workspace: Workspace, file: str, before: Mapping[str, Choices], unseen: str) -> dict[str, Choices]:
    """Empties one of the two files, and gives its `name=value` and `name<<END` entries.

    `unseen` is code whose writes may have been missed. Then the names that it spells may have other values. So may
    any switch, if an entry is unknown.
    """
    files = workspace.written.pop(file, ())
    options = [{found[1] or found[3]: found[2] or found[5] or "" for found in _ENTRY.finditer(text)} for text in files]
    found = {
        name: narrowed(text for way in options for text in ((way[name],) if name in way else before.get(name, ("",))))
        for name in dict.fromkeys(name for way in options for name in way)
    }
    is_open = any(_UNKNOWN_ENTRY.search(_ENTRY.sub("", text)) for text in files)
    if is_open or _FILE_NAMES[file] in unseen:
        spelt = set(re.findall(r"""(?:["']|\\n)([\w-]+)(?:=|["'],)""", unseen))
        for name, texts in {**before, **found}.items():
            is_switch = all(map(_SWITCH.fullmatch, texts))
            if (is_switch and is_open) or (name in spelt and (is_switch or name not in found)):
                found[name] = narrowed((*texts, gap(name)))
    return found
