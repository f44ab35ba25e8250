"""The example GitHub Actions workflow."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

WORKFLOW = Path(__file__).parents[2] / "examples" / "hardware-review.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_actionlint_accepts_it():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def run_steps(folder, *names):
    jobs = yaml.safe_load(WORKFLOW.read_text(encoding="utf-8"))["jobs"]
    scripts = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, "RUNNER_LABEL": "cpu", "GITHUB_STEP_SUMMARY": "summary.md"}
    command = ["bash", "-eo", "pipefail", "-c", "\n".join(scripts[name] for name in names)]
    return subprocess.run(command, cwd=folder, env=environment).returncode


@pytest.mark.skipif(os.name != "posix", reason="needs bash")
def test_its_steps_write_a_review_and_fail_on_a_new_skip(tmp_path):
    tests = tmp_path / "test_demo.py"
    tests.write_text("import pytest\ndef test_sum(): pass\ndef test_big(): pytest.skip('needs 64 GPUs')\n")
    assert run_steps(tmp_path, "Probe the runner", "Run the tests", "Review") == 0
    assert "test_demo.py::test_big" in (tmp_path / "summary.md").read_text(encoding="utf-8")

    (tmp_path / "ci").mkdir()
    (tmp_path / "review" / "plan.json").rename(tmp_path / "ci" / "last-review.json")
    tests.write_text(tests.read_text().replace("pass", "pytest.skip('needs 32 GPUs')") + "def test_new(): pass\n")
    assert run_steps(tmp_path, "Run the tests", "Review") == 1
    assert "Newly never run: 1 test" in (tmp_path / "review" / "report.html").read_text(encoding="utf-8")
