"""The options of someone else's command line."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class CommandLine:
    options: tuple[tuple[str, str], ...]  # a flag's value is ""
    operands: tuple[str, ...]
    after_dashes: tuple[str, ...]  # what follows `--`

    def all(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.all(*names)), None)

    def has(self, *names: str) -> bool:
        return bool(self.all(*names))


def read_options(words: Sequence[str], with_value: str | Collection[str] = (), stop: bool = False) -> CommandLine:
    """`with_value` names the options that take one. With `stop`, all from the first operand on is left as it is."""
    valued = with_value.split() if isinstance(with_value, str) else with_value
    options, operands, rest = list[tuple[str, str]](), list[str](), iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if word == "--":
            return CommandLine(tuple(options), tuple(operands), tuple(rest))
        if not word.startswith("-") or word == "-":
            operands += [word, *(rest if stop else ())]
        elif word in valued:
            options.append((word, next(rest, "")))
        elif word[:2] in valued:
            options.append((word[:2], word[2:].removeprefix("=")))
        elif re.fullmatch(r"-[a-zA-Z]{2,4}", word) and [c for c in word[1:] if f"-{c}" in valued] == [word[-1]]:
            options += [*((f"-{flag}", "") for flag in word[1:-1]), (f"-{word[-1]}", next(rest, ""))]  # as in `-vk`
        else:
            options.append((name, value) if equals else (word, ""))
    return CommandLine(tuple(options), tuple(operands), ())


def split_words(text: str) -> list[str]:
    """Words as a shell splits them, with no expansion."""
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()
