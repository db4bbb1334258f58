"""Creates nodes from model, image, sound and prefab files, and assigns such files to existing nodes."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from diorama.editor.checks.built_in.colliders import fit_collider
from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.property_layers import cleared_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.materials.applying import SURFACE_SUFFIXES
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.instances import insert_instance, node_name_for
from diorama.editor.operations.skins import first_animation, missing_skin_name
from diorama.editor.settings.preferences import PlacementType
from diorama.editor.tile_sets.new_files import is_tile_set
from diorama.editor.tile_sets.new_map import starter_props
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.parallax_view import drawn_shift
from diorama.editor.transform.surface_snap import SurfaceSnapper, ground_plane_point, surface_at
from diorama.editor.transform.world_pose import translate_nodes
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.assets.aseprite.sheet import AsepriteSheet
from diorama.runtime.assets.dependencies import ASEPRITE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.material_format import is_material
from diorama.runtime.assets.sounds import SOUND_SUFFIXES
from diorama.runtime.export.scene_json.asset_table import AssetTable
from diorama.runtime.nodes.audio import AudioPlayer
from diorama.runtime.nodes.core.asset_ref import asset_location
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Area, Body, body_of
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.parallax import layers_of
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP, SharedMaterialNode
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.scene_tree import SceneTree

# For each dimension: the node type that draws a file, the prop that names the file, and a new node's other props.
_VISUAL_TYPES: dict[int, tuple[type[Node], FileReference, Json]] = {
    3: (ModelInstance3D, ModelInstance3D.model, {"castShadow": True}),
    2: (Sprite2D, Sprite2D.texture, {}),
}
_TILE_MAP_LINKS = (TileMap2D.tile_set, TileMap2D.texture)


def placeable_suffixes(dimension: int) -> tuple[str, ...]:
    others = TileMap2D.tile_set.suffixes if dimension == 2 else (*SURFACE_SUFFIXES, ".hdr")
    return (*_VISUAL_TYPES[dimension][1].suffixes, *others, *SOUND_SUFFIXES, SUFFIX)


def is_scene(file: Path) -> bool:
    return file.suffix.lower() == ".json" and not (
        is_tile_set(file) or is_material(file) or file.name == PROJECT_FILE_NAME
    )


def file_link_of(node: Node, file: Path | None = None) -> FileReference | None:
    """Returns the first of a node's file props that is set, or else the last. With `file`, only one that takes it."""
    links = [field for field in node.fields.values() if isinstance(field, FileReference)]
    links = [it for it in links if file is None or file.name.lower().endswith(it.suffixes)]
    return next((it for it in links if node.get(it.name)), links[-1] if links else None)


def file_links(nodes: Sequence[Node], file: Path) -> dict[Node, FileReference]:
    """Returns the nodes that could draw the file, with their file props.

    For a node with no such prop, its children are tried.
    """
    candidates = [it for node in nodes for it in ([node] if file_link_of(node) else node.children)]
    return {it: link for it in candidates if (link := file_link_of(it, file))}


def count_file_uses(tree: SceneTree) -> Counter[Path]:
    """Counts the nodes that draw or play each file, or are instances of it."""
    locations = [
        asset_location(node, link.name) for kind, link, _ in _VISUAL_TYPES.values() for node in tree.of_type(kind)
    ]
    locations += [asset_location(node, link.name) for node in tree.of_type(TileMap2D) for link in _TILE_MAP_LINKS]
    locations += [asset_location(node, MATERIAL_FILE_PROP) for node in tree.of_type(SharedMaterialNode)]
    locations += [asset_location(node, AudioPlayer.src.name) for node in tree.of_type(AudioPlayer)]
    painted = [*tree.of_type(GridMap3D), *tree.of_type(Scatter3D)]
    locations += [asset_location(node, "models", text) for node in painted for text in node.get("models") if text]
    uses = Counter(scope.file.path for scope in tree.references.scopes() if scope.outer)
    for location, count in Counter(filter(None, locations)).items():
        uses[resolve_url(*location) or Path()] += count
    return uses


