"""Listing, searching, hearing, renaming and moving files in the Assets dock."""

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.panels.assets.move_dialog import MoveDialog, NameDialog
from diorama.panels.assets.tile_delegate import name_lines
from diorama.runtime.assets.sounds import encode_wav
from tests.support import models
from tests.support.editor_driver import LEFT, xdotool
from tests.support.scenes import change, node, scene, write
from tests.support.systems import skip_on_windows


@pytest.fixture
def dock(editor, tmp_path):
    game = tmp_path / "game"
    models.save(game / "art/arch.glb", models.arch())
    write(game / "art/wall.material.json", {"format": 1, "type": "material"})
    for name in ("notes10.txt", "notes2.txt", ".hidden"):
        (game / name).write_text("")
    level = scene(node("Arch", "ModelInstance3D", model="art/arch.glb"))
    editor.window.files.open_path(write(game / "level.scene.json", level))
    return editor.window.assets


def names(editor):
    files = editor.window.assets.files
    editor.qtbot.waitUntil(lambda: not files.is_listing)
    return [it.path.name for it in files.entries]


def centre_of(dock, name):
    return dock.view.visualRect(dock.files.index_of(dock.folder / name)).center()


def answer_dialogs(editor, name=""):
    """Types the name where one is asked for, and confirms each dialog. Returns the lines that they list."""
    shown = []

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, NameDialog):
            QTest.keyClicks(dialog.field, name)
        elif isinstance(dialog, MoveDialog):
            shown.extend(dialog.changes.item(row).text() for row in range(dialog.changes.count()))
        else:
            return
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    timer = QTimer(editor.window, interval=10)
    timer.timeout.connect(answer)
    timer.start()
    return shown


def test_every_file_is_listed_and_the_search_goes_through_subfolders(editor, dock, qtbot):
    assert names(editor) == ["art", "level.scene.json", "notes2.txt", "notes10.txt"]
    (dock.folder / "march.py").write_text("")
    qtbot.waitUntil(lambda: "march.py" in names(editor))
    QTest.keyClicks(dock.search, "ARCH")
    assert names(editor) == ["arch.glb", "march.py"]
    QTest.keyClicks(dock.search, " art")
    assert names(editor) == ["arch.glb"]

    metrics = QFontMetrics(dock.view.font())
    width = metrics.horizontalAdvance("platform-grass-")
    assert name_lines("platform-grass-large", metrics, width) == ["platform-grass-", "large"]
    assert name_lines("platform-grass-large-round-with-a-flag-2", metrics, width)[1].endswith("flag-2")


@skip_on_windows("the file that SDL plays into can't be read meanwhile")
def test_a_sound_shows_its_waveform_and_plays_until_it_is_stopped(editor, dock, qtbot, tmp_path, monkeypatch):
    heard = tmp_path / "heard.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(heard))
    fading = np.linspace(20_000, 0, 8000 * 20) * np.sin(np.arange(8000 * 20) / 3)
    (dock.folder / "fade.wav").write_bytes(encode_wav(fading.astype(np.int16).tobytes(), 1, 8000))
    dock.reveal(dock.folder / "fade.wav")
    preview = dock.sound_preview
    qtbot.waitUntil(lambda: preview.length.text() == "20.0 s", timeout=30_000)
    assert not heard.exists()  # no device is opened for a waveform
    assert preview.waveform.peaks[[0, 256, -1]] == pytest.approx([1, 0.5, 0], abs=0.05)
    QTest.mouseClick(preview.button, LEFT)
    qtbot.waitUntil(lambda: np.fromfile(heard, np.int16).max(initial=0) > 15_000)
    assert preview.is_playing
    QTest.mouseClick(preview.button, LEFT)
    assert not preview.is_playing


def test_a_folder_is_renamed_and_undo_takes_that_in_turn_with_the_edits(editor, dock):
    game, edited_scene = dock.folder, editor.edited_scene
    editor.window.materials.open(game / "art/wall.material.json")
    editor.activate()
    change(edited_scene, "Arch", "position", [1, 0, 0])
    names(editor)
    QTest.mouseClick(dock.view.viewport(), LEFT, pos=centre_of(dock, "art"))
    shown = answer_dialogs(editor, "models")
    editor.press("F2")
    assert shown == ["level.scene.json", "art/arch.glb  →  models/arch.glb"] and "models" in names(editor)
    assert dock.view.selected_paths == [game / "models"]
    assert list(editor.window.materials.by_path) == [game / "models/wall.material.json"]
    editor.window.materials.close()
    editor.window.files.file_watcher.check_files()
    assert editor.edited_scene is edited_scene

    def state():
        return editor.node("Arch").position[0], editor.node("Arch").model

    change(edited_scene, "Arch", "position", [2, 0, 0])
    states = [state()]
    for command in ("undo", "undo", "undo", "redo", "redo", "redo"):
        editor.window.commands[command].trigger()
        states.append(state())
        assert (game / states[-1][1]).exists()
    back = [(2, "models/arch.glb"), (1, "models/arch.glb"), (1, "art/arch.glb"), (0, "art/arch.glb")]
    assert states == back + back[-2::-1]


@pytest.mark.long
def test_the_open_scene_is_dragged_into_a_new_folder(editor, dock, qtbot):
    game = dock.folder
    answer_dialogs(editor, "levels")
    dock.new_folder()
    editor.activate()
    assert "levels" in names(editor)
    start, end = (
        dock.view.viewport().mapToGlobal(centre_of(dock, it)).toTuple() for it in ("level.scene.json", "levels")
    )
    moves = [word for point in np.linspace(start, end, 5).astype(int) for word in ("mousemove", *point, "sleep", 0.1)]
    with xdotool("mousemove", *start, "mousedown", 1, *moves, "sleep", 0.2, "mouseup", 1, wait=False):
        qtbot.waitUntil(lambda: editor.edited_scene.document.path == game / "levels/level.scene.json", timeout=30_000)
    assert editor.node("Arch").model == "../art/arch.glb" and dock.folder == game
    QTest.mouseClick(dock.undo_button, LEFT)
    assert "level.scene.json" in names(editor) and editor.node("Arch").model == "art/arch.glb"
