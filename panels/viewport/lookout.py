"""Controls the viewport's camera, with the widgets that show its view: the axis gizmo in 3D, and rulers in 2D."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from editor.session import Session
from editor.views import SIDES, side_shown, view_through
from panels.viewport.axis_widget import AxisWidget
from panels.viewport.rulers import Ruler
from runtime.geometry.free_camera import OrbitCamera
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.host.canvas import Canvas
from runtime.nodes.cameras import GAME_SIZE


class Lookout(QObject):
    moved = Signal()

    def __init__(self, canvas: Canvas, session: Session) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._session = session
        self.axes = AxisWidget(canvas)
        self.rulers = [Ruler(canvas, axis) for axis in range(2)]
        self.axes.side_chosen.connect(self.look_from)
        self.axes.projection_toggled.connect(self.toggle_projection)
        self.axes.orbited.connect(self._orbit)
        for signal in (session.workspace_changed, session.assets_changed):
            signal.connect(self.fit_if_new)
        for signal in (session.edited, session.play_changed, session.selection_changed):
            signal.connect(self._stop_fitting)

    @property
    def view(self) -> View:
        size, node = self._canvas.view_size, self._session.looked_through
        return view_through(node, size) if node else self._session.workspace.camera.view(size)

    def fit_if_new(self) -> None:
        """Frames the scene until the user first acts, since the window is still resizing and models are loading."""
        workspace = self._session.workspace
        if not workspace.is_framed:
            workspace.camera.frame(workspace.opening_boxes(), self._canvas.view_size)

    def take_over(self) -> None:
        """Prepares the editor's camera to be moved. It starts from the scene camera being looked through, if any."""
        self._session.workspace.is_framed = True
        if node := self._session.looked_through:
            self._session.workspace.camera.take_over(node.view(node.world_matrix, GAME_SIZE))
            self._session.look_through(None)

    def frame_selection(self) -> None:
        """Frames the selection, or the whole scene if nothing is selected."""
        self.take_over()
        workspace = self._session.workspace
        workspace.camera.frame(workspace.stage.boxes(workspace.selection.nodes), self._canvas.view_size)
        self.moved.emit()

    def look_from(self, side: str) -> None:
        self._orbiter().square_up(np.array(SIDES[side]))
        self.moved.emit()

    def toggle_projection(self) -> None:
        self._orbiter().toggle_projection()
        self.moved.emit()

    def refresh(self) -> None:
        view, camera = self.view, self._session.workspace.camera
        self.axes.setVisible(not view.is_flat)
        self.axes.move(self._canvas.width() - self.axes.width() - 8, 8)
        if isinstance(camera, OrbitCamera):
            if side := side_shown(camera):
                caption = f"{side} Ortho" if camera.is_parallel else f"{side} Persp"
            else:
                caption = "Orthographic" if camera.is_parallel else "Perspective"
            self.axes.show_view(view.camera[:3, :3], "Camera" if self._session.looked_through else caption)
        for ruler in self.rulers:
            ruler.setVisible(view.is_flat and self._session.options.rulers)
            if view.is_flat:
                ruler.show_view(view)

    def _orbit(self, pixels: Array) -> None:
        self._orbiter().orbit(pixels * 1.5)
        self.moved.emit()

    def _orbiter(self) -> OrbitCamera:
        self.take_over()
        camera = self._session.workspace.camera
        assert isinstance(camera, OrbitCamera)
        return camera

    def _stop_fitting(self) -> None:
        workspace = self._session.workspace
        document = workspace.document
        if workspace.selection.keys or document.is_busy or document.history.count() or self._session.play:
            workspace.is_framed = True
