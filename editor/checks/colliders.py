"""Checks for colliders that are missing, invalid, or a different size from what their body draws."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from editor.checks.rule import Rule
from editor.lengths import say_length
from editor.placement import tidy
from editor.values import write
from runtime.geometry import solids
from runtime.geometry.rotations import Array
from runtime.geometry.shapes import ORIGIN, PlacedShape
from runtime.nodes.bodies import Body, Kind, StaticBody
from runtime.nodes.controller import CharacterController
from runtime.nodes.fitting import carried, drawn_surface, followed_figure
from runtime.nodes.shape_records import points_of
from runtime.nodes.spatial import TRANSFORM_PROPS
from runtime.nodes.visuals import MeshInstance3D
from runtime.scene.notes import Notes

if TYPE_CHECKING:
    from editor.transaction import Transaction

COLLIDER = ("props", "collider")

_TOLERATED_METRES = 0.05
_TOLERATED_SHARE = 0.1


def fit_collider(transaction: Transaction, body: Body) -> None:
    """Fits the collider to what the body draws, keeping its type of shape.

    A body with no collider gets an auto collider, or in 2D a rect or a circle to match what is drawn.
    """
    visuals = [visual for node in carried(body) if (visual := node.visual())]
    if isinstance(body, StaticBody) and followed_figure(body, "heightfield"):
        default_shape = "heightfield"
    elif body.dimension == 3:
        default_shape = "auto" if visuals else "box"
    else:
        is_circle = len(visuals) == 1 and visuals[0].corner_radius >= max(visuals[0].size) / 2
        default_shape = "circle" if is_circle else "rect"
    shape = body.collider.get("shape", default_shape)
    write(transaction, body, COLLIDER, type(body).collider.starter(shape, body))


class NoCollider(Rule):
    code = "no-collider"
    fix_label = "Add Collider"

    def can_fix(self, body: Body) -> bool:
        return not body.collider and all(node.has_real_size for node in carried(body))

    def fix(self, transaction: Transaction, body: Body) -> None:
        fit_collider(transaction, body)


class ColliderDiffers(Rule):
    """Applies only to bodies with one mesh. Triggers, characters and multi-mesh bodies differ on purpose."""

    code = "collider-differs"
    fix_label = "Fit to Mesh"

    def warning(self, body: Body) -> str:
        collider = self.physics.colliders.by_node.get(body)
        if not collider or body.kind in (Kind.AREA, Kind.CHARACTER) or body.collider.get("shape", "auto") == "auto":
            return ""
        drawn = [node for node in carried(body) if type(node).visual is not Body.visual]
        if len(drawn) != 1 or not drawn[0].has_real_size or _is_plainly_alike(collider.placed, drawn[0], body):
            return ""
        surface = drawn_surface(body)
        if surface is None or any(isinstance(child, CharacterController) for child in body.children):
            return ""
        tolerance = np.maximum(_TOLERATED_METRES * body.metre, _TOLERATED_SHARE * np.ptp(surface.bounds, axis=0))
        gaps = np.abs(surface.bounds - collider.placed.bounds).max(axis=0)
        if (gaps <= tolerance).all() or (np.abs(_best_fit(body) - collider.placed.bounds) <= tolerance).all():
            return ""
        size = say_length(gaps.max(), body.tree.dimension)
        return f"The collider and '{drawn[0].name}' differ by {size} along {'xyz'[gaps.argmax()]}."

    def fix(self, transaction: Transaction, body: Body) -> None:
        fit_collider(transaction, body)


def _best_fit(body: Body) -> Array:
    """Returns the bounds that Fit to Mesh would give. A round shape can't match a mesh on every axis."""
    field = type(body).collider
    fitted = field.read(field.starter(body.collider["shape"], body), (), Notes())
    placed = field.placed_shape(fitted, body)
    return placed.bounds if placed else np.full((2, 3), np.inf)


def _is_plainly_alike(placed: PlacedShape, mesh: object, body: Body) -> bool:
    """Returns whether the collider is the untransformed mesh's own shape. This common case needs no measuring."""
    if not isinstance(mesh, MeshInstance3D) or mesh.parent is not body or not TRANSFORM_PROPS.isdisjoint(mesh.values):
        return False
    return placed.frame[:3] == ORIGIN and placed.shape == mesh.solid((1, 1, 1), convex=False)


class MovingTrimesh(Rule):
    code = "moving-trimesh"
    fix_label = "Use Its Hull"

    def can_fix(self, body: Body) -> bool:
        return "fault" not in body.collider

    def fix(self, transaction: Transaction, body: Body) -> None:
        hull = solids.hull_around(points_of(body.collider, 3))
        offset = {"offset": tidy(body.collider["offset"])} if any(body.collider["offset"]) else {}
        vertices = tidy((hull.points + hull.centre).ravel())
        write(transaction, body, COLLIDER, {"shape": "convex", "vertices": vertices, **offset})
