"""Generated plants and trees."""

import numpy as np
import pytest

from tests.support.rendering import instance_positions
from tests.support.scenes import build, node, scene


def only(kind, **props):
    return build(scene(node("It", kind, **props))).find("It")


@pytest.mark.parametrize(("kind", "props"), [("Tree3D", {"count": 9}), ("Foliage3D", {}), ("Flowers3D", {})])
def test_plants_follow_their_seed_and_keep_to_their_area(kind, props):
    first, again, other = (instance_positions(only(kind, area=[8, 4], seed=seed, **props)) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert (np.abs(first[:, ::2]) <= (4, 2)).all() and np.ptp(first[:, 0]) > 4


@pytest.mark.parametrize("kind", ["conifer", "broadleaf", "dead", "bush"])
def test_a_tree_stands_on_its_node_and_has_its_given_height(edit, kind):
    boxes = edit(scene(node("It", "Tree3D", type=kind, height=6))).stage.draw_list.world_bounds()
    assert boxes[:, 1, 1].max() == pytest.approx(6, rel=0.1) and -1.5 < boxes[:, 0, 1].min() < 0.2
