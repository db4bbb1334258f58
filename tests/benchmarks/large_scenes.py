"""Times the editor on grids of static boxes: `make bench`."""

import compileall
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

import diorama
from diorama import editor, panels, resources, runtime
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.scene.scene_file import SceneFile
from tests.benchmarks.window import FRAMES, bench_window, frame_time, time_until_shown
from tests.support.editor_driver import EditorDriver, mouse
from tests.support.scenes import box, change, mesh, node, scene, write

RUNS = 3


def grid_scene(count):
    side = math.ceil(count**0.5)
    positions = [[index % side * 2 - side, 0, index // side * 2 - side] for index in range(count)]
    boxes = [
        node(f"B{n}", "StaticBody3D", mesh(), position=position, collider=box(1, 1, 1))
        for n, position in enumerate(positions)
    ]
    camera = node("Camera", "Camera3D", position=[0, side * 1.6, side * 1.6], rotation=[-45, 0, 0], fov=70, far=2000)
    return scene(node("Sun", "DirectionalLight3D", position=[0, 0, 1]), camera, *boxes)


def milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def drag_ratio(window):
    """Returns the time of a frame in which one body is dragged, over that of an unchanged frame. They alternate."""
    edited_scene, viewport = window.session.scenes.current, window.viewport
    edited_scene.selection.set(
        [min(edited_scene.tree.root.children, key=lambda it: math.hypot(*it.position) + 99 * it.shows_viewport_icon)]
    )
    start = EditorDriver(window, None).handle("X")
    mouse(viewport, "ButtonPress", start)
    still, dragged = [], []
    for step in range(3 + 3 * FRAMES):
        dragged.append(time_until_idle(viewport, partial(mouse, viewport, "Move", np.add(start, (8 + step, 0)))))
        still.append(time_until_idle(viewport, viewport.update))
    mouse(viewport, "ButtonRelease", start)
    assert edited_scene.document.history.count() == 1
    edited_scene.document.undo()
    return statistics.median(dragged[3:]) / statistics.median(still[3:])


def time_until_idle(canvas, action):
    """Returns the seconds from an action until its frame is shown and the panels have caught up."""
    start = time.perf_counter()
    time_until_shown(canvas, action)
    QApplication.processEvents()
    return time.perf_counter() - start


def compile_sources():
    """Does what installing does, so that no launch has to."""
    for package in (diorama, editor, panels, resources, runtime):
        compileall.compile_dir(Path(package.__file__).parent, quiet=2)


def launch_once(path):
    """Returns the figures of a fresh process, with the default settings, that opens and plays the scene."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        command = [sys.executable, "-m", "tests.benchmarks.launch", path, str(time.time())]
        return json.loads(subprocess.check_output(command, env=environment))


def launch_figures(path):
    compile_sources()
    runs = [launch_once(path) for _ in range(RUNS)]
    return {name: statistics.median(it[name] for it in runs) for name in runs[0]}


def edit_times(window):
    """Times each edit until the tree and inspector catch up."""
    edited_scene = window.session.scenes.current
    times = {"select": [], "edit": [], "undo": []}
    window.setUpdatesEnabled(False)
    for name in (f"B{it}" for it in range(5000, 5015)):
        operations = (
            partial(edited_scene.selection.set, [edited_scene.tree.find(name)]),
            partial(change, edited_scene, name, "position", [0, 9, 0]),
            edited_scene.document.undo,
        )
        for taken, work in zip(times.values(), operations, strict=True):
            taken.append(milliseconds(work) + milliseconds(QApplication.processEvents))
    window.setUpdatesEnabled(True)
    return {name: statistics.median(it) for name, it in times.items()}


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def file_operations(edited_scene):
    file = edited_scene.document.file
    return {
        "open": lambda: EditedScene.open(file.path).close(),
        "save": lambda: SceneFile(file.data, file.path.with_name(f"{time.time()}.json"), file.style).write(),
        "check": partial(diorama.check, file.path),
    }


def scaling_ratios(*paths):
    """Compares the time and memory of file operations on a large scene with those on a small one.

    Ten small runs alternate with one large run, so that both last long enough to meet the same noise.
    """
    edited_scenes = [EditedScene.open(path) for path in paths]
    figures = {}
    small, large = map(file_operations, edited_scenes)
    for name in small:
        ratios = [
            milliseconds(large[name]) / statistics.mean(milliseconds(small[name]) for _ in range(10)) for _ in range(5)
        ]
        figures[f"{name} time"] = statistics.median(ratios)
        figures[f"{name} memory"] = peak_memory(large[name]) / peak_memory(small[name])
    for edited_scene in edited_scenes:
        edited_scene.close()
    return figures


def format_figures(figures, decimals=0):
    return ", ".join(f"{name} {value:.{decimals}f}" for name, value in figures.items())


def main():
    with bench_window() as (window, folder):
        paths = {count: write(folder / f"{count}.scene.json", grid_scene(count)) for count in (1000, 5000, 10_000)}
        for count in (1000, 5000):
            figures = launch_figures(paths[count])
            time_until_shown(window.viewport, partial(window.files.open_path, paths[count]))
            figures["editor_frame_ms"] = frame_time(window.viewport)
            print(f"{count:,} boxes: {format_figures(figures)}")
            window.docks["Inspector"].show()
            print(f"  dragging one takes {drag_ratio(window):.2f} of an unchanged frame")
            window.docks["Inspector"].hide()
            window.close_tab(window.session.scenes.current)
        print(f"Ten times the size takes: {format_figures(scaling_ratios(paths[1000], paths[10_000]), 1)}")
        window.docks["Inspector"].show()
        time_until_shown(window.viewport, partial(window.files.open_path, paths[10_000]))
        print(f"10,000 boxes, milliseconds: {format_figures(edit_times(window), 1)}")


if __name__ == "__main__":
    main()
