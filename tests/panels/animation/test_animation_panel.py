"""The Animation panel, by mouse and keyboard in the real window."""

import json
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from diorama.panels.animation.add_track import AddTrackPopup
from diorama.panels.animation.call_dialog import CallDialog
from diorama.panels.animation.inspector_keys import key_button_of
from diorama.panels.widgets.number_edit import NumberEdit
from diorama.runtime.export.exporter import ExportOptions
from tests.support.editor_driver import drag, dragging, mouse
from tests.support.gameplay import behavior_node
from tests.support.keyframe_editing import door_scene, keys_of, times_of, track
from tests.support.scenes import Space, write

FLAT = Space(2)


def open_panel(editor):
    editor.window.dock_layout.raise_dock("Animation")
    QApplication.processEvents()
    QApplication.processEvents()
    return editor.window.animation.panel


def at(panel, time, row=None):
    """Returns a point on the ruler, or in a row of the dope sheet."""
    return panel.tracks.axis.x_of(time), 8 if row is None else 38 + 24 * row


def click(widget, point):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(*map(round, point)))


def type_into(editor, field, text):
    click(field, (20, 10))
    field.selectAll()
    editor.type(text)
    editor.press("Return")


@pytest.mark.long
def test_a_node_is_animated_by_recording_and_plays_so_in_the_game(editor, crates, space):
    editor.select("A")
    panel = open_panel(editor)
    panel.start_button.click()
    panel.clip_bar.record.trigger()
    click(panel.tracks.dope_sheet, at(panel, 0.26))
    editor.enter("position", str(space.vector(0, 4)[1]), index=1)
    panel.clip_bar.autoplay.trigger()
    assert (times_of(panel.editor), editor.history.count()) == ([0, 0.25], 3)
    assert "Recording" in panel.banner.label.text()
    editor.viewport.setFocus()
    editor.play_paused()
    assert space.where(crates[0])[1] == 2
    editor.step(20)
    assert space.where(editor.node("A"))[1] == pytest.approx(4)
    editor.press("F8")
    assert panel.tracks.isVisible()
    editor.select("B")
    assert panel.offer_button.isVisible()
    panel.offer_button.click()
    assert panel.editor.player.parent is crates[1]


def test_keys_are_dragged_copied_eased_and_deleted_in_the_dope_sheet(editor):
    editor.show(door_scene(FLAT))
    editor.select("Door")
    panel, start = open_panel(editor), json.dumps(editor.data)
    sheet, clip = panel.tracks.dope_sheet, panel.editor
    with dragging(sheet, at(panel, 1, 1), at(panel, 0.7, 1)):
        QTest.keyClick(sheet, Qt.Key.Key_Escape)
    assert json.dumps(editor.data) == start
    drag(sheet, at(panel, 1, 1), at(panel, 0.41, 1))
    drag(sheet, at(panel, 0.6, 3), at(panel, -0.02, 1))
    click(sheet, at(panel, 0.5))
    editor.press("Ctrl+C")
    editor.press("Ctrl+V")
    assert times_of(clip) == [0, 0.4, 0.5, 0.9]
    point = QPoint(*map(round, at(panel, 0.5, 1)))
    QApplication.sendEvent(sheet, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, sheet.mapToGlobal(point)))
    editor.pick_from_menu("Easing", "Hold")
    assert [key.easing for key in clip.tracks[0].keys] == ["linear", "linear", "hold", "hold"]
    sheet.setFocus()
    editor.press("Del")
    editor.press("Del")
    assert (times_of(clip), editor.node("Door") is not None) == ([0, 0.4], True)
    mouse(sheet, "ButtonDblClick", at(panel, 0.2, 1))
    type_into(editor, panel.tracks.key_bar.value.findChildren(QLineEdit)[0], "7")
    assert keys_of(clip)[1] == (0.2, (7, -200))
    drag(sheet, (at(panel, 1)[0] + 5, 22), (at(panel, 0.5)[0], 22))
    assert (clip.clip.length, editor.history.count()) == (0.5, 7)

    panel.tracks.curves_button.click()
    curves = panel.tracks.curves
    mark = next(it for it in curves.marks() if (it.time, it.component) == (0.2, 1))
    drag(curves, mark.point.toTuple(), (mark.point.x(), mark.point.y() - 20))
    time, (x, y) = keys_of(clip)[1]
    assert (time, x, y > -190) == (0.2, 7, True)
    assert not curves.grab().isNull()
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == start


