"""What a path that is worked out at run time may be: a test that the job, or one before it, has listed or looked up."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools.mentions import LIST_SUFFIXES, tests_named, without_comments
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, gaps_in
from coverage_plan.ci.workspace import absolute, in_workspace

_WORD = re.compile(r"[\w./*-]+")
_LITERAL = re.compile(r"""["']([\w./*-]+)(?=["'{:])""")
_IMPORT = re.compile(r"(?m)^\s*(?:from|import) +\.*([\w.]+)")
_SEARCHES = re.compile(
    r"\b(?:[ri]?glob|walk|listdir|scandir|iterdir|discover)\(|collect-only|--co\b|ls-files|(?i:\bdiff\b|changed)"
)
_FROM_A_CHANGE = re.compile(r"(?i)change|modif|diff")


def tests_meant(command: Command, word: str) -> Sequence[str]:
    """Empty if nothing was listed, or the word may come from outside, as a setting or the files of a change do."""
    if _is_from_a_change(word) or any(map(str.isupper, gaps_in(word))):
        return ()
    command.trace.one_offs += 1
    return sorted({path for listing in list(command.trace.listings.values()) for path in listing()})


def note_text(command: Command, text: str) -> None:
    """A text that the job has made, or that it passes through a program whose output is not known."""
    command.trace.note_listing((command.cwd, text), lambda: _in_words(command, _WORD.findall(text), depth=2))


def note_job_outputs(command: Command, text: str) -> None:
    """A later job may make a matrix of them, whose values no longer show that they came from a change."""
    if _is_from_a_change(text):
        command.trace.note_paths(EVERYTHING)


def unknown_output(command: Command) -> Output:
    """Of a program such as `awk` or `jq`, which prints something made from its input."""
    note_text(command, text := " ".join([command.stdin or "", *command.arguments]))
    return Output((gap("changed_files" if _is_from_a_change(text) else f"output_of_{command.words[0]}"),))


def _is_from_a_change(text: str) -> bool:
    return any(map(_FROM_A_CHANGE.search, gaps_in(text)))


def note_python(command: Command, text: str, path: str = "") -> None:
    note_text(command, " ".join([command.stdin or "", *command.arguments]))
    command.trace.note_listing((command.cwd, text), lambda: _in_python(command, text, path))


def _in_words(command: Command, words: Iterable[str], depth: int) -> Iterator[str]:
    """A folder counts under any name here, and so do the entries of a list file."""
    checkout, workspace = command.trace.checkout, command.trace.workspace
    for word in dict.fromkeys(words):
        if word.endswith(LIST_SUFFIXES):
            for path in command.find_file(word)[:50] if depth else ():
                entries = _WORD.findall(without_comments(checkout.read(path) or ""))
                yield from _in_words(command, entries, depth - 1)
        elif (found := workspace.existing(absolute(command.cwd, word))) is not None:
            yield from [found] if found and checkout.holds_tests(found) else ()
        elif "/" in word or "_" in word:
            yield from tests_named(command, [word])


def _in_python(command: Command, text: str, path: str) -> Iterable[str]:
    """What it and the modules beside it spell. One that searches for tests and names no folder may find any."""
    checkout, folder = command.trace.checkout, posixpath.dirname(path)
    modules = (posixpath.join(folder, f"{name.rpartition('.')[2]}.py") for name in _IMPORT.findall(text))
    code = without_comments("\n".join([text, *(checkout.read(each) or "" for each in modules)]))
    words = [*_LITERAL.findall(code), *command.arguments]
    found = {each for start in (command, command.moved_to(in_workspace(folder))) for each in _in_words(start, words, 2)}
    if _SEARCHES.search(code) and "test" in code and not any(map(checkout.is_folder, found)):
        return EVERYTHING
    return found
