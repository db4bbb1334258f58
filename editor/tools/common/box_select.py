"""Box selection: selecting nodes by dragging a rectangle around them."""

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.viewport.picking import pick_in_box
from diorama.runtime.render.debug_draw_options import DebugDrawOptions

_COLOR = (0.42, 0.70, 1.0)


class BoxSelectDrag(ToolDrag):
    """Selects only what lies wholly inside the box, so the ground that it is dragged over is left out."""

    def __init__(self, edited_scene: EditedScene, inspection: DebugDrawOptions, pointer: ViewportPointer) -> None:
        self._edited_scene = edited_scene
        self._inspection = inspection
        self._press = self._last = pointer

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._last = pointer
        return ""

    def overlay_items(self) -> list[OverlayItem]:
        (left, top), (right, bottom) = self._press.pixel, self._last.pixel
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        return [OverlayItem(_COLOR, polygon=corners, is_filled=False)]

    def after_commit(self) -> None:
        edited_scene = self._edited_scene
        box = np.sort([self._press.pixel, self._last.pixel], axis=0)
        inside = pick_in_box(edited_scene.stage, self._last.view, box, self._inspection)
        kept = edited_scene.selection.nodes if self._press.shift_held else []
        edited_scene.selection.set(kept + [node for node in inside if not edited_scene.is_locked(node)])
