"""Checks for meshes and models that an auto collider matches badly or slowly."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from editor.checks.colliders import COLLIDER
from editor.checks.rule import Rule
from editor.placement import put, tidy
from editor.values import write
from runtime.geometry import shapes, solids
from runtime.nodes.bodies import Body
from runtime.nodes.fitting import carried_figures, frame_within
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.shape_records import MAX_PARTS
from runtime.nodes.visuals import MeshInstance3D

if TYPE_CHECKING:
    from editor.transaction import Transaction

DENSE_TRIANGLES = 20_000
ROUND_AXES = {"sphere": [0, 1, 2], "cylinder": [0, 2], "capsule": [0, 2]}

_HOLLOW_SHARE = 0.3


class SeveralMeshes(Rule):
    code = "several-meshes"
    fix_label = "Make Compound"

    def warning(self, body: Body) -> str:
        first = body.auto_figure
        # Meshes under the first one count as its decoration.
        if first is None or all(first in other.lineage() for other in carried_figures(body)):
            return ""
        return f"An auto collider fits one mesh, '{first.name}', and the body has {len(list(carried_figures(body)))}."

    def can_fix(self, body: Body) -> bool:
        meshes = list(carried_figures(body))
        return len(meshes) <= MAX_PARTS and all(isinstance(mesh, MeshInstance3D) for mesh in meshes)

    def fix(self, transaction: Transaction, body: Body) -> None:
        write(transaction, body, COLLIDER, type(body).collider.starter("compound", body))


class UnevenScale(Rule):
    code = "uneven-scale"
    fix_label = "Even the Scale"

    def warning(self, body: Body) -> str:
        mesh = body.auto_figure
        if not isinstance(mesh, MeshInstance3D) or mesh.mesh not in ROUND_AXES:
            return ""
        scales = abs(frame_within(body, mesh)[2][ROUND_AXES[mesh.mesh]])
        if math.isclose(scales.min(), scales.max(), rel_tol=1e-3):
            return ""
        return f"'{mesh.name}' is round and scaled unevenly, so the collider takes its widest radius."

    def can_fix(self, body: Body) -> bool:
        mesh = body.auto_figure
        return mesh is not None and mesh.parent is body and not mesh.key.inner

    def fix(self, transaction: Transaction, body: Body) -> None:
        mesh = body.auto_figure
        assert isinstance(mesh, MeshInstance3D)
        axes = ROUND_AXES[mesh.mesh]
        widest = max(abs(mesh.scale[axis]) for axis in axes)
        put(transaction, mesh, "scale", tidy([widest if axis in axes else it for axis, it in enumerate(mesh.scale)]))


class ConcaveMover(Rule):
    code = "concave-model"

    def warning(self, body: Body) -> str:
        model = body.auto_figure if body.moves else None
        if not isinstance(model, ModelInstance3D) or not model.loaded or model.loaded.hollowness < _HOLLOW_SHARE:
            return ""
        return f"A moving body gets the convex hull of '{model.name}', which fills its hollows. A compound keeps them."


class DenseMesh(Rule):
    code = "dense-mesh"

    def warning(self, body: Body) -> str:
        collider = self.physics.colliders.by_node.get(body)
        shape = collider.placed.shape if collider else None
        if isinstance(shape, shapes.TriangleMesh) and len(shape.triangles) > DENSE_TRIANGLES:
            return f"The collider has {len(shape.triangles):,} triangles, which is slow. Collide with a simpler model."
        count = len(body.collider.get("vertices", ())) // 3
        if isinstance(shape, shapes.Hull) and count > len(shape.points) == solids.MAX_HULL_CORNERS:
            return f"A convex keeps {solids.MAX_HULL_CORNERS} corners, so this one of {count:,} points is simplified."
        return ""
