"""Copies and pastes nodes as scene JSON text, so that other scenes, windows and text editors can use them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from editor.access import Refused
from editor.arranging import is_group
from editor.branches import Branches, add_actions, add_assets
from editor.paths import add_connections, mend
from editor.placement import first_spatials, pose_props, set_world_pose, within, world_matrix
from editor.structure import insert, movable
from editor.values import own_node
from editor.workspace import Workspace
from runtime.export.asset_table import AssetTable, numbered
from runtime.export.unpack import put, written_in
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.jsontext import Json, TextStyle, parse, serialize
from runtime.scene.notes import Refers
from runtime.scene.problems import SceneError
from runtime.scene.scene_file import SceneFile
from runtime.scene.urls import located, scene_with_urls, url_of
from runtime.tree.builder import Builder
from runtime.tree.paths import spell
from runtime.tree.references import Use
from runtime.tree.scene_tree import SceneTree
from runtime.tree.scope import props_key

_HOLDER = "Copied Nodes"


def copy_text(nodes: Sequence[Node]) -> str:
    """Returns the nodes as scene JSON with absolute URLs.

    Its root stands for the nodes' old parent, so the text holds both their local and their world poses.
    """
    names: dict[Node, str] = {}
    originals = movable(nodes, "copied")
    for original in originals:
        names[original] = numbered(original.name, set(names.values()))
    tree, parent_matrix = originals[0].tree, world_matrix(originals[0].parent)
    subtrees = Branches(names, _from_anywhere, internal_connections_only=False)
    for original, raw in zip(originals, subtrees.raws, strict=True):
        raw["name"] = names[original]
        if isinstance(original, Spatial) and not np.allclose(world_matrix(original.parent), parent_matrix):
            for name, value in pose_props(type(original), within(parent_matrix, original.world_matrix)).items():
                put(raw, (props_key(raw), name), value)
    root_type = tree.builder.project.types[f"Node{tree.dimension}D"]
    assert issubclass(root_type, Spatial)
    root = {
        "name": _HOLDER,
        "type": root_type.__name__,
        "props": pose_props(root_type, parent_matrix),
        "children": subtrees.raws,
    }
    folder = tree.scope.file.folder
    data = scene_with_urls(subtrees.scene(root), lambda url: (located(url, folder) or Path(url)).as_posix())
    return serialize(data, TextStyle()).decode()


def paste(workspace: Workspace, text: str, parent: Node, keep_world_pose: bool = True) -> None:
    """Pastes copied nodes under `parent`. The text may also be any scene, one node, or a list of nodes."""
    tree, source = workspace.tree, _read(workspace, text)
    originals = source.root.children if source.root.name == _HOLDER else [source.root]
    with workspace.document.begin("Paste") as transaction:
        table, data = AssetTable(tree.scope.file), source.scope.file.data
        for use in source.references.uses(Refers.ASSET):
            prefix, key = use.reference.text[0], use.reference.text[1:]
            if use.scope is source.scope and prefix == "$" and key in source.settings["assets"]:
                adopted = table.adopt(key, data["assets"][key], tree.scope.file.folder)
                put(written_in(use) if use.owner else data, use.reference.address, adopted)
        add_assets(transaction, table)
        add_actions(transaction, tree, data.get("input"))
        links = tree.references.links()
        copies: dict[Node, Node] = {}
        for original in originals:
            inserted = insert(workspace, transaction, original.sources[0].raw, parent)
            copies.update(zip(original.walk(), inserted.walk(), strict=False))
        for use, target in source.references.links():
            if use.owner in copies and target in copies:
                links.append((use._replace(owner=copies[use.owner]), copies[target]))
            elif use.scope is source.scope and not use.owner and target in copies:
                put(data, use.reference.address, spell(copies[target], tree.root, tree.root, like="."))
        mend(transaction, links)
        add_connections(transaction, tree, data["connections"] if source.settings["connections"] else [])
        if keep_world_pose:
            for original in originals:
                for old in first_spatials(original):
                    if isinstance(new := copies.get(old), Spatial):
                        set_world_pose(transaction, new, old.world_matrix)
    workspace.selection.set(copies[original] for original in originals)


def parent_beside(node: Node) -> Node:
    """Returns the parent to paste under while a node is selected: the node if it is a group, or else its parent."""
    own = own_node(node)
    return own if is_group(own) or own.parent is None else own.parent


def _from_anywhere(use: Use, target: Node) -> str:
    """Returns a path that starts with the root's real name, so that it can't be mistaken for one between copies."""
    text, root = use.reference.text, target.tree.root
    return text if text.startswith("%") else spell(target, root, root, like=f"/{root.name}")


def _read(workspace: Workspace, text: str) -> SceneTree:
    scene_path, dimension = workspace.document.file.path, workspace.tree.dimension
    try:
        data: Json = parse(text.encode(errors="replace"))[0]
        if not (isinstance(data, dict) and "root" in data):
            nodes = data if isinstance(data, list) else [data]
            if not nodes or not all(isinstance(it, dict) and it.keys() & {"type", "instance"} for it in nodes):
                raise ValueError("It has no node with a 'type' or an 'instance'.")
            data = {"dimension": f"{dimension}d", "root": {"name": _HOLDER, "type": "Node", "children": nodes}}
        data = SceneFile.checked(data, TextStyle(), scene_path).data
        data = scene_with_urls(
            data, lambda url: url_of(Path(url), scene_path.parent) if Path(url).is_absolute() else url
        )
        source = Builder(SceneFile(data, scene_path), workspace.project).tree
    except (ValueError, SceneError) as error:
        cause = error.cause if isinstance(error, SceneError) else error
        raise Refused(f"The clipboard does not hold scene JSON. {cause}") from None
    if source.dimension != dimension:
        raise Refused(f"The clipboard holds {source.dimension}D nodes, and this is a {dimension}D scene.")
    return source
