"""The Reach tool, which shows how far the player can jump from the point under the cursor."""

import numpy as np

from editor.jumps import Jump, Jumper, player_in
from editor.surfaces import FARTHEST_METRES, surface_at
from editor.tools.parts import FREE_COLOR, ring, say_lengths
from editor.tools.tool import Mark, Pointer, Tool
from editor.workspace import Workspace
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.nodes.controller import CharacterController
from runtime.nodes.failure import GameError
from runtime.render.sketches import path
from runtime.scene.problems import SceneError

_COLORS = {False: (0.45, 0.92, 0.82), True: (1.0, 0.78, 0.42)}  # by whether it sprints
_STEEPEST = 0.5
_REBUILD_METRES = 20


class ReachTool(Tool):
    name = "Reach"
    icon = "chart-bell-curve"
    shortcut = "K"
    hint = "Point at the ground to see the player's running and sprinting jumps from there. Drag to aim them."
    selects = False

    def __init__(self) -> None:
        self.start: Array | None = None
        self.jumps: list[tuple[bool, Jump]] = []  # each with whether it sprints
        self._heading = np.array([1.0, 0, 0])
        self._jumper: Jumper | None = None
        self._built_for: object = None
        self._tried: object = None
        self._trouble = ""

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        self._try(workspace)
        marks: list[Mark] = []
        lines = []
        for sprints, (points, lands) in self.jumps:
            segments = view.project(path(points))
            distance = float(np.linalg.norm((points[-1] - points[0])[::2]))
            marks.append(Mark(_COLORS[sprints], segments[np.isfinite(segments).all(axis=(1, 2))], width=2))
            if lands:
                marks.append(Mark(_COLORS[sprints], polygon=ring(view.project(points[-1]), 5)))
            lines.append(f"{'Sprint' if sprints else 'Run'}  {say_lengths(distance, view) if lands else 'falls'}")
        if self.jumps:
            points = self.jumps[0][1].points
            height = ((points - points[0])[:, 1] * (-1 if view.is_flat else 1)).max()
            text = "\n".join([*lines, f"Height  {say_lengths(height, view)}"])
            marks.append(Mark(FREE_COLOR, polygon=ring(view.project(points[0]), 4), text=text))
        return marks

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        """Updates the arcs. They stay when the pointer leaves, so the user can watch them while changing props."""
        if pointer is None:
            return ""
        self.start = ground_at(workspace, press or pointer)
        if press and self.start is not None:
            plane_normal = -pointer.view.forward if pointer.view.is_parallel else np.eye(3)[1]
            aim = pointer.ray.meet_plane(self.start, plane_normal)
            if aim is not None and (direction := normalized((aim - self.start) * (1, 0, 1))).any():
                if pointer.snaps:  # to the nearest world axis
                    is_largest = np.abs(direction) == np.abs(direction).max()
                    direction = np.sign(direction) * is_largest
                self._heading = direction
        self._try(workspace)
        return self._trouble

    def close(self) -> None:
        if self._jumper:
            self._jumper.close()
        self.start = self._jumper = self._built_for = self._tried = None
        self.jumps = []

    def _try(self, workspace: Workspace) -> None:
        player = player_in(workspace.tree, workspace.selection.nodes)
        start = self.start
        key = (player, workspace.revision, None if start is None else start.tolist(), self._heading.tolist())
        if key == self._tried:
            return
        self._trouble = _why_not(workspace, player)
        self._tried = key
        self.jumps = []
        if player and start is not None and not self._trouble:
            try:
                self.jumps = self._jumps(workspace, player, start)
            except (SceneError, GameError) as error:
                self._trouble = error.cause if isinstance(error, SceneError) else str(error)

    def _jumps(self, workspace: Workspace, player: CharacterController, start: Array) -> list[tuple[bool, Jump]]:
        key = (player, workspace.revision, (start // (_REBUILD_METRES * workspace.metre)).tolist())
        if self._jumper is None or key != self._built_for:
            simulator = Jumper(workspace, player, start)
            if self._jumper:
                self._jumper.close()
            self._jumper = simulator
            self._built_for = key
        is_on_a_line = workspace.tree.dimension == 2 or player.values.get("view") == "side"
        heading = np.array([np.copysign(1, self._heading[0]), 0, 0]) if is_on_a_line else self._heading
        can_sprint = player.sprint_action in workspace.tree.settings["input"] and player.sprint_multiplier != 1
        sprint_modes = [False, True] if can_sprint else [False]
        return [(sprints, self._jumper.jump(start, heading, sprints)) for sprints in sprint_modes]


def _why_not(workspace: Workspace, player: CharacterController | None) -> str:
    if player is None or player.parent not in workspace.physics.colliders.by_node:
        return "The scene has no player with a collider"
    missing = [it for it in (player.move_action, player.jump_action) if it not in workspace.tree.settings["input"]]
    if not player.can_jump or not player.max_jumps:
        return "This player can't jump"
    return f"The scene has no action '{missing[0]}'" if missing else ""


def ground_at(workspace: Workspace, pointer: Pointer) -> Array | None:
    """Returns the point of the ground under the pointer, ignoring the player's own body."""
    player = player_in(workspace.tree, workspace.selection.nodes)
    excluded = frozenset(player.parent.walk() if player and player.parent else ())
    if not pointer.view.is_flat:
        surface = surface_at(workspace, pointer.ray, excluded)
        return surface.point if surface and surface.normal[1] > _STEEPEST else None
    above = pointer.ray.origin * (1, 1, 0) - (0, 30 * pointer.view.pixel_size(pointer.view.eye), 0)
    hit = workspace.physics.cast_ray(above, (0, 1), FARTHEST_METRES * workspace.metre, excluded)
    return hit.point if hit and -hit.normal[1] > _STEEPEST else None
