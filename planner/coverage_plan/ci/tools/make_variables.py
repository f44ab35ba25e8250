"""make's variables, and the expansion of text that refers to them."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from coverage_plan.ci.trace import Command, TooMuchWork
from coverage_plan.ci.values import MOST_CHARACTERS, Choices, combinations, gap, has_gap, is_gap, joined, narrowed
from coverage_plan.ci.workspace import absolute, in_workspace
from coverage_plan.wildcards import matches

UNSET = "$()"  # the value of a variable on a way that does not set it
_MOST_DEPTH = 40

_ON_EACH_WORD: dict[str, Callable[[str], str]] = {
    "notdir": posixpath.basename,
    "dir": lambda word: word if is_gap(word) else f"{posixpath.dirname(word) or '.'}/",
    "basename": lambda word: posixpath.splitext(word)[0],
    "suffix": lambda word: gap("suffix") if is_gap(word) else posixpath.splitext(word)[1],
    "strip": str,
}


class Variables(ABC):
    def __init__(self, command: Command) -> None:
        self.command = command
        self.variables = {name: escaped(value) for name, value in command.env.items()} | {"": ("",)}
        self.fixed: set[str] = set()  # by the command line
        self._simple: set[str] = set()  # what is added to these is expanded at once
        self._expanding: list[str] = []

    @abstractmethod
    def evaluate(self, text: str) -> None:
        """Read it as a part of the makefile."""

    def assign(self, name: str, operator: str, value: str) -> None:
        before = self.variables.get(name, (UNSET,))
        values: Choices = (f"$(shell {value})" if operator == "!=" else value,)
        if operator == "?=":
            values = narrowed(value if each == UNSET else each for each in before)
        elif operator == "+=":
            values = escaped(self.expand(value)) if name in self._simple else values
            values = values if before == (UNSET,) else joined([before, values], " ")
        elif ":" in operator:
            values = escaped(self.expand(value))
            self._simple.add(name)
        self.variables[name] = values

    @contextmanager
    def bound(self, values: Mapping[str, Choices]) -> Iterator[None]:
        before = {name: self.variables.get(name) for name in values}
        self.variables |= values
        try:
            yield
        finally:
            for name, old in before.items():
                self.variables.pop(name, None) if old is None else self.variables.update({name: old})

    def words(self, text: str) -> list[str]:
        """Those of every way."""
        return list(dict.fromkeys(" ".join(self.expand(text)).split()))

    def expand(self, text: str) -> Choices:
        self.command.trace.spend(1 + len(text) // 2000)
        parts, position = list[Choices](), 0
        for start, end in references(text):
            self.command.trace.spend((end - start) // 50)
            inner = text[start + 2 : end - 1] if end > start + 2 else text[start + 1]
            parts += [(text[position:start],), ("$",) if text[start + 1] == "$" else self._reference(inner)]
            position = end
        return joined([*parts, (text[position:],)])

    def _reference(self, text: str) -> Choices:
        text = text.replace("\\\n", " ")
        if call := re.match(r"([a-z-]+)\s+", text):
            return self._function(call[1], text[call.end() :])
        if ":" in text and (change := re.fullmatch(r"([^:]*):([^=]*)=(.*)", masked(text))):  # `$(FILES:.c=.o)`
            name, old, new = (text[slice(*change.span(at))] for at in (1, 2, 3))
            start = "" if "%" in old else "%"
            ways = combinations([self.expand(start + old), self.expand(start + new), self._reference(name)])
            return narrowed(self._on_words("patsubst", *way) for way in ways)
        names = self.expand(text) if "$" in text else (text,)
        return narrowed(each for name in names for each in self._value(name))

    def _value(self, name: str, may_recur: bool = False) -> Choices:
        if re.fullmatch(r"[@*<^?][DF]", name):
            return self.expand(f"$(patsubst %/,%,$({'dir' if name[1] == 'D' else 'notdir'} ${name[0]}))")
        if name not in self.variables or self._expanding.count(name) > 8 * may_recur:
            return ("" if name.isdigit() else gap(name),)
        with self._inside(name):
            return narrowed(each for value in self.variables[name] for each in self.expand(value))

    @contextmanager
    def _inside(self, name: str) -> Iterator[None]:
        if len(self._expanding) > _MOST_DEPTH:
            raise TooMuchWork
        self._expanding.append(name)
        try:
            yield
        finally:
            self._expanding.pop()

    def _function(self, name: str, text: str) -> Choices:
        first, *rest = arguments(text)
        if name == "shell":
            return narrowed(" ".join(t.split()) for each in self.expand(text) for t in self.command.shell(each).text)
        if name in ("if", "or", "and"):
            return self._chosen(name, first.strip(), rest)
        if name == "call":
            self.command.trace.spend(5)
            given = {str(at): escaped(self.expand(each)) for at, each in enumerate(rest, start=1)}
            with self.bound(dict.fromkeys("123456789", ("",)) | given):
                return narrowed(way for each in self.words(first) for way in self._value(each, may_recur=True))
        if name == "foreach" and rest:
            rounds = []
            for item in self.words(rest[0]):
                with self.bound({first.strip(): escaped((item,))}), self._inside("foreach"):
                    rounds.append(self.expand(",".join(rest[1:])))
            return joined(rounds, " ")
        if name == "eval":
            for each in self.expand(text):
                self.evaluate(each)
        if name in ("eval", "info", "warning", "error"):
            return ("",)
        if name == "wildcard":
            return narrowed(way for each in self.expand(text) for way in joined([*map(self._files, each.split())], " "))
        ways = combinations([self.expand(each) for each in (first, *rest)])
        return narrowed(self._on_words(name, *way) for way in ways)

    def _chosen(self, name: str, condition: str, rest: list[str]) -> Choices:
        values = tuple(map(str.strip, self.expand(condition)))
        # `$(if $(K),-k $(K))` offers a setting that this job does not use.
        is_offer = condition[2:-1].isidentifier() and condition[2:-1] not in self.variables
        if is_offer and rest and (name == "or" or condition in rest[0]):
            values = ("",)
        held, may_fail = tuple(filter(None, values)), any(not each or is_gap(each) for each in values)
        if name == "if":
            ways = [*rest[:1] * bool(held), *[",".join(rest[1:])] * may_fail]
            return narrowed(way for each in ways for way in self.expand(each)) or ("",)
        if not rest:
            return values
        later = self._chosen(name, rest[0].strip(), rest[1:]) if (may_fail if name == "or" else held) else ()
        return narrowed((*(held if name == "or" else ("",) * may_fail), *later))

    def _files(self, word: str) -> Choices:
        """A plain name that the checkout lacks may be the machine's, or be made by the job."""
        self.command.trace.spend()
        folder = self.command.folder
        if folder is None or has_gap(word) or word.startswith(("/", "../")):
            found = list(map(in_workspace, self.command.find(word)))
        else:
            paths = self.command.trace.checkout.glob(posixpath.normpath(posixpath.join(folder, word)))
            found = [posixpath.relpath(f"/{path}", f"/{folder}") + "/" * word.endswith("/") for path in paths]
        return (" ".join(found),) if found or ("*" in word and word[0] != "/") else ("", word)

    def _on_words(self, name: str, first: str, *more: str) -> str:
        words, patterns = (more[-1] if more else first).split(), first.replace("%", "*").split()
        unknown, is_known = gap(f"{name}_list"), not has_gap(first + "".join(more))
        self.command.trace.spend(len(words) * (len(patterns) if "filter" in name else 1) // 200)
        if len(words) * len("".join((first, *more)[:-1])) > 50 * MOST_CHARACTERS:
            return unknown
        if name in _ON_EACH_WORD:
            return " ".join(map(_ON_EACH_WORD[name], words))
        if name in ("abspath", "realpath"):
            return " ".join(word if is_gap(word) else absolute(self.command.cwd, word) for word in words)
        if name in ("filter", "filter-out") and not has_gap(first):
            kept = (w for w in words if has_gap(w) or any(matches(p, w) for p in patterns) == (name == "filter"))
            return " ".join(kept) if is_known or name == "filter-out" else unknown
        if name in ("addprefix", "addsuffix"):
            return " ".join(first + word if name == "addprefix" else word + first.strip() for word in words)
        if name == "subst" and len(more) == 2 and first and len(more[0]) * len(more[1]) < 50 * MOST_CHARACTERS:
            return "".join(
                part if has_gap(part) else part.replace(first, more[0]) for part in re.split("(⟦[^⟦⟧]*⟧)", more[1])
            )
        if name == "findstring" and is_known:
            return first if first in "".join(more) else ""
        if name == "patsubst" and len(more) == 2:
            stems = ((word, stem_of(first.strip(), word)) for word in words)
            return " ".join(word if stem is None else more[0].strip().replace("%", stem, 1) for word, stem in stems)
        if name in ("sort", "firstword", "lastword"):
            return " ".join(sorted(set(words)) if name == "sort" else words[-1:] if name == "lastword" else words[:1])
        bounds = [each.strip() for each in (first, *more[:-1])]
        if name in ("word", "wordlist") and is_known and all(re.fullmatch("[0-9]{1,6}", each) for each in bounds):
            return " ".join(words[int(bounds[0]) - 1 : int(bounds[-1])])
        if name == "origin" and (first in self.fixed or first not in self.variables):
            return "command line" if first in self.fixed else "undefined"
        return str(len(words)) if name == "words" and is_known else unknown


def stem_of(pattern: str, word: str) -> str | None:
    """What the `%` stands for, if the word fits."""
    start, has_stem, end = pattern.partition("%")
    fits = len(word) >= len(start + end) and word.startswith(start) and word.endswith(end)
    return word[len(start) : len(word) - len(end)] if (fits if has_stem else word == pattern) else None


def escaped(values: Choices) -> Choices:
    return tuple(value.replace("$", "$$") for value in values)


def references(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost `$(...)` or `$x` starts and ends."""
    end = 0
    while (start := text.find("$", end)) >= 0 and start + 1 < len(text):
        end = _closing(text, start + 1) + 1 if text[start + 1] in "({" else start + 2
        yield start, end


def masked(text: str) -> str:
    """With its references blotted out, so that the signs in them are not taken for syntax."""
    parts, position = [], 0
    for start, end in references(text):
        parts += [text[position:start], "_" * len(text[start:end])]
        position = end
    return "".join(parts) + text[position:]


def _closing(text: str, start: int) -> int:
    pair, depth = "()" if text[start] == "(" else "{}", 0
    for position in range(start, len(text)):
        depth += (text[position] == pair[0]) - (text[position] == pair[1])
        if not depth:
            return position
    return len(text)


def arguments(text: str) -> list[str]:
    cuts, depth = [-1], 0
    for found in re.finditer(r"[(){},]", text):
        depth += (found[0] in "({") - (found[0] in ")}")
        cuts += [found.start()] * (found[0] == "," and not depth)
    return [text[start + 1 : end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
