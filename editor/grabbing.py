"""Moving a node of the running game by mouse."""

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

_PULL_RATE = 14.0  # a second
_FASTEST_METRES_A_SECOND = 40.0
_LOWEST_SLOPE = 0.15  # seen from lower, level ground is too thin to drag along


class Grab:
    """While time runs, a loose rigid body is pulled, so that it collides and can be thrown. Anything else is placed."""

    def __init__(self, play: PlaySession, node: Spatial, pointer: Pointer, time_runs: bool) -> None:
        self._game, self._node = play.game, node
        self._target = node.world_matrix[:3, 3]
        self._last = pointer
        self._is_pulled = time_runs and isinstance(node, RigidBody) and not drivers_of(node)
        self._placing = play.edit([node], ("props", "position"), "Move")
        if self._is_pulled:
            self._game.after_tick.append(self._pull)

    def move(self, pointer: Pointer) -> None:
        """Along the ground, or with Shift up and down."""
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
        return normalized(forward * (1, 0, 1)) if pointer.extends or abs(forward[1]) < _LOWEST_SLOPE else np.eye(3)[1]

    def _pull(self) -> None:
        if self._node in self._game.tree:
            velocity = (self._target - self._node.world_matrix[:3, 3]) * _PULL_RATE
            speed = min(float(np.linalg.norm(velocity)), _FASTEST_METRES_A_SECOND * self._node.metre)
            wanted = (normalized(velocity) * speed)[: self._node.dimension].round(4).tolist()
            with suppress(GameError):
                self._game.edit(Edit(self._node.path, "linearVelocity", wanted))
