"""The plug-ins in docs/plugins.md do what the page says, and pass a type check."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QSlider

from diorama.panels.importing.report import ImportReport
from tests.support.plugins import click_fix, dock_titled, flush_events, log_of, open_trusted, write_project
from tests.support.spaces import SPACE_3D

PAGE = Path(__file__).parents[3] / "docs" / "plugins.md"
LAMPS, WIDGETS, TABLE, MAZE = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)


def test_the_plugins_work(editor, tmp_path):
    level = SPACE_3D.scene(SPACE_3D.floor())
    open_trusted(editor, write_project(tmp_path / "project", level, lamps=LAMPS, widgets=WIDGETS, table=TABLE))
    editor.run("Place Lamp")
    editor.click(editor.viewport.view.project(np.array([5.0, 0, 0])))
    assert editor.node("Lamp").position == pytest.approx((5, 2, 0), abs=0.01)
    editor.select("Lamp")
    flush_events()
    assert dock_titled(editor, "Selected").findChild(QLabel).text() == "Lamp"
    editor.row("intensity").findChild(QSlider).setValue(80)
    click_fix(editor, "blinding")
    editor.press("Ctrl+Alt+D")
    assert editor.node("Lamp").intensity == editor.row("intensity").findChild(QSlider).value() == 25
    with editor.answering_dialogs((tmp_path / "a.csv", "plugin.table.positions")) as texts:
        editor.press("Ctrl+E")
    assert "Floor: Its collider" in texts[0] and "/root/Floor,StaticBody3D,0.0,-0.5,0.0" in (
        tmp_path / "a.csv"
    ).read_text("utf-8")
    assert editor.history.count() == 4 and "failed" not in log_of(editor)


def test_the_importer_works(editor, tmp_path):
    open_trusted(editor, write_project(tmp_path / "project", SPACE_3D.scene(), maze=MAZE))
    (tmp_path / "a.maze").write_text("##\n?#")
    with editor.answering_dialogs(tmp_path / "a.maze", tmp_path / "a.scene.json"):
        editor.window.commands["import"].trigger()
        editor.visible_popup(ImportReport).accept()
    assert editor.node("Wall2").position == (32, 32) and editor.node("Wall2/Look")
    assert "The letter ? means nothing." in log_of(editor)


@pytest.mark.long  # it takes minutes until `make lint` has filled mypy's cache
def test_a_type_checker_accepts_them_and_finds_a_planted_mistake(tmp_path, pytestconfig):
    (tmp_path / "lamps.py").write_text(LAMPS + "    editor.add_command('x', 'X', check)\n")
    (tmp_path / "widgets.py").write_text(WIDGETS)
    (tmp_path / "table.py").write_text(TABLE)
    (tmp_path / "maze.py").write_text(MAZE)
    command = [sys.executable, "-m", "mypy", *tmp_path.glob("*.py")]
    report = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True).stdout
    (error,) = re.findall("error: .*", report)
    assert "add_command" in error
