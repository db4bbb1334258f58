"""No ray passes through terrain, however long it is and whichever way it runs."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.physics.world import PhysicsWorld
from tests.support.scenes import build, node, scene


@pytest.mark.parametrize(("resolution", "scale"), [(17, [1, 1, 1]), (129, [1, 1, 1]), (129, [-1, 2, 1.5])])
def test_a_ray_from_one_side_to_the_other_stops_on_the_surface(resolution, scale):
    land = node("Land", "Terrain3D", resolution=resolution, scale=scale, rotation=[0, 20, 0], position=[3, 1, 0])
    tree = build(scene(node("Body", "StaticBody3D", land, collider={"shape": "heightfield"})))
    height_at, random = tree.find("Body/Land").terrain_heights_at, np.random.default_rng(0)
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        for side in [1, -1] * 150:
            ends = random.uniform(-35, 35, (2, 3))
            ends[:, 1] = height_at(ends) + np.array([random.uniform(0.1, 5), -0.05]) * side
            hit = physics.cast_ray(ends[0], ends[1] - ends[0], 100)
            assert hit.point[1] == pytest.approx(height_at(hit.point[None])[0], abs=0.002)
            on_the_way = np.linspace(ends[0], hit.point, 50)[:-1]
            assert ((on_the_way[:, 1] - height_at(on_the_way)) * side > -0.002).all()
            along_surface = np.array([1e-4, height_at(hit.point[None] + (1e-4, 0, 0))[0], 0])
            along_surface[1] -= height_at(hit.point[None])[0]
            assert hit.normal[1] * side > 0 and abs(hit.normal @ along_surface) < 2e-5
