"""The programs between a job and its tests."""

import pytest

from tests.ci.checkouts import WORKFLOW, labels, outcome, scanned, workflow

FILES = {
    "Makefile": """
        include ci/common.mk
        SUITE ?= tests/gpu
        ifeq ($(findstring all,$(KIND)),all)
        EXTRA = other
        else
        EXTRA =
        endif
        test: lint one-a
        \t@$(PYTEST) $(SUITE) $(EXTRA)
        one-%:
        \t$(PYTEST) tests/test_$*.py
        lint:
        \truff check tests
        unused:
        \t$(PYTEST) tests
        nested:
        \t$(MAKE) -C other
        each:
        \t$(foreach file,$(filter-out %b.py,$(wildcard tests/*.py)),$(PYTEST) $(file);)
    """,
    "ci/common.mk": "PYTEST := python3 -m pytest\n",
    "other/Makefile": "all:\n\tpytest\n",
    "tox.ini": """
        [tox]
        envlist = py{311,312}-cpu
        [base]
        suite = other
        [testenv]
        deps =
            gpu: cupy-cuda12x>=13
        commands =
            cpu: pytest {posargs:tests/test_a.py}
            !cpu: pytest {[base]suite}
        [testenv:{cuda,rocm}]
        changedir = {toxinidir}/tests
        commands = {envpython} -m pytest gpu
    """,
    "noxfile.py": """
        import nox
        nox.options.sessions = ["unit"]
        def run(session, *paths):
            session.run("pytest", "-q", *paths)
        @nox.session(python=["3.12"])
        def unit(session):
            session.install("triton")
            run(session, *(session.posargs or ["other"]))
        @nox.session(name="on-gpu")
        @nox.parametrize("name", ["a", "b"])
        def gpu(session, name):
            run(session, f"tests/test_{name}.py")
    """,
    "pyproject.toml": """
        [project]
        name = "acme"
        dependencies = ["numpy>=2"]
        optional-dependencies = {test = ["acme[jit]"], jit = ["numba"], docs = ["sphinx"]}
        [tool.hatch.envs.gpu.scripts]
        inner = "pytest {args:tests/gpu}"
        outer = ["inner", "pytest other"]
        [tool.pixi.feature.gpu.tasks]
        first = "pytest other"
        check = {cmd = "pytest gpu", cwd = "tests", depends-on = ["first"]}
        [tool.cibuildwheel]
        test-command = "pytest {project}/other"
    """,
    "justfile": """
        folder := "tests"
        unit name="a": prepare
          @pytest {{folder}}/test_{{name}}.py
        prepare:
          pytest other
    """,
    "Dockerfile": "FROM python\nWORKDIR /app\nCOPY other /app/suite\nRUN pytest suite\n",
    "compose.yml": "services:\n  gpu:\n    command: pytest tests/gpu\n",
    "ci/by_list.py": "import os\nfor name in ('a', 'b'):\n    os.system(f'pytest tests/test_{name}.py')\n",
    "ci/in_box.py": "import subprocess\nsubprocess.run(['box', 'bash', '-c', line(['python', '-m', 'pytest'])])\n",
    "ci/run_suite.py": "from ci.roots import found\nfor name in found():\n    start(name)\n",
    "ci/roots.py": "def found():\n    return walk('tests/gpu')\n",
    "ci/bin/check-tests": "#!/bin/sh\npytest tests/gpu\n",
    "ci/report.py": "import subprocess, sys\nsubprocess.run(['git', 'log', sys.argv[1]])  # after pytest\n",
    "tests/gpu/run_tests.py": "import pytest, harness\nharness.run(lambda found: pytest.main(found))\n",
    "setup.py": """
        import os
        class Linter:
            def run(self):
                os.system("python3 -m flake8")
        class Tester:
            def run(self):
                os.system("python3 -m pytest other")
    """,
}
COMMANDS = [
    ("make test KIND=some", "ag"),
    ("make test KIND=all SUITE=tests/test_b.py", "abo"),
    ("make nested", "o"),
    ("make -j 4 each", "a"),
    ("tox", "a"),
    ("tox -e py312-cpu -- tests/test_b.py", "b"),
    ("python -m tox run -e py-gpu,cuda", "go"),
    ("nox", "o"),
    ("nox -s unit-3.12 -- tests/gpu", "g"),
    ("uvx nox --session on-gpu", "ab"),
    ("hatch run gpu:outer", "go"),
    ("hatch test --cover", "abg"),
    ("hatch run hatch-test.py3.12:run-cov other", "o"),
    ("python ci/report.py --gpus 2 -- python tests/test_a.py", "a"),
    ("python ci/report.py image 'pytest tests/gpu'", "g"),
    ("pytest other; python ci/in_box.py", "o?abg"),
    ("pytest other; python ci/run_suite.py", "o?g"),
    ("pytest other; check-tests", "go"),
    ("pytest other; conda run -n dev black test; python -m mypy.stubtest acme", "o"),
    ("pixi run -e gpu check", "go"),
    ("just unit b", "bo"),
    ("cibuildwheel", "o"),
    ("python setup.py test", "o"),
    ("docker run --gpus all -e S=gpu -v $PWD/tests:/t -w /t image bash -c 'pytest $S'", "g"),
    ("docker run --rm $DOCKER_FLAGS -v $PWD:/src image pytest /src/other", "o"),
    ("docker build .", "o"),
    ("docker compose run gpu", "g"),
    ("timeout 1h env A=1 uv run --extra test coverage run -m pytest other", "o"),
    ("torchrun --nproc_per_node 2 tests/test_a.py", "a"),
    ("python -m torch.distributed.run --nnodes=1 -m pytest other", "o"),
    ("mpirun -np 2 -x A=1 python -m pytest other", "o"),
    ("ssh box 'cd work && pytest tests/gpu'", "g"),
    ("python -m unittest tests.test_a other/test_o.py", "ao"),
    ("python -m tests.gpu.test_g", "g"),
    ("python ci/by_list.py; python ci/report.py", "ab"),
    ("pytest other; python tests/gpu/run_tests.py", "o?g"),
    ("pytest other; python -c 'import acme; acme.test()'", "o?abg"),
    ("pytest other; cargo test; pytest --collect-only", "o"),
]


