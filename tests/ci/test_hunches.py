"""A command of which only the name suggests tests puts all of them in doubt only where little else runs them."""

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow

MOST = "pytest tests/test_a.py tests/test_b.py"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"{MOST}; merge_test_reports -o all.html", "ab"),
        (f"{MOST}; xcodebuild test -project App", "ab"),
        (f"{MOST}; bash /opt/vendor/test_driver.sh", "ab"),
        (f"{MOST}; python /opt/vendor/run_tests.py", "ab"),
        (f"{MOST}; bash /opt/vendor/run_gpu_tests.sh", "ab?g"),
        (f"{MOST}; farm test other", "ab?o"),
        (f"{MOST}; export SUITE=tests/gpu; farm_test", "ab?g"),
        ("pytest tests --ignore tests/gpu/test_g.py; farm_test", "ab"),
        (f"{MOST}; invoke test", "ab?go"),
        (f"{MOST}; pytest $TEST_FILES", "ab?go"),
        ("pytest other; farm_test", "o?abg"),
    ],
)
def test_a_command_that_is_named_for_tests_reaches(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, {WORKFLOW: workflow(script)})) == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("mobile-test", "ab"), ("gpu-tests", "ab?g"), ("run-pytest", "ab?go"), ("tox", "ab?go")]
)
def test_a_workflow_from_elsewhere_reaches(tmp_path, name, expected):
    text = f"{workflow(MOST)}  more:\n    uses: them/shared/.github/workflows/{name}.yml@v1\n"
    assert outcome(scanned(tmp_path, {WORKFLOW: text})) == expected


def test_a_side_job_is_still_listed_as_unread(tmp_path):
    found = scanned(tmp_path, {WORKFLOW: workflow(f"{MOST}; merge_test_reports")})
    assert [(each.what, each.may_select) for each in found.unfollowed] == [
        ("`merge_test_reports`: this program is not known", ())
    ]


@pytest.mark.parametrize(("listed", "expected"), [("", "ab"), ("other/test_o.py", "ab?o")])
def test_a_generated_pipeline_reaches_what_its_generator_lists(tmp_path, listed, expected):
    pipeline = f"steps:\n- command: {MOST}\n- command: python ci/steps.py | buildkite-agent pipeline upload\n"
    files = {".buildkite/pipeline.yml": pipeline, "ci/steps.py": f"print(render(['{listed}']))\n"}
    assert outcome(scanned(tmp_path, files)) == expected


def test_the_steps_after_an_endless_one_are_followed(tmp_path, monkeypatch):
    monkeypatch.setattr("coverage_plan.ci.follow.STEPS_FOR_A_JOB", 1_000)
    endless = "for a in {1..99}; do for b in {1..99}; do check tests/$a $b; done; done"
    assert outcome(scanned(tmp_path, {WORKFLOW: f"{workflow(endless)}      - run: {MOST}\n"})) == "ab"


LOST = {"dev": '#!/bin/sh\n"$(pick_a_tool)" --now\n', "run_tests.sh": "./dev\n", "test.sh": "python demo.py\n"}
LOST["demo.py"] = "import torch\n"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("./dev test", "o?abg"),
        ("bash run_tests.sh", "o?abg"),
        ("./dev test wheel", "o"),
        ("./dev build", "o"),
        ("bash test.sh", "o"),
        ("pytest tests/test_*.py; ./dev test", "abo"),
        ("pytest tests/test_*.py; ./dev test gpu", "abo?g"),
    ],
)
def test_a_command_that_is_named_for_the_suite_and_leads_to_no_test(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, LOST | {WORKFLOW: workflow(f"pytest other; {script}")})) == expected


@pytest.mark.parametrize(
    ("name", "script", "expected"),
    [
        ("Run all unit tests", "checker --now", "o?abg"),
        ("Test with pytest", "mkdir out  # pytest", "o"),
        ("Install pytest", "checker --now", "o"),
        ("Test the wheel", "checker --now", "o"),
        ("Run tests", "pytest other", "o"),
    ],
)
def test_a_step_that_is_named_for_the_suite_and_leads_to_no_test(tmp_path, name, script, expected):
    text = workflow("pytest other") + f"      - name: {name}\n        run: {script}\n"
    assert outcome(scanned(tmp_path, {WORKFLOW: text})) == expected


@pytest.mark.parametrize(("automatic", "expected"), [("ruff check .", ""), ("checker --tests", "?abgo")])
def test_a_suite_that_only_a_person_starts_is_unselected_if_no_other_job_speaks_of_tests(tmp_path, automatic, expected):
    files = {WORKFLOW: workflow(automatic), ".github/workflows/hand.yml": workflow("pytest", on="workflow_dispatch")}
    assert outcome(scanned(tmp_path, files)) == expected


def test_a_program_that_is_compiled_from_the_checkout_runs_no_python_tests(tmp_path):
    files = {"src/test_driver.cpp": "", WORKFLOW: workflow("pytest other; test_driver")}
    assert outcome(scanned(tmp_path, files)) == "o"
