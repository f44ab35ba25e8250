"""Time and size of each report for a large plan, and how quick the HTML page is in Chromium.

Usage: python benchmarks/report.py [NEVER_RUN_TESTS]
"""

import sys
import tempfile
import time
from pathlib import Path

from coverage_plan.report import FORMATS, render

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.report.browser import CHROMIUM, chromium
from tests.report.plans import FULL, large

# From a keystroke to the laid-out result.
SEARCH = """(() => {
    const field = document.getElementById("search"), start = performance.now();
    field.value = %r;
    field.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
})()"""


def measure_page(path: Path) -> None:
    with chromium() as page:
        page.open(path)
        loaded = page.run("performance.getEntriesByType('navigation')[0].loadEventStart")
        print(f"load in Chromium: {loaded / 1000:.2f} s")
        for words in ("t", "test_case_4999", "part 17 float16", "no such test"):
            print(f"search for {words!r}: {page.run(SEARCH % words):.0f} ms ({page.text('#tally')})")


def main() -> None:
    plan = large(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
    print(f"{len(plan.tests):,} never-run tests, {len(plan.runners)} runners, {len(plan.ranking)} offers")
    reports = {}
    for name in FORMATS:
        render(FULL, name)  # so that imports are not timed
        start = time.process_time()
        reports[name] = render(plan, name).encode()
        print(f"{name:9} {time.process_time() - start:5.2f} s of CPU {len(reports[name]):12,} bytes")
    if CHROMIUM is None:
        sys.exit("Chromium is not on PATH, so the page was not measured")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        path.write_bytes(reports["html"])
        measure_page(path)


if __name__ == "__main__":
    main()
