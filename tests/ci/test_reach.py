"""What cannot be followed makes unknown only the tests that it could reach."""

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow

FILES = {
    "plan/groups.json": '{"first": ["tests/gpu"], "second": ["tests/test_a.py"]}',
    "ci/gpu_files.py": "from pathlib import Path\nprint(*(Path('tests') / 'gpu').glob('test_*.py'))\n",
    "ci/any_files.py": "import os\nprint([n for n in os.walk(top()) if n.startswith('test')])\n",
    "ci/run_gpu_tests.py": """
        import subprocess
        from pathlib import Path
        found = [str(each) for each in (Path(__file__).parents[1] / "tests" / "gpu").rglob("test_*.py")]
        Pool().start("pytest", found)
    """,
    "ci/run_suites.py": """
        import argparse, os, subprocess
        def run_slow():
            subprocess.run(["pytest", "tests/test_b.py"])
        parser = argparse.ArgumentParser()
        parser.add_argument("--slow", action="store_true")
        parser.add_argument("--device")
        args = parser.parse_args()
        if args.slow:
            run_slow()
        if args.device in ("cuda", "rocm"):
            subprocess.run(["pytest", f"--junitxml={os.environ['OUT']}", "tests/gpu"])
        else:
            subprocess.run(["pytest", "tests/test_a.py"])
    """,
    "ci/run_tests.py": """
        import click, subprocess
        @click.command()
        @click.option("--on-gpu", is_flag=True)
        @click.option("--everything", is_flag=True)
        def main(on_gpu, everything):
            if everything or on_gpu:
                subprocess.run(["pytest", "tests/gpu"])
            if everything or not on_gpu:
                subprocess.run(["pytest", "tests/test_a.py"])
    """,
    "ci/run_one_test.py": """
        import subprocess
        TARGET = "tests/test_a.py"
        for step in plan(["python", "-m", "pytest", TARGET]):
            subprocess.run([in_box(word) if word.startswith("tests/") else word for word in step.words])
    """,
    "ci/again.sh": 'bash ci/again.sh "$1" more "$@"\n',
}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest $(find tests -maxdepth 1 -name 'test_*.py' | awk 'NR % 2')", "abo"),
        ("pytest $(find tests -maxdepth 1 -name 'test_*.py' | awk '{printf $0}')", "o?ab"),
        ("pytest $(ls tests/*.py | sed -n \"${FIRST},${LAST}p\" | grep -v 'x\\|_b')", "ao"),
        ("pytest tests/$(echo --suite=gpu | sed 's/--[a-z]*=//')", "go"),
        ("pytest $(echo 2,tests/gpu | cut -d, -f2) $(echo 4 tests/test_a.py | awk '{print $NF}')", "ago"),
        ("git clone https://example.com/them/engine engine-$ID; pytest engine-$ID/tests", "o"),
        ("python ci/run_one_test.py", "o?a"),
        ("pytest --collect-only -q tests/gpu > all.txt; pytest $(sed -n 1,5p all.txt)", "o?g"),
        ("pytest $(jq -r '.[][]' plan/groups.json)", "ago"),
        ("pytest $(python ci/any_files.py)", "o?abg"),
        ("ls tests/gpu; pytest $TEST_FILES", "o?abg"),
        ("ls tests/gpu; pytest $(git diff --name-only main | sed s/src/tests/)", "o?abg"),
        ("python ci/run_gpu_tests.py", "o?g"),
        ("python ci/run_suites.py --device cuda", "go"),
        ("python ci/run_suites.py --device=cpu --slow", "abo"),
        ("python ci/run_suites.py --device=cpu --sl", "abo"),
        ("python ci/run_suites.py $OPTIONS", "abgo"),
        ("python ci/run_tests.py --on-gpu", "go"),
        ("python ci/run_tests.py --everything", "ago"),
        ("python -c 'import pytest, sys; pytest.main(sys.argv[1:])' tests/gpu", "go"),
        ("""python -c 'import pytest; pytest.main(["-q", "tests/gpu"])'""", "go"),
        ("""python -c 'import subprocess; subprocess.run(["pytest", pick()])'""", "o?abg"),
        ("pytest --pyargs numpy", "o"),
        ("sudo -n rm -rf tests/gpu/test_g.py", "o"),
        ("docker run image pytest /srv/acme/tests --ignore=/srv/acme/tests/gpu", "abo"),
        ("prepare-data --split test; mddoctest README.md", "o"),
        ("bash ci/again.sh", "o"),
        ('bash -c "$COMMAND"', "o?abg"),
        ('cd fetched; bash -c "$COMMAND"', "o"),
    ],
)
def test_a_command_reaches(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: workflow(f"pytest other; {script}")})) == expected


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("ls tests/gpu/*.py | jq -R . | jq -sc .", "o?g"),
        ("""python -c "import json; print(json.load(open('plan/groups.json')))" """, "o?ag"),
        ("curl https://example.com/plan", "o?abg"),
    ],
)
def test_a_matrix_made_at_run_time_holds_what_an_earlier_job_listed(tmp_path, listing, expected):
    text = f"""
        on: push
        jobs:
          plan:
            outputs: {{rows: "${{{{ steps.list.outputs.rows }}}}"}}
            steps:
              - id: list
                run: |
                  echo "rows=$({listing})" >> $GITHUB_OUTPUT
          unit:
            needs: plan
            strategy: {{matrix: "${{{{ fromJSON(needs.plan.outputs.rows) }}}}"}}
            steps:
              - run: pytest other ${{{{ matrix.path }}}}
    """
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: text})) == expected


