"""Changes to a project's settings. Each is written at once, is one undo step, and may raise EditError."""

import json
import re
from pathlib import Path

from diorama import resources
from diorama.editor.document.asset_document import unused_path, write_new_asset
from diorama.editor.document.scene_access import EditError
from diorama.editor.project.documents import ProjectDocument
from diorama.runtime.export.scene_json.asset_table import unique_name
from diorama.runtime.scene.json_address import MISSING, Address, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import autoload_name_fault
from diorama.runtime.scene.scene_file import SUFFIX, SceneFile, scene_stem
from diorama.runtime.scene.urls import url_of


def set_value(project: ProjectDocument, label: str, address: Address, value: Json) -> None:
    """An empty value takes the key out of the file."""
    project.edit(label, lambda data: with_value(data, address, value or MISSING))


def url_in(project: ProjectDocument, file: Path) -> str:
    return url_of(file.resolve(), project.path.parent)


def add_autoload(project: ProjectDocument, file: Path) -> None:
    """Adds a scene under the name of its file: `game_hud.scene.json` becomes GameHud."""
    try:
        SceneFile.read(file)
    except SceneError as error:
        raise EditError(f"{file.name} can't be an autoload. {error.cause}") from None
    if any(it.path == file.resolve() for it in project.value.autoloads):
        raise EditError(f"{file.name} is an autoload already.")
    words = re.findall(r"[^\W_]+", scene_stem(file.name))
    name = unique_name("".join(it[0].upper() + it[1:] for it in words) or "Autoload", project.value.values["autoloads"])
    set_value(project, f"Add the Autoload {name}", ("autoloads", name), url_in(project, file))


def add_new_hud(project: ProjectDocument, dimension: int) -> Path:
    """Writes a scene with a score and a HUD that shows it, adds it as an autoload, and returns its file."""
    path = unused_path(project.path.parent, "hud", SUFFIX)
    data = json.loads(resources.text("presets/autoload_hud.json")) | {"dimension": f"{dimension}d"}
    write_new_asset(path, data, lambda data, folder: None)
    add_autoload(project, path)
    return path


def rename_autoload(project: ProjectDocument, old: str, new: str) -> None:
    autoloads = project.value.values["autoloads"]
    if fault := f"There is already an autoload '{new}'." if new in autoloads else autoload_name_fault(new):
        raise EditError(fault)
    renamed = {new if name == old else name: url for name, url in autoloads.items()}
    set_value(project, f"Rename the Autoload {old}", ("autoloads",), renamed)


def remove_autoload(project: ProjectDocument, name: str) -> None:
    set_value(project, f"Remove the Autoload {name}", ("autoloads", name), MISSING)


def add_to_list(project: ProjectDocument, key: str, *entries: str) -> None:
    """Adds to `layers` or `tileSets` the entries that it lacks."""
    merged = list(dict.fromkeys(filter(None, (*project.value.values[key], *entries))))
    set_value(project, f"Add {', '.join(entries)}", (key,), merged)


def remove_from_list(project: ProjectDocument, key: str, entry: str) -> None:
    set_value(project, f"Remove {entry}", (key,), [it for it in project.value.values[key] if it != entry])
