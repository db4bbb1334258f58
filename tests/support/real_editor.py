"""Runs the editor as a user would, in a process and on an X server of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager

from diorama import resources

_LAUNCH = """
import sys, time
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from diorama.panels.app.launch import open_window
window = open_window(Path(sys.argv[1]))
edited_scene = window.session.scenes.current
exec(sys.argv[2])
QApplication.exec()
"""


@contextmanager
def x_server():
    """Yields the process, and the name of its display."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server, f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def real_editor(scene, display, home, code):
    """Yields the process. It runs `code` once its `window` is open, and its standard output is a pipe."""
    folders = {"XDG_DATA_HOME": str(home / "data"), "XDG_CONFIG_HOME": str(home / "settings")}
    environment = os.environ | folders | {"DISPLAY": display}
    environment.pop("SESSION_MANAGER", None)
    command = [sys.executable, "-u", "-c", _LAUNCH, scene, code]
    with subprocess.Popen(command, env=environment, cwd=resources.ROOT.parent, stdout=subprocess.PIPE, text=True) as it:
        try:
            yield it
        finally:
            it.kill()
