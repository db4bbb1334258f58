"""Helpers for tests of the viewport's tools."""

from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.geometry.free_camera import enclosing_box
from tests.support.scenes import node


def visible_box(space, name, at, size, kind="StaticBody", **props):
    collider = space.box(*size)
    look = node("Look", "MeshInstance3D" if space.dimension == 3 else "ColorRect2D", size=collider["size"])
    return space.body(name, kind, at, collider, look, **props)


def extents(hand, path="%Thing"):
    """The boxes around what it draws and around what the engine holds."""
    edited_scene, body = hand.edited_scene, hand.edited_scene.tree.find(path)
    dimension = edited_scene.tree.dimension
    shown = enclosing_box(edited_scene.stage.draw_list.world_bounds(body.walk()))[:, :dimension]
    return shown, edited_scene.physics.bounds_of(body)[:, :dimension]


def drag_tool(hand, start, end, **keys):
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(start), **keys))
    hand.move_to(end, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout
