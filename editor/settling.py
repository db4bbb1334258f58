"""Letting props fall against the rest of the level, and keeping where they come to rest."""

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
_STILL_METRES = 2e-4  # in a step
_LOST_METRES = 3  # below the lowest solid


def props_among(workspace: Workspace, nodes: Sequence[Node]) -> list[Spatial]:
    """The bodies, and what is drawn outside any body, at or under the nodes. A joint's bodies stay."""
    held = workspace.physics.colliders.by_node
    jointed = {body for joint in workspace.tree.of_type(Joint) for body in joint.bodies or ()}
    inside = (node for top in outermost(nodes) for node in top.walk())
    things = outermost(it for it in inside if it in held or (it.visual() and it.has_real_size and not body_of(it)))
    return [it for it in workspace.posable(things) if it not in jointed]


class Settling:
    """The scene shows each step. Until it is kept, it is an open gesture, which Esc or Undo cancels."""

    def __init__(self, workspace: Workspace, nodes: Sequence[Node]) -> None:
        """Raises Refused."""
        self._workspace = workspace
        self._props = props_among(workspace, nodes)
        if not self._props:
            raise Refused("Select bodies or meshes that no joint holds.")
        loose = [(prop, _shape_to_fall(workspace, prop)) for prop in self._props]
        moving = {node for prop in self._props for node in prop.walk()}
        try:
            self._game = scratch_game(workspace, enclosing(workspace.stage.boxes(self._props)), moving, loose)
        except SceneError as error:
            raise Refused(error.cause) from None
        bodies = [it for it in self._game.tree.root.children if isinstance(it, Body)]
        self._falling = dict(zip(self._props, bodies, strict=False))
        self._carried = {it: np.linalg.inv(it.rigid_matrix) @ it.world_matrix for it in self._props}
        self._starts = {it: it.world_matrix for it in self._props}
        self._up, self._still = workspace.up, 0
        lowest = min((self._game.physics.bounds_of(it) @ self._up).min() for it in bodies)
        self._too_low = lowest - _LOST_METRES * workspace.metre
        self._transaction = workspace.document.begin(step_label("Settle", self._props))

    @property
    def is_running(self) -> bool:
        return self._transaction.is_open

    def advance(self, steps: int) -> None:
        """Once all is at rest, it keeps the poses."""
        if not self.is_running:
            return
        try:
            for _ in range(steps):
                self._step()
        except GameError as error:
            self._transaction.cancel()
            self._workspace.told.emit(f"Settling failed. {error}")
            return
        for prop, body in self._falling.items():
            set_world_pose(self._transaction, prop, body.rigid_matrix @ self._carried[prop])
        if self._still >= _STILL_STEPS or self._game.ticks * self._game.dt >= MOST_SECONDS:
            self.keep()

    def keep(self) -> None:
        lost = [prop.name for prop in self._props if prop not in self._falling]
        self._transaction.commit()
        if lost:
            self._workspace.told.emit(f"'{lost[0]}'{and_more(len(lost) - 1)} fell off the level, and went back.")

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
        for prop in [it for it, pose in zip(self._falling, after, strict=True) if pose[:3] @ self._up < self._too_low]:
            self._game.tree.detach(self._falling.pop(prop))
            set_world_pose(self._transaction, prop, self._starts[prop])


def _shape_to_fall(workspace: Workspace, prop: Spatial) -> PlacedShape:
    """Its collider, unless that is hollow or it has none."""
    collider = workspace.physics.colliders.by_node.get(prop) if isinstance(prop, Body) else None
    if collider and not collider.placed.shape.is_hollow:
        return collider.placed
    points = rotations.transform_points(np.linalg.inv(prop.rigid_matrix), Load(workspace, [prop]).points)
    if prop.dimension == 3:
        return PlacedShape.at(solids.hull_around(points), (0.0, 0.0, 0.0))
    low, high = points.min(axis=0)[:2], points.max(axis=0)[:2]
    return PlacedShape.at(shapes.Rect(tuple(np.maximum(high - low, 1).tolist())), tuple(((low + high) / 2).tolist()))
