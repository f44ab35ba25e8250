"""How well `coverage-plan scan` reads other people's projects.

Usage: scan.py 'CHECKOUTS/{owner}+{name}@{commit}*' [ROUND ...]

`scan_projects.jsonl` gives each project's commit, its GPU runners and, by path pattern, which test files an automatic
job selects; the first pattern that fits a file counts. "left out" marks an unselected file that the project's pytest
settings leave out, which the scan is not meant to report; rounds before 10 call those unselected too. The rows are
model-labelled, by reading the CI files and the scripts that they call, before the scan's answer was seen; seventeen
files in rounds before 12 were relabelled afterwards. The scan was mended after each round; see docs/benchmarks.md.
Check out each commit under the path that the argument gives, where `{commit}` is its first eight digits.
"""

import glob
import json
import re
import sys
import time
from collections import defaultdict
from pathlib import Path

from coverage_plan import load_catalog
from coverage_plan.scan import Scan
from coverage_plan.wildcards import matches

MOST_FOR_A_PROJECT = 15  # files, in the figure that a few large projects must not decide


def scanned(root):
    plan = Scan(root).plan(None, load_catalog())
    unselected = {each.test for each in plan.unselected if each.scope == "module"}
    return unselected, [(each.model, each.count) for each in plan.ci.runners]


def labelled_files(root, patterns):
    for path in sorted({*root.rglob("test_*.py"), *root.rglob("*_test.py")}):
        name = path.relative_to(root).as_posix()
        if path.is_file() and re.search(r"(?m)^\s*(async )?def test", path.read_text(errors="replace")):
            yield name, next((label for pattern, label in patterns.items() if matches(pattern, name)), "unscored")


def spelt_alike(model, count):
    return re.sub(r"\W", "", str(model)).upper().removeprefix("RTX").removesuffix("X"), count


def main(place, rounds):
    totals = defaultdict(list)
    for line in Path(__file__).with_name("scan_projects.jsonl").read_text().splitlines():
        project = json.loads(line)
        if rounds and str(project["round"]) not in rounds:
            continue
        owner, name = project["repo"].split("/")
        for root in map(Path, glob.glob(place.format(owner=owner, name=name, commit=project["commit"][:8]))):
            started = time.process_time()
            unselected, runners = scanned(root)
            files = list(labelled_files(root, project["files"]))
            found = {spelt_alike(*each) for each in runners}
            outcomes = {
                "unselected files found": [file in unselected for file, label in files if label == "unselected"],
                "left-out files reported": [file in unselected for file, label in files if label == "left out"],
                "runners found": [spelt_alike(*each) in found for each in project["runners"]],
                "false alarms": [file in unselected for file, label in files if label == "selected"],
            }
            print(f"{project['repo']}: {described([outcomes])}; {time.process_time() - started:.0f} s of CPU")
            totals[project["round"]].append(outcomes)
    for number, projects in totals.items():
        print(f"round {number}: {described(projects)}")
    print(f"all: {described([each for projects in totals.values() for each in projects])}")


def described(projects):
    pooled = {kind: [hit for each in projects for hit in each[kind]] for kind in projects[0]}
    groups = [hits for each in projects if (hits := each["unselected files found"])]
    weights = [min(len(hits), MOST_FOR_A_PROJECT) for hits in groups]
    capped = sum(weight * sum(hits) / len(hits) for weight, hits in zip(weights, groups, strict=True))
    counts = ", ".join(f"{sum(hits)} of {len(hits)} {kind}" for kind, hits in pooled.items())
    return f"{counts}; {capped:.1f} of {sum(weights)} unselected files with at most {MOST_FOR_A_PROJECT} a project"


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
