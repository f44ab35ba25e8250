"""One test function, and the guards of each of its cases."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, partial

from coverage_plan.evidence.guard import Guard
from coverage_plan.evidence.source.definitions import Target
from coverage_plan.evidence.source.fixtures import Fixtures, argument_names, in_setup_order
from coverage_plan.evidence.source.generated import GeneratedTests
from coverage_plan.evidence.source.guards import ReasonReader, guards_from
from coverage_plan.evidence.source.hooks import HooksByFolder
from coverage_plan.evidence.source.ignoring import IgnoredFiles
from coverage_plan.evidence.source.mark_names import MarkNames, added_by_hooks
from coverage_plan.evidence.source.marks import Decorations, Marks
from coverage_plan.evidence.source.parameter_ids import match_rows
from coverage_plan.evidence.source.parameters import Axis, ParameterSet, Parametrization
from coverage_plan.evidence.source.switches import runs_ranks_on_cpus
from coverage_plan.evidence.source.symbolic.interpreter import Interpreter
from coverage_plan.evidence.source.symbolic.skipping import written
from coverage_plan.evidence.source.symbolic.values import Lazy, SourceValue, Stop, Symbol, named
from coverage_plan.evidence.source.syntax import defaults_of
from coverage_plan.evidence.source.walkthrough import Surroundings, Walkthrough
from gpu_probe.language.algebra import Unread, both, either, opposite

_DEVICE = re.compile(r"(?:^|[-_ ])(cpu|cuda|mps|xpu|hpu|xla|meta)(?::\d)?(?=$|[-_ ])")
_DTYPE = re.compile(r"(?:^|[-_ .])((?:b?float|u?int|complex)\d+|bool)(?=$|[- ])")
_EMPTY = re.compile(r"(?:^|-)NOTSET(?:$|-)")
_MAX_CANDIDATES = 8

Guards = tuple[Guard, ...]
Matched = list[list[ParameterSet] | None]  # for each axis, the rows that an id may mean


class Cases:
    """Parameters are worked out only for a guard that reads them, or when one of them may carry a mark."""

    def __init__(
        self,
        interpreter: Interpreter,
        decorations: Decorations,
        fixtures: Fixtures,
        hooks: HooksByFolder,
        ignored: IgnoredFiles,
        generated: GeneratedTests,
        target: Target,
    ) -> None:
        self._interpreter = interpreter
        self._generated = cache(partial(generated.arguments, target))
        self._uncollected = ignored.stops(target.module.file)
        own, around = decorations.of(target)
        marks = [mark for _, mark in own.marks + around.marks]
        declared = [Parametrization.of_mark(mark, interpreter) for mark in marks if mark.name == "parametrize"]
        visible = fixtures.visible(target)
        used = [
            name for mark in marks if mark.name == "usefixtures" for name in mark.call.args if isinstance(name, str)
        ]
        wanted = [*used, *(argument_names(target.function) if target.function else ())]
        direct = [name for each in declared for name in each.names if name not in each.indirect]
        setup = in_setup_order(visible, wanted, direct)
        taken = {name for each in declared for name in each.names}
        self._parametrizations = [each.params for each in setup if each.params and each.name not in taken] + declared
        indirect = frozenset(name for each in self._parametrizations for name in each.indirect)
        conftests = fixtures.conftests(target.module)
        self._test = Surroundings(
            target, own, around, conftests, hooks.of(conftests), visible, setup, indirect, _copied_for(target)
        )
        asked = {*wanted, *(name for each in setup for name in argument_names(each.function))}
        self._unbound = sorted(name for name in asked - taken if name not in visible.by_name)
        # Most cases of a test differ only in parameters that no guard reads, so they share one answer.
        self._answers: dict[tuple[str, ...], dict[tuple[object, ...], Guards]] = {}

    def count(self) -> int:
        """How many cases it has, taking a list that is not known as one."""
        return math.prod(max(len(axis.rows), 1) if axis.whole else 1 for axis in self._axes)

    def are_all(self, texts: Collection[str]) -> bool | None:
        """Whether the cases with these texts between their brackets are all that it has. None if that is not known."""
        if not self._axes or not all(axis.whole and all(row.there is True for row in axis.rows) for axis in self._axes):
            return None
        if len(texts) < self.count():
            return False
        matches = [match_rows(self._axes, text, True) for text in texts]
        cases = {tuple(rows[0] for rows in match if rows and len(rows) == 1) for match in matches}
        is_exact = len(texts) == len(cases) == self.count() and all(len(case) == len(self._axes) for case in cases)
        return is_exact or None

    def mark_names(self, with_hooks: bool) -> MarkNames:
        test = self._test
        own = [(on, mark.name) for on, mark in test.own.marks + test.around.marks if not mark.is_unittest]
        on_rows = [mark.name for each in self._parametrizations for row in each.marked_rows for _, mark in row.marks]
        found = MarkNames(frozenset(name for on, name in own if on is True))
        found |= MarkNames(possible=frozenset([*(name for _, name in own), *on_rows]))
        for conftest in (each for each in test.conftests if with_hooks or each.file[-1] != "conftest"):
            found |= added_by_hooks(self._interpreter.files.text(conftest.file))
        return found

    def guards(self, text: str | None, whole: bool, read: ReasonReader) -> Guards:
        """For the case whose id has this text between its brackets."""
        matched = cache(partial(self._matched, text, whole))
        implied = dict(self._implied(text or ""))

        def row_of(name: str) -> ParameterSet | None:
            rows = matched()[self._axis_of[name]]
            return rows[0] if rows and len(rows) == 1 else None

        def value_of(name: str) -> SourceValue:
            return row.values[name] if (row := row_of(name)) else Symbol(name)

        def key_of(names: Sequence[str]) -> tuple[object, ...]:
            return (read, marked, *(row_of(name) if name in self._axis_of else implied.get(name) for name in names))

        has_marks = any(each.marked_rows for each in self._parametrizations)
        marked = tuple(self._marked_rows(matched())) if has_marks else ()
        empty = guards_from(self._empty_axes(), read) if text and _EMPTY.search(text) else ()
        for names, answers in self._answers.items():
            if (found := answers.get(key_of(names))) is not None:
                return empty + found
        values = {name: Lazy(partial(value_of, name)) for name in self._axis_of} | implied
        if (function := self._test.target.function) and self._test.target.name_ending:
            declared = [*argument_names(function), *defaults_of(function.node)]
            values |= {
                name: Lazy(partial(self._generated_value, name, values.get(name)))
                for name in declared
                if name not in self._test.visible.by_name and name not in self._axis_of
            }
        stops, asked = Walkthrough(self._interpreter, self._test, values, _marks_of(marked)).stops()
        names = tuple(sorted(asked))
        on_cpus = runs_ranks_on_cpus(self._interpreter.files.text(self._test.target.module.file))
        found = guards_from([*self._uncollected, *stops], read, on_cpus)
        self._answers.setdefault(names, {})[key_of(names)] = found
        return empty + found

    @cached_property
    def _axes(self) -> list[Axis]:
        return [each.axis for each in self._parametrizations]

    @cached_property
    def _axis_of(self) -> dict[str, int]:
        return {name: place for place, each in enumerate(self._parametrizations) for name in each.names}

    def _generated_value(self, name: str, implied: SourceValue) -> SourceValue:
        return self._generated().get(name, Symbol(name) if implied is None else implied)

    def _matched(self, text: str | None, whole: bool) -> Matched:
        return [None] * len(self._parametrizations) if text is None else match_rows(self._axes, text, whole)

    def _implied(self, text: str) -> Iterator[tuple[str, SourceValue]]:
        """The device and type that a generator or a hook passes in, going by the id."""
        words = f"{self._test.target.suffix.lower()} {text}"
        devices, dtypes = set(_DEVICE.findall(words)), set(_DTYPE.findall(words))
        for name in self._unbound:
            if name in ("device", "device_name", "device_type") and len(devices) == 1:
                yield name, min(devices)
            elif name == "dtype_name" and len(dtypes) == 1:
                yield name, min(dtypes)
            elif name == "dtype" and len(dtypes) == 1:
                yield name, named(f"torch.{min(dtypes)}", exists=True)

    def _marked_rows(self, matched: Matched) -> Iterator[tuple[ParameterSet, bool]]:
        """The rows with marks that the case may be, and whether it surely is."""
        for each, rows in zip(self._parametrizations, matched, strict=True):
            candidates = each.marked_rows if rows is None else [row for row in rows if row.marks]
            is_sure = bool(candidates) and (len(rows) == 1 if rows else each.axis.whole and len(each.axis.rows) == 1)
            yield from [(row, is_sure) for row in candidates[:_MAX_CANDIDATES]]

    def _empty_axes(self) -> Iterator[Stop]:
        for axis in self._axes:
            empty = opposite(either(*(row.there for row in axis.rows)))
            if axis.whole and empty is not False:
                where, text = axis.call.frame.where(axis.call.node), written(axis.call.node)
                yield Stop(empty, "got empty parameter set {}", where, text, saw_parameters=True)


def _copied_for(target: Target) -> str | None:
    found = _DEVICE.match(target.suffix.lower()) if target.classes and target.suffix[:1].isupper() else None
    return found[1] if found else None


def _marks_of(rows: tuple[tuple[ParameterSet, bool], ...]) -> Marks:
    return [(both(on, is_sure or Unread(row)), mark) for row, is_sure in rows for on, mark in row.marks]
