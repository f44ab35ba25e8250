"""From the words of a command to the fields that it may get."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from itertools import chain
from typing import Protocol

from tree_sitter import Node

from coverage_plan.ci.shell.syntax import BREAK, KEEP, NODES_KEPT, as_pattern, plain, quoted, source, unquoted
from coverage_plan.ci.trace import Trace
from coverage_plan.ci.values import Choices, combinations, gap, has_gap, is_gap, joined, narrowed, shell_quoted
from coverage_plan.ci.workspace import absolute

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}|\{(\d{1,3})\.\.(\d{1,3})\}|\{([a-z])\.\.([a-z])\}")
_EXPANDS = re.compile(r"[*?[{]")
_CALCULATED = re.compile(r"([A-Za-z_]\w*) *(?:[-+*/%|&]?=(?!=)|\+\+|--)|(?:\+\+|--) *([A-Za-z_]\w*)")
_BLANKS = re.compile(r"\s+")
_LONGEST_TRIMMED = 400  # trimming tries every length


class ShellState(Protocol):
    trace: Trace
    variables: dict[str, Choices]

    def output_of(self, node: Node) -> Choices: ...


class Expander:
    def __init__(self, shell: ShellState) -> None:
        self.shell = shell

    def fields(self, nodes: Sequence[Node], cwd: str) -> list[tuple[str, ...]]:
        """Each list of fields that these words may become."""
        words = [
            [fixed] if (fixed := _fixed_fields(node)) else [self._split(text, cwd) for text in self.marked(node)]
            for node in nodes
        ]
        return list(dict.fromkeys(map(tuple, map(chain.from_iterable, combinations(words)))))

    def text(self, node: Node | None) -> Choices:
        """A word as an assignment takes it: neither split nor matched against files."""
        return ("",) if node is None else narrowed(map(plain, self.marked(node, in_quotes=True)))

    def marked(self, node: Node, in_quotes: bool = False) -> Choices:
        """The word's texts, with marks where it splits and for what was quoted."""
        kind = node.type
        if kind in ("string", "heredoc_body"):
            return self._string(node)
        if kind == "raw_string":
            return (KEEP + quoted(source(node)[1:-1]),)
        if kind == "ansi_c_string":
            return (KEEP + quoted(source(node)[2:-1].replace("\\n", "\n").replace("\\t", "\t")),)
        if kind in ("concatenation", "command_name", "translated_string"):
            return joined([self.marked(child, in_quotes) for child in node.children])
        if kind in _EXPANSIONS:
            texts = self._expansion(node, in_quotes)
            return tuple(map(quoted, texts) if in_quotes else map(partial(self._separators().sub, BREAK), texts))
        if kind == "process_substitution":
            name = f"/dev/fd/{node.start_byte}"
            self.shell.trace.workspace.written[name] = self.shell.output_of(node)
            return (name,)
        if "\\" not in (text := source(node)):
            return (text,)
        return (re.sub(r"\\(.)", lambda found: quoted(found[1].strip("\n")), text, flags=re.DOTALL),)

    def calculate(self, arithmetic: str) -> None:
        """It is not worked out, so the variables that it changes become unknown."""
        for names in _CALCULATED.findall(arithmetic):
            self.shell.trace.names_used.add(name := "".join(names))
            self.shell.variables[name] = (gap("number"),)

    def _field_separators(self) -> str:
        """Empty where they are the usual ones, or are not known."""
        self.shell.trace.names_used.add("IFS")
        first, *others = self.shell.variables.get("IFS") or ("",)
        return "" if others or has_gap(first) else first

    def _separators(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(given)}]+") if (given := self._field_separators()) else _BLANKS

    def _string(self, node: Node) -> Choices:
        pieces, is_array = _pieces_of_string(node)
        texts = joined([(each,) if isinstance(each, str) else self.marked(each, in_quotes=True) for each in pieces])
        return texts if is_array else tuple([KEEP + text for text in texts])

    def _expansion(self, node: Node, in_quotes: bool) -> Choices:
        if node.type == "command_substitution":
            return tuple(text.rstrip("\n") for text in self.shell.output_of(node))
        subject = next(iter(node.named_children), None)
        if node.type == "arithmetic_expansion" or subject is None:
            self.calculate(source(node))
            return (gap("number"),)
        name, index = source(subject.child_by_field_name("name") or subject), subject.child_by_field_name("index")
        if source(node).endswith("@Q}"):
            arrays = self.shell.variables.get("@" if name == "*" else name) or (gap(name),)
            self.shell.trace.names_used.add(name)
            return narrowed(" ".join(shell_quoted(plain(item)) for item in _items(each)) for each in arrays)
        values = self._values(name, index)
        rest = [child for child in node.children[:-1] if child.start_byte >= subject.end_byte]
        if prefix := source(node.children[1]) if node.children[1] != subject else "":
            if prefix == "#" and values and not any(map(has_gap, values)):
                return narrowed(str(len(_items(value) if index else value)) for value in values)
            return self._indirect(name, index, values) if prefix == "!" and not rest else (gap(name),)
        if not rest:
            return values or (gap(name),)
        return self._operated(name, values, rest, in_quotes)

    def _indirect(self, name: str, index: Node | None, values: Choices) -> Choices:
        """`${!name}`, and the keys of an array."""
        if index is None:
            return narrowed(text for each in values or ("",) for text in self._values(each, None) or (gap(name),))
        if tables := self._tables(name):
            return narrowed(BREAK.join(table) for table in tables)
        is_known = values and not any(map(has_gap, values))
        return narrowed(BREAK.join(map(str, range(len(_items(each))))) for each in values) if is_known else (gap(name),)

    def _tables(self, name: str) -> list[dict[str, str]]:
        """What an associative array may be. None of them, unless all of its keys are known."""
        self.shell.trace.names_used.add(entries_of(name))
        texts = self.shell.variables.get(entries_of(name), ())
        tables = [dict(item[1:].partition("]=")[::2] for item in _items(text) if item) for text in texts]
        return [] if any(has_gap(key) for table in tables for key in table) else tables

    def _values(self, name: str, index: Node | None) -> Choices:
        """None of them if nothing that was read sets the variable."""
        variables = self.shell.variables
        self.shell.trace.names_used.add(name)
        if name == "#":
            return narrowed(gap("count") if has_gap(each) else str(len(_items(each))) for each in variables["@"])
        if name.isdigit() and name != "0":
            return narrowed(_item(each, int(name) - 1) for each in variables["@"])
        values = variables.get("@" if name == "*" else name, ())
        if name == "*" or (index is not None and source(index) == "*"):
            return tuple(value.replace(BREAK, self._field_separators()[:1] or " ") for value in values)
        if index is None or source(index) == "@":
            return values
        keys = self.text(index)
        if not any(has_gap(key) or key.isdigit() or key in variables for key in keys) and any(
            tables := self._tables(name)
        ):
            return narrowed(table.get(key, "") for table in tables for key in keys)
        if all(key.isdigit() and len(key) < 6 for key in keys):
            return narrowed(_item(value, int(key)) for value in values for key in keys)
        return narrowed(item for value in values for item in _items(value))

    def _operated(self, name: str, values: Choices, rest: list[Node], in_quotes: bool) -> Choices:
        operator = source(rest[0])
        divide = next((at for at, child in enumerate(rest) if at and child.type in ("/", ":")), len(rest))
        first, second = (
            joined([self.marked(n, in_quotes) for n in part]) for part in (rest[1:divide], rest[divide + 1 :])
        )
        if operator.lstrip(":") in ("-", "="):
            given = narrowed(map(unquoted, first))
            # `${NAME:-}` is how a script says that something outside it may set the variable.
            values = values or (("",) if any(given) else (gap(name),))
            may_be_empty = any(not value or is_gap(value) for value in values)
            result = narrowed((*filter(None, values), *(given if may_be_empty else ())))
            result = tuple(filter(None, result)) if any(map(is_gap, result)) else result
            if operator.endswith("="):
                self.shell.variables[name] = result
            return result
        if operator.lstrip(":") == "+":
            may_be_empty = not values or any(not value or has_gap(value) for value in values)
            return narrowed((*("",) * may_be_empty, *(map(unquoted, first) if any(values) or not values else ())))
        if not values or "?" in operator:
            return values or (gap(name),)
        edit = partial(_edited, name, operator=operator, first=first[0], second=plain(second[0]))
        return narrowed(
            edit(each) if operator == ":" else BREAK.join(map(edit, _items(each) or [""])) for each in values
        )

    def _split(self, text: str, cwd: str) -> list[str]:
        if not _EXPANDS.search(text):
            return [unquoted(field) for field in text.split(BREAK) if field]
        fields = [piece for field in text.split(BREAK) if field for piece in _without_braces(field)]
        return [found for field in fields for found in self._matching_files(field, cwd) or [unquoted(field)]]

    def _matching_files(self, field: str, cwd: str) -> list[str]:
        if not re.search(r"[*?[]", field) or has_gap(field) or field.startswith("-"):
            return []
        workspace = self.shell.trace.workspace
        fixed = posixpath.dirname(re.split(r"[*?[]", field)[0])
        base = workspace.existing(absolute(cwd, unquoted(fixed)))
        if base is None:
            return []
        found = workspace.checkout.glob(posixpath.join(base, as_pattern(field[len(fixed) :]).lstrip("/")))
        self.shell.trace.spend(len(found) // 20)
        self.shell.trace.note_paths(found)
        tails = [
            path[len(base) :].lstrip("/") for path in found if field[-1] != "/" or workspace.checkout.is_folder(path)
        ]
        return [posixpath.join(unquoted(fixed), tail) + "/" * (field[-1] == "/") for tail in tails if tail[:1] != "."]


@lru_cache(maxsize=NODES_KEPT)
def _pieces_of_string(node: Node) -> tuple[list[str | Node], bool]:
    """Its texts and expansions, and whether it is an array, which gives no field when it is empty."""
    data, margin = node.text or b"", int(node.type == "string")
    position, pieces = margin, list[str | Node]()
    for child in (*(child for child in node.children if child.type in _EXPANSIONS), None):
        end = len(data) - margin if child is None else child.start_byte - node.start_byte
        if child is not None:  # the grammar counts the blanks before an expansion as part of it
            end += len(child.text or b"") - len((child.text or b"").lstrip())
        if literal := data[position:end].decode(errors="replace").replace("\\\n", ""):
            pieces.append(quoted(re.sub(r'\\([$`"\\])', r"\1", literal)))
        if child is not None:
            pieces.append(child)
            position = child.end_byte - node.start_byte
    return pieces, re.fullmatch(rb'"\$(@|\{@[^}]*\}|\{\w+\[@\][^}]*\})"', data) is not None


@lru_cache(maxsize=NODES_KEPT)
def _fixed_fields(node: Node) -> list[str] | None:
    """Those of a word that is what it spells."""
    return [source(node)] if re.fullmatch(r"[\w./:=,+@%-]+", source(node)) else None


def entries_of(array: str) -> str:
    return f"entries of {array}"


def _items(value: str) -> list[str]:
    return value.split(BREAK) if value else []


def _item(value: str, position: int) -> str:
    items = _items(value)
    return items[position].replace(KEEP, "") if position < len(items) else ""


def _without_braces(field: str) -> list[str]:
    done, pending = list[str](), [field]
    while pending and len(done) + len(pending) < 1000:
        text = pending.pop()
        if found := _BRACES.search(text):
            middles = found[1].split(",") if found[1] else _from_to(found[2] or found[4], found[3] or found[5])
            pending += [text[: found.start()] + middle + text[found.end() :] for middle in reversed(middles)]
        else:
            done.append(text)
    return [gap("braces")] if pending else done


def _from_to(first: str, last: str) -> list[str]:
    if first.isalpha():
        return list(map(chr, range(ord(first), ord(last) + 1)))
    return [str(number).zfill(len(first) * first.startswith("0")) for number in range(int(first), int(last) + 1)]


def _edited(name: str, value: str, operator: str, first: str, second: str) -> str:
    """`${value#first}`, `${value/first/second}` and their kin."""
    pattern, first = as_pattern(first), plain(first).strip()
    if operator in (",,", "^^"):
        return value.lower() if operator == ",," else value.upper()
    if operator == "/" and pattern in ("#", "%"):
        operator, pattern = operator + pattern, ""
    if operator in ("/#", "/%") and not pattern:
        return value and (second + value if operator == "/#" else value + second)
    if operator in ("/", "//") and not re.search(r"[*?[]", pattern) and pattern:
        return value.replace(pattern, second, 1 if operator == "/" else -1)
    if operator == ":" and re.fullmatch(r"\d{1,5}", first) and re.fullmatch(r"\d{0,5}", second):
        start = max(int(first) - (name == "@"), 0)
        window = slice(start, start + int(second) if second else None)
        return BREAK.join(_items(value)[window]) if name == "@" or BREAK in value else value[window]
    if operator == ":" and re.fullmatch(r"-\d{1,5}", first) and not second and not has_gap(value):
        return BREAK.join(_items(value)[int(first) :]) if name == "@" or BREAK in value else value[int(first) :]
    if operator not in ("#", "##", "%", "%%") or len(value) > _LONGEST_TRIMMED:
        return gap(name)
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        at = length if operator[0] == "#" else len(value) - length
        cut, kept = (value[:at], value[at:]) if operator[0] == "#" else (value[at:], value[:at])
        if fnmatchcase(cut, pattern) and kept.count("⟦") == kept.count("⟧"):
            return kept
    return value
