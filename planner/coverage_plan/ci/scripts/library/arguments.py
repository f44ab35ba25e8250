"""A script's command line. argparse itself reads it, from declarations that are stripped of all code."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from coverage_plan.ci.scripts.values import GivenUp, Instance, Outside, Raised, first_gap, items_of, text_of
from coverage_plan.ci.scripts.way import Way

_KEPT = ("action", "nargs", "const", "default", "dest")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise GivenUp(message)


def declare(way: Way, target: Any, *flags: Any, **settings: Any) -> Any:
    kept = {name: value for name, value in settings.items() if name in _KEPT}
    action = kept.get("action", "store")
    if isinstance(action, Outside) and action.path == "argparse.BooleanOptionalAction":
        kept["action"] = argparse.BooleanOptionalAction
    elif type(action) is not str or first_gap([*flags, kept.get("nargs")]):
        raise GivenUp("an option with an action of its own")
    if isinstance(kept.get("nargs"), int):
        kept["nargs"] = min(kept["nargs"], 100)
    if "type" in settings:
        kept["type"] = lambda text: way.call(settings["type"], [text], {})
    try:
        return None if action in ("help", "version") else target.add_argument(*flags, **kept)
    except argparse.ArgumentError as error:
        raise GivenUp(str(error)) from None


def _add_argument(way: Way, parser: Parser, *flags: Any, **settings: Any) -> Instance:
    declare(way, parser, *flags, **settings)
    return Instance()


def parsed(way: Way, parser: Parser, takes_more: bool, args: Any = None) -> Any:
    words = [text_of(word) for word in (way.argv[1:] if args is None else items_of(args))]
    way.spend(len(words) ** 2 // 100)
    found, left = parser.parse_known_args(words)
    if left and (not takes_more or first_gap(left)):  # an unknown word may hold any option
        raise GivenUp("its arguments are not those that it declares")
    return (Instance(vars(found)), left) if takes_more else Instance(vars(found))


def _fail(*_: Any, **__: Any) -> NoReturn:
    raise Raised(["SystemExit"])


def _face(way: Way, parser: Parser) -> Instance:
    """What the script sees of a parser."""

    def commands(dest: Any = argparse.SUPPRESS, **_: Any) -> Instance:
        added = parser.add_subparsers(dest=dest)
        return Instance({"add_parser": partial(command, added)})

    def command(added: Any, name: Any, aliases: Any = (), parents: Any = (), **_: Any) -> Instance:
        return _face(way, added.add_parser(name, aliases=aliases, parents=_real(parents), add_help=False))

    made = Instance(identity=parser)
    made.attributes |= {
        "add_argument": partial(_add_argument, way, parser),
        "add_subparsers": commands,
        **dict.fromkeys(("add_argument_group", "add_mutually_exclusive_group"), lambda *_, **__: made),
        "set_defaults": parser.set_defaults,
        "parse_args": partial(parsed, way, parser, False),
        "parse_known_args": partial(parsed, way, parser, True),
        "error": _fail,
    }
    return made


def _real(parents: Any) -> list[Parser]:
    return [each.identity for each in parents]


def _parser(way: Way, *_: Any, parents: Any = (), **settings: Any) -> Instance:
    if "fromfile_prefix_chars" in settings:
        raise GivenUp("it takes arguments from a file")
    return _face(way, Parser("script", parents=_real(parents), add_help=False))


FUNCTIONS: dict[str, Callable[..., Any]] = {"argparse.ArgumentParser": _parser}
CONSTANTS: dict[str, Callable[[Way], Any]] = {
    "argparse.REMAINDER": lambda way: argparse.REMAINDER,
    "argparse.SUPPRESS": lambda way: argparse.SUPPRESS,
}
