"""Keeping changes that were made during Play."""

import json

import pytest

from diorama.editor.document.scene_access import MIXED
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.editor.play.play_session import PlaySession
from diorama.runtime.scene.json_address import MISSING
from tests.support.scenes import Space, advance, change, node, scene, write


def tune(play, path, prop, value, ending="commit"):
    steps = [int(it) if it.isdigit() else it for it in prop.split(".")]
    gesture = play.edit([play.tree.find(path)], ("props", *steps), "Change")
    gesture.update(value)
    getattr(gesture, ending)()


def test_only_what_was_set_is_kept_unless_a_pose_is_chosen(edit, space):
    balls = [space.body(name, "RigidBody", (x, 5), space.ball(0.5)) for name, x in (("A", 0), ("B", 3))]
    edited_scene = edit(space.scene(space.floor(), *balls))
    keepsakes, before = PlayModeChanges(edited_scene), json.dumps(edited_scene.document.file.data)
    play = PlaySession(edited_scene, keepsakes)
    advance(play.game, 120)
    tune(play, "A", "position", [-space.metre] + [MIXED] * (space.dimension - 1))
    tune(play, "A", "mass", 3)
    tune(play, "A", "mass", -1)
    tune(play, "A", "friction", 0.1, "cancel")
    tune(play, "Floor", "restitution", 0.4)
    tune(play, "Floor", "restitution", 0)
    play.close()
    assert json.dumps(edited_scene.document.file.data) == before
    assert [it.text for it in keepsakes.property_changes][1:] == ["Mass: 1 → 3"] and len(keepsakes.poses) == 2
    keepsakes.keep(keepsakes.property_changes, keepsakes.poses[1:])
    first, second = (edited_scene.tree.find(it) for it in "AB")
    assert [*space.where(first), first.mass, *space.where(second)] == pytest.approx([-1, 5, 3, 3, 0.5], abs=0.02)
    assert (edited_scene.document.history.count(), keepsakes.property_changes) == (1, [])


def test_a_change_to_a_prop_that_no_longer_exists_is_not_offered(edit):
    edited_scene = edit(scene(Space(3).floor()))
    keepsakes = PlayModeChanges(edited_scene)
    keepsakes.record(edited_scene.tree.find("Floor").key, ("props", "collider", "size"), [MIXED, 2, MIXED])
    assert len(keepsakes.property_changes) == 1
    change(edited_scene, "Floor", "collider", Space(3).ball(1))
    assert keepsakes.property_changes == []


def play_and_keep(edited_scene, *edits, changes=None):
    """Makes these edits in a run and keeps them. Returns the texts that were offered."""
    changes = changes or PlayModeChanges(edited_scene)
    play = PlaySession(edited_scene, changes)
    for path, prop, value in edits:
        tune(play, path, prop, value)
    in_game = {path: {it: play.tree.find(path).get(it) for it in play.tree.find(path).fields} for path, *_ in edits}
    play.close()
    texts = [it.text for it in changes.property_changes]
    changes.keep(changes.property_changes)
    for path, values in in_game.items():
        assert {name: edited_scene.tree.find(path).get(name) for name in values} == values
    return texts


def car(*wheels):
    return Space(3).body("Car", "RigidBody", (0, 1), Space(3).box(1, 1), node("Drive", "Vehicle3D", wheels=wheels))


def test_changes_are_named_as_the_inspector_names_them(edit):
    edits = [
        ("Car", "gravityScale", 2),
        ("Car", "collider.size", [MIXED, 2, MIXED]),
        ("Car/Drive", "wheels.0.radius", 1),
    ]
    texts = play_and_keep(edit(scene(car({"position": [0, 0, 0], "radius": 0.5}))), *edits)
    assert texts == ["Gravity Scale: 1 → 2", "Collider Size: [1, 1, 4] → [1, 2, 4]", "Wheel 0 Radius: 0.5 → 1"]


def test_edits_of_a_list_are_kept_although_its_items_shifted(edit):
    edited_scene = edit(scene(car(*({"position": [x, 0, 0], "note": "mine"} for x in range(3)))))
    steps = [("2.radius", 1), ("0", MISSING), ("0", MISSING), ("1", {"position": [7, 0, 0]})]
    steps.append(("1.position", [MIXED, 1, MIXED]))
    play_and_keep(edited_scene, *(("Car/Drive", f"wheels.{at}", value) for at, value in steps))
    wheels = edited_scene.tree.find("Car/Drive").sources[0].raw["props"]["wheels"]
    assert wheels == [{"position": [2, 0, 0], "note": "mine", "radius": 1}, {"position": [7, 1, 0]}]


def test_a_later_run_replaces_a_shape_or_list_that_it_did_not_start_from(edit):
    edited_scene = edit(scene(car(*({"position": [x, 0, 0]} for x in range(3)))))
    changes = PlayModeChanges(edited_scene)
    first = PlaySession(edited_scene, changes)
    tune(first, "Car", "collider", Space(3).ball(1))
    for _ in range(2):
        tune(first, "Car/Drive", "wheels.0", MISSING)
    first.close()
    edits = [("Car", "collider.size", [MIXED, 2, MIXED]), ("Car/Drive", "wheels.2.radius", 1)]
    assert len(play_and_keep(edited_scene, *edits, changes=changes)) == 2


@pytest.mark.parametrize("types", [["prismatic"], ["prismatic", "revolute"]])
def test_a_joints_new_type_clears_the_limits_that_its_prefab_gave_it(edit, tmp_path, types):
    space, hinge = Space(3), node("Hinge", "Joint3D", type="revolute", target="../../Floor", limits=[-30, 30])
    write(
        tmp_path / "door.scene.json",
        scene(space.floor(), space.body("Leaf", "RigidBody", (0, 1), space.ball(1), hinge)),
    )
    edited_scene = edit(write(tmp_path / "a.scene.json", scene({"name": "Door", "instance": "door.scene.json"})))
    play_and_keep(edited_scene, *(("Door/Leaf/Hinge", "type", it) for it in types))
    assert edited_scene.tree.find("Door/Leaf/Hinge").limits == ()


def test_a_reset_in_play_goes_back_to_the_prefabs_value(edit, tmp_path):
    write(tmp_path / "ice.scene.json", scene() | {"root": Space(3).floor(friction=0.1)})
    ice = {"name": "Ice", "instance": "ice.scene.json", "overrides": {"friction": 0.9}}
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(ice)))
    assert play_and_keep(edited_scene, ("Ice", "friction", MISSING)) == ["Friction: 0.9 → 0.1"]
    assert "overrides" not in edited_scene.tree.find("Ice").sources[0].raw
