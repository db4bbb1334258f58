"""The markers of the findings over one viewport, and what a click on one does."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from diorama.editor.exploring.report import Finding, Status
from diorama.editor.session import Session
from diorama.panels.explore.badges import badge, status_color
from diorama.panels.explore.finding_actions import FindingActions
from diorama.panels.explore.labels import hover_label, paint_labels, short_label
from diorama.panels.explore.run_painting import paint_gap, paint_player, paint_trail
from diorama.panels.viewport.viewport import Viewport
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View

_RADIUS, _SELECTED_RADIUS = 11, 14
_LIFT_PIXELS = 20  # a marker stands above its target, which can then still be seen and clicked
_LIFT_METRES, _MAX_EXTRA_LIFT_PIXELS = 0.4, 40
_MAX_LABELS = 12


class FindingMarkers(QWidget):
    def __init__(self, viewport: Viewport, session: Session, actions: FindingActions) -> None:
        super().__init__(viewport)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._viewport, self._session, self._actions = viewport, session, actions
        self._findings: list[Finding] = []  # in the order in which they are painted
        self._positions = np.zeros((0, 3))
        self._view_matrix = np.eye(4)
        self._hovered: Finding | None = None
        self._pressed: Finding | None = None
        self.lower()  # the gizmo is painted over it
        viewport.installEventFilter(self)
        viewport.overlay_refreshed.connect(self._follow_view)
        session.explore.changed.connect(self._refresh)
        self._refresh()

    def centres(self) -> dict[Finding, Array]:
        """Returns the pixel of each marker that is in view."""
        view = self._viewport.view
        pixels = view.project(self._positions)
        with np.errstate(divide="ignore"):
            lifts = _LIFT_METRES * self._session.scenes.current.metre / view.pixel_sizes(self._positions)
        pixels[:, 1] -= _LIFT_PIXELS + np.minimum(lifts, _MAX_EXTRA_LIFT_PIXELS)
        is_in_view = ((pixels > -_RADIUS) & (pixels < np.add(view.size, _RADIUS))).all(axis=1)
        return {self._findings[it]: pixels[it] for it in np.flatnonzero(is_in_view)}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._viewport.size())
        elif event.type() == QEvent.Type.Leave:
            self._set_hovered(None)
        return isinstance(event, QMouseEvent) and bool(self._findings) and self._handle_mouse(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        results, view = self._session.explore.results, self._viewport.view
        selected, centres = results.selected, self.centres()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(0.55 if results.is_stale else 1)
            if selected:
                self._paint_run(painter, view, selected)
            for finding, centre in sorted(centres.items(), key=lambda it: it[0] is selected):
                is_large = finding in (selected, self._hovered)
                _paint_marker(painter, finding.status, centre, _SELECTED_RADIUS if is_large else _RADIUS)
            painter.setOpacity(1)
            paint_labels(painter, self.width(), islice(self._labels(centres), _MAX_LABELS))

    def _refresh(self) -> None:
        explore = self._session.explore
        findings = explore.results.findings if explore.is_shown else []
        self._findings = [it for it in reversed(findings) if it.status is not Status.WIN]
        self._positions = np.reshape([it.position for it in self._findings], (-1, 3))
        self._hovered = next((it for it in self._findings if self._hovered and it.key == self._hovered.key), None)
        self.resize(self._viewport.size())
        self.setVisible(bool(findings))
        self.update()

    def _follow_view(self) -> None:
        if self.isVisible() and not np.array_equal(matrix := self._viewport.view.matrix, self._view_matrix):
            self._view_matrix = matrix
            self.update()

    def _handle_mouse(self, event: QMouseEvent) -> bool:
        """Returns whether a marker has taken the event."""
        kind, is_left = event.type(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            self._set_hovered(None if event.buttons() else self._finding_under(event))
        elif kind == QEvent.Type.MouseButtonRelease and is_left and (pressed := self._pressed):
            self._pressed = None
            if (finding := self._finding_under(event)) and finding.key == pressed.key:
                (self._actions.watch if self._click_watches(finding) else self._actions.select)(finding)
            return True
        elif kind != QEvent.Type.MouseButtonRelease and is_left:
            is_double = kind == QEvent.Type.MouseButtonDblClick
            finding = self._finding_under(event, yields_to_handles=not is_double)
            self._pressed = None if is_double else finding
            if finding and is_double:
                self._actions.watch(finding)
            return finding is not None
        return False

    def _finding_under(self, event: QMouseEvent, yields_to_handles: bool = True) -> Finding | None:
        """A marker takes no click from a tool that paints or places, from a handle, or with a modifier held."""
        tool_input = self._viewport.tool_input
        is_on_handle = yields_to_handles and tool_input.hovered_handle
        if not tool_input.tool.selects_on_click or is_on_handle or event.modifiers():
            return None
        mouse, centres = (event.position().x(), event.position().y()), self.centres()
        is_near = np.linalg.norm(np.reshape(list(centres.values()), (-1, 2)) - mouse, axis=1) <= _RADIUS + 1
        return list(centres)[np.flatnonzero(is_near)[-1]] if is_near.any() else None

    def _set_hovered(self, finding: Finding | None) -> None:
        if finding is not self._hovered:
            self._hovered = finding
            self.update()

    def _paint_run(self, painter: QPainter, view: View, finding: Finding) -> None:
        edited_scene, exploration = self._session.scenes.current, self._session.explore.results.exploration
        if finding.proof and len(finding.proof.trail):
            paint_trail(painter, view, edited_scene, finding.proof.trail)
        middle = finding.position if finding.status is Status.TRAP else finding.nearest
        if middle is not None and exploration and exploration.map:
            agent, layout = exploration.map.agent, exploration.map.layout
            half_axis = layout.to_scene(np.array([0, 0, max(agent.height / 2 - agent.radius, 0)]))
            paint_player(painter, view, middle, half_axis, agent.radius)
        if finding.nearest is not None:
            paint_gap(painter, view, finding.nearest, finding.position, status_color(finding.status))

    def _labels(self, centres: dict[Finding, Array]) -> Iterator[tuple[Finding, Array, str]]:
        """Yields the most important first."""
        results, hovered = self._session.explore.results, self._hovered
        selected = results.selected
        if hovered and hovered in centres:
            yield hovered, centres[hovered], hover_label(hovered, self._click_watches(hovered))
        if selected and selected in centres and selected is not hovered and selected.problem:
            yield selected, centres[selected], selected.detail
        for finding in [] if results.is_stale else reversed(centres):
            if finding not in (hovered, selected) and (text := short_label(finding)):
                yield finding, centres[finding], text

    def _click_watches(self, finding: Finding) -> bool:
        """The first click on a missed target or a surprise only selects it, which shows where its run ends."""
        is_selected = finding is self._session.explore.results.selected
        return bool(finding.proof) and (finding.status in (Status.REACHED, Status.TRAP) or is_selected)


def _paint_marker(painter: QPainter, status: Status, centre: Array, radius: int) -> None:
    x, y = centre.round().tolist()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 70))
    painter.drawEllipse(QPointF(x, y + 1), radius + 1, radius + 1)
    painter.setBrush(QColor("white"))
    painter.drawPolygon(
        QPolygonF([QPointF(x - 6, y + radius - 3), QPointF(x + 6, y + radius - 3), QPointF(x, y + radius + 6)])
    )
    badge(status, has_rim=True).paint(painter, QRect(int(x) - radius, int(y) - radius, 2 * radius, 2 * radius))
