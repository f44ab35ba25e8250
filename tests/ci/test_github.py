"""GitHub Actions, by the ways in which projects write it."""

from textwrap import dedent, indent

import pytest

from coverage_plan.ci.labels import machine_of
from tests.ci.checkouts import WORKFLOW, labels, outcome, scanned, workflow

# Most of the suite is selected, so that no net for little-selected suites hides a misreading.
PADDING = {f"pad/tests/test_{at}.py": "def test_it(): pass\n" for at in range(8)}
PADDING[".github/workflows/pad.yml"] = workflow("pytest pad")
GPU = "pytest tests/gpu"
MAYBE = "github.ref == 'main'"
ACTION, CALLED = ".github/actions/mine/action.yml", ".github/workflows/called.yml"


def job(steps, settings="", name="unit"):
    runner = "" if "runs-on" in settings else "runs-on: ubuntu-latest"
    return f"  {name}:\n" + indent(f"{runner}\n{settings}\nsteps:\n{dedent(steps)}\n", "    ")


def scan(root, jobs, files=None, on="push"):
    return scanned(root, PADDING | {WORKFLOW: f"on: {on}\njobs:\n{jobs}"} | (files or {}))


def composite(steps):
    return "inputs: {dir: {default: other}}\nruns:\n  using: composite\n  steps:\n" + indent(steps, "  ")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("matrix.version == 2", "g"),
        ("${{ !matrix.shard }}", "g"),
        ("matrix.absent == 0", "g"),
        ("matrix.slow != 'true'", "g"),
        ("matrix.slow != true", ""),
        ("github.event.inputs == null", "g"),
        ("runner.os == 'Windows'", ""),
        ("contains(matrix.suites.*.name, 'gpu')", "g"),
        ("contains(matrix.suites.*.name, 'cpu')", ""),
        ("case(github.event_name == 'push', false, true)", ""),
        ("fromJSON('[true, false]')[github.event_name == 'push']", ""),
    ],
)
def test_conditions(tmp_path, condition, expected):
    matrix = "strategy: {matrix: {version: [2.0], shard: [0], slow: [true], suites: [[{name: gpu}]]}}"
    assert outcome(scan(tmp_path, job(f"- if: {condition}\n  run: {GPU}", matrix))) == expected


@pytest.mark.parametrize(
    "matrix",
    [
        f"""dir: [other, tests/gpu]\nexclude: ${{{{ fromJSON({MAYBE} && '[{{"dir":"other"}}]' || '[]') }}}}""",
        "dir: [other, tests/gpu]\nk: ['${{ vars.A.k }}']\nexclude: [{dir: other, k: '${{ vars.B.k }}'}]",
        "python: []\ninclude: [{dir: other}, {dir: tests/gpu}]",
        f"""k: [1]\ninclude: ${{{{ fromJSON({MAYBE} && '[{{"dir":"other"}}]' || '[{{"dir":"tests/gpu"}}]') }}}}""",
        "dir: ${{ fromJSON('[''other'', ''tests/gpu'']') }}",
    ],
)
def test_no_row_of_a_matrix_is_lost(tmp_path, matrix):
    settings = "strategy:\n  matrix:\n" + indent(matrix, "    ")
    assert outcome(scan(tmp_path, job("- run: pytest ${{ matrix.dir }}", settings))) == "go"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("run: echo '::set-env name=DIR::tests/gpu'", "g"),
        ("run: echo DIR=tests/gpu >> ${{ github.env }}", "g"),
        (f"run: echo DIR=${{{{ {MAYBE} && 'tests/gpu' || 'other' }}}} >> $GITHUB_ENV", "go"),
        ("uses: actions/github-script@v7\n  with:\n    script: core.exportVariable('DIR', 'tests/gpu')", "g"),
        ("run: python choose.py", "o?abg"),
        ("shell: pwsh\n  run: '\"DIR=$(Get-Suite)\" | Out-File $env:GITHUB_ENV -Append'", "o?abg"),
    ],
)
def test_a_step_changes_a_variable(tmp_path, step, expected):
    files = {"choose.py": "import os, farm\nopen(os.environ['GITHUB_ENV'], 'a').write(f'DIR={farm.suite()}')"}
    assert outcome(scan(tmp_path, job(f"- {step}\n- run: pytest $DIR", "env: {DIR: other}"), files)) == expected


@pytest.mark.parametrize(
    "script",
    [
        "echo '::set-output name=go::true'",
        "echo go=false >> $GITHUB_OUTPUT; detect-changes >> $GITHUB_OUTPUT",
        "echo go=false >> $GITHUB_OUTPUT; python decide.py",
        "if [ ${{ github.event_name }} = push ]; then echo go=true; else echo go=false; fi >> $GITHUB_OUTPUT",
    ],
)
def test_a_gate_that_may_open(tmp_path, script):
    files = {"decide.py": "import os, farm\nif farm.free(): open(os.environ['GITHUB_OUTPUT'], 'a').write('go=true')"}
    steps = f"- id: gate\n  run: |\n    {script}\n- if: steps.gate.outputs.go == 'true'\n  run: {GPU}"
    assert outcome(scan(tmp_path, job(steps), files, on="[push, pull_request]")) == "g"


