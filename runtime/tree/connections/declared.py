"""A scene's `connections`: resolving each one's ends, checking it, and calling its handler."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from diorama.runtime.behaviors.script_fields import FilePath
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.node_paths import NodePathError, resolve


class Connection(NamedTuple):
    declared: Values
    scope: SceneScope
    position_in_list: int
    emitter: Node
    receiver: Node

    def diagnostics(self, for_incanto: bool) -> Iterator[Diagnostic]:
        """Yields the connection's problems. Signals of unknown scripts and types are not checked, as any may exist."""
        signal, name = self.declared["signal"], self.declared["handler"]
        at = ("connections", self.position_in_list)
        emitter = self.emitter
        owner = self.receiver.handler_owner(name)
        is_known = (emitter.behavior or not emitter.script) and not isinstance(emitter, PlaceholderNode)
        if is_known and signal not in signals_of(emitter):
            message = f"{emitter.path} has no signal '{signal}'.{did_you_mean(signal, signals_of(emitter))}"
            yield Diagnostic("warning", "unknown-signal", message, at)
        is_from_behavior = emitter.behavior and signal in emitter.behavior.signals
        if for_incanto and signal in emitter.extension_signals and not is_from_behavior:
            message = f"The signal '{signal}' is Diorama's extension, which Incanto lacks."
            yield Diagnostic("error", "diorama-extension", message, at)
        if not owner:
            hint = did_you_mean(name, handlers_of(self.receiver), cutoff=0.75)
            message = f"{self.receiver.path} has no handler '{name}', so '{signal}' goes unanswered.{hint}"
            yield Diagnostic("warning", "unknown-handler", message, at)
        elif for_incanto and owner.handlers[name].incanto is Incanto.NO:
            message = f"The handler '{name}' is Diorama's extension, which Incanto lacks."
            yield Diagnostic("error", "diorama-extension", message, at)
        elif for_incanto and owner.handlers[name].incanto is Incanto.UNKNOWN:
            yield Diagnostic("warning", "unknown-to-incanto", f"Incanto may not have the handler '{name}'.", at)

    def remapped(self, copies: dict[Node, Node]) -> "Connection":
        emitter, receiver = (copies.get(end, end) for end in (self.emitter, self.receiver))
        return self._replace(emitter=emitter, receiver=receiver)

    @property
    def can_run(self) -> bool:
        return self.receiver.handler_owner(self.declared["handler"]) is not None and not self.receiver.is_template

    @property
    def parameters(self) -> tuple[Field[Any], ...]:
        """The handler's parameters. An unknown handler has none."""
        owner = self.receiver.handler_owner(self.declared["handler"])
        return owner.handlers[self.declared["handler"]].parameters if owner else ()

    def folder_for(self, parameter: LinkedFile) -> Path:
        """Returns the folder that the path in an argument starts from."""
        return (self.receiver.sources[0].scope if parameter.starts_from_node else self.scope).file.folder

    def passes_filter(self, arguments: tuple[Any, ...]) -> bool:
        group = self.declared["filter"]["group"]
        return not group or any(isinstance(argument, Node) and group in argument.groups for argument in arguments)

    def call_handler(self, arguments: tuple[Any, ...]) -> None:
        """Calls the handler with the connection's own `args`, or else with the signal's arguments."""
        name, signal = self.declared["handler"], self.declared["signal"]
        if own_arguments := self.declared["args"]:
            arguments = deepcopy(own_arguments)  # a script may change them, and they belong to the document
        with error_context(self.receiver, f"'{name}' failed on '{signal}' from {self.emitter.path}"):
            self.receiver.call_handler(name, self._with_resolved_paths(arguments))

    def _with_resolved_paths(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """A script's handler can't tell which scene an argument was written in, so it gets the file's whole path."""
        resolved = list(arguments)
        for index, (parameter, value) in enumerate(zip(self.parameters, arguments, strict=False)):
            if isinstance(parameter, FilePath) and isinstance(value, str):
                resolved[index] = resolve_url(value, self.folder_for(parameter))
        return tuple(resolved)


def signals_of(node: Node) -> list[str]:
    return list(dict.fromkeys([*node.signals, *(node.behavior.signals if node.behavior else ())]))


def handlers_of(node: Node) -> dict[str, Handler]:
    return node.handlers | (node.behavior.handlers if node.behavior else {})


def scopes_rooted_at(node: Node) -> list[SceneScope]:
    """Returns the scene or the prefabs whose root a node is. A clone is the root of none: it shares its original's."""
    sources = node.sources[1:] if node.parent else node.sources
    return [source.scope for source in sources if source.scope.root is node]


def resolve_connection(scope: SceneScope, index: int) -> Connection | None:
    """Returns one of a scope's connections, or None if either of its ends does not exist."""
    declared = scope.settings["connections"][index]
    try:
        emitter, receiver = (resolve(declared[end], scope.root, scope.root) for end in ("from", "to"))
    except NodePathError:
        return None
    return Connection(declared, scope, index, emitter, receiver)
