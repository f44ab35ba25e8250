"""Where the paths that a job uses lie in the checkout.

A job sees the checkout under other names: a runner's folder, a container's mount, a copy. The names that its steps
set up are tracked. Any other path is matched by its last parts, which errs towards finding a file.
"""

import posixpath
import re
from dataclasses import dataclass, field

from coverage_plan.ci.checkout import Checkout, is_within
from coverage_plan.ci.values import Choices, gap, has_gap, is_gap, joined, without_gaps

WORKSPACE = "/runner/work/checkout"
ENV_FILE, OUTPUT_FILE = "/runner/env", "/runner/output"

_LOG = re.compile(r"(?i)\.log$|[/⟦_](?:log_?file|step_summary)⟧$")


@dataclass
class Workspace:
    checkout: Checkout
    # By absolute path: the folder of the checkout that is seen there, or None for another repository.
    mounts: dict[str, str | None] = field(default_factory=lambda: {WORKSPACE: ""})
    written: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what the job's own steps wrote, by path
    may_be_replaced: bool = False  # a repository that seems to be another was checked out in this one's place

    def mount(self, cwd: str, source: str, target: str) -> None:
        """From now on `target` shows what `source` does."""
        found = self.placed(absolute(cwd, source))
        if found is not None and self.checkout.exists(found) and self.existing(absolute(cwd, target)) is None:
            self.mounts[absolute(cwd, target)] = found

    def copied_into(self, folder: str) -> list[str]:
        """The tests of the checkout that the job has put somewhere below an absolute path."""
        inside = (found for mount, found in self.mounts.items() if found and mount.startswith(f"{folder}/"))
        return list(filter(self.checkout.holds_tests, inside))

    def write(self, path: str, texts: Choices, append: bool) -> None:
        """What is added to a log is not kept, since every branch would double its texts."""
        if append and _LOG.search(path):
            self.written[path] = (gap("log"),)
        elif path != "/dev/null":
            self.written[path] = joined([self.written.get(path, ("",)), texts]) if append else texts

    def lasting_state(self) -> object:
        """What later steps depend on, even if they never name it: the mounts, and the runner's own files."""
        return dict(self.mounts), [self.written.get(path) for path in (ENV_FILE, OUTPUT_FILE)]

    def add_other_repository(self, path: str) -> None:
        if path != WORKSPACE and not self.existing(path):
            self.mounts[path] = None
        self.may_be_replaced |= path == WORKSPACE

    def may_come_from_elsewhere(self, path: str) -> bool:
        """For an absolute path that the checkout lacks: whether another repository explains it."""
        return self.is_elsewhere(path) or (self.may_be_replaced and is_within(path, WORKSPACE))

    def is_elsewhere(self, path: str) -> bool:
        """Whether an absolute path lies in another repository."""
        mount = self._mount_of(path)
        return mount is not None and self.mounts[mount] is None

    def placed(self, path: str) -> str | None:
        """An absolute path as a path below the checkout, whether or not it exists."""
        mount = self._mount_of(path)
        if mount is None or (folder := self.mounts[mount]) is None:
            return None
        return posixpath.join(folder, path[len(mount) :].lstrip("/")).rstrip("/")

    def existing(self, path: str) -> str | None:
        placed = self.placed(path)
        return self.checkout.real(placed) if placed is not None and self.checkout.exists(placed) else None

    def find(self, cwd: str, word: str) -> list[str]:
        """The files or folders that a word may mean. A gap or a wildcard in it stands for any text."""
        path = absolute(cwd, word)
        if (found := self.existing(path)) is not None:
            return [found]
        if not word or is_gap(word) or len(word) > 1000 or self.is_elsewhere(path):
            return []
        placed = self.placed(path)
        if placed and (matched := self._matching(placed)):
            return matched
        parts = (placed or path).strip("/").split("/")
        named = [part for part in word.split("/") if part not in ("", ".", "..")]
        # The folder is right and only the last part is missing, so the file is gone rather than somewhere else.
        if placed and len(named) > 1 and not has_gap(placed) and self.checkout.is_folder(posixpath.dirname(placed)):
            return []
        tails = ["/".join(parts[start:]) for start in range(len(parts)) if not is_gap(parts[start])]
        for tail in tails:
            if matched := self._matching(tail):
                return matched
        for tail in tails[: len(tails) - 1 if placed and len(named) > 1 and self.existing(cwd) is not None else None]:
            if matched := self._matching(f"**/{tail}") if _is_pattern(tail) else self.checkout.ending_with(tail):
                return matched
        return []

    def spelt(self, cwd: str, word: str, found: str) -> str:
        """An absolute path for what `find` found, so that a script can work out the folders around it."""
        return absolute(cwd, word) if self.existing(absolute(cwd, word)) == found else in_workspace(found)

    def find_file(self, cwd: str, word: str) -> list[str]:
        return [path for path in self.find(cwd, word) if path in self.checkout.files]

    def folder(self, cwd: str) -> str | None:
        """The folder of the checkout that a job is in. None if that is not certain."""
        if (found := self.existing(cwd)) is not None:
            return found
        folders = [] if has_gap(posixpath.basename(cwd)) else self.find("/", cwd)
        if not folders and re.fullmatch(r"/\w+", cwd) and cwd not in ("/tmp", *self.mounts):
            return ""  # where an image keeps its copy of the checkout
        return folders[0] if len(folders) == 1 and self.checkout.is_folder(folders[0]) else None

    def find_module(self, cwd: str, dotted: str) -> list[str]:
        """The file or folder of a Python module."""
        path = dotted.replace(".", "/")
        for candidate in (f"{path}.py", path):
            if (found := self.existing(absolute(cwd, candidate))) is not None:
                return [found]
        if has_gap(dotted):
            return self.find(cwd, f"{path}.py")
        packages = [found for found in self.checkout.ending_with(path) if self.checkout.is_folder(found)]
        tops = [found for found in (*self.checkout.ending_with(f"{path}.py"), *packages) if self._is_top(found, path)]
        name, _, rest = dotted.partition(".")
        if not tops and "." in rest and self.checkout.may_be_called(name):  # the checkout itself is the package
            inside = rest.replace(".", "/")
            tops = [each for each in (f"{inside}.py", inside) if self.checkout.exists(each)][:1]
        # A package may be installed under a shorter name than its folders give it.
        return tops or [found for found in packages if "/" in path and self.checkout.holds_tests(found)]

    def _is_top(self, found: str, module_path: str) -> bool:
        """Whether the module could be imported by that name: the folder above it is no package."""
        above = found.removesuffix(".py").removesuffix(module_path)
        return f"{above}__init__.py" not in self.checkout.files

    def _matching(self, path: str) -> list[str]:
        if not _is_pattern(path):
            return [self.checkout.real(path)] if self.checkout.exists(path) else []
        parts = ["**/*" if is_gap(part) else without_gaps(part, "*") for part in path.split("/")]
        return self.checkout.glob("/".join(parts).replace("**/*/", "**/"))

    def _mount_of(self, path: str) -> str | None:
        return max((mount for mount in self.mounts if is_within(path, mount)), key=len, default=None)


def absolute(cwd: str, word: str) -> str:
    """A gap at the start of a path stands for a folder of its own."""
    word = re.sub(r"^[A-Za-z]:(?=/)", "", word.replace("\\", "/"))
    starts_anew = "/" in word and (is_gap(word.partition("/")[0]) or word.startswith("~"))
    return "/" + posixpath.normpath(posixpath.join("/" if starts_anew else cwd, word)).lstrip("/")


def in_workspace(path: str) -> str:
    return absolute(WORKSPACE, path)


def _is_pattern(path: str) -> bool:
    return has_gap(path) or "*" in path or "?" in path
