"""Writing a result to stdout or to a file, without losing what was there."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gpu_probe.inputs import InputError


def check_output(output: str | None, inputs: Iterable[str]) -> None:
    """Refuse, before the work is done, a place that cannot or must not be written."""
    if output in (None, "-"):
        return
    target = Path(output or "")
    if target.is_dir():
        raise InputError("--output names a folder, not a file", output)
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}", output)
    if target.is_file() and any(os.path.isfile(path) and target.samefile(path) for path in inputs):
        raise InputError("--output would overwrite this input", output)


@contextmanager
def printing() -> Iterator[None]:
    """A reader that leaves early, as `| head` does, ends the output but not the command: a gate must still fail."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_output(text: str, output: str | None = None, for_terminal: bool = True) -> None:
    """Files and data are UTF-8. Text for a terminal is in the terminal's own encoding."""
    if output is None or output == "-":
        encoding = (sys.stdout.encoding if for_terminal else None) or "utf-8"
        with printing():
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))
        return
    try:
        _write_whole(Path(output), text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise InputError(error.strerror or str(error), output) from None


def _write_whole(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
