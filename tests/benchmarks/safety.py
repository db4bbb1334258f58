"""Times autosave in large scenes, and what the watchdog costs a script: `make bench`."""

import gc
import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication

from diorama.cli import GC_THRESHOLD
from diorama.editor.edited_scene import EditedScene
from diorama.editor.persistence.recovery_store import RecoveryStore
from diorama.editor.tools.paint.models.base import rows_prop
from diorama.editor.tools.paint.terrain_brushes import _encode_sculpt
from diorama.runtime.nodes.core.watchdog import Watchdog
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from tests.support.scenes import box, build, mesh, node, scene, write

COUNT = 10_000


def cpu_ms(work, clock=time.thread_time):
    start = clock()
    work()
    return (clock() - start) * 1000


def time_edits(folder):
    bodies = [node(f"B{it}", "StaticBody3D", mesh(), position=[it, 0, 0], collider=box(1, 1, 1)) for it in range(COUNT)]
    edited_scene, store = EditedScene.open(write(folder / "a.scene.json", scene(*bodies))), RecoveryStore()
    for label, count in (("the first edit", 1), ("one body", 1), ("1,000 bodies", 1000), ("every body", COUNT)):
        edit = edited_scene.edit(edited_scene.tree.root.children[:count], ("props", "friction"), "Change")
        edit.update(edited_scene.document.history.count() / 10 + 0.01)
        edit.commit()
        start = time.process_time()
        main = cpu_ms(lambda: store.update([edited_scene]))
        store.save([edited_scene])
        print(f"{label}: main thread {main:.2f} ms, both threads {1000 * (time.process_time() - start):.0f} ms")
    store.close()
    edited_scene.close()


def time_drafts():
    side = int(Terrain3D.resolution.maximum)
    terrain = build(scene(node("Land", "Terrain3D", resolution=side))).find("Land")
    rows, columns = np.indices(terrain.generated_heights.shape)
    heights = terrain.generated_heights + np.sin(rows / 9) * np.cos(columns / 7)
    print(
        f"a stroke on a terrain of {side}, sculpted all over: {cpu_ms(lambda: _encode_sculpt(terrain, heights)):.0f} ms"
    )
    grid = build(scene(node("Grid", "GridMap3D"))).find("Grid")
    cells = np.array([[it % 100, 0, it // 100, 0, 0] for it in range(COUNT)], float)
    print(f"a stroke on a grid map of {COUNT:,} cells: {cpu_ms(lambda: rows_prop(grid, cells)):.0f} ms")


def time_watchdog():
    """Times one look at a stack 30 frames deep, of which the innermost is a script's."""
    watchdog = Watchdog()
    script = {"__name__": "_diorama_scripts_0.timed", "sample": watchdog._sample}
    exec("def look(): sample(None)", script)

    def nested(depth):
        return nested(depth - 1) if depth else statistics.median(cpu_ms(script["look"]) for _ in range(1000))

    print(f"a sample of the watchdog: {nested(25):.3f} ms")


if __name__ == "__main__":
    gc.set_threshold(GC_THRESHOLD)
    application = QCoreApplication()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_DATA_HOME"] = temporary
        time_edits(Path(temporary))
    time_drafts()
    time_watchdog()
