"""tox, nox, hatch, just and the runners of TOML tasks. The values are those that the programs themselves give."""

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow

TOX = {
    "tox.ini": r"""
        [tox]
        envlist = py3{10-11}-{unit,gpu}
        labels = quick = py311-unit
        [shared]
        commands = pytest other
        [testenv]
        setenv =
            unit: PLACE = tests/test_a.py
            gpu: PLACE = tests/gpu
        commands =
            unit, gpu: pytest {env:PLACE} {posargs}
            long: pytest \
            long:   other \
            wide:   -k nothing \
            long:   -q
        [testenv:based]
        base = shared
        labels = slow
        [testenv:nested]
        set_env =
            TOP = {toxinidir}/tests
            PLACE = {env:TOP}/gpu
        commands = pytest {posargs:{env:PLACE}}
        [testenv:braces]
        commands = bash -c 'P=other; pytest $\{P\}'
    """,
    "ci/tox.toml": """
        env_list = [{product = [["p"], ["x", "y"]]}]
        env_run_base.commands = [["pytest", {replace = "env", name = "P", default = "tests/gpu"}]]
        env.p-y.commands = [["pytest", "other"]]
        env.more.commands = [{replace = "ref", of = ["env_run_base", "commands"]}, ["pytest", "-k", "test_a"]]
    """,
}
NOX = {
    "noxfile.py": """
        import nox
        from nox import session
        from pathlib import Path
        @nox.session(tags=["ci"])
        def first(session):
            session.run("pytest", *(session.posargs[1:] or ["tests/test_a.py"]))
        @session(default=False, requires=["first"])
        def moved(s):
            with s.chdir("tests"):
                s.run(*"pytest gpu".split(" "))
            s.notify("given", posargs=["other"])
        @nox.session(default=False)
        def given(session):
            session.env["PLACE"] = session.posargs[0] if session.posargs else "tests/gpu"
            session.run("bash", "-c", "pytest ${PLACE:-tests}")
        @nox.session(default=False)
        @nox.parametrize("name,place", [("o", "other"), nox.param("g", "tests/gpu", id="g")])
        def rows(session, name, place):
            session.run("pytest", place)
        for path in Path("tests").glob("test_*.py"):
            @nox.session(name=path.stem, default=False)
            def _(session, path=path):
                session.run("pytest", "{}".format(path))
    """
}
JUST = {
    "justfile": """
        import 'ci/more.just'
        mod sub 'other'
        top := "tests"
        place := env("PLACE", "other") # a remark
        run := if os() == "linux" { "python" } else { "py" } + " -m pytest"
        files := `ls tests/test_*.py | xargs`
        export SUITE := top / "gpu"
        alias t := first
        first *more:
            python -m pytest {{ top / "test_a.py" }} {{more}}
        placed:
            pytest {{place}}
        listed:
            pytest {{files}}
        [working-directory: 'tests']
        moved url="a:b":
            pytest gpu
        [positional-arguments]
        given *words:
            pytest "$@"
        both: (chosen "g") && placed
        chosen kind $P=(top / "test_b.py"):
            pytest {{ if kind == "g" { "$SUITE" } else { "$P" } }}
        lines:
            P=tests
            pytest ${P:-other}
        script:
            #!/usr/bin/env python3
            import subprocess
            subprocess.run(["pytest", "other"])
    """,
    "ci/more.just": "imported:\n  pytest other\n",
    "other/justfile": "inner:\n  pytest\n",
}
TABLES = {
    "pyproject.toml": '''
        [tool.poe]
        include = "ci/tasks.toml"
        env = {GPU = "tests/gpu"}
        [tool.poe.tasks]
        gpu = "pytest ${GPU}"
        more = {ref = "included tests/gpu"}
        option = {cmd = "pytest $place", args = [{name = "place", default = "other"}]}
        both = ["gpu", {cmd = "pytest other"}]
        switched = {control.expr = "sys.platform", switch = [{case = "linux", cmd = "pytest other"}]}
        called = {script = "ci.go:main"}
        lines = """
        pytest
          other  # a remark
        """
        [tool.pdm.scripts]
        pre_unit = "pytest tests/test_a.py"
        unit = {cmd = ["pytest", "{args:other}"]}
        again = {composite = ["unit"]}
        moved = {cmd = "pytest", working_dir = "other"}
        [tool.pixi]
        environments = {gpu = ["cuda"]}
        tasks.unit = "pytest other"
        tasks.one = {cmd = "pytest tests/test_{{ name }}.py", args = [{arg = "name", default = "a"}]}
        tasks.second = {depends-on = [{task = "one", args = ["b"]}]}
        feature.cuda.tasks.unit = "pytest tests/gpu"
        [tool.hatch.envs]
        default.env-vars = {GPU = "tests/gpu"}
        default.scripts = {unit = "pytest {args:other}", gpu = "pytest {env:GPU}", more = "unit tests/gpu"}
        extra.extra-scripts = {added = "pytest other"}
        child.template = "extra"
        [tool.hatch.envs.rows]
        matrix = [{name = ["a", "b"]}]
        scripts.one = "pytest tests/test_{matrix:name}.py"
        overrides.matrix.name.env-vars = [{key = "GPU", value = "other", if = ["b"]}]
    ''',
    "ci/tasks.toml": '[tool.poe.tasks]\nincluded = "pytest other"\n',
    "ci/go.py": "import pytest\ndef main():\n    pytest.main(chosen())\n",
    "tasks.py": "@task\ndef ci(c):\n    c.run('pytest tests')\n",
}
COMMANDS = [
    ("tox", "ag"),
    ("tox -ve py311-unit -- other", "ao"),
    ("tox -e long", "o"),
    ("tox -m quick slow", "ao"),
    ("tox -f gpu", "g"),
    ("tox -e nested,braces", "go"),
    ("tox -e py-$KIND", "ago"),
    ("tox exec -e based -- pytest tests/gpu", "g"),
    ("tox -e based -x 'testenv:based.commands=pytest tests/gpu'", "g"),
    ("tox -c ci/tox.toml --root .", "go"),
    ("tox -c ci/tox.toml --root . -e more", "ag"),
    ("nox", "a"),
    ("nox -t ci -- x other", "o"),
    ("nox -Rs moved", "ago"),
    ("nox -s given", "g"),
    ("nox -s rows", "go"),
    ("nox -s test_b", "b"),
    ("just", "a"),
    ("just t other", "ao"),
    ("just placed moved", "go"),
    ("just place=tests/gpu placed", "g"),
    ("just --set place tests/gpu placed", "g"),
    ("just listed", "ab"),
    ("just given other", "o"),
    ("just both", "go"),
    ("just chosen x", "b"),
    ("just lines", "o"),
    ("just script", "o"),
    ("just imported", "o"),
    ("just sub::inner", "o"),
    ("just other/inner", "o"),
    ("poetry run coverage run -m pytest other", "o"),
    ("poetry -C other run pytest", "o"),
    ("poetry run poe both", "go"),
    ("python -m poethepoet more", "go"),
    ("poe option", "o"),
    ("poe option --place tests/gpu", "g"),
    ("poe switched", "o"),
    ("poe lines", "o"),
    ("pytest other; poe called", "o?abg"),
    ("pdm run unit", "ao"),
    ("pdm again tests/gpu", "ag"),
    ("pdm run moved", "o"),
    ("pixi run -e gpu unit", "g"),
    ("pixi run one", "a"),
    ("pixi run second", "b"),
    ("pixi run 'cd other && pytest'", "o"),
    ("rye test -- other", "o"),
    ("hatch run unit -- -v tests/gpu", "g"),
    ("hatch run gpu other", "g"),
    ("hatch run more", "go"),
    ("hatch env run -e child -- added", "o"),
    ("hatch run rows:one", "ab"),
    ("hatch run +name=b rows:one", "b"),
    ("hatch run rows.a:gpu", "g"),
    ("pytest other; inv ci", "o?abg"),
    ("pytest other; inv lint", "o"),
]


