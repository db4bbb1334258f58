"""Controls the viewport's camera, with the widgets that show its view: the axis gizmo in 3D, and rulers in 2D."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from diorama.editor.session import Session
from diorama.editor.viewport.camera_preview import AXIS_VIEWS, axis_view_name, preview_view
from diorama.panels.viewport.axis_widget import AxisWidget
from diorama.panels.viewport.rulers import Ruler
from diorama.runtime.geometry.free_camera import OrbitCamera
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.nodes.visual.cameras import GAME_SIZE


class ViewportCamera(QObject):
    moved = Signal()

    def __init__(self, canvas: GLWidget, session: Session) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._session = session
        self.axes = AxisWidget(canvas)
        self.rulers = [Ruler(canvas, axis) for axis in range(2)]
        self.axes.side_chosen.connect(self.look_from)
        self.axes.projection_toggled.connect(self.toggle_projection)
        self.axes.orbited.connect(self._orbit)
        for signal in (session.edited_scene_changed, session.assets_changed):
            signal.connect(self.auto_frame)
        for signal in (session.edited, session.play_changed, session.selection_changed):
            signal.connect(self._stop_auto_framing)

    @property
    def view(self) -> View:
        size, node = self._canvas.view_size, self._session.preview_camera
        return preview_view(node, size) if node else self._session.edited_scene.camera.view(size)

    def auto_frame(self) -> None:
        """Frames the scene until the user first acts, since the window is still resizing and models are loading."""
        edited_scene = self._session.edited_scene
        if not edited_scene.is_framed:
            edited_scene.camera.frame(edited_scene.initial_view_bounds(), self._canvas.view_size)

    def begin_navigation(self) -> None:
        """Prepares the editor's camera to be moved. It starts from the scene camera being looked through, if any."""
        self._session.edited_scene.is_framed = True
        if node := self._session.preview_camera:
            self._session.edited_scene.camera.match_view(node.view(node.world_matrix, GAME_SIZE))
            self._session.set_preview_camera(None)

    def frame_selection(self) -> None:
        """Frames the selection, or the whole scene if nothing is selected."""
        self.begin_navigation()
        edited_scene = self._session.edited_scene
        edited_scene.camera.frame(edited_scene.stage.world_bounds(edited_scene.selection.nodes), self._canvas.view_size)
        self.moved.emit()

    def look_from(self, side: str) -> None:
        self._orbit_camera().align_to_axis(np.array(AXIS_VIEWS[side]))
        self.moved.emit()

    def toggle_projection(self) -> None:
        self._orbit_camera().toggle_projection()
        self.moved.emit()

    def refresh(self) -> None:
        view, camera = self.view, self._session.edited_scene.camera
        self.axes.setVisible(not view.is_2d)
        self.axes.move(self._canvas.width() - self.axes.width() - 8, 8)
        if isinstance(camera, OrbitCamera):
            if side := axis_view_name(camera):
                caption = f"{side} Ortho" if camera.is_parallel else f"{side} Persp"
            else:
                caption = "Orthographic" if camera.is_parallel else "Perspective"
            self.axes.show_view(view.camera[:3, :3], "Camera" if self._session.preview_camera else caption)
        for ruler in self.rulers:
            ruler.setVisible(view.is_2d and self._session.options.rulers)
            if view.is_2d:
                ruler.show_view(view)

    def _orbit(self, pixels: Array) -> None:
        self._orbit_camera().orbit(pixels * 1.5)
        self.moved.emit()

    def _orbit_camera(self) -> OrbitCamera:
        self.begin_navigation()
        camera = self._session.edited_scene.camera
        assert isinstance(camera, OrbitCamera)
        return camera

    def _stop_auto_framing(self) -> None:
        edited_scene = self._session.edited_scene
        document = edited_scene.document
        if (
            edited_scene.selection.keys
            or document.has_open_transaction
            or document.history.count()
            or self._session.play
        ):
            edited_scene.is_framed = True
