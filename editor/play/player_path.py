"""Sets where the player starts a run, and records the path of the player's feet."""

from collections import deque

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.world_pose import to_rigid_local
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.events import SetPropEvent
from diorama.runtime.nodes.controllers.player_lookup import feet_offset, find_player
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.render import debug_lines

_MAX_STEPS = 60 * 120
_MAX_STEP_METRES = 2  # a longer step is a respawn


def start_position_edits(edited_scene: EditedScene, ground: Array) -> list[SetPropEvent]:
    """Returns the edits that start the player standing at a point."""
    if not (body := _player_body(edited_scene)):
        return []
    position = to_rigid_local(
        body.parent, ground - feet_offset(edited_scene.physics, body), edited_scene.tree.dimension
    )
    return [SetPropEvent(body.path, "position", position)]


class PlayerPathRecorder:
    def __init__(self, edited_scene: EditedScene, game: Game) -> None:
        self._game = game
        self._scene = game.tree.scope.file
        self._metre = edited_scene.metre
        self._points: deque[Array] = deque(maxlen=_MAX_STEPS)
        if body := _player_body(edited_scene):
            self._key = body.key
            self._feet = feet_offset(edited_scene.physics, body)
            game.after_tick.append(self._record_point)

    @property
    def segments(self) -> Array:
        segments = debug_lines.polyline(np.reshape(self._points, (-1, 3)))
        lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) / self._metre
        return segments[(lengths > 1e-3) & (lengths < _MAX_STEP_METRES)]

    def _record_point(self) -> None:
        tree = self._game.tree
        if tree.scope.file is self._scene and (body := tree.nodes.get(self._key)):
            self._points.append(tree.poses.rigid[body.pose_slot, :3] + self._feet)


def _player_body(edited_scene: EditedScene) -> Body | None:
    player = find_player(edited_scene.tree, edited_scene.selection.nodes)
    return player.parent if player and isinstance(player.parent, Body) else None
