"""Dragging a node of the running game with the mouse."""

from contextlib import suppress

import numpy as np

from editor.placement import point_in
from editor.play import PlaySession
from editor.tools.tool import Pointer
from runtime.geometry.rotations import Array, normalized
from runtime.input.events import Edit
from runtime.nodes.bodies import RigidBody
from runtime.nodes.driver import drivers_of
from runtime.nodes.failure import GameError
from runtime.nodes.spatial import Spatial

_PULL_RATE = 14.0  # per second
_FASTEST_METRES_A_SECOND = 40.0
_LOWEST_SLOPE = 0.15  # at a lower angle, the ground plane is too edge-on to drag along


class Grab:
    """Drags one node.

    While the game runs, a rigid body with no controller is pulled by its velocity, so that it collides and can be
    thrown. Any other node has its position set.
    """

    def __init__(self, play: PlaySession, node: Spatial, pointer: Pointer, time_runs: bool) -> None:
        self._game = play.game
        self._node = node
        self._target = node.world_matrix[:3, 3]
        self._last = pointer
        self._is_pulled = time_runs and isinstance(node, RigidBody) and not drivers_of(node)
        self._placing = play.edit([node], ("props", "position"), "Move")
        if self._is_pulled:
            self._game.after_tick.append(self._pull)

    def move(self, pointer: Pointer) -> None:
        """Moves the node along the ground, or up and down while Shift is held."""
        normal = self._plane_normal(pointer)
        start, end = (it.ray.meet_plane(self._target, normal) for it in (self._last, pointer))
        self._last = pointer
        if start is not None and end is not None and self._node in self._game.tree:
            self._target = self._target + end - start
            if not self._is_pulled:
                self._placing.update(point_in(self._node.parent, self._target, self._game.tree.dimension))

    def release(self) -> None:
        self._placing.commit()
        if self._is_pulled:
            self._game.after_tick.remove(self._pull)

    def _plane_normal(self, pointer: Pointer) -> Array:
        forward = pointer.view.forward
        if pointer.view.is_flat:
            return forward
        if pointer.extends or abs(forward[1]) < _LOWEST_SLOPE:
            return normalized(forward * (1, 0, 1))
        return np.array([0.0, 1.0, 0.0])

    def _pull(self) -> None:
        if self._node in self._game.tree:
            velocity = (self._target - self._node.world_matrix[:3, 3]) * _PULL_RATE
            speed = min(float(np.linalg.norm(velocity)), _FASTEST_METRES_A_SECOND * self._node.metre)
            wanted = (normalized(velocity) * speed)[: self._node.dimension].round(4).tolist()
            with suppress(GameError):
                self._game.edit(Edit(self._node.path, "linearVelocity", wanted))
