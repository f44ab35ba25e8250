"""A folder of Python source, asked about by test id."""

import ast
from dataclasses import dataclass
from pathlib import Path

from coverage_plan.needs.model import Guard
from coverage_plan.source.files import Parts, SourceFiles
from coverage_plan.source.ids import readings, split_parameters
from gpu_probe.inputs import InputError


@dataclass(frozen=True, slots=True)
class Location:
    path: Path
    qualname: tuple[str, ...]  # where it is defined, which may be a base class; empty for a module
    line: int
    first_line: int  # of its first decorator


class SourceTree:
    def __init__(self, root: str | Path) -> None:
        if not Path(root).is_dir():
            raise InputError("not a folder", root)
        self._files = SourceFiles(Path(root))
        self._trees: dict[Parts, ast.Module | None] = {}
        self.warnings = self._files.warnings

    def locate(self, test_id: str) -> Location | None:
        for module, names in readings(split_parameters(test_id)[0]):
            found = [place for parts in self._files.matching(module) if (place := self._inside(parts, names))]
            if len(found) == 1:
                return found[0]
        return None

    def guards(self, test_id: str) -> tuple[Guard, ...] | None:
        return () if self.locate(test_id) else None

    def size(self, test_id: str) -> int | None:
        return None

    def _inside(self, parts: Parts, names: tuple[str, ...]) -> Location | None:
        if parts not in self._trees:
            self._trees[parts] = self._files.parse(parts)
        tree = self._trees[parts]
        if tree is None:
            return None
        body, line, first_line = tree.body, 1, 1
        for name in names:
            definitions = [n for n in body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)]
            node = next((n for n in reversed(definitions) if n.name == name), None)
            if node is None:
                return None
            body, line = node.body, node.lineno
            first_line = min([line, *(decorator.lineno for decorator in node.decorator_list)])
        return Location(self._files.path(parts), names, line, first_line)
