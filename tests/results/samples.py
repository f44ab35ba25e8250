"""One small run in each format. In all of them, a test named after `link` skips because it "needs NVLink"."""

import json

from tests.results.helpers import case, junit, skipped_module

PYTEST_LOG = """\
============================= test session starts ==============================
collected 3 items

tests/test_bus.py::test_add PASSED                                       [ 33%]
tests/test_bus.py::test_link[a b] SKIPPED (needs N...)                   [ 66%]
tests/test_bus.py::test_sum FAILED                                       [100%]

=========================== short test summary info ============================
SKIPPED [1] tests/test_bus.py:9: needs NVLink
==================== 1 failed, 1 passed, 1 skipped in 1.50s ====================
"""

UNITTEST_LOG = """\
test_add (test_bus.Bus.test_add) ... ok
test_link (test_bus.Bus.test_link)
Copies between two cards ... skipped 'needs NVLink'

----------------------------------------------------------------------
Ran 2 tests in 0.250s

OK (skipped=1)
"""

GTEST_LOG = """\
[==========] Running 2 tests from 1 test suite.
[----------] 2 tests from Bus
[ RUN      ] Bus.Add
[       OK ] Bus.Add (0 ms)
[ RUN      ] Bus.link
bus.cc:9: Skipped
needs NVLink
[  SKIPPED ] Bus.link (0 ms)
[==========] 2 tests from 1 test suite ran. (7 ms total)
[  PASSED  ] 1 test.
[  SKIPPED ] 1 test, listed below:
[  SKIPPED ] Bus.link
"""

CTEST_LOG = """\
Test project /build
    Start 1: add
1/2 Test #1: add ..............................   Passed    0.01 sec
    Start 2: link
2: Test command: /build/link
2: needs NVLink
2/2 Test #2: link .............................***Skipped   0.01 sec

100% tests passed, 0 tests failed out of 2

Total Test time (real) =   0.02 sec
"""

JULIA_LOG = """\
     Testing Running tests...
core/add   (2) |     1.50 |   0.00 |
      From worker 3:\t┌ Warning: Skipping: needs NVLink
      From worker 3:\t└ @ Main ~/.julia/packages/Bus/x1/test/core/link.jl:4
core/link  (3) |     0.10 |   0.00 |
Test Summary: | Pass  Fail  Broken  Total     Time
  Overall     |   40     2       1     43  1m30.0s
    core/add  |   39     2       1     42
    core/link |    1                    1
     Testing Bus tests passed
"""


def _stage(test, when, outcome, **more):
    return {"$report_type": "TestReport", "nodeid": test, "when": when, "outcome": outcome, **more}


_SKIP = ["/ci/tests/test_bus.py", 9, "Skipped: needs NVLink"]
REPORTLOG = "".join(
    json.dumps(report) + "\n"
    for report in [
        {"$report_type": "SessionStart"},
        _stage("tests/test_bus.py::test_add", "setup", "passed"),
        _stage("tests/test_bus.py::test_add", "call", "passed"),
        _stage("tests/test_bus.py::test_add", "teardown", "skipped", longrepr=_SKIP),
        _stage("tests/test_bus.py::test_known_bug", "call", "skipped", wasxfail="bug"),
        _stage("tests/test_bus.py::test_link", "setup", "skipped", longrepr=_SKIP),
        {"$report_type": "SessionFinish", "exitstatus": 0},
    ]
)

JSON_REPORT = json.dumps(
    {
        "created": 1.5,
        "exitcode": 0,
        "summary": {"total": 2, "collected": 2},
        "tests": [
            {
                "nodeid": "tests/test_bus.py::test_link",
                "outcome": "error",
                "setup": {"outcome": "skipped", "longrepr": repr(tuple(_SKIP))},
                "teardown": {"outcome": "failed"},
            },
            {"nodeid": "tests/test_bus.py::test_add", "outcome": "rerun", "call": {"outcome": "passed"}},
        ],
    }
)

PLUGIN = json.dumps(
    {
        "format": "test-skips/1",
        "caps": {"format": "gpu-caps/1", "capabilities": {"gpu_count": 1}},
        "tests": [
            {
                "test": "tests/test_bus.py::test_link",
                "outcome": "skipped",
                "reason": "needs NVLink",
                "guards": [{"reason": "needs root", "requires": "root", "fired": False, "where": "test_bus.py:8"}],
            },
            {"test": "tests/test_bus.py::test_add", "outcome": "error"},
            {"test": "tests/test_bus.py::test_add", "outcome": "passed"},
            {"test": "tests/test_bus.py::test_slow", "outcome": "deselected"},
        ],
        "finished": True,
        "duration": 12.5,
    }
)

SAMPLES = {
    "junit": junit(
        case("tests.test_bus::test_add"),
        case("tests.test_bus::test_link[é]", "needs NVLink"),
        skipped_module("tests.test_torch", "no torch"),
    ),
    "pytest-log": PYTEST_LOG,
    "unittest-log": UNITTEST_LOG,
    "gtest-log": GTEST_LOG,
    "ctest-log": CTEST_LOG,
    "julia-log": JULIA_LOG,
    "pytest-reportlog": REPORTLOG,
    "pytest-json-report": JSON_REPORT,
    "skips-json": PLUGIN,
    "csv": 'test,reason\ntests/test_bus.py::test_link,"needs NVLink"\n',
    "id-list": "- `tests/test_bus.py::test_link` - needs NVLink\n",
}
