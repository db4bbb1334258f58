"""Every command, tool and dock in a random order, with random use of what each opens. DIORAMA_SEEDS sets how often.

They are taken from the window's registries, so a new one is reached without being listed here.
"""

import json
import os
import random
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QSignalBlocker, QThread, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QMessageBox, QProgressDialog

import diorama
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import all_presets
from diorama.panels.dialogs.asset_window import AssetWindow
from diorama.panels.dialogs.build_game import BuildGameDialog
from diorama.panels.dialogs.command_palette import CommandPalette
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from tests.support import aseprite, tiled_maps
from tests.support.art import polygon_ground, save_quarters
from tests.support.editor_driver import drag
from tests.support.materials import block, glowing_quarters
from tests.support.model_kits import KIT
from tests.support.random_use import act, answer_whatever_opened, poke, use
from tests.support.rich_level import LEVEL_NAME, rich_files, write_rich_level
from tests.support.scenes import Space, node, scene, write
from tests.support.terrain_sheets import BLOB, sheet_pixels, terrain_json, write_tile_set
from tests.support.tiles import tiles

pytestmark = pytest.mark.long

PARTS = 6  # of a tour, each in a window of its own
POKES = 6  # in each dialog, window and dock
EARLIER_COMMANDS = {
    "undo": ["duplicate"],
    "redo": ["duplicate", "undo"],
    "ungroup": ["group"],
    "export_again": ["export"],
    "export_on_save": ["export"],
    "next_tab": ["new_2d"],
    "last_tab": ["new_3d"],
    "maximise_pane": ["panes_four"],
}


def write_level(folder, dimension):
    """Adds to the rich level whatever else a command or a tool needs, and files for the dialogs to choose."""
    files, space = rich_files(dimension), Space(dimension)
    write_rich_level(folder, files)
    picture, material = save_quarters(folder / "picture.png").name, glowing_quarters(folder)
    tiled_maps.save_map(folder, tiled_maps.tile_set(), tiled_maps.layer())
    write(folder / "part.scene.json", scene(space.block("Step", (0, 0), (1, 1)), dimension=dimension))
    if dimension == 3:
        more = [
            block("Painted", position=(-3, 1, 0), materialFile=material),
            node("Statue", "RigidBody3D", node("Model", "ModelInstance3D", model=KIT[1]), position=[0, 3, 6]),
            node("Loose", "ModelInstance3D", model=KIT[2], position=[6, 0, 6]),
            node("Land", "Terrain3D", resolution=17, size=[8, 8], position=[-10, 0, 0]),
            node("Voxels", "VoxelGrid3D", voxels=[[0, 0, 0, 1]], position=[8, 0, 0]),
            node("Rocks", "InstancedMesh3D", transforms=[[0, 0, 0]]),
            node("Woods", "Scatter3D", models=KIT),
        ]
    else:
        (folder / "land").mkdir()
        write_tile_set(folder / "land", sheet_pixels(BLOB), terrainSets=terrain_json(BLOB))
        (folder / "hero.ase").write_bytes(aseprite.hero(("run", 1, 3, 0, 0)))
        more = [
            node("Sign", "StaticBody2D", node("Picture", "Sprite2D", texture=picture), position=[-100, -200]),
            node("Loose", "Sprite2D", texture=picture, position=[100, -200]),
            node("Hero", "AnimatedSprite2D", texture="hero.ase", position=[200, -200]),
            polygon_ground(at=(300, 0)) | {"name": "Hill"},
            tiles([[1, 2]], tileSet="land/ground.tileset.json", position=[0, -300]) | {"name": "Land"},
            tiles([[1, 1]], texture=picture, position=[0, -400]) | {"name": "Plain"},
        ]
    part = {
        "name": "Part",
        "instance": "part.scene.json",
        "overrides": {"position": space.vector(-6, 2), "visible": False},
    }
    files[LEVEL_NAME]["root"]["children"] += [*more, part]
    return write_rich_level(folder, files)


