"""The Settle command, which lets objects fall against the rest of the level and keeps their resting poses."""

from collections.abc import Sequence

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import undo_label
from diorama.editor.simulation.sandbox import sandbox_game
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.editor.transform.world_pose import set_world_pose
from diorama.runtime.geometry import mesh_colliders, rotations, shapes
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, body_of
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.scene.problems import SceneError, and_more

MAX_SECONDS = 15

_REST_STEPS = 20
_REST_METRES = 2e-4  # per step
_KILL_DEPTH_METRES = 3  # below the lowest solid


def settleable_nodes(edited_scene: EditedScene, nodes: Sequence[Node]) -> list[Spatial]:
    """Returns the bodies, and the visuals with no body, at or under the nodes. Jointed bodies are left out."""
    colliders = edited_scene.physics.colliders.by_node
    jointed = {body for joint in edited_scene.tree.of_type(Joint) for body in joint.bodies or ()}
    descendants = (node for root in top_level_nodes(nodes) for node in root.walk())
    objects = top_level_nodes(
        it for it in descendants if it in colliders or (it.visual() and it.has_real_size and not body_of(it))
    )
    return [it for it in edited_scene.transformable(objects) if it not in jointed]


class SettleSimulation:
    """Shows each step in the scene. Until it is committed it is an open transaction, which Esc or Undo cancels."""

    def __init__(self, edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
        """Builds the sandbox and begins the transaction. Raises EditError."""
        self._edited_scene = edited_scene
        self._objects = settleable_nodes(edited_scene, nodes)
        if not self._objects:
            raise EditError("Select bodies or meshes that no joint holds.")
        dynamic = [(root, _dynamic_shape(edited_scene, root)) for root in self._objects]
        moving = {node for root in self._objects for node in root.walk()}
        try:
            self._game = sandbox_game(
                edited_scene, enclosing_box(edited_scene.stage.world_bounds(self._objects)), moving, dynamic
            )
        except SceneError as error:
            raise EditError(error.cause) from None
        bodies = [it for it in self._game.tree.root.children if isinstance(it, Body)]
        self._sandbox_bodies = dict(zip(self._objects, bodies, strict=False))
        self._scale_matrices = {it: np.linalg.inv(it.rigid_matrix) @ it.world_matrix for it in self._objects}
        self._start_matrices = {it: it.world_matrix for it in self._objects}
        self._up = edited_scene.up
        self._rest_steps = 0
        lowest = min((self._game.physics.bounds_of(it) @ self._up).min() for it in bodies)
        self._kill_height = lowest - _KILL_DEPTH_METRES * edited_scene.metre
        self._transaction = edited_scene.document.begin(undo_label("Settle", self._objects))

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
            self._edited_scene.warned.emit(f"Settling failed. {error}")
            return
        with self._transaction.batch():
            for node, body in self._sandbox_bodies.items():
                set_world_pose(self._transaction, node, body.rigid_matrix @ self._scale_matrices[node])
        if self._rest_steps >= _REST_STEPS or self._game.ticks * self._game.dt >= MAX_SECONDS:
            self.commit()

    def commit(self) -> None:
        fallen = [node.name for node in self._objects if node not in self._sandbox_bodies]
        self._transaction.commit()
        if fallen:
            self._edited_scene.warned.emit(
                f"'{fallen[0]}'{and_more(len(fallen) - 1)} fell off the level. What fell was put back."
            )

    def close(self) -> None:
        self._transaction.cancel()
        self._game.close()

    def _step(self) -> None:
        slots = [body.pose_slot for body in self._sandbox_bodies.values()]
        before = self._game.tree.poses.rigid[slots]
        self._game.tick()
        after = self._game.tree.poses.rigid[slots]
        moved = np.abs(after - before) / np.array([*[self._edited_scene.metre] * 3, 1, 1, 1, 1])
        self._rest_steps = self._rest_steps + 1 if moved.max(initial=0) < _REST_METRES else 0
        for node in [
            it for it, pose in zip(self._sandbox_bodies, after, strict=True) if pose[:3] @ self._up < self._kill_height
        ]:
            self._game.tree.detach(self._sandbox_bodies.pop(node))
            set_world_pose(self._transaction, node, self._start_matrices[node])


def _dynamic_shape(edited_scene: EditedScene, node: Spatial) -> PlacedShape:
    """Returns the node's collider, or a convex shape around it if the collider is concave or missing."""
    collider = edited_scene.physics.colliders.by_node.get(node) if isinstance(node, Body) else None
    if collider and not collider.placed.shape.is_concave:
        return collider.placed
    points = rotations.transform_points(np.linalg.inv(node.rigid_matrix), SurfaceSnapper(edited_scene, [node]).points)
    if node.dimension == 3:
        return PlacedShape.at(mesh_colliders.convex_hull(points), (0.0, 0.0, 0.0))
    low, high = points.min(axis=0)[:2], points.max(axis=0)[:2]
    return PlacedShape.at(shapes.Rect(tuple(np.maximum(high - low, 1).tolist())), tuple(((low + high) / 2).tolist()))
