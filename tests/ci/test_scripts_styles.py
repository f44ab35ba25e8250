"""Runners in many everyday styles. No test file that Python runs for one of them is called unselected."""

import os
from textwrap import dedent

import pytest

from tests.ci.checkouts import TESTS, outcome, scanned
from tests.ci.test_scripts import project, run_by_python

PREAMBLE = """
import asyncio, atexit, collections, contextlib, copy, functools, heapq, textwrap, threading, zlib
from dataclasses import dataclass
from typing import ClassVar
A, B, G = "tests/test_a.py", "tests/test_b.py", "tests/gpu/test_g.py"
ONE = os.cpu_count() // os.cpu_count()  # which the scan does not know
run("other")  # so that the script seems to be understood
"""
EXACT = {
    "assert": "assert run(A) == 0",
    "context manager from a generator": """
        @contextlib.contextmanager
        def inside(folder):
            os.chdir(folder)
            try:
                yield "gpu"
            finally:
                os.chdir(ROOT)
        def go():
            with inside("tests") as name:
                return subprocess.call(["pytest", name])
        go(); subprocess.call(["pytest", A])
    """,
    "swallowed exception": """
        class Quiet:
            def __enter__(self): pass
            def __exit__(self, kind, *_): return kind is not None
        with Quiet(): raise ValueError
        with contextlib.suppress(KeyError): raise KeyError
        if ONE: run(A)
    """,
    "exception raised again": """
        def check():
            try: raise KeyError
            except KeyError: raise
        ERRORS = (OSError, LookupError)
        try:
            if ONE: check()
        except ERRORS: run(A)
    """,
    "batch that is used again": """
        def batches():
            batch = []
            for each in (A, B):
                batch.append(each); yield batch; batch.clear()
        for batch in batches():
            if batch: run(*batch)
    """,
    "iterator": """
        words = iter(["--skip", B, "--run", A])
        for word in words:
            value = next(words)
            if word == "--run": run(value)
    """,
    "decorated method": """
        def twice(function):
            @functools.wraps(function)
            def wrapper(*given): return function(*given) or function(*given)
            return wrapper
        class Runner:
            @twice
            def go(self): return run(A)
        Runner().go()
    """,
    "mixins": """
        class Base:
            def paths(self): return []
        class Cpu(Base):
            def paths(self): return [A, *super().paths()]
        class Gpu(Base):
            def paths(self): return [G, *super().paths()]
        class Both(Cpu, Gpu): pass
        run(*Both().paths())
    """,
    "class variable": """
        @dataclass(frozen=True)
        class Suite:
            kind: ClassVar[str] = "unit"
            path: str = B
        for suite in {Suite(A), Suite(A)}: run(suite.path)
    """,
    "copies": """
        class Suite: path = None
        first = Suite(); first.path = A
        second = copy.copy(first); second.path = B
        third = copy.deepcopy([first])[0]; third.path = G
        run(first.path, second.path, third.path)
    """,
    "shallow copy": "lanes = {'x': [A]}; copy.copy(lanes)['x'].append(B); run(*lanes['x'])",
    "dedent": "run(*textwrap.dedent('  tests/test_a.py\\n  tests/gpu').splitlines())",
    "folders by a pattern": "run(*(each + 'test_g.py' for each in glob.glob('tests/*/')))",
    "appended and read back": """
        with open("ci/lists/cpu.txt", "a") as file: file.write(G)
        run(*(x.split()[0] for x in open("ci/lists/cpu.txt") if x.startswith("tests")))
    """,
    "read twice": """
        with open("ci/lists/cpu.txt") as file:
            for line in file: pass
            file.seek(0)
            for line in file:
                if line.startswith("tests"): run(line.split()[0])
    """,
    "written for a command": "Path('list').write_text(A); os.system('pytest $(cat list)')",
    "given to a command": "subprocess.run(['xargs', 'pytest'], input=A, text=True)",
    "asyncio": """
        async def go(path):
            await (await asyncio.create_subprocess_exec("pytest", path)).wait()
        async def main():
            await asyncio.gather(*map(go, [A, B]))
        asyncio.run(main())
    """,
    "exec": "os.execlp('pytest', 'pytest', A)",
    "walrus": "last = B\n[last := each for each in (B, A)]\nrun(last)",
    "generator that its loop feeds": """
        todo = [A]
        def each():
            while True: yield todo.pop()
        for path in each():
            run(path)
            if path == B: break
            todo.append(B)
    """,
    "generator that is left early": "any((last := each).endswith('a.py') for each in (A, B)); run(last)",
    "file that is written again": "for each in (A, B): Path('list').write_text(each); os.system('pytest $(cat list)')",
    "frozen set": "every = some = frozenset({A, B}); some -= {A}; run(*every)",
    "caches": """
        @functools.lru_cache(maxsize=None)
        def registry(): return []
        class Lane:
            @functools.cached_property
            def paths(self): return []
        lane = Lane(); lane.paths.append(A); registry().append(B)
        for path in lane.paths + registry(): run(path)
    """,
    "attributes as a mapping": """
        import dataclasses
        @dataclass
        class Suite: path: str
        suite = Suite(G); suite.__dict__.update(path=A); dataclasses.asdict(suite)["path"] = B
        run(suite.path)
    """,
    "two switches": "count = 0\nif ONE: count += 1\nif ONE > 0: count += 1\nif count == 2: run(A)",
    "exit that is caught": "try:\n    if ONE: sys.exit(1)\nexcept SystemExit: run(A)",
    "keys as a set": "if {'x': 1}.keys() == {'x'}: run(A)",
    "talk that runs": "log_and_run = run\nif ONE: log_and_run(A)\nif ONE: print('it ends with ', run(B))",
}
WIDER = {
    "decorator that is not known": "@functools.singledispatch\ndef go(path): run(path)\ngo(A)",
    "registered by a decorator": "@atexit.register\ndef last(): run(A)",
    "registered by a call": "atexit.register(functools.partial(run, A))",
    "thread": "class Worker(threading.Thread):\n    def run(self): run(A)\nWorker().start()",
    "table of functions": "{0: lambda: run(B), 1: lambda: run(A)}[ONE]()",
    "function by its name": "def lane_1(): run(A)\nglobals()[f'lane_{ONE}']()",
    "method by its name": "class Lanes:\n    def lane_1(self): run(A)\ngetattr(Lanes(), f'lane_{ONE}')()",
    "default of a table": "run({5: A}.get(ONE, B))",
    "shards by a hash": """
        shards = [[], []]
        for each in (A, B): shards[zlib.crc32(each.encode()) % 2].append(each)
        for shard in filter(None, shards): run(*shard)
    """,
    "groups by a hash": """
        groups = collections.defaultdict(list)
        for each in (A, B): groups[hash(each) % 2].append(each)
        for group in groups.values(): run(*group)
    """,
    "heap": "heap = []\nheapq.heappush(heap, (1, A))\nwhile heap: run(heapq.heappop(heap)[1])",
    "order that is not known": "run(*sorted([A, B], key=os.path.getsize, reverse=True)[:1])",
    "sorted in place": "paths = [A, B]; paths.sort(key=os.path.getsize, reverse=True); run(paths[0])",
    "largest": "run(max([A, B], key=os.path.getsize))",
    "share that is not known": "run([A, B][ONE:][0])",
    "ordered records": "@dataclass(order=True)\nclass S:\n    path: str\nrun(sorted([S(B), S(A)])[0].path)",
    "pairs from an iterator": "words = iter(['x', A])\nfor _, path in zip(words, words):\n    if _ == 'x': run(path)",
    "first that fits": "for at, path in enumerate([A, B, G]):\n    if at == ONE: run(path); break",
    "rounds that are not known": "left = ['other', 'tests']\nwhile len(left) > ONE - 1: run(left.pop(0))",
    "items for rounds that are not known": "left = [A, B]\nfor _ in range(2 * ONE): run(left.pop())",
    "generator that moves": """
        def folders():
            os.chdir("tests"); yield "gpu"; os.chdir(ROOT)
        for _, name in enumerate(folders()): subprocess.call(["pytest", name])
    """,
    "special methods": "class Queue:\n    def __len__(self): return 0\nif not Queue(): run(A)",
    "subclasses that register": """
        class Suite:
            every = []
            def __init_subclass__(cls): cls.every.append(cls)
        class Unit(Suite): path = A
        for each in Suite.every: run(each.path)
    """,
    "subclasses": "class S: pass\nclass U(S):\n    def go(self): run(A)\nfor each in S.__subclasses__(): each().go()",
    "missing module": "try:\n    import no_such_module\n    path = G\nexcept ImportError:\n    path = A\nrun(path)",
    "missing variable": "try: os.environ['NO_SUCH_NAME']\nexcept KeyError: run(A)",
    "missing program": "try: subprocess.check_call(['no-such-program'])\nexcept OSError: run(A)",
    "failing probe": "run(G if subprocess.run('no-such-program', shell=True).returncode == 0 else A)",
    "copied environment": "if os.environ.copy().get('HOME'): run(A)\nif 'HOME' in dict(os.environ): run(B)",
    "folder for a while": """
        with getattr(contextlib, "chdir", lambda folder: contextlib.nullcontext(os.chdir(folder)))("tests"):
            subprocess.call(["pytest", "gpu"])
    """,
    "first that is kept": "run(next((each for each in (A, B) if len(each) * ONE and each[11 * ONE] == 'b'), A))",
    "option taken from the environment": """
        os.environ["PYTEST_ADDOPTS"] = "--ignore=tests/gpu"
        os.environ.pop("PYTEST_ADDOPTS"); run("tests")
    """,
    "environment of its own": """
        os.environ["PYTEST_ADDOPTS"] = "--ignore=tests/gpu"
        subprocess.run(["pytest", "tests"], env={"PATH": os.environ["PATH"]})
    """,
}

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for pytest is a shell script")


@pytest.mark.parametrize("style", EXACT)
def test_the_scan_selects_what_python_runs(tmp_path, style):
    files = project(PREAMBLE + dedent(EXACT[style]))
    assert outcome(scanned(tmp_path / "scanned", files)) == run_by_python(tmp_path / "run", files)


@pytest.mark.parametrize("style", WIDER)
def test_what_python_runs_is_not_called_unselected(tmp_path, style):
    files = project(PREAMBLE + dedent(WIDER[style]))
    ran = run_by_python(tmp_path / "run", files)
    assert ran != "o"
    assert not {TESTS[letter] for letter in ran} & set(scanned(tmp_path / "scanned", files).unselected.files)
