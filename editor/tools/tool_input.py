"""Turns one viewport's mouse presses, moves and releases into clicks and drags of the current tool."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.art.camera_limit_handles import camera_limit_overlay
from diorama.editor.tools.art.polygon_handles import polygon_overlay
from diorama.editor.tools.blockout.cuts.handles import cut_overlay
from diorama.editor.tools.common.box_select import BoxSelectDrag
from diorama.editor.tools.paint.brush import Brush
from diorama.editor.tools.physics.joint_gizmo import joint_overlay
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS, Handle, Hover, OverlayItem, Tool, ToolDrag, ViewportPointer
from diorama.editor.tools.transform.lamp_handles import lamp_overlay
from diorama.editor.tools.transform.waypoint_handles import waypoint_overlay
from diorama.editor.transform.parallax_view import drawn_shift
from diorama.editor.viewport.picking import pick_all, selection_cycle
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.nodes.visual.cameras import Camera2D
from diorama.runtime.nodes.visual.lights import Lamp3D
from diorama.runtime.render.debug_draw_options import DebugDrawOptions
from diorama.runtime.render.frame import HelperLines

_HANDLE_PICK_PIXELS = 8


@dataclass
class _MousePress:
    pointer: ViewportPointer
    previous_selection: list[Node]
    shift: Array  # from `_tool_shift`. It is kept, so that a stroke stays on one repeat of a parallax layer.
    is_dragging: bool = False
    drag: ToolDrag | None = None
    transaction: Transaction | None = None
    refusal: str = ""


class ToolInput:
    """One viewport's use of a tool: what its mouse hovers over, and the drag in progress."""

    def __init__(self, edited_scene: EditedScene, tool: Tool, debug_draw: DebugDrawOptions) -> None:
        """Parts of the physics world can be clicked only if `debug_draw` shows them."""
        self.edited_scene = edited_scene
        self.tool = tool
        self.hovered_handle = ""  # the name of the handle that is under the cursor or being dragged
        self._debug_draw = debug_draw
        self._hover = Hover()
        self.pointer: ViewportPointer | None = None  # None while the mouse is elsewhere
        self._press: _MousePress | None = None
        self._previewed: Node | None = None  # the node on which the brush shows a preview for this viewport

    @property
    def readout(self) -> str:
        return self._hover.readout

    def overlay_items(self, view: View) -> list[OverlayItem]:
        """Returns everything to draw. The selected node shows its own handles, if it has any, with every tool."""
        node = self.edited_scene.selection.primary
        marks: list[OverlayItem] = []
        if isinstance(node, Joint) and node.bodies:
            marks = joint_overlay(node, view)
        if not (marks and self.tool.yields_to_joint_handles):
            stroke = self._press if isinstance(self.tool, Brush) else None
            tool_view = view.shifted(stroke.shift if stroke else self._tool_shift(view))
            marks += [*self.tool.overlay_items(self.edited_scene, tool_view), *self._hover_items(tool_view)]
        if node:
            tool_handles = [mark for mark in marks if isinstance(mark, Handle) and mark.is_in_front_of_camera]
            marks += [it for it in self._node_overlay(node, view) if not _yields_to_handles(it, tool_handles)]
        if self._press and self._press.drag:
            marks += self._press.drag.overlay_items()
        return [mark for mark in marks if mark.is_in_front_of_camera]

    def handles(self, view: View) -> list[Handle]:
        return [mark for mark in self.overlay_items(view) if isinstance(mark, Handle)]

    def nodes_under(self, pointer: ViewportPointer) -> list[Node]:
        """Returns every node under the pointer, nearest first, including locked ones."""
        hits = pick_all(self.edited_scene.stage, pointer.view, pointer.pixel, self._debug_draw)
        return list(dict.fromkeys(node for hit in hits for node in selection_cycle(hit)))

    def press(self, pointer: ViewportPointer) -> None:
        self.cancel()
        self.pointer = pointer
        press = self._press = _MousePress(pointer, self.edited_scene.selection.nodes, self._tool_shift(pointer.view))
        if (isinstance(self.tool, Brush) or self.tool.drags_from_press) and not self._handle_at(pointer):
            press.is_dragging = True  # a stroke starts at once
            self._begin_drag(press)
            self.move(pointer)

    def move(self, pointer: ViewportPointer) -> None:
        with self.edited_scene.document.batch():
            self._move(pointer)

    def hold(self, seconds: float) -> bool:
        """Lets time pass for the drag in progress. Returns whether it acts on that."""
        press = self._press
        if not (press and press.drag and press.transaction and press.transaction.is_open and self.pointer):
            return False
        if (readout := press.drag.hold(self._for_drag(press, self.pointer), seconds)) is not None:
            self._hover = Hover(readout)
        return readout is not None

    def update_preview(self, view: View, is_shown: bool = True) -> bool:
        """Has a brush show in the scene what a click would paint. Returns whether the scene now looks different."""
        if not isinstance(brush := self.tool, Brush):
            return False
        pointer = replace(self.pointer, view=view) if is_shown and self.pointer and not self._press else None
        node = brush.target_node(self.edited_scene) if pointer else None
        old, self._previewed = self._previewed, node
        is_cleared = old is not None and old is not node and brush.show_preview(old, None)
        return (node is not None and brush.show_preview(node, pointer)) or is_cleared

    def helper_lines(self, view: View) -> list[HelperLines]:
        if isinstance(self.tool, Brush) and (node := self.tool.target_node(self.edited_scene)):
            return self.tool.helper_lines(node, view)
        return []

    def pick(self, pointer: ViewportPointer) -> bool:
        """Offers a click of the right button to a brush. Returns whether it took it."""
        if isinstance(self.tool, Brush) and (node := self.tool.target_node(self.edited_scene)):
            return self.tool.pick(node, pointer)
        return False

    def leave(self) -> None:
        if self._press is None:
            self.pointer = None
            self.hovered_handle = ""
            self._hover = Hover()

    def release(self) -> None:
        press, self._press = self._press, None
        if press and press.drag and press.transaction:
            self._hover = Hover()
            was_open = press.transaction.is_open
            with press.transaction.batch():
                press.drag.before_commit(press.transaction)
            press.transaction.commit()
            press.drag.close()
            if was_open:
                press.drag.after_commit()
        elif press and not press.is_dragging:
            try:
                self._click(press.pointer)
            except EditError as refusal:
                self._hover = self._hover._replace(readout=str(refusal))

    def cancel(self) -> bool:
        """Cancels any drag, and returns whether the button was down. Nothing more happens until the next press."""
        press, self._press = self._press, None
        if press and press.drag and press.transaction:
            self._hover = Hover()
            press.transaction.cancel()
            press.drag.close()
            if not self.edited_scene.selection.keys:  # the selection was the drag's copies or new block, now gone
                self.edited_scene.selection.set(
                    node for node in press.previous_selection if node in self.edited_scene.tree
                )
        return press is not None

    def press_key(self, name: str) -> None:
        """Runs one of the tool's key actions."""
        self._hover = Hover()
        try:
            self.tool.key_actions(self.edited_scene)[name]()
        except EditError as refusal:
            self._hover = Hover(str(refusal))

    def reset_tool(self) -> bool:
        """Discards the tool's unfinished operation. Returns whether there was one."""
        self.clear_hover()
        return self.tool.reset()

    def clear_hover(self) -> None:
        """Hides what the tool shows for the mouse's position until the next move, unless the button is down."""
        if not self._press:
            self._hover = Hover()

    def _move(self, pointer: ViewportPointer) -> None:
        press = self._press
        self.pointer = pointer
        if press is None:
            handle = self._handle_at(pointer)
            self.hovered_handle = handle.name if handle else ""
            if handle and handle.hint:
                self._hover = Hover(handle.hint)
                return
        elif not press.is_dragging and np.linalg.norm(pointer.pixel - press.pointer.pixel) >= DRAG_THRESHOLD_PIXELS:
            press.is_dragging = True
            self._begin_drag(press)
        if press and press.drag and press.transaction:
            self.tool.reset()
            readout = press.refusal
            if press.transaction.is_open:
                readout = press.drag.update(self._for_drag(press, pointer), press.transaction)
            self._hover = Hover(readout)
        elif press and press.refusal:
            self._hover = Hover(press.refusal)
        else:
            drag_start = press.pointer.shifted(press.shift) if press and press.is_dragging else None
            self._hover = self.tool.hover(self.edited_scene, self._for_tool(pointer), drag_start)

    def _tool_shift(self, view: View) -> Array:
        """Returns how far from its position a parallax layer draws the selected node, if the tool follows that."""
        node = self.edited_scene.selection.primary if self.tool.follows_parallax else None
        pixel = self.pointer.pixel if self.pointer and isinstance(self.tool, Brush) else None
        return drawn_shift(self.edited_scene.stage, node, view, pixel)

    def _for_tool(self, pointer: ViewportPointer) -> ViewportPointer:
        return pointer.shifted(self._tool_shift(pointer.view))

    def _for_drag(self, press: _MousePress, pointer: ViewportPointer) -> ViewportPointer:
        return pointer if isinstance(press.drag, BoxSelectDrag) else pointer.shifted(press.shift)

    def _node_overlay(self, node: Node, view: View) -> Iterator[OverlayItem]:
        edited_scene = self.edited_scene
        layer_view = view.shifted(drawn_shift(edited_scene.stage, node, view))
        yield from waypoint_overlay(edited_scene, node, layer_view)
        yield from cut_overlay(edited_scene, node, view)
        if len(edited_scene.selection.keys) == 1:
            mouse = self.pointer.pixel if self.pointer else np.divide(view.size, 2)
            yield from polygon_overlay(edited_scene, node, layer_view, mouse)
            if isinstance(node, Camera2D):
                yield from camera_limit_overlay(edited_scene, node, view)
            elif isinstance(node, Lamp3D):
                yield from lamp_overlay(edited_scene, node, view)

    def _hover_items(self, view: View) -> list[OverlayItem]:
        """Returns the hover's overlay. A brush's outline is computed anew, since it also follows strokes and edits."""
        if isinstance(self.tool, Brush) and self.pointer and (node := self.tool.target_node(self.edited_scene)):
            return self.tool.cursor_overlay(self.edited_scene, node, replace(self.pointer, view=view))
        return self._hover.overlay_items(view)

    def _handle_at(self, pointer: ViewportPointer) -> Handle | None:
        """Returns the handle under the pointer. Where two overlap, a filled one wins over a hollow one."""
        nearest = min(
            self.handles(pointer.view), key=lambda it: (it.distance(pointer.pixel), not it.is_filled), default=None
        )
        return nearest if nearest and nearest.distance(pointer.pixel) <= _HANDLE_PICK_PIXELS else None

    def _pick(self, pointer: ViewportPointer) -> Node | None:
        hits = pick_all(self.edited_scene.stage, pointer.view, pointer.pixel, self._debug_draw)
        return next((node for node in hits if not self.edited_scene.is_locked(node)), None)

    def _begin_drag(self, press: _MousePress) -> None:
        pointer = press.pointer.shifted(press.shift)
        # The handle is looked up now, since a key may have changed the selection while the button was down.
        if handle := self._handle_at(press.pointer):
            press.drag = handle.start_drag(pointer)
        elif isinstance(self.tool, Brush):
            node = self.tool.target_node(self.edited_scene)
            try:
                press.drag = self.tool.start_stroke(self.edited_scene, node, pointer) if node else None
            except EditError as refusal:
                press.refusal = str(refusal)
        elif self.tool.selects_on_click or self.tool.drags_from_press:
            grabbed = self.tool.start_drag(self.edited_scene, pointer, self._pick(press.pointer))
            press.drag = grabbed or BoxSelectDrag(self.edited_scene, self._debug_draw, press.pointer)
        if press.drag:
            press.transaction = self.edited_scene.document.begin(press.drag.label, is_direct=True)
            try:
                press.drag.begin(press.transaction)
            except EditError as refusal:
                press.transaction.cancel()
                press.refusal = str(refusal)

    def _click(self, pointer: ViewportPointer) -> None:
        handle = self._handle_at(pointer)
        if handle and handle.remove and pointer.shift_held:
            handle.remove()
        elif self.tool.selects_on_click:
            self._select(pointer, handle)
        else:
            self.tool.click(self.edited_scene, self._for_tool(pointer))
            self._hover = self.tool.hover(self.edited_scene, self._for_tool(pointer), None)

    def _select(self, pointer: ViewportPointer, handle: Handle | None) -> None:
        selection = self.edited_scene.selection
        node = self._pick(pointer)
        if handle and not pointer.shift_held and not (node and set(node.self_and_ancestors()) & set(selection.nodes)):
            return  # the click was meant for the handle, not for the node behind it
        order = selection_cycle(node) if node else []
        if not pointer.shift_held:
            selection.set(order[-1:] if selection.nodes == order[:1] else order[:1])
        elif order:
            selection.toggle(order[0])


def _yields_to_handles(mark: OverlayItem, tool_handles: list[Handle]) -> bool:
    """Returns whether to hide a hollow dot, which only offers a new point, near a handle of the tool."""
    return not mark.is_filled and any(
        it.distance(mark.polygon.mean(axis=0)) < 2 * _HANDLE_PICK_PIXELS for it in tool_handles
    )
