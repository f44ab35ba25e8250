"""JSON, YAML, TOML, shell words and regular expressions."""

import json
import re
import shlex
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

import regex

from coverage_plan.ci.scripts.library.plain import exact
from coverage_plan.ci.scripts.values import UNKNOWN, GivenUp, Instance, first_gap, items_of, text_of, within_limits
from coverage_plan.ci.scripts.way import Way
from coverage_plan.ci.values import is_gap
from coverage_plan.ci.yaml_files import UnreadableYaml, plain_yaml

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_SECONDS_FOR_A_SEARCH = 1  # some patterns take for ever to fail
_FLAGS = ("I", "IGNORECASE", "M", "MULTILINE", "S", "DOTALL", "X", "VERBOSE")
_METHODS = ("search", "match", "fullmatch", "findall", "finditer", "split", "sub")


def _loaded(parse: Callable[[str], Any], way: Way, source: Any, *_: Any, **__: Any) -> Any:
    text = source if isinstance(source, str) else way.call(way.attribute(source, "read"), [], {})
    way.spend(len(text) // 20)
    try:
        return first_gap([text]) if is_gap(text) else parse(text)
    except (ValueError, UnreadableYaml):
        if unknown := first_gap([text]):
            return unknown
        raise GivenUp("a file cannot be parsed") from None


def _as_json(way: Way, value: Any, indent: Any = None, sort_keys: Any = False, separators: Any = None, **_: Any) -> str:
    way.contents(value)
    way.contents(separators)
    indent = indent and 2
    return json.dumps(value, indent=indent, separators=separators and (",", ":"), ensure_ascii=False, default=text_of)


def _dumped(way: Way, value: Any, stream: Any = None, **keywords: Any) -> Any:
    """JSON is YAML too."""
    text = _as_json(way, value, **keywords)
    return text if stream is None else way.call(way.attribute(stream, "write"), [text], {})


def _quoted(word: Any) -> str:
    return text_of(word) if first_gap([word]) and " " not in text_of(word) else shlex.quote(text_of(word))


def _match(found: Any) -> Any:
    if found is None:
        return None
    methods = {name: getattr(found, name) for name in ("group", "groups", "groupdict", "start", "end", "span")}
    return Instance(methods, items=[found[0], *found.groups()])


def _searched(method: str, way: Way, pattern: Any, *given: Any, **keywords: Any) -> Any:
    if isinstance(pattern, Instance):
        pattern, keywords["flags"] = pattern.attributes["pattern"], pattern.attributes["flags"]
    if unknown := first_gap(way.contents([pattern, given, keywords])):
        return unknown
    if re.search(r"\{[\d,]{3}|\}\)*\{", pattern) or not all(isinstance(each, str | int) for each in given):
        return UNKNOWN
    within_limits(len(given[0]) * len(given[1]) if method == "sub" else 0)
    way.spend(10)
    try:
        found = getattr(regex, method)(pattern, *given, **keywords, timeout=_SECONDS_FOR_A_SEARCH)
        if method == "finditer":
            return list(map(_match, found))
    except (regex.error, TimeoutError) as error:
        way.spend(way.steps_left + 1 if isinstance(error, TimeoutError) else 0)
        raise GivenUp("a regular expression") from None
    return found if method in ("findall", "split", "sub") else _match(found)


def _compiled(way: Way, pattern: Any, flags: Any = 0) -> Any:
    made = pattern if isinstance(pattern, Instance) else Instance({"pattern": pattern, "flags": flags})
    made.attributes |= {method: partial(_searched, method, way, made) for method in _METHODS}
    return made


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "json.load json.loads": partial(_loaded, json.loads),
    "yaml.safe_load yaml.load yaml.full_load": partial(_loaded, plain_yaml),
    "tomllib.load tomllib.loads tomli.load tomli.loads": partial(_loaded, tomllib.loads),
    "json.dumps json.dump yaml.dump yaml.safe_dump": _dumped,
    "shlex.split": lambda way, text, *_, **__: way.contents(shlex.split(text_of(text)[:50_000])),
    "shlex.quote": lambda way, word: _quoted(word),
    "shlex.join": lambda way, words: " ".join(map(_quoted, way.contents(items_of(words)))),
    "textwrap.dedent": lambda way, text: textwrap.dedent(text),
    "re.compile": _compiled,
    "re.escape": exact(re.escape),
    **{f"re.{method}": partial(_searched, method) for method in _METHODS},
}
CONSTANTS: dict[str, Callable[[Way], Any]] = {
    f"re.{name}": partial(lambda flag, way: flag, int(getattr(re, name))) for name in _FLAGS
}
