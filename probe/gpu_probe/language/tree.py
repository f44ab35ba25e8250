"""A requirement as a value. `str()` prints it in a form that parses back to the same value."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Flag:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Comparison:
    name: str
    operator: str
    value: str

    def __str__(self) -> str:
        value = self.value if re.fullmatch(r"[\w.+-]+", self.value) else f'"{self.value}"'
        return f"{self.name} {self.operator} {value}"


@dataclass(frozen=True, slots=True)
class Not:
    part: Requirement

    def __str__(self) -> str:
        return f"not {self.part}" if isinstance(self.part, Flag) else f"not ({self.part})"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Requirement, ...]

    def __str__(self) -> str:
        return " and ".join(map(_bracketed, self.parts))


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Requirement, ...]

    def __str__(self) -> str:
        return " or ".join(map(_bracketed, self.parts))


@dataclass(frozen=True, slots=True)
class Standalone:
    """`never` or `unknown`: a whole requirement, never a part of one."""

    word: str

    def __str__(self) -> str:
        return self.word


Requirement = Flag | Comparison | Not | And | Or | Standalone

NEVER = Standalone("never")
UNKNOWN = Standalone("unknown")


def _bracketed(part: Requirement) -> str:
    return f"({part})" if isinstance(part, And | Or) else str(part)
