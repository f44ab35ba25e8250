"""What the collection hooks of conftest files do to a selection, held against pytest itself."""

import shlex
import subprocess
import sys

import pytest

from tests.ci.checkouts import outcome, scanned, workflow

SUITE = {
    "pytest.ini": "[pytest]\n",
    "tests/test_b.py": "import pytest\n@pytest.mark.slow\ndef test_b(): pass\n",
    "other/test_o.py": "import pytest\n@pytest.mark.parametrize('on', ['cpu', 'cuda'])\ndef test_o(on): pass\n",
}
HOOK = "def pytest_collection_modifyitems(config, items):\n"
EACH = HOOK + "    for item in items:\n"
OPTIONS = """
def pytest_addoption(parser):
    parser.addoption("--all", action="store_true")
    parser.getgroup("ours").addoption("--suite", default="tests/gpu")
"""
BY_FOLDER = EACH + "        item.add_marker(pytest.mark.gpu if '/gpu/' in str(item.fspath) else 'unit')\n"
UNLESS_ALL = OPTIONS + HOOK + "    if not config.getoption('--all'):\n"
UNLESS_ALL += "        items[:] = [each for each in items if 'slow' not in each.keywords]\n"
BY_SUITE = OPTIONS + HOOK + "    items[:] = [each for each in items if each.nodeid.startswith(config.option.suite)]\n"

EXACT = [
    (BY_FOLDER, "-m gpu", "g"),
    (BY_FOLDER, "-m 'unit and not slow'", "ao"),
    (EACH + "        item.add_marker(getattr(pytest.mark, item.path.parent.name))\n", "-m 'other or gpu'", "go"),
    (EACH + "        item.add_marker(item.location[0].split('/')[0])\n", "-m 'not tests'", "o"),
    (EACH + "        if item.name.endswith('_a'): item.add_marker('first')\n", "-m first", "a"),
    (EACH + "        if 'cuda' in item.nodeid: item.add_marker('gpu')\n", "-m gpu", "o"),
    (EACH + "        if 'cuda' in item.keywords: item.add_marker('gpu')\n", "-m 'not gpu'", "abgo"),
    (EACH + "        if not item.get_closest_marker('slow'): item.add_marker('quick')\n", "-m quick", "ago"),
    (EACH + "        if not list(item.iter_markers()): item.add_marker('bare')\n", "-m bare", "ag"),
    ("def pytest_itemcollected(item):\n    item.add_marker(item.fspath.purebasename)\n", "-m test_b", "b"),
    (UNLESS_ALL, "", "ago"),
    (UNLESS_ALL, "--all", "abgo"),
    (BY_SUITE, "", "g"),
    (BY_SUITE, "--suite other", "o"),
    (BY_SUITE, "--suite=tests", "abg"),
    (HOOK + "    if not config.getoption('markexpr'):\n        items[:] = []\n", "-m slow", "b"),
    (
        "KEPT = []\ndef pytest_configure(config):\n    KEPT.append('test')\n"
        + HOOK
        + "    items[:] = [each for each in items if any(word in each.name for word in KEPT)]\n",
        "",
        "abgo",
    ),
    (UNLESS_ALL + "def pytest_configure(config):\n    config.option.all = True\n", "", "abgo"),
]


def with_hook(root, conftest, line, **more):
    files = SUITE | {"conftest.py": f"import os, pytest\n{conftest}", ".github/workflows/ci.yml": workflow(line)}
    return outcome(scanned(root, files | more))


@pytest.mark.parametrize(("conftest", "arguments", "letters"), EXACT)
def test_the_scan_selects_what_pytest_does(tmp_path, conftest, arguments, letters):
    assert with_hook(tmp_path, conftest, f"pytest {arguments}") == letters
    line = [sys.executable, "-m", "pytest", "--collect-only", "-q", *shlex.split(arguments)]
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    listed = subprocess.run(line, cwd=tmp_path, env=alone, capture_output=True, text=True).stdout
    assert "".join(letter for letter in "abgo" if f"::test_{letter}" in listed) == letters


@pytest.mark.parametrize(
    ("conftest", "arguments"),
    [
        (UNLESS_ALL, "$MORE_OPTIONS ."),
        (HOOK + "    items[:] = [each for each in items if os.getenv('SUITE', 'gpu') in each.nodeid]\n", ""),
        (HOOK + "    import torch\n    if not torch.cuda.is_available():\n        items[:] = []\n", ""),
        (HOOK + "    items[:] = [each for at, each in enumerate(items) if at % 2 == 0]\n", ""),
        (HOOK + "    import chooser\n    items[:] = chooser.choose(items)\n", ""),
        (EACH + "        import marking\n        marking.mark(item)\n        item.add_marker(item.name)\n", "-m other"),
        (EACH + "        if item.cls is None: item.add_marker('plain')\n", "-m plain"),
        (EACH + "        item.parent.add_marker('all')\n", "-m all"),
        ("@pytest.hookimpl(trylast=True)\n" + EACH + "        item.add_marker('late')\n", "-m 'not late'"),
        ("@pytest.hookimpl(wrapper=True)\n" + HOOK + "    yield\n    items[0].add_marker('x')\n", "-m 'not x'"),
        (EACH + "        while True: item.add_marker('x')\n", "-m 'not x'"),
    ],
)
def test_what_a_hook_may_keep_counts_as_selected(tmp_path, conftest, arguments):
    assert with_hook(tmp_path, conftest, f"pytest {arguments}") == "abgo"


def test_an_option_may_come_from_the_settings(tmp_path):
    assert with_hook(tmp_path, UNLESS_ALL, "pytest", **{"pytest.ini": "[pytest]\naddopts = --all\n"}) == "abgo"


def test_a_file_that_is_run_as_a_script_meets_no_hook(tmp_path):
    assert with_hook(tmp_path, UNLESS_ALL, "python tests/test_b.py") == "b"


def test_conditions_that_only_skip_take_no_ways(tmp_path):
    skips = "".join(f"        if lacks({n}): item.add_marker(pytest.mark.skip)\n" for n in range(80))
    assert with_hook(tmp_path, BY_FOLDER + skips, "pytest -m gpu") == "g"
