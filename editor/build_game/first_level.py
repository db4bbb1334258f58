"""Which scene a game that is built in the editor starts in: the project's first, or else the current one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.scene_tree import SceneTree


def first_level_file(current: EditedScene) -> SceneFile:
    """Returns a file with no data if it can't be read. Building then says why."""
    project = current.tree.scope.project_file
    if not project or not project.first_scene:
        return current.document.file
    try:
        return SceneFile.read(project.first_scene)
    except SceneError:
        return SceneFile({}, project.first_scene)


@contextmanager
def first_level(scenes: OpenScenes) -> Iterator[SceneTree]:
    """Gives the level's tree, with its unsaved changes if it is open. Raises SceneError."""
    project = scenes.current.tree.scope.project_file
    path = project.first_scene if project else None
    if edited_scene := scenes.tab_of(path) if path else scenes.current:
        edited_scene.reload_prefabs()
        yield edited_scene.tree
    elif path:
        with closing(EditedScene.open(path, scenes.current.project.assets)) as opened:
            opened.reload_scripts()
            yield opened.tree
