"""The one Boolean algebra. Its formulas are kept simplified, with `not` at the leaves.

Requirements are turned into formulas to decide what they imply, and the reader of source builds formulas directly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from gpu_probe.language.tree import And, Comparison, Flag, Not, Or, Requirement, Standalone

# Past these limits a formula is taken as unread, or as possible. Neither can make an answer wrongly sure.
MAX_LEAVES = 60
MAX_CASES = 500
_MAX_QUESTIONS_TO_SHORTEN = 8


@dataclass(frozen=True, slots=True)
class Among:
    """A name has one of some values. Each bit stands for one place in the list of all its values."""

    name: str
    chosen: int
    others: int

    def places(self) -> frozenset[int]:
        return frozenset(place for place in range(self.chosen.bit_length()) if self.chosen >> place & 1)


@dataclass(frozen=True, slots=True)
class Atom:
    """A requirement that is taken as a whole, with no regard to how it bears on others."""

    requirement: Requirement
    holds: bool = True


@dataclass(frozen=True, slots=True)
class Unread:
    key: object = field(default_factory=object)  # equal keys are the same question
    holds: bool = True
    usual: bool = False  # true unless something goes wrong: "this `try` raises nothing"


@dataclass(slots=True)
class Joined:
    """Never changed once made, apart from the answers that it keeps."""

    needs_all: bool
    parts: tuple[Formula, ...]
    size: int = field(compare=False)  # how many leaves it has
    _opposite: Joined | None = field(default=None, compare=False, repr=False)
    _questions: frozenset[object] = field(default=frozenset(), compare=False, repr=False)
    _hash: int = field(default=0, compare=False, repr=False)

    def __hash__(self) -> int:
        self._hash = self._hash or hash((self.needs_all, self.parts))
        return self._hash

    @property
    def opposite(self) -> Joined:
        if self._opposite is None:
            self._opposite = Joined(not self.needs_all, tuple(map(_opposite, self.parts)), self.size, self)
        return self._opposite

    @property
    def questions(self) -> frozenset[object]:
        if not self._questions:
            asked = (part.questions if isinstance(part, Joined) else (_question(part),) for part in self.parts)
            self._questions = (self._opposite and self._opposite._questions) or frozenset().union(*asked)
        return self._questions


Leaf = Among | Atom | Unread
Formula = Leaf | Joined
Condition = bool | Formula


def among(name: str, truths: Iterable[object]) -> Condition:
    """That the name has one of those values for which `truths` is true."""
    chosen = others = 0
    for place, truth in enumerate(truths):
        if truth:
            chosen |= 1 << place
        else:
            others |= 1 << place
    return Among(name, chosen, others) if chosen and others else bool(chosen)


def formula_of(requirement: Requirement, leaf: Callable[[Flag | Comparison], Condition]) -> Condition:
    """The requirement, with each of its facts turned into a condition by `leaf`."""
    if isinstance(requirement, And | Or):
        return _join(isinstance(requirement, And), [formula_of(part, leaf) for part in requirement.parts])
    if isinstance(requirement, Not):
        return opposite(formula_of(requirement.part, leaf))
    if isinstance(requirement, Standalone):
        return False if requirement.word == "never" else Unread()
    return leaf(requirement)


def opposite(condition: Condition) -> Condition:
    return not condition if isinstance(condition, bool) else _opposite(condition)


def both(*conditions: Condition) -> Condition:
    return _join(True, conditions)


def either(*conditions: Condition) -> Condition:
    return _join(False, conditions)


def conjuncts(condition: Condition) -> tuple[Formula, ...]:
    if isinstance(condition, bool):
        return ()
    return condition.parts if isinstance(condition, Joined) and condition.needs_all else (condition,)


def leaves(condition: Condition) -> Iterator[Leaf]:
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from leaves(part)
    elif not isinstance(condition, bool):
        yield condition


def rewritten(condition: Condition, change: Callable[[Leaf], Condition]) -> Condition:
    if isinstance(condition, Joined):
        parts = tuple(rewritten(part, change) for part in condition.parts)
        return condition if parts == condition.parts else _join(condition.needs_all, parts)
    return condition if isinstance(condition, bool) else change(condition)


def assuming(condition: Condition, known: Condition) -> Condition:
    """The condition, less what is settled once `known` is true."""
    if isinstance(condition, bool) or isinstance(known, bool):
        return condition
    facts = conjuncts(known)
    if condition == known or condition in facts:
        return True
    if (denial := _opposite(condition)) == known or denial in facts:
        return False
    return _settled(condition, {_question(fact): fact for fact in facts if not isinstance(fact, Joined)})


def is_possible(condition: Condition, known: Condition = True) -> bool:
    """Whether some runner makes it true. True when that takes too many cases to tell."""
    pending = [(assuming(condition, known), known)]
    for _ in range(MAX_CASES):
        if not pending:
            return False
        condition, known = pending.pop()
        if isinstance(condition, Joined):
            pending += [(assuming(condition, case), case) for case in _cases(condition, known)]
        elif both(condition, known) is not False:
            return True
    return True


def _cases(formula: Formula, known: Condition) -> list[Condition]:
    """What is known, split by the answer to the formula's first question."""
    leaf = next(leaves(formula))
    return [case for case in (both(known, leaf), both(known, _opposite(leaf))) if case is not False]