class DialogUser:
    """Uses and then closes each dialog or menu that waits in an event loop of its own."""

    def __init__(self, rng, folder):
        self._rng, self._folder = rng, folder
        self._steps = Counter()
        # A timer does not fire while its own slot runs, and a step may open the next dialog.
        self.timer = QTimer(interval=20, timeout=lambda: QTimer.singleShot(0, self._step))

    def _step(self):
        rng, top = self._rng, QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if not top or isinstance(top, QProgressDialog) or not QThread.currentThread().loopLevel():
            return
        self._steps[top] += 1
        match top:
            case QMenu():
                top.close()
                rng.choice(top.actions()).trigger()
            case QFileDialog() if self._steps[top] == 1 and (file := self._file_for(top)):
                top.findChild(QLineEdit, "fileNameEdit").setText(str(file))
                top.accept()
            case QMessageBox():
                rng.choice(top.buttons()).click()
            case QFileDialog() | BuildGameDialog() | CommandPalette():  # the palette might quit
                top.reject()
            case QDialog() if self._steps[top] <= POKES:
                poke(rng, top)
            case QDialog() if self._steps[top] == POKES + 1:
                top.accept()
            case _:
                top.close()

    def _file_for(self, dialog):
        patterns = re.findall(r"\*[\w.]+", dialog.selectedNameFilter())
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return self._folder / f"made{self._rng.randrange(10**6)}{patterns[0][1:] if patterns else ''}"
        files = sorted(file for pattern in patterns for file in self._folder.rglob(pattern))
        return files and self._rng.choice(files)


