"""Creates nodes from model, image and prefab files, and assigns such files to existing nodes."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from editor.access import Refused
from editor.arranging import group_at
from editor.branches import add_actions, add_assets
from editor.checks.colliders import COLLIDER, fit_collider
from editor.options import Role
from editor.placement import shift_by
from editor.structure import insert
from editor.surfaces import Load, open_ground, surface_at
from editor.tools.tool import Pointer
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.export.asset_table import AssetTable
from runtime.nodes.asset_slot import place_of
from runtime.nodes.bodies import Area, Body, body_of
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.node import Node
from runtime.nodes.sprites import Sprite2D
from runtime.scene.jsontext import Json
from runtime.scene.links import FileLink
from runtime.scene.scene_file import SUFFIX
from runtime.scene.urls import located
from runtime.tree.scene_tree import SceneTree

# For each dimension: the node type that draws a file, the prop that names the file, and a new node's other props.
_DRAWN_BY: dict[int, tuple[type[Node], FileLink, Json]] = {
    3: (ModelInstance3D, ModelInstance3D.model, {"castShadow": True}),
    2: (Sprite2D, Sprite2D.texture, {}),
}


def placeable_suffixes(dimension: int) -> tuple[str, ...]:
    return (*_DRAWN_BY[dimension][1].suffixes, SUFFIX)


def is_scene(file: Path) -> bool:
    return file.suffix.lower() == ".json"


def file_link_of(node: Node) -> FileLink | None:
    return next((field for field in node.fields.values() if isinstance(field, FileLink)), None)


def file_links(nodes: Sequence[Node], file: Path) -> dict[Node, FileLink]:
    """Returns the nodes that could draw the file, with their file props.

    For a node with no such prop, its children are tried.
    """
    candidates = [it for node in nodes for it in ([node] if file_link_of(node) else node.children)]
    return {it: link for it in candidates if (link := file_link_of(it)) and file.suffix.lower() in link.suffixes}


def uses_of_files(tree: SceneTree) -> Counter[Path]:
    """Counts the nodes that draw each file or are instances of it."""
    locations = [place_of(node, link.name) for kind, link, _ in _DRAWN_BY.values() for node in tree.of_type(kind)]
    uses = Counter(scope.file.path for scope in tree.references.scopes() if scope.outer)
    for location, count in Counter(filter(None, locations)).items():
        uses[located(*location) or Path()] += count
    return uses


def asset_key(workspace: Workspace, transaction: Transaction, file: Path, link: FileLink) -> str:
    """Returns the file's $key, adding the file to the scene's assets if it is not there yet."""
    scene = workspace.document.file
    table = AssetTable(scene)
    key = table.adopt(file.stem, {"type": link.asset_type, "url": scene.url_of(file)}, scene.folder)
    add_assets(transaction, table)
    return key


def drawing_of(workspace: Workspace, transaction: Transaction, file: Path) -> Json:
    """Returns the JSON of a node that draws a model or an image. Raises EditError."""
    dimension = workspace.tree.dimension
    node_type, link, props = _DRAWN_BY[dimension]
    if file.suffix.lower() not in link.suffixes:
        suffixes = ", ".join(placeable_suffixes(dimension))
        raise Refused(f"{file.name} can't be placed in a {dimension}D scene, which takes {suffixes}.")
    props = {link.name: asset_key(workspace, transaction, file, link), **props}
    return {"name": "Model" if dimension == 3 else "Sprite", "type": node_type.__name__, "uid": "", "props": props}


def assign(workspace: Workspace, nodes: Sequence[Node], link: FileLink, file: Path) -> None:
    with workspace.document.begin(f"Use {file.name}") as transaction:
        key = asset_key(workspace, transaction, file, link)
        for node in nodes:
            write(transaction, node, ("props", link.name), key)


def relink(workspace: Workspace, node: Node, link: FileLink, file: Path) -> None:
    """Points the node's entry in the scene's assets at another file, which affects every node that uses it."""
    tree, text = workspace.tree, node.get(link.name)
    key = text.removeprefix("$")
    if key == text or node.layer_of(link.name).scope is not tree.scope or key not in tree.settings["assets"]:
        assign(workspace, [it for it in tree.of_type(type(node)) if it.get(link.name) == text], link, file)
        return
    with workspace.document.begin(f"Relink {key}") as transaction:
        write(transaction, None, ("assets", key, "url"), workspace.document.file.url_of(file))


class Placement:
    """Files being dragged into the scene. Their nodes exist from the start, and follow the pointer until the drop."""

    def __init__(self, workspace: Workspace, files: Sequence[Path], parent: Node | None = None) -> None:
        """Adds the files' nodes in an open transaction. Raises EditError."""
        self._workspace = workspace
        self._transaction = workspace.document.begin(f"Place {files[0].name}" if len(files) == 1 else "Place Files")
        try:
            self._nodes = [self._add(file, parent or group_at(workspace)) for file in files]
        except Refused:
            self.cancel()
            raise
        self._line_up()
        if parent and (body := body_of(parent)) and body.auto_figure not in self._nodes:
            self._stand_in(body)
        self._transaction.keep()

    def move(self, pointer: Pointer) -> None:
        if not self._transaction.is_open:
            return
        workspace = self._workspace
        origin = self._nodes[0].world_matrix[:3, 3]
        snapper = Load(workspace, self._nodes)
        snap = workspace.options.snap_length(workspace.tree.dimension)
        if not pointer.view.is_flat:
            surface = surface_at(workspace, pointer.ray, snapper.passed)
            if surface is None:
                surface = open_ground(pointer.view, pointer.ray, np.zeros(3))
            offset = snapper.shift_onto(surface, snap if pointer.snaps else 0.0, origin)
        elif pointer.snaps:
            offset = np.round(pointer.ray.origin * (1, 1, 0) / snap) * snap - origin
        else:
            offset = snapper.clinging(np.round(pointer.ray.origin * (1, 1, 0)) - origin, pointer.view)
        shift_by(self._transaction, self._nodes, offset)

    def drop(self) -> None:
        if not self._transaction.is_open:
            return
        for area in (it for it in self._nodes if isinstance(it, Area) and not it.is_instance):
            if model := area.auto_figure:
                model.finish_loading()
                # A model's own shape is a hollow shell, which makes a poor trigger.
                write(self._transaction, area, COLLIDER, type(area).collider.starter("box", area))
        self._transaction.commit()
        self._workspace.selection.set(self._nodes)

    def cancel(self) -> None:
        self._transaction.cancel()

    def _add(self, file: Path, parent: Node) -> Node:
        workspace, dimension = self._workspace, self._workspace.tree.dimension
        name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", file.name.split(".")[0])) or "Thing"
        if is_scene(file):
            return self._add_instance(name, file, parent)
        raw = drawing_of(workspace, self._transaction, file)
        if workspace.options.role is Role.DECORATION or body_of(parent):
            return self._loaded(insert(workspace, self._transaction, raw | {"name": name}, parent))
        raw = {"name": name, "type": f"{workspace.options.role.value}{dimension}D", "uid": "", "children": [raw]}
        body = self._loaded(insert(workspace, self._transaction, raw, parent))
        assert isinstance(body, Body)
        fit_collider(self._transaction, body)
        return body

    def _add_instance(self, name: str, file: Path, parent: Node) -> Node:
        workspace = self._workspace
        raw = {"name": name, "instance": workspace.document.file.url_of(file), "uid": ""}
        node = insert(workspace, self._transaction, raw, parent)
        if not node.is_instance:
            raise Refused(node.sources[0].notes.errors[0])
        add_actions(self._transaction, workspace.tree, node.sources[1].scope.file.data.get("input"))
        return node

    def _loaded(self, root: Node) -> Node:
        """Waits for images, since a collider takes its size from them. A model's auto collider can update later."""
        if root.dimension == 2:
            for node in root.walk():
                node.finish_loading()
        return root

    def _stand_in(self, body: Body) -> None:
        """Moves the new nodes so that they stand on the bottom of the body's collider."""
        if body in self._workspace.physics.colliders.by_node:
            up = np.array(body.up)
            bottom = (self._workspace.physics.bounds_of(body) @ up).min()
            base = Load(self._workspace, self._nodes).foot(up) @ up
            shift_by(self._transaction, self._nodes, up * (bottom - base))

    def _line_up(self) -> None:
        for before, node in itertools.pairwise(self._nodes):
            gap = Load(self._workspace, [before]).box[1, 0] - Load(self._workspace, [node]).box[0, 0]
            shift_by(self._transaction, [node], np.array([gap + self._workspace.metre, 0, 0]))
