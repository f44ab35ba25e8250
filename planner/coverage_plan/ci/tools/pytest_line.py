"""A pytest command line."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from coverage_plan.ci.model import EVERYTHING, PathTarget, TestCommand
from coverage_plan.ci.tools.listings import tests_meant
from coverage_plan.ci.tools.options import CommandLine, read_options, split_words
from coverage_plan.ci.tools.pytest_settings import NO_SETTINGS, own_options, settings_written
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap, without_gaps
from coverage_plan.ci.workspace import WORKSPACE, absolute
from coverage_plan.evidence.source.pytest_config import SETTINGS

# pytest's own and those of common plugins. A word after any other option is a path only if it holds tests.
_WITH_VALUE = """-k -m -c -o -p -n -r -W --ignore --ignore-glob --deselect --rootdir --confcutdir --config-file
    --override-ini --basetemp --junitxml --junit-xml --durations --maxfail --tb --import-mode --log-file --log-level
    --log-cli-level --color --capture --cov --cov-report --cov-config --timeout --dist --numprocesses --reruns
    --splits --group --report-log --html --skips-json --shard-id --num-shards --tx --doctest-glob"""
_WITHOUT_VALUE = """--pyargs --verbose --quiet --exitfirst --cache-clear --forked --strict-markers --disable-warnings
    --doctest-modules --no-header --showlocals --last-failed --lf --continue-on-collection-errors"""
_RUNS_NOTHING = (
    "--version",
    "-V",
    "--help",
    "-h",
    "--collect-only",
    "--co",
    "--collectonly",
    "--fixtures",
    "--markers",
)
_NAMED_LIKE_OPTIONS = re.compile(r"(?i)opt|flag|cov|xdist|parallel|verbos|report|junit|mark|ignore|skip|exclu|desel")
_NAMED_LIKE_PATHS = re.compile(
    r"(?i)file|path|dir|folder|suite|module|target|list|output|shard|group|batch|chunk|(?<!py)test(?!.?arg)|⟦.?⟧"
)


def pytest(command: Command) -> Output:
    words = [*split_words(command.setting("PYTEST_ADDOPTS") or ""), *command.arguments]
    words = [line for word in words for line in _from_file(command, word)]
    line = _read(command, words)
    if line.has(*_RUNS_NOTHING):
        if line.has("--collect-only", "--co", "--collectonly"):
            named = [path for word in line.operands for path in command.find(word.partition("::")[0])]
            command.trace.note_paths([*filter(command.trace.checkout.holds_tests, named)] or [command.folder or ""])
        return Output((gap("tests_collected"),))
    command.trace.found.runs_other_tests = True  # where none of this checkout's turn out to be among them
    targets, was_given = _targets(command, line, words)
    folder = command.folder
    if not was_given and folder is None:
        _starts_somewhere(command)
    elif targets or not was_given:
        settings_file = next(iter(command.find_file(given := line.last("-c", "--config-file") or "")), None)
        overrides = NO_SETTINGS if given and not settings_file else settings_written(command)
        overrides = overrides | dict(each.partition("=")[::2] for each in line.all("-o", "--override-ini"))
        found = TestCommand(
            where=command.where,
            folder=folder or "",
            targets=tuple(dict.fromkeys(targets)),
            overrides=tuple(
                (name, without_gaps(value, "*" * (name != "addopts")))
                for name, value in overrides.items()
                if name in SETTINGS
            ),
            settings_file=settings_file,
            options=(*_own_options(words), *[gap("options")] * (len(command.env.get("PYTEST_ADDOPTS", ())) > 1)),
        )
        command.trace.found.commands[with_filters(found, line, command)] = None
    return Output()


def _own_options(words: Sequence[str]) -> Iterator[str]:
    """Those that pytest does not have, with what may be their values, and unknown words."""
    with_value, is_own = _WITH_VALUE.split(), False
    for before, word in pairwise(("", *words)):
        if word.startswith("-"):
            is_own = not word[1:2].islower() and word.partition("=")[0] not in (*with_value, *_WITHOUT_VALUE.split())
        if is_own or (is_gap(word) and before not in with_value):
            yield word


def _read(command: Command, words: Sequence[str]) -> CommandLine:
    own, kept, takes_more = own_options(command.trace.checkout), list[str](), False
    for before, word in pairwise(("", *words)):
        takes_more = not word.startswith("-") and (takes_more or own.get(before, False))
        if before == "--cov" and word.startswith("-"):  # its value may be left out
            kept.append("")
        kept += [] if takes_more and before not in own else [word]
    return read_options(kept, {*_WITH_VALUE.split(), *own})


def with_filters(found: TestCommand, line: CommandLine, command: Command) -> TestCommand:
    """Add what the line leaves out. A filter that is not wholly known is dropped, so that more tests count as run."""
    workspace = command.trace.workspace

    def in_checkout(word: str) -> str | None:
        """A path in an image is matched by its last parts, as the paths to run are."""
        path = workspace.placed(absolute(command.cwd, word))
        alike = command.find(word) if path is None and word.startswith("/") and "*" not in word else []
        return alike[0] if len(alike) == 1 and "/" in alike[0] and word.rstrip("/").endswith(alike[0]) else path

    def placed(option: str) -> list[str]:
        return [path for word in line.all(option) if not has_gap(word) and (path := in_checkout(word))]

    def expression(option: str, present: str | None) -> str | None:
        text = line.last(option)
        return present if present is not None or text is None else "" if has_gap(text) else text

    return replace(
        found,
        ignored=(*found.ignored, *placed("--ignore")),
        ignored_patterns=(*found.ignored_patterns, *placed("--ignore-glob")),
        deselected=(*found.deselected, *(word for word in line.all("--deselect") if word and not has_gap(word))),
        markers=expression("-m", found.markers),
        keywords=expression("-k", found.keywords),
    )


def with_addopts(found: TestCommand, addopts: Sequence[str], command: Command) -> TestCommand:
    """`addopts` comes before the command line, so the line's `-m` and `-k` win."""
    line = _read(command, addopts)
    targets = (*_targets(command, line, addopts)[0], *found.targets)
    return with_filters(
        replace(found, targets=targets, options=(*_own_options(addopts), *found.options)), line, command
    )


