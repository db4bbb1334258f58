"""Times the Terrain brush on a small cave and on the largest one: `make bench`."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import ndimage

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.tiles.terrain_brush import TerrainTileBrush
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from tests.support.scenes import as_file, node, scene
from tests.support.terrain_sheets import BLOB, SIDE, sheet_pixels, terrain_json, write_tile_set
from tests.support.tool_driver import ToolDriver

MOVES = 60
ROUNDS = 5
INSIDE_TILE = 33


def cpu_ms(hand, action, *args):
    start = time.thread_time()
    action(*args)
    hand.edited_scene.physics.sync()
    return (time.thread_time() - start) * 1000


def stroke_ms(hand):
    """Returns the usual time of a move, and that of letting go. Both update the colliders, and neither draws."""
    first, *path = np.linspace((20, 20), (20 + MOVES, 50), MOVES + 1) * SIDE
    cpu_ms(hand, hand.tools.press, ViewportPointer(hand.view, hand.pixel_of(first)))
    times = statistics.median(cpu_ms(hand, hand.move_to, it) for it in path), cpu_ms(hand, hand.tools.release)
    assert hand.history.index() == 1
    hand.history.undo()
    return times


def main():
    is_rock = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(MAX_TILE_MAP_SIDE,) * 2), 3) > 0
    with tempfile.TemporaryDirectory() as folder:
        tile_set = write_tile_set(Path(folder), sheet_pixels(BLOB), terrainSets=terrain_json(BLOB))
        for side in (192, MAX_TILE_MAP_SIDE):
            cells = tile_props(TileCells.from_array(is_rock[:side, :side] * (INSIDE_TILE + 1)))["cells"]
            data = scene(node("Thing", "TileMap2D", tileSet=str(tile_set), cells=cells), dimension=2)
            hand = ToolDriver(EditedScene(as_file(data), is_on_disk=False), tool=TerrainTileBrush())
            hand.thing.finish_loading()
            move, release = np.median([stroke_ms(hand) for _ in range(ROUNDS)], axis=0)
            print(f"Terrain brush, {side:,} cells a side: a move {move:.1f} ms, letting go {release:.0f} ms")


if __name__ == "__main__":
    main()
