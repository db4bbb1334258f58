"""A tile map's chunks, and how they are written."""

import numpy as np
import pytest

from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.tree.validation import validate
from tests.support.scenes import build, node, scene
from tests.support.varied_tiles import tile_map


def read(**props):
    return build(scene(node("Tiles", "TileMap2D", **props), dimension=2)).find("Tiles")


@pytest.mark.parametrize("seed", range(4))
def test_painting_agrees_with_a_plain_array_and_survives_a_file(seed):
    random = np.random.default_rng(seed)
    cells, plain = TileCells(), np.zeros((300, 300), int)
    for _ in range(8):
        positions = random.integers(-60, 60, 2) + random.integers(0, random.integers(1, 90), (200, 2))
        value, older, before = int(random.integers(0, 3)), cells, plain.copy()
        cells = cells.painted(positions, value)
        plain[positions[:, 1] + 150, positions[:, 0] + 150] = value
        assert np.array_equal(cells.region((-150, -150), (150, 150)), plain)
        assert np.array_equal(older.region((-150, -150), (150, 150)), before)
        assert (cells.at(positions) == value).all() and cells.count == np.count_nonzero(plain)
        changed = {((x - 150) // 64, (y - 150) // 64) for y, x in np.argwhere(plain != before).tolist()}
        assert cells.changed_chunks(older) == changed
        if plain.any():
            painted = np.argwhere(plain)[:, ::-1] - 150
            assert (cells.corner, cells.end) == (tuple(painted.min(axis=0)), tuple(painted.max(axis=0) + 1))
            assert not read(**tile_map(cells.values, cells.corner)["props"]).layout.changed_chunks(cells)


def test_an_edit_of_a_large_map_rewrites_and_rereads_only_its_chunk():
    tiles = read(**tile_map(np.random.default_rng(0).integers(0, 9, (200, 200)))["props"])
    edited = tiles.layout.painted(np.array([[70, 3]]), 12)
    before, after = tile_props(tiles.layout)["cells"], tile_props(edited)["cells"]
    assert [key for key in after if after[key] is not before[key]] == ["1,0"]
    assert all(chunk is edited.chunks[key] for key, chunk in read(cells=after).layout.chunks.items())


def test_a_map_does_not_grow_past_its_limit_but_can_be_erased_anywhere():
    cells = TileCells.from_array(np.ones((1, 1), int), (-5, 0))
    assert cells.painted(np.array([[MAX_TILE_MAP_SIDE - 6, 0]]), 1).size == (MAX_TILE_MAP_SIDE, 1)
    assert cells.painted(np.array([[MAX_TILE_MAP_SIDE - 5, 0]]), 1) is None
    assert cells.painted(np.array([[10**6, 0]]), 0).count == 1


def test_a_fill_follows_a_corridor_far_from_where_it_starts():
    values = np.ones((3, 900), int)
    values[1, 1:-1] = 0
    assert len(TileCells.from_array(values, (-30, 7)).flood_fill_cells((0, 8))) == 898


ONE = str(EncodedGrid.from_cells(np.ones((64, 64), int)))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"left": ONE}, "is not a chunk's column and row"),
        ({"0,0": "64x64:AAAA"}, "is damaged"),
        ({"0,0": 3}, "must be text"),
        ({"0,0": "65x1:AAAA"}, "more than 64 cells a side"),
        ({"0,0": ONE, "32,0": ONE}, "more than 2,048 cells a side"),
        ({"0,0": ONE, "0,-9000": ONE}, "more than 2,048 cells a side"),
    ],
)
def test_bad_chunks_are_errors_that_name_the_cause(cells, cause):
    found = [it.diagnostic for it in validate(read(cells=cells).tree)]
    assert any(cause in it.message and it.severity == "error" for it in found)
