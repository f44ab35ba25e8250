import json

import pytest

from coverage_plan.results import Mark
from gpu_probe.inputs import InputError
from tests.results.helpers import counts, read_file, read_folder, reasons
from tests.results.samples import PLUGIN, SAMPLES

A, B = "t/test_a.py::test_a", "t/test_a.py::test_b[1, 2]"
BOTH = {A: "needs MIG, or root", B: "é"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"test": test, "reason": why} for test, why in BOTH.items()]),
        json.dumps({"Tests": [{"Test": test, "REASON": why} for test, why in BOTH.items()]}),
        "\n".join(json.dumps({"nodeid": test, "reason": why}) for test, why in BOTH.items()),
        f"// from the review\n```json\n{json.dumps([{'id': test, 'why': why} for test, why in BOTH.items()])}\n```\n",
        f'test,reason\n{A},needs MIG, or root\n"{B}",é\n',
        f"Skipped tests, Q3\n\nsep=;\nID;Test Name;Skip Reason\n1;{A};needs MIG, or root\n;;\n2;{B};é\nTotal;;2\n",
        f"reason\ttest\nneeds MIG, or root\t{A}\né\t{B}\n",
        f"{A};needs MIG, or root\n{B};é\n",
        f"| test | reason |\n|---|---|\n| `{A}` | needs MIG, or root |\n| `{B}` | é |\n",
        f"These never run:\n\n1. {A} (needs MIG, or root)\n- [ ] `{B}`: é\n\nThanks!\n",
    ],
)
def test_ways_to_list_skips(tmp_path, content):
    results = read_file(tmp_path, content)
    assert reasons(results) == BOTH
    assert counts(results) == (None, 2, True)
    assert not results.jobs[0].problems and not results.jobs[0].lists_runs


def test_ids_are_kept_as_given_even_when_cut(tmp_path):
    ids = ["t/test_a.py::test_c[<Cap.P2P:", "t/test_a.py::test_d[a - b]", "t/test_a.py::test_e[x[0]]"]
    results = read_file(tmp_path, "".join(f"• {test}\n" for test in ids))
    assert [(test.test, test.cut_id) for test in results.never_run] == list(zip(ids, [True, False, False], strict=True))


def test_entries_may_name_jobs_and_outcomes(tmp_path):
    rows = f"job,test,status,reason\nl4,{A},Skipped,x\nh100,{A},PASSED,\nl4,t/test_a.py::test_c,skipped,y\n"
    results = read_file(tmp_path, rows)
    assert [job.name for job in results.jobs] == ["h100", "l4"]
    assert reasons(results) == {"t/test_a.py::test_c": "y"}


def test_a_test_listed_twice_keeps_both_reasons(tmp_path):
    entries = [{"test": A, "reason": "x"}, {"test": A, "requires": "root"}]
    (test,) = read_file(tmp_path, json.dumps(entries)).never_run
    assert [(skip.text, skip.requires) for skip in test.skips] == [("x", None), ("", "root")]


def test_the_plugins_document(tmp_path):
    results = read_file(tmp_path, PLUGIN)
    (job,), (test,) = results.jobs, results.never_run
    assert (job.ran, job.skipped, job.errored, job.duration_s, job.problems) == (1, 1, 0, 12.5, ())
    assert job.caps["capabilities"] == {"gpu_count": 1}
    assert "1 deselected" in job.notes[0]
    assert test.skips[0].marks == (Mark("needs root", "root", False, "test_bus.py:8"),)
    assert results.index.status("tests/test_bus.py::test_slow") == "absent"


@pytest.mark.parametrize("cut", [PLUGIN[:-60], PLUGIN.replace('"finished": true', '"finished": false')])
def test_a_killed_run_gives_what_it_had(tmp_path, cut):
    assert counts(read_file(tmp_path, cut)) == (1, 1, False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"test": "a",, }]', "skips.json: line 2, column 14: not valid JSON"),
        ('[{"test": "a", "reason": "b"},', "skips.json: line 1, column 31: not valid JSON"),
        ('[{"test": "a"}, {"reason": "b"}]', "skips.json: entry 2: it has no `test`"),
        ('[{"test": "a", "reason": 3}]', "entry 1 (a): `reason` must be text"),
        ('[{"test": "a", "outcome": "meh"}]', "entry 1: unknown outcome 'meh'"),
        ('{"tests": 3}', "tests: expected a list"),
        ('{"format": "test-skips/2", "tests": []}', "reads only test-skips/1"),
        ('{"format": "gpu-caps/1"}', "this is a gpu-caps document"),
        ("\noops, not JSON", "skips.json: line 2, column 1: not valid JSON"),
        ("", "the file is empty"),
    ],
)
def test_mistakes_are_named(tmp_path, content, message):
    with pytest.raises(InputError) as error:
        read_file(tmp_path, content, "skips.json")
    assert message in str(error.value)


def test_a_misspelt_capability_stops_the_run_even_among_good_files(tmp_path):
    bad = json.dumps([{"test": A, "requires": "root and nvlnk"}])
    with pytest.raises(InputError, match=r"skips.json: entry 1 .*column 10.*nvlink"):
        read_folder(tmp_path, {"good.xml": SAMPLES["junit"], "skips.json": bad})


@pytest.mark.parametrize(
    "text",
    [
        "* **t.py::test_a** — no fan",
        "* [t.py::test_a](https://example.com/t.py#L3) (no fan)",
        "- [ ] t.py::test_a no fan",
        "- t.py::test_a SKIPPED (no fan)",
        '1. t.py::test_a: "no fan"',
        "- t.py::test_a\n  - reason: no fan",
        "file,test,reason\nt.py,test_a,no fan",
        "Test case name;Skip reason (from CI)\nt.py::test_a;no fan",
        "id,name,status,message\nt.py::test_a,test_a,skipped,no fan",
        "no fan,t.py::test_a",
        '{"t.py::test_a": "no fan"}',
    ],
)
def test_ways_to_write_one_skip(tmp_path, text):
    assert reasons(read_file(tmp_path, text)) == {"t.py::test_a": "no fan"}


def test_a_list_with_some_verdicts_keeps_every_id(tmp_path):
    assert len(read_file(tmp_path, "t.py::test_a\nt.py::test_b SKIPPED\nt.py::test_c").never_run) == 3
