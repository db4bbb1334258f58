"""Writes bodies, areas and their colliders with OMI_physics_body."""

from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.shapes import add_shapes
from diorama.runtime.export.gltf.transforms import in_metres, trs_of_pose
from diorama.runtime.level.data import Level, LevelNode
from diorama.runtime.level.layers import layer_names, level_filters
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter
from diorama.runtime.scene.json_text import Json

UNREAD_BY_GODOT = ("friction", "restitution", "gravityScale", "collisionLayer", "collisionMask")

_EXTENSION = "OMI_physics_body"
_MOTION_TYPES = {"static": "static", "dynamic": "dynamic", "character": "kinematic"}
_LOCKED_INERTIA = 1e9  # kg·m² for each kg; the extension has no way to lock a rotation


def collides(node: LevelNode) -> bool:
    body = node.get("body")
    return bool(body and body["enabled"] and body["shapes"] and not node["isTemplate"])


class BodyWriter:
    def __init__(self, document: GltfDocument, level: Level, approximations: Approximations) -> None:
        self._document = document
        self._level = level
        self._approximations = approximations
        filters = level_filters(level)
        self._layers = [] if filters == [CollisionFilter()] else layer_names(filters)
        self._colliders: dict[int, list[tuple[Json, int]]] = {}  # by the id of a list of shapes, which bodies share

    def write(self, node: LevelNode, index: int, is_animated: bool) -> None:
        """Makes the glTF node at `index` a body, with a child for each collider."""
        body, document = node["body"], self._document
        is_area = body["kind"] == "area"
        material = {"physicsMaterial": self._material(body)} if "friction" in body else {}
        layers = {"collisionFilter": self._filter(body)} if self._layers else {}
        children = []
        for number, (transform, shape) in enumerate(self._colliders_of(body["shapes"]), 1):
            child = {"name": f"{node['name']}Shape{number if number > 1 else ''}", **transform}
            document.extend(
                child, _EXTENSION, {"trigger" if is_area else "collider": {"shape": shape, **material, **layers}}
            )
            children.append(document.add_node(child, index))
        role = {"trigger": {"nodes": children, **layers}} if is_area else {"motion": _motion(body, is_animated)}
        document.extend(document.entries("nodes")[index], _EXTENSION, role)
        self._note_approximations(node)

    def _colliders_of(self, shapes: list[Json]) -> list[tuple[Json, int]]:
        if id(shapes) not in self._colliders:
            self._colliders[id(shapes)] = [
                (trs_of_pose(shape), index)
                for shape in shapes
                for index in add_shapes(self._document, self._level, shape)
            ]
        return self._colliders[id(shapes)]

    def _material(self, body: Json) -> int:
        material = {
            "staticFriction": body["friction"],
            "dynamicFriction": body["friction"],
            "restitution": body["restitution"],
        }
        return self._document.add_once("physicsMaterials", material, _EXTENSION)

    def _filter(self, body: Json) -> int:
        """The extension reads an empty list as no list, so a body that meets nothing lists every layer as not met."""
        entry = {"collisionSystems": body["collisionLayer"]} if body["collisionLayer"] else {}
        if not body["collisionLayer"] or body["collisionMask"] == []:
            entry["notCollideWithSystems"] = self._layers
        elif body["collisionMask"] is not None:
            entry["collideWithSystems"] = body["collisionMask"]
        return self._document.add_once("collisionFilters", entry, _EXTENSION)

    def _note_approximations(self, node: LevelNode) -> None:
        body, note = node["body"], self._approximations.note
        for name in UNREAD_BY_GODOT:
            if name in node["changedProps"]:
                note(node, f"A body's '{name}' is written, but Godot 4.6 does not read it. It is also kept as extras.")
        if body["kind"] == "character":
            note(node, "A character becomes a kinematic body, which moves only when a program moves it.")
        if self._level["dimension"] == 2:
            if body["kind"] == "dynamic":
                note(node, "A 2D rigid body becomes a 3D one, which nothing holds in the plane.")
            if any(shape["oneWay"] for shape in body["shapes"]):
                names = "'oneWayTiles'" if "tiles" in node else "'collider.oneWay'"
                note(node, f"{names} is left out, so a one-way platform is solid from every side.")


def _motion(body: Json, is_animated: bool) -> Json:
    motion = {"type": "kinematic" if is_animated and body["kind"] == "static" else _MOTION_TYPES[body["kind"]]}
    if body["kind"] != "dynamic":
        return motion
    spin = body["angularVelocity"]
    vectors = {
        "centerOfMass": in_metres(body["centerOfMass"]),
        "linearVelocity": in_metres(body["linearVelocity"]),
        "angularVelocity": spin if isinstance(spin, list) else [0, 0, -spin],
    }
    if body["fixedRotation"]:
        vectors |= {"angularVelocity": [], "inertiaDiagonal": [body["mass"] * _LOCKED_INERTIA] * 3}
    gravity = {"gravityFactor": body["gravityScale"]} if body["gravityScale"] != 1 else {}
    return motion | {"mass": body["mass"]} | gravity | {key: vector for key, vector in vectors.items() if any(vector)}
