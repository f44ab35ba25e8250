import os
import subprocess
import sys

import pytest

from coverage_plan.results import read_results
from tests.results.helpers import case, counts, junit, read_file, read_folder, reasons, write
from tests.results.samples import CTEST_LOG, GTEST_LOG, JULIA_LOG, PYTEST_LOG, UNITTEST_LOG

LINK = {"tests/test_bus.py::test_link[a b]": "needs NVLink"}

SUITE = """
    import pytest

    def test_passes(): pass

    def test_prints_a_result():
        print("test_fake.py::test_fake SKIPPED (printed) [ 50%]")
        assert False

    @pytest.mark.skip(reason="needs a second GPU, and a bridge between the two of them, and a driver that can use it")
    @pytest.mark.parametrize("size", ["a] PASSED b", "x::y", "p - q"])
    def test_bridge(size): pass

    @pytest.mark.skip(reason="needs a second socket")
    def test_numa(): pass

    def test_lines(): pytest.skip("needs root\\n(try sudo)")
"""
BRIDGE = "needs a second GPU, and a bridge between the two of them, and a driver that can use it"
TRUTH = {
    **{f"test_real.py::test_bridge[{size}]": BRIDGE for size in ("a] PASSED b", "x::y", "p - q")},
    "test_real.py::test_numa": "needs a second socket",
    "test_real.py::test_lines": "needs root\n(try sudo)",
    "test_gone.py": "no card",
}


@pytest.mark.parametrize("options", ["-v -rs --color=yes", "-vv -rA", "-v -s -rs", "-v -rs -n 1 -p xdist"])
def test_real_pytest_output(tmp_path, options):
    gone = "import pytest\npytest.skip('no card', allow_module_level=True)"
    write(tmp_path, {"test_real.py": SUITE, "test_gone.py": gone})
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "80"}
    command = [sys.executable, "-m", "pytest", "--junitxml=run.xml", *options.replace("xdist", "xdist.plugin").split()]
    log = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout
    results = read_file(tmp_path, log)
    assert reasons(results) == TRUTH
    assert counts(results) == (2, 5, True)
    both = read_results([str(tmp_path / "job.txt"), str(tmp_path / "run.xml")])
    assert {test.test: len(test.skips) for test in both.never_run} == dict.fromkeys(TRUTH, 2)


@pytest.mark.parametrize(
    "prefix",
    [
        "2026-03-01T10:00:00.1234567Z ",
        "2026-03-01T10:00:00.123456Z 01O ",
        "[2026-03-01T10:00:00.123Z] ",
        "10:00:00  ",
        "\x1b_bk;t=1772359200000\x07",
        "#12 3.456 ",
        "\x1b[8mha:AAAA\x1b[0m",
    ],
)
def test_what_ci_adds_to_lines(tmp_path, prefix):
    log = "".join(f"{prefix}{line}\n" for line in ["building"] * 9000 + PYTEST_LOG.splitlines())
    results = read_file(tmp_path, log)
    assert (reasons(results), counts(results)) == (LINK, (2, 1, True))


def test_one_gh_log_holds_many_jobs(tmp_path):
    def lines(job, text):
        rows = enumerate(text.splitlines())
        return "".join(f"{job}\tRun\t2026-03-01T10:{minute:02}:00.0000000Z {line}\n" for minute, line in rows)

    stopped = PYTEST_LOG.partition("tests/test_bus.py::test_link")[0] + "##[error]The operation was canceled."
    results = read_file(tmp_path, lines("test", "ok") + lines("gpu (l4)", PYTEST_LOG) + lines("gpu (t4)", stopped))
    assert [(job.name, job.complete, job.duration_s) for job in results.jobs] == [
        ("gpu (l4)", True, 540),
        ("gpu (t4)", False, 240),
    ]


def test_one_job_runs_several_tools(tmp_path):
    results = read_file(tmp_path, "[ Info: starting\n" + UNITTEST_LOG + GTEST_LOG + CTEST_LOG + PYTEST_LOG)
    assert counts(results) == (5, 4, True)


def test_a_cut_reason_stays_cut_without_a_summary(tmp_path):
    (test,) = read_file(tmp_path, PYTEST_LOG.replace("SKIPPED [1] tests/test_bus.py:9: needs NVLink\n", "")).never_run
    assert (test.skips[0].text, test.skips[0].cut) == ("needs N", True)


