"""Short options that share a word, as in `-itw /src`."""

import re
from collections.abc import Sequence


def unbundled(words: Sequence[str], flags: str) -> list[str]:
    """With each of these letters, which take no value, as a word of its own. What follows `--` is left alone."""
    end, found = words.index("--") if "--" in words else len(words), list[str]()
    for word in words[:end]:
        bundle = re.fullmatch(rf"-([{flags}]+)([A-Za-z].*)", word)
        found += [*(f"-{letter}" for letter in bundle[1]), f"-{bundle[2]}"] if bundle else [word]
    return [*found, *words[end:]]
