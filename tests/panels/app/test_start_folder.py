"""The folder that a new scene starts in."""

from pathlib import Path

from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.output_folder import write_build
from diorama.panels.app.launch import leave_app_folder


def test_it_is_the_current_folder_unless_that_holds_the_app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    leave_app_folder()
    assert Path.cwd() == tmp_path
    write_build(tmp_path, {"diorama": BuildFile.of(b"")}, ignore_progress)
    leave_app_folder()
    assert Path.cwd() != tmp_path
