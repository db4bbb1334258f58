import numpy as np
import pytest

from editor import structure
from editor.tools.block import BlockTool
from editor.tools.rotate import RotateTool
from editor.tools.scale import ScaleTool
from editor.tools.tool import Pointer, Tool
from editor.tools.vertices import RulerTool, VertexTool
from runtime.geometry.free_camera import enclosing
from runtime.geometry.rotations import in_3d
from tests.support.hand import Hand
from tests.support.scenes import Space, box, change, mesh, node, scene


def drawn(space, name, at, size, kind="StaticBody", **props):
    collider = space.box(*size)
    look = node("Look", "MeshInstance3D" if space.dimension == 3 else "ColorRect2D", size=collider["size"])
    return space.body(name, kind, at, collider, look, **props)


def extents(hand, path="%Thing"):
    """The boxes around what it draws and around what the engine holds."""
    workspace, body = hand.workspace, hand.workspace.tree.find(path)
    dimension = workspace.tree.dimension
    shown = enclosing(workspace.stage.draw_list.boxes(body.walk()))[:, :dimension]
    return shown, workspace.physics.bounds_of(body)[:, :dimension]


def sweep(hand, start, end, **keys):
    hand.tools.press(Pointer(hand.view, hand.pixel_of(start), **keys))
    hand.move_to(end, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout


def pull_knob(hand, name, factor, **keys):
    knob = next(it for it in hand.tools.handles(hand.view) if it.name == name).polygon.mean(axis=0)
    arm = 92 * hand.view.pixel_size(hand.position) * hand.thing.world_matrix[:3, "XYZ".index(name)]
    hand.tools.press(Pointer(hand.view, knob))
    hand.move_to(hand.position + arm * factor, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout


def test_scaling_a_body_resizes_its_mesh_and_collider_and_leaves_scale_alone(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (1, 1), (2, 1)))), tool=ScaleTool())
    assert pull_knob(hand, "X", 1.5) == "X × 1.50"
    shown, solid = extents(hand)
    assert np.ptp(solid, axis=0)[:2] == pytest.approx(np.array([3, 1]) * space.metre, abs=0.01)
    assert shown == pytest.approx(solid, abs=0.01)
    assert "scale" not in hand.json and hand.history.count() == 1
    hand.workspace.document.undo()
    assert hand.json == hand.before


def test_the_middle_scales_evenly_and_snaps_to_the_chosen_step(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (0, 0), (2, 1)))), tool=ScaleTool())
    hand.workspace.options.snap_percent = 25
    hand.press("even")
    hand.move(40, -40, snaps=True)
    assert np.ptp(extents(hand)[1], axis=0)[:2] == pytest.approx(np.array([3, 1.5]) * space.metre, abs=0.01)


@pytest.mark.parametrize(
    ("child", "collider", "knob", "says", "growth"),
    [
        (mesh("Ramp", rotation=[0, 0, 30]), {"shape": "auto"}, "X", "'Ramp' is turned, and would shear", (2, 2, 1)),
        (mesh("Ramp", rotation=[0, 0, 30]), {"shape": "auto"}, "Z", "", (1, 1, 2)),
        (mesh("Post", rotation=[0, 0, 90], size=[3, 1, 1]), {"shape": "auto"}, "Y", "", (1, 2, 1)),
        (mesh("Ball", mesh="sphere"), {"shape": "auto"}, "Y", "'Ball' is round", (2, 2, 2)),
        (mesh(mesh="capsule"), {"shape": "capsule", "radius": 1, "height": 1}, "Y", "", (1, 2, 1)),
        (mesh(mesh="cylinder"), {"shape": "cylinder", "radius": 1, "height": 1}, "X", "is round", (2, 1, 2)),
        (
            mesh(position=[1, 0, 0], rotation=[0, 90, 0], size=[1, 2, 3]),
            {"shape": "compound", "parts": [box(1, 2, 3, offset=[1, 0, 0], rotation=[0, 90, 0])]},
            "X",
            "",
            (2, 1, 1),
        ),
    ],
)
def test_what_cannot_stretch_exactly_scales_evenly_and_says_why(edit, child, collider, knob, says, growth):
    hand = Hand(edit(scene(node("Thing", "StaticBody3D", child, collider=collider))), tool=ScaleTool())
    before = extents(hand)[0]
    reason = pull_knob(hand, knob, 2).partition("\n")[2]
    assert says in reason and bool(reason) == bool(says)
    for after in extents(hand):
        assert after == pytest.approx(before * growth, abs=0.01)


