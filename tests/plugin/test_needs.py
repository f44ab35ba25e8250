import re

import pytest

ONE_GPU = """
import pytest

@pytest.mark.needs("gpu_count >= 1")
@pytest.mark.parametrize("n", range(4))
def test(n): pass
"""


def test_the_mark_skips_with_a_reason_that_reads_back(suite):
    suite.write("""
        import pytest
        pytestmark = pytest.mark.needs("os == linux")

        @pytest.mark.needs("gpu_count>=2 and nvlink")
        def test_two(): pass

        @pytest.mark.needs("nvlink or compute_capability >= 9.0")
        @pytest.mark.needs("gpu_count >= 1")
        def test_joined(): pass

        @pytest.mark.needs("compute_capability >= 8.0")
        def test_met(): pass

        @pytest.mark.needs("infiniband")
        def test_unknown_here(): pass

        @pytest.mark.needs("never")
        def test_never(): pass

        @pytest.mark.skip(reason="broken")
        def test_other_cause(): pass
    """)
    entries = suite.record("--strict-markers", "-rs")
    assert {name: entry.get("requires") for name, entry in entries.items()} == {
        "test_two": "os == linux and gpu_count >= 2 and nvlink",
        "test_joined": "os == linux and (nvlink or compute_capability >= 9.0) and gpu_count >= 1",
        "test_met": None,
        "test_unknown_here": "os == linux and infiniband",
        "test_never": "never",
        "test_other_cause": None,
    }
    two = entries["test_two"]
    assert re.fullmatch(rf"needs: {two['requires']} \[this runner: gpu_count[^]]*nvlink[^]]*\]", two["reason"])
    assert [(guard["requires"], guard["fired"]) for guard in two["guards"]] == [
        ("os == linux", False),
        ("gpu_count >= 2 and nvlink", True),
    ]
    suite.result.assert_outcomes(passed=1, skipped=5)
    suite.result.stdout.fnmatch_lines(["SKIPPED * test_it.py:4: needs: *"])


def test_a_mistake_is_an_error_even_on_a_test_that_would_skip(suite):
    suite.write("""
        import pytest

        @pytest.mark.skip
        @pytest.mark.xfail
        @pytest.mark.needs("gpu_cont >= 2")
        def test_misspelt(): pass

        @pytest.mark.needs
        def test_bare(): pass

        @pytest.mark.needs(gpu_count=2)
        def test_keyword(): pass

        @pytest.mark.needs("")
        def test_empty(): pass

        @pytest.mark.needs("unknown")
        def test_unknown(): pass

        def test_bystander(): pass
    """)
    entries = suite.record()
    suite.result.assert_outcomes(errors=5, passed=1)
    assert "needs('gpu_cont >= 2'): column 1: " in entries["test_misspelt"]["reason"]
    assert "During handling" not in suite.result.stdout.str()


def test_an_earlier_test_cannot_change_the_answer(suite):
    suite.write("""
        import os, pytest
        def test_first(): os.environ["SLOW_ONES"] = "1"

        @pytest.mark.needs("setting.slow_ones")
        def test_second(): pass
    """)
    suite.run().assert_outcomes(passed=1, skipped=1)


@pytest.mark.parametrize("extra", [(), ("--skips-json", "skips.json")], ids=["mark alone", "recorded"])
def test_workers_share_one_probe(suite, extra):
    suite.write(ONE_GPU)
    suite.run("-n", "2", *extra).assert_outcomes(passed=4)
    assert suite.probes == 1


def test_a_worker_that_sees_other_gpus_is_judged_by_those(suite):
    suite.write(ONE_GPU)
    suite.write(
        "import os\nif 'PYTEST_XDIST_WORKER' in os.environ: os.environ['CUDA_VISIBLE_DEVICES'] = ''", "conftest"
    )
    assert set(suite.outcomes("-n", "1").values()) == {"skipped"}


def test_a_failed_probe_fails_only_the_tests_that_need_it(suite):
    suite.write(ONE_GPU + "def test_bystander(): pass")
    suite.write("import gpu_probe\ngpu_probe.probe = lambda: 1 / 0", "conftest")
    result = suite.run("--skips-json=skips.json")
    result.assert_outcomes(errors=4, passed=1)
    result.stdout.fnmatch_lines(["--skips-json: gpu-probe failed: ZeroDivisionError*"])
    assert suite.document["caps"] is None


def test_a_project_with_a_needs_mark_of_its_own_can_rename_ours(suite):
    suite.write("""
        import pytest

        @pytest.mark.needs("a database")
        def test_theirs(): pass

        @pytest.mark.runner_needs("nvlink")
        def test_ours(): pass
    """)
    assert suite.outcomes("-o", "needs_mark=runner_needs") == {"test_theirs": "passed", "test_ours": "skipped"}
