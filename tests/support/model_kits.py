"""A small kit of models for the tests of grid maps and scatters."""

import trimesh

from tests.support import models
from tests.support.scenes import box, mesh, node, scene, write

KIT = ["kit/block.glb", "kit/corner.glb", "kit/post.glb"]


def cuboid(low, high):
    return trimesh.creation.box(bounds=[low, high])


def write_kit(folder):
    """Writes a 2 × 1 × 2 m block, the same with a pillar on its +x +z corner, a thin post, and a crate's prefab."""
    block = cuboid((-1, 0, -1), (1, 1, 1))
    models.save(folder / KIT[0], block)
    models.save(folder / KIT[1], trimesh.Scene([block, cuboid((0.5, 1, 0.5), (1, 3, 1))]))
    models.save(folder / KIT[2], cuboid((-0.1, 0, -0.1), (0.1, 1.5, 0.1)))
    crate = scene()
    crate["root"] = node("Crate", "RigidBody3D", mesh(size=[0.4] * 3), collider=box(0.4, 0.4, 0.4), groups=["crate"])
    write(folder / "crate.scene.json", crate)


def kit_scene(folder, *children):
    write_kit(folder)
    return write(folder / "level.scene.json", scene(*children))


def grid_map(name="Thing", **props):
    return node(name, "GridMap3D", **{"models": KIT, "cellSize": [2, 1, 2]} | props)
