"""A script that loops for ever in a game's own process, and the check that the player is told."""

import re
import subprocess

from diorama.runtime.nodes.core.watchdog import LIMIT_VARIABLE

_DIALOG = r"Dialog: .*"

# It loops only at the place that LOOP_IN names. Before that, it arranges to print and close the error's dialog.
LOOP_ON_REQUEST = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def close_dialog():
    if box := QApplication.activeModalWidget():
        print("Dialog:", *box.text().splitlines())
        box.close()

def loop_if_in(place):
    if os.environ.get("LOOP_IN") == place:
        if application := QApplication.instance():
            QTimer(application, interval=20, timeout=close_dialog).start()
        while True:
            try:
                while True: pass
            except: pass

loop_if_in("import")

class Stuck(diorama.Behavior):
    def ready(self, game):
        loop_if_in("ready")

    def update(self, game):
        loop_if_in("update")
"""


def assert_loop_is_reported(command, environment, place, in_dialog=True):
    environment = environment | {"LOOP_IN": place, LIMIT_VARIABLE: "0.3"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    printed = re.sub(_DIALOG, "", done.stderr)
    shown = "".join(re.findall(_DIALOG, done.stdout + done.stderr))
    for report in (printed, shown) if in_dialog else (printed,):
        assert re.search(r"behaviors/mine\.py, line \d+: .*had not returned after 0\.3 s", report)
