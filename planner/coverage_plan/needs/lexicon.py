"""The vocabulary in the data files."""

import re
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import yaml

_CHOICE = re.compile(r"\(([^()]*)\)")


@cache
def data_file(name: str) -> Any:
    """A file of `data/`, with every value as text."""
    text = (Path(__file__).parent / "data" / f"{name}.yml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def phrases(listing: str) -> list[str]:
    """The phrases of a list with commas between them. `no (gpu|device)(s|)` stands for four."""
    spelt: list[str] = []
    for entry in listing.split(","):
        choices = [piece.split("|") for piece in _CHOICE.split(entry)]
        spelt += (" ".join("".join(chosen).split()) for chosen in product(*choices))
    return spelt
