"""The reader of each program that is known by name."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache

from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools import (
    docker,
    editing,
    feeding,
    files,
    launchers,
    other_frameworks,
    other_suites,
    packages,
    queries,
    searching,
    shells,
    tasks,
    text,
)
from coverage_plan.ci.tools.compose import compose
from coverage_plan.ci.tools.hatch import hatch
from coverage_plan.ci.tools.just import just
from coverage_plan.ci.tools.listings import tests_meant, unknown_output
from coverage_plan.ci.tools.make import make
from coverage_plan.ci.tools.modal import modal
from coverage_plan.ci.tools.nox import nox
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.other_runners import other_runner
from coverage_plan.ci.tools.pytest_line import pytest
from coverage_plan.ci.tools.python import python
from coverage_plan.ci.tools.tox import tox
from coverage_plan.ci.tools.unittest_line import unittest
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.values import gap, is_gap

# These take paths of tests, or the word `test`, without running any.
_RUNS_NO_TESTS = """mkdir rmdir touch chmod chown tar zip unzip gzip du df tree wc diff stat file curl
    wget gsutil gh scp sleep kill pkill trap wait export unset ulimit umask shopt hash date uname nproc
    mktemp ruff black isort flake8 pylint mypy pyright ty pyrefly yapf codespell bandit pydocstyle pycodestyle pyflakes
    ufmt pre-commit prek clang-format clang-tidy shellcheck yamllint lintrunner sphinx-build mkdocs codecov codecovcli
    coveralls twine build venv virtualenv auditwheel wheel compileall py_compile junitparser lcov genhtml gcovr
    huggingface-cli helm kind module ccache sccache nvcc gcc g++ clang cc rapids-logger write-host write-output
    apt-key sha256sum md5sum alias getopt test-path mypy.stubtest stubtest doctest xdoctest"""


def _no_tests(command: Command) -> Output:
    return Output((gap(command.words[0]),))


def _question(command: Command) -> Output:
    """`$(which pytest)` stands for the program."""
    return Output((f"{gap('folder')}/{command.words[-1]}",), Success.UNKNOWN)


def _conda(command: Command) -> Output:
    if {"build", "mambabuild"} & set(command.arguments[:1]):
        return command.run(("conda-build", *command.arguments[1:]))
    if "run" not in command.arguments[:2]:
        return packages.installer(command)
    started = read_options(command.arguments[1:], "-n --name -p --prefix", stop=True).operands
    return command.run(started) if started and started[0] in _RUNS_NO_TESTS.split() else launchers.unknown(command)


def _buildkite_agent(command: Command) -> Output:
    if command.arguments[:2] == ("pipeline", "upload"):
        names = [word for word in command.arguments[2:] if not word.startswith("-")]
        if paths := [path for name in names for path in command.find_file(name)]:
            command.trace.pipelines += [(path, command.trace.read(path) or "") for path in paths]
        elif names or command.stdin is not None:
            texts = command.read(names[0]) if names else (command.stdin or "",)
            command.trace.pipelines += [(command.where.partition(":")[0], each) for each in texts if "steps" in each]
            if not texts or any(is_gap(each) or "steps" not in each for each in texts):
                scope = (*EVERYTHING, *tests_meant(command, ""))
                command.cannot_follow("the pipeline is made when the job runs", scope, command.where.partition(":")[0])
    return _no_tests(command)


_READERS: dict[str, Callable[[Command], Output]] = {
    "pytest py.test pytest-3 py.test-3": pytest,
    "nosetests nose nose2 green trial twisted.trial": other_frameworks.nose,
    "stestr": other_frameworks.stestr,
    "parallel": feeding.parallel,
    "unittest xmlrunner unittest-parallel unittest_parallel testtools.run": unittest,
    "python py pypy": python,
    "bash sh zsh dash": shells.bash,
    "pwsh powershell cmd": shells.powershell,
    "make gmake": make,
    "tox": tox,
    "nox": nox,
    "hatch": hatch,
    "modal": modal,
    "aws gcloud az hf spack": launchers.cloud_client,
    "just": just,
    "invoke inv spin task mise doit": other_runner,
    "pixi pdm poe poethepoet poetry pipenv rye": tasks.table_runner,
    "uv uvx": launchers.uv,
    "env sudo time timeout exec command nohup nice stdbuf": launchers.prefix,
    "torchrun torch.distributed.run torch.distributed.launch accelerate deepspeed coverage": launchers.python_launcher,
    "docker podman nvidia-docker": docker.docker,
    "docker-compose": compose,
    "pip apt apt-get yum dnf brew choco apk rapids-pip-retry": packages.installer,
    "conda mamba micromamba rapids-mamba-retry rapids-conda-retry": _conda,
    "cp mv ln rsync": files.copy,
    "rm": files.remove,
    "git": files.git,
    "ctest cmake ninja meson bazel bazelisk nix conda-build rattler-build": other_suites.build_tool,
    "cargo go julia npm npx yarn node mvn gradle gradlew sbt dotnet swift rscript lit": other_suites.foreign_language,
    "cibuildwheel": other_suites.cibuildwheel,
    "buildkite-agent": _buildkite_agent,
    "split": unknown_output,
    "which type": _question,
    _RUNS_NO_TESTS: _no_tests,
}
_FILTERS = (searching.grep, searching.find, feeding.xargs, searching.circleci, queries.jq, queries.yq)
_EDITORS = (editing.sed, editing.awk, editing.cut, editing.paste, editing.comm)
TEXT_PROGRAMS = text.PROGRAMS | {each.__name__: each for each in (*_FILTERS, *_EDITORS)}
TEXT_PROGRAMS |= dict.fromkeys(("egrep", "fgrep"), searching.grep)
PROGRAMS = TEXT_PROGRAMS | {name: reader for names, reader in _READERS.items() for name in names.split()}
_START_NOTHING_UNSEEN = (_no_tests, _question, packages.installer, files.copy, files.remove, files.git, pytest)


@lru_cache(maxsize=4096)
def program_name(word: str) -> str:
    name = posixpath.basename(word).lower().removesuffix(".exe")
    if is_gap(name):  # `$PYTHON`
        return next((each for each in ("pytest", "pip", "python", "docker") if each in name), name)
    return re.sub(r"(?<=python)[\d.]+t?$|(?<=pip)[\d.]+$", "", name)


def may_start_others(name: str) -> bool:
    return name not in TEXT_PROGRAMS and PROGRAMS.get(name) not in _START_NOTHING_UNSEEN
