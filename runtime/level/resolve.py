"""Resolves a scene tree into a level. This is the last code that exporting runs which knows the node classes."""

from pathlib import Path

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.level.animation import resolve_clips
from diorama.runtime.level.custom_properties import resolve_custom_properties
from diorama.runtime.level.data import FORMAT_NAME, VERSION, Level, LevelNode, numbers, rotation_data
from diorama.runtime.level.drawing_2d import resolve_drawing_2d
from diorama.runtime.level.drawing_3d import resolve_drawing_3d
from diorama.runtime.level.hud import resolve_widget
from diorama.runtime.level.physics import BodyResolver, resolve_joint
from diorama.runtime.level.props import PropResolver, changed_names, kept_settings
from diorama.runtime.level.tables import LevelTables, Table
from diorama.runtime.level.tile_limits import require_few_tile_pieces
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.hud.base import HudElement
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.connection_fields import CONNECTION
from diorama.runtime.scene.diagnostics import Incanto, ReferenceKind
from diorama.runtime.scene.fields.references import FileKind
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.scene_file import SceneFile, scene_stem
from diorama.runtime.scene.scene_settings import SETTINGS
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.connections.declared import Connection, resolve_connection
from diorama.runtime.tree.drawing.environment import SKY, ambient_light, even_light, has_sky
from diorama.runtime.tree.files.finder import file_uses
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.scene_tree import SceneTree

_SETTINGS_WITH_EFFECT = ("physics", "environment", "input", "strings")


def resolve_level(tree: SceneTree, folder: Path | None = None) -> Level:
    """Returns the level of a tree that has no errors. Its file paths start from `folder`, or else from the scene's.

    Raises GameError if a script's node type fails, and SceneError if the tile maps are too large.
    """
    return _LevelResolver(tree, folder or tree.scope.file.folder).level()


class _LevelResolver:
    def __init__(self, tree: SceneTree, folder: Path) -> None:
        self._tree = tree
        self._tables = LevelTables(folder)
        self._prefabs = Table()
        self._linked_levels = {use.path for use in file_uses(tree) if use.kind is FileKind.LEVEL}
        self._props = PropResolver()
        self._bodies = BodyResolver(self._tables, tree.dimension)
        self._resolve_drawing = resolve_drawing_3d if tree.dimension == 3 else resolve_drawing_2d

    def level(self) -> Level:
        tree, settings = self._tree, self._tree.settings
        contents = self._contents(tree)
        lighting = _lighting(tree, self._tables) if tree.dimension == 3 else None
        with_effect = {name: settings[name] for name in _SETTINGS_WITH_EFFECT}
        return {
            "format": FORMAT_NAME,
            "version": VERSION,
            "name": _name_of(tree),
            "dimension": tree.dimension,
            "gravity": list(settings["physics"]["gravity"]),
            "background": list(parse_color(settings["environment"]["background"])),
            "lighting": lighting,
            **{name: to_json_value(settings[name]) for name in ("environment", "input", "strings")},
            "changedSettings": list(changed_names(SETTINGS[tree.dimension].fields, with_effect)),
            "kept": kept_settings(SETTINGS[tree.dimension].fields, tree.scope.file.data),
            "files": sorted(self._tables.files),
            "linkedLevels": sorted(self._tables.path_of(path) for path in self._linked_levels if path),
            **contents,
            "prefabs": self._prefabs.entries,
            "tileSets": self._tables.tile_sets.entries,
            "materials": self._tables.materials.entries,
            "meshes": self._tables.meshes.entries,
        }

    def _contents(self, tree: SceneTree) -> Json:
        nodes = list(tree.root.walk())
        for node in nodes:
            node.finish_loading()
        require_few_tile_pieces(tree)
        resolved: dict[Node, LevelNode] = {}
        for node, (local, world, rigid) in zip(nodes, _poses(tree, nodes), strict=True):
            raise_if_cancelled()
            parent = resolved[node.parent] if node.parent else None
            resolved[node] = self._node(node, parent) | {"local": local, "world": world}
            with error_context(node):
                resolved[node] |= self._components(node, rigid)
        self._add_references(tree, resolved)
        return {"nodes": list(resolved.values()), "connections": _connections(tree)}

    def _node(self, node: Node, parent: LevelNode | None) -> LevelNode:
        data = {
            "path": f"{parent['path']}/{node.name}" if parent else "/root",
            "name": node.name,
            "parent": parent["path"] if parent else None,
            "type": node.type_name,
            "isKnown": not isinstance(node, PlaceholderNode),
            "groups": list(node.groups),
            "isVisible": not node.hides_subtree and (not parent or parent["isVisible"]),
            "isTemplate": node.is_template,
            "prefab": self._prefab_index(node.sources[1].scope.file) if node.is_instance else None,
            "isInherited": bool(node.key.inner),
            **self._props.resolve(node),
            **resolve_custom_properties(node, self._tables),
        }
        if self._tree.dimension == 2:
            data["drawOrder"] = node.values.get("renderOrder", 0.0) + (parent["drawOrder"] if parent else 0.0)
        return data

    def _components(self, node: Node, rigid_pose: Json) -> Json:
        components = self._resolve_drawing(node, self._tables)
        if isinstance(node, Body):
            components["body"] = self._bodies.resolve(node, rigid_pose)
        elif isinstance(node, HudElement):
            components |= resolve_widget(node, self._tables)
        elif isinstance(node, AnimationPlayer):
            components["clips"] = resolve_clips(node)
        elif isinstance(node, Joint) and (joint := resolve_joint(node)):
            components["joint"] = joint
        return components

    def _prefab_index(self, file: SceneFile) -> int:
        def prefab() -> Json:
            tree = TreeBuilder(file, self._tree.builder.project).tree
            return {"name": _name_of(tree), "file": self._tables.path_of(file.path), **self._contents(tree)}

        return self._prefabs.index_of(file.path, prefab)

    def _add_references(self, tree: SceneTree, resolved: dict[Node, LevelNode]) -> None:
        """Says where each node path and each file name in the props leads, by its text."""
        for use, target in tree.references.links():
            if use.owner and not use.is_custom_property:
                resolved[use.owner].setdefault("targets", {}).setdefault(use.reference.text, target.path)
        for use in tree.references.uses(ReferenceKind.ASSET, ReferenceKind.FILE):
            text = use.reference.text
            url = use.scope.settings["assets"].get(text[1:], {"url": ""})["url"] if text.startswith("$") else text
            file = resolve_url(url, use.scope.file.folder)
            if use.owner and not use.is_custom_property and file and is_file(file) and file not in self._linked_levels:
                resolved[use.owner].setdefault("files", {}).setdefault(text, self._tables.add_original(file))


