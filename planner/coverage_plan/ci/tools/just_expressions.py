"""The tokens of a justfile, and the values of its expressions."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence

from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import MOST_CHARACTERS, Choices, combinations, gap, has_gap, joined, narrowed
from coverage_plan.ci.workspace import absolute

_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\n|#.*)*(('''|\"\"\"|```)(?s:.*?)(?:\2|\Z)|"(?:\\.|[^"\\])*"?|'[^']*'?|`[^`]*`?"""
    r"|[\w-]+(?:::[\w-]+)*|[:=!]=|[=!]~|&&|\|\||(?s:.)|\Z)"
)
_ON_TEXT: dict[str, Callable[..., str]] = {
    "quote": shlex.quote,
    "trim": str.strip,
    "join": posixpath.join,
    "clean": posixpath.normpath,
    "parent_directory": posixpath.dirname,
    "replace": lambda text, old, new: text.replace(old, new) if len(text) * len(new) < MOST_CHARACTERS else gap("text"),
    "prepend": lambda start, text: " ".join(start[:200] + word for word in text.split()),
    "append": lambda end, text: " ".join(word + end[:200] for word in text.split()),
    "just_executable": lambda: "just",
    "require": str,
    "which": str,
}


def tokens_of(text: str, start: int = 0) -> Iterator[tuple[str, int]]:
    """Each with its end."""
    return ((found[1], found.end()) for found in _TOKEN.finditer(text, start) if found[1])


class Expression:
    """Takes its tokens from the front. Where a condition is not known, the value may be that of either branch."""

    def __init__(self, command: Command, tokens: Sequence[str], lookup: Callable[[str], Choices]) -> None:
        self.command, self._rest, self._lookup = command, list(reversed(tokens)), lookup

    def __bool__(self) -> bool:
        return bool(self._rest)

    def take(self, *wanted: str) -> str:
        """The next token, if it is one of these or none are given."""
        self.command.trace.spend(len(self._rest) % 5 == 0)
        return self._rest.pop() if self._rest and (not wanted or self._rest[-1] in wanted) else ""

    def value(self) -> Choices:
        left = self._conditional() if self.take("if") else ("",) if self._rest[-1:] == ["/"] else self.term()
        if not (operator := self.take("+", "/", "||", "&&")):
            return left
        right = self.value()
        if operator == "||":
            return narrowed((*filter(None, left), *(right if any(not t or has_gap(t) for t in left) else ())))
        if operator == "&&":
            return narrowed((*right * any(left), *[""] * any(not t or has_gap(t) for t in left)))
        return joined([left, right], operator.strip("+"))

    def _conditional(self) -> Choices:
        left, operator, right = self.value(), self.take(), self.value()
        is_known = operator in ("==", "!=") and len(left + right) == 2 and not has_gap(left[0] + right[0])
        then = self._within("{", "}")
        self.take("else")
        otherwise = self._conditional() if self.take("if") else self._within("{", "}")
        return (
            narrowed(then + otherwise) if not is_known else then if (left == right) == (operator == "==") else otherwise
        )

    def _within(self, start: str, end: str) -> Choices:
        value = self.value() if self.take(start) else (gap("value"),)
        self.take(end)
        return value

    def term(self) -> Choices:
        if self._rest[-1:] == ["("]:
            return self._within("(", ")")
        token = self.take()
        if token[:1] == "`":
            return self._printed(token.strip("`"))
        if token[:1] in ("'", '"'):
            text = token[3:-3].strip() if token[:3] == token[0] * 3 else token[1:-1]
            return (re.sub(r'\\(["\\])', r"\1", text.replace("\\\n", "")) if token[0] == '"' else text,)
        if not self.take("("):
            return self._lookup(token)
        given = []
        while self and not self.take(")"):
            given.append(self.value())
            self.take(",")
        return narrowed(each for way in combinations(given) for each in self._call(token, way))

    def _printed(self, script: str, arguments: Sequence[str] = ()) -> Choices:
        return tuple(text.removesuffix("\n") for text in self.command.shell(script, arguments).text)

    def _call(self, name: str, given: Sequence[str]) -> Choices:
        if name in ("env", "env_var", "env_var_or_default") and given:
            return self.command.env.get(given[0]) or tuple(given[1:2]) or (gap(given[0]),)
        if name == "shell" and given:
            return self._printed(given[0], given[1:])
        if name in ("absolute_path", "canonicalize") and given:
            return (absolute(self.command.cwd, given[0]),)
        try:
            return (_ON_TEXT[name](*given),) if name in _ON_TEXT else self._lookup(f"{name.removesuffix('ectory')}()")
        except TypeError:
            return (gap(name),)
