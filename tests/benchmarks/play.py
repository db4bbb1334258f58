"""Measures what Play adds to a game: the time to record each step, and memory over many runs. `make bench`."""

import ctypes
import gc
import os
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_session import PlaySession
from diorama.panels.app.main_window import MainWindow
from diorama.runtime.host.application import start_application
from tests.benchmarks.physics_step import boxes_2d, boxes_3d, compare, played
from tests.support.scenes import as_file

EXAMPLE = ("examples/courtyard.scene.json", "courtyard.scene.json")
ROUNDS = 100


@contextmanager
def recorded(data):
    with (
        closing(EditedScene(as_file(data), is_on_disk=False)) as edited_scene,
        closing(PlaySession(edited_scene)) as play,
    ):
        yield play.game.tick


def resident_megabytes():
    """Has glibc hand back freed memory first. With large meshes, what it keeps varies by 80 MB from round to round."""
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def growth_over_runs(application):
    window = MainWindow(EditedScene.from_resource(*EXAMPLE))
    window.show()
    for turn in range(ROUNDS + 1):
        window.play_controller.play()
        for _ in range(30):
            window.play_controller.step()
        window.game_view.grabFramebuffer()
        window.session.play_mode.stop()
        application.processEvents()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn == 0:  # the first run loads SDL and compiles the shaders
            before = resident_megabytes()
    print(f"{ROUNDS} rounds of Play and Stop: memory grew by {resident_megabytes() - before:.1f} MB")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        growth_over_runs(start_application())
        with closing(EditedScene.from_resource(*EXAMPLE)) as example:
            scenes = {
                "the courtyard": example.document.file.data,
                "1,000 3D boxes": boxes_3d(),
                "1,000 2D boxes": boxes_2d(),
            }
        for title, data in scenes.items():
            compare(f"Recording {title}", partial(recorded, data), partial(played, data), "unrecorded")
