"""Lists of parameters are worked out only where they may carry a mark, and no mark is lost by that."""

import pytest

from coverage_plan.evidence.source import parameters
from tests.source.helpers import needs_in, tree_of

MARKED = "def rows(): return [1, pytest.param(2, marks=pytest.mark.slow)]\n"
TEST = "\n@pytest.mark.parametrize('size', {})\ndef test_it(size): pass\n"


@pytest.mark.parametrize(
    ("head", "values"),
    [
        (MARKED, "rows()"),
        ("from tests.cases import rows", "rows()"),
        ("from tests.cases import *", "rows()"),
        ("from tests import cases", "cases.rows()"),
        ("import tests.cases", "tests.cases.rows()"),
        ("from tests.relay import passed_on", "passed_on()"),
        ("from tests.cases import rows\nROWS = rows()", "ROWS"),
        ("def own():\n    from tests.cases import rows\n    return rows()", "own()"),
    ],
    ids=range(8),
)
def test_marks_are_found_wherever_the_rows_are_written(tmp_path, head, values):
    relay = "from tests.cases import rows\ndef passed_on(): return rows()"
    files = {"tests/__init__.py": "", "tests/cases.py": MARKED, "tests/relay.py": relay}
    tree = tree_of(tmp_path, files | {"tests/test_a.py": head + TEST.format(values)})
    assert tree.marks("tests/test_a.py::test_it").possible == {"slow"}


def test_rows_that_can_hold_no_mark_are_not_worked_out(tmp_path, monkeypatch):
    monkeypatch.delattr(parameters, "_read_axis")
    files = {"tests/cases.py": "def rows(): return [1, 2]", "test_a.py": "from tests.cases import rows"}
    files["test_a.py"] += TEST.format("rows()")
    tree = tree_of(tmp_path, files)
    assert (tree.marks("test_a.py::test_it").has("slow"), tree.warnings) == (False, [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [("parameterized.parameters(*given)", []), ("pytest.mark.skipif(*given, reason='')", ["gpu_count >= 2"])],
)
def test_a_decorator_that_only_hands_its_arguments_on(tmp_path, body, expected):
    text = f"from absl.testing import parameterized\ndef mine(*given): return {body}\n"
    text += "@mine(torch.cuda.device_count() < 2)\ndef test_it(): pass"
    assert needs_in(tmp_path, text) == expected
