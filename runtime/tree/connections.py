"""Signals wired to handlers, as a scene's `connections` declare them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from runtime.nodes.failure import blaming
from runtime.nodes.node import Node
from runtime.nodes.unknown import Unknown
from runtime.scene.containers import Values
from runtime.scene.notes import Fault, Incanto
from runtime.scene.problems import did_you_mean
from runtime.tree.paths import BrokenPath, resolve
from runtime.tree.reading import behavior_of
from runtime.tree.scene_tree import SceneTree
from runtime.tree.scope import Scope


class Connection(NamedTuple):
    declared: Values
    scope: Scope
    number: int
    emitter: Node
    receiver: Node

    def faults(self, for_incanto: bool) -> Iterator[Fault]:
        """A script or an unknown type may have any signal, so only their handlers are worth a word."""
        signal, name, at = self.declared["signal"], self.declared["handler"], ("connections", self.number)
        if signal not in self.emitter.signals and not self.emitter.script and not isinstance(self.emitter, Unknown):
            message = f"{self.emitter.path} has no signal '{signal}'.{did_you_mean(signal, self.emitter.signals)}"
            yield Fault("warning", "unknown-signal", message, at)
        if name not in self.receiver.handlers and (kind := behavior_of(self.receiver)) and name in kind.handlers:
            message = f"'{name}' is a handler of the script '{kind.name}', so in Play '{signal}' goes unanswered."
            yield Fault("warning", "unknown-handler", message, at)
        elif name not in self.receiver.handlers:
            hint = did_you_mean(name, self.receiver.handlers, cutoff=0.75)
            message = f"{self.receiver.path} has no handler '{name}', so '{signal}' goes unanswered.{hint}"
            yield Fault("warning", "unknown-handler", message, at)
        elif for_incanto and self.receiver.handlers[name].incanto is Incanto.NO:
            yield Fault(
                "error", "diorama-extension", f"The handler '{name}' is Diorama's extension, which Incanto lacks.", at
            )

    def wire(self) -> None:
        if self.declared["handler"] in self.receiver.handlers and not self.receiver.is_template:
            self.emitter.connect(self.declared["signal"], self._deliver)

    def _deliver(self, *carried: Any) -> None:
        group = self.declared["filter"]["group"]
        if group and not any(isinstance(argument, Node) and group in argument.groups for argument in carried):
            return
        if self.declared["once"]:
            self.emitter.listeners[self.declared["signal"]].remove(self._deliver)
        if self.receiver in self.receiver.tree:
            self._call(self.declared["args"] or carried)

    def _call(self, arguments: tuple[Any, ...]) -> None:
        name = self.declared["handler"]
        handler = self.receiver.handlers[name]
        with blaming(self.receiver, f"'{name}' failed on '{self.declared['signal']}' from {self.emitter.path}"):
            if len(arguments) < len(handler.parameters):
                raise ValueError(f"it takes {len(handler.parameters)} argument(s)")
            for parameter, argument in zip(handler.parameters, arguments, strict=False):
                if not parameter.accepts(argument):
                    raise ValueError(f"it takes {parameter.expected}, not {argument!r}")
            getattr(self.receiver, handler.method)(*arguments[: len(handler.parameters)])


def connections(tree: SceneTree) -> Iterator[Connection]:
    """Those whose two ends exist, from the scene and from each prefab instance."""
    for scope in tree.references.scopes():
        for index, declared in enumerate(scope.settings["connections"]):
            try:
                emitter, receiver = (resolve(declared[end], scope.root, scope.root) for end in ("from", "to"))
            except BrokenPath:
                continue
            yield Connection(declared, scope, index, emitter, receiver)
