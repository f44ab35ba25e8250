"""Rarer CI systems. Of some, the scripts are read, with no variables or machines. The rest may run any test."""

import re
from collections.abc import Iterator
from typing import Any

from coverage_plan.ci.model import EVERYTHING, CiJob
from coverage_plan.ci.systems.reading import CiReading
from coverage_plan.ci.tools.mentions import MAY_TEST, without_comments
from coverage_plan.ci.trace import Command
from coverage_plan.ci.yaml_files import as_list, place_of

_WITH_PLAIN_SCRIPTS = {
    "Travis CI": (".travis.yml",),
    "Cirrus CI": (".cirrus.yml",),
    "Drone or Woodpecker": (".drone.yml", ".woodpecker.y*ml", ".woodpecker/*.y*ml"),
    "AWS CodeBuild": ("buildspec*.yml",),
    "Bitbucket": ("bitbucket-pipelines.yml",),
    "Semaphore": (".semaphore/*.yml",),
}
_NOT_READ = {
    "AppVeyor": ("*appveyor.yml",),
    "Cloud Build": ("cloudbuild*.y*ml",),
    "Gitea or Forgejo": (".gitea/workflows/*.y*ml", ".forgejo/workflows/*.y*ml"),
    "Kokoro": (".kokoro/*.sh",),
    "FlexCI": (".pfnci/config.pbtxt",),
}
_SCRIPT_KEY = re.compile(r"(?:\w+[_-])?(?:script|install|commands)|after_success")


def read(reading: CiReading) -> None:
    checkout = reading.checkout
    for system, patterns in (_WITH_PLAIN_SCRIPTS | _NOT_READ).items():
        for path in (path for pattern in patterns for path in checkout.glob(pattern) if path in checkout.files):
            jobs = _jobs(reading, path) if system in _WITH_PLAIN_SCRIPTS else []
            reading.jobs += jobs
            if not any(job.runs_tests for job in jobs):
                may_test = MAY_TEST.search(without_comments(checkout.read(path) or ""))
                what = "no test command was found in it" if jobs else f"the files of {system} are not read"
                reading.cannot_follow(path, what, EVERYTHING if may_test else ())


def _jobs(reading: CiReading, path: str) -> list[CiJob]:
    """Whether the scripts of a task share a shell depends on the service, so both ways are taken."""
    follower = reading.follower()
    with follower.within_limits(path):
        for scripts in _scripts_in(reading.documents(path)):
            for lines in (*scripts, as_list(scripts)) if len(scripts) > 1 else scripts:
                lines = [line.replace("$$", "$") if "$$" in line else line for line in lines if isinstance(line, str)]
                Command(follower, place_of(lines, path)).shell_lines(lines)
    return follower.jobs(CiJob(name=path, where=path, label=None, automatic=True), [])


def _scripts_in(value: Any) -> Iterator[list[list[Any]]]:
    """Those of each mapping that has any."""
    if isinstance(value, dict):
        yield [as_list(each) for key, each in value.items() if _SCRIPT_KEY.fullmatch(key)]
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _scripts_in(inner)
