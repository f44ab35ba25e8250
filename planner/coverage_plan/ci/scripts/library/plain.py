"""Python's built-in functions, and those of modules for containers and functions."""

import ast
import builtins
import copy
import itertools
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.scripts.operators import any_item
from coverage_plan.ci.scripts.values import (
    MOST_ITEMS,
    UNKNOWN,
    Class,
    Frozen,
    GivenUp,
    Instance,
    Manager,
    Outside,
    Raised,
    Stream,
    exception_names,
    first_gap,
    is_unknown,
    items_of,
    taken,
    text_of,
    truth_of,
)
from coverage_plan.ci.scripts.way import Environment, Way

FACTORY = "<factory>"  # of a dataclass's field

_TYPES: dict[str, Any] = {each.__name__: each for each in (str, int, float, bool, list, tuple, set, dict)}
_TYPES |= {"frozenset": Frozen, "Path": PurePosixPath, "Mapping": dict, "Sequence": (list, tuple, str), "bytes": bytes}


def exact(function: Callable[..., Any]) -> Callable[..., Any]:
    """One whose result is unknown as soon as any part of an argument is."""

    def called(way: Way, *given: Any, **keywords: Any) -> Any:
        return first_gap(way.contents([given, keywords])) or function(*given, **keywords)

    return called


def over_items(function: Callable[..., Any]) -> Callable[..., Any]:
    """One that takes a single iterable, and keeps the unknown items of that."""

    def called(way: Way, source: Any = (), *given: Any, **keywords: Any) -> Any:
        way.contents(items := items_of(source))
        made = function(items, *given, **keywords)
        return way.shuffled(made) if way.is_shuffled(source) and isinstance(made, list) else made

    return called


def limited(items: Any) -> list[Any]:
    found = list(itertools.islice(items, MOST_ITEMS + 1))
    if len(found) > MOST_ITEMS:
        raise GivenUp("a value is too large")
    return found


def in_order(way: Way, source: Any, key: Any = None, reverse: Any = False) -> list[Any]:
    items = items_of(source)
    keys = items if key is None else [way.call(key, [item], {}) for item in items]
    if first_gap(way.contents(keys)) or any(isinstance(each, Instance) for each in keys):
        return way.shuffled(items)
    return [items[at] for at in sorted(range(len(items)), key=keys.__getitem__, reverse=bool(reverse))]


def _extreme(reverse: bool, way: Way, *given: Any, key: Any = None, **default: Any) -> Any:
    items = items_of(given[0]) if len(given) == 1 else list(given)
    if not items:
        return default["default"]
    ordered = in_order(way, items, key, reverse)
    if key is None:
        return first_gap(way.contents(items)) or (UNKNOWN if way.is_shuffled(ordered) else ordered[0])
    # Any of them will do where tests are put into the lightest share, since some job runs each share.
    is_open = way.is_shuffled(ordered) and isinstance(ordered[0], str | PurePosixPath)
    return any_item(way, ordered) if is_open else ordered[0]


def _settled_by(truth: bool, way: Way, source: Any) -> Any:
    truths = set(map(truth_of, items_of(source)))
    return truth if truth in truths else UNKNOWN if None in truths else not truth


