"""`jq` and `yq`, with which jobs take their lists and matrices out of JSON and YAML."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from coverage_plan.ci.tools.listings import unknown_output
from coverage_plan.ci.tools.query_language import NotUnderstood, results_of
from coverage_plan.ci.tools.text import input_texts, lines
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import has_gap, narrowed
from coverage_plan.ci.yaml_files import UnreadableYaml, plain_yaml

_LONG_FLAGS = {"--raw-output": "r", "--compact-output": "c", "--raw-input": "R", "--slurp": "s", "--null-input": "n"}
_AS_JSON = ("-o=json", "-ojson", "-j", "--output-format=json", "--tojson")


def jq(command: Command) -> Output:
    words, flags, variables, operands = iter(command.arguments), "", dict[str, str](), list[str]()
    for word in words:
        if word in ("--arg", "--argjson"):
            name, value = next(words, ""), next(words, "")
            variables[name] = json.dumps(value, ensure_ascii=False) if word == "--arg" else value
        elif word.startswith("-"):
            flags += _LONG_FLAGS.get(word, word[1:])
        else:
            operands.append(word)

    def inputs(text: str) -> list[Any]:
        if not set(flags) <= set("rcRsneM"):
            raise NotUnderstood
        if "R" in flags:
            return [text] if "s" in flags else text.splitlines()
        return [None] if "n" in flags else [_json_values(text)] if "s" in flags else _json_values(text)

    return _answered(command, operands, inputs, variables, is_raw="r" in flags)


def yq(command: Command) -> Output:
    """Its query is taken as jq's. Lists and mappings are printed as JSON, which is YAML too."""
    words = " ".join(command.arguments).replace("-o json", "-o=json")
    skipped = ("e", "eval", "json", "0")
    operands = [word for word in command.arguments if not word.startswith("-") and word not in skipped]
    is_raw = "-r" in command.arguments or not any(each in words.split() for each in _AS_JSON)
    if len(operands) == 1 and operands[0].endswith((".yml", ".yaml")):
        operands.insert(0, ".")
    return _answered(command, operands, lambda text: [plain_yaml(text)], {}, is_raw)


def _answered(
    command: Command, operands: Sequence[str], inputs: Callable[[str], list[Any]], given: dict[str, str], is_raw: bool
) -> Output:
    query, *names = operands or (".",)
    printed = list[str]()
    try:
        for text in input_texts(command, names):
            command.trace.spend(20 + len(text) // 500)
            if any(map(has_gap, (query, *given.values()))) or (has_gap(text) and query != "."):
                raise NotUnderstood
            variables = {name: json.loads(value) for name, value in given.items()}
            results = [each for value in inputs(text) for each in results_of(query, value, variables)]
            printed += lines(each if is_raw and isinstance(each, str) else _as_json(each) for each in results).text
    except (NotUnderstood, UnreadableYaml, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return unknown_output(command)
    return Output(narrowed(printed))


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _json_values(text: str) -> list[Any]:
    found, rest = [], text.strip()
    while rest:
        value, end = json.JSONDecoder().raw_decode(rest)
        found.append(value)
        rest = rest[end:].lstrip()
    return found
