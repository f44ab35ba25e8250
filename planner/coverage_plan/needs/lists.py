"""Joining the things in one stretch of a sentence: "two Hopper GPUs with NVLink, or ROCm"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from coverage_plan.needs.facts import GPU, NO_GPU, Fact, Item, plain_fact
from coverage_plan.needs.spans import Span
from coverage_plan.needs.tokens import Token
from gpu_probe.language import Flag, Requirement, all_of, any_of, names_in, open_name

MOST_NAME_WORDS = 3

_JOINS = ("and", "or", "comma", "with")
_ONE_AT_A_TIME = ("device", "chip", "os", "arch")  # no runner is two of these, so "and" between them means "or"

Member = list[Fact]  # facts that stand side by side
Entry = tuple[str, Member]  # and the word that joins them to the member before


def wanted(
    items: Sequence[Item], *, only: bool = False, second: bool = False, names: bool = True
) -> Requirement | None:
    """What these words ask for. With `names`, unknown words are taken for packages and settings."""
    entries = _entries(items, names)
    chips = sum(any(fact.kind == "chip" for fact in member) for _, member in entries)

    def form(fact: Fact) -> Requirement:
        return fact.alone if only or (fact.kind == "chip" and chips > 1) else fact.second if second else fact.wanted

    return _joined(entries, form) if entries else None


def avoided(items: Sequence[Item]) -> Requirement | None:
    """What gets a runner away from the places that these words name."""
    cases: list[Member] = []
    for join, member in _entries(items, names=False):
        together = join == "with" or (join == "and" and cases and _mixes_version(cases[-1], member))
        if together and cases:
            cases[-1] += member
        else:
            cases.append(member)
    return all_of(any_of(fact.avoided for fact in _telling(case)) for case in cases) if cases else None


def _mixes_version(first: Member, second: Member) -> bool:
    return "version" in (first[-1].kind, second[0].kind) and first[-1].name != second[0].name


def _telling(case: Member) -> Member:
    """Without the GPU that the other facts take for granted."""
    return [fact for fact in case if fact.wanted != GPU] or case


def _joined(entries: list[Entry], form: Callable[[Fact], Requirement]) -> Requirement:
    """`or` binds tighter than `and`, unless it stands between one maker's device and another's."""
    alternatives: list[list[list[Requirement]]] = []
    for join, member in entries:
        requirement = all_of(map(form, member))
        if not alternatives or (join == "or" and _is_other_maker(member) and len(alternatives[-1]) > 1):
            alternatives.append([[requirement]])
        elif join == "or":
            alternatives[-1][-1].append(requirement)
        else:
            alternatives[-1].append([requirement])
    return any_of(all_of(map(any_of, alternative)) for alternative in alternatives)


def _entries(items: Sequence[Item], names: bool) -> list[Entry]:
    entries: list[Entry] = []
    join = ""
    for is_join, run in groupby(items, lambda item: item.kind in _JOINS):
        if is_join:
            join = list(run)[-1].kind
        elif member := _member(Span(run), names, is_detail=bool(entries) and join == "with"):
            entries.append((join, member))
    return _with_commas_resolved(_without_vague(entries))


def _without_vague(entries: list[Entry]) -> list[Entry]:
    """In "a CPU with AMX" and "a GPU with ROCm", the first noun adds nothing."""
    for index in range(len(entries) - 1):
        (join, member), (next_join, next_member) = entries[index : index + 2]
        is_vague = member[-1].wanted == NO_GPU or (member[-1].kind == "gpu" and _is_other_maker(next_member))
        if next_join == "with" and len(member) == 1 and is_vague:
            return [*entries[:index], (join, next_member), *entries[index + 2 :]]
    return entries


def _with_commas_resolved(entries: list[Entry]) -> list[Entry]:
    resolved: list[Entry] = []
    following = "and"
    for index in reversed(range(len(entries))):
        join, member = entries[index]
        if join == "comma":
            join = following
        if join == "and" and index and _are_rivals(entries[index - 1][1], member):
            join = "or"
        following = join if join in ("and", "or") else following
        resolved.append((join, member))
    return resolved[::-1]


def _are_rivals(first: Member, second: Member) -> bool:
    if _is_other_maker(first) != _is_other_maker(second):
        return all(any(fact.kind in ("device", "gpu", "chip") for fact in member) for member in (first, second))
    return any(
        a.kind == b.kind
        and a.kind in _ONE_AT_A_TIME
        and a.alone != b.alone
        and a.operator in ("", "==")
        and b.operator in ("", "==", ">=")
        for a in first
        for b in second
    )


def _is_other_maker(member: Member) -> bool:
    return any(fact.kind == "device" and fact.wanted != GPU for fact in member)


def _member(run: Span, names: bool, is_detail: bool) -> Member:
    if names and _is_software(run):
        run = Span(Token("word", item.text) if isinstance(item, Fact) else item for item in run)
    facts: Member = []
    denied = False
    for item in run:
        if item.kind in ("not", "lacks"):
            denied = True
        elif isinstance(item, Fact):
            facts.append(_denied(item) if denied else item)
            denied = False
    if facts:
        return _most_exact(facts)
    name = open_fact(run) if names and (not is_detail or run.has("package", "variable")) else None
    return [_denied(name) if denied else name] if name else []


def _is_software(run: Span) -> bool:
    """Whether the hardware words only describe a piece of software: "the CUDA extension", "FlashInfer NVLink"."""
    if run.past("idle").starts("package"):
        return all(fact.kind in ("feature", "format") for fact in run.facts())
    return (
        run.ends("software")
        and run.has("word")
        and all(fact.wanted in (GPU, NO_GPU) and not fact.name for fact in run.facts())
    )


def _denied(fact: Fact) -> Fact:
    return replace(
        fact, wanted=fact.avoided, alone=fact.avoided, second=fact.avoided, avoided=fact.alone, operator="!="
    )


def _most_exact(facts: Member) -> Member:
    """Side by side, some facts only say another again: "Hopper (SM90+)", "AMD GPU", "x86 CPU"."""
    if len(facts) == 1:
        return facts
    chips = [fact for fact in facts if fact.kind == "chip" and fact.operator != "!="]
    best = max(chips, key=lambda chip: (bool(chip.operator), not chip.text), default=None)
    makers = [fact for fact in facts if fact.kind == "device" and fact.wanted not in (GPU, NO_GPU)]
    if makers:
        return makers[:1] + [fact for fact in facts if fact.kind in ("version", "os") or _is_multiple(fact)]
    if any(fact.kind == "arch" for fact in facts) or (best and best.wanted == best.second == best.alone and best.text):
        facts = [fact for fact in facts if fact.kind != "format" and fact.name != "gpu_memory_gb"]
    kept = [
        fact
        for fact in facts
        if (fact not in chips or fact is best)
        and fact.kind != "gpu"
        and fact.wanted != NO_GPU
        and not (best and fact.kind == "format")
    ]
    return kept or facts[:1]


def _is_multiple(fact: Fact) -> bool:
    return fact.kind == "amount" and "node_count" in names_in(fact.wanted)


def open_fact(run: Sequence[Item]) -> Fact | None:
    """The package or setting that these words name, if they read like the name of one."""
    tokens = [item for item in run if isinstance(item, Token)]
    kinds = {token.kind for token in tokens}
    if variable := next((token for token in tokens if token.kind == "variable"), None):
        if "comparison" not in kinds or variable.text.startswith("--") or tokens[-1].text in ("1", "0", "2"):
            return _named("setting", [variable.text.rstrip("/").rpartition("/")[2] or variable.text])
        return None
    words = [token.value or token.text for token in tokens if token.kind in ("word", "package") or _is_program(token)]
    if "setting" in kinds and tokens and not kinds & {"comparison", "number"}:
        last = [token.kind for token in tokens if token.kind in ("setting", "software", "parameter")][-1]
        if last == "setting":
            return _named("setting", [token.text for token in tokens if token.kind in ("word", "package", "setting")])
    is_software = bool(kinds & {"package", "software"})
    if kinds & {"comparison", "memory", "unit"} or (kinds & {"parameter", "number"} and not is_software):
        return None
    if "package" in kinds and len(words) > MOST_NAME_WORDS:
        words = [token.value for token in tokens if token.kind == "package"][:1]
    return _named("software", words) if 0 < len(words) <= MOST_NAME_WORDS else None


def _is_program(token: Token) -> bool:
    return token.kind == "measure" and token.text.lower() in ("nvcc", "nvrtc")


def _named(family: str, words: list[str]) -> Fact:
    return plain_fact("name", Flag(open_name(family, "_".join(words).strip("-.")[:60])))
