"""The `collider` prop: what it may hold, and the shape that it stands for."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack

import numpy as np

from runtime.geometry import rotations, shapes
from runtime.geometry.rotations import Array
from runtime.geometry.shapes import PlacedShape, Shape
from runtime.nodes.node import Node
from runtime.nodes.spatial import Node3D, Spatial
from runtime.nodes.visuals import MeshInstance3D
from runtime.scene.addresses import Address, as_json
from runtime.scene.containers import Numbers, Record, Values, Variant
from runtime.scene.fields import Field, Fields, Flag, Number, Options, Vector
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.problems import did_you_mean

MAX_TRIANGLES = 170_000  # pybullet takes at most 524,288 indices and 131,072 vertices
MAX_VERTICES = 131_072

_KEYS = {
    3: ("shape", "size", "radius", "height", "offset", "vertices", "indices"),
    2: ("shape", "size", "radius", "height", "offset", "oneWay"),
}
_BODY_PROPS = ("friction", "restitution", "mass")
_COUNTERPARTS = {"box": "rect", "rect": "box", "sphere": "circle", "circle": "sphere"}


class ShapeRecord(Record):
    """One shape's keys. `build` is None where the shape comes from another node."""

    def __init__(
        self, help: str, fields: Fields, build: Callable[[Values], Shape | None] | None, **options: Unpack[Options]
    ) -> None:
        super().__init__(help, fields, **options)
        self.build = build
        self._allowed = _KEYS[len(fields["offset"].default)]

    def report_unknown(self, name: str, at: Address, notes: Notes) -> None:
        if name in self._allowed:
            notes.warn("unused-collider-key", f"This collider's shape does not use '{name}'.", (*at, name))
        else:
            hint = " It is a prop of the body." if name in _BODY_PROPS else did_you_mean(name, self._allowed)
            notes.error("unknown-collider-key", f"Collider has no key '{name}'.{hint}", (*at, name))

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"propertyNames": {"enum": list(self._allowed)}}


class TrimeshRecord(ShapeRecord):
    def convert(self, value: Json, at: Address, notes: Notes) -> Values:
        faults_before = len(notes.faults)
        values = super().convert(value, at, notes)
        fault = _trimesh_fault(values["vertices"], values["indices"])
        if fault and len(notes.faults) == faults_before:
            notes.error("bad-trimesh", fault, at)
        return values | {"vertices": (), "indices": ()} if fault else values


def _trimesh_fault(vertices: tuple[float, ...], indices: tuple[float, ...]) -> str:
    for name, numbers, unit in (("vertices", vertices, "vertex"), ("indices", indices, "triangle")):
        if not numbers or len(numbers) % 3:
            return f"A trimesh's '{name}' must hold three numbers for each {unit}, and it has {len(numbers)}."
    count = len(vertices) // 3
    if count > MAX_VERTICES or len(indices) > 3 * MAX_TRIANGLES:
        return f"A trimesh may have {MAX_VERTICES:,} vertices and {MAX_TRIANGLES:,} triangles. Split it up."
    stray = next((index for index in indices if index != int(index) or not 0 <= index < count), None)
    return "" if stray is None else f"A trimesh's 'indices' holds {stray}, and its vertices count 0 to {count - 1}."


class Collider(Variant):
    def __init__(self, cases: dict[str, ShapeRecord]) -> None:
        super().__init__("The shape that it collides with.", "shape", cases)
        self.shapes = cases

    def hint(self, name: str) -> str:
        return super().hint(_COUNTERPARTS.get(name, name))

    def allows(self, name: str, holder: Any) -> bool:
        """Hollow shapes have no inside to push out of, so a moving one would fall through the world."""
        return not (holder.moves and name in ("trimesh", "heightfield"))

    def starter(self, name: str, holder: Any) -> Json:
        """As large as what the body draws, or else as the shape that it has."""
        collider = super().starter(name, holder)
        if fit := _surface_of(holder) if len(collider) > 1 else None:
            points, triangles = fit
            sides = np.maximum(np.ptp(points, axis=0), 1e-3)[: holder.dimension]
            radius = (sides.max() if "height" not in collider else np.delete(sides, 1).max()) / 2
            centre = (points.min(axis=0) + points.max(axis=0))[: holder.dimension] / 2
            fitted = {"size": sides.tolist(), "radius": radius, "height": max(sides[1] - 2 * radius, 0.0)}
            if len(triangles):
                fitted |= {
                    "vertices": (points - rotations.in_3d(centre)).ravel().tolist(),
                    "indices": triangles.tolist(),
                }
            collider |= {key: fitted[key] for key in collider if key in fitted}
            collider |= {"offset": centre.tolist()} if np.abs(centre).max() > 1e-4 else {}
        return as_json(collider | ({"oneWay": True} if holder.collider.get("oneWay") else {}), 4)

    def placed_shape(self, collider: Values, body: Node) -> PlacedShape | None:
        if not collider or self.shapes[collider["shape"]].kept:
            return None
        if build := self.shapes[collider["shape"]].build:
            shape = build(collider)
            return PlacedShape.at(shape, collider["offset"]) if shape else None
        mesh = next(carried_meshes(body), None)
        return _fitted(mesh, body, collider["offset"]) if mesh else None


