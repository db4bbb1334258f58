import copy

import numpy as np
import pytest

from editor import solids
from editor.access import Refused
from editor.checks import RULES, check_world, fixer_of
from editor.session import Session
from editor.workspace import Workspace
from tests.support.scenes import Space, as_file, box, change, mesh, node, scene, write

SOLID, FLAT = Space(3), Space(2)
AUTO = {"shape": "auto"}
TENT = {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0], "indices": [0, 1, 3, 0, 3, 2, 1, 2, 3]}
CLOUD = np.random.default_rng(0).normal(size=(400, 3))


def thing(*children, kind="StaticBody3D", **props):
    return node("Thing", kind, *children, **props)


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
    car = SOLID.body(
        "Car",
        "RigidBody",
        (9, 0),
        box(1, 1, 1),
        node("Thing", "Vehicle3D", wheels=[{"position": [0, 0, 0]}]),
        node("Chase", "Camera3D"),
    )
    player = SOLID.body("Player", "RigidBody", (0, 0), box(1, 1, 1), node("Legs", "CharacterController3D"))
    return scene(node("Camera", "Camera3D", current=True), player, car)


def sunk(space):
    walls = [space.floor(), space.block("Wall", (1, 2), (1.4, 4))]
    return space.scene(*walls, space.body("Thing", "RigidBody", (0, 0.2), space.ball(0.5)))


# The code, a scene, words of the message, and whether the fix leaves the picture as it was. None is no fix.
CASES = [
    (
        "collider-differs",
        scene(thing(mesh(size=[3, 1, 1], position=[0, 2, 0]), collider=box(1, 1, 1))),
        "2.00 m along y",
        True,
    ),
    (
        "collider-differs",
        FLAT.scene(thing(node("R", "ColorRect2D"), kind="StaticBody2D", collider=box(64, 20))),
        "22 px",
        True,
    ),
    (
        "scaled-body",
        scene(node("Big", "Node3D", thing(mesh(), collider=AUTO, position=[1, 0, 0]), mesh(), scale=[2, 3, 2])),
        "/root/Big",
        True,
    ),
    (
        "scaled-body",
        scene(node("Big", "MeshInstance3D", thing(collider=box(1, 1, 1)), scale=[2, 2, 2])),
        "/root/Big",
        None,
    ),
    ("starts-inside", sunk(SOLID), "0.30 m inside /root/Floor", False),
    ("starts-inside", sunk(FLAT), "30 px inside /root/Floor", False),
    ("no-collider", scene(thing(mesh(size=[2, 2, 2]))), "skips it", True),
    ("no-collider", FLAT.scene(thing(kind="RigidBody2D")), "skips it", True),
    ("anchors-apart", pinned(SOLID, anchor=[-2.96, 0, 0]), "0.040 m apart", True),
    ("anchors-apart", pinned(FLAT, "prismatic", anchor=[0, 70]), "300.0 px apart", True),
    ("anchors-apart", pinned(SOLID, "rope", length=1), "2.000 m too short", True),
    ("axes-disagree", sideways_wheel(), "by 90°", True),
    ("outside-limits", pinned(FLAT, anchor=[-300, 0], limits=[20, 90]), "starts at 0, outside", True),
    ("weak-motor", pinned(SOLID, "prismatic", anchor=[-3, 0, 0], motorSpeed=0.4), "strength above 24.5", True),
    ("shared-controls", car_and_player(), "'move' also works /root/Player/Legs", True),
    ("uneven-scale", scene(thing(mesh(mesh="cylinder", scale=[1, 5, 2]), collider=AUTO)), "widest radius", False),
    (
        "several-meshes",
        scene(thing(mesh("A"), mesh("B", position=[0, 1, 0], rotation=[0, 30, 0]), collider=AUTO)),
        "has 2",
        True,
    ),
    ("moving-trimesh", scene(thing(kind="RigidBody3D", collider=TENT)), "convex, compound or auto", True),
    (
        "dense-mesh",
        scene(
            thing(
                collider={
                    "shape": "convex",
                    "vertices": (CLOUD / np.linalg.norm(CLOUD, axis=1)[:, None]).ravel().tolist(),
                }
            )
        ),
        "simplified",
        None,
    ),
]


@pytest.fixture
def session(qapp):
    sessions = []

    def start(data):
        sessions.append(Session(Workspace(as_file(data), is_on_disk=False)))
        return sessions[-1]

    yield start
    for it in sessions:
        it.close()


