"""Small checkouts, and what a scan says of them."""

import subprocess
from textwrap import dedent, indent

from coverage_plan.ci import Checkout, read_ci
from coverage_plan.evidence.source import SourceTree
from coverage_plan.scan.selections import Selections

# By the letter that the tests here use for each.
TESTS = {"a": "tests/test_a.py", "b": "tests/test_b.py", "g": "tests/gpu/test_g.py", "o": "other/test_o.py"}
WORKFLOW = ".github/workflows/ci.yml"


def write(root, files):
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
    return root


def workflow(script, runner="ubuntu-latest", on="push"):
    run = indent(dedent(script).strip(), " " * 10)
    return f"on: {on}\njobs:\n  unit:\n    runs-on: {runner}\n    steps:\n      - run: |\n{run}\n"


def scanned(root, files):
    write(root, {path: f"def test_{letter}(): pass\n" for letter, path in TESTS.items()} | files)
    return Selections(read_ci(Checkout(root)), SourceTree(root))


def outcome(found):
    """The letters of the selected files, then `?` and those of which it is not known."""
    selected = "".join(letter for letter, path in TESTS.items() if path in found.selected)
    unknown = "".join(letter for letter, path in TESTS.items() if path in found.in_doubt - found.selected.keys())
    return f"{selected}?{unknown}" if unknown else selected


def labels(found):
    return sorted({job.label.text for job in found.jobs if job.label})


def run_by_bash(root, files, script):
    """The letters of the files that bash itself gives to a stand-in for pytest."""
    stand_in = f'#!/bin/sh\nfor word; do [ -e "$word" ] && find "$PWD/$word" -name "*.py" >> {root}/ran; done; exit 0\n'
    write(root, files | dict.fromkeys(TESTS.values(), "") | {"bin/pytest": stand_in})
    (root / "bin/pytest").chmod(0o755)
    subprocess.run(["bash", "-c", f"PATH={root}/bin:$PATH\n{script}"], cwd=root, capture_output=True)
    ran = (root / "ran").read_text()
    return "".join(letter for letter in TESTS if f"test_{letter}.py" in ran)
