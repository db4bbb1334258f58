"""The tools, commands, docks, checks and field editors that a plug-in adds."""

import copy

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLabel, QSpinBox, QStyle

import diorama
from diorama.plugins import EditError
from tests.support.editor_driver import drag, dragging, mouse
from tests.support.plugins import click_fix, dock_titled, flush_events, log_of, menu_texts, problem_items
from tests.support.scenes import box, node, scene

BODIES = [node(name, "RigidBody3D", collider=box(1, 1, 1), position=[3 * x, 0, 0]) for x, name in enumerate("AB")]
HTML = "<img src=x><b>Bold</b> & more"


def test_a_command_runs_from_its_menu_and_shortcut_while_it_is_enabled(editor, api):
    plugin, runs = api(scene(*BODIES)), []
    selected = lambda: plugin.scene.selection  # noqa: E731
    plugin.add_command(
        "save", "Mine", lambda: runs.append(1), menu="Level/Lights", shortcut="Ctrl+Alt+K", enabled=selected
    )
    editor.press("Ctrl+Alt+K")
    editor.select("A")
    editor.press("Ctrl+Alt+K")
    editor.run("level lights mine")
    assert runs == [1, 1]


def test_a_refusal_is_a_warning_and_the_plugin_stays_on(editor, api):
    def refuse():
        raise EditError("Select a lamp first.")

    api(scene()).add_command("mine", "Mine", refuse)
    editor.run("Mine")
    assert "keeper: Select a lamp first." in log_of(editor) and "Mine" in menu_texts(editor)


def test_mistakes_in_adding_are_named(editor, api):
    plugin = api(scene())
    plugin.add_command("one", "One", print, shortcut="Ctrl+Alt+K")
    for number, (keys, owner) in enumerate({"ctrl+s": "Save", "Ctrl+Alt+K, A": "One", "Esc": "the viewport"}.items()):
        plugin.add_tool(f"tool{number}", "Late", shortcut=keys)
        assert f"Late has no shortcut, since {keys} is taken by {owner}." in log_of(editor)
    texts = menu_texts(editor)
    for message, add in {
        "already has a command with the id 'one'": lambda: plugin.add_command("one", "Two", print),
        "is not a shortcut": lambda: plugin.add_command("two", "Two", print, shortcut="Ctrl+Banana"),
        "no Material Design icon": lambda: plugin.add_command("two", "Two", print, icon="no-such-icon"),
        "'menu' must be": lambda: plugin.add_command("two", "Two", print, menu="Tools/"),
        "'run' must be a function": lambda: plugin.add_command("two", "Two", None),
        "'id' can't be empty": lambda: plugin.add_check("", print),
        "'hint' must be text": lambda: plugin.add_tool("two", "Two", hint=3),
        "must be a diorama.Number": lambda: plugin.add_tool("two", "Two", options={"size": 3}),
        "'size' must be": lambda: plugin.add_tool("two", "Two", options={"size": diorama.Number("big", "")}),
        "'area' must be": lambda: plugin.add_dock("two", "Two", QLabel, area="top"),
    }.items():
        with pytest.raises((TypeError, ValueError), match=message):
            add()
    assert menu_texts(editor) == texts


def test_a_drag_is_one_undo_step_that_escape_cancels(editor, api, space):
    plugin, events = api(space.scene(space.floor())), []

    def record(kind):
        def callback(event):
            events.append((kind, event))
            event.draw_line([event.start, event.point], "red")
            event.show_text(kind)
            if kind != "hover":
                with plugin.scene.edit("Dot") as edit:
                    edit.set_world_position(edit.add({"type": f"Node{space.dimension}D"}), event.point)

        return callback

    callbacks = {kind: record(kind) for kind in ("hover", "press", "drag", "release")}
    plugin.add_tool("dots", "Dots", options={"count": diorama.Integer(3, "")}, shortcut="Ctrl+Alt+K", **callbacks)
    editor.press("Ctrl+Alt+K")
    count = editor.window.viewport_dock.tool_buttons.editors["count"]
    count.selectAll()
    QTest.keyClicks(count, "7\r")
    viewport, before = editor.viewport, copy.deepcopy(editor.data)
    first, last = (np.append(space.vector(x, 0), 0)[:3] for x in (-3, 3))
    start, end = viewport.view.project(np.array([first, last]))
    mouse(viewport, "Move", start, Qt.MouseButton.NoButton)
    with dragging(viewport, start, end, modifiers=Qt.KeyboardModifier.ShiftModifier):
        line = viewport.tool_input.overlay_items(viewport.view)[-1]
        assert line.segments[0] == pytest.approx(np.array([start, end]), abs=1) and line.color == (1, 0, 0)
        assert viewport.tool_input.readout == "drag"
    assert [kind for kind, _ in events] == ["hover", "press", *["drag"] * 4, "release"]
    event = events[-1][1]
    assert (event.shift, event.ctrl, event.options) == (True, False, {"count": 7})
    assert event.start == pytest.approx(space.vector(-3, 0), abs=0.01)
    assert plugin.scene.cast_ray(*event.ray).point == pytest.approx(space.vector(3, 0), abs=0.01)
    assert len(plugin.scene.nodes()) == 8 and (editor.history.count(), editor.history.undoText()) == (1, "Dots")
    editor.press("Ctrl+Z")
    with dragging(viewport, start, end):
        assert editor.data != before
        editor.press("Esc")
    assert editor.data == before and events[-1][0] == "drag" and editor.history.index() == 0
    editor.click(start, modifiers=Qt.KeyboardModifier.ControlModifier)
    assert [kind for kind, _ in events[-2:]] == ["press", "release"] and events[-1][1].ctrl


