import math

import numpy as np
import pytest

from editor.checks import check_world
from editor.tools.join import JoinTool
from editor.tools.probe import ProbeTool
from editor.tools.shape import ShapeTool
from editor.tools.tool import Pointer, Tool
from runtime.nodes.joints import JointType
from tests.support.hand import Hand
from tests.support.scenes import Space, advance, box, mesh, node

SOLID, FLAT = Space(3), Space(2)


def shaping(edit, space, collider, *children, **props):
    return Hand(
        edit(space.scene(space.body("Thing", "StaticBody", (0, 0), collider, *children, **props))), tool=ShapeTool()
    )


def extent(hand, space):
    return np.sort([space.read(corner) for corner in hand.workspace.physics.bounds_of(hand.thing)], axis=0)


@pytest.mark.parametrize(("both", "low"), [(False, -1), (True, -1.5)])
def test_a_dot_moves_its_side_of_a_turned_box_and_with_shift_both(edit, space, both, low):
    hand = shaping(edit, space, space.box(2, 1), rotation=space.turn(90))
    readout = hand.drag("+X", space.vector(0, 1), space.vector(0, 1.5), extends=both)
    assert extent(hand, space) == pytest.approx(np.array([[-0.5, low], [0.5, 1.5]]), abs=1e-6)
    assert readout.startswith(f"Size {(1.5 - low) * space.metre:g}")
    assert hand.history.count() == 1


def test_dots_set_a_capsules_radius_and_height_and_never_turn_it_inside_out(edit, space):
    hand = shaping(edit, space, space.capsule(0.5, 1))
    hand.drag("-X", space.vector(-0.5, 0), space.vector(-0.77, 0), snaps=True)
    assert hand.thing.collider["radius"] == pytest.approx(0.8 * space.metre)
    hand.drag("+Y" if space.dimension == 3 else "-Y", space.vector(0, 1.3), space.vector(0, -2))
    assert extent(hand, space)[:, 1] == pytest.approx([-1.3, 0.3], abs=0.002)


def test_an_arrow_offsets_the_collider_in_its_bodys_axes_and_a_drag_back_leaves_no_trace(edit, space):
    hand = shaping(edit, space, space.ball(3), rotation=space.turn(90))
    hand.press("offset X")
    hand.move(0, -60)
    hand.move(0, 0)
    hand.tools.release()
    assert (hand.json, hand.history.count()) == (hand.before, 0)
    hand.drag("offset X", space.vector(0, 0.5), space.vector(0, 1.5))
    assert space.read(hand.thing.collider["offset"]) == pytest.approx([1, 0], abs=0.03)


def test_resizing_an_auto_collider_resizes_its_mesh(edit):
    hand = shaping(edit, SOLID, {"shape": "auto"}, mesh(scale=[2, 1, 1]))
    hand.drag("+X", (1, 0, 0), (2, 0, 0))
    assert hand.thing.collider["shape"] == "auto"
    assert hand.workspace.stage.draw_list.boxes()[0, :, 0] == pytest.approx([-1, 2])
    assert extent(hand, SOLID)[:, 0] == pytest.approx([-1, 2])


@pytest.mark.parametrize(("look", "dots"), [("box", 6), ("sphere", 6), ("cylinder", 6), ("capsule", 6), ("gem", 0)])
def test_an_auto_collider_has_handles_on_its_wireframe_whatever_its_mesh(edit, look, dots):
    hand = shaping(edit, SOLID, {"shape": "auto"}, mesh(mesh=look))
    handles = {it.name: it for it in hand.tools.handles(hand.view)}
    assert len(handles) == dots + 3
    assert not dots or handles["+Y"].polygon.mean(axis=0) == pytest.approx(
        hand.pixel_of((0, extent(hand, SOLID)[1, 1], 0)), abs=0.1
    )


def test_each_part_of_a_compound_has_its_own_handles(edit, space):
    parts = [space.box(1, 1), space.box(2, 1, offset=space.vector(3, 0), rotation=space.turn(90))]
    hand = shaping(edit, space, {"shape": "compound", "parts": parts})
    hand.drag("part 1 +X", space.vector(3, 1), space.vector(3, 2))
    assert extent(hand, space) == pytest.approx(np.array([[-0.5, -1], [3.5, 2]]), abs=1e-6)


def test_polygon_corners_are_moved_added_and_removed_but_edges_never_cross(edit):
    hand = shaping(edit, FLAT, {"shape": "polygon", "vertices": [-100, -100, 100, -100, 100, 100, -100, 100]})
    hand.drag("point 1", (100, -100), (150, -120))
    hand.drag("edge 2", (0, 100), (0, 60))
    assert hand.thing.collider["vertices"] == (-100, -100, 150, -120, 100, 100, 0, 60, -100, 100)
    assert hand.drag("point 1", (150, -120), (-200, 50)) == "Edges can't cross"
    assert -100 < hand.thing.collider["vertices"][2] < -80
    hand.history.undo()
    for corner in ((150, -120), (0, 60)):
        hand.click(corner, extends=True)
    hand.click((100, 100), extends=True)
    assert hand.tools.readout == "The shape needs that point"
    assert (hand.thing.collider["vertices"], hand.history.count()) == ((-100, -100, 100, 100, -100, 100), 4)


