"""pytest's console output: plain, -q, -v, -vv, -s, -rs and under xdist."""

import re
from collections import Counter

from coverage_plan.results import limits
from coverage_plan.results.formats.logs import Dialect
from coverage_plan.results.formats.pytest_reasons import Printed, join_reasons
from coverage_plan.results.formats.pytest_reports import NOT_RUN
from coverage_plan.results.recording import Place, Recording, reason

_WORD = r"(?:PASSED|FAILED|SKIPPED|XFAIL|XPASS|ERROR|RERUN|SUB[A-Z]{4,7})"
_FILE = r"(?:[A-Za-z]:)?[^\s:\[]+(?: [^\s:\[]+){0,3}?\.\w+"
_FUNCTION = rf"{_FILE}::[^\s\[]+"
_PROGRESS = r"(?:\[ *\d+%\]|\[ *\d+/\d+\])"
_COUNT = r"\d+ (?:subtests? )?[a-z]+"
_HEADER = r"=+ test session starts =+$"
_TOTALS = rf"(?:=+ )?((?:{_COUNT}, )*{_COUNT}|no tests ran) in (\d+(?:\.\d+)?)(?:s| seconds)(?: \([^)]*\))?(?: =+)?$"
_OWN_TOTALS = r"(?=.*(?:passed|failed|skipped|error|deselected|no tests ran))"
_CANNOT_START = (
    r"ImportError while loading conftest|ERROR: file or directory not found|(?:py\.?test|__main__\.py): error:"
)

_NEW_SESSION = re.compile(_HEADER)
_END = re.compile(_OWN_TOTALS + _TOTALS)
_FAILED_TO_START = re.compile(_CANNOT_START)
_SECTION = re.compile(r"={3,} (.+?) ={3,}$")
_KNOWN_SECTION = re.compile(r"ERRORS|FAILURES|PASSES|X(?:FAILURES|PASSES)|.*summary.*|slowest .*|tests coverage")
_BANNER = re.compile(r"!{3,} (.+?) !{3,}$|(INTERNALERROR)>")
_COLLECTED = re.compile(r"(?:collecting \.\.\. )?collected \d+ items?(?: / .*)?$")
_TEST_LINE = re.compile(_FUNCTION)
_AFTER_ID = re.compile(rf"(?: <- \S+)?(?: [\[(].*[\])](?= SUB))? ?({_WORD})(?![\w-])(.*)")
_AFTER_PARAMETERS = re.compile(rf"\](?:@\S+)?(?=$| <- | {_WORD}(?:$| ?\(| *\[| +\d)| [\[(].* SUB)")
_LONE_VERDICT = re.compile(rf"(?:^|(?<![ A-Z_]))({_WORD})((?: \(.*)?| +{_PROGRESS})$")
_WORKER_LINE = re.compile(
    rf"\[gw\d+\](?: {_PROGRESS}| +[\d.]+\w+)? (?:[\[(].*[\])] )?({_WORD})(?:\S.*?)? ({_FUNCTION}.*)"
)
_TRAILER = re.compile(rf" *{_PROGRESS}$|(?<=\)) +[\d.]+[mu]?s$|(?<=\)) \[[\d.]+s\]$|^ \[[\d.]+s\]")
_DOTS = re.compile(rf"(?:({_FILE}) )?([.sxXFERu,-]+)(?: +{_PROGRESS})?$")
_FOLDED = re.compile(r"SKIP(?:PED)? \[(\d{1,9})\] (.+?)(?::(\d+|None))?:(?: (.*))?$")
_SUMMARY_LINE = re.compile(rf"({_WORD})\S* ({_FILE}(?:::[^\s\[]+(?:\[.*?\](?:@\S+)?)?)?)(?: - (.*))?$")
_COLLECTION_ERROR = re.compile(r"_+ ERROR collecting (.+?) _+$")
_RAN = ("PASSED", "FAILED", "XPASS", "XFAIL", "RERUN")
_REASON_LINES = 40


