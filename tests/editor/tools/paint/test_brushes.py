"""Strokes on terrain, instances, voxels and tiles."""

import numpy as np
import pytest
from PIL import Image

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.collider_commands import make_solid
from diorama.editor.tools.discovery import built_in_tools
from diorama.editor.tools.paint import scatter_brushes, terrain_brushes, voxel_brushes
from diorama.editor.tools.paint.brush import Brush
from diorama.editor.tools.paint.tiles import stamp_brushes
from diorama.editor.tools.paint.tiles.stamp import Stamp
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.scenes import Space, node, scene
from tests.support.tool_driver import ToolDriver

THINGS = {
    "Terrain3D": {"size": [16, 16], "maxHeight": 1, "resolution": 65},
    "InstancedMesh3D": {"transforms": [[0, 0, 0]]},
    "VoxelGrid3D": {"voxels": [[0, 0, 0, 1]]},
    "GridMap3D": {"models": ["missing.glb"], "cells": [[0, 0, 0, 0, 1], [-1, 0, -1, 0, 1]]},
    "Scatter3D": {"models": ["missing.glb"], "copies": [[0, 0, 0]]},
    "TileMap2D": {"cells": str(EncodedGrid.from_cells(np.full((2, 3), 2)))},
}
IDLE_ON_A_PLAIN_MAP = ("tiles_select", "tiles_terrain")
BRUSHES = [type(tool) for tool in built_in_tools() if isinstance(tool, Brush) and tool.id not in IDLE_ON_A_PLAIN_MAP]


@pytest.fixture
def holding(edit):
    def start(brush, *others, props=None, **settings):
        kind = brush.node_type.__name__
        edited_scene = edit(
            scene(node("Thing", kind, **THINGS[kind] | (props or {})), *others, dimension=int(kind[-2]))
        )
        hand = ToolDriver(edited_scene, tool=brush())
        for name, value in settings.items():
            hand.tools.tool.set(name, value)
        return hand

    return start


def stroke(hand, *points, release=True, **keys):
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(points[0]), **keys))
    for point in points[1:]:
        hand.move_to(point, **keys)
    if release:
        hand.tools.release()


def drawn(thing):
    return [
        (
            it.mesh.vertices.tobytes(),
            getattr(it.mesh, "vertex_attributes", np.zeros(0)).tobytes(),
            it.instances and it.instances.matrices.tobytes(),
        )
        for it in thing.visuals()
    ] + [it.mesh.cells.pixels.tobytes() for it in thing.visuals() if hasattr(it.mesh, "cells")]


def height(hand, x, z):
    return float(hand.thing.height_map.heights_under(np.array([x, 0.0, z])))


def picture(hand):
    return hand.thing.layout.corner, hand.thing.layout.values.tolist()


def cell(x, y):
    return 32 * x + 16, 32 * y + 16


@pytest.mark.parametrize("ending", ["release", "cancel", "undo"])
@pytest.mark.parametrize("brush", BRUSHES, ids=lambda it: it.__name__)
def test_a_stroke_shows_at_once_and_is_one_undo_step_or_nothing(holding, brush, ending):
    hand = holding(brush)
    before, path = (
        drawn(hand.thing),
        [(0, 0.4, 0), (1, 0.4, 0), (2, 0.4, 1)] if hand.thing.dimension == 3 else [cell(0, 0), cell(2, 1)],
    )
    stroke(hand, *path, release=False)
    assert drawn(hand.thing) != before and hand.json == hand.before and hand.tools.overlay_items(hand.view)
    if ending == "undo":
        hand.edited_scene.document.begin("Something else").cancel()
    (hand.tools.cancel if ending == "cancel" else hand.tools.release)()
    assert hand.history.count() == (ending == "release") == (drawn(hand.thing) != before)
    hand.history.undo()
    assert hand.json == hand.before and drawn(hand.thing) == before


@pytest.mark.parametrize(
    ("brush", "shift", "way"), [("RaiseBrush", False, 1), ("RaiseBrush", True, -1), ("LowerBrush", False, -1)]
)
def test_raising_moves_only_the_ground_within_reach_and_its_collider_with_it(holding, brush, shift, way):
    hand = holding(getattr(terrain_brushes, brush), props={"theme": "flat"}, radius=2, strength=1)
    make_solid(hand.edited_scene, [hand.thing])
    assert hand.thing.parent.collider["shape"] == "heightfield"
    hand.edited_scene.selection.set([hand.thing])
    stroke(hand, (-3, 0, 0), (3, 0, 0), shift_held=shift)
    assert way * height(hand, 0, 0) > 0.4 and height(hand, 0, 2.3) == 0
    hit = hand.edited_scene.physics.cast_ray(np.array([0.1, 9, 0.1]), np.array([0, -1.0, 0]), 20)
    assert hit.point[1] == pytest.approx(height(hand, 0.1, 0.1), abs=0.002)
    assert len(hand.thing.sculpt) < 1500


