"""Floors made of meshes and of flush pieces."""

import numpy as np
import trimesh

from diorama.runtime.geometry import meshes, rotations
from tests.support import models
from tests.support.scenes import box, node, scene, write


def grid(cells, side, height=lambda x, z: 0 * x):
    """Returns the points and triangles of a square of `cells` by `cells`, centred on the origin."""
    x, z = np.meshgrid(*[np.linspace(-side / 2, side / 2, cells + 1)] * 2)
    return np.stack([x, height(x, z), z], axis=-1).reshape(-1, 3), meshes.grid_triangles(cells + 1, cells + 1)


def hills(x, z):
    return np.sin(x / 3) * np.cos(z / 4)


def mesh_collider(points, triangles):
    return {"shape": "trimesh", "vertices": np.ravel(points).tolist(), "indices": np.ravel(triangles).tolist()}


def model_body(name, model, **props):
    return node(
        name, "StaticBody3D", node("Model", "ModelInstance3D", model=model), collider={"shape": "auto"}, **props
    )


def write_hilly_level(folder, cells):
    """Writes a scene with a crate above a model of hills that has 2 × `cells`² triangles, and returns its path."""
    models.save(folder / "hills.glb", trimesh.Trimesh(*grid(cells, 100, hills), process=False))
    crate = node("Crate", "RigidBody3D", position=[4.7, 2, 0], collider=box(1, 1, 1))
    return write(folder / "hills.scene.json", scene(model_body("Hills", "hills.glb"), crate))


def piece(name, kind, centre, size, turn=(0, 0, 0), **props):
    """Returns a static box of a kind of collider. `centre` is given before the whole floor is turned."""
    solid = trimesh.creation.box(size)
    collider = {
        "box": box(*size),
        "hull": {"shape": "convex", "vertices": solid.vertices.ravel().tolist()},
        "closed mesh": mesh_collider(solid.vertices, solid.faces),
        "open mesh": mesh_collider(solid.vertices, solid.faces[solid.face_normals[:, 1] > 0.5]),
    }[kind]
    return node(name, "StaticBody3D", position=turned(centre, turn), rotation=list(turn), collider=collider, **props)


def turned(vector, turn):
    return rotations.rotate(np.array(rotations.from_euler(turn)), np.array(vector, float)).tolist()
