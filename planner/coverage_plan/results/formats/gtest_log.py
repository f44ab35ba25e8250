"""googletest's console output, on its own or inside ctest's."""

import re

from coverage_plan.results.formats.logs import Dialect
from coverage_plan.results.recording import Recording, reason

_LINE = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED|DISABLED) +\] ([\w/]+\.[^\s,]+)")
_BEGINS = re.compile(r"\[={10}\] Running \d+ tests? from")
_ENDS = re.compile(r"\[={10}\] \d+ tests? from .* ran\.(?: \((\d{1,12}) ms total\))?")
_SKIPPED_AT = re.compile(r"^.*(?::\d+|\(\d+\)|unknown file): Skipped$\n?", re.MULTILINE)
_FILTER = re.compile(r"^Note: Google Test filter = ([\w/]+\.[\w/]+)$", re.MULTILINE)
_OUTPUT_LINES = 200


def reason_in_output(output: str) -> str:
    """Why a test skipped, from what it printed: googletest's message, or else a script's last words."""
    _, *messages = _SKIPPED_AT.split(output[-20_000:])
    if messages:
        return messages[0].partition("[  SKIPPED ]")[0].strip()
    lines = [line for line in output[-20_000:].split("\n") if line.strip()]
    if not lines or "[ RUN      ]" in output or lines == ["Disabled"]:
        return ""
    return next((line for line in reversed(lines) if re.search("skip|waiv", line, re.IGNORECASE)), lines[-1])


def name_in_ctest(name: str, output: str) -> str:
    """googletest's own name for a test, since ctest numbers its parameters and types differently."""
    own = _FILTER.search(output[:2000])
    return own[1] if own and _stem(own[1]) == _stem(name) else name


def _stem(name: str) -> str:
    suite, _, test = name.partition("<")[0].partition(".")
    return f"{re.sub(r'/[0-9]+$', '', suite)}.{test.partition('/')[0]}"


class GtestLog(Dialect):
    format = "gtest-log"
    start = re.compile(rf"{_BEGINS.pattern}|\[ RUN      \] [\w/]+\.")

    def __init__(self, job: Recording) -> None:
        super().__init__(job)
        self._running = ""
        self._output: list[str] = []
        self._suite_reason = ""
        self._finished = False

    def gives_way(self, line: str) -> bool:
        # After the totals comes a list of the skipped tests, which is all that --gtest_brief prints.
        return bool(_BEGINS.match(line)) or (self._finished and bool(line) and not _is_listing(line))

    def feed(self, line: str) -> None:
        if event := _LINE.search(line):
            self._output.append(line[: event.start()])
            self._event(event[1], event[2])
        elif end := _ENDS.match(line):
            self._finished = True
            self.job.add_time(int(end[1] or 0) / 1000)
        elif line.startswith("[----------]"):
            self._output, self._suite_reason = [], ""
        else:
            self._output = [*self._output[-_OUTPUT_LINES:], line]

    def _event(self, word: str, test: str) -> None:
        output = "\n".join(self._output)
        why = reason_in_output(output) if _SKIPPED_AT.search(output) else ""
        self._output, self._running = [], test if word == "RUN" else ""
        if word == "RUN":
            self._suite_reason = why or self._suite_reason  # SetUpTestSuite skips before the first test starts
        elif word in ("OK", "FAILED"):
            self.job.ran.append(test)
        else:
            self.job.skip(test, reason(why or (self._suite_reason if word == "SKIPPED" else "")))

    def close(self) -> None:
        if not self._finished:
            during = f", in {self._running}" if self._running else ""
            self.job.cut_short = f"the log ends before googletest's totals{during}"


def _is_listing(line: str) -> bool:
    return line.startswith(("[  PASSED  ]", "[  SKIPPED ]", "[  FAILED  ]"))
