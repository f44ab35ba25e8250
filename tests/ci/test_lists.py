"""The ways in which shell scripts build, filter and look up their lists of tests."""

import shutil

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, run_by_bash, scanned, workflow

FILES = {
    "list.txt": "# tests/test_a.py\ntests/test_b.py\n\nother\n",
    "s.json": """
        {"quick": ["other", "tests/test_a.py"],
         "rows": [{"path": "tests/gpu", "gpus": 1}, {"path": "other", "gpus": 0}]}
    """,
    "s.yml": "suites:\n  quick: {paths: [other]}\n  slow: {paths: [tests/gpu]}\n",
}
SETTLED = [
    (
        'SKIP=(tests/test_a.py); skipped() { for s in "${SKIP[@]}"; do [[ $1 == "$s" ]] && return 0; '
        "done; return 1; }; for f in tests/*.py; do skipped $f && continue; pytest $f; done",
        "b",
    ),
    (
        'SKIP=(tests/test_a.py); skipped() { local s; for s in "${SKIP[@]}"; do if [[ $1 == $s ]]; '
        "then return 0; fi; done; return 1; }; for f in tests/*.py; do if ! skipped $f; then pytest $f; "
        "fi; done",
        "b",
    ),
    (
        'declare -A S=([tests/test_a.py]=1); for f in tests/*.py; do [[ -n "${S[$f]}" ]] && continue; pytest $f; done',
        "b",
    ),
    ("declare -A S=([quick]=tests/test_a.py [slow]=other); pytest ${S[quick]}", "a"),
    ('declare -A S; S[quick]=tests/test_a.py; S[slow]=other; for k in "${!S[@]}"; do pytest ${S[$k]}; done', "ao"),
    ('A=(tests/test_a.py other); for i in "${!A[@]}"; do pytest ${A[$i]}; done', "ao"),
    ("pytest $(find tests -name '*.py' | grep -vxFf list.txt)", "ag"),
    ("pytest $(find tests -name '*.py' | grep -vi GPU)", "ab"),
    ("pytest $(find tests -path tests/gpu -prune -o -name '*.py' -print)", "ab"),
    ("pytest $(find tests -regex '.*_[ab]\\.py')", "ab"),
    ("pytest $(ls tests/*.py | sed '/_a/d')", "b"),
    ("pytest $(sed -e 's/#.*//' -e '/^\\s*$/d' list.txt)", "bo"),
    ("pytest $(grep -v '^[[:space:]]*#' list.txt | tr '\\n' ' ')", "bo"),
    ("pytest $(awk '!/^#/ && NF' list.txt)", "bo"),
    ("pytest $(awk '!/^#/ {print $1}' list.txt)", "bo"),
    ("pytest $(grep -v '#' list.txt | paste -sd ' ')", "bo"),
    ("pytest $(comm -23 <(ls tests/*.py | sort) <(sort list.txt))", "a"),
    ('N=(a b); N=("${N[@]/#/tests/test_}"); pytest "${N[@]/%/.py}"', "ab"),
    ("v=L; L=other; pytest ${!v}", "o"),
    ("pytest $(jq -r '.quick[]' s.json)", "ao"),
    ("pytest $(jq -r '.rows[] | select(.gpus > 0) | .path' s.json)", "g"),
    ("pytest $(jq -r --arg k quick '.[$k][]' s.json)", "ao"),
    ("pytest $(jq -r '.quick | join(\" \")' s.json)", "ao"),
    ("read -r -d '' L <<X\ntests/test_a.py\nother\nX\npytest $L", "ao"),
    ("printf -v p '%s' other; pytest $p", "o"),
    ("d=tests; n=a; pytest $d/test_$n.py; m=gpu; pytest $d/$m", "ag"),
    (
        "find tests -name '*.py' -print0 | sort -z | while IFS= read -r -d '' f; "
        'do [[ $f == */gpu/* ]] || pytest "$f"; done',
        "ab",
    ),
    ("pytest $(ls tests/*.py | jq -Rsc 'split(\"\\n\")[:-1] | map({path: .})' | jq -r '.[1].path')", "b"),
    ('pytest $(jq -r \'.rows | map(select(.path | test("^o") | not)) | .[0].path // "tests"\' s.json)', "g"),
    ("pytest tests/`echo gpu`", "g"),
]
OPEN = [
    ("pytest $(python -c \"import json; print(*json.load(open('s.json'))['quick'])\")", "ao"),
    ("python - other <<'END'\nimport pytest, sys\npytest.main([*sys.argv[1:], 'tests/' + 'gpu'])\nEND", "go"),
    ('out=(tests/gpu tests/test_a.py); pytest tests "${out[@]/#/--ignore=}"', "b"),
    ("pytest $(yq '.suites.quick.paths[]' s.yml)", "o"),
    ("pytest $(yq -o json s.yml | jq -r '.suites | to_entries[] | select(.key != \"quick\") | .value.paths[]')", "g"),
    ("pytest $(jq -r 'repeat(.quick[0])' s.json)", "?ago"),
    ("pytest $(jq -r --arg key \"$KEY\" '.[$key][]' s.json)", "?ago"),
    ('fits() { [ -n "$GPU" ] && return 0; return 1; }; if fits; then pytest other; else pytest tests/gpu; fi', "go"),
    ("fits() { if date; then return 1; fi; true; }; fits || pytest other", "o"),
    ("declare -A all=([x]=other [y]=tests/gpu); pytest ${all[$KEY]}", "go"),
    ("pytest $(ls tests/*.py | grep -vE '(x{999}){999}|_a')", "ab"),
]


@pytest.mark.parametrize(("script", "expected"), SETTLED + OPEN)
def test_a_script_selects(tmp_path, script, expected):
    assert outcome(scanned(tmp_path, FILES | {WORKFLOW: workflow(script)})) == expected


@pytest.mark.parametrize(("script", "expected"), SETTLED)
def test_bash_agrees(tmp_path, script, expected):
    if not shutil.which("bash") or ("jq" in script and not shutil.which("jq")):
        pytest.skip("needs bash and jq")
    assert run_by_bash(tmp_path, FILES, script) == expected
