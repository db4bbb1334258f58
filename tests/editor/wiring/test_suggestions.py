"""The help for signals and handlers, and what a new connection starts with."""

import inspect

import pytest

from diorama.editor.inspector.rows import CONNECTION, rows_of
from diorama.editor.wiring.offers import Broadcast, offered_handlers
from diorama.editor.wiring.suggestions import passes_values_on, suggested_group, suggested_handler
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.tree.connections.signal_catalog import info_for_class
from tests.support.scenes import node, scene

KINDS = {kind.__name__: kind for kind in (*BUILT_IN_TYPES, *BUILT_IN_BEHAVIORS)}


def test_every_built_in_signal_and_handler_has_a_line_of_help():
    signals = [(kind, name) for kind in KINDS.values() for name in kind.signals]
    assert [it for it in signals if not info_for_class(*it)] == [], "add it to signal_catalog.py"
    methods = [getattr(kind, it.method) for kind in KINDS.values() for it in kind.handlers.values()]
    assert [it for it in methods if not inspect.getdoc(it)] == []


def test_no_signal_suggests_freeing_any_node(edit):
    tree = edit(scene(node("Rock", "StaticBody3D"), node("Empty", "Node3D"))).tree
    receivers = [*tree.root.children, *(Broadcast("toBehavior", it.__name__) for it in BUILT_IN_BEHAVIORS)]
    signals = {name for kind in KINDS.values() for name in kind.signals}
    offers = [offered_handlers(it, tree) for it in receivers]
    assert "queueFree" not in {suggested_handler(it, signal) for it in offers for signal in signals}


@pytest.mark.parametrize(
    ("signal", "handler", "is_passed"),
    [
        ("Pickup.collected", "ScoreKeeper.addScore", True),
        ("Health.healthChanged", "UiBar.setValue", True),
        ("ScoreKeeper.scoreChanged", "UiText.setText", True),
        ("GameFlow.saveFound", "GameFlow.continueFrom", True),
        ("AnimationPlayer.finished", "GameFlow.changeScene", False),
        ("AnimationPlayer.finished", "AnimationPlayer.play", False),
        ("Pickup.collected", "Health.protect", False),
        ("Area3D.triggerEnter", "UiBanner.show", False),
    ],
)
def test_a_signals_value_is_passed_on_unless_the_handler_would_misread_it(signal, handler, is_passed):
    (emitter, signal), (receiver, handler) = signal.split("."), handler.split(".")
    assert passes_values_on(info_for_class(KINDS[emitter], signal), KINDS[receiver].handlers[handler]) == is_passed


def player(group):
    return node("Hero", "RigidBody3D", node("Controller", "CharacterController3D"), groups=[group])


@pytest.mark.parametrize("signal", ["triggerEnter", "triggerExit"])
@pytest.mark.parametrize(
    ("others", "emitter", "group"),
    [
        ([], "Zone", "player"),
        ([player("hero")], "Zone", "hero"),
        ([player("hero")], "Hero", ""),
        ([node("View", "Camera3D")], "Zone", ""),
    ],
    ids=["a prefab", "a level", "the player itself", "a level with no player"],
)
def test_a_trigger_reacts_to_the_player(edit, signal, others, emitter, group):
    assert suggested_group(edit(scene(node("Zone", "Area3D"), *others)).tree.find(emitter), signal) == group


def test_a_connection_to_a_behaviour_is_listed_at_both_ends(edit):
    wire = {"signal": "healthChanged", "from": "Hero", "toBehavior": "Wallet", "handler": "setAmount", "delay": 2}
    wire["condition"] = {"argument": 1, "test": "atLeast", "value": 3}
    nodes = [node(name, "Node", script={"name": it}) for name, it in (("Hero", "Health"), ("Bank", "Wallet"))]
    tree = edit(scene(*nodes, node("Rock", "Node"), connections=[wire])).tree
    shown = [[str(it.value) for it in rows_of(tree, end) if it.definition is CONNECTION] for end in tree.root.children]
    text = "healthChanged → setAmount on every Wallet, with the signal's health, if max ≥ 3, after 2 s"
    assert shown == [[text], [f"Hero.{text}"], []]


def test_an_animation_is_named_with_the_node_that_it_belongs_to(edit):
    wire = {"signal": "triggerEnter", "from": "Switch", "to": "Door/Animation", "handler": "pause"}
    door = node("Door", "Node3D", node("Animation", "AnimationPlayer"))
    tree = edit(scene(node("Switch", "Area3D"), door, connections=[wire])).tree
    shown = [str(it.value) for it in rows_of(tree, tree.find("Switch")) if it.definition is CONNECTION]
    assert shown == ["triggerEnter → Door/Animation.pause"]
