"""Turns presses, moves and releases into clicks and drags of the current tool."""

from dataclasses import dataclass

import numpy as np

from editor.picking import click_order, pick
from editor.selection import outermost
from editor.structure import step_label
from editor.tools.move import MoveTool
from editor.tools.rotate import RotateTool
from editor.tools.tool import Drag, Handle, Pointer, Tool
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial

TOOLS = (Tool(), MoveTool(), RotateTool())
DEFAULT_TOOL = TOOLS[1]

_HANDLE_PIXELS = 8
_DRAG_PIXELS = 4


@dataclass
class _Press:
    pointer: Pointer
    has_travelled: bool = False
    drag: Drag | None = None
    transaction: Transaction | None = None


class Toolbox:
    def __init__(self, workspace: Workspace, tool: Tool = DEFAULT_TOOL, wires_show: bool = True) -> None:
        self.workspace = workspace
        self.tool = tool
        self.wires_show = wires_show
        self.hot_handle = ""  # the name of the one under the cursor, or being dragged
        self.readout = ""
        self._press: _Press | None = None

    def handles(self, view: View) -> list[Handle]:
        nodes = self._targets()
        if not nodes or view.pixel_size(_pivot(nodes)) <= 0:
            return []
        handles = self.tool.handles(view, nodes, _pivot(nodes))
        return [it for it in handles if np.isfinite(it.segments).all() and np.isfinite(it.polygon).all()]

    def press(self, pointer: Pointer) -> None:
        self.cancel()
        self._press = _Press(pointer)

    def move(self, pointer: Pointer) -> None:
        press = self._press
        if press is None:
            handle = self._handle_at(pointer)
            self.hot_handle = handle.name if handle else ""
            return
        if not press.has_travelled and np.linalg.norm(pointer.pixel - press.pointer.pixel) >= _DRAG_PIXELS:
            press.has_travelled = True
            self._begin_drag(press)
        if press.drag and press.transaction:
            self.readout = press.drag.update(pointer, press.transaction) if press.transaction.is_open else ""

    def release(self) -> None:
        press, self._press, self.readout = self._press, None, ""
        if press and press.transaction:
            press.transaction.commit()
        elif press and not press.has_travelled:
            self._click(press)

    def cancel(self) -> bool:
        """Whether the button was down. Until it is pressed again, the mouse does nothing."""
        press, self._press, self.readout = self._press, None, ""
        if press and press.transaction:
            press.transaction.cancel()
        return press is not None

    def _targets(self) -> list[Spatial]:
        own = [node for node in self.workspace.selection.nodes if isinstance(node, Spatial) and not node.key.inner]
        return [node for node in outermost(own) if isinstance(node, Spatial)]

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        nearest = min(self.handles(pointer.view), key=lambda it: it.distance(pointer.pixel), default=None)
        return nearest if nearest and nearest.distance(pointer.pixel) <= _HANDLE_PIXELS else None

    def _pick(self, pointer: Pointer) -> Node | None:
        return pick(self.workspace.stage, pointer.view, pointer.pixel, self.wires_show)

    def _is_selected(self, node: Node | None) -> bool:
        selected = self.workspace.selection.nodes
        return node is not None and any(above in selected for above in node.lineage() if above.parent)

    def _begin_drag(self, press: _Press) -> None:
        # The handle is looked up now, since a key may have changed the selection while the button was down.
        if handle := self._handle_at(press.pointer):
            press.drag = handle.start(press.pointer)
        elif node := self._pick(press.pointer):
            if not self._is_selected(node):
                self.workspace.selection.set(click_order(node)[:1])
            if nodes := self._targets():
                press.drag = self.tool.grab(press.pointer, nodes, _pivot(nodes))
        if press.drag:
            press.transaction = self.workspace.document.begin(step_label(self.tool.name, self._targets()))

    def _click(self, press: _Press) -> None:
        selection, node = self.workspace.selection, self._pick(press.pointer)
        if self._handle_at(press.pointer) and not (node and set(node.lineage()) & set(selection.nodes)):
            return  # it was meant for the handle, and not for what lies behind
        order = click_order(node) if node else []
        if not press.pointer.extends:
            selection.set(order[-1:] if selection.nodes == order[:1] else order[:1])
        elif order:
            selection.toggle(order[0])


def _pivot(nodes: list[Spatial]) -> Array:
    return nodes[0].tree.poses.matrices[[node.slot for node in nodes], :3, 3].mean(axis=0)
