"""One way through the collection hooks, with stand-ins for pytest's items, marks and config."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from coverage_plan.ci.checkout import is_within
from coverage_plan.ci.hooks.excerpts import ADD_OPTIONS, ON_ALL_ITEMS, ON_EACH_ITEM, Excerpt
from coverage_plan.ci.model import TestCommand
from coverage_plan.ci.scripts.library.arguments import Parser, declare
from coverage_plan.ci.scripts.objects import Objects
from coverage_plan.ci.scripts.values import UNKNOWN, Function, GivenUp, Instance, Outside, is_unknown, leaves, yields
from coverage_plan.ci.values import has_gap
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.results import TestId

_FROM_THE_NAME = {"name", "originalname", "nodeid", "location"}
_OF_A_LEGACY_PATH: dict[str, Callable[[PurePosixPath], str]] = {
    "strpath": str,
    "basename": lambda path: path.name,
    "purebasename": lambda path: path.stem,
    "dirname": lambda path: str(path.parent),
}


@dataclass(frozen=True)
class Case:
    """One form that a test may take when it is collected."""

    test: str
    marks: frozenset[str]
    parameters: str | None  # what stands between its brackets


@dataclass(frozen=True)
class Start:
    """What the hooks may know of a run of pytest."""

    conftests: tuple[Excerpt, ...]  # in the order that pytest calls them
    command: TestCommand
    rootdir: str


@dataclass(eq=False)
class Item:
    case: Case
    marks: dict[str, Any] = field(default_factory=dict)
    is_open: bool = False  # it may have marks that could not be named
    is_kept: bool = True


class _Open(dict[str, Any]):
    """The attributes of one of pytest's objects. Any other is unknown, unless it is listed as `absent`."""

    def __init__(self, known: dict[str, Any], read: set[str] | None = None, absent: Sequence[str] = ()) -> None:
        super().__init__(known)
        self._read, self._absent = set() if read is None else read, absent

    def __contains__(self, name: object) -> bool:
        return name not in self._absent

    def __getitem__(self, name: str) -> Any:
        self._read.add(name)
        return self.get(name, Outside(f".{name}", is_own=True))


