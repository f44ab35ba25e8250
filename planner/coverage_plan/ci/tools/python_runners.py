"""The tests that one of the project's own programs may start, where its commands cannot all be worked out."""

import ast
import posixpath
import re
from collections.abc import Iterator, Sequence

from coverage_plan.ci.checkout import parents
from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools.mentions import tests_named
from coverage_plan.ci.tools.python_options import options_given
from coverage_plan.ci.tools.python_searches import SEARCHES
from coverage_plan.ci.tools.python_source import Program, last_name, nodes_in
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import has_gap
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.evidence.source.syntax import FunctionNode

_MAY_RUN_TESTS = re.compile(r"⟦|python|py\.?test|torchrun|mpi|^(ba)?sh$")
_FRAMEWORK = re.compile(r"(?:^|-m |&& )(?:pytest|unittest)(?: |$)")
STARTS_A_COMMAND = re.compile(r"python[\d.]*|pytest|torchrun|bash")
_VALUE_OF_AN_OPTION = re.compile(r"^--[\w-]+=\S*$")
_TAKE_A_PART_OF_A_PATH = ("startswith", "endswith", "removeprefix", "removesuffix", "replace")
_TEST_FILE = re.compile(r"test\w*\.py\b")
_MOST_STEPS = 30_000  # for one program


class OwnProgram(Program):
    has_open_commands = False
    starts_pytest = False
    picks_a_suite = False  # from a table that it holds
    plain_words: frozenset[str] = frozenset()  # of the open commands

    def follow(self) -> None:
        self.options = options_given(self.tree, self.command.arguments) if self.command.trace.trusts_conditions else {}
        too_long = self.command.trace.too_long
        with self.command.trace.for_at_most(_MOST_STEPS // (10 if self.path in too_long else 1), lambda: True):
            self.block(self.tree.body, self.globals)
            unused = self._ruled_out()
            for function in [node for node in nodes_in(self.tree) if isinstance(node, FunctionNode)]:
                if function not in self.entered and function not in unused:
                    self.call(function)
            return
        too_long.add(next(iter(self.modules)))
        self.has_open_commands, self.is_taken, self.keys_asked, self.searches.is_known = True, {}, {}, {}

    def live_nodes(self) -> list[ast.AST]:
        unused = self._ruled_out()
        for tree in (tree for tree in self.modules.values() if tree is not self.tree):
            unused.update(node for each in tree.body if _is_main_block(each) for node in ast.walk(each))
        return [node for tree in self.modules.values() for node in nodes_in(tree) if node not in unused]

    def _ruled_out(self) -> set[ast.AST]:
        """The branches that its command line rules out, and the functions that only they name."""
        dead = {node for statement, is_taken in self.is_taken.items() if not is_taken for node in ast.walk(statement)}
        dead.update(node for entry in self._entries_not_asked_for(dead) for node in ast.walk(entry))
        names = [node for node in nodes_in(self.tree) if isinstance(node, ast.Name | ast.Attribute)] if dead else []
        unused = {last_name(n) for n in names if n in dead} - {last_name(n) for n in names if n not in dead}
        return dead.union(*(ast.walk(self.functions[name]) for name in unused & self.functions.keys()))

    def _entries_not_asked_for(self, dead: set[ast.AST]) -> Iterator[ast.expr]:
        """Of a table of suites, if the program takes from it only those that its command line names."""
        nodes = [node for tree in self.modules.values() for node in nodes_in(tree) if node not in dead]
        for_keys = {node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "keys"}
        for_keys.update(node.comparators[0] for node in nodes if isinstance(node, ast.Compare))
        for_keys.update(node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "choices")
        for node in (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(node.value, ast.Dict) and isinstance(target, ast.Name):
                uses = {each for each in nodes if isinstance(each, ast.Name) and each.id == target.id}
                asked = {key for use in uses - for_keys - {target} for key in self.keys_asked.get(use, {None})}
                if asked and None not in asked:
                    self.picks_a_suite |= bool(_TEST_FILE.search(ast.unparse(node.value)))
                    entries = zip(node.value.keys, node.value.values, strict=True)
                    yield from (
                        value for key, value in entries if isinstance(key, ast.Constant) and key.value not in asked
                    )

    def start(self, command: Command, script: str | None = None) -> None:
        if not any(has_gap(_VALUE_OF_AN_OPTION.sub("", word)) for word in command.words):
            self.starts_pytest |= "pytest" in command.words[:3] and "pip" not in command.words
            super().start(command, script)
        elif may_run_tests(command.words, script):
            self.has_open_commands = True
            self.plain_words |= {word for word in command.words if not has_gap(word)}


def may_run_tests(words: Sequence[str], script: str | None) -> bool:
    starts_one = _MAY_RUN_TESTS.search(script or words[0]) or any(map(STARTS_A_COMMAND.fullmatch, words))
    return "pip" not in words and bool(starts_one)


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def reach(command: Command, path: str, program: OwnProgram, is_runner: bool) -> Sequence[str]:
    """What a runner may start: a list that it holds or is given, else the folders that it names or lies in."""
    nodes = program.live_nodes()
    searches = [node for node in nodes if isinstance(node, ast.Call) and last_name(node) in SEARCHES]
    searches = [node for node in searches if program.searches.may_find_tests.get(node, True)]
    edits = (node for node in nodes if isinstance(node, ast.Call) and last_name(node) in _TAKE_A_PART_OF_A_PATH)
    parts = {part for call in edits for argument in call.args for part in ast.walk(argument)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and (searches or node not in parts))
    literals = [node.value for node in constants if isinstance(node.value, str)]
    folder, checkout = posixpath.dirname(path), command.trace.checkout
    words = [*command.arguments, *(text for text in literals if len(text) < 200 and " " not in text)]
    looks_for_tests = bool(searches) and any(re.search(r"test.*\*|^test_$", word) for word in words)
    searched = program.searches.found if all(map(program.searches.is_known.get, searches)) else set()
    words = [word for word in words if "*" not in word or word in command.arguments] if searched else words
    named = {*tests_named(command, words), *tests_named(command.moved_to(in_workspace(folder)), words)}
    files = [each for each in named if each in checkout.files]
    starts_a_framework = any(_FRAMEWORK.search(text) for text in literals if "\n" not in text)
    starts_a_framework |= any(isinstance(node, ast.Call) and ast.unparse(node.func) == "pytest.main" for node in nodes)
    if not (is_runner or starts_a_framework or looks_for_tests):
        return [each for each in files if each != path]
    if searched:  # a folder above what it found is only a part of that path
        above = {folder for each in searched for folder in parents(each)} - set(tests_named(command, command.arguments))
        return sorted(searched | (named - above))
    may_be_left_out = any(re.search(r"ignore|deselect|exclu", word) for word in words)
    if (program.picks_a_suite or len(files) > (2 if may_be_left_out else 0)) and not searches:
        # Where it lists the files beside it by their bare names, its own folder is only the rest of their path.
        is_a_list = not may_be_left_out and len({posixpath.join(folder, word) for word in words} & set(files)) > 2
        is_given = folder in tests_named(command, [*command.arguments, *program.plain_words])
        return sorted(named - {folder} if is_a_list and not is_given else named)
    folder = re.sub(r"(\btests?)/(?:ci|scripts|tools|utils|common)$", r"\1", folder)  # it serves the whole suite
    beside = (
        {folder} if any(each != path and checkout.holds_tests(each) for each in checkout.children(folder)) else set()
    )
    return sorted(named | beside) if beside or len(named) > len(files) else EVERYTHING
