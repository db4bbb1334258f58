"""Turns mouse presses, moves and releases into clicks and drags of the current tool."""

from dataclasses import dataclass

import numpy as np

from editor.access import Refused
from editor.picking import click_order, picks
from editor.tools.block import BlockTool
from editor.tools.brush import Brush, Settings
from editor.tools.join import JoinTool
from editor.tools.joint_gizmo import joint_marks
from editor.tools.marquee import Marquee
from editor.tools.move import MoveTool
from editor.tools.probe import ProbeTool
from editor.tools.reach import ReachTool
from editor.tools.rotate import RotateTool
from editor.tools.scale import ScaleTool
from editor.tools.scatter_brushes import SCATTER_BRUSHES
from editor.tools.sculpt_brushes import SCULPT_BRUSHES
from editor.tools.shape import ShapeTool
from editor.tools.tile_brushes import TILE_BRUSHES
from editor.tools.tool import DRAG_PIXELS, Drag, Handle, Mark, Pointer, Tool
from editor.tools.vertices import RulerTool, VertexTool
from editor.tools.voxel_brushes import VOXEL_BRUSHES
from editor.tools.waypoints import waypoint_marks
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.view import View
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.render.inspection import Inspection

TOOLS: tuple[type[Tool], ...] = (
    Tool,
    MoveTool,
    RotateTool,
    ScaleTool,
    BlockTool,
    VertexTool,
    RulerTool,
    ReachTool,
    ShapeTool,
    JoinTool,
    ProbeTool,
    *SCULPT_BRUSHES,
    *SCATTER_BRUSHES,
    *VOXEL_BRUSHES,
    *TILE_BRUSHES,
)

_HANDLE_PIXELS = 8


def make_tools() -> dict[type[Tool], Tool]:
    """Returns one instance of each tool. All the brushes share one store of settings."""
    settings: Settings = {}
    return {tool: tool(settings) if issubclass(tool, Brush) else tool() for tool in TOOLS}


@dataclass
class _Press:
    pointer: Pointer
    selected: list[Node]
    has_travelled: bool = False
    drag: Drag | None = None
    transaction: Transaction | None = None
    refusal: str = ""


