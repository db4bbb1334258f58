"""Moves one of a scene's nodes to its project, as an autoload."""

import re

from diorama.editor.document.asset_document import unused_path
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.prefabs.operations import save_as_prefab
from diorama.editor.project.documents import ProjectDocument
from diorama.editor.project.settings import set_value, url_in
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import autoload_name_fault
from diorama.runtime.scene.scene_file import SUFFIX

_KEYS_OF_PLAIN_INSTANCE = {"name", "instance", "uid"}


def make_autoload(edited_scene: EditedScene, project: ProjectDocument, node: Node) -> None:
    """Saves a node as a scene, unless it is a prefab's instance, and takes it out of this one.

    The autoload has the node's path, so the scene's connections to it stay as they are. Raises EditError.
    """
    if fault := _refusal(project, node):
        raise EditError(fault)
    if not (node.is_instance and node.sources[0].raw.keys() <= _KEYS_OF_PLAIN_INSTANCE):
        stem = re.sub(r"[^\w-]+", "_", node.name).lower()
        try:
            save_as_prefab(edited_scene, node, unused_path(project.path.parent, stem, SUFFIX))
        except SceneError as error:
            raise EditError(f"'{node.name}' was not moved. {error.cause}") from None
        (node,) = edited_scene.selection.nodes
    url = url_in(project, node.sources[1].scope.file.path)
    set_value(project, f"Add the Autoload {node.name}", ("autoloads", node.name), url)
    with edited_scene.document.begin(f"Move {node.name} to the Project") as transaction:
        transaction.remove(node.key.handle)
    edited_scene.warned.emit(f"'{node.name}' is now in {url}, and appears in every level during Play.")


def _refusal(project: ProjectDocument, node: Node) -> str:
    if node.parent is not node.tree.root or node.key.inner:
        return "Only a node directly under the scene's root can become an autoload."
    if node.name in project.value.values["autoloads"]:
        return f"The project already has an autoload '{node.name}'. Rename this node, or delete it to use that one."
    if node.sources[0].props.keys() & {"position", "rotation"}:
        return "An autoload has no place of its own in a level. Reset this node's position and rotation first."
    return project.error or autoload_name_fault(node.name)
