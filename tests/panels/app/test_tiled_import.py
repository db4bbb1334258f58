"""Importing a Tiled map from the menu."""

import numpy as np
from PIL import Image

from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.editor_driver import grab_unsmoothed
from tests.support.scenes import node, scene, write


def test_a_tiled_map_is_imported_from_the_menu_and_what_is_left_out_is_told(editor, tmp_path):
    (tmp_path / "cave.tmx").write_text(
        '<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down" width="1"'
        ' height="1" tilewidth="16" tileheight="16" nextlayerid="2" nextobjectid="2" backgroundcolor="#102030"'
        ' infinite="0">'
        '<objectgroup id="1" name="Walls" mode="multiply">'
        '<object id="1" name="Ledge" x="0" y="0" width="32" height="8"/>'
        "</objectgroup></map>"
    )
    editor.window.files.new(2)
    with editor.answering_dialogs(tmp_path / "cave.tmx", "Ok") as texts:
        editor.window.commands["import_tiled"].trigger()
    assert editor.node("Cave/Walls/Ledge").collider["size"] == (32, 8) and "blend mode" in texts[0]
    assert editor.node("Cave").is_instance and (tmp_path / "cave.scene.json").exists()


def test_flipped_tiles_are_drawn_as_tiled_draws_them(editor, tmp_path):
    colors = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
    Image.fromarray(colors.repeat(16, axis=0).repeat(16, axis=1)).save(tmp_path / "tile.png")
    cells = str(EncodedGrid.from_cells(1 + np.array([[0, FLIP_X, FLIP_Y, SWAP_AXES + FLIP_X]])))
    tiles = node("Tiles", "TileMap2D", texture="tile.png", cells=cells, solid=False)
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene(tiles, dimension=2)))
    editor.wait_for_assets()
    x, y = editor.viewport.view.project(np.array([[8.0 + 32 * index, 8, 0] for index in range(4)])).astype(int).T
    assert grab_unsmoothed(editor.viewport)[y, x].tolist() == colors[[0, 0, 1, 1], [0, 1, 0, 0]].tolist()
