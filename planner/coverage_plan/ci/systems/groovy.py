"""Follows Groovy for the calls that it makes. Every branch is taken, and a value that is not understood is a gap."""

import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Generic, TypeVar

from coverage_plan.ci.systems.groovy_syntax import Token, Tokens, split, statements
from coverage_plan.ci.trace import Trace
from coverage_plan.ci.values import Choices, either, gap, joined, narrowed, ways

Place = TypeVar("Place")
Scope = ChainMap[str, Any]

_CONTROL = ("if", "for", "while", "switch", "catch")
_LEADS_IN = ("else", "return", "try", "finally", "new", "throw", "assert", "final", "static")
_KEEPS = ("trim", "toString", "stripIndent", "toList", "sort", "unique")
_VISITS = ("each", "eachWithIndex", "forEach", "collect", "collectEntries")
_MOST_ITEMS = 2000
_RETURNED = "what it returns"  # in the scope of a function, where no variable can have this name
_CHANGES = re.compile(r"add|put|push|append|leftShift")


@dataclass(eq=False)
class Closure:
    """Or a function."""

    parameters: Tokens
    body: Tokens
    scope: Scope
    place: Any  # where it was made
    was_run: bool = False


@dataclass
class Call:
    name: str
    line: int
    values: list[Any] = field(default_factory=list)
    named: dict[str, Any] = field(default_factory=dict)

    @property
    def closures(self) -> list[Closure]:
        given = [each for value in self.values for each in (value.values() if isinstance(value, dict) else [value])]
        return [each for each in (*given, *self.named.values()) if isinstance(each, Closure)]

    def texts(self, name: str) -> Choices:
        """Of the argument with this name, or else the first."""
        return texts_of(self.named.get(name, next(iter(self.values), None)), name)


def texts_of(value: Any, name: str = "files") -> Choices:
    return narrowed(each if isinstance(each, str) else gap(name) for each in ways(value))


