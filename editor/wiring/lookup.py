"""Finds the connections that touch some nodes, whether the scene or one of its prefabs declares them."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.scene.connection_fields import is_broadcast
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.tree.connections.declared import Connection, audience_of, resolve_connection, scopes_rooted_at


def prefab_connections_of(node: Node) -> list[Connection]:
    """Returns all the connections of an instance's prefab, or those to or from a node inside an instance."""
    if not node.belongs_to_prefab_instance:
        return []
    own = [scope for scope in scopes_rooted_at(node) if scope.outer]
    enclosing = [scope for scope in node.sources[0].scope.chain() if scope.outer]
    touching = (it for it in _connections_in(enclosing) if node in (it.emitter, it.receiver))
    return [*_connections_in(own), *touching]


def connections_touching(nodes: Collection[Node], tree: NodeTree) -> Iterator[tuple[Connection, list[Node]]]:
    """Yields each connection that one of the nodes emits, with its receivers, or would receive, with those nodes."""

    @cache  # a thousand coins send the same call, and each search covers the scene
    def reached_by(group: str, behavior: str, handler: str) -> tuple[list[Node], list[Node]]:
        audience = audience_of({"toGroup": group, "toBehavior": behavior, "handler": handler}, tree)
        reached = [it for it in audience if it.handler_owner(handler)]
        return reached, [it for it in reached if it in nodes]

    around = dict.fromkeys(scope for node in nodes for scope in node.sources[-1].scope.chain())
    for connection in _connections_in(around):
        receivers = connection.receivers() if connection.receiver else reached_by(*_call(connection.declared))[0]
        if connection.emitter in nodes:
            yield connection, receivers
        elif chosen := [it for it in receivers if it in nodes]:
            yield connection, chosen
    if not any(node.groups or node.behavior for node in nodes):
        return
    # Only a connection to a group or a behaviour can leave its prefab.
    prefabs = (scope for it in tree.nodes.values() if it.is_instance for scope in scopes_rooted_at(it))
    for scope in (it for it in prefabs if it not in around):
        for index, declared in enumerate(scope.settings["connections"]):
            chosen = reached_by(*_call(declared))[1] if is_broadcast(declared) else []
            if chosen and (found := resolve_connection(scope, index)):
                yield found, chosen


def _call(declared: Values) -> tuple[str, str, str]:
    return declared["toGroup"], declared["toBehavior"], declared["handler"]


def _connections_in(scopes: Iterable[SceneScope]) -> Iterator[Connection]:
    for scope in scopes:
        yield from filter(None, (resolve_connection(scope, it) for it in range(len(scope.settings["connections"]))))