def test_reasons_are_not_guessed_where_two_fit(tmp_path):
    log = "".join(f"[gw0] [ 10%] SKIPPED t/test_a.py::test_{name}\n" for name in "abc")
    log += "=== short test summary info ===\nSKIPPED [2] t/test_a.py:3: one\nSKIPPED [1] t/test_a.py:9: two\n"
    assert list(reasons(read_file(tmp_path, log + "=== 3 skipped in 1.0s ===")).values()) == ["one", "", ""]


def dots(progress, *skips):
    totals = f"{progress.count('.')} passed, {progress.count('s')} skipped"
    summary = "".join(f"SKIPPED {skip}\n" for skip in skips)
    return (
        f"=== test session starts ===\nt/test_a.py {progress} [100%]\n"
        f"=== short test summary info ===\n{summary}=== {totals} in 1.00s ===\n"
    )


def test_reasons_without_ids_are_named_by_place(tmp_path):
    first = {"a.log": dots(".sss", "[2] t/test_a.py:3: needs MIG", "[1] t/test_a.py:9: needs CUDA")}
    mig = ["t/test_a.py:3 (1 of 2)", "t/test_a.py:3 (2 of 2)"]
    assert list(reasons(read_folder(tmp_path, first))) == [*mig, "t/test_a.py:9"]
    assert list(reasons(read_folder(tmp_path, {"b.log": dots("..ss", "[2] t/test_a.py:3: needs MIG")}))) == mig
    with_ids = junit(case("t.test_a::test_x"), case("t.test_a::test_mig", "needs MIG"))
    assert list(reasons(read_folder(tmp_path, {"c.xml": with_ids}))) == ["t.test_a::test_mig"]


@pytest.mark.parametrize(
    ("log", "problem"),
    [
        (dots(".s"), "skips missing from the plan"),
        ("..s\nRan 3 tests in 0.1s\n\nOK (skipped=1)\n", "skips missing from the plan"),
        ("ImportError while loading conftest '/ci/conftest.py'.\n", "failed to load"),
        ("=== test session starts ===\n=== no tests ran in 0.01s ===\n", "ran nothing"),
        (PYTEST_LOG.replace("\n\n====", "\n!!!! stopping after 1 failures !!!!\n===="), "cut short"),
        (
            PYTEST_LOG.partition(" FAILED")[0],
            "cut short: the log ends before pytest's totals, in tests/test_bus.py::test_sum",
        ),
        (GTEST_LOG.partition("bus.cc")[0], "cut short: the log ends before googletest's totals, in Bus.link"),
        (UNITTEST_LOG.partition("---")[0], "cut short"),
        (CTEST_LOG.partition("100%")[0], "cut short"),
        (JULIA_LOG.partition("Test Summary")[0], "cut short"),
        ("     Testing Bus\nERROR: LoadError: UndefVarError: `x` not defined\n", "failed to load: UndefVarError"),
    ],
)
def test_health(tmp_path, log, problem):
    assert read_file(tmp_path, log).jobs[0].problems[0].startswith(problem)


def test_unittest_classes_and_modules(tmp_path):
    extra = (
        "setUpClass (test_bus.Peer) ... skipped 'needs P2P'\n"
        'test_mod (unittest.loader.ModuleSkipped.test_mod) ... skipped "can\'t load"\n'
        "test_old (test_bus.Bus) ... noise\nskipped 'old style'\n"
    )
    results = read_file(tmp_path, extra + UNITTEST_LOG)
    assert {test.test: (test.scope, test.skips[0].text) for test in results.never_run} == {
        "test_bus.Peer": ("module", "needs P2P"),
        "test_mod": ("module", "can't load"),
        "test_bus.Bus.test_old": ("test", "old style"),
        "test_bus.Bus.test_link": ("test", "needs NVLink"),
    }


def test_julia_totals_and_warnings(tmp_path):
    failing = JULIA_LOG.replace("     Testing Bus tests passed", "ERROR: LoadError: Some tests did not pass: 40 passed")
    results = read_file(tmp_path, failing)
    assert reasons(results) == {"test/core/link.jl:4": "Skipping: needs NVLink"}
    assert (results.jobs[0].ran, results.jobs[0].duration_s, results.jobs[0].problems) == (42, 90, ())


def test_a_julia_job_that_does_not_warn_ran_those_tests(tmp_path):
    quiet = "".join(line for line in JULIA_LOG.splitlines(keepends=True) if "From worker" not in line)
    results = read_folder(tmp_path, {"a.log": JULIA_LOG, "b.log": quiet.replace("core/add", "libs/add")})
    assert not results.never_run
    assert results.index.suites_run_by_one_job() == {"core/add": "a", "libs": "b"}
