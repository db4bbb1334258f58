"""Checks for meshes and models that an auto collider matches badly or slowly."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from diorama.editor.checks.check import Check
from diorama.editor.document.property_layers import write_value
from diorama.editor.transform.colliders import COLLIDER_ADDRESS, ROUND_AXES
from diorama.editor.transform.world_pose import round_for_file, set_transform_prop
from diorama.runtime.geometry import mesh_colliders, shapes
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.collider_fitting import attached_geometry, relative_transform
from diorama.runtime.nodes.physics.shape_fields import MAX_PRIMITIVE_PARTS_3D
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.nodes.visual.meshes import MeshInstance3D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

DENSE_TRIANGLES = 20_000

_DENSE_LEVEL_TRIANGLES = 500_000  # of a grid map or a scatter, where a body is near only a few copies at a time
_MIN_CONCAVITY = 0.3


class SeveralMeshes(Check):
    id = "several-meshes"
    node_type = Body
    is_local = True
    order = 60
    fix_label = "Make Compound"

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        first = body.auto_collider_source
        # Meshes under the first one count as its decoration.
        if first is None or all(first in other.self_and_ancestors() for other in attached_geometry(body)):
            return ""
        return f"An auto collider fits one mesh, '{first.name}', and the body has {len(list(attached_geometry(body)))}."

    def can_fix(self, body: Body) -> bool:
        meshes = list(attached_geometry(body))
        return len(meshes) <= MAX_PRIMITIVE_PARTS_3D and all(isinstance(mesh, MeshInstance3D) for mesh in meshes)

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        write_value(transaction, body, COLLIDER_ADDRESS, type(body).collider.initial_value("compound", body))


class UnevenScale(Check):
    id = "uneven-scale"
    node_type = Body
    is_local = True
    order = 70
    fix_label = "Make Scale Uniform"

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        mesh = body.auto_collider_source
        if not isinstance(mesh, MeshInstance3D) or mesh.mesh not in ROUND_AXES:
            return ""
        scales = abs(relative_transform(body, mesh)[2][ROUND_AXES[mesh.mesh]])
        if math.isclose(scales.min(), scales.max(), rel_tol=1e-3):
            return ""
        return f"'{mesh.name}' is round and scaled unevenly, so the collider takes its widest radius."

    def can_fix(self, body: Body) -> bool:
        mesh = body.auto_collider_source
        return mesh is not None and mesh.parent is body and not mesh.key.inner

    def fix(self, transaction: Transaction, body: Body, physics: PhysicsWorld) -> None:
        mesh = body.auto_collider_source
        assert isinstance(mesh, MeshInstance3D)
        axes = ROUND_AXES[mesh.mesh]
        widest = max(abs(mesh.scale[axis]) for axis in axes)
        set_transform_prop(
            transaction,
            mesh,
            "scale",
            round_for_file([widest if axis in axes else it for axis, it in enumerate(mesh.scale)]),
        )


class ConcaveModel(Check):
    id = "concave-model"
    node_type = Body
    is_local = True
    order = 80
    fix_label = "Split into Pieces"  # the window's ConvexSplitter does it, in the background

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        model = body.auto_collider_source if body.is_movable_body else None
        if not isinstance(model, ModelInstance3D) or not model.loaded or model.loaded.concavity < _MIN_CONCAVITY:
            return ""
        return f"A moving body gets the convex hull of '{model.name}', which fills its hollows. A compound keeps them."


class DenseMesh(Check):
    id = "dense-mesh"
    node_type = Body
    is_local = True
    order = 90

    def warning(self, body: Body, physics: PhysicsWorld) -> str:
        collider = physics.colliders.by_node.get(body)
        shape = collider.placed.shape if collider else None
        limit = _DENSE_LEVEL_TRIANGLES if isinstance(body, ModelCopies) else DENSE_TRIANGLES
        if isinstance(shape, shapes.TriangleMesh) and len(shape.triangles) > limit:
            return f"The collider has {len(shape.triangles):,} triangles, which is slow. Collide with a simpler model."
        count = len(body.collider.get("vertices", ())) // 3
        if isinstance(shape, shapes.ConvexHullShape) and count > len(shape.points) == mesh_colliders.MAX_HULL_CORNERS:
            return f"A convex keeps {len(shape.points)} corners, so this one of {count:,} points is simplified."
        return ""
