"""Ways of writing shell that once hid tests from the scan, held against bash itself."""

import shutil

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, run_by_bash, scanned, workflow

RENTS_MACHINES = """
    import glob, requests
    for name in glob.glob("tests/gpu/test_*.py"):
        requests.put(ADDRESS, json={"first": "cd /src && python -m pytest $TEST_FILE", "TEST_FILE": name})
"""
AS_BASH_RUNS_THEM = [
    ("f() { local d=other; }; d=tests/gpu; f; pytest $d", "g"),
    ("f() { local d; d=$1; }; for d in tests/gpu other; do f x; pytest $d; done", "go"),
    ("f() { declare -g d=other; }; d=tests/gpu; f; pytest $d", "o"),
    ('a=(tests/gpu other); f() { local -n r=$1; pytest "${r[@]}"; }; f a', "go"),
    ('f() { local -n r=$1; r+=(other); }; a=(tests/gpu); f a; pytest "${a[@]}"', "go"),
    ("S=tests/gpu; unset S; pytest ${S:-other}", "o"),
    ("S=tests/gpu; export $(echo S=other | xargs); pytest $S", "o"),
    ("S=tests/gpu; n=S; declare $n=other; pytest $S", "o"),
    ("export PYTEST_ADDOPTS='-k none'; env -u PYTEST_ADDOPTS pytest other", "o"),
    ("a=(tests/gpu other); i=0; while [ $i -lt 2 ]; do pytest ${a[$i]}; ((i++)); done", "go"),
    ("n=0; : $((n += 1)); if [ $n -gt 0 ]; then pytest other; fi", "o"),
    ("n=0; let 'n = n + 1'; if [ $n -eq 0 ]; then exit 0; fi; pytest other", "o"),
    ("a=(x tests/gpu); a[0]=other; pytest ${a[0]}", "o"),
    ('a=(other x); a[0]+=" tests/gpu"; pytest ${a[0]}', "go"),
    ("L=tests/gpu,other; IFS=,; for d in $L; do pytest $d; done", "go"),
    ("IFS=,; bash -c 'L=\"tests/gpu other\"; pytest $L'", "go"),
    ('a=(test_a test_g); k=$(IFS=\'|\'; echo "${a[*]}"); pytest $(find tests -type f | grep -E "$k")', "ag"),
    ("set other; pytest $1", "o"),
    ("f() { while getopts xs: o; do S=$OPTARG; done; }; f -xs other; pytest $S", "o"),
    ("f() { local OPTIND; getopts s: o; pytest $OPTARG; }; f -s other; f -s tests/gpu", "go"),
    ("t() { pytest $1; }; export -f t; echo other | xargs -I{} bash -c 't {}'", "o"),
    ("t_a() { pytest other; }; x() { pytest tests; }; for f in $(compgen -A function t_); do $f; done", "o"),
    ("t_a() { pytest other; }; for f in $(declare -F | cut -d ' ' -f 3); do $f; done", "o"),
    ("t_a() { pytest other; }; t_$(echo a | rev)", "o"),
    ("cd() { builtin cd $1; }; cd other; pytest .", "o"),
    ("time (cd other; pytest .)", "o"),
    ("env -C other pytest .", "o"),
    ("bash -c 'pytest $0' other", "o"),
    ('c=(pytest other); bash -c "$(printf \'%q \' "${c[@]}")"', "o"),
    ('c=(pytest other); bash -c "${c[*]@Q}"', "o"),
    ("pytest tests/test_{a..b}.py", "ab"),
    ("find tests -name 'test_*.py' -print0 | xargs -0 -n1 sh -c 'pytest $0'", "abg"),
    ("find . -maxdepth 1 -type d -name 'o*' -exec pytest {} \\;", "o"),
    ("find tests -name test_g.py -printf '%h\\n' | xargs pytest", "g"),
    ("echo -n tests/gpu,other | xargs -d, -n1 pytest", "go"),
    ("printf 'pytest other\\npytest tests/gpu\\n' | xargs -I LINE bash -c LINE", "go"),
    ("pytest tests/gpu/$(ls -R tests | grep test_g)", "g"),
    ("pytest $(dirname tests/gpu/x other/y)", "go"),
    ("pytest tests/$(basename -s .x a/gpu.x)", "g"),
    ("pytest tests/$(echo G-PU | tr -d - | tr '[:upper:]' '[:lower:]')", "g"),
    ("echo x > l; sed -i s/x/other/ l; pytest $(cat l)", "o"),
    ("echo tests/gpu > l; echo other > m; mv m l; pytest $(cat l)", "o"),
    ("mkdir x; cp -r tests/gpu other x/; pytest x", "go"),
    ("cp -t other tests/test_a.py; pytest other", "ao"),
    ("mkdir x; ln -s ../tests x/t; cd x; pytest t/", "abg"),
]


