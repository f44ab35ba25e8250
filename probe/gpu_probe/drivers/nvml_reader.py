"""What NVML says of every GPU in the machine. A key is its getter's name without `nvmlDeviceGet`."""

import ctypes
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module, util
from operator import attrgetter
from types import ModuleType
from typing import Any

from gpu_probe.drivers.getters import Getters
from gpu_probe.drivers.protocol import BINDING, INIT, SYSTEM
from gpu_probe.drivers.recorder import Recorder, succeeded, text

_PLAIN_READINGS = (
    "VirtualizationMode",
    "SupportedVgpus",
    "EccMode",
    "NumFans",
    "DecoderUtilization",
    "DriverModel",
    "PowerManagementLimit",
    "PowerManagementLimitConstraints",
)
_FIELDS = {"NVLINK_LINK_COUNT": 91, "NVSWITCH_CONNECTED_LINK_COUNT": 147, "C2C_LINK_COUNT": 170}
_LINK_STATE_FIELD = 165
_MOST_LINKS = 36  # the binding's own ceiling is 18 before 13.610
_ERROR = "NVML_ERROR_"
_H264 = 0
_LINK_DOWN_EVENTS = 1
_BLACKWELL = 10
_FABRIC_INFO_V2 = 0x02000024


def read(recorder: Recorder) -> None:
    loaded = recorder.ask(SYSTEM, BINDING, _load_binding, keep=lambda loaded: loaded[1])
    if loaded is None:
        return
    nvml, ask = Getters(loaded[0]), partial(recorder.ask, SYSTEM)
    errors = {code: name.removeprefix(_ERROR) for name, code in vars(loaded[0]).items() if name.startswith(_ERROR)}
    recorder.name_error = lambda error: errors.get(getattr(error, "value", None))
    if not ask(INIT, lambda: nvml.nvmlInit() or True):
        return
    ask("DriverVersion", lambda: nvml.nvmlSystemGetDriverVersion(), text)
    ask("CudaDriverVersion", lambda: nvml.nvmlSystemGetCudaDriverVersion_v2())
    for index in range(ask("Count", lambda: nvml.nvmlDeviceGetCount()) or 0):
        _Device(recorder, nvml, index).read()
    ask("ConfComputeState", lambda: nvml.nvmlSystemGetConfComputeState().ccFeature)


def _load_binding() -> tuple[ModuleType, str]:
    """nvidia-ml-py if it can be had, and whether `import pynvml` gives it ("ok") or something else ("shadowed")."""
    spec = util.find_spec("pynvml")
    shadowed = spec is not None and spec.submodule_search_locations is not None
    for folder in sys.path if shadowed else ():
        path = os.path.join(folder, "pynvml.py")
        if os.path.isfile(path) and (spec := util.spec_from_file_location("pynvml", path)) and spec.loader:
            sys.modules["pynvml"] = util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules["pynvml"])
            break
    binding = import_module("pynvml")
    # nvidia-ml-py3 overwrites pynvml.py with one from before MIG.
    return binding, "shadowed" if shadowed or "nvmlDeviceGetMigMode" not in vars(binding) else "ok"


class _FabricInfo(ctypes.Structure):
    """`nvmlGpuFabricInfo_v2_t`. nvidia-ml-py 12.560 lays it out wrongly, and would read every fabric as absent."""

    _fields_ = (
        ("version", ctypes.c_uint),
        ("cluster_uuid", ctypes.c_uint8 * 16),
        ("status", ctypes.c_int),
        ("clique", ctypes.c_uint),
        ("state", ctypes.c_uint8),
        ("health", ctypes.c_uint),
    )


class _StatusError(Exception):
    """An error inside a call that succeeded. It carries its code as the binding's own errors do."""

    def __init__(self, value: int) -> None:
        self.value = value


