"""Nodes as scene JSON text, for other scenes, other windows and text editors."""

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
    """The root stands for their old parent, so both their own and their world poses are there. URLs are absolute."""
    places: dict[Node, str] = {}
    for top in (tops := movable(nodes, "copied")):
        places[top] = numbered(top.name, set(places.values()))
    tree, holder = tops[0].tree, world_matrix(tops[0].parent)
    branches = Branches(places, _from_anywhere, whole_wires=False)
    for top, raw in zip(tops, branches.raws, strict=True):
        raw["name"] = places[top]
        if isinstance(top, Spatial) and not np.allclose(world_matrix(top.parent), holder):
            for name, value in pose_props(type(top), within(holder, top.world_matrix)).items():
                put(raw, (props_key(raw), name), value)
    kind = tree.builder.project.types[f"Node{tree.dimension}D"]
    assert issubclass(kind, Spatial)
    root = {"name": _HOLDER, "type": kind.__name__, "props": pose_props(kind, holder), "children": branches.raws}
    folder = tree.scope.file.folder
    data = scene_with_urls(branches.scene(root), lambda url: (located(url, folder) or Path(url)).as_posix())
    return serialize(data, TextStyle()).decode()


def paste(workspace: Workspace, text: str, parent: Node, keep_world_pose: bool = True) -> None:
    """The text may also be any scene, one node, or a list of nodes."""
    tree, source = workspace.tree, _read(workspace, text)
    tops = source.root.children if source.root.name == _HOLDER else [source.root]
    with workspace.document.begin("Paste") as transaction:
        table, data = AssetTable(tree.scope.file), source.scope.file.data
        for use in source.references.uses(Refers.ASSET):
            sign, key = use.reference.text[0], use.reference.text[1:]
            if use.scope is source.scope and sign == "$" and key in source.settings["assets"]:
                adopted = table.adopt(key, data["assets"][key], tree.scope.file.folder)
                put(written_in(use) if use.owner else data, use.reference.address, adopted)
        add_assets(transaction, table)
        add_actions(transaction, tree, data.get("input"))
        links = tree.references.links()
        twins: dict[Node, Node] = {}
        for top in tops:
            twins |= dict(
                zip(top.walk(), insert(workspace, transaction, top.sources[0].raw, parent).walk(), strict=False)
            )
        for use, target in source.references.links():
            if use.owner in twins and target in twins:
                links.append((use._replace(owner=twins[use.owner]), twins[target]))
            elif use.scope is source.scope and not use.owner and target in twins:
                put(data, use.reference.address, spell(twins[target], tree.root, tree.root, like="."))
        mend(transaction, links)
        add_connections(transaction, tree, data["connections"] if source.settings["connections"] else [])
        for old in (it for top in tops if keep_world_pose for it in first_spatials(top)):
            if isinstance(new := twins.get(old), Spatial):
                set_world_pose(transaction, new, old.world_matrix)
    workspace.selection.set(twins[top] for top in tops)


def parent_beside(node: Node) -> Node:
    """Where a paste goes while a node is selected: into a plain group, and beside anything else."""
    own = own_node(node)
    return own if is_group(own) or own.parent is None else own.parent


def _from_anywhere(use: Use, target: Node) -> str:
    """By the root's real name, so that it can't be taken for a path among the copies."""
    text, root = use.reference.text, target.tree.root
    return text if text.startswith("%") else spell(target, root, root, like=f"/{root.name}")


def _read(workspace: Workspace, text: str) -> SceneTree:
    here, dimension = workspace.document.file.path, workspace.tree.dimension
    try:
        data: Json = parse(text.encode(errors="replace"))[0]
        if not (isinstance(data, dict) and "root" in data):
            nodes = data if isinstance(data, list) else [data]
            if not nodes or not all(isinstance(it, dict) and it.keys() & {"type", "instance"} for it in nodes):
                raise ValueError("It has no node with a 'type' or an 'instance'.")
            data = {"dimension": f"{dimension}d", "root": {"name": _HOLDER, "type": "Node", "children": nodes}}
        data = SceneFile.checked(data, TextStyle(), here).data
        data = scene_with_urls(data, lambda url: url_of(Path(url), here.parent) if Path(url).is_absolute() else url)
        source = Builder(SceneFile(data, here), workspace.project).tree
    except (ValueError, SceneError) as error:
        cause = error.cause if isinstance(error, SceneError) else error
        raise Refused(f"The clipboard does not hold scene JSON. {cause}") from None
    if source.dimension != dimension:
        raise Refused(f"The clipboard holds {source.dimension}D nodes, and this is a {dimension}D scene.")
    return source
