"""Finds the code in a project that is not trusted, and gives or withdraws the trust."""

from pathlib import Path

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.plugins.manager import PluginManager
from diorama.editor.settings.script_trust import set_trusted
from diorama.editor.tabs.open_scenes import OpenScenes


def untrusted_scripts(edited_scene: EditedScene) -> list[Path]:
    folder = edited_scene.project.script_folder
    return [] if folder.is_trusted else folder.all_files


def set_project_trusted(scenes: OpenScenes, play_mode: PlayMode, plugins: PluginManager, trusted: bool) -> None:
    """Sets the trust for every scene in the folder of the current scene, which must have been saved."""
    set_trusted(scenes.current.document.file.folder, trusted)
    reload_all_scripts(scenes, play_mode)
    plugins.refresh_project()


def reload_all_scripts(scenes: OpenScenes, play_mode: PlayMode) -> None:
    play_mode.stop()
    scenes.commit_pending()
    for edited_scene in scenes.all:
        edited_scene.reload_scripts()
