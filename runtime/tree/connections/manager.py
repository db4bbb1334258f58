"""The one owner of a tree's signal wiring, which follows nodes as they are spawned, cloned and freed."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.physics.bodies import TRIGGER_SIGNALS, Body, BodyKind
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.tree.connections.declared import Connection, resolve_connection, scopes_rooted_at
from diorama.runtime.tree.connections.delayed_calls import DelayedCalls
from diorama.runtime.tree.observer import TreeObserver

Listener = Callable[..., object]
SignalLogger = Callable[[Node, str, tuple[Any, ...]], None]


@dataclass(eq=False)
class _Link:
    """Joins a signal to a connection from a scene file, or to a listener that code has connected."""

    order: int
    emitter: Node
    signal: str
    receiver: Node | None  # None for a plain function, and for a connection to a group or a behaviour
    target: Connection | Listener
    cloned_ends: tuple[Node, ...] = ()  # in a clone's copy of a connection, the ends that are part of the clone
    is_active: bool = True  # an inactive connection is kept only so that clones can copy it

    @property
    def ends(self) -> set[Node]:
        return {self.emitter, self.receiver or self.emitter}


class ConnectionManager(TreeObserver):
    """Holds every link from a signal to a receiver. A link ends when the node at either end of it is freed."""

    def __init__(self, tree: NodeTree) -> None:
        self.contact_monitors: dict[Node, None] = {}  # the nodes whose contact signals have had a listener
        self.solid_contact_monitors: dict[Body, None] = {}  # those of them that are bodies, other than areas
        self.monitors_all_contacts = False  # if True, contacts emit signals even when nothing is connected
        self.delayed_calls = DelayedCalls()
        self.on_fired: Callable[[Connection], None] | None = None  # told of each connection that passes its filter
        self._tree = tree
        self._is_started = False
        self._loggers: list[SignalLogger] = []
        self._order = itertools.count()
        self._active: dict[Node, dict[str, dict[_Link, None]]] = {}  # by emitter and signal
        self._by_end: dict[Node, dict[_Link, None]] = {}
        self._of_freed: dict[Node, list[_Link]] = {}  # a script may still clone a freed node of the scene
        self._waiting: dict[SceneScope, set[int]] = {}  # the indices of connections that have never had both ends

    def start(self, loggers: list[SignalLogger]) -> None:
        """Wires the connections of the scene and its prefabs. Only a game does so. `loggers` hear every signal."""
        self._is_started = True
        self._loggers = loggers
        self._wire_scopes(self._tree.root)

    def connect(self, emitter: Node, signal: str, listener: Listener) -> None:
        owner = getattr(listener, "__self__", None)
        if isinstance(owner, Behavior):
            owner = owner.script_node
        self._add(_Link(next(self._order), emitter, signal, owner if isinstance(owner, Node) else None, listener))

    def disconnect(self, emitter: Node, signal: str, listener: Listener) -> None:
        for link in self._links_from(emitter, signal):
            if link.target == listener:
                self._remove(link)

    def is_connected(self, emitter: Node, signal: str) -> bool:
        return bool(self._links_from(emitter, signal))

    def declared_from(self, emitter: Node) -> list[Connection]:
        """Returns the connections from scene files that a node's signals would still call."""
        links = (link for by_signal in self._active.get(emitter, {}).values() for link in by_signal)
        return [link.target for link in links if isinstance(link.target, Connection)]

    def emit(self, emitter: Node, signal: str, arguments: tuple[Any, ...]) -> None:
        for log in self._loggers:
            log(emitter, signal, arguments)
        for link in self._links_from(emitter, signal):
            if not link.is_active:  # an earlier receiver has disconnected it, or has emitted this signal again
                continue
            if not isinstance(link.target, Connection):
                link.target(*arguments)
            elif link.target.passes_filter(arguments):
                if link.target.declared["once"]:
                    self._deactivate(link)
                self._deliver(link.target, arguments)

    def copy_to_clones(self, copies: dict[Node, Node]) -> None:
        """Gives clones the connections of their originals. `copies` maps each original node to its clone."""
        links = {link for node in copies for link in (*self._by_end.get(node, ()), *self._of_freed.get(node, ()))}
        for link in sorted(links, key=lambda it: it.order):
            # Cloning the far end of a copied connection must not copy it again, or links would multiply.
            cloned_ends = tuple(copies[end] for end in link.cloned_ends or link.ends if end in copies)
            if isinstance(link.target, Connection) and cloned_ends:
                self._add_connection(link.target.remapped(copies), cloned_ends)

    def added(self, top: Node) -> None:
        if self._is_started:
            self._wire_waiting(top)
            self._wire_scopes(top)

    def removed(self, top: Node) -> None:
        if not self._is_started:
            return
        links: dict[_Link, None] = {}
        for node in top.walk():
            own_links = self._by_end.get(node, {})
            if own_links and node.key.handle >= 0:
                self._of_freed[node] = [it for it in own_links if not it.cloned_ends]
            links |= own_links
            self.contact_monitors.pop(node, None)
            if isinstance(node, Body):
                self.solid_contact_monitors.pop(node, None)
            for scope in scopes_rooted_at(node):
                self._waiting.pop(scope, None)
        for link in links:
            self._remove(link)

    def _deliver(self, connection: Connection, arguments: tuple[Any, ...]) -> None:
        """A delayed call outlives its emitter, so a coin that is gone still scores."""
        if self.on_fired:
            self.on_fired(connection)
        if not (delay := connection.declared["delay"]):
            connection.call_handler(arguments)
            return
        with error_context(connection.emitter, f"'{connection.declared['signal']}' can't be delayed"):
            self.delayed_calls.add(partial(connection.call_handler, arguments), delay)

    def _links_from(self, emitter: Node, signal: str) -> tuple[_Link, ...]:
        return tuple(by_signal.get(signal, ())) if (by_signal := self._active.get(emitter)) else ()

    def _wire_scopes(self, top: Node) -> None:
        for node in top.walk():
            for scope in scopes_rooted_at(node):
                self._wire(scope, range(len(scope.settings["connections"])))

    def _wire_waiting(self, top: Node) -> None:
        """Wires the connections whose missing end has just arrived, such as a player that a script spawns."""
        if not self._waiting:
            return
        names = {top.name, *(f"%{node.name}" for node in top.walk())}
        for scope, indices in list(self._waiting.items()):
            declared = scope.settings["connections"]
            paths = {index: f"{declared[index]['from']}/{declared[index]['to']}" for index in sorted(indices)}
            self._wire(scope, [index for index, path in paths.items() if not names.isdisjoint(path.split("/"))])

    def _wire(self, scope: SceneScope, indices: Iterable[int]) -> None:
        for index in indices:
            if connection := resolve_connection(scope, index):
                self._waiting.get(scope, set()).discard(index)
                self._add_connection(connection)
            else:
                self._waiting.setdefault(scope, set()).add(index)

    def _add_connection(self, connection: Connection, cloned_ends: tuple[Node, ...] = ()) -> None:
        emitter, receiver = connection.emitter, connection.receiver
        fewer_links = min(self._by_end.get(emitter, {}), self._by_end.get(receiver or emitter, {}), key=len)
        if all(link.target != connection for link in fewer_links):  # a path may lead to a clone that has its copy
            signal = connection.declared["signal"]
            self._add(_Link(next(self._order), emitter, signal, receiver, connection, cloned_ends, connection.can_run))

    def _add(self, link: _Link) -> None:
        if any(end not in self._tree for end in link.ends):
            return
        for end in link.ends:
            self._by_end.setdefault(end, {})[link] = None
        if link.is_active:
            self._active.setdefault(link.emitter, {}).setdefault(link.signal, {})[link] = None
            if link.signal in TRIGGER_SIGNALS:
                self.contact_monitors[link.emitter] = None
                if isinstance(link.emitter, Body) and link.emitter.kind is not BodyKind.AREA:
                    self.solid_contact_monitors[link.emitter] = None

    def _deactivate(self, link: _Link) -> None:
        if link.is_active:
            link.is_active = False
            del self._active[link.emitter][link.signal][link]

    def _remove(self, link: _Link) -> None:
        self._deactivate(link)
        for end in link.ends:
            del self._by_end[end][link]
            if not self._by_end[end]:
                del self._by_end[end]
                self._active.pop(end, None)
