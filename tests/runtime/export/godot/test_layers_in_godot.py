"""Collision layers as Godot's numbered ones."""

import re

import pytest

from tests.support.godot import GodotProject, export_to_godot
from tests.support.layered_levels import layered_level
from tests.support.scenes import node, write
from tests.support.spaces import SPACE_2D, SPACE_3D

HEIGHTS = """
func probe(level, given):
	for step in 20:
		await physics_frame
	return level.find_children("Top*", "", false).map(func(body): return body.position.y)
"""


def export(folder, data):
    plan = export_to_godot(write(folder / "a.scene.json", data), folder / "game/a.tscn")
    return (folder / "game/a.tscn").read_text(encoding="utf-8"), [it.message for it in plan.warnings]


def bits_of(text, name):
    section = re.search(rf'\[node name="{name}".*?\n\n', text, re.DOTALL)[0]
    found = dict(re.findall(r"collision_(layer|mask) = (\d+)", section))
    return int(found.get("layer", 1)), int(found.get("mask", 1))


def blocks(*layers_and_masks):
    return SPACE_3D.scene(
        *(
            SPACE_3D.block(f"B{index}", (2 * index, 0), (1, 1), collisionLayer=[layer], collisionMask=mask)
            for index, (layer, mask) in enumerate(layers_and_masks)
        )
    )


@pytest.mark.parametrize("seed", range(10))
def test_either_mask_alone_says_whether_a_pair_meets(tmp_path, seed):
    data, meets = layered_level(SPACE_2D, seed)
    text, warnings = export(tmp_path, data)
    pairs = [(bits_of(text, f"Top{it}"), bits_of(text, f"Base{it}")) for it in range(len(meets))]
    assert [bool(a[0] & b[1]) for a, b in pairs] == [bool(a[1] & b[0]) for a, b in pairs] == meets
    assert not warnings


@pytest.mark.long
def test_the_same_pairs_meet_in_godot(tmp_path, space):
    data, meets = layered_level(space)
    export(tmp_path, data)
    heights = GodotProject(tmp_path / "game").probe(tmp_path / "game/a.tscn", HEIGHTS)
    assert [space.read([0, it])[1] > 0.1 for it in heights] == meets


def test_a_new_project_names_the_layers_and_later_exports_keep_to_its_numbers(tmp_path):
    text, warnings = export(tmp_path, blocks(("default", None), ('my "walls"', None)))
    assert '3d_physics/layer_2="my \\"walls\\""' in (tmp_path / "game/project.godot").read_text("utf-8")
    assert (bits_of(text, "B0"), bits_of(text, "B1"), warnings) == ((1, 3), (2, 3), [])
    text, (warning,) = export(tmp_path, blocks(("foes", ["default"]), ('my "walls"', None)))
    assert (bits_of(text, "B0"), bits_of(text, "B1")) == ((4, 0), (2, 2))
    assert "no names for these layers: 'foes' is 3." in warning


def test_layers_past_the_thirty_second_are_named(tmp_path):
    _, (warning,) = export(tmp_path, blocks(*((f"{it:02}", None) for it in range(33))))
    assert warning.endswith("share number 32, and more pairs collide: '31', '32'.")


def test_a_player_keeps_its_layers(tmp_path):
    player = SPACE_2D.body("Hero", "CharacterBody", (0, 1), SPACE_2D.ball(0.5), node("C", "CharacterController2D"))
    player["props"] |= {"collisionLayer": ["player"], "collisionMask": ["default"]}
    assert bits_of(export(tmp_path, SPACE_2D.scene(SPACE_2D.floor(), player))[0], "Hero") == (2, 1)
