"""Logs in which tests, other tools or CI add to what the test tool printed."""

import gzip
import json

import pytest

from gpu_probe.inputs import InputError
from tests.results.helpers import counts, read_file, read_folder, reasons, zipped
from tests.results.samples import CTEST_LOG, GTEST_LOG, JULIA_LOG, PYTEST_LOG

HEADER = "===== test session starts ====="
SUMMARY = "===== short test summary info ====="


def read_lines(folder, *lines):
    return read_file(folder, ("\n".join(lines) + "\n").encode())


def test_totals_that_a_test_printed_do_not_end_the_run(tmp_path):
    results = read_lines(
        tmp_path,
        HEADER,
        *(f"t.py::test_{name} FAILED" for name in "abc"),
        "t.py::test_d SKIPPED (needs...)",
        "===== FAILURES =====",
        "----- Captured stdout call -----",
        "===== 1 passed in 0.1s =====",
        SUMMARY,
        "SKIPPED [1] t.py:9: needs MIG:",
        "",
        "FAILED to list instances",
        "===== 3 failed, 1 skipped in 1.0s =====",
    )
    assert counts(results) == (3, 1, True)
    assert reasons(results) == {"t.py::test_d": "needs MIG:\n\nFAILED to list instances"}


def test_verdicts_amid_uncaptured_output(tmp_path):
    results = read_lines(
        tmp_path,
        HEADER,
        "t.py::test_a probing SKIPPED (no fan)",
        "t.py::test_b PASSEDclosing the device",
        "t.py::test_c about to quote",
        "other.py::test_quoted SKIPPED (not ours)",
        "SKIPPED [1] other.py:1: not ours",
        "FAILED",
        "t.py::test_d[p] FAILED [q] SKIPPED (no ECC)",
        "===== 1 failed, 1 passed, 2 skipped in 1.0s =====",
    )
    assert counts(results) == (2, 2, True)
    assert reasons(results) == {"t.py::test_a": "no fan", "t.py::test_d[p] FAILED [q]": "no ECC"}


def test_order_and_counts_give_reasons_that_had_no_room(tmp_path):
    results = read_lines(
        tmp_path,
        HEADER,
        *(f"t.py::test_{name} SKIPPED [ 50%]" for name in "abc"),
        SUMMARY,
        "SKIPPED [1] t.py:3: one",
        "SKIPPED [1] helpers.py:7: two",
        "SKIPPED [1] t.py:9: three",
        "XFAIL at setup of t.py::test_d - [NOTRUN] hangs",
        "===== 3 skipped, 1 xfailed in 1.0s =====",
    )
    assert list(reasons(results).values()) == ["one", "two", "three", "[NOTRUN] hangs"]


def test_an_excerpt_of_skips_is_no_broken_job(tmp_path):
    results = read_lines(tmp_path, "t.py::test_a SKIPPED (no fan) [ 10%]", "t.py::test_b SKIPPED (no ECC) [ 90%]")
    assert counts(results) == (None, 2, True)
    assert not results.jobs[0].problems


@pytest.mark.parametrize(
    "log", [PYTEST_LOG, GTEST_LOG, CTEST_LOG, JULIA_LOG], ids=["pytest", "gtest", "ctest", "julia"]
)
@pytest.mark.parametrize("prefix", ["tests-1  | ", "[gpu] ", "3: ", "Mar 01 10:00:{:02} "])
def test_any_steady_prefix_is_learnt(tmp_path, log, prefix):
    plain = read_file(tmp_path, log)
    lines = (tmp_path / "job.txt").read_text(encoding="utf-8").split("\n")
    marked = read_lines(tmp_path, *(prefix.format(number % 60) + line for number, line in enumerate(lines)))
    assert (counts(marked), reasons(marked)) == (counts(plain), reasons(plain))


def test_julia_with_doubled_line_ends(tmp_path):
    plain = read_file(tmp_path, JULIA_LOG)
    doubled = read_file(tmp_path, (tmp_path / "job.txt").read_bytes().replace(b"\n", b"\r\r\n"))
    assert (counts(doubled), reasons(doubled)) == (counts(plain), reasons(plain))


def test_julia_warnings_inside_a_parallel_runner_frame(tmp_path):
    results = read_lines(
        tmp_path,
        "     Testing Running tests...",
        "Output generated during execution of 'core/peer':",
        "┌ ┌ Warning: Skipping peer tests: one device",
        "└ └ @ Main /ci/test/core/peer.jl:3",
        "Output generated during execution of 'core/fan':",
        "[ [ Info: Skipping fan tests",
    )
    assert set(reasons(results).values()) == {"Skipping peer tests: one device", "Skipping fan tests"}


def test_unittest_after_julia(tmp_path):
    julia = ["     Testing Running tests...", "     Testing Fans tests passed"]
    results = read_lines(tmp_path, *julia, "test_a (m.T) ... skipped 'no fan'", "Ran 1 test in 0.1s", "OK")
    assert reasons(results) == {"m.T.test_a": "no fan"}


