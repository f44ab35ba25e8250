"""`[ ... ]` and `[[ ... ]]`: true, false, or None where the checkout does not tell."""

import operator
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from coverage_plan.ci.patterns import searched
from coverage_plan.ci.shell.syntax import as_pattern, plain
from coverage_plan.ci.truth import all_of, any_of, negated
from coverage_plan.ci.values import has_gap, is_gap
from coverage_plan.ci.workspace import Workspace, absolute

_NUMBERS = {"-eq": operator.eq, "-ne": operator.ne, "-lt": operator.lt, "-le": operator.le}
_NUMBERS |= {"-gt": operator.gt, "-ge": operator.ge}


def fits(text: str, marked_pattern: str) -> bool | None:
    if marked_pattern == "*":
        return True
    if has_gap(text) or has_gap(marked_pattern) or "(" in marked_pattern:
        return None
    return fnmatchcase(text, as_pattern(marked_pattern))


def holds(words: Sequence[str], workspace: Workspace, cwd: str) -> bool | None:
    """The words keep their marks of quoting. They come as a flat list, since the grammar misplaces `-a` and `-o`."""
    if "(" in words:
        return None
    for joiners, combine in ((("||", "-o"), any_of), (("&&", "-a"), all_of)):
        if at := next((at for at, word in enumerate(words) if at and word in joiners), 0):
            return combine(holds(part, workspace, cwd) for part in (words[:at], words[at + 1 :]))
    if words and words[0] == "!":
        return negated(holds(words[1:], workspace, cwd))
    if len(words) == 3:
        return _compared(plain(words[0]), words[1], words[2])
    if len(words) not in (1, 2):
        return None
    test, subject = "-n" if len(words) == 1 else words[0], plain(words[-1])
    if test in ("-n", "-z"):
        return None if is_gap(subject) else bool(subject) == (test == "-n")
    # A file that the checkout lacks may have been built.
    found = workspace.existing(absolute(cwd, subject)) if subject and test in ("-e", "-f", "-d") else None
    return None if found is None else test == "-e" or workspace.checkout.is_folder(found) == (test == "-d")


def _compared(left: str, test: str, marked_right: str) -> bool | None:
    right = plain(marked_right)
    if test in ("=", "==", "!="):
        return negated(fits(left, marked_right)) if test == "!=" else fits(left, marked_right)
    if test in _NUMBERS and re.fullmatch(r"-?\d{1,18} -?\d{1,18}", f"{left} {right}"):
        return bool(_NUMBERS[test](int(left), int(right)))
    if test == "=~" and not has_gap(left):
        return searched(right, left)
    return None
