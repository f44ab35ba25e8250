"""Replays and loops that are cut short save work, and lose no test."""

import pytest

from coverage_plan.ci import follow
from tests.ci.checkouts import TESTS, WORKFLOW, outcome, scanned, workflow

PADDING = "echo working; " * 40
LIBRARY = f"""
given() {{ {PADDING} pytest "$1"; }}
from_variable() {{ {PADDING} pytest "$SUITE"; }}
from_file() {{ {PADDING} pytest $(cat chosen); }}
from_input() {{ {PADDING} xargs pytest; }}
from_hook() {{ {PADDING} hook; }}
from_make() {{ {PADDING} make; }}
from_python() {{ {PADDING} python start.py; }}
from_script() {{ {PADDING} bash inner.sh; }}
from_listing() {{ {PADDING} pytest $test_file; }}
here() {{ {PADDING} pytest; }}
maybe_set() {{ {PADDING} if [ -z "$NIGHTLY" ]; then :; else SUITE=other; fi; }}
prepare() {{ {PADDING} pip install scipy; echo other > chosen; cd tests; FOLDER=gpu; pytest test_a.py; }}
"""
FILES = {
    "library.sh": LIBRARY,
    "inner.sh": f"{PADDING} pytest $SUITE",
    "Makefile": "all:\n\tpytest $(SUITE)\n",
    "start.py": "import os, subprocess\nsubprocess.run(['pytest', os.environ['SUITE']])\n",
}


def jobs_of(root, scripts):
    flows = {f".github/workflows/{at:02}.yml": workflow(f". library.sh; {each}") for at, each in enumerate(scripts)}
    found = scanned(root, FILES | flows)
    return found, sorted(found.jobs, key=lambda job: job.where)


def letters(files):
    return "".join(letter for letter, path in TESTS.items() if path in files)


@pytest.mark.parametrize(
    "script",
    [
        "given {}",
        "SUITE={}; from_variable",
        "echo {} > chosen; from_file",
        "echo {} | from_input",
        "hook() {{ pytest {}; }}; from_hook",
        "export SUITE={}; from_make",
        "export SUITE={}; from_python",
        "export SUITE={}; from_script",
        "export PYTEST_ADDOPTS={}; here",
        "cd {}; here",
    ],
)
def test_a_call_is_followed_again_when_what_it_uses_differs(tmp_path, script):
    found, jobs = jobs_of(tmp_path, map(script.format, ["other"] * 4 + ["tests/gpu"]))
    assert [letters(found.selected_by([job])) for job in jobs] == ["o"] * 4 + ["g"]


def test_a_variable_that_was_set_to_the_value_that_it_had(tmp_path):
    found, jobs = jobs_of(
        tmp_path, [f"SUITE={each}; maybe_set; pytest $SUITE" for each in ["other"] * 3 + ["tests/gpu"]]
    )
    assert letters(found.selected_by(jobs[-1:])) == "go"


def test_a_path_that_is_worked_out_is_among_those_that_its_own_job_listed(tmp_path):
    found, jobs = jobs_of(tmp_path, [f"ls {each}; from_listing" for each in ["other"] * 3 + ["tests/gpu"]])
    assert [letters(found.within(job.unfollowed)) for job in jobs] == ["o"] * 3 + ["g"]


def test_a_replay_has_every_effect_of_the_call(tmp_path):
    rest = "prepare; pytest $FOLDER ../$(cat ../chosen)"
    found, jobs = jobs_of(tmp_path, [f"pip install scipy; {rest}"] * 3 + [rest])
    assert (letters(found.selected_by(jobs[-1:])), jobs[-1].packages) == ("ago", {"scipy"})


def test_jobs_that_do_the_same_share_the_work(tmp_path):
    def steps(rows):
        found, _ = jobs_of(tmp_path / str(rows), [f"ROW={row}; given other" for row in range(rows)])
        return follow.STEPS_FOR_A_CHECKOUT - found.reading.effort.steps

    assert steps(4) - steps(3) < steps(1) / 3


LINES = "\n".join(f"line{number}" for number in range(400))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('members() { fetch "$1" | while read -r team; do members "$team"; done; }; members all; pytest other', "o"),
        ('while true; do seen="$seen $(date)"; sleep 5; done & pytest other', "o"),
        (f"while read -r line; do {PADDING} done < lines; pytest other", "o"),
        (f"for line in $(cat lines); do {PADDING} done; pytest other", "o"),
        ('for line in $(cat lines) gpu; do : ; :; last=$line; done; pytest other "tests/$last"', "o?abg"),
        ('while read -r line; do echo $line; last=$line; done < lines; pytest other "tests/gpu/$last"', "o?g"),
        ('for line in $(cat lines) tests/gpu; do : ; :; last=$line; done; pytest "$last"', "g"),
        ('for line in $(cat lines) other; do if [ "$line" = other ]; then pytest $line; fi; done', "o"),
    ],
    ids=range(8),
)
def test_loops_that_name_no_tests_are_cut_short(tmp_path, monkeypatch, script, expected):
    monkeypatch.setattr(follow, "STEPS_FOR_A_JOB", 3000)
    assert outcome(scanned(tmp_path, {WORKFLOW: workflow(script), "lines": LINES})) == expected


def test_a_new_shell_sources_a_guarded_file_again(tmp_path):
    library = '[ -n "${LOADED:-}" ] && return\nLOADED=1\ncheck() { pytest "$1"; }\n'
    files = {"library.sh": library, "inner.sh": ". library.sh; check other"}
    assert outcome(scanned(tmp_path, files | {WORKFLOW: workflow(". library.sh; bash inner.sh")})) == "o"
