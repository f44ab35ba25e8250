"""The tests that words point to, for programs whose meaning is not known."""

import re
from collections.abc import Iterable

from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import is_gap

LIST_SUFFIXES = (".txt", ".yml", ".yaml", ".json", ".toml", ".list", ".lst", ".cfg", ".csv", ".xml")
_PATH = re.compile(r"[\w./*-]+")
# Not `pytest` alone, which is also an entry in a list of packages.
TEST_COMMAND = re.compile(
    r"-m (?:pytest|unittest)\b|\bpytest +(?:-|\S*test|\.(?:\s|$))|\bmake +\w*test|test[\w-]*\.sh\b"
)
TEST_WORD = re.compile(r"(?i)(?<!la)test")  # not "latest"
MAY_TEST = re.compile(rf"{TEST_WORD.pattern}|\btox\b|\bnox\b")
_LIST = re.compile(r"(?i)(?:commands?|args|cmd|entrypoint)\W{1,4}\[([^]]*)\]")
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")


def tests_named(command: Command, words: Iterable[str], through_lists: bool = True) -> list[str]:
    """Test files and folders of tests among the words, or in a list file among them."""
    checkout, found = command.trace.checkout, dict[str, None]()
    for word in dict.fromkeys(word.rpartition("=")[2].partition("::")[0] for word in words):
        command.trace.spend(int("/" in word))
        if word.endswith(LIST_SUFFIXES) and through_lists and not word.endswith("pyproject.toml"):
            texts = (command.trace.read(path) or "" for path in command.find_file(word)[:50])
            found |= dict.fromkeys(path for text in texts for path in tests_in_text(command, text))
        elif "test" in word.lower() and not is_gap(word):
            paths = command.find(word) or command.find(f"{word}.py")
            found |= dict.fromkeys(path for path in paths if path and checkout.holds_tests(path))
    return list(found)


def tests_in_text(command: Command, text: str) -> list[str]:
    return tests_named(command, paths_in(text), through_lists=False)


def paths_in(text: str) -> list[str]:
    """Only words that are shaped like paths count, since `test` alone is an ordinary word."""
    return [word for word in _PATH.findall(without_comments(text)) if "/" in word or "_" in word]


def listed_command(text: str) -> str:
    """A test command that is written as a list, as in `"command": ["pytest", "tests"]`. Empty if there is none."""
    items = next((re.findall(r"""["']([^"']*)["']""", each) for each in _LIST.findall(text) if "pytest" in each), [])
    if any(re.match(r"(?:.*[ ;&])?pytest ", item) for item in items):
        return "\n".join(items)
    return " ".join(items) if items[:1] == ["pytest"] or "-m pytest" in " ".join(items) else ""


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)
