"""The Settle command, which lets objects fall against the rest of the level and keeps their resting poses."""

from collections.abc import Sequence

import numpy as np

from editor.access import Refused
from editor.placement import set_world_pose
from editor.scratch import scratch_game
from editor.selection import outermost
from editor.structure import step_label
from editor.surfaces import Load
from editor.workspace import Workspace
from runtime.geometry import rotations, shapes, solids
from runtime.geometry.free_camera import enclosing
from runtime.geometry.shapes import PlacedShape
from runtime.nodes.bodies import Body, body_of
from runtime.nodes.failure import GameError
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.problems import SceneError, and_more

MOST_SECONDS = 15

_STILL_STEPS = 20
_STILL_METRES = 2e-4  # per step
_LOST_METRES = 3  # below the lowest solid


def props_among(workspace: Workspace, nodes: Sequence[Node]) -> list[Spatial]:
    """Returns the bodies, and the visuals with no body, at or under the nodes. Jointed bodies are left out."""
    colliders = workspace.physics.colliders.by_node
    jointed = {body for joint in workspace.tree.of_type(Joint) for body in joint.bodies or ()}
    descendants = (node for root in outermost(nodes) for node in root.walk())
    objects = outermost(
        it for it in descendants if it in colliders or (it.visual() and it.has_real_size and not body_of(it))
    )
    return [it for it in workspace.posable(objects) if it not in jointed]


class Settling:
    """Shows each step in the scene. Until it is committed it is an open transaction, which Esc or Undo cancels."""

    def __init__(self, workspace: Workspace, nodes: Sequence[Node]) -> None:
        """Builds the sandbox and begins the transaction. Raises EditError."""
        self._workspace = workspace
        self._props = props_among(workspace, nodes)
        if not self._props:
            raise Refused("Select bodies or meshes that no joint holds.")
        dynamic = [(root, _shape_to_fall(workspace, root)) for root in self._props]
        moving = {node for root in self._props for node in root.walk()}
        try:
            self._game = scratch_game(workspace, enclosing(workspace.stage.boxes(self._props)), moving, dynamic)
        except SceneError as error:
            raise Refused(error.cause) from None
        bodies = [it for it in self._game.tree.root.children if isinstance(it, Body)]
        self._falling = dict(zip(self._props, bodies, strict=False))
        self._carried = {it: np.linalg.inv(it.rigid_matrix) @ it.world_matrix for it in self._props}
        self._starts = {it: it.world_matrix for it in self._props}
        self._up = workspace.up
        self._still = 0
        lowest = min((self._game.physics.bounds_of(it) @ self._up).min() for it in bodies)
        self._too_low = lowest - _LOST_METRES * workspace.metre
        self._transaction = workspace.document.begin(step_label("Settle", self._props))

    @property
    def is_running(self) -> bool:
        return self._transaction.is_open

    def advance(self, steps: int) -> None:
        """Simulates some steps, and commits the poses once everything is at rest."""
        if not self.is_running:
            return
        try:
            for _ in range(steps):
                self._step()
        except GameError as error:
            self._transaction.cancel()
            self._workspace.told.emit(f"Settling failed. {error}")
            return
        for node, body in self._falling.items():
            set_world_pose(self._transaction, node, body.rigid_matrix @ self._carried[node])
        if self._still >= _STILL_STEPS or self._game.ticks * self._game.dt >= MOST_SECONDS:
            self.keep()

    def keep(self) -> None:
        fallen = [node.name for node in self._props if node not in self._falling]
        self._transaction.commit()
        if fallen:
            self._workspace.told.emit(f"'{fallen[0]}'{and_more(len(fallen) - 1)} fell off the level, and went back.")

    def close(self) -> None:
        self._transaction.cancel()
        self._game.close()

    def _step(self) -> None:
        slots = [body.slot for body in self._falling.values()]
        before = self._game.tree.poses.rigid[slots]
        self._game.tick()
        after = self._game.tree.poses.rigid[slots]
        moved = np.abs(after - before) / np.array([*[self._workspace.metre] * 3, 1, 1, 1, 1])
        self._still = self._still + 1 if moved.max(initial=0) < _STILL_METRES else 0
        for node in [it for it, pose in zip(self._falling, after, strict=True) if pose[:3] @ self._up < self._too_low]:
            self._game.tree.detach(self._falling.pop(node))
            set_world_pose(self._transaction, node, self._starts[node])


def _shape_to_fall(workspace: Workspace, node: Spatial) -> PlacedShape:
    """Returns the node's collider, or a convex shape around it if the collider is concave or missing."""
    collider = workspace.physics.colliders.by_node.get(node) if isinstance(node, Body) else None
    if collider and not collider.placed.shape.is_hollow:
        return collider.placed
    points = rotations.transform_points(np.linalg.inv(node.rigid_matrix), Load(workspace, [node]).points)
    if node.dimension == 3:
        return PlacedShape.at(solids.hull_around(points), (0.0, 0.0, 0.0))
    low, high = points.min(axis=0)[:2], points.max(axis=0)[:2]
    return PlacedShape.at(shapes.Rect(tuple(np.maximum(high - low, 1).tolist())), tuple(((low + high) / 2).tolist()))
