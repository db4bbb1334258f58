"""The editor window that benchmarks use, and helpers that time its frames."""

import gc
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings

from diorama.cli import GC_THRESHOLD
from diorama.editor.edited_scene import EditedScene
from diorama.panels.app.main_window import MainWindow
from diorama.panels.theme import apply_theme
from diorama.runtime.host.application import start_application

FRAMES = 20


def time_until_shown(canvas, action):
    """Returns the milliseconds from an action to the next frame on the screen."""
    loop = QEventLoop()
    start = time.perf_counter()
    action()
    canvas.frameSwapped.connect(loop.quit)
    loop.exec()
    canvas.frameSwapped.disconnect(loop.quit)
    return (time.perf_counter() - start) * 1000


def frame_time(canvas):
    return sum([time_until_shown(canvas, canvas.update) for _ in range(3 + FRAMES)][3:]) / FRAMES


def fix_view_sizes(window):
    """Makes the viewport and the game's view 1280×720, with only the scene tree beside them."""
    for canvas in (window.viewport, window.game_view):
        canvas.setFixedSize(1280, 720)
    for dock in window.docks.values():
        dock.setVisible(dock.objectName() == "Scene")
    window.resize(1560, 860)


@contextmanager
def bench_window():
    """Yields a window with views of 1280×720, and a temporary folder for its settings and scenes."""
    gc.set_threshold(GC_THRESHOLD)
    apply_theme(start_application())
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, folder)
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        window = MainWindow(EditedScene.new(3))
        fix_view_sizes(window)
        time_until_shown(window.viewport, window.show)
        yield window, Path(folder)
        window.close()