class _Device:
    def __init__(self, recorder: Recorder, nvml: Getters, index: int) -> None:
        self._nvml, self._ask = nvml, partial(recorder.ask, str(index))
        self._handle = self._ask("Handle", lambda: nvml.nvmlDeviceGetHandleByIndex(index), succeeded)

    def read(self) -> None:
        if self._handle is None:
            return
        self._get("UUID", keep=text)
        self._get("Name", keep=text)
        generation = self._get("CudaComputeCapability")
        self._get("MemoryInfo", keep=attrgetter("total"))
        if (self._get("MigMode") or [0])[0]:
            self._read_mig_instances()
        for name in _PLAIN_READINGS:
            self._get(name)
        self._get("EncoderCapacity", _H264)
        self._get("C2cModeInfoV", keep=attrgetter("isC2cEnabled"))
        for memory_clock in self._get("SupportedMemoryClocks") or ():
            self._get("SupportedGraphicsClocks", memory_clock)
        first_link = min(self._read_links(), default=0)
        self._ask("GpuFabricInfoV", self._fabric)
        if generation and generation[0] >= _BLACKWELL:
            self._ask("ReadPRMCounters", partial(self._read_counter, port=first_link + 1))

    def _get(self, name: str, *arguments: int, keep: Callable[[Any], Any] | None = None) -> Any:
        key = f"{name}({arguments[0]})" if arguments else name
        return self._ask(key, lambda: getattr(self._nvml, f"nvmlDeviceGet{name}")(self._handle, *arguments), keep)

    def _read_mig_instances(self) -> None:
        for slot in range(self._get("MaxMigDeviceCount") or 0):
            instance = self._get("MigDeviceHandleByIndex", slot, keep=succeeded)
            if instance is not None:
                self._ask(f"InstanceUUID({slot})", partial(self._nvml.nvmlDeviceGetUUID, instance), text)
                self._ask(f"InstanceEngines({slot})", partial(self._engines, instance))

    def _engines(self, instance: object) -> dict[str, int]:
        attributes = self._nvml.nvmlDeviceGetAttributes(instance)
        return {"encoders": attributes.sharedEncoderCount, "decoders": attributes.sharedDecoderCount}

    def _read_links(self) -> list[int]:
        """Read every link, and return those that are up."""
        counts = {name: self._ask(name, partial(self._field, field)) for name, field in _FIELDS.items()}
        up = [link for link in range(_MOST_LINKS) if self._get("NvLinkState", link)]
        for link in up:
            self._get("NvLinkRemoteDeviceType", link)
        for link in range(min(counts["NVLINK_LINK_COUNT"] or 0, _MOST_LINKS)):
            if link not in up:  # it may only be asleep
                self._ask(f"NVLINK_GET_STATE({link})", partial(self._field, (_LINK_STATE_FIELD, link)))
        return up

    def _field(self, field: int | tuple[int, int]) -> Any:
        (answer,) = self._nvml.nvmlDeviceGetFieldValues(self._handle, [field])
        if answer.nvmlReturn:
            raise _StatusError(answer.nvmlReturn)
        return answer.value.uiVal

    def _fabric(self) -> dict[str, int]:
        info = _FabricInfo(version=_FABRIC_INFO_V2)
        self._nvml.nvmlDeviceGetGpuFabricInfoV(self._handle, ctypes.byref(info))
        return {"state": info.state, "status": info.status, "in_cluster": any(info.cluster_uuid)}

    def _read_counter(self, port: int) -> bool:
        counters = (self._nvml.c_nvmlPRMCounter_v1_t * 1)()  # an array skips the binding's broken constructors
        counters[0].counterId, counters[0].inputValue.localPort = _LINK_DOWN_EVENTS, port
        self._nvml.nvmlDeviceReadPRMCounters_v1(self._handle, self._nvml.c_nvmlPRMCounterList_v1_t(1, counters))
        if counters[0].outputValue.status:
            raise _StatusError(counters[0].outputValue.status)
        return True
