"""Paths and files, as the checkout has them. What a script writes is kept in memory."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.scripts.library.plain import exact
from coverage_plan.ci.scripts.values import (
    FEW,
    UNKNOWN,
    GivenUp,
    Instance,
    Manager,
    Outside,
    Raised,
    Stream,
    first_gap,
    items_of,
    text_of,
)
from coverage_plan.ci.scripts.way import Way
from coverage_plan.ci.values import gap, has_gap

_FILES = gap("files")
_PARTS_OF_A_PATH = ("name", "stem", "suffix", "suffixes", "parts")
_EXACT_METHODS = ("relative_to", "is_relative_to", "is_absolute", "match", "with_suffix", "with_name")


def read(way: Way, path: Any, *_: Any, **__: Any) -> str:
    name = way.absolute(path)
    added = "".join(way.written.get(name, ()))
    return added if name in way.written and name not in way.appended else _held_before(way, path) + added


def _held_before(way: Way, path: Any) -> str:
    """A file that the checkout lacks may have been made by the job."""
    name = way.absolute(path)
    if (texts := way.workspace.written.get(name)) is not None:
        return texts[0] if len(texts) == 1 else _FILES
    found = way.existing(path)
    text = None if found is None else way.checkout.read(found)
    if found is None or text is None:
        if _exists(None, way, path) is False:
            raise Raised(["FileNotFoundError", "OSError", "IOError"], is_written=False)
        return _FILES
    way.spend(len(text) // 2000)
    if not way.checkout.holds_tests(found):
        way.files_read[found] = None
    return text


def stream(way: Way, text: str = "", pieces: list[str] | None = None) -> Instance:
    """An open file, with its text or with the list that takes what is written."""
    lines = [text] if has_gap(text) else Stream(text.splitlines(keepends=True))
    pieces = [] if pieces is None else pieces

    def write(value: Any) -> None:
        pieces.append(piece := text_of(value))
        way.spend(1 + len(piece) // 500)

    def rewind(*_: Any) -> None:
        lines[:] = text.splitlines(keepends=True)

    methods = {
        "read": lambda *_: text,
        "readlines": lambda: list(lines),
        "readline": lambda: lines[0] if has_gap(text) else lines.pop(0) if lines else "",
        "seek": rewind,
        "write": write,
        "writelines": lambda values: list(map(write, items_of(values))),
    }
    return Instance(methods, items=lines)


def _open(way: Way, path: Any, mode: Any = "r", *_: Any, **__: Any) -> Instance:
    if "+" in mode and "r" in mode:
        raise GivenUp("a file is changed in place")
    if not re.search("[wax]", mode):
        return stream(way, read(way, path))
    name = way.absolute(path)
    if "a" not in mode:
        if name in way.written and any(posixpath.basename(name) in " ".join(each.words) for each in way.started[-FEW:]):
            way.overwritten.append((name, way.written[name]))
        way.appended.discard(name)
        way.written[name] = []
    elif name not in way.written:
        way.appended.add(name)
    return stream(way, pieces=way.written.setdefault(name, []))


def _exists(is_folder: bool | None, way: Way, path: Any) -> Any:
    name, found = way.absolute(path), way.existing(path)
    if found is not None:
        return is_folder in (None, way.checkout.is_folder(found))
    if name in way.written or name in way.workspace.written:
        return not is_folder
    placed = None if has_gap(name) else way.workspace.placed(name)
    is_source = placed is not None and placed.endswith(".py") and way.checkout.is_folder(posixpath.dirname(placed))
    return False if is_source else UNKNOWN


def _folder(way: Way, path: Any) -> str | None:
    """None if what it holds is not known. A folder that is gone from beside others holds nothing."""
    name = way.absolute(path)
    placed = None if has_gap(name) else way.workspace.placed(name)
    is_gone = placed is not None and "/" in placed and way.checkout.holds_tests(posixpath.dirname(placed))
    return placed if way.existing(path) is not None or is_gone else None


def _matching(way: Way, folder: Any, pattern: Any, hides: bool = False) -> list[str]:
    """Below the folder, without its own name."""
    base, pattern = _folder(way, folder), text_of(pattern)
    if base is None or has_gap(pattern) or ".." in pattern:
        return [_FILES]
    base = way.checkout.real(base)
    found = way.checkout.glob(posixpath.join(re.sub(r"[*?[]", r"[\g<0>]", base), pattern))
    way.spend(10 + len(found) // 10)
    way.command.trace.note_paths(found)
    tails = [path[len(base) :].lstrip("/") for path in found if pattern[-1:] != "/" or way.checkout.is_folder(path)]
    return [tail for tail in tails if not hides or "/." in f"/{pattern}" or "/." not in f"/{tail}"]


def _glob(way: Way, pattern: Any, root_dir: Any = None, recursive: Any = False, **_: Any) -> list[str]:
    pattern = text_of(pattern) if recursive else text_of(pattern).replace("**", "*")
    folder = posixpath.dirname(re.split(r"[*?[]", pattern)[0])
    start = posixpath.join(text_of(root_dir or "."), folder)
    tails = _matching(way, start, pattern[len(folder) :].lstrip("/"), hides=True)
    return [posixpath.join(folder, tail, *[""] * pattern.endswith("/")) for tail in tails]


def _below(prefix: str, way: Way, folder: PurePosixPath, pattern: Any = "*", **_: Any) -> list[PurePosixPath]:
    return [folder / tail for tail in _matching(way, folder, prefix + text_of(pattern))]


def _walk(way: Way, top: Any, *_: Any, **__: Any) -> Instance:
    """A script may take folders out of the list that it is given, so each is entered only when its turn comes."""

    def rounds(folder: str) -> Iterator[tuple[str, list[str], list[str]]]:
        names = _matching(way, folder, "*")
        folders = [name for name in names if _exists(True, way, posixpath.join(folder, name)) is True]
        yield folder, folders, [name for name in names if name not in folders]
        for name in folders if folder.count("/") < 30 else ():
            yield from rounds(posixpath.join(folder, name))

    return Instance(items=rounds(text_of(top)))


def _entries(way: Way, folder: Any = ".") -> list[Instance]:
    paths = [PurePosixPath(text_of(folder), name) for name in _matching(way, folder, "*")]
    return [
        Instance(
            {"name": path.name, "path": str(path)}
            | {name: path_attribute(way, path, name) for name in ("is_dir", "is_file")}
        )
        for path in paths
    ]


def _change_folder(way: Way, folder: Any) -> None:
    way.command = replace(way.command, cwd=way.absolute(folder))


def _inside_folder(way: Way, folder: Any) -> Manager:
    def around(body: Callable[[Any], None]) -> None:
        before = way.command.cwd
        _change_folder(way, folder)
        try:
            body(None)
        finally:
            _change_folder(way, before)

    return Manager(around)


def _of_texts(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda way, *paths: function(*map(text_of, paths))


def _of_known_texts(function: Callable[..., Any]) -> Callable[..., Any]:
    return exact(lambda *paths: function(*map(text_of, paths)))


_PATH_METHODS: dict[str, Callable[..., Any]] = {
    "exists": partial(_exists, None),
    "is_dir": partial(_exists, True),
    "is_file": partial(_exists, False),
    "is_symlink": lambda way, path: False,
    "glob": partial(_below, ""),
    "iterdir": partial(_below, ""),
    "rglob": partial(_below, "**/"),
    "read_text": read,
    "read_bytes": read,
    "open": _open,
    "write_text": lambda way, path, text, *_, **__: _open(way, path, "w").attributes["write"](text),
    "resolve": lambda way, path, **_: PurePosixPath(way.absolute(path)),
    "absolute": lambda way, path: PurePosixPath(way.absolute(path)),
    "expanduser": lambda way, path: path,
    "as_posix": _of_texts(str),
    "joinpath": _of_texts(PurePosixPath),
    **{name: exact(getattr(PurePosixPath, name)) for name in _EXACT_METHODS},
}


def path_attribute(way: Way, path: PurePosixPath, name: str) -> Any:
    if name in _PATH_METHODS:
        return partial(_PATH_METHODS[name], way, path)
    if name in _PARTS_OF_A_PATH:
        return first_gap([path if name == "parts" else path.name]) or getattr(path, name)
    if name in ("parent", "parents"):
        return first_gap([path.name]) or (path.parent if name == "parent" else list(path.parents))
    if name == "walk":
        raise GivenUp(name)
    return Outside(f"pathlib.Path.{name}")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pathlib.Path pathlib.PurePath pathlib.PurePosixPath pathlib.PosixPath": _of_texts(PurePosixPath),
    "pathlib.Path.cwd": lambda way: PurePosixPath(way.command.cwd),
    "open io.open codecs.open": _open,
    "glob.glob glob.iglob": _glob,
    "os.getcwd": lambda way: way.command.cwd,
    "os.chdir": _change_folder,
    "contextlib.chdir": _inside_folder,
    "os.listdir": lambda way, folder=".": _matching(way, folder, "*"),
    "os.scandir": _entries,
    "os.walk": _walk,
    "os.path.exists": partial(_exists, None),
    "os.path.isdir": partial(_exists, True),
    "os.path.isfile": partial(_exists, False),
    "os.path.abspath os.path.realpath": lambda way, path: way.absolute(path),
    "os.path.relpath": lambda way, path, start=".": (
        first_gap([path, start]) or posixpath.relpath(way.absolute(path), way.absolute(start))
    ),
    "os.path.expanduser os.path.expandvars": _of_texts(lambda path: UNKNOWN if "$" in path else path),
    "os.path.join": _of_texts(posixpath.join),
    "os.path.normpath": _of_texts(posixpath.normpath),
    **{
        f"os.path.{name}": _of_known_texts(getattr(posixpath, name))
        for name in ("dirname", "basename", "split", "splitext", "isabs")
    },
    "fnmatch.fnmatch fnmatch.fnmatchcase": _of_known_texts(fnmatch.fnmatchcase),
    "fnmatch.filter": exact(lambda names, pattern: fnmatch.filter(items_of(names), pattern)),
    "tempfile.mkdtemp tempfile.gettempdir tempfile.TemporaryDirectory": lambda way, *_, **__: "/tmp/made",
}
