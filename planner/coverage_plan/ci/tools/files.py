"""Commands that give the checkout's files another place, or bring another repository's."""

import posixpath

from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.pytest_settings import drop_settings
from coverage_plan.ci.tools.text import lines
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.values import gap, has_gap
from coverage_plan.ci.workspace import WORKSPACE, absolute
from coverage_plan.wildcards import matches


def copy(command: Command) -> Output:
    """`cp`, `mv`, `ln` and `rsync`. Whether the target is a folder that exists is not known, so it may be either."""
    line, workspace = (
        read_options(command.arguments, "--exclude" + " -t" * (command.words[0] != "rsync")),
        command.trace.workspace,
    )
    *sources, target = (*line.operands, *(f"{folder}/" for folder in line.all("-t") if folder)) or ("",)
    drop_settings(command, sources if command.words[0] == "mv" else ())
    for source in sources[:200]:
        if (texts := workspace.written.get(absolute(command.cwd, source))) is not None:
            workspace.write(
                absolute(command.cwd, target + posixpath.basename(source) * target.endswith("/")), texts, False
            )
        if command.words[0] == "ln" and workspace.existing(absolute(command.cwd, source)) is None:
            source = posixpath.join(posixpath.dirname(target), source)  # a link's text starts at its own folder
        if workspace.placed(absolute(command.cwd, source)) in command.trace.checkout.files or not target.endswith("/"):
            workspace.mount(command.cwd, source, target) if len(sources) == 1 else None
        workspace.mount(command.cwd, source, posixpath.join(target, posixpath.basename(source)))
    return Output()


def remove(command: Command) -> Output:
    drop_settings(command, command.arguments)
    return Output()


def git(command: Command) -> Output:
    action, *words = read_options(command.arguments, "-C -c", stop=True).operands or ("",)
    if action == "rev-parse" and "--show-toplevel" in words:
        return lines([WORKSPACE])
    if action == "ls-files" and (folder := command.folder) is not None:
        line, checkout = read_options(words), command.trace.checkout
        patterns = [each for word in (*line.operands, *line.after_dashes) for each in (word, f"{word.rstrip('/')}/*")]
        names = [path[len(folder) :].lstrip("/") for path in checkout.below(folder) if path in checkout.files]
        command.trace.spend(len(names) // 20)
        names = [name for name in names if any(matches(each.replace("**/", "*"), name) for each in patterns or "*")]
        command.trace.note_paths(posixpath.join(folder, name) for name in names)
        return lines(names)
    if action == "clone":
        address, *rest = read_options(words, "-b --branch --depth -j --jobs -c -o --filter").operands or ("",)
        name = posixpath.basename(address.rstrip("/")).removesuffix(".git")
        if not has_gap(name) and not command.trace.checkout.may_be_called(name):
            command.trace.workspace.add_other_repository(absolute(command.cwd, rest[0] if rest else name))
        else:
            command.trace.workspace.mount(command.cwd, WORKSPACE, rest[0] if rest else name)
    return Output(
        (gap("changed_files" if action == "diff" else "git"),), Success.UNKNOWN if action == "diff" else Success.LIKELY
    )
