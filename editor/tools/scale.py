"""The Scale tool, which scales nodes along one axis or uniformly."""

from functools import partial

import numpy as np

from editor.resizing import SMALLEST_FACTOR, Resizer
from editor.structure import step_label
from editor.tools.parts import FREE_COLOR, Guide, arrow, ring
from editor.tools.tool import AXIS_NAMES, GIZMO_PIXELS, Drag, Gizmo, Handle, Mark, Pointer, TransformTool
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.view import View
from runtime.render.grid import AXIS_COLORS

_KNOB = np.array([[-6, -6], [6, -6], [6, 6], [-6, 6]])


class ScaleTool(TransformTool):
    name = "Scale"
    icon = "arrow-expand"
    shortcut = "R"
    hint = "Drag a knob to stretch, or the middle to scale evenly. A body's mesh and collider go together. Ctrl snaps."

    def is_local(self, workspace: Workspace) -> bool:
        """A single node always uses local space, since it can only stretch along its own axes."""
        return len(workspace.selection.keys) == 1 or super().is_local(workspace)

    def handles(self, view: View, gizmo: Gizmo) -> list[Mark]:
        pivot = gizmo.pivot
        arms = gizmo.axes * GIZMO_PIXELS * view.pixel_size(pivot)
        middle = ring(view.project(pivot), 10)
        start = partial(ScaleDrag, gizmo, None)
        handles: list[Mark] = [Handle(FREE_COLOR, polygon=middle, is_solid=False, name="even", start=start)]
        for axis in range(2 if view.is_flat else 3):
            if shaft_and_head := arrow(view, pivot + 0.2 * arms[axis], pivot + arms[axis]):
                shaft = shaft_and_head[0]
                knob = shaft[0, 1] + _KNOB
                start = partial(ScaleDrag, gizmo, axis)
                handles.append(Handle(AXIS_COLORS[axis], shaft, knob, name=AXIS_NAMES[axis], start=start))
        return handles


class ScaleDrag(Drag):
    def __init__(self, gizmo: Gizmo, axis: int | None, pointer: Pointer) -> None:
        self.label = step_label("Scale", gizmo.nodes)
        self._gizmo = gizmo
        self._axis = axis
        self._press = pointer
        self._guide = None if axis is None else Guide(gizmo.pivot, gizmo.axes[[axis]], pointer)
        self._resizer = Resizer(gizmo.nodes, gizmo.axes.T)
        all_axes = range(gizmo.workspace.tree.dimension)
        self._axes, self._reason = self._resizer.bound(all_axes if axis is None else [axis])

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        step = self._gizmo.workspace.options.snap_percent / 100 if pointer.snaps else 0.01
        factor = max(1 + round((self._factor(pointer) - 1) / step) * step, SMALLEST_FACTOR)
        transaction.rewind()
        self._resizer.apply(transaction, np.where(np.isin(range(3), self._axes), factor, 1), self._gizmo.pivot)
        return f"{''.join(AXIS_NAMES[axis] for axis in self._axes)} × {factor:.2f}\n{self._reason}".strip()

    def _factor(self, pointer: Pointer) -> float:
        """Returns the scale factor. A uniform scale grows to the right or up, and an axis knob follows the cursor."""
        if self._guide is None:
            return float(2 ** np.clip((pointer.pixel - self._press.pixel) @ (1, -1) / GIZMO_PIXELS / 1.5, -9, 9))
        arm = GIZMO_PIXELS * self._press.view.pixel_size(self._gizmo.pivot)
        return 1 + float(self._guide.shift(pointer) @ self._gizmo.axes[self._axis]) / arm
