import pytest
import tilemath
from guards import needs_gpu

pytestmark = needs_gpu


def test_replay():
    assert tilemath.Graph(nodes=2).replay()


@pytest.mark.needs("cuda_driver >= 13.1")
@pytest.mark.parametrize("nodes", [1, 2, 8, 64, 512])
@pytest.mark.parametrize("kind", ["kernel", "copy", "host"])
def test_node_ids_survive_update(nodes, kind):
    graph = tilemath.Graph(nodes, kind)
    assert graph.updated().ids == graph.ids
