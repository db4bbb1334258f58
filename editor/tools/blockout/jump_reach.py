"""The Reach tool, which shows how far the player can jump from the point under the cursor."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.simulation.jump_preview import JumpArc, JumpSimulator
from diorama.editor.tools.common.gizmo_parts import FREE_HANDLE_COLOR, circle_points, format_lengths
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ViewportPointer
from diorama.editor.transform.surface_snap import MAX_RAY_METRES, surface_at
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.player_lookup import find_player
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.physics.bodies import body_of
from diorama.runtime.render.debug_lines import polyline
from diorama.runtime.scene.problems import SceneError

_COLORS = {False: (0.45, 0.92, 0.82), True: (1.0, 0.78, 0.42)}  # by whether it sprints
_MIN_GROUND_NORMAL_Y = 0.5
_REBUILD_METRES = 20


class ReachTool(Tool):
    id = "reach"
    name = "Reach"
    icon = "chart-bell-curve"
    shortcut = "K"
    hint = "Point at the ground to see the player's running and sprinting jumps from there. Drag to aim them."
    order = 230
    selects_on_click = False

    def __init__(self) -> None:
        self.start: Array | None = None
        self.jumps: list[tuple[bool, JumpArc]] = []  # each with whether it sprints
        self._heading = np.array([1.0, 0, 0])
        self._simulator: JumpSimulator | None = None
        self._simulator_key: object = None
        self._jumps_key: object = None
        self._error = ""

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        self._update_jumps(edited_scene)
        marks: list[OverlayItem] = []
        lines = []
        for sprints, (points, lands) in self.jumps:
            segments = view.project(polyline(points))
            distance = float(np.linalg.norm((points[-1] - points[0])[::2]))
            marks.append(OverlayItem(_COLORS[sprints], segments[np.isfinite(segments).all(axis=(1, 2))], width=2))
            if lands:
                marks.append(OverlayItem(_COLORS[sprints], polygon=circle_points(view.project(points[-1]), 5)))
            lines.append(f"{'Sprint' if sprints else 'Run'}  {format_lengths(distance, view) if lands else 'falls'}")
        if self.jumps:
            points = self.jumps[0][1].points
            height = ((points - points[0])[:, 1] * (-1 if view.is_2d else 1)).max()
            text = "\n".join([*lines, f"Height  {format_lengths(height, view)}"])
            marks.append(OverlayItem(FREE_HANDLE_COLOR, polygon=circle_points(view.project(points[0]), 4), text=text))
        return marks

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        """Updates the arcs. They stay when the pointer leaves, so the user can watch them while changing props."""
        self.start = ground_at(edited_scene, press or pointer)
        if press and self.start is not None:
            plane_normal = -pointer.view.forward if pointer.view.is_orthographic else np.eye(3)[1]
            aim = pointer.ray.intersect_plane(self.start, plane_normal)
            if aim is not None and (direction := normalized((aim - self.start) * (1, 0, 1))).any():
                if pointer.snaps:  # to the nearest world axis
                    is_largest = np.abs(direction) == np.abs(direction).max()
                    direction = np.sign(direction) * is_largest
                self._heading = direction
        self._update_jumps(edited_scene)
        return Hover(self._error)

    def deactivate(self) -> None:
        if self._simulator:
            self._simulator.close()
        self.start = self._simulator = self._simulator_key = self._jumps_key = None
        self.jumps = []

    def _update_jumps(self, edited_scene: EditedScene) -> None:
        player = find_player(edited_scene.tree, edited_scene.selection.nodes)
        start = self.start
        key = (player, edited_scene.revision, None if start is None else start.tolist(), self._heading.tolist())
        if key == self._jumps_key:
            return
        self._error = _unavailable_reason(edited_scene, player)
        self._jumps_key = key
        self.jumps = []
        if player and start is not None and not self._error:
            try:
                self.jumps = self._simulate_jumps(edited_scene, player, start)
            except (SceneError, GameError) as error:
                self._error = error.cause if isinstance(error, SceneError) else str(error)

    def _simulate_jumps(
        self, edited_scene: EditedScene, player: CharacterController, start: Array
    ) -> list[tuple[bool, JumpArc]]:
        key = (player, edited_scene.revision, (start // (_REBUILD_METRES * edited_scene.metre)).tolist())
        if self._simulator is None or key != self._simulator_key:
            simulator = JumpSimulator(edited_scene, player, start)
            if self._simulator:
                self._simulator.close()
            self._simulator = simulator
            self._simulator_key = key
        is_on_a_line = edited_scene.tree.dimension == 2 or player.values.get("view") == "side"
        heading = np.array([np.copysign(1, self._heading[0]), 0, 0]) if is_on_a_line else self._heading
        can_sprint = player.sprint_action in edited_scene.tree.settings["input"] and player.sprint_multiplier != 1
        sprint_modes = [False, True] if can_sprint else [False]
        return [(sprints, self._simulator.jump(start, heading, sprints)) for sprints in sprint_modes]


def _unavailable_reason(edited_scene: EditedScene, player: CharacterController | None) -> str:
    if player is None or player.parent not in edited_scene.physics.colliders.by_node:
        return "The scene has no player with a collider"
    missing = [it for it in (player.move_action, player.jump_action) if it not in edited_scene.tree.settings["input"]]
    if not player.can_jump or not player.max_jumps:
        return "This player can't jump"
    return f"The scene has no action '{missing[0]}'" if missing else ""


def ground_at(edited_scene: EditedScene, pointer: ViewportPointer) -> Array | None:
    """Returns the point of the ground under the pointer, ignoring the player's body and what it passes through."""
    player = find_player(edited_scene.tree, edited_scene.selection.nodes)
    body = body_of(player) if player else None
    excluded = frozenset(body.walk() if body else ())
    if not pointer.view.is_2d:
        surface = surface_at(edited_scene, pointer.ray, excluded, body)
        return surface.point if surface and surface.normal[1] > _MIN_GROUND_NORMAL_Y else None
    above = pointer.ray.origin * (1, 1, 0) - (0, 30 * pointer.view.pixel_size(pointer.view.eye), 0)
    hit = edited_scene.physics.cast_ray(above, (0, 1), MAX_RAY_METRES * edited_scene.metre, excluded, for_body=body)
    return hit.point if hit and -hit.normal[1] > _MIN_GROUND_NORMAL_Y else None