def test_no_break_spaces_from_a_browser(tmp_path):
    plain = read_file(tmp_path, GTEST_LOG)
    copied = read_file(tmp_path, GTEST_LOG.replace("] ", "]\xa0"))
    assert (counts(copied), reasons(copied)) == (counts(plain), reasons(plain))


def test_a_stray_id_does_not_make_a_long_log_a_list(tmp_path):
    lines = ["t.py::test_a", *["compiling a kernel"] * 5000, HEADER, "t.py::test_a PASSED", "== 1 passed in 1.0s =="]
    assert counts(read_lines(tmp_path, *lines)) == (1, 0, True)


def test_unittest_with_odd_names_output_and_doctests(tmp_path):
    results = read_lines(
        tmp_path,
        "test_a (m.T.test_a) ... checking",
        "ok",
        "skipped 'no fan'",
        "test_b[1 2] (m.T.test_b[1 2]) ... skipped 'no ECC'",
        "area (m)",
        "Doctest: m.area ... ok",
        "-" * 70,
        "Ran 3 tests in 0.1s",
        "OK (skipped=2)",
    )
    assert counts(results) == (1, 2, True)
    assert reasons(results) == {"m.T.test_a": "no fan", "m.T.test_b[1 2]": "no ECC"}


def test_xmlrunner_console(tmp_path):
    lines = ["  test_a (m.T) ... ok (0.001s)", "  test_b (m.T) ... skip: no fan (0.000s)", "Ran 2 tests in 0.1s", "OK"]
    results = read_lines(tmp_path, *lines)
    assert (counts(results), reasons(results)) == ((1, 1, True), {"m.T.test_b": "no fan"})


def test_googletest_skipped_in_its_global_set_up(tmp_path):
    results = read_lines(
        tmp_path,
        "[==========] Running 2 tests from 1 test suite.",
        "[----------] Global test environment set-up.",
        "main.cc:4: Skipped",
        "no device",
        "[----------] Global test environment tear-down",
        "[==========] 2 tests from 1 test suite ran. (0 ms total)",
        "[  PASSED  ] 2 tests.",
    )
    assert (results.jobs[0].ran, reasons(results)) == (0, {"the whole test program": "no device"})


def test_googletest_brief_gives_counts(tmp_path):
    totals = "[==========] 5 tests from 1 test suite ran. (1 ms total)"
    assert counts(read_lines(tmp_path, totals, "[  PASSED  ] 3 tests.", "[  SKIPPED ] 2 tests.")) == (3, 2, True)


def test_ctest_verdict_that_runs_over_lines(tmp_path):
    verdict = "1/1 Test #1: a ....***Failed  Required regular expression not found. Regex=[x"
    assert counts(read_lines(tmp_path, verdict, "]  0.01 sec", "0% tests passed")) == (1, 0, True)


def test_json_report_under_xdist(tmp_path):
    stage = {
        "outcome": "skipped",
        "longrepr": "[gw1] linux -- Python 3.12.1 /bin/python\n('t.py', 1, 'Skipped: no fan')",
    }
    report = {"exitcode": 0, "summary": {}, "tests": [{"nodeid": "t.py::test_a", "setup": stage}]}
    assert reasons(read_file(tmp_path, json.dumps(report))) == {"t.py::test_a": "no fan"}


def test_a_packed_flood_of_lines_is_refused(tmp_path):
    with pytest.raises(InputError, match="lines for a file of its size"):
        read_file(tmp_path, gzip.compress(b"x\n" * 11_000_000))


def test_small_bombs_in_one_archive_do_not_add_up(tmp_path):
    bomb = gzip.compress(b"x" * (3 << 20))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_file(tmp_path, zipped({f"{number}.xml.gz": bomb for number in range(200)}), "all.zip")


def test_a_summary_cannot_ask_for_endless_entries(tmp_path):
    with pytest.raises(InputError, match="more than the limit"):
        read_lines(tmp_path, *(f"SKIPPED [100000] t.py:{line}: x" for line in range(11)))


def test_of_two_summaries_by_line_the_shorter_lists_what_never_runs(tmp_path):
    def log(dots, *places):
        totals = f"=== {dots.count('.')} passed, {dots.count('s')} skipped in 1s ==="
        return "\n".join([HEADER, f"t.py {dots} [100%]", SUMMARY, *places, totals, ""])

    cpu = log(".sss", "SKIPPED [2] t.py:3: no CUDA", "SKIPPED [1] t.py:8: no CUDA")
    gpu = log("...s", "SKIPPED [1] t.py:11: needs 2 GPUs")
    assert reasons(read_folder(tmp_path, {"cpu.log": cpu, "gpu.log": gpu})) == {"t.py:11": "needs 2 GPUs"}
