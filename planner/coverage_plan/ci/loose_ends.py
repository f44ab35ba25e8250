"""A safety net under the readers: scripts that should have led to tests, and did not.

Either a job's files name the script and no command was seen to start it, or it holds a test command that was never
reached. Something may have been misread, so its tests must not be called unselected. Each such script is followed on
its own, with unknown arguments and through all of its branches.
"""

import posixpath
import re
from collections import defaultdict

from coverage_plan.ci.model import CiJob
from coverage_plan.ci.systems.reading import CiReading
from coverage_plan.ci.tools.mentions import TEST_COMMAND, listed_command, without_comments
from coverage_plan.ci.tools.shells import SCRIPT_SUFFIXES
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import gap
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import texts_in

_FILE_NAME = re.compile(
    r"(?<![\w./-])[\w./-]+\.(?:sh|bash|ps1|bat|slurm|sbatch|ya?ml|json)(?:\.(?:j2|tmpl|tpl|template))?\b"
)
_TRIGGERS = re.compile(r"(?m)^[\"']?on[\"']?:.*(?:\n(?:[ \t].*)?$)*")  # their filters name files that are only watched
_WATCHED = re.compile(
    r"(?m)^([ \t]*)(?:paths(?:-ignore)?|changes|filters|files(?:_yaml)?|if_changed|source_file_dependencies):"
    r".*(?:\n(?:\1(?:[ \t]|- [^:\n]*$).*)?$)*|hashFiles\(.*\)"
)
_STARTS_TESTS = re.compile(rf"{TEST_COMMAND.pattern}|\bmodal run\b|\btest_\w+\.py\b")
_TO_THE_END_OF_A_COMMAND = re.compile(r'\bpytest [^\n"]*')
_ONLY_TALKS = re.compile(r"(?m)^\s*(?:echo|printf|chmod|shellcheck)\b[^;&|\n]*$")


def loose_ends(reading: CiReading) -> list[CiJob]:
    """Each as a job of its own, whose `where` is the file that names it."""
    checkout, by_name = reading.checkout, defaultdict(list)
    for path in checkout.named(_FILE_NAME.pattern):
        by_name[posixpath.basename(path)].append(path)
    followed = {
        path for job in reading.jobs if job.automatic for path in job.files_read if path.endswith(SCRIPT_SUFFIXES)
    }
    sources = sorted((reading.files - reading.dormant) | followed)
    found = [job for path in _barren(reading) for job in _followed_alone(reading, path, path)]
    followed |= reading.files
    for source in sources:  # grows, since a job's description for another service may name the script in turn
        for name in dict.fromkeys(_FILE_NAME.findall(code_of(reading, source))):
            alike = by_name.get(posixpath.basename(name), [])
            fitting = [path for path in alike if f"/{name}".endswith(f"/{path}") or path.endswith(name.lstrip("./"))]
            for path in fitting if len(fitting) < 2 or "/" in name else _beside(source, fitting):
                if path not in followed and reading.has_room(source):
                    followed.add(path)
                    sources += [path] if path.endswith((".yml", ".yaml")) and not path.startswith(".") else []
                    found += _followed_alone(reading, source, path)
    return found


def _barren(reading: CiReading) -> list[str]:
    """A build script with an option to test is not among them, unless its job is named for tests."""
    jobs = [job for job in reading.jobs if job.automatic]
    meant = {path for job in jobs for path in job.files_read if "test" in f"{job.name} {path}".lower()}
    barren = meant.difference(*(job.led_to_tests for job in jobs))
    return [path for path in sorted(barren) if path.endswith(".sh") and _STARTS_TESTS.search(code_of(reading, path))]


def code_of(reading: CiReading, path: str) -> str:
    """Without what only talks of files or watches them."""
    code = without_comments(reading.checkout.read(path) or "")
    return _ONLY_TALKS.sub("", code if path.endswith(SCRIPT_SUFFIXES) else _WATCHED.sub("", _TRIGGERS.sub("", code)))


def _beside(source: str, paths: list[str]) -> list[str]:
    return [path for path in paths if posixpath.dirname(path) in ("", posixpath.dirname(source))] or paths[:20]


def _test_commands_in(reading: CiReading, path: str) -> list[str]:
    """Of a job's description for another service. A template is no valid YAML, so it is taken line by line."""
    text = reading.checkout.read(path) or ""
    if path.endswith((".yml", ".yaml")):
        scripts = texts_in(reading.documents(path)) if TEST_COMMAND.search(text) else []
    else:
        scripts = _TO_THE_END_OF_A_COMMAND.findall(text.replace("\\\n", " "))[:50] if "pytest" in text else []
    return [*filter(TEST_COMMAND.search, scripts), *filter(None, [listed_command(text)])]


def _followed_alone(reading: CiReading, source: str, path: str) -> list[CiJob]:
    follower = reading.follower()
    follower.trusts_conditions = False
    command = Command(follower, path)
    with follower.within_limits(path):
        if path.endswith(SCRIPT_SUFFIXES):
            command.run([in_workspace(path), gap("options")])
        else:
            for script in _test_commands_in(reading, path):
                command.shell_lines([script])
    jobs = follower.jobs(CiJob(name=path, where=source, label=None, automatic=True), [])
    return [job for job in jobs if job.runs_tests]
