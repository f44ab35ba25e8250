"""This runner's capabilities, probed once for a whole run."""

import json
import os
import time
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import pytest

import gpu_probe

_WAIT_FOR_OTHER_WORKER_S = 120


class Probed(NamedTuple):
    caps: dict[str, Any] | None
    problem: str  # why there are none
    visible_devices: str | None


_PROBED = pytest.StashKey[Probed]()


def probed(config: pytest.Config) -> Probed:
    if _PROBED not in config.stash:
        config.stash[_PROBED] = _probe_as_worker(config) if hasattr(config, "workerinput") else _probe()
    return config.stash[_PROBED]


def share_with_worker(config: pytest.Config, workerinput: dict[str, Any]) -> None:
    workerinput["gpu_probe_caps"] = json.dumps(probed(config))


def _probe() -> Probed:
    try:
        return Probed(dict(gpu_probe.probe()), "", _visible_devices())
    except Exception as error:  # the tests that need nothing must still run
        return Probed(None, f"gpu-probe failed: {type(error).__name__}: {error}", _visible_devices())


def _visible_devices() -> str | None:
    return os.environ.get("CUDA_VISIBLE_DEVICES")


def _probe_as_worker(config: pytest.Config) -> Probed:
    """An xdist worker takes the answer of any process of its run that sees the same GPUs."""
    workerinput = config.workerinput  # type: ignore[attr-defined]
    if "gpu_probe_caps" in workerinput:
        shared = Probed(*json.loads(workerinput["gpu_probe_caps"]))
        if shared.visible_devices == _visible_devices():
            return shared
    if not config.getoption("basetemp", None):  # a worker on another machine
        return _probe()
    view = zlib.crc32(ascii(_visible_devices()).encode())
    run_folder = Path(config.option.basetemp).parent
    try:
        return _probe_once(run_folder / f"gpu-probe-{workerinput['testrunuid']}-{view}")
    except OSError:
        return _probe()


def _probe_once(folder: Path) -> Probed:
    """The worker that makes the folder probes. The others wait for its answer."""
    answer = folder / "answer"
    try:
        folder.mkdir()
    except FileExistsError:
        deadline = time.monotonic() + _WAIT_FOR_OTHER_WORKER_S
        while not answer.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        return Probed(*json.loads(answer.read_text("ascii")))
    result = _probe()
    draft = folder / "draft"
    draft.write_text(json.dumps(result), "ascii")
    draft.replace(answer)
    return result
