"""A project's autoloads: which of them a scene gets, and adding them to its tree or to its JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import Autoload
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import PrefabError

if TYPE_CHECKING:
    from diorama.runtime.tree.scene_tree import SceneTree

_FIRST_HANDLE = 2**40  # above any that a document gives, and positive, since these nodes are not spawned


def autoloads_of(tree: SceneTree) -> list[Autoload]:
    """Returns the autoloads that a scene gets and its tree does not hold. A top node of the same name replaces one."""
    project = tree.scope.project_file
    if not project or not project.values["autoloads"] or tree.settings["autoloads"]["mode"] == "off":
        return []
    own_path, taken = tree.scope.file.path.resolve(), {it.name for it in tree.root.children}
    return [it for it in project.autoloads if it.name not in taken and it.path != own_path]


def instance_json(autoload: Autoload, tree: SceneTree) -> Json:
    return {"name": autoload.name, "instance": tree.scope.file.url_of(autoload.path)}


def fitting_autoloads(tree: SceneTree) -> list[Autoload]:
    """Leaves out the autoloads that belong to the other dimension."""
    return [it for it in autoloads_of(tree) if not (error := load_error(it, tree)) or error.code != "wrong-dimension"]


def load_error(autoload: Autoload, tree: SceneTree) -> PrefabError | None:
    try:
        tree.builder.project.prefab(tree.scope.file.url_of(autoload.path), tree.scope.file)
    except PrefabError as error:
        return error
    return None


def add_autoloads(tree: SceneTree) -> None:
    """Adds the autoloads to a game's tree, as prefab instances under its root. Raises SceneError past the limits."""
    for index, autoload in enumerate(fitting_autoloads(tree)):
        tree.builder.append_with_handle(instance_json(autoload, tree), tree.root, _FIRST_HANDLE + index)


def autoload_nodes(tree: SceneTree) -> list[Node]:
    """Returns the top node of each autoload that `add_autoloads` has added."""
    return [it for it in tree.root.children if it.key.handle >= _FIRST_HANDLE] if tree.scope.project_file else []


def layers_to_hide(tree: SceneTree, top: Node) -> list[HudLayer]:
    """Returns the HUD layers of an autoload that this scene hides."""
    is_hidden = tree.settings["autoloads"]["mode"] == "hideHud"
    return [it for it in top.walk() if isinstance(it, HudLayer)] if is_hidden else []


def autoload_previews(tree: SceneTree) -> Iterator[tuple[Autoload, SceneTree]]:
    """Yields a tree of each autoload that a scene will get in Play, for checks and choices in the editor."""
    project = tree.builder.project
    for autoload in autoloads_of(tree):
        try:
            if autoload.path not in project.autoload_trees:
                file = project.prefab(tree.scope.file.url_of(autoload.path), tree.scope.file)
                project.autoload_trees[autoload.path] = TreeBuilder(file, project).tree
        except (PrefabError, SceneError):
            continue
        yield autoload, project.autoload_trees[autoload.path]


def trees_in_game(tree: SceneTree) -> list[SceneTree]:
    """Returns the trees that hold, between them, every node that a scene will start with in Play."""
    return [tree, *(preview for _, preview in autoload_previews(tree))]


def find_in_autoloads(tree: SceneTree, path: str) -> Node | None:
    """Returns the node of an autoload's preview that a path from the scene's root will lead to in Play."""
    name, _, rest = path.removeprefix("/root/").partition("/")
    return next((it.find(rest or ".") for autoload, it in autoload_previews(tree) if autoload.name == name), None)
