"""A machine in a few words."""

from gpu_probe.language import Capabilities, value_of

_FEATURES = {"vgpu_guest": "vGPU slice", "mig_enabled": "MIG on", "confidential_compute": "confidential"}
_PLATFORMS = {"windows": "Windows", "macos": "macOS", "aarch64": "Arm", "ppc64le": "POWER"}


def describe(capabilities: Capabilities) -> str:
    """For example "2 x H100 80 GB, NVLink" or "no GPU". Linux on x86-64 goes without saying."""
    link = "NVSwitch" if value_of("nvswitch", capabilities) else "NVLink" if value_of("nvlink", capabilities) else ""
    parts = [
        _accelerators(capabilities),
        link,
        *(words for name, words in _FEATURES.items() if value_of(name, capabilities)),
        "InfiniBand" if capabilities.get("infiniband") else "",
        "WSL" if capabilities.get("wsl") else "",
        *(_PLATFORMS.get(str(capabilities.get(name)), "") for name in ("os", "cpu_arch")),
    ]
    return ", ".join(filter(None, parts))


def _accelerators(capabilities: Capabilities) -> str:
    count, model, generation, memory = map(
        capabilities.get, ("gpu_count", "gpu_model", "compute_capability", "gpu_memory_gb")
    )
    size = f" {memory:g} GB" if memory else ""
    if count == 0 or not (count or model or generation):
        others = sorted(
            name.partition(".")[2] for name, has in capabilities.items() if has and name.startswith("accel")
        )
        if others:
            return f"{model}{size} ({', '.join(others)})" if model else f"{', '.join(others)} accelerator"
        return "no GPU" if count == 0 else "GPU not known"
    unnamed = f"GPU{size} (CC {generation})" if isinstance(generation, str) else f"GPU{size}"
    return (f"{count} x " if count else "") + (f"{model}{size}" if model else unnamed)
