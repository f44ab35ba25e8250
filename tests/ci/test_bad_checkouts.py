"""No checkout makes a scan crash, run on for ever, run its code, or read outside it."""

import os
import random

import pytest

from coverage_plan.ci import follow
from tests.ci import test_shell, test_tools
from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow, write

MORE = ".github/workflows/more.yml"
GOOD = {WORKFLOW: workflow("pytest other")}


@pytest.fixture(autouse=True)
def small_allowance(monkeypatch):
    monkeypatch.setattr(follow, "STEPS_FOR_A_JOB", 3000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobs: [", "not valid YAML"),
        (b"\0\1\2\xff", "not text"),
        ("[" * 200 + "]" * 200, "nested more than 64 deep"),
        ("a: &a [*a]", "no finished anchor"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "1,000,000 values"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_may_select_anything(tmp_path, text, cause):
    found = scanned(tmp_path, GOOD | {MORE: text})
    assert outcome(found) == "o?abg"
    assert [step.where for step in found.unfollowed if cause in step.what] == [MORE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(tmp_path, encoding):
    files = {WORKFLOW: workflow("bash run.sh"), "run.sh": "cd tests\npytest gpu\n"}
    saved = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()}
    assert outcome(scanned(tmp_path, saved)) == "g"


@pytest.mark.parametrize(
    "files",
    [
        {MORE: "on: push\njobs: {a: {uses: ./.github/workflows/more.yml}}"},
        {MORE: "on: push\njobs: {a: {steps: [uses: ./]}}", "action.yml": "runs: {steps: [uses: ./]}"},
        {MORE: workflow("bash a.sh"), "a.sh": "bash a.sh x $@\nbash a.sh y $@"},
        {MORE: workflow("f() { f; f; }; f")},
        {MORE: workflow("x=ab; while true; do x=$x$x; done")},
        {MORE: workflow("echo " + "{a,b}" * 40)},
        {MORE: workflow("echo " + "$(" * 2000 + ")" * 2000)},
        {MORE: workflow("make"), "Makefile": "include Makefile\nA = $(A) $(B)\nB = $(A)\nall: all\n\t$(A) $(MAKE)\n"},
        {".gitlab-ci.yml": "include: .gitlab-ci.yml\na: {extends: [a, a, a], script: !reference [a, script]}"},
        {"azure.yml": "trigger: [main]\nsteps: [template: azure.yml, template: azure.yml]"},
    ],
    ids=range(10),
)
def test_endless_things_end(tmp_path, files):
    assert outcome(scanned(tmp_path, GOOD | files)) in ("o", "o?abg")


def test_a_huge_matrix_still_uses_each_value(tmp_path):
    axes = "".join(f"axis{number}: [1, 2, 3, 4, 5], " for number in range(30))
    text = f"on: push\njobs:\n  a:\n    strategy: {{matrix: {{{axes} suite: [other, tests/gpu]}}}}\n"
    assert outcome(scanned(tmp_path, {WORKFLOW: text + "    steps:\n    - run: pytest ${{ matrix.suite }}\n"})) == "go"


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_nothing_is_run_and_nothing_outside_is_read(tmp_path):
    write(tmp_path, {"outside.sh": "pytest tests"})
    script = f"pytest other; touch {tmp_path}/ran; nox; cat pipe; "
    script += f"bash link.sh; bash ../outside.sh; bash {tmp_path}/outside.sh"
    root = write(tmp_path / "checkout", {"noxfile.py": f"open('{tmp_path}/ran', 'w')"})
    (root / "link.sh").symlink_to(tmp_path / "outside.sh")
    (root / "loop").symlink_to(root / "loop")
    os.mkfifo(root / "pipe")
    assert list(scanned(root, {WORKFLOW: workflow(script)}).selected) == ["other/test_o.py"]
    assert not (tmp_path / "ran").exists()


def test_damaged_files_never_crash_a_scan(tmp_path):
    chance = random.Random(1)

    def damaged(text):
        pieces = [*text, *"\n" * 30]
        for _ in range(4):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.randrange(6)] = chance.choice(["", " ", "\n", "$", "(", '"', "{", ":", "[]", "="])
        return "".join(pieces)

    scripts = [script for script, _ in (*test_shell.SETTLED, *test_tools.COMMANDS)]
    for number in range(30):
        files = {name: damaged(text) for name, text in (test_shell.FILES | test_tools.FILES).items()}
        files |= {f".github/workflows/{at}.yml": workflow(damaged(chance.choice(scripts))) for at in range(15)}
        assert "o" in outcome(scanned(tmp_path / str(number), files | GOOD)).partition("?")[0]


def test_a_test_file_that_cannot_be_parsed_is_still_selected(tmp_path):
    text = "import os\n\ndef test_new(): later syntax!\n\nclass TestMore:\n    def test_newer(self): pass\n"
    found = scanned(tmp_path, {WORKFLOW: workflow("pytest tests -m 'not slow'"), "tests/test_a.py": text})
    assert outcome(found) == "abg"
    assert found.selected["tests/test_a.py"] == {"tests/test_a.py::test_new", "tests/test_a.py::TestMore::test_newer"}


def test_a_make_rule_whose_name_is_partly_unknown(tmp_path):
    makefile = "all: dist/$(VERSION).zip\ndist/$(VERSION).zip:\n\tpytest other\n"
    assert outcome(scanned(tmp_path, {WORKFLOW: workflow("make"), "Makefile": makefile})) == "o"
