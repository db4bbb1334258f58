"""Edits of the tree keep tracks on their nodes, and keep the motion that they key."""

import json

import numpy as np
import pytest

from diorama.editor.operations.clipboard import copy_text, paste
from diorama.editor.operations.duplicate import duplicate
from diorama.editor.operations.hierarchy import rename, reparent
from diorama.editor.prefabs.operations import make_local, save_as_prefab
from diorama.runtime.nodes.keyframes.poser import ClipPoser
from diorama.runtime.tree.validation import validate
from tests.support.clips import calls, player, track
from tests.support.scenes import change, node, scene, write


@pytest.fixture
def level(edit, tmp_path):
    tracks = (
        track("..", "position", (0, [5, 0, 0]), (1, [5, 3, 1])),
        track("..", "rotation", (0, [0, 30, 0]), (1, [0, 390, 0])),
        track("../Leaf", "position", (0, [0, 0, 0]), (1, [1, 0, 0])),
    )
    gate = node("Gate", "Node3D", node("Leaf", "Node3D"), player(*tracks), position=[5, 0, 0], rotation=[0, 30, 0])
    yard = node("Yard", "Node3D", position=[0, 2, 9], rotation=[0, 90, 0])
    return edit(write(tmp_path / "level.scene.json", scene(gate, yard)))


def motion(level, leaf="%Leaf", anim="%Anim"):
    """Returns the leaf's world matrix at several times."""
    anim, matrices = level.tree.find(anim), []
    poser = ClipPoser(anim)
    for time in (0, 0.3, 1):
        poser.apply(anim.parsed_clips["Move"], time)
        matrices.append(level.tree.find(leaf).world_matrix)
    poser.restore()
    assert not list(validate(level.tree))
    return np.array(matrices)


@pytest.mark.parametrize(("moved", "parent"), [("Gate", "Yard"), ("Gate/Anim", "Yard")])
def test_reparenting_keeps_the_motion_in_the_world(level, moved, parent):
    before, data = motion(level), json.dumps(level.document.file.data)
    reparent(level, [level.tree.find(moved)], level.tree.find(parent))
    assert motion(level) == pytest.approx(before, abs=1e-3)
    level.document.undo()
    assert json.dumps(level.document.file.data) == data


def test_a_renamed_duplicated_or_pasted_target_is_followed(level):
    before = motion(level)
    rename(level, level.tree.find("Gate/Leaf"), "Wing")
    duplicate(level, [level.tree.find("Gate")])
    copy = level.selection.primary.path
    paste(level, copy_text([level.tree.find("Gate")]), level.tree.find("Yard"))
    for gate in ("Gate", copy, "Yard/Gate"):
        assert motion(level, f"{gate}/Wing", f"{gate}/Anim") == pytest.approx(before, abs=1e-3)


def test_a_new_prefab_moves_as_it_did_wherever_it_is_put(level, tmp_path):
    expected = motion(level)
    save_as_prefab(level, level.tree.find("Gate"), tmp_path / "gate.scene.json")
    assert motion(level) == pytest.approx(expected, abs=1e-3)
    change(level, "Gate", "position", [25, 0, 0])
    expected[:, 0, 3] += 20
    assert motion(level) == pytest.approx(expected, abs=1e-3)
    make_local(level, [level.tree.find("Gate")])
    assert motion(level) == pytest.approx(expected, abs=1e-3)


def test_a_level_that_a_key_names_is_still_found_from_a_prefab_in_another_folder(edit, tmp_path):
    write(tmp_path / "next.scene.json", scene())
    (tmp_path / "parts").mkdir()
    flow = node("Flow", "Node", script={"name": "GameFlow"})
    door = node("Exit", "Node3D", player(calls("../../Flow", (0, "changeScene", "next.scene.json"))))
    level = edit(write(tmp_path / "level.scene.json", scene(flow, door)))
    save_as_prefab(level, level.tree.find("Exit"), tmp_path / "parts/exit.scene.json")
    assert level.tree.find("%Anim").parsed_clips["Move"].tracks[0].keys[0].args == ("../next.scene.json",)
    assert not list(validate(level.tree))
