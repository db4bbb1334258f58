"""The entry point of a built game, which its launcher runs."""

import argparse
import gc
import os
import sys
import traceback
from pathlib import Path

import sdl2dll
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from diorama.runtime.host.application import start_application
from diorama.runtime.host.player.error_dialog import show_game_error
from diorama.runtime.host.player.game_window import GameWindow, start_game
from diorama.runtime.host.user_data import UserData, game_data_folder
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.game_file import GAME_FILE_NAME, ICON_FILE_NAME, GameFile
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.open_scene import GC_THRESHOLD, open_valid_tree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME


def main() -> int:
    folder = Path(sys.executable).resolve().parents[1]
    parser = argparse.ArgumentParser(prog=folder.name, description="Plays the game.")
    parser.add_argument("--fullscreen", action="store_true", default=None, help="start on the whole screen")
    parser.add_argument("--windowed", action="store_false", dest="fullscreen", help="start in a window")
    fullscreen = parser.parse_args().fullscreen
    gc.set_threshold(GC_THRESHOLD)
    title = folder.name
    try:
        application = start_application()
        application.setWindowIcon(QIcon(str(folder / ICON_FILE_NAME)))
        game_file = GameFile.read(folder / GAME_FILE_NAME)
        title = game_file.title
        return _play(folder / game_file.scene, game_file, game_file.fullscreen if fullscreen is None else fullscreen)
    except Exception as error:
        print(error if isinstance(error, SceneError | GameError) else traceback.format_exc(), file=sys.stderr)
        if QApplication.instance():
            show_game_error(None, title, error)
        return 1


def _play(scene: Path, game_file: GameFile, fullscreen: bool) -> int:
    os.chdir(scene.parent)  # scripts may open files by relative paths
    if os.pathsep in (sdl_folder := sdl2dll.get_dllpath()):  # PySDL2 would split the path there
        os.environ["PYSDL2_DLL_PATH"] = os.path.relpath(sdl_folder)
    scripts = scene.parent / SCRIPT_FOLDER_NAME
    tree = open_valid_tree(scene, scripts.parent if scripts.is_dir() else None, top=scene.parent)
    files = UserData(game_data_folder(game_file.id))
    with start_game(tree, files) as game:
        return GameWindow(game_file.title, files, fullscreen).play(game, game_file.title)


if __name__ == "__main__":
    sys.exit(main())
