"""Helpers for tests of the viewport's tools."""

from editor.tools.tool import Pointer
from runtime.geometry.free_camera import enclosing
from tests.support.scenes import node


def visible_box(space, name, at, size, kind="StaticBody", **props):
    collider = space.box(*size)
    look = node("Look", "MeshInstance3D" if space.dimension == 3 else "ColorRect2D", size=collider["size"])
    return space.body(name, kind, at, collider, look, **props)


def extents(hand, path="%Thing"):
    """The boxes around what it draws and around what the engine holds."""
    workspace, body = hand.workspace, hand.workspace.tree.find(path)
    dimension = workspace.tree.dimension
    shown = enclosing(workspace.stage.draw_list.boxes(body.walk()))[:, :dimension]
    return shown, workspace.physics.bounds_of(body)[:, :dimension]


def drag_tool(hand, start, end, **keys):
    hand.tools.press(Pointer(hand.view, hand.pixel_of(start), **keys))
    hand.move_to(end, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout
