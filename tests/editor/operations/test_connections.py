"""Editing signal connections."""

from diorama.editor.operations.connections import ConnectionSpec, connect
from diorama.runtime.tree.connections.declared import handlers_of, signals_of
from tests.support.scenes import node, scene


def test_a_node_offers_its_own_signals_and_handlers_and_its_behaviours(edit):
    hero = edit(scene(node("Hero", "RigidBody3D", script={"name": "Health"}))).tree.find("Hero")
    assert {"triggerEnter", "died"} <= set(signals_of(hero))
    assert [len(handlers_of(hero)[name].parameters) for name in ("applyImpulse", "damage", "queueFree")] == [1, 1, 0]


def test_changing_a_connection_keeps_its_spelling_and_unknown_keys(edit):
    old = {
        "from": "%A",
        "signal": "triggerEnter",
        "to": "/root/A",
        "handler": "disable",
        "filter": {"tag": "x"},
        "once": True,
    }
    edited_scene = edit(scene(node("A", "Area3D"), node("B", "RigidBody3D"), connections=[old]))
    first, second = edited_scene.tree.root.children
    connect(edited_scene, ConnectionSpec(first, "triggerExit", second, "applyImpulse", [[0, 5, 0]], "player"), 0)
    assert edited_scene.document.file.data["connections"] == [
        {
            "from": "%A",
            "signal": "triggerExit",
            "to": "B",
            "handler": "applyImpulse",
            "filter": {"tag": "x", "group": "player"},
            "args": [[0, 5, 0]],
        }
    ]