def test_scaling_jointed_bodies_together_keeps_their_anchors_together(edit, space):
    hinge = node(
        "Hinge", f"Joint{space.dimension}D", target="%Post", anchor=space.vector(-1, 0), targetAnchor=space.vector(1, 0)
    )
    door = space.body("Door", "RigidBody", (2, 0), space.box(2, 1), hinge)
    hand = Hand(
        edit(space.scene(node("Thing", f"Node{space.dimension}D", space.block("Post", (0, 0), (2, 1)), door))),
        tool=ScaleTool(),
    )
    pull_knob(hand, "X", 2)
    assert hand.workspace.tree.find("%Hinge").world_anchors()[:, 0] == pytest.approx([2 * space.metre] * 2)


def test_local_space_moves_and_turns_along_the_nodes_own_axes(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (0, 0), (2, 1), rotation=space.turn(30)))))
    hand.workspace.options.local_space = True
    own_x = hand.thing.world_matrix[:3, 0]
    hand.drag("X", hand.position, own_x * 1.1 * space.metre, snaps=True)
    assert hand.position == pytest.approx(own_x * (1 if space.dimension == 3 else 110), abs=0.01)
    if space.dimension == 3:
        hand.tools.tool = RotateTool()
        hand.press("X")
        hand.move(30, 40)
        assert hand.thing.world_matrix[:3, 0] == pytest.approx(own_x, abs=1e-3) and hand.thing.rotation[0]


def test_shift_drags_a_copy_as_one_step_and_escape_leaves_none(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (0, 0), (1, 1)))))
    for ends in (hand.tools.cancel, hand.tools.release):
        assert (hand.json, hand.workspace.selection.nodes) == (hand.before, [hand.thing])
        hand.press("X", extends=True)
        hand.move(90, 0)
        ends()
    copy = hand.workspace.selection.primary
    assert (copy.name, copy.position[0] > 0, hand.thing.position[0], hand.history.count()) == ("Thing2", True, 0, 1)


@pytest.mark.parametrize(
    ("target", "rests_at"), [((3, 2, 0.5), (3, 2.5, 0.5)), ((3, 1.2, 2), (3, 1.2, 2.5)), ((-3, 0, 1), (-3, 0.5, 1))]
)
def test_an_object_is_dragged_along_tops_walls_and_the_open(edit, target, rests_at):
    crate = node("Thing", "RigidBody3D", mesh(), position=[0, 0.5, 0], collider={"shape": "auto"})
    hand = Hand(edit(scene(crate, node("Table", "StaticBody3D", position=[3, 1, 0], collider=box(2, 2, 4)))))
    hand.drag("free", (0, 0, 0), target)
    assert hand.position == pytest.approx(rests_at, abs=0.011)


@pytest.mark.parametrize(("let_go_at", "rests_at"), [(-58, -50), (-44, -50), (-90, -90)])
def test_in_2d_a_dragged_object_clings_to_a_floor_that_is_near(edit, let_go_at, rests_at):
    space = Space(2)
    hand = Hand(edit(space.scene(space.floor(), drawn(space, "Thing", (0, 2), (1, 1)))))
    hand.drag("free", hand.position, (120, let_go_at))
    assert hand.thing.position == pytest.approx((120, rests_at), abs=0.01)


