"""Taking unknown words for the name of a package or a setting."""

from coverage_plan.needs.prose.facts import NO_GPU, Fact, plain_fact
from coverage_plan.needs.prose.spans import Span
from gpu_probe.language import Flag, open_name

MOST_WORDS = 3
MOST_LETTERS = 60

_SWITCHES = ("0", "1", "2", "true", "false")


def open_fact(run: Span) -> Fact | None:
    """The package or setting that these words name, if they read like the name of one."""
    if run.has("variable"):
        variable = next(item.text for item in run if item.kind == "variable")
        is_switch = not run.has("comparison") or variable.startswith("--") or run.has("word", "software")
        is_switch = is_switch or any(item.text.lower() in _SWITCHES for item in run)
        return _named("setting", [variable.rstrip("/").rpartition("/")[2]]) if is_switch else None
    if run.has("comparison", "constraint", "memory", "unit") or any(item.value == "driver" for item in run):
        return None
    if run.keeping("setting", "software", "parameter").ends("setting"):
        return _named("setting", [item.text for item in run.keeping("word", "package", "setting")])
    if run.has("parameter", "number") and not run.has("package", "software"):
        return None
    words = [
        item.value if item.kind == "package" else item.text
        for item in run.keeping("word", "package", "measure") or run.keeping("setting", "software")[:-1]
    ]
    if len("".join(words)) <= len("C++"):  # "a C compiler"
        words += [item.text for item in run.keeping("software") if words and item.text == "compiler"]
    if len(words) > MOST_WORDS:
        words = [item.value for item in run.keeping("package")][:1]
    return _named("software", words) if words else None


def is_software(run: Span) -> bool:
    """Whether the hardware words only describe a piece of software: "a CPU FFT library", "NCCL multicast"."""
    if run.past("idle").starts("package"):
        return all(fact.kind in ("feature", "format") for fact in run.facts())
    is_generic = all(fact.wanted == NO_GPU for fact in run.facts())
    return run.ends("software") and run.has("word") and is_generic


def is_plain_english(run: Span) -> bool:
    """Several ordinary words, none of which marks them as a name: "padding mask", "sequence parallelism"."""
    words = [item.text for item in run.keeping("word")]
    if run.facts() or run.has("package", "software", "variable", "setting", "comma", "and", "or"):
        return False
    return len(words) > 1 and all(word.isalpha() and word.islower() for word in words)


def _named(family: str, words: list[str]) -> Fact | None:
    name = "_".join(words).strip("-._").removesuffix(".so").replace("++", "pp")[:MOST_LETTERS]
    return plain_fact("name", Flag(open_name(family, name))) if name else None