@pytest.mark.parametrize(("script", "expected"), COMMANDS)
def test_a_task_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, TOX | NOX | JUST | TABLES | {WORKFLOW: workflow(script)})) == expected


@pytest.mark.parametrize(
    ("script", "name", "text"),
    [
        (
            "just a",
            "justfile",
            "import 'justfile'\nmod m 'justfile'\nx := x + f(\n)\n@:\n:= :=\na: (a x) m\n  {{if}}\n'",
        ),
        ("tox", "tox.ini", "[testenv]\nbase = testenv\nx = {x}{x}{x}{x}\ncommands = {x} }{ {[a]b} {[testenv]commands}"),
        ("tox", "tox.toml", "env_list = [{product = 1}]\nenv.a.commands = [[1, {replace = 'ref', of = 1}], {}]"),
        ("poe a", "pyproject.toml", "[tool.poe]\ninclude = 1\ntasks.a = {sequence = ['a', 1], args = [1], env = 1}"),
        ("hatch run a:b", "hatch.toml", "[envs.a]\ntemplate = 'a'\nmatrix = [1]\nscripts = {b = ['b', 'c'], c = 'b'}"),
        ("nox", "noxfile.py", "import nox.a as b\n@nox.session\ndef a(s):\n    while True: s.notify('a')"),
    ],
)
def test_bad_settings_end(tmp_path, script, name, text):
    assert outcome(scanned(tmp_path, {name: text, WORKFLOW: workflow(f"pytest other; {script}")})).startswith("o")
