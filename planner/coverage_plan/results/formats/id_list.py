"""Ids of skipped tests, one to a line, as people paste them from an issue."""

import re

from coverage_plan.results.formats.entries import record_entries
from coverage_plan.results.recording import NotResults, Recording
from coverage_plan.results.text import Text

_BULLET = re.compile(r"[\s>]*(?:[•◦▪‣·●–—]\s*|(?:[-*+]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_NODE_ID = re.compile(r"(?:[A-Za-z]:)?[^\s:\[`\"'(),=]+::[\w.:/<>-]*\w>?")
_OTHER_ID = re.compile(r"[\w/\\-]+(?:\.[\w/\\<>-]+)+|test\w+")
_AFTER_ID = re.compile(r"\s*(?:[-–—:#,;]\s+|\t)\s*(.*)|\s+\((.*)\)|[,;]?")
_COLLECTED = re.compile(r"^\d+(/\d+)? tests? collected", re.MULTILINE)


def read_id_list(text: Text) -> list[Recording] | None:
    """A file found in a folder must be mostly node ids. One given by name may hold prose, or ids of other kinds."""
    lines = [line for line in text.head.split("\n") if line.strip() and not line.startswith(("#", "```"))]
    node_ids = sum(bool(_entry(line, _NODE_ID)) for line in lines)
    if node_ids and (text.named or 2 * node_ids > len(lines)):
        patterns = [_NODE_ID, re.compile(r"[\w./\\-]+\.py|(?:\w+[./])+\w*[Tt]est[\w./]*|[A-Z][\w/]*\.[A-Z][\w/]*")]
    elif text.named and 2 * sum(bool(_entry(line, _OTHER_ID)) for line in lines) > len(lines):
        patterns = [_NODE_ID, _OTHER_ID]
    else:
        return None
    entries = []
    for number, line in enumerate(text.lines(), 1):
        if _COLLECTED.match(line):
            raise NotResults("a list of collected tests")
        if entry := next(filter(None, (_entry(line, pattern) for pattern in patterns)), None):
            entries.append((f"line {number}", entry))
    return record_entries(entries, "id-list")


def _entry(line: str, pattern: re.Pattern[str]) -> dict[str, str] | None:
    line = _BULLET.sub("", line[:10_000], count=1).strip()
    if line[:1] in ("`", '"', "'") and (end := line.find(line[0], 1)) > 0:
        line = line[1:end] + line[end + 1 :]
    match = pattern.match(line)
    if not match:
        return None
    end = _end_of_parameters(line, match.end())
    after = _AFTER_ID.fullmatch(line, end)
    return {"test": line[:end], "reason": after[1] or after[2] or ""} if after else None


def _end_of_parameters(line: str, start: int) -> int:
    """Parameters may hold anything, so they end at the first `]` that leaves a reason or nothing, if there is one."""
    if not line.startswith("[", start):
        return start
    for bracket in re.finditer(r"\](?:@\S+)?", line):
        balanced = line.count("[", start, bracket.end()) <= line.count("]", start, bracket.end())
        if balanced and _AFTER_ID.fullmatch(line, bracket.end()):
            return bracket.end()
    return len(line)
