import json

import numpy as np
import pytest

from editor.access import MIXED, Refused
from editor.jumps import Jumper, feet_of, player_in
from editor.keeping import Keepsakes
from editor.play import PlaySession
from editor.settling import Settling
from editor.tools.reach import ReachTool
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from runtime.input.events import SetAction
from tests.support import models
from tests.support.hand import Hand
from tests.support.scenes import Space, advance, change, mesh, node, scene, write


def settle(workspace, *paths):
    settling = Settling(workspace, [workspace.tree.find(path) for path in paths])
    while settling.is_running:
        settling.advance(30)
    settling.close()


def test_props_settle_on_each_other_and_on_a_level_that_holds_still(edit, space):
    workspace = edit(
        space.scene(
            space.floor(),
            space.body("Shelf", "RigidBody", (0, 2), space.box(6, 1)),
            space.body("Crate", "RigidBody", (0, 4), space.box(2, 1), rotation=space.turn(10)),
            space.block("Rock", (0, 7), (1, 1)),
        )
    )
    before = json.dumps(workspace.document.file.data)
    settle(workspace, "Crate", "Rock")
    heights = [space.where(workspace.tree.find(it))[1] for it in ("Shelf", "Crate", "Rock")]
    assert heights == pytest.approx([2, 3, 4], abs=0.02) and workspace.document.history.count() == 1
    workspace.document.undo()
    assert json.dumps(workspace.document.file.data) == before


def test_hollow_models_and_bare_meshes_settle_too_and_keep_their_scale(edit, tmp_path):
    models.save(tmp_path / "arch.glb", models.arch())
    arch = node(
        "Arch",
        "StaticBody3D",
        node("Art", "ModelInstance3D", model="arch.glb"),
        collider={"shape": "auto"},
        position=[0, 2, 0],
    )
    workspace = edit(
        write(
            tmp_path / "a.scene.json",
            scene(Space(3).floor(), node("Props", "Node3D", arch, mesh(position=[6, 3, 0], scale=[2, 2, 2]))),
        )
    )
    settle(workspace, "Props")
    assert workspace.stage.draw_list.boxes()[:, 0, 1] == pytest.approx([0, 0], abs=0.02)
    assert workspace.tree.find("Props/Mesh").scale == (2, 2, 2)


def test_what_falls_off_the_level_goes_back_and_what_a_joint_holds_stays(edit, space):
    rope = node("Rope", f"Joint{space.dimension}D", type="rope", target="%Floor")
    lost, tied = (
        space.body("Lost", "RigidBody", (150, 2), space.ball(1)),
        space.body("Tied", "RigidBody", (0, 3), space.ball(1), rope),
    )
    workspace, told = edit(space.scene(space.floor(), lost, tied)), []
    workspace.told.connect(told.append)
    settle(workspace, "Lost")
    assert space.where(workspace.tree.find("Lost")) == pytest.approx([150, 2]) and "'Lost' fell off" in told[0]
    with pytest.raises(Refused, match="no joint"):
        settle(workspace, "Tied")


@pytest.fixture
def level(edit, space):
    fresh = Workspace.new(space.dimension)
    fresh.close()
    player = fresh.document.file.data["root"]["children"][1]
    player["props"]["position"] = space.vector(-5, 1)
    return edit(space.scene(space.floor(), space.block("Ledge", (11.5, 0.25), (20, 0.5)), player))


@pytest.mark.parametrize("sprints", [False, True])
@pytest.mark.parametrize("props", [{}, {"fallGravity": 1, "jumpCutMultiplier": 0.2}])
def test_the_reach_lands_within_five_centimetres_of_the_real_jump(level, space, sprints, props):
    for name, value in props.items():
        change(level, "Player/Controller", name, value)
    play, states = PlaySession(level), []
    game, body = play.game, play.tree.find("Player")
    advance(game, 60)
    game.input.send(SetAction("sprint", sprints))
    while space.where(body)[0] < 0:
        advance(game, 1, move=(1, 0))
    feet = feet_of(game.physics, body)
    start = body.rigid_pose[:3] * (1, 0, 1)
    play.tree.find("Player/Controller").connect("movementStateChanged", states.append)
    while len(states) < 2:
        advance(game, 1, jump=True)
    jumper = Jumper(level, player_in(level.tree), start)
    points, lands = jumper.jump(start, np.array([1.0, 0, 0]), sprints)
    assert lands and space.read(points[-1]) == pytest.approx(space.read(body.rigid_pose[:3] + feet), abs=0.03)
    assert space.read(points[-1])[1] == pytest.approx(0.5, abs=0.05)
    jumper.close()
    play.close()


def test_the_reach_follows_the_cursor_the_aim_and_the_players_props(level, space):
    hand = Hand(level, "Player", tool := ReachTool())

    def spans():
        hand.tools.marks(hand.view)
        return [(space.read(it.points[-1])[0], np.ptp(it.points[:, 1]) / space.metre) for _, it in tool.jumps]

    hand.move_to(space.vector(-7, 0))
    (run, height), (sprint, _) = spans()
    assert space.read(tool.start) == pytest.approx([-7, 0], abs=0.01) and -7 < run < sprint
    hand.tools.leave()
    change(level, "Player/Controller", "maxJumps", 2)
    assert spans()[0][1] == pytest.approx(2 * height, rel=0.1)
    hand.tools.press(Pointer(hand.view, hand.pixel_of(space.vector(-7, 0))))
    hand.move_to(space.vector(-8, 0))
    assert spans()[0][0] < -8 and level.document.history.count() == 1
    change(level, "Player/Controller", "jumpAction", "leap")
    hand.move_to(space.vector(-9, 0))
    assert (hand.tools.readout, tool.jumps) == ("The scene has no action 'leap'", [])
    tool.close()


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


def test_the_last_runs_path_follows_the_feet_and_skips_a_respawn(level, space):
    play = PlaySession(level)
    advance(play.game, 60)
    advance(play.game, 70, move=(-1, 0))
    play.tree.find("Player/Catch").respawn()
    advance(play.game, 5, move=(0, 0))
    play.close()
    points = np.array([space.read(it) for it in level.last_run.reshape(-1, 3)])
    assert points[:, 0].min() < -7.5 and np.abs(points[points[:, 0] < -5.5, 1]).max() < 0.03
    assert np.abs(points[1::2] - points[::2]).max() < 0.2


def test_a_tuning_whose_place_has_gone_is_not_offered(edit):
    workspace = edit(scene(Space(3).floor()))
    keepsakes = Keepsakes(workspace)
    keepsakes.note(workspace.tree.find("Floor").key, ("props", "collider", "size"), [MIXED, 2, MIXED])
    assert len(keepsakes.tunings) == 1
    change(workspace, "Floor", "collider", Space(3).ball(1))
    assert keepsakes.tunings == []
