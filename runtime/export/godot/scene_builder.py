"""Builds the tree of Godot nodes for a level or a prefab, with every prefab inside it expanded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from diorama.runtime.export.godot import audio, bodies, cameras, hud, lighting, meshes, models, particles, sprites
from diorama.runtime.export.godot.animation import ClipWriter, convert_animation_player
from diorama.runtime.export.godot.art_2d import convert_parallax, convert_polygon
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.coverage import COVERAGE
from diorama.runtime.export.godot.custom_properties import custom_metadata
from diorama.runtime.export.godot.input_actions import InputActions
from diorama.runtime.export.godot.joints import convert_joint
from diorama.runtime.export.godot.model_copies import convert_model_copies
from diorama.runtime.export.godot.node import GodotNode, Link
from diorama.runtime.export.godot.player import CONTROLLER_TYPES, controller_of, convert_player
from diorama.runtime.export.godot.respawn import convert_respawn
from diorama.runtime.export.godot.tiles import convert_tile_map
from diorama.runtime.export.godot.transforms import set_matrix, set_pose
from diorama.runtime.export.godot.values import node_name
from diorama.runtime.export.godot.vehicle import convert_vehicle
from diorama.runtime.export.keyframes import PoseTracks, posed_paths
from diorama.runtime.export.placement import Placement, placements
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode, matrix_of
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_PROCESS_MODE_DISABLED = 4  # which also takes bodies out of the physics world


def _convert_timer(node: LevelNode, context: Context) -> GodotNode:
    timer = GodotNode("Timer")
    timer.set("wait_time", max(node["props"]["waitTime"], 0.001), 1.0)
    timer.set("one_shot", node["props"]["oneShot"], False)
    timer.set("autostart", node["props"]["autostart"], False)
    return timer


Converter = Callable[[LevelNode, Context], GodotNode | None]

_BY_COMPONENT: dict[str, Converter] = {
    "surfaces": meshes.convert_surfaces,
    "model": models.convert_model,
    "modelCopies": convert_model_copies,
    "light": lighting.convert_light,
    "camera": cameras.convert_camera,
    "sprite": sprites.convert_sprite,
    "rect": sprites.convert_rect,
    "polygon": convert_polygon,
    "label": sprites.convert_label,
    "joint": convert_joint,
}
_BY_TYPE: dict[str, Converter] = {
    "Particles2D": particles.convert_particles,
    "Particles3D": particles.convert_particles,
    "AudioPlayer": audio.convert_audio_player,
    "AnimationPlayer": convert_animation_player,
    "Timer": _convert_timer,
    "Respawn": convert_respawn,
    "HudLayer": lambda node, context: GodotNode("CanvasLayer"),
}


class SceneBuilder:
    def __init__(self, context: Context, actions: InputActions, z_indices: dict[float, int]) -> None:
        """`z_indices` has Godot's z index for each draw order."""
        self._context = context
        self._actions = actions
        self._z_indices = z_indices
        self._built: dict[str, GodotNode] = {}
        self._closed_screens = hud.closed_screens(context)
        nodes = list(context.nodes.values())
        self._holds_spatial: set[str | None] = set()
        for node in reversed(nodes):
            if "position" in node["props"] or node["props"].get("spatial") or node["path"] in self._holds_spatial:
                self._holds_spatial.add(node["parent"])
        self._posed = posed_paths(nodes)
        self._placements = placements(nodes)
        for node, placement in zip(nodes, self._placements.values(), strict=True):
            raise_if_cancelled()
            self._add(node, placement)
        self.root = self._built[nodes[0]["path"]]

    def built_from(self, node: LevelNode) -> GodotNode:
        return self._built[node["path"]]

    def finish(self, connections: list[Json]) -> GodotNode:
        """Settles the nodes' names, and then the paths between them. Returns the root."""
        own = [it for it in connections if not it["isInherited"]]
        self.root.set("metadata/connections", [self._connection(it) for it in own], [])
        self.root.name = node_name(self.root.name)
        nodes = list(self.root.walk())
        for node in nodes:
            if node.children:
                node.name_children()
        if players := [it for it in self._context.nodes.values() if it.get("clips")]:
            writer = ClipWriter(
                self._context, self._built, PoseTracks(list(self._context.nodes.values()), self._placements)
            )
            for player in players:
                writer.write(player)
        for node in nodes:
            for name, value in node.properties.items():
                if isinstance(value, Link | dict | list):
                    node.properties[name] = self._with_paths(value, node)
        return self.root

    def _connection(self, connection: Json) -> Json:
        ends = {end: Link(connection[end]) for end in ("from", "to") if connection[end]}
        return {key: value for key, value in connection.items() if key != "isInherited" and value is not None} | ends

    def _with_paths(self, value: Any, owner: GodotNode) -> Any:
        if isinstance(value, Link):
            return owner.path_to(self._built[value.level_path])
        if isinstance(value, dict):
            return {key: self._with_paths(entry, owner) for key, entry in value.items()}
        return [self._with_paths(it, owner) for it in value] if isinstance(value, list) else value

    def _add(self, node: LevelNode, placement: Placement) -> None:
        context = self._context
        metadata = self._metadata(node)
        is_bare = not (metadata or node["groups"] or context.children[node["path"]])
        if node["baseType"] in CONTROLLER_TYPES and node["parent"] and is_bare:
            self._built[node["path"]] = self._built[node["parent"]]  # its work is in its body's script
            return
        hud_holder = self._hud_holder(node) if node["baseType"] in hud.CONTROL_TYPES else None
        built = hud.convert_control(node, context) if hud_holder else self._placed(node, placement)
        built.name, built.is_from_level, built.prefab = node["name"], True, node["prefab"]
        built.groups = list(dict.fromkeys(filter(None, node["groups"])))
        self._set_visibility(built, node)
        if node["script"] and (target := cameras.follow_target(node, context)):
            built.add(cameras.follower(node, target, context))
        for name, value in metadata.items():
            built.set(f"metadata/{name}", value, None)
        self._built[node["path"]] = built
        if hud_holder:
            hud.place_control(built, node, hud_holder)
        elif node["parent"]:
            self._built[node["parent"]].add(built)

    def _hud_holder(self, node: LevelNode) -> GodotNode | None:
        """Returns the nearest panel or layer above a node. Without one, Diorama does not show it either."""
        while node["parent"]:
            node = self._context.nodes[node["parent"]]
            if self._built[node["path"]].type in ("PanelContainer", "CanvasLayer"):
                return self._built[node["path"]]
        return None

    def _placed(self, node: LevelNode, placement: Placement) -> GodotNode:
        """Returns a node's counterpart, with its transform.

        The counterpart goes inside a plain node wherever the node's children or clips could not share its transform.
        """
        context = self._context
        built = self._convert(node, placement.own_drawing)
        may_have_children = bool(context.children[node["path"]]) or _is_scene_root(node)
        is_set_apart = built.own_matrix is not None or built.scene is not None
        must_pass_transform = (
            not built.is_spatial and built.type != "CanvasLayer" and node["path"] in self._holds_spatial
        )
        if (is_set_apart and (may_have_children or node["path"] in self._posed)) or must_pass_transform:
            if built.own_matrix is not None:
                set_matrix(built, built.own_matrix, context.dimension)
            built = GodotNode(context.typed("Node")).add(built)
        elif not built.is_spatial:
            return built
        if placement.matrix is None and built.own_matrix is None:
            set_pose(built, node["local"])
        else:
            matrix = matrix_of(node["local"]) if placement.matrix is None else placement.matrix
            set_matrix(built, _product(matrix, built.own_matrix), context.dimension)
        return built

    def _convert(self, node: LevelNode, own_drawing: Array | None) -> GodotNode:
        context = self._context
        if "tiles" in node:
            return convert_tile_map(node, own_drawing, context)
        if "parallax" in node:
            return convert_parallax(node, own_drawing, context)
        converter = next((it for key, it in _BY_COMPONENT.items() if key in node), _BY_TYPE.get(node["baseType"]))
        drawing = converter(node, context) if converter else None
        if drawing and own_drawing is not None and drawing.is_spatial:
            drawing.own_matrix = _product(own_drawing, drawing.own_matrix)
        if "body" not in node:
            is_spatial = "position" in node["props"] or node["path"] in self._holds_spatial or _is_scene_root(node)
            return drawing or GodotNode(context.typed("Node") if is_spatial else "Node")
        if controller := controller_of(node, context):
            convert = convert_vehicle if controller["baseType"] == "Vehicle3D" else convert_player
            body = convert(node, controller, self._actions, context)
        else:
            body = bodies.convert_body(node, context)
        if drawing:
            if drawing.own_matrix is not None:
                set_matrix(drawing, drawing.own_matrix, context.dimension)
            body.add(drawing)
        return body

    def _set_visibility(self, built: GodotNode, node: LevelNode) -> None:
        parent = self._context.nodes.get(node["parent"])
        is_template_root = node["isTemplate"] and not (parent and parent["isTemplate"])
        if is_template_root:
            built.set("process_mode", _PROCESS_MODE_DISABLED, 0)
        if built.can_be_hidden:
            is_put_away = is_template_root or node["path"] in self._closed_screens
            built.set("visible", node["props"].get("visible", True) and not is_put_away, True)
        if built.is_spatial and "drawOrder" in node:
            inherited = self._z_indices[parent["drawOrder"]] if parent else 0
            built.set("z_index", self._z_indices[node["drawOrder"]] - inherited, 0)

    def _metadata(self, node: LevelNode) -> Json:
        metadata = custom_metadata(node, self._context) if node["customProperties"] else {}
        if node["type"] not in COVERAGE.props or not node["isKnown"]:
            metadata["diorama_type"] = node["type"]
        if node_name(node["name"]) != node["name"]:
            metadata["diorama_name"] = node["name"]
        if data := COVERAGE.data_of(node):
            metadata["diorama_props"] = data
        if script := node["script"]:
            metadata |= {"behavior": script["name"], "behavior_props": script["props"]}
        if (script or data) and "targets" in node:
            metadata["node_paths"] = {text: Link(path) for text, path in node["targets"].items()}
        return metadata


def _is_scene_root(node: LevelNode) -> bool:
    """Returns whether a node is a root or an instance of one. The two must be built alike."""
    return not node["parent"] or node["prefab"] is not None


def _product(first: Array, second: Array | None) -> Array:
    return first if second is None else np.asarray(first @ second)
