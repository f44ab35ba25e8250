"""`sed`, `awk` and their kin, where they plainly pick lines or edit them. Every line that may be picked is kept."""

import re
from collections.abc import Callable, Sequence

from coverage_plan.ci.patterns import from_basic, searched, substituted
from coverage_plan.ci.tools.listings import unknown_output
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.pytest_settings import drop_settings
from coverage_plan.ci.tools.text import input_texts, lines
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import has_gap, is_gap, narrowed
from coverage_plan.ci.workspace import absolute

Edit = Callable[[str], list[str] | None]  # what becomes of a line; None if that is not known

_PICKS_BY_PATTERN = re.compile(r"/((?:\\.|[^/\\])+)/(!?)([pd])")
_PICKS_LINES = re.compile(r"(?:[\w,~+$⟦⟧.]+|/(?:\\.|[^/\\])*/)!?[pdq]")
_SUBSTITUTION = re.compile(r"s([/|#@,:])((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)\1([gp]*)")
_AWK_TERM = re.compile(r"NF(?: *> *0)?|(!?) */((?:\\.|[^/\\])+)/")
_PRINTS_A_FIELD = re.compile(r"\{ *print(?: \$(\d|NF))? *;? *\}")
_CHANGES_LINES = re.compile(r"printf|print(?! *(?:\$0 *)?[;}\n])|sub\(|\$\w+ *=[^=]|system|getline")


def sed(command: Command) -> Output:
    line = read_options(command.arguments, "-e")
    scripts, names = line.all("-e") or line.operands[:1], line.operands[0 if line.has("-e") else 1 :]
    flags = {letter for name, _ in line.options for letter in name[1:]}
    parts = [part.strip() for each in scripts for part in each.split(";") if part.strip()]
    edits = [_sed_edit(part, bool(flags & {"E", "r"}), "n" in flags and len(parts) == 1) for part in parts]
    if "i" not in flags:
        return _edited(command, names, edits if flags <= set("enEr") else [None])
    written = command.trace.workspace.written
    for path in written.keys() & {absolute(command.cwd, name) for name in names}:  # the checkout's stay as they are
        texts = _edited(command, [path], edits).text
        written[path] = narrowed((*written[path], *texts)) if any(map(is_gap, texts)) else texts
    drop_settings(command, names if re.search("addopts|testpaths|--ignore|-m ", " ".join(scripts)) else ())
    return Output()


def _sed_edit(script: str, is_extended: bool, prints_only_matches: bool) -> Edit | None:
    as_extended = str if is_extended else from_basic
    if (picks := _PICKS_BY_PATTERN.fullmatch(script)) and (picks[3] == "d" or prints_only_matches):
        return _only_where([(as_extended(picks[1]), (picks[3] == "p") != bool(picks[2]))])
    if _PICKS_LINES.fullmatch(script):
        return _kept
    found = _SUBSTITUTION.fullmatch(script)
    if not found:
        return None
    pattern = as_extended(found[2].replace(f"\\{found[1]}", re.escape(found[1]) if found[1] != "|" else "[|]"))
    replacement = re.sub(r"\\([^\dnt\\])|&", lambda sign: sign[1] or r"\g<0>", found[3])

    def edit(text: str) -> list[str] | None:
        new = None if has_gap(text) else substituted(pattern, replacement, text, 0 if "g" in found[4] else 1)
        is_dropped = prints_only_matches and searched(pattern, text) is False
        return None if new is None else [] if is_dropped else [new]

    return edit


def _kept(text: str) -> list[str]:
    return [text]


def _only_where(conditions: Sequence[tuple[str, bool]]) -> Edit:
    """Each is a pattern, and whether a line must match it."""

    def edit(text: str) -> list[str]:
        fails = not has_gap(text) and any(searched(pattern, text) is (not must) for pattern, must in conditions)
        return [] if fails else [text]

    return edit


def awk(command: Command) -> Output:
    line = read_options(command.arguments, "-F -v -f")
    program, *names = line.operands or ("",)
    test, brace, action = (part.strip() for part in program.partition("{"))
    terms = [_AWK_TERM.fullmatch(term.strip()) for term in test.split("&&") if test]
    field = _PRINTS_A_FIELD.fullmatch(brace + action)
    if None in terms or (brace and not field) or line.has("-f"):
        return _edited(command, names, [None if line.has("-f") or _CHANGES_LINES.search(program) else _kept])
    edits: list[Edit | None] = [_only_where([(term[2] or r"\S", not term[1]) for term in terms if term])]
    if field and field[1] not in (None, "0"):
        edits.append(_field(line.last("-F"), -1 if field[1] == "NF" else int(field[1]) - 1))
    return _edited(command, names, edits)


def cut(command: Command) -> Output:
    line = read_options(command.arguments, "-d -f -c -b")
    number = line.last("-f") or ""
    edit = _field(line.last("-d") or "\t", int(number) - 1) if re.fullmatch(r"[1-9]", number) else None
    return _edited(command, line.operands, [edit])


def _field(separator: str | None, position: int) -> Edit | None:
    def picked(text: str) -> list[str] | None:
        fields = text.split(separator) or [""]
        return [fields[position]] if position < len(fields) and not has_gap(text) else None

    return picked if separator is None or len(separator) == 1 else None


def paste(command: Command) -> Output:
    """Only as it joins the lines of one text."""
    found = re.fullmatch(r"-s ?-?d ?(.)(?: -)?|-d ?(.) -s(?: -)?|-s(?: -)?", " ".join(command.arguments))
    if not found or command.stdin is None or has_gap(command.stdin):
        return unknown_output(command)
    return lines([(found[1] or found[2] or "\t").join(command.stdin.splitlines())])


def comm(command: Command) -> Output:
    line = read_options(command.arguments)
    columns = set("123").difference(*(name for name, _ in line.options))
    texts = [text for name in line.operands for text in input_texts(command, [name])]
    if len(columns) != 1 or len(texts) != 2 or any(map(has_gap, texts)):
        return unknown_output(command)
    first, second = (set(text.splitlines()) for text in texts)
    return lines(sorted({"1": first - second, "2": second - first, "3": first & second}[columns.pop()]))


def _edited(command: Command, names: Sequence[str], edits: Sequence[Edit | None]) -> Output:
    if None in edits:
        return unknown_output(command)
    texts = list[str]()
    for text in input_texts(command, names):
        rows = text.splitlines()
        for edit in filter(None, edits):
            command.trace.spend(len(rows) // 20)
            edited = list(map(edit, rows))
            if None in edited:
                return unknown_output(command)
            rows = [row for each in edited for row in each or ()]
        texts += lines(rows).text
    return Output(tuple(texts))
