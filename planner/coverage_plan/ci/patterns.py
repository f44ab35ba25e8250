"""The regular expressions of bash, grep, sed and awk. One that is not known, or takes too long, gives None."""

import re
from functools import lru_cache

import regex

from coverage_plan.ci.values import has_gap

_SECONDS = 0.2
_LONGEST_TEXT = 500
_too_slow: set[str] = set()


def from_basic(pattern: str) -> str:
    """grep and sed take these signs as plain text, and as operators only after a backslash."""
    return re.sub(
        r"\[\^?\]?(?:\[:\w+:\]|[^]])*\]|\\.|[|(){}+?]", lambda found: _SWAPPED.get(found[0], found[0]), pattern
    )


_SWAPPED = {sign: f"\\{sign}" for sign in "|(){}+?"} | {f"\\{sign}": sign for sign in "|(){}+?"}


def searched(pattern: str, text: str) -> bool | None:
    replaced = substituted(pattern, "\0", text, 1)
    return None if replaced is None else replaced != text


def substituted(pattern: str, replacement: str, text: str, count: int) -> str | None:
    compiled = _compiled(pattern)
    if compiled is None or len(text) > _LONGEST_TEXT or pattern in _too_slow:
        return None
    try:
        return compiled.sub(replacement, text, count, timeout=_SECONDS)
    except TimeoutError:
        _too_slow.add(pattern)
    except (regex.error, IndexError):  # in the replacement
        pass
    return None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "regex.Pattern[str] | None":
    if has_gap(pattern) or len(pattern) > 5000 or re.search(r"\d{3}[,}]|\}\)*\{", pattern):  # repeats are written out
        return None
    try:
        return regex.compile(pattern.replace(r"\<", r"\b").replace(r"\>", r"\b"))
    except (regex.error, RecursionError, OverflowError):
        return None
