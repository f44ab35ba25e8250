"""Shell scripts are followed to their test commands."""

import shutil

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, run_by_bash, scanned, workflow

# Scripts whose course the checkout settles, so that bash itself can be asked.
SETTLED = [
    ("pytest tests", "abg"),
    ("cd tests && pytest gpu; cd ..; pytest other", "go"),
    ("(cd tests; true); pushd other; popd; pytest tests/gpu", "g"),
    ("pytest tests/test_a.py # tests/test_b.py", "a"),
    ("pytest \\\n  tests/test_a.py \\\n  other > log 2>&1", "ao"),
    ("pytest > log tests/test_b.py", "b"),
    ("pytest tests/test_*.py", "ab"),
    ("pytest tests/test_{a,b}.py", "ab"),
    ('FILES="tests/test_a.py other"; pytest $FILES', "ao"),
    ('files=(tests/test_a.py)\nfiles+=("other")\npytest "${files[@]}"', "ao"),
    ('empty=(); pytest "${empty[@]}" other', "o"),
    ('pytest "${UNSET_SUITE:-tests/gpu}"', "g"),
    ('f=tests/test_a.txt; pytest "${f%.txt}.py" "${f/test_a.txt/gpu}"', "ag"),
    ('for name in a b; do [ "$name" = b ] && continue; pytest "tests/test_$name.py"; done', "a"),
    ('run() { local x="$1"; shift; "$@" "$x"; }\nrun other pytest -q', "o"),
    ("kind=gpu\ncase $kind in cpu) pytest other;; g*|x) pytest tests/gpu;; *) pytest;; esac", "g"),
    ('x=2; if [[ $x -gt 3 ]]; then pytest; elif [ "$x" = 2 -a -d other ]; then pytest other; else pytest; fi', "o"),
    ("pytest other; exit 0; pytest", "o"),
    ('for f in tests/*.py; do [[ $f == *"_a"* ]] && continue; pytest $f; done', "b"),
    ("ls missing && { exit 1; } || true\npytest other", "o"),
    ("ls missing && exit 0\npytest other", "o"),
    ('retry() { for n in 1 2; do if "$@"; then return 0; fi; done; exit 1; }\nretry date; pytest other', "o"),
    ("ready() { if date; then return; fi; exit 0; }\nready; pytest other", "o"),
    ("for n in 1 2; do date && break; exit; done; pytest other", "o"),
    ("n=0; while ! date; do n=1; done; if [ $n = 1 ]; then exit 1; fi; pytest other", "o"),
    ("fail() { exit 1; }\nsuite=tests; if date; then suite=other; else fail; fi; pytest $suite", "o"),
    ('last() { pytest "${@: -1}"; }\nlast tests other', "o"),
    ('skip="*_b.py"; for f in tests/*.py; do [[ $f == $skip ]] && continue; pytest $f; done', "a"),
    ("find tests -name 'test_*.py' -not -path '*/gpu/*' | sort | xargs pytest", "ab"),
    ("find tests -maxdepth 1 \\( -name 'test_a*' -o -name nothing \\) -exec pytest {} \\;", "a"),
    ("for f in $(ls tests/*.py | grep -v test_b); do pytest $f; done", "a"),
    ('grep -v "^#" list.txt | while read -r f; do pytest "$f"; done', "bo"),
    ('while IFS= read -r f; do [[ $f == \\#* ]] || pytest "$f"; done < list.txt', "bo"),
    ('mapfile -t files < <(find other -name "*.py"); pytest "${files[@]}"', "o"),
    ('command="pytest other"; eval "$command"', "o"),
    ("cat <<EOF > made.sh\npytest tests/gpu\nEOF\nbash made.sh", "g"),
    ("bash -c 'pytest \"$1\"' sh other", "o"),
    ("bash ci/run.sh --suite gpu", "g"),
    ("bash ci/options.sh -q -s other", "o"),
    ("source ci/settings.sh; pytest $SUITE", "o"),
]
FILES = {
    "list.txt": "# tests/test_a.py\ntests/test_b.py\nother\n",
    "ci/test.sh": 'case "$1" in --right) pytest tests;; esac\n',
    "ci/conda.sh": "source /opt/conda/etc/profile.d/conda.sh\n",
    "ci/in_image.sh": 'shift; $(make-launcher "$@")\n',
    "ci/settings.sh": "export SUITE=other\n",
    "ci/options.sh": 'while getopts "qs:" name; do case $name in s) suite=$OPTARG;; esac; done\npytest $suite\n',
    "ci/run.sh": """
        cd "$(dirname "${BASH_SOURCE[0]}")/../tests"
        suite=.
        while [[ $# -gt 0 ]]; do
          case "$1" in
            --suite) suite="$2"; shift 2 ;;
            *) exit 1 ;;
          esac
        done
        pytest "$suite"
    """,
}
OPEN = [
    ('if [ -n "$NIGHTLY" ]; then suite=other; else suite=tests/gpu; fi; pytest $suite', "go"),
    ('[ -z "$SKIP" ] || exit 0\npytest other', "o"),
    ("pytest other || pytest tests/gpu", "go"),
    ("source ci/conda.sh; pytest other", "o"),
    ("bash ci/in_image.sh gpu-image pytest tests/gpu", "g"),
    ("pytest other --memory-report /mnt/test_$(date).txt", "o"),
    ("pytest other; sha256sum list.txt; style-checker list.txt", "o"),
    ("echo 'pytest other' > made; cd ..; made", "o"),
    ('pytest other; pytest "tests/gpu/$NAME"', "o?g"),
    ('pytest other; pytest tests/test_"$NAME".py', "o?ab"),
    ("pytest other $TEST_FILES", "o?abg"),
    ("pytest other $PYTEST_FLAGS", "o"),
    ("pytest $(python choose.py)", "?abgo"),
    ("pytest other; ./fetched/run_tests.sh", "o?abg"),
    ("pytest other; curl -O https://example.com/build-and-test.sh; . ./build-and-test.sh", "o?abg"),
    ("pytest other; ./fetched/install.sh", "o"),
    ("pytest other; style-checker tests", "o"),
    ("pytest other; git clone https://example.com/them/lib.git; cd lib; pytest tests", "o"),
    ("cd /opt/anywhere/tests && pytest gpu", "g"),
    ("pytest $INSTALL_DIR/tests/gpu", "g"),
    ("cp -r other /tmp/copy; cd /tmp/copy; pytest", "o"),
    ("if then fi ((\npytest other", "o"),
    ('[ -z "${SUITE_KIND:-}" ] && exit 1\npytest other', "o"),
    ('[ -z "$(uv python find)" ] && exit 1\npytest other', "o"),
    ("pytest other; bash ci/test.sh --wrong", "o?abg"),
    ("pytest other; use-somehow --config=ci/options.sh", "o?abg"),
    ("echo pytest tests; pytest other", "o"),
]


@pytest.mark.parametrize(("script", "expected"), SETTLED + OPEN)
def test_a_script_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: workflow(script)})) == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("script", "expected"), SETTLED)
def test_bash_agrees(tmp_path, script, expected):
    assert run_by_bash(tmp_path, FILES, script) == expected


def test_powershell_lines_are_read(tmp_path):
    script = '$suite = "tests\\gpu"\nif ($env:FULL) { pytest other }\npython -m pytest `\n  $suite\n'
    assert outcome(scanned(tmp_path, {WORKFLOW: workflow("pwsh -File ci/run.ps1"), "ci/run.ps1": script})) == "go"


def test_what_is_not_followed_is_named_with_its_line(tmp_path):
    found = scanned(tmp_path, {WORKFLOW: workflow("bash run.sh"), "run.sh": "echo\npytest $TEST_FILES\n"})
    (step,) = found.unfollowed
    assert (step.where, step.what) == (
        "run.sh:2",
        "`pytest <TEST_FILES>`: <TEST_FILES> is known only when the job runs",
    )
