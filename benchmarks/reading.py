"""Time and memory of reading JUnit results, at three sizes, and against junitparser if it is installed.

Usage: python benchmarks/reading.py [MILLIONS]    (default 10; needs about 130 MB of temporary disk for each million)
"""

import importlib.util
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JOBS = 40
MEMORY_GOAL_MB = 500
REASONS = ["needs NVLink", "requires 2 GPUs", "needs compute capability 9.0 or newer", "torch is not installed"]

OURS = """
import sys
from coverage_plan.results import read_results
results = read_results([sys.argv[1]])
results.index.hidden_twins(), results.index.suites_run_by_one_job()
assert len(results.never_run) == int(sys.argv[2]), len(results.never_run)
"""
JUNITPARSER = """
import junitparser, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    sum(case.is_skipped for suite in junitparser.JUnitXml.fromfile(str(path)) for case in suite)
"""


def write_jobs(folder: Path, tests: int) -> int:
    """Every job lists every test and skips one in eight. Gives the number that all of them skip."""
    chance = random.Random(0)
    for job in range(JOBS):
        with open(folder / f"job-{job:02}.xml", "w", encoding="utf-8") as file:
            file.write('<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">')
            for test in range(tests):
                holder = f"tests.area{test // 20_000}.test_part{test // 400}.TestKernel"
                file.write(f'<testcase classname="{holder}" name="test_k{test // 16}[half-{test % 16}]" time="0.004"')
                if test % 50 == 0 or (job and chance.random() < 0.1):
                    why = REASONS[test % len(REASONS)]
                    file.write(f'><skipped type="pytest.skip" message="{why}">t.py:7: {why}</skipped></testcase>')
                else:
                    file.write(" />")
            file.write("</testsuite></testsuites>")
    return len(range(0, tests, 50))


def measure(program: str, *arguments: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds of all processes, and the peak MB of the largest."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the measured program failed")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    most = int(float(sys.argv[1]) * 1e6) if sys.argv[1:] else 10_000_000
    print(f"{JOBS} jobs, {os.cpu_count()} cores")
    print(f"{'reader':<14}{'results':>12}{'wall s':>9}{'CPU s':>9}{'CPU s/million':>15}{'peak MB':>9}")
    for results in (most // 4, most // 2, most):
        with tempfile.TemporaryDirectory() as folder:
            never_run = write_jobs(Path(folder), results // JOBS)
            rows = {"coverage-plan": measure(OURS, folder, never_run)}
            if results == most // 4 and importlib.util.find_spec("junitparser"):
                rows["junitparser"] = measure(JUNITPARSER, folder)
        for name, (wall, cpu, peak) in rows.items():
            print(
                f"{name:<14}{results:>12,}{wall:>9.1f}{cpu:>9.1f}{cpu / results * 1e6:>15.2f}{peak:>9.0f}", flush=True
            )
    peak = rows["coverage-plan"][2]
    print(f"{most:,} results in {peak:.0f} MB (goal: under {MEMORY_GOAL_MB})")
    sys.exit(peak >= MEMORY_GOAL_MB)


if __name__ == "__main__":
    main()
