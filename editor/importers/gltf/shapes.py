"""Turns OMI shapes and meshes into colliders, in the space of their body."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.gltf.poses import euler_of, has_shear, rigid_part, rounded
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.source import Budget, Limit
from diorama.runtime.assets.gltf import limits
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.primitives import declared_size, has_triangles, read_primitive
from diorama.runtime.geometry import mesh_colliders, meshes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.physics.shape_fields import MAX_PARTS, MAX_PRIMITIVE_PARTS_3D
from diorama.runtime.scene.json_text import Json

MESH_CORNERS = Limit(2_400_000, "triangle corners in its collision shapes")

_MIN_SIZE = 0.001
_MAX_UNEVENNESS = 1e-3


class Piece(NamedTuple):
    """One shape of a body. A trimesh or a hull has only its `kind` and its `surface`."""

    kind: str
    surface: Callable[[], Mesh]
    collider: Json = None


class Shapes:
    def __init__(self, file: GltfFile, plan: ImportPlan) -> None:
        self._file = file
        self._plan = plan
        self._budget = Budget(plan.source, "level")
        self._mesh = cache(self._read_mesh)

    def piece(self, shape: Json, matrix: Array, name: str) -> Piece | None:
        """Returns an OMI shape as `matrix` places it, or None if it makes no collider."""
        kind = shape.get("type")
        if kind in ("convex", "trimesh") and "mesh" in shape.get(kind, ()):
            mesh = self._mesh(shape[kind]["mesh"])
            return self.mesh_piece(kind, mesh, matrix) if len(mesh.triangles) else None
        if kind not in ("box", "sphere", "capsule", "cylinder"):
            return None
        values, scale = shape.get(kind, {}), np.linalg.norm(matrix[:3, :3], axis=0)
        radii = [values.get("radius", values.get(it, 0.5)) for it in ("radiusTop", "radiusBottom")]
        self._plan.leave_out("The taper of capsules and cylinders", name, radii[0] != radii[1])
        radius, height = max(*radii, _MIN_SIZE), max(values.get("height", 1 if kind == "capsule" else 2), 0)
        if kind == "box":
            unit, size, even_axes = meshes.box(), np.abs(values.get("size", (1, 1, 1))), [0]
            collider: Json = {"size": rounded(np.maximum(size * scale, _MIN_SIZE))}
        elif kind == "cylinder":
            unit, size, even_axes = meshes.cylinder(), np.array([radius, height, radius]), [0, 2]
            collider = _sizes(radius=radius * scale[0], height=height * scale[1])
        elif kind == "sphere":
            unit, size, even_axes = meshes.sphere(), np.full(3, radius), [0, 1, 2]
            collider = _sizes(radius=radius * scale[0])
        else:
            if "radius" in values:  # the draft that Godot writes, in which the height includes the caps
                height = max(values.get("height", 2) - 2 * radius, 0)
            unit, size, even_axes = meshes.capsule(height / radius), np.full(3, radius), [0, 1, 2]
            collider = _sizes(radius=radius * scale[0], height=height * scale[0])
        stretched = matrix * [*size, 1]
        if has_shear(matrix) or np.ptp(scale[even_axes]) > _MAX_UNEVENNESS * scale.max():
            self._plan.leave_out("The exact curve of unevenly scaled shapes, which are now hulls", name, kind != "box")
            return self.mesh_piece("convex", unit, stretched)
        pose = {"offset": rounded(matrix[:3, 3]), "rotation": euler_of(rigid_part(matrix)) if kind != "sphere" else ()}
        collider = {"shape": kind} | collider | {key: value for key, value in pose.items() if any(value)}
        return Piece(kind, lambda: _moved(unit, stretched), collider)

    def mesh_piece(self, kind: str, mesh: Mesh, matrix: Array) -> Piece:
        self._budget.spend(MESH_CORNERS, mesh.triangles.size)
        return Piece(kind, lambda: _moved(mesh, matrix))

    def colliders(self, pieces: list[Piece], can_move: bool, name: str) -> list[Json]:
        """Returns as few colliders as hold the pieces. A body that moves always gets just one."""
        shells = [it for it in pieces if it.kind == "trimesh"]
        if can_move:
            self._plan.leave_out("The hollows of trimeshes on moving bodies, which are now hulls", name, shells)
            return [self._one_collider(pieces, name)]
        solids = [it.collider or _hull([it]) for it in pieces if it.kind != "trimesh"]
        colliders = [_trimesh(shells)] if shells else []
        while solids:
            is_primitive = np.cumsum([it["shape"] != "convex" for it in solids[:MAX_PARTS]])
            count = int((is_primitive < MAX_PRIMITIVE_PARTS_3D).sum())
            colliders.append(_compound(solids[:count]))
            del solids[:count]
        return colliders

    def _one_collider(self, pieces: list[Piece], name: str) -> Json:
        primitives = [it for it in pieces if it.collider]
        is_over = len(primitives) > MAX_PRIMITIVE_PARTS_3D - (len(primitives) < len(pieces))
        self._plan.leave_out("The exact shapes of moving bodies with too many, which are now hulls", name, is_over)
        if len(pieces) > MAX_PARTS:
            self._plan.leave_out(f"The gaps between the shapes of moving bodies with over {MAX_PARTS}", name)
            return _hull(pieces)
        return _compound([it.collider if it.collider and not is_over else _hull([it]) for it in pieces])

    def _read_mesh(self, index: int) -> Mesh:
        parts = [meshes.EMPTY_MESH]
        for number, entry in enumerate(self._file.header["meshes"][index]["primitives"]):
            if has_triangles(entry):
                self._file.budget.spend(limits.Limit.TRIANGLES, declared_size(self._file, entry)[1])
                primitive = read_primitive(self._file, entry, f"meshes[{index}].primitives[{number}]")
                points = primitive.attributes["POSITION"].astype(float)
                parts.append(Mesh(points, points, primitive.indices.reshape(-1, 3)))
        return meshes.merge_meshes(parts)


def _sizes(**sizes: float) -> Json:
    return dict(zip(sizes, rounded(np.maximum(list(sizes.values()), _MIN_SIZE)), strict=True))


def _moved(mesh: Mesh, matrix: Array) -> Mesh:
    points = np.reshape(rounded(transform_points(matrix, mesh.vertices)), (-1, 3)).astype(float)
    return Mesh(points, points, mesh.triangles[:, ::-1] if np.linalg.det(matrix) < 0 else mesh.triangles)


def _compound(parts: list[Json]) -> Json:
    return parts[0] if len(parts) == 1 else {"shape": "compound", "parts": parts}


def _hull(pieces: list[Piece]) -> Json:
    points = np.vstack([it.surface().vertices for it in pieces])
    hull = mesh_colliders.convex_hull(np.unique(points, axis=0))
    return {"shape": "convex", "vertices": rounded(hull.points + hull.centre)}


def _trimesh(pieces: list[Piece]) -> Json:
    """A triangle that is there twice, once for each side, is kept once."""
    whole = meshes.merge_meshes([it.surface() for it in pieces])
    points, welded = np.unique(whole.vertices, axis=0, return_inverse=True)
    triangles = welded.ravel()[whole.triangles]
    firsts = np.sort(np.unique(np.sort(triangles), axis=0, return_index=True)[1])
    return {"shape": "trimesh", "vertices": rounded(points), "indices": triangles[firsts].ravel().tolist()}
