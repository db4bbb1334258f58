"""Opens Sky Steps in the editor's window, and plays it. It fails unless the game advances and is drawn."""

import sys

from PySide6.QtCore import QDeadlineTimer
from PySide6.QtWidgets import QApplication

from diorama.panels.app.launch import open_window

window = open_window(None)
window.files.open_example("sky_steps")
window.play_controller.play()
if (run := window.session.play_mode.run) is None:
    sys.exit("Play did not start.")
game, deadline = run.game, QDeadlineTimer(60_000)
while game.ticks < 30 and not deadline.hasExpired():
    QApplication.processEvents()
is_drawn = window.game_view.renderer.gpu_object_count > 0
window.close()
sys.exit(game.ticks < 30 or not is_drawn)
