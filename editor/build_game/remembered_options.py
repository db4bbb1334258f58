"""Remembers each scene's choices in the Build Game dialog."""

from pathlib import Path

from diorama.editor.build_game.game_build import BuildOptions, default_title, file_name_for
from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.scene.project_file import ProjectFile
from diorama.runtime.scene.scene_file import SceneFile

_KEY = "builds"
_MAX_REMEMBERED = 100


def remembered_options(scene: SceneFile, project: ProjectFile | None = None) -> BuildOptions:
    """In a project that has a name, the title and icon start empty, so that they follow the project's."""
    is_named = bool(project and project.name)
    match load_json_setting(_KEY).get(str(scene.path)):
        case {"folder": str(folder), "title": str(title), "icon": str(icon), "fullscreen": bool(fullscreen)}:
            if is_named:
                return BuildOptions(Path(folder), fullscreen=fullscreen)
            return BuildOptions(Path(folder), title, Path(icon) if icon else None, fullscreen)
    title = default_title(scene, project)
    return BuildOptions((project or scene).folder / "builds" / file_name_for(title), "" if is_named else title)


def remember_options(scene: SceneFile, options: BuildOptions) -> None:
    others = [it for it in load_json_setting(_KEY).items() if it[0] != str(scene.path)]
    entry = options._asdict() | {"folder": str(options.folder), "icon": str(options.icon or "")}
    save_json_setting(_KEY, dict([*others, (str(scene.path), entry)][-_MAX_REMEMBERED:]))
