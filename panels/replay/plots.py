"""The stacked plots of a run, which share one time axis and one cursor."""

import html
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QMouseEvent

from diorama.editor.play.replay.monitors import Curves
from diorama.panels.theme import COLORS

_CURVE_COLORS = ("#6cb2ff", "#6fdc8c", "#f2c45a", "#fc8f8f", "#c79bff", "#5fe0d8", "#ff9ed1", "#dfe3ea")
_AXIS_PIXELS = 34
_LEGEND_PIXELS = 125
_MIN_SPAN_SECONDS = 5


def _tick_font() -> QFont:
    font = QFont()  # Qt 6.8 crashes on a font whose family is ""
    font.setPointSize(7)
    return font


class Plot:
    def __init__(self, layout: Any, row: int, title: str) -> None:
        self._title = title
        self.item = layout.addPlot(row, 0, enableMenu=False)
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.item.hideAxis("bottom")
        self.item.getAxis("left").setWidth(_AXIS_PIXELS)
        self.item.getAxis("left").setStyle(maxTickLevel=0, tickFont=_tick_font())
        self.legend = layout.addLabel("", row, 1, justify="left", size="8pt")
        self.legend.setFixedWidth(_LEGEND_PIXELS)
        self.cursor = pyqtgraph.InfiniteLine(pen=COLORS["text"])
        self.item.addItem(self.cursor, ignoreBounds=True)
        self.curves: dict[str, Any] = {}

    def show(self, curves: Curves, span: tuple[float, float], step: int) -> None:
        """Draws the curves, and lists the value of each at the cursor in the legend."""
        for name in self.curves.keys() - curves.keys():
            self.item.removeItem(self.curves.pop(name))
        entries = []
        for index, (name, rows) in enumerate(curves.items()):
            color = _CURVE_COLORS[index % len(_CURVE_COLORS)]
            if name not in self.curves:
                self.curves[name] = self.item.plot(connect="finite", autoDownsample=False)
            self.curves[name].setData(rows[:, 0] / 60, rows[:, 1], pen=color)
            known = rows[rows[:, 0] <= step, 1]
            value = f"{known[-1]:.3g}" if len(known) and np.isfinite(known[-1]) else "–"
            entries.append(f"<span style='color: {color}'>{html.escape(name)}&nbsp;{value}&nbsp;</span>")
        self.item.setXRange(*span, padding=0.005)
        self.cursor.setValue(step / 60)
        self.legend.item.setTextWidth(_LEGEND_PIXELS)
        self.legend.setText(f"<b>{self._title}</b><br>{' '.join(entries)}", color=COLORS["dim"])
        self.legend.setMinimumHeight(0)


class ReplayPlots(pyqtgraph.GraphicsLayoutWidget):  # type: ignore[misc]
    step_chosen = Signal(int)

    def __init__(self) -> None:
        pyqtgraph.setConfigOptions(background=COLORS["panel"], foreground=COLORS["dim"])
        super().__init__()
        self.ci.setContentsMargins(0, 4, 0, 0)
        self.ci.setSpacing(6)
        titles = ("Time, ms", "Watched", "Actions")
        self.times, self.values, self.actions_used = (Plot(self.ci, row, title) for row, title in enumerate(titles))
        self.actions_used.item.showAxis("bottom")
        self.actions_used.item.getAxis("bottom").setStyle(tickFont=_tick_font())
        self.actions_used.item.setYRange(-1, 1, padding=0.1)

    def show_run(self, times: Curves, values: Curves, actions: Curves, steps: tuple[int, int], step: int) -> None:
        span = (steps[0] / 60, max(steps[1] / 60, _MIN_SPAN_SECONDS))
        self.times.show(times, span, step)
        self.values.show(values, span, step)
        for part in (self.values.item, self.values.legend):
            part.setVisible(bool(values))
        self.ci.layout.setRowMaximumHeight(1, 10_000 if values else 0)
        self.actions_used.show(actions, span, step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            seconds = self.times.item.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self.step_chosen.emit(round(seconds * 60))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Ignores the release, since pyqtgraph never received the press."""
