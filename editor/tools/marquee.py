"""Box selection: selecting nodes by dragging a rectangle around them."""

import numpy as np

from editor.picking import enclosed
from editor.tools.tool import Drag, Mark, Pointer
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.render.inspection import Inspection

_COLOR = (0.42, 0.70, 1.0)


class Marquee(Drag):
    """Selects only what lies wholly inside the box, so the ground that it is dragged over is left out."""

    def __init__(self, workspace: Workspace, inspection: Inspection, pointer: Pointer) -> None:
        self._workspace = workspace
        self._inspection = inspection
        self._press = self._last = pointer

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        self._last = pointer
        return ""

    def marks(self) -> list[Mark]:
        (left, top), (right, bottom) = self._press.pixel, self._last.pixel
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        return [Mark(_COLOR, polygon=corners, is_solid=False)]

    def finish(self) -> None:
        workspace = self._workspace
        box = np.sort([self._press.pixel, self._last.pixel], axis=0)
        inside = enclosed(workspace.stage, self._last.view, box, self._inspection)
        kept = workspace.selection.nodes if self._press.extends else []
        workspace.selection.set(kept + [node for node in inside if not workspace.is_locked(node)])
