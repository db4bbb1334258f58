"""Run by other benchmarks in a process of its own: opens a scene, plays it, and prints its figures as JSON."""

import gc
import json
import re
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from diorama import cli

gc.set_threshold(cli.GC_THRESHOLD)  # before the panels are imported, as the `diorama` command does

from diorama.panels.app.launch import open_window  # noqa: E402
from tests.benchmarks.window import fix_view_sizes, frame_time, time_until_shown  # noqa: E402


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def peak_megabytes():
    """`getrusage` would give the parent's peak, if that is higher."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def show_every_asset(window):
    loading = [it for it in window.session.scenes.current.tree.nodes.values() if it.is_loading]
    while loading := [it for it in loading if it.is_loading]:
        wait(0.01)
    time_until_shown(window.viewport, window.viewport.update)


def wait_until_idle():
    """Waits for the checks, the thumbnails and any other work that follows opening."""
    busy_seconds = 1.0
    while busy_seconds > 0.01:
        before = time.process_time()
        wait(1)
        busy_seconds = time.process_time() - before


def main():
    window = open_window(Path(sys.argv[1]))
    show_every_asset(window)
    figures = {"open_ms": (time.time() - float(sys.argv[2])) * 1000}
    wait_until_idle()
    figures["editor_mb"] = peak_megabytes()
    before = time.process_time()
    wait(2)
    figures["idle_cpu_ms"] = (time.process_time() - before) * 1000
    figures["play_ms"] = time_until_shown(window.game_view, window.play_controller.play)
    figures["play_mb"] = peak_megabytes()
    fix_view_sizes(window)
    figures["frame_ms"] = frame_time(window.game_view)
    window.session.play_mode.stop()
    print(json.dumps(figures))
    window.close()


if __name__ == "__main__":
    main()
