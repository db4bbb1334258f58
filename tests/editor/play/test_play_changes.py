"""Keeping changes that were made during Play."""

import json

import pytest

from diorama.editor.document.scene_access import MIXED
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.editor.play.play_session import PlaySession
from tests.support.scenes import Space, advance, change, scene


def tune(play, path, prop, value, ending="commit"):
    gesture = play.edit([play.tree.find(path)], ("props", *prop.split(".")), "Change")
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
    assert [it.text for it in keepsakes.property_changes][1:] == ["mass: 1 → 3"] and len(keepsakes.poses) == 2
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
