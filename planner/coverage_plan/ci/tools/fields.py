"""The places in a tool's settings where it puts values of its own."""

import re
from collections.abc import Callable

from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import MOST_CHARACTERS, gap

_VARIABLE = re.compile(r"\$(?:\$|(\w+)|\{(\w+)(?:(:?[-+?])((?:[^{}]|\{\w+\})*))?\})")


def with_fields(text: str, value: Callable[[str], str]) -> str:
    """`{env:NAME:{root}}`, from the inside out. The shell's `${NAME}` stays, and so does a brace after a backslash."""
    parts = [""]
    for piece in re.split(r"(\\[{}]|\$\{\w+\}|[{}])", text):
        if piece == "{":
            parts.append("")
        elif piece == "}" and len(parts) > 1:
            key = parts.pop()
            is_for_the_shell = parts[-1].endswith("$") and not key.startswith("env:")
            parts[-1] += f"{{{key}}}" if is_for_the_shell or not key else value(key)
        else:
            parts[-1] += piece[1] if piece in ("\\{", "\\}") else piece
        if len(parts[-1]) > MOST_CHARACTERS:
            return gap("command")
    return "{".join(parts)


def from_environment(command: Command, field: str) -> str:
    """`NAME:default`, as tox and hatch write it after `env:`."""
    name, has_default, default = field.partition(":")
    if (value := command.setting(name)) is not None:
        return value
    return default if has_default and name not in command.env else gap(name)


def filled(text: str, command: Command) -> str:
    """With `${NAME:-default}` and the like put in, as in a Dockerfile or a compose file."""

    def value(found: re.Match[str]) -> str:
        name, operator = found[1] or found[2], found[3] or ""
        if not name:
            return "$"
        own = command.setting(name)
        if operator.endswith("+"):
            return filled(found[4], command) if own else ""
        if operator.endswith("-") and (name not in command.env or own == ""):
            return filled(found[4], command)
        return gap(name) if own is None or len(own) * text.count("$") > MOST_CHARACTERS else own

    return _VARIABLE.sub(value, text)
