"""Validation errors and warnings, and the JSON schema."""

import jsonschema
import pytest

import diorama
from diorama.editor.checks import check_tree
from diorama.runtime.game import Game
from diorama.runtime.scene.problems import SceneError
from tests.support.scenes import advance, box, build, mesh, node, scene

VALIDATOR = jsonschema.Draft202012Validator(diorama.schema())
TRIANGLE = {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1], "indices": [0, 1, 2]}


def problems(data, **options):
    return [finding.problem for finding in check_tree(build(data), **options)]


def wall(collider, kind="StaticBody3D", **props):
    return scene(node("Wall", kind, collider=collider, **props), dimension=int(kind[-2]))


def bound(*keys, **extra):
    return scene(input={"fire": {"type": "button", "keys": list(keys), **extra}})


def wired(**connection):
    wire = {"signal": "triggerEnter", "from": "Wall", "to": "Wall", "handler": "queueFree"}
    return wall(box(1, 1, 1)) | {"connections": [wire | connection]}


def jointed(suffix="3D", turn=None, **props):
    ball = {"shape": "sphere" if suffix == "3D" else "circle", "radius": 1}
    joint = node("Joint", f"Joint{suffix}", **{"type": "revolute", "target": "%Post"} | props)
    body = node("Wheel", f"RigidBody{suffix}", joint, collider=ball, **({"rotation": turn} if turn else {}))
    return scene(node("Post", f"StaticBody{suffix}", collider=ball, enabled=False), body, dimension=int(suffix[0]))


def car(kind="RigidBody3D", wheels=({"position": [0, 0, 0]},)):
    return scene(node("Car", kind, node("Drive", "Vehicle3D", wheels=list(wheels)), collider=box(1, 1, 1)))


ERRORS_IN_THE_TEXT = [
    (
        wall(box(1, 1, 1, offest=[0, 1, 0])),
        "unknown-collider-key",
        "Collider has no key 'offest'. Did you mean 'offset'?",
    ),
    (wall(box(1, 1, 1, friction=1)), "unknown-collider-key", "prop of the body"),
    (wall(box(1, 1, 1, oneWay=True)), "unknown-collider-key", "oneWay"),
    (wall({"shape": "circle", "radius": 1}), "unknown-shape", "Did you mean 'sphere'?"),
    (wall(box(1, 1, 1), "StaticBody2D"), "unknown-shape", "Did you mean 'rect'?"),
    (wall({"shape": "capsule", "radius": 1}), "missing-key", "needs 'height'"),
    (wall(None), "wrong-type", "'collider' must be an object, not null"),
    (wall(box(1, -1, 1)), "out-of-range", "'collider.size' must be above 0"),
    (wall(box(1, 1, 1), "RigidBody3D", mass="heavy"), "wrong-type", "'mass' must be a number"),
    (wall(box(1, 1, 1), position=[1, 2]), "wrong-type", "a list of 3 numbers"),
    (wall(box(1, 1, 1), position=[1, True, 2]), "wrong-type", "a list of 3 numbers"),
    (wall({"shape": "cylinder", "radius": 1, "height": 0}), "out-of-range", "'collider.height' must be above 0"),
    (jointed(type="hinge"), "unknown-choice", "can't be 'hinge'"),
    (jointed("2D", type="spherical"), "unknown-choice", "can't be 'spherical'"),
    (jointed(limits=[90]), "wrong-type", "[] or a list of 2 numbers"),
    (car(wheels=[{"radius": 1}]), "missing-key", "'wheels[0]' needs 'position'"),
    (bound("W"), "unknown-key-code", "Did you mean 'KeyW'?"),
    (bound("space"), "unknown-key-code", "Did you mean 'Space'?"),
    (bound("Shift"), "unknown-key-code", "'ShiftLeft' or 'ShiftRight'"),
    (bound("Pad17"), "unknown-key-code", "Pad17"),
    (bound(touch="joystick"), "unknown-choice", "touch"),
    (scene(node("a/b", "Node")), "bad-name", "slash"),
    (scene({"name": "Thing"}), "missing-key", "'type' or an 'instance'"),
    (scene(assets={"hero": {"type": "model"}}), "missing-key", "needs 'url'"),
    (scene(physics={"gravity": [0, 980]}), "wrong-type", "physics.gravity"),
]
OTHER_ERRORS = [
    (wall(TRIANGLE | {"indices": [0, 1, 3]}), "bad-trimesh", "holds 3"),
    (wall({"shape": "convex", "vertices": TRIANGLE["vertices"] * 2}), "bad-shape", "not in one plane"),
    (wall({"shape": "polygon", "vertices": [0, 0, 9, 9, 9, 0, 0, 7]}, "StaticBody2D"), "bad-shape", "must not cross"),
    (wall({"shape": "polygon", "vertices": [0, 0, 9, 9]}, "StaticBody2D"), "bad-shape", "3 or more corners"),
    (wall({"shape": "compound", "parts": [box(1, 1, 1)] * 17}), "bad-shape", "may have 16 parts that are not"),
    (wall({"shape": "compound", "parts": [TRIANGLE]}), "unknown-shape", "'collider.parts[0]' has no shape"),
    (jointed(target=".."), "bad-joint-target", "the joint's own body"),
    (jointed(target=""), "bad-joint-target", "needs a 'target'"),
    (jointed(target="/root"), "bad-joint-target", "/root is a Node3D"),
    (jointed(target="%Pots"), "missing-node", "Did you mean 'Post'?"),
    (jointed(limits=[90, 0]), "out-of-range", "lower number first"),
    (jointed(axis=[0, 0, 0]), "bad-joint-axis", "points nowhere"),
    (jointed(turn=[0, 0, 90], axis=[1, 0, 0]), "axes-disagree", "by 90°"),
    (jointed("2D", turn=30, type="prismatic"), "axes-disagree", "turn the mesh inside it"),
    (scene(node("Pin", "Joint3D")), "wrong-parent", "child of a body"),
    (car("StaticBody3D"), "wrong-parent", "A Vehicle3D must be a direct child"),
    (car(wheels=[]), "no-wheels", "at least one wheel"),
    (wall(TRIANGLE, "RigidBody3D"), "moving-trimesh", "Use a static body"),
    (wall(box(1, 1, 1), position=[1e30, 0, 0]), "out-of-range", "beyond"),
    (scene(node("A", "Node"), node("A", "Node")), "duplicate-name", "'A'"),
    (scene(node("Pilot", "CharacterController3D")), "wrong-parent", "RigidBody3D"),
    (scene(node("Pilot", "CharacterController2D"), dimension=2), "wrong-parent", "CharacterBody2D"),
]
WARNINGS = [
    (scene(node("Wall", "StaticBody3d")), "unknown-node-type", "Did you mean 'StaticBody3D'?"),
    (wall(box(1, 1, 1), fricton=1), "unknown-prop", "Did you mean 'friction'?"),
    (scene(node("Brain", "Node", script={"name": "Boss"})), "unknown-script", "Boss"),
    (wall({}), "no-collider", "physics skips it"),
    (wall({"shape": "auto"}), "no-collider", "a mesh or a model"),
    (wall(box(1, 1, 1), scale=[2, 2, 2]), "scaled-body", "mesh and the collider differ"),
    (scene(mesh(material={"color": "blurple"})), "bad-color", "blurple"),
    (wired(handler="queueFre"), "unknown-handler", "Did you mean 'queueFree'?"),
    (wired(signal="triggerEntr"), "unknown-signal", "Did you mean 'triggerEnter'?"),
    (wired(to="Wal"), "missing-node", "Did you mean 'Wall'?"),
    (wired(to="/root/Level"), "missing-node", "already at the root"),
]


