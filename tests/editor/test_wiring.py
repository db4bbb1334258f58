import json

import pytest

import diorama
from editor.access import MIXED
from editor.many import shared_rows
from editor.rows import rows_of
from editor.wiring import Wire, connect, new_script
from runtime.scene.addresses import describe
from runtime.tree.connections import handlers_of, signals_of
from tests.support.scenes import box, mesh, node, scene, write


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
    workspace = edit(scene(node("A", "Area3D"), node("B", "RigidBody3D"), connections=[old]))
    first, second = workspace.tree.root.children
    connect(workspace, Wire(first, "triggerExit", second, "applyImpulse", [[0, 5, 0]], "player"), 0)
    assert workspace.document.file.data["connections"] == [
        {
            "from": "%A",
            "signal": "triggerExit",
            "to": "B",
            "handler": "applyImpulse",
            "filter": {"tag": "x", "group": "player"},
            "args": [[0, 5, 0]],
        }
    ]


def test_every_behaviour_starts_with_sound_props(edit, space, tmp_path):
    kind = f"Node{space.dimension}D"
    here = edit(space.scene()).tree.root
    holders = [
        node(name, kind, script=new_script(name, here)) for name in here.tree.builder.project.behaviors(space.dimension)
    ]
    path = write(tmp_path / "a.scene.json", space.scene(*holders))
    assert not [it for it in diorama.check(path) if "'script.props" in it.message]
    workspace = edit(path)
    for holder in workspace.tree.root.children:
        assert "script.props.enabled" in [describe(row.address) for row in rows_of(workspace.tree, holder)]


@pytest.mark.parametrize("props", [{"speed": "fast"}, {"points": [[1]]}, {"points": 3}, {"mode": "zigzag"}])
def test_a_behaviours_bad_prop_is_only_a_warning(tmp_path, props):
    path = write(tmp_path / "a.scene.json", scene(node("A", "Node3D", script={"name": "Patrol", "props": props})))
    assert [it.severity for it in diorama.check(path) if "'script.props" in it.message] == ["warning"]


def test_several_nodes_show_what_they_share_and_a_change_keeps_what_is_mixed(edit):
    workspace = edit(
        scene(
            node("A", "StaticBody3D", position=[1, 2, 3], collider=box(1, 1, 1), friction=0.9),
            node("B", "RigidBody3D", position=[4, 2, 6], collider={"shape": "sphere", "radius": 1}),
            mesh(),
        )
    )
    *bodies, other = workspace.tree.root.children
    values = {describe(row.address): row.value for row in shared_rows(bodies)}
    assert (values["position"], values["friction"], values["collider"], values["restitution"]) == (
        [MIXED, 2, MIXED],
        MIXED,
        MIXED,
        0,
    )
    assert not {"mass", "collider.size", "collider.radius"} & values.keys()
    assert "friction" not in [describe(row.address) for row in shared_rows([*bodies, other])]
    before, gesture = json.dumps(workspace.document.file.data), workspace.edit(bodies, ("props", "position"), "Change")
    gesture.update([7, 2, MIXED])
    gesture.commit()
    assert [it.position for it in bodies] == [(7, 2, 3), (7, 2, 6)]
    workspace.document.undo()
    assert json.dumps(workspace.document.file.data) == before
