"""Times opening, playing, painting and exporting tile maps of 2,048 × 2,048 cells, beside a small one: `make bench`."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication
from scipy import ndimage

from diorama.runtime.export.built_in import GLTF, GODOT, RESOLVED
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from tests.benchmarks.large_scenes import format_figures, launch_figures
from tests.benchmarks.window import bench_window, time_until_shown
from tests.support.editor_driver import mouse
from tests.support.scenes import box, node, scene, write
from tests.support.shaped_tiles import SIDE, TILE_SET_URL, VALUES
from tests.support.tiles import tile_player

SMALL_SIDE = 192
MOVES = 30
ROUNDS = 3
MIDDLE = 96 * SIDE  # where the player stands and the strokes are painted, in pixels

EXPORT = """
import resource, sys, time, diorama
start = time.process_time()
try:
    diorama.export(sys.argv[1], sys.argv[2], format=sys.argv[3])
except diorama.SceneError:
    print("refused after")
print(f"{time.process_time() - start:.1f} s of CPU, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
"""


def cave():
    """Returns half-filled cells of blurred noise, with passages about 10 cells wide and spikes on some floors."""
    rng = np.random.default_rng(1)
    is_rock = ndimage.gaussian_filter(rng.normal(size=(MAX_TILE_MAP_SIDE,) * 2), 3) > 0
    has_spikes = ~is_rock & np.roll(is_rock, -1, axis=0) & (rng.random(is_rock.shape) < 0.05)
    return is_rock * VALUES["#"] + has_spikes * VALUES["^"]


def noise():
    return np.random.default_rng(1).integers(0, 2, (MAX_TILE_MAP_SIDE,) * 2) * VALUES["#"]


def level(cells):
    """Returns a scene with the cells, an area for their spikes, and a player and a crate in a room."""
    cells = cells.copy()
    cells[90:98, 90:102], cells[98, 90:102] = 0, VALUES["#"]
    spikes = node("Spikes", "Area2D", collider={"shape": "tiles", "tag": "spikes"})
    tiles = node(
        "Tiles", "TileMap2D", spikes, tileSet=TILE_SET_URL, cells=tile_props(TileCells.from_array(cells))["cells"]
    )
    crate = node("Crate", "RigidBody2D", position=[MIDDLE + 64, MIDDLE], collider=box(24, 24))
    return scene(tiles, tile_player(node("Camera", "Camera2D"), at=(MIDDLE, MIDDLE)), crate, dimension=2)


def cpu_ms(action):
    """Returns the main thread's CPU time for an action, so that software OpenGL's threads do not count."""
    start = time.thread_time()
    action()
    return (time.thread_time() - start) * 1000


def stroke_figures(window, path):
    """Opens a level and paints a stroke, and times each part until its frame is drawn, with the wireframes."""
    session, viewport = window.session, window.viewport
    opening_ms = time_until_shown(viewport, partial(window.files.open_path, path))
    edited_scene = session.scenes.current
    tile_map = edited_scene.tree.find("Tiles")
    tile_map.finish_loading()
    viewport.camera.begin_navigation()
    viewport.camera.free.frame(MIDDLE + np.array([[[-40, -22, 0], [40, 22, 0]]]) * SIDE, viewport.view_size)
    edited_scene.selection.set([tile_map])
    session.toolbox.select(session.toolbox.available_brushes[0])

    def shown(action, *arguments):
        return cpu_ms(partial(action, *arguments)) + cpu_ms(partial(time_until_shown, viewport, viewport.update))

    def check():
        while not session.checks.is_up_to_date:
            QApplication.processEvents()
            time.sleep(0.005)

    check()
    points = np.divide(viewport.view_size, 2) + np.linspace((-500, -200), (500, 200), MOVES + 1)
    shown(mouse, viewport, "ButtonPress", points[0])
    figures = {
        "opening_ms": opening_ms,
        "move_ms": statistics.median([shown(mouse, viewport, "Move", it) for it in points[1:]]),
        "release_ms": shown(mouse, viewport, "ButtonRelease", points[-1]),
        "checks_ms": cpu_ms(check),
    }
    assert edited_scene.document.history.index() == 1
    figures["undo_ms"] = shown(edited_scene.document.undo)
    window.close_tab(edited_scene)
    return figures


def main():
    with tempfile.TemporaryDirectory() as name:
        paths = {
            f"{kind}, {side:,} cells a side": write(Path(name, f"{kind}{side}.scene.json"), level(cells[:side, :side]))
            for kind, cells in (("cave", cave()), ("noise", noise()))
            for side in (SMALL_SIDE, MAX_TILE_MAP_SIDE)
        }
        for title, path in paths.items():  # before this process grows, since a child inherits its peak memory
            print(f"{title}: {format_figures(launch_figures(path))}")
            for exporter in (GODOT, GLTF, RESOLVED) if str(MAX_TILE_MAP_SIDE) in path.name else ():
                output = Path(name, path.stem, exporter.id, f"level{exporter.suffixes[0]}")
                command = [sys.executable, "-c", EXPORT, path, output, exporter.id]
                print(f"  exporting to {exporter.id}:", *subprocess.check_output(command, text=True).splitlines())
        with bench_window() as (window, _):
            rounds = [{title: stroke_figures(window, path) for title, path in paths.items()} for _ in range(ROUNDS)]
        for title, names in rounds[0].items():
            medians = {name: statistics.median(it[title][name] for it in rounds) for name in names}
            print(f"{title}, a stroke: {format_figures(medians)}")


if __name__ == "__main__":
    main()
