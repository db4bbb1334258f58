"""Finds the OMI bodies and triggers of a glTF level, and converts each with the shapes that belong to it."""

from typing import NamedTuple

import numpy as np

from diorama.editor.importers.gltf.extensions import BODY, SHAPE, extension_of, listed_entry
from diorama.editor.importers.gltf.shapes import Shapes
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER
from diorama.runtime.scene.json_text import Json

_OMI_FRICTION = 0.6
_LOCKED_INERTIA = 1e6  # kg·m² for each kg, which is how a file says that a body does not turn
_MIN_MASS = 1e-4


class Role(NamedTuple):
    """A glTF node as a body, which has a "collider", or as an area, which has a "trigger"."""

    node: int
    key: str


class Bodies:
    def __init__(self, file: GltfFile, nodes: list[int], shapes: Shapes, plan: ImportPlan) -> None:
        """`nodes` are those that are imported, each before its children."""
        self._file = file
        self._shapes = shapes
        self._plan = plan
        self.members: dict[Role, list[int]] = {}  # the nodes whose shapes each has
        self.shape_nodes: set[int] = set()  # those whose shape goes to a node above them
        owners: dict[int, dict[str, int]] = {-1: {}}
        for node in nodes:
            physics = self._physics(node)
            plan.leave_out("Bodies in the OMI draft of Godot 4.2 and earlier", file.node_names[node], "type" in physics)
            own = owners[node] = dict(owners.get(int(file.parents[node]), {}))
            if "motion" in physics:
                own.clear()
                own["collider"] = node
                self.members[Role(node, "collider")] = []
            if "trigger" in physics and physics["trigger"].get("shape", -1) == -1:
                own["trigger"] = node
                self.members[Role(node, "trigger")] = []
            for key in ("collider", "trigger"):
                if physics.get(key, {}).get("shape", -1) != -1:
                    owner = own.get(key, node)
                    if key == "trigger" and node not in self._physics(owner)["trigger"].get("nodes", [node]):
                        owner = node
                    self.members.setdefault(Role(owner, key), []).append(node)
                    self.shape_nodes.update({node} - {owner})

    def roles_of(self, node: int) -> list[Role]:
        return [it for key in ("collider", "trigger") if (it := Role(node, key)) in self.members]

    def node(self, role: Role, name: str, from_world: Array) -> Json:
        """`from_world` takes points to the body's space. Shapes that one collider can't hold go to child bodies."""
        physics, members = self._physics(role.node), self.members[role]
        motion = physics.get("motion", {}) if role.key == "collider" else {}
        type_name = "Area3D" if role.key == "trigger" else self._type_of(role.node, motion, name)
        pieces = []
        for member in members:
            shape = listed_entry(self._file, SHAPE, "shapes", self._physics(member)[role.key]["shape"])
            if piece := self._shapes.piece(shape, from_world @ self._file.world_matrices[member], name):
                pieces.append(piece)
            else:
                self._plan.leave_out("Shapes that are empty or of an unknown type", self._file.node_names[member])
        uses = [self._physics(it)[role.key] for it in (*members, role.node) if role.key in self._physics(it)]
        props = self._layers(self._shared(uses, "collisionFilter", name))
        if type_name in ("StaticBody3D", "RigidBody3D"):
            props |= _surface(self._shared(uses, "physicsMaterial", name))
        if not pieces:
            kind = "triggers, as Godot 4.6 writes every Area3D" if role.key == "trigger" else "bodies"
            self._plan.warn("no-shape", f"The file gives no shape to some {kind}. Give them a collider.")
            return raw_node(name, type_name, **props, **self._motion(motion, name))
        first, *others = self._shapes.colliders(pieces, type_name in ("RigidBody3D", "CharacterBody3D"), name)
        children = [_with_collider(raw_node("MoreShapes", type_name, **props), it) for it in others]
        return _with_collider(raw_node(name, type_name, children, **props, **self._motion(motion, name)), first)

    def _physics(self, node: int) -> Json:
        return extension_of(self._file.nodes[node], BODY)

    def _type_of(self, node: int, motion: Json, name: str) -> str:
        if motion.get("type") != "kinematic":
            return "RigidBody3D" if motion.get("type") == "dynamic" else "StaticBody3D"
        if isinstance(extras := self._file.nodes[node].get("extras"), dict) and extras.get("type") == "CharacterBody3D":
            return "CharacterBody3D"
        self._plan.leave_out("The motion of kinematic bodies, which are static until a script moves them", name)
        return "StaticBody3D"

    def _motion(self, motion: Json, name: str) -> Json:
        if motion.get("type") != "dynamic":
            has_speed = any(any(motion.get(it, ())) for it in ("linearVelocity", "angularVelocity"))
            self._plan.leave_out("The velocity of bodies that are not dynamic", name, has_speed)
            return {}
        mass, inertia = max(motion.get("mass", 1), _MIN_MASS), motion.get("inertiaDiagonal", [0])
        is_locked = min(inertia) >= mass * _LOCKED_INERTIA
        has_own = any(motion.get("centerOfMass", ())) or (any(inertia) and not is_locked)
        self._plan.leave_out("Centres of mass and inertia, which now follow from the collider", name, has_own)
        return {
            "mass": omit_default(1, mass),
            "gravityScale": omit_default(1, motion.get("gravityFactor", 1)),
            "fixedRotation": omit_default(False, is_locked),
            **{key: omit_default(0, motion.get(key, 0)) for key in ("linearVelocity", "angularVelocity")},
        }

    def _shared(self, uses: list[Json], key: str, name: str) -> Json:
        """Returns the physics material or the collision filter of a body's first shape that has one."""
        indices = list(dict.fromkeys(it[key] for it in uses if key in it))
        self._plan.leave_out("Friction, bounce and layers that differ between the shapes of a body", name, indices[1:])
        return listed_entry(self._file, BODY, f"{key}s", indices[0] if indices else None)

    def _layers(self, entry: Json) -> Json:
        props = {"collisionLayer": _names(entry, "collisionSystems")}
        if _names(entry, "collideWithSystems"):
            props["collisionMask"] = _names(entry, "collideWithSystems")
        elif avoided := set(_names(entry, "notCollideWithSystems")):
            filters = extension_of(self._file.header, BODY)["collisionFilters"]
            known = {DEFAULT_LAYER}.union(*(_names(it, "collisionSystems") for it in filters))
            props["collisionMask"] = sorted(known - avoided)
        return {key: it for key, it in props.items() if key == "collisionMask" or it not in ([], [DEFAULT_LAYER])}


def _names(entry: Json, key: str) -> list[str]:
    return list(dict.fromkeys(it for it in entry.get(key, ()) if it.strip()))


def _surface(material: Json) -> Json:
    if not material:
        return {}
    friction, bounce = np.maximum([material.get("dynamicFriction", _OMI_FRICTION), material.get("restitution", 0)], 0)
    return {"friction": omit_default(0.5, friction), "restitution": omit_default(0, bounce)}


def _with_collider(raw: Json, collider: Json) -> Json:
    return raw | {"props": {"collider": collider} | raw.get("props", {})}
