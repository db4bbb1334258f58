"""A scene's `connections`: resolving each one's ends, and calling its handler."""

from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from diorama.runtime.behaviors.script_fields import FilePath
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node, behaviors_of
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.scene.connection_fields import is_broadcast, meets_condition
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.references import LinkedFile, ReferenceField
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.node_paths import NodePathError, resolve


class Connection(NamedTuple):
    declared: Values
    scope: SceneScope
    position_in_list: int
    emitter: Node
    receiver: Node | None  # None if it goes to a group or to a behaviour

    def receivers(self) -> list[Node]:
        """Returns the nodes that a call would reach now. Of a group, those are the members that have the handler."""
        tree = self.emitter.tree
        if self.receiver:
            return [self.receiver] if self.receiver in tree else []
        return [node for node in self.audience() if node.handler_owner(self.declared["handler"])]

    def audience(self) -> list[Node]:
        """Returns the nodes that the connection is addressed to, whether or not they have its handler."""
        return [self.receiver] if self.receiver else audience_of(self.declared, self.emitter.tree)

    def remapped(self, copies: dict[Node, Node]) -> "Connection":
        receiver = self.receiver and copies.get(self.receiver, self.receiver)
        return self._replace(emitter=copies.get(self.emitter, self.emitter), receiver=receiver)

    @property
    def can_run(self) -> bool:
        return self.receiver is None or (self.handler is not None and not self.receiver.is_template)

    @property
    def handler(self) -> Handler | None:
        """The handler's declaration, from the first receiver that has it."""
        return first_handler(self.audience(), self.declared["handler"])

    @property
    def parameters(self) -> tuple[Field[Any], ...]:
        """The handler's parameters. An unknown handler has none."""
        return handler.parameters if (handler := self.handler) else ()

    def folder_for(self, parameter: LinkedFile) -> Path:
        """Returns the folder that the path in an argument starts from."""
        starts_from = self.receiver.sources[0].scope if self.receiver and parameter.starts_from_node else self.scope
        return starts_from.file.folder

    def passes_filter(self, arguments: tuple[Any, ...]) -> bool:
        group, condition = self.declared["filter"]["group"], self.declared["condition"]
        if group and not any(isinstance(argument, Node) and group in argument.groups for argument in arguments):
            return False
        return not condition or meets_condition(condition, arguments)

    def call_handler(self, arguments: tuple[Any, ...]) -> None:
        """Calls each receiver's handler with the connection's own `args`, or else with the signal's arguments."""
        name, signal = self.declared["handler"], self.declared["signal"]
        for receiver in self.receivers():
            # A script may change the connection's own arguments, which belong to the document.
            passed = deepcopy(self.declared["args"]) if self.declared["args"] else arguments
            with error_context(receiver, f"'{name}' failed on '{signal}' from {self.emitter.path}"):
                receiver.call_handler(name, self._with_resolved_paths(passed, receiver))

    def _with_resolved_paths(self, arguments: tuple[Any, ...], receiver: Node) -> tuple[Any, ...]:
        """A handler can't tell which scene an argument was written in, so it gets a path that it can follow."""
        name, resolved = self.declared["handler"], list(arguments)
        owner = receiver.handler_owner(name)
        parameters = owner.handlers[name].parameters if owner else ()
        for index, (parameter, value) in enumerate(zip(parameters, arguments, strict=False)):
            if isinstance(value, str):
                resolved[index] = self._resolved_text(parameter, value, receiver)
        return tuple(resolved)

    def _resolved_text(self, parameter: Field[Any], text: str, receiver: Node) -> object:
        if isinstance(parameter, FilePath):
            return resolve_url(text, self.folder_for(parameter))
        if isinstance(parameter, LinkedFile) and not self.receiver:
            file = resolve_url(text, self.folder_for(parameter))
            return receiver.sources[0].scope.file.url_of(file) if file else text
        if isinstance(parameter, ReferenceField) and text.startswith("/root/") and not receiver.tree.find(text):
            inside = receiver.tree.find(
                text.removeprefix("/root/"), self.scope.root
            )  # a prefab's /root is its instance
            return inside.path if inside else text
        return text


def audience_of(declared: Values, tree: NodeTree) -> list[Node]:
    """Returns the nodes of the group, or with the behaviour, that a connection names."""
    if group := declared["toGroup"]:
        return tree.in_group(group)
    name = declared["toBehavior"]
    behaviors = tree.behaviors_of_type(Behavior)
    named = (it for it in behaviors if any(kind.__name__ == name for kind in type(it).__mro__))
    return [it.script_node if declared.get("handler") in it.handlers else it.node for it in named]


def first_handler(nodes: list[Node], name: str) -> Handler | None:
    owners = (node.handler_owner(name) for node in nodes)
    return next((owner.handlers[name] for owner in owners if owner), None)


def signals_of(node: Node) -> list[str]:
    return list(dict.fromkeys([*node.signals, *(name for it in behaviors_of(node) for name in it.signals)]))


def handlers_of(node: Node) -> dict[str, Handler]:
    extra = {name: it for behavior in reversed(behaviors_of(node)) for name, it in behavior.handlers.items()}
    return extra | node.handlers | (node.behavior.handlers if node.behavior else {})


def scopes_rooted_at(node: Node) -> list[SceneScope]:
    """Returns the scene or the prefabs whose root a node is. A clone is the root of none: it shares its original's."""
    sources = node.sources[1:] if node.parent else node.sources
    return [source.scope for source in sources if source.scope.root is node]


def resolve_connection(scope: SceneScope, index: int) -> Connection | None:
    """Returns one of a scope's connections, or None if either of its ends does not exist."""
    declared = scope.settings["connections"][index]
    try:
        emitter = resolve(declared["from"], scope.root, scope.root)
        receiver = None if is_broadcast(declared) else resolve(declared["to"], scope.root, scope.root)
    except NodePathError:
        return None
    return Connection(declared, scope, index, emitter, receiver)
