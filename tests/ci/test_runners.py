"""The runners that a scan finds where no job plainly names them."""

import pytest

from coverage_plan.ci.labels import machine_of
from tests.ci.checkouts import WORKFLOW, labels, outcome, scanned, workflow

ROWS_MADE_BY = """
    on: push
    jobs:
      rows: {outputs: {all: "${{ steps.make.outputs.all }}"}, steps: [STEP]}
      unit:
        needs: rows
        strategy: {matrix: "${{ fromJSON(needs.rows.outputs.all) }}"}
        runs-on: ${{ matrix.runner }}
        steps: [run: pytest other]
"""


def machines(found):
    return [(machine.model, machine.count) for machine in map(machine_of, labels(found))]


def test_labels_in_a_module_that_the_matrix_script_imports(tmp_path):
    files = {
        WORKFLOW: ROWS_MADE_BY.replace("STEP", "run: python ci/rows.py"),
        "ci/rows.py": "from .table import ROWS\nprint(ROWS)\n",
        "ci/table.py": "ROWS = ['linux.g5.12xlarge.nvidia.gpu']  # not g6.xlarge\n",
        "ci/unused.py": "ROWS = ['g4dn.xlarge']\n",
    }
    assert machines(scanned(tmp_path, files)) == [("A10G", 4)]


def test_labels_in_a_file_that_an_action_reads_by_default(tmp_path):
    files = {
        WORKFLOW: ROWS_MADE_BY.replace("STEP", "uses: ./ci/expand"),
        "ci/expand/action.yml": "inputs: {table: {default: ci/gpus.yml}}\nruns: {steps: [run: expand]}\n",
        "ci/gpus.yml": "small: t4-latest-1\nlarge: h100-latest-2\n",
    }
    assert machines(scanned(tmp_path, files)) == [("H100", 2), ("T4", 1)]


def test_a_default_from_elsewhere_stays_unknown_beside_the_labels_that_are_spelt(tmp_path):
    text = ROWS_MADE_BY.replace("STEP", "run: rows g6.xlarge").replace("matrix.runner", "matrix.runner || vars.USUAL")
    assert machines(scanned(tmp_path, {WORKFLOW: text})) == [("L4", 1), (None, None)]


@pytest.mark.parametrize(
    ("name", "runner", "script", "is_listed"),
    [
        ("model tests", "g6.xlarge", "./serve", True),
        ("models", "g6.xlarge", "bash ci/test_models.sh", True),
        ("${{ vars.TITLE }}", "g6.xlarge", "./serve", True),
        ("wheels", "g6.xlarge", "./build", False),
        ("perf tests", "g6.xlarge", "./serve", False),
        ("model tests", "ubuntu-latest", "./serve", False),
        ("model tests", "macos-m2-stable", "./serve", False),
    ],
)
def test_a_gpu_job_for_tests_has_a_runner_even_with_no_test_command(tmp_path, name, runner, script, is_listed):
    text = workflow(script, runner).replace("  unit:\n", f"  unit:\n    name: {name}\n")
    found = scanned(tmp_path, {WORKFLOW: text, "ci/test_models.sh": "./serve\n"})
    assert labels(found) == ([runner] if is_listed else [])


STARTS_A_MACHINE = """
    on:
      workflow_call: {inputs: {size: {type: string}}}
      workflow_dispatch: {inputs: {size: {default: g6.xlarge}}}
    env: {SIZE: "${{ inputs.size || 'g6.xlarge' }}"}
    jobs:
      up: {outputs: {label: "${{ steps.up.outputs.label }}"}, steps: [run: start $SIZE]}
      unit: {needs: up, runs-on: "${{ needs.up.outputs.label }}", steps: [run: pytest tests/gpu]}
"""


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("{uses: ./.github/workflows/gpu.yml, with: {size: g5.12xlarge}}", ["g5.12xlarge"]),
        ("{steps: [run: gh workflow run gpu.yml -f size=g5.12xlarge]}", ["g5.12xlarge", "g6.xlarge"]),
        ("{steps: [run: 'ci/dispatch.sh gpu.yml -f inputs[size]=g5.12xlarge']}", ["g5.12xlarge", "g6.xlarge"]),
    ],
)
def test_the_machine_that_a_workflow_is_told_to_start(tmp_path, job, expected):
    found = scanned(
        tmp_path, {WORKFLOW: f"on: push\njobs: {{ask: {job}}}", ".github/workflows/gpu.yml": STARTS_A_MACHINE}
    )
    assert (outcome(found), labels(found)) == ("g", expected)


SITE_PIPELINE = """
    include: [remote: https://example.org/site.yml]
    unit:
      extends: [.site-runner-gh200, .site-retries]
      variables: {VARIABLES}
      script: [pytest tests/gpu]
"""


@pytest.mark.parametrize(
    ("variables", "count"),
    [("SLURM_GPUS_PER_NODE: 4", 4), ("SCHEDULER_PARAMETERS: '-N1 --gres=gpu:2'", 2), ("SLURM_NTASKS: 4", None)],
)
def test_a_gitlab_pipeline_of_any_name_on_a_site_s_machines(tmp_path, variables, count):
    found = scanned(tmp_path, {"ci/cluster.yml": SITE_PIPELINE.replace("VARIABLES", variables)})
    assert (outcome(found), machines(found)) == ("g", [("GH200", count)])


def test_a_file_that_such_a_pipeline_includes_is_no_pipeline_itself(tmp_path):
    files = {
        "ci/base.yml": "stages: [check]\nvariables: {SUITE: tests}\nunit: {script: [pytest $SUITE]}\n",
        "ci/nightly.yml": "include: ci/base.yml\nvariables: {SUITE: tests/gpu}\nlint: {script: [ruff check]}\n",
    }
    assert outcome(scanned(tmp_path, files)) == "g"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("examples/ci.yml", "stages: [check]\nunit: {script: [pytest]}\n"),
        ("ci/rows.yml", "include: [{gpu: l4}]\n"),
        ("ci/rows.yml", "stages: {% for each in all %}\n"),
    ],
)
def test_other_yaml_is_no_gitlab_pipeline(tmp_path, path, text):
    assert outcome(scanned(tmp_path, {path: text, WORKFLOW: workflow("pytest other")})) == "o"
