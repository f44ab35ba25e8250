def fired(entry):
    return {guard["reason"]: guard["fired"] for guard in entry.get("guards", ())}


def test_marks_at_every_level(suite):
    suite.write("""
        import pytest
        pytestmark = pytest.mark.skipif(False, reason="module")

        @pytest.mark.skipif(condition=True, reason="class")
        class TestIt:
            @pytest.mark.skip
            @pytest.mark.xfail(reason="runs all the same")
            @pytest.mark.xfail(False, run=False, reason="hangs")
            @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skipif(0, 1, reason="parameter"))])
            def test(self, n): pass
    """)
    entries = suite.record()
    shared = {"module": False, "class": True, "unconditional skip": True, "hangs": False}
    assert fired(entries["TestIt::test[1]"]) == shared
    assert fired(entries["TestIt::test[2]"]) == {**shared, "parameter": True}
    places = {guard["reason"]: guard["where"] for guard in entries["TestIt::test[1]"]["guards"]}
    assert (places["module"], places["class"], places["hangs"]) == ("test_it.py:2", "test_it.py:5", "test_it.py:6")


def test_no_condition_is_evaluated_that_pytest_would_not_evaluate(suite):
    suite.write("""
        import pytest
        asked = []

        class Lazy:
            def __bool__(self):
                asked.append("lazy")
                return False

        @pytest.mark.skipif("asked.append('third')", reason="third")
        @pytest.mark.skipif("1 < 2")
        @pytest.mark.skipif(Lazy(), reason="first")
        def test_skips(): pass

        @pytest.mark.skipif("asked.append('deselected')", reason="unseen")
        def test_left_out(): pass

        @pytest.mark.skipif("1 > 2", reason="quiet")
        def test_runs(): assert asked == ["lazy"]
    """)
    entries = suite.record("-k", "not left_out")
    assert fired(entries["test_skips"]) == {"first": False, "condition: 1 < 2": True, "third": None}
    assert fired(entries["test_left_out"]) == {"unseen": None}
    assert (entries["test_runs"]["outcome"], fired(entries["test_runs"])) == ("passed", {"quiet": False})


def test_stacked_unittest_decorators(suite):
    suite.write("from unittest import skipUnless\nneeds_link = skipUnless(False, 'link')", "conftest")
    suite.write("""
        import unittest
        from unittest import mock
        from unittest.case import skip as unwatched
        from conftest import needs_link

        @unittest.skipIf(True, "outer")
        @unittest.skipIf(True, "inner")
        class Skipped(unittest.TestCase):
            def test(self): pass

        class Heir(Skipped): pass

        class Case(unittest.TestCase):
            @unittest.skipIf(False, "quiet")
            @needs_link
            @mock.patch("os.getcwd")
            @unwatched("deep")
            def test_stacked(self, _): pass

            @unittest.skipUnless(True, "met")
            def test_runs(self): pass

            @unittest.skip
            def test_bare(self): pass
    """)
    entries = suite.record("-k", "not gpu and not guard")
    assert fired(entries["Skipped::test"]) == fired(entries["Heir::test"]) == {"outer": True, "inner": True}
    assert fired(entries["Case::test_stacked"]) == {"quiet": False, "link": True, "deep": True}
    assert fired(entries["Case::test_bare"]) == {"": True}
    assert fired(entries["Case::test_runs"]) == {"met": False}
    # Python 3.10 applies a decorator on the line of its `def`.
    assert entries["Case::test_runs"]["guards"][0]["where"] in ("test_it.py:20", "test_it.py:21")
    suite.result.assert_outcomes(passed=1, skipped=4)


def test_a_place_outside_the_project_shows_no_path(suite, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "base.py").write_text("import pytest\nclass Base:\n @pytest.mark.skip\n def test(self): pass\n")
    suite.write(f"import sys\nsys.path.append({str(home)!r})\nfrom base import Base\nclass TestIt(Base): pass")
    assert suite.record()["TestIt::test"]["guards"][0]["where"] == "base.py:3"


def test_a_mark_that_cannot_be_read_does_not_stop_the_run(suite):
    suite.write("""
        import pytest

        class Mute:
            def __str__(self): raise RuntimeError("no words")

        @pytest.mark.skipif(False, reason=Mute())
        def test(): pass
    """)
    result = suite.run("--skips-json=skips.json", "-W", "error")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["--skips-json: could not read a test's marks: RuntimeError: no words"])
    assert suite.document["tests"][0]["outcome"] == "passed"
