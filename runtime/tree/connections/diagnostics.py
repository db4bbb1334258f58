"""Finds what is wrong with a connection: a name that does not exist, or values that can't work."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from diorama.runtime.behaviors.flow.game_flow import GameFlow
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node, behaviors_of, script_nodes_of
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.keyframes.checks import clip_argument_fault
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.tree.autoloads import trees_in_game
from diorama.runtime.tree.connections.declared import Connection, audience_of, first_handler, handlers_of, signals_of
from diorama.runtime.tree.connections.signal_catalog import ValueKind, signal_info
from diorama.runtime.tree.connections.value_faults import argument_fault, filter_fault
from diorama.runtime.tree.scene_tree import tree_of

BehaviorTypes = Mapping[str, type[Behavior]]


def diagnose(connection: Connection, behaviors: BehaviorTypes, for_incanto: bool) -> Iterator[Diagnostic]:
    """Yields a connection's problems. `behaviors` are the ones that the project has."""
    found = [
        *_signal_problems(connection, for_incanto),
        *_handler_problems(connection, behaviors, for_incanto),
        *_value_problems(connection),
    ]
    for diagnostic in found:
        yield replace(diagnostic, address=("connections", connection.position_in_list))


def _audience_in_game(connection: Connection) -> list[Node]:
    """A group or a behaviour also has the nodes of the project's autoloads, which only a game's tree holds."""
    if connection.receiver:
        return [connection.receiver]
    trees = trees_in_game(tree_of(connection.emitter))
    return [node for tree in trees for node in audience_of(connection.declared, tree)]


def _handler_in_game(connection: Connection) -> Handler | None:
    return first_handler(_audience_in_game(connection), connection.declared["handler"])


def _signal_problems(connection: Connection, for_incanto: bool) -> Iterator[Diagnostic]:
    """Signals of unknown scripts and types are not checked, as any may exist."""
    emitter, signal = connection.emitter, connection.declared["signal"]
    is_known = all(it.behavior for it in script_nodes_of(emitter)) and not isinstance(emitter, PlaceholderNode)
    if is_known and signal not in signals_of(emitter):
        message = f"{emitter.path} has no signal '{signal}'.{did_you_mean(signal, signals_of(emitter))}"
        yield Diagnostic("warning", "unknown-signal", message)
    is_from_behavior = any(signal in it.signals for it in behaviors_of(emitter))
    if for_incanto and signal in emitter.extension_signals and not is_from_behavior:
        message = f"The signal '{signal}' is Diorama's extension, which Incanto lacks."
        yield Diagnostic("error", "diorama-extension", message)


def _handler_problems(connection: Connection, behaviors: BehaviorTypes, for_incanto: bool) -> Iterator[Diagnostic]:
    name, handler = connection.declared["handler"], _handler_in_game(connection)
    if not handler:
        yield from _missing_handler(connection, behaviors)
    elif for_incanto and handler.incanto is Incanto.NO:
        message = f"The handler '{name}' is Diorama's extension, which Incanto lacks."
        yield Diagnostic("error", "diorama-extension", message)
    elif for_incanto and handler.incanto is Incanto.UNKNOWN:
        yield Diagnostic("warning", "unknown-to-incanto", f"Incanto may not have the handler '{name}'.")
    if connection.receiver and (message := clip_argument_fault(connection.receiver, name, connection.declared["args"])):
        yield Diagnostic("warning", "unknown-clip", message)


def _value_problems(connection: Connection) -> Iterator[Diagnostic]:
    declared = connection.declared
    info = signal_info(connection.emitter, declared["signal"])
    if message := filter_fault(declared, info):
        yield Diagnostic("warning", "impossible-filter", message)
    if message := argument_fault(declared, info, _handler_in_game(connection)):
        yield Diagnostic("warning", "wrong-arguments", message)
    may_name_a_file = declared["args"] or not info or ValueKind.TEXT in info.values.values()
    if declared["handler"] == "changeScene" and not may_name_a_file:
        yield from _flows_without_next_scene(connection)


def _flows_without_next_scene(connection: Connection) -> Iterator[Diagnostic]:
    for node in _audience_in_game(connection):
        if isinstance(flow := node.handler_owner("changeScene"), GameFlow) and not flow.next_scene:
            message = f"'changeScene' has nowhere to go. Set the Next Scene of {node.path}, or give it a file."
            yield Diagnostic("warning", "no-next-scene", message)


def _missing_handler(connection: Connection, behaviors: BehaviorTypes) -> Iterator[Diagnostic]:
    """A group or a behaviour that no node has is no problem, since the level or the game may bring one."""
    declared = connection.declared
    name, behavior = declared["handler"], declared["toBehavior"]
    offered = [it for node in _audience_in_game(connection) for it in handlers_of(node)]
    if connection.receiver:
        cause = f"{connection.receiver.path} has no handler '{name}'"
    elif declared["toGroup"]:
        if not offered:
            return
        cause = f"No node of the group '{declared['toGroup']}' has a handler '{name}'"
    elif behavior not in behaviors:
        message = f"There is no behaviour '{behavior}', so '{declared['signal']}' goes unanswered."
        yield Diagnostic("warning", "unknown-behavior", message + did_you_mean(behavior, behaviors))
        return
    else:
        offered = [*behaviors[behavior].handlers, *Node.handlers]
        if name in offered:
            return
        cause = f"{behavior} has no handler '{name}'"
    hint = did_you_mean(name, offered, cutoff=0.75)
    yield Diagnostic("warning", "unknown-handler", f"{cause}, so '{declared['signal']}' goes unanswered.{hint}")
