"""pytest itself is the yardstick: on each pretended runner, it skips just the tests whose guards say so."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from gpu_probe.language import evaluate
from tests.source.helpers import tree_of
from tests.source.test_places import SUPPORT

FAKE_TORCH = """
from types import SimpleNamespace
half, bfloat16 = object(), object()
cuda = SimpleNamespace(device_count=lambda: {0}, is_available=lambda: {0} > 0, get_device_capability=lambda: {1})
"""
SUITE = """
import itertools
from support import Gate, two_gpus, want_chip, with_gpus

@pytest.fixture(params=["small", pytest.param("wide", marks=two_gpus)])
def layout(request):
    return request.param

@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16])
@pytest.mark.parametrize("rows, fused", itertools.product([1, -8], [True, None]))
def test_kernel(layout, dtype, rows, fused):
    if fused and rows < 0:
        pytest.skip("does not apply")
    if dtype is torch.bfloat16:
        want_chip(9 if layout == "wide" else 8)

@pytest.mark.parametrize("ranks", [pytest.param(n, marks=Gate(gpus=n), id=f"{n}-ranks") for n in (1, 2, 4)])
class TestGroup:
    @pytest.mark.parametrize("op", ["sum", "mäx", 0.5])
    def test_reduce(self, ranks, op):
        for least, name in [(8, "sum"), (10, "mäx")]:
            if op != name:
                continue
            want_chip(least)

class TestOld(unittest.TestCase):
    @with_gpus(3)
    def test_three(self): pass
    @unittest.skipUnless(torch.cuda.get_device_capability() in [(7, 5), (9, 0)], "chips")
    def test_chips(self): pass
"""


@pytest.mark.parametrize(("count", "chip"), [(1, (7, 5)), (2, (8, 6)), (4, (9, 0))])
def test_the_guards_foretell_what_pytest_skips(tmp_path, count, chip):
    tree = tree_of(tmp_path / "suite", {"test_suite.py": SUITE, "support.py": SUPPORT})
    (tmp_path / "torch.py").write_text(FAKE_TORCH.format(count, chip))
    command = [sys.executable, "-m", "pytest", "suite", "--junitxml=out.xml"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    runner = {"gpu_count": count, "compute_capability": "{}.{}".format(*chip)}
    cases = list(ElementTree.parse(tmp_path / "out.xml").iter("testcase"))
    assert len(cases) == tree.size("test_suite.py") == 27
    for case in cases:
        guards = tree.guards(f"{case.get('classname')}::{case.get('name')}")
        fired = next((guard for guard in guards if not evaluate(guard.requirement, runner)), None)
        skipped = case.find("skipped")
        assert all(guard.certain for guard in guards), case.get("name")
        assert (fired is None) == (skipped is None), case.get("name")
        assert fired is None or skipped.get("message").startswith(fired.reason.partition("{}")[0])
