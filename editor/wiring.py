"""Edits signal connections, lists a scene's groups, and builds the JSON of a newly attached behaviour."""

from dataclasses import dataclass

import numpy as np

from editor.changes import SCENE
from editor.paths import add_connections, raw_connections
from editor.placement import tidy
from editor.workspace import Workspace
from runtime.behaviors.measures import Place
from runtime.behaviors.space import metre_of
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, with_value
from runtime.scene.containers import ListOf
from runtime.scene.jsontext import Json
from runtime.tree.paths import spell
from runtime.tree.scene_tree import SceneTree

_FIRST_LEG_METRES = 4


def groups_in(tree: SceneTree) -> list[str]:
    return sorted({group for node in tree.nodes.values() for group in node.groups}, key=str.casefold)


@dataclass
class Wire:
    emitter: Node
    signal: str
    receiver: Node
    handler: str
    args: list[Json]
    group: str = ""
    once: bool = False


def connect(workspace: Workspace, connection: Wire, number: int | None = None) -> None:
    """Adds a connection. With a `number` it changes that connection, and keeps its other keys."""
    tree = workspace.tree
    raw = {} if number is None else raw_connections(tree)[number]

    def path(end: str, node: Node) -> str:
        old = raw[end] if isinstance(raw, dict) and isinstance(raw.get(end), str) else ""
        return old if tree.find(old) is node else spell(node, tree.root, tree.root, like=".")

    values: dict[Address, Json] = {
        ("signal",): connection.signal,
        ("from",): path("from", connection.emitter),
        ("to",): path("to", connection.receiver),
        ("handler",): connection.handler,
        ("args",): connection.args or MISSING,
        ("filter", "group"): connection.group or MISSING,
        ("once",): connection.once or MISSING,
    }
    for address, value in values.items():
        raw = with_value(raw, address, value)
    if raw.get("filter") == {}:
        raw = with_value(raw, ("filter",), MISSING)
    with workspace.document.begin(f"Connect {connection.signal}") as transaction:
        if number is None:
            add_connections(transaction, tree, [raw])
        else:
            transaction.set(SCENE, ("connections", number), raw)


def new_script(name: str, node: Node) -> Json:
    """Returns the JSON for attaching a behaviour. Its waypoints start at the node, and lead a little to the side."""
    dimension = node.tree.dimension
    behavior_type = node.tree.builder.project.behaviors(dimension)[name]
    start = np.array(node.values.get("position", (0,) * dimension))
    end = start + np.eye(dimension)[0] * _FIRST_LEG_METRES * metre_of(node)
    script = behavior_type.starter(dimension)
    for prop, field in behavior_type.props(dimension).fields.items():
        if isinstance(field, Place):
            script["props"][prop] = tidy(end, dimension)
        elif isinstance(field, ListOf) and isinstance(field.item, Place):
            script["props"][prop] = tidy([start, end], dimension)
    return script
