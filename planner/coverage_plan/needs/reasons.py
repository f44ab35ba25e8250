"""From a skip reason to a requirement."""

import re

from coverage_plan.needs.model import Reading
from coverage_plan.needs.text import cleaned
from gpu_probe.language import UNKNOWN, Capabilities, Flag, LanguageError, open_name, parse


def read_reason(text: str, runner: Capabilities | None = None, *, cut: bool = False) -> Reading:
    text = cleaned(text)
    if missing := re.match(r"could not import '([\w.]+)'", text):
        return Reading(Flag(open_name("software", missing[1].partition(".")[0])))
    try:
        return Reading(parse(re.sub(r"^(needs|requires):? ", "", text.partition(" [this runner:")[0], flags=re.I)))
    except LanguageError:
        return Reading(UNKNOWN)
