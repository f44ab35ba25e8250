"""`bash`, `pwsh` and their kin, and the scripts of the checkout."""

import posixpath
import re
from dataclasses import replace

from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.shell.syntax import from_windows
from coverage_plan.ci.tools import python
from coverage_plan.ci.tools.mentions import LIST_SUFFIXES, TEST_WORD, tests_in_text, tests_named
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap
from coverage_plan.ci.workspace import absolute, in_workspace

WINDOWS_SUFFIXES = (".ps1", ".bat", ".cmd")
SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".slurm", ".sbatch", *WINDOWS_SUFFIXES)
_NAMED_FOR_A_CHORE = re.compile(r"(?i)(?:clean|upload|download|install|report|publish|collect|merge|parse)(?!\S*and)")


def bash(command: Command) -> Output:
    words, is_inline = iter(command.arguments), False
    for word in words:
        if re.fullmatch(r"[-+]\w*[oO]", word):
            next(words, "")
        is_inline |= bool(re.fullmatch(r"-[a-z]*c[a-z]*", word))
        if word == "-n":  # it only checks the syntax
            return Output()
        if word == "-s":
            break
        if not word.startswith(("-", "+")):
            if is_inline:
                return command.trace.run_script([word], replace(command, words=tuple(words) or ("sh",)))
            return script(replace(command, words=(word, *words)))
    return replace(command, stdin=None).shell(command.stdin or "", [word for word in words if word != "--"])


def powershell(command: Command) -> Output:
    words = command.arguments
    for position, word in enumerate(words):
        if word.lower().endswith(WINDOWS_SUFFIXES) and " " not in word:
            return script(replace(command, words=words[position:]))
        if word.lower() in ("-c", "-command", "/c", "//c"):
            return windows_script(command, " ".join(words[position + 1 :]))
    return Output()


def windows_script(command: Command, text: str) -> Output:
    """Every line is taken, whatever its condition. So a variable may hold any value that some line gives it."""
    lines, assigned = [""] * (text.count("\n") + 1), set()
    for offset, line in from_windows(text):
        if line.count('"') % 2 == line.count("'") % 2 == 0 and line.count("(") == line.count(")"):
            name = line.partition("=")[0]
            lines[offset] = ("[ $maybe ] && " if name in assigned else "") + line.replace("`", "")
            assigned.add(name) if name.isidentifier() else None
    return command.trace.run_script(["\n".join(lines)], command)


def script(command: Command) -> Output:
    """The first word is a file to run."""
    name, workspace = command.words[0], command.trace.workspace
    if written := workspace.written.get(absolute(command.cwd, name)):
        return [command.trace.run_script([text], command) for text in written][-1]
    paths = [
        path for path in command.find_file(name) if not is_gap(posixpath.basename(name)) or _is_script(command, path)
    ]
    outputs = [
        _file(replace(command, words=(workspace.spelt(command.cwd, name, p), *command.arguments)), p) for p in paths
    ]
    if not paths and not workspace.may_come_from_elsewhere(absolute(command.cwd, name)):
        scope = tests_named(command, command.arguments)
        is_script = name.endswith(SCRIPT_SUFFIXES) or has_gap(posixpath.basename(name))
        title = " ".join((posixpath.basename(name), *command.arguments[:1]))
        if scope or (is_script and TEST_WORD.search(title) and not _NAMED_FOR_A_CHORE.match(title)):
            command.may_run_tests("the script is not in the checkout", scope)
        command.trace.found.runs_other_tests |= "test" in name.lower()
    return outputs[-1] if outputs else Output((gap(posixpath.basename(name)),))


def _is_script(command: Command, path: str) -> bool:
    return path.endswith(SCRIPT_SUFFIXES) or (command.trace.checkout.read(path) or "").startswith("#!")


def _file(command: Command, path: str) -> Output:
    text = command.trace.read(path) or ""
    interpreter = text.partition("\n")[0] if text.startswith("#!") else ""
    if path.endswith(".py") or re.search(r"python|\buv\b", interpreter):
        return python.script(command)
    if path.lower().endswith(WINDOWS_SUFFIXES):
        folder = in_workspace(posixpath.dirname(path))
        return windows_script(command.at(path, 1).with_env({"PSScriptRoot": folder}), text)
    is_named_so = path.endswith(SCRIPT_SUFFIXES) or "." not in posixpath.basename(path)
    if re.search(r"sh\b", interpreter) or (not interpreter and is_named_so):
        with command.trace.noting_tests(path):
            return command.trace.run_script([text], command.at(path, 1))
    if "pytest" in text and not path.endswith((".json5", *LIST_SUFFIXES)):
        command.cannot_follow(f"{path} is in a language that is not read", tests_in_text(command, text) or EVERYTHING)
    return Output((gap("output"),))
