"""Labels that an earlier job works out. They are taken to be the GPU labels that this job or its files spell."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.labels import machine_of
from coverage_plan.ci.model import RunnerLabel
from coverage_plan.ci.systems.expressions import Context, interpolated
from coverage_plan.ci.tools.mentions import without_comments
from coverage_plan.ci.values import gap, has_gap, without_gaps
from coverage_plan.ci.yaml_files import Located, as_list, as_mapping, as_text, place_of, texts_in
from coverage_plan.hardware import machine_of_label

_MOST_FILES = 50
_DATA_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:ya?ml|json|toml)\b")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +\.*([\w.]+)")
_LABEL_SHAPED = re.compile(r"(?<![\w./-])[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)+(?![\w/])")
_BETWEEN_ROWS = re.compile(r"(?m)^[ \t]*- |\}\s*,\s*\{")  # of a list in YAML or JSON
_ROW_ENTRY = re.compile(r"""\b(\w+)["']?: *["']?([\w.-]+)""")
_STARTS_A_MACHINE = re.compile(r"(?i)cml.runner|instances create|run-instances|vm create")
_ACCELERATOR = re.compile(r"--accelerator[= ]\S+")
_SYSTEMS = {"linux": "Linux", "windows": "Windows", "macos": "macOS"}


def system_of(labels: Sequence[RunnerLabel]) -> dict[str, str]:
    """The `runner` context, as far as the labels agree on it."""
    names = (
        "windows" if "windows" in each.text.lower() else machine_of(each.text).capabilities.get("os") for each in labels
    )
    systems = {_SYSTEMS.get(str(name), "") for name in names}
    return {"os": systems.pop()} if len(systems) == 1 and "" not in systems else {}


def machines_started(job: Mapping[str, Any], context: Context) -> list[RunnerLabel]:
    """The GPU instances that its steps ask of a cloud, through an action for runners or by a command."""
    found = []
    for step in map(as_mapping, as_list(job.get("steps"))):
        if "runner" in as_text(step.get("uses")) or _STARTS_A_MACHINE.search(as_text(step.get("run"))):
            for given in texts_in([step.get("with"), step.get("run")]):
                for text in map(without_comments, interpolated(given, context)):
                    names = [word for word in _LABEL_SHAPED.findall(text) if machine_of_label(word.lower())]
                    names += [re.sub(r"^--\w+.|[\"']", "", each) for each in _ACCELERATOR.findall(text)]
                    found += [RunnerLabel(name, place_of(given), "github") for name in names]
    return list(dict.fromkeys(found))


def on_machines(labels: Sequence[RunnerLabel], started: Sequence[RunnerLabel]) -> list[RunnerLabel]:
    """A label that tells nothing of its machine is taken to be for one that an earlier job has started."""
    found = []
    for label in labels:
        is_silent = not has_gap(label.text) and not (own := machine_of(label.text)).model and not own.has_no_gpu
        found += [replace(each, text=f"{label.text}, {each.text}") for each in started if is_silent] or [label]
    return list(dict.fromkeys(found))


def worked_out(labels: Sequence[RunnerLabel], texts: Sequence[str]) -> list[RunnerLabel]:
    """Of several unknown labels, such as a row's and a default, the texts are taken to explain only the first."""
    found, is_explained = [], False
    for label in labels:
        if not has_gap(label.text):
            found.append(label)
        elif without_gaps(label.text).strip(" ,"):
            found += _filled_in(label, texts) or [label]
        else:
            found += ([] if is_explained else _spelt_in(texts)) or [label]
            is_explained = True
    return found


def texts_behind(checkout: Checkout, own: Sequence[str], job: Mapping[str, Any], read: Iterable[str]) -> list[str]:
    """A job's own texts and the files that it reads, with the modules that those import and the data that it names."""
    used = (as_text(as_mapping(step).get("uses")) for step in as_list(job.get("steps")))
    actions = [path for name in used if name[:2] == "./" for path in checkout.glob(f"{name[2:]}/action.y*ml")]
    named = (
        name
        for text in (*own, *map(checkout.read, actions))
        for name in _DATA_FILE.findall(without_comments(text or ""))
    )
    paths = list(dict.fromkeys([*read, *(path for path in map(posixpath.normpath, named) if _is_data(checkout, path))]))
    for path in paths:  # grows
        paths += [each for each in _imported(checkout, path) if each not in paths and len(paths) < _MOST_FILES]
    return [*own, *(Located.at(checkout.read(path) or "", path, 1) for path in paths)]


def _is_data(checkout: Checkout, path: str) -> bool:
    """Not a workflow, whose labels are for its own jobs."""
    return path in checkout.files and not path.startswith(".github/workflows/")


def _imported(checkout: Checkout, path: str) -> Iterator[str]:
    """The modules beside a Python file that it imports."""
    for name in dict.fromkeys(_IMPORT.findall(checkout.read(path) or "")) if path.endswith(".py") else ():
        if (module := posixpath.join(posixpath.dirname(path), f"{name.rpartition('.')[2]}.py")) in checkout.files:
            yield module


def _spelt_in(texts: Iterable[str]) -> list[RunnerLabel]:
    found: dict[str, RunnerLabel] = {}
    for text in (text for text in texts if isinstance(text, Located)):
        for offset, word in _label_words(text):
            found.setdefault(word, RunnerLabel(word, f"{text.path}:{text.line + offset}", "github"))
    return list(found.values())


@lru_cache(maxsize=1024)
def _label_words(text: str) -> list[tuple[int, str]]:
    """The words that name a GPU and how many there are, and the lists of self-hosted labels, each with its row."""
    found = []
    for offset, row in enumerate(text.split("\n")[:5000]):
        row = row[:1000].partition("#")[0]
        words = [word for word in _LABEL_SHAPED.findall(row) if (machine := machine_of(word)).model and machine.count]
        words += [re.sub(r"[\"']", "", each) for each in re.findall(r"\[(.?self-hosted[^]$]*)\]", row)]
        found += [(offset, word) for word in words]
    return found


def _filled_in(label: RunnerLabel, texts: Iterable[str]) -> list[RunnerLabel]:
    """`linux-gpu-⟦GPU⟧-1` once for each row of a matrix in these texts, such as `{GPU: l4}`, that gives it a model."""
    filled: dict[str, None] = {}
    for row in (row for text in texts for row in _BETWEEN_ROWS.split(re.sub(r"(?m)^[ \t]*#.*", "", text))[:5000]):
        text = label.text
        for name, value in _ROW_ENTRY.findall(row[:1000]):
            text = text.replace(gap(name), value)
        filled[text] = None
    return [replace(label, text=text) for text in filled if text != label.text and machine_of(text).model]
