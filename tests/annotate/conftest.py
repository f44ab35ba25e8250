import json
import textwrap

import pytest

from coverage_plan.cli.main import main


class Project:
    """A checkout, and the results of its CI jobs."""

    def __init__(self, folder, capture):
        self.source, self.results, self._capture = folder / "source", folder / "results", capture
        self.file = self.source / "test_it.py"
        self.source.mkdir()
        self.results.mkdir()

    def write(self, text, name="test_it.py"):
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip().encode())

    def job(self, tests, name="job", finished=True):
        """`tests` maps an id to None if it ran, to its requirement if it skipped, or to fields of its entry."""
        entries = [{"test": "test_elsewhere.py::test", "outcome": "passed"}]
        for test, fate in tests.items():
            entry = {"test": test if ".py" in test else f"test_it.py::{test}", "outcome": "skipped"}
            if isinstance(fate, str):
                fate = {"requires": fate, "reason": f"needs: {fate}"}
            entries.append(entry | (fate or {"outcome": "passed"}))
        document = {"format": "test-skips/1", "caps": None, "tests": entries, "finished": finished, "duration": 1}
        (self.results / f"{name}.json").write_text(json.dumps(document))

    def run(self, *options):
        status = main(["annotate", "--skips", str(self.results), "--source", str(self.source), *options])
        self.out, err = self._capture.readouterr()
        self.err = err.decode()
        return status

    def annotated(self, name="test_it.py"):
        """The file's lines after --write, which must leave nothing to do."""
        assert self.run("--write") == 0
        err = self.err
        assert self.run("--check") == 0
        self.err = err
        return (self.source / name).read_text(errors="replace").splitlines()


@pytest.fixture
def project(tmp_path, capsysbinary):
    return Project(tmp_path, capsysbinary)
