"""A safety net under the reading of marks: those that a test file may get in ways that are not followed."""

import ast
import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from coverage_plan.ci.checkout import Checkout, looks_like_test_file, parents
from coverage_plan.ci.hooks.excerpts import needed_for
from coverage_plan.ci.tools.python_source import parse_python
from coverage_plan.ci.workspace import Workspace, in_workspace

_SPELT = re.compile(r"\bmark\.(\w+)")
_MADE_FROM_TEXT = re.compile(r"getattr\((?:\w+\.)?mark\b|add_marker|extra_keyword")
_QUOTED = re.compile(r"""["']([\w-]+)["']""")
_IN_A_PLUGIN = re.compile(r"add_marker|def pytest_generate_tests")
_MAKE_TESTS = {"pytest_generate_tests", "pytest_pycollect_makeitem", "pytest_configure"}
_MOST_DEPTH = 2


class HiddenMarks:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._workspace = checkout, Workspace(checkout)
        self._behind = cache(self._behind_names)

    @cached_property
    def of_plugins(self) -> frozenset[str]:
        """Any module of the project may be loaded as a plugin, or be called by a hook."""
        paths = (path for path in self._checkout.named(r"(?!conftest\.).*\.py") if not looks_like_test_file(path))
        texts = (text for path in paths if _IN_A_PLUGIN.search(text := self._checkout.read(path) or ""))
        return frozenset(name for text in texts for name in _marks_in(text))

    def around(self, file: str) -> set[str]:
        """The marks that are named in it, in what it takes from the project's modules, or by hooks that make tests."""
        text = self._checkout.read(file) or ""
        found = _marks_in(re.sub(r"(?m)^\s*(?:#|@pytest\.mark\.\w+).*", "", text))
        if tree := parse_python(text):
            found.update(self._imported(file, tree, 0))
        for conftest in {posixpath.join(folder, "conftest.py") for folder in parents(file)} & self._checkout.files:
            found |= self._behind(conftest, frozenset(_MAKE_TESTS), _MOST_DEPTH)
        return found

    def _imported(self, path: str, tree: ast.Module, depth: int) -> Iterator[str]:
        nodes = list(ast.walk(tree))
        attributes = frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute))
        for node in (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)):
            base, level = getattr(node, "module", None), getattr(node, "level", 0)
            for alias in node.names:
                if module := self._module(path, ".".join(filter(None, (base, alias.name))), level):
                    yield from self._behind(module, attributes, depth + 1)
                elif base and (module := self._module(path, base, level)):
                    name = "pytestmark" if alias.name == "*" else alias.name
                    yield from self._behind(module, frozenset([name]), depth + 1)

    def _module(self, path: str, name: str, level: int) -> str | None:
        folder = [*parents(path), *[""] * level][max(level - 1, 0)]
        found = (each if each.endswith(".py") else f"{each}/__init__.py" for each in self._find(folder, name))
        return next((each for each in found if each in self._checkout.files), None)

    def _find(self, folder: str, name: str) -> list[str]:
        return [] if name.endswith("*") else self._workspace.find_module(in_workspace(folder), name)

    def _behind_names(self, path: str, names: frozenset[str], depth: int) -> frozenset[str]:
        """The marks in the part of a module that these names rest on."""
        text = self._checkout.read(path) or ""
        is_worth_parsing = "mark" in text or (depth < _MOST_DEPTH and path.endswith("__init__.py"))
        if not is_worth_parsing or (tree := parse_python(text)) is None:
            return frozenset()
        if "globals()[" in text or "\ndef __getattr__" in text:
            return frozenset(_marks_in(text))
        part = ast.Module(needed_for(set(names), tree.body), [])
        return frozenset(_marks_in(ast.unparse(part))).union(
            self._imported(path, part, depth) if depth < _MOST_DEPTH else ()
        )


def _marks_in(text: str) -> set[str]:
    return {*_SPELT.findall(text), *(_QUOTED.findall(text) if _MADE_FROM_TEXT.search(text) else ())}
