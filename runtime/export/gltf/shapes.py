"""Writes collision shapes with OMI_physics_shape. A 2D shape becomes a solid with that cross-section at z = 0."""

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.primitives import add_geometry
from diorama.runtime.export.gltf.transforms import PIXELS_PER_METRE, points_in_metres
from diorama.runtime.geometry import meshes, polygons
from diorama.runtime.geometry.heightfield import HeightMap
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level
from diorama.runtime.scene.json_text import Json

_DEPTH_2D = 1.0


def add_shapes(document: GltfDocument, level: Level, shape: Json) -> list[int]:
    """Adds the one or more glTF shapes that make a level's shape."""
    entries = _shapes(document, level, shape)
    return [document.add_once("shapes", {"type": kind, kind: keys}, "OMI_physics_shape") for kind, keys in entries]


def _shapes(document: GltfDocument, level: Level, shape: Json) -> list[tuple[str, Json]]:
    def mesh(vertices: Array, triangles: Array) -> Json:
        entry = {"name": "Collision", "primitives": [add_geometry(document, vertices, triangles)]}
        return {"mesh": document.add_once("meshes", entry)}

    unit = 1 if level["dimension"] == 3 else PIXELS_PER_METRE
    radius, height = shape.get("radius", 0) / unit, shape.get("height", 0) / unit
    match shape["type"]:
        case "box":
            return [("box", {"size": shape["size"]})]
        case "rect":
            return [("box", {"size": [*(side / unit for side in shape["size"]), _DEPTH_2D]})]
        case "sphere" | "circle":
            return [("sphere", {"radius": radius})]
        case "capsule":
            # Godot 4.6 reads the draft in which a capsule has one radius, and its height includes the caps.
            return [("capsule", {"radius": radius, "height": round(height + 2 * radius, 8)})]
        case "cylinder":
            return [("cylinder", {"radius": radius, "radiusTop": radius, "radiusBottom": radius, "height": height})]
        case "polygon":
            return [("convex", mesh(*_prism(np.array(piece)))) for piece in shape["pieces"]]
        case "chain":
            vertices, triangles = _wall(np.array(shape["vertices"]))
            return [("trimesh", mesh(vertices, side)) for side in (triangles, triangles[:, ::-1])]
        case "convex":
            return [("convex", mesh(*_mesh_of(level, shape)))]
        case "heightfield":  # it is solid only from above, so that nothing is held under the ground
            return [("trimesh", mesh(*_heightfield_mesh(shape)))]
    vertices, triangles = _mesh_of(level, shape)
    return [("trimesh", mesh(vertices, side)) for side in _sides(vertices, triangles)]


def _mesh_of(level: Level, shape: Json) -> tuple[Array, Array]:
    mesh = level["meshes"][shape["mesh"]]
    return np.array(mesh["vertices"]), np.array(mesh["triangles"])


def _heightfield_mesh(shape: Json) -> tuple[Array, Array]:
    ground = HeightMap(np.array(shape["heights"]), tuple(shape["size"]))
    points, triangles = ground.points(), meshes.grid_triangles(*ground.heights.shape)
    if shape["mirrored"]:  # its cells are split along the other diagonal
        points, triangles = points[:, ::-1], triangles[:, ::-1]
    return points.reshape(-1, 3), triangles


def _sides(vertices: Array, triangles: Array) -> list[Array]:
    """Returns the triangles of each side from which a mesh can be hit.

    Diorama's triangles collide from both sides, and Godot's only from the front. So an open mesh is written twice.
    """
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    is_closed = np.array_equal(np.sort(starts * len(vertices) + ends), np.sort(ends * len(vertices) + starts))
    faces_outward = is_closed and np.linalg.det(vertices[triangles]).sum() > 0
    return [triangles] if faces_outward else [triangles, triangles[:, ::-1]]


def _wall(line: Array) -> tuple[Array, Array]:
    points, offset = points_in_metres(line), np.array([0, 0, _DEPTH_2D / 2])
    return np.vstack([points + offset, points - offset]), meshes.grid_triangles(2, len(points))


def _prism(outline: Array) -> tuple[Array, Array]:
    corners = points_in_metres(outline if polygons.signed_area(outline) < 0 else outline[::-1])
    count = len(corners)
    front, following = np.arange(count), np.roll(np.arange(count), -1)
    cap = np.column_stack([np.zeros(count - 2, int), front[1:-1], front[2:]])
    walls = np.column_stack([front, front + count, following, following, front + count, following + count])
    offset = np.array([0, 0, _DEPTH_2D / 2])
    return np.vstack([corners + offset, corners - offset]), np.vstack([cap, cap[:, ::-1] + count, walls.reshape(-1, 3)])
