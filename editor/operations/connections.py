"""Edits signal connections, lists a scene's groups, and builds the JSON of a newly attached behaviour."""

from dataclasses import dataclass

import numpy as np

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.node_path_updates import add_connections, raw_connections
from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.world_pose import round_for_file
from diorama.editor.wiring.offers import Receiver
from diorama.runtime.behaviors.behavior_fields import PositionField
from diorama.runtime.behaviors.motion.routes import RouteBehavior
from diorama.runtime.behaviors.physical.shatter import Shatter
from diorama.runtime.behaviors.world_transform import units_per_metre
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.connection_fields import CONNECTION, RECEIVER_KEYS
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import ListOf, Values
from diorama.runtime.scene.json_address import MISSING, Address, as_json, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.autoloads import trees_in_game
from diorama.runtime.tree.node_paths import path_to
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

_FIRST_WAYPOINT_METRES = 4


def groups_in(tree: SceneTree) -> list[str]:
    """Returns the groups of a scene's nodes, and of its project's autoloads."""
    nodes = (node for it in trees_in_game(tree) for node in it.nodes.values())
    return sorted({group for node in nodes for group in node.groups}, key=str.casefold)


def inherited_groups(node: Node) -> list[str]:
    """Returns the groups that an instance has from its prefab. It can add to them, but not leave them."""
    lists = [source.raw.get("groups") for source in node.sources[1:]]
    return [group for group in node.groups if any(isinstance(it, list) and group in it for it in lists)]


@dataclass
class ConnectionSpec:
    emitter: Node
    signal: str
    receiver: Receiver
    handler: str
    args: list[Json]
    group: str = ""
    once: bool = False
    delay: float = 0
    condition: Values | None = None


def connect(edited_scene: EditedScene, connection: ConnectionSpec, number: int | None = None) -> None:
    """Adds a connection. With a `number` it changes that connection, and keeps its other keys."""
    tree = edited_scene.tree
    raw = _connection_json(tree, connection, {} if number is None else raw_connections(tree)[number])
    with edited_scene.document.begin(f"Connect {connection.signal}") as transaction:
        if number is None:
            add_connections(transaction, tree, [raw])
        else:
            transaction.set(SCENE_HANDLE, ("connections", number), raw)


def read_connection(tree: SceneTree, connection: ConnectionSpec) -> tuple[Values, list[str]]:
    """Returns a connection as the scene would read it once it was added, and the errors that it would have."""
    diagnostics = Diagnostics()
    return CONNECTION.read(_connection_json(tree, connection, {}), (), diagnostics), diagnostics.errors


def _connection_json(tree: SceneTree, connection: ConnectionSpec, raw: Json) -> Json:
    def path(end: str, node: Node) -> str:
        old = raw[end] if isinstance(raw, dict) and isinstance(raw.get(end), str) else ""
        return old if tree.find(old) is node else path_to(node, tree.root, tree.root, like=".")

    receiver = connection.receiver
    key, name = ("to", path("to", receiver)) if isinstance(receiver, Node) else receiver
    condition = {key: it for key, it in (connection.condition or {}).items() if (key, it) != ("argument", 0)}
    values: dict[Address, Json] = {
        ("signal",): connection.signal,
        ("from",): path("from", connection.emitter),
        **{(it,): name if it == key else MISSING for it in RECEIVER_KEYS},
        ("handler",): connection.handler,
        ("args",): connection.args or MISSING,
        ("filter", "group"): connection.group or MISSING,
        ("condition",): condition or MISSING,
        ("delay",): as_json(connection.delay) or MISSING,
        ("once",): connection.once or MISSING,
    }
    for address, value in values.items():
        raw = with_value(raw, address, value)
    return with_value(raw, ("filter",), MISSING) if raw.get("filter") == {} else raw


def default_script_json(name: str, node: Node) -> Json:
    """Returns the JSON for attaching a behaviour. Its route is relative, and leads a little to the side."""
    dimension = node.tree.dimension
    behavior_type = tree_of(node).builder.project.behaviors(dimension)[name]
    start = np.zeros(dimension)
    end = start + np.eye(dimension)[0] * _FIRST_WAYPOINT_METRES * units_per_metre(node)
    script = behavior_type.default_script_json(dimension)
    if issubclass(behavior_type, RouteBehavior):
        script["props"]["relative"] = True
    if issubclass(behavior_type, Shatter):
        script["props"] = script.get("props", {}) | {"keepLook": True}
    for prop, field in behavior_type.props(dimension).fields.items():
        if isinstance(field, PositionField):
            script["props"][prop] = round_for_file(end, dimension)
        elif isinstance(field, ListOf) and isinstance(field.item, PositionField):
            script["props"][prop] = round_for_file([start, end], dimension)
    return script
