import pytest
import tilemath
from guards import needs_gpu, needs_hopper

pytestmark = needs_gpu


@pytest.mark.parametrize("size", [64, 256, 1024, 4096])
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "int8"])
def test_matches_reference(size, dtype):
    assert tilemath.error("matmul", size, dtype) < 1e-2


@needs_hopper
@pytest.mark.parametrize("size", [64, 256, 1024, 4096])
@pytest.mark.parametrize("stages", [2, 3, 4])
def test_pipelined_loads(size, stages):
    assert tilemath.error("matmul", size, stages=stages) < 1e-2


@pytest.mark.needs("compute_capability >= 10.0")
@pytest.mark.parametrize("block", [16, 32, 64])
def test_block_scaled(block):
    assert tilemath.error("matmul", 1024, "fp4", block=block) < 0.2


@pytest.mark.parametrize("size", [256, 1024])
def test_sparse_weights(size):
    if not tilemath.has_sparse_cores():
        pytest.skip("needs Ampere or newer")
    assert tilemath.error("sparse_matmul", size) < 1e-2
