"""The commands that change the shell itself."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

from coverage_plan.ci.shell.conditions import holds
from coverage_plan.ci.shell.expansion import Expander
from coverage_plan.ci.shell.replays import remembered
from coverage_plan.ci.shell.state import Jump, Process, as_array
from coverage_plan.ci.shell.syntax import BREAK, KEEP, quoted
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.values import gap, has_gap, is_gap, narrowed
from coverage_plan.ci.workspace import absolute

_YES, _NO = Output(success=Success.YES), Output(success=Success.NO)
_GUARD = re.compile(r"""(?m)^(?:if )?\[\[? +(?:-\w +)?"?\$?\{?(\w+).*\](?: *; *then\s+| *[&|]{2} *)return\b""")


def _cd(shell: Process, command: Command) -> Output:
    if command.words[0] == "pushd":
        shell.folders.append(shell.cwd)
    target = next((word for word in command.arguments if word == "-" or not word.startswith("-")), "~/")
    before = shell.variables.get("OLDPWD", shell.cwd)
    shell.variables["OLDPWD"] = (command.cwd,)
    shell.variables["PWD"] = before if target == "-" else (absolute(command.cwd, target),)
    return Output()


def _popd(shell: Process, command: Command) -> Output:
    if shell.folders:
        shell.variables["PWD"] = shell.folders.pop()
    return Output()


def _jump(shell: Process, command: Command) -> Output:
    if not re.fullmatch(r"exit -?[1-9]\d*", " ".join(command.words)):
        raise Jump(command.words[0], Success.of({"0": True, "1": False}.get("".join(command.arguments))))
    shell.fail()
    return Output(success=Success.UNKNOWN)


def _shift(shell: Process, command: Command) -> Output:
    count = next((int(word) for word in command.arguments if re.fullmatch(r"\d{1,4}", word)), 1)
    shell.variables["@"] = narrowed(BREAK.join(each.split(BREAK)[count:]) for each in shell.variables["@"])
    return Output()


def _set(shell: Process, command: Command) -> Output:
    words = command.arguments
    if "--" in words or re.match(r"[^-+⟦]", "".join(words[:1])):
        shell.variables["@"] = (
            as_array(words[words.index("--") + 1 :] if "--" in words and words[0][:1] in "-+" else words),
        )
    return Output()


def _let(shell: Process, command: Command) -> Output:
    Expander(shell).calculate(" ".join(command.arguments))
    return Output(success=Success.UNKNOWN)


def _compgen(shell: Process, command: Command) -> Output:
    if command.arguments[:2] != ("-A", "function"):
        return Output((gap("output"),), Success.UNKNOWN)
    return Output(
        ("".join(f"{name}\n" for name in sorted(shell.functions) if name.startswith("".join(command.words[3:]))),)
    )


def _eval(shell: Process, command: Command) -> Output:
    return shell.run_source(" ".join(command.arguments), command.where)


def _source(shell: Process, command: Command) -> Output:
    name = next(iter(command.arguments), "")
    paths = command.find_file(name) if not is_gap(name.rpartition("/")[2]) else []
    if paths and command.where.startswith(f"{paths[0]}:"):  # not itself, but an installed file of the same name
        return Output()
    if not paths:
        for text in (written := command.read(name)):
            shell.run_source(text, command.where)
        return command.run(("sh", name)) if not written and name.endswith(".sh") else Output()
    return shell.either(
        [partial(_source_file, shell, command, path) for path in (paths if has_gap(name) else paths[:1])[:50]]
    )


def _source_file(shell: Process, command: Command, path: str) -> Output:
    before = {"BASH_SOURCE": shell.variables.get("BASH_SOURCE")}
    shell.variables["BASH_SOURCE"] = (command.trace.workspace.spelt(command.cwd, command.words[1], path),)
    arguments = command.arguments[1:] or [item for item in shell.variables["@"][0].split(BREAK) if item]
    try:
        text = command.trace.read(path) or ""
        if all(function.where != f"{path}:1" for function in shell.functions.values()):
            shell.restore(dict.fromkeys(_guards_in(text)))  # the shell that started this one may have set them
        run = partial(shell.with_arguments, arguments, partial(shell.run_source, text, f"{path}:1"))
        with command.trace.noting_tests(path):
            return remembered(shell, text, (path, *arguments), run)
    finally:
        shell.restore(before)


@lru_cache(maxsize=256)
def _guards_in(text: str) -> list[str]:
    """The variables by which a file of functions keeps from being sourced twice."""
    return [name for name in _GUARD.findall(text) if re.search(rf"(?m)^(?:\w+ (?:-\w+ )?)?{name}=", text)]


def _read(shell: Process, command: Command) -> Output:
    names = [word for word in command.arguments if word.isidentifier()] or ["REPLY"]
    shell.trace.names_used.update(names)
    if shell.stdin == "":
        return _NO
    # With `-d ''` it takes a whole text, unless that is a list of names which a loop goes through.
    takes_all = ("-d", "") in pairwise(command.arguments) and not shell.is_in_a_condition
    line, _, rest = (shell.stdin or gap(names[0])).partition("\0" if takes_all else "\n")
    shell.stdin = shell.stdin and rest
    separator = (command.setting("IFS") or "")[:1].strip() or None
    if any(re.fullmatch(r"-\w*a", word) for word in command.arguments):
        shell.variables[names[-1]] = (as_array(line.split(separator)),)
    else:
        items = line.strip().split(separator, len(names) - 1)
        for position, name in enumerate(names):
            shell.variables[name] = (items[position] if position < len(items) else gap(name) * has_gap(line),)
    return Output(success=Success.UNKNOWN) if shell.stdin is None else _YES


def _mapfile(shell: Process, command: Command) -> Output:
    shell.trace.names_used.add(name := command.words[-1])
    shell.variables[name] = (gap(name) if shell.stdin is None else as_array(shell.stdin.splitlines()),)
    return Output()


def _getopts(shell: Process, command: Command) -> Output:
    letters, name, *_ = (*command.arguments, "", "")
    shell.trace.names_used.update((name, "OPTARG"))
    index = "1" if command.setting("OPTIND") == "" else command.setting("OPTIND") or ""
    if len(shell.variables["@"]) > 1 or not re.fullmatch(r"\d{1,4}", index):
        shell.variables |= {name: (gap(name),), "OPTARG": (gap("OPTARG"),)}
        return Output(success=Success.UNKNOWN)
    word, following, *_ = (*shell.variables["@"][0].replace(KEEP, "").split(BREAK)[int(index) - 1 :], "", "")
    if not re.match(r"-\w", word):
        return _NO
    if word[2:] and f"{word[1]}:" not in letters:  # several in one word, which is split for the next round
        items = shell.variables["@"][0].split(BREAK)
        shell.variables["@"] = (as_array([*items[: int(index) - 1], word[:2], f"-{word[2:]}", *items[int(index) :]]),)
        word = word[:2]
    takes_next = f"{word[1]}:" in letters and len(word) == 2
    shell.variables |= {name: (word[1],), "OPTARG": (word[2:] or following,)}
    shell.variables["OPTIND"] = (str(int(index) + 1 + takes_next),)
    return _YES


def _printf(shell: Process, command: Command) -> Output:
    if command.arguments[:1] != ("-v",) or len(command.arguments) < 3:
        return command.run(command.words)
    shell.assign(command.words[2], command.run(("printf", *command.words[3:])).text)
    return Output()


def _test(shell: Process, command: Command) -> Output:
    words = [quoted(word) for word in command.arguments if word != "]"]
    return Output(success=Success.of(holds(words, command.trace.workspace, command.cwd)))


BUILTINS: dict[str, Callable[[Process, Command], Output]] = {
    **dict.fromkeys(("cd", "pushd"), _cd),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("mapfile", "readarray"), _mapfile),
    **dict.fromkeys(("test", "["), _test),
    **dict.fromkeys(("true", ":"), lambda shell, command: _YES),
    "false": lambda shell, command: _NO,
    "popd": _popd,
    "let": _let,
    "compgen": _compgen,
    "shift": _shift,
    "set": _set,
    "eval": _eval,
    "read": _read,
    "printf": _printf,
    "getopts": _getopts,
}
