"""Containers: `docker run`, `exec` and `build`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from coverage_plan.ci.checkout import is_within
from coverage_plan.ci.model import EVERYTHING
from coverage_plan.ci.tools import launchers
from coverage_plan.ci.tools.dockerfile import Image, build, kept, variables_in
from coverage_plan.ci.tools.mentions import TEST_WORD
from coverage_plan.ci.tools.options import CommandLine, read_options
from coverage_plan.ci.trace import Command, Output
from coverage_plan.ci.values import gap, has_gap, is_gap

# Any other long option takes a value.
_FLAGS = """--detach --interactive --tty --rm --privileged --init --publish-all --read-only --quiet --no-healthcheck
    --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --replace --rmi --no-deps --build
    --service-ports --use-aliases --remove-orphans --quiet-pull --quiet-build --no-TTY --no-tty --no-cache --load --push
    --force-rm --squash --compress --debug --tls --tlsverify --compatibility --verbose --dry-run --no-ansi --wait
    --abort-on-container-exit --abort-on-container-failure --force-recreate --no-recreate --no-build --no-color
    --no-log-prefix --renew-anon-volumes --always-recreate-deps --attach-dependencies --timestamps
    --env-host --layers"""
_SHORT_WITH_VALUE = "-a -c -e -f -h -H -l -m -o -p -u -v -w"
_NAMES_A_CONTAINER = re.compile(r"(?i)(?!.*(?:arg|opt|flag|mount|volume|param)).*(?:image|img|container|name|tag|id⟧)")
_IMAGE = re.compile(r"(?![./~-])(?!.*(?:bin/|\.(?:sh|py)$))[^\s=]*[:/][^\s=]*")
_STARTS_TESTS = re.compile(r"(?im)^(?:CMD|ENTRYPOINT)\b.*(?:(?<!la)test|\btox\b|\bnox\b)")


def docker(command: Command) -> Output:
    words = options_of(command.arguments).operands
    action, *rest = words[words[:1] in (("container",), ("buildx",), ("image",)) :] or ("",)
    if action in ("run", "exec", "create"):
        return _run(command, rest, "container" if action == "exec" else "image")
    if action == "build":
        line = options_of([word for word in rest if word != "--pull"], "-t", stop=False)
        context = command.moved_to(next((word for word in reversed(line.operands) if not is_gap(word)), "."))
        name, given = line.last("-f", "--file"), variables_in(line.all("--build-arg"))
        for path in (command.find_file(name) if name else context.find_file("./Dockerfile"))[:5]:
            image = build(context, path, given, line.last("--target"))
            image.keep(command, "image", line.all("-t", "--tag"))
            start(command.at(path), image)  # it may be started where that is not seen
    elif action == "compose":
        return command.run(("docker-compose", *rest))
    elif action == "tag" and len(rest) == 2 and (known := kept(command, "image", rest[0])):
        known.keep(command, "image", rest[1:])
    elif action == "cp" and len(rest) == 2:
        command.trace.workspace.mount(command.cwd, rest[0], rest[1].partition(":")[2] or "/tmp")
    return Output((gap("output"),))


def options_of(words: Sequence[str], more: str = "", stop: bool = True) -> CommandLine:
    """Of a bundle such as `-itw`, only the last letter may take a value."""
    long = {word for word in words if re.fullmatch(r"--[\w-]+", word)}.difference(_FLAGS.split())
    bundles = {word for word in words if re.fullmatch(r"-[ditT]+[euvw]", word)}
    line = read_options(words, {*long, *bundles, *_SHORT_WITH_VALUE.split(), *more.split()}, stop)
    return replace(line, options=tuple((f"-{k[-1]}" if k in bundles else k, value) for k, value in line.options))


def _run(command: Command, arguments: Sequence[str], kind: str) -> Output:
    line = options_of(arguments)
    name, *words = line.operands or line.after_dashes or ("",)
    while is_gap(name) and words and (words[0].startswith("-") or is_gap(words[0])):
        command.trace.spend(len(words))
        if _NAMES_A_CONTAINER.match(name) and (is_gap(words[0]) or not options_of(words).operands[1:]):
            break
        more = options_of(words)  # the unknown word held options
        line = replace(more, options=line.options + more.options)
        name, *words = line.operands or ("",)
    if is_gap(name) and words[1:] and _IMAGE.fullmatch(words[0]) and not command.find_file(words[0]):
        name, *words = words
    known = kept(command, kind, name)
    image = with_options(command, known or Image(), line)
    if kind == "image":
        image.keep(command, "container", line.all("--name"))
        if not known and not image.entrypoint and not line.has("-d", "--detach", "-itd", "-dit", "-dt", "-td", "-id"):
            _of_another_job(command, name, words)
    output = start(command, image if kind == "image" else replace(image, entrypoint=(), words=()), words)
    return output if words else Output((gap("container"),))


def with_options(command: Command, image: Image, line: CommandLine) -> Image:
    """Sets up the mounts too."""
    if line.has("--gpus") or line.last("--runtime") == "nvidia":
        command.trace.found.gpu_hint = "nvidia"
    elif "/dev/kfd" in line.all("--device"):
        command.trace.found.gpu_hint = "amd"
    mounts = (variables_in(each.split(",")) for each in line.all("--mount"))
    bound = [f"{m.get('source', m.get('src'))}:{m.get('target', m.get('dst', m.get('destination')))}" for m in mounts]
    entered(command, [*line.all("-v", "--volume"), *bound], [], None)
    given = [*rows_of_env_files(command, line), *line.all("-e", "--env")]
    variables = {name: value for name, value in image.variables.items() if name not in given} | variables_in(given)
    image = replace(image, variables=variables)
    if folder := line.last("-w", "--workdir"):
        image = replace(image, folder=command.moved_to(folder).cwd, is_folder_given=True)
    entrypoint = line.last("--entrypoint")
    return image if entrypoint is None else replace(image, entrypoint=entrypoint.split(), words=())


def rows_of_env_files(command: Command, line: CommandLine) -> list[str]:
    return [row for name in line.all("--env-file") for text in command.read(name)[:1] for row in text.splitlines()]


def start(command: Command, image: Image, words: Sequence[str] = ()) -> Output:
    """An image's own folder counts only if some of the checkout is seen there."""
    inside, workspace = command.with_env(image.variables), command.trace.workspace
    is_seen = workspace.existing(image.folder) is not None or any(is_within(m, image.folder) for m in workspace.mounts)
    if image.folder and (image.is_folder_given or is_seen):
        inside = inside.moved_to(image.folder)
    if not image.entrypoint:
        is_fed_a_script = command.stdin and not re.search(r"(?m)^FROM ", command.stdin)  # a linter gets a Dockerfile
        return _run_words(inside, words or image.words or ["sh"] * bool(is_fed_a_script))
    with command.trace.watching() as found:
        output = inside.run([*image.entrypoint, *(words or image.words)])
    # Most entry points end by running their arguments, in a way that may have been lost.
    return output if found.says_something else _run_words(inside, words or image.words)


