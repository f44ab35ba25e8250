"""Modal: a function runs on the GPU that its decorator names, not on the job's own runner."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from coverage_plan.ci.model import EVERYTHING, RunnerLabel
from coverage_plan.ci.tools.mentions import tests_in_text
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.python_source import Names, Program, last_name, parse_python
from coverage_plan.ci.tools.python_values import texts, word_lists
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap
from coverage_plan.ci.workspace import absolute
from coverage_plan.evidence.source.syntax import FunctionNode

_CALLS_REMOTELY = ("remote", "spawn", "map", "starmap", "local", "remote_gen", "for_each")


def modal(command: Command) -> Output:
    if command.arguments[:1] != ("run",):
        return Output()
    reference, *rest = read_options(command.arguments[1:], "-e --env -w --write-result", stop=True).operands or ("",)
    name, _, function = reference.partition("::")
    paths = command.find_file(name) or command.trace.workspace.find_module(command.cwd, name)
    if not paths:
        command.cannot_follow("its Modal app is not in the checkout")
    given = read_options(rest, [word for word in rest if word.startswith("--") and "=" not in word]).options
    for path in paths:
        follow_app(command, path, function.rpartition(".")[2], {k[2:].replace("-", "_"): v for k, v in given})
    return Output()


def follow_app(command: Command, path: str, function: str = "", arguments: Names | None = None) -> None:
    text = command.trace.read(path) or ""
    # A remote function does not inherit the job's variables, so only those that the app reads make a difference.
    read = sorted((name, value) for name, value in command.env.items() if f'"{name}"' in text or "GPU" in name)
    if not command.trace.is_new((path, function, repr(arguments), *read)):
        return
    tree = parse_python(text)
    if tree is None:
        command.cannot_follow(f"{path} cannot be parsed")
        return
    app = _App(command, path, tree)
    app.block(tree.body, app.globals)
    entries = [each for name, each in app.functions.items() if name == function]
    for entry in entries or app.decorated("local_entrypoint") or app.decorated("function"):
        if entry not in app.entered:
            app.call(entry, keywords=arguments)
    found = [each for label, each in command.trace.remote.items() if label.where.startswith(f"{path}:")]
    if not any(each.says_something for each in found) and re.search(r"[\"' ]pytest[\"' ]+(?:,|-|\S*test)", text):
        scope = tests_in_text(command, text)
        if any(map(command.trace.checkout.is_folder, scope)):  # then a bare pattern is for the files in there
            scope = tests_in_text(command, re.sub(r"""(?<=["'])[\w.]*\*[\w.*]*(?=["'])""", "", text))
        command.cannot_follow(f"how {path} starts pytest could not be worked out", scope or EVERYTHING)


class _App(Program):
    def __init__(self, command: Command, path: str, tree: ast.Module) -> None:
        super().__init__(command, path, tree)
        self.image_folder = command.cwd
        self.image_commands: list[tuple[str, ...]] = []
        self.sandboxes: list[RunnerLabel] = []

    def decorated(self, decorator: str) -> list[FunctionNode]:
        return [each for each in self.functions.values() if decorator in map(last_name, each.decorator_list)]

    def call(self, function: FunctionNode, arguments: Sequence[Any] = (), keywords: Names | None = None) -> Any:
        decorators = [each for each in function.decorator_list if last_name(each) in ("function", "cls")]
        if not decorators:
            return super().call(function, arguments, keywords)
        before = self.command
        for label in self._labels(decorators[0], self.globals):
            with self.command.trace.on(label):
                self.command = replace(before, cwd=self.image_folder)
                for words in self.image_commands:
                    self.command.run(words)
                super().call(function, arguments, keywords)
        self.command = before
        return gap(function.name)

    def _labels(self, call: ast.expr, names: Names) -> list[RunnerLabel]:
        node = next((each.value for each in getattr(call, "keywords", ()) if each.arg == "gpu"), None)
        if node is None:
            return [RunnerLabel("Modal CPU", f"{self.path}:{call.lineno}", "modal")]
        if isinstance(node, ast.Call) and "gpu" in ast.unparse(node.func).split("."):  # modal.gpu.A100(count=2)
            counts = [f":{texts(self.value(each.value, names))[0]}" for each in node.keywords if each.arg == "count"]
            found = [last_name(node) + "".join(counts)]
        else:  # a list gives fallbacks
            found = [words[0] for words in word_lists(self.value(node, names)) if words]
        return [RunnerLabel(text, f"{self.path}:{node.lineno}", "modal") for text in found]

    def start(self, command: Command, script: str | None = None) -> None:
        for label in self.sandboxes:
            with command.trace.on(label):
                super().start(command, script)
        if not self.sandboxes:
            super().start(command, script)

    def framework_call(self, name: str, node: ast.Call, arguments: list[Any], keywords: Names) -> bool:
        owner = last_name(node.func.value) if isinstance(node.func, ast.Attribute) else ""
        first = texts(arguments[0] if arguments else keywords.get("local_path", ""))[0]
        if name in _CALLS_REMOTELY and owner in self.functions:
            self.call(self.functions[owner], [gap("item")] if "map" in name else arguments, keywords)
        elif name in ("add_local_dir", "copy_local_dir", "from_local_dir"):
            target = texts(arguments[1] if arguments[1:] else keywords.get("remote_path", "/root"))[0]
            self.command.trace.workspace.mount(self.command.cwd, "." if has_gap(first) else first, target)
        elif name == "workdir":
            self.image_folder = absolute("/root", first)
        elif name in ("pip_install", "uv_pip_install"):
            self.image_commands += word_lists(["pip", "install", *arguments])
        elif name == "create" and owner == "Sandbox":
            given = [RunnerLabel(text, f"{self.path}:{node.lineno}", "modal") for text in texts(keywords.get("gpu"))]
            self.sandboxes = [each for each in given if not has_gap(each.text)] or self._labels(node, self.globals)
        else:
            return False
        return True
