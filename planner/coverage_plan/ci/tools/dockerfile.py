"""Images: what a Dockerfile runs, and what it leaves for a container to start with."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from coverage_plan.ci.tools.fields import filled
from coverage_plan.ci.tools.options import split_words
from coverage_plan.ci.trace import Command
from coverage_plan.ci.values import has_gap
from coverage_plan.ci.yaml_files import as_text

_HEREDOC = re.compile(r"""<<-?["']?([A-Za-z_]\w*)["']?""")
_STORE = "/var/lib/docker/"  # images and containers are kept among what the job wrote, so that later steps find them


@dataclass(frozen=True)
class Image:
    """Or a container, which is an image with settings of its own."""

    entrypoint: Sequence[str] = ()
    words: Sequence[str] = ()  # its CMD
    folder: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    is_folder_given: bool = False  # when it was started

    def keep(self, command: Command, kind: str, names: Sequence[str]) -> None:
        command.trace.one_offs += 1
        for name in ("", *names):
            command.trace.workspace.written[_key(kind, name)] = (json.dumps(asdict(self)),)


def kept(command: Command, kind: str, name: str) -> Image | None:
    """A container of which the name is not known is taken for the latest."""
    written = command.trace.workspace.written
    command.trace.one_offs += 1
    texts = written.get(_key(kind, name)) or (written.get(_key(kind, "")) if has_gap(name) and kind != "image" else ())
    try:
        return Image(**json.loads(max(texts or [""], key=len)))  # a branch that did not make it leaves no text
    except (ValueError, TypeError):
        return None


def _key(kind: str, name: str) -> str:
    return f"{_STORE}{kind}:{name.removesuffix(':latest').replace('/', ':')}"


def variables_in(pairs: Sequence[str]) -> dict[str, str]:
    return dict(each.split("=", 1) for each in pairs if "=" in each)


def build(context: Command, path: str, given: Mapping[str, str], target: str | None = None) -> Image:
    """Follows its RUN instructions, up to the end of the stage that is wanted."""
    stages, stage, image, inside = dict[str, Image](), "", Image(), context.with_env(given)
    for line, instruction, rest in _instructions(context.trace.read(path) or ""):
        context.trace.spend()
        here = inside.with_env(image.variables).moved_to(image.folder or ".").at(path, line)
        words = split_words(filled(rest, here)) if instruction not in ("RUN", "CMD", "ENTRYPOINT") else []
        if instruction == "FROM" and words:
            if stage == target:
                break
            stages[stage], stage = image, words[-1]
            image = stages.get(words[0]) or kept(context, "image", words[0]) or Image()
        elif instruction == "ARG":
            inside = inside.with_env(variables_in(words) | dict(given))
        elif instruction == "ENV" and words:
            own = variables_in(words) if "=" in words[0] else {words[0]: " ".join(words[1:])}
            image = replace(image, variables={**image.variables, **own})
        elif instruction == "WORKDIR" and words:
            image = replace(image, folder=here.moved_to(words[0]).cwd)
        elif instruction in ("COPY", "ADD"):
            _copy(context, here, _listed(rest) or words)
        elif instruction == "RUN":
            here.run(listed) if (listed := _listed(rest)) else here.shell(rest)
        elif instruction == "CMD":
            image = replace(image, words=_listed(rest) or ["sh", "-c", rest])
        elif instruction == "ENTRYPOINT":
            image = replace(image, entrypoint=_listed(rest) or ["sh", "-c", rest] * (rest != "[]"))
    return image


def _copy(context: Command, inside: Command, words: Sequence[str]) -> None:
    for source in words[:-1]:
        is_into = words[-1].endswith(("/", ".")) and context.find_file(source)
        target = posixpath.join(words[-1], posixpath.basename(source)) if is_into else words[-1]
        context.trace.workspace.mount(context.cwd, source, inside.moved_to(target).cwd)


def _listed(text: str) -> list[str]:
    try:
        return list(map(as_text, json.loads(text.replace("\\\n", "")))) if text[:1] == "[" else []
    except (ValueError, RecursionError):
        return []


def _instructions(text: str) -> Iterator[tuple[int, str, str]]:
    rows = enumerate(text.splitlines(), start=1)
    for line, row in rows:
        parts = [] if row.lstrip().startswith("#") else [row.strip()]
        while parts and parts[-1].endswith("\\") and (more := next(rows, None)):
            parts += [more[1].strip()] if more[1].strip()[:1] not in ("", "#") else []
        if not (found := re.fullmatch(r"(\w+)\s+(?:\\\n|--\S+\s+)*(.*)", "\n".join(parts), re.DOTALL)):
            continue
        instruction, rest = found[1].upper(), found[2]
        if heredoc := _HEREDOC.search(rest.replace("<<<", "")):
            body = []
            while (more := next(rows, None)) and more[1].strip() != heredoc[1]:
                body.append(more[1])
            rest = "\n".join(body if _HEREDOC.fullmatch(rest) else [rest, *body, heredoc[1]])
        yield line, instruction, rest if instruction in ("RUN", "CMD", "ENTRYPOINT") else rest.replace("\\\n", " ")
