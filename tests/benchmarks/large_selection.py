"""Times edits of a selection of many bodies in the editor's window: `make bench`.

An edit is timed until the panels have caught up and the physics world holds the new wireframes. The window does not
paint meanwhile, and the frame that follows is timed separately, since its cost depends on the OpenGL driver. The
checks for problems, which start once the user pauses, are switched off.
"""

import argparse
import math
import statistics
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from diorama.editor.operations.hierarchy import reparent
from tests.benchmarks.window import bench_window, time_until_shown
from tests.support.editor_driver import EditorDriver, mouse
from tests.support.scenes import box, mesh, node, scene, write

DRAG_STEPS = 15
RUNS = 3


def grid_scene(count, dimension):
    """Returns a scene with a grid of static bodies, each with a mesh, and an empty node to move them under."""
    side = math.ceil(count**0.5)
    bodies = []
    for index in range(count):
        x, y = index % side * 2 - side, index // side * 2 - side
        if dimension == 3:
            body = node(f"B{index}", "StaticBody3D", mesh(), position=[x, 0, y], collider=box(1, 1, 1))
        else:
            visual, collider = node("Mesh", "ColorRect2D", size=[40, 40]), {"shape": "rect", "size": [40, 40]}
            body = node(f"B{index}", "StaticBody2D", visual, position=[x * 40, y * 40], collider=collider)
        bodies.append(body)
    holder = node("Holder", f"Node{dimension}D", position=[1] * dimension)
    return scene(holder, *bodies, dimension=dimension)


class SelectionBench:
    def __init__(self, window, clock, runs):
        self.window = window
        self.editor = EditorDriver(window, None)
        self.edited_scene = self.editor.edited_scene
        self.clock = clock
        self.runs = runs
        self.times = {}
        self.frame_times = {}

    def measure(self, name, work):
        self.window.setUpdatesEnabled(False)
        start = self.clock()
        work()
        QApplication.processEvents()
        self.edited_scene.physics.sync()
        done = self.clock()
        time_until_shown(self.window.viewport, partial(self.window.setUpdatesEnabled, True))
        self.times.setdefault(name, []).append((done - start) * 1000)
        self.frame_times.setdefault(name, []).append((self.clock() - done) * 1000)

    def select_bodies(self):
        self.edited_scene.selection.set(self.edited_scene.tree.root.children[1:])

    def selecting(self):
        for _ in range(self.runs):
            self.measure("deselect", partial(self.edited_scene.selection.set, []))
            self.measure("select", self.select_bodies)

    def drag(self, tool, handle):
        viewport = self.window.viewport
        self.select_bodies()
        self.window.commands[f"tool.{tool}"].trigger()
        start = self.editor.handle(handle)
        mouse(viewport, "ButtonPress", start)
        self.measure(f"{tool}: first step", partial(mouse, viewport, "Move", np.add(start, 8)))
        for step in range(1, 1 + DRAG_STEPS * self.runs // RUNS):
            self.measure(f"{tool}: step", partial(mouse, viewport, "Move", np.add(start, (8 + 3 * step, 8))))
        self.measure(f"{tool}: release", partial(mouse, viewport, "ButtonRelease", start))
        self.undo_and_redo(tool)

    def command(self, name, work=None):
        for _ in range(self.runs):
            self.select_bodies()
            QApplication.processEvents()
            self.measure(name, work or self.window.commands[name].trigger)
            self.undo_and_redo(name)

    def undo_and_redo(self, name):
        history, commands = self.edited_scene.document.history, self.window.commands
        assert history.index() == 1, f"{name} made no undo step"
        self.measure(f"{name}: undo", commands["undo"].trigger)
        self.measure(f"{name}: redo", commands["redo"].trigger)
        commands["undo"].trigger()
        assert history.index() == 0

    def copy_and_paste(self):
        self.select_bodies()
        for _ in range(self.runs):
            self.measure("copy", self.window.commands["copy"].trigger)
        self.command("paste")

    def reparent(self):
        edit = partial(reparent, self.edited_scene, self.edited_scene.selection.nodes, self.editor.node("Holder"))
        self.window.commands.run_command(edit)

    def set_friction(self):
        self.editor.row("friction").editor.set(0.25)

    def edits(self):
        return {
            "select": self.selecting,
            "move": partial(self.drag, "move", "X"),
            "rotate": partial(self.drag, "rotate", "Y" if self.edited_scene.tree.dimension == 3 else "Z"),
            "scale": partial(self.drag, "scale", "even"),
            "inspector": partial(self.command, "inspector", self.set_friction),
            "reparent": partial(self.command, "reparent", self.reparent),
            "paste": self.copy_and_paste,
            **{name: partial(self.command, name) for name in ("duplicate", "group", "delete", "hide", "to_RigidBody")},
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edits", nargs="*", help="the edits to time, such as move or duplicate; by default all")
    parser.add_argument("--count", type=int, default=1000, help="how many bodies are selected")
    parser.add_argument("--dimension", type=int, choices=(2, 3), help="by default both")
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--cpu", action="store_true", help="count the main thread's CPU time, for a busy machine")
    options = parser.parse_args()
    with bench_window() as (window, folder):
        window.docks["Inspector"].show()
        for timer in window.session.checks.findChildren(QTimer):
            timer.blockSignals(True)
        for dimension in [options.dimension] if options.dimension else [3, 2]:
            path = write(folder / f"{dimension}d.scene.json", grid_scene(options.count, dimension))
            time_until_shown(window.viewport, partial(window.files.open_path, path))
            bench = SelectionBench(window, time.thread_time if options.cpu else time.perf_counter, options.runs)
            for name, run in bench.edits().items():
                if name in options.edits or not options.edits:
                    run()
            print(f"{options.count:,} selected bodies in {dimension}D, median milliseconds (and of the frame after):")
            for name, times in bench.times.items():
                print(
                    f"  {name:20} {statistics.median(times):6.0f}  ({statistics.median(bench.frame_times[name]):.0f})"
                )


if __name__ == "__main__":
    main()
