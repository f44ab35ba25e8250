"""What a command may select of which only the name suggests that it runs Python tests.

Where the rest of CI accounts for little of the suite, it is probably how the suite runs. Otherwise it is a side job.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from coverage_plan.ci import Checkout, CiJob, CiReading, Unfollowed
from coverage_plan.ci.checkout import parents
from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.selection import Selector
from coverage_plan.ci.tools.mentions import paths_in

MOST_OF_THE_SUITE = 0.5
_SAYS_NOTHING = re.compile(r"(?:py)?test(?:s|ing)?|run(?:ner)?|all|ci|py(?:thon)?|sh|src|main|.|\d+")


class Hunches:
    """`accounted` are those of the `files` that a job selects, or may select for a better reason than a name."""

    def __init__(
        self, checkout: Checkout, files: Collection[str], accounted: Collection[str], ignored: Iterable[str]
    ) -> None:
        self.checkout = checkout
        self._is_side_job = len(accounted) >= MOST_OF_THE_SUITE * len(files)
        self._left = [file for file in files if file not in accounted]
        self._explained = {*ignored, *(path for file in accounted for path in (file, *parents(file)))}
        self._common = {word for file in accounted for word in _words(file.partition("/")[0])}

    def scope(self, hunch: Unfollowed) -> tuple[str, ...]:
        """The tests that share a word with its name, that it is given, or that its file names to no known end."""
        if not self._is_side_job:
            return EVERYTHING
        words = _words(hunch.suggested_by) - self._common
        mentions = set(paths_in(self.checkout.read(hunch.where.partition(":")[0]) or ""))
        named = {path for each in mentions for path in self.checkout.ending_with(posixpath.normpath(each))}
        named = (named - self._explained | set(hunch.may_select)) - set(EVERYTHING)
        return tuple(file for file in self._left if words & _words(file) or named & {file, *parents(file)})


def commands_in_vain(selector: Selector, jobs: Iterable[CiJob]) -> Iterator[Unfollowed]:
    """pytest fails where it selects nothing. So a line that selects nothing in any job has probably been misread."""
    commands = dict.fromkeys(each for job in jobs for each in job.commands if each.uses_settings)
    fruitful = {each.where for each in commands if selector.selected(each)}
    for command in (each for each in commands if each.where not in fruitful):
        unfiltered = selector.selected(replace(command, markers="", keywords=""))
        if scope := tuple(unfiltered) or (() if command.targets else (posixpath.dirname(command.folder),)):
            yield Unfollowed(command.where, "this test command seems to select no test, so it was not trusted", scope)


def steps_in_vain(reading: CiReading) -> Iterator[Unfollowed]:
    """Those that are named for the suite and led to no test in any job, unless a script that they name explains it."""
    expected = (each for job in reading.jobs if job.automatic for each in job.expected)
    for each in (each for each in expected if each.where not in reading.effort.memory.fruitful):
        text = reading.checkout.read(path := each.where.partition(":")[0]) or ""
        if not any(job.where == path or job.where in text for job in reading.loose_ends):
            yield each


def _words(text: str) -> set[str]:
    return {
        word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower()) if not _SAYS_NOTHING.fullmatch(word)
    }
