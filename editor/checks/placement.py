"""Bodies that are not where they seem, or where they can't stay."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from editor.checks.rule import Rule
from editor.overlaps import overlaps_of
from editor.placement import point_in, poses_kept, put
from editor.values import write
from runtime.geometry import rotations
from runtime.nodes.bodies import Body
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial

if TYPE_CHECKING:
    from editor.transaction import Transaction

_MOST_PUSHES = 12


def _scaled_above(body: Body) -> list[Spatial]:
    return [node for node in body.lineage() if isinstance(node, Spatial) and set(node.scale) != {1}]


class ScaledBody(Rule):
    code = "scaled-body"
    fix_label = "Scale Meshes Instead"

    def find(self, bodies: list[Body]) -> Iterator[tuple[Node, str]]:
        poses, slots = self.physics.tree.poses, [body.slot for body in bodies]
        differences = poses.matrices[slots] - rotations.transform(poses.rigid[slots, :3], poses.rigid[slots, 3:])
        for index in np.flatnonzero(np.abs(differences).max(axis=(1, 2), initial=0) > 1e-4):
            if (body := bodies[index]).collider:
                scaled = _scaled_above(body)[0]
                whose = "its own scale" if scaled is body else f"the scale of {scaled.path}"
                yield body, f"Physics ignores {whose}, so the mesh and the collider differ. Resize the mesh instead."

    def can_fix(self, body: Body) -> bool:
        return all(not node.visual() and not any(it.key.inner for it in node.children) for node in self._chain(body))

    def fix(self, transaction: Transaction, body: Body) -> None:
        """The scale moves down a level at a time, and the picture stays as it is."""
        for node in reversed(self._chain(body)):
            if isinstance(node, Spatial) and set(node.scale) != {1}:
                with poses_kept(transaction, node.children):
                    write(transaction, node, ("props", "scale"), [1] * len(node.scale))

    def _chain(self, body: Body) -> list[Node]:
        lineage, scaled = list(body.lineage()), _scaled_above(body)
        return lineage[: lineage.index(scaled[-1]) + 1] if scaled else []


class StartsInside(Rule):
    code = "starts-inside"
    fix_label = "Move It Out"

    def find(self, bodies: list[Body]) -> Iterator[tuple[Node, str]]:
        for it in overlaps_of(self.physics, [body for body in bodies if body.moves]):
            yield it.body, f"It starts {it.depth_text} inside {it.other.path}, and Play will push it out."

    def can_fix(self, body: Body) -> bool:
        """Moving one of several jointed bodies would pull them apart."""
        return not any(body in (joint.bodies or ()) for joint in body.tree.of_type(Joint))

    def fix(self, transaction: Transaction, body: Body) -> None:
        """By the shortest way out of each body in turn, and if it is wedged, upward."""
        for attempt in range(4 * _MOST_PUSHES):
            overlap = max(overlaps_of(self.physics, [body]), key=lambda it: it.depth, default=None)
            if overlap is None:
                break
            way = overlap.normal if attempt < _MOST_PUSHES else np.array(body.up)
            put(
                transaction,
                body,
                "position",
                point_in(body.parent, body.rigid_pose[:3] + way * overlap.depth, body.tree.dimension),
            )
