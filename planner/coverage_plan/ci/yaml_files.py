"""CI files as their services read them: keys keep their case, may repeat, and every text knows its line.

`documents` is stricter, which suits our own files. Here any tag is allowed, and nothing is an error of the user's.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import yaml

from coverage_plan.ci.checkout import Checkout

MOST_NESTING = 64
MOST_VALUES = 1_000_000  # with every alias written out

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class UnreadableYaml(Exception):
    """The cause, in words."""


class Located(str):
    """Text with the place of its first line."""

    path: str
    line: int

    @classmethod
    def at(cls, text: str, path: str, line: int) -> "Located":
        made = cls(text)
        made.path, made.line = path, line
        return made


class TaggedList(list[Any]):
    """A list under a tag, such as GitLab's `!reference`."""


def place_of(value: object, default: str = "") -> str:
    """`path:line` of a text, or of the first text in a list or mapping."""
    if isinstance(value, Located):
        return f"{value.path}:{value.line}"
    if isinstance(value, dict | list):
        return next(filter(None, map(place_of, value)), default)
    return default


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """One value or several, with nested lists flattened."""
    if isinstance(value, list):
        return [item for inner in value for item in as_list(inner)]
    return [] if value is None else [value]


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else "" if value is None else str(value)


def texts_in(value: object) -> list[str]:
    """Every text among the values, at any depth."""
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def rewritten(value: Any, change: Callable[[str], Any]) -> Any:
    """A copy with every text changed, keys too. Each keeps its place, unless it becomes a list or a mapping."""
    if isinstance(value, dict):
        return {as_text(rewritten(key, change)): rewritten(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return type(value)(rewritten(item, change) for item in value)
    changed = change(value) if isinstance(value, str) else value
    is_placed = isinstance(value, Located) and isinstance(changed, str)
    return Located.at(changed, value.path, value.line) if is_placed else changed


def read_yaml(checkout: Checkout, path: str) -> list[Any]:
    """The documents of a file."""
    text = checkout.read(path)
    if text is None:
        raise UnreadableYaml("it is missing, too large or not text")
    return parse_yaml(text, path)


def plain_yaml(text: str) -> Any:
    """Its first document, with numbers as numbers."""
    parse_yaml(text, "")  # for the limits on size and depth
    try:
        return next(yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)), None)
    except (yaml.YAMLError, ValueError):
        raise UnreadableYaml("it is not valid YAML") from None


def parse_yaml(text: str, path: str) -> list[Any]:
    builder = _Builder(path)
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            builder.take(event)
    except (yaml.YAMLError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        raise UnreadableYaml(f"it is not valid YAML{f' (line {mark.line + 1}: {problem})' if mark else ''}") from None
    return builder.open[0].items


@dataclass
class _Collection:
    start: Any = None
    items: list[Any] = field(default_factory=list)
    size: int = 1
    depth: int = 1


class _Builder:
    """Works from events, so that no input can make it recurse."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.open = [_Collection()]
        self.anchors: dict[str, tuple[Any, int, int]] = {}

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.CollectionStartEvent):
            self.open.append(_Collection(event))
            self._check(0, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self.open.pop()
            self._add(closed.start.anchor, _closed(closed), closed.size, closed.depth + 1)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise UnreadableYaml(f"the alias *{event.anchor} has no finished anchor")
            self._add(None, *self.anchors[event.anchor])
        elif isinstance(event, yaml.ScalarEvent):
            self._add(event.anchor, self._scalar(event), 1, 1)

    def _scalar(self, event: Any) -> Any:
        parent = self.open[-1]
        is_key = isinstance(parent.start, yaml.MappingStartEvent) and len(parent.items) % 2 == 0
        if not event.style and not is_key and event.value.lower() in _WORDS:
            return _WORDS[event.value.lower()]
        return Located.at(event.value, self.path, event.start_mark.line + (2 if event.style in ("|", ">") else 1))

    def _add(self, anchor: str | None, value: Any, size: int, depth: int) -> None:
        if anchor:
            self.anchors[anchor] = value, size, depth
        parent = self.open[-1]
        parent.items.append(value)
        parent.size += size
        parent.depth = max(parent.depth, depth)
        self._check(parent.size, depth)

    def _check(self, size: int, depth: int) -> None:
        if max(len(self.open), depth) > MOST_NESTING:
            raise UnreadableYaml(f"it is nested more than {MOST_NESTING} deep")
        if size > MOST_VALUES:
            raise UnreadableYaml(f"it holds more than {MOST_VALUES:,} values once aliases are written out")


def _closed(collection: _Collection) -> Any:
    items = collection.items
    if isinstance(collection.start, yaml.SequenceStartEvent):
        return TaggedList(items) if collection.start.tag else items
    pairs = [(key, value) for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)]
    merged: dict[str, Any] = {}
    for key, value in pairs:
        for base in reversed(as_list(value)) if key == "<<" else ():
            merged |= as_mapping(base)
    return merged | {key: value for key, value in pairs if key != "<<"}