class PytestLog(Dialect):
    format = "pytest-log"
    start = re.compile(
        rf"{_HEADER}|=+ (?:short test summary info|FAILURES|ERRORS) =+$|{_CANNOT_START}|{_OWN_TOTALS}{_TOTALS}"
        rf"|SKIP(?:PED)? \[\d+\] |SKIPPED {_FUNCTION}|\[gw\d+\] .*{_WORD} "
        rf"|{_FUNCTION}(?:\[.*\])? {_WORD}\b|(?:{_FILE} )?[.sxXFE]+ +{_PROGRESS}$"
    )

    def __init__(self, job: Recording) -> None:
        super().__init__(job)
        self._read = self._progress_line
        self._lines = 0
        self._whole_session = self._dots_open = self._verbose = self._in_captured = False
        self._nested = 0  # sessions that a test ran and printed
        self._waiting = ""  # a test whose verdict will come after its own output
        self._open: tuple[str, str, list[str]] | None = None  # a verdict whose reason goes on over lines
        self._printed: list[Printed] = []
        self._summary: list[tuple[str | Place, list[str]]] = []  # each skip's id or place, and its lines
        self._continues: list[str] | None = None
        self._dots_file = ""
        self._files_run: set[str] = set()
        self._files_named: set[str] = set()
        self._totals: Counter[str] | None = None
        self._named: Counter[str] = Counter()
        self._modules_skipped = 0

    def gives_way(self, line: str) -> bool:
        return not self._in_captured and bool(_NEW_SESSION.match(line))

    def feed(self, line: str) -> None:
        self._lines += 1
        if line.startswith(("=", "!", "INTERNALERROR")) or " in " in line:
            if self._landmark(line):
                return
        elif self._lines == 1 and _FAILED_TO_START.match(line):
            self.job.problems.append(f"failed to load: {line[:200]}")
            self.job.cut_short, self.ended = "pytest did not start", True
        if not self._nested:
            self._read(line)

    def _landmark(self, line: str) -> bool:
        """Act on a line that opens a part of the log, or ends it."""
        totals, section, banner = _END.match(line), _SECTION.match(line), _BANNER.match(line)
        if _NEW_SESSION.match(line):
            self._nested += self._in_captured
            self._whole_session = True
        elif self._nested:
            self._nested -= bool(totals)
        elif totals and (line.startswith("=") or not self._whole_session or not self._in_captured):
            self._totals = Counter({word.rstrip("s"): int(n[:12]) for n, word in re.findall(r"(\d+) (\w+)", totals[1])})
            self.job.add_time(totals[2])
            self.ended = True
        elif section and _KNOWN_SECTION.fullmatch(section[1]):
            self._read = self._summary_line if section[1] == "short test summary info" else self._report_line
            self._in_captured, self._continues = False, None
        elif (banner and not self._in_captured) or (banner and "nterrupt" in line):
            self.job.cut_short = self.job.cut_short or f'pytest stopped early ("{(banner[1] or banner[2])[:120]}")'
            self._continues = None
        else:
            return False
        return True

    def _progress_line(self, line: str) -> None:
        if worker := _WORKER_LINE.search(line) if "[gw" in line else None:
            self._verdict(re.sub(r" <- \S+$", "", worker[2]), worker[1], "")
        elif (function := _TEST_LINE.match(line)) and " " not in function[0].partition("/")[0].partition("::")[0]:
            self._end_reason(whole=False)
            self._test_line(line, function.end())
        elif self._open:
            self._go_on_with_reason(line)
        elif line.startswith("SKIP") and (_FOLDED.match(line) or _SUMMARY_LINE.match(line)):  # pasted without its title
            self._read = self._summary_line
            self._read(line)
        elif self._waiting and (verdict := _LONE_VERDICT.search(line[-2000:])):
            self._verdict(self._waiting, verdict[1], verdict[2])
        elif _COLLECTED.match(line):
            self._modules_skipped = sum(int(n[:9]) for n in re.findall(r"(\d+) skipped", line))
        elif dots := _DOTS.match(line):
            self._dots_open = not line.endswith("[100%]")
            self._dots_file = (dots[1] or self._dots_file).replace("\\", "/")
            if self._dots_file and dots[2].strip("sE"):
                self._files_run.add(self._dots_file)

    def _test_line(self, line: str, end: int) -> None:
        if line.startswith("[", end):
            ends = [match.end() for match in _AFTER_PARAMETERS.finditer(line, end)]
            # An id may hold `] PASSED`, and so may a reason; the id is the first whose brackets pair up.
            paired = (at for at in ends if line.count("[", end, at) <= line.count("]", end, at))
            end = next(paired, ends[0] if ends else line.find("] ", end) + 1 or len(line))
        self._waiting = line[:end]
        if verdict := _AFTER_ID.match(line, end) or _LONE_VERDICT.search(line, end):
            self._verdict(line[:end], verdict[1], verdict[2])

    def _verdict(self, test: str, word: str, rest: str) -> None:
        self._verbose = True
        self._files_named.add(test.partition("::")[0].replace("\\", "/"))
        if not word.startswith("SUB"):
            self._waiting = ""
        if word in ("SKIPPED", "XFAIL"):
            self._open = test, word, []
            self._go_on_with_reason(rest)
        elif word.startswith("SUBSKIP"):
            self._printed.append(Printed(test, "", cut=True, counts=False))
        elif word in _RAN:
            self.job.ran.append(test)
        elif word == "ERROR":
            self.job.error(test)

    def _go_on_with_reason(self, line: str) -> None:
        assert self._open
        lines = self._open[2]
        bare = _TRAILER.sub("", _TRAILER.sub("", line))
        lines.append(bare.strip())
        text = " ".join(lines)
        closed = text.endswith(")") and (text.count("(") <= text.count(")") or text.endswith("...)"))
        if closed or not text.startswith("(") or bare != line or len(lines) > _REASON_LINES:
            self._end_reason(whole=text.endswith(")"))

    def _end_reason(self, *, whole: bool) -> None:
        if not self._open:
            return
        test, word, lines = self._open
        self._open = None
        text = " ".join(lines)
        text = text[1 : -1 if text.endswith(")") else None] if text.startswith("(") else ""
        cut = not text or text.endswith("...") or not whole
        text = text.removesuffix("...")
        if word == "SKIPPED":
            self._printed.append(Printed(test, text, cut))
        elif text.startswith(NOT_RUN) or (cut and len(text) > 1 and NOT_RUN.startswith(text)):
            self.job.skip(test, reason(text, cut))
        else:
            self.job.ran.append(test)

    def _report_line(self, line: str) -> None:
        """Tracebacks and captured output, where what looks like a result is none."""
        if line.startswith("---") and " Captured " in line:
            self._in_captured = True
        elif error := _COLLECTION_ERROR.match(line):
            self._collection_error(error[1])

    def _collection_error(self, module: str) -> None:
        if re.fullmatch(r"gw\d+|test session", module):
            self.job.cut_short = "an error in collection stopped the run"
        else:
            self.job.error(module, module=True)

    def _summary_line(self, line: str) -> None:
        if folded := _FOLDED.match(line):
            tests = min(int(folded[1]), limits.TESTS_AT_ONE_PLACE)
            place = Place(folded[2].replace("\\", "/"), (folded[3] or "").replace("None", ""), "", tests)
            self._continues = [folded[4] or ""]
            self._summary.append((place, self._continues))
        elif entry := _SUMMARY_LINE.match(line):
            self._summary_entry(entry[1], entry[2], entry[3] or "")
        elif re.match(rf"{_WORD}\b|[-=]{{3}}|##\[|$", line) or not (self._whole_session or self._verbose):
            self._continues = None
        elif self._continues and len(self._continues) < _REASON_LINES:
            self._continues.append(line)

    def _summary_entry(self, word: str, test: str, text: str) -> None:
        self._continues = None
        if word == "SKIPPED" or (word == "XFAIL" and NOT_RUN in text):
            self._continues = [text.removeprefix("reason: ")]
            self._summary.append((test, self._continues))
        elif word in _RAN:
            self._named["ran"] += word != "RERUN"
            self.job.ran.append(test)
        elif word == "ERROR" and "::" not in test:
            self._collection_error(test)
        elif word == "ERROR" and self._verbose:
            self.job.error(test)

    def close(self) -> None:
        job = self.job
        self._end_reason(whole=False)
        places = []
        for target, lines in self._summary:
            why = reason("\n".join(lines))
            if isinstance(target, Place):
                places.append(target._replace(text=why.text))
            else:
                self._named["skipped"] += 1
                job.skip(target, why, module="::" not in target)
        if self._verbose:
            self._close_verbose(places)
        else:
            self._close_terse(places)
        # -qq prints neither a header nor totals, and nor does a pasted summary.
        if self._totals is None and (self._whole_session or self._verbose or self._dots_open):
            during = f", in {self._waiting[:200]}" if self._waiting else ""
            job.cut_short = job.cut_short or f"the log ends before pytest's totals{during}"
        if self._totals and self._totals["deselected"]:
            job.notes.append(f"{self._totals['deselected']:,} deselected, and so neither run nor skipped")

    def _close_verbose(self, places: list[Place]) -> None:
        job = self.job
        files = self._files_named
        # Skipped modules come first in the summary, and have no line of their own above it.
        surplus = sum(place.tests for place in places) - len(self._printed)
        while places and surplus > 0 and not any(_same_file(places[0].file, file) for file in files):
            place = places.pop(0)
            surplus -= place.tests
            self._skip_module(place)
        if self._modules_skipped and not self._summary:
            job.notes.append(f"skipped modules that it does not name: {self._modules_skipped:,} (add -rs)")
        for test, why in join_reasons(self._printed, places):
            job.skip(test, why)
        if vague := sum(not job.skips[printed.test].text for printed in self._printed if printed.counts):
            job.notes.append(f"skips with no reason in the log: {vague:,} (--junitxml would give any)")

    def _skip_module(self, place: Place) -> None:
        if place.tests == 1 and re.search(r"(^|/)test[^/]*$|_tests?\.py$", place.file):
            self.job.skip(place.file, reason(place.text), module=True)
        else:  # the skip was raised in a helper, for modules that the log does not name
            self.job.places.append(place._replace(scope="module"))

    def _close_terse(self, places: list[Place]) -> None:
        job, totals, named = self.job, self._totals, self._named
        given = sum(place.tests for place in places)
        modules = 0
        while places and modules < self._modules_skipped:
            modules += places[0].tests
            self._skip_module(places.pop(0))
        job.places += places
        job.files_run |= self._files_run
        job.unnamed_skipped += given - modules
        if totals is None:
            job.lists_runs = False
            job.unnamed_ran = None if not job.ran and not job.unnamed_ran else job.unnamed_ran
            return
        ran = max(sum(totals[word] for word in ("passed", "failed", "xfailed", "xpassed")) - named["ran"], 0)
        unexplained = max(totals["skipped"] - given - named["skipped"], 0)
        job.unnamed_ran = (job.unnamed_ran or 0) + ran
        job.unnamed_skipped += unexplained
        job.unnamed_errors += max(totals["error"] - len(job.errors), 0)
        job.gives_every_place = not (unexplained or named["skipped"] or totals["deselected"])
        if ran or given or unexplained:
            job.lists_runs = False
        if ran:
            job.notes.append(f"tests that ran but are not named, and so clear no other job's skips: {ran:,} (add -v)")
        if unexplained:
            job.problems.append(
                f"skips missing from the plan, as the log only counts them: {unexplained:,} (add -v -rs)"
            )


def _same_file(one: str, other: str) -> bool:
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
