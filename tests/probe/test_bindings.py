"""Trouble with the Python packages, not the driver."""

import sys

import pytest

import gpu_probe

MISSING = "raise ModuleNotFoundError(__name__)"


def cures(document):
    return [problem["cure"] for problem in document["problems"]]


def test_without_cuda_bindings_nvml_still_tells_what_it_can(fake_runner, ahead_on_path):
    runner = fake_runner("h100-root")
    ahead_on_path({"cuda/__init__.py": MISSING})
    document = runner.document()
    assert (document["status"], cures(document)) == ("degraded", ["pip install cuda-bindings"])
    wanted = {"gpu_count": None, "ipc": None, "gpu_model": "H100", "gpu_memory_gb": 80, "cuda_driver": "13.0"}
    assert document["capabilities"].items() >= wanted.items()


def test_without_nvidia_ml_py_cuda_still_tells_what_it_can(fake_runner, ahead_on_path):
    runner = fake_runner("h100-root")
    ahead_on_path({"pynvml.py": MISSING})
    document = runner.document()
    assert (document["status"], cures(document)) == ("degraded", ["pip install nvidia-ml-py"])
    assert document["capabilities"].items() >= {"gpu_count": 1, "ipc": True, "nvlink": None}.items()


def test_a_machine_with_no_gpu_needs_neither(fake_runner, ahead_on_path):
    runner = fake_runner("cpu-runner")
    ahead_on_path({"pynvml.py": MISSING, "cuda/__init__.py": MISSING})
    assert runner.document()["status"] == "no_gpu"


def test_a_shadowing_pynvml_is_reported_and_passed_over(fake_runner, ahead_on_path):
    runner = fake_runner("h100-root")
    ahead_on_path({"pynvml/__init__.py": "def nvmlInit(): pass"})
    document = runner.document()
    assert document["status"] == "degraded" and cures(document)[0].startswith("pip uninstall pynvml")
    assert document["capabilities"]["mig"] is True


def test_an_ancient_pynvml_leaves_its_facts_unknown(fake_runner, ahead_on_path):
    runner = fake_runner("h100-root")
    ahead_on_path(
        {"pynvml.py": "nvmlInit = lambda: None\nnvmlDeviceGetCount = lambda: 1\nnvmlDeviceGetHandleByIndex = str"}
    )
    document = runner.document()
    assert "nvidia-ml-py3" in cures(document)[0]
    assert (document["capabilities"]["mig"], document["evidence"]["mig"]) == (None, "NVML MigMode: BINDING_TOO_OLD")


def test_a_start_up_hook_that_prints_does_no_harm(fake_runner, ahead_on_path):
    runner = fake_runner("h100-root")
    ahead_on_path({"sitecustomize.py": "print('[hook] hello', end='', flush=True)"})
    assert runner.document()["status"] == "ok"


def test_an_empty_libcuda_is_not_a_missing_one(fake_runner):
    runner = fake_runner({"like": "h100-root", "libraries": ["nvml"]})
    (runner.folder / "lib/libcuda.so.1").touch()
    assert "LIBRARY_DAMAGED" in runner.document()["problems"][0]["cause"]


@pytest.mark.parametrize("interpreter", ["/no/such/python", "/bin/false"])
def test_a_child_that_cannot_start_is_no_cpu_runner(monkeypatch, interpreter):
    monkeypatch.setattr(sys, "executable", interpreter)
    document = gpu_probe.probe("runner-7")
    assert (document["name"], document["status"]) == ("runner-7", "degraded")
    assert document["capabilities"]["gpu_count"] is None and document["capabilities"]["cuda_driver"] is None
