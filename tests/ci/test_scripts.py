"""A project's own Python scripts are worked out exactly where that can be done, and are never run."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.ci.checkouts import TESTS, WORKFLOW, outcome, scanned, workflow, write

FILES = {
    "tests/test_b.py": "register(suite='nightly')\ndef test_b(): pass\n",
    "ci/suites.json": '{"quick": {"paths": ["tests/test_a.py"]}, "slow": {"paths": ["other"]}}',
    "ci/suites.yml": "- {path: tests/gpu, gpus: 2}\n- {path: other, gpus: 0}\n",
    "ci/lists/cpu.txt": "tests/test_a.py  # quick\n\n# tests/test_b.py\n",
    "ci/tables.py": "SKIPPED = {'test_a'}\ndef wanted(path):\n    return path.stem not in SKIPPED\n",
}
PREAMBLE = """
import argparse, ast, fnmatch, glob, json, os, re, shlex, subprocess, sys
from pathlib import Path
ROOT = Path(__file__).resolve().parents[1]
def run(*paths):
    return subprocess.run(["pytest", *map(str, paths)], cwd=ROOT).returncode
"""
# Scripts whose course the checkout settles, so that Python itself can be asked.
SETTLED = [
    ("run(*[p for p in ROOT.rglob('test_*.py') if 'gpu' not in p.parts and p.name != 'test_b.py'])", "ao"),
    ("from tables import wanted\nrun(*filter(wanted, (ROOT / 'tests').glob('*.py')))", "b"),
    ("run(*sorted(glob.glob('tests/**/test_*.py', recursive=True))[1::2])", "a"),
    ("run(*(f'tests/{n}' for n in os.listdir('tests') if fnmatch.fnmatch(n, '*_[b-z].py')))", "b"),
    ("run(*(p for p in ROOT.glob('*/test_*.py') if re.search(r'(?m)^register\\(', p.read_text())))", "b"),
    ("run(*json.load(open('ci/suites.json'))['slow']['paths'])", "o"),
    ("import yaml\nrun(*(e['path'] for e in yaml.safe_load(open('ci/suites.yml')) if e['gpus'] > 1))", "g"),
    ("run(*filter(None, (x.partition('#')[0].strip() for x in open('ci/lists/cpu.txt'))))", "a"),
    ("os.system('pytest %s' % shlex.quote('tests/test_{}.py'.format('a')))", "a"),
    ("os.chdir('tests'); subprocess.check_call('pytest gpu', shell=True)", "g"),
    (
        """
        for folder, folders, names in os.walk("tests"):
            folders[:] = [each for each in folders if each != "gpu"]
            for name in names:
                if name.endswith("_a.py"):
                    continue
                run(os.path.join(folder, name))
        """,
        "b",
    ),
    (
        """
        parser = argparse.ArgumentParser()
        commands = parser.add_subparsers(dest="command")
        go = commands.add_parser("go")
        go.add_argument("--gpus", type=int, default=0)
        go.add_argument("--skip", nargs="*", type=Path, default=[])
        args = parser.parse_args()
        if args.command == "go" and args.gpus > 1:
            sys.exit(run(*{Path("tests/gpu"), Path("other")} - set(args.skip)))
        run("tests")
        """,
        "g",
    ),
    (
        """
        from dataclasses import dataclass, field
        from enum import Enum, auto
        class Lane(Enum):
            PULL = auto()
            NEVER = auto()
        @dataclass
        class Suite:
            name: str
            lane: Lane = Lane.PULL
            more: list = field(default_factory=list)
            @property
            def paths(self):
                yield f"tests/test_{self.name}.py"
                yield from self.more
        class Runner:
            def go(self, suite):
                run(*suite.paths)
        class Picky(Runner):
            def go(self, suite):
                if suite.lane is not Lane["NEVER"]:
                    super().go(suite)
        for suite in [Suite("a", more=["other"]), Suite("b", Lane.NEVER)]:
            Picky().go(suite)
        """,
        "ao",
    ),
    (
        """
        class Registrations(ast.NodeVisitor):
            def __init__(self):
                self.suites = []
            def visit_Call(self, node):
                if isinstance(node.func, ast.Name) and node.func.id == "register":
                    self.suites += [each.value.value for each in node.keywords]
        for path in ROOT.rglob("test_*.py"):
            (found := Registrations()).visit(ast.parse(path.read_text()))
            if "nightly" in found.suites:
                run(path)
        """,
        "b",
    ),
    (
        """
        from concurrent.futures import ThreadPoolExecutor
        def inside(path):
            try:
                return path.relative_to(ROOT / "other")
            except ValueError:
                return None
        with ThreadPoolExecutor(2) as pool:
            failed = any(list(pool.map(run, [p for p in ROOT.rglob("test_*.py") if inside(p)])))
        if failed:
            run("tests")
        """,
        "o",
    ),
]
CLICK = """
    import click
    @click.command()
    @click.argument("action", type=click.Choice(["go", "list"]))
    @click.option("-g", "--gpus", default=0)
    @click.option("--skip", "skipped", multiple=True, type=click.Path(path_type=Path))
    @click.option("--quick/--no-quick", default=True)
    @click.option("--all-tests", is_flag=True)
    def main(action, gpus, skipped, quick, all_tests):
        if all_tests or not quick:
            run("tests")
        elif action == "go" and gpus > 1:
            run(*{Path("tests/gpu"), Path("other")} - set(skipped))
    main()