def test_a_missing_script_belongs_to_a_repository_that_was_checked_out_in_this_ones_place(tmp_path):
    text = """
        on: push
        jobs:
          unit: {steps: [run: pytest other]}
          downstream:
            steps:
              - {uses: actions/checkout@v4, with: {repository: them/engine}}
              - run: ci/engine_tests.sh
    """
    assert outcome(scanned(tmp_path, {WORKFLOW: text})) == "o"


@pytest.mark.parametrize(("line", "expected"), [("other", "o"), ("other tests --ignore tests/gpu", "abo?g")])
def test_a_hook_that_ignores_files_matters_only_where_a_command_reaches(tmp_path, line, expected):
    hook = {"tests/conftest.py": "def pytest_ignore_collect(collection_path): return choose()\n"}
    assert outcome(scanned(tmp_path, hook | {WORKFLOW: workflow(f"pytest {line}")})) == expected


@pytest.mark.parametrize(("last", "expected"), [("true", "go"), ("pytest tests/test_a.py", "o?abg")])
def test_an_endless_installer_is_left_unless_it_may_start_tests(tmp_path, monkeypatch, last, expected):
    monkeypatch.setattr("coverage_plan.ci.follow.STEPS_FOR_A_JOB", 20_000)
    monkeypatch.setattr("coverage_plan.ci.detours.LONG_LOOP", 20_000)
    loops = "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do fetch $a $b $c; done; done; done"
    files = {"install.sh": f"pip install triton\n{loops}\n{last}\n"}
    found = scanned(tmp_path, files | {WORKFLOW: workflow("pytest other; ./install.sh; pytest tests/gpu")})
    assert (outcome(found), found.jobs[0].packages) == (expected, {"triton"})


def test_a_long_function_that_was_passed_over_still_installs_and_starts_what_it_is_given(tmp_path):
    script = """
        retry() { pip install triton; for n in {1..99}; do wait_for $n; wait_for $n; done; "$@"; }
        retry fetch
        retry pytest other
    """
    second = "  second:\n    steps:\n      - run: bash ci/go.sh\n"
    found = scanned(tmp_path, {"ci/go.sh": script, WORKFLOW: workflow("bash ci/go.sh") + second})
    assert (outcome(found), [job.packages for job in found.jobs]) == ("o", [{"triton"}] * 2)


def test_a_sourced_file_is_followed_anew_when_a_variable_that_it_reads_differs(tmp_path):
    prelude = 'FILE="tests/test_$NAME.py"\ncheck() { pytest "$FILE"; }\n'
    steps = "; ".join(f"NAME={name} bash -c '. ci/prelude.sh; check'" for name in "aab")
    found = scanned(tmp_path, {"ci/prelude.sh": prelude, WORKFLOW: workflow(steps)})
    assert outcome(found) == "ab"


def test_a_script_whose_syntax_is_checked_is_not_run(tmp_path):
    found = scanned(tmp_path, {"go": "pytest tests\n", WORKFLOW: workflow("pytest other; bash -n ./go")})
    assert outcome(found) == "o"


