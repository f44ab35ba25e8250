import json
import os
from pathlib import Path

import pytest

import gpu_probe

# Stands in for the probe in the runs under test, and counts its calls.
FAKE_PROBE = """
import os
import gpu_probe

def probe():
    with open(os.path.join(os.path.dirname(__file__), "probes"), "a") as log:
        log.write("probed\\n")
    count = 0 if os.environ.get("CUDA_VISIBLE_DEVICES") == "" else 1
    return {"format": "gpu-caps/1", "name": "fake", "status": "ok", "evidence": {}, "gpus": [], "problems": [],
            "capabilities": {"gpu_count": count, "compute_capability": "8.9", "nvlink": False, "os": "linux"}}

gpu_probe.probe = probe
"""


class Suite:
    """A small project, on which pytest runs in a process of its own."""

    def __init__(self, pytester):
        self.pytester, self.path = pytester, pytester.path
        pytester.makepyfile(fake_probe=FAKE_PROBE)
        pytester.makeini("[pytest]")

    def write(self, source, name="test_it"):
        self.pytester.makepyfile(**{name: source})

    def arguments(self, *extra):
        plugins = ["-p", "xdist.plugin"] if "-n" in extra else []
        return ["-p", "gpu_probe.plugin", "-p", "fake_probe", "-p", "no:cacheprovider", *plugins, *extra]

    def run(self, *extra):
        return self.pytester.runpytest_subprocess(*self.arguments(*extra), timeout=120)

    def record(self, *extra):
        """The entries of a recorded run, by the last part of their ids."""
        self.result = self.run("--skips-json", "skips.json", *extra)
        assert "--skips-json:" not in self.result.stdout.str()
        entries = self.document["tests"]
        assert len({entry["test"] for entry in entries}) == len(entries)
        return {entry["test"].partition("::")[2] or entry["test"]: entry for entry in entries}

    def outcomes(self, *extra):
        return {name: entry["outcome"] for name, entry in self.record(*extra).items()}

    @property
    def document(self):
        return json.loads((self.path / "skips.json").read_bytes())

    @property
    def probes(self):
        log = self.path / "probes"
        return len(log.read_text().split()) if log.exists() else 0


@pytest.fixture
def suite(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(pytester.path), str(Path(gpu_probe.__file__).parents[1])]))
    return Suite(pytester)
