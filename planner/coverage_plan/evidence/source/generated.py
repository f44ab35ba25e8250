"""The arguments of a test method whose name a generator made: absl's, `parameterized.expand` and PyTorch's."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from coverage_plan.evidence.source.definitions import Target
from coverage_plan.evidence.source.symbolic.dtypes import dtype_of
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.operators import Plain, items_of, sequence
from coverage_plan.evidence.source.symbolic.values import (
    Call,
    Entries,
    Function,
    Items,
    SourceValue,
    Symbol,
)
from coverage_plan.evidence.source.syntax import defaults_of

Arguments = dict[str, SourceValue]
Reader = Callable[[Call, Sequence[str], str], Arguments]


@dataclass(frozen=True, slots=True)
class _Generator:
    read: Reader
    call: Call


class GeneratedTests:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._generators: dict[Function, list[_Generator]] = {}

    def arguments(self, target: Target) -> Arguments:
        """Those that the end of the test's name shows. The others are left out."""
        function, found = target.function, Arguments()
        if function is None or not target.name_ending:
            return found
        if function not in self._generators:
            self._generators[function] = list(self._read(function))
        declared = function.node.args
        names = [arg.arg for arg in declared.posonlyargs + declared.args][1 if function.owner else 0 :]
        for generator in self._generators[function]:
            given = generator.read(generator.call, names, target.name_ending)
            found |= given
            if given and generator.read is not _by_label:  # it gave all that there are, so the rest have their defaults
                with self._interpreter.new_run():
                    defaults = defaults_of(function.node).items()
                    found = {name: self._interpreter.evaluate(node, function.scope) for name, node in defaults} | found
        return found

    def _read(self, function: Function) -> Iterator[_Generator]:
        interpreter = self._interpreter
        frame = interpreter.written_in(function)
        found = []
        for node in getattr(function.node, "decorator_list", ()):
            with interpreter.new_run():
                callee = interpreter.evaluate(node.func, frame) if isinstance(node, ast.Call) else None
                name = ".".join(callee.path.split(".")[-2:]) if isinstance(callee, Symbol) else ""
                if name in _READERS and (call := interpreter.arguments(node, frame)).whole:
                    found.append(_Generator(_READERS[name], call))
        yield from found


def _cases(call: Call) -> SourceValue:
    """absl takes the cases as arguments, or as one list."""
    return call.args[0] if len(call.args) == 1 and not isinstance(call.args[0], tuple | Entries) else call.args


def _spread(case: SourceValue, names: Sequence[str]) -> Arguments:
    if isinstance(case, Entries):
        return {str(key): value for key, value in case.entries.items()} if case.whole else {}
    is_one = not isinstance(case, tuple | Items) and (len(names) == 1 or isinstance(case, Plain))
    return dict(zip(names, [case] if is_one else sequence(case) or (), strict=False))


def _by_number(call: Call, names: Sequence[str], ending: str) -> Arguments:
    cases, number = sequence(_cases(call)) or (), re.fullmatch(r"(\d{1,9})|_(\d{1,9})(?:_.*)?", ending)
    place = int(number[1] or number[2]) if number else len(cases)
    return _spread(cases[place], names) if place < len(cases) and not call.keywords.get("name_func") else {}


def _by_name(call: Call, names: Sequence[str], ending: str) -> Arguments:
    for _, case in items_of(_cases(call)).entries:
        label, *rest = (case.entries.get("testcase_name"),) if isinstance(case, Entries) else sequence(case) or [None]
        if isinstance(label, str) and ending in (label, f"_{label}"):
            return _spread(case if isinstance(case, Entries) else tuple(rest), names)
    return {}


def _in_product(call: Call, names: Sequence[str], ending: str) -> Arguments:
    columns = [sequence(column) for column in (*call.args, *call.keywords.values())]
    if not ending.isdecimal() or not all(columns):
        return {}
    found, place = Arguments(), int(ending)
    for name, column in reversed(list(zip([*[""] * len(call.args), *call.keywords], columns, strict=True))):
        assert column
        place, within = divmod(place, len(column))
        found |= {name: column[within]} if name else _spread(column[within], ())
    return {} if place else found


def _by_label(call: Call, _: Sequence[str], ending: str) -> Arguments:
    """PyTorch adds `_name_value` for each parameter, or `_float16` for a type."""
    declared = call.argument(0, "arg_str")
    if not isinstance(declared, str) or call.argument(2, "name_fn"):
        return {}
    names = [name.strip() for name in declared.split(",") if name.strip()]
    fitting: dict[str, Arguments] = {}
    for place, case in enumerate(sequence(call.argument(1, "arg_values")) or ()):
        values = dict(zip(names, [case] if len(names) == 1 else sequence(case) or (), strict=False))
        label = "_".join(_label(name, value, place) for name, value in values.items())
        if f"_{label}_" in f"{ending}_" or f"_{label.replace('.', '_')}_" in f"{ending}_":
            fitting[label] = values
    longest = max(fitting, key=len, default="")
    return fitting[longest] if fitting and all(longest.startswith(label) for label in fitting) else {}


def _label(name: str, value: SourceValue, place: int) -> str:
    if dtype := dtype_of(value):
        return dtype[0].rpartition(".")[2]
    return f"{name}_{value!s}" if isinstance(value, Plain) else f"{name}{place}"


_READERS: dict[str, Reader] = {
    "parameterized.parameters": _by_number,
    "parameterized.expand": _by_number,
    "parameterized.named_parameters": _by_name,
    "parameterized.product": _in_product,
    "common_utils.parametrize": _by_label,
}