def test_a_job_that_only_prepares_for_tests_selects_none(tmp_path):
    text = "on: push\njobs:\n  unit: {steps: [run: pytest other]}\n  pre-tests: {steps: [run: pixi run download]}\n"
    assert outcome(scanned(tmp_path, {WORKFLOW: text})) == "o"


@pytest.mark.parametrize(("command", "expected"), [("python test_a.py", "o?a"), ("pytest test_a.py ${MORE}", "o?abg")])
def test_ctest_reaches_only_the_files_that_it_plainly_names(tmp_path, command, expected):
    files = {"tests/CMakeLists.txt": f"add_test(NAME a COMMAND {command})\n"}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow("pytest other; ctest")})) == expected


def test_a_link_to_a_selected_file_is_not_called_unselected(tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_link.py").symlink_to("test_a.py")
    found = scanned(tmp_path, {WORKFLOW: workflow("pytest other tests/gpu tests/test_link.py")})
    assert found.unselected.files == ("tests/test_b.py",)


def test_nix_may_run_the_tests_beside_a_file_that_calls_pytest(tmp_path):
    files = {"tests/gpu/flake.nix": "{ check = ''python -m pytest ${src}''; }"}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow("pytest other; nix build ./tests/gpu")})) == "o?g"


def test_a_script_that_a_pipeline_only_watches_is_no_loose_end(tmp_path):
    pipeline = "pr:\n  paths:\n    exclude:\n    - ci/old.sh\nsteps:\n- script: pytest other\n"
    assert outcome(scanned(tmp_path, {"azure-pipelines.yml": pipeline, "ci/old.sh": "pytest tests"})) == "o"


CIRCLECI = """
    commands:
      check:
        parameters: {name: {type: string, default: b}}
        steps: [run: "pytest tests/test_<< parameters.name >>.py"]
    jobs:
      unit:
        parameters: {name: {type: string}}
        steps:
          - checkout
          - when: {condition: always, steps: [check: {name: << parameters.name >>}]}
      shared:
        steps:
          - run:
              working_directory: tests
              command: pytest $(circleci tests glob "gpu/**/test_*.py" | circleci tests split --split-by=timings)
    workflows:
      main:
        jobs: JOBS
"""


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        ("[unit: {name: a}]", "a"),
        ("[unit: {matrix: {parameters: {name: [a, b]}}}, shared]", "abg"),
        ("[shared, python/test]", "g?abo"),
    ],
)
def test_circleci_runs_the_jobs_that_its_workflows_name(tmp_path, jobs, expected):
    assert outcome(scanned(tmp_path, {".circleci/config.yml": CIRCLECI.replace("JOBS", jobs)})) == expected


LISTED = {f"tests/listed/test_{name}.py": "def test_it(): ...\n" for name in ("one", "two", "three", "lost")}
SUITE = """
    import argparse, glob, subprocess
    NAMES = [Entry("test_one.py"), Entry("test_two.py"), Entry("test_three.py")]
    def start(entries):
        for entry in entries:
            subprocess.run(["pytest", entry.name])
    if __name__ == "__main__":
        parser = argparse.ArgumentParser()
        parser.add_argument("--suite", type=TYPE)
        args = parser.parse_args()
        if args.suite == "all":
            NAMES = glob.glob(pattern())
        start(NAMES)
"""
NIGHTLY = """
    import subprocess
    from run_suite import NAMES, start
    HERE = os.path.join(root(), "tests/listed")
    start(NAMES)
"""


@pytest.mark.parametrize(
    ("line", "kind", "more", "is_reported"),
    [
        ("run_suite.py --suite quick", "str", "", True),
        ("run_suite.py --suite all", "str", "", False),
        ("run_suite.py --suite ALL", "str.lower", "", False),
        ("run_nightly_suite.py", "str", "", True),
        ("run_nightly_suite.py", "str", '    subprocess.run(["pytest", "tests/listed", *options()])\n', False),
    ],
)
def test_a_runner_with_a_list_reaches_only_its_list(tmp_path, line, kind, more, is_reported):
    runners = {"run_suite.py": SUITE.replace("TYPE", kind), "run_nightly_suite.py": NIGHTLY + more}
    files = LISTED | {f"tests/listed/{name}": text for name, text in runners.items()}
    found = scanned(tmp_path, files | {WORKFLOW: workflow(f"pytest other; python tests/listed/{line}")})
    assert LISTED.keys() & found.unselected.files == ({"tests/listed/test_lost.py"} if is_reported else set())


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ("//tests/gpu:all", "?g"),
        ("//tests:unit", "?ab"),
        ("//tests/...", "?abg"),
        ("//:all", "?g"),
        ("$TARGETS", "?abg"),
    ],
)
def test_bazel_reaches_the_packages_that_it_is_given(tmp_path, targets, expected):
    files = {f"{folder}/BUILD": 'py_test(name = "unit")' for folder in ("tests", "tests/gpu")}
    files["BUILD"] = 'test_suite(name = "all", tests = ["//tests/gpu:unit"])'
    found = scanned(tmp_path, files | {WORKFLOW: workflow(f"pytest other; bazel test {targets} -//tests:slow")})
    assert outcome(found) == f"o{expected}"


