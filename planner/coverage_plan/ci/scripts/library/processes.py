"""A script's own process, and the commands and tests that it starts. Those are only noted."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NoReturn

from coverage_plan.ci.scripts.library.files import stream
from coverage_plan.ci.scripts.library.plain import mapped
from coverage_plan.ci.scripts.values import UNKNOWN, Instance, Outside, Raised, is_unknown, items_of, text_of, truth_of
from coverage_plan.ci.scripts.way import Environment, Way
from coverage_plan.ci.values import gap, has_gap

_SET_BY_THE_SYSTEM = re.compile(r"CI$|CI_|BUILDKITE|CIRCLE|GITHUB|SLURM|SYSTEM_|RUNNER")
_IS_WORK = re.compile(r"test|^(?:git|make) |pip |\.(?:py|sh)\b| -m |⟦")  # rather than a question to the machine
_SWITCH = re.compile(r"(?i)|\d+|true|false|on|off|yes|no|none")


def variable(way: Way, environment: Environment, key: Any, default: Any = None) -> Any:
    """One that the CI files do not set has its default, unless that only says that it is not set."""
    name = text_of(key)
    way.command.trace.names_used.add(name)
    if name in environment:
        return environment[name]
    may_be_set = UNKNOWN in environment or _SET_BY_THE_SYSTEM.match(name)
    return gap(name) if may_be_set or _SWITCH.fullmatch(text_of(default)) else default


def _take_variable(way: Way, environment: Environment, key: Any, default: Any = None) -> Any:
    value = variable(way, environment, key, default)
    environment.pop(text_of(key), None)
    return value


def exit_with(way: Way, status: Any = None) -> NoReturn:
    raise Raised(["SystemExit"], passes=is_unknown(status) or not status)


def _print(way: Way, *values: Any, sep: Any = " ", end: Any = "\n", file: Any = None, **_: Any) -> None:
    way.contents([values, [sep] * len(values)])
    text = text_of(sep).join(map(text_of, values)) + text_of(end)
    way.spend(len(text) // 500)
    way.printed.append(text) if file is None else way.call(way.attribute(file, "write"), [text], {})


def _started(way: Way, args: Any, *_: Any, **settings: Any) -> tuple[int | str, str]:
    """Its status and what it prints. Work is taken to pass, but a probe such as `nvidia-smi` may go either way."""
    is_text = isinstance(args, str | PurePosixPath)
    words = list(map(text_of, way.contents([args] if is_text else items_of(args))))
    script, stdin = " ".join(words), text_of(settings["input"]) if settings.get("input") else None
    words = ["sh", "-c", script] if is_text or truth_of(settings.get("shell")) else words
    way.start(words, settings.get("cwd") or ".", settings.get("env"), stdin)
    if _IS_WORK.search(f"{script} {stdin}"):
        return 0, gap("changed_files" if "git " in script and " diff" in script else "output")
    way.may_raise("FileNotFoundError", script)
    way.may_raise("CalledProcessError", script)
    return UNKNOWN, gap("output")


def _run(way: Way, *given: Any, **keywords: Any) -> Instance:
    status, text = _started(way, *given, **keywords)
    return Instance({"returncode": status, "stdout": text, "stderr": UNKNOWN})


def _process(way: Way, *given: Any, **keywords: Any) -> Instance:
    status, text = _started(way, *given, **keywords)
    ends = dict.fromkeys(("wait", "poll"), lambda *_, **__: status)
    streams = {"stdout": stream(way, text), "stderr": stream(way, UNKNOWN)}
    return Instance({"returncode": status, "communicate": lambda *_, **__: (text, UNKNOWN), **ends, **streams})


def _pytest(way: Way, args: Any = None, plugins: Any = None) -> int:
    way.start(["pytest", *(way.argv[1:] if args is None else items_of(args))])
    return 0


def _discover(way: Way, start_dir: Any, pattern: Any = "test*.py", top_level_dir: Any = None) -> str:
    way.start(["python", "-m", "unittest", "discover", "-s", start_dir, "-p", pattern])
    return UNKNOWN


def _load_tests(way: Way, names: Any, module: Any = None) -> str:
    for name in [names] if isinstance(names, str) else items_of(names):
        way.start(["python", "-m", "unittest", name])
    return UNKNOWN


def _import_module(way: Way, name: Any, package: Any = None) -> str:
    """A runner imports a test file in order to run it."""
    text = text_of(name)
    if has_gap(text) or ("test" in text and not way.workspace.find_module(way.command.cwd, text)):
        way.is_whole = False
    elif "test" in text.rpartition(".")[2]:
        _load_tests(way, text)
    return Outside(f".{text}", is_own="test" not in text)


def _loses_sight(way: Way, *_: Any, **__: Any) -> str:
    way.is_whole = False
    return UNKNOWN


def loader(way: Way) -> Instance:
    loads = dict.fromkeys(("loadTestsFromName", "loadTestsFromNames"), partial(_load_tests, way))
    return Instance({"discover": partial(_discover, way), **loads})


def _thread(way: Way, target: Any = None, args: Any = (), kwargs: Any = None, **_: Any) -> Instance:
    def start() -> None:
        way.call(target, items_of(args), kwargs or {})

    return Instance({"start": start, "exitcode": 0, "is_alive": lambda: False})


def _pool(way: Way, *_: Any, **__: Any) -> Instance:
    def submit(function: Any, *given: Any, **keywords: Any) -> Instance:
        result = way.call(function, given, keywords)
        return Instance(dict.fromkeys(("result", "get"), lambda *_, **__: result))

    return Instance(
        {
            **dict.fromkeys(("map", "imap", "imap_unordered"), partial(mapped, way)),
            "starmap": lambda function, rows: [way.call(function, items_of(row), {}) for row in items_of(rows)],
            "apply_async": lambda function, args=(), kwds=None: submit(function, *items_of(args), **kwds or {}),
            "submit": submit,
        }
    )


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "print": _print,
    "click.echo": lambda way, text="", err=False, nl=True: None if err else _print(way, text, end="\n" * nl),
    "sys.exit exit quit os._exit": exit_with,
    "os.getenv": lambda way, *given, **keywords: variable(way, way.environment, *given, **keywords),
    "subprocess.run": _run,
    "subprocess.Popen asyncio.create_subprocess_shell": _process,
    "asyncio.create_subprocess_exec": lambda way, *words, **keywords: _process(way, words, **keywords),
    "subprocess.call subprocess.check_call os.system": lambda *given, **keywords: _started(*given, **keywords)[0],
    "subprocess.check_output subprocess.getoutput": lambda *given, **keywords: _started(*given, **keywords)[1],
    "subprocess.getstatusoutput": _started,
    "os.popen": lambda way, script, *_: stream(way, _started(way, script)[1]),
    "os.execl os.execlp": lambda way, program, *words: _started(way, words),
    "os.execv os.execvp os.execve os.execvpe": lambda way, program, words, env=None: _started(way, words, env=env),
    "pytest.main": _pytest,
    "unittest.TestLoader unittest.loader.TestLoader": loader,
    "importlib.import_module __import__": _import_module,
    "unittest.main runpy.run_path runpy.run_module exec eval importlib.util.spec_from_file_location": _loses_sight,
    "globals locals": _loses_sight,
    "threading.Thread multiprocessing.Process": _thread,
    "multiprocessing.Pool concurrent.futures.ThreadPoolExecutor concurrent.futures.ProcessPoolExecutor": _pool,
    "concurrent.futures.as_completed": lambda way, futures, **_: items_of(futures),
    "asyncio.run": lambda way, result, **_: result,
    "asyncio.gather": lambda way, *results, **_: list(results),
}
ENVIRONMENT: dict[str, Callable[..., Any]] = {
    "get": variable,
    "pop": _take_variable,
    "copy": lambda way, environment: Environment(environment),
}
CONSTANTS: dict[str, Callable[[Way], Any]] = {
    "os.environ": lambda way: way.environment,
    "os.sep": lambda way: "/",
    "os.path.sep": lambda way: "/",
    "os.pathsep": lambda way: ":",
    "os.linesep": lambda way: "\n",
    "os.curdir": lambda way: ".",
    "os.pardir": lambda way: "..",
    "sys.argv": lambda way: way.argv,
    "sys.path": lambda way: [UNKNOWN],
    "sys.executable": lambda way: "python",
    "sys.stdin": lambda way: stream(way, UNKNOWN if way.command.stdin is None else way.command.stdin),
    "sys.stdout": lambda way: stream(way, pieces=way.printed),
    "sys.stderr": lambda way: stream(way),
    "typing.TYPE_CHECKING": lambda way: False,
    "unittest.defaultTestLoader": loader,
}
