"""`python`: a module, a test file, or one of the project's own programs, which may be a test runner."""

import ast
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from coverage_plan.ci.checkout import looks_like_test_file
from coverage_plan.ci.model import EVERYTHING, PathTarget
from coverage_plan.ci.scripts.effects import carry_out
from coverage_plan.ci.scripts.reading import read_script
from coverage_plan.ci.tools.listings import note_python, tests_meant
from coverage_plan.ci.tools.mentions import TEST_COMMAND, tests_named
from coverage_plan.ci.tools.modal import follow_app
from coverage_plan.ci.tools.pytest_line import folders_meant
from coverage_plan.ci.tools.python_runners import STARTS_A_COMMAND, OwnProgram, reach
from coverage_plan.ci.tools.python_searches import SEARCHES
from coverage_plan.ci.tools.python_source import parse_python
from coverage_plan.ci.tools.unittest_line import add_test_run, with_test_cases
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap
from coverage_plan.ci.workspace import absolute, in_workspace

_NAMED_LIKE_A_RUNNER = re.compile(r"(?i)run\w*(test|suite)|tests?_?(runner|driver|launcher)|^tests?\.py$")
_DEFINES_TESTS = re.compile(r"(?m)^[ \t]*(async )?def test|^class \w+\(.*Test(?!Result|Runner|Loader|Suite|Program)")
_RUNS_ITS_TESTS = re.compile(r"(?:unittest|pytest|absltest)\.main\(|run_tests\(")
_IMPORTS_TESTS = re.compile(r"(?m)^from [\w.]*(?:\btest_\w+|_test) import")
_FINDS_TESTS = re.compile(
    r"""py\.?test|unittest|test[\w*]*\.py|["']test_["'*]|["']\*?\.py["']|test_\{|with\(["']test"""
)
_CHOOSES_TESTS = re.compile(rf"\b(?:{'|'.join(sorted(SEARCHES))}|loadTests\w+|import_module|run_path)\(")
_IMPORTED_FROM = re.compile(r"(?m)^[ \t]*from \.?(\w+) import")
# It runs test files inside its own process. `unittest.main` runs only its own, unless it is given a module.
_LOADS_TESTS = re.compile(r"""unittest\.main\(\s*(?:module|["']|\w+[.(,)])|pytest\.console_main""")
_PASSES_FILES_ON = re.compile(r"-m pytest |runpy\.run_|(?<![\w.])exec\((?:open|compile|\w+\.read)")
_STARTS_PROCESSES = re.compile(r"subprocess|os\.system|pytest\.main|\.exec\(")
_USES_MODAL = re.compile(r"(?m)^(?:import|from) modal\b")
_COMPUTES = re.compile(r"(?m)^(?:import|from) (?:torch|numpy|jax|triton|pandas|matplotlib)\b")
_STARTS_TESTS = re.compile(
    r"""pytest\.main|["' ]pytest["' ]|\.discover\(|loadTests|test_[*{]|["']test_["']"""
    r"|python\S* \S*test_|unittest\.main"
)
_MAKES_A_LIST = re.compile(r"(?i)(?<!la)test|matrix|json|yaml|shlex|glob")
_PRINTS = Output((gap("output"),))


def python(command: Command) -> Output:
    words = iter(command.arguments)
    for word in words:
        if option := re.fullmatch(r"-[BEIOSsubq]*([mc])(.*)", word, re.DOTALL):
            value = option[2] or next(words, "")
            return _module(command, value, tuple(words)) if option[1] == "m" else _inline(command, value, tuple(words))
        if word in ("-W", "-X"):
            next(words, "")
        elif word == "-":
            break
        elif not word.startswith("-") and not (is_gap(word) and _are_options(command, word)):
            return script(replace(command, words=(word, *words)))
    return _inline(replace(command, stdin=None), command.stdin or "", tuple(words))


def _are_options(command: Command, unknown: str) -> bool:
    """An unknown word may hold Python's own options, if what follows it says what to run."""
    after = next((word for word in command.words[command.words.index(unknown) + 1 :] if word != "-u"), "")
    is_named_so = re.search("(?i)arg|flag|opt|cov", unknown) and after.endswith(".py")
    return bool(is_named_so or {"-m", "-c"} & set(command.arguments))


