"""The checks behind the Problems dock, and their fixes."""

import copy

import numpy as np
import pytest

from diorama.editor.checks import built_in_checks, check_world, quick_fix_for
from diorama.editor.checks.check import FormatFix
from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from tests.support.bodies import thing_body
from tests.support.clips import player, track
from tests.support.scenes import as_file, box, change, mesh, node, scene, write
from tests.support.spaces import SPACE_2D, SPACE_3D

AUTO = {"shape": "auto"}
TENT = {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0], "indices": [0, 1, 3, 0, 3, 2, 1, 2, 3]}
WAY = node("Way", "Node3D", node("End", "Node3D", position=[2, 0, 0]))
CLOUD = np.random.default_rng(0).normal(size=(400, 3))


def pinned(space, kind="revolute", **props):
    joint = node("Thing", f"Joint{space.dimension}D", type=kind, target="%Post", **props)
    return space.scene(
        space.block("Post", (0, 0), (1, 1)), space.body("Bob", "RigidBody", (3, 0), space.ball(0.5), joint)
    )


def sideways_wheel():
    axle = node(
        "Thing", "Joint3D", type="revolute", target="%Car", axis=[1, 0, 0], anchor=[0, 0.5, 0], targetAnchor=[2.5, 0, 0]
    )
    wheel = node(
        "Wheel", "RigidBody3D", mesh(mesh="cylinder"), axle, position=[3, 0, 0], rotation=[0, 0, 90], collider=AUTO
    )
    return scene(node("Car", "RigidBody3D", collider=box(1, 1, 1)), wheel)


def car_and_player():
    car = SPACE_3D.body(
        "Car",
        "RigidBody",
        (9, 0),
        box(1, 1, 1),
        node("Thing", "Vehicle3D", wheels=[{"position": [0, 0, 0]}]),
        node("Chase", "Camera3D"),
    )
    player = SPACE_3D.body("Player", "RigidBody", (0, 0), box(1, 1, 1), node("Legs", "CharacterController3D"))
    return scene(node("Camera", "Camera3D", current=True), player, car)


def sunk(space):
    walls = [space.floor(), space.block("Wall", (1, 2), (1.4, 4))]
    return space.scene(*walls, space.body("Thing", "RigidBody", (0, 0.2), space.ball(0.5)))


