"""The field of a body's `collider` prop, which builds the collision shape that the prop describes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from diorama.runtime.geometry import polygons, rotations
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.physics import collider_fitting, tile_areas
from diorama.runtime.nodes.physics.shape_fields import (
    MAX_PRIMITIVE_PARTS_3D,
    ShapeRecord,
    is_turned,
    part_pose,
    points_of,
)
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import Values, Variant
from diorama.runtime.scene.json_address import Address, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import FrozenDict

if TYPE_CHECKING:
    from diorama.runtime.nodes.physics.bodies import Body

SWITCH_OFF_HINT = "To switch a body off, set 'enabled' to false."

_SHAPE_SUGGESTIONS = {"box": "rect", "rect": "box", "sphere": "circle", "circle": "sphere", "ball": "sphere"}


class ColliderValues(FrozenDict):
    """A collider that keeps its shape, once that is built. Clones and Play share the values, and so the shape."""

    __slots__ = ("placed",)

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.placed: PlacedShape | None = None


class ColliderField(Variant):
    def __init__(self, cases: dict[str, ShapeRecord]) -> None:
        super().__init__("The shape that it collides with.", "shape", cases, affects=Affects.SHAPE | Affects.BODY)
        self.shapes = cases

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        return ColliderValues(super().convert(value, at, diagnostics))

    def coerce(self, value: Any, at: Address) -> Values:
        try:
            return super().coerce(value, at)
        except ValueError as error:
            raise ValueError(f"{error} {SWITCH_OFF_HINT}") from None

    def hint(self, name: str) -> str:
        return super().hint(_SHAPE_SUGGESTIONS.get(name, name))

    def allows(self, name: str, holder: Body) -> bool:
        """Returns whether a body may use this shape.

        A trimesh, heightfield or chain has no inside to push out of, so a moving one would fall through the world.
        """
        if name == tile_areas.TILES_SHAPE:
            return holder.kind.value == "area" and tile_areas.tile_map_of(holder) is not None
        return not (holder.is_movable_body and name in ("trimesh", "heightfield", "chain"))

    def initial_value(self, name: str, holder: Body) -> Json:
        """Returns a new collider of this shape, fitted to the body's visuals, or else to its current shape.

        A turned collider stays turned, and an outline keeps its points from a polygon to a chain and back.
        """
        old = holder.get("collider")
        if name == tile_areas.TILES_SHAPE and (tile_map := tile_areas.tile_map_of(holder)):
            return {"shape": name, "tag": old.get("tag") or next(iter(tile_map.tile_tags or ()), "")}
        if outline := _same_outline(old, name):
            return as_json(outline | ({"oneWay": True} if old["oneWay"] else {}), 4)
        placed = holder.shape()
        surface = collider_fitting.combined_visual_mesh(holder) or (_surface_of(placed) if placed else None)
        collider = super().initial_value(name, holder)
        if name == "compound":
            collider["parts"] = self._fitted_parts(holder, surface)
        elif surface and len(collider) > 1:
            stays_turned = is_turned(old) and "rotation" in self.shapes[name].fields
            collider = self.fitted_to(name, surface, holder, old["rotation"] if stays_turned else None)
        return as_json(collider | ({"oneWay": True} if holder.collider.get("oneWay") else {}), 4)

    def switch_case(self, old: Values, name: str, holder: Body) -> Json:
        return self.initial_value(name, holder)

    def placed_shape(self, collider: Values, body: Body) -> PlacedShape | None:
        if isinstance(collider, ColliderValues) and collider.placed:
            return collider.placed
        if not collider or "error" in collider:
            return None
        if collider["shape"] == tile_areas.TILES_SHAPE:
            return tile_areas.tagged_tiles_shape(body)
        if build := self.shapes[collider["shape"]].build:
            rotation = part_pose(collider)[1] if is_turned(collider) else None
            placed = PlacedShape.at(build(collider), collider["offset"], rotation)
            if isinstance(collider, ColliderValues):
                collider.placed = placed
            return placed
        return collider_fitting.auto_shape(body, collider["offset"], body.is_movable_body, collider["shape"])

    def fitted_to(
        self, name: str, surface: Mesh, body: Body, rotation: rotations.Vec | float | None = None, girth: float = 1.0
    ) -> Values:
        collider = super().initial_value(name, body)
        dimension = body.tree.dimension
        if rotation is None:
            fitted = collider_fitting.fitted_shape_values(name, surface, dimension, girth)
        else:
            axes = rotations.to_matrix(np.array(rotations.from_euler(body.rotation_prop_to_euler(rotation))))
            fitted = collider_fitting.fitted_shape_values(
                name, collider_fitting.along_axes(surface, axes), dimension, girth
            )
            fitted["offset"] = (axes[:dimension, :dimension] @ fitted["offset"]).tolist()
            collider["rotation"] = rotation
        offset = {"offset": fitted["offset"]} if np.abs(fitted["offset"]).max() > 1e-4 else {}
        return collider | {key: fitted[key] for key in collider if key in fitted} | offset

    def _fitted_parts(self, body: Body, combined_mesh: Mesh | None) -> list[Values]:
        """Returns one compound part for each visual under the body, with that visual's position and rotation."""
        default_shape = "box" if "box" in self.shapes else "rect"
        parts: list[Values] = []
        for node in collider_fitting.attached_nodes(body):
            if node.has_real_size and (visual := node.visual()) and len(parts) < MAX_PRIMITIVE_PARTS_3D:
                position, rotation, scale = collider_fitting.relative_transform(body, node)
                name = node.values.get("mesh") if node.values.get("mesh") in self.shapes else default_shape
                part = self.fitted_to(str(name), visual.mesh.transformed(np.diag([*scale * visual.size, 1])), body)
                centre = position + rotations.rotate(rotation, np.array(rotations.in_3d(part.get("offset", (0, 0)))))
                part_rotation = body.rotation_prop_from_matrix(rotations.to_matrix(rotation))
                pose = {"offset": centre[: body.tree.dimension].tolist(), "rotation": part_rotation}
                parts.append(part | {key: value for key, value in pose.items() if np.abs(value).max() > 1e-4})
        return parts or [
            self.fitted_to(default_shape, combined_mesh, body)
            if combined_mesh
            else super().initial_value(default_shape, body)
        ]


def _surface_of(placed: PlacedShape) -> Mesh:
    """Returns a mesh that spans a shape. A chain has only its points."""
    wireframe = placed.wireframe()
    points = wireframe.segments.reshape(-1, 3)
    return wireframe.fill if len(wireframe.fill.triangles) else Mesh(points, points, wireframe.fill.triangles)


def _same_outline(old: Values, name: str) -> Values | None:
    """Returns a polygon as a chain that ends where it starts, or a chain as a polygon if it can be closed."""
    if {old.get("shape"), name} != {"polygon", "chain"} or "error" in old:
        return None
    points = points_of(old, 2) + old["offset"]
    if name == "chain":
        points = np.vstack([points, points[:1]])
    elif (points[0] == points[-1]).all():
        points = points[:-1]
    is_valid = name == "chain" or polygons.is_simple(points)
    return {"shape": name, "vertices": points.ravel().tolist()} if is_valid else None
