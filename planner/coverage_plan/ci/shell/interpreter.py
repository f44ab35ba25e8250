"""The statements of a shell script, followed in order."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice, pairwise

from tree_sitter import Node

from coverage_plan.ci.detours import LoopWatch, followed_unless_a_detour, passed_over
from coverage_plan.ci.shell import builtins
from coverage_plan.ci.shell.conditions import fits, holds
from coverage_plan.ci.shell.declarations import declare, unset, with_locals
from coverage_plan.ci.shell.expansion import Expander, entries_of
from coverage_plan.ci.shell.replays import remembered
from coverage_plan.ci.shell.state import EXPORTED_FUNCTIONS, Definition, Jump, Process, printed
from coverage_plan.ci.shell.syntax import BREAK, NODES_KEPT, parse, source
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.truth import agreed, any_of
from coverage_plan.ci.values import Choices, combinations, gap, has_gap, is_gap, joined, narrowed, without_gaps
from coverage_plan.ci.workspace import absolute
from coverage_plan.wildcards import matches

MOST_ROUNDS = 3000
_LONG_ARRAY = 20_000  # characters, in all that it may be

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_OPPOSITE = {Success.YES: Success.NO, Success.NO: Success.YES}
_ENTRY = re.compile(r"(?s)^\[([^]]*)\]=(.*)")
_ASSIGNED = re.compile(r"(?m)(?:^\s*|[;)] *|export +)(\w+)\+?=")
_DOES_ITS_WORK = re.compile(r"(?:builtin |command )?(?:cd|pushd|popd|source|mkdir|\.)\b|[{(.]")
_LOCAL = re.compile(r"\blocal +(?:-\w +)?(\w+)")
_NAMES_TESTS = re.compile(r"pytest|unittest|\btox\b|\bnox\b|test\S*\.(?:py|sh)\b|\bmake\b.*test")


class Shell(Process):
    def __init__(self, start: Command) -> None:
        super().__init__(start)
        self.words = Expander(self)
        self._calls: list[Command] = []  # of the functions that are running
        self.trace.names_used.add(EXPORTED_FUNCTIONS)
        for exported in start.env.get(EXPORTED_FUNCTIONS, ()):
            where, _, text = exported.partition("\n")
            self.run_source(text, where)

    def run_source(self, text: str, where: str) -> Output:
        before, self.where, self.lines_met = (self.where, self.lines_met), where, set()
        try:
            tree = parse(text)
            output = self.statement(tree)
            if tree.has_error and "\n" in text.strip():
                self._lines_lost_to_errors(text)
            return output
        finally:
            self.where, self.lines_met = before

    def _lines_lost_to_errors(self, text: str) -> None:
        """Past a construct that the grammar does not know, the tree is unreliable: test commands are read alone."""
        first, met = _first_error(parse(text)), set(self.lines_met)
        for row, line in _lines_that_name_tests(text):
            if row >= first and row not in met:
                alone = re.sub(r"^(?:if|then|else|elif|do|!)\s+|;\s*(?:then|do)$|\\\n", "", line)
                self.in_subshell(partial(self.run_source, alone.replace("\n", " "), self.place(row)))

    def statement(self, node: Node) -> Output:
        self.trace.spend()
        handler: Callable[[Node], Output] = getattr(self, f"_{node.type}", self._block)
        return handler(node)

    def statements(self, nodes: Iterable[Node]) -> Output:
        outputs: list[Output] = []
        try:
            for node in nodes:
                if node.is_named and node.type != "comment":
                    outputs.append(self.statement(node))
        except Jump as jump:
            jump.text = printed([*outputs, Output(jump.text)]).text
            raise
        return printed(outputs)

    def output_of(self, node: Node) -> Choices:
        if (redirect := node.child_by_field_name("redirect")) is not None:  # $(< file)
            return self._file_input(redirect)
        return self._subshell(node).text

    def _block(self, node: Node) -> Output:
        return self.statements(node.children)

    def _subshell(self, node: Node) -> Output:
        return self.in_subshell(partial(self._block, node))

    def _function_definition(self, node: Node) -> Output:
        name, body, where = node.child_by_field_name("name"), node.child_by_field_name("body"), self.where
        if name and body:
            self.functions[source(name)] = Definition(body, where, source(body))
        return Output()

    def _function_body(self, body: Node, where: str) -> Output:
        before, self.where = self.where, where
        try:
            with with_locals(self):
                return self.statement(body)
        finally:
            self.where = before

    def _declaration_command(self, node: Node) -> Output:
        return declare(self, node, self._variable_assignment)

    def _unset_command(self, node: Node) -> Output:
        return unset(self, node)

    def _compound_statement(self, node: Node) -> Output:
        if node.children[0].type != "((":
            return self._block(node)
        self.words.calculate(source(node))
        return Output(success=Success.UNKNOWN)

    def _variable_assignment(self, node: Node) -> Output:
        target, value = node.children[0], node.child_by_field_name("value")
        name, is_array = source(target.child_by_field_name("name") or target), value and value.type == "array"
        is_added = any(child.type == "+=" for child in node.children)
        if value is not None and is_array:
            items = [item for item in value.named_children if item.type != "comment"]
            ways = self.words.fields(items, self.cwd[0])
            values = narrowed(BREAK.join(_ENTRY.sub(r"\2", item) for item in way) for way in ways)
            self._note_entries(name, ways, is_added)
        else:
            values = self.words.text(value)
            if target.type == "subscript":
                keys = self.words.text(target.child_by_field_name("index"))
                self._note_entries(name, [(f"[{key}]={each}",) for key in keys for each in values], is_added=True)
        if re.fullmatch(r"\d{1,4}", index := source(target.child_by_field_name("index") or target)):
            arrays = [each.split(BREAK) if each else [] for each in self.variables.get(name, ("",))]
            values = narrowed(_with_item(old, int(index), new, is_added) for old in arrays for new in values)
        elif target.type == "subscript" or is_added:
            between = BREAK if is_array or target.type == "subscript" else ""
            values = tuple(text.strip(BREAK) for text in joined([self.variables.get(name, ("",)), values], between))
        if target.type == "subscript" and sum(map(len, values)) > _LONG_ARRAY:
            # Items that grow at unknown places multiply, so only their words are kept.
            values = (BREAK.join(dict.fromkeys(" ".join(values).replace(BREAK, " ").split())),)
        self.assign(name, values)
        return Output()

    def _note_entries(self, name: str, ways: Sequence[tuple[str, ...]], is_added: bool) -> None:
        """The entries of an associative array are kept with their keys, in a variable that no script can name."""
        entries = narrowed(BREAK.join(way) for way in ways)
        before = self.variables.get(entries_of(name), ("",) if name not in self.variables else (gap(name),))
        keys = [_ENTRY.match(item) for way in ways for item in way]
        # With one unknown key, none can be looked up.
        if all(key and not has_gap(key[1]) for key in keys) and not (is_added and gap(name) in before):
            self.assign(entries_of(name), joined([before, entries], BREAK) if is_added else entries)
        else:
            self.restore({entries_of(name): None})

    def _command(self, node: Node, more_words: Sequence[Node] = ()) -> Output:
        row, own, words, redirects = _parts_of_command(node)
        self.lines_met.add(row)
        if len(words) == 2 and words[1].type == "subshell" and source(words[0]) == "time":
            return self.statement(words[1])
        before = {name: self.variables.get(name) for name in (source(each.children[0]) for each in own)} if own else {}
        ways = [(cwd, way) for cwd in self.cwd for way in self.words.fields([*words, *more_words], cwd) if way]
        if own:
            self.statements(own)
        try:
            where = self.place(row)
            return self._redirected(redirects, lambda: self.either([partial(self._call, where, *way) for way in ways]))
        finally:
            self.restore(before)

    def _call(self, where: str, cwd: str, words: tuple[str, ...]) -> Output:
        command = Command(self.trace, where, words, cwd, dict(self.variables), self.stdin)
        if words[0] in self.functions:
            return remembered(self, self.functions[words[0]].text, words, partial(self._call_function, command))
        if words[0] in ("builtin", "command") and "".join(words[1:2]) in builtins.BUILTINS:
            command = replace(command, words=(words := words[1:]))
        if builtin := builtins.BUILTINS.get(words[0]):
            return builtin(self, command)
        if has_gap(words[0]) and not is_gap(words[0]):
            names = [name for name in self.functions if matches(without_gaps(words[0], "*"), name)]
            self.either([partial(self._call, where, cwd, (name, *words[1:])) for name in names])
        return self.trace.execute(command)

    def _call_function(self, command: Command) -> Output:
        function = self.functions[command.words[0]]
        run = partial(
            self.with_arguments, command.arguments, partial(self._function_body, function.body, function.where)
        )
        if command in self._calls:  # it calls itself, and would only do the same again
            self.trace.one_offs += 1
            return passed_over()
        self._calls.append(command)
        try:
            if output := followed_unless_a_detour(command, text := function.text, self.functions, run):
                return output
        finally:
            self._calls.pop()
        assigned = set(_ASSIGNED.findall(text)) - set(_LOCAL.findall(text))
        self.variables = dict(command.env)
        for name in assigned:
            self.assign(name, (gap(name),))
        return passed_over()

    def _redirected_statement(self, node: Node) -> Output:
        body = node.child_by_field_name("body")
        return self._last_redirected(body, [child for child in node.named_children if child.type in _REDIRECTS])

    def _last_redirected(self, node: Node | None, redirects: Sequence[Node]) -> Output:
        """The grammar hangs a redirect on a whole list, and takes the words after it for part of it."""
        if node is None or not redirects:
            return self.statement(node) if node else Output()
        if node.type in ("list", "pipeline"):
            return (self._list if node.type == "list" else self._pipeline)(node, redirects)
        strays = [word for redirect in redirects for word in redirect.children_by_field_name("destination")[1:]]
        run = partial(self._command, node, strays) if node.type == "command" else partial(self.statement, node)
        output = self._redirected(redirects, run)
        # A command whose words are thrown away is a question, such as whether a package can be imported.
        is_a_question = "/dev/null" in source(redirects[0]) and not _DOES_ITS_WORK.match(source(node))
        return (
            replace(output, success=Success.UNKNOWN) if is_a_question and output.success == Success.LIKELY else output
        )

    def _redirected(self, redirects: Sequence[Node], run: Callable[[], Output]) -> Output:
        if not redirects:
            return run()
        redirects = [*redirects, *(inner for each in redirects for inner in each.children_by_field_name("redirect"))]
        inputs = [texts for redirect in redirects if (texts := self._input(redirect))]
        output = self.fed(inputs[-1], run) if inputs else run()
        for redirect in redirects:
            signs = [child.type for child in redirect.children if not child.is_named]
            if signs[:1] in ([">"], [">>"], ["&>"], ["&>>"]) and not source(redirect).startswith("2"):
                for name in self.words.text(redirect.child_by_field_name("destination")):
                    self.trace.workspace.write(absolute(self.cwd[0], name), output.text, signs[0].endswith(">>"))
                output = replace(output, text=("",))
            elif redirect.type == "heredoc_redirect":  # what follows `<<EOF` on its line
                for after in redirect.named_children:
                    if after.type == "pipeline" or after == redirect.child_by_field_name("right"):
                        output = self.fed(output.text, partial(self.statement, after))
        return output

    def _input(self, redirect: Node) -> Choices:
        parts = {child.type: child for child in redirect.children}
        if "heredoc_body" in parts:
            is_literal = re.search(r"['\"\\]", source(parts["heredoc_start"]) if "heredoc_start" in parts else "")
            return (source(parts["heredoc_body"]),) if is_literal else self.words.text(parts["heredoc_body"])
        if redirect.type == "herestring_redirect":
            return self.words.text(redirect.children[-1])
        return self._file_input(redirect) if "<" in parts else ()

    def _file_input(self, redirect: Node) -> Choices:
        names = self.words.text(redirect.child_by_field_name("destination"))
        reader = Command(self.trace, self.where, cwd=self.cwd[0])
        return narrowed(text for name in names for text in reader.read(name) or (gap(name),))

    def _pipeline(self, node: Node, redirects: Sequence[Node] = ()) -> Output:
        stages = [child for child in node.named_children if child.type != "comment"]
        output = None
        for stage in stages:
            run = partial(
                self.in_subshell, partial(self._last_redirected, stage, redirects if stage == stages[-1] else ())
            )
            output = self.fed(output.text, run) if output else run()
        return output or Output()

    def _list(self, node: Node, redirects: Sequence[Node] = ()) -> Output:
        links = []  # a long chain nests to the left
        while node.type == "list":
            links.append((any(child.type == "&&" for child in node.children), node.named_children[-1]))
            node = node.named_children[0]
        output = self.statement(node)
        for is_and, right in reversed(links):
            run = partial(self._last_redirected, right, redirects if right == links[0][1] else ())
            if output.success in ((Success.YES, Success.LIKELY) if is_and else (Success.NO,)):
                after = printed([output, self.unless_it_jumps(run) if output.success == Success.LIKELY else run()])
                is_sure = output.success != Success.LIKELY or after.success == Success.UNKNOWN
                output = after if is_sure else replace(after, success=Success.LIKELY)
            elif output.success != (Success.NO if is_and else Success.YES):
                after = self.either([Output, run])
                is_fallback = output.success == Success.LIKELY
                output = output if is_fallback else replace(printed([output, after]), success=Success.UNKNOWN)
        return output

    def _negated_command(self, node: Node) -> Output:
        output = self._block(node)
        return replace(output, success=_OPPOSITE.get(output.success, Success.UNKNOWN))

    def _test_command(self, node: Node) -> Output:
        if node.has_error:
            return Output(success=Success.UNKNOWN)
        words, leaves = list[Choices](), _leaves(node)[:-1]
        for before, leaf in pairwise(leaves):
            # The grammar cuts a pattern such as `*"gpu"*` into pieces.
            is_rest = before.end_byte == leaf.start_byte and before.is_named and leaf.is_named
            words.append(joined([words.pop(), self.words.marked(leaf)]) if is_rest else self.words.marked(leaf))
        truths = (holds(way, self.trace.workspace, cwd) for cwd in self.cwd for way in combinations(words, 200))
        return Output(success=self._trusted(Success.of(agreed(truths))))

    def _trusted(self, success: Success) -> Success:
        return success if self.trace.trusts_conditions else Success.UNKNOWN

    def _if_statement(self, node: Node) -> Output:
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        branches: list[Callable[[], Output]] = []
        for clause in (node, *clauses):
            parts = [child for child in clause.children if child not in clauses]
            then = next((at for at, child in enumerate(parts) if child.type == "then"), 0)
            success = self._trusted(self.statements(parts[:then]).success) if then else Success.YES
            if success == Success.NO:
                self.lines_met.update(range(clause.start_point[0], parts[-1].end_point[0] + 1))
            else:
                branches.append(partial(self.statements, parts[then:]))
            if success == Success.YES:
                self.lines_met.update(range(parts[-1].end_point[0], node.end_point[0]))
                return self.either(branches)
        return self.either([*branches, Output])

    def _case_statement(self, node: Node) -> Output:
        subjects = self.words.text(node.child_by_field_name("value")) if self.trace.trusts_conditions else (gap(""),)
        self.lines_met.update(range(node.start_point[0], node.end_point[0]) if not node.has_error else ())
        branches: list[Callable[[], Output]] = []
        for item in (child for child in node.children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            texts = [text for pattern in patterns for text in self.words.marked(pattern)]
            truths = {subject: any_of(fits(subject, text) for text in texts) for subject in subjects}
            if any(truth is not False for truth in truths.values()):
                branches.append(partial(self.statements, [child for child in item.children if child not in patterns]))
            if item.child_by_field_name("fallthrough") is None:
                subjects = tuple(subject for subject in subjects if not truths[subject])
        return self.either([*branches, Output] if subjects else branches)

    def _for_statement(self, node: Node) -> Output:
        name, body = source(node.child_by_field_name("variable") or node), node.children[-1]
        values = node.children_by_field_name("value")
        ways = self.words.fields(values, self.cwd[0]) if values else [each.split(BREAK) for each in self.variables["@"]]
        items, outputs = list(dict.fromkeys(item for way in ways for item in way)), []
        only_counts = all(map(str.isdigit, items)) and not re.search(rf"\b{re.escape(name)}\b", source(body))
        items = items[:2] if only_counts and self.functions.keys().isdisjoint(source(body).split()) else items
        watch = LoopWatch(self.trace, source(body), self.functions)
        for at, item in enumerate(items):
            is_last = watch.is_idle(partial(" ".join, islice(items, at, None)))
            self.assign(name, (gap(name) if is_last else item,))
            output, goes_on = self.loop_round(partial(self.statement, body))
            outputs.append(output)
            if is_last or not goes_on:
                break
        return printed(outputs)

    def _c_style_for_statement(self, node: Node) -> Output:
        for name in re.findall(r"(\w+)\s*=", source(node).partition(";")[0]):
            self.assign(name, (gap(name),))
        return self.loop_round(partial(self.statement, node.children[-1]))[0]

    def _while_statement(self, node: Node) -> Output:
        body, outputs = partial(self.statement, node.children[-1]), []
        watch, is_last = LoopWatch(self.trace, source(node), self.functions), False
        for _ in range(MOST_ROUNDS):
            before = dict(self.variables), self.stdin
            self.is_in_a_condition = True
            success = self.statements(node.children[:-1]).success
            self.is_in_a_condition = False
            success = _OPPOSITE.get(success, success) if node.children[0].type == "until" else success
            if success == Success.NO:
                break
            output, goes_on = self.loop_round(body if success == Success.YES else partial(self.either, [Output, body]))
            outputs.append(output)
            if is_last or not goes_on or success != Success.YES or before == (self.variables, self.stdin):
                break
            reads_options = any(before[0].get(name) != self.variables.get(name) for name in ("@", "OPTIND"))
            if is_last := not reads_options and watch.is_idle(lambda: self.stdin or ""):
                self._forget_progress(*before)
        return printed(outputs)

    def _forget_progress(self, variables: dict[str, Choices], stdin: str | None) -> None:
        """What a loop's last round moved on becomes unknown, so that one more round stands for all the rest."""
        if self.stdin != stdin:
            self.stdin = self.stdin and gap("lines")
            return
        for name, values in self.variables.items() - variables.items():
            self.assign(name, narrowed((*values, gap(name))))