class Toolbox:
    def __init__(self, workspace: Workspace, tool: Tool | None = None, inspection: Inspection | None = None) -> None:
        """Parts of the physics world can be clicked only if `inspection` shows them."""
        self.workspace = workspace
        self.tool = tool or MoveTool()
        self.hot_handle = ""  # the name of the handle that is under the cursor or being dragged
        self.readout = ""
        self._inspection = inspection or Inspection()
        self._press: _Press | None = None

    def marks(self, view: View) -> list[Mark]:
        """Returns everything to draw. A selected joint, or a node with waypoints, shows its handles with any tool."""
        node = self.workspace.selection.primary
        marks: list[Mark] = []
        if isinstance(node, Joint) and node.bodies:
            marks = joint_marks(node, view)
        if not (marks and isinstance(self.tool, ShapeTool)):
            marks += self.tool.marks(self.workspace, view)
        if node:
            tool_handles = [mark for mark in marks if isinstance(mark, Handle) and mark.is_in_front]
            marks += [it for it in waypoint_marks(self.workspace, node, view) if not _is_in_the_way(it, tool_handles)]
        if self._press and self._press.drag:
            marks += self._press.drag.marks()
        return [mark for mark in marks if mark.is_in_front]

    def handles(self, view: View) -> list[Handle]:
        return [mark for mark in self.marks(view) if isinstance(mark, Handle)]

    def under(self, pointer: Pointer) -> list[Node]:
        """Returns every node under the pointer, nearest first, including locked ones."""
        hits = picks(self.workspace.stage, pointer.view, pointer.pixel, self._inspection)
        return list(dict.fromkeys(node for hit in hits for node in click_order(hit)))

    def press(self, pointer: Pointer) -> None:
        self.cancel()
        press = self._press = _Press(pointer, self.workspace.selection.nodes)
        if isinstance(self.tool, Brush) and not self._handle_at(pointer):
            press.has_travelled = True  # a stroke starts at once
            self._begin_drag(press)
            self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        press = self._press
        self._follow(pointer)
        if press is None:
            handle = self._handle_at(pointer)
            self.hot_handle = handle.name if handle else ""
        elif not press.has_travelled and np.linalg.norm(pointer.pixel - press.pointer.pixel) >= DRAG_PIXELS:
            press.has_travelled = True
            self._begin_drag(press)
        if press and press.drag and press.transaction:
            self.tool.forget()
            self.readout = press.drag.update(pointer, press.transaction) if press.transaction.is_open else press.refusal
        else:
            drag_start = press.pointer if press and press.has_travelled else None
            self.readout = self.tool.hover(self.workspace, pointer, drag_start)

    def leave(self) -> None:
        if self._press is None:
            self._follow(None)
            self.hot_handle = ""
            self.readout = self.tool.hover(self.workspace, None, None)

    def release(self) -> None:
        press, self._press = self._press, None
        if press and press.drag and press.transaction:
            self.readout = ""
            was_open = press.transaction.is_open
            press.drag.conclude(press.transaction)
            press.transaction.commit()
            press.drag.close()
            if was_open:
                press.drag.finish()
        elif press and not press.has_travelled:
            try:
                self._click(press.pointer)
            except Refused as refusal:
                self.readout = str(refusal)

    def cancel(self) -> bool:
        """Cancels any drag, and returns whether the button was down. Nothing more happens until the next press."""
        press, self._press = self._press, None
        if press and press.drag and press.transaction:
            self.readout = ""
            press.transaction.cancel()
            press.drag.close()
            if not self.workspace.selection.keys:  # the selection was the drag's copies or new block, now gone
                self.workspace.selection.set(node for node in press.selected if node in self.workspace.tree)
        return press is not None

    def forget(self) -> bool:
        """Discards the tool's unfinished operation. Returns whether there was one."""
        if not self._press:
            self.readout = ""
        return self.tool.forget()

    def _follow(self, pointer: Pointer | None) -> None:
        if isinstance(self.tool, Brush):
            self.tool.pointer = pointer

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        """Returns the handle under the pointer. Where two overlap, a filled one wins over a hollow one."""
        nearest = min(
            self.handles(pointer.view), key=lambda it: (it.distance(pointer.pixel), not it.is_solid), default=None
        )
        return nearest if nearest and nearest.distance(pointer.pixel) <= _HANDLE_PIXELS else None

    def _pick(self, pointer: Pointer) -> Node | None:
        hits = picks(self.workspace.stage, pointer.view, pointer.pixel, self._inspection)
        return next((node for node in hits if not self.workspace.is_locked(node)), None)

    def _begin_drag(self, press: _Press) -> None:
        # The handle is looked up now, since a key may have changed the selection while the button was down.
        if handle := self._handle_at(press.pointer):
            press.drag = handle.start(press.pointer)
        elif isinstance(self.tool, Brush):
            node = self.tool.subject(self.workspace)
            press.drag = self.tool.stroke(self.workspace, node, press.pointer) if node else None
        elif self.tool.selects:
            grabbed = self.tool.grab(self.workspace, press.pointer, self._pick(press.pointer))
            press.drag = grabbed or Marquee(self.workspace, self._inspection, press.pointer)
        if press.drag:
            press.transaction = self.workspace.document.begin(press.drag.label)
            try:
                press.drag.begin(press.transaction)
            except Refused as refusal:
                press.transaction.cancel()
                press.refusal = str(refusal)

    def _click(self, pointer: Pointer) -> None:
        handle = self._handle_at(pointer)
        if handle and handle.remove and pointer.extends:
            handle.remove()
        elif self.tool.selects:
            self._select(pointer, handle)
        else:
            self.tool.click(self.workspace, pointer)
            self.readout = self.tool.hover(self.workspace, pointer, None)

    def _select(self, pointer: Pointer, handle: Handle | None) -> None:
        selection = self.workspace.selection
        node = self._pick(pointer)
        if handle and not pointer.extends and not (node and set(node.lineage()) & set(selection.nodes)):
            return  # the click was meant for the handle, not for the node behind it
        order = click_order(node) if node else []
        if not pointer.extends:
            selection.set(order[-1:] if selection.nodes == order[:1] else order[:1])
        elif order:
            selection.toggle(order[0])


def _is_in_the_way(mark: Mark, tool_handles: list[Handle]) -> bool:
    """Returns whether to hide a hollow waypoint dot, which only offers a new point, near a handle of the tool."""
    return not mark.is_solid and any(it.distance(mark.polygon.mean(axis=0)) < 2 * _HANDLE_PIXELS for it in tool_handles)