def test_a_convex_point_follows_the_cursor(edit):
    hand = shaping(edit, SOLID, {"shape": "convex", "vertices": [2, 0, 0, -2, 0, 0, 0, 0, 2, 0, 2, 0]})
    hand.drag("point 3", (0, 2, 0), (0, 3, 0))
    assert hand.view.project(np.array(hand.thing.collider["vertices"][9:])) == pytest.approx(
        hand.view.project(np.array([0, 3, 0])), abs=1
    )


def hinged(edit, space, **props):
    axis = {"axis": [0, 0, 1]} if space.dimension == 3 and "type" not in props else {}
    joint = node(
        "Thing",
        f"Joint{space.dimension}D",
        **{"type": "revolute", **axis, **props},
        target="%Post",
        anchor=space.vector(-1, 0),
    )
    return Hand(
        edit(
            space.scene(
                space.block("Post", (-1, 0), (0.2, 0.2)),
                space.body("Door", "RigidBody", (0, 0), space.box(1, 0.2), joint),
            )
        )
    )


def test_dragging_an_anchor_keeps_the_two_together(edit, space):
    hand = hinged(edit, space)
    hand.drag("anchor Y", space.vector(-1, 0), space.vector(-1, 1))
    assert space.read(hand.thing.anchor) == pytest.approx([-1, 1], abs=0.1)
    assert hand.thing.gap < 1e-9 and hand.history.count() == 1


def test_a_ropes_anchors_move_apart(edit, space):
    hand = hinged(edit, space, type="rope", targetAnchor=space.vector(-2, 0))
    hand.drag("targetAnchor Y", space.vector(-3, 0), space.vector(-3, 1))
    assert (space.read(hand.thing.anchor)[1], space.read(hand.thing.target_anchor)[1]) == pytest.approx((0, 1), abs=0.1)


def test_a_limit_turns_with_the_cursor_and_stops_at_the_other(edit, space):
    hand, way = hinged(edit, space, limits=[-20, 40]), 1 if space.dimension == 3 else -1
    hand.press("max")
    for degrees in (100, 200):
        hand.move_to(space.vector(math.cos(math.radians(degrees)) - 1, way * math.sin(math.radians(degrees))))
    assert (hand.thing.limits, hand.tools.readout) == ((-20, 200), "200°")
    for degrees in (100, 0, -90):
        hand.move_to(space.vector(math.cos(math.radians(degrees)) - 1, way * math.sin(math.radians(degrees))))
    assert hand.thing.limits == (-20, -20)


def test_a_slides_limit_and_axis_have_handles(edit, space):
    hand = hinged(
        edit,
        space,
        type="prismatic",
        axis=[0, 1, 0] if space.dimension == 3 else [0, -1],
        limits=[-space.metre, 2.5 * space.metre],
    )
    hand.drag("min", space.vector(-1, -1), space.vector(-1, -2))
    assert hand.thing.limits[0] == pytest.approx(-2 * space.metre)
    hand.press("axis")
    hand.move_to(space.vector(0, 0.02), snaps=True)
    assert hand.thing.axis[:2] == (1, 0)


def joining(edit, space, kind, **turn):
    door = space.body("Door", "RigidBody", (1, 0), box(2, 3, 0.2) if space.dimension == 3 else space.box(2, 3))
    wall = node(
        "Thing", f"StaticBody{space.dimension}D", position=space.vector(-2, 0), collider=space.ball(1.5), **turn
    )
    tool = JoinTool()
    tool.type = kind
    return Hand(edit(space.scene(door, wall)), tool=tool)


@pytest.mark.parametrize("kind", [JointType.REVOLUTE, JointType.PRISMATIC, JointType.FIXED])
def test_two_clicks_make_a_joint_whose_anchors_coincide_at_the_first(edit, play, space, kind):
    hand = joining(edit, space, kind)
    depth = [0.1] * (space.dimension == 3)
    assert hand.click([*space.vector(0.03, 0.7)[:2], *depth]) == ["Door"]
    hand.click(space.vector(-2, 0))
    joint = hand.workspace.selection.primary
    assert (joint.parent.name, joint.type, joint.target, hand.history.count()) == ("Door", kind, "%Thing", 1)
    assert space.read(joint.world_anchors()[0]) == pytest.approx([0, 0.7], abs=0.01) and joint.gap < 1e-9
    assert space.dimension == 2 or joint.axis == (0, 1, 0)
    assert check_world(hand.workspace.physics) == []
    game = play(hand.workspace.document.file.data)
    advance(game, 30)
    assert game.tree.find(joint.path).gap < 0.01 * space.metre


