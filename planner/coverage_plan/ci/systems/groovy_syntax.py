"""Groovy source as words, texts and brackets. The tree-sitter grammars reject ordinary Jenkinsfiles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

_TOKEN = re.compile(
    r"(?P<idle>[ \t\r\ufeff]+|\\\r?\n|//[^\n]*|/\*.*?\*/|\A#![^\n]*)|(?P<quote>'''|\"\"\"|['\"])|(?P<word>\w+|\$\w*)"
    r"|(?P<sign>->|\?:|[?*]?\.&?|==~?|=~|[!<>+*|-]=|&&|\|\||<<|\+\+|--|.)",
    re.DOTALL,
)
_PATTERN = re.compile(r"/(?:\\.|[^/\\\n])+/")
_VARIABLE = re.compile(r"\$(\w+(?:\.[A-Za-z_]\w*)*)")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}
_GOES_ON = {",", "+", "=", "+=", "?", ":", "?:", "&&", "||", ".", "<<"}  # after a line that ends so
_CARRIES_ON = {".", "?.", "?", ":", "?:", "&&", "||", "{", "else"}  # a line that starts so


class UnreadableGroovy(Exception):
    """The cause, in words."""


@dataclass(frozen=True, eq=False)
class Token:
    kind: str  # word, sign, text or group
    text: str  # of a group, its opening bracket
    line: int
    inner: Sequence["Token"] = ()  # of a text: its plain parts, and a group for each value in it

    def is_(self, *texts: str) -> bool:
        return self.kind != "text" and self.text in texts


Tokens = Sequence[Token]


def parse(source: str) -> Tokens:
    return _Reader(source).until("")


def split(tokens: Tokens, *signs: str) -> list[Tokens]:
    cuts = [-1, *(at for at, token in enumerate(tokens) if token.is_(*signs)), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(cuts)]


def statements(tokens: Tokens) -> list[Tokens]:
    found: list[list[Token]] = []
    for line in filter(None, split(tokens, "\n", ";")):
        if found and (found[-1][-1].is_(*_GOES_ON) or line[0].is_(*_CARRIES_ON)):
            found[-1] += line
        else:
            found.append(list(line))
    return list(found)


def sections(tokens: Tokens) -> Iterator[tuple[str, Tokens]]:
    """Each statement's first word, with what follows it: of `name { ... }`, what is in the braces."""
    for first, *rest in statements(tokens):
        yield first.text, rest[0].inner if len(rest) == 1 and rest[0].kind == "group" else rest


def without(tokens: Tokens, *names: str) -> Tokens:
    """The statements that do not start with one of these words."""
    kept = (each for each in statements(tokens) if not each[0].is_(*names))
    return [token for each in kept for token in (*each, Token("sign", ";", each[0].line))]


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.at, self.line = source, 0, 1

    def _take(self, length: int) -> str:
        taken = self.source[self.at : self.at + length]
        self.at, self.line = self.at + length, self.line + taken.count("\n")
        return taken

    def until(self, closer: str) -> Tokens:
        tokens: list[Token] = []
        while found := _TOKEN.match(self.source, self.at):
            line, kind = self.line, found.lastgroup or ""
            is_operand = not tokens or tokens[-1].kind == "sign"
            if kind == "sign" and is_operand and (pattern := _PATTERN.match(self.source, self.at)):
                tokens.append(Token("word", self._take(len(pattern[0])), line))
            elif (text := self._take(len(found[0]))) == closer:
                return tokens
            elif text in _CLOSERS.values():
                raise UnreadableGroovy(f"the {text} in line {line} closes nothing")
            elif text in _CLOSERS:
                tokens.append(Token("group", text, line, self.until(_CLOSERS[text])))
            elif kind == "quote":
                tokens.append(Token("text", "", line, list(self._text(text))))
            elif kind != "idle" and (text != "\n" or closer in ("", "}")):
                tokens.append(Token(kind, text, line))
        if closer:
            raise UnreadableGroovy(f"a {closer} is missing")
        return tokens

    def _text(self, quote: str) -> Iterator[Token]:
        plain: list[str] = []
        while not self.source.startswith(quote, self.at):
            variable = _VARIABLE.match(self.source, self.at)
            if quote[0] == '"' and (variable or self.source.startswith("${", self.at)):
                self._take(len(variable[0]) if variable else 2)
                yield Token("text", "".join(plain), self.line)
                yield Token("group", "{", self.line, parse(variable[1]) if variable else self.until("}"))
                plain = []
            elif (letter := self._take(1)) == "\\":
                plain.append(_ESCAPES.get(letter := self._take(1), letter))
            elif not letter or (letter == "\n" and len(quote) == 1):
                raise UnreadableGroovy(f"a text is not closed by line {self.line}")
            else:
                plain.append(letter)
        self._take(len(quote))
        yield Token("text", "".join(plain), self.line)