# The code, a scene, words of the message, and whether the fix leaves the picture as it was. None is no fix.
CASES = [
    ("absolute-root-track", scene(player(track("..", "position", (0, [1, 0, 0]))) | {"name": "Thing"}), "fixed", True),
    ("misspelt-layer", scene(thing_body(collider=box(1, 1, 1), collisionMask=["Default"])), "'default'?", True),
    (
        "collider-differs",
        scene(thing_body(mesh(size=[3, 1, 1], position=[0, 2, 0]), collider=box(1, 1, 1))),
        "2.00 m along y",
        True,
    ),
    (
        "collider-differs",
        SPACE_2D.scene(thing_body(node("R", "ColorRect2D"), kind="StaticBody2D", collider=box(64, 20))),
        "22 px",
        True,
    ),
    (
        "scaled-body",
        scene(node("Big", "Node3D", thing_body(mesh(), collider=AUTO, position=[1, 0, 0]), mesh(), scale=[2, 3, 2])),
        "/root/Big",
        True,
    ),
    (
        "scaled-body",
        scene(node("Big", "MeshInstance3D", thing_body(collider=box(1, 1, 1)), scale=[2, 2, 2])),
        "/root/Big",
        None,
    ),
    ("starts-inside", sunk(SPACE_3D), "0.30 m inside /root/Floor", False),
    ("starts-inside", sunk(SPACE_2D), "30 px inside /root/Floor", False),
    ("no-collider", scene(thing_body(mesh(size=[2, 2, 2]))), "skips it", True),
    ("no-collider", SPACE_2D.scene(thing_body(kind="RigidBody2D")), "skips it", True),
    ("anchors-apart", pinned(SPACE_3D, anchor=[-2.96, 0, 0]), "0.040 m apart", True),
    ("anchors-apart", pinned(SPACE_2D, "prismatic", anchor=[0, 70]), "300.0 px apart", True),
    ("anchors-apart", pinned(SPACE_3D, "rope", length=1), "2.000 m too short", True),
    ("axes-disagree", sideways_wheel(), "by 90°", True),
    ("outside-limits", pinned(SPACE_2D, anchor=[-300, 0], limits=[20, 90]), "starts at 0, outside", True),
    ("weak-motor", pinned(SPACE_3D, "prismatic", anchor=[-3, 0, 0], motorSpeed=0.4), "strength above 24.5", True),
    ("shared-controls", car_and_player(), "'move' also works /root/Player/Legs", True),
    ("uneven-scale", scene(thing_body(mesh(mesh="cylinder", scale=[1, 5, 2]), collider=AUTO)), "widest radius", False),
    (
        "several-meshes",
        scene(thing_body(mesh("A"), mesh("B", position=[0, 1, 0], rotation=[0, 30, 0]), collider=AUTO)),
        "has 2",
        True,
    ),
    ("moving-trimesh", scene(thing_body(kind="RigidBody3D", collider=TENT)), "convex, compound or auto", True),
    (
        "dense-mesh",
        scene(
            thing_body(
                collider={
                    "shape": "convex",
                    "vertices": (CLOUD / np.linalg.norm(CLOUD, axis=1)[:, None]).ravel().tolist(),
                }
            )
        ),
        "simplified",
        None,
    ),
    (
        "collider-in-parallax",
        scene(
            node(
                "Hills",
                "Parallax2D",
                node("Thing", "StaticBody2D", collider={"shape": "circle", "radius": 9}),
                scrollScale=[0.5, 1],
            ),
            dimension=2,
        ),
        "moves only what is drawn",
        True,
    ),
    (
        "absolute-route",
        scene() | {"root": node("Thing", "Node3D", script={"name": "MoveTo", "props": {"to": [0, 4, 0]}})},
        "wherever it is put",
        True,
    ),
    (
        "path-moves-along",
        scene(node("Thing", "Node3D", WAY, script={"name": "PathFollow", "props": {"path": "Way"}})),
        "never reaches a waypoint",
        True,
    ),
]


@pytest.fixture
def session(qapp):
    sessions = []

    def start(data):
        sessions.append(Session(EditedScene(as_file(data), is_on_disk=False)))
        sessions[-1].checks.run()
        return sessions[-1]

    yield start
    for it in sessions:
        it.close()