def _length(way: Way, value: Any) -> Any:
    items = [value] if isinstance(value, str) else items_of(value)
    way.spend(len(items) // 30)
    return (first_gap(items) or len(value)) if isinstance(value, str) else next(filter(is_unknown, items), len(items))


def mapping(way: Way, source: Any = (), **more: Any) -> Any:
    pairs = source.items() if isinstance(source, dict) else items_of(source)
    pairs = [(pair, pair) if is_unknown(pair) else pair for pair in pairs]
    way.contents([key for key, _ in pairs])
    return (Environment if isinstance(source, Environment) else dict)(pairs, **more)


def _zipped(way: Way, *sources: Any, strict: Any = False) -> Any:
    iterators = [id(each) for each in sources if isinstance(each, Stream)]
    if len(set(iterators)) < len(iterators):
        raise GivenUp("an iterator is taken in turns")
    lists = list(map(items_of, sources))
    longest = max(map(len, lists), default=0)
    way.spend(longest * len(lists) // 30)
    return Stream(
        zip(*(each * longest if len(each) == 1 and is_unknown(each[0]) else each for each in lists), strict=False)
    )


def _filtered(way: Way, test: Any, source: Any) -> Any:
    guesses = way.guesses
    truths = ((item, item if test is None else way.call(test, [item], {})) for item in items_of(source))
    kept = Stream(item for item, truth in truths if way.holds(truth, "kept"))
    return kept if guesses == way.guesses else way.shuffled(kept)


def mapped(way: Way, function: Any, *sources: Any, **_: Any) -> Any:
    return [way.call(function, row, {}) for row in _zipped(way, *sources)]


def _next(way: Way, source: Any, *default: Any) -> Any:
    if way.is_shuffled(source):
        return any_item(way, source)
    source = source.items if isinstance(source, Instance) else source
    return first_gap([source]) or next(taken(source) if isinstance(source, list) else source, *default)


def _is_instance(way: Way, value: Any, kinds: Any) -> Any:
    if is_unknown(value):
        return UNKNOWN
    answers: list[Any] = []
    for kind in kinds if isinstance(kinds, tuple) else (kinds,):
        module, _, name = getattr(kind, "path", "").rpartition(".")
        real = getattr(ast, name, None) if module == "ast" and name[:1] != "_" else _TYPES.get(name)
        if isinstance(kind, Class):
            answers.append(isinstance(value, Instance) and value.of is not None and kind in value.of.lineage())
        else:
            answers.append(isinstance(value, real) if isinstance(real, type | tuple) else UNKNOWN)
    return _settled_by(True, way, answers)


def _attribute(way: Way, subject: Any, name: Any, *default: Any) -> Any:
    found = first_gap([name]) or way.attribute(subject, name)
    is_missing = isinstance(found, Outside) and isinstance(subject, Instance | ast.AST) and not found.is_own
    return default[0] if is_missing and default else found


def _has_attribute(way: Way, subject: Any, name: Any) -> Any:
    found = _attribute(way, subject, name, _has_attribute)
    return UNKNOWN if isinstance(found, Outside) or is_unknown(subject) else found is not _has_attribute


def _set_attribute(way: Way, subject: Any, name: Any, value: Any) -> None:
    if isinstance(subject, Instance):
        subject.attributes[text_of(name)] = value
    else:
        way.hand_over(value)


def _replaced(way: Way, record: Any, **changes: Any) -> Any:
    if not isinstance(record, Instance):
        return UNKNOWN
    attributes = record.attributes | changes
    return Instance(attributes, record.of, identity=attributes if record.identity is record.attributes else None)


def _as_dict(way: Way, record: Any) -> Any:
    return record.attributes if isinstance(record, Instance) else UNKNOWN


def _field(way: Way, default: Any = UNKNOWN, default_factory: Any = None, **_: Any) -> Any:
    return Instance({FACTORY: default_factory}) if default_factory else default


def _copied(way: Way, value: Any) -> Any:
    if isinstance(value, Instance):
        return _replaced(way, value)
    return copy.copy(value) if isinstance(value, list | set | dict | deque) else value


def _deeply_copied(way: Way, value: Any) -> Any:
    way.spend()
    copies = {id(each): each for each in way.contents(value)}
    for key, each in copies.items():
        if isinstance(each, Instance) and not (each.of and each.of.members):
            copies[key] = _replaced(way, each, **_deeply_copied(way, each.attributes))
    return copy.deepcopy(value, copies)


def _suppressing(way: Way, *kinds: Any) -> Manager:
    def around(body: Callable[[Any], None]) -> None:
        try:
            with way.awaiting(exception_names(kinds)):
                body(None)
        except Raised as raised:
            if not raised.names & exception_names(kinds):
                raise

    return Manager(around)


def _bound(way: Way, function: Any, *given: Any, **keywords: Any) -> Any:
    return lambda *more, **others: way.call(function, [*given, *more], keywords | others)


def _number(kind: Callable[..., Any]) -> Callable[..., Any]:
    return exact(lambda value=0, *more: kind(value, *more) if len(text_of(value)) < 50 else UNKNOWN)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "list": over_items(list),
    "tqdm.tqdm": over_items(lambda items, **_: Instance(items=items)),
    "iter": lambda way, source, *end: [UNKNOWN] if end else Stream(items_of(source)),
    "tuple": over_items(tuple),
    "set": over_items(set),
    "frozenset": over_items(Frozen),
    "reversed": over_items(lambda items: Stream(items[::-1])),
    "enumerate": over_items(lambda items, start=0: Stream(enumerate(items, start))),
    "collections.Counter": over_items(Counter),
    "collections.deque": over_items(deque),
    "dict.fromkeys collections.OrderedDict.fromkeys": over_items(dict.fromkeys),
    "itertools.chain.from_iterable": over_items(lambda items: limited(x for each in items for x in items_of(each))),
    "itertools.chain": lambda way, *sources: limited(item for each in sources for item in items_of(each)),
    "itertools.product": lambda way, *sources: limited(itertools.product(*map(items_of, sources))),
    "dict collections.OrderedDict": mapping,
    "collections.defaultdict": lambda way, factory, *given: defaultdict(_bound(way, factory), *given),
    "sorted": in_order,
    "min": partial(_extreme, False),
    "max": partial(_extreme, True),
    "any": partial(_settled_by, True),
    "all": partial(_settled_by, False),
    "sum": exact(lambda items, start=0: sum(items_of(items), start) if isinstance(start, int | float) else UNKNOWN),
    "range": exact(lambda *bounds: limited(range(*bounds))),
    "len": _length,
    "zip": _zipped,
    "map": lambda *given: Stream(mapped(*given)),
    "filter": _filtered,
    "next": _next,
    "str os.fspath": lambda way, value="", *_: text_of(value),
    "bool": lambda way, value=False: UNKNOWN if (truth := truth_of(value)) is None else truth,
    **{name: _number(getattr(builtins, name)) for name in ("int", "float", "abs", "divmod")},
    "round": exact(lambda value, digits=None: round(value, digits and min(max(digits, -9), 9))),
    **{f"math.{name}": _number(getattr(math, name)) for name in ("ceil", "floor")},
    "isinstance": _is_instance,
    "getattr": _attribute,
    "hasattr": _has_attribute,
    "setattr object.__setattr__": _set_attribute,
    "vars": _as_dict,
    "dataclasses.asdict": lambda way, record: _deeply_copied(way, _as_dict(way, record)),
    "dataclasses.field": _field,
    "dataclasses.replace": _replaced,
    "types.SimpleNamespace argparse.Namespace": lambda way, **attributes: Instance(attributes),
    "enum.auto": lambda way: Outside("auto"),
    "typing.cast": lambda way, kind, value: value,
    "copy.copy": _copied,
    "copy.deepcopy": _deeply_copied,
    "contextlib.suppress": _suppressing,
    "functools.partial": _bound,
    "random.shuffle": Way.shuffled,
    "random.seed repr type": lambda way, *_: UNKNOWN,
}
