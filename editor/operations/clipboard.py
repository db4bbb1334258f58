"""Copies and pastes nodes as scene JSON text, so that other scenes, windows and text editors can use them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from diorama.editor.document.node_path_updates import add_connections, update_node_paths
from diorama.editor.document.property_layers import editable_ancestor
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import is_group
from diorama.editor.operations.extract_subtree import ExtractedSubtrees, add_assets, add_missing_actions
from diorama.editor.operations.hierarchy import insert_node, require_movable
from diorama.editor.operations.names import ChildNames, UniqueNames
from diorama.editor.transform.keyframes import keep_keyframes
from diorama.editor.transform.world_pose import (
    pose_props,
    relative_matrix,
    set_world_poses,
    topmost_spatials,
    world_matrix,
)
from diorama.runtime.export.scene_json.asset_table import AssetTable
from diorama.runtime.export.scene_json.unpack_prefabs import raw_node_of, set_at_address
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import props_key
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.json_text import Json, TextStyle, parse, serialize
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import url_of
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import set_new_urls, with_new_urls
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.node_paths import path_to
from diorama.runtime.tree.references import ReferenceUse
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

_CLIPBOARD_ROOT_NAME = "Copied Nodes"


def copy_text(nodes: Sequence[Node]) -> str:
    """Returns the nodes as scene JSON with absolute URLs.

    Its root stands for the nodes' old parent, so the text holds both their local and their world poses.
    """
    originals = require_movable(nodes, "copied")
    unique = UniqueNames()
    names = {original: unique.take(original.name) for original in originals}
    tree, parent_matrix = tree_of(originals[0]), world_matrix(originals[0].parent)
    subtrees = ExtractedSubtrees(names, _absolute_path, internal_connections_only=False)
    for original, raw in zip(originals, subtrees.raw_roots, strict=True):
        raw["name"] = names[original]
        has_other_parent = original.parent is not originals[0].parent
        if (
            has_other_parent
            and isinstance(original, Spatial)
            and not np.allclose(world_matrix(original.parent), parent_matrix)
        ):
            for name, value in pose_props(
                type(original), relative_matrix(parent_matrix, original.world_matrix)
            ).items():
                set_at_address(raw, (props_key(raw), name), value)
    root_type = tree.builder.project.types[f"Node{tree.dimension}D"]
    assert issubclass(root_type, Spatial)
    root = {
        "name": _CLIPBOARD_ROOT_NAME,
        "type": root_type.__name__,
        "props": pose_props(root_type, parent_matrix),
        "children": subtrees.raw_roots,
    }
    data = subtrees.to_scene(root)
    data = with_new_urls(data, subtrees.file_uses(data), lambda use: (use.path or Path(use.url)).as_posix())
    return serialize(data, TextStyle()).decode()


def paste(edited_scene: EditedScene, text: str, parent: Node, keep_world_pose: bool = True) -> None:
    """Pastes copied nodes under `parent`. The text may also be any scene, one node, or a list of nodes."""
    tree, source = edited_scene.tree, _parse_clipboard(edited_scene, text)
    originals = source.root.children if source.root.name == _CLIPBOARD_ROOT_NAME else [source.root]
    with edited_scene.document.begin("Paste") as transaction:
        table, data = AssetTable(tree.scope.file), source.scope.file.data
        for use in source.references.uses(ReferenceKind.ASSET):
            prefix, key = use.reference.text[0], use.reference.text[1:]
            if use.scope is source.scope and prefix == "$" and key in source.settings["assets"]:
                adopted = table.import_entry(key, data["assets"][key], tree.scope.file.folder)
                set_at_address(raw_node_of(use) if use.owner else data, use.reference.address, adopted)
        add_assets(transaction, table)
        add_missing_actions(transaction, tree, data.get("input"))
        links = tree.references.links()
        copies: dict[Node, Node] = {}
        names = ChildNames()
        for original in originals:
            inserted = insert_node(edited_scene, transaction, original.sources[0].raw, parent, names=names)
            copies.update(zip(original.walk(), inserted.walk(), strict=False))
        for use, target in source.references.links():
            if use.owner in copies and target in copies:
                links.append((use._replace(owner=copies[use.owner]), copies[target]))
            elif use.scope is source.scope and not use.owner and target in copies:
                set_at_address(data, use.reference.address, path_to(copies[target], tree.root, tree.root, like="."))
        update_node_paths(transaction, links)
        set_new_urls(FileFinder(tree).in_connections(data), _relative_url)
        add_connections(transaction, tree, data["connections"] if source.settings["connections"] else [])
        if keep_world_pose:
            spatials = [spatial for original in originals for spatial in topmost_spatials(original)]
            poses = {new: old.world_matrix for old in spatials if isinstance(new := copies.get(old), Spatial)}
            with keep_keyframes(transaction, list(poses)):
                set_world_poses(transaction, poses)
        edited_scene.selection.set(copies[original] for original in originals)


def paste_parent(node: Node) -> Node:
    """Returns the parent to paste under while a node is selected: the node if it is a group, or else its parent."""
    own = editable_ancestor(node)
    return own if is_group(own) or own.parent is None else own.parent


def _absolute_path(use: ReferenceUse, target: Node) -> str:
    """Returns a path that starts with the root's real name, so that it can't be mistaken for one between copies."""
    text, root = use.reference.text, target.tree.root
    return text if text.startswith("%") else path_to(target, root, root, like=f"/{root.name}")


def _parse_clipboard(edited_scene: EditedScene, text: str) -> SceneTree:
    scene_path, dimension = edited_scene.document.file.path, edited_scene.tree.dimension
    try:
        data: Json = parse(text.encode(errors="replace"))[0]
        if not (isinstance(data, dict) and "root" in data):
            nodes = data if isinstance(data, list) else [data]
            if not nodes or not all(isinstance(it, dict) and it.keys() & {"type", "instance"} for it in nodes):
                raise ValueError("It has no node with a 'type' or an 'instance'.")
            data = {
                "dimension": f"{dimension}d",
                "root": {"name": _CLIPBOARD_ROOT_NAME, "type": "Node", "children": nodes},
            }
        data = SceneFile.checked(data, TextStyle(), scene_path).data
        source = TreeBuilder(SceneFile(data, scene_path), edited_scene.project).tree
    except (ValueError, SceneError) as error:
        cause = error.cause if isinstance(error, SceneError) else error
        raise EditError(f"The clipboard does not hold scene JSON. {cause}") from None
    if source.dimension != dimension:
        raise EditError(f"The clipboard holds {source.dimension}D nodes, and this is a {dimension}D scene.")
    # The connections wait until they are pasted, since their receivers may be nodes of the scene.
    set_new_urls((it for it in FileFinder(source).in_scene() if it.address[0] != "connections"), _relative_url)
    return source


def _relative_url(use: FileUse) -> str:
    return url_of(Path(use.url), use.relative_to.folder) if Path(use.url).is_absolute() else use.url