def _run_words(command: Command, words: Sequence[str]) -> Output:
    """Those that are no command are for an entry point that is not known."""
    if words and (words[0].startswith("-") or " " in words[0]):
        return launchers.unknown(replace(command, words=("docker", *words)))
    return command.run(words)


def _of_another_job(command: Command, name: str, words: Sequence[str]) -> None:
    """An image that is left to choose its command may come from any Dockerfile that ends by starting tests."""
    checkout = command.trace.checkout
    is_left = not words or words[0].startswith("-") or any(map(checkout.holds_tests, command.find(words[0])))
    if is_left and (has_gap(name) or TEST_WORD.search(name) or checkout.may_be_called(re.sub(r".*/|:.*", "", name))):
        for path in checkout.named(r"(?i).*(?:docker|container)file.*"):
            if _STARTS_TESTS.search(checkout.read(path) or ""):
                with command.trace.on_trial() as found:
                    start(command, build(command, path, {}), words)
                scope = [target.path for each in found.commands for target in each.targets]
                if found.commands or found.unfollowed:
                    is_exact = not found.unfollowed and all(each.targets for each in found.commands)
                    command.cannot_follow(f"its image may be that of {path}", scope if is_exact else EVERYTHING)


def entered(command: Command, volumes: Sequence[str], variables: Sequence[str], folder: str | None) -> Command:
    """The command inside a container. One that sets no folder is taken to start where the job is."""
    for volume in volumes:
        source, _, target = volume.partition(":")
        command.trace.workspace.mount(command.cwd, source, target.partition(":")[0] or source)
    command = command.with_env(variables_in(variables))
    return command.moved_to(folder) if folder else command
