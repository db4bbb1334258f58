"""Builds a game, for both the command line and the editor."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from diorama.editor.build_game.build_files import BuildFile, BuildFiles, Progress, ignore_progress
from diorama.editor.build_game.bundled_python.bundle import bundle_python
from diorama.editor.build_game.bundled_python.interpreter import PYTHON_FOLDER
from diorama.editor.build_game.bundled_python.launcher import LAUNCHER_SUFFIX, launcher
from diorama.editor.build_game.bundled_python.licenses import LICENSES_FOLDER
from diorama.editor.build_game.game_data import GameData
from diorama.editor.build_game.game_packages import game_packages, is_available_in_game
from diorama.editor.build_game.icon import icon_png
from diorama.editor.build_game.output_folder import check_output_folder, write_build
from diorama.runtime.scene.game_file import GAME_FILE_NAME, ICON_FILE_NAME, GameFile
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.project_file import ProjectFile
from diorama.runtime.scene.scene_file import SceneFile, scene_stem
from diorama.runtime.tree.scene_tree import SceneTree

_DATA_FOLDER = "data"
_ENTRY_MODULE = "diorama.runtime.host.player.built_game"
_NEW_SCENE_NAME = "Level"
_MAX_NAME_LETTERS = 50
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_PYTHON_SHARE = 0.2  # of the time that a build takes, before the files are written


class BuildOptions(NamedTuple):
    folder: Path
    title: str = ""  # by default, the project's name or else the scene's
    icon: Path | None = None
    fullscreen: bool = False


class GameBuild:
    """A build that is checked and ready to write. It keeps nothing of the tree, so `write` may run on any thread."""

    def __init__(self, tree: SceneTree, options: BuildOptions) -> None:
        """Raises SceneError if the scene, the icon or the folder won't do."""
        scene, project = tree.scope.file, tree.scope.project_file
        check_output_folder(options.folder)
        self.folder = Path(os.path.realpath(options.folder))
        data = GameData(tree)
        for source in sorted(data.sources):
            if source.is_relative_to(self.folder):
                message = f"The game is made from {source}, which is in this folder. Choose another folder."
                raise SceneError.in_file(options.folder, "unwritable", message)
        title = " ".join(options.title.split()) or default_title(scene, project)
        game_file = GameFile(title, _game_id(title, scene), f"{_DATA_FOLDER}/{scene.path.name}", options.fullscreen)
        self.launcher = self.folder / _launcher_name(title)
        self._dimensions = data.dimensions
        self._imports = data.script_references.imports
        icon = icon_png(options.icon or (project.icon if project else None))
        self._files: BuildFiles = {f"{_DATA_FOLDER}/{name}": BuildFile.of(it) for name, it in data.files.items()} | {
            GAME_FILE_NAME: BuildFile.of(game_file.to_bytes()),
            ICON_FILE_NAME: BuildFile.of(icon),
            self.launcher.name: launcher(_ENTRY_MODULE, icon, has_console=False, explained_status=1),
        }
        self.warnings = list(dict.fromkeys([*data.warnings, *self._import_warnings()]))

    def write(self, progress: Progress = ignore_progress) -> None:
        """Raises SceneError, or whatever `progress` raises. The folder is then left as it was."""
        progress(0, "Finding the libraries…")
        packages = game_packages(self._dimensions, self._imports)
        files = bundle_python(packages, lambda done, step: progress(done * _PYTHON_SHARE, step)) | self._files
        write_build(self.folder, files, lambda done, step: progress(_PYTHON_SHARE + done * (1 - _PYTHON_SHARE), step))

    def _import_warnings(self) -> list[Problem]:
        missing = {module: file for module, file in self._imports.items() if not is_available_in_game(module)}
        return [
            Problem(str(file), "warning", "", "missing-module", f"It imports '{module}', which the game won't have.")
            for module, file in missing.items()
            if module.rpartition(".")[0] not in missing
        ]


def default_title(scene: SceneFile, project: ProjectFile | None = None) -> str:
    if project and project.name:
        return project.name
    name = scene.data.get("name")
    title = " ".join(name.split()) if isinstance(name, str) else ""
    return title or scene_stem(scene.path.name)


def file_name_for(title: str) -> str:
    """Returns a title as a name that is safe on every system and in a shell: "Sky Steps!" gives "sky-steps"."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:_MAX_NAME_LETTERS] or "game"


def _launcher_name(title: str) -> str:
    name = file_name_for(title)
    is_taken = name in (_DATA_FOLDER, PYTHON_FOLDER, LICENSES_FOLDER) or _WINDOWS_DEVICE.fullmatch(name)
    return (f"play-{name}" if is_taken else name) + LAUNCHER_SUFFIX


def _game_id(title: str, scene: SceneFile) -> str:
    """Names a game's saves after its title. The name that every new scene has is not enough to tell games apart."""
    key = f"{title}\n{scene.path.resolve()}" if title == _NEW_SCENE_NAME else title
    return f"{file_name_for(title)}-{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:8]}"
