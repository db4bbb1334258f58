"""The dialog in which a sprite's animations are made."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from diorama.editor.assets.replace_visual import replace_visuals
from diorama.panels.sprite_frames.dialog import AnimationsDialog
from tests.support import aseprite
from tests.support.editor_driver import LEFT, drag
from tests.support.platformer import level, player
from tests.support.scenes import node, scene, write


def open_dialog(editor, folder, **props):
    data = scene(node("Hero", "AnimatedSprite2D", **props), dimension=2)
    editor.window.files.open_path(write(folder / "level.scene.json", data))
    editor.select("Hero")
    editor.window.commands["edit_animations"].trigger()
    return editor.visible_popup(AnimationsDialog)


def pick(dialog, first, last=None):
    ends = (dialog.picker.frame_rect(it).center() for it in (first, first if last is None else last))
    drag(dialog.picker, *((it.x(), it.y()) for it in ends))


def enter(field, text, key=Qt.Key.Key_Return):
    QTest.mouseClick(field, LEFT, pos=QPoint(20, 10))
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, key)
    QApplication.processEvents()


def choose_in_file_dialog(file):
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
    dialog.accept()


def rename(dialog, name):
    dialog.animations.rename_button.click()
    enter(next(it for it in dialog.animations.findChildren(QLineEdit) if it.isVisible()), name)
    QApplication.processEvents()


@pytest.fixture
def sheet(tmp_path):
    Image.new("RGBA", (64, 32), "red").save(tmp_path / "sheet.png")
    return tmp_path / "sheet.png"


def test_an_animation_is_made_from_a_bare_sprite_and_undone(editor, sheet):
    dialog = open_dialog(editor, sheet.parent)
    props = lambda: editor.data["root"]["children"][0].get("props", {})  # noqa: E731
    QTimer.singleShot(0, lambda: choose_in_file_dialog(sheet))
    dialog.sheet_bar.choose_button.click()
    editor.qtbot.waitUntil(dialog.sheet_bar.counts[0].isEnabled)
    for field, count in zip(dialog.sheet_bar.counts, "42", strict=True):
        enter(field, count)
    dialog.animations.add_button.click()
    menu = editor.visible_popup(QMenu)
    next(it for it in menu.actions() if it.text() == "run").trigger()
    menu.close()
    pick(dialog, 1, 6)
    pick(dialog, 2)
    pick(dialog, 7)
    dialog.selection_buttons[0].click()
    enter(dialog.duration, "2")
    enter(dialog.fps, "30")
    enter(dialog.fps, "99", Qt.Key.Key_Escape)
    dialog.loops.click()
    rename(dialog, " dash ")
    made = {"frames": [1, 5, 7, 6], "durations": [1, 1, 2, 1], "fps": 30, "loop": False}
    wanted = {"frameWidth": 16, "frameHeight": 16, "autoplay": "dash", "animations": {"dash": made}}
    assert (props(), dialog.isVisible()) == ({"texture": "$sheet"} | wanted, True)
    editor.qtbot.waitUntil(lambda: not dialog.preview.is_playing)
    assert dialog.preview.place == 3
    while dialog.undo_button.isEnabled():
        dialog.undo_button.click()
    assert (props(), dialog.animations.list.count(), dialog.redo_button.isEnabled()) == ({}, 0, True)
    dialog.close()


def test_frames_are_repeated_reversed_and_removed_and_a_taken_name_is_refused(editor, sheet):
    dialog = open_dialog(editor, sheet.parent, texture="sheet.png", frameWidth=16, animations={"a": {"to": 2}, "b": {}})
    strip = dialog.strip
    QTest.mouseClick(strip.viewport(), LEFT, pos=strip.visualItemRect(strip.item(0)).center())
    dialog.selection_buttons[2].click()
    dialog.selection_buttons[1].click()
    dialog.reverse_button.click()
    assert editor.node("Hero").clips["a"].frames == [2, 0, 1, 0]
    strip.select([0, 3])
    QTest.keyClick(strip, Qt.Key.Key_Delete)
    assert list(editor.node("Hero").clips["a"].frames) == [0, 1]
    rename(dialog, "b")
    assert (dialog.note.text(), dialog.animations.list.item(0).text()) == ('The name "b" is taken.', "a")
    dialog.animations.duplicate_button.click()
    assert editor.node("Hero").clips[dialog.animations.current] == editor.node("Hero").clips["a"]
    dialog.animations.remove_button.click()
    assert list(editor.node("Hero").clips) == ["a", "b"]
    dialog.close()


def test_it_follows_an_aseprite_file_that_is_saved_or_damaged(editor, tmp_path):
    file = tmp_path / "hero.aseprite"
    file.write_bytes(aseprite.hero(("idle", 0, 1, 0, 0)))
    dialog = open_dialog(editor, tmp_path, texture=file.name)
    for content, names in ((aseprite.hero(("idle", 0, 0, 0, 0), ("run", 1, 3, 0, 0)), 2), (b"damaged", 0)):
        file.write_bytes(content)
        editor.window.files.file_watcher.check_files()
        editor.qtbot.waitUntil(lambda names=names: dialog.animations.list.count() == names)
        dialog.grab()
    assert "damaged" in dialog.picker.empty_text
    dialog.close()


def test_a_players_still_sprite_is_animated_and_fitted_to_it(editor, sheet):
    editor.window.files.open_path(write(sheet.with_name("level.scene.json"), level(player())))
    replace_visuals(editor.edited_scene, [editor.node("Player")], sheet)
    editor.select("Player/Skin")
    editor.window.commands["animate_sprite"].trigger()
    dialog = editor.visible_popup(AnimationsDialog)
    enter(dialog.sheet_bar.counts[1], "2")
    dialog.sheet_bar.fit_button.click()
    pick(dialog, 1)
    skin = editor.node("Player/Controller").animated_skin()
    assert (skin.scale, list(skin.clips[skin.autoplay].frames)) == ((60 / 16, 60 / 16), [1])
    dialog.close()
