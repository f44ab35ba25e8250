"""Which place in pytest's summary each skip can belong to, going by nothing but order and counts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_MOST_WAYS = 48  # past this, order tells too little to be worth following
_MOST_STEPS = 200_000


class _Way(NamedTuple):
    """One way that the skips so far may have used up the places."""

    next_place: int
    left: tuple[tuple[int, int], ...]  # each place begun but not used up, and its count
    unseen: int  # how many more of the summary's skips may have no line above it, as a subtest's may not


def possible_places(skips: int, counts: Sequence[int], fits: Callable[[int, int], bool]) -> list[set[int]]:
    """The places open to each skip, for as many of the first skips as can be followed.

    The summary lists places in the order of their first skips. `fits(skip, place)` rules out pairs.
    """
    unseen = sum(counts) - skips
    ways = {_Way(0, (), unseen)} if 0 <= unseen <= _MOST_WAYS else set()
    steps: list[list[tuple[_Way, int, _Way]]] = []
    budget = _MOST_STEPS
    while len(steps) < skips and 0 < len(ways) <= _MOST_WAYS and budget > 0:
        skip = len(steps)
        steps.append(
            [(way, at, _taken(after, at)) for way in ways for at, after in _moves(way, counts) if fits(skip, at)]
        )
        budget -= sum(1 + len(way.left) + way.unseen for way in ways)
        ways = {after for _, _, after in steps[-1]}
    found = []
    for step in reversed(steps):
        found.append({place for _, place, after in step if after in ways})
        ways = {before for before, _, after in step if after in ways}
    return found[::-1]


def _moves(way: _Way, counts: Sequence[int]) -> Iterator[tuple[int, _Way]]:
    for place, _ in way.left:
        yield place, way
    place, left, unseen = way
    while place < len(counts) and unseen >= 0:
        yield place, _Way(place + 1, (*left, (place, counts[place])), unseen)
        if counts[place] > 1:
            left = (*left, (place, counts[place] - 1))
        place, unseen = place + 1, unseen - 1


def _taken(way: _Way, place: int) -> _Way:
    left = ((other, count - (other == place)) for other, count in way.left)
    return way._replace(left=tuple(pair for pair in left if pair[1]))
