"""Times the editor on grids of static boxes: `make bench`.

With `ARGS="--peer 1000=godot.json"`, where the file holds another editor's `frame_ms`, it also prints the ratio.
"""

import argparse
import json
import math
import statistics
import time
from functools import partial
from pathlib import Path

import numpy as np
from OpenGL import GL
from PySide6.QtWidgets import QApplication

from tests.benchmarks.window import FRAMES, bench_window, frame_time, until_shown
from tests.support.driver import Driver, mouse
from tests.support.scenes import box, mesh, node, scene, write


def grid_scene(count):
    side = math.ceil(count**0.5)
    places = [[index % side * 2 - side, 0, index // side * 2 - side] for index in range(count)]
    boxes = [
        node(f"B{n}", "StaticBody3D", mesh(), position=place, collider=box(1, 1, 1)) for n, place in enumerate(places)
    ]
    camera = node("Camera", "Camera3D", position=[0, side * 1.6, side * 1.6], rotation=[-45, 0, 0], fov=70, far=2000)
    return scene(node("Sun", "DirectionalLight3D", position=[0, 0, 1]), camera, *boxes)


def drag_ratio(window):
    """A frame in which one body is dragged, to one in which nothing changes. The two take turns."""
    workspace, viewport = window.session.workspace, window.viewport
    workspace.selection.set(
        [min(workspace.tree.root.children, key=lambda it: math.hypot(*it.position) + 99 * it.marked)]
    )
    start = Driver(window, None).handle("X")
    mouse(viewport, "ButtonPress", start)
    still, dragged = [], []
    for step in range(3 + 3 * FRAMES):
        dragged.append(until_settled(viewport, partial(mouse, viewport, "Move", np.add(start, (8 + step, 0)))))
        still.append(until_settled(viewport, viewport.update))
    mouse(viewport, "ButtonRelease", start)
    assert workspace.document.history.count() == 1
    workspace.document.undo()
    return statistics.median(dragged[3:]) / statistics.median(still[3:])


def until_settled(canvas, action):
    """Until the frame is shown, and the panels have caught up too."""
    start = time.perf_counter()
    until_shown(canvas, action)
    QApplication.processEvents()
    return time.perf_counter() - start


def measure(window, path):
    figures = {"open": until_shown(window.viewport, lambda: window.files.open_path(path))}
    figures["editor frame"] = frame_time(window.viewport)
    figures["Play"] = until_shown(window.game_view, window.player.play)
    figures["game frame"] = frame_time(window.game_view)
    window.session.stop()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="append", default=[], metavar="COUNT=FILE")
    peers = dict(entry.split("=", 1) for entry in parser.parse_args().peer)
    with bench_window() as (window, folder):
        window.viewport.makeCurrent()
        print(f"{GL.glGetString(GL.GL_RENDERER).decode()}, 1280x720, wireframes on, milliseconds")
        for count in (1000, 5000):
            figures = measure(window, write(Path(folder, f"{count}.scene.json"), grid_scene(count)))
            line = f"{count:>5} boxes: " + ", ".join(f"{name} {value:.0f}" for name, value in figures.items())
            if str(count) in peers:
                peer = json.loads(Path(peers[str(count)]).read_bytes())["frame_ms"]
                line += f"; the game frame is {figures['game frame'] / peer:.2f} of the peer's {peer:.0f}"
            window.docks["Inspector"].show()
            print(f"{line}; dragging one takes {drag_ratio(window):.2f} of an unchanged frame")
            window.docks["Inspector"].hide()
            window.close_tab(window.session.workspace)


if __name__ == "__main__":
    main()