@pytest.mark.parametrize("brush", [terrain_brushes.SmoothBrush, terrain_brushes.FlattenBrush])
def test_smoothing_and_flattening_even_the_ground_out(holding, brush):
    bumps = str(EncodedGrid.from_cells(np.random.default_rng(0).integers(-9, 9, (65, 65))))
    hand = holding(brush, props={"theme": "flat", "sculpt": bumps}, radius=3, strength=1)
    stroke(hand, (-2, 0, 0), (2, 0, 0))
    heights = hand.thing.height_map.heights
    assert heights[30:35, 28:37].std() < heights[:5].std() / 3


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_a_heightmap_runs_from_zero_to_the_max_height(holding, tmp_path, kind):
    hand, (load, clear) = (
        holding(terrain_brushes.RaiseBrush, props={"maxHeight": 8}),
        terrain_brushes.RaiseBrush.commands,
    )
    Image.fromarray(np.tile(np.linspace(0, np.iinfo(kind).max, 18), (7, 1)).astype(kind)).save(tmp_path / "ramp.png")
    with hand.edited_scene.document.begin("") as transaction:
        load.run(transaction, hand.thing, tmp_path / "ramp.png")
        assert [height(hand, x, 3) for x in (-8, 0, 8)] == pytest.approx([0, 4, 8], abs=0.02)
        with pytest.raises(EditError, match=r"gone\.png"):
            load.run(transaction, hand.thing, tmp_path / "gone.png")
        clear.run(transaction, hand.thing, tmp_path)
    assert hand.json == hand.before


def test_scattered_copies_stand_on_the_surface_and_apart(holding):
    hand = holding(
        scatter_brushes.ScatterBrush,
        Space(3).block("Table", (0, 0.5), (20, 1)),
        props={"transforms": [], "solid": True},
        gap=0.8,
        radius=2.5,
    )
    stroke(hand, (-3, 1, 0), (0, 1, 0), (3, 1, 0))
    rows = hand.thing.rows
    gaps = np.linalg.norm(rows[:, None, :3] - rows[:, :3], axis=2) + np.eye(len(rows))
    assert (
        len(rows) > 10
        and gaps.min() > 0.79
        and rows[:, 1] == pytest.approx(1, abs=0.01)
        and np.abs(rows[:, 2]).max() <= 2
    )
    stroke(hand, (-3, 1, 0), shift_held=True)
    assert (
        0 < len(hand.thing.rows) < len(rows)
        and np.linalg.norm(hand.thing.rows[:, :3] - (-3, 1, 0), axis=1).min() > 2.49
    )


def test_a_cube_goes_on_the_face_that_is_clicked(holding):
    hand = holding(voxel_brushes.AddVoxelBrush, block="brick")
    stroke(hand, (0, 0.5, 0))
    stroke(hand, (3, -0.5, 0))
    assert hand.thing.rows.tolist() == [[0, 0, 0, 1], [0, 1, 0, 8], [3, 0, 0, 8]]


@pytest.mark.parametrize(
    ("brush", "path", "corner", "cells"),
    [
        ("TilePaintBrush", [(-2, -1), (1, -1)], (-2, -1), [[5, 6, 5, 6, 5], [0, 0, 2, 2, 2], [0, 0, 2, 2, 2]]),
        ("TileRectangleBrush", [(2, 1), (9, 9), (3, 2)], (0, 0), [[2, 2, 2, 0], [2, 2, 5, 6], [0, 0, 5, 6]]),
        ("TileFillBrush", [(0, 1)], (0, 0), [[5, 6, 5], [5, 6, 5]]),
        ("TileEraseBrush", [(0, 0), (0, 1), (1, 1)], (1, 0), [[2, 2], [0, 2]]),
    ],
)
def test_tile_tools_paint_the_chosen_pattern_and_the_map_fits_itself_around(holding, brush, path, corner, cells):
    hand = holding(getattr(stamp_brushes, brush))
    hand.tools.tool.set_stamp(hand.thing, Stamp(np.array([[5, 6]])))
    stroke(hand, *(cell(*it) for it in path))
    assert picture(hand) == (corner, cells)


def test_a_tile_collides_while_the_stroke_lasts_and_none_goes_past_the_limit(holding):
    hand = holding(stamp_brushes.TilePaintBrush)
    stroke(hand, cell(6, 0), release=False)
    assert hand.edited_scene.physics.bounds_of(hand.thing)[1, 0] == pytest.approx(7 * 32, abs=1)
    hand.move_to(cell(5000, 0))
    assert "at most 2,048" in hand.tools.readout
