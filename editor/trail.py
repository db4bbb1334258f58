"""Sets where the player starts a run, and records the path of the player's feet."""

from collections import deque

import numpy as np

from editor.jumps import feet_of, player_in
from editor.placement import point_in
from editor.workspace import Workspace
from runtime.game import Game
from runtime.geometry.rotations import Array
from runtime.input.events import Edit
from runtime.nodes.bodies import Body
from runtime.render import sketches

_MOST_STEPS = 60 * 120
_LONGEST_STRIDE_METRES = 2  # a longer step is a respawn


def standing_at(workspace: Workspace, ground: Array) -> list[Edit]:
    """Returns the edits that start the player standing at a point."""
    if not (body := _player(workspace)):
        return []
    position = point_in(body.parent, ground - feet_of(workspace.physics, body), workspace.tree.dimension)
    return [Edit(body.path, "position", position)]


class Trail:
    def __init__(self, workspace: Workspace, game: Game) -> None:
        self._game = game
        self._scene = game.tree.scope.file
        self._metre = workspace.metre
        self._points: deque[Array] = deque(maxlen=_MOST_STEPS)
        if body := _player(workspace):
            self._key = body.key
            self._feet = feet_of(workspace.physics, body)
            game.after_tick.append(self._trace)

    @property
    def segments(self) -> Array:
        segments = sketches.path(np.reshape(self._points, (-1, 3)))
        lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) / self._metre
        return segments[(lengths > 1e-3) & (lengths < _LONGEST_STRIDE_METRES)]

    def _trace(self) -> None:
        tree = self._game.tree
        if tree.scope.file is self._scene and (body := tree.nodes.get(self._key)):
            self._points.append(tree.poses.rigid[body.slot, :3] + self._feet)


def _player(workspace: Workspace) -> Body | None:
    player = player_in(workspace.tree, workspace.selection.nodes)
    return player.parent if player and isinstance(player.parent, Body) else None
