"""A scene as plain data, from which another process can start games."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scripts.script_folder import ScriptFolder


@dataclass(frozen=True)
class SceneSource:
    path: Path
    data: Json
    scripts: Path | None = None  # the folder whose scripts are trusted to run
    unsaved_prefabs: Mapping[Path, Json] = field(default_factory=dict)

    def game_starter(self, seed: int) -> Callable[[], Game]:
        """Returns a function that starts a new game each time. Both may raise SceneError."""

        def read(path: Path) -> SceneFile:
            is_unsaved = path in self.unsaved_prefabs
            return SceneFile(deepcopy(self.unsaved_prefabs[path]), path) if is_unsaved else SceneFile.read(path)

        project = Project(read, script_folder=ScriptFolder.for_command(self.path, self.scripts))
        builder = TreeBuilder(SceneFile(self.data, self.path), project)
        return lambda: Game(builder.build_again(), Tape(seed=seed))
