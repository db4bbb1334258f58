"""What a new connection most likely means: its signal, receiver, handler, group and arguments."""

from collections.abc import Mapping

from diorama.editor.wiring.offers import Broadcast, HandlerOffer, Receiver
from diorama.editor.wiring.parameters import parameter_label
from diorama.runtime.behaviors.script_fields import Argument
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node, behavior_owner, behaviors_of
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.physics.bodies import TRIGGER_SIGNALS
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.tree.connections.declared import signals_of
from diorama.runtime.tree.connections.signal_catalog import SignalInfo, ValueKind
from diorama.runtime.tree.connections.value_faults import passed_values
from diorama.runtime.tree.scene_tree import tree_of

PLAYER_GROUP = "player"

_USUAL_SIGNALS = ("collected", "interacted", "clicked", "reached", "died", "scoreChanged", "jumped", "finished")
_GENERAL_HANDLERS = ("enable", "disable", "queueFree")  # nearly everything has these, so they are not guessed
_USUAL_HANDLERS = ("addScore", "win", "play", "damage", "setText", "setValue", "show", "start", "break")
_SHOWS_A_NUMBER = ("setValue", "setText")
_ENDS_THE_LEVEL = ("win", "changeScene", "playToEnd", "show")
_HANDLERS_BY_SIGNAL = {
    "collected": ("addScore", "collect", "earn", "heal"),
    "triggerEnter": ("playToEnd", "win"),
    "triggerExit": ("playToStart", "stop", "hide"),
    "interacted": ("toggle",),
    "clicked": ("toggle",),
    "pressed": ("changeScene", "toggle"),
    "died": ("loseLife", "lose", "respawn", "break"),
    "respawned": ("loseLife",),
    "crushed": ("kill", "respawn"),
    "lifeLost": ("respawn", "reviveFull"),
    "lost": ("lose", "stop", "disable"),
    "spotted": ("start", "enable"),
    **dict.fromkeys(("won", "completed", "allCleared"), _ENDS_THE_LEVEL),
    **dict.fromkeys(("scoreChanged", "livesChanged", "totalChanged", "healthChanged", "changed"), _SHOWS_A_NUMBER),
}
_BEHAVIORS_BY_SIGNAL = {"collected": "ScoreKeeper", "won": "GameFlow", "pressed": "GameFlow"}


def ranked_signals(emitter: Node) -> list[str]:
    """Returns a node's signals, the likeliest first. A behaviour's are likelier than its body's."""
    names = [*(name for it in behaviors_of(emitter) for name in it.signals), *signals_of(emitter)]
    return list(dict.fromkeys([*(it for it in _USUAL_SIGNALS if it in names), *names]))


def suggested_receiver(emitter: Node, signal: str) -> Receiver:
    """Returns the score for a coin, and the game's flow for a win or a button. A prefab calls every one."""
    if not (name := _BEHAVIORS_BY_SIGNAL.get(signal)):
        return behavior_owner(emitter)
    tree = tree_of(emitter)
    holders = {it.node for it in tree.behaviors_of_type(tree.builder.project.scripts[name])}
    return holders.pop() if len(holders) == 1 else Broadcast("toBehavior", name)


def ranked_handlers(offers: Mapping[str, HandlerOffer], signal: str) -> list[str]:
    """Returns the names of the handlers, the likeliest first. `queueFree` is always last."""
    first = ["enable"] if _is_switched_off(offers.get("enable")) else []
    own = [name for name in offers if name not in _GENERAL_HANDLERS]
    names = (*first, *_HANDLERS_BY_SIGNAL.get(signal, ()), *_USUAL_HANDLERS, *own, *_GENERAL_HANDLERS)
    return [name for name in dict.fromkeys(names) if name in offers]


def suggested_handler(offers: Mapping[str, HandlerOffer], signal: str) -> str:
    """Returns the likeliest handler, or an empty string if the receiver has only the general ones."""
    name = next(iter(ranked_handlers(offers, signal)), "")
    if name not in _GENERAL_HANDLERS or name in _HANDLERS_BY_SIGNAL.get(signal, ()):
        return name
    return name if _is_switched_off(offers.get("enable")) else ""


def _is_switched_off(offer: HandlerOffer | None) -> bool:
    switch = offer.node.handler_owner("enable") if offer and offer.node else None
    return switch is not None and not switch.get("enabled")


def suggested_group(emitter: Node, signal: str) -> str:
    """Returns the player's group for a trigger, or the floor would set it off too.

    A scene with no player and no camera is taken for a prefab, whose player will be in the level.
    """
    if signal not in TRIGGER_SIGNALS:
        return ""
    tree = tree_of(emitter)
    groups = [group for it in tree.of_type(CharacterController) if it.parent for group in it.parent.groups]
    if PLAYER_GROUP in groups or (not groups and (tree.in_group(PLAYER_GROUP) or not tree.camera)):
        groups = [PLAYER_GROUP]
    return groups[0] if groups and groups[0] not in emitter.groups else ""  # the player does not run into itself


def passes_values_on(info: SignalInfo | None, handler: Handler | None) -> bool:
    """Returns whether a new connection leaves the arguments to its signal.

    It does unless the handler would misread them: a clip's name is no file, and a score is no number of seconds.
    """
    if not (info and handler and handler.parameters):
        return True
    if not passed_values(info, handler):
        return False
    (name, kind), parameter = next(iter(info.values.items())), handler.parameters[0]
    if kind is ValueKind.NODE:
        return isinstance(parameter, Argument)
    if isinstance(parameter, Text):
        return parameter_label(parameter) == name != "clip"
    return parameter.unit != "s" and parameter_label(parameter) != "seconds"
