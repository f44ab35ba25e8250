"""The lists, scripts and folders of tests that one job of a workflow uploads and another downloads."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from coverage_plan.ci.checkout import is_within
from coverage_plan.ci.values import Choices, narrowed, without_gaps
from coverage_plan.ci.workspace import Workspace, in_workspace


@dataclass
class Artifacts:
    """By the name of the artifact and the path inside it."""

    written: dict[tuple[str, str], Choices] = field(default_factory=dict)
    copied: dict[tuple[str, str], str] = field(default_factory=dict)  # from this absolute path in the checkout

    def upload(self, workspace: Workspace, inputs: Mapping[str, str]) -> None:
        """Paths are kept from the deepest folder that holds them all."""
        name, lines = inputs.get("name", "artifact"), inputs.get("path", "").split("\n")
        paths = [in_workspace(line.strip().removesuffix("/**")) for line in lines if line.strip()[:1] not in "!#"]
        top = posixpath.commonpath(paths or ["/"])
        top = posixpath.dirname(top) if top in workspace.written or top.endswith(".py") else top
        for path in paths:
            if (found := workspace.existing(path)) and workspace.checkout.holds_tests(found):
                self.copied[name, posixpath.relpath(path, top)] = in_workspace(found)
            # One that seems empty was filled in a way that was not seen.
            for file in (file for file, texts in workspace.written.items() if is_within(file, path) and any(texts)):
                key = name, posixpath.relpath(file, top)
                self.written[key] = narrowed((*self.written.get(key, ()), *workspace.written[file]))

    def download(self, workspace: Workspace, inputs: Mapping[str, str]) -> None:
        """Without a name, each artifact gets a folder of its own."""
        pattern = without_gaps(inputs.get("name") or inputs.get("pattern") or "*", "*")
        is_flat = inputs.get("name") or inputs.get("merge-multiple") == "true"
        files: dict[str, Choices] = {}
        for name, inner in (key for key in (*self.copied, *self.written) if fnmatchcase(key[0], pattern)):
            path = in_workspace(posixpath.join(inputs.get("path") or ".", "" if is_flat else name, inner))
            if (name, inner) in self.copied:
                workspace.mount("/", self.copied[name, inner], path)
            else:
                files[path] = narrowed((*files.get(path, ()), *self.written[name, inner]))
        workspace.written |= files
