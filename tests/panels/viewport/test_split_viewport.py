"""The viewport's panes."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.preferences import PaneLayout, load_preferences
from diorama.editor.tabs import view_state
from diorama.editor.viewport.camera_preview import axis_view_name
from diorama.panels.viewport.panes import ViewportPanes
from tests.support.editor_driver import LEFT, drag, mouse
from tests.support.scenes import as_file


def shown(editor):
    return [it for it in editor.window.panes.viewports if it.isVisible()]


def click(viewport, node):
    for event in ("ButtonPress", "ButtonRelease"):
        mouse(viewport, event, viewport.view.project(node.world_matrix[:3, 3]))


def test_tools_and_commands_act_on_the_pane_that_was_used_last(editor, crates, space):
    editor.press("Ctrl+4")
    panes = shown(editor)
    assert len(panes) == 4
    if space.dimension == 3:
        assert [axis_view_name(it.camera.free) for it in panes] == ["", "Top", "Front", "Right"]
    front, crate = panes[2], crates[0]
    click(front, crate)
    assert editor.window.viewport is front and editor.edited_scene.selection.nodes == [crate]

    targets = [it.camera.free.target for it in panes]
    editor.press("F")
    moved = [not np.allclose(it.camera.free.target, old) for it, old in zip(panes, targets, strict=True)]
    assert moved == [False, False, True, False]

    start = crate.world_matrix[:3, 3]
    step = np.array([space.metre / 4, 0, 0])
    tip = next(it for it in front.tool_input.handles(front.view) if it.name == "X").polygon.mean(axis=0)
    drag(front, tip, tip + front.view.project(start + step) - front.view.project(start))
    assert crate.world_matrix[:3, 3] == pytest.approx(start + step, abs=space.metre / 50)

    button = front.parentWidget().findChild(QToolButton, "paneButton")
    QTest.mouseClick(button, LEFT)
    editor.qtbot.waitUntil(lambda: front.width() > editor.window.panes.width() - 4)
    assert shown(editor) == [front]
    assert front.view.project(front.camera.free.target) == pytest.approx(np.divide(front.view_size, 2), abs=1)
    editor.press("Ctrl+M")
    editor.press("F5")
    assert editor.window.game_view.isVisible() and not shown(editor)
    editor.press("F8")
    assert shown(editor) == panes and front.hasFocus()

    editor.press("Ctrl+1")
    assert shown(editor) == [editor.viewport] and editor.viewport.hasFocus()
    front.tool_input.overlay_items = pytest.fail  # a hidden pane must do no work
    editor.select("B")


def test_the_layout_and_each_camera_are_remembered(editor, qtbot):
    editor.press("Ctrl+2")
    first, top = shown(editor)
    drag(top, (50, 50), (90, 70), Qt.MouseButton.RightButton)
    handle = top.parentWidget().parentWidget().handle(1)
    QTest.mousePress(handle, LEFT, pos=QPoint(2, 50))
    mouse(handle, "Move", (-100, 50))
    QTest.mouseRelease(handle, LEFT, pos=QPoint(2, 50))
    assert top.width() > first.width() + 150

    again = EditedScene(as_file(editor.data), is_on_disk=False)
    view_state.apply_view_state(again, view_state.view_state_of(editor.edited_scene))
    views = [it.view.matrix for it in (first, top)]
    editor.session.scenes.open_tab(again)
    assert np.allclose([it.view.matrix for it in (first, top)], views)

    editor.session.view_options.close()
    assert load_preferences().pane_layout is PaneLayout.SIDE_BY_SIDE
    restored = ViewportPanes(editor.session)
    restored.setParent(editor.window)
    restored.resize(editor.window.panes.size())
    restored.show()
    assert [it.width() for it in restored.viewports] == pytest.approx([first.width(), top.width()], abs=2)
    restored.release()
