"""`docker compose`: the services that `up`, `run` and `exec` start."""

import posixpath
from dataclasses import replace
from typing import Any

from coverage_plan.ci.tools.docker import options_of, rows_of_env_files, start, with_options
from coverage_plan.ci.tools.dockerfile import Image, build, kept, variables_in
from coverage_plan.ci.tools.fields import filled
from coverage_plan.ci.tools.options import CommandLine, split_words
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import without_gaps
from coverage_plan.ci.workspace import in_workspace
from coverage_plan.ci.yaml_files import UnreadableYaml, as_list, as_mapping, as_text, read_yaml, rewritten
from coverage_plan.wildcards import matches

_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_MOST_DEPTH = 5

Service = dict[str, Any]


def compose(command: Command) -> Output:
    outer = options_of(command.arguments)
    action, *rest = outer.operands or ("",)
    if action not in ("run", "exec", "up"):
        return Output()
    line = options_of(rest, "-t" * (action == "up"), stop=action != "up")
    wanted, words = (list(line.operands), ()) if action == "up" else (list(line.operands[:1]), line.operands[1:])
    paths = _files(command, outer)
    beside = command.moved_to(outer.last("--project-directory") or in_workspace(posixpath.dirname("".join(paths[:1]))))
    rows = rows_of_env_files(command, outer)
    rows = rows or (command.trace.checkout.read(posixpath.join(beside.folder or "", ".env")) or "").splitlines()
    defaults = {name: value.strip("\"'") for name, value in variables_in(rows).items() if name not in command.env}
    services: dict[str, Service] = {}
    for path in paths:
        for name, service in _services(command.with_env(defaults), path).items():
            services[name] = _merged(services.get(name, {}), service)
    picked = [name for name in services if not wanted or any(matches(without_gaps(w, "*"), name) for w in wanted)]
    needed = list(picked)
    for name in needed if action != "exec" and not line.has("--no-deps") else ():  # grows
        command.trace.spend(len(needed) // 20)
        depends = services[name].get("depends_on")
        needed += [
            each for each in map(as_text, as_mapping(depends) or as_list(depends)) if each in services.keys() - needed
        ]
    output = Output()
    for name in reversed(needed):
        image = _image(beside, services[name], builds=action != "exec" or not kept(command, "service", name))
        image = (kept(command, "service", name) if action == "exec" else None) or image
        image.keep(command, "service", [name])
        image = with_options(command, image, line) if name in picked else image
        image.keep(command, "container", [as_text(services[name].get("container_name")), *line.all("--name")])
        image = replace(image, entrypoint=(), words=()) if action == "exec" else image
        output = start(command, image, words if name in picked else ())
    return output if picked or not words else start(command, with_options(command, Image(), line), words)


def _files(command: Command, outer: CommandLine) -> list[str]:
    names = outer.all("-f", "--file") or [name for name in (command.setting("COMPOSE_FILE") or "").split(":") if name]
    if names:
        return [path for name in names for path in command.find_file(name)[:10]]
    checkout = command.trace.checkout
    path = checkout.nearest(command.moved_to(outer.last("--project-directory") or ".").folder or "", *_FILES)
    if path is None:
        return [path for name in _FILES for path in command.find_file(name)][:10]
    return [each for each in (path, ".override.".join(path.rsplit(".", 1))) if each in checkout.files]


def _services(command: Command, path: str, depth: int = 0) -> dict[str, Service]:
    try:
        document = as_mapping(next(iter(read_yaml(command.trace.checkout, path)), None))
    except UnreadableYaml as error:
        command.cannot_follow(f"{path} cannot be read: {error}")
        return {}
    own = as_mapping(rewritten(document.get("services"), lambda text: filled(text, command)))
    services = {as_text(name): as_mapping(each) for name, each in own.items()}
    command.trace.spend(1 + len(services))
    beside, found = command.moved_to(in_workspace(posixpath.dirname(path))), dict[str, dict[str, Service]]()

    def in_file(name: str) -> dict[str, Service]:
        if name not in found:
            others = beside.find_file(name)[: depth < _MOST_DEPTH]
            found[name] = _services(command, others[0], depth + 1) if others else {}
        return found[name]

    for _ in range(_MOST_DEPTH):
        for name, service in services.items():
            link = service.get("extends")
            file, base = as_text(as_mapping(link).get("file")), as_text(as_mapping(link).get("service", link))
            if link:
                inherited = (in_file(file) if file else services).get(base, {})
                services[name] = _merged(inherited, service) | {"extends": inherited.get("extends")}
    included = (as_list(as_mapping(each).get("path", each)) for each in as_list(document.get("include")))
    return {k: v for names in included for name in names for k, v in in_file(as_text(name)).items()} | services


def _merged(base: Service, own: Service) -> Service:
    lists = {
        key: list(dict.fromkeys([*_pairs(base.get(key)), *_pairs(own.get(key))])) for key in ("environment", "volumes")
    }
    return base | own | lists


def _pairs(value: Any) -> list[str]:
    """`NAME=value` or `source:target`, from either way of writing them."""
    if isinstance(value, dict):
        return [name if each is None else f"{name}={as_text(each)}" for name, each in value.items()]
    return [f"{e.get('source')}:{e.get('target')}" if isinstance(e, dict) else as_text(e) for e in as_list(value)]


def _image(beside: Command, service: Service, builds: bool) -> Image:
    image, settings = kept(beside, "image", as_text(service.get("image")) or "?") or Image(), service.get("build")
    settings = {"context": settings} if isinstance(settings, str) else as_mapping(settings)
    context = beside.moved_to(as_text(settings.get("context", ".")))
    for path in context.find_file(as_text(settings.get("dockerfile", "./Dockerfile")))[: bool(settings) and builds]:
        image = build(
            context, path, variables_in(_pairs(settings.get("args"))), as_text(settings.get("target")) or None
        )
    names = {"-v": "volumes", "--env-file": "env_file", "-e": "environment", "-w": "working_dir"}
    options = tuple((option, each) for option, key in names.items() for each in _pairs(service.get(key)))
    image = with_options(beside, image, CommandLine(options, (), ()))
    if service.get("entrypoint") is not None:
        image = replace(image, entrypoint=_words(service["entrypoint"]), words=())
    return replace(image, words=_words(service.get("command")) or image.words)


def _words(value: Any) -> list[str]:
    return split_words(value.replace("\\\n", " ")) if isinstance(value, str) else list(map(as_text, as_list(value)))
