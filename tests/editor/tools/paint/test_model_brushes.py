"""Painting a grid map, scattering models and prefabs, and editing their palettes."""

from contextlib import closing

import numpy as np
import pytest
import trimesh

from diorama.editor.assets.cell_guess import guess_cell
from diorama.editor.assets.model_palettes import add_painted_node, add_to_palette, remove_from_palette
from diorama.editor.assets.replace_visual import replace_visuals
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import preset_named
from diorama.editor.tools.paint.models.grid_brushes import GridPaintBrush, GridRectangleBrush
from diorama.editor.tools.paint.models.palette_items import palette_files
from diorama.editor.tools.paint.models.scatter_brushes import ScatterModelsBrush
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.game.game import Game
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import models
from tests.support.model_kits import KIT, cuboid, grid_map, kit_scene
from tests.support.scenes import advance, box, node
from tests.support.tool_driver import ToolDriver


def stroke(hand, *points, **keys):
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(points[0]), **keys))
    for point in points[1:]:
        hand.move_to(point, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout


def test_a_fast_stroke_leaves_no_gaps_and_painting_it_again_is_no_edit(edit, tmp_path):
    hand = ToolDriver(edit(kit_scene(tmp_path, grid_map())), tool=GridPaintBrush())
    for _ in range(2):
        stroke(hand, (-3, 0, 1), (3, 0, 1))
    assert hand.thing.cells == tuple((x, 0, 0, 0, 0) for x in range(-2, 2)) and hand.history.count() == 1


def test_a_rectangle_can_shrink_again_and_changes_only_its_own_floor(edit, tmp_path):
    hand = ToolDriver(edit(kit_scene(tmp_path, grid_map(cells=[[0, 0, 0, 2, 0]]))), tool=GridRectangleBrush())
    hand.tools.press_key("PgUp")
    stroke(hand, (1, 1, 1), (-5, 1, -5), (-1, 1, -1))
    assert {it[:3] for it in hand.thing.cells} == {(0, 0, 0), (0, 1, 0), (-1, 1, 0), (0, 1, -1), (-1, 1, -1)}
    stroke(hand, (1, 1, 1), (1, 1, -1), shift_held=True)
    assert {it[:3] for it in hand.thing.cells} == {(0, 0, 0), (-1, 1, 0), (-1, 1, -1)}


def test_the_brush_follows_a_moved_turned_and_scaled_map(edit, tmp_path):
    moved = grid_map(position=[1, 2, 0], rotation=[0, 90, 0], scale=[0.5, 0.5, 0.5])
    hand = ToolDriver(edit(kit_scene(tmp_path, moved)), tool=GridPaintBrush())
    stroke(hand, (2.5, 2, 0.5))
    assert hand.edited_scene.stage.draw_list.world_bounds()[0] == pytest.approx(np.array([[2, 2, 0], [3, 2.5, 1]]))


@pytest.mark.parametrize(
    ("bounds", "size", "offset"),
    [
        (
            [[[-5, 0, -5], [5.05, 4.9, 5]], [[-5, 0, -5], [5, 0.75, 5]], [[-1, 0, -1], [1, 1, 1]]],
            [10, 0.75, 10],
            [0] * 3,
        ),
        ([[[0, 0, -4], [4, 0.1, 0]], [[0, 0, -0.3], [4, 3, 0]]], [4, 3, 4], [-2, 0, 2]),
        ([[[-0.5] * 3, [0.5] * 3]], [1, 1, 1], [0, 0.5, 0]),
        ([[[-1.28, 0, -1.28], [1.28, 0, 1.28]]], [2.56] * 3, [0] * 3),
    ],
    ids=["track", "origins at a corner", "centred cube", "flat"],
)
def test_the_cell_is_guessed_from_the_models(bounds, size, offset):
    assert guess_cell(np.array(bounds, float)) == (size, offset)


def test_a_folder_without_models_is_refused_and_adds_nothing(edit, tmp_path):
    edited_scene = edit(kit_scene(tmp_path))
    with pytest.raises(EditError, match=r"\.glb"):
        add_painted_node(edited_scene, GridMap3D, [tmp_path])
    assert not edited_scene.tree.root.children


def test_removing_a_model_removes_its_cells_and_the_others_keep_theirs(edit, tmp_path):
    edited_scene = edit(kit_scene(tmp_path, grid_map(cells=[[x, 0, 0, x, 1] for x in range(3)])))
    thing = edited_scene.tree.find("%Thing")
    remove_from_palette(edited_scene, thing, palette_files(thing)[1])
    assert [(it[0], thing.models[it[3]]) for it in thing.cells] == [(0, KIT[0]), (2, KIT[2])]


@pytest.fixture
def scattering(edit, tmp_path):
    ground = node("Ground", "StaticBody3D", collider=box(30, 1, 30), position=[0, 0.5, 0])
    hand = ToolDriver(edit(kit_scene(tmp_path, ground, node("Thing", "Scatter3D"))), tool=ScatterModelsBrush())
    add_to_palette(hand.edited_scene, hand.thing, [tmp_path / KIT[2], tmp_path / "crate.scene.json"])
    return hand


def test_scattered_prefabs_are_instances_that_stand_on_the_ground_and_can_be_pushed(scattering, tmp_path):
    before = scattering.json
    stroke(scattering, (-3, 1, 0), (0, 1, 0), (3, 1, 0))
    crates = scattering.thing.children
    assert len(crates) > 2 and len(scattering.thing.copies) > 2 and all(it.is_instance for it in crates)
    assert [it.position[1] for it in crates] == pytest.approx([1.2] * len(crates), abs=0.003)
    assert len({it.rotation for it in crates}) > 1
    scattering.edited_scene.save(tmp_path / "level.scene.json")
    with closing(Game(open_tree(tmp_path / "level.scene.json"))) as game:
        crate = game.tree.find("%Thing").children[0]
        crate.apply_impulse((0, 3, 0))
        advance(game, 15)
        assert crate.position[1] > 1.5 and "crate" in crate.groups
    scattering.history.undo()
    assert scattering.json == before


def test_erasing_takes_only_what_is_chosen(scattering):
    stroke(scattering, (0, 1, 0))
    stroke(scattering, (0.5, 1, 0))
    brush, posts = scattering.tools.tool, scattering.thing.copies
    assert posts and scattering.thing.children
    brush.palette(scattering.thing).choose([1])
    brush.radius = 9
    stroke(scattering, (0, 1, 0), shift_held=True)
    assert (scattering.thing.copies, scattering.thing.children) == (posts, [])
    assert [it.label for it in brush.palette(scattering.thing).files] == ["post", "crate"]


@pytest.mark.parametrize("name", ["level.scene.json", "broken.scene.json"])
def test_a_prefab_that_cannot_be_placed_refuses_the_stroke(scattering, tmp_path, name):
    (tmp_path / "broken.scene.json").write_text("{")
    add_to_palette(scattering.edited_scene, scattering.thing, [tmp_path / name])
    before = scattering.json
    assert name in stroke(scattering, (0, 1, 0), (2, 1, 0)) and scattering.json == before


def test_a_car_is_added_on_the_map_and_takes_a_model_with_its_own_wheels(edit, tmp_path):
    edited_scene = edit(kit_scene(tmp_path, grid_map(cells=[[x, 0, z] for x in range(-8, 8) for z in range(-8, 8)])))
    add_preset(edited_scene, preset_named("Car", 3))
    car = edited_scene.selection.primary
    assert car.position == pytest.approx((0, 1.75, 0), abs=0.01)
    truck = trimesh.Scene()
    truck.add_geometry(cuboid((-0.5, 0.2, -1), (0.5, 1, 1)), node_name="body")
    truck.add_geometry(cuboid((-0.5, 0, -0.8), (0.5, 0.2, 0.8)), node_name="wheels")
    replace_visuals(edited_scene, [car], models.save(tmp_path / "truck.glb", truck))
    edited_scene.save(tmp_path / "level.scene.json")
    with closing(Game(open_tree(tmp_path / "level.scene.json"))) as game:
        advance(game, 90)
        model = game.tree.find("%Model")
        assert model.scale == (1.9, 1.9, 1.9) and not game.tree.find("%Wheel0")
        assert model.world_position[1] == pytest.approx(1, abs=0.02)