def test_a_block_is_drawn_on_a_surface_and_its_faces_pull_mesh_and_collider(edit, space):
    hand = Hand(edit(space.scene(space.block("Thing", (0, 0.5), (20, 1)))), tool=BlockTool())
    hand.workspace.selection.set([])
    is_3d = space.dimension == 3
    readout = sweep(hand, *(((2.1, 1, 1.1), (-0.9, 1, -1.1)) if is_3d else ((201, -202), (-99, -251))), snaps=True)
    wanted = np.array([[-1, 1, -1], [2, 1.5, 1]] if is_3d else [[-100, -250], [200, -200]], float)
    assert readout == ("3.00 × 0.50 × 2.00 m" if is_3d else "300 × 50 px")
    assert np.array(extents(hand, "Block")) == pytest.approx(np.array([wanted] * 2), abs=0.01)
    face = np.array(in_3d(wanted.mean(axis=0)))
    face[0] = wanted[1, 0]
    hand.drag("+X", face, face + np.array([space.metre, 0, 0]))
    wanted[1, 0] += space.metre
    assert np.array(extents(hand, "Block")) == pytest.approx(np.array([wanted] * 2), abs=0.01)
    assert hand.history.count() == 2


def test_a_box_selects_what_is_wholly_inside_and_shift_adds(edit, space):
    things = [
        drawn(space, name, (x, 1), (0.5, 0.5)) for name, x in (("Thing", 0), ("Near", 1), ("Far", 3), ("Held", -1))
    ]
    hand = Hand(edit(space.scene(drawn(space, "Ground", (0, 0), (30, 1)), *things)), tool=Tool())
    hand.view = front_view(hand)
    hand.workspace.toggle_lock([hand.workspace.tree.find("Held")])
    sweep(hand, space.vector(-2, 2), space.vector(1.6, 0.2))
    assert [it.name for it in hand.workspace.selection.nodes] == ["Thing", "Near"]
    sweep(hand, space.vector(2.5, 2), space.vector(3.6, 0.2), extends=True)
    assert [it.name for it in hand.workspace.selection.nodes] == ["Thing", "Near", "Far"]
    assert hand.history.count() == 0


def front_view(hand):
    if not hand.view.is_flat:
        hand.workspace.camera.square_up(np.array([0, 0, 1]))
    return hand.workspace.camera.view(hand.view.size)


def test_a_lock_lets_clicks_through_and_the_list_under_the_cursor_still_has_it(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Behind", (0, 0), (1, 1)), drawn(space, "Thing", (0, 0), (2, 2)))))
    if space.dimension == 3:
        change(hand.workspace, "Behind", "position", [0, 0, -9])
    hand.view = front_view(hand)
    hand.workspace.toggle_lock([hand.thing])
    assert not hand.tools.handles(hand.view)
    assert hand.click((0, 0)) == ["Behind"]
    under = hand.tools.under(Pointer(hand.view, hand.pixel_of((0, 0))))
    assert [it.path[6:] for it in under] == ["Thing", "Thing/Look", "Behind", "Behind/Look"]


def test_a_corner_snaps_to_a_corner(edit, space):
    hand = Hand(
        edit(space.scene(drawn(space, "Thing", (0, 0), (1, 1)), drawn(space, "Step", (2.37, 0.81), (1, 1)))),
        tool=VertexTool(),
    )
    depth, slip = np.array([0, 0, 2 * (space.dimension == 3)]), 3 * hand.view.pixel_size(hand.position)
    corner, target = (in_3d(space.vector(*it)) + depth for it in ((0.5, 0.5), (1.87, 1.31)))
    sweep(hand, corner - slip, target + slip)
    assert space.where(hand.thing) == pytest.approx([1.37, 0.81])


def test_the_ruler_measures_between_corners_and_changes_nothing(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (0, 0), (4, 3)))), tool=RulerTool())
    depth, slip = np.array([0, 0, 2 * (space.dimension == 3)]), 3 * hand.view.pixel_size(hand.position)
    sweep(hand, in_3d(space.vector(-2, -1.5)) + depth + slip, in_3d(space.vector(2, 1.5)) + depth - slip)
    said = "5.00 m\nX 4.00 m   Y 3.00 m" if space.dimension == 3 else "500 px\nX 400 px   Y 300 px"
    assert [mark.text for mark in hand.tools.marks(hand.view) if mark.text] == [said]
    assert (hand.tools.forget(), hand.tools.marks(hand.view), hand.json) == (True, [], hand.before)