class Groovy(ABC, Generic[Place]):
    def __init__(self, trace: Trace, place: Place) -> None:
        self.trace, self.place = trace, place
        self.globals: Scope = ChainMap()
        self.functions: dict[str, list[Closure]] = {}
        self.texts_met: dict[str, None] = {}
        self._closures: list[Closure] = []
        self._running: list[Tokens] = []
        self._in_branches = 0

    @abstractmethod
    def step(self, call: Call) -> Any:
        """A call of something that the file does not define."""

    @abstractmethod
    def branch(self, condition: Any, block: Closure) -> None: ...

    @abstractmethod
    def setting(self, name: str) -> Any:
        """The value of a name that the file has not assigned."""

    def follow(self, tokens: Tokens, is_library: bool) -> None:
        """A closure that was not seen to run may still do so, and so may any function of a library."""
        self.block(tokens, self.globals)
        self._closures += [each for same in self.functions.values() for each in same] if is_library else []
        for closure in self._closures:  # grows
            if not closure.was_run:
                self.place = closure.place
                self.run(closure)

    def block(self, tokens: Tokens, scope: Scope) -> Any:
        """Returns what it may return."""
        others = [each for each in statements(tokens) if not self._defines_function(each)]
        values = [self.value(each, scope) for each in others]
        return either([*scope.maps[0].get(_RETURNED, ()), *values[-1:]] or [gap("result")])

    def run(self, closure: Closure, values: Sequence[Any] = (), given: dict[str, Any] | None = None) -> Any:
        closure.was_run = True
        if sum(body is closure.body for body in self._running) > 1:
            return gap("result")
        scope = closure.scope.new_child(dict(given or {}))
        for at, parameter in enumerate(filter(None, split(closure.parameters, ","))):
            names, *default = split(parameter, "=")
            name = names[-1].text if names else ""
            scope[name] = values[at] if at < len(values) else self.value(default[0], scope) if default else gap(name)
        if values and not closure.parameters:
            scope["it"] = values[0]
        self._running.append(closure.body)
        try:
            return self.block(closure.body, scope)
        finally:
            self._running.pop()

    def _defines_function(self, tokens: Tokens) -> bool:
        if len(tokens) < 4 or not (tokens[-2].is_("(") and tokens[-1].is_("{") and tokens[-3].kind == "word"):
            return False
        if any(each.kind in ("text", "group") or each.is_("=", ".", "<<", *_LEADS_IN[:3]) for each in tokens[:-2]):
            return False
        function = Closure(tokens[-2].inner, tokens[-1].inner, self.globals, self.place)
        self.functions.setdefault(tokens[-3].text, []).append(function)
        return True

    def value(self, tokens: Tokens, scope: Scope) -> Any:
        self.trace.spend(1 + len(tokens) // 20)
        if not tokens:
            return gap("value")
        first, rest = tokens[0], tokens[1:]
        if first.is_(*_CONTROL) and rest:
            return self._control(first.text, rest[0].inner, rest[1:], scope)
        if first.is_(*_LEADS_IN):
            return self._led_in(first.text, rest, scope)
        if len(sides := split(tokens, "=", "+=", "<<")) > 1 and sides[0]:
            at = len(sides[0])
            return self._assign(sides[0], tokens[at].text, self.value(tokens[at + 1 :], scope), scope)
        if first.kind == "word" and rest and rest[0].kind in ("word", "text") and not rest[0].is_("as", "in"):
            return self._call(self.arguments(first.text, rest, scope), scope)
        if len(sides := split(tokens, "?")) > 1:
            self.value(sides[0], scope)
            return either([self.value(each, scope) for each in split(tokens[len(sides[0]) + 1 :], ":", "?")])
        if len(sides := split(tokens, "?:")) > 1:
            return either([self.value(each, scope) for each in sides])
        if len(sides := split(tokens, "+")) > 1:
            return _sum([self.value(each, scope) for each in sides])
        value, rest = self._chain(tokens, scope)
        if rest:
            self.value(rest[1:] if rest[0].kind == "sign" else rest, scope)
        return gap("value") if rest else value

    def _led_in(self, word: str, rest: Tokens, scope: Scope) -> Any:
        if rest and rest[0].is_("{") and word != "return":
            return self._control(word, (), rest, scope)
        value = self.value(rest, scope)
        if word == "return":
            next((each[_RETURNED] for each in scope.maps if _RETURNED in each), []).append(value)
        return value

    def _control(self, word: str, head: Tokens, rest: Tokens, scope: Scope) -> Any:
        length = 1 if rest and rest[0].is_("{") else len(split(rest, "else")[0])
        body = Closure((), rest[0].inner if rest and rest[0].is_("{") else rest[:length], scope, self.place)
        names, *items = split(head, "in", ":")
        self._in_branches += 1
        if word == "for" and names and items:
            for item in _items(self.value(items[0], scope), names[-1].text):
                self.run(body, given={names[-1].text: item})
        else:
            condition = self.block(head, scope)
            for before, token in pairwise(head):  # a loop's counter takes more values than its first
                if token.is_("=", "++", "--"):
                    scope[before.text] = gap(before.text)
            self.branch(condition if word == "if" else None, body)
        self.value(rest[length:], scope)
        self._in_branches -= 1
        return gap("result")

    def _assign(self, target: Tokens, sign: str, value: Any, scope: Scope) -> Any:
        """The earlier value stays possible, since the assignment may lie in a branch."""
        if len(target) > 1 and target[-1].kind == "word" and not target[-2].is_("."):
            scope[target[-1].text] = value
            return value
        is_setting = target[0].is_("env") and len(target) == 3
        name = f"env.{target[2].text}" if is_setting else target[0].text
        owner = next((each for each in scope.maps if name in each), self.globals.maps[0])
        before = [owner[name]] if name in owner else [gap(target[-1].text)] if self._in_branches else []
        if sign == "<<" or (len(target) > 1 and not is_setting):
            value = gap(f"{name}_list")
        elif sign == "+=":
            value = _sum([*(before or [gap(name)]), value])
        owner[name] = either([*before, value])
        return value

    def _chain(self, tokens: Tokens, scope: Scope) -> tuple[Any, Tokens]:
        """A value with the calls and members that follow it, and the tokens that are left."""
        first, at = tokens[0], _after_arguments(tokens, 1)
        if first.kind == "word" and at > 1:
            value = self._call(self._call_with(tokens[:at], scope), scope)
        else:
            value, at = self._single(first, scope), 1
        while at < len(tokens):
            if tokens[at].is_("["):
                value, at = _member(value, texts_of(self.value(tokens[at].inner, scope))), at + 1
            elif not (tokens[at].is_(".", "?.", "*.") and tokens[at + 1 :]):
                break
            elif (end := _after_arguments(tokens, at + 2)) > at + 2:
                if _CHANGES.match(tokens[at + 1].text):
                    self._assign([first], "<<", None, scope)
                value, at = self._method(value, self._call_with(tokens[at + 1 : end], scope), scope), end
            else:
                name = tokens[at + 1].text
                value, at = self.setting(name) if first.is_("env") and at == 1 else _member(value, (name,)), at + 2
        return value, tokens[at:]

    def _single(self, token: Token, scope: Scope) -> Any:
        if token.kind == "text":
            parts = [
                (part.text,) if part.kind == "text" else texts_of(self.value(part.inner, scope)) for part in token.inner
            ]
            self.texts_met |= dict.fromkeys(texts := joined(parts))
            return either(texts)
        if token.is_("{"):
            head, *body = split(token.inner, "->")
            inner = token.inner[len(head) + 1 :] if body else token.inner
            parameters = [each for each in head if body and not each.is_("\n")]
            self._closures.append(Closure(parameters, inner, scope, self.place))
            return self._closures[-1]
        if token.is_("["):
            entries = self.arguments("", token.inner, scope)
            return _unless_huge(entries.named or entries.values)
        if token.is_("("):
            return self.value(token.inner, scope)
        return (
            scope[token.text]
            if token.text in scope
            else token.text
            if token.text.isdigit()
            else self.setting(token.text)
        )

    def _call_with(self, tokens: Tokens, scope: Scope) -> Call:
        call = self.arguments(tokens[0].text, tokens[1].inner if tokens[1].is_("(") else (), scope)
        call.line = tokens[0].line
        call.values += [self._single(each, scope) for each in tokens[1:] if each.is_("{")]
        return call

    def arguments(self, name: str, tokens: Tokens, scope: Scope) -> Call:
        call = Call(name, tokens[0].line if tokens else 0)
        for each in filter(None, split(tokens, ",")):
            if len(each) > 1 and each[1].is_(":"):
                key = each[0].text if each[0].kind == "word" else texts_of(self._single(each[0], scope))[0]
                call.named[key if key not in call.named else gap(f"key_{len(call.named)}")] = self.value(
                    each[2:], scope
                )
            else:
                call.values.append(self.value(each, scope))
        return call

    def _call(self, call: Call, scope: Scope) -> Any:
        values = [_unless_huge(call.named), *call.values] if call.named else call.values
        if closures := [each for each in ways(scope.get(call.name)) if isinstance(each, Closure)]:
            return either([self.run(each, values) for each in closures])
        if call.name in self.functions:
            return either([self.run(each, values, {_RETURNED: []}) for each in list(self.functions[call.name])])
        return self.step(call)

    def _method(self, subject: Any, call: Call, scope: Scope) -> Any:
        if call.name in _KEEPS:
            return subject
        if call.name == "stripMargin":
            return either(re.sub(r"(?m)^[ \t]*\|", "", text) for text in texts_of(subject))
        if call.name == "join" and isinstance(subject, list):
            return either(joined([texts_of(item) for item in subject], call.texts("separator")[0]))
        if call.name in _VISITS and call.closures:
            pairs = (
                subject.items()
                if isinstance(subject, dict) and len(split(call.closures[0].parameters, ",")) > 1
                else ()
            )
            made = [
                self.run(call.closures[0], each) for each in pairs or ([item] for item in _items(subject, "list_item"))
            ]
            return _unless_huge(made) if isinstance(subject, list) else gap("list")
        if isinstance(subject, Closure):
            return self.run(subject, call.values)
        return self._call(call, scope)


def _after_arguments(tokens: Tokens, at: int) -> int:
    at += at < len(tokens) and tokens[at].is_("(")
    return at + (at < len(tokens) and tokens[at].is_("{"))


def _items(value: Any, name: str) -> list[Any]:
    """Of an empty list too, since it may be filled in a way that was not seen."""
    return [item for each in ways(value) for item in (each if isinstance(each, list) and each else [gap(name)])]


def _member(subject: Any, keys: Choices) -> Any:
    return either(
        each.get(key, gap(key)) if isinstance(each, dict) else gap(key) for each in ways(subject) for key in keys
    )


def _sum(values: Sequence[Any]) -> Any:
    if all(isinstance(each, list) for each in values):
        return _unless_huge([item for each in values for item in each])
    if all(isinstance(each, str) and each.isdigit() for each in values):
        return gap("number")
    return either(joined([texts_of(each) for each in values]))


def _unless_huge(value: Any) -> Any:
    """A list that holds an earlier one twice doubles with each line."""
    items = [value]
    for item in items:  # grows
        for each in ways(item):
            items += each.values() if isinstance(each, dict) else each if isinstance(each, list) else ()
        if len(items) > _MOST_ITEMS:
            return gap("list")
    return value
