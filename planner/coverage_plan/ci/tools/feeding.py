"""`xargs` and GNU `parallel`, which start a command for the items of a list."""

import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from coverage_plan.ci.tools.options import read_options, split_words
from coverage_plan.ci.tools.text import input_texts
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import combinations, gap, is_gap, joined, narrowed

_MOST_ROUNDS = 3000
_OF_XARGS = "-I -n -P -L -d -a -s -E --max-procs --max-args --delimiter --arg-file --process-slot-var"
_OF_PARALLEL = """-j -P -I -a -n -N -C -S --jobs --halt --joblog --timeout --retries --delay --results --tagstring
    --colsep --memfree --load --env --workdir --max-args --arg-file"""
_SLOT = re.compile(r"\{(\d*)(\.|//|/\.|/|#|%|=.*?=)?\}")
_PARTS: dict[str, Callable[[str], str]] = {
    "": str,
    ".": lambda path: posixpath.splitext(path)[0],
    "/": posixpath.basename,
    "//": posixpath.dirname,
    "/.": lambda path: posixpath.splitext(posixpath.basename(path))[0],
}


def xargs(command: Command) -> Output:
    line = read_options(command.arguments, _OF_XARGS, stop=True)
    template, mark = [*line.operands, *line.after_dashes] or ["echo"], line.last("-I", "--replace") or "{}"
    is_marked, delimiter = any(mark in word for word in template), line.last("-d", "--delimiter")
    outputs = []
    for text in input_texts(command, line.all("-a", "--arg-file")):
        if delimiter or is_marked:
            items = text.replace(delimiter or "\n", "\n").splitlines()
        else:
            items = split_words(text) if "'" in text or '"' in text else text.split()
        items = [gap("files") if is_gap(item) and not re.search("opt|args", item.lower()) else item for item in items]
        items = list(filter(None, map(str.strip, items)))
        if is_marked:
            outputs.append(run_for_each(command, template, mark, items))
        elif line.last("-n", "--max-args") == "1":
            outputs.append(run_for_each(command, [*template, mark], mark, items))
        else:
            rows = list(map(split_words, text.splitlines())) if line.last("-L") == "1" else [items]
            outputs.append(_in_turn([replace(command, stdin=None).run([*template, *row]) for row in rows if row]))
    return Output(narrowed(text for each in outputs for text in each.text))


def parallel(command: Command) -> Output:
    """Its command is a script for a shell. Without one, each item is."""
    line = read_options(command.arguments, _OF_PARALLEL, stop=True)
    words = [*line.operands, *line.after_dashes]
    groups = [list(group) for _, group in groupby(["", *words], lambda word: word.startswith(":::"))]
    template = " ".join(groups[0][1:]).replace(line.last("-I") or "{}", "{}")
    sources = [
        _rows(command, items) if signs[-1].startswith("::::") else items
        for signs, items in list(pairwise(groups))[1::2]
    ]
    outputs = []
    for row in combinations(sources or [_rows(command, line.all("-a", "--arg-file"))], _MOST_ROUNDS):
        if separator := line.last("-C", "--colsep"):
            row = tuple(" ".join(row).split(separator if len(separator) == 1 else None))
        outputs.append(replace(command, stdin=None).shell(_filled_in(template, row) if template else " ".join(row)))
    return _in_turn(outputs)


def _rows(command: Command, names: Sequence[str]) -> list[str]:
    rows = (row for text in input_texts(command, names) for row in text.splitlines() if row)
    return list(dict.fromkeys(gap("files") if is_gap(row) else row for row in rows))


def _filled_in(template: str, row: Sequence[str]) -> str:
    def value(slot: re.Match[str]) -> str:
        items, part = row[int(slot[1]) - 1 :][:1] if slot[1][:3] else row, _PARTS.get(slot[2] or "")
        return (
            " ".join(shlex.quote(part(item)) if " " in item else part(item) for item in items) if part else gap("slot")
        )

    return _SLOT.sub(value, template if _SLOT.search(template) else template + " {}")


def run_for_each(command: Command, template: Sequence[str], mark: str, items: Sequence[str]) -> Output:
    return _in_turn(
        [replace(command, stdin=None).run([word.replace(mark, item) for word in template]) for item in items]
    )


def _in_turn(outputs: Sequence[Output]) -> Output:
    return Output(joined([output.text for output in outputs]))
