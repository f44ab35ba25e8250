import os
import subprocess
import sys

import pytest

import coverage_plan
from coverage_plan.cli.main import main
from tests.reviews import L4, TWO_H100, offer, runner

SKIPS = '[{"test": "t.py::test_link", "reason": "needs NVLink"}]'


@pytest.mark.parametrize(
    ("flags", "content", "says"),
    [
        ("--skips absent.json", "", "absent.json"),
        ("--skips given.json", '[{"test": "a",', "given.json"),
        ("--skips given.json", '[{"test": "a", "requires": "nvlnk"}]', "did you mean 'nvlink'"),
        ("--catalog given.yml", "offers: [", "given.yml: line 2"),
        ("--catalog given.yml", "offers:\n- {name: a, monthly_cost: -3, capabilities: {}}", "given.yml: line 2"),
        ("--fleet given.yml", "runners:\n- name: a\n  capabilities: {gpu_cuont: 1}", "did you mean 'gpu_count'"),
        ("--rules absent.yml", "", "absent.yml"),
        ("--source absent", "", "absent"),
        ("--previous given.json", "[]", "given.json: not a plan"),
        ("--forbid rot", "", "did you mean 'root'"),
        ("--only nvlnk", "", "--only: column 1"),
        ("--trial nothing", "", "OFFER=PATH"),
        ("--trial aws/g6.xlarg=skips.json", "", "did you mean 'aws/g6.xlarge'"),
        ("--include aws/g6.xlarge --budget 1", "", "above the budget"),
        ("--provider asw", "", "did you mean 'aws'"),
        ("--fail-on new-skips", "", "needs --previous"),
        ("--output skips.json", "", "would overwrite"),
        ("--output absent/plan.json", "", "no folder"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(tmp_path, monkeypatch, capsys, flags, content, says):
    monkeypatch.chdir(tmp_path)
    for name, text in (("skips.json", SKIPS), ("given.json", content), ("given.yml", content)):
        (tmp_path / name).write_text(text)
    assert main([*([] if "--skips" in flags else ["--skips", "skips.json"]), *flags.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert says in err
    assert (tmp_path / "skips.json").read_text() == SKIPS


@pytest.mark.parametrize("command", [[], ["explain"], ["annotate"], ["catalog"]])
def test_help_has_examples_and_loads_nothing_heavy(command):
    script = (
        "import sys; from coverage_plan.cli.main import main\n"
        "try: main(sys.argv[1:])\n"
        "finally: print('loaded:', sorted({'pandas', 'highspy', 'numpy', 'jinja2'} & set(sys.modules)))"
    )
    out = subprocess.run([sys.executable, "-c", script, *command, "--help"], capture_output=True, text=True).stdout
    assert "examples:" in out
    assert "loaded: []" in out


def test_the_format_follows_the_name_of_the_output(review):
    output = review.folder / "review.html"
    assert main(["--skips", review.write("skips.json", SKIPS), "--output", str(output)]) == 0
    assert "<html" in output.read_text(encoding="utf-8")


def test_the_python_api(review):
    results = coverage_plan.read_results([review.write("skips.json", SKIPS)])
    plan = coverage_plan.make_plan(results, coverage_plan.load_catalog(), options=coverage_plan.Options(budget=1000))
    assert coverage_plan.load_plan(review.write("plan.json", coverage_plan.render(plan, "json"))) == plan
    assert all(hasattr(coverage_plan, name) for name in coverage_plan.__all__)


def test_explain_a_test(review, capsys):
    review.fleet(runner("l4", L4))
    review.catalog(offer("pair", 100, TWO_H100))
    review.job("l4", {"test_ran": None, "test_link": "needs 2 GPUs"})
    assert main(["explain", "test_link", "t::test_ran", "--skips", str(review.results), *review.flags]) == 0
    out = capsys.readouterr().out
    for line in ("reason printed in l4: needs 2 GPUs", "l4: lacks gpu_count >= 2 (gpu_count is 1)", "pair: 100.00 USD"):
        assert line in out
    assert "it runs, in l4" in out


@pytest.mark.parametrize("subject", ["tests/test_k.py::test_tma", "tests/test_k.py", "test_k.py::test_tma[1.5]"])
def test_explain_finds_a_part_of_a_pytest_id_in_junit(review, capsys, subject):
    review.job("job", {"tests.test_k::test_tma[1.5]": "needs Hopper", "tests.test_kin::test_other": "flaky"})
    assert main(["explain", subject, "--skips", str(review.results)]) == 0
    out = capsys.readouterr().out
    assert ("needs Hopper" in out, "flaky" in out) == (True, False)


def test_explain_a_bare_reason(capsys):
    assert main(["explain", "needs \x1b[31mtorch"]) == 0
    out = capsys.readouterr().out
    assert "requires: software.torch" in out
    assert "\x1b" not in out


def test_explain_a_test_that_is_nowhere(capsys):
    assert main(["explain", "tests/test_a.py::test_b"]) == 2
    assert "--skips or --source" in capsys.readouterr().err


def test_the_output_does_not_overwrite_a_trial(review, capsys):
    skips, trial = review.write("skips.json", SKIPS), review.write("trial.json", SKIPS)
    assert main(["--skips", skips, "--trial", f"aws/g6.xlarge={trial}", "--output", trial]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert (review.folder / "trial.json").read_text() == SKIPS


@pytest.mark.parametrize("gate", [["--fail-on", "unhealthy-job"], ["annotate", "--check", "--source", "."]])
def test_a_gate_fails_though_nobody_reads_the_output(review, gate):
    review.write("test_k.py", "def test_link(): ...\n")
    review.job("job", {"test_k::test_link": "needs NVLink"})
    reading, writing = os.pipe()
    os.close(reading)
    script = "import sys; from coverage_plan.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *gate, "--skips", "results"]
    done = subprocess.run(command, cwd=review.folder, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 1
    assert "BrokenPipe" not in done.stderr
