"""From a runner's label to the machine that it names. What a label does not tell stays unknown."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.model import RunnerLabel
from coverage_plan.ci.values import without_gaps
from coverage_plan.ci.yaml_files import UnreadableYaml, as_list, as_mapping, as_text, read_yaml, texts_in
from coverage_plan.hardware import machine_of_label
from gpu_probe.language import Value
from gpu_probe.vocabulary import Maker, find_generation, find_model, maker_of_architecture, makers, memory_in_name

_COUNT = r"(1|2|3|4|6|8|16)"
# With no word for GPUs after it, a number may have another unit, and 16 is more often the memory: `v100-16`.
_BARE_COUNT = r"(1|2|3|4|6|8)\b(?! (?:core|v?cpu|gb|gib|node)s?\b)"
# Ways of writing the number of GPUs, tried in order on the label's words. `MODEL` stands where the model was.
_COUNTS = (
    rf"\b(?:gpus|(?:gpu|accelerator) count) {_COUNT}\b",  # gpus=4
    rf"MODEL count {_COUNT}\b|\bcount {_COUNT} type\b",  # Google's `--accelerator`
    rf"\b{_COUNT} ?(?:x )?(?:[gnhtx]pu|card|gaudi)s?\b",  # 2-gpu
    rf"\b{_COUNT} ?x MODEL|MODEL (?:\d+gb? |pcie |sxm\d? )*x ?{_COUNT}\b",  # 8xH100, T4_X_4
    rf"\b[gn]pus?(?: ?x ?| ){_BARE_COUNT}",  # linux-mi300-gpu-1, but `gpu2` is a host
    rf"MODEL (?:latest|earliest) {_BARE_COUNT}",  # NVIDIA's: linux-amd64-gpu-h100-latest-2
    rf"MODEL (?:\d+gb? )?{_BARE_COUNT}",  # PyTorch's and Modal's: linux.aws.h100.4, H100:2
    rf"MODEL {_COUNT} queue\b",
)
_VERSION = re.compile(r"(?<![a-z])(cuda|rocm|py|python|torch|driver|tier)[-_ ]?\d+(?:\.\d+)*(?![a-z\d])")
# Conventions in which a model with no number is one GPU: PyTorch's, and GitHub's own GPU runner.
_ONE_BY_DEFAULT = re.compile(
    r"^linux aws MODEL$|^(?:mt )?l \w+ \d+ \d+ MODEL$|^4 core \w+ gpu MODEL$|^gpu MODEL 4 core$"
    r"|\bsingle gpu\b|\bmacos\b"
)
_HAS_NO_GPU = re.compile(
    r"^(?:\w+ )?(?:ubuntu|windows|macos)(?: (?:latest|slim|arm|arm64|x64|intel|x?large|\d+|\d* ?cores?))+$"  # hosted
    r"|\bcpu(?:\d+m?)?\b|^(?:linux|windows)(?: arm64)? \d*x?large\b|\b[cmrt]\d[a-z]* (?:flex )?\d*x?large\b|\bsaas\b"
    r"|^(?:blacksmith|depot|ubicloud|buildjet|warp)\b|^(?:mt )?l \w+ \d+ \d+$|^\d+ core (?:ubuntu|windows)$"
    r"|^(?:linux|windows) (?:x86|arm64) [cent]\d[ad]? \d+\b"  # Google's, by the family of the machine
)
_COUNT_WORDS = {"solo": "1", "duo": "2", "dual": "2", "quad": "4"}
_MAKER_WORDS = {
    word: maker
    for maker, words in {
        "nvidia": "cuda nvidia",
        "amd": "amdgpu",
        "intel": "oneapi pvc bmg",
        "apple": "mps metal",
    }.items()
    for word in words.split()
}
_CLOUD_WORDS = {"gpu", "aws", "ec2", "family", "nvidia", "cuda"}
_PLATFORMS: dict[str, dict[str, Value]] = {
    r"linux|ubuntu": {"os": "linux"},
    r"windows|win": {"os": "windows"},
    r"macos|mac|osx": {"os": "macos"},
    r"amd64|x64|x86": {"cpu_arch": "x86_64"},
    r"arm|arm64|aarch64": {"cpu_arch": "aarch64"},
}
_SIZES = ("xlarge", "2xlarge", "24xlarge", "48xlarge")


@dataclass(frozen=True)
class LabelledMachine:
    model: str | None = None
    count: int | None = None
    capabilities: Mapping[str, Value] = field(default_factory=dict)

    @property
    def has_no_gpu(self) -> bool:
        return self.count == 0


class LabelReader:
    """RunsOn and Cirun give labels to instance types in a file of their own."""

    def __init__(self, checkout: Checkout) -> None:
        self._aliases: dict[str, str] = {}
        for path in (".github/runs-on.yml", ".github/runs-on.yaml", ".cirun.yml", ".cirun.yaml"):
            try:
                runners = as_mapping(next(iter(read_yaml(checkout, path)), None)).get("runners")
            except UnreadableYaml:
                continue
            for name, each in as_mapping(runners).items():
                self._aliases[name] = " ".join(texts_in(as_mapping(each).get("family"))[:1])
            for each in map(as_mapping, runners if isinstance(runners, list) else ()):
                machine = " ".join(texts_in([each.get("gpu"), each.get("instance_type")]))
                self._aliases |= dict.fromkeys(map(as_text, as_list(each.get("labels"))), machine)

    def name(self, label: RunnerLabel) -> str:
        """The label without the parts that only make it unique to a run."""
        if runner := re.search(r"\brunner=([^/, ]+)", label.text):
            return runner[1]
        return re.sub(r"runs-on=⟦[^⟧]*⟧[/, ]*|-*⟦run_(?:id|attempt|number)⟧", "", label.text) or label.text

    def meaning(self, label: RunnerLabel) -> str:
        """Its name, after the instance type that it is an alias of."""
        name = self.name(label)
        return " ".join([*(self._aliases.get(part, "") for part in re.split(r", ?|--", name)), name]).strip()

    def machine(self, label: RunnerLabel) -> LabelledMachine:
        return machine_of(self.meaning(label), label.system, label.gpu_hint)


@lru_cache(maxsize=4096)
def machine_of(text: str, system: str = "", gpu_hint: str = "") -> LabelledMachine:
    text = re.sub(r"(?<![a-z0-9])(\d{1,2})x(?=[a-z]+\d)", r"\1x ", without_gaps(text[:300], " unknown ").lower())
    text = re.sub(r"(?<![a-z0-9.])([1248])(?=(?:t4|l4|[avhlb]\d{2,3}[gs]?)(?![a-z0-9]))", r"\1x ", text)  # 2T4
    text = re.sub(r"(?<=\d)xl\b", "xlarge", _VERSION.sub(r"\1 version", text))
    text = re.sub(rf"\b({'|'.join(_COUNT_WORDS)})\b(?!.(?:core|socket))", lambda m: f"{_COUNT_WORDS[m[1]]} gpus", text)
    text = re.sub(r"(?<![a-z0-9])(?<!rtx.)(?=[2-5]0[6-9]0(?!\d))", "rtx ", text)  # a bare 4090
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=\d\d)(x\d)\b", r" \1", text))
    platform = {
        k: v
        for pattern, facts in _PLATFORMS.items()
        if any(re.fullmatch(pattern, w) for w in words)
        for k, v in facts.items()
    }
    if instance := machine_of_label(text):
        kind = "gpu" if "gpu_model" in instance else "accelerator"
        return LabelledMachine(
            str(instance[f"{kind}_model"]), int(instance[f"{kind}_count"] or 0), platform | dict(instance)
        )
    model, maker, facts, rest = next(_named_chips(words), (None, _maker_named(words), {}, " ".join(words)))
    count = next((int(found[found.lastindex or 0]) for each in _COUNTS if (found := re.search(each, rest))), None)
    if (
        count is None
        and (_ONE_BY_DEFAULT.search(rest) or system in ("modal", "lightning"))
        and (model or "single" in rest)
    ):
        count = 1
    if model and (memory := memory_in_name(f"{model} {' '.join(re.findall(r'[0-9]+gb', text))}".strip())):
        facts["gpu_memory_gb" if "gpu_model" in facts else "accelerator_memory_gb"] = memory
    if not (maker or count or re.search(r"[gn]pu", rest)) and _HAS_NO_GPU.search(rest):
        others: dict[str, Value] = {"accelerator.apple": None} if platform.get("os") == "macos" else {}
        return LabelledMachine(None, 0, platform | {"gpu_count": 0, "accelerator.*": False} | others)
    maker = maker or makers().get(gpu_hint)
    if maker and maker.accelerator:
        facts |= {"gpu_count": 0, f"accelerator.{maker.accelerator}": True, "accelerator_count": count}
    elif maker or not re.search(r"npu|ascend", rest):
        facts |= {"gpu_count": count} | ({} if maker or count else {"accelerator.*": None})
    else:
        facts |= {"gpu_count": 0, "accelerator.npu": True, "accelerator_count": count}
    return LabelledMachine(model, count, platform | {k: v for k, v in facts.items() if v is not None or "." in k})


def _named_chips(words: list[str]) -> Iterator[tuple[str | None, Maker, dict[str, Value], str]]:
    """Models, then architectures, then instance families; each with the label's words, in which it is `MODEL`."""

    def marked(start: int, length: int = 1) -> str:
        return " ".join([*words[:start], "MODEL", *words[start + length :]])

    for start, length in ((start, length) for start in range(len(words)) for length in (4, 3, 2, 1)):
        parts = words[start : start + length]
        key = "".join(parts)
        found = find_model(key) if len(parts) == length and _may_be_one_name(parts) else None
        if found and _is_meant(found.maker, key, words):
            spelt = next((name for name in found.aliases if re.sub(r"\W", "", name).lower() == key), found.label)
            kind = "accelerator" if found.maker.accelerator else "gpu"
            yield spelt, found.maker, {f"{kind}_model": found.label}, marked(start, length)
    for start, word in enumerate(words):
        generation = find_generation(word)
        architecture = word if word.startswith("gfx") else generation.architectures[0] if generation else ""
        is_one = not generation or len(generation.architectures) == 1
        if maker := maker_of_architecture(architecture):
            yield (
                word.upper() if re.match(r"mi\d", word) else None,
                maker,
                {"accelerator_arch": architecture if is_one else None},
                marked(start),
            )
        elif generation:
            yield None, makers()["nvidia"], {"compute_capability": architecture if is_one else None}, marked(start)
        elif sm := re.fullmatch(r"sm(\d\d?)(\d)a?", word):
            yield None, makers()["nvidia"], {"compute_capability": f"{sm[1]}.{sm[2]}"}, marked(start)
        elif re.fullmatch(r"p\d", word) and start and _CLOUD_WORDS.isdisjoint(words):  # a priority, or a rack
            continue
        elif known := next(filter(None, (machine_of_label(f"{word}.{size}") for size in _SIZES)), {}).get("gpu_model"):
            yield str(known), makers()["nvidia"], {"gpu_model": known}, marked(start)


def _may_be_one_name(parts: list[str]) -> bool:
    """`a3-0` is no A30, and `l-4` no L4."""
    return not any(right.isdigit() and (left[-1].isdigit() or len(left) == 1) for left, right in pairwise(parts))


def _is_meant(maker: Maker, key: str, words: list[str]) -> bool:
    """`m2`, `a2` and `a16` are also the names of sizes, families of CPU machines and racks."""
    if maker.name == "apple":
        return any(word.startswith(("mac", "apple", "osx", "darwin")) for word in words)
    return (len(key) > 2 and key != "a16") or key in ("t4", "l4") or not {"gpu", "nvidia"}.isdisjoint(words)


def _maker_named(words: list[str]) -> Maker | None:
    by_word = {word: maker for maker in makers().values() for word in (maker.accelerator,) if word}
    by_word |= {word: makers()[name] for word, name in _MAKER_WORDS.items() if word != "metal" or "macos" in words}
    by_word |= {name: makers()[name] for name in ("amd", "intel") if "gpu" in words}
    return next((by_word[word] for word in words if word in by_word), None)
