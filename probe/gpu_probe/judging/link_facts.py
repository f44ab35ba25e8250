"""What one GPU is linked to. A link is never inferred from the model: one GPU of an SXM board has none."""

from gpu_probe.findings import Finding
from gpu_probe.judging.answers import first_known, flag
from gpu_probe.judging.gpus import Gpu

_NO_SUCH_LINK = ("NOT_SUPPORTED", "INVALID_ARGUMENT")
_ACTIVE_OR_ASLEEP = (1, 2)
_SWITCH = 2
_FABRIC_STARTING, _FABRIC_COMPLETED = (1, 2), 3


def link_facts(gpu: Gpu) -> dict[str, Finding]:
    nvlink = _nvlink(gpu)
    unlinked = Finding(False, "no NVLink is active") if nvlink.value is False else None
    return {
        "nvlink": nvlink,
        "nvswitch": unlinked or _nvswitch(gpu),
        "multinode_nvlink": unlinked or _multinode(gpu),
        "c2c": _c2c(gpu),
        "prm_counters": _prm_counters(gpu),
    }


def _nvlink(gpu: Gpu) -> Finding:
    states, present = gpu.nvml.series("NvLinkState"), gpu.nvml.get("NVLINK_LINK_COUNT").value
    active = {link for link, state in states.items() if state.value}
    active |= {link for link, state in gpu.nvml.series("NVLINK_GET_STATE").items() if state.value in _ACTIVE_OR_ASLEEP}
    present = present or sum(not state.error for state in states.values())
    counted = f"links: {max(present, len(active))} present, {len(active)} active"
    if active:
        return Finding(True, counted)
    if gpu.integrated:
        return Finding(False, "an integrated GPU")
    unread = [state for state in states.values() if state.error and state.error not in _NO_SUCH_LINK]
    if unread or not states:
        return Finding(None, str(unread[0] if unread else gpu.nvml.get("NvLinkState")))
    return Finding(False, counted if present else str(states[min(states)]))


def _nvswitch(gpu: Gpu) -> Finding:
    ends = [end.value for end in gpu.nvml.series("NvLinkRemoteDeviceType").values()]
    if _SWITCH in ends:
        return Finding(True, f"links that end at a switch: {ends.count(_SWITCH)}")
    by_ends = Finding(False if ends and set(ends) <= {0, 1} else None, "no link ends at a switch")
    return first_known(flag(gpu.nvml.get("NVSWITCH_CONNECTED_LINK_COUNT")), by_ends)


def _multinode(gpu: Gpu) -> Finding:
    if gpu.older_than(9):
        return Finding(False, "older than Hopper")
    answer = gpu.nvml.get("GpuFabricInfoV")
    if answer.error:
        return flag(answer)
    fabric = answer.value
    if fabric["state"] in _FABRIC_STARTING:
        return Finding(None, "the GPU has not finished joining its fabric")
    if fabric["state"] != _FABRIC_COMPLETED or fabric["status"] or not fabric["in_cluster"]:
        return Finding(False, "the GPU is in no fabric cluster")
    if not gpu.host.signs.imex_channel:
        return Finding(False, "the GPU is in a fabric cluster, but this job has no IMEX channel")
    handles = flag(gpu.cuda.get("HANDLE_TYPE_FABRIC_SUPPORTED"))
    return Finding(True, "inferred from a fabric cluster and an IMEX channel") if handles.value else handles


def _c2c(gpu: Gpu) -> Finding:
    if gpu.older_than(9):
        return Finding(False, "older than Hopper")
    found = first_known(flag(gpu.nvml.get("C2cModeInfoV")), flag(gpu.nvml.get("C2C_LINK_COUNT")))
    # GB10 has such a link inside its package, and an NVML that answers little.
    unsure = gpu.integrated and not gpu.host.signs.tegra and gpu.nvml.get("C2cModeInfoV").error
    return Finding(None, found.evidence) if unsure and not found.value else found


def _prm_counters(gpu: Gpu) -> Finding:
    if gpu.older_than(10):
        return Finding(False, "older than Blackwell")
    if gpu.host.os != "linux":
        return Finding(False, "Linux only")
    return flag(gpu.nvml.get("ReadPRMCounters"))
