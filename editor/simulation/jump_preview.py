"""Simulates a player's jumps against the level, using the player's own controller."""

from typing import NamedTuple

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.simulation.sandbox import sandbox_game
from diorama.editor.transform.world_pose import pose_props
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.events import ActionEvent
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.player_lookup import feet_offset
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_MAX_STEPS = 180
_STANDING_STEPS = 4
_MAX_FALL_METRES = 8


class JumpArc(NamedTuple):
    points: Array  # the position of the feet at each physics step
    lands: bool


class JumpSimulator:
    """Simulates jumps in a sandbox game, which is valid until the scene changes. Raises SceneError or GameError."""

    def __init__(self, edited_scene: EditedScene, controller: CharacterController, near: Array) -> None:
        body = controller.parent
        assert isinstance(body, Body) and body in edited_scene.physics.colliders.by_node
        self._controller, self._body = controller, body
        self._shape = edited_scene.physics.colliders.by_node[body].placed
        self._feet_offset = feet_offset(edited_scene.physics, body)
        self._held: set[ActionEvent] = set()
        self._game = sandbox_game(edited_scene, np.array([near, near]), set(body.walk()))

    def close(self) -> None:
        self._game.close()

    def jump(self, start: Array, heading: Array, sprints: bool) -> JumpArc:
        """Simulates a jump at full speed. Jump is held, and pressed again at the apex for each extra jump."""
        game, controller, up = self._game, self._controller, np.array(self._body.up)
        body = self._spawn(start)
        states: list[str] = []
        body.children[0].connect("movementStateChanged", states.append)
        for _ in range(_STANDING_STEPS):
            self._tick_with_input(move=np.zeros(3), jump=False, sprint=False)
        speed = controller.max_speed * (controller.sprint_multiplier if sprints else 1)
        body.velocity = tuple((heading * speed)[: game.tree.dimension].tolist())  # type: ignore[attr-defined]
        states.clear()
        points = [start]
        jumps_left = controller.max_jumps - 1
        while len(points) < _MAX_STEPS and (points[-1] - start) @ up > -_MAX_FALL_METRES * body.scene_units_per_metre:
            has_landed = "airborne" in states and states[-1] != "airborne"
            if has_landed:
                break
            releases_jump = (
                jumps_left > 0
                and len(points) > 3
                and (points[-1] - points[-2]) @ up < 0 < (points[-2] - points[-3]) @ up
            )
            if releases_jump:
                jumps_left -= 1
            self._tick_with_input(heading, jump=not releases_jump, sprint=sprints)
            points.append(body.rigid_pose[:3] + self._feet_offset)
        body.queue_free()
        game.tick()
        return JumpArc(np.array(points), lands="airborne" in states[:-1])

    def _spawn(self, start: Array) -> Body:
        """Spawns a copy of just the player's body and controller, with their current props."""
        pose = self._body.rigid_matrix
        pose[:3, 3] = start - self._feet_offset
        controller = _node_json(self._controller, enabled=True)
        raw = _node_json(self._body, **pose_props(type(self._body), pose), collider={}) | {"children": [controller]}
        body = self._game.spawn(raw, self._game.tree.root)
        assert isinstance(body, Body)
        body.collision_shape_override = self._shape
        body.set("collider", {})
        return body

    def _tick_with_input(self, move: Array, jump: bool, sprint: bool) -> None:
        controller = self._controller
        stick = move[:2] if self._body.dimension == 2 else move[::2]
        wanted = {
            ActionEvent(controller.move_action, (float(stick[0]), float(stick[1]))),
            ActionEvent(controller.jump_action, jump),
            ActionEvent(controller.sprint_action, sprint),
        }
        for change in wanted - self._held:
            self._game.input.send(change)
        self._held = wanted
        self._game.tick()


def _node_json(node: Node, **props: Json) -> Json:
    """Returns a node's JSON without its velocity or yaw, so that the input's axes are the world's."""
    values = {name: value for name, value in node.values.items() if name not in ("yaw", "linearVelocity", "velocity")}
    return {"name": type(node).__name__, "type": type(node).__name__, "props": as_json(values) | props}
