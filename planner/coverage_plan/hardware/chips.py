"""What a `gpu_model` alone says about a machine."""

import re
from collections.abc import Iterable

from coverage_plan.hardware.shapes import GpuEntry
from gpu_probe.language import Capabilities, Value, version_key
from gpu_probe.language.values import compact_word

_CHIP_FACTS = ("compute_capability", "mig", "nvenc", "nvdec", "c2c", "dla", "tegra")
_WHOLE_GPU_FACTS = ("gpu_memory_gb", "sm_count")
# The chip can rule these out, but only the machine can give them.
_ONLY_ABSENCE = ("nvlink", "vgpu", "prm_counters", "confidential_compute", "ecc", "fan")
_PACKAGING = re.compile(
    r"[\s_-]+(pcie|sxm\d?|nvl|hbm\d?e?|\d+ ?gb|blackwell|(max-q )?(server|workstation) edition)(?![a-z\d])",
    re.IGNORECASE,
)


def product_name(written: str) -> str:
    """A name as nvidia-smi prints it, less its form factor and memory, which are no part of `gpu_model`."""
    return _PACKAGING.sub("", written[:200])


def chip_facts(stated: Capabilities, gpus: Iterable[GpuEntry]) -> dict[str, Value]:
    """The facts on which every product of the stated model agrees."""
    count = stated.get("gpu_count")
    if count == 0 or (count != 1 and stated.get("identical_gpus") is False):  # the model would not speak for them all
        return {}
    products = [gpu for gpu in gpus if _could_be(stated, gpu)]
    is_slice = stated.get("mig_enabled") or stated.get("vgpu_guest")
    facts: dict[str, Value] = {}
    for name in _CHIP_FACTS + _ONLY_ABSENCE + (() if is_slice else _WHOLE_GPU_FACTS):
        answers = {_answer(name, gpu) for gpu in products}
        if len(answers) == 1 and None not in answers:
            facts[name] = answers.pop()
    return facts


def _could_be(stated: Capabilities, gpu: GpuEntry) -> bool:
    model, generation = stated.get("gpu_model"), stated.get("compute_capability")
    if not isinstance(model, str) or _word(model) != _word(gpu.capabilities.get("gpu_model", "")):
        return False
    listed = str(gpu.capabilities.get("compute_capability"))
    return not isinstance(generation, str) or version_key(generation) == version_key(listed)


def _word(model: object) -> str:
    return compact_word(str(model)).lower()


def _answer(name: str, gpu: GpuEntry) -> Value:
    value: Value = gpu.capabilities.get(name)
    in_doubt = name in gpu.recalled or name in gpu.secondhand or name in gpu.unconfirmed
    if name in gpu.varies or (value and (in_doubt or name in _ONLY_ABSENCE)):
        return None
    return value