@pytest.mark.parametrize(
    ("script", "later", "expected"),
    [
        ("echo SKIP=--ignore=tests/gpu >> $GITHUB_ENV", "run: pytest tests $SKIP", "abg"),
        ("echo SKIP=--ignore=tests/gpu >> $GITHUB_ENV", f"if: {MAYBE}\n  run: pytest tests $SKIP", "ab"),
        ("echo skip=true >> $GITHUB_OUTPUT", f"if: steps.first.outputs.skip != 'true'\n  run: {GPU}", "g"),
        (
            "echo d=other >> $GITHUB_OUTPUT",
            "if: steps.first.outputs.d\n  run: pytest ${{ steps.first.outputs.d }}",
            "o",
        ),
        ("echo other > list.txt", "run: pytest $(cat list.txt)", "go"),
        (
            "echo DIR=other/ >> $GITHUB_ENV",
            "if: github.ref != 'main'\n  run: echo DIR=tests/gpu >> $GITHUB_ENV\n- run: pytest $DIR",
            "go",
        ),
    ],
)
def test_after_a_step_that_may_be_skipped(tmp_path, script, later, expected):
    steps = f"- run: echo tests/gpu > list.txt\n- id: first\n  if: {MAYBE}\n  run: {script}\n- {later}"
    assert outcome(scan(tmp_path, job(steps))) == expected


@pytest.mark.parametrize(
    ("settings", "value", "condition"),
    [
        (f"if: {MAYBE}", "true", "always() && needs.plan.outputs.skip != 'true'"),
        ("strategy: {matrix: {skip: [false, true]}}", "${{ matrix.skip }}", "needs.plan.outputs.skip == 'false'"),
    ],
)
def test_the_outputs_of_a_job(tmp_path, settings, value, condition):
    first = job("- run: echo ${{ inputs.reason }}", f"{settings}\noutputs:\n  skip: {value}", "plan")
    assert outcome(scan(tmp_path, first + job(f"- run: {GPU}", f"needs: plan\nif: {condition}"))) == "g"


@pytest.mark.parametrize(("source", "expected"), [("$(cat changed.txt)", "g"), ("${{ inputs.suites }}", "")])
def test_a_gate_that_never_opens_is_trusted_only_if_it_waits_for_a_person(tmp_path, source, expected):
    steps = f"- id: list\n  run: echo suites={source} >> $GITHUB_OUTPUT"
    first = job(steps, "outputs: {suites: '${{ steps.list.outputs.suites }}'}", "plan")
    second = job(f"- run: {GPU}", "needs: plan\nif: needs.plan.outputs.suites != ''")
    assert outcome(scan(tmp_path, first + second, {"changed.txt": "\n"})) == expected


@pytest.mark.parametrize(
    ("path", "download", "script"),
    [
        ("list.txt", "{name: kit}", "pytest $(cat list.txt)"),
        ("list.txt", "{path: got}", "pytest $(cat got/kit/list.txt)"),
        ("tests/gpu", "{name: kit, path: suite}", "pytest suite"),
    ],
)
def test_an_artifact_carries_tests(tmp_path, path, download, script):
    upload = (
        f"- run: echo tests/gpu > list.txt\n- uses: actions/upload-artifact@v4\n  with: {{name: kit, path: {path}}}"
    )
    second = job(f"- uses: actions/download-artifact@v4\n  with: {download}\n- run: {script}", "needs: plan")
    assert outcome(scan(tmp_path, job(upload, name="plan") + second)) == "g"


@pytest.mark.parametrize(
    "steps",
    [
        "- run: cd /__w/repo/repo/tests/gpu && pytest",
        "- {shell: 'uv run python {0}', run: \"import pytest; pytest.main(['tests/gpu'])\"}",
        "- {run: 'pytest $env:DIR', env: {DIR: tests/gpu}}",
        f"- parallel: [{{run: {GPU}}}]",
        f"- run: if [ $GITHUB_EVENT_NAME = push ]; then {GPU}; else pytest other; fi",
        "- {uses: actions/checkout@v4, with: {repository: us/new-name, path: x, ref: '${{ github.sha }}'}}\n"
        f"- run: cd x && {GPU}",
        "- {uses: 'docker://python:3', with: {entrypoint: pytest, args: tests/gpu}}",
        "- {uses: devcontainers/ci@v0.3, with: {runCmd: pytest $DIR, env: DIR=tests/gpu}}",
        "- {uses: addnab/docker-run-action@v3, with: {options: -e DIR=tests/gpu, run: pytest $DIR}}",
        "- {uses: Wandalen/wretry.action@v3, with: {command: pytest ., current_path: tests/gpu}}",
        "- {uses: dariocurr/pytest-summary@v2, with: {paths: tests/gpu}}",
        "- {uses: docker/build-push-action@v6, with: {build-args: DIR=tests/gpu}}",
        "- uses: actions/github-script@v7\n  with:\n    script: await exec.exec('pytest', ['tests/gpu'])",
    ],
)
def test_ways_to_start_a_command(tmp_path, steps):
    assert outcome(scan(tmp_path, job(steps), {"Dockerfile": "ARG DIR\nRUN pytest $DIR"})) == "g"