@pytest.mark.parametrize(("line", "expected"), [("add_subdirectory(tests)", "o?a"), ("# add_subdirectory(tests)", "o")])
def test_ctest_reaches_only_the_folders_of_the_build(tmp_path, line, expected):
    files = {"CMakeLists.txt": line, "tests/CMakeLists.txt": "acme_add_py_test(test_a.py)"}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow("pytest other; ctest")})) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("--suite quick", "o?a"), ("--suite none", "o"), ("--suite $SUITE", "o?abg"), ("--suite all", "o?abg")],
)
def test_a_runner_reaches_only_the_suite_that_it_is_asked_for(tmp_path, arguments, expected):
    runner = """
        import argparse, glob, os, subprocess
        SUITES = {"quick": [Entry("tests/test_a.py")], "retired": [Entry("tests/test_b.py")], "none": []}
        parser = argparse.ArgumentParser()
        parser.add_argument("--suite", choices=[*SUITES.keys(), "all"])
        args = parser.parse_args()
        print(os.listdir("/dev/shm"))
        for entry in glob.glob("tests/**/test_*.py") if args.suite == "all" else SUITES[args.suite]:
            subprocess.run(["pytest", entry.name])
    """
    files = {"tests/run_suite.py": runner, WORKFLOW: workflow(f"pytest other; python tests/run_suite.py {arguments}")}
    assert outcome(scanned(tmp_path, files)) == expected


def test_a_runner_is_followed_although_it_has_a_function_called_test(tmp_path):
    runner = "import pytest\ndef test():\n    pytest.main(['tests/gpu'])\ntest()\n"
    found = scanned(tmp_path, {"tests/run_tests.py": runner, WORKFLOW: workflow("python tests/run_tests.py")})
    assert outcome(found) == "g"


def test_a_file_that_a_matrix_names_may_be_run_by_what_the_job_starts(tmp_path):
    text = """
        on: {push: {paths: [tests/test_b.py]}}
        jobs:
          unit:
            strategy:
              matrix:
                case:
                  - tests/test_a.py
            steps: [run: pytest other; kubectl apply -f job.yaml]
    """
    assert outcome(scanned(tmp_path, {WORKFLOW: text})) == "o?a"


def test_an_action_adds_the_marks_that_it_is_given_to_its_command(tmp_path):
    text = """
        on: push
        jobs:
          unit: {steps: [{uses: them/run@v1, with: {command: pytest, markers: gpu}}]}
    """
    files = {"pytest.ini": "[pytest]\naddopts = -m 'not gpu'\n", WORKFLOW: text}
    files["tests/gpu/test_g.py"] = "import pytest\n@pytest.mark.gpu\ndef test_g(): pass\n"
    assert outcome(scanned(tmp_path, files)) == "g"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest $(grep -rl 'def test_[ag]' tests)", "ag"),
        ("pytest $(grep -rL 'def test_a' --include='test_*.py' tests)", "bg"),
        ("pytest $(grep -rliw TEST_A tests)", "a"),
        ("cd $PACKAGE; pytest .", "?abgo"),
        ("cd tests/$PART; pytest .", "?abg"),
        ("pytest other; runUnitTests.exe", "o"),
        ("cd /deps; pytest --ignore tests", "abgo"),
        ("python -m acme.tests.gpu.test_g", "g"),
        ("python -m unittest tests.test_a $EXTRA", "a"),
        ("alias pytest='python -m pytest'; pytest other", "o"),
        ("pytest other --model $(hostname | tr -d '[:space:]')", "o"),
    ],
)
def test_a_command_selects_no_more_than(tmp_path, script, expected):
    files = {"pyproject.toml": '[project]\nname = "acme"\n', WORKFLOW: workflow(script)}
    assert outcome(scanned(tmp_path, files)) == expected