def named(cases):
    return pytest.mark.parametrize(("data", "code", "words"), cases, ids=[case[2] for case in cases])


@named(ERRORS_IN_THE_TEXT + OTHER_ERRORS)
def test_an_error_names_its_cause_and_stops_play(data, code, words):
    (problem,) = problems(data)
    assert (problem.severity, problem.code, problem.file) == ("error", code, "test.scene.json")
    assert words in problem.message
    with pytest.raises(SceneError):
        Game(build(data))


@named(WARNINGS)
def test_a_warning_names_its_cause_and_play_goes_on(data, code, words, play):
    (problem,) = problems(data)
    assert (problem.severity, problem.code) == ("warning", code)
    assert words in problem.message
    advance(play(data), 2)
    assert VALIDATOR.is_valid(data)


@named(ERRORS_IN_THE_TEXT)
def test_the_schema_rejects_the_same_errors(data, code, words):
    assert not VALIDATOR.is_valid(data)


def test_the_schema_is_itself_valid():
    VALIDATOR.check_schema(VALIDATOR.schema)


def test_names_differ_by_case_and_an_empty_key_list_is_legal():
    assert problems(scene(node("Hud", "Node"), node("HUD", "Node"))) == problems(bound()) == []


def test_bodies_may_differ_by_a_turn_about_the_axis():
    assert problems(jointed(turn=[85, 0, 0], axis=[1, 0, 0])) == problems(jointed("2D", turn=30)) == []


@pytest.mark.parametrize(
    "data",
    [
        wall({"shape": "cylinder", "radius": 1, "height": 1}),
        wall({"shape": "convex", "vertices": [*TRIANGLE["vertices"], 0, 1, 0]}),
        wall({"shape": "compound", "parts": [box(1, 1, 1, translation=[0, 1, 0])]}),
        wall({"shape": "polygon", "vertices": [0, 0, 9, 0, 0, 9]}, "StaticBody2D"),
        jointed()
        | {
            "connections": [
                {"signal": "triggerEnter", "from": "Post", "to": "%Joint", "handler": "setMotorSpeed", "args": [1]}
            ]
        },
    ],
)
def test_the_extra_shapes_and_handlers_are_marked_as_extensions(data):
    assert problems(data) == [] and VALIDATOR.is_valid(data)
    assert [problem.code for problem in problems(data, for_incanto=True)] == ["diorama-extension"]


def test_the_extension_warning_names_the_shape_and_not_the_collider():
    (problem,) = problems(wall({"shape": "cylinder", "radius": 1, "height": 1}), for_incanto=True)
    assert "'collider.shape'" in problem.message


def test_the_incanto_target_warns_of_a_handler_that_it_may_lack():
    flow = node("Flow", "Node") | {"script": {"name": "GameFlow"}}
    data = scene(flow) | {"connections": [{"signal": "saved", "from": "Flow", "to": "Flow", "handler": "win"}]}
    assert [(it.severity, it.code) for it in problems(data, for_incanto=True)] == [("warning", "unknown-to-incanto")]


def test_the_incanto_target_refuses_extensions_and_warns_of_unknown_names():
    data = scene(node("Disc", "ColorRect2D", color="red", cornerRadius=4, position=[0, 0]), dimension=2)
    assert problems(data) == []
    found = [(problem.severity, problem.code) for problem in problems(data, for_incanto=True)]
    assert found == [("error", "diorama-extension"), ("warning", "unknown-to-incanto")]


def test_an_extension_is_an_error_for_incanto_also_on_a_type_whose_other_props_are_unknown():
    data = scene(node("Hero", "AnimatedSprite2D", region=[0, 0, 4, 4]), dimension=2)
    assert ("error", "diorama-extension") in [(it.severity, it.code) for it in problems(data, for_incanto=True)]