@pytest.mark.parametrize(
    ("action", "given"),
    [
        (composite("- run: pytest ${{ inputs.dir }}"), "with: {Dir: tests/gpu}"),
        (composite("- run: pytest $DIR"), "env: {DIR: tests/gpu}"),
        (composite("- run: curl -d '${{ inputs.cmd }}' $FARM"), f"with: {{cmd: {GPU}}}"),
        ("runs: {using: docker, image: Dockerfile, args: ['${{ inputs.dir }}']}", "with: {dir: tests/gpu}"),
        ("runs: {using: docker, image: x, entrypoint: bash, args: [-c, pytest $INPUT_DIR]}", "with: {dir: tests/gpu}"),
        ("runs: {using: node20, main: index.js}", ""),
    ],
)
def test_local_actions(tmp_path, action, given):
    own = {"Dockerfile": 'ENTRYPOINT ["/start.sh"]', "start.sh": "pytest $1", "index.js": f"execSync('{GPU}')"}
    files = {ACTION: action} | {f".github/actions/mine/{name}": text for name, text in own.items()}
    steps = f"- run: echo DIR=other >> $GITHUB_ENV\n- uses: ./.github/actions/mine\n  {given}"
    assert outcome(scan(tmp_path, job(steps), files)) == "g"


def test_its_own_action_and_workflow_under_a_name_that_the_checkout_does_not_give(tmp_path):
    steps = "- {uses: us/new-name/.github/actions/mine@main, with: {dir: tests/gpu}}"
    files = {ACTION: composite("- run: pytest ${{ inputs.dir }}"), CALLED: f"on: workflow_call\njobs:\n{job(steps)}"}
    assert outcome(scan(tmp_path, f"  call: {{uses: us/new-name/{CALLED}@main}}", files)) == "g"


def test_the_inputs_of_a_workflow_have_defaults_by_type_and_ignore_case(tmp_path):
    on = "{workflow_call: {inputs: {quick: {type: boolean}, dir: {default: other}}}}"
    steps = "- run: if [ '${{ inputs.quick }}' = false ]; then pytest ${{ inputs.dir }}; fi"
    files = {CALLED: f"on: {on}\njobs:\n{job(steps)}"}
    assert outcome(scan(tmp_path, f"  call: {{uses: ./{CALLED}, with: {{DIR: tests/gpu}}}}", files)) == "g"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("run: gh workflow run 'Big suite'", "g"),
        ("run: gh workflow run 'Big suite two'", ""),
        ("run: gh workflow run uncalled.yml", ""),
        ("run: |\n    for file in called.yml; do\n      gh workflow run $file\n    done", "g"),
        ("run: bash start.sh", "g"),
    ],
)
def test_a_workflow_that_another_dispatches(tmp_path, step, expected):
    files = {
        CALLED: "name: Big suite\n" + workflow(GPU, on="workflow_dispatch"),
        "start.sh": "gh workflow run called.yml",
    }
    assert outcome(scan(tmp_path, job(f"- {step}"), files)) == expected


@pytest.mark.parametrize(
    "start",
    ["uses: some/start-runner@v1\n  with: {type: g5.xlarge}", "run: cml runner launch --cloud-type=g5.xlarge"],
)
def test_a_runner_that_an_earlier_job_starts(tmp_path, start):
    jobs = job(f"- {start}", name="start") + job(f"- run: {GPU}", "needs: start\nruns-on: self-hosted")
    assert labels(scan(tmp_path, jobs)) == ["self-hosted, g5.xlarge", "ubuntu-latest"]


def test_a_machine_that_the_job_itself_starts(tmp_path):
    steps = "- run: gcloud compute instances create vm --accelerator=count=2,type=nvidia-l4\n- run: ssh vm ./test.sh"
    machine = machine_of(labels(scan(tmp_path, job(steps)))[0])
    assert (machine.model, machine.count) == ("L4", 2)


@pytest.mark.parametrize("label", ["self-hosted, 2T4", "gpu-t4, gpu-count-2"])
def test_counts_in_labels(label):
    assert (machine_of(label).model, machine_of(label).count) == ("T4", 2)