"""
OPEN = [
    (CLICK, "g"),
    (
        "import click\n@click.group()\ndef cli(): run('other')\n@cli.command()\ndef go(): run('tests/gpu')\ncli()",
        "o?g",
    ),
    ("import typer\napp = typer.Typer()\n@app.command()\ndef go(): run('tests/gpu')\nrun('other'); app()", "o?g"),
    ("run('tests/gpu' if os.getenv('NIGHTLY') == '1' else 'other')", "go"),
    ("run('other'); is_there = os.path.exists('tests/test_x.py')\nif os.getenv('X'): assert is_there; run()", "o"),
    ("def test_on_gpu():\n    run('other')\ntest_on_gpu()", "o"),
    ("run(os.environ.get('SUITE', 'other'))", "o"),
    ("import gpus\nfor p in ROOT.glob('tests/*.py'):\n    if gpus.fits(p.name[5]): run(p)", "ab"),
    ("files = sorted(glob.glob('tests/*.py')); run(*files[int(os.getenv('CI_NODE_INDEX', '0'))::2])", "ab"),
    ("run(*{'x': ['tests/gpu'], 'y': ['other']}[os.environ['GROUP']])", "go"),
    ("import cluster\ncluster.submit(command='pytest tests/gpu')", "g"),
    ("import cluster\ncluster.launch(sorted(glob.glob('tests/test_*.py')))", "?ab"),
    ("import chooser\nrun('other', *chooser.choose())", "?abgo"),
    ("import unittest\nunittest.TestLoader().loadTestsFromNames(['tests.test_a'])", "a"),
]
COMMAND = "python ci/run_tests.py go --gpus 2 --skip other"


def project(script, command=COMMAND):
    used = {name: text for name, text in FILES.items() if name.endswith(".py") or name.split("/")[1] in script}
    return used | {"ci/run_tests.py": PREAMBLE + dedent(script), WORKFLOW: workflow(command)}


def run_by_python(root, files):
    """The letters of the test files that the script gives to a stand-in for pytest."""
    stand_in = f'#!/bin/sh\nfind "$@" -name "*.py" >> {root}/ran\n'
    write(root, dict.fromkeys(TESTS.values(), "") | files | {"bin/pytest": stand_in})
    (root / "bin/pytest").chmod(0o755)
    environment = os.environ | {"PATH": f"{root}/bin:{os.environ['PATH']}"}
    subprocess.run([sys.executable, *COMMAND.split()[1:]], cwd=root, env=environment, check=True)
    ran = (root / "ran").read_text()
    return "".join(letter for letter in TESTS if f"test_{letter}.py" in ran)


@pytest.mark.parametrize(("script", "expected"), SETTLED + OPEN)
def test_a_runner_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, project(script))) == expected


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for pytest is a shell script")
@pytest.mark.parametrize(("script", "expected"), SETTLED)
def test_python_agrees(tmp_path, script, expected):
    assert run_by_python(tmp_path, project(script)) == expected


def test_what_a_script_prints_is_used_and_the_lists_that_it_only_checks_are_not(tmp_path):
    script = """
        lists = {path.stem: path.read_text().splitlines() for path in (ROOT / "ci/lists").iterdir()}
        print("\\n".join(line.split()[0] for line in lists[sys.argv[1]] if line[:1] not in ("", "#")))
    """
    files = project(script, "pytest $(python ci/run_tests.py cpu)") | {"ci/lists/gpu.txt": "tests/gpu/test_g.py"}
    assert outcome(scanned(tmp_path, files)) == "a"


def test_tests_that_a_runner_lists_for_a_use_that_is_not_seen_are_unknown(tmp_path):
    files = project("print(*glob.glob('tests/gpu/*.py'))", "pytest other; python ci/run_tests.py | queue-up")
    assert outcome(scanned(tmp_path, files)) == "o?g"


def test_a_script_that_starts_tests_for_one_job_may_do_so_where_it_is_not_worked_out(tmp_path):
    script = "import argparse, cluster\nargparse.ArgumentParser().parse_args()\ncluster.submit('pytest other')\n"
    files = {"ci/submit.py": script, WORKFLOW: workflow("python ci/submit.py; python ci/submit.py $MORE")}
    assert outcome(scanned(tmp_path, files)) == "o?abg"


def test_a_matrix_that_a_script_writes_gives_its_tests_and_runners(tmp_path):
    script = """
        import yaml
        rows = [each for each in yaml.safe_load((ROOT / "ci/suites.yml").read_text()) if each["gpus"]]
        with open(os.environ["GITHUB_OUTPUT"], "a") as output:
            print("matrix=" + json.dumps({"include": rows}), file=output)
    """
    jobs = """
        on: push
        jobs:
          plan:
            runs-on: ubuntu-latest
            outputs: {matrix: "${{ steps.rows.outputs.matrix }}"}
            steps: [{id: rows, run: python ci/run_tests.py}]
          unit:
            needs: plan
            strategy: {matrix: "${{ fromJSON(needs.plan.outputs.matrix) }}"}
            runs-on: linux.aws.h100.${{ matrix.gpus }}
            steps: [{run: "pytest ${{ matrix.path }}"}]
    """
    found = scanned(tmp_path, project(script) | {WORKFLOW: jobs})
    assert (outcome(found), found.jobs[-1].label.text) == ("g", "linux.aws.h100.2")


def test_a_runner_on_unittest_cannot_reach_files_without_a_class(tmp_path):
    runner = "import unittest, chooser\nunittest.TestLoader().discover(chooser.top('tests'), chooser.pattern())\n"
    case = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"
    files = {"run_tests.py": runner, "tests/test_a.py": case, WORKFLOW: workflow("python run_tests.py")}
    assert outcome(scanned(tmp_path, files)) == "?a"


@pytest.mark.parametrize(
    "script",
    [
        "Path(OUTSIDE).write_text('x'); open(OUTSIDE, 'w').write('x'); os.system(f'touch {OUTSIDE}')",
        "exec(f'open({OUTSIDE!r}, \"w\")'); __import__('os').mkdir(OUTSIDE); Path(OUTSIDE).touch()",
        "print(().__class__.__base__.__subclasses__(), '{0.__globals__}'.format(run), getattr(len, '__self__'))",
        "while True: pass",
        "def again(n): return again(n + 1)\nagain(0)",
        "text = 'x'\nwhile True: text += text",
        "print('x' * 10**12, [0] * 99999999999, list(range(99999999999)), f'{1:99999999999}')",
        "text = 'x' * 90000\nprint(text.replace('x', text), text.join(text))",
        "pair = ()\nfor _ in range(200): pair = (pair, pair)\nprint({pair}, json.dumps(pair))",
        "loop = []\nloop.append(loop)\nprint(loop == [loop], sorted([loop, loop]))",
        "number = 9\nwhile True: number *= number",
        "re.match(r'(?:x|x.?)+(?:x+)+\\1?y(z)', 'x' * 5000); re.match('((x{999}){999}){999}', 'x')",
        "print(1 / 0, {}['missing'], None + 1, [].nothing, int('x'))",
    ],
)
def test_a_script_does_no_harm_and_its_tests_are_not_called_unselected(tmp_path, script):
    outside = tmp_path / "outside"
    found = scanned(tmp_path / "checkout", project(f"OUTSIDE = {str(outside)!r}\n{script}\nrun('tests/gpu')"))
    assert TESTS["g"] not in found.unselected.files
    assert not outside.exists()


def test_a_script_reads_nothing_outside_the_checkout(tmp_path):
    write(tmp_path, {"list.txt": "tests/gpu"})
    script = f"run('other', open({str(tmp_path / 'list.txt')!r}).read(), open('../list.txt').read())"
    assert outcome(scanned(tmp_path / "checkout", project(script))) == "?abgo"
