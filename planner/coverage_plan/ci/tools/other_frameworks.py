"""Other programs that find and run Python tests, as the pytest or unittest command that selects the same."""

import posixpath
import re

from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.trace import Command, Output

_OF_NOSE = """-s --start-dir -t --top-level-directory -c --config -w --where -a -A -e -I -m -N --plugin --coverage
    --coverage-report --coverage-config --cover-package --processes --process-timeout --log-level --verbosity"""


def nose(command: Command) -> Output:
    """It takes modules and packages by name, and knows nothing of pytest's settings."""
    is_second = command.words[0] == "nose2"
    line = read_options(command.arguments, _OF_NOSE if is_second else _OF_NOSE.replace("-s ", ""))
    inside = command.moved_to(line.last(*(("-s", "--start-dir") if is_second else ("-w", "--where"))) or ".")
    names = [_module_of(inside, name.partition(":")[0]) for name in line.operands]
    return inside.run(["pytest", "-o", "addopts=", "--pyargs", *(names or ".")])


def _module_of(command: Command, name: str) -> str:
    """Without the names of a class and a test."""
    parts = [] if "/" in name or name.endswith(".py") else name.split(".")
    shorter = (".".join(parts[:length]) for length in range(len(parts), 1, -1))
    return next((each for each in shorter if command.trace.workspace.find_module(command.cwd, each)), name)


def stestr(command: Command) -> Output:
    """Its filters are taken to keep every test."""
    line = read_options(command.arguments, "-t --test-path --top-dir -c --config")
    if "run" not in line.operands:
        return Output()
    files = (line.last("-c", "--config") or ".stestr.conf", "tox.ini", "pyproject.toml")
    texts = (text for name in files for text in command.read(posixpath.join(".", name)))
    given = (found[1] for text in texts if (found := re.search(r"""(?m)^test_path *= *"?([^\s"]+)""", text)))
    return command.run(["unittest", "discover", "-s", line.last("-t", "--test-path") or next(given, ".")])
