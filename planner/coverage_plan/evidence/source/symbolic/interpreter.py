"""Following calls. This completes the interpreter."""

import ast
import re
from collections.abc import Sequence

from coverage_plan.evidence.source.files import SourceFiles, module_parts
from coverage_plan.evidence.source.symbolic.library import library_function
from coverage_plan.evidence.source.symbolic.literals import branch
from coverage_plan.evidence.source.symbolic.meanings import meaning
from coverage_plan.evidence.source.symbolic.names import KNOWN_SECTIONS, MISSING, TooLongError
from coverage_plan.evidence.source.symbolic.operators import Plain, choose, items_of, truth
from coverage_plan.evidence.source.symbolic.reflection import Reflection
from coverage_plan.evidence.source.symbolic.skipping import as_mark, framework_function
from coverage_plan.evidence.source.symbolic.try_blocks import ANY_ERROR, IMPORT_ERROR
from coverage_plan.evidence.source.symbolic.values import (
    Call,
    Choice,
    Class,
    Entries,
    Frame,
    Function,
    Instance,
    Items,
    Measure,
    Native,
    PytestMark,
    SourceValue,
    Subject,
    Symbol,
    Varying,
    has_decorator,
)
from coverage_plan.evidence.source.symbolic.vocabulary import VocabularySection
from coverage_plan.evidence.source.syntax import defaults_of
from gpu_probe.language.algebra import Formula, opposite

_MAX_DEPTH = 14
# Steps spent in the code under test, by whether the function's name sounds like a check. The others are mostly work.
_PRODUCT_STEPS = {True: 2500, False: 250}
_SOUNDS_LIKE_CHECK = re.compile(
    r"(?i)(?:^|_)(?:is|has|have|can|no|on|get|check|use)_|support|avail|version|device|capab|gpu|cuda|backend|arch|"
    r"platform|require|skip|install|enable|import|env|_sm|__init__|__bool__"
)
# Calls whose meaning lies in a constant argument.
_ASKS_BY_ARGUMENT = re.compile(r"(?i)(attribute|devices|check_output|check_call)$")