class Session(Objects):
    _items: dict[int, Item]  # by the id of the stand-in
    _read: set[str]

    @property
    def read_names(self) -> bool:
        """Whether tests that differ only in name may have fared differently."""
        return not _FROM_THE_NAME.isdisjoint(self._read)

    def collect(self, start: Start, cases: Sequence[Case]) -> list[Item]:
        self.modules, self.uncalled, self._items, self._read = {}, set(), {}, set()
        self.environment[UNKNOWN] = UNKNOWN  # the job's variables are not kept with its command
        config = self._config(start)
        every = [self._stand_in(Item(case), start.rootdir, config) for case in cases]
        given: dict[str, Any] = {"config": config, "items": list(every)}
        given["session"] = Instance(_Open(given))
        modules = {each.path: self._module_of(each.path, each.hooks) for each in start.conftests if each.hooks}
        for path, module in modules.items():
            for each, case in zip(every, cases, strict=True):
                if is_within(case.test, posixpath.dirname(path)):
                    self._call_hook(module, ON_EACH_ITEM, {"item": each})
        for module in modules.values():
            self._call_hook(module, ON_ALL_ITEMS, given)
        if (kept := set(map(id, given["items"]))) <= self._items.keys():  # else some of them are not known
            for key, item in self._items.items():
                item.is_kept = key in kept
        return list(self._items.values())

    def _module_of(self, path: str, text: str) -> Instance:
        self.modules.pop(path, None)  # it may have been loaded for its options
        return self.load(path, "conftest", text)

    def _call_hook(self, module: Instance, name: str, given: dict[str, Any]) -> None:
        if (hook := module.attributes.get(name)) is None:
            return
        if not isinstance(hook, Function) or yields(hook.node):
            raise GivenUp("a hook that is not read, or that wraps the others")
        self.call(hook, [], {each.arg: given.get(each.arg, UNKNOWN) for each in hook.node.args.args})

    def attribute(self, subject: Any, name: str) -> Any:
        if isinstance(subject, Outside) and subject.path == "pytest.mark":
            return _mark(name)
        if isinstance(subject, PurePosixPath) and name in _OF_A_LEGACY_PATH:
            return _OF_A_LEGACY_PATH[name](subject)
        return super().attribute(subject, name)

    def call(self, callee: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(callee, Outside) and callee.path.endswith(
            (".add_marker", "markers.append", "matches.add")
        ):  # of a class, or of an unknown item
            raise GivenUp("a mark for something else than an item")
        if is_unknown(callee) and not isinstance(callee, Outside):
            self.hand_over([arguments, keywords])
        return super().call(callee, arguments, keywords)

    def hand_over(self, arguments: Any, to_start: bool = False) -> None:
        """Code that is not read may mark the items that it is given."""
        for each in leaves(arguments):
            if item := self._items.get(id(each)):
                item.is_open = True

    def _stand_in(self, item: Item, rootdir: str, config: Instance) -> Instance:
        self.spend(5)
        test, parameters = TestId.parse(item.case.test), item.case.parameters
        name = test.function + ("" if parameters is None else f"[{parameters}]")
        file, path = posixpath.relpath(f"/{test.file}", f"/{rootdir}"), PurePosixPath(in_workspace(test.file))
        item.marks = {each: _mark(each) for each in sorted(item.case.marks)}
        keywords: dict[str, Any] = dict.fromkeys([*file.split("/"), *test.classes, name, parameters or ""], True)
        keywords |= item.marks

        def add_marker(marker: Any, append: Any = True) -> None:
            added = marker.attributes.get("name") if isinstance(marker, Instance) else marker
            if isinstance(added, str) and not has_gap(added):
                keywords[added] = item.marks[added] = _mark(added)
            else:
                item.is_open, keywords[UNKNOWN] = True, UNKNOWN

        def iter_markers(name: Any = None) -> list[Any]:
            found = [mark for each, mark in item.marks.items() if name in (None, each)]
            return found + [UNKNOWN] * (item.is_open or has_gap(name or ""))

        known = {
            "name": name,
            "originalname": test.function,
            "nodeid": "::".join((file, *test.classes, name)),
            "location": (file, UNKNOWN, ".".join((*test.classes, name))),
            "path": path,
            "fspath": path,
            "config": config,
            "keywords": keywords,
            "add_marker": add_marker,
            "iter_markers": iter_markers,
            "get_closest_marker": lambda name, default=None: next(iter(iter_markers(name)), default),
        }
        made = Instance(_Open(known, self._read, absent=["callspec"] * (parameters is None)))
        self._items[id(made)] = item
        return made

    def _config(self, start: Start) -> Instance:
        values, names = self._options(start)
        root = PurePosixPath(in_workspace(start.rootdir))
        known = {
            **dict.fromkeys(
                ("getoption", "getvalue"), lambda name, *_, **__: values.get(names.get(name, name), UNKNOWN)
            ),
            **dict.fromkeys(("rootdir", "rootpath"), root),
            "option": Instance(_Open(values)),
            "hook": Instance(_Open({"pytest_deselected": lambda items: None})),
        }
        return Instance(_Open(known))

    def _options(self, start: Start) -> tuple[dict[Any, Any], dict[Any, str]]:
        """The values that are known, and the name that each flag's value has."""
        parser, command = Parser("pytest", add_help=False, allow_abbrev=False), start.command
        names, declared = {"-m": "markexpr", "-k": "keyword"}, dict[str, Any]()

        def add(*flags: Any, **settings: Any) -> None:
            if action := declare(self, parser, *flags, **settings):
                names.update(dict.fromkeys(action.option_strings, action.dest))

        face: Instance = Instance(_Open({"addoption": add, "getgroup": lambda *_, **__: face}))
        if any(asks in each.hooks for each in start.conftests for asks in ("option", "getvalue")):
            for each in (each for each in start.conftests if each.options):
                self._call_hook(self._module_of(each.path, each.options), ADD_OPTIONS, {"parser": face})
            found, left = parser.parse_known_args(command.options)
            declared = {} if any(map(is_unknown, left)) else vars(found)  # an unknown word may hold any option
        # An empty filter stands for one that is not known.
        filters = {"markexpr": command.markers, "keyword": command.keywords}
        declared |= {name: text or "" for name, text in filters.items() if text != ""}
        overruled = {name for each in start.conftests for name in each.options_overruled}
        return {name: value for name, value in declared.items() if name not in overruled}, names


def _mark(name: str) -> Instance:
    made: Instance = Instance(_Open({"name": name, "markname": name, "__call__": lambda *_, **__: made}))
    return made
