"""The CI systems other than GitHub Actions, by the ways in which projects write them."""

from textwrap import indent

import pytest

from tests.ci.checkouts import labels, outcome, scanned
from tests.ci.test_github import GPU, PADDING

GENERATED = "make: {script: [%s]}\nstart: {trigger: {include: [{artifact: child.yml, job: make}]}}"
BY_REASON = "${{ if eq(variables['Build.Reason'], 'Schedule') }}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("variables: {DIR: other}\nu: {script: pytest $DIR, inherit: {variables: false}}", "?abgo"),
        ("u: {script: pytest tests $X, rules: [{if: $A, variables: {X: --ignore=tests/gpu}}, {when: always}]}", "abg"),
        ("variables: {A: other, B: $A}\nu: {script: pytest $B, rules: [{variables: {A: tests/gpu}}, {}]}", "go"),
        (f"variables: {{BIG: 'no'}}\nu: {{script: '[ $BIG = yes ] && {GPU}', only: [schedules]}}", "g"),
        (f"u: {{script: {GPU}, rules: [{{if: '$CI_PIPELINE_SOURCE == \"web\"'}}]}}", ""),
        (f"u: {{run: [{{name: one, script: {GPU}}}]}}", "g"),
        ("u: {script: [cd other, exit 0], after_script: [cd tests/gpu, pytest]}", "g"),
        ("u: {stage: test, script: [!reference [.elsewhere, script]]}", "?abgo"),
        (f"u: {{extends: .elsewhere, variables: {{COMMAND: {GPU}}}}}", "g"),
        ("u: {script: pytest $D}\np: {script: echo D=other > e, artifacts: {reports: {dotenv: e}}}", "o"),
        ("include: [{component: $HOST/$CI_PROJECT_PATH/suite@main, inputs: {dirs: [other, tests/gpu]}}]", "go"),
        ("start: {trigger: {include: child.yml}, variables: {DIR: tests/gpu}}", "go"),
        (GENERATED % "sed s/NAME/gpu/ child.in > child.yml", "g"),
        (GENERATED % "python generate.py > child.yml", "?g"),
        (GENERATED % "farm plan > child.yml", "?abgo"),
    ],
)
def test_gitlab(tmp_path, text, expected):
    files = {
        "templates/suite.yml": "spec: {inputs: {dirs: }}\n---\n"
        "u: {script: pytest $D, parallel: {matrix: [{D: '$[[ inputs.dirs ]]'}]}}",
        "child.in": "u: {script: pytest tests/NAME}",
        "generate.py": "import farm\nprint(farm.pipeline('tests/gpu'))",
    }
    if "include: child" in text:
        files["child.yml"] = "u: {script: pytest $DIR, variables: {DIR: other}}"
    assert outcome(scanned(tmp_path, PADDING | files | {".gitlab-ci.yml": text})) == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("- run: cd ~/project && pytest", "abgo"),
        ("- run: pytest $DIR", "o"),
        ("- run: echo 'export DIR=tests/gpu' >> $BASH_ENV\n- run: pytest $DIR", "g"),
        ("- run: pytest tests <<# parameters.quick >>--ignore tests/gpu<</ parameters.quick >>", "abg"),
        ("- run: pytest <<^ parameters.quick >>tests/gpu<</ parameters.quick >>", "g"),
        ("- when: {condition: << parameters.quick >>, steps: [run: pytest other]}", ""),
        (f"- mine/wrap: {{body: [run: {GPU}]}}", "g"),
    ],
)
def test_circleci(tmp_path, steps, expected):
    text = (
        "orbs: {mine: {commands: {wrap: {parameters: {body: {}}, steps: [steps: << parameters.body >>]}}}}\n"
        "executors: {big: {resource_class: gpu.nvidia.medium, docker: [environment: {DIR: other}]}}\n"
        "workflows: {all: {jobs: [unit: {box: {name: big}}]}}\n"
        "jobs:\n  unit:\n    parameters: {quick: {default: false}, box: {}}\n    executor: << parameters.box >>\n"
        f"    steps:\n{indent(steps, '    ')}"
    )
    found = scanned(tmp_path, PADDING | {".circleci/config.yml": text})
    assert (outcome(found), "gpu.nvidia.medium" in labels(found)) == (expected, bool(expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "variables: {D: x}\njobs: [{job: a, variables: {D: other}, steps: [bash: 'pytest ${{variables.D}}']}]",
            "o",
        ),
        (f"jobs: [{{deployment: a, strategy: {{runOnce: {{deploy: {{steps: [bash: {GPU}]}}}}}}}}]", "g"),
        ("variables: {D: other}\njobs: [{job: a, strategy: {matrix: '$[ x ]'}, steps: [bash: pytest $(D)]}]", "o?abg"),
        (f"variables:\n- {BY_REASON}: [D: tests/gpu]\n- ${{{{ else }}}}: [D: other]\nsteps: [bash: pytest $(D)]", "go"),
        (
            f"steps:\n- bash: pytest $D\n  env:\n    {BY_REASON}: {{D: tests/gpu}}\n    ${{{{ else }}}}: {{D: other}}",
            "go",
        ),
        (f"parameters: {{big: true}}\nsteps:\n- bash: test ${{{{ parameters.big }}}} = True && {GPU}", "g"),
        ("steps:\n- bash: pytest ${{ join(' ', split('other,tests/gpu', ',')) }}", "go"),
        (f"steps: [{{task: Docker@2, inputs: {{command: run, arguments: image {GPU}}}}}]", "g"),
        (f"jobs: [{{template: job.yml@shared, parameters: {{command: {GPU}}}}}]", "g"),
        ("steps: [checkout: self, checkout: plugin, bash: cd plugin && pytest]", ""),
        (f"steps: [{{bash: {GPU}, condition: false}}]", ""),
    ],
)
def test_azure(tmp_path, text, expected):
    assert outcome(scanned(tmp_path, PADDING | {"azure-pipelines.yml": f"trigger: [main]\n{text}"})) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (".buildkite/pipeline.yml", f"steps: [command: {{command: {GPU}}}]", "g"),
        (".buildkite/pipeline.yml", f"steps: [{{command: {GPU}, skip: $SKIP}}]", "g"),
        (".buildkite/pipeline.yml", "env: {TOP: tests}\nsteps: [{command: pytest $$D, env: {D: $TOP/gpu}}]", "g"),
        (".cirrus.yml", f"task: {{test_script: [{GPU}]}}", "g"),
        (".travis.yml", "jobs: {include: [script: pytest tests/gpu/$NAME]}", "?g"),
        (".travis.yml", "stages: [test]", "?abgo"),
        (".drone.yml", "steps: [commands: [cd tests, pytest gpu]]", "g"),
        ("bitbucket-pipelines.yml", f"pipelines: {{default: [step: {{script: [{GPU}]}}]}}", "g"),
        (".gitea/workflows/ci.yml", f"jobs: {{unit: {{steps: [run: {GPU}]}}}}", "?abgo"),
        ("Jenkinsfile", "node { sh './convert' }", ""),
        ("Jenkinsfile", "node { stage('GPU') { dir('test') { sh './convert' } } }", "?g"),
    ],
)
def test_rarer_systems(tmp_path, path, text, expected):
    assert outcome(scanned(tmp_path, PADDING | {path: text})) == expected


@pytest.mark.parametrize(
    "text",
    [
        "sitePod(gpus: 2, gpuType: 'v100') { sh 'pytest' }",
        "podTemplate(yaml: '''gpu.product: v100\nnvidia.com/gpu: 2''') { node(POD_LABEL) { sh 'pytest' } }",
        "pipeline { agent { kubernetes { yaml '''gpu.product: v100\nnvidia.com/gpu: 2''' } }\n"
        "stages { stage('All') { steps { sh 'pytest' } } } }",
    ],
)
def test_the_gpus_of_a_jenkins_pod(tmp_path, text):
    assert labels(scanned(tmp_path, {"Jenkinsfile": text})) == ["v100, gpus=2"]


def test_steps_that_multiply_come_to_an_end(tmp_path):
    many = ", ".join(["<< parameters.body >>"] * 40)
    commands = "".join(f"  c{at}: {{steps: [c{at + 1}: {{body: [{many}]}}]}}\n" for at in range(9))
    text = f"jobs: {{unit: {{steps: [c0: {{body: [run: date]}}]}}}}\ncommands:\n{commands}"
    assert outcome(scanned(tmp_path, PADDING | {".circleci/config.yml": text})) == "?abgo"
