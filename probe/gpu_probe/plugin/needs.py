"""`@pytest.mark.needs("gpu_count >= 2 and nvlink")`: skip by what the probe found."""

import contextlib
from collections.abc import Iterable

import pytest

import gpu_probe
from gpu_probe.language import NEVER, UNKNOWN, And, LanguageError, Requirement, parse
from gpu_probe.plugin.caps import probed

SKIPPED_FOR = pytest.StashKey[str]()  # on an item: the requirement that made it skip
_UNMET = pytest.StashKey[dict[str, list[str]]]()


class NeedsError(Exception):
    """A mark that cannot be judged."""


class NeedsMark:
    def __init__(self, session: pytest.Session) -> None:
        self._name = session.config.getini("needs_mark")
        for item in session.items:  # judged now, outside any test's time limit, mocks and environment
            marks = list(item.iter_markers(self._name))[::-1]
            for group in [marks, *([mark] for mark in marks)] if marks else ():
                with contextlib.suppress(NeedsError):  # raised again as the test is set up
                    unmet_parts(session.config, requirement_of(group))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        marks = list(item.iter_markers(self._name))
        if not marks:
            return
        try:
            requirement = requirement_of(reversed(marks))
            lacking = unmet_parts(item.config, requirement)
        except NeedsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if lacking:
            item.stash[SKIPPED_FOR] = requirement
            reason = f"needs: {requirement} [this runner: {'; '.join(lacking)}]"
            raise pytest.skip.Exception(reason, _use_item_location=True)


def requirement_of(marks: Iterable[pytest.Mark]) -> str:
    """The marks joined by `and`, with every part as its author wrote it."""
    parts: dict[Requirement, None] = {}
    for mark in marks:
        if mark.kwargs or not mark.args or not all(isinstance(text, str) for text in mark.args):
            raise NeedsError(f'the {mark.name} mark takes a requirement as text: {mark.name}("gpu_count >= 2")')
        for text in mark.args:
            parsed = _parse(mark.name, text)
            parts.update(dict.fromkeys(parsed.parts if isinstance(parsed, And) else [parsed]))
    if NEVER in parts:
        return str(NEVER)
    return str(And(tuple(parts)) if len(parts) > 1 else next(iter(parts)))


def unmet_parts(config: pytest.Config, requirement: str) -> list[str]:
    known = config.stash.setdefault(_UNMET, {})
    if requirement not in known:
        caps, problem, _ = probed(config)
        if caps is None:
            raise NeedsError(f"cannot tell whether this runner has {requirement}: {problem}")
        try:
            known[requirement] = gpu_probe.check(requirement, caps)
        except Exception as error:  # it looks up packages, whose metadata may be damaged
            raise NeedsError(f"cannot tell whether this runner has {requirement}: {error!r}") from error
    return known[requirement]


def _parse(mark_name: str, text: str) -> Requirement:
    try:
        requirement = parse(text)
    except LanguageError as error:
        raise NeedsError(f"{mark_name}({text!r}): {error}") from None
    if requirement == UNKNOWN:
        raise NeedsError(f"{mark_name}({text!r}): no runner can meet this; say what the test needs")
    return requirement
