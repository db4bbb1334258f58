"""Reading and editing a scene through `diorama.plugins`."""

import copy
import inspect
import math
import random
import re
import subprocess
import sys

import numpy as np
import pytest

import diorama.plugins
from diorama.plugins import EditError
from diorama.runtime.nodes import BUILT_IN_TYPES
from tests.support.custom_properties import instance, typed, write_chest
from tests.support.documents import written_props
from tests.support.scenes import box, mesh, node, scene, write

BALL = node("Ball", "RigidBody3D", mesh(), collider=box(1, 1, 1), position=[0, 3, 0], groups=["toys"])
COIN = node("Coin", "Area3D", collider=box(1, 1, 1), script={"name": "Pickup"})


def test_importing_the_api_loads_no_widgets_and_diorama_itself_no_qt():
    code = (
        "import sys, diorama; assert 'PySide6' not in sys.modules; import diorama.plugins; "
        "assert 'PySide6.QtWidgets' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_public_member_is_described_and_no_class_can_be_extended(api):
    for kind in (getattr(diorama.plugins, name) for name in diorama.plugins.__all__ if name != "EditError"):
        assert all(inspect.getdoc(member) for name, member in vars(kind).items() if not name.startswith("_"))
        assert "__dict__" not in dir(kind)
        with pytest.raises(TypeError, match="can't extend"):
            type("Mine", (kind,), {"__module__": "mine"})


def test_nodes_are_read_as_plain_data(editor, api, space):
    crate = space.body("Crate", "RigidBody", (1, 2), space.box(1, 1), groups=["toys"])
    holder = node("Props", f"Node{space.dimension}D", crate, position=space.vector(2, 0))
    level = api(space.scene(space.floor(), holder)).scene
    found = level.find("Props/Crate")
    assert [found] == level.nodes(name="Crate") == level.nodes(group="toys") == level.nodes(type=crate["type"])
    assert level.find("Nothing") is None and level.root.parent is None and len(level.nodes()) == 4
    assert (found.path, found.groups, found.parent.children) == ("/root/Props/Crate", ("toys",), [found])
    assert found.props["gravityScale"] == 1 and found.get("collider.shape") == crate["props"]["collider"]["shape"]
    assert found.get("nothing", 7) == 7 and level.file.name == "level.scene.json"
    assert found.world_position == pytest.approx(space.vector(3, 2))
    assert np.ptp(found.bounds, axis=0)[:2] == pytest.approx([space.metre] * 2, rel=0.01)
    found.props["collider"]["size"][0] = 99
    assert found.get("collider.size")[0] == space.metre
    down = np.negative(level.up)
    hit = level.cast_ray(space.vector(3, 9), down)
    assert hit.node == found and hit.distance == pytest.approx(6.5 * space.metre, rel=0.01)
    assert hit.normal == pytest.approx(level.up, abs=1e-3)
    assert level.cast_ray(space.vector(3, 9), down, ignore=[found.parent]).node.name == "Floor"
    assert level.cast_ray(space.vector(3, 9), down, space.metre) is None
    level.select([found])
    assert level.selection == [found] and editor.edited_scene.selection.primary is editor.node("Props/Crate")


def test_a_block_is_one_undo_step_and_nodes_are_followed_through_it(editor, api):
    wire = {"from": "Coin", "signal": "triggerEnter", "to": "Ball", "handler": "queueFree"}
    level = api(scene(BALL, COIN, connections=[wire])).scene
    before = copy.deepcopy(editor.data)
    ball, coin = level.find("Ball"), level.find("Coin")
    with level.edit("Many") as edit:
        edit.set(ball, "mass", np.float32(4))
        edit.set(ball.children[0], "material.color", "red")
        edit.set(coin, "script.value", 5)
        holder = edit.add({"name": "Ball", "type": "Node3D", "props": {"position": (1, 0, 0), "scale": [2, 2, 2]}})
        for kind in ("Node3D", "StaticBody3D"):
            child = edit.add({"type": kind}, holder)
            edit.set_world_position(child, (5, 2, 0))
            assert child.world_position == pytest.approx((5, 2, 0))
        edit.set_world_position(ball, (20, 0, 0))
        assert level.cast_ray((20, 9, 0), (0, -1, 0)).node == ball and ball.bounds[0][0] > 19
        with level.edit("Inner") as inner:
            twin = inner.duplicate(coin)
        edit.remove(coin)
    assert (editor.history.count(), editor.history.undoText()) == (1, "Many")
    assert editor.node("Ball").mass == 4 and editor.node("Ball/Mesh").material["color"] == "red"
    assert holder.name != "Ball" and twin.get("script.value") == 5 and not coin.exists
    assert [it["from"] for it in editor.data["connections"]] == [twin.name]
    with pytest.raises(EditError, match="'Coin' is no longer"):
        coin.get("position")
    with pytest.raises(EditError, match="has ended"):
        edit.set(ball, "mass", 5)
    editor.press("Ctrl+Z")
    assert editor.data == before and coin.name == "Coin" and not twin.exists


def test_what_does_not_fit_is_refused_by_name_and_changes_nothing(editor, api):
    level = api(scene(BALL, COIN, node("Plain", "Node"))).scene
    before, ball = copy.deepcopy(editor.data), level.find("Ball")
    with level.edit("Nothing") as edit:
        for message, change, *arguments in [
            ("/root/Ball: 'mass' must be above 0", edit.set, ball, "mass", 0),
            ("/root/Ball: 'mass' must be a number", edit.set, ball, "mass", "heavy"),
            ("/root/Ball: 'mass' must be JSON data", edit.set, ball, "mass", math.nan),
            ("/root/Ball: 'mass' must be JSON data", edit.set, ball, "mass", ball),
            ("/root/Ball: 'friction' is out of range", edit.set, ball, "friction", -1),
            ("/root/Ball has no prop 'mas'. Did you mean 'mass'", edit.set, ball, "mas", 1),
            ("/root/Ball has no prop 'mass.x'", edit.set, ball, "mass.x", 1),
            ("/root/Ball has no prop 'script.value'", edit.set, ball, "script.value", 1),
            ("/root/Ball: Collider has no key 'sise'", edit.set, ball, "collider.sise", [1, 1, 1]),
            ("/root/Ball/Mesh: 'material.color' should be", edit.set, ball.children[0], "material.color", "reddish"),
            ("/root/Coin: 'script.props.value' must be", edit.set, level.find("Coin"), "script.value", "x"),
            ("/root/Ball: 'position' can't be set", edit.set_world_position, ball, (1, 2)),
            ("/root/Ball: 'position' can't be set", edit.set_world_position, ball, (1, 2, math.inf)),
            ("/root/Plain has no prop 'position'", edit.set_world_position, level.find("Plain"), (1, 2, 3)),
            ("/root/New: 'mass' must be above 0", edit.add, node("New", "RigidBody3D", mass=0)),
            ("/root/New/Kid: The type 'Nod3D' is unknown", edit.add, node("New", "Node", node("Kid", "Nod3D"))),
            ("same name", edit.add, node("New", "Node", mesh(), mesh())),
            ("needs a 'type'", edit.add, {}),
            ("gone.scene.json", edit.add, {"instance": "gone.scene.json"}),
            ("level.scene.json", edit.add, {"instance": "level.scene.json"}),
            ("must be a dict", edit.add, {"type": "Node", "children": ["x"]}),
            ("The root can't be deleted", edit.remove, level.root),
            ("The root can't be duplicated", edit.duplicate, level.root),
        ]:
            with pytest.raises(EditError, match=re.escape(message)):
                change(*arguments)
            assert editor.data == before


def test_names_are_unique_and_are_free_again_after_a_removal(editor, api):
    level = api(scene(BALL)).scene
    with level.edit("Names") as edit:
        second = edit.add(BALL)
        with level.edit("Inner") as inner:
            inner.duplicate(second)
        edit.duplicate(second)
        edit.remove(second)
        edit.add(BALL)
    editor.select("Ball4")
    editor.press("Ctrl+D")
    with level.edit("Later") as edit:
        edit.add(BALL)
    assert sorted(it.name for it in level.root.children) == ["Ball", *(f"Ball{number}" for number in range(2, 7))]


def test_an_exception_undoes_the_whole_step(editor, api):
    level = api(scene(BALL)).scene
    before = copy.deepcopy(editor.data)
    with pytest.raises(ZeroDivisionError), level.edit("Fails") as edit:
        edit.set(edit.duplicate(level.find("Ball")), "mass", 9)
        edit.remove(level.find("Ball"))
        edit.set(level.root, "visible", 1 / 0)
    assert editor.data == before and not editor.history.count()
    assert not editor.edited_scene.document.has_open_transaction


def test_a_change_in_a_prefab_instance_is_an_override(editor, api, tmp_path):
    prefab = write(tmp_path / "project" / "ball.scene.json", scene() | {"root": BALL})
    text = prefab.read_text("utf-8")
    level = api(scene()).scene
    with level.edit("Override") as edit:
        ball = edit.add({"name": "Ball", "instance": "ball.scene.json"})
        edit.set(ball, "collider.size", [2, 2, 2])
        edit.set(ball.children[0], "material.color", "red")
        with pytest.raises(EditError, match=r"part of ball\.scene\.json"):
            edit.remove(ball.children[0])
    (raw,) = editor.data["root"]["children"]
    assert raw["overrides"] == {"collider": box(2, 2, 2)} and "props" not in raw and "children" not in raw
    assert ball.children[0].is_in_prefab and editor.node("Ball/Mesh").material["color"] == "red"
    assert prefab.read_text("utf-8") == text


def test_an_edit_is_refused_during_play_and_during_another(editor, api):
    plugin = api(scene(BALL))
    editor.play_paused()
    editor.step(20)
    assert plugin.is_playing and plugin.scene.find("Ball").world_position == (0, 3, 0)
    with pytest.raises(EditError, match="during Play"), plugin.scene.edit("No"):
        pass
    editor.press("F8")
    users_drag = editor.edited_scene.document.begin("Move")
    with pytest.raises(EditError, match="in progress"), plugin.scene.edit("No"):
        pass
    assert users_drag.is_open


def test_whatever_is_read_can_be_written_to_another_node(editor, api, space):
    level = api(space.scene()).scene
    with level.edit("All") as edit:
        for kind in (it for it in BUILT_IN_TYPES if it.dimension in (None, space.dimension)):
            added = edit.add({"type": kind.__name__, "props": kind.initial_editor_props})
            twin = edit.add({"type": kind.__name__, "props": added.props})
            assert twin.props == added.props
            edit.remove(added)
            edit.remove(twin)


def test_random_edits_keep_the_scene_valid_and_undo_restores_it(editor, api):
    level, rng = api(scene(BALL, COIN)).scene, random.Random(5)
    before, accepted = copy.deepcopy(editor.data), 0
    values = [0, 2.5, -1, True, None, "red", [1, 2, 3], [1, 2], {}, {"shape": "sphere", "radius": 1}, [[1]], 1e30]
    with level.edit("Random") as edit:
        for _ in range(400):
            target = rng.choice(level.nodes())
            try:
                edit.set(target, rng.choice(list(target.props)), rng.choice(values))
                accepted += 1
            except EditError as refusal:
                assert target.path in str(refusal)
    assert accepted > 30
    assert not [it for found in editor.edited_scene.tree.root.walk() for it in found.sources[0].diagnostics.entries]
    editor.press("Ctrl+Z")
    assert editor.data == before


def test_custom_properties_are_read_set_and_removed(editor, api, tmp_path):
    write_chest(tmp_path / "project", dimension=3)
    level = api(scene(instance("Chest", "parts/chest.scene.json"), node("Door", "Node3D"))).scene
    chest, door = level.find("Chest"), level.find("Door")
    with level.edit("Fill") as edit:
        edit.set_custom_property(chest, "opens", [door])
        edit.set_custom_property(chest, "loot", "Key")
        edit.set(chest, "customProperties.gold.value", 7)
        edit.set_custom_property(chest, "locked", False)
        edit.remove_custom_property(chest, "locked")
        for name, value in (("gold", "much"), ("loot", "Hat"), ("odd", object()), ("far", float("nan"))):
            with pytest.raises(EditError, match=name):
                edit.set_custom_property(chest, name, value)
    assert (chest.custom_properties["opens"], chest.custom_properties["locked"]) == ((door,), True)
    stored = {"gold": typed("number", 7), "loot": typed("choice", "Key"), "opens": typed("node", ["../Door"])}
    assert written_props(editor.edited_scene, "Chest") == {"customProperties": stored} and editor.history.count() == 1
    editor.press("Ctrl+F")
    editor.type("p:gold=7\r")
    assert level.selection == [chest]
