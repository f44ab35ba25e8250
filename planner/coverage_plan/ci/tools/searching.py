"""`grep` and `find`. A test that cannot be worked out lets every line or file through."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase, translate
from itertools import takewhile

from coverage_plan.ci.patterns import from_basic, searched
from coverage_plan.ci.tools.feeding import run_for_each
from coverage_plan.ci.tools.listings import unknown_output
from coverage_plan.ci.tools.options import read_options
from coverage_plan.ci.tools.text import input_texts, lines
from coverage_plan.ci.trace import Command, Output, Success
from coverage_plan.ci.truth import all_of, any_of, negated
from coverage_plan.ci.values import gap, has_gap, narrowed, without_gaps
from coverage_plan.ci.workspace import WORKSPACE, absolute

_CHANGES_THE_MATCH = re.compile(r"--(?:invert|ignore|extended|fixed|perl|word|line-r|regexp|file|only|count|null)")


def grep(command: Command) -> Output:
    split = ([f"-{c}" for c in word[1:]] if re.fullmatch(r"-[a-zA-Z]+", word) else [word] for word in command.arguments)
    line = read_options([word for each in split for word in each], "-e -f -m -A -B -C --include --exclude")
    flags = "".join(name[1:] for name, _ in line.options if not name.startswith("--"))
    flags += {"egrep": "E", "fgrep": "F"}.get(command.words[0], "")
    patterns, names = line.all("-e") or line.operands[:1], line.operands[0 if line.has("-e", "-f") else 1 :]
    if set(flags) & set("oc"):
        return replace(unknown_output(command), success=Success.UNKNOWN)
    if line.has("-f"):
        given = input_texts(command, line.all("-f"))
        patterns = [*line.all("-e"), *(given[0].splitlines() if len(given) == 1 else [gap("patterns")])]
    expressions = [_expression(part, flags) for each in patterns for part in each.split("\n")]
    is_known = not set(flags) & set("ABCz") and not any(_CHANGES_THE_MATCH.match(name) for name, _ in line.options)

    def is_kept(text: str) -> bool | None:
        if not is_known or has_gap(text):
            return None
        command.trace.spend(len(expressions) // 20)
        found = any_of(searched(each, text) for each in expressions)
        return negated(found) if "v" in flags else found

    def is_listed(path: str) -> bool:
        rows = set((command.trace.checkout.read(path) or "").splitlines())
        command.trace.spend(len(rows) // 200)
        # A line too long to search is data, which holds no marks or imports.
        return any_of(is_kept(row) for row in rows if len(row) <= 500) is not ("L" in flags)

    if set(flags) & set("lL"):
        walked = (each for name in names or (".",) for each in _walk(command, name).items())
        files = {
            name: path for name, path in walked if name.endswith(".py") and _is_included(name, line.all("--include"))
        }
        kept = {
            name: path
            for name, path in files.items()
            if not command.trace.checkout.holds_tests(path) or is_listed(path)
        }
        command.trace.note_paths(kept.values())
        return replace(lines(kept if files else [gap("files")]), success=Success.UNKNOWN)

    texts, truths = list[str](), set[bool | None]()
    for text in input_texts(command, names):
        rows = {row: is_kept(row) for row in dict.fromkeys(text.splitlines())}
        command.trace.spend(len(rows) // 20)
        texts += lines(row for row, kept in rows.items() if kept is not False and "q" not in flags).text
        truths.add(any_of(rows.values()))
    return Output(tuple(texts), Success.of(truths.pop() if len(truths) == 1 else None))


def _expression(pattern: str, flags: str) -> str:
    text = re.escape(pattern) if "F" in flags else pattern if set(flags) & set("EP") else from_basic(pattern)
    text = f"^(?:{text})$" if "x" in flags else rf"(?<!\w)(?:{text})(?!\w)" if "w" in flags else text
    return f"(?i){text}" if "i" in flags else text


def _is_included(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(posixpath.basename(name), without_gaps(each, "*")) for each in patterns or "*")


def _walk(command: Command, start: str) -> dict[str, str]:
    """By the name that `find` would print: each path of the checkout at or below `start`."""
    found: dict[str, str] = {}
    for top in command.find(start):
        spelt = start if command.trace.workspace.existing(absolute(command.cwd, start)) == top else f"{WORKSPACE}/{top}"
        found[spelt] = top
        folder, length = posixpath.join(spelt, ""), len(posixpath.join(top, ""))
        found |= {folder + path[length:]: path for path in command.trace.checkout.below(top)}
    command.trace.spend(len(found) // 20)
    return found


def find(command: Command) -> Output:
    words = list(command.arguments)
    first = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!")) and word != "-L"), len(words))
    action = next((at for at, word in enumerate(words) if word in ("-exec", "-execdir")), len(words))
    tests, found, shown = words[first:action], dict[str, str](), list[str]()
    template = tests.pop(tests.index("-printf") + 1) if "-printf" in tests[:-1] else "%p\n"
    for start in [word for word in words[:first] if word != "-L"] or ["."]:
        inside = _walk(command, start)
        if "-o" not in tests and "(" not in tests and "-name" in tests[:-1] and not {"!", "-not", "-prune"} & {*tests}:
            pattern = without_gaps(tests[tests.index("-name") + 1], "*")  # most finds ask only this, of many files
            fits = re.compile(translate(pattern)).match
            fitting = {name: path for name, path in inside.items() if fits(name.rpartition("/")[2])}
        else:
            fitting = inside
        kept = {name: p for name, p in fitting.items() if _is_found(command, tests, start, name, p) is not False}
        command.trace.note_paths(kept.values())
        found |= (kept := kept if inside else {f"{start}/{gap('file')}": ""})
        shown += (_formatted(template, start, name) for name in kept)
    if not (started := list(takewhile(lambda word: word not in (";", "+"), words[action + 1 :]))):
        return Output(narrowed(["" if "-delete" in words else "".join(shown)]))
    holds_tests = command.trace.checkout.holds_tests
    names = [name for name, path in found.items() if name.endswith((".py", ".sh", "⟧")) or holds_tests(path)]
    return run_for_each(command, started, "{}", names)


def _formatted(template: str, start: str, name: str) -> str:
    if template == "%p\n":
        return f"{name}\n"
    folder, last = posixpath.split(name)
    parts = {"%p": name, "%P": name.removeprefix(start).lstrip("/"), "%f": last, "%h": folder, "\\n": "\n", "\\0": "\n"}
    return re.sub(r"%.|\\[n0]", lambda found: parts.get(found[0], gap("detail")), template)


def _is_found(command: Command, tests: list[str], start: str, name: str, path: str) -> bool | None:
    if "-prune" in tests:
        at = tests.index("-prune")
        if tests[at + 1 : at + 2] != ["-o"] or "-prune" in tests[at + 1 :]:
            return None if name.endswith((".py", ".sh")) else False
        depth = name.rstrip("/").count("/") - start.rstrip("/").count("/")
        way_there = ((name.rsplit("/", up)[0], path.rsplit("/", up)[0]) for up in range(depth + 1))
        is_pruned = any(_is_found(command, tests[:at], start, *each) for each in way_there)
        return not is_pruned and _is_found(command, tests[at + 2 :], start, name, path)
    groups: list[list[list[bool | None]]] = [[[]]]  # parentheses, then alternatives, then what they join
    inverted, words = [False], iter(tests)
    for word in words:
        truth: bool | None = None
        if word in ("!", "-not"):
            inverted[-1] = True
        elif word == "(":
            groups.append([[]])
            inverted.append(False)
        elif word in ("-o", "-or"):
            groups[-1].append([])
        elif word not in ("-a", "-and", "-print", "-print0", "-printf"):
            if word == ")" and len(groups) > 1:
                truth, _ = any_of(map(all_of, groups.pop())), inverted.pop()
            elif word in ("-name", "-iname", "-path", "-ipath", "-wholename") and not has_gap(
                pattern := next(words, "")
            ):
                subject = posixpath.basename(name) if word in ("-name", "-iname") else name
                truth = fnmatchcase(subject.lower(), pattern.lower()) if "-i" in word else fnmatchcase(subject, pattern)
            elif word == "-regex" and not set(pattern := next(words, "")) & set("(|{"):  # those differ by dialect
                truth = searched(f"^{pattern}$", name)
            elif word == "-type":
                truth = command.trace.checkout.is_folder(path) == (next(words, "") == "d")
            elif word in ("-maxdepth", "-mindepth") and re.fullmatch(r"\d", limit := next(words, "")):
                depth = name.rstrip("/").count("/") - start.rstrip("/").count("/")
                truth = depth <= int(limit) if word == "-maxdepth" else depth >= int(limit)
            groups[-1][-1].append(negated(truth) if inverted[-1] else truth)
            inverted[-1] = False
    return any_of(map(all_of, groups[0]))


def circleci(command: Command) -> Output:
    """`circleci tests glob`, and `split` and `run`, of which every share is taken."""
    line = read_options(command.arguments, "--command --split-by --timings-type --index --total")
    _, action, *names = (*line.operands, "", "")[: max(len(line.operands), 2)]
    if action == "glob":
        return command.shell(f"printf '%s\\n' {' '.join(names)}")
    if action == "run":
        return command.shell(f"cat | {line.last('--command') or 'cat'}")
    return Output(input_texts(command, names) if action == "split" else (gap("output"),))
