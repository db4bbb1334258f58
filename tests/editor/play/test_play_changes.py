"""Keeping changes that were made during Play."""

import json

import pytest

from editor.access import MIXED
from editor.keeping import Keepsakes
from editor.play import PlaySession
from tests.support.scenes import Space, advance, change, scene


def tune(play, path, prop, value, ending="commit"):
    gesture = play.edit([play.tree.find(path)], ("props", *prop.split(".")), "Change")
    gesture.update(value)
    getattr(gesture, ending)()


def test_only_what_was_set_is_kept_unless_a_pose_is_chosen(edit, space):
    balls = [space.body(name, "RigidBody", (x, 5), space.ball(0.5)) for name, x in (("A", 0), ("B", 3))]
    workspace = edit(space.scene(space.floor(), *balls))
    keepsakes, before = Keepsakes(workspace), json.dumps(workspace.document.file.data)
    play = PlaySession(workspace, keepsakes)
    advance(play.game, 120)
    tune(play, "A", "position", [-space.metre] + [MIXED] * (space.dimension - 1))
    tune(play, "A", "mass", 3)
    tune(play, "A", "mass", -1)
    tune(play, "A", "friction", 0.1, "cancel")
    tune(play, "Floor", "restitution", 0.4)
    tune(play, "Floor", "restitution", 0)
    play.close()
    assert json.dumps(workspace.document.file.data) == before
    assert [it.text for it in keepsakes.tunings][1:] == ["mass: 1 → 3"] and len(keepsakes.poses) == 2
    keepsakes.keep(keepsakes.tunings, keepsakes.poses[1:])
    first, second = (workspace.tree.find(it) for it in "AB")
    assert [*space.where(first), first.mass, *space.where(second)] == pytest.approx([-1, 5, 3, 3, 0.5], abs=0.02)
    assert (workspace.document.history.count(), keepsakes.tunings) == (1, [])


def test_a_change_to_a_prop_that_no_longer_exists_is_not_offered(edit):
    workspace = edit(scene(Space(3).floor()))
    keepsakes = Keepsakes(workspace)
    keepsakes.note(workspace.tree.find("Floor").key, ("props", "collider", "size"), [MIXED, 2, MIXED])
    assert len(keepsakes.tunings) == 1
    change(workspace, "Floor", "collider", Space(3).ball(1))
    assert keepsakes.tunings == []