class Tour:
    def __init__(self, rng, editor, level):
        self.rng, self.editor, self.window = rng, editor, editor.window
        self._level = level
        self._open_the_level()
        self.unreached = []  # the commands that nothing enabled

    def stops(self):
        commands = [it for it in self.window.commands.registry if it.id != "quit"]
        stops = [partial(self.run_command, it) for it in commands]
        stops += [partial(self.use_dock, it) for it in self.window.docks]
        presets = self.rng.sample(all_presets(self.edited_scene.tree.dimension), 4)
        stops += [partial(self.add_ready_made, it) for it in presets]
        return self.rng.sample(stops, len(stops))

    def return_to_the_level(self):
        answer_whatever_opened(self.rng, self.editor)
        self.editor.session.play_mode.stop()
        if self.edited_scene not in self.editor.session.scenes.all:
            self._open_the_level()
        self.editor.session.scenes.switch_to(self.edited_scene)
        self.window.dock_layout.raise_dock("Inspector")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the main event loop would

    def run_command(self, command):
        if not self._enable(command):
            self.unreached.append(command.id)
            return
        self.window.commands.refresh()
        self.window.commands[command.id].trigger()
        QApplication.processEvents()
        self._use_what_opened()
        if command.id.startswith("tool."):
            self._use_tool()
        elif command.id == "explore":
            self._use_findings()
        elif self.rng.random() < 0.3:
            act(self.rng, self.editor)
        if command.checked and command.menu.startswith("View") and self.rng.random() < 0.7:
            self.window.commands[command.id].trigger()  # or every later frame would draw all the overlays

    def use_dock(self, id):
        if self.rng.random() < 0.3:
            self._play()
        self.window.dock_layout.raise_dock(id)
        QApplication.processEvents()
        use(self.rng, self.editor, self.window.docks[id].widget(), 2 * POKES)
        self._use_what_opened()

    def add_ready_made(self, preset):
        self.edited_scene.selection.set([])
        self.window.commands.run_command(lambda: add_preset(self.edited_scene, preset))
        use(self.rng, self.editor, self.window.inspector, POKES)

    def _open_the_level(self):
        self.window.files.open_path(self._level)
        self.edited_scene, self.first_text = self.editor.edited_scene, json.dumps(self.editor.data)

    def _enable(self, command):
        """Looks for a selection, or else another state of the editor, in which the command is enabled."""
        nodes = list(self.edited_scene.tree.root.walk())
        selections = [[it] for it in self.rng.sample(nodes, len(nodes))]
        groups = [self.rng.choices(self.edited_scene.tree.root.children or nodes, k=3) for _ in range(5)]
        with QSignalBlocker(self.edited_scene.selection):  # the panels need not show each try
            for selection in [*groups, *selections] if self.rng.random() < 0.3 else [*selections, *groups]:
                self.edited_scene.selection.set(selection)
                if command.enabled():
                    break
        self.edited_scene.selection.changed.emit()
        if command.enabled():
            return True
        if command.menu.startswith("Play"):
            self._play()
            return command.enabled()
        return self._enable_by_a_brush(command) or self._enable_by_an_earlier_command(command)

    def _enable_by_a_brush(self, command):
        toolbox = self.editor.session.toolbox
        for painted in [it for it in self.edited_scene.tree.root.walk() if isinstance(it, TileMap2D | ModelCopies)]:
            self.edited_scene.selection.set([painted])
            for brush in toolbox.available_brushes[:1]:
                toolbox.select(brush)
                if command.enabled():
                    return True
        return False

    def _enable_by_an_earlier_command(self, command):
        for id in EARLIER_COMMANDS.get(command.id, ()):
            self.run_command(self.window.commands.registry[id])
        return command.enabled()

    def _play(self):
        for id in ["play", "pause", "step", "step", "step", "step_back"]:
            self.window.commands.refresh()
            self.window.commands[id].trigger()

    def _use_what_opened(self):
        for top in QApplication.topLevelWidgets():
            if shiboken6.isValid(top) and top.isVisible() and isinstance(top, QDialog | AssetWindow):
                if not isinstance(top, BuildGameDialog | CommandPalette):
                    use(self.rng, self.editor, top, POKES)
                if shiboken6.isValid(top) and not isinstance(top, QDialog):
                    top.close()
                elif isinstance(top, BuildGameDialog | CommandPalette):
                    top.reject()

    def _use_tool(self):
        viewport, primary = self.window.viewport, self.edited_scene.selection.primary
        centre = np.divide(viewport.view_size, 2)
        if hasattr(primary, "world_matrix"):
            self.window.commands["frame"].trigger()
        for _ in range(3):
            start, end = ([it + self.rng.uniform(-60, 60) for it in centre] for _ in range(2))
            drag(viewport, start, self.rng.choice([start, end, end]))
            QApplication.processEvents()
        use(self.rng, self.editor, self.window.viewport_dock, 2)

    def _use_findings(self):
        runner = self.editor.session.explore
        self.editor.qtbot.waitUntil(lambda: bool(runner.results.findings or not runner.results.search), timeout=60_000)
        self.use_dock("Explore")
        runner.close()


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_a_tour_of_the_editor_raises_nothing_and_can_all_be_undone(editor, space, seed, part, tmp_path, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    editor.window.resize(1100, 700)  # its frames are most of the cost
    rng, level = random.Random(seed), write_level(tmp_path / "game", space.dimension)
    assert not [it for it in diorama.check(level) if it.severity == "error"]  # or Play would not start
    tour, dialog_user = Tour(rng, editor, level), DialogUser(rng, tmp_path / "game")
    dialog_user.timer.start()
    try:
        for stop in (stops := tour.stops()[part::PARTS]):
            print(getattr(stop.args[0], "id", stop.args[0]))  # pytest shows it after a failure
            stop()
            tour.return_to_the_level()
    finally:
        dialog_user.timer.stop()
    print("Never enabled:", *tour.unreached)
    assert len(tour.unreached) < len(stops) / 2
    assert "The game failed" not in editor.window.log.toPlainText()
    editor.session.scenes.commit_pending()
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == tour.first_text