@lru_cache(maxsize=1024)
def shortest(formula: Formula) -> Formula:
    """The same condition as a short list of ways to meet it, if merging branches has left it long-winded."""
    if (
        not isinstance(formula, Joined)
        or formula.size <= len(formula.questions)
        or len(formula.questions) > _MAX_QUESTIONS_TO_SHORTEN
    ):
        return formula
    ways: list[Condition] = []
    for count, way in enumerate(_ways(formula, True)):
        if count == MAX_LEAVES:
            return formula
        if not is_possible(both(way, opposite(either(*ways)))):
            continue
        parts = list(conjuncts(way))
        for part in parts.copy():
            if not is_possible(formula.opposite, both(*(other for other in parts if other != part))):
                parts.remove(part)
        ways.append(both(*parts))
    found = either(*ways)
    return formula if isinstance(found, bool) or (isinstance(found, Joined) and found.size >= formula.size) else found


def _ways(condition: Condition, known: Condition) -> Iterator[Condition]:
    if known is False or condition is False:
        return
    if condition is True:
        yield known
        return
    for case in _cases(condition, known):
        yield from _ways(assuming(condition, case), case)


def _opposite(formula: Formula) -> Formula:
    if isinstance(formula, Among):
        return Among(formula.name, formula.others, formula.chosen)
    if isinstance(formula, Atom):
        return Atom(formula.requirement, not formula.holds)
    if isinstance(formula, Unread):
        return Unread(formula.key, not formula.holds, formula.usual)
    return formula.opposite


def _question(leaf: Leaf) -> object:
    """The same for two leaves that ask about one thing."""
    return leaf.name if isinstance(leaf, Among) else leaf.requirement if isinstance(leaf, Atom) else (leaf.key,)


def _settled(formula: Formula, facts: Mapping[object, Leaf]) -> Condition:
    if isinstance(formula, Joined):
        return (
            formula
            if facts.keys().isdisjoint(formula.questions)
            else rewritten(formula, lambda leaf: _settled(leaf, facts))
        )
    fact = facts.get(_question(formula))
    if isinstance(formula, Among) and isinstance(fact, Among):
        return not fact.chosen & formula.others or (bool(fact.chosen & formula.chosen) and formula)
    return formula if fact is None else fact == formula


def _join(needs_all: bool, conditions: Iterable[Condition]) -> Condition:
    formulas = []
    for condition in conditions:
        if not isinstance(condition, bool):
            formulas.append(condition)
        elif condition != needs_all:
            return condition
    if len(formulas) < 2:
        return formulas[0] if formulas else needs_all
    return _conjunction(formulas) if needs_all else opposite(_conjunction(map(_opposite, formulas)))


def _conjunction(formulas: Iterable[Formula]) -> Condition:
    facts: dict[object, Leaf] = {}
    merged: dict[object, Formula] = {}
    for part in (part for formula in formulas for part in conjuncts(formula)):
        if isinstance(part, Joined):
            merged[part] = part
            continue
        earlier = facts.get(question := _question(part), part)
        if isinstance(part, Among) and isinstance(earlier, Among) and part.chosen & earlier.chosen:
            part = Among(part.name, part.chosen & earlier.chosen, part.others | earlier.others)
        elif earlier != part:
            return False
        merged[question] = facts[question] = part
    parts = tuple(merged.values())
    if len(parts) == 1:
        return parts[0]
    size = sum(part.size if isinstance(part, Joined) else 1 for part in parts)
    if size > MAX_LEAVES:
        return Unread()
    simpler = tuple(_settled(part, facts) if facts and isinstance(part, Joined) else part for part in parts)
    return Joined(True, parts, size) if simpler == parts else both(*simpler)
