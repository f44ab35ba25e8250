"""tox: the commands of the environments that a job picks."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from coverage_plan.ci.tools.fields import from_environment, with_fields
from coverage_plan.ci.tools.options import CommandLine, read_options
from coverage_plan.ci.tools.packages import install, install_project
from coverage_plan.ci.tools.short_options import unbundled
from coverage_plan.ci.tools.tox_settings import Sections, key_of, names_in, read_settings
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap, without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.wildcards import matches

_WITH_VALUE = """-e -c --conf -f -m -x --override --workdir --root --installpkg --result-json --skip-env --hashseed
    --discover --colored --runner"""
_RUN_NOTHING = ("list", "l", "config", "c", "devenv", "d", "depends", "de")
_CONDITION = re.compile(r"((?:[\w!{},.-]|(?<=,) )+):(?:\s+|$)(.*)")
_PLATFORMS = ("linux", "darwin", "win32")  # tox adds the one that it runs on to the factors
_MOST_DEPTH = 6


def tox(command: Command) -> Output:
    line = read_options(unbundled(command.arguments, "vqr"), _WITH_VALUE)
    action = next(iter(line.operands), "")
    if line.has("--version", "--help", "-l", "-a", "--notest", "--listenvs", "--showconfig") or action in _RUN_NOTHING:
        return Output((gap("environments"),))
    if action in ("exec", "e"):
        return command.run(line.after_dashes)
    path, sections = read_settings(command, line.last("-c", "--conf"))
    if not sections:
        command.cannot_follow("its settings are missing or cannot be read")
        return Output()
    for override in (*(command.setting("TOX_OVERRIDE") or "").split(";"), *line.all("-x", "--override")):
        if found := re.fullmatch(r"([^=]+)\.(\w+)(\+?)=(.*)", override, re.DOTALL):
            section, key = sections.setdefault(found[1], {}), key_of(found[2])
            section[key] = f"{section.get(key, '') if found[3] else ''}\n{found[4]}"
    root = command.moved_to(line.last("--root") or in_workspace(posixpath.dirname(path))).at(path)
    done = set[object]()
    for name in _picked(command, line, sections):
        for factors in _factors_of(name, sections):
            _Environment(root, sections, name, factors, line.after_dashes).run(done)
    return Output()


def _picked(command: Command, line: CommandLine, sections: Sections) -> list[str]:
    core = sections.get("tox", {})
    listed = names_in(with_fields(core.get("envlist", ""), lambda key: _list_part(sections, key)))
    declared = {name: own for title, own in sections.items() if title[:8] == "testenv:" for name in names_in(title[8:])}
    known = list(dict.fromkeys((*listed, *declared)))
    asked = names_in(",".join(line.all("-e")) or ",".join(command.env.get("TOXENV", ())))
    wanted = {*line.all("-m", "-f"), *line.operands}
    if "ALL" in asked or (not asked and any(map(has_gap if line.has("-m", "-f") else is_gap, wanted))):
        return [*known, *["py"] * (not listed)]
    if line.has("-f"):
        factors = {factor for each in wanted for factor in re.split(r"[-,]", each)}
        return [name for name in known if factors & set(name.split("-")) or "!" in "".join(factors)]
    if line.has("-m"):
        rows = (row.partition("=") for row in core.get("labels", "").splitlines())
        names = [name for label, _, text in rows if label.strip() in wanted for name in names_in(text)]
        base = sections.get("testenv", {})
        names += [
            n for n in known if wanted & set(re.findall(r"[\w.-]+", (base | declared.get(n, {})).get("labels", "")))
        ]
        return names if names else known
    rows = (row.partition("=") for row in sections.get("gh", {}).get("python", "").splitlines())
    names = asked or [*listed, *(name for _, _, text in rows for name in names_in(text))] or ["py"]
    names += [each for name in names if has_gap(name) for each in known if matches(without_gaps(name, "*"), each)]
    return list(dict.fromkeys(names))


def _list_part(sections: Sections, key: str) -> str:
    other = re.fullmatch(r"\[(.+)\]([\w-]+)", key)
    if other:
        return sections.get(other[1], {}).get(key_of(other[2]), gap(key))
    return gap(key) if key.startswith("env:") else f"{{{key}}}"


def _factors_of(name: str, sections: Sections) -> list[frozenset[str]]:
    """A name that is partly unknown may meet any one condition, or none."""
    own = frozenset(name.split("-"))
    texts = (text for each in sections.values() for key, text in each.items() if key.startswith(("comm", "set", "cha")))
    rows = (row.strip() for text in texts for row in text.splitlines()) if has_gap(name) else ()
    conditions = (each for row in rows if (found := _CONDITION.match(row)) for each in names_in(found[1]))
    return list(dict.fromkeys([own, *(own | set(each.split("-")) for each in conditions)]))


class _Environment:
    def __init__(
        self, command: Command, sections: Sections, name: str, factors: frozenset[str], posargs: Sequence[str]
    ) -> None:
        self.command, self.sections, self.name, self.factors, self.posargs = command, sections, name, factors, posargs
        command.trace.spend(len(sections) // 10)
        own = [title for title in sections if title.startswith("testenv:") and name in names_in(title[8:])]
        bases = [each for title in own for each in names_in(sections[title].get("base", ""))]
        self.lineage = [*own, *(title for each in bases for title in (each, f"testenv:{each}")), "testenv"]

    def run(self, done: set[object]) -> None:
        start, variables = self.command, dict[str, str]()
        for _round in range(2):  # one variable may use another
            pairs = (row.partition("=") for row in self._rows("setenv"))
            variables = {name.strip(): value.strip() for name, _, value in pairs}
            self.command = start.with_env(variables)
        install(self.command, self._rows("deps"))
        install_project(self.command, [each for row in self._rows("extras") for each in row.split(",")])
        folders = self._rows("changedir") or ["."]
        rows = [row for key in ("commandspre", "commands", "commandspost") for row in self._rows(key)]
        if (work := (*folders, *rows, *variables.items())) not in done:
            done.add(work)
            for folder in folders:
                for row in rows:
                    self.command.moved_to(folder).shell(row.lstrip("-! "))

    def _rows(self, key: str, section: str | None = None, depth: int = 0) -> list[str]:
        titles = self.lineage if section is None else [section, *["testenv"] * section.startswith("testenv:")]
        for text in (self.sections[title][key] for title in titles if key in self.sections.get(title, ())):
            self.command.trace.spend(1 + len(text) // 500)
            rows = self._that_apply(text) if depth < _MOST_DEPTH else []
            if rows or not text.strip():  # a setting of which no line applies is as good as absent
                texts = (with_fields(row, lambda key: self._value(key, depth)) for row in rows)
                return [row for text in texts for row in text.splitlines() if row.strip()]
        return []

    def _that_apply(self, text: str) -> list[str]:
        kept, applies, goes_on = "", True, False
        for row in (re.sub(r"(?<!\S)#.*", "", row).strip() for row in text.splitlines()):
            found = _CONDITION.match(row)
            applies = (
                any(map(self._has_factors, names_in(found[1]))) if found else applies or not goes_on or kept[-1:] == " "
            )
            row, goes_on = found[2] if found else row, row.endswith("\\")
            kept += "" if not applies else f"{row[:-1]} " if goes_on else f"{row}\n"
        return re.sub(r"(?<=\s)\[\](?=\s)", "{posargs}", kept).strip().splitlines()

    def _has_factors(self, condition: str) -> bool:
        return all(
            factor[1:] not in self.factors if factor.startswith("!") else factor in (*self.factors, *_PLATFORMS)
            for factor in condition.split("-")
        )

    def _value(self, key: str, depth: int) -> str:
        kind, _, rest = key.partition(":")
        if other := re.fullmatch(r"\[(.+)\]([\w-]+)", key):
            return "\n".join(self._rows(key_of(other[2]), other[1], depth + 1))
        if kind == "posargs":
            return shlex.join(self.posargs) or rest
        if kind == "env":
            return from_environment(self.command, rest)
        fixed = {"envpython": "python", "envname": self.name, "/": "/", ":": ":"}
        fixed |= dict.fromkeys(("toxinidir", "toxroot"), self.command.cwd)
        if kind == "tty" or key_of(key) in fixed:
            return fixed.get(key_of(key), "")
        return " ".join(self._rows(key_of(key), depth=depth + 1)) or gap(key)
