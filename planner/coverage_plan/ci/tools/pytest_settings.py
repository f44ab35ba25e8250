"""What a project's own files, and a job's changes to them, add to the meaning of a pytest command line."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.trace import Command
from coverage_plan.ci.workspace import WORKSPACE, absolute

_FILES = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_DECLARATION = re.compile(r"""addoption\(((?:\s*["']-[\w-]+["'],?)+)((?:(?!addoption\()[^\n]|\n(?! *\)))*)""")
_TAKES_NO_VALUE = re.compile(r"store_(?:true|false|const)|Boolean|count|nargs=.\?|\*\*|action=[A-Za-z]")


def own_options(checkout: Checkout) -> dict[str, bool]:
    """The options of conftest files that surely take a value, and whether each takes several."""
    return _declared_in(tuple(checkout.read(path) or "" for path in checkout.ending_with("conftest.py")))


@lru_cache(maxsize=8)
def _declared_in(texts: tuple[str, ...]) -> dict[str, bool]:
    declared = [
        (flag, rest)
        for text in texts
        for flags, rest in _DECLARATION.findall(text)
        for flag in re.findall(r"-[\w-]+", flags)
    ]
    switches = {flag for flag, rest in declared if _TAKES_NO_VALUE.search(rest)}
    return {flag: bool(re.search(r"nargs=.[+*]", rest)) for flag, rest in declared if flag not in switches}


def drop_settings(command: Command, names: Iterable[str]) -> None:
    """The job has removed or edited these files."""
    for name in (name for name in names if posixpath.basename(name) in _FILES):
        command.trace.workspace.write(absolute(command.cwd, name), ("[pytest]",), append=False)


def settings_written(command: Command) -> dict[str, str]:
    """Where the job has replaced pytest's settings, none of the checkout's may narrow its choice."""
    paths = (absolute(folder, name) for folder in {command.cwd, WORKSPACE} for name in _FILES)
    texts = [text for path in paths for text in command.trace.workspace.written.get(path, ()) if "pytest" in text]
    if not any(re.search(r"\[(?:tool.)?pytest", text) for text in texts):
        return {}
    patterns = re.findall(r"(?m)^(python_files) *= *(.+)", texts[0]) if len(texts) == 1 else []
    return NO_SETTINGS | dict(patterns)


NO_SETTINGS = {"addopts": "", "testpaths": ""}
