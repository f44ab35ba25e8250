"""What pytest's reports say, in the document's words."""

from typing import Any

import pytest

from gpu_probe.plugin.document import Entry, Outcome, Subtest

_MAX_ERROR_LENGTH = 500
_NOT_RUN = "[NOTRUN]"


def outcome_of(report: pytest.TestReport) -> tuple[Outcome, str] | None:
    """The outcome and reason that this phase gives its test, if any."""
    if report.when == "teardown":
        return None
    if hasattr(report, "wasxfail"):
        reason = str(report.wasxfail).removeprefix("reason: ")
        if report.when == "setup" or reason.startswith(_NOT_RUN):
            return "skipped", reason.removeprefix(_NOT_RUN).strip()
        return "xfailed" if report.skipped else "xpassed", reason
    if report.skipped:
        return "skipped", skip_reason(report)
    if report.when == "setup":
        return None if report.passed else ("error", error_line(report))
    return "passed" if report.passed else "failed", ""


def subtest_of(report: pytest.TestReport) -> Subtest:
    """pytest 9 and the pytest-subtests plugin both give a subtest's report a `context`."""
    context: Any = report.context
    words = [] if context.msg is None else [str(context.msg)]
    words += [f"{key}={value}" for key, value in context.kwargs.items()]
    outcome, reason = outcome_of(report) or ("passed", "")
    return Subtest(name=", ".join(words), outcome=outcome, reason=reason)


def module_entry(report: pytest.CollectReport) -> Entry:
    """For a module, class or folder that skipped or failed while it was collected."""
    if report.skipped:
        return Entry(test=report.nodeid or ".", scope="module", outcome="skipped", reason=skip_reason(report))
    return Entry(test=report.nodeid or ".", scope="module", outcome="error", reason=error_line(report))


def skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    text = report.longrepr[2] if isinstance(report.longrepr, tuple | list) else report.longrepr or ""
    return "" if text == "Skipped" else str(text).removeprefix("Skipped: ")


def error_line(report: pytest.TestReport | pytest.CollectReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = str(report.longrepr if crash is None else crash.message).strip().splitlines() or [""]
    flagged = [line[1:].strip() for line in lines if line.startswith("E  ")]
    return (flagged[-1] if flagged else lines[0])[:_MAX_ERROR_LENGTH]
