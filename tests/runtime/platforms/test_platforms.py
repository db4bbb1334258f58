"""The folder of platform code, and that there is none outside it."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QStandardPaths

from diorama.editor.settings.user_settings import data_folder, open_settings
from diorama.runtime.host.user_data import game_data_folder
from diorama.runtime.platforms.folders import user_data_folder

ROOT = Path(__file__).parents[3]
ALLOWED = [ROOT / "runtime/platforms", ROOT / "editor/build_game/bundled_python"]
ASKS_FOR_THE_SYSTEM = re.compile(
    r"\b(sys\.platform|os\.name|system\.NAME|QSysInfo|QOperatingSystemVersion)\b"
    r"|^\s*(import platform|from platform import|from sys import .*platform|from \S+platforms\.system import)\b",
    re.MULTILINE,
)


def test_no_other_code_asks_which_system_this_is():
    files = [*ROOT.glob("diorama/*.py")]
    files += [it for folder in ("editor", "panels", "runtime") for it in (ROOT / folder).rglob("*.py")]
    asking = [it for it in files if ASKS_FOR_THE_SYSTEM.search(it.read_text("utf-8"))]
    assert ROOT / "runtime/platforms/system.py" in asking
    assert [it for it in asking if not any(map(it.is_relative_to, ALLOWED))] == []


@pytest.mark.parametrize(
    ("name", "folder"),
    [("linux", ".local/share"), ("win32", "AppData/Local"), ("darwin", "Library/Application Support")],
)
def test_each_system_has_its_own_data_folder(on_system, monkeypatch, name, folder):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    on_system(name)
    assert user_data_folder() == Path.home() / folder


@pytest.mark.parametrize("name", ["linux", "win32", "darwin"])
def test_the_xdg_variables_move_a_users_files_on_every_system(on_system, private_settings, tmp_path, name):
    on_system(name)
    assert Path(open_settings().fileName()).is_relative_to(tmp_path / "settings")
    assert all(
        it.is_relative_to(tmp_path / "data") for it in (data_folder(), game_data_folder("a"), user_data_folder())
    )


def test_without_them_the_data_folder_is_the_one_that_qt_chooses(themed, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME")
    assert data_folder() == Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
