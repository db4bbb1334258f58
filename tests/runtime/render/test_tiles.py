"""Tile maps, drawn with real OpenGL."""

import numpy as np
import pytest
from PIL import Image

from diorama.editor.colliders.silhouette import Drawing, paint_alpha
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE
from tests.support.scenes import scene, write
from tests.support.varied_tiles import VARIANTS, VariedTiles, tile_map, write_tile_set


@pytest.mark.parametrize("variant", [*VARIANTS, {"draw_order": "right-up"}], ids=str)
def test_every_kind_of_tile_is_drawn_exactly_with_every_flip(render, tmp_path, variant):
    varied = VariedTiles(tmp_path, **variant)
    assert np.array_equal(render(varied.node, dimension=2)[..., :3], varied.picture())


@pytest.mark.parametrize(("seconds", "frame"), [(0.49, 3), (0.5, 5), (0.76, 3)])
def test_an_animated_tile_shows_the_frame_of_the_time(render, tmp_path, seconds, frame):
    varied = VariedTiles(tmp_path, regular=True)
    assert np.array_equal(render(varied.node, dimension=2, seconds=seconds)[..., :3], varied.picture(frame))


@pytest.mark.parametrize("pixel_art", [True, False])
@pytest.mark.parametrize(("side", "scale"), [(16, 0.013), (16, 0.11), (18, 0.07), (18, 0.37), (7, 0.3), (18, 2.3)])
def test_no_zoom_shows_a_tile_s_neighbour_in_the_sheet_or_a_gap(render, tmp_path, side, scale, pixel_art):
    sheet = np.full((3 * side, 3 * side, 3), (255, 0, 0), np.uint8)
    sheet[side : 2 * side, side : 2 * side] = (0, 255, 0)
    Image.fromarray(sheet).save(tmp_path / "sheet.png")
    reach = int(80 / side / scale) + 1
    props = {"texture": "sheet.png", "tileSize": [side] * 2, "pixelArt": pixel_art, "solid": False, "rotation": 7}
    ground = tile_map(np.full((2 * reach, 2 * reach), 5), (-reach, -reach), scale=[scale] * 2, **props)
    assert (render(ground, dimension=2)[..., :3] == (0, 255, 0)).all()


def test_a_tile_that_its_set_lacks_is_marked(render, tmp_path):
    file = write_tile_set(tmp_path / "a.tileset.json", tiles={"0": {"color": "#00ff00"}})
    picture = render(tile_map([[1, 700]], tileSet=file), dimension=2)
    assert picture[51, 51, :3].tolist() == [0, 255, 0] and picture[51, 59, :3].tolist() == [214, 64, 214]


def test_a_large_tile_overlaps_the_row_of_chunks_above_it(render, tmp_path):
    Image.new("RGB", (8, 16), "red").save(tmp_path / "tall.png")
    file = write_tile_set(tmp_path / "a.tileset.json", tiles={"0": {"color": "#00ff00"}, "1": {"texture": "tall.png"}})
    ground = tile_map([[1], [2]], (0, CHUNK_SIZE - 1), tileSet=file, position=[0, -8 * CHUNK_SIZE])
    assert (render(ground, dimension=2)[42:58, 50:58, :3] == (255, 0, 0)).all()


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_distance_view_finds_tiles_opaque_where_they_are_drawn(edit, tmp_path, variant):
    varied = VariedTiles(tmp_path, **variant)
    tiles = edit(write(tmp_path / "a.scene.json", scene(varied.node, dimension=2))).tree.find("Tiles")
    tiles.finish_loading()
    to_pixels = np.eye(4)
    to_pixels[:2, 3] = 50
    alpha = paint_alpha([Drawing(it.mesh, np.eye(4)) for it in tiles.visuals()], to_pixels, (100, 100))
    assert np.array_equal(alpha > 0, varied.picture().any(axis=2))
