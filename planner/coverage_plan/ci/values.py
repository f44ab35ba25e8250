"""Text that is only partly known before a job runs.

A part that the checkout does not tell is a gap, which keeps its name: `tests/⟦SUITE⟧`. A value that
depends on a branch is a tuple of the texts that it may be.
"""

import itertools
import math
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from coverage_plan.ci.shell.syntax import BREAK

MOST_CHOICES = 24
MOST_CHARACTERS = 200_000

Choices = tuple[str, ...]
T = TypeVar("T")

_WORD = re.compile(r"[\w./:-]+")
_GAP = re.compile("⟦([^⟦⟧]*)⟧")


@lru_cache(maxsize=4096)
def gap(name: str) -> str:
    """The stand-in for unknown text. It holds nothing that a shell or a path would split."""
    return f"⟦{re.sub(r'[^A-Za-z0-9_.]+', '_', name).strip('_')[:40]}⟧"


def has_gap(text: str) -> bool:
    return "⟦" in text or "⟧" in text


def is_gap(text: str) -> bool:
    """Whether nothing at all is known of the text."""
    return has_gap(text) and not without_gaps(text).strip()


def gaps_in(text: str) -> list[str]:
    return _GAP.findall(text)


def without_gaps(text: str, filler: str = "") -> str:
    return _GAP.sub(filler, text)


def shown(text: str) -> str:
    """The text for a person, with each gap as `<name>`."""
    return _GAP.sub(r"<\1>", text)


def shell_quoted(text: str) -> str:
    """An unknown word stays bare, since it may be several."""
    return text if is_gap(text) else shlex.quote(text)


def narrowed(choices: Iterable[str]) -> Choices:
    """Distinct choices. Of too many, just enough stay to hold every word that any of them holds."""
    texts = tuple(choices)
    if len(texts) == 1 and len(texts[0]) <= MOST_CHARACTERS:
        return texts
    texts = tuple(dict.fromkeys(text if len(text) <= MOST_CHARACTERS else gap("many_files") for text in texts))
    return texts if len(texts) <= MOST_CHOICES else _holding_every_word(texts)


def _holding_every_word(texts: Choices) -> Choices:
    distinct = sorted(texts, key=len)
    kept, seen, pieces_met = distinct[:1], set[str](), set[str]()
    for text in reversed(distinct):
        pieces = set(text.replace(BREAK, " ").split()) - pieces_met  # the texts are long, and nearly alike
        pieces_met |= pieces
        if not seen.issuperset(words := _WORD.findall(" ".join(pieces))):
            seen.update(words)
            kept.append(text)
    return tuple(kept) if len(kept) <= 10 * MOST_CHOICES else (*kept[:MOST_CHOICES], gap("many_files"))


def combinations(parts: Sequence[Sequence[T]], most: int = MOST_CHOICES) -> list[tuple[T, ...]]:
    """Every way to pick one of each part. Where there are too many, just enough to use each choice once."""
    if math.prod(map(len, parts)) <= most:
        return list(itertools.product(*parts))
    return [tuple(part[index % len(part)] for part in parts) for index in range(max(map(len, parts)))]


def joined(parts: Sequence[Choices], separator: str = "") -> Choices:
    return narrowed(parts[0] if len(parts) == 1 else map(separator.join, combinations(parts)))


def with_values(pieces: Sequence[str], value: Callable[[str], Choices]) -> Choices:
    """The texts that a template may become. `pieces` are as `re.split` gives them, with a name at each odd place."""
    return joined([value(piece) if at % 2 else (piece,) for at, piece in enumerate(pieces)])


@dataclass(frozen=True)
class Either:
    """One of several values of any type."""

    values: tuple[Any, ...]


def ways(value: Any) -> tuple[Any, ...]:
    return value.values if isinstance(value, Either) else (value,)


def either(values: Iterable[Any]) -> Any:
    """Past the limit, the rest are a gap."""
    distinct: list[Any] = []
    for value in (inner for each in values for inner in ways(each)):
        if value not in distinct:
            distinct.append(value)
        if len(distinct) > MOST_CHOICES:
            distinct[-1] = gap("many_files")
            break
    return distinct[0] if len(distinct) == 1 else Either(tuple(distinct))
