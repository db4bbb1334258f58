"""Drives the tile tools in the real window, on maps whose cells are 32 pixels."""

from PySide6.QtCore import Qt

from diorama.editor.tools.tool import OverlayPictures
from tests.support.editor_driver import drag, mouse
from tests.support.scenes import scene
from tests.support.window import viewport_pixel


def start_painting(editor, *maps, keys="Shift+1"):
    """Shows the maps, takes up a tool on the one named Tiles, and returns that map."""
    editor.show(scene(*maps, dimension=2))
    editor.select("Tiles")
    editor.press(keys)
    return editor.node("Tiles")


def cell(editor, column, row):
    return viewport_pixel(editor, (32 * column + 16, 32 * row + 16))


def drag_cells(editor, start, end, *args, **options):
    drag(editor.viewport, cell(editor, *start), cell(editor, *end), *args, **options)


def hover(editor, column, row, **options):
    mouse(editor.viewport, "Move", cell(editor, column, row), Qt.MouseButton.NoButton, **options)


def previewed_count(editor):
    """Returns the number of see-through tiles and tinted rectangles over the viewport."""
    items = editor.viewport.tool_input.overlay_items(editor.viewport.view)
    return sum(len(places) for it in items if isinstance(it, OverlayPictures) for _, places in it.pictures)
