"""The Scale tool, which scales nodes along one axis or uniformly."""

from functools import partial

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import undo_label
from diorama.editor.tools.common.gizmo_parts import FREE_HANDLE_COLOR, DragConstraint, circle_points, project_arrow
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_SIZE_PIXELS,
    Gizmo,
    Handle,
    OverlayItem,
    ToolDrag,
    TransformTool,
    ViewportPointer,
)
from diorama.editor.transform.resize import MIN_SCALE_FACTOR, Resizer
from diorama.runtime.geometry.view import View
from diorama.runtime.render.grid import AXIS_COLORS

_KNOB_CORNERS = np.array([[-6, -6], [6, -6], [6, 6], [-6, 6]])


class ScaleTool(TransformTool):
    id = "scale"
    name = "Scale"
    icon = "arrow-expand"
    shortcut = "R"
    hint = "Drag a knob to stretch, or the middle to scale evenly. A body's mesh and collider go together. Ctrl snaps."
    order = 130

    def uses_local_space(self, edited_scene: EditedScene) -> bool:
        """A single node always uses local space, since it can only stretch along its own axes."""
        return len(edited_scene.selection.keys) == 1 or super().uses_local_space(edited_scene)

    def handles(self, view: View, gizmo: Gizmo) -> list[OverlayItem]:
        pivot = gizmo.pivot
        arms = gizmo.axes * GIZMO_SIZE_PIXELS * view.pixel_size(pivot)
        middle = circle_points(view.project(pivot), 10)
        start = partial(ScaleDrag, gizmo, None)
        handles: list[OverlayItem] = [
            Handle(FREE_HANDLE_COLOR, polygon=middle, is_filled=False, name="even", start_drag=start)
        ]
        for axis in range(2 if view.is_2d else 3):
            if shaft_and_head := project_arrow(view, pivot + 0.2 * arms[axis], pivot + arms[axis]):
                shaft = shaft_and_head[0]
                knob = shaft[0, 1] + _KNOB_CORNERS
                start = partial(ScaleDrag, gizmo, axis)
                handles.append(Handle(AXIS_COLORS[axis], shaft, knob, name=AXIS_NAMES[axis], start_drag=start))
        return handles


class ScaleDrag(ToolDrag):
    def __init__(self, gizmo: Gizmo, axis: int | None, pointer: ViewportPointer) -> None:
        self.label = undo_label("Scale", gizmo.nodes)
        self._gizmo = gizmo
        self._axis = axis
        self._press = pointer
        self._constraint = None if axis is None else DragConstraint(gizmo.pivot, gizmo.axes[[axis]], pointer)
        self._resizer = Resizer(gizmo.nodes, gizmo.axes.T)
        all_axes = range(gizmo.edited_scene.tree.dimension)
        self._axes, self._link_reason = self._resizer.linked_axes(all_axes if axis is None else [axis])

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        step = self._gizmo.edited_scene.options.snap_percent / 100 if pointer.snaps else 0.01
        factor = max(1 + round((self._factor(pointer) - 1) / step) * step, MIN_SCALE_FACTOR)
        transaction.rollback()
        self._resizer.apply(transaction, np.where(np.isin(range(3), self._axes), factor, 1), self._gizmo.pivot)
        return f"{''.join(AXIS_NAMES[axis] for axis in self._axes)} × {factor:.2f}\n{self._link_reason}".strip()

    def _factor(self, pointer: ViewportPointer) -> float:
        """Returns the scale factor. A uniform scale grows to the right or up, and an axis knob follows the cursor."""
        if self._constraint is None:
            return float(2 ** np.clip((pointer.pixel - self._press.pixel) @ (1, -1) / GIZMO_SIZE_PIXELS / 1.5, -9, 9))
        arm = GIZMO_SIZE_PIXELS * self._press.view.pixel_size(self._gizmo.pivot)
        return 1 + float(self._constraint.displacement(pointer) @ self._gizmo.axes[self._axis]) / arm