def folders_meant(command: Command, word: str) -> Sequence[str]:
    """Where the tests may lie that a partly known path names: whatever fits it, else what was listed, else anywhere."""
    if has_gap(word) and not without_gaps(word).strip("/*"):
        return tests_meant(command, word) or EVERYTHING
    return [path for path in command.find(word) if command.trace.checkout.holds_tests(path)] or EVERYTHING


def _starts_somewhere(command: Command) -> None:
    word = command.cwd.removeprefix(f"{WORKSPACE}/")
    scope = folders_meant(command, word if is_gap(word) else ".")
    command.cannot_follow("the folder in which it starts is not known", scope)


def is_named_like_paths(word: str) -> bool:
    return bool(_NAMED_LIKE_PATHS.search(word) and not _NAMED_LIKE_OPTIONS.search(word))


def _from_file(command: Command, word: str) -> list[str]:
    if not word.startswith("@"):
        return [word]
    return [line for text in command.read(word[1:]) or (gap("file"),) for line in text.splitlines()]


def _targets(command: Command, line: CommandLine, words: Sequence[str]) -> tuple[list[PathTarget], bool]:
    """What it names, and whether it was given any path."""
    checkout, workspace = command.trace.checkout, command.trace.workspace
    options = {word for word in words if re.fullmatch(r"--[\w-]+", word)}.difference(_WITHOUT_VALUE.split())
    maybe_values = {word for before, word in pairwise(words) if before in options}
    targets, unknown, was_given = list[PathTarget](), list[str](), False
    for word in (*line.operands, *(word for word in line.after_dashes if not word.startswith("-"))):
        path, *names = word.split("::")
        if is_gap(path):
            # After an option, and beside a known path, it is that option's value unless its name says otherwise.
            name = word.replace("output", "text") if was_given else word
            unknown += [] if word in maybe_values and not _NAMED_LIKE_PATHS.search(name) else [word]
            continue
        found = workspace.find_module(command.cwd, path) if line.has("--pyargs") else []
        found = found or [*command.find(path), *workspace.copied_into(absolute(command.cwd, path))]
        is_python = path.endswith(".py") or any(map(checkout.holds_tests, found))
        is_value = found or "/" not in path or "test" not in path or re.search(r"\.\w+$", path)
        if not word or (word in maybe_values and not is_python and is_value):
            continue
        was_given = True
        if not found and workspace.is_elsewhere(absolute(command.cwd, path)):
            continue
        if path in (".", "./") and command.folder is None:
            _starts_somewhere(command)
        elif has_gap(path.partition("/")[2] if len(found) == 1 and is_gap(path.partition("/")[0]) else path):
            command.cannot_follow(f"the path {word} is made when the job runs", folders_meant(command, path))
        elif found:
            known_names = () if any(map(has_gap, names)) else tuple(name.partition("[")[0] for name in names)
            targets += [PathTarget(each, known_names) for each in found]
        elif not workspace.may_come_from_elsewhere(absolute(command.cwd, path)):
            is_gone = bool(posixpath.splitext(path)[1]) or workspace.placed(absolute(command.cwd, path)) is not None
            if is_gone and not (
                path.endswith(".py") or line.has("--pyargs")
            ):  # lists of files go stale, but this may have been misread
                command.cannot_follow(f"{path} is not in the checkout", EVERYTHING, suggested_by=path)
            else:
                command.cannot_follow(f"{path} is not in the checkout", () if is_gone else EVERYTHING)
    for word in unknown:
        if is_named_like_paths(word) or not (was_given or _NAMED_LIKE_OPTIONS.search(word)):
            listed = tests_meant(command, word) if is_named_like_paths(word) else ()
            command.cannot_follow(f"{word} is known only when the job runs", listed or (command.folder or "",))
    return targets, was_given or any(map(is_named_like_paths, unknown))