@pytest.mark.parametrize(("script", "expected"), COMMANDS)
def test_a_command_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: workflow(script)})) == expected


@pytest.mark.parametrize(
    ("script", "packages"),
    [
        ("pip install -U 'opencv-python>=4' -e '.[test]' --index-url https://example.com", "acme numba numpy opencv"),
        ("uv pip install -r ci/gpu.txt; conda install -c channel -y scipy=1.13", "cupy scipy triton"),
        ("tox -e py-gpu", "cupy numpy"),
        ("nox", "triton"),
    ],
)
def test_the_packages_that_a_job_installs(tmp_path, script, packages):
    lists = {"ci/gpu.txt": "-r base.txt\ncupy-cuda12x\n# jax\n", "ci/base.txt": "triton==3.4\n-r gpu.txt\n"}
    (job,) = scanned(tmp_path, FILES | lists | {WORKFLOW: workflow(script)}).reading.jobs
    assert sorted(job.packages) == packages.split()


def test_a_modal_app_whose_command_is_not_worked_out_may_run_the_tests_that_it_names(tmp_path):
    app = '@app.function(gpu="T4")\ndef run():\n    Pool("tests/gpu").start(["pytest", "-q"])\n'
    assert outcome(scanned(tmp_path, {"app.py": app, WORKFLOW: workflow("pytest other; modal run app.py")})) == "o?g"


def test_a_modal_function_runs_on_its_own_gpu(tmp_path):
    shared = """
        import os, subprocess, modal
        GPU = f"H100:{int(os.environ.get('GPUS', 1))}"
        def shell(text):
            subprocess.call(text.split(), cwd="/root/acme")
    """
    app = """
        from .shared import GPU, shell
        @app.function(gpu=GPU)
        def on_gpu():
            shell("pytest tests/gpu")
        @app.function(gpu="T4")
        def unused():
            shell("pytest other")
        @app.local_entrypoint()
        def main():
            on_gpu.remote()
    """
    files = {"ci/shared.py": shared, "ci/app.py": app, WORKFLOW: workflow("GPUS=2 modal run -m ci.app")}
    found = scanned(tmp_path, files)
    assert (outcome(found), labels(found)) == ("g", ["H100:2"])


def test_a_modal_sandbox_may_get_its_gpu_from_a_table_of_settings(tmp_path):
    app = """
        import modal
        def settings():
            return {"gpu": "L40S:2"}
        modal.Sandbox.create(**settings()).exec("pytest", "tests/gpu")
    """
    found = scanned(tmp_path, {"ci/box.py": app, WORKFLOW: workflow("python ci/box.py")})
    assert (outcome(found), labels(found)) == ("g", ["L40S:2"])