def test_a_rope_runs_between_the_two_clicks_and_hangs_from_the_body_that_moves(edit):
    hand = joining(edit, FLAT, JointType.ROPE)
    hand.click((-250, 50))
    hand.click((150, -100))
    joint = hand.workspace.selection.primary
    assert (joint.parent.name, joint.anchor, joint.target_anchor) == ("Door", (50, -100), (-50, 50))


def test_a_hinge_in_a_face_runs_into_it_unless_the_bodies_can_only_agree_on_another_axis(edit):
    for turn, axis in (({}, (0, 0, 1)), ({"rotation": [40, 0, 0]}, (1, 0, 0))):
        hand = joining(edit, SOLID, JointType.REVOLUTE, **turn)
        hand.click((1.5, 0.7, 0.1))
        hand.click((-2, 0, 0))
        assert hand.workspace.selection.primary.axis == axis and check_world(hand.workspace.physics) == []


def test_joining_says_why_it_refuses_thin_air_and_two_static_bodies(edit, space):
    hand = Hand(
        edit(space.scene(space.block("Thing", (0, 0), (1, 1)), space.block("Other", (3, 0), (1, 1)))), tool=JoinTool()
    )
    hand.click(space.vector(0, 3))
    assert hand.tools.readout == "Click a solid body first"
    hand.click(space.vector(0, 0))
    hand.click(space.vector(3, 0))
    assert hand.tools.readout == "One of the two must be a rigid body"
    assert hand.json == hand.before and hand.tools.forget()


@pytest.mark.parametrize("kind", list(JointType)[:5])
def test_a_second_click_on_nothing_joins_a_turned_body_to_the_world(edit, play, space, kind):
    tool = JoinTool()
    tool.type = kind
    hand = Hand(
        edit(space.scene(space.body("Thing", "RigidBody", (0, 0), space.ball(0.5), rotation=space.turn(20)))), tool=tool
    )
    hand.click(space.vector(0, 0), extends=True)
    hand.click(space.vector(0, 2))
    assert (check_world(hand.workspace.physics), hand.history.count()) == ([], 1)
    game = play(hand.workspace.document.file.data)
    advance(game, 90)
    assert space.where(game.tree.find("Thing"))[1] > -0.6


@pytest.mark.parametrize("radius", [0, 0.5])
def test_the_probe_reports_what_it_hits(edit, space, radius):
    probe = ProbeTool()
    probe.radius_metres = radius
    hand = Hand(edit(space.scene(space.floor(), space.body("Thing", "Area", (0, 1), space.ball(1)))), tool=probe)
    hand.move_to(space.vector(0, 3 * (space.dimension == 2)))
    start = hand.view.eye if space.dimension == 3 else np.array([0, -300, 0])
    height = space.read(start)[1]
    assert probe.hit.distance == pytest.approx(np.linalg.norm(start) * (1 - radius / height), abs=0.002 * space.metre)
    assert probe.hit.normal == pytest.approx(hand.thing.up, abs=1e-3)
    assert hand.tools.readout.startswith("/root/Floor\nDistance") and "(0° slope)" in hand.tools.readout
    hand.tools.leave()
    assert (hand.tools.marks(hand.view), hand.tools.readout) == ([], "")


def test_dragging_the_probe_casts_from_where_it_was_pressed(edit, space):
    probe = ProbeTool()
    hand = Hand(edit(space.scene(space.floor(), space.block("Thing", (0, 0.25), (0.5, 0.5)))), tool=probe)
    lift = 0.1 * (space.dimension == 2)
    hand.tools.press(Pointer(hand.view, hand.pixel_of(space.vector(3, lift))))
    hand.move_to(space.vector(-3, lift))
    assert (probe.hit.node, probe.hit.distance / space.metre) == (hand.thing, pytest.approx(2.75, abs=0.01))


def test_a_click_picks_an_invisible_trigger_but_not_in_place_of_what_is_in_it(edit, space):
    coin = mesh("Coin", size=[0.5] * 3) if space.dimension == 3 else node("Coin", "ColorRect2D")
    backdrop = (
        mesh("Back", size=[40, 40, 1], position=[0, 0, -9])
        if space.dimension == 3
        else node("Back", "ColorRect2D", size=[4000, 4000])
    )
    hand = Hand(edit(space.scene(backdrop, space.body("Thing", "Area", (0, 0), space.box(4, 4)), coin)), tool=Tool())
    assert [hand.click(space.vector(*at)) for at in ((0, 0), (1, 1))] == [["Coin"], ["Thing"]]


def test_a_click_picks_a_joint_by_its_anchor(edit, space):
    hand = hinged(edit, space)
    hand.workspace.selection.set([])
    assert hand.click(space.vector(-1, 0)) == ["Thing"]