def _surface_of(body: Any) -> tuple[Array, Array] | None:
    """Points in the body's own space, and flat triangle indices if they are those of a mesh."""
    for child in body.children:
        if isinstance(child, Spatial) and (visual := child.visual()):
            pose, scale = child.tree.poses.local(child.slot), np.array(rotations.in_3d(child.scale, 1))
            matrix = rotations.transform(pose[:3], pose[3:], scale * visual.size)
            return rotations.transform_points(matrix, visual.mesh.vertices), visual.mesh.triangles.ravel()
    if placed := body.shape():
        outline, size = placed.shape.outline()
        matrix = rotations.transform(np.array(placed.frame[:3]), np.array(placed.frame[3:]), np.array(size))
        return rotations.transform_points(matrix, outline.segments.reshape(-1, 3)), np.zeros(0)
    return None


def carried_meshes(body: Node) -> Iterator[MeshInstance3D]:
    """The meshes under a body, leaving out those of other bodies."""
    for child in body.children:
        if isinstance(child, MeshInstance3D):
            yield child
        if "collider" not in child.fields:
            yield from carried_meshes(child)


def _fitted(mesh: MeshInstance3D, body: Node, offset: tuple[float, ...]) -> PlacedShape:
    position, rotation, scale = np.zeros(3), np.array(rotations.IDENTITY), np.ones(3)
    for node in mesh.lineage():
        if node is body:
            break
        if isinstance(node, Node3D):
            turn = np.array(rotations.from_euler(node.rotation))
            position = node.position + rotations.rotate(turn, position * node.scale)
            scale = scale * np.linalg.norm(rotations.to_matrix(rotation).T * node.scale, axis=1)
            rotation = rotations.multiply(turn, rotation)
    return PlacedShape.at(mesh.solid(tuple(scale.tolist())), tuple((position + offset).tolist()), tuple(rotation))


def _dimensions(dimension: int, side: float, unit: str, step: float) -> dict[str, Field[Json]]:
    return {
        "size": Vector((side,) * dimension, "Its full sides.", unit=unit, step=step, positive=True, required=True),
        "radius": Number(side / 2, "Its radius.", unit=unit, step=step / 2, positive=True, required=True),
        "height": Number(side, "Its length between the round caps.", unit=unit, step=step, minimum=0, required=True),
        "offset": Vector((0.0,) * dimension, "Moves the shape inside the body.", unit=unit, step=step),
    }


_FIELDS_3D = _dimensions(3, 1.0, "m", 0.01) | {
    "vertices": Numbers((-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1), "x, y and z of each vertex.", required=True),
    "indices": Numbers((0, 1, 2, 0, 2, 3), "Three vertex numbers for each triangle.", required=True),
}
_FIELDS_2D = _dimensions(2, 64.0, "px", 1) | {
    "oneWay": Flag(False, "Characters jump up through it and land on it."),
}


def _in_3d(*names: str) -> Fields:
    return {name: _FIELDS_3D[name] for name in (*names, "offset")}


def _in_2d(*names: str) -> Fields:
    return {name: _FIELDS_2D[name] for name in (*names, "offset", "oneWay")}


def _triangle_mesh(collider: Values) -> Shape | None:
    return shapes.TriangleMesh(collider["vertices"], collider["indices"]) if collider["indices"] else None


def collider_3d() -> Collider:
    return Collider(
        {
            "auto": ShapeRecord("The shape of the mesh under the body.", _in_3d(), None),
            "box": ShapeRecord("A box.", _in_3d("size"), lambda it: shapes.Box(it["size"])),
            "sphere": ShapeRecord("A ball.", _in_3d("radius"), lambda it: shapes.Sphere(it["radius"])),
            "capsule": ShapeRecord(
                "An upright pill.", _in_3d("radius", "height"), lambda it: shapes.Capsule(it["radius"], it["height"])
            ),
            "trimesh": TrimeshRecord("A shell of triangles.", _in_3d("vertices", "indices"), _triangle_mesh),
            "heightfield": ShapeRecord("The ground of a Terrain3D child.", _in_3d(), None, kept=True),
        }
    )


def collider_2d() -> Collider:
    return Collider(
        {
            "rect": ShapeRecord("A rectangle.", _in_2d("size"), lambda it: shapes.Rect(it["size"])),
            "circle": ShapeRecord("A disc.", _in_2d("radius"), lambda it: shapes.Circle(it["radius"])),
            "capsule": ShapeRecord(
                "An upright pill.", _in_2d("radius", "height"), lambda it: shapes.Stadium(it["radius"], it["height"])
            ),
        }
    )
