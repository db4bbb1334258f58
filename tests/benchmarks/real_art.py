"""Opens and plays levels of real art in the whole editor, each in a process of its own: `make bench`.

`--size 0.2` takes a fifth of each level, `--only models` one of them, and `--folder` keeps the files for the next run.
"""

import argparse
import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from diorama.cli import GC_THRESHOLD
from diorama.panels.app.launch import open_window
from tests.benchmarks.window import time_until_shown
from tests.support.scenes import mesh, write

COUNTS = {"models": 300, "textures": 30, "prefab": 2000, "images": 40}
WRITERS = {
    "models": "write_model_level",
    "textures": "write_texture_level",
    "prefab": "write_prefab_level",
    "images": "write_image_level",
}
# A child inherits its parent's peak memory, so even the files are written by another process.
WRITE = "import sys, pathlib; from tests.support import art_levels; "
WRITE += "getattr(art_levels, sys.argv[1])(pathlib.Path(sys.argv[2]), int(sys.argv[3]))"


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def wait_until(is_done):
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: is_done() and loop.quit())
    timer.start()
    loop.exec()


def wait(seconds):
    end = time.perf_counter() + seconds
    wait_until(lambda: time.perf_counter() >= end)


@contextmanager
def measured(title):
    """Prints how long a block takes, its longest time with no turn of the event loop, and the memory."""
    turns = []

    def turn():
        turns.append((time.perf_counter(), time.thread_time()))

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(turn)
    timer.start()
    turn()
    start_cpu = time.process_time()
    yield
    turn()
    timer.stop()
    gaps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(turns)]
    print(
        f"  {title}: {turns[-1][0] - turns[0][0]:.2f} s ({time.process_time() - start_cpu:.2f} s of CPU);"
        f" longest freeze {max(it[0] for it in gaps):.2f} s ({max(it[1] for it in gaps):.2f} s of the main thread);"
        f" peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB, now {resident_megabytes():.0f} MB",
        flush=True,
    )


def wait_until_idle(window):
    """Waits for the checks, the thumbnails, the next game, and the last frame, which is antialiased."""
    session = window.session
    wait_until(lambda: session.checks.is_up_to_date and not window.assets.files.thumbnails.is_busy)
    wait_until(lambda: not session.play_mode.preparation.is_busy)
    wait(1)


def edit_prefab(window, title, path, prefab):
    """Times from the moment at which the editor looks at the changed file, to the frame that shows it."""
    rebuilt = []
    window.session.scenes.rebuilt.connect(lambda: rebuilt.append(True))
    write(path, prefab)
    with measured(title):
        window.files.file_watcher.check_files()
        wait_until(lambda: rebuilt)
        time_until_shown(window.viewport, window.viewport.update)
    with measured("until idle"):
        wait_until_idle(window)


def edit_prefabs(window, folder):
    from tests.support.art_levels import PREFAB_NAME, crate_prefab  # trimesh would count in other levels' memory

    path = folder / PREFAB_NAME
    edit_prefab(window, "a new colour", path, crate_prefab(color="#3c79b5"))
    edit_prefab(window, "a new size of mesh and collider", path, crate_prefab(1.5))
    edit_prefab(window, "a new node", path, crate_prefab(1.5, extras=[mesh("Post", size=[0.2, 3, 0.2])]))
    edit_prefab(window, "that node deleted, which rebuilds them", path, crate_prefab())


def measure(kind, level):
    gc.set_threshold(GC_THRESHOLD)
    window = open_window(None)
    session = window.session
    window.resize(1560, 860)
    wait(1.5)
    with measured("opening, to the first frame with every asset"):
        window.files.open_path(level)
        wait_until(lambda: not session.assets.library.is_busy)
        time_until_shown(window.viewport, window.viewport.update)
    with measured("until idle"):
        wait_until_idle(window)
    with measured("five frames"):
        for _ in range(5):
            time_until_shown(window.viewport, window.viewport.update)
            wait(0)
    if kind == "prefab":
        edit_prefabs(window, level.parent)
    else:
        for title in ("Play, to the first frame", "Play again"):
            with measured(title):
                time_until_shown(window.game_view, window.play_controller.play)
            with measured("a second of the game, and Stop"):
                wait(1)
                session.play_mode.stop()
                wait(0)
            with measured("until idle"):
                wait_until_idle(window)
    print(f"  problems: {len(session.checks.diagnostics)}")
    window.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1.0)
    parser.add_argument("--only", choices=COUNTS, action="append")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure(options.only[0], options.measure)
        return
    for kind in options.only or COUNTS:
        with tempfile.TemporaryDirectory() as home:
            count = round(COUNTS[kind] * options.size)
            level = (options.folder or Path(home)).absolute() / f"{kind}{count}/level.scene.json"
            if not level.exists():
                subprocess.run([sys.executable, "-c", WRITE, WRITERS[kind], level.parent, str(count)], check=True)
            print(f"{kind}, {count:,}:", flush=True)
            command = [sys.executable, "-m", __spec__.name, "--only", kind, "--measure", level]
            subprocess.run(command, check=True, env=os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home})


if __name__ == "__main__":
    main()
