"""What the CUDA driver says of the GPUs that this job can see. Every query takes a device, never a context."""

import ctypes
import sys
from functools import partial
from importlib import import_module
from typing import Any

from gpu_probe.drivers.getters import Getters
from gpu_probe.drivers.protocol import (
    BINDING,
    FUNCTION_NOT_FOUND,
    INIT,
    LIBRARY,
    LIBRARY_DAMAGED,
    LIBRARY_NOT_FOUND,
    SYSTEM,
)
from gpu_probe.drivers.recorder import Recorder, Refusal, succeeded, text

_ATTRIBUTES = (
    "COMPUTE_CAPABILITY_MAJOR",
    "COMPUTE_CAPABILITY_MINOR",
    "MULTIPROCESSOR_COUNT",
    "COMPUTE_MODE",
    "INTEGRATED",
    "TCC_DRIVER",
    "ECC_ENABLED",
    "MANAGED_MEMORY",
    "CONCURRENT_MANAGED_ACCESS",
    "PAGEABLE_MEMORY_ACCESS",
    "MEMORY_POOLS_SUPPORTED",
    "VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED",
    "IPC_EVENT_SUPPORTED",
    "COOPERATIVE_LAUNCH",
    "GPU_DIRECT_RDMA_SUPPORTED",
    "MULTICAST_SUPPORTED",
    "HANDLE_TYPE_FABRIC_SUPPORTED",
)
_NAME_BYTES = 256
_STUB_LIBRARY = 34


def read(recorder: Recorder) -> None:
    # The library comes first, so that a machine with no driver is told from one with no binding.
    if not recorder.ask(SYSTEM, LIBRARY, _load_library, succeeded):
        return
    binding = recorder.ask(SYSTEM, BINDING, partial(import_module, "cuda.bindings.driver"), succeeded)
    if binding is None:
        return
    cuda = Getters(binding)
    recorder.name_error = lambda error: FUNCTION_NOT_FOUND if isinstance(error, RuntimeError) else None
    started = recorder.ask(SYSTEM, INIT, lambda: _result(cuda.cuInit(0)))
    recorder.ask(SYSTEM, "DriverVersion", lambda: _result(cuda.cuDriverGetVersion()))
    count = started and recorder.ask(SYSTEM, "Count", lambda: _result(cuda.cuDeviceGetCount()))
    devices = [_read_device(recorder, cuda, index) for index in range(count or 0)]
    for index, device in enumerate(devices):
        for other, peer in enumerate(devices):
            if other != index and device is not None and peer is not None:
                recorder.ask(str(index), f"CanAccessPeer({other})", partial(_can_access, cuda, device, peer))


def _load_library() -> ctypes.CDLL:
    name = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
    try:
        library = ctypes.CDLL(name)
    except OSError as error:
        # glibc and musl name the file that they could not find, which may be one that libcuda depends on.
        message = str(error).lower()
        absent = isinstance(error, FileNotFoundError) or (f"{name}:" in message and "no such file" in message)
        raise Refusal(LIBRARY_NOT_FOUND if absent or sys.platform == "darwin" else LIBRARY_DAMAGED) from error
    # The binding cannot report a stub, which refuses even to list its entry points.
    get_version = getattr(Getters(library), "cuDriverGetVersion", None)
    if get_version and get_version(ctypes.byref(ctypes.c_int())) == _STUB_LIBRARY:
        raise Refusal("STUB_LIBRARY")
    return library


def _read_device(recorder: Recorder, cuda: Getters, index: int) -> Any:
    ask = partial(recorder.ask, str(index))
    device = ask("Handle", lambda: _result(cuda.cuDeviceGet(index)), succeeded)
    if device is None:
        return None
    ask("UUID", lambda: _uuid(cuda, device))
    ask("Name", lambda: _result(cuda.cuDeviceGetName(_NAME_BYTES, device)), text)
    ask("TotalMem", lambda: _result(cuda.cuDeviceTotalMem(device)))
    for name in _ATTRIBUTES:
        ask(name, partial(_attribute, cuda, device, name))
    return device


def _uuid(cuda: Getters, device: object) -> str:
    # In the 12.x bindings only `_v2` gives a MIG instance's own UUID.
    getter = getattr(cuda, "cuDeviceGetUuid_v2", None) or cuda.cuDeviceGetUuid
    return bytes(_result(getter(device)).bytes).hex()


def _attribute(cuda: Getters, device: object, name: str) -> Any:
    return _result(cuda.cuDeviceGetAttribute(getattr(cuda.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}"), device))


def _can_access(cuda: Getters, device: object, peer: object) -> Any:
    return _result(cuda.cuDeviceCanAccessPeer(device, peer))


def _result(returned: tuple[Any, ...]) -> Any:
    status, *values = returned
    if int(status):
        raise Refusal(status.name.removeprefix("CUDA_ERROR_"))
    return values[0] if values else True
