"""What can be wired to what: signals, handlers, groups and behaviours."""

from dataclasses import dataclass

import numpy as np

from editor.changes import SCENE
from editor.paths import add_connections, raw_connections
from editor.placement import tidy
from editor.workspace import Workspace
from runtime.behaviors.measures import Place
from runtime.behaviors.space import metre_of
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, with_value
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


def connect(workspace: Workspace, wire: Wire, number: int | None = None) -> None:
    """With a `number`, it changes that connection, which keeps whatever else the file says of it."""
    tree = workspace.tree
    raw = {} if number is None else raw_connections(tree)[number]

    def path(end: str, node: Node) -> str:
        old = raw[end] if isinstance(raw, dict) and isinstance(raw.get(end), str) else ""
        return old if tree.find(old) is node else spell(node, tree.root, tree.root, like=".")

    for address, value in {
        ("signal",): wire.signal,
        ("from",): path("from", wire.emitter),
        ("to",): path("to", wire.receiver),
        ("handler",): wire.handler,
        ("args",): wire.args or MISSING,
        ("filter", "group"): wire.group or MISSING,
        ("once",): wire.once or MISSING,
    }.items():
        raw = with_value(raw, address, value)
    if raw.get("filter") == {}:
        raw = with_value(raw, ("filter",), MISSING)
    with workspace.document.begin(f"Connect {wire.signal}") as transaction:
        if number is None:
            add_connections(transaction, tree, [raw])
        else:
            transaction.set(SCENE, ("connections", number), raw)


def new_script(name: str, node: Node) -> Json:
    """Its waypoints start at the node, and lead a little to the side."""
    dimension = node.tree.dimension
    kind, here = (
        node.tree.builder.project.behaviors(dimension)[name],
        np.array(node.values.get("position", (0,) * dimension)),
    )
    there, script = (
        here + np.eye(dimension)[0] * _FIRST_LEG_METRES * metre_of(node),
        kind.starter(dimension),
    )
    for prop, field in kind.props(dimension).fields.items():
        if isinstance(field, Place) or (isinstance(field, ListOf) and isinstance(field.item, Place)):
            script["props"][prop] = tidy(there if isinstance(field, Place) else [here, there], dimension)
    return script
