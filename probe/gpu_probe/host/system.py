"""The platform, and how this job is set up on it."""

import ctypes
import os
import platform
import re
import sys

from gpu_probe.findings import Finding
from gpu_probe.host.files import Files
from gpu_probe.host.software import shared_libraries
from gpu_probe.language import LanguageError, read_value

_CAP_SYS_ADMIN = 1 << 21
_WHOLE_UID_MAP = ["0", "0", "4294967295"]
_CONTAINER_FILES = ("/.dockerenv", "/run/.containerenv", "/.singularity.d")
_CONTAINER_VARIABLES = ("KUBERNETES_SERVICE_HOST", "ENROOT_PID", "container")


def current_os() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)


def system_findings(files: Files, os_name: str) -> dict[str, Finding]:
    wsl = is_wsl(files)
    return {
        "os": _word("os", os_name),
        "cpu_arch": _word("cpu_arch", platform.machine()),
        "wsl": Finding(wsl, f"the kernel is {'' if wsl else 'not '}Microsoft's build of Linux"),
        "python": Finding(".".join(map(str, sys.version_info[:3])), "the interpreter that ran the probe"),
        "root": _root(files, os_name),
        "container": _container(files, os_name),
        "display": _display(files, os_name),
        "network": _network(files),
    }


def is_wsl(files: Files) -> bool:
    return "microsoft" in files.read("/proc/sys/kernel/osrelease").lower()


def _word(name: str, reported: str) -> Finding:
    evidence = f"Python reports {reported}"
    try:
        return Finding(read_value(name, reported), evidence)
    except LanguageError:
        return Finding(None, evidence)


def _root(files: Files, os_name: str) -> Finding:
    if os_name == "windows":
        elevated = bool(vars(ctypes)["windll"].shell32.IsUserAnAdmin())
        return Finding(elevated, f"the token is {'' if elevated else 'not '}elevated")
    if os_name != "linux":
        return Finding(os.geteuid() == 0, "the effective user id")
    status = files.read("/proc/self/status")
    effective = re.search(r"^CapEff:\s*([0-9a-f]+)", status, re.MULTILINE)
    if not effective:
        return Finding(None, "/proc/self/status shows no capabilities")
    user = "user 0" if re.search(r"^Uid:\s*\d+\s+0\b", status, re.MULTILINE) else "an ordinary user"
    if not int(effective[1], 16) & _CAP_SYS_ADMIN:
        return Finding(False, f"{user} without CAP_SYS_ADMIN")
    if files.find("/proc/self/uid_map") and files.read("/proc/self/uid_map").split() != _WHOLE_UID_MAP:
        return Finding(False, f"{user} with CAP_SYS_ADMIN only inside a user namespace, which the driver ignores")
    return Finding(True, f"{user} with CAP_SYS_ADMIN")


def _container(files: Files, os_name: str) -> Finding:
    if os_name == "macos":
        return Finding(False, "macOS has no containers of its own")
    if os_name != "linux":
        return Finding(None, "only told on Linux")
    if markers := files.find(*_CONTAINER_FILES):
        return Finding(True, f"{markers[0]} exists")
    if variables := [name for name in _CONTAINER_VARIABLES if name in os.environ]:
        return Finding(True, f"the variable {variables[0]} is set")
    if re.search(r"/(docker[/-][0-9a-f]{12}|kubepods|lxc[/.]|libpod-)", files.read("/proc/self/cgroup")):
        return Finding(True, "the job is in a container runtime's cgroup")
    if re.search(r"^\S+ / overlay ", files.read("/proc/self/mounts"), re.MULTILINE):
        return Finding(True, "inferred: the root file system is an overlay")
    return Finding(False, "no container runtime's file, variable, cgroup or mount")


def _display(files: Files, os_name: str) -> Finding:
    for variable in ("SESSIONNAME",) if os_name == "windows" else ("DISPLAY", "WAYLAND_DISPLAY"):
        if os.environ.get(variable):
            return Finding(True, f"inferred: the variable {variable} is set")
    if os_name != "linux":
        return Finding(None, "no sign of a desktop session")
    libraries = shared_libraries(files)
    if "egl" in libraries and "egl_nvidia" in libraries:
        return Finding(None, "no screen, but EGL is installed and might give an OpenGL context")
    return Finding(False, "no X or Wayland display, and no EGL for the GPU")


def _network(files: Files) -> Finding:
    interfaces = re.findall(r"^\s*([^\s:|]+):", files.read("/proc/self/net/dev"), re.MULTILINE)
    proxied = any(name.lower() in ("https_proxy", "http_proxy", "all_proxy") for name in os.environ)
    if interfaces == ["lo"] and not proxied:
        return Finding(False, "the only interface is the loopback")
    return Finding(None, "the probe opens no connection")
