"""Creates new scripts for a project."""

import keyword
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from diorama import resources
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.behaviors import add_behavior
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.scripts.trust import reload_all_scripts
from diorama.editor.settings.script_trust import trust_scripts_only
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.files import avoid_device_name, file_stamp, make_folder, write_atomically
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.scripts.reserved_names import is_reserved_class_name
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME

_CLASS_NAME = re.compile(r"[A-Z][A-Za-z0-9]{0,59}")


def new_script_path(edited_scene: EditedScene, name: str) -> Path:
    """Returns the path for a new script with this class name. Raises EditError."""
    if not (scene := edited_scene.document.path):
        raise EditError("Save the scene first, since its scripts go in a folder beside it.")
    if not _CLASS_NAME.fullmatch(name) or keyword.iskeyword(name):
        raise EditError("Name it as a Python class: a capital, then up to 59 letters and digits, such as SlidingDoor.")
    if is_reserved_class_name(name):
        raise EditError(f"{name} is the name of a built-in.")
    if line := edited_scene.project.script_folder.class_locations.get(name):
        raise EditError(f"{name} is already in {line}.")
    module_name = avoid_device_name(re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower())
    file = scene.parent / SCRIPT_FOLDER_NAME / f"{module_name}.py"
    if file_stamp(file):
        raise EditError(f"{SCRIPT_FOLDER_NAME}/{file.name} already exists.")
    return file


def create_script(scenes: OpenScenes, play_mode: PlayMode, name: str, nodes: Sequence[Node]) -> Path:
    """Writes a script from the template, and attaches it to `nodes`.

    If it is the first, the folder's scripts become trusted. Raises EditError.
    """
    edited_scene = scenes.current
    edited_scene.reload_scripts()
    file = new_script_path(edited_scene, name)
    keys = [node.key for node in nodes]
    is_first = not edited_scene.project.script_folder.all_files
    try:
        make_folder(file.parent)
        write_atomically(file, Template(resources.text("presets/starter_script.txt")).substitute(name=name).encode())
    except SceneError as error:
        raise EditError(str(error)) from None
    if is_first:
        trust_scripts_only(edited_scene.document.file.folder)
    reload_all_scripts(scenes, play_mode)
    if keys:
        add_behavior(edited_scene, [edited_scene.tree.nodes[key] for key in keys], name)
    return file