def script(command: Command) -> Output:
    """The first word is a Python file."""
    name = command.words[0]
    paths = command.find_file(name)
    if not paths and posixpath.basename(name) in ("pytest", "py.test", "coverage", "torchrun"):
        return command.run(command.words)
    for word in command.arguments:  # a script that hands a job to a cluster, say
        if " " in word and TEST_COMMAND.search(word):
            command.shell(re.sub(r"^--[\w-]+=", "", word))
    if has_gap(posixpath.basename(name)):
        if "test" in name.lower() or any(map(looks_like_test_file, paths)) or re.fullmatch(r"⟦(.|file\w*)⟧", name):
            command.cannot_follow("the script is chosen when the job runs", folders_meant(command, name))
        elif name.startswith("⟦output") and is_gap(name) and (listed := tests_meant(command, name)):
            command.may_run_tests("the script is chosen when the job runs", [each for each in listed if each])
    elif paths:
        return [_file(command, path) for path in paths][-1]
    elif written := command.read(name):
        return _inline(command, written[0], command.arguments)
    elif not command.trace.workspace.may_come_from_elsewhere(absolute(command.cwd, name)):
        command.trace.note_paths(EVERYTHING if "test" in name.lower() else ())
        scope = tests_named(command, command.arguments)
        if scope or _NAMED_LIKE_A_RUNNER.search(posixpath.basename(name)):
            command.may_run_tests("the script is not in the checkout", scope)
    return _PRINTS


def _module(command: Command, name: str, arguments: Sequence[str]) -> Output:
    found = [] if name in ("pytest", "unittest", "pip") else command.trace.workspace.find_module(command.cwd, name)
    paths = [path if path.endswith(".py") else f"{path}/__main__.py" for path in found]
    if not (paths := [path for path in paths if path in command.trace.checkout.files]):
        return command.run((name, *arguments))
    return [_file(replace(command, words=(name, *arguments)), path) for path in paths][-1]


def _inline(command: Command, text: str, arguments: Sequence[str]) -> Output:
    """`python -c`, or a script on the standard input."""
    start, estimate = (
        replace(command, words=("python", *arguments)),
        partial(_estimate_inline, command, text, arguments),
    )
    note_python(start, text)
    is_worth_it = command.trace.trusts_conditions and _MAKES_A_LIST.search(text) and not _COMPUTES.search(text)
    if is_worth_it and (reading := read_script(start, posixpath.join(command.folder or "", "-"), text)):
        return carry_out(command, reading, False, estimate)
    estimate()
    return _PRINTS


def _estimate_inline(command: Command, text: str, arguments: Sequence[str]) -> None:
    if re.search(r"pytest\.main\((?:sys\.)?argv\[1:\]\)", text):
        command.run(["pytest", *arguments])
    elif call := re.search(r"""pytest\.main\(\[((?:\s*(["'])[^"']*\2,?)+)\s*\]\)(?!(?s:.*)pytest\.main)""", text):
        command.run(["pytest", *re.findall(r"""["']([^"']*)["']""", call[1])])
    elif re.search(r"""\.(?:run_?)?tests?\(|pytest\.main|\.discover\(|subprocess\.\w+\([^)]*["' ]pytest["' ]""", text):
        command.cannot_follow("it starts tests from Python")


def _file(command: Command, path: str) -> Output:
    text, name = command.trace.read(path) or "", posixpath.basename(path)
    wrapped = next((at for at, word in enumerate(command.words[:-1]) if at and STARTS_A_COMMAND.fullmatch(word)), None)
    if wrapped:  # by a script that waits for a free GPU, say
        command.run(command.words[wrapped:])
    elif "nox.main(" in text:
        command.run(["nox", "-f", in_workspace(path), *command.arguments])
    elif name == "setup.py" and not re.search(r"os\.system\(.*pytest", text):
        if {"test", "pytest"} & set(command.arguments):
            command.cannot_follow("setuptools chooses the tests", (posixpath.dirname(path),))
    elif name != "setup.py" or "test" in command.arguments:
        # A training script may have a `def test(model)` too.
        defines_tests = ("test" in path.lower() or _RUNS_ITS_TESTS.search(text)) and _DEFINES_TESTS.search(text)
        if (
            defines_tests
            or looks_like_test_file(path)
            or (_RUNS_ITS_TESTS.search(text) and _IMPORTS_TESTS.search(text))
        ):
            add_test_run(command, [PathTarget(path)])
        is_only_tests = defines_tests and "def test_" in text and re.fullmatch(r"test_.*|.*_test\.py", name)
        command.trace.found.runs_the_product |= bool(_COMPUTES.search(text)) and not _STARTS_TESTS.search(text)
        if not is_only_tests or ".discover(" in text:
            note_python(command, text, path)
            return _own_program(command, path, text)
    return _PRINTS