@pytest.mark.long
def test_tracks_calls_and_clips_are_added_by_mouse(editor):
    editor.show(door_scene(FLAT, behavior_node("Score", "ScoreKeeper")))
    editor.select("Crate")
    panel = open_panel(editor)
    clip = panel.editor
    QApplication.processEvents()
    key_button_of(editor.row("rotation")).click()
    assert [(it.target, it.property) for it in clip.tracks] == [("../Door", "position"), ("../Crate", "rotation")]
    panel.tracks.track_list.add_button.click()
    popup = editor.visible_popup(AddTrackPopup)
    popup.chooser.choose(editor.node("Score"))
    QTest.keyClicks(popup.search, "call\r")
    dialog = editor.visible_popup(CallDialog)
    assert dialog.handlers.name == "addScore"
    dialog.findChild(NumberEdit).entered.emit(5)
    dialog.accept()
    assert [(key.handler, key.args) for key in clip.tracks[2].keys] == [("addScore", (5,))]
    editor.activate()
    panel.clip_bar.clip_menu.click()
    editor.pick_from_menu("Duplicate")
    panel.clip_bar.clip_menu.click()
    menu = QApplication.activePopupWidget()
    next(it for it in menu.actions() if it.text() == "Rename…").trigger()
    menu.close()
    dialog = editor.visible_popup(QInputDialog)
    dialog.setTextValue("Shut")
    dialog.accept()
    assert (list(clip.player.parsed_clips), clip.clip_name, len(clip.tracks)) == (["Open", "Shut"], "Shut", 3)


@pytest.mark.long
def test_a_layout_saved_before_the_panel_existed_gets_it_as_a_tab(editor):
    window, docks = editor.window, editor.window.docks
    docks["Animation"].setObjectName("Gone")
    window.dock_layout.save()
    docks["Animation"].setObjectName("Animation")
    window.dock_layout.restore()
    assert docks["Animation"] in window.tabifiedDockWidgets(docks["Problems"])
    assert docks["Timeline"].windowTitle() == "Replay"


@pytest.mark.long
def test_random_use_of_a_clip_with_broken_tracks_raises_nothing_and_undoes_to_the_start(editor, space):
    data, luck = door_scene(space), random.Random(space.dimension)
    data["root"]["children"][2]["props"]["clips"]["Open"]["tracks"] += [
        track("../Gone", "position", (0.5, [1, 2, 3])),
        track("../Crate", "friction", (0.2, "red"), (0.2, [1])),
        track("../Crate", "visible", (0.9, False), (0.1, True)),
        {"target": "../Door", "property": "rotation"},
    ]
    editor.show(data)
    panel, start = open_panel(editor), json.dumps(editor.data)
    page, bar = panel.tracks, panel.clip_bar
    shortcuts = ["Ctrl+X", "Ctrl+C", "Ctrl+V", "Ctrl+D", "Del", "Ctrl+A", "K", "Esc", "Space", "Shift+Left", "Ctrl+Z"]

    def point():
        marks = page.focusProxy().marks()
        anywhere = (luck.randrange(page.focusProxy().width()), luck.randrange(page.focusProxy().height()))
        return luck.choice(marks).point.toTuple() if marks and luck.random() < 0.5 else anywhere

    actions = [
        lambda: drag(page.focusProxy(), point(), point()),
        lambda: click(page.focusProxy(), point()),
        lambda: mouse(page.focusProxy(), "ButtonDblClick", (point()[0], luck.randrange(26, 180))),
        lambda: click(page.track_list, (luck.choice([50, 180]), luck.randrange(26, 180))),
        lambda: (page.setFocus(), editor.press(luck.choice(shortcuts))),
        lambda: (page.setFocus(), editor.press(luck.choice(shortcuts))),
        lambda: luck.choice([bar.record, bar.play, bar.stop, bar.autoplay]).trigger(),
        page.curves_button.click,
    ]
    for _ in range(150):
        luck.choice(actions)()
        if popup := QApplication.activePopupWidget():
            popup.close()
            editor.activate()
        panel.grab()
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == start


def test_saving_exporting_and_copying_never_see_the_preview(editor, tmp_path):
    path = write(tmp_path / "a.scene.json", door_scene(FLAT))
    editor.window.files.open_path(path)
    editor.select("Door")
    panel, exports = open_panel(editor), editor.window.files.exports

    def outputs():
        editor.window.commands["copy"].trigger()
        editor.window.commands["save"].trigger()
        exports._export(editor.edited_scene, ExportOptions("resolved", tmp_path / "out.json"))
        return QApplication.clipboard().text(), path.read_text("utf-8"), (tmp_path / "out.json").read_text("utf-8")

    at_rest = outputs()
    click(panel.tracks.dope_sheet, at(panel, 0.5))
    assert outputs() == at_rest
    assert editor.field("position", 1).text() == "-200"
    editor.window.dock_layout.raise_dock("Log")
    editor.qtbot.waitUntil(lambda: editor.node("Door").position == (0, -100))