class AssetKeys:
    """Gives files their keys in a scene's assets. It first reads them all, so use one for all of an edit's files."""

    def __init__(self, edited_scene: EditedScene, transaction: Transaction) -> None:
        self._scene = edited_scene.document.file
        self._table = AssetTable(self._scene)
        self._transaction = transaction

    def key_of(self, file: Path, link: FileReference) -> str:
        """Returns the file's $key, adding the file to the scene's assets if it is not there yet."""
        name = Path(file.stem).stem if is_tile_set(file) else file.stem
        entry = {"type": link.asset_type, "url": self._scene.url_of(file)}
        key = self._table.import_entry(name, entry, self._scene.folder)
        if added := self._table.added.get(key[1:]):
            self._transaction.set(SCENE_HANDLE, ("assets", key[1:]), added)
        return key


def visual_node_json(edited_scene: EditedScene, keys: AssetKeys, file: Path, parent: Node | None = None) -> Json:
    """Returns the JSON of a node that draws a model or an image. Raises EditError."""
    dimension = edited_scene.tree.dimension
    node_type, link, props = _VISUAL_TYPES[dimension]
    if not file.name.lower().endswith(link.suffixes):
        suffixes = ", ".join(placeable_suffixes(dimension))
        raise EditError(f"{file.name} can't be placed in a {dimension}D scene, which takes {suffixes}.")
    props = {link.name: keys.key_of(file, link), **props}
    if node_type is Sprite2D and (sheet := _aseprite_sheet(edited_scene, file)):
        props["pixelArt"] = True
        if sheet.clips:
            node_type = AnimatedSprite2D
            props["autoplay"] = first_animation(list(sheet.clips), parent)
            props["frame"] = sheet.clips[props["autoplay"]].frames[0]
    return {"name": "Model" if dimension == 3 else "Sprite", "type": node_type.__name__, "uid": "", "props": props}


def _aseprite_sheet(edited_scene: EditedScene, file: Path) -> AsepriteSheet | None:
    if file.suffix.lower() not in ASEPRITE_SUFFIXES:
        return None
    scene, assets = edited_scene.document.file, edited_scene.tree.assets
    asset = assets.get(read_image, scene.url_of(file), scene.folder)
    assets.load_now(asset)
    return asset.value if isinstance(asset.value, AsepriteSheet) else None


def assign_asset(edited_scene: EditedScene, nodes: Sequence[Node], link: FileReference, file: Path) -> None:
    with edited_scene.document.begin(f"Use {file.name}") as transaction:
        key = AssetKeys(edited_scene, transaction).key_of(file, link)
        for node in nodes:
            if isinstance(node, Polygon2D) and not node.texture:  # its plain colour would tint the image
                write_value(transaction, node, ("props", "color"), cleared_value(node, "color"))
            write_value(transaction, node, ("props", link.name), key)


def relink_asset(edited_scene: EditedScene, node: Node, link: FileReference, file: Path) -> None:
    """Points the node's entry in the scene's assets at another file, which affects every node that uses it."""
    tree, text = edited_scene.tree, node.get(link.name)
    key = text.removeprefix("$")
    if key == text or node.prop_layer_of(link.name).scope is not tree.scope or key not in tree.settings["assets"]:
        assign_asset(edited_scene, [it for it in tree.of_type(type(node)) if it.get(link.name) == text], link, file)
        return
    with edited_scene.document.begin(f"Relink {key}") as transaction:
        write_value(transaction, None, ("assets", key, "url"), edited_scene.document.file.url_of(file))


