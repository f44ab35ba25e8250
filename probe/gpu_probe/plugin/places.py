"""Where a guard is, as `file:line`, with nothing of the machine's own paths in it."""

import inspect
import linecache
import re
import sys
from functools import lru_cache
from pathlib import Path

import pytest
from _pytest.nodes import Node

_MARKED = re.compile(r"\s*class\s+(\w+)|(pytestmark)\b")


@lru_cache(maxsize=1024)
def short_path(file: str | Path, root: Path) -> str:
    """Relative to site-packages or to the root folder; of any other file, the name alone."""
    path = Path(file)
    for index, part in enumerate(path.parts):
        if part in ("site-packages", "dist-packages") and part not in root.parts:
            return "/".join(path.parts[index + 1 :])
    return path.relative_to(root).as_posix() if path.is_relative_to(root) and root != root.parent else path.name


def place_of(node: Node) -> str:
    """A mark does not know its own line, so this is the start of the function, class or `pytestmark` that has it."""
    file, line = str(node.path), None
    if isinstance(node, pytest.Function) and (code := getattr(inspect.unwrap(node.obj), "__code__", None)):
        file, line = code.co_filename, code.co_firstlineno
    elif isinstance(node, pytest.Class):
        file = getattr(sys.modules.get(node.obj.__module__), "__file__", None) or file
        line = _lines_by_name(file).get(node.obj.__name__)
    elif isinstance(node, pytest.Module):
        line = _lines_by_name(file).get("pytestmark")
    return f"{short_path(file, node.config.rootpath)}:{line or 1}"


@lru_cache(maxsize=64)
def _lines_by_name(file: str) -> dict[str, int]:
    """One pass for a file, where `inspect` would parse it again for each class."""
    matches = enumerate(map(_MARKED.match, linecache.getlines(file)), 1)
    return {match[1] or match[2]: number for number, match in matches if match}