@pytest.mark.parametrize(("code", "data", "words", "keeps_picture"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_names_its_node_and_its_fix_mends_it_in_one_undo_step(session, code, data, words, keeps_picture):
    session = session(data)
    workspace, finding = session.workspace, session.findings[0]
    assert {(it.fault.code, it.node.name) for it in session.findings} == {(code, "Thing")}
    assert any(words in it.fault.message for it in session.findings)
    assert (fixer_of(finding, workspace.physics) is None) == (keeps_picture is None)
    if keeps_picture is not None:
        picture = np.sort(workspace.stage.draw_list.boxes(), axis=0)
        session.fix([finding])
        assert (session.findings, workspace.document.history.count()) == ([], 1)
        assert not keeps_picture or np.sort(workspace.stage.draw_list.boxes(), axis=0) == pytest.approx(
            picture, abs=1e-3
        )
        workspace.document.undo()
        assert workspace.document.file.data == data


def test_each_rule_has_a_case_here_or_among_the_models():
    assert {case[0] for case in CASES} | {"concave-model"} == set(RULES)


@pytest.mark.parametrize(
    "data",
    [
        scene(thing(mesh(size=[10, 1, 1]), collider=box(9.5, 1.04, 1))),
        scene(thing(mesh(), kind="Area3D", collider=box(5, 5, 5))),
        scene(thing(mesh("Trunk"), mesh("Crown", position=[0, 3, 0]), collider=box(1, 1, 1))),
        scene(SOLID.floor(), SOLID.block("Rock", (0, 0), (1, 1)), SOLID.body("Zone", "Area", (0, 0), SOLID.ball(1))),
        scene(SOLID.floor(), SOLID.body("Resting", "RigidBody", (0, 0.495), SOLID.ball(0.5))),
        scene(SOLID.floor(), SOLID.body("Off", "RigidBody", (0, 0), SOLID.ball(0.5), enabled=False)),
        FLAT.scene(
            FLAT.body("Ledge", "StaticBody", (0, 0), FLAT.box(4, 1, oneWay=True)),
            FLAT.body("Ball", "RigidBody", (0, 0), FLAT.ball(1)),
        ),
        scene(
            SOLID.block("Post", (0, 0), (1, 1)),
            thing(node("Pin", "Joint3D", target="%Post"), kind="RigidBody3D", collider=box(1, 1, 1)),
        ),
        pinned(SOLID, "prismatic", axis=[1, 0, 0]),
        pinned(SOLID, "spring", length=1),
        pinned(SOLID, "prismatic", anchor=[-3, 0, 0], motorSpeed=-0.1),
        scene(thing(mesh(size=[2, 1, 0.5]), collider={"shape": "cylinder", "radius": 1, "height": 1})),
    ],
)
def test_what_is_meant_raises_no_alarm(edit, data):
    assert check_world(edit(data).physics) == []


def test_driving_the_car_takes_its_camera(session):
    session = session(car_and_player())
    session.fix(session.findings)
    assert session.workspace.tree.camera.name == "Chase"


def test_a_fix_passes_over_what_has_been_mended_since(session):
    session = session(sideways_wheel())
    stale = session.findings
    change(session.workspace, "%Thing", "type", "spherical")
    before = copy.deepcopy(session.workspace.document.file.data)
    session.fix(stale)
    assert session.workspace.document.file.data == before


def test_a_problem_inside_a_prefab_has_no_fix_here(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene(thing(mesh())))
    workspace = edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    assert [fixer_of(finding, workspace.physics) for finding in check_world(workspace.physics)] == [None]


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "cylinder", "convex", "trimesh", "compound"])
def test_fit_to_mesh_keeps_the_kind_of_shape(edit, shape):
    workspace = edit(scene(thing(mesh(), collider={})))
    body = workspace.tree.find("Thing")
    change(workspace, "Thing", "collider", type(body).collider.starter(shape, body))
    change(workspace, "Thing/Mesh", "size", [4, 4, 4])
    change(workspace, "Thing/Mesh", "position", [1, 2, 3])
    solids.fit_to_mesh(workspace, [workspace.tree.find("Thing/Mesh")])
    assert body.collider["shape"] == shape
    assert workspace.physics.bounds_of(body) == pytest.approx(np.array([[-1, 0, 1], [3, 4, 5]]), abs=0.003)


def test_make_solid_puts_a_body_over_each_mesh_and_moves_nothing(edit, space):
    kind, scale = ("MeshInstance3D", [2, 1, 3]) if space.dimension == 3 else ("ColorRect2D", [2, 1])
    drawn = [
        node(name, kind, position=space.vector(x, 1), rotation=space.turn(90), scale=scale)
        for name, x in (("A", 0), ("B", 9))
    ]
    data = space.scene(*drawn, connections=[{"signal": "x", "from": "B", "to": "B", "handler": "queueFree"}])
    workspace = edit(data)
    picture = np.sort(workspace.stage.draw_list.boxes(), axis=0)
    solids.make_solid(workspace, list(workspace.tree.root.children))
    assert [it.path for it in workspace.selection.nodes] == ["/root/ABody", "/root/BBody"]
    assert np.sort(workspace.stage.draw_list.boxes(), axis=0) == pytest.approx(picture)
    assert np.array([workspace.physics.bounds_of(it) for it in workspace.selection.nodes]) == pytest.approx(
        picture, abs=1e-3
    )
    assert workspace.tree.settings["connections"][0]["to"] == "BBody/B"
    workspace.document.undo()
    assert workspace.document.file.data == data


def test_make_solid_refuses_a_placeholder(edit):
    data = scene(node("Hero", "ModelInstance3D", model="gone.glb"))
    workspace = edit(data)
    with pytest.raises(Refused, match="did not load"):
        solids.make_solid(workspace, [workspace.tree.find("Hero")])
    assert workspace.document.file.data == data
