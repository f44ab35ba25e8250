"""The output of `python -m unittest -v`."""

import re

from coverage_plan.results.formats.logs import Dialect
from coverage_plan.results.formats.pytest_reports import unquoted
from coverage_plan.results.recording import Place, Recording, reason

_TEST = re.compile(r"( *)([\w.]+) \(([\w.<>]+)\)(?: [\[(].*?[\])])?(?: \.\.\.(?: (.*))?)?$")
_VERDICT = re.compile(
    r"(?:^|\.\.\. )(ok|FAIL|ERROR|expected failure|unexpected success|skipped u?(['\"].*['\"]))(?: \([\d.]+s\))?$"
)
_SKIP_AFTER_OUTPUT = re.compile(r"(skipped (['\"].*['\"]))$")
_RAN = re.compile(r"Ran (\d{1,12}) tests? in ([\d.]+)s$")
_RESULT = re.compile(r"(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$")
_FIXTURES = ("setUpClass", "setUpModule")
_LOADER = ("unittest.loader.ModuleSkipped", "unittest.loader._FailedTest")


class UnittestLog(Dialect):
    format = "unittest-log"
    start = re.compile(
        rf"(?:test\w*|setUp(?:Class|Module)) \(\w+\.[\w.<>]+\)(?:$| \.\.\.)|.* \(unittest\.loader\.|{_RAN.pattern}"
    )

    def __init__(self, job: Recording) -> None:
        super().__init__(job)
        self._waiting: tuple[str, bool] | None = None  # an id, and whether it is a module or class
        self._named = 0
        self._total: int | None = None
        self._in_reports = False

    def gives_way(self, line: str) -> bool:
        return " test session starts " in line or (self._total is not None and bool(line) and not _RESULT.match(line))

    def feed(self, line: str) -> None:
        if ran := _RAN.match(line):
            self._total = int(ran[1])
            self.job.add_time(ran[2])
        elif self._total is not None:
            if result := _RESULT.match(line):
                self._count_unnamed(self._total, result[1] or "")
                self.ended = True
        elif line == "=" * 70 and not self._waiting:
            self._in_reports = True
        elif not self._in_reports:
            self._progress_line(line)

    def _progress_line(self, line: str) -> None:
        # Before Python 3.11, a test whose subtest failed gets no verdict, and the next starts on its line.
        while (test := _TEST.match(line)) and _names_a_test(test[2], test[3]):
            if test[1] and self._waiting:  # a subtest: its parent's body is running
                self.job.ran.append(self._waiting[0])
                return
            self._begin(test[2], test[3])
            line = test[4] or ""
        if verdict := _VERDICT.search(line) or (self._waiting and _SKIP_AFTER_OUTPUT.search(line)):
            self._record(verdict[1], verdict[2])

    def _begin(self, name: str, holder: str) -> None:
        if self._waiting and not self._waiting[1]:
            self.job.ran.append(self._waiting[0])  # its verdict was lost in its output, and a skip's is not
        self._named += 1
        if name in _FIXTURES or holder.startswith(_LOADER):
            self._waiting = holder if name in _FIXTURES else name, True
        elif name.startswith("tearDown"):
            self._waiting = None
        else:
            self._waiting = holder if holder.endswith(f".{name}") else f"{holder}.{name}", False

    def _record(self, verdict: str, quoted: str | None) -> None:
        job, waiting, self._waiting = self.job, self._waiting, None
        if waiting is None:
            if quoted:  # before Python 3.11, a skip in setUpClass names no class
                job.places.append(Place("unnamed class", "", unquoted(quoted), scope="module"))
        elif quoted:
            job.skip(waiting[0], reason(unquoted(quoted)), module=waiting[1])
        elif verdict != "ERROR":
            job.ran.append(waiting[0])
        elif waiting[1]:
            job.error(waiting[0], module=True)
        else:
            job.vague_errors.add(waiting[0])

    def _count_unnamed(self, total: int, details: str) -> None:
        """Without -v there are only the totals."""
        if self._named or not total:
            return
        job = self.job
        counts = {word: int(count) for word, count in re.findall(r"(\w+)=(\d{1,12})", details)}
        skipped, errors = counts.get("skipped", 0), counts.get("errors", 0)
        job.unnamed_ran = (job.unnamed_ran or 0) + max(total - skipped - errors, 0)
        job.unnamed_skipped += skipped
        job.unnamed_errors += errors
        job.lists_runs = False
        if skipped:
            job.problems.append(f"skips missing from the plan, as the log only counts them: {skipped:,} (add -v)")

    def close(self) -> None:
        if self._total is None:
            during = f", in {self._waiting[0]}" if self._waiting else ""
            self.job.cut_short = f"the log ends before unittest's totals{during}"


def _names_a_test(name: str, holder: str) -> bool:
    """A docstring, too, may be a word and something in brackets."""
    if name in _FIXTURES or holder.startswith(_LOADER) or holder.endswith(f".{name}"):
        return True
    return "." in holder and name.startswith(("test", "runTest", "tearDown"))