@pytest.mark.parametrize(("code", "data", "words", "keeps_picture"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_names_its_node_and_its_fix_repairs_it_in_one_undo_step(session, code, data, words, keeps_picture):
    session = session(data)
    edited_scene, finding = session.scenes.current, session.checks.diagnostics[0]
    assert {(it.diagnostic.code, it.node.name) for it in session.checks.diagnostics} == {(code, "Thing")}
    assert any(words in it.diagnostic.message for it in session.checks.diagnostics)
    assert (session.checks.quick_fix_for(finding) is None) == (keeps_picture is None)
    if keeps_picture is not None:
        picture = np.sort(edited_scene.stage.draw_list.world_bounds(), axis=0)
        session.checks.apply_quick_fixes([finding])
        assert (session.checks.diagnostics, edited_scene.document.history.count()) == ([], 1)
        assert not keeps_picture or np.sort(edited_scene.stage.draw_list.world_bounds(), axis=0) == pytest.approx(
            picture, abs=1e-3
        )
        edited_scene.document.undo()
        assert edited_scene.document.file.data == data


def test_every_rule_has_a_test_case_here_or_in_the_model_tests():
    assert {case[0] for case in CASES} | {"concave-model"} == {
        it.id for it in built_in_checks() if not isinstance(it, FormatFix)
    }


@pytest.mark.parametrize(
    "data",
    [
        scene(thing_body(mesh(size=[10, 1, 1]), collider=box(9.5, 1.04, 1))),
        scene(thing_body(mesh(), kind="Area3D", collider=box(5, 5, 5))),
        scene(thing_body(mesh("Trunk"), mesh("Crown", position=[0, 3, 0]), collider=box(1, 1, 1))),
        scene(
            SPACE_3D.floor(),
            SPACE_3D.block("Rock", (0, 0), (1, 1)),
            SPACE_3D.body("Zone", "Area", (0, 0), SPACE_3D.ball(1)),
        ),
        scene(SPACE_3D.floor(), SPACE_3D.body("Resting", "RigidBody", (0, 0.495), SPACE_3D.ball(0.5))),
        scene(SPACE_3D.floor(), SPACE_3D.body("Off", "RigidBody", (0, 0), SPACE_3D.ball(0.5), enabled=False)),
        SPACE_2D.scene(
            SPACE_2D.body("Ledge", "StaticBody", (0, 0), SPACE_2D.box(4, 1, oneWay=True)),
            SPACE_2D.body("Ball", "RigidBody", (0, 0), SPACE_2D.ball(1)),
        ),
        scene(
            SPACE_3D.block("Post", (0, 0), (1, 1)),
            thing_body(node("Pin", "Joint3D", target="%Post"), kind="RigidBody3D", collider=box(1, 1, 1)),
        ),
        pinned(SPACE_3D, "prismatic", axis=[1, 0, 0]),
        pinned(SPACE_3D, "spring", length=1),
        pinned(SPACE_3D, "prismatic", anchor=[-3, 0, 0], motorSpeed=-0.1),
        scene(thing_body(mesh(size=[2, 1, 0.5]), collider={"shape": "cylinder", "radius": 1, "height": 1})),
    ],
)
def test_intentional_setups_are_not_reported(edit, data):
    assert check_world(edit(data).physics) == []


def test_the_fix_for_a_car_and_a_player_gives_the_camera_to_the_car(session):
    session = session(car_and_player())
    session.checks.apply_quick_fixes(session.checks.diagnostics)
    assert session.scenes.current.tree.camera.name == "Chase"


def test_a_fix_skips_problems_that_are_already_repaired(session):
    session = session(sideways_wheel())
    stale = session.checks.diagnostics
    change(session.scenes.current, "%Thing", "type", "spherical")
    before = copy.deepcopy(session.scenes.current.document.file.data)
    session.checks.apply_quick_fixes(stale)
    assert session.scenes.current.document.file.data == before


def test_a_problem_inside_a_prefab_has_no_fix_here(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene(thing_body(mesh())))
    edited_scene = edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    (finding,) = check_world(edited_scene.physics)
    assert quick_fix_for(finding, edited_scene.tree, built_in_checks()) is None


def test_marks_follow_the_selection_at_once_and_a_crowded_floor_still_shows_its_depths(session, space):
    balls = [space.body(f"B{n}", "RigidBody", (1.2 * n - 90, 0.2), space.ball(0.5)) for n in range(150)]
    session = session(space.scene(space.floor(), *balls))
    edited_scene, penetrations = session.scenes.current, session.penetrations
    floor, first = edited_scene.tree.root.children[:2]
    assert len(penetrations.marked_bodies) == 151
    edited_scene.selection.set([floor])
    assert 0 < len(penetrations.found) < 150
    assert all(it.other is floor and it.depth == pytest.approx(0.3 * space.metre, 0.01) for it in penetrations.found)
    edited_scene.selection.set([first])
    change(edited_scene, "B0", "position", space.vector(-90, 5))
    assert first not in penetrations.marked_bodies and len(penetrations.marked_bodies) == 150
