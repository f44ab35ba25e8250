"""The parent's side: run a driver's reader in a child process, and outlive whatever happens to it."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from queue import Empty, SimpleQueue

from gpu_probe.drivers.protocol import BINDING, CRASHED, EVERY_KEY, INIT, LIBRARY, READER_FAILED, SYSTEM, TIMED_OUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gpu_probe.drivers.readings import Readings

_MOST_CHILDREN = 20
_LONGEST_TIMEOUT_S = 86_400.0
# Once a driver has started, its queries take milliseconds. One that takes this share of the timeout has hung.
_STALL_SHARE, _LEAST_STALL_S = 0.2, 1.0

_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# The child gets this very copy of the package, and nothing from the working directory (the empty entry).
_BOOTSTRAP = """\
import sys
sys.path[:] = [sys.argv[1], *filter(None, sys.path)]
import gpu_probe
del sys.path[0]
from gpu_probe.drivers.child import main
main(*sys.argv[2:])
"""


class Supervisor:
    """Starts reading at once. After a hang or a crash, a new child goes on without the query that caused it."""

    def __init__(self, driver: str, timeout: float) -> None:
        timeout = min(timeout, _LONGEST_TIMEOUT_S)
        self._driver = driver
        self._deadline = time.monotonic() + timeout
        self._stall_s = max(_LEAST_STALL_S, timeout * _STALL_SHARE)
        self._answers: dict[tuple[str, str], tuple[Any, str | None]] = {}
        self._avoid: list[tuple[str, str]] = []
        self._cut_short: str | None = READER_FAILED
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def readings(self) -> Readings:
        """Wait for the reader's end or the deadline."""
        from gpu_probe.drivers.readings import Readings

        self._thread.join()
        return Readings.of(self._driver.upper(), self._answers, self._cut_short)

    def _run(self) -> None:
        for _ in range(_MOST_CHILDREN):
            try:
                child = self._start_child()
            except OSError:
                return
            self._cut_short, query = self._listen(child)
            if self._cut_short:
                with contextlib.suppress(OSError):
                    child.kill()  # and never wait: a process that is stuck in the driver cannot die
            if query is None:
                return
            self._answers[query] = (None, self._cut_short)
            if time.monotonic() >= self._deadline:
                return
            scope = query[0]
            gpu_failed_before = scope != SYSTEM and any(scope == earlier for earlier, _ in self._avoid)
            self._avoid.append((scope, EVERY_KEY) if gpu_failed_before else query)

    def _start_child(self) -> subprocess.Popen[bytes]:
        lifetime_s = max(0, int(self._deadline - time.monotonic())) + 5
        arguments = [_PACKAGE_PARENT, self._driver, str(lifetime_s), json.dumps(self._avoid)]
        return subprocess.Popen(
            [sys.executable or "python3", "-W", "ignore", "-c", _BOOTSTRAP, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a stuck child must not hold the job's log open
            env=_child_environment(),
        )

    def _listen(self, child: subprocess.Popen[bytes]) -> tuple[str | None, tuple[str, str] | None]:
        """Collect answers. Returns why the child stopped early, if it did, and the query that it was in."""
        messages: SimpleQueue[list[Any]] = SimpleQueue()
        threading.Thread(target=_relay, args=(child, messages), daemon=True).start()
        query: tuple[str, str] | None = None
        while True:
            wait_s = max(0.0, self._deadline - time.monotonic())
            if query and query[1] not in (LIBRARY, BINDING, INIT):
                wait_s = min(wait_s, self._stall_s)
            try:
                message = messages.get(timeout=wait_s)
            except Empty:
                return TIMED_OUT, query
            match message:
                case ["asking", scope, key]:
                    query = (scope, key)
                case ["answer", scope, key, value, error]:
                    self._answers[scope, key], query = (value, error), None
                case ["done"]:
                    return None, None
                case ["closed"]:
                    return (CRASHED if query else READER_FAILED), query


def _relay(child: subprocess.Popen[bytes], messages: SimpleQueue[list[Any]]) -> None:
    """Pass on a child's messages, then reap it. It has a thread because Windows cannot read a pipe with a timeout."""
    assert child.stdout
    with child:
        for line in child.stdout:
            if line.startswith(b"["):
                with contextlib.suppress(ValueError):
                    messages.put(json.loads(line))
        messages.put(["closed"])


def _child_environment() -> dict[str, str]:
    environment = dict(os.environ, PYTHONSAFEPATH="1", CUDA_FORCE_PRELOAD_LIBRARIES="0")
    environment.pop("NVML_MPS_DEVICE_ENUMERATION", None)  # with it, nearly every NVML query is NOT_SUPPORTED
    folders = environment.pop("PYTHONPATH", "").split(os.pathsep)
    if kept := [folder for folder in folders if folder and not _is_users_folder(folder)]:
        environment["PYTHONPATH"] = os.pathsep.join(kept)
    return environment


def _is_users_folder(folder: str) -> bool:
    """Whether this is the working directory, unless the probe itself was installed there."""
    try:
        return os.path.samefile(folder, os.curdir) and not os.path.samefile(folder, _PACKAGE_PARENT)
    except OSError:
        return False
