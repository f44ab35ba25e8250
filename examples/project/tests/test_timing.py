import pytest
import tilemath
from guards import needs_gpu

pytestmark = needs_gpu


@pytest.mark.needs("root and clock_lock")
@pytest.mark.parametrize("kernel", ["matmul", "softmax", "scan"])
def test_speed_at_fixed_clocks(kernel):
    assert tilemath.seconds(kernel, fixed_clocks=True) < tilemath.baseline(kernel)


def test_cached_tuning():
    if tilemath.tuning_table() is None:
        pytest.skip("precondition not met")
    assert tilemath.tuning_table().hits
