"""`local`, `export`, `declare` and `unset`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from coverage_plan.ci.shell.expansion import Expander, entries_of
from coverage_plan.ci.shell.state import EXPORTED_FUNCTIONS, Locals, Process
from coverage_plan.ci.shell.syntax import source
from coverage_plan.ci.trace import Output, Success
from coverage_plan.ci.values import gap, narrowed

_NAME_AND_VALUE = re.compile(r"(?s)([A-Za-z_]\w*)(?:=(.*))?")


def declare(shell: Process, node: Node, assign: Callable[[Node], Output]) -> Output:
    keyword, parts = source(node.children[0]), node.named_children
    flags = "".join(source(each)[1:] for each in parts if source(each).startswith("-"))
    parts = [each for each in parts if not source(each).startswith("-") and each.type != "comment"]
    if set(flags) & set("fFp"):
        return _about_functions(shell, keyword == "export" or "x" in flags, list(map(source, parts)), flags)
    own = shell.locals[-1] if shell.locals and keyword in ("local", "declare", "typeset") and "g" not in flags else None
    for part in parts:
        if part.type == "variable_assignment":
            _hide(shell, own, name := source(part.children[0]))
            assign(part)
            if "n" in flags and own:
                _refer(shell, own, name)
            continue
        values: dict[str, list[str]] = {}
        for word in (word for way in Expander(shell).fields([part], shell.cwd[0]) for word in way):
            if found := _NAME_AND_VALUE.fullmatch(word):
                values.setdefault(found[1], []).extend([] if found[2] is None else [found[2]])
        for name, texts in values.items():
            if _hide(shell, own, name) or texts:
                shell.assign(name, narrowed(texts or [""]))
    return Output()


def _about_functions(shell: Process, exports: bool, names: Sequence[str], flags: str) -> Output:
    if exports:
        shell.trace.one_offs += 1
        known = [(name, shell.functions[name]) for name in names if name in shell.functions]
        more = (f"{each.where}\n{name}() {each.text}" for name, each in known)
        shell.assign(EXPORTED_FUNCTIONS, tuple(dict.fromkeys((*shell.variables.get(EXPORTED_FUNCTIONS, ()), *more))))
        return Output()
    is_a_list = flags == "F" and not names
    text = "".join(f"declare -f {name}\n" for name in sorted(shell.functions)) if is_a_list else gap("declarations")
    return Output((text,), Success.UNKNOWN)


def _hide(shell: Process, own: Locals | None, name: str) -> bool:
    """Whether it is a new local variable."""
    if own is None or name in own.hidden:
        return False
    own.hidden |= {each: shell.variables.get(each) for each in (name, entries_of(name))}
    return True


def _refer(shell: Process, own: Locals, name: str) -> None:
    """A reference is a copy, which is written back when the function ends."""
    target, *others = shell.variables.get(name) or ("",)
    shell.trace.names_used.update((target, entries_of(target)))
    if others or not target.isidentifier():
        shell.assign(name, (gap(name),))
        return
    pairs = {name: target, entries_of(name): entries_of(target)}
    shell.restore({copy: shell.variables.get(original) for copy, original in pairs.items()})
    own.references |= pairs


@contextmanager
def with_locals(shell: Process) -> Iterator[None]:
    """Around the body of a function."""
    shell.locals.append(own := Locals())
    try:
        yield
    finally:
        shell.locals.pop()
        results = {original: shell.variables.get(copy) for copy, original in own.references.items()}
        shell.restore(own.hidden | results)


def unset(shell: Process, node: Node) -> Output:
    """An item of an array stays, so that more tests count as run."""
    names = [word for way in Expander(shell).fields(node.named_children, shell.cwd[0]) for word in way]
    if "-f" not in names:
        shell.trace.names_used.update(names)
        shell.restore(dict.fromkeys(each for name in names if name != "PWD" for each in (name, entries_of(name))))
    return Output()