def test_waypoints_are_moved_added_and_removed_in_their_parents_space(edit, space):
    patrol = {"name": "Patrol", "props": {"points": [space.vector(-1, 0), space.vector(2, 0)], "mode": "pingpong"}}
    lift = space.block("Thing", (0, 2), (0.2, 0.2), script=patrol)
    hand = Hand(
        edit(space.scene(node("Zone", f"Node{space.dimension}D", lift, position=space.vector(1, 0)))), tool=Tool()
    )

    def points():
        return [round(it[0] / space.metre, 2) for it in hand.thing.script_values["points"]]

    hand.drag("waypoint 1", space.vector(3, 0), space.vector(4, 0))
    hand.drag("leg 0", space.vector(2, 0), space.vector(2.5, 0))
    assert points() == [-1, 1.5, 3]
    hand.click(space.vector(0, 0), extends=True)
    assert (points(), hand.history.count()) == ([1.5, 3], 3)


def test_the_waypoints_of_a_route_are_nodes(edit, space):
    kind = f"Node{space.dimension}D"
    route = node("Route", kind, node("A", kind), node("B", kind, position=space.vector(2, 0)))
    walker = node("Thing", kind, script={"name": "PathFollow", "props": {"path": "../Route"}})
    hand = Hand(edit(space.scene(route, walker)), tool=Tool())
    hand.drag("waypoint 1", space.vector(2, 0), space.vector(3, 0))
    assert list(hand.workspace.tree.find("Route/B").position) == space.vector(3, 0)


def test_handles_keep_their_size_on_the_screen_and_light_up_under_the_cursor(edit):
    hand, lengths = Hand(edit(scene(mesh("Thing"))), tool=ScaleTool()), []
    for distance, is_parallel in ((3, False), (300, False), (30, True)):
        hand.workspace.camera.distance, hand.workspace.camera.is_parallel = distance, is_parallel
        view = hand.workspace.camera.view((800, 600))
        knob = next(it for it in hand.tools.handles(view) if it.name == "Y").polygon.mean(axis=0)
        hand.tools.move(Pointer(view, knob))
        assert hand.tools.hot_handle == "Y"
        lengths.append(np.linalg.norm(knob - (400, 300)))
    assert lengths == pytest.approx([lengths[0]] * 3, rel=0.08)


def test_a_command_on_a_copy_that_is_still_being_dragged_finds_it_there(edit, space):
    hand = Hand(edit(space.scene(drawn(space, "Thing", (0, 0), (1, 1)))))
    hand.press("X", extends=True)
    hand.move(90, 0)
    structure.rename(hand.workspace, hand.workspace.selection.primary, "Twin")
    hand.move(120, 0)
    hand.tools.release()
    assert [it.name for it in hand.workspace.tree.root.children] == ["Thing", "Twin"]
    hand.history.setIndex(0)
    assert hand.json == hand.before


def test_of_two_dots_in_line_with_the_eye_the_front_one_is_grabbed(edit):
    hand = Hand(edit(scene(mesh("Thing", size=[2, 0.5, 1]))), tool=BlockTool())
    hand.workspace.camera.look_from(np.array([0, 0.5, 1]))
    hand.view = hand.workspace.camera.view(hand.view.size)
    assert hand.pixel_of((0, 0.25, 0)) == pytest.approx(hand.pixel_of((0, 0, -0.5)), abs=2)
    hand.move_to((0, 0.25, 0))
    assert hand.tools.hot_handle == "+Y"
