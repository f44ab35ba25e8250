"""Joining numbers to what they measure: counts, sizes, versions and generations."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from string import ascii_letters

from coverage_plan.needs.facts import GPU, Fact, Item, figure, plain_fact, span, thing
from coverage_plan.needs.lexicon import data_file
from coverage_plan.needs.tokens import Token
from gpu_probe.language import Comparison, Requirement, all_of, open_name, parse

MOST_GPUS = 4096
LEAST_DRIVER_VERSION = 300  # a lower figure is the CUDA version that the driver serves

_CONNECTIVES = ("comma", "and", "or", "to")


def items_of(tokens: list[Token]) -> list[Item]:
    """The tokens, with each thing and figure that they name as a fact."""
    pattern, codes = _pattern()
    row = "".join(codes.get(_class_of(token), " ") for token in tokens)
    items: list[Item] = []
    position = 0
    for match in pattern.finditer(row):
        items += map(_as_thing, tokens[position : match.start()])
        matched, position = tokens[match.start() : match.end()], match.end()
        items += _READERS[match.lastgroup or ""](matched, tokens[position:]) or map(_as_thing, matched)
    items += map(_as_thing, tokens[position:])
    return _with_ranges(items)


def _as_thing(token: Token) -> Item:
    if token.kind in data_file("things")["things"]:
        return thing(token.kind, token.value, token.text)
    return thing("gpu", str(GPU), token.text) if (token.kind, token.value) == ("unit", "gpu_count") else token


def _memory(matched: list[Token], following: list[Token]) -> list[Item]:
    ((operator, number),) = _bounds(matched)
    size = next(token for token in matched if token.kind == "size")
    named = next((token for token in matched + following[:2] if token.kind == "memory"), None)
    name = named.value if named else "gpu_memory_gb"
    gigabytes = round(float(".".join(number.value.split(".")[:2])) * float(size.value), 1)
    if not name.endswith("_gb") or not 1 <= gigabytes < 1e6:
        return [named] if named else []
    return [figure("amount", name, "" if operator == "==" else operator, f"{gigabytes:g}")]


def _shortfall(matched: list[Token], following: list[Token]) -> list[Item]:
    operator = next(token.value for token in matched if token.kind == "comparison")
    fact = _measured(matched[0], operator, matched[-1])
    return [Token("needs", ""), plain_fact(fact.kind, fact.avoided)] if fact and operator in ("<", "!=", ">") else []


def _version(matched: list[Token], following: list[Token]) -> list[Item]:
    subject = next(
        t for t in matched if t.kind in ("measure", "package", "word", "variable", "unit") or _is_last_cuda(t, matched)
    )
    items: list[Item] = [Token("needs", "")] if any(token.kind == "needed" for token in matched) else []
    bounds = _bounds(matched)
    for token in matched:
        if token.kind in _CONNECTIVES:
            items.append(token)
        elif token.kind == "number":
            fact = _measured(subject, *next(bounds))
            if fact is None:
                return []
            items.append(fact)
    return items


def _count(matched: list[Token], following: list[Token]) -> list[Item]:
    operator, number = next(_bounds(matched))
    unit = next(token for token in following if token.kind in ("unit", "device", "model"))
    fact = _counted(unit.value if unit.kind == "unit" else "gpu_count", operator, number)
    return [fact] if fact else []


def _chip(matched: list[Token], following: list[Token]) -> list[Item]:
    ((operator, chip),) = _bounds(matched, ("generation", "model"))
    operator = "" if operator == "family" else operator
    if chip.kind == "generation":
        first, alone = data_file("things")["generations"][chip.value]
        if operator in (">", "<="):  # of the whole generation: "newer than Ampere" is not 8.6
            operator, first = _beyond(parse(alone), operator, first)
        return [figure("chip", "compute_capability", operator, first, parse(alone), chip.text)]
    capability, model = chip.value.split(" ", 1)
    exact = parse(f'gpu_model == "{model}"')
    fact = figure("chip", "compute_capability", operator, capability, exact, chip.text)
    return [fact if operator else replace(fact, wanted=exact, second=exact)]


def _beyond(generation: Requirement, operator: str, first: str) -> tuple[str, str]:
    end = getattr(generation, "parts", (generation,))[-1]
    if isinstance(end, Comparison) and end.operator == "<":
        return (">=" if operator == ">" else "<"), end.value
    return operator, first


def _index(matched: list[Token], following: list[Token]) -> list[Item]:
    return [Token("here", matched[0].text)] if matched[0].value == "gpu_count" else []


_READERS: dict[str, Callable[[list[Token], list[Token]], list[Item]]] = {
    "memory": _memory,
    "shortfall": _shortfall,
    "version": _version,
    "count": _count,
    "chip": _chip,
    "index": _index,
}


def _bounds(matched: list[Token], kinds: tuple[str, ...] = ("number",)) -> Iterator[tuple[str, Token]]:
    """Each figure, with the comparison written before or after it."""
    places = [place for place, token in enumerate(matched) if token.kind in kinds]
    is_range = any(token.text == "between" for token in matched)
    for before, place, after in zip([-1, *places], places, [*places[1:], len(matched)], strict=False):
        signs = [token.value for token in matched[before + 1 : place] if token.kind == "comparison"]
        signs += [token.value for token in matched[place:after] if token.kind == "suffix"]
        yield next(reversed(signs), "<=" if is_range else ""), matched[place]


def _measured(subject: Token, operator: str, number: Token) -> Fact | None:
    name, value = subject.value, number.value
    if name == "compute_capability":
        return _capability(operator, number)
    operator = "" if operator == "family" else operator
    if _class_of(subject) == "cuda" or name == "cuda_toolkit":
        return _cuda("cuda_toolkit" if name == "cuda_toolkit" else "cuda", operator, number)
    if subject.kind == "unit" or name.endswith("_count"):
        return _counted(name, operator, number)
    if name == "driver":
        is_cuda_version = not LEAST_DRIVER_VERSION <= int(value.partition(".")[0]) < 1000
        return (
            _cuda("cuda_driver", operator, number)
            if is_cuda_version
            else figure("version", "driver_version", operator, value)
        )
    if subject.kind in ("word", "variable") and ("." not in value or len(subject.text) < 3):
        return None  # "M >= 128" is about a parameter
    return figure("version", name if name == "python" else open_name("software", name or subject.text), operator, value)


def _cuda(name: str, operator: str, number: Token) -> Fact | None:
    value = number.value
    if value.isdigit() and len(value) in (4, 5):  # CUDA_VERSION: 12040 is 12.4
        value = f"{int(value) // 1000}.{int(value) % 1000 // 10}"
    major = int(value.partition(".")[0])
    if name == "cuda" and (major >= 50 or value in ("8.6", "8.9")):  # no such CUDA
        return _capability(operator, number)
    if not 5 <= major < 50:
        return None
    fact = figure("version", name, operator, value)
    as_chip = _capability(operator, number) if name == "cuda" and major < 10 else None
    return replace(fact, second=as_chip.wanted) if as_chip else fact


def _capability(operator: str, number: Token) -> Fact | None:
    """9.0, 9, 90, 900, 9.x, 9x, 90a or 100f."""
    major, _, minor = number.value.partition(".")
    is_family = operator == "family" or number.text.endswith(("x", "*", "f"))
    if number.text == "1xx":
        major = "10"
    elif not minor and int(major) >= 20:
        digits = major[:-1] if int(major) >= 300 else major
        major, minor = digits[:-1], digits[-1]
    if not 2 <= int(major) < 20:
        return None
    value = f"{int(major)}.{minor.partition('.')[0] or 0}"
    exact = None
    if is_family or not minor:
        exact = all_of(
            Comparison("compute_capability", *bound) for bound in ((">=", value), ("<", f"{int(major) + 1}.0"))
        )
    if operator in ("", "family"):
        operator = "==" if is_family or number.text.endswith("a") else ""
    return figure("chip", "compute_capability", operator, value, exact)


def _counted(name: str, operator: str, number: Token) -> Fact | None:
    if not number.value.isdigit() or int(number.value) > MOST_GPUS or operator == "family":
        return None
    count = int(number.value)
    if operator in (">", "above") and name != "sm_count":
        operator, count = ">=", count + 1
    return figure("amount", "gpu_count" if name == "ranks" else name, operator, str(count))


def _with_ranges(items: list[Item]) -> list[Item]:
    """Join a lower bound to the upper bound that follows it."""
    joined: list[Item] = []
    for item in items:
        if isinstance(item, Fact) and item.name and joined:
            gap = joined[-1].kind if joined[-1].kind in ("and", "comma", "to") else ""
            lower = joined[-2 if gap and len(joined) > 1 else -1]
            closes = item.operator in ("<", "<=") or (gap == "to" and not item.operator)
            if closes and isinstance(lower, Fact) and lower.name == item.name and lower.operator in ("", ">", ">="):
                joined[-2 if gap else -1 :] = [span(lower, item)]
                continue
        joined.append(item)
    return joined


def _class_of(token: Token) -> str:
    if token.kind == "number":
        return "dotted" if "." in token.value else "whole"
    if token.kind == "device" and token.value != str(GPU):
        return "other"
    if token.kind == "device" and token.text.lower() in ("cuda", "cuda runtime"):
        return "cuda"
    return token.kind


def _is_last_cuda(token: Token, matched: list[Token]) -> bool:
    return _class_of(token) == "cuda" and not any(other.kind in ("measure", "package") for other in matched)


@cache
def _pattern() -> tuple[re.Pattern[str], dict[str, str]]:
    """The patterns of the data file, over one letter for each kind of token."""
    codes: dict[str, str] = {}

    def letter(kind: re.Match[str]) -> str:
        return codes.setdefault(kind[0], ascii_letters[len(codes)])

    shapes = data_file("phrasings")["figures"]
    spelt = {name: re.sub(r"[a-z]+", letter, shape).replace(" ", "") for name, shape in shapes.items()}
    return re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in spelt.items())), codes
