"""Telling from its text alone that a file holds a test, which saves parsing most test files just to list them."""

import re

# Any decorator but a mark may make a function a fixture.
_FUNCTION = re.compile(r"^(?:\n|@pytest\.mark.*\n|\)\n)(?:async )?def test", re.MULTILINE)
_CLASS = re.compile(r"^class (\w+)([^:]*):.*\n((?:(?:[ \t#].*)?\n)*)", re.MULTILINE)
_METHOD = re.compile(r"^([ \t]{1,4})(?:async )?def (test\w*)", re.MULTILINE)
_ANY_FUNCTION = re.compile(r"^(?:async )?def (test\w*)", re.MULTILINE)
_MAY_MISLEAD = re.compile(
    r"__test__|fixture.*\s*def test|= \w*\(?\w?(?:'''|\"\"\")\\?\n+(?:import|from|def|class) |^del ", re.MULTILINE
)


def plainly_has_tests(text: str) -> bool:
    """By pytest's default names. False says only that the file must be parsed to tell."""
    if _MAY_MISLEAD.search(text):
        return False
    return _FUNCTION.search(text) is not None or any(_is_test_class(*found.groups()) for found in _CLASS.finditer(text))


def plain_test_names(text: str) -> list[tuple[str, ...]]:
    """For a file that cannot be parsed, such as one written for a newer Python. Each has its class before it."""
    classes = (found for found in _CLASS.finditer(text) if _is_test_class(*found.groups()))
    methods = [(found[1], name) for found in classes for _, name in _METHOD.findall(found[3])]
    return [*((name,) for name in _ANY_FUNCTION.findall(text)), *methods]


def _is_test_class(name: str, bases: str, body: str) -> bool:
    method = _METHOD.search(body)
    if method is None:
        return False
    return "TestCase" in bases or (name.startswith("Test") and f"\n{method[1]}def __init__" not in f"\n{body}")
