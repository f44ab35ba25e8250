"""Programs that print text, which scripts use to build their lists of tests.

A filter that cannot be worked out lets every line through, so that more tests count as run.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from coverage_plan.ci.tools.listings import note_text, unknown_output
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap, joined, narrowed, shell_quoted
from coverage_plan.ci.workspace import absolute

_CHARACTERS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", "\\0": "\n", "[:upper:]": "A-Z", "[:lower:]": "a-z"}
_CHARACTERS |= {"[:space:]": " \t\r\n", "[:blank:]": " \t", "\\\\": "\\"}


def lines(items: Iterable[str]) -> Output:
    return Output(narrowed(["".join(f"{item}\n" for item in items)]))


def echo(command: Command) -> Output:
    flags = command.words[1] if command.arguments and re.fullmatch(r"-[neE]+", command.words[1]) else ""
    text = " ".join(command.arguments[bool(flags) :])
    return Output(((text.replace("\\n", "\n") if "e" in flags else text) + "\n" * ("n" not in flags),))


def printf(command: Command) -> Output:
    template, *values = [word for word in command.arguments if word != "--"] or [""]
    pieces = re.split(r"%-?\d*[sdqb]", template.replace("\\n", "\n").replace("\\0", "\n"))
    slots = len(pieces) - 1
    if set(re.findall(r"%-?\d*([sdqb])", template)) == {"q"}:
        values = list(map(shell_quoted, values))
    rows = [values[start : start + slots] for start in range(0, len(values), slots)] if slots and values else [[]]
    filled = (piece + value for row in rows for piece, value in zip(pieces, [*row, *[""] * (slots + 1)], strict=False))
    return Output(narrowed(["".join(filled)]))


def input_texts(command: Command, names: Sequence[str]) -> tuple[str, ...]:
    if not names or list(names) == ["-"]:
        return (gap("input") if command.stdin is None else command.stdin,)
    note_text(command, " ".join(names))
    return joined([command.read(name) or (gap(f"file_{posixpath.basename(name)}"),) for name in names])


def cat(command: Command) -> Output:
    return Output(input_texts(command, read_options(command.arguments).operands))


def pass_lines(command: Command) -> Output:
    """`sort`, `head` and others that keep or drop whole lines."""
    return Output(input_texts(command, read_options(command.arguments, "-n -k -t -c").operands))


def tee(command: Command) -> Output:
    text = command.stdin or ""
    for name in read_options(command.arguments).operands:
        command.trace.workspace.write(absolute(command.cwd, name), (text,), append="-a" in command.words)
    return Output((text,))


def tr(command: Command) -> Output:
    flags = command.words[1] if command.arguments and re.fullmatch(r"-[a-zA-Z]+", command.words[1]) else ""
    old, new = (*map(_characters, command.arguments[bool(flags) :]), "", "")[:2]
    if command.stdin is None or set(flags) - set("-ds") or has_gap(old + new) or "[:" in old + new:
        return unknown_output(command)
    if has_gap(command.stdin) and re.search(r"[\w.]", old):
        return unknown_output(command)
    others = [None] * len(old) if "d" in flags else new.ljust(len(old), new[-1]) if new else old
    text = command.stdin.translate(dict(zip(map(ord, old), others, strict=False)))
    for character in set(new or old) if "s" in flags else ():
        text = re.sub(f"({re.escape(character)})+", r"\1", text)
    return Output((text,))


def _characters(text: str) -> str:
    for name, characters in _CHARACTERS.items():
        text = text.replace(name, characters)
    return re.sub(r"(\w)-(\w)", lambda ends: "".join(map(chr, range(ord(ends[1]), min(ord(ends[2]), 255) + 1))), text)


def ls(command: Command) -> Output:
    line, checkout = read_options(command.arguments), command.trace.checkout
    found: list[str] = []
    for name in line.operands or (".",):
        path = command.trace.workspace.existing(absolute(command.cwd, name))
        if path is not None and checkout.is_folder(path) and not line.has("-d", "-1d", "-d1"):
            inside = checkout.below(path) if line.has("-R") else checkout.children(path)
            found += map(posixpath.basename, inside)
            command.trace.note_paths(inside)
        else:
            found.append(name)
    return lines(found)


def _of_paths(change: Callable[[Command, str], str]) -> Callable[[Command], Output]:
    return lambda command: lines(
        change(command, path) for path in [w for w in command.arguments if w[:1] != "-"] or "."
    )


def basename(command: Command) -> Output:
    line = read_options(command.arguments, "-s --suffix")
    paths, suffix = [*line.operands, *line.after_dashes], line.last("-s", "--suffix")
    if suffix is None and len(paths) == 2 and not line.has("-a"):
        paths, suffix = paths[:1], paths[1]
    return lines(posixpath.basename(path.rstrip("/")).removesuffix(suffix or "") for path in paths)


PROGRAMS: dict[str, Callable[[Command], Output]] = {
    **{each.__name__: each for each in (echo, printf, cat, tee, tr, ls, basename)},
    **dict.fromkeys(("sort", "uniq", "shuf", "head", "tail", "tac", "envsubst"), pass_lines),
    **dict.fromkeys(("pwd", "realpath", "readlink"), _of_paths(lambda command, path: absolute(command.cwd, path))),
    "dirname": _of_paths(lambda _, path: path if is_gap(path) else posixpath.dirname(path.rstrip("/")) or "."),
}
