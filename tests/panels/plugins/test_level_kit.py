"""The example plug-in, used in the real window as a level designer would."""

import ast

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QTreeWidget

from diorama import resources
from tests.support.editor_driver import drag
from tests.support.plugins import click_fix, click_switch, dock_titled, flush_events, log_of, open_dialog, problem_items


@pytest.fixture
def kit(editor, space):
    def coin(name, at):
        return space.body(name, "Area", at, space.ball(0.25), script={"name": "Pickup"})

    floor, step = space.block("Floor", (0, -0.5), (16, 1)), space.block("Step", (0, 0.25), (1, 0.5))
    editor.show(space.scene(floor, step, coin("Coin", (-6, 1)), coin("Lost", (6, -0.5))))
    dialog = open_dialog(editor)
    click_switch(dialog, "level_kit")
    dialog.close()
    editor.activate()
    yield
    assert "failed" not in log_of(editor) and "taken" not in log_of(editor)


def drag_on_floor(editor, space, *xs):
    points = np.array([np.append(space.vector(x, 0), 0)[:3] for x in xs])
    drag(editor.viewport, *editor.viewport.view.project(points))


def coin_places(editor, space):
    coins = [it for it in editor.node(".").children if it.name.startswith("Coin")]
    return np.array([space.where(it) for it in coins[1:]])


def test_it_imports_only_the_public_api():
    code = ast.parse(resources.text("examples/plugins/level_kit.py"))
    modules = {it.module for it in ast.walk(code) if isinstance(it, ast.ImportFrom)}
    modules |= {name.name for it in ast.walk(code) if isinstance(it, ast.Import) for name in it.names}
    assert {it for it in modules if it.startswith("diorama")} == {"diorama", "diorama.plugins"}


def test_copies_follow_the_ground_or_an_arch(editor, space, kit):
    editor.press("Shift+L")
    drag_on_floor(editor, space, -4, 4)
    assert "Select the node to lay copies of first." in log_of(editor) and not editor.history.count()
    editor.select("Coin")
    drag_on_floor(editor, space, -4, 4)
    assert coin_places(editor, space) == pytest.approx(np.array([(-4, 1), (-2, 1), (0, 1.5), (2, 1), (4, 1)]), abs=0.02)
    editor.press("Ctrl+Z")
    assert not len(coin_places(editor, space))
    for name, text in (("count", "3"), ("arch", "2")):
        field = editor.window.viewport_dock.tool_buttons.editors[name]
        field.selectAll()
        QTest.keyClicks(field, text + "\r")
    drag_on_floor(editor, space, -4, 4)
    assert coin_places(editor, space) == pytest.approx(np.array([(-4, 1), (0, 3), (4, 1)]), abs=0.02)


def test_a_buried_pickup_is_dug_out(editor, space, kit):
    click_fix(editor, "buried in Floor")
    assert space.where(editor.node("Lost")) == pytest.approx((6, 0.25), abs=0.02)
    editor.qtbot.waitUntil(lambda: not problem_items(editor, "buried"))


def test_the_dock_counts_and_selects_and_friction_has_materials(editor, space, kit):
    def selected():
        return [it.name for it in editor.edited_scene.selection.nodes]

    table = dock_titled(editor, "Level Contents").findChild(QTreeWidget)
    editor.select("Coin")
    editor.press("Ctrl+D")
    flush_events()
    first = table.topLevelItem(0)
    assert (first.text(0), first.text(1)) == ("Pickup", "3")
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(first).center())
    assert len(selected()) == 3
    editor.select("Step")
    editor.run("Select Similar")
    assert selected() == ["Floor", "Step"]
    editor.enter("friction", "ice")
    assert editor.node("Floor").friction == editor.node("Step").friction == 0.02
    for text in ("0.8", "slippery"):
        editor.enter("friction", text)
    assert editor.node("Step").friction == 0.8 and editor.row("friction").findChild(QComboBox).currentText() == "0.8"
