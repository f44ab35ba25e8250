"""tox's settings, in any of their files, as the sections of an INI file."""

import configparser
import itertools
import re
import shlex
from typing import Any

from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import gap
from coverage_plan.ci.yaml_files import as_list, as_mapping, as_text

Sections = dict[str, dict[str, str]]

_MOST_ENVIRONMENTS = 500
_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")


def read_settings(command: Command, given: str | None) -> tuple[str, Sections]:
    checkout, folder = command.trace.checkout, next(iter(command.find(given or ".")), "")
    nearest = filter(None, (checkout.nearest(folder, name) for name in _FILES))
    for path in [folder] if folder in checkout.files else sorted(nearest, key=lambda path: -path.count("/")):
        is_toml = path.endswith(".toml")
        table = checkout.table(path, *("tool", "tox") * path.endswith("pyproject.toml")) if is_toml else {}
        parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
        try:
            parser.read_string(as_text(table.get("legacy_tox_ini")) if is_toml else checkout.read(path) or "")
        except (configparser.Error, AttributeError):
            continue
        sections = {
            name.removeprefix("tox:"): {key_of(k): v or "" for k, v in parser[name].items()}
            for name in parser.sections()
        }
        sections = sections or _from_toml(table)
        if any(name.startswith("testenv") for name in sections):
            return path, sections
    return "", {}


def key_of(name: str) -> str:
    """`set_env` and `setenv` are one setting."""
    return name.replace("_", "").lower()


def names_in(text: str) -> list[str]:
    """`py{311,312}-gpu, lint` is three names."""
    names: list[str] = []
    text = re.sub(r"(?<=[{,])(\d{1,3})-(\d{1,3})(?=[,}])", _numbers, re.sub(r"#.*", "", text))
    for entry in re.findall(r"(?:\{[^{}]*\}|[^\s,{])+", text)[:_MOST_ENVIRONMENTS]:
        parts = [re.split(r"\s*,\s*", part.strip()) for part in re.split(r"[{}]", entry)]
        names += map("".join, itertools.islice(itertools.product(*parts), _MOST_ENVIRONMENTS))
    return names[:_MOST_ENVIRONMENTS]


def _numbers(found: re.Match[str]) -> str:
    return ",".join(map(str, range(int(found[1]), int(found[2]) + 1)[:20]))


def _from_toml(table: dict[str, Any]) -> Sections:
    tables = {"tox": table, "testenv": table.get("env_run_base")}
    tables |= {f"testenv:{name}": each for name, each in as_mapping(table.get("env")).items()}
    return {
        name: {key_of(key): _text(value) for key, value in as_mapping(each).items() if key != "env"}
        for name, each in tables.items()
        if each
    }


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return _replacement(value) if "replace" in value else "\n".join(f"{k}={_text(v)}" for k, v in value.items())
    return "\n".join(map(_row, value)) if isinstance(value, list) else as_text(value)


def _row(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("product"), list):
        groups = ([gap("factor")] if isinstance(each, dict) else as_list(each) for each in value["product"])
        return "-".join(f"{{{','.join(map(as_text, group))}}}" for group in groups)
    return " ".join(map(_word, value)) if isinstance(value, list) else _text(value)


def _word(value: Any) -> str:
    if isinstance(value, dict):
        return _replacement(value)
    return (
        f'"{value}"'
        if re.search(r"\{(?!posargs)", as_text(value)) and '"' not in as_text(value)
        else _quoted(as_text(value))
    )


def _quoted(text: str) -> str:
    return text if text.startswith("{posargs") else shlex.quote(text)


def _replacement(table: dict[str, Any]) -> str:
    """As an INI file spells it."""
    kind, default = table.get("replace"), " ".join(map(_word, as_list(table.get("default"))))
    if kind in ("posargs", "env"):
        return f"{{posargs:{default}}}" if kind == "posargs" else f"{{env:{table.get('name')}:{default}}}"
    *place, key = map(as_text, as_list(table.get("of")) or ["env", table.get("env"), table.get("key")])
    if kind == "ref" and place[-1:] == ["env_run_base"]:
        return f"{{[testenv]{key}}}"
    return f"{{[testenv:{place[-1]}]{key}}}" if kind == "ref" and place[-2:-1] == ["env"] else gap("command")