class AssetDrop:
    """Files being dragged into the scene. Their nodes exist from the start, and follow the pointer until the drop."""

    def __init__(
        self, edited_scene: EditedScene, files: Sequence[Path], parent: Node | None = None, region: Sequence[int] = ()
    ) -> None:
        """Adds the files' nodes in an open transaction. An image shows only the region, if given. Raises EditError."""
        self._region = region
        self._edited_scene = edited_scene
        self._transaction = edited_scene.document.begin(f"Place {files[0].name}" if len(files) == 1 else "Place Files")
        self._keys = AssetKeys(edited_scene, self._transaction)
        try:
            self._added = [self._add(file, parent or default_parent(edited_scene)) for file in files]
        except EditError:
            self.cancel()
            raise
        self._nodes = [it for it in self._added if not isinstance(it, AudioPlayer)]  # a sound has no position
        self._arrange_in_row()
        if parent and self._nodes and (body := body_of(parent)) and body.auto_collider_source not in self._nodes:
            self._align_to_collider_bottom(body)
        self._transaction.savepoint()

    def move(self, pointer: ViewportPointer) -> None:
        if not (self._transaction.is_open and self._nodes):
            return
        edited_scene = self._edited_scene
        pointer = pointer.shifted(drawn_shift(edited_scene.stage, self._nodes[0].parent, pointer.view))
        origin = self._nodes[0].world_matrix[:3, 3]
        snapper = SurfaceSnapper(edited_scene, self._nodes)
        if not pointer.view.is_2d:
            surface = surface_at(edited_scene, pointer.ray, snapper.excluded)
            if surface is None:
                surface = ground_plane_point(pointer.view, pointer.ray, np.zeros(3))
            offset = snapper.offset_onto(surface, edited_scene.options.snap_metres if pointer.snaps else 0.0, origin)
        elif isinstance(tile_map := self._nodes[0], TileMap2D):  # by whole cells, so that maps line up
            offset = np.append(pointer.ray.origin[:2] // tile_map.cell_size * tile_map.cell_size, [0]) - origin
        elif pointer.snaps:
            offset = snap_grid(edited_scene).snap(pointer.ray.origin * (1, 1, 0)) - origin
        else:
            offset = snapper.snap_to_floor_2d(np.round(pointer.ray.origin * (1, 1, 0)) - origin, pointer.view)
        translate_nodes(self._transaction, self._nodes, offset)

    def drop(self) -> None:
        if not self._transaction.is_open:
            return
        for area in (it for it in self._nodes if isinstance(it, Area) and not it.is_instance):
            if model := area.auto_collider_source:
                model.finish_loading()
                # A model's own shape is a hollow shell, which makes a poor trigger.
                write_value(self._transaction, area, COLLIDER_ADDRESS, type(area).collider.initial_value("box", area))
        self._transaction.commit()
        self._edited_scene.selection.set(self._added)

    def cancel(self) -> None:
        self._transaction.cancel()

    def _add(self, file: Path, parent: Node) -> Node:
        edited_scene, dimension = self._edited_scene, self._edited_scene.tree.dimension
        name = node_name_for(file)
        if is_scene(file):
            return insert_instance(edited_scene, self._transaction, file, parent)
        if is_tile_set(file) and dimension == 2:
            key = self._keys.key_of(file, TileMap2D.tile_set)
            raw = {"name": name, "type": "TileMap2D", "uid": "", "props": {"tileSet": key, **starter_props(file)}}
            return self._wait_for_images(insert_node(edited_scene, self._transaction, raw, parent))
        if file.suffix.lower() in SOUND_SUFFIXES:
            key = self._keys.key_of(file, AudioPlayer.src)
            raw = {"name": name, "type": "AudioPlayer", "uid": "", "props": {"src": key}}
            return insert_node(edited_scene, self._transaction, raw, parent)
        raw = visual_node_json(edited_scene, self._keys, file, parent)
        if self._region:
            raw["props"]["region"] = list(self._region)
        if edited_scene.options.role is PlacementType.DECORATION or body_of(parent) or layers_of(parent):
            if raw["type"] == AnimatedSprite2D.__name__:
                name = missing_skin_name(parent) or name
            return self._wait_for_images(insert_node(edited_scene, self._transaction, raw | {"name": name}, parent))
        raw = {"name": name, "type": f"{edited_scene.options.role.value}{dimension}D", "uid": "", "children": [raw]}
        body = self._wait_for_images(insert_node(edited_scene, self._transaction, raw, parent))
        assert isinstance(body, Body)
        fit_collider(self._transaction, body)
        return body

    def _wait_for_images(self, root: Node) -> Node:
        """Waits for images, since a collider takes its size from them. A model's auto collider can update later."""
        if root.dimension == 2:
            for node in root.walk():
                node.finish_loading()
        return root

    def _align_to_collider_bottom(self, body: Body) -> None:
        """Moves the new nodes so that they stand on the bottom of the body's collider."""
        if body in self._edited_scene.physics.colliders.by_node:
            up = np.array(body.up)
            bottom = (self._edited_scene.physics.bounds_of(body) @ up).min()
            base = SurfaceSnapper(self._edited_scene, self._nodes).base_point(up) @ up
            translate_nodes(self._transaction, self._nodes, up * (bottom - base))

    def _arrange_in_row(self) -> None:
        for before, node in itertools.pairwise(self._nodes):
            gap = (
                SurfaceSnapper(self._edited_scene, [before]).box[1, 0]
                - SurfaceSnapper(self._edited_scene, [node]).box[0, 0]
            )
            translate_nodes(self._transaction, [node], np.array([gap + self._edited_scene.metre, 0, 0]))