@pytest.mark.parametrize(("script", "letters"), AS_BASH_RUNS_THEM)
def test_the_scan_selects_what_bash_runs(tmp_path, script, letters):
    assert outcome(scanned(tmp_path / "scanned", {WORKFLOW: workflow(script)})) == letters
    if shutil.which("bash"):
        assert run_by_bash(tmp_path / "run", {}, script) == letters


@pytest.mark.parametrize(
    ("script", "letters"),
    [
        ("parallel pytest ::: other tests/gpu", "go"),
        ("ls tests/test_*.py | parallel -j 2 --halt now,fail=1 python {}", "ab"),
        ("parallel 'cd {1} && pytest test_{2}.py' ::: tests ::: a b", "ab"),
        ("ls tests/test_a.py | parallel python -m unittest tests.{/.}", "a"),
        ("echo 'pytest other' > jobs; parallel :::: jobs", "o"),
        ("shopt -s extglob\npytest tests/!(test_a).py", "ab"),
        ("S=other; python -c 'import cupy' 2>/dev/null && S=tests/gpu; pytest $S", "go"),
        ("S=other; nvidia-smi && S=tests/gpu; pytest $S", "go"),
        ('gcloud compute ssh vm --zone z --command "pytest other"', "o"),
        ("""aws batch submit-job --container-overrides '{"command":["pytest","other"]}'""", "o"),
        ("""aws ssm send-command --parameters 'commands=["cd tests","pytest gpu"]'""", "g"),
        ("pytest other; aws s3 cp tests/test_a.py s3://bucket", "o"),
        ("echo 'pytest other' | qsub", "o"),
        ("uv --cache-dir /x run pytest other", "o"),
        ("python $PYTHON_FLAGS other/test_o.py", "o"),
        ("green other", "o"),
        ("pytest other; ls tests/test_*.py | share 1 2 | while read line; do python $line; done", "o?ab"),
        ("pytest other $(ls tests/test_*.py | pick)", "o?ab"),
        ("pytest -vk test_o", "o"),
        ("pytest --cov -k test_o", "o"),
        ("pytest -- other -q", "o"),
        ("python $(which pytest) other", "o"),
        ("nose2 -v --coverage lib tests.gpu tests.test_a.test_a", "ag"),
        ("nosetests -s other", "o"),
        ("pytest other; pytest tests/gpus", "o?abg"),
        ('pytest other --models "$(python pick.py)"; ls tests', "o"),
    ],
)
def test_a_script_selects(tmp_path, script, letters):
    assert outcome(scanned(tmp_path, {WORKFLOW: workflow(script)})) == letters


@pytest.mark.parametrize(
    ("script", "path", "text", "letters"),
    [
        ("sbatch --wait ci/job", "ci/job", "#!/bin/bash\npytest tests/gpu\n", "go"),
        ("echo $PWD/ci >> $GITHUB_PATH; check-all", "ci/check-all", "#!/bin/bash\npytest tests/gpu\n", "go"),
        (
            "cibuildwheel --config-file w.toml",
            "w.toml",
            "[[tool.cibuildwheel.overrides]]\ntest-command='pytest {project}/tests/gpu'",
            "go",
        ),
        ("docker run validator ./ci/bot.json5", "ci/bot.json5", "{packages: ['pytest']}", "o"),
        ("python ci/rent.py", "ci/rent.py", RENTS_MACHINES, "o?abg"),
        ("bsub < ci/job.lsf", "ci/job.lsf", "pytest tests/gpu\n", "go"),
        ("source ci/$STEP.sh", "ci/z.sh", "pytest tests/gpu\n", "go"),
        ("kubectl apply -f ci/job.yml", "ci/job.yml", 'command: ["pytest", "tests/gpu"]\n', "o?g"),
        ("render ci/job.yml.j2", "ci/job.yml.j2", "{% if x %}\nrun: pytest tests/gpu\n{% endif %}\n", "o?g"),
        ("render ci/job.json", "ci/job.json", '{"run": "python -m pytest -q tests/gpu"}', "o?g"),
    ],
)
def test_a_file_that_is_handed_on_may_hold_the_command(tmp_path, script, path, text, letters):
    files = {"ci/a.sh": "true\n", path: text, WORKFLOW: workflow(f"pytest other; {script}")}
    assert outcome(scanned(tmp_path, files)) == letters


def test_stestr_discovers_the_folder_in_its_settings(tmp_path):
    case = "import unittest\nclass TestO(unittest.TestCase):\n    def test_o(self): pass\n"
    files = {".stestr.conf": "[DEFAULT]\ntest_path=./other\n", "other/test_o.py": case}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow("stestr run --slowest")})) == "o"


def test_a_long_script_is_followed_again_for_a_subcommand_that_it_finds_by_name(tmp_path):
    files = {"dev": '#!/bin/bash\nsource "commands/$1"\n', "commands/install": "true\n" * 400}
    files |= {"commands/test": "pytest other\n", WORKFLOW: workflow("./dev install; ./dev test")}
    assert outcome(scanned(tmp_path, files)) == "o"
