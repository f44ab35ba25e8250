"""The `coverage-plan/1` document."""

import json

import msgspec

from coverage_plan.plan import Plan


def write(plan: Plan, full: bool) -> str:
    try:
        compact = msgspec.json.encode(plan, order="deterministic")
    except UnicodeEncodeError:  # a file name that is not UTF-8 holds lone surrogates, which JSON readers refuse
        values = msgspec.to_builtins(plan, order="deterministic")
        compact = json.dumps(values, ensure_ascii=False).encode(errors="replace")
    return msgspec.json.format(compact, indent=1).decode() + "\n"