def test_the_tests_of_a_launcher_are_no_runner(tmp_path):
    files = {"tests/test_launcher.py": "def test_stop(): pass\n", WORKFLOW: workflow("python tests/test_launcher.py")}
    assert outcome(scanned(tmp_path, files)) == ""


def test_tests_in_a_folder_that_pytest_takes_for_a_build_are_reported(tmp_path):
    files = dict.fromkeys(["tests/dist/test_x.py", "dist/tests/test_x.py"], "def test_x(): pass\n")
    assert scanned(tmp_path, files | {WORKFLOW: workflow("pytest")}).unselected.files == ("tests/dist/test_x.py",)


def test_a_list_of_expected_results_selects_nothing(tmp_path):
    files = {"tests/baselines/test_a.json": '{"tests/test_a.py::test_a": 1}', WORKFLOW: workflow("pytest other")}
    assert outcome(scanned(tmp_path, files)) == "o"


def test_a_jenkinsfile_may_lie_deep_in_a_folder_for_ci(tmp_path):
    files = {"ci/jenkins/generated/gpu_jenkinsfile.groovy": "node('gpu') { sh 'pytest tests/gpu' }"}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow("pytest other")})) == "go"


def test_circleci_goes_on_with_the_file_that_its_setup_names(tmp_path):
    files = {
        ".circleci/config.yml": "setup: true\nworkflows: {w: {jobs: [{o/filter: {config-path: .circleci/a.yml }}]}}",
        ".circleci/a.yml": "jobs: {unit: {steps: [{run: pytest other}]}}",
    }
    assert outcome(scanned(tmp_path, files)) == "o"


def test_a_copied_project_counts_once_a_job_tests_it(tmp_path):
    names = ["third_party/ours/test_x.py", "third_party/ours/test_y.py", "third_party/theirs/tests/test_z.py"]
    files = dict.fromkeys(names, "def test_x(): pass\n") | {WORKFLOW: workflow(f"pytest tests other {names[0]}")}
    assert scanned(tmp_path, files).unselected.files == (names[1],)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest tests -m nowhere; pytest other", "o?abg"),
        ("pytest tests -m nowhere; pytest other tests/gpu", "go"),
        ("cd ci; pytest; pytest ../other", "o?abg"),
        ("pytest other tests/gpu; pytest tests -m 'ranks[2]'", "abgo"),
        ("pytest other tests/gpu; pytest tests -m on_gpu", "abgo"),
        ("just unit", "abg"),
        ("python ci/regression_tests.py", "g"),
    ],
)
def test_a_suite_is_not_lost_to_one_misread_command(tmp_path, script, expected):
    files = {
        "acme/pytest_plugin.py": "def pytest_itemcollected(item):\n    item.add_marker('on_gpu')\n",
        "justfile": "unit:\n    cd ci && cargo test\n    pytest --ignore other\n",
        "ci/regression_tests.py": "from tools.steps import check\ncheck()\n",
        "tools/steps.py": "import os\ndef check():\n    os.system('pytest tests/gpu')\n",
    }
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow(script.replace("; ", "\n"))})) == expected


def test_a_noxfile_may_be_written_for_a_newer_python(tmp_path):
    noxfile = "import nox\ntype Kind = str\n@nox.session\ndef unit(session):\n    session.run('pytest', 'other')\n"
    assert outcome(scanned(tmp_path, {"noxfile.py": noxfile, WORKFLOW: workflow("nox")})) == "o"


def test_a_project_s_own_tests_of_other_people_s_code_count(tmp_path):
    files = dict.fromkeys(["tests/third_party/test_x.py", "third_party/x/tests/test_x.py"], "def test_x(): pass\n")
    found = scanned(tmp_path, files | {WORKFLOW: workflow("pytest other tests/gpu tests/test_*.py")})
    assert found.unselected.files == ("tests/third_party/test_x.py",)


def test_a_folder_called_external_is_a_copy_only_if_it_looks_like_a_project(tmp_path):
    files = dict.fromkeys(["src/external/tests/test_x.py", "external/lib/test_y.py"], "def test_x(): pass\n")
    found = scanned(tmp_path, files | {"external/lib/LICENSE": "", WORKFLOW: workflow("pytest other tests")})
    assert found.unselected.files == ("src/external/tests/test_x.py",)
