import pytest
import tilemath
from guards import needs_two_gpus

pytestmark = needs_two_gpus


@pytest.mark.parametrize("operation", ["sum", "max", "gather", "scatter", "broadcast"])
@pytest.mark.parametrize("size", [1, 4096])
def test_collective(operation, size):
    assert tilemath.error(operation, size, ranks=2) == 0


@pytest.mark.needs("nvlink")
@pytest.mark.parametrize("size", [1, 4096, 1048576])
def test_direct_copy(size):
    assert tilemath.error("direct_copy", size, ranks=2) == 0


@pytest.mark.needs("gpu_count >= 8 and multicast")
def test_switch_reduction():
    assert tilemath.error("sum", 4096, ranks=8, in_switch=True) == 0
