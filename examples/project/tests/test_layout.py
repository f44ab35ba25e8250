import pytest
import tilemath


@pytest.mark.parametrize("rank", [1, 2, 3, 4, 5, 6])
@pytest.mark.parametrize("order", ["row", "column", "tiled"])
def test_strides_round_trip(rank, order):
    layout = tilemath.Layout(rank, order)
    assert tilemath.Layout.from_strides(layout.strides) == layout


@pytest.mark.skip(reason="TODO: rewrite for the new allocator")
def test_padding_is_zeroed():
    assert not tilemath.Layout(2, "tiled").padding().any()