class Interpreter(Reflection):
    def __init__(self, files: SourceFiles) -> None:
        super().__init__(files)
        self._answers: dict[tuple[Function, str, str], SourceValue] = {}
        self._entered_now: list[ast.AST] = []
        self._too_long: set[ast.AST] = set()

    def call(self, callee: SourceValue, call: Call) -> SourceValue:
        self.step()
        if isinstance(callee, Choice):
            with branch(call.frame, callee.condition, call.node):
                then = self.call(callee.then, call)
            with branch(call.frame, opposite(callee.condition), call.node):
                return choose(callee.condition, then, self.call(callee.otherwise, call))
        if mark := as_mark(callee, call):
            return self._call_mark(mark, call)
        if isinstance(callee, Symbol):
            return self._call_outside(callee, call)
        if isinstance(callee, Function | Class):
            return self._call_defined(callee, call)
        if isinstance(callee, Native):
            return callee.run(call)
        if isinstance(callee, Instance) and callee.of:
            method = self.attribute(callee, "__call__", call.frame)
            return self.call(method, call) if isinstance(method, Function) else Symbol()
        # What the vocabulary knows as an attribute may be a method elsewhere.
        return callee if isinstance(callee, Formula | Varying | Measure) else Symbol()

    def enter(
        self,
        function: Function,
        variables: dict[str, SourceValue],
        call: Call | None,
        for_skips: bool = False,
        to_end: bool = False,
    ) -> SourceValue:
        """Follow a function with its arguments bound. With `for_skips` and not `to_end`, only to its last skip."""
        caller, node = (call.frame, call.node) if call else (None, None)
        frame = Frame(function.scope.file, function.scope, caller, variables, function, node, for_skips=for_skips)
        body = self.body(function)
        if not isinstance(body, list):
            return self.evaluate(body, frame)
        if for_skips and not to_end:
            last = next((i for i in reversed(range(len(body))) if self.skip_search.may_skip(body[i], frame)), -1)
            body = body[: last + 1]
        ends = self.execute(body, frame)
        if frame.yields.entries or not frame.yields.whole:
            gives_one = has_decorator(function.node, "contextmanager", "fixture")
            return frame.yields.entries[0][1] if gives_one and frame.yields.entries else frame.yields
        returns = [(condition, value) for _, condition, value in frame.exits]
        result = None if ends else returns.pop()[1] if returns else Symbol()
        for condition, value in reversed(returns):
            result = self.merged(condition, value, result)
        return result

    def _call_mark(self, mark: PytestMark, call: Call) -> SourceValue:
        target = call.argument(0)
        is_test = isinstance(target, Subject | Class) or (
            isinstance(target, Function) and target.qualname != ("<lambda>",)
        )
        if is_test and len(call.args) == 1 and not call.keywords:
            self.run.marks.append((call.frame.condition(), mark))
            return target
        args, keywords = mark.call.args + call.args, mark.call.keywords | call.keywords
        return PytestMark(mark.name, Call(args, keywords, call.frame, call.node, call.whole), mark.is_unittest)

    def _call_outside(self, callee: Symbol, call: Call) -> SourceValue:
        if framework := framework_function(callee.path):
            return framework(call, self.run)
        if function := self._reflective(callee.path) or library_function(callee.path):
            return function(call) if call.whole else Symbol()
        path = callee.path + "()"
        paths = [path]
        if _ASKS_BY_ARGUMENT.search(callee.path):
            given = [*call.args, *(item for _, item in items_of(call.argument(0)).entries[:1])]
            constants = (arg.path if isinstance(arg, Symbol) else arg for arg in given)
            paths += [f"{path}.{each.rpartition('.')[2]}" for each in constants if isinstance(each, str)]
        if (known := self._known(paths, KNOWN_SECTIONS, call)) is not None:
            return known
        if subject := next((arg for arg in call.args if isinstance(arg, Subject)), None):
            return subject  # a decorator from outside, taken to leave the test as it is
        is_repeatable = not call.keywords and all(isinstance(arg, Plain) for arg in call.args)
        return Symbol(path, (callee.key, call.args) if is_repeatable else object())

    def _known(self, paths: Sequence[str], sections: Sequence[VocabularySection], call: Call) -> SourceValue | None:
        """What the vocabulary says that a call gives. Within a `try`, also notes when it raises."""
        for path in paths if self.run.failures is not None else ():
            if (works := meaning("raise_unless", path, call)) is not None:
                error = IMPORT_ERROR if "metadata" in path or "distribution" in path else ANY_ERROR
                self.note_failure(error, opposite(truth(works)), call.frame)
        found = (meaning(section, path, call) for section in sections for path in paths)
        return next((each for each in found if each is not None), None)

    def _call_defined(self, callee: Function | Class, call: Call) -> SourceValue:
        path = ".".join((*module_parts(callee.scope.file), *callee.qualname))
        if (known := self._known([path + "()"], ["trusted"], call)) is not None:
            return known
        if function := library_function(path):
            return function(call)
        if len(self._entered_now) > _MAX_DEPTH or self._entered_now.count(callee.node) > 1:
            return Symbol(path + "()")
        if isinstance(callee, Class):
            return self._instantiate(callee, call, path)
        enters_product = self.files.supports_tests(call.frame.file) and not self.files.supports_tests(callee.scope.file)
        result = self._probe(callee, call) if enters_product else self._result(callee, call)
        result = self.or_guess(result, path + "()", call)
        if isinstance(result, Symbol) and not result.path.strip("."):
            return Symbol(path + "()", result.key, result.exists)
        return result

    def _result(self, function: Function, call: Call) -> SourceValue:
        self._entered_now.append(function.node)
        try:
            is_setup = call.frame.for_skips and function.qualname[-1].lower().startswith("setup")
            return self.force(self.enter(function, self._bind_arguments(function, call), call, is_setup, to_end=True))
        finally:
            self._entered_now.pop()

    def _probe(self, function: Function, call: Call) -> SourceValue:
        """The code under test gives every test the same answer to the same plain arguments."""
        is_plain = all(isinstance(each, Plain) for each in (*call.args, *call.keywords.values())) and call.whole
        if not is_plain or isinstance(function.receiver, Instance) or self.run.failures is not None:
            return self._glance(function, call)
        key = (function, repr(call.args), repr(call.keywords))
        if key not in self._answers:
            self._answers[key] = self._glance(function, call)
        return self._answers[key]

    def _glance(self, function: Function, call: Call) -> SourceValue:
        """Follow the code under test only briefly: a check is short, and anything long is the work itself."""
        run = self.run
        if function.node in self._too_long:
            return Symbol()
        held_back = max(run.steps_left - _PRODUCT_STEPS[bool(_SOUNDS_LIKE_CHECK.search(function.qualname[-1]))], 0)
        run.steps_left -= held_back
        try:
            return self._result(function, call)
        except TooLongError:
            if not held_back:
                raise
            self._too_long.add(function.node)
            return Symbol()
        finally:
            run.steps_left += held_back

    def _bind_arguments(self, function: Function, call: Call) -> dict[str, SourceValue]:
        declared = function.node.args
        positional = [arg.arg for arg in declared.posonlyargs + declared.args]
        args = call.args if function.receiver is None else (function.receiver, *call.args)
        variables: dict[str, SourceValue] = dict(zip(positional, args, strict=False))
        keywords = dict(call.keywords)
        defaults = defaults_of(function.node)
        for name in positional[len(args) :] + [arg.arg for arg in declared.kwonlyargs]:
            if name in keywords:
                variables[name] = keywords.pop(name)
            elif name in defaults and call.whole:
                variables[name] = self.evaluate(defaults[name], function.scope)
            else:
                variables[name] = Symbol()
        if declared.vararg:
            rest = args[len(positional) :]
            variables[declared.vararg.arg] = rest if call.whole else Items([(True, arg) for arg in rest], whole=False)
        if declared.kwarg:
            variables[declared.kwarg.arg] = Entries(dict(keywords.items()), call.whole, self.run)
        return variables

    def _instantiate(self, of: Class, call: Call, path: str) -> SourceValue:
        bases = [base.path for base in self.lineage(of) if isinstance(base, Symbol)]
        if any(base.endswith("SkipTest") for base in bases):
            return self._call_outside(Symbol("unittest.SkipTest"), call)
        instance = Instance(of, owner=self.run)
        if self.member(of, "__init__") is not MISSING:
            if not self.files.supports_tests(of.scope.file):  # the product's own objects are too much to follow
                return Symbol(path + "()", exists=True)
            self.call(self.attribute(instance, "__init__", call.frame), call)
        elif has_decorator(of.node, "dataclass") or any(base.endswith("NamedTuple") for base in bases):
            statements = [node for each in reversed(self.classes(of)) for node in each.node.body]
            fields = [
                n.target.id for n in statements if isinstance(n, ast.AnnAssign) and isinstance(n.target, ast.Name)
            ]
            instance.attributes = dict(zip(dict.fromkeys(fields), call.args, strict=False)) | call.keywords
        elif call.args or call.keywords:
            return Symbol(path + "()", exists=True)
        return instance if call.whole else Symbol(path + "()", exists=True)
