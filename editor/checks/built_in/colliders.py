"""Checks for colliders that are missing, invalid, or a different size from what their body draws."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.checks.check import Check
from diorama.editor.colliders.silhouette import opaque_extremes
from diorama.editor.document.property_layers import write_value
from diorama.editor.inspector.units import format_length
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry import mesh_colliders, rotations
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, StaticBody
from diorama.runtime.nodes.physics.collider_fitting import (
    GIRTHS,
    along_axes,
    attached_nodes,
    collider_source,
    combined_visual_mesh,
)
from diorama.runtime.nodes.physics.shape_fields import part_pose, points_of
from diorama.runtime.nodes.visual.meshes import MeshInstance3D
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_address import as_json

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

_TOLERANCE_METRES = 0.05
_TOLERANCE_FRACTION = 0.1


def fit_collider(transaction: Transaction, body: Body) -> None:
    """Fits the collider to what the body draws, keeping its type of shape.

    A body with no collider gets an auto collider, or in 2D a rect or a circle to match what is drawn.
    """
    visuals = [visual for node in attached_nodes(body) if (visual := node.visual())]
    if isinstance(body, StaticBody) and collider_source(body, "heightfield"):
        default_shape = "heightfield"
    elif body.dimension == 3:
        default_shape = "auto" if visuals else "box"
    else:
        is_circle = len(visuals) == 1 and visuals[0].corner_radius >= max(visuals[0].size) / 2
        default_shape = "circle" if is_circle else "rect"
    shape = body.collider.get("shape", default_shape)
    write_value(transaction, body, COLLIDER_ADDRESS, type(body).collider.initial_value(shape, body))


class NoCollider(Check):
    id = "no-collider"
    node_type = Body
    is_local = True
    order = 30
    fix_label = "Add Collider"

    def can_fix(self, body: Body) -> bool:
        return not body.collider and all(node.has_real_size for node in attached_nodes(body))

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        fit_collider(transaction, body)


class ColliderDiffers(Check):
    """Applies only to bodies with one mesh. Triggers, characters, cars and chains differ on purpose."""

    id = "collider-differs"
    node_type = Body
    is_local = True
    order = 40
    fix_label = "Fit to Mesh"

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        collider = physics.colliders.by_node.get(body)
        if (
            not collider
            or body.kind in (BodyKind.AREA, BodyKind.CHARACTER)
            or body.collider.get("shape", "auto") in ("auto", "chain")
        ):
            return ""
        drawn = [node for node in attached_nodes(body) if type(node).visual is not Body.visual]
        if len(drawn) != 1 or not drawn[0].has_real_size or _matches_mesh_exactly(collider.placed, drawn[0], body):
            return ""
        surface = combined_visual_mesh(body)
        if surface is None or any(isinstance(child, CharacterController | Vehicle3D) for child in body.children):
            return ""
        is_sprite = isinstance(drawn[0], Sprite2D)
        if is_sprite and all("vertices" in it for it in body.collider.get("parts", [body.collider])):
            return ""  # an outline may leave out a shadow or an island, or cover other frames
        gaps = _gaps(body, collider.placed, surface)
        if gaps is None:
            return ""
        if is_sprite and (opaque := opaque_extremes(body)) and _gaps(body, collider.placed, opaque) is None:
            return ""
        size = format_length(gaps.max(), body.tree.dimension)
        return f"The collider and '{drawn[0].name}' differ by {size} along {'xyz'[gaps.argmax()]}."

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        fit_collider(transaction, body)


def _gaps(body: Body, placed: PlacedShape, surface: Mesh) -> Array | None:
    """Returns how much a collider and a surface differ along each of the shape's axes, or None if it is fitted."""
    axes = rotations.to_matrix(np.array(part_pose(body.collider)[1]))
    wanted, bounds = along_axes(surface, axes).bounds, _bounds_along(placed, axes)
    tolerance = np.maximum(_TOLERANCE_METRES * body.scene_units_per_metre, _TOLERANCE_FRACTION * np.ptp(wanted, axis=0))
    fitted = (_bounds_along(it, axes) for it in _fitted_shapes(body, surface))
    if any((np.abs(it - bounds) <= tolerance).all() for it in itertools.chain([wanted], fitted)):
        return None
    return np.abs(wanted - bounds).max(axis=0)


def _bounds_along(placed: PlacedShape, axes: Array) -> Array:
    points = placed.wireframe().segments.reshape(-1, 3) @ axes
    return np.array([points.min(axis=0), points.max(axis=0)])


def _fitted_shapes(body: Body, surface: Mesh) -> Iterator[PlacedShape]:
    """Yields what Fit to Mesh or Best Fit could give. A round shape can't match a mesh on every axis."""
    field, name = type(body).collider, body.collider["shape"]
    colliders = [field.initial_value(name, body)]
    if "radius" in body.collider:
        colliders += [field.fitted_to(name, surface, body, body.collider.get("rotation"), it) for it in GIRTHS]
    for collider in colliders:
        if placed := field.placed_shape(field.read(as_json(collider), (), Diagnostics()), body):
            yield placed


def _matches_mesh_exactly(placed: PlacedShape, mesh: object, body: Body) -> bool:
    """Returns whether the collider is the untransformed mesh's own shape. This common case needs no measuring."""
    if not isinstance(mesh, MeshInstance3D) or mesh.parent is not body or not TRANSFORM_PROPS.isdisjoint(mesh.values):
        return False
    return placed.frame[:3] == ORIGIN and placed.shape == mesh.build_collision_shape((1, 1, 1), convex=False)


class MovingTrimesh(Check):
    id = "moving-trimesh"
    node_type = Body
    is_local = True
    order = 50
    fix_label = "Use Convex Hull"

    def can_fix(self, body: Body) -> bool:
        return "error" not in body.collider

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        hull = mesh_colliders.convex_hull(points_of(body.collider, 3))
        offset = {"offset": round_for_file(body.collider["offset"])} if any(body.collider["offset"]) else {}
        vertices = round_for_file((hull.points + hull.centre).ravel())
        write_value(transaction, body, COLLIDER_ADDRESS, {"shape": "convex", "vertices": vertices, **offset})
