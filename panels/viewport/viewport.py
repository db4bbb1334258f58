"""The view of the scene being edited. It passes the mouse to the camera or the tool, and draws only on change."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)

from editor.access import Refused
from editor.guides import guides_of
from editor.placing import Placement
from editor.session import Session
from editor.tools.depths import depth_marks
from editor.tools.tool import Pointer
from panels.theme import icon_coverage
from panels.viewport.lookout import Lookout
from panels.viewport.navigation import Navigation
from panels.viewport.overlay import GizmoOverlay
from panels.widgets import BeforePaint, dropped_files
from runtime.geometry.view import View
from runtime.host.canvas import Canvas
from runtime.host.hud.screen import HudScreen
from runtime.nodes.hud.widget import HudNode
from runtime.render.frame import Frame

_LEFT = Qt.MouseButton.LeftButton
_Modifier = Qt.KeyboardModifier


class Viewport(Canvas):
    menu_asked = Signal(list, QPoint)  # the nodes under the cursor, and where that is on the screen

    def __init__(self, session: Session) -> None:
        super().__init__(icon_coverage)
        self._session = session
        self._navigation = Navigation(self, lambda: session.workspace.camera)
        self._overlay = GizmoOverlay(self)
        self.hud = HudScreen(self)
        self.lookout = Lookout(self, session)
        self._pixel = np.zeros(2)
        self._placement: Placement | None = None
        self.setAcceptDrops(True)
        self._navigation.about_to_move.connect(self.lookout.take_over)
        self._navigation.right_clicked.connect(self._ask_for_menu)
        session.workspace_changed.connect(self._navigation.let_go)
        for signal in (
            self._navigation.moved,
            self.lookout.moved,
            session.selection_changed,
            session.options_changed,
            session.findings_changed,
            session.locks_changed,
            session.assets_changed,
        ):
            signal.connect(self.redraw)
        # One gesture may change many nodes, and the gizmo need only be placed after the last.
        self._gizmo_soon = BeforePaint(self._show_gizmo, self)
        session.edited.connect(self._gizmo_soon.request)
        session.edited.connect(self.update)

    @property
    def view(self) -> View:
        return self.lookout.view

    @property
    def pointer(self) -> Pointer:
        """The pointer at the mouse's last position."""
        return Pointer(self.view, self._pixel)

    def frame(self) -> Frame:
        session, workspace, camera = self._session, self._session.workspace, self._session.looked_through
        self.quality = session.options.quality
        return Frame(
            workspace.stage.draw_list,
            workspace.physics,
            self.view,
            workspace.tree.poses.matrices,
            inspection=session.inspection,
            selected=workspace.selection.nodes,
            outlines=True,
            grid=session.options.grid and not camera,
            overlapping=list({body: None for it in session.overlaps for body in (it.body, it.other)}),
            guides=list(guides_of(workspace, camera)),
            metre_grid=session.options.metre_grid and not camera,
            fog=session.options.fog or camera is not None,
        )

    def redraw(self) -> None:
        self.update()
        self.lookout.refresh()
        self._show_gizmo()

    def place(self, files: list[Path]) -> None:
        """Places the files in the scene, at the centre of the view. Raises Refused."""
        placement = Placement(self._session.workspace, files)
        placement.move(Pointer(self.view, np.divide(self.view_size, 2), snaps=True))
        placement.drop()
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._overlay.resize(event.size())
        self.lookout.fit_if_new()
        self.lookout.refresh()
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
        pointer = self._pointer(event)
        if self._cancel_drag() or self._navigation.press(event):  # a second button cancels a drag
            return
        if event.button() == _LEFT:
            self._session.toolbox.press(pointer)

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

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files := dropped_files(event):
            self._session.settle()
            try:
                self._placement = Placement(self._session.workspace, files)
            except Refused as refusal:
                self._session.warned.emit(str(refusal))
            self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent | QDropEvent) -> None:
        """Moves the placement. A refused drag is accepted too, or the window would open its file as a scene."""
        if self._placement:
            self._placement.move(self._pointer(event))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        if self._placement:
            self._placement.cancel()
        self._placement = None

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragMoveEvent(event)
        if self._placement:
            self._placement.drop()
            self.activateWindow()
            self.setFocus()
        self._placement = None

    def _ask_for_menu(self) -> None:
        position = self.mapToGlobal(QPoint(*self._pixel.astype(int).tolist()))
        self.menu_asked.emit(self._session.toolbox.under(self.pointer), position)

    def _take_key(self, event: QKeyEvent) -> bool:
        if self._navigation.key(event):
            return True
        if event.type() != QEvent.Type.KeyPress or event.key() != Qt.Key.Key_Escape:
            return False
        was_busy = self._cancel_drag() or self._session.workspace.document.cancel_gesture()
        if not was_busy and not self._session.toolbox.forget() and not event.isAutoRepeat():
            self._session.workspace.selection.set([])
        self._show_gizmo()
        return True

    def _cancel_drag(self) -> bool:
        was_pressed = self._session.toolbox.cancel()
        if was_pressed:
            self._show_gizmo()
        return was_pressed

    def _pointer(self, event: QMouseEvent | QDropEvent) -> Pointer:
        self._pixel = np.array([event.position().x(), event.position().y()])
        modifiers = event.modifiers()
        snaps = bool(modifiers & _Modifier.ControlModifier) != self._session.options.snaps
        return Pointer(self.view, self._pixel, snaps, bool(modifiers & _Modifier.ShiftModifier))

    def _show_gizmo(self) -> None:
        self._gizmo_soon.cancel()
        self._show_hud()
        toolbox, view = self._session.toolbox, self.view
        marks = [*depth_marks(self._session.overlaps, toolbox.workspace, view), *toolbox.marks(view)]
        self._overlay.show_gizmo(marks, toolbox.hot_handle, toolbox.readout, self._pixel)

    def _show_hud(self) -> None:
        workspace = self._session.workspace
        selected = [node for node in workspace.selection.nodes if isinstance(node, HudNode)]
        self.hud.follow(workspace.tree if selected or self._session.options.hud else None)
        self.hud.sync(selected)
