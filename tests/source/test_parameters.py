import pytest

from tests.source.helpers import needs, tree_of

SOURCE = """
def gpus(count):
    return pytest.mark.skipif(torch.cuda.device_count() < count, reason="few")

@pytest.mark.parametrize("mode", ["fast", "half-way"])
@pytest.mark.parametrize("where, size", [("cpu", 1), pytest.param("cuda-1", -2, marks=[gpus(2)])])
def test_marks(where, size, mode):
    if mode == "half-way" and where == "cpu":
        pytest.skip("does not apply")

@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16])
def test_types(dtype):
    if dtype == torch.bfloat16 and torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("old")

@pytest.mark.parametrize("count", [1, 4], ids=["one", "four"])
def test_named(count):
    if torch.cuda.device_count() < count:
        pytest.skip("few")

@pytest.mark.parametrize("case", torch.mystery(), ids=torch.names)
def test_unknown(case):
    if case.is_big and torch.cuda.device_count() < 2:
        pytest.skip("few")

@pytest.fixture(params=[2, 8], ids=lambda count: f"x{count}")
def group(request):
    if torch.cuda.device_count() < request.param:
        pytest.skip("few")

def test_fixture(group): pass

@pytest.mark.parametrize("group", [3], indirect=True)
def test_indirect(group): pass

@pytest.mark.parametrize("group", [3])
def test_overridden(group): pass

def test_hooked(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("none")

@pytest.mark.parametrize("device", ["cuda"] if torch.cuda.is_available() else [])
def test_empty(device): pass

class TestOps(unittest.TestCase):
    def test_add(self, device, dtype):
        if device == "cuda" and dtype == torch.bfloat16 and not torch.cuda.is_bf16_supported():
            self.skipTest("old")
instantiate_device_type_tests(TestOps, globals())
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("test_marks[cpu-1-fast]", []),
        ("test_marks[cpu-1-half-way]", ["never"]),
        ("test_marks[cuda-1--2-half-way]", ["gpu_count >= 2"]),
        ("test_marks[cuda-1--2-fast]@group", ["gpu_count >= 2"]),
        ("test_marks[cud", ["gpu_count >= 2"]),
        ("test_marks[c", ["gpu_count >= 2?", "unknown?"]),
        ("test_types[dtype0]", []),
        ("test_types[dtype1]", ["compute_capability >= 8.0"]),
        ("test_named[one]", ["gpu_count >= 1"]),
        ("test_named[four]", ["gpu_count >= 4"]),
        ("test_named[renamed]", ["unknown?"]),
        ("test_unknown[x]", ["gpu_count >= 2?"]),
        ("test_fixture[x8]", ["gpu_count >= 8"]),
        ("test_indirect[3]", ["gpu_count >= 3"]),
        ("test_overridden[3]", []),
        ("test_hooked[cpu-float32]", []),
        ("test_hooked[cuda-float32]", ["gpu_count >= 1"]),
        ("test_empty[NOTSET]", ["gpu_count >= 1"]),
        ("TestOpsCUDA::test_add_cuda_bfloat16", ["compute_capability >= 8.0"]),
        ("TestOpsCUDA::test_add_cuda_float32", []),
    ],
)
def test_guards_are_matched_to_the_ids_parameters(tmp_path, name, expected):
    assert needs(tree_of(tmp_path, {"test_a.py": SOURCE}), f"test_a.py::{name}") == expected


def test_one_cases_answer_is_not_given_for_another(tmp_path):
    tree = tree_of(tmp_path, {"test_a.py": SOURCE})
    cases = ["cpu-1-fast", "cpu-1-half-way", "cuda-1--2-fast", "cpu-1-fast"]
    assert [needs(tree, f"test_a.py::test_marks[{case}]") for case in cases] == [[], ["never"], ["gpu_count >= 2"], []]


def test_the_size_of_a_module_or_class(tmp_path):
    text = """
    pytest.importorskip("absent")
    def helper(): pass
    @pytest.mark.parametrize("a", [1, 2, 3])
    @pytest.mark.parametrize("b", range(2))
    def test_six(a, b): pass
    @pytest.mark.parametrize("a", torch.mystery())
    def test_one(a): pass
    class Shared:
        def test_inherited(self): pass
    class TestTwo(Shared):
        def test_own(self): pass
    class OldStyle(unittest.TestCase):
        def test_old(self): pass
    """
    tree = tree_of(tmp_path, {"test_a.py": text})
    assert [tree.size(name) for name in ("test_a.py", "test_a.TestTwo", "test_b.py")] == [10, 2, None]
