"""Images, containers and compose files."""

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow

FILES = {
    "ci/start.sh": 'pytest "${1:-tests/test_a.py}"\n',
    "ci/suite.sh": 'pytest "${SUITE:-tests/test_a.py}"\n',
    "ci/gpu.env": "SUITE=tests/gpu\n",
    "ci/entry": 'FROM python\nCOPY ci/start.sh ci/suite.sh /bin/\nENTRYPOINT ["/bin/start.sh"]\n',
    "ci/stages": """
        ARG PLACE=other
        FROM python AS base
        ENV TOP=/app
        WORKDIR $TOP
        COPY . .
        FROM base AS check
        run true && \\
            # a remark
            pytest $PLACE
        FROM base
        RUN <<END
        cd tests
        pytest gpu
        END
    """,
    "ci/parts": "FROM python\nWORKDIR /app\nCOPY other suite\nCMD pytest suite\n",
    "ci/inside": "FROM python\nCOPY . /app\nWORKDIR /app/tests\nENV SUITE gpu\n",
    "compose.yml": """
        services:
          plain: {command: "pytest ${PLACE:-other}"}
          entry: {entrypoint: [pytest, -q], command: [tests/test_b.py]}
          set: {environment: {SUITE: tests/gpu}, command: bash ci/suite.sh}
          child: {extends: set, environment: [SUITE=other]}
          after: {depends_on: [plain], command: pytest tests/gpu}
          built: {build: {context: ., dockerfile: ci/entry}, command: other}
          idle:
            container_name: box
            volumes: [{type: bind, source: ./other, target: /suite}]
            working_dir: /suite
    """,
    "ci/first.yml": "services:\n  plain: {entrypoint: pytest, command: other}\n",
    "ci/more.yml": "services:\n  plain: {command: tests/gpu}\n",
}
COMMANDS = [
    ("docker exec $BOX python3 -m pytest -v other", "o"),
    ("docker run $IMAGE python -m pytest other", "o"),
    ("docker run $FLAGS $IMAGE pytest other", "o"),
    ("docker run $FLAGS img:1 pytest other", "o"),
    ("docker run $FLAGS acme/test-image bash ci/suite.sh", "a"),
    ("docker run $FLAGS python:3.12 ci/start.sh other", "o"),
    ("docker run $FLAGS img pytest other", "o"),
    ("docker run $FLAGS -e SUITE=other $MORE -t img bash ci/suite.sh", "o"),
    ("docker --context far run --cpu-shares 2 --stop-timeout 5 -itw /src/other -v $PWD:/src img pytest", "o"),
    ("docker run --mount type=bind,source=$PWD/other,target=/suite img pytest /suite", "o"),
    ("docker run --env-file ci/gpu.env img bash ci/suite.sh", "g"),
    ("docker run img -c 'pytest other'", "o"),
    ("docker run --entrypoint pytest img other", "o"),
    ("docker run -i img <<END\npytest other\nEND", "o"),
    ("docker run -d --name box -e SUITE=other img sleep 9; docker exec box bash ci/suite.sh", "o"),
    ("ID=$(docker run -d -v $PWD/other:/s -w /s img); docker exec $ID pytest", "o"),
    ("docker build -t img -f ci/entry . --network host; docker run img:latest other", "ao"),
    ("docker build -t one -f ci/inside .; docker tag one img; docker run img bash /app/ci/suite.sh", "g"),
    ("docker build -f ci/stages --target check .", "o"),
    ("docker build -f ci/stages --build-arg PLACE=tests/test_b.py .", "bg"),
    ("docker build -f ci/parts .", "o"),
    ("pytest tests/gpu; docker run -i linter < ci/stages", "g"),
    ("docker compose run --rm plain", "o"),
    ("PLACE=tests/gpu docker-compose up plain", "g"),
    ("docker compose run entry", "b"),
    ("docker compose run entry other", "o"),
    ("docker compose up --exit-code-from set entry set", "bg"),
    ("docker compose run child", "o"),
    ("docker compose run -e SUITE=other set", "o"),
    ("docker compose up after", "go"),
    ("docker compose run built", "o"),
    ("docker compose -f ci/first.yml -f ci/more.yml run plain", "g"),
    ("docker compose up -d idle; docker exec box pytest", "o"),
    ("docker compose exec -T idle pytest", "o"),
]


@pytest.mark.parametrize(("script", "expected"), COMMANDS)
def test_a_container_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: workflow(script)})) == expected


@pytest.mark.parametrize(("image", "expected"), [("$IMAGE", "o?g"), ("acme/tests:1", "o?g"), ("redis", "o")])
def test_an_image_from_another_job_may_start_the_tests_of_a_dockerfile(tmp_path, image, expected):
    files = {
        "Dockerfile.ci": "FROM python\nCMD pytest tests/gpu\n",
        WORKFLOW: workflow(f"pytest other; docker run {image}"),
    }
    assert outcome(scanned(tmp_path, files)) == expected


def test_bad_files_end(tmp_path):
    files = {
        "Dockerfile": "FROM\nENV\nCOPY [\nWORKDIR ''\nCMD [[1]]\nENTRYPOINT []\nRUN <<A\n",
        "compose.yml": "include: [compose.yml]\nservices:\n  1: 2\n  a: {extends: a, depends_on: [a, {}], build: 1}",
        WORKFLOW: workflow("pytest other; docker build .; docker compose up; docker run; docker; docker compose run"),
    }
    assert outcome(scanned(tmp_path, files)) == "o"