def _own_program(command: Command, path: str, text: str) -> Output:
    """Exactly where that can be done, and otherwise by what it names."""
    trace, estimate = command.trace, partial(_program_unless_idle, command, path, text)
    if (
        trace.trusts_conditions
        and _may_choose_tests(command, path, text)
        and (reading := read_script(command, path, text))
    ):
        with trace.noting_tests(path):
            output = carry_out(command, reading, _is_runner(command, path, text), estimate)
        trace.scripts.runners.update({path} & trace.led_to_tests)
        return output
    with trace.on_trial() as estimated:
        estimate()
    trace.found.add(estimated)
    if path in trace.scripts.runners and not estimated.says_something:
        command.cannot_follow("it starts tests in other jobs, and could not be worked out in this one")
    return _PRINTS


def _may_choose_tests(command: Command, path: str, text: str) -> bool:
    """Benchmarks, examples and reports are not worth the time."""
    if (
        path.endswith("setup.py")
        or _USES_MODAL.search(text)
        or (_COMPUTES.search(text) and not _STARTS_TESTS.search(text))
    ):
        return False
    is_for_tests = path.endswith("_tests.py") or bool(tests_named(command, command.arguments))
    return bool(
        _FINDS_TESTS.search(text) or "matrix" in f"{path} {text}" or is_for_tests or _is_runner(command, path, text)
    )


def _is_runner(command: Command, path: str, text: str) -> bool:
    """One that has a runner's name, but knows no framework and no test files, runs something else."""
    name = posixpath.basename(path)
    is_named_so = _NAMED_LIKE_A_RUNNER.search(name) or (name == "__main__.py" and "test" in path)
    if _LOADS_TESTS.search(text) or (_PASSES_FILES_ON.search(text) and "test_*" in text):
        return True
    if ".discover(" in text or (is_named_so and not _STARTS_PROCESSES.search(text)):
        return True
    is_asked = name != "setup.py" and command.arguments[:1] in (("test",), ("tests",))
    beside = (posixpath.join(posixpath.dirname(path), f"{module}.py") for module in _IMPORTED_FROM.findall(text))
    texts = chain([text], (command.trace.checkout.read(each) or "" for each in beside))
    return bool(is_named_so or is_asked) and any(map(_FINDS_TESTS.search, texts))


def _program_unless_idle(command: Command, path: str, text: str) -> None:
    """Many jobs call the same build scripts, which are slow to follow."""
    trace, run = (
        command.trace,
        (path, command.arguments, *(each for each in command.env.items() if f'"{each[0]}"' in text)),
    )
    if run not in trace.idle:
        with trace.noting_tests(path):
            _program(command, path, text)
        if path not in trace.led_to_tests and not trace.workspace.is_elsewhere(command.cwd):
            trace.idle.add(run)


def _program(command: Command, path: str, text: str) -> None:
    is_runner = _is_runner(command, path, text)
    is_about_tests = _FINDS_TESTS.search(text) or tests_named(command, command.arguments)
    if is_about_tests and _USES_MODAL.search(text):
        follow_app(command, path)
    elif is_runner or (is_about_tests and _STARTS_PROCESSES.search(text)):
        tree = parse_python(text)
        program = OwnProgram(command, path, tree or ast.Module([], []))
        program.follow()
        is_plain = program.starts_pytest and not _CHOOSES_TESTS.search(text) and len(program.modules) == 1
        is_open = (is_runner and not is_plain) or not tree or program.has_open_commands
        if is_open and (scope := reach(command, path, program, is_runner or not tree)):
            if ".discover(" in text and "pytest" not in text:
                scope = with_test_cases(command, scope)
            is_a_hunch = scope == EVERYTHING and tree and not _FINDS_TESTS.search(text)
            command.cannot_follow(
                f"{path} chooses its tests when it runs", scope, posixpath.basename(path) if is_a_hunch else ""
            )
