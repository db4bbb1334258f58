"""Puts a connection into words, for the inspector's rows and the connection dialog."""

from collections.abc import Iterator
from typing import NamedTuple

from diorama.editor.wiring.offers import offered_handlers, receiver_of
from diorama.runtime.nodes.audio import AudioPlayer
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.connection_fields import is_broadcast
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.tree.connections.declared import handlers_of
from diorama.runtime.tree.connections.signal_catalog import SignalInfo, signal_info
from diorama.runtime.tree.connections.value_faults import passed_values
from diorama.runtime.tree.node_paths import NodePathError, resolve
from diorama.runtime.tree.scene_tree import tree_of

_TEST_SYMBOLS = {"equals": "=", "notEquals": "≠", "greater": ">", "atLeast": "≥", "less": "<", "atMost": "≤"}


class ConnectionSummary(NamedTuple):
    title: str  # such as "collected → Score.addScore"
    details: str  # such as "with the signal's value, after 0.5 s", or empty

    def __str__(self) -> str:
        return f"{self.title}, {self.details}" if self.details else self.title


def summarize(declared: Values, scope: SceneScope, seen_from: Node | None = None) -> ConnectionSummary:
    """Describes a connection of a scene or a prefab. The name of the node that it is `seen_from` is left out."""
    emitter, receiver = _ends(declared, scope)
    info = signal_info(emitter, declared["signal"]) if emitter else None
    details = ", ".join(_details(declared, info, _handler_of(declared, receiver, scope)))
    return ConnectionSummary(title_of(declared, scope, seen_from), details)


def title_of(declared: Values, scope: SceneScope, seen_from: Node | None = None) -> str:
    """Returns the title of the summary, which unlike its details needs no search of the scene."""
    emitter, receiver = _ends(declared, scope)
    sender = "" if seen_from and emitter is seen_from else f"{emitter.name if emitter else declared['from']}."
    if declared["toGroup"]:
        call = f"{declared['handler']} on group {declared['toGroup']}"
    elif declared["toBehavior"]:
        call = f"{declared['handler']} on every {declared['toBehavior']}"
    elif receiver and receiver in (seen_from, emitter):
        call = declared["handler"]
    else:
        call = f"{_name_of(receiver, scope, seen_from) if receiver else declared['to']}.{declared['handler']}"
    return f"{sender}{declared['signal']} → {call}"


def _name_of(receiver: Node, scope: SceneScope, seen_from: Node | None) -> str:
    """Every door has its own Animation and Sound, so those are named with their parent."""
    parent = receiver.parent
    if isinstance(receiver, AnimationPlayer | AudioPlayer) and parent and parent not in (scope.root, seen_from):
        return f"{parent.name}/{receiver.name}"
    return receiver.name


def _ends(declared: Values, scope: SceneScope) -> tuple[Node | None, Node | None]:
    return _find(declared["from"], scope), None if is_broadcast(declared) else _find(declared["to"], scope)


def _handler_of(declared: Values, receiver: Node | None, scope: SceneScope) -> Handler | None:
    name, tree = declared["handler"], tree_of(scope.root)
    if is_broadcast(declared) and (broadcast := receiver_of(declared, tree)):
        return offer.handler if (offer := offered_handlers(broadcast, tree).get(name)) else None
    return handlers_of(receiver).get(name) if receiver else None


def _find(path: str, scope: SceneScope) -> Node | None:
    try:
        return resolve(path, scope.root, scope.root)
    except NodePathError:
        return None


def _details(declared: Values, info: SignalInfo | None, handler: Handler | None) -> Iterator[str]:
    if declared["args"]:
        yield f"with {', '.join(map(_value_text, declared['args']))}"
    elif passed := passed_text(info, handler):
        yield f"with {passed}"
    if group := declared["filter"]["group"]:
        yield f"for {group}"
    if condition := declared["condition"]:
        names = dict(enumerate(info.values if info else ()))
        name = names.get(int(condition["argument"]), "value")
        yield f"if {name} {_TEST_SYMBOLS[condition['test']]} {_value_text(condition['value'])}"
    if declared["delay"]:
        yield f"after {declared['delay']:g} s"
    if declared["once"]:
        yield "once"


def passed_text(info: SignalInfo | None, handler: Handler | None) -> str:
    """Returns what a handler gets from a signal, such as "the signal's health and max", or an empty string."""
    if (handler and not handler.parameters) or (info and not info.values):
        return ""
    if not info:
        return "the signal's values"
    names = passed_values(info, handler) if handler else list(info.values)
    return f"the signal's {' and '.join(names)}" if names else ""


def _value_text(value: Json) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_value_text, value[:4]))}{', …' if value[4:] else ''})"
    return excerpt(as_json(value))
