"""Dragging a node of the running game with the mouse."""

from contextlib import suppress

import numpy as np

from diorama.editor.play.play_session import PlaySession
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.transform.world_pose import to_rigid_local
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.input.events import SetPropEvent
from diorama.runtime.nodes.controllers.base import controllers_of
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import RigidBody

_PULL_RATE = 14.0  # per second
_MAX_METRES_PER_SECOND = 40.0
_MIN_VIEW_SLOPE = 0.15  # at a lower angle, the ground plane is too edge-on to drag along


class BodyDrag:
    """Drags one node.

    While the game runs, a rigid body with no controller is pulled by its velocity, so that it collides and can be
    thrown. Any other node has its position set.
    """

    def __init__(self, play: PlaySession, node: Spatial, pointer: ViewportPointer, time_runs: bool) -> None:
        self._game = play.game
        self._node = node
        self._target = node.world_matrix[:3, 3]
        self._last_pointer = pointer
        self._is_pulled = time_runs and isinstance(node, RigidBody) and not controllers_of(node)
        self._position_edit = play.edit([node], ("props", "position"), "Move")
        if self._is_pulled:
            self._game.after_tick.append(self._pull)

    def move(self, pointer: ViewportPointer) -> None:
        """Moves the node along the ground, or up and down while Shift is held."""
        normal = self._plane_normal(pointer)
        start, end = (it.ray.intersect_plane(self._target, normal) for it in (self._last_pointer, pointer))
        self._last_pointer = pointer
        if start is not None and end is not None and self._node in self._game.tree:
            self._target = self._target + end - start
            if not self._is_pulled:
                self._position_edit.update(to_rigid_local(self._node.parent, self._target, self._game.tree.dimension))

    def release(self) -> None:
        self._position_edit.commit()
        if self._is_pulled:
            self._game.after_tick.remove(self._pull)

    def _plane_normal(self, pointer: ViewportPointer) -> Array:
        forward = pointer.view.forward
        if pointer.view.is_2d:
            return forward
        if pointer.shift_held or abs(forward[1]) < _MIN_VIEW_SLOPE:
            return normalized(forward * (1, 0, 1))
        return np.array([0.0, 1.0, 0.0])

    def _pull(self) -> None:
        if self._node in self._game.tree:
            velocity = (self._target - self._node.world_matrix[:3, 3]) * _PULL_RATE
            speed = min(float(np.linalg.norm(velocity)), _MAX_METRES_PER_SECOND * self._node.scene_units_per_metre)
            wanted = (normalized(velocity) * speed)[: self._node.dimension].round(4).tolist()
            with suppress(GameError):
                self._game.edit(SetPropEvent(self._node.path, "linearVelocity", wanted))
