"""From a label to a machine."""

import pytest

from coverage_plan.ci import Checkout, RunnerLabel
from coverage_plan.ci.labels import LabelReader, machine_of
from tests.ci.checkouts import write


@pytest.mark.parametrize(
    ("label", "model", "count"),
    [
        ("linux.g5.12xlarge.nvidia.gpu", "A10G", 4),
        ("aws-g6e-4xlarge-cache", "L40S", 1),
        ("aws-g6-12xl-plus", "L4", 4),
        ("4-core-ubuntu-gpu-t4", "T4", 1),
        ("gpu-t4-4-core", "T4", 1),
        ("k8s-l4-duo", "L4", 2),
        ("dual-socket-a100", "A100", None),
        ("H100-PCIe-x2", "H100", 2),
        ("self-hosted, 4090", "RTX 4090", None),
        ("rtx-4090-2", "RTX 4090", 2),
        ("pool-4tpu", None, 4),
        ("32-core-ubuntu", None, 0),
        ("family=g6", "L4", None),
        ("linux-arm64-gpu-a100-latest-1", "A100", 1),
        ("linux-amd64-gpu-rtxpro6000-earliest-2", "RTX PRO 6000", 2),
        ("linux.aws.h100", "H100", 1),
        ("linux.aws.a100.8", "A100", 8),
        ("linux.dgx.b200", "B200", None),
        ("mt-l-x86iamx-44-450-h100-2", "H100", 2),
        ("mt-l-x86iamx-22-225-h100", "H100", 1),
        ("linux.rocm.gpu.gfx942.4", None, 4),
        ("linux-mi325-1gpu", "MI325", 1),
        ("self-hosted, 8xH200", "H200", 8),
        ("L20x8", "L20", 8),
        ("T4_X_4", "T4", 4),
        ("linux-max1100-pvc-8", "Max 1100", None),
        ("macos-m2-26", "M2", 1),
        ("docker, 2-gpu", None, 2),
        ("queue=gpu_4_queue", None, 4),
        ("self-hosted", None, None),
        ("ubuntu-gpu", None, None),
        ("linux-aarch64-a2-8", None, None),
        ("ubuntu-24.04-arm", None, 0),
        ("linux.4xlarge", None, 0),
        ("linux-amd64-cpu16", None, 0),
        ("linux-x86-g2-48-l4-4gpu", "L4", 4),
        ("linux-x86-a3-8g-h100-8gpu", "H100", 8),
        ("linux-x86-n4-16", None, 0),
        ("linux-amd64-cpu32m", None, 0),
        ("p6e-gb200.36xlarge", "GB200", 4),
        ("g7e.12xlarge", "RTX PRO 6000", 2),
        ("gpu.nvidia.medium.multi", "T4", 4),
        ("saas-linux-medium-amd64-gpu-standard", "T4", 1),
        ("queue=amd_mi325_2", "MI325", 2),
        ("queue=tpu_v7x_16_queue", "TPU v7x", 16),
        ("h100-latest-2", "H100", 2),
        ("pool-npu-4", None, 4),
        ("rocm-4gpu", None, 4),
        # Versions, other units and the names of hosts tell nothing.
        ("cuda-12.8-gpu", None, None),
        ("py3.8-gpu", None, None),
        ("rocm-6-gpu", None, None),
        ("v100-16", "V100", None),
        ("gpu-8-core", None, None),
        ("gpu-l4-8-cpu", "L4", None),
        ("gpu-a100-ubuntu-2", "A100", None),
        ("self-hosted, gpu2", None, None),
        ("linux-aarch64-a3-0", None, None),
        ("priority-p2", None, None),
        ("rack-a16-40", None, None),
    ],
)
def test_a_label(label, model, count):
    machine = machine_of(label)
    assert (machine.model, machine.count) == (model, count)


@pytest.mark.parametrize(("label", "count", "memory"), [("H100!", 1, None), ("A100-80GB:4", 4, 80)])
def test_modal_gives_one_gpu_unless_told(label, count, memory):
    machine = machine_of(label, "modal")
    assert (machine.count, machine.capabilities.get("gpu_memory_gb")) == (count, memory)


def test_another_maker_s_gpus_are_not_nvidia_s():
    assert machine_of("linux.rocm.gpu.gfx942.4").capabilities == {
        "os": "linux",
        "gpu_count": 0,
        "accelerator.rocm": True,
        "accelerator_arch": "gfx942",
        "accelerator_count": 4,
    }


@pytest.mark.parametrize("text", ["runs-on=⟦run_id⟧, runner=big", "cirun-big--⟦run_id⟧"])
def test_aliases_of_runs_on_and_cirun(tmp_path, text):
    files = {
        ".github/runs-on.yml": "runners:\n  big: {family: [g4dn.12xlarge]}\n",
        ".cirun.yml": "runners:\n  - {instance_type: g4dn.12xlarge, labels: [cirun-big]}\n",
    }
    machine = LabelReader(Checkout(write(tmp_path, files))).machine(RunnerLabel(text, "", "github"))
    assert (machine.model, machine.count) == ("T4", 4)
