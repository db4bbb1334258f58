"""The receivers that a connection can have, and the handlers that each offers, with a line of help."""

import inspect
from collections import defaultdict
from typing import Literal, NamedTuple

from diorama.runtime.nodes.core.node import Node, behavior_owner, behaviors_of
from diorama.runtime.nodes.core.reflection import Handler, Reflected
from diorama.runtime.nodes.core.script_names import script_attribute
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.tree.autoloads import trees_in_game
from diorama.runtime.tree.connections.declared import audience_of, handlers_of
from diorama.runtime.tree.scene_tree import SceneTree, tree_of


class Broadcast(NamedTuple):
    """Every node of a group, or every node with a behaviour."""

    key: Literal["toGroup", "toBehavior"]
    name: str


Receiver = Node | Broadcast


class HandlerOffer(NamedTuple):
    handler: Handler | None  # None where types differ in what they take for this name
    help: str
    node: Node | None = None  # a receiver that has it, if one is known


def receiver_of(declared: Values, tree: SceneTree) -> Receiver | None:
    """Returns where one of the scene's own connections leads, or None if its path leads nowhere."""
    if declared["toGroup"]:
        return Broadcast("toGroup", declared["toGroup"])
    if declared["toBehavior"]:
        return Broadcast("toBehavior", declared["toBehavior"])
    return tree.find(declared["to"])


def nodes_of(receiver: Receiver, tree: SceneTree) -> list[Node]:
    """Returns the nodes that a connection would call, in the scene and in the project's autoloads."""
    if isinstance(receiver, Node):
        return [receiver]
    declared = {"toGroup": "", "toBehavior": "", receiver.key: receiver.name}
    return [node for it in trees_in_game(tree) for node in audience_of(declared, it)]


def involves(declared: Values, node: Node) -> bool:
    """Returns whether one of the scene's own connections starts at or calls a node, or one of its extra behaviours."""
    tree = tree_of(node)
    receiver = receiver_of(declared, tree)
    ends = (it for it in (receiver, tree.find(declared["from"])) if isinstance(it, Node))
    if any(node is end or node is behavior_owner(end) for end in ends):
        return True
    return (
        isinstance(receiver, Broadcast)
        and bool(node.handler_owner(declared["handler"]))
        and node in nodes_of(receiver, tree)
    )


def offered_handlers(receiver: Receiver, tree: SceneTree) -> dict[str, HandlerOffer]:
    """Returns a receiver's handlers, its behaviours' first. A group with no node in this scene could have any."""
    nodes = nodes_of(receiver, tree)
    if isinstance(receiver, Broadcast) and receiver.key == "toBehavior":
        kind = tree.builder.project.behaviors(tree.dimension).get(receiver.name)
        owners = dict.fromkeys(kind.handlers, kind) | dict.fromkeys(Node.handlers, Node) if kind else {}
        return {name: _offer(owner, name, next(iter(nodes), None)) for name, owner in owners.items()}
    if not nodes:
        return _handlers_of_any_node(tree)
    offers: dict[str, HandlerOffer] = {}
    for node in nodes:
        for name in (*(name for it in behaviors_of(node) for name in it.handlers), *handlers_of(node)):
            if name not in offers and (owner := node.handler_owner(name)):
                offers[name] = _offer(type(owner), name, node)
    return offers


def _handlers_of_any_node(tree: SceneTree) -> dict[str, HandlerOffer]:
    project = tree.builder.project
    owners: dict[str, list[type[Reflected]]] = defaultdict(list)
    for kind in (*project.behaviors(tree.dimension).values(), *project.types.values()):
        for name in kind.handlers:
            owners[name].append(kind)
    offers = {}
    for name, kinds in sorted(owners.items()):
        handlers = {kind.handlers[name] for kind in kinds}
        if len(handlers) == 1:
            offers[name] = HandlerOffer(kinds[0].handlers[name], _method_help(kinds[0], name))
        else:
            shared = kinds[0].handlers[name] if len({it.parameters for it in handlers}) == 1 else None
            offers[name] = HandlerOffer(shared, f"For {', '.join(kind.__name__ for kind in kinds)}.")
    return offers


def _offer(owner: type[Reflected], name: str, node: Node | None) -> HandlerOffer:
    """`enable` and `disable` name what they switch, since a behaviour's come before its node's."""
    switches = {"enable": f"Turns the {owner.__name__} on.", "disable": f"Turns the {owner.__name__} off."}
    return HandlerOffer(owner.handlers[name], switches.get(name) or _method_help(owner, name), node)


def _method_help(owner: type[Reflected], name: str) -> str:
    declared = owner.handlers[name]
    return first_sentence(
        inspect.getdoc((script_attribute if declared.is_from_script else getattr)(owner, declared.method))
    )


def first_sentence(docstring: str | None) -> str:
    sentence, stop, _ = " ".join((docstring or "").split("\n\n")[0].split()).replace("`", "").partition(". ")
    return sentence + stop.strip()
