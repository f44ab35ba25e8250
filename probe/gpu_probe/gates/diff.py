"""`--diff`: what a runner could do before and cannot now."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from gpu_probe.document import FORMAT, CapsDocument
from gpu_probe.findings import in_words
from gpu_probe.inputs import InputError, read_text
from gpu_probe.language import LanguageError, Value, capability, read_value, value_of, version_key

_MOST_BYTES = 64 << 20
_MEMORY_WOBBLE = 0.05  # the kernel's share of host memory differs from boot to boot


class Baseline(NamedTuple):
    capabilities: Mapping[str, Value]
    degraded: bool


def read_baseline(path: str) -> Baseline:
    document = _read_json(path)
    if not isinstance(document, dict) or not isinstance(document.get("capabilities"), dict):
        raise InputError('not a caps.json: it has no "capabilities" object', path)
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(f"this probe reads {FORMAT}, not {str(document['format'])[:40]}", path, "format")
    capabilities = {}
    for name, raw in document["capabilities"].items():
        try:
            capabilities[name] = read_value(name, raw)
        except LanguageError as error:
            raise InputError(str(error), path, f"capabilities.{name}") from error
    return Baseline(capabilities, document.get("status") == "degraded")


def losses(baseline: Baseline, document: CapsDocument) -> list[str]:
    """Each capability that is now absent, unknown, lower or another word. A gain is no loss."""
    now = document["capabilities"]
    lost = ["status: now degraded"] if document["status"] == "degraded" and not baseline.degraded else []
    for name, before in baseline.capabilities.items():
        after = value_of(name, now)
        unchecked = name.startswith(("setting.", "feature.")) and name not in now
        if before and not unchecked and _is_loss(name, before, after):
            shown = "absent" if after is None and name.startswith("software.") else in_words(after)
            evidence = f" ({document['evidence'][name]})" if name in document["evidence"] else ""
            lost.append(f"{name}: was {in_words(before)}, now {shown}{evidence}")
    return lost


def _read_json(path: str) -> object:
    text = read_text(path, _MOST_BYTES)
    if not text.strip():
        raise InputError("the file is empty; is it also the target of this command's `>`?", path)
    try:
        return json.loads(text, parse_float=str)  # 12.10 is a version
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg}", path, f"line {error.lineno}, column {error.colno}") from error
    except (RecursionError, ValueError) as error:
        raise InputError("not a caps.json: nested too deeply, or a number is too long", path) from error


def _is_loss(name: str, before: Value, after: Value) -> bool:
    if not after:
        return True
    if before is True or after is True:
        return False
    if isinstance(before, int | float) and isinstance(after, int | float):
        return after < before * (1 - _MEMORY_WOBBLE if name == "host_memory_gb" else 1)
    if capability(name).type == "version":
        return version_key(str(after)) < version_key(str(before))
    return str(after).lower() != str(before).lower()
