"""Times brush strokes, and a frame of the corpus's village against one of the grid: `make bench`."""

import os
import statistics
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from diorama.editor.tools.paint.tiles.select_tool import TileSelectTool
from diorama.editor.tools.paint.tiles.terrain_brush import TerrainTileBrush
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.benchmarks.large_scenes import grid_scene
from tests.benchmarks.window import bench_window, frame_time, time_until_shown
from tests.support.editor_driver import mouse
from tests.support.scenes import node, scene, write

MOVES = 60
ROUNDS = 5
NOT_TIMED = (TileSelectTool.id, TerrainTileBrush.id)  # one paints nothing, and the other has a benchmark of its own


def terrain_scene():
    terrain = node("Thing", "Terrain3D", size=[200, 200], resolution=257)
    return scene(node("Land", "StaticBody3D", terrain, collider={"shape": "heightfield"}))


def tile_scene():
    """Returns a tile map of hills, in which one patch in ten is a cave or a ledge."""
    rng = np.random.default_rng(1)
    hills = np.arange(200)[:, None] > 60 + 30 * np.sin(np.arange(500) / 17)
    patches = np.kron(rng.random((50, 100)) < 0.1, np.ones((4, 5), bool))
    cells = hills ^ patches
    return scene(
        node("Thing", "TileMap2D", cells=str(EncodedGrid.from_cells(cells * rng.integers(2, 5, cells.shape)))),
        dimension=2,
    )


def stroke_times(window, brush):
    """Returns the milliseconds of each move and of the release, with new meshes and colliders but without OpenGL."""
    session, viewport = window.session, window.viewport
    edited_scene = session.scenes.current
    middle = np.divide(viewport.view_size, 2)
    times = []
    session.toolbox.select(brush)
    QApplication.processEvents()
    path = middle + np.linspace((-200, -40), (200, 60), MOVES + 2)
    for kind, point in zip(["ButtonPress", *["Move"] * MOVES, "ButtonRelease"], path, strict=True):
        start = time.perf_counter()
        mouse(viewport, kind, point)
        edited_scene.physics.sync()
        edited_scene.stage.draw_list.meshes.rows()
        times.append((time.perf_counter() - start) * 1000)
        time_until_shown(viewport, viewport.update)
    assert edited_scene.document.history.index() == 1
    edited_scene.document.undo()
    return times[1:-1], times[-1]


def frame_times(window, path):
    window.files.open_path(path)
    editor = frame_time(window.viewport)
    time_until_shown(window.game_view, window.play_controller.play)
    game = frame_time(window.game_view)
    window.session.play_mode.stop()
    return np.array([editor, game])


def main():
    with bench_window() as (window, folder):
        for name, data in (("terrain", terrain_scene()), ("tiles", tile_scene())):
            time_until_shown(window.viewport, partial(window.files.open_path, write(folder / f"{name}.json", data)))
            edited_scene = window.session.scenes.current
            edited_scene.selection.set([edited_scene.tree.find("%Thing")])
            for brush in (it for it in window.session.toolbox.available_brushes if it.id not in NOT_TIMED):
                moves, release = stroke_times(window, brush)
                usual, worst = statistics.median(moves), max(moves)
                print(f"{name}, {brush.name}: a move {usual:.1f} ms, at worst {worst:.1f}; letting go {release:.0f}")
        if corpus := os.environ.get("DIORAMA_CORPUS"):
            paths = write(folder / "grid.json", grid_scene(5000)), Path(corpus, "incanto/village/village.scene.json")
            rounds = np.array([[frame_times(window, path) for path in paths] for _ in range(ROUNDS)])
            for name, (grid, village) in zip(("editor", "game"), rounds.T, strict=True):
                ratio = np.median(village / grid)
                print(f"village, {name} frame: {np.median(village):.0f} ms, which is {ratio:.2f} of the 5,000 boxes'")


if __name__ == "__main__":
    main()