def _name_of(tree: SceneTree) -> str:
    return tree.settings["name"] or scene_stem(tree.scope.file.path.name)


def _poses(tree: SceneTree, nodes: list[Node]) -> list[tuple[Json, Json, Json]]:
    """Returns each node's local transform, its world transform, and its world pose as physics sees it."""
    size = tree.dimension
    slots = np.array([node.pose_slot for node in nodes])
    local, rigid, matrices = tree.poses.local(slots), tree.poses.rigid[slots], tree.poses.matrices[slots]
    world_scales = np.einsum("nij,nij->nj", rotations.to_matrix(rigid[:, 3:]), matrices[:, :3, :3])
    world_rotations = rotation_data(rigid[:, 3:], size)

    def records(**columns: Json) -> list[Json]:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    locals_ = records(
        position=numbers(local[:, :size]),
        rotation=rotation_data(local[:, 3:], size),
        scale=numbers(tree.poses.local_scale(slots)[:, :size]),
    )
    worlds = records(
        position=numbers(matrices[:, :size, 3]),
        rotation=world_rotations,
        scale=numbers(world_scales[:, :size]),
        matrix=numbers(matrices[:, :size][:, :, [*range(size), 3]]),
    )
    rigids = records(position=numbers(rigid[:, :size]), rotation=world_rotations)
    return list(zip(locals_, worlds, rigids, strict=True))


def _connections(tree: SceneTree) -> list[Json]:
    connections = (
        resolve_connection(scope, index)
        for scope in tree.references.scopes()
        for index in range(len(scope.settings["connections"]))
    )
    return [_connection(it, is_inherited=it.scope is not tree.scope) for it in connections if it]


def _connection(connection: Connection, is_inherited: bool) -> Json:
    """Diorama's extensions are written only where they are used."""
    fields = CONNECTION.fields
    keys = {key: it for key, it in connection.declared.items() if it or fields[key].incanto is not Incanto.NO}
    return to_json_value(keys | {"from": connection.emitter, "to": connection.receiver, "isInherited": is_inherited})


def _lighting(tree: SceneTree, tables: LevelTables) -> Json:
    tree.panorama.wait_until_loaded()
    above, below = numbers(ambient_light(tree))
    sky = {name: list(color) for name, color in SKY.items()}
    lighting = {"ambientAbove": above, "ambientBelow": below, "sky": sky if has_sky(tree) else None}
    if (asset := tree.panorama.asset) and asset.value:
        lighting["panorama"] = {
            "file": tables.add_file(asset.source),
            "isHdr": asset.value.is_hdr,
            "rotation": numbers(np.radians(tree.settings["environment"]["panoramaRotationDeg"])),
            "intensity": tree.settings["environment"]["iblIntensity"],
            "ambient": numbers(even_light(tree)),
            "horizon": numbers(asset.value.horizon),
        }
    return lighting
