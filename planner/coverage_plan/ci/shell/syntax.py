"""Shell source as a tree, and the marks that carry quoting through an expansion."""

import re
from functools import cache, lru_cache, partial

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

BREAK = "\ue000"  # between fields, and between the items of an array
KEEP = "\ue001"  # a field that stays even if it is empty
NODES_KEPT = 20_000  # what is worked out from a node alone is kept, since loops and matrices meet it again
_INSIDE_A_WORD = re.compile(rb"(?<=\S)\$([A-Za-z_]\w*|[\d@])|(?<=\S)`([^`\n]+)`")
_EXTENDED_GLOB = re.compile(r"(?<=[/_])[!@]\([^()\s]*\)")  # the grammar has none, so it is taken to fit any name
_MOST_REPAIRS = 5
_WILDCARDS, _QUOTED_WILDCARDS = "*?[{", "\ue002\ue003\ue004\ue005"
_QUOTING = tuple(zip(_WILDCARDS, _QUOTED_WILDCARDS, strict=True))
_AS_PATTERN = str.maketrans({"\ue002": "[*]", "\ue003": "[?]", "\ue004": "[[]", "\ue005": "{", KEEP: None, BREAK: " "})


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    data = _EXTENDED_GLOB.sub("*", text).encode(errors="replace") + b"\n"
    for _ in range(_MOST_REPAIRS):
        tree = _parser().parse(data).root_node
        before, data = data, _INSIDE_A_WORD.sub(partial(_bracketed_if_misread, tree), data)
        if data == before:
            break
    return tree


def _bracketed_if_misread(tree: Node, found: re.Match[bytes]) -> bytes:
    """The grammar ends a word at the second `$` of `$folder/$name.py`, or at a backtick, but not at `${` or `$(`."""
    sign = tree.descendant_for_byte_range(found.start(), found.start() + 1)
    if sign and sign.parent and sign.type == "$" and sign.parent.type != "simple_expansion":
        return b"${%s}" % found[1]
    is_substitution = sign and sign.parent and sign.type == "`" and sign.parent.byte_range == found.span()
    return b"$( %s )" % found[2] if is_substitution else found[0]


@lru_cache(maxsize=NODES_KEPT)
def source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def quoted(text: str) -> str:
    for wildcard, mark in _QUOTING:  # `translate` is many times slower on text that is not ASCII
        text = text.replace(wildcard, mark)
    return text


def unquoted(text: str) -> str:
    if text.isascii():
        return text
    for wildcard, mark in _QUOTING:
        text = text.replace(mark, wildcard)
    return text.replace(KEEP, "")


def plain(text: str) -> str:
    """An expansion as one text."""
    return unquoted(text).replace(BREAK, " ")


def as_pattern(text: str) -> str:
    return text.translate(_AS_PATTERN)


def from_windows(script: str) -> list[tuple[int, str]]:
    """The lines of a PowerShell or batch script as shell commands, with their offsets. Control flow is dropped."""
    lines, pending, first = [], "", 0
    for number, line in enumerate(script.split("\n")):
        first = first if pending else number
        if line.rstrip().endswith(("`", "^")):
            pending += line.rstrip()[:-1] + " "
            continue
        line, pending = (pending + line).strip().replace("\\", "/"), ""
        line = re.sub(r"%~dp0", "${PSScriptRoot}/", line)
        line = re.sub(r"(?i)\$env:(\w+)|%(\w+)%", lambda found: f"${{{found[1] or found[2]}}}", line)
        line = re.sub(r"(?i)^(?:\$\{?|set\s+)(\w+)\}?\s*=\s*", r"\1=", line)
        line = re.sub(r"(?i)^(?:set|push)-location\b", "cd", line)
        line = re.sub(r"(?i)^(?:[&@]|call\s|invoke-expression\s)\s*", "", line)
        if re.match(r"(?i)rem\b|::|exit\b|return\b", line):
            continue
        if re.match(r"(?i)\}|(?:if|foreach|for|while|try|switch|function)\b", line) or line.endswith("{"):
            line = re.split(r"(?<!\$)\{", line, maxsplit=1)[-1].rstrip("} ") if "{" in line else ""
        lines.append((first, line))
    return lines