def _with_item(items: list[str], at: int, new: str, is_added: bool) -> str:
    return BREAK.join([*items[:at], "".join(items[at : at + is_added]) + new, *items[at + 1 :]])


@lru_cache(maxsize=NODES_KEPT)
def _parts_of_command(node: Node) -> tuple[int, list[Node], list[Node], list[Node]]:
    """Its row, assignments, words and redirects."""
    parts = node.named_children
    own = [part for part in parts if part.type == "variable_assignment"]
    words = [part for part in parts if part.type not in ("variable_assignment", "comment", *_REDIRECTS)]
    return node.start_point[0], own, words, [part for part in parts if part.type in _REDIRECTS]


@lru_cache(maxsize=256)
def _lines_that_name_tests(text: str) -> list[tuple[int, str]]:
    lines = (found for found in re.finditer(r"^(?:.*\\\n)*.*", text, re.MULTILINE) if _NAMES_TESTS.search(found[0]))
    numbered = ((text.count("\n", 0, found.start()), found[0].strip()) for found in lines)
    return [(row, line) for row, line in numbered if not line.startswith("#")]


def _leaves(node: Node) -> list[Node]:
    if node.type == "test_command" or node.type.endswith("_expression"):
        return [leaf for child in node.children for leaf in _leaves(child)]
    return [node]


def _first_error(node: Node) -> int:
    while inner := next((child for child in node.children if child.has_error), None):
        if node.is_error:
            break
        node = inner
    return node.start_point[0]
