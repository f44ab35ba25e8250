"""pytest's own settings, from whichever kind of file holds them."""

import configparser
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from coverage_plan.evidence.source.files import Parts, SourceFiles

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# In the order that pytest tries them. Those named for pytest count even when they are empty.
_FILE_NAMES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


@dataclass(frozen=True, slots=True)
class PytestConfig:
    """The settings that decide what pytest collects. The defaults are pytest's."""

    file: str = ""  # empty if there is none
    folder: str = ""  # pytest's rootdir, from which `testpaths` start
    addopts: tuple[str, ...] = ()
    testpaths: tuple[str, ...] = ()
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_classes: tuple[str, ...] = ("Test",)
    python_functions: tuple[str, ...] = ("test",)
    norecursedirs: tuple[str, ...] = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")

    def overridden(self, name: str, value: object) -> "PytestConfig":
        """With one setting changed, as `pytest -o NAME=VALUE` does. A setting that is not one of ours is ignored."""
        changes: dict[str, Any] = {name: _words(value)} if name in SETTINGS else {}
        return replace(self, **changes)


SETTINGS = {field.name for field in fields(PytestConfig)} - {"file", "folder"}


class PytestConfigs:
    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self._nearest: dict[Parts, PytestConfig] = {}

    def nearest(self, folder: Parts) -> PytestConfig:
        """The first that pytest finds in this folder or above it."""
        if folder not in self._nearest:
            present = [(*folder, name) for name in _FILE_NAMES if name in self._files.folders.get(folder, ())]
            own = next(filter(None, map(self.read, present)), None)
            self._nearest[folder] = own or (self.nearest(folder[:-1]) if folder else PytestConfig())
        return self._nearest[folder]

    def read(self, path: Parts) -> PytestConfig | None:
        """None if the file says nothing to pytest."""
        settings = _pytest_section(path[-1], sections_of(self._files, path))
        if not isinstance(settings, Mapping):
            return None
        config = PytestConfig("/".join(path), "/".join(path[:-1]))
        for name, value in settings.items():
            config = config.overridden(name, value)
        return config


def sections_of(files: SourceFiles, path: Parts) -> Mapping[str, Any]:
    """The tables of a TOML file, or the sections of an INI file. A damaged file has none, and is warned of."""
    text = files.read(path)
    try:
        if path[-1].endswith(".toml"):
            return tomllib.loads(text)
        parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
        parser.read_string(text, path[-1])
        return {name: dict(parser[name]) for name in parser.sections()}
    except (ValueError, RecursionError, AttributeError, configparser.Error) as error:
        files.warn_of(path, f"{str(error)[:200]}; its settings were not read")
        return {}


def entry_at(sections: object, *keys: str) -> object:
    for key in keys:
        sections = sections.get(key) if isinstance(sections, Mapping) else None
    return sections


def _pytest_section(name: str, sections: Mapping[str, Any]) -> object:
    if name.lstrip(".") in ("pytest.toml", "pytest.ini"):
        return sections.get("pytest", {})
    if name.endswith(".toml"):
        places = (("tool", "pytest", "ini_options"), ("tool", "pytest"), ("pytest",))
        return next((found for keys in places if (found := entry_at(sections, *keys)) is not None), None)
    return sections.get("tool:pytest" if name.endswith(".cfg") else "pytest")


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    text = "" if value is None else str(value)
    try:
        return tuple(shlex.split(text))
    except ValueError:  # an unclosed quote
        return tuple(text.split())
