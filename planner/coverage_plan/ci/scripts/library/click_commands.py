"""A single command of click. Its options are read as argparse would read their like."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from coverage_plan.ci.scripts.library.arguments import Parser, parsed
from coverage_plan.ci.scripts.library.processes import exit_with
from coverage_plan.ci.scripts.values import Function, GivenUp, Outside, first_gap
from coverage_plan.ci.scripts.way import Way

_UNDERSTOOD = {"default", "type", "is_flag", "multiple", "required", "help", "show_default", "metavar", "hidden"}


def _declare(way: Way, parser: Parser, names: list[str], nargs: Any = 1, **settings: Any) -> None:
    flags = [name for name in names if name.startswith("-")]
    if first_gap(names) or not _UNDERSTOOD.issuperset(settings) or nargs not in ((1,) if flags else (1, -1)):
        raise GivenUp("an option that is not understood")
    on, off = [flag.partition("/")[0].strip() for flag in flags], [flag.partition("/")[2].strip() for flag in flags]
    name = next((each for each in names if each not in flags), None) or max(on, key=len).lstrip("-")
    name, default = name.replace("-", "_").lower(), settings.get("default")
    if settings.get("is_flag") or any(off):
        parser.add_argument(*on, dest=name, action="store_const", const=any(off) or not default, default=bool(default))
        for flag in filter(None, off):
            parser.add_argument(flag, dest=name, action="store_false", default=bool(default))
        return
    kind = settings.get("type", Outside("int" if isinstance(default, int) else "str"))
    is_many = nargs == -1 or settings.get("multiple")
    if isinstance(default, Function) or (is_many and default):
        raise GivenUp("a default that is not understood")
    common: dict[str, Any] = {"type": lambda text: way.call(kind, [text], {}), "default": [] if is_many else default}
    if flags:
        parser.add_argument(*on, dest=name, action="append" if is_many else "store", **common)
    else:
        parser.add_argument(name, nargs="*" if is_many else "?", **common)


def _option(way: Way, *names: Any, **settings: Any) -> Callable[[Function], Function]:
    return lambda function: replace(function, options=((list(names), settings), *function.options))


def _run(way: Way, function: Function) -> None:
    parser = Parser("script", add_help=False)
    for names, settings in function.options:
        _declare(way, parser, names, **settings)
    way.call(function, [], parsed(way, parser, False).attributes)
    exit_with(way)


def _command(way: Way, *_: Any, **__: Any) -> Callable[[Function], Any]:
    way.may_start_more = True  # an entry point may call it, even if the script does not
    return lambda function: partial(_run, way, function)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "click.command": _command,
    "click.option click.argument": _option,
    "click.Choice": lambda way, choices: Outside("str"),
    "click.Path": lambda way, path_type=None, **_: path_type or Outside("str"),
    "click.IntRange": lambda way, *_, **__: Outside("int"),
}
