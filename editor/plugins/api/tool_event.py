"""What a plug-in's tool is told of the mouse, and how it draws."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.api.vectors import to_array, to_vec
from diorama.editor.tools.tool import OverlayItem, ViewportPointer
from diorama.editor.transform.surface_snap import ground_plane_point, surface_at
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.view import View
from diorama.runtime.scene.colors import parse_color


@dataclass
class Drawing:
    """What a tool drew during one event."""

    lines: list[tuple[Vec, Array]] = field(default_factory=list)  # each is a colour, and segments in the world
    text: str = ""

    def overlay_items(self, view: View) -> list[OverlayItem]:
        items = []
        for color, segments in self.lines:
            pixels = view.project(segments)
            items.append(OverlayItem(color, pixels[np.isfinite(pixels).all(axis=(1, 2))], width=2))
        return items


class ToolEvent(Sealed):
    """The mouse over a viewport, as a tool's callbacks are given it. What a callback draws stays until the next."""

    __slots__ = ("_ctrl", "_dimension", "_direction", "_drawing", "_options", "_origin", "_point", "_shift", "_start")

    def __init__(
        self,
        edited_scene: EditedScene,
        pointer: ViewportPointer,
        options: Mapping[str, Any],
        drawing: Drawing,
        start: ToolEvent | None,
    ) -> None:
        self._dimension = edited_scene.tree.dimension
        self._shift = pointer.shift_held
        self._ctrl = pointer.snaps != edited_scene.options.snaps
        self._options = dict(options)
        self._drawing = drawing
        self._start = start
        ray = pointer.ray
        self._origin: Array = ray.origin
        if self._dimension == 2:
            self._direction: Array = -edited_scene.up
            self._point: Array = ray.origin
        else:
            level = start._point if start else np.zeros(3)
            self._direction = ray.direction
            self._point = (surface_at(edited_scene, ray) or ground_plane_point(pointer.view, ray, level)).point

    @property
    def point(self) -> Vec:
        """The world point under the mouse. In 3D it is on a collider, or else level with the press or the origin."""
        return to_vec(self._point, self._dimension)

    @property
    def start(self) -> Vec:
        """The `point` where the button went down. While the button is up, it is the same as `point`."""
        return (self._start or self).point

    @property
    def ray(self) -> tuple[Vec, Vec]:
        """An origin and a direction for `Scene.cast_ray`: from the eye through the mouse, or in 2D down from it."""
        return to_vec(self._origin, self._dimension), to_vec(self._direction, self._dimension)

    @property
    def shift(self) -> bool:
        """Whether Shift is held."""
        return self._shift

    @property
    def ctrl(self) -> bool:
        """Whether Ctrl is held."""
        return self._ctrl

    @property
    def options(self) -> Mapping[str, Any]:
        """The values of the tool's options, by name."""
        return self._options

    def draw_line(self, points: Sequence[Sequence[float]], color: str = "#ffdb59") -> None:
        """Draws a line through these world points, over the scene, in a CSS colour."""
        path = np.array([to_array(it, self._dimension) for it in points]).reshape(-1, 3)
        self._drawing.lines.append((parse_color(color)[:3], np.stack([path[:-1], path[1:]], axis=1)))

    def show_text(self, text: str) -> None:
        """Shows a text beside the mouse."""
        self._drawing.text = str(text)
