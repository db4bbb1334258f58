"""Renaming layers, the matrix, misspelt names, and layers in Settle, Reach and Drop to Floor."""

import copy
import random

import numpy as np
import pytest

from diorama.editor.checks.built_in.layers import MisspeltLayer
from diorama.editor.checks.checker import SceneChecker
from diorama.editor.checks.incremental import IncrementalChecker
from diorama.editor.layers.matrix import LayerMatrix, Meeting
from diorama.editor.layers.operations import rename_layer, set_layers_meet
from diorama.editor.simulation.jump_preview import JumpSimulator
from diorama.editor.simulation.settle import SettleSimulation
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.runtime.nodes.controllers.player_lookup import find_player
from diorama.runtime.tree.scene_layers import layers_in
from tests.support.gameplay import behavior_node, player, script
from tests.support.scenes import build, change, node, write
from tests.support.spaces import SPACE_2D


def body(name, layers=None, mask=None, *children):
    props = {key: it for key, it in {"collisionLayer": layers, "collisionMask": mask}.items() if it is not None}
    return node(name, "StaticBody2D", *children, collider=SPACE_2D.ball(0.5), **props)


def meeting(edited_scene, first, second):
    matrix = LayerMatrix(layers_in(edited_scene.tree))
    return matrix.meeting(matrix.names.index(first), matrix.names.index(second))


def misspellings(edited_scene):
    found = SceneChecker(edited_scene.physics, [MisspeltLayer()]).steps()
    return [it for it in found if it and it.diagnostic.code == MisspeltLayer.id]


def test_renaming_reaches_masks_behaviours_and_instances_in_one_step(edit, tmp_path):
    write(tmp_path / "orc.scene.json", SPACE_2D.scene(body("Orc", ["foes"])))
    eyes = behavior_node("Eyes", "Sight", blockedBy=["foes"])
    data = SPACE_2D.scene(body("A", ["foes", "orcs"], ["foes"], eyes), {"name": "Camp", "instance": "orc.scene.json"})
    edited_scene, warnings = edit(write(tmp_path / "level.scene.json", data)), []
    edited_scene.warned.connect(warnings.append)
    assert layers_in(edited_scene.tree).names == ["default", "foes", "orcs"]
    rename_layer(edited_scene, "foes", " orcs ")
    assert layers_in(edited_scene.tree).names == ["default", "orcs"]
    assert edited_scene.tree.find("A").collision_layer == edited_scene.tree.find("%Orc").collision_layer == ("orcs",)
    assert "orc.scene.json" in warnings[0]
    edited_scene.document.undo()
    assert edited_scene.document.file.data == data


def test_the_matrix_shows_what_meets_and_a_change_writes_the_fewest_masks(edit):
    walls = [body(f"Wall{it}") for it in range(3)]
    edited_scene = edit(SPACE_2D.scene(*walls, body("A", ["foes"], ["default", "shots"]), body("B", ["foes"], [])))
    assert [meeting(edited_scene, "foes", it) for it in ("default", "foes", "shots")] == [
        Meeting.SOME, Meeting.NONE, Meeting.NO_BODIES,
    ]  # fmt: skip
    for meet, expected in ((True, Meeting.ALL), (False, Meeting.NONE)):
        set_layers_meet(edited_scene, "default", "foes", meet)
        assert meeting(edited_scene, "default", "foes") is meeting(edited_scene, "foes", "default") is expected
    assert edited_scene.document.file.data["root"]["children"][:3] == walls


def test_a_pair_that_still_meets_through_another_layer_is_named(edit):
    edited_scene, warnings = edit(SPACE_2D.scene(body("A", ["a", "c"]), body("B", ["b", "d"]))), []
    edited_scene.warned.connect(warnings.append)
    set_layers_meet(edited_scene, "a", "b", False)
    assert warnings == ["'A' still meets 'B', through another of their layers."]


@pytest.mark.parametrize(
    ("layer", "masked", "is_misspelt"),
    [
        *((layer, it, True) for layer, it in [("enemies", "enemeis"), ("enemies", "enemy"), ("player", "Player")]),
        ("walls", "defualt", True),
        *(("walls", it, False) for it in ("walls", "balls", "wallRunners", "shots")),
        *((layer, it, False) for layer, it in [("team1", "team2"), ("teamA", "teamB"), ("team_a", "team_b")]),
    ],
)
def test_a_name_that_is_close_to_an_established_one_is_a_problem_with_a_fix(edit, layer, masked, is_misspelt):
    edited_scene = edit(SPACE_2D.scene(body("A", [layer]), body("B", None, [masked])))
    found = misspellings(edited_scene)
    assert [it.node.name for it in found] == ["B"] * is_misspelt
    if is_misspelt:
        with edited_scene.document.begin("Fix") as transaction:
            MisspeltLayer().fix(transaction, found[0].node, edited_scene.physics)
        assert found[0].node.collision_mask in [(layer,), ("default",)] and not misspellings(edited_scene)


def test_a_misspelt_layer_is_found_on_a_template(edit):
    spawner = node("Spawner", "Node2D", script=script("Spawner", prefab="/root/Shot"))
    edited_scene = edit(SPACE_2D.scene(body("Shot", ["shot"]), body("A", ["shots"], ["shots"]), spawner))
    assert [it.node.name for it in misspellings(edited_scene)] == ["Shot"]


def test_the_layers_and_their_problems_follow_any_edits(edit):
    chance, names = random.Random(1), ["default", "wall", "walls", "Walls", "foes"]
    edited_scene = edit(SPACE_2D.scene(*(body(f"B{it}") for it in range(4))))
    checker = IncrementalChecker(edited_scene.physics, [MisspeltLayer()])
    for _ in range(80):
        if chance.random() < 0.2:
            edited_scene.document.undo()
        else:
            prop = chance.choice(["collisionLayer", "collisionMask"])
            change(edited_scene, f"B{chance.randrange(4)}", prop, chance.sample(names, chance.randrange(3)))
        list(checker.update())
        assert checker.diagnostics == misspellings(edited_scene)
        fresh = build(copy.deepcopy(edited_scene.document.file.data))
        assert vars(layers_in(edited_scene.tree)) | {"names": 0} == vars(layers_in(fresh)) | {"names": 0}
    checker.close()


def test_settle_drop_to_floor_and_reach_pass_through_what_the_body_does_not_meet(edit, space):
    own = {"collisionMask": ["default"]}
    crate = space.body("Crate", "RigidBody", (5, 1.5), space.box(0.5, 0.5), **own)
    glass = space.block("Glass", (0, 0.2), (50, 0.1), collisionLayer=["glass"])
    edited_scene = edit(space.scene(space.floor(), glass, crate, player(space, **own)))
    crate = edited_scene.tree.find("Crate")
    assert space.read(SurfaceSnapper(edited_scene, [crate]).offset_to_floor())[1] == pytest.approx(-1.25, abs=0.01)
    jumper = JumpSimulator(edited_scene, find_player(edited_scene.tree), np.zeros(3))
    points, _ = jumper.jump(np.zeros(3), np.array([-1.0, 0, 0]), False)
    jumper.close()
    assert space.read(points[-1])[1] == pytest.approx(0, abs=0.08)
    settling = SettleSimulation(edited_scene, [crate])
    while settling.is_running:
        settling.advance(30)
    settling.close()
    assert space.where(crate)[1] == pytest.approx(0.25, abs=0.01)
