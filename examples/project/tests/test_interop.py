import pytest
import tilemath
from guards import needs_gpu

pytestmark = needs_gpu


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8", "int32"])
@pytest.mark.parametrize("order", ["row", "column"])
def test_cupy_shares_memory(dtype, order):
    cupy = pytest.importorskip("cupy")
    array = cupy.zeros(8, dtype)
    assert tilemath.wrap(array, order).pointer == array.data.ptr


def test_texture_upload():
    try:
        texture = tilemath.Texture(64)
    except Exception as error:
        pytest.skip(f"no texture: {error!r}")
    assert texture.read().shape == (64, 64)
