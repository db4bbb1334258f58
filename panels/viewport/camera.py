"""Controls a viewport's camera, with the widgets that show its view: the axis gizmo in 3D, and rulers in 2D."""

import copy
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from PySide6.QtCore import QObject, QPoint, QRect, Signal

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.editor.transform.parallax_view import centre_that_shows, drawn_shift
from diorama.editor.viewport.camera_preview import AXIS_VIEWS, axis_view_name, preview_view
from diorama.panels.viewport.axis_widget import AxisWidget
from diorama.panels.viewport.navigation import size_of
from diorama.panels.viewport.placement_watcher import PlacementWatcher
from diorama.panels.viewport.rulers import Ruler
from diorama.runtime.geometry.free_camera import FreeCamera, FreeCamera2D, OrbitCamera, enclosing_box, free_camera
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import GAME_SIZE, View
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.visual.cameras import Camera

_LEGEND_CORNER = QPoint(360, 36)  # the bottom right of the collider legend, which lies over the first pane
_STARTING_SIDES = {1: "Top", 2: "Front", 3: "Right"}  # by the number of the pane


class ViewportCamera(QObject):
    """One viewport's own camera for each scene, and the scene's camera that it may be looking through.

    The scene stays where it is on the screen when a panel changes the viewport's place or size. A 2D camera pans to
    make up for that. A 3D camera stays, and the viewport shows another part of its picture.
    """

    moved = Signal()
    placement_changed = Signal()  # the canvas has another place or size

    def __init__(self, canvas: GLWidget, session: Session, pane_number: int, main: "ViewportCamera | None") -> None:
        """In a scene that this pane has not shown yet, it starts by looking at what `main` looks at."""
        super().__init__(canvas)
        self.pane_number = pane_number
        self.is_in_view = True
        self._main = main
        self._canvas = canvas
        self._scenes = session.scenes
        self._play_mode = session.play_mode
        self._preferences = session.view_options.preferences
        self._cameras: WeakKeyDictionary[EditedScene, FreeCamera] = WeakKeyDictionary()
        self._auto_framed: WeakSet[EditedScene] = WeakSet()
        self._shown: WeakSet[EditedScene] = WeakSet()
        self._picture_3d: QRect | None = None  # None while it is the whole canvas
        self.previewed: Camera | None = None
        self.axes = AxisWidget(canvas)
        self.rulers = [Ruler(canvas, axis) for axis in range(2)]
        self.axes.side_chosen.connect(self.look_from)
        self.axes.projection_toggled.connect(self.toggle_projection)
        self.axes.orbited.connect(self._orbit)
        self._scenes.switched.connect(self._switch_camera)
        self._scenes.edited.connect(self._leave_deleted_camera)
        for signal in (self._scenes.switched, session.assets.loaded):
            signal.connect(self.auto_frame)
        for signal in (self._scenes.edited, self._play_mode.changed, self._scenes.selection_changed):
            signal.connect(self._stop_auto_framing)
        placement = PlacementWatcher(canvas)
        placement.shifted.connect(self._keep_scene_in_place)
        placement.window_changed.connect(self._fill_canvas)
        self._switch_camera()

    @property
    def picture(self) -> QRect:
        """The rectangle, in the canvas's pixels, for which the free camera's view is worked out."""
        return self._picture_3d if self._picture_3d and isinstance(self.free, OrbitCamera) else self._canvas.rect()

    @property
    def view(self) -> View:
        return replace(self._camera_view(), scrolls_layers=self._preferences.parallax)

    def _camera_view(self) -> View:
        size = self._canvas.view_size
        if self.previewed:
            return preview_view(self.previewed, size)
        picture = self.picture
        view = self.free.view(size_of(picture))
        return view if picture == self._canvas.rect() else view.cropped((-picture.x(), -picture.y()), size)

    def mark_as_shown(self) -> None:
        """Call this when the scene is painted. Until then, the layout may settle around it."""
        self._shown.add(self._scenes.current)

    def look_through(self, node: Camera | None) -> None:
        """Looks through one of the scene's cameras, or with None through the viewport's own again."""
        self.previewed = node
        self.moved.emit()

    def auto_frame(self) -> None:
        """Frames the scene until the user first acts, since the window is still resizing and models are loading."""
        edited_scene = self._scenes.current
        if edited_scene in self._auto_framed and self.is_in_view:
            self._picture_3d = None
            self._cameras[edited_scene].frame(edited_scene.initial_view_bounds(), self._canvas.view_size)

    def recentre(self) -> None:
        """Keeps the camera's target in the middle through the changes of size that come before the next paint."""
        self._shown.clear()
        self._fill_canvas()

    def begin_navigation(self) -> None:
        """Prepares the free camera to be moved. It starts from the scene camera being looked through, if any."""
        self._auto_framed.discard(self._scenes.current)
        self._scenes.current.remembered_cameras[self.pane_number] = self.free
        if node := self.previewed:
            self.free.match_view(node.view(node.world_matrix, GAME_SIZE))
            self.look_through(None)

    def frame_selection(self) -> None:
        """Frames the selection, or the whole scene if nothing is selected."""
        self.begin_navigation()
        edited_scene = self._scenes.current
        self._picture_3d = None
        self.free.frame(edited_scene.stage.world_bounds(edited_scene.selection.nodes), self._canvas.view_size)
        if isinstance(node := edited_scene.selection.primary, Node2D):
            self.free.target = centre_that_shows(node, self.free.target, self.view)
        self.moved.emit()

    def frame_box(self, box: Array) -> None:
        self.begin_navigation()
        self._picture_3d = None
        self.free.frame(box[None], self._canvas.view_size)
        self.moved.emit()

    def reveal_selection(self) -> None:
        """Pans a 2D view to the selected node if that is out of sight."""
        edited_scene = self._scenes.current
        if isinstance(node := edited_scene.selection.primary, Node2D):
            low, high = box = enclosing_box(edited_scene.stage.world_bounds([node]))
            top_left, bottom_right = self.view.project(box + drawn_shift(edited_scene.stage, node, self.view))
            if (bottom_right < 0).any() or (top_left > self._canvas.view_size).any():
                self.begin_navigation()
                self.free.target = centre_that_shows(node, (low + high) / 2, self.view)
                self.moved.emit()

    def look_from(self, side: str) -> None:
        self._orbit_camera().align_to_axis(np.array(AXIS_VIEWS[side]))
        self.moved.emit()

    def toggle_projection(self) -> None:
        self._orbit_camera().toggle_projection()
        self.moved.emit()

    def refresh(self) -> None:
        view, camera = self.view, self.free
        self.axes.setVisible(not view.is_2d)
        left = self._canvas.width() - self.axes.width() - 8
        is_under_legend = self.pane_number == 0 and left < _LEGEND_CORNER.x()
        self.axes.move(left, _LEGEND_CORNER.y() if is_under_legend else 8)
        if isinstance(camera, OrbitCamera):
            if side := axis_view_name(camera):
                caption = f"{side} Ortho" if camera.is_parallel else f"{side} Persp"
            else:
                caption = "Orthographic" if camera.is_parallel else "Perspective"
            self.axes.show_view(view.camera[:3, :3], "Camera" if self.previewed else caption)
        for ruler in self.rulers:
            ruler.setVisible(view.is_2d and self._preferences.rulers)
            if view.is_2d:
                ruler.show_view(view)

    def _keep_scene_in_place(self, old_rect: QRect) -> None:
        rect = self._canvas.rect()
        old_centre = np.array([old_rect.x() + old_rect.width() / 2, old_rect.y() + old_rect.height() / 2])
        for edited_scene in self._shown:
            if isinstance(camera := self._cameras[edited_scene], FreeCamera2D):
                camera.pan(old_centre - np.divide(size_of(rect), 2), size_of(rect))
        if self._scenes.current in self._shown:
            self._picture_3d = self._picture_3d.translated(old_rect.topLeft()) if self._picture_3d else old_rect
        else:
            self._picture_3d = None
            self.auto_frame()
        self.placement_changed.emit()

    def _fill_canvas(self) -> None:
        self._picture_3d = None
        self.auto_frame()
        self.placement_changed.emit()

    def _orbit(self, pixels: Array) -> None:
        self._orbit_camera().orbit(pixels * 1.5)
        self.moved.emit()

    def _orbit_camera(self) -> OrbitCamera:
        self.begin_navigation()
        assert isinstance(self.free, OrbitCamera)
        return self.free

    def _switch_camera(self) -> None:
        edited_scene = self._scenes.current
        if edited_scene not in self._cameras:
            cameras = edited_scene.remembered_cameras
            if self.pane_number in cameras:
                self._cameras[edited_scene] = copy.deepcopy(cameras[self.pane_number])
            else:
                self._cameras[edited_scene] = cameras[self.pane_number] = self._starting_camera(edited_scene)
                if not self._main or edited_scene in self._main._auto_framed:
                    self._auto_framed.add(edited_scene)
        self.free: FreeCamera = self._cameras[edited_scene]
        self.previewed = None

    def _starting_camera(self, edited_scene: EditedScene) -> FreeCamera:
        if not self._main:
            return free_camera(edited_scene.tree.dimension)
        camera = copy.deepcopy(self._main.free)
        if isinstance(camera, OrbitCamera):
            camera.align_to_axis(np.array(AXIS_VIEWS[_STARTING_SIDES[self.pane_number]]))
        return camera

    def _leave_deleted_camera(self) -> None:
        if self.previewed and self.previewed not in self._scenes.current.tree:
            self.look_through(None)

    def _stop_auto_framing(self) -> None:
        edited_scene = self._scenes.current
        document = edited_scene.document
        if (
            edited_scene.selection.keys
            or document.has_open_transaction
            or document.history.count()
            or self._play_mode.run
        ):
            self._auto_framed.discard(edited_scene)
