"""The view of the scene being edited. It passes the mouse to the camera or the tool, and draws only on change."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from editor.session import Session
from editor.tools.depths import depth_marks
from editor.tools.tool import Pointer
from panels.theme import icon_coverage
from panels.viewport.navigation import Navigation
from panels.viewport.overlay import GizmoOverlay
from runtime.geometry.view import View
from runtime.host.canvas import Canvas
from runtime.render.frame import Frame

_LEFT = Qt.MouseButton.LeftButton
_Modifier = Qt.KeyboardModifier


class Viewport(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(icon_coverage)
        self._session = session
        self._navigation = Navigation(self, lambda: session.workspace.camera)
        self._overlay = GizmoOverlay(self)
        self._pixel = np.zeros(2)
        self._navigation.moved.connect(self.redraw)
        self._is_opening = True  # until the user acts, the scene is framed again as the window settles on its size
        for signal in (self._navigation.moved, session.edited, session.selection_changed, session.play_changed):
            signal.connect(self._stop_opening)
        session.workspace_changed.connect(self._frame_new_scene)
        for signal in (session.selection_changed, session.options_changed, session.findings_changed):
            signal.connect(self.redraw)
        # One gesture may change many nodes, and the gizmo need only be placed after the last.
        self._gizmo_soon = QTimer(self, singleShot=True)
        self._gizmo_soon.timeout.connect(self._show_gizmo)
        session.edited.connect(self._gizmo_soon.start)
        session.edited.connect(self.update)

    @property
    def view(self) -> View:
        return self._session.workspace.camera.view(self.view_size)

    def frame(self) -> Frame:
        workspace = self._session.workspace
        return Frame(
            workspace.stage.draw_list,
            workspace.physics,
            self.view,
            workspace.tree.poses.matrices,
            inspection=self._session.inspection,
            selected=workspace.selection.nodes,
            grid=True,
            overlapping=list({body: None for it in self._session.overlaps for body in (it.body, it.other)}),
        )

    def redraw(self) -> None:
        self.update()
        self._show_gizmo()

    def frame_selection(self) -> None:
        """With nothing selected, the whole scene."""
        workspace = self._session.workspace
        workspace.camera.frame(workspace.stage.boxes(workspace.selection.nodes), self.view_size)
        self._stop_opening()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._overlay.resize(event.size())
        if self._is_opening:
            self._frame_new_scene()
        self._show_gizmo()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._take_key(event):
            event.accept()
            return True
        if event.type() == QEvent.Type.FocusOut:
            self._navigation.let_go()
            self._cancel_drag()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._cancel_drag() or self._navigation.press(event):  # a second button calls a drag off
            return
        if event.button() == _LEFT:
            self._session.toolbox.press(self._pointer(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.move(event):
            self._session.toolbox.move(self._pointer(event))
            self._show_gizmo()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.release(event) and event.button() == _LEFT:
            self._session.toolbox.release()
            self._show_gizmo()

    def leaveEvent(self, event: QEvent) -> None:
        self._session.toolbox.leave()
        self._show_gizmo()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._navigation.wheel(event)

    def _take_key(self, event: QKeyEvent) -> bool:
        if self._navigation.key(event):
            return True
        if event.type() != QEvent.Type.KeyPress or event.key() != Qt.Key.Key_Escape:
            return False
        if not self._cancel_drag() and not self._session.toolbox.forget() and not event.isAutoRepeat():
            self._session.workspace.selection.set([])
        self._show_gizmo()
        return True

    def _cancel_drag(self) -> bool:
        was_pressed = self._session.toolbox.cancel()
        if was_pressed:
            self._show_gizmo()
        return was_pressed

    def _pointer(self, event: QMouseEvent) -> Pointer:
        self._pixel = np.array([event.position().x(), event.position().y()])
        held = event.modifiers()
        return Pointer(
            self.view, self._pixel, bool(held & _Modifier.ControlModifier), bool(held & _Modifier.ShiftModifier)
        )

    def _stop_opening(self) -> None:
        self._is_opening = False

    def _frame_new_scene(self) -> None:
        workspace = self._session.workspace
        self._navigation.let_go()
        workspace.camera.frame(workspace.opening_boxes(), self.view_size)
        self.redraw()

    def _show_gizmo(self) -> None:
        toolbox, view = self._session.toolbox, self.view
        marks = [*depth_marks(self._session.overlaps, toolbox.workspace, view), *toolbox.marks(view)]
        self._overlay.show_gizmo(marks, toolbox.hot_handle, toolbox.readout, self._pixel)
