"""Marks, names and settings that a test or a command gets where they are not plain to see."""

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, scanned, workflow

TEST = "def test_a(on=None): pass\n"
GPU = "import pytest\n@pytest.mark.gpu\n" + TEST
GENERATE = """
    import pytest
    def pytest_generate_tests(metafunc):
        metafunc.parametrize("on", [pytest.param("cuda", marks=pytest.mark.gpu)])
"""
HOOK = "def pytest_collection_modifyitems(items):\n    items[0].add_marker('gpu')\n"
HELPERS = """
    import functools, pytest
    def on_gpu(test):
        return functools.reduce(lambda test, mark: mark(test), [pytest.mark.gpu], test)
    def on_each(test):
        return functools.reduce(lambda test, mark: mark(test), [pytest.mark.parametrize("on", ["cuda"])], test)
    def plain(test):
        return test
"""
CASE = "import unittest\nclass Case(unittest.TestCase):\n    def test_a(self): pass\n"


def letters(root, script, source, files):
    """With most of the suite selected, so that no other net applies."""
    files = {"tests/test_a.py": source, WORKFLOW: workflow(f"pytest other tests/test_b.py; {script}")} | files
    return outcome(scanned(root, files)).replace("b", "").replace("o", "")


@pytest.mark.parametrize(
    ("line", "source", "files", "expected"),
    [
        ("-m gpu", "import pytest\n" + TEST + "pytest.mark.gpu(test_a)\n", {}, "a"),
        ("-m gpu", "from lib.marks import *\n" + TEST, {"lib/marks.py": "pytestmark = pytest.mark.gpu"}, "a"),
        ("-m gpu", "from lib.marks import on_gpu\n@on_gpu\n" + TEST, {"lib/marks.py": HELPERS}, "a"),
        ("-m gpu", "from lib import marks\n@marks.on_gpu\n" + TEST, {"lib/marks.py": HELPERS}, "a"),
        ("-m gpu", "from lib.marks import plain\n@plain\n" + TEST, {"lib/marks.py": HELPERS}, ""),
        ("-m gpu", "# @pytest.mark.gpu\n" + TEST, {}, ""),
        ("-k cuda", "from lib.marks import on_each\n@on_each\n" + TEST, {"lib/marks.py": HELPERS}, "a"),
        ("-m gpu", TEST, {"conftest.py": GENERATE}, "a"),
        ("-m gpu -p lib.devices", TEST, {"lib/devices.py": GENERATE}, "a"),
        ("-m gpu", TEST, {"conftest.py": "from lib.sorting import *\n", "lib/sorting.py": HOOK}, "a"),
        ("-m gpu", TEST, {"conftest.py": "def pytest_configure(config):\n    config.option.markexpr = ''\n"}, "a"),
        ("-k cuda", TEST + "globals()['test_cuda'] = make()\n", {}, "a"),
        ("-m 'not gpu'", GPU + "globals()['test_cuda'] = make()\n", {}, ""),
    ],
)
def test_a_file_is_kept_for_what_it_may_get(tmp_path, line, source, files, expected):
    assert letters(tmp_path, f"pytest tests/test_a.py {line}", source, files) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest", "g"),
        ("pytest -o testpaths=tests/test_a.py -o addopts=", "a"),
        ("pytest -o addopts='-m gpu' tests", "a"),
        ("pytest -c /dev/null", "ag"),
        ("rm pytest.ini; pytest", "ag"),
        ("mv pytest.ini aside; pytest", "ag"),
        ("sed -i /addopts/d pytest.ini; pytest", "ag"),
        ("sed -i s/1.0/1.1/ pytest.ini; pytest", "g"),
        ("echo '[pytest]' > pytest.ini; pytest", "ag"),
        ("printf '[pytest]\\npython_files = *_a.py' > pytest.ini; pytest", "a"),
    ],
)
def test_a_job_may_replace_the_settings(tmp_path, script, expected):
    settings = {"pytest.ini": "[pytest]\naddopts = -m 'not gpu'\ntestpaths = tests/gpu\n"}
    assert letters(tmp_path, script, GPU, settings) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("--data tests/gpu", "ag"), ("-D model.py", "ag"), ("--sizes 1 2 -v", "ag"), ("--quick tests/gpu", "g")],
)
def test_the_value_of_a_project_s_own_option_is_no_path(tmp_path, line, expected):
    conftest = """
        def pytest_addoption(parser):
            parser.addoption("-D", "--data")
            parser.addoption(
                "--quick",
                action="store_true",
            )
            parser.addoption("--sizes", nargs="+")
    """
    assert letters(tmp_path, f"pytest {line}", TEST, {"conftest.py": conftest}) == expected


@pytest.mark.parametrize(
    ("script", "files", "expected"),
    [
        ("python suite.py", {"suite.py": "import unittest\nfrom tests.test_a import Case\nunittest.main()\n"}, "a"),
        ("python -m unittest tests", {"tests/__init__.py": "from tests.test_a import Case\n"}, "a"),
        ("python -m unittest tests", {"tests/__init__.py": "def load_tests(it, *_): return it.discover('.')"}, "a"),
        ("python suite.py", {"suite.py": "from tests import test_a\nrun(loader.loadTestsFromModule(test_a))\n"}, "?a"),
        ("python go.py", {"go.py": "import torch, unittest\nunittest.main(module=pick('tests/test_a.py'))\n"}, "?a"),
        (
            "python go.py",
            {"go.py": "import glob, runpy\nfor f in glob.glob('tests/test_*'): runpy.run_path(f)\n"},
            "?a",
        ),
        ("python go.py", {"go.py": "import os\nfor n in ['a']: os.system(f'python tests/test_{n}.py')\n"}, "a"),
        ("", {"other/test_o.py": "from tests import test_a\ndef test_o():\n    test_a.Case().test_a()\n"}, "?a"),
        ("", {"other/test_o.py": "from tests.test_a import helper\ndef test_o():\n    helper()\n"}, ""),
    ],
)
def test_a_file_may_run_through_another(tmp_path, script, files, expected):
    assert letters(tmp_path, script, CASE, files) == expected
