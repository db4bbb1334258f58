"""Creates new scripts for a project, and sets whether the project's scripts are trusted."""

import keyword
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from string import Template

import resources
from editor.access import Refused
from editor.session import Session
from editor.trust import set_trusted
from editor.wiring import new_script
from editor.workspace import Workspace
from runtime.nodes.node import Node
from runtime.scene.files import make_folder, stamp_of, write_atomically
from runtime.scene.problems import SceneError
from runtime.tree.scripts.folder import FOLDER_NAME, is_built_in

_CLASS_NAME = re.compile(r"[A-Z][A-Za-z0-9]{0,59}")


def is_distrusted(workspace: Workspace) -> bool:
    """Returns whether the project has scripts that are not allowed to run."""
    folder = workspace.project.script_folder
    return bool(folder.code) and not folder.is_trusted


def trust(session: Session, trusted: bool) -> None:
    """Sets the trust for every scene in the folder of the current scene, which must have been saved."""
    session.stop()
    session.settle()
    set_trusted(session.workspace.document.file.folder, trusted)
    for workspace in session.workspaces:
        workspace.follow_scripts()


def file_for(workspace: Workspace, name: str) -> Path:
    """Returns the path for a new script with this class name. Raises EditError."""
    if not (scene := workspace.document.path):
        raise Refused("Save the scene first, since its scripts go in a folder beside it.")
    if not _CLASS_NAME.fullmatch(name) or keyword.iskeyword(name):
        raise Refused("Name it as a Python class: a capital, then up to 59 letters and digits, such as SlidingDoor.")
    if is_built_in(name):
        raise Refused(f"{name} is the name of a built-in.")
    if line := workspace.project.script_folder.lines.get(name):
        raise Refused(f"{name} is already in {line}.")
    module_name = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    file = scene.parent / FOLDER_NAME / f"{module_name}.py"
    if stamp_of(file):
        raise Refused(f"{FOLDER_NAME}/{file.name} already exists.")
    return file


def start_script(session: Session, name: str, nodes: Sequence[Node]) -> Path:
    """Writes a script from the template, and attaches it to `nodes`.

    A folder that held no other code becomes trusted. Raises EditError.
    """
    workspace = session.workspace
    workspace.follow_scripts()
    file = file_for(workspace, name)
    keys = [node.key for node in nodes]
    is_first = not workspace.project.script_folder.code
    try:
        make_folder(file.parent)
        write_atomically(file, Template(resources.text("presets/starter_script.txt")).substitute(name=name).encode())
    except SceneError as error:
        raise Refused(str(error)) from None
    trust(session, is_first or workspace.project.script_folder.is_trusted)
    if keys:
        edit = workspace.edit([workspace.tree.nodes[key] for key in keys], ("script",), "Change Script")
        edit.update(partial(new_script, name) if name in workspace.project.scripts else {"name": name})
        edit.commit()
    return file
