"""Tells whether a scene, or a file that it plays with, has changed since some moment."""

from collections.abc import Sequence

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.scene_snapshot import unsaved_prefabs
from diorama.runtime.scene.files import file_stamp


class SceneVersion:
    def __init__(self, edited_scene: EditedScene, open_scenes: Sequence[EditedScene]) -> None:
        project = edited_scene.project
        self._edited_scene = edited_scene
        self._edits = self._edits_now(open_scenes)
        self._stamps = {it: file_stamp(it) for it in (*project.files, *project.assets.files)}

    def has_changed(self, open_scenes: Sequence[EditedScene]) -> bool:
        return self._edits_now(open_scenes) != self._edits or any(
            file_stamp(path) != stamp for path, stamp in self._stamps.items()
        )

    def _edits_now(self, open_scenes: Sequence[EditedScene]) -> object:
        own = self._edited_scene
        unsaved = unsaved_prefabs(own, open_scenes).values()
        prefabs = {it: it.document.revision for it in open_scenes if any(it.document.file is file for file in unsaved)}
        return own.document.revision, own.project.script_folder.is_trusted, prefabs
