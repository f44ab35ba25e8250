"""From what a driver reports to what is on the price list: the model, and the memory as sold."""

import math
import re

_GIB = 1 << 30
_SOLD_SIZES = (
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    11,
    12,
    16,
    20,
    24,
    32,
    40,
    48,
    64,
    72,
    80,
    84,
    96,
    128,
    141,
    144,
    180,
    186,
    192,
)
_RARE_SIZES = {"H100": (94,), "H800": (94,), "B300": (270, 288), "GB300": (279, 288)}
_LEAST_SHARE_REPORTED = 0.85  # ECC, firmware and a Jetson's carve-outs take up to this much

_BRANDS = re.compile(r"\b(?:NVIDIA|GeForce|Tesla|Quadro|GRID|Jetson|AGX|NVS)\b|\(.*\)", re.IGNORECASE)
_MIG_PROFILE = re.compile(r" MIG (?:\d+c\.)?\d+g\.(\d+)gb.*")
_VGPU_PROFILE = re.compile(r"(?:-\d)?-(\d+)[ABCQ](?:ME)?$")
_VGPU_BOARD = re.compile(r"(?:(?<=[AHPV]\d00)(?:DX|XM|[CDLX])|(?<=RTX\d000)P)$")
_GRAPHICS_CARD = re.compile(
    r"(?:RTX|GTX|GT) ?(?:PRO )?[A-Z]?\d+\w*(?:[ -](?:Ti|SUPER|Ada|Laptop)\b)*|(?:GTX )?TITAN(?: \w+)?|Graphics Device",
    re.IGNORECASE,
)


def model_of(name: str) -> str | None:
    """`A100` for "NVIDIA A100-SXM4-80GB", and `RTX4090` for "NVIDIA GeForce RTX 4090"."""
    product = _BRANDS.sub("", _MIG_PROFILE.sub("", name)).strip()
    if _VGPU_PROFILE.search(product):
        product = _VGPU_BOARD.sub("", _VGPU_PROFILE.sub("", product))
    match = _GRAPHICS_CARD.match(product) or re.match(r"[A-Za-z0-9]+", product)
    return re.sub(r"[ -]", "", match[0]) if match else None


def sold_memory_gb(reported_bytes: int, name: str) -> int | float:
    """The next size that such GPUs are sold in. The name is no guide: a "GH200 480GB" has 96."""
    reported = reported_bytes / _GIB
    sizes = sorted((*_SOLD_SIZES, *_RARE_SIZES.get(model_of(name) or "", ())))
    return next((size for size in sizes if size * _LEAST_SHARE_REPORTED <= reported <= size), round(reported, 1))


def slice_memory_gb(reported_bytes: int, name: str) -> int:
    """The size in the name of a MIG or vGPU profile, else what the slice reports."""
    profile = _MIG_PROFILE.search(name) or _VGPU_PROFILE.search(name)
    return (profile and int(profile[1])) or math.ceil(reported_bytes / _GIB)


def names_a_slice(name: str) -> bool:
    return bool(_MIG_PROFILE.search(name) or _VGPU_PROFILE.search(name))


def product_name(name: str) -> str:
    """The name of the whole card without "NVIDIA"."""
    return _MIG_PROFILE.sub("", name).replace("NVIDIA", "").strip()
