"""The Replay panel's plots."""

import numpy as np

from diorama.panels.replay.plots import ReplayPlots
from tests.support.editor_driver import pixels


def test_a_curve_is_drawn_in_colour(themed, qtbot):
    plots = ReplayPlots()
    qtbot.addWidget(plots)
    plots.resize(600, 300)
    with qtbot.waitExposed(plots):
        plots.show()
    steps = np.arange(300)
    plots.show_run({"wave": np.column_stack([steps, np.sin(steps / 20)])}, {}, {}, (0, 300), 0)

    def coloured_pixels():
        inside_axes = pixels(plots.grab().toImage())[:, 60:450, :3]
        return (np.ptp(inside_axes, axis=2) > 60).sum()

    qtbot.waitUntil(lambda: bool(coloured_pixels() > 200))
