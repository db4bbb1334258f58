"""Times the checks for problems in the real window, on 10,000 bodies: `make bench`.

Drawing a viewport is timed elsewhere, so here the viewport draws nothing, and only asks for the bodies to mark.
"""

import math
import time

from PySide6.QtWidgets import QApplication

from tests.benchmarks.window import bench_window
from tests.support.scenes import box, mesh, node, scene, write

COUNT = 10_000
QUIET_SECONDS = 0.3  # how long to go on watching after the results, while the Problems dock fills


def bodies(kind, spacing=2, **props):
    side = math.ceil(COUNT**0.5)
    positions = [[index % side * spacing, 0, index // side * spacing] for index in range(COUNT)]
    return [node(f"B{n}", kind, mesh(), position=it, collider=box(1, 1, 1), **props) for n, it in enumerate(positions)]


SCENES = {
    "no problems": lambda: scene(*bodies("StaticBody3D")),
    "all scaled": lambda: scene(*bodies("StaticBody3D", scale=[1.5, 1.5, 1.5])),
    "all in the floor": lambda: scene(*bodies("RigidBody3D"), node("Floor", "StaticBody3D", collider=box(500, 1, 500))),
    "all overlapping": lambda: scene(*bodies("RigidBody3D", spacing=0.9)),
    "one around all": lambda: scene(node("Big", "RigidBody3D", collider=box(500, 1, 500)), *bodies("StaticBody3D")),
    "a broken path": lambda: scene(node("Camera", "Camera3D", lookAt="../B10000"), *bodies("StaticBody3D")),
}


def watch_checks(window):
    """Turns the event loop until the checks are done, and describes what that took.

    A turn is measured in CPU time, so that other programs do not count. The time to the results is by the clock.
    """
    session = window.session
    session.scenes.current.physics.sync()  # the frame after an edit does this, before any check starts
    start = time.perf_counter()
    longest = 0
    finished = None
    while finished is None or time.perf_counter() < finished + QUIET_SECONDS:
        before = time.thread_time()
        QApplication.processEvents()
        session.penetrations.marked_bodies  # noqa: B018
        longest = max(longest, time.thread_time() - before)
        if finished is None and session.checks.is_up_to_date:
            finished = time.perf_counter()
    figures = {"longest turn": longest, "results after": finished - start}
    return ", ".join(f"{name} {1000 * seconds:,.0f}" for name, seconds in figures.items())


def let_panels_catch_up(window):
    """Handles what an action has queued for the other panels, and leaves the checks waiting to start."""
    for _ in range(5):
        window.session.checks.schedule()
        QApplication.processEvents()
    window.session.checks.schedule()


def lift(edited_scene, count):
    edit = edited_scene.edit(edited_scene.tree.root.children[:count], ("props", "position"), "Lift")
    edit.update(lambda body: [body.position[0], body.position[1] + 0.25, body.position[2]])
    edit.commit()


def main():
    with bench_window() as (window, folder):
        window.docks["Problems"].show()
        window.viewport.setUpdatesEnabled(False)
        scenes = window.session.scenes
        for name, make in SCENES.items():
            window.files.open_path(write(folder / f"{name}.scene.json", make()))
            print(f"{COUNT:,} bodies, {name}, milliseconds:")
            for label, count in (("opening", 0), ("one edit", 1), ("an edit of 1,000", 1000)):
                if count:
                    lift(scenes.current, count)
                let_panels_catch_up(window)
                figures = watch_checks(window)
                print(f"  {label}: {figures} ({len(window.session.checks.diagnostics):,} problems)")
            scenes.current.document.history.setClean()
            window.close_tab(scenes.current)


if __name__ == "__main__":
    main()