def test_a_refusal_cancels_the_drag(editor, api):
    plugin = api(scene(*BODIES))

    def set_mass(mass):
        with plugin.scene.edit("Mass") as edit:
            edit.set(plugin.scene.find("A"), "mass", mass)

    plugin.add_tool("mass", "Weigh", press=lambda _: set_mass(7), drag=lambda _: set_mass(0))
    editor.run("Weigh")
    drag(editor.viewport, (50, 50), (200, 200))
    assert not editor.history.count() and editor.node("A").mass != 7
    assert log_of(editor).count("'mass' must be above 0") == 1 and "Weigh" in menu_texts(editor)


def test_listeners_hear_once_of_each_change(editor, api):
    plugin, heard = api(scene(*BODIES)), []
    plugin.on_scene_changed(lambda: heard.append(len(plugin.scene.nodes())))
    plugin.on_selection_changed(lambda: heard.append([it.name for it in plugin.scene.selection]))
    editor.select("A")
    flush_events()
    with plugin.scene.edit("Two") as edit:
        for _ in range(2):
            edit.add({"type": "Node"})
    flush_events()
    editor.press("Ctrl+Z")
    flush_events()
    assert heard == [["A"], 5, 3]


def test_a_check_follows_edits_of_other_nodes_and_its_fix_is_one_step(editor, api):
    plugin = api(scene(*BODIES))

    def check(found):
        is_heavier = found.name == "B" and found.get("friction") != plugin.scene.find("A").get("friction")
        return "It differs from A." if is_heavier else None

    def fix(found):
        with plugin.scene.edit("Ignored") as edit:
            edit.set(found, "friction", plugin.scene.find("A").get("friction"))

    plugin.add_check("differs", check, fix=fix, fix_label="Match")
    editor.qtbot.wait(300)
    editor.select("A")
    editor.enter("friction", "0.9")
    click_fix(editor, "differs from A")
    assert editor.node("B").friction == 0.9 and (editor.history.count(), editor.history.undoText()) == (2, "Match")
    editor.qtbot.waitUntil(lambda: not problem_items(editor, "differs from A"))


def test_a_field_editor_replaces_the_widget_of_its_prop_on_its_type(editor, api):
    plugin = api(scene(*BODIES, node("Wall", "StaticBody3D", collider=box(1, 1, 1), position=[0, 9, 0])))
    shown = []

    def create(field):
        spin = QSpinBox()
        spin.valueChanged.connect(field.set)
        spin.setValue(50)
        field.on_changed(lambda value: (shown.append(value), spin.setValue(round(value or 0))))
        return spin

    plugin.add_field_editor("spin", "friction", create, type="RigidBody3D")
    editor.select("A")
    assert not editor.history.count() and not editor.row("restitution").findChild(QSpinBox)
    editor.row("friction").findChild(QSpinBox).setValue(3)
    assert editor.node("A").friction == 3 and shown[-1] == 3
    plugin.scene.select(plugin.scene.nodes(type="RigidBody3D"))
    assert editor.row("friction") and shown[-1] is None
    editor.row("friction").findChild(QSpinBox).setValue(4)
    assert (editor.node("A").friction, editor.node("B").friction, editor.history.count()) == (4, 4, 2)
    editor.select("Wall")
    assert not editor.row("friction").findChild(QSpinBox)
    editor.select("A")
    editor.play_paused()
    editor.row("friction").findChild(QSpinBox).setValue(6)
    editor.step()
    assert editor.node("A").friction == 6 and plugin.scene.find("A").get("friction") == 4


def test_the_theme_leaves_a_plain_check_box_its_box(editor, api):
    check_box = QCheckBox("Option")
    api(scene()).add_dock("dock", "Mine", lambda: check_box, area="bottom")
    flush_events()
    assert check_box.isVisible()
    assert check_box.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth, None, check_box) > 8


def test_a_plugins_text_is_never_rich_text(editor, api):
    plugin = api(scene())
    plugin.add_tool("tool", HTML, hint=HTML, options={"size": diorama.Number(1, HTML)}, shortcut="Ctrl+Alt+K")
    plugin.add_dock("dock", HTML, QLabel)
    plugin.log(HTML)
    editor.press("Ctrl+Alt+K")
    option = editor.window.viewport_dock.tool_buttons.editors["size"]
    for tip in (editor.window.commands["tool.plugin.tool"].toolTip(), option.toolTip()):
        assert QTextDocumentFragment.fromHtml(tip).toPlainText().startswith(HTML)
    assert HTML in menu_texts(editor) and HTML in log_of(editor)
    assert dock_titled(editor, "‹img src=x>‹b>Bold‹/b> && more")
