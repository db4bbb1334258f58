"""A large map works out only the part that is used, and an export that would be too large is refused."""

import numpy as np
import pytest

import diorama
from diorama.editor.viewport.picking import pick_all
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.view import View
from diorama.runtime.level import tile_limits
from diorama.runtime.level.physics import tile_pieces
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.render.debug_draw_options import DebugDrawOptions
from diorama.runtime.render.frame import Frame
from tests.support.scenes import advance, box, build, node, scene, write
from tests.support.shaped_tiles import SIDE, VALUES, shaped_map
from tests.support.tiles import tile_player

SPIKES = node("Spikes", "Area2D", collider={"shape": "tiles", "tag": "spikes"})


def floors(side=640):
    """Returns floors of spikes in every fourth row."""
    cells = np.zeros((side, side), int)
    cells[::4] = VALUES["X"]
    return cells


def worked_out(tile_map, tag=None):
    return sum(chunk._pieces is not None for chunk in tile_map.tile_shape(tag).chunks)


def test_playing_works_out_only_the_chunks_near_bodies(play):
    crate = node("Crate", "RigidBody2D", position=[300 * SIDE, 299 * SIDE], collider=box(20, 20))
    game = play(scene(shaped_map(floors(), SPIKES), tile_player(at=(48, 3 * SIDE)), crate, dimension=2))
    advance(game, 30)
    assert game.tree.find("Player").is_on_floor()
    assert game.tree.find("Crate").position[1] == pytest.approx(300 * SIDE - 10, abs=1)
    assert worked_out(game.tree.find("Tiles")) <= 13 and worked_out(game.tree.find("Tiles"), "spikes") <= 13


@pytest.mark.parametrize("kind", ["Area2D", "RigidBody2D"])
def test_a_body_as_large_as_the_map_is_found_to_overlap_it_from_a_few_chunks(edit, kind):
    huge = node("Huge", kind, position=[320 * SIDE] * 2, collider=box(600 * SIDE, 600 * SIDE))
    edited_scene = edit(scene(shaped_map(floors()), huge, dimension=2))
    tile_map = edited_scene.tree.find("Tiles")
    tile_map.finish_loading()
    assert edited_scene.physics.contacts_of(edited_scene.tree.find("Huge"), 0.0) and worked_out(tile_map) <= 16


@pytest.mark.parametrize("pose", [{}, {"rotation": 30, "scale": [-1, 2], "position": [500, 0]}])
def test_a_view_draws_and_picks_only_the_chunks_that_it_shows(edit, pose):
    edited_scene = edit(scene(shaped_map(floors(), SPIKES, **pose), dimension=2))
    tile_map, stage = edited_scene.tree.find("Tiles"), edited_scene.stage
    tile_map.finish_loading()
    centre = tile_map.world_matrix @ (288.5 * SIDE, 288 * SIDE, 0, 1)  # on top of a floor, in the middle of a chunk
    near, far = (View.for_2d(centre, zoom, (400, 300)) for zoom in (1, 0.002))
    assert {it.name for it in pick_all(stage, near, np.array([200, 150]), DebugDrawOptions())} == {"Tiles", "Spikes"}
    assert worked_out(tile_map) <= 9 and worked_out(tile_map, "spikes") <= 9
    frames = (Frame(stage.draw_list, stage.physics, it, edited_scene.tree.poses.matrices) for it in (near, far))
    assert 1 <= len(next(frames).meshes()) < len(next(frames).meshes()) == 10

    ((wireframe, rows),) = stage.physics.colliders.wireframes.rows([tile_map]).items()
    matrices = instance_matrices(rows, stage.physics.colliders.poses.matrices)
    assert [len(it.segments) for it in wireframe.parts_in_view(near, matrices)] == [32]
    assert [len(it.segments) for it in wireframe.parts_in_view(far, matrices)] == [4]


def test_the_pieces_of_a_resolved_map_read_back_and_are_counted_rightly():
    tree = build(scene(shaped_map(np.random.default_rng(0).choice(list(VALUES.values()), (20, 20))), dimension=2))
    read_back = tile_pieces(resolve_level(tree)["nodes"][-1]["body"]["shapes"])
    grid = tree.find("Tiles").tile_shape()
    assert read_back.equals(grid.all_pieces()) and len(read_back) == grid.chunks[0].piece_count


@pytest.mark.parametrize(
    ("limit", "output", "words"),
    [("MAX_TILE_PIECES", "a.level.json", "may have 3 collision shapes"), ("MAX_GLTF_TILES", "a.glb", "have 3 tiles")],
)
def test_an_export_past_a_limit_is_refused(tmp_path, monkeypatch, limit, output, words):
    monkeypatch.setattr(tile_limits, limit, 3)
    source = write(tmp_path / "a.scene.json", scene(shaped_map(floors(16)), dimension=2))
    with pytest.raises(diorama.SceneError, match=f"/root/Tiles: .*{words}"):
        diorama.export(source, tmp_path / output, format="gltf" if output.endswith("glb") else "resolved")
    assert not (tmp_path / output).exists()
