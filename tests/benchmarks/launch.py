"""Run by `large_scenes` in a process of its own: opens a scene, plays it, and prints its figures as JSON."""

import gc
import json
import resource
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from diorama import cli
from diorama.panels.app.launch import open_window
from tests.benchmarks.window import time_until_shown


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def main():
    gc.set_threshold(cli.GC_THRESHOLD)
    window = open_window(Path(sys.argv[1]))
    time_until_shown(window.viewport, window.viewport.update)
    figures = {"open_ms": (time.time() - float(sys.argv[2])) * 1000}
    wait(2)
    figures["editor_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    before = time.process_time()
    wait(2)
    figures["idle_cpu_ms"] = (time.process_time() - before) * 1000
    figures["play_ms"] = time_until_shown(window.game_view, window.play_controller.play)
    figures["play_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    window.session.play_mode.stop()
    print(json.dumps(figures))
    window.close()


if __name__ == "__main__":
    main()
