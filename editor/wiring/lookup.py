"""Finds the connections that touch some nodes, whether the scene or one of its prefabs declares them."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.scene.connection_fields import is_broadcast
from diorama.runtime.tree.connections.declared import Connection, audience_of, resolve_connection, scopes_rooted_at


def prefab_connections_of(node: Node) -> list[Connection]:
    """Returns all the connections of an instance's prefab, or those to or from a node inside an instance."""
    if not node.belongs_to_prefab_instance:
        return []
    own = [scope for scope in scopes_rooted_at(node) if scope.outer]
    enclosing = [scope for scope in node.sources[0].scope.chain() if scope.outer]
    touching = (it for it in _connections_in(enclosing) if node in (it.emitter, it.receiver))
    return [*_connections_in(own), *touching]


def connections_touching(nodes: Collection[Node], tree: NodeTree) -> Iterator[Connection]:
    """Yields the connections that one of the nodes emits or would receive."""
    around = dict.fromkeys(scope for node in nodes for scope in node.sources[-1].scope.chain())
    for connection in _connections_in(around):
        if connection.emitter in nodes or any(it in nodes for it in connection.receivers()):
            yield connection
    if any(node.groups or node.behavior for node in nodes):
        prefabs = chain.from_iterable(scopes_rooted_at(it) for it in tree.nodes.values() if it.is_instance)
        yield from _broadcasts_to(nodes, tree, (scope for scope in prefabs if scope not in around))


def _connections_in(scopes: Iterable[SceneScope]) -> Iterator[Connection]:
    for scope in scopes:
        yield from filter(None, (resolve_connection(scope, it) for it in range(len(scope.settings["connections"]))))


def _broadcasts_to(nodes: Collection[Node], tree: NodeTree, scopes: Iterable[SceneScope]) -> Iterator[Connection]:
    """Yields the connections to a group or a behaviour, which are the only ones that can leave their prefab."""
    reaches_nodes: dict[tuple[str, str, str], bool] = {}  # many instances send the same call
    for scope in scopes:
        for index, declared in enumerate(scope.settings["connections"]):
            if not is_broadcast(declared):
                continue
            call = (declared["toGroup"], declared["toBehavior"], declared["handler"])
            if call not in reaches_nodes:
                reaches_nodes[call] = any(
                    it in nodes and it.handler_owner(call[2]) for it in audience_of(declared, tree)
                )
            if reaches_nodes[call] and (connection := resolve_connection(scope, index)):
                yield connection
