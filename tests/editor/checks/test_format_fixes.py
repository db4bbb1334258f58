"""The quick fixes for problems that validation finds."""

import copy

import pytest
from PIL import Image

from diorama.editor.checks import built_in_checks
from diorama.editor.checks.check import FormatFix
from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from tests.support.gameplay import extra_behavior, player, script, signal_connection
from tests.support.scenes import box, mesh, node, scene, write
from tests.support.spaces import SPACE_3D

DOOR = {"name": "Door", "instance": "door.scene.json"}
COIN = node(
    "Coin", "Sprite2D", extra_behavior("Checkpoint"), texture="coin.png", position=[5, 6], script=script("Pickup")
)
WIDGETS = scene(
    node("Clock", "Timer"),
    node("Score", "UiText", node("Inner", "UiText")),
    node("Group", "Node", node("Score", "UiText")),
    connections=[signal_connection("Clock", "timeout", "Group/Score", "queueFree")],
)
CASES = {
    "missing-action": scene(node("Hands", "Node3D", script=script("Carry")), DOOR, DOOR | {"name": "Gate"}),
    "needs-hud-layer": WIDGETS,
    "duplicate-name": scene(*[node("Twin", "Node")] * 3),
    "stray-override": scene(
        DOOR | {"innerOverrides": {"Gone": {"visible": False}}}, input={"interact": {"type": "button", "keys": []}}
    ),
    "needs-area": scene(COIN, dimension=2),
    "no-health": scene(node("Boss", "Node3D", extra_behavior("Phases"))),
    "no-wallet": scene(
        node("Hero", "Node3D"),
        *(node(it, "Area3D", collider=box(1, 1, 1), script=script("Pickup", wallet="../Hero")) for it in "AB"),
    ),
    "camera-fight": scene(player(SPACE_3D), node("Eye", "Camera3D", script=script("FollowCamera", target="../Player"))),
    "floats-twice": scene(
        node("Sea", "Water3D"),
        node("Boat", "RigidBody3D", mesh(), collider=box(1, 1, 1), buoyancy=1, script=script("Buoyancy")),
    ),
}


@pytest.fixture
def checked(qapp, tmp_path):
    """Returns a function that opens a scene, and gives its edited scene and its checks."""
    write(tmp_path / "door.scene.json", scene(node("Knob", "Node3D", script=script("Interactable"))))
    Image.new("RGB", (30, 20)).save(tmp_path / "coin.png")
    sessions = []

    def start(data):
        sessions.append(session := Session(EditedScene.open(write(tmp_path / "level.scene.json", data))))
        session.checks.run()
        return session.scenes.current, session.checks

    yield start
    for it in sessions:
        it.close()


@pytest.mark.parametrize("code", [it.id for it in built_in_checks() if isinstance(it, FormatFix)])
def test_fixing_all_of_a_kind_leaves_no_problem_and_is_one_undo_step(checked, code):
    edited_scene, checks = checked(copy.deepcopy(CASES[code]))
    assert {it.diagnostic.code for it in checks.diagnostics} == {code}
    checks.apply_quick_fixes(checks.diagnostics)
    assert (checks.diagnostics, edited_scene.document.history.count()) == ([], 1)
    edited_scene.document.undo()
    assert edited_scene.document.file.data == CASES[code]


def test_new_actions_get_keys_that_are_free_and_a_misspelt_one_is_corrected(checked):
    second = node("Controller", "CharacterController2D", moveAction="move2", jumpAction="jump2")
    typo = node("Lever", "Node2D", script=script("Interactable", action="sprnit"))
    edited_scene, checks = checked(scene(node("Two", "CharacterBody2D", second, collider=box(9, 9)), typo, dimension=2))
    labels = [checks.quick_fix_for(it).label_for(it.node) for it in checks.diagnostics]
    assert labels == ["Add the Action", "Add the Action", "Correct the Name"]
    checks.apply_quick_fixes(checks.diagnostics)
    actions = edited_scene.document.file.data["input"]
    assert actions["move2"]["keys"]["up"] == ["ArrowUp"] and actions["jump2"] == {"type": "button", "keys": ["KeyE"]}
    assert edited_scene.tree.find("Lever").behavior.action == "sprint" and "sprnit" not in actions


def test_a_sprite_becomes_an_area_of_its_size_in_its_place(checked):
    edited_scene, checks = checked(CASES["needs-area"])
    checks.apply_quick_fixes(checks.diagnostics[:1])
    coin = edited_scene.tree.find("Coin")
    assert (coin.type_name, coin.position, coin.collider["size"]) == ("Area2D", (5, 6), (30, 20))
    assert edited_scene.tree.find("Coin/Sprite").texture == "coin.png"
