"""The view of the scene being edited. It passes the mouse to the camera or the tool, and draws only on change."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QWheelEvent,
)

from diorama.editor.assets.instantiate import AssetDrop
from diorama.editor.assets.material_drop import MaterialDrop, is_material_drop
from diorama.editor.assets.panorama_drop import PanoramaDrop, is_panorama_drop, use_as_sky
from diorama.editor.colliders.distance_tracker import DistanceTracker
from diorama.editor.document.burst import Burst
from diorama.editor.document.scene_access import EditError
from diorama.editor.materials.applying import apply_material
from diorama.editor.session import Session
from diorama.editor.tools.common.connection_arrows import SelectedConnections, arrow_overlay
from diorama.editor.tools.paint.models.grid_brushes import GridBrush
from diorama.editor.tools.paint.tiles.base import TileBrush
from diorama.editor.tools.physics.penetration_labels import penetration_labels
from diorama.editor.tools.tool import OverlayItem, ViewportPointer
from diorama.editor.tools.tool_input import ToolInput
from diorama.editor.viewport.helper_lines import helper_lines_of
from diorama.editor.viewport.nudge import LARGE_NUDGE, arrow_direction, nudge_nodes
from diorama.editor.viewport.snap_grid import drawn_cell_matrix
from diorama.editor.walkable.colors import WAY_COLOR
from diorama.panels.theme import icon_alpha_mask
from diorama.panels.viewport.camera import ViewportCamera
from diorama.panels.viewport.distance_legend import DistanceLegend
from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.panels.viewport.hold_timer import HoldTimer
from diorama.panels.viewport.navigation import CameraNavigation
from diorama.panels.viewport.rulers import THICKNESS as RULER_THICKNESS
from diorama.panels.widgets.common import DeferredCall, dropped_files
from diorama.runtime.geometry.view import View
from diorama.runtime.host.hud.overlay import HudOverlay
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.nodes.hud.base import HudNode
from diorama.runtime.render.frame import Frame, HelperLines

_LEFT = Qt.MouseButton.LeftButton
_RIGHT = Qt.MouseButton.RightButton
_Modifier = Qt.KeyboardModifier
_MARGIN = 8
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Viewport(GLWidget):
    """Shows the current scene. It has its own camera and hover, so several can show one scene at once."""

    context_menu_requested = Signal(list, QPoint)  # the nodes under the cursor, and where that is on the screen
    overlay_refreshed = Signal()  # the view may have changed, so whatever else is painted over it should follow

    def __init__(self, session: Session, pane_number: int = 0, main_camera: ViewportCamera | None = None) -> None:
        super().__init__(icon_alpha_mask)
        self._session = session
        self._navigation = CameraNavigation(self, lambda: self.camera.free, lambda: self.camera.picture)
        self._overlay = GizmoOverlay(self)
        self.distances = DistanceTracker(self)
        self.distance_legend = DistanceLegend(self.distances, self)
        # It is queued, since the tracker is told of changes while a frame is painted.
        self.distances.changed.connect(self._on_distances_changed, Qt.ConnectionType.QueuedConnection)
        for signal in (session.assets.loaded, session.scenes.rebuilt):
            signal.connect(self.distances.invalidate)
        for signal in (session.scenes.rebuilt, session.walkable.changed, session.toolbox.preview_changed):
            signal.connect(self.update)
        session.explore.changed.connect(self.update)
        self.preview_overlay: Callable[[View], list[OverlayItem]] | None = None  # of an open collider card
        self.hud = HudOverlay(self)
        self.camera = ViewportCamera(self, session, pane_number, main_camera)
        self._cursor_pixel = np.zeros(2)
        self._placement: AssetDrop | MaterialDrop | PanoramaDrop | None = None
        self._nudges = Burst()
        self._selected_connections = SelectedConnections()
        for signal in (session.scenes.history_index_changed, session.scenes.rebuilt):
            signal.connect(self._on_connections_stale)
        self._tool_button = _LEFT
        self._hold_timer = HoldTimer(self._hold, self)
        self._new_tool_input()
        self.setAcceptDrops(True)
        self._navigation.about_to_move.connect(self.camera.begin_navigation)
        self._navigation.right_clicked.connect(self._request_context_menu)
        session.scenes.switched.connect(self._navigation.reset)
        session.scenes.switched.connect(self._new_tool_input)
        session.toolbox.about_to_change.connect(self._cancel_drag)
        session.toolbox.about_to_change.connect(self._hide_brush_preview)
        session.toolbox.changed.connect(self._on_tool_changed)
        session.toolbox.used.connect(self._show_gizmo)
        for signal in (
            self._navigation.moved,
            self.camera.moved,
            self.camera.placement_changed,
            session.scenes.selection_changed,
            session.view_options.changed,
            session.toolbox.changed,
            session.toolbox.options_changed,
            session.penetrations.changed,
            session.scenes.locks_changed,
            session.assets.loaded,
        ):
            signal.connect(self.redraw)
        # One gesture may change many nodes, and the gizmo need only be placed after the last.
        self._deferred_gizmo = DeferredCall(self._show_gizmo, self)
        for signal in (session.scenes.edited, session.scenes.previewed):
            signal.connect(self._on_edited)

    @property
    def view(self) -> View:
        return self.camera.view

    @property
    def pointer(self) -> ViewportPointer:
        """The pointer at the mouse's last position."""
        return ViewportPointer(self.view, self._cursor_pixel)

    @property
    def _material_drop(self) -> MaterialDrop | PanoramaDrop | None:
        return self._placement if isinstance(self._placement, MaterialDrop | PanoramaDrop) else None

    def frame(self) -> Frame:
        session, edited_scene, camera = self._session, self._session.scenes.current, self.camera.previewed
        self.camera.mark_as_shown()
        self.quality = session.view_options.preferences.quality
        if session.view_options.shows_distances:
            self.distances.follow(edited_scene, self.view)
        else:
            self.distances.stop()
        paints_tiles = isinstance(session.toolbox.current, TileBrush)
        # A grid map's outline and highlights would hide the models while it is painted.
        painted_grid = edited_scene.selection.primary if isinstance(session.toolbox.current, GridBrush) else None
        selected = [] if painted_grid else edited_scene.selection.nodes
        dims = paints_tiles and session.view_options.preferences.dims_other_tile_maps
        walkable = session.walkable.picture
        way = [HelperLines(walkable.way, WAY_COLOR, is_bold=True)] if walkable else []
        explored = [] if session.walkable.is_shown else session.explore.painted_cells
        return Frame(
            edited_scene.stage.draw_list,
            edited_scene.physics,
            self.view,
            edited_scene.tree.poses.matrices,
            debug_draw=session.view_options.debug_draw,
            selected=painted.surfaces if (painted := self._material_drop) else selected,
            outlines=not paints_tiles,  # an outline would hide the edges of the tiles
            grid=session.view_options.preferences.grid and not camera,
            cell_grid=drawn_cell_matrix(edited_scene, self.view),
            undimmed_map=edited_scene.active_tile_map if dims else None,
            overlapping=[it for it in session.penetrations.marked_bodies if it is not painted_grid],
            helper_lines=[
                *way,
                *helper_lines_of(edited_scene, camera, self.view),
                *self.tool_input.helper_lines(self.view),
            ],
            metre_grid=session.view_options.preferences.metre_grid and not camera,
            fog=session.view_options.preferences.fog or camera is not None,
            distance_map=self.distances.map,
            painted_cells=[walkable.cells] if walkable else explored,
        )

    def paintGL(self) -> None:
        with self._session.assets.library.paused():
            super().paintGL()

    def redraw(self) -> None:
        if self.camera.is_in_view:
            self.update()
            self.camera.refresh()
            self._show_gizmo()

    def set_in_view(self, is_in_view: bool) -> None:
        """A pane that is out of view stops following the scene, until it is next redrawn."""
        self.camera.is_in_view = is_in_view
        if not is_in_view:
            self._cancel_drag()
            self.tool_input.leave()
            self._hide_brush_preview()
            self.distances.stop()
            self.hud.set_tree(None)

    def place(self, files: list[Path], region: Sequence[int] = ()) -> None:
        """Places the files in the scene, at the centre of the view. A material goes on the selection.

        Raises EditError.
        """
        edited_scene = self._session.scenes.current
        if is_material_drop(edited_scene, files):
            apply_material(edited_scene, edited_scene.selection.nodes, files[0])
            return
        if is_panorama_drop(edited_scene, files):
            use_as_sky(edited_scene, files[0])
            return
        placement = AssetDrop(edited_scene, files, region=region)
        placement.move(ViewportPointer(self.view, np.divide(self.view_size, 2), snaps=True))
        placement.drop()
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._overlay.resize(event.size())
        self._place_distance_legend()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._handle_key(event):
            event.accept()
            return True
        if isinstance(event, QNativeGestureEvent) and self._navigation.gesture(event):
            return True
        if event.type() == QEvent.Type.FocusOut:
            self._navigation.reset()
            self._cancel_drag()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        pointer = self._pointer(event)
        if self._cancel_drag():  # a second button cancels a drag
            return
        is_right_for_tool = event.button() == _RIGHT and self._gives_right_button_to_tool()
        if is_right_for_tool or (not self._navigation.press(event) and event.button() == _LEFT):
            self._tool_button = event.button()
            self.tool_input.press(pointer)
            self._hold_timer.start()
            self._session.toolbox.used.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.move(event):
            self.tool_input.move(self._pointer(event))
            self._session.toolbox.used.emit()
        elif isinstance(self.tool_input.tool, TileBrush):  # its preview stays under the mouse while the view pans
            self.tool_input.pointer = self._pointer(event)
            self._show_gizmo()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.release(event) and event.button() == self._tool_button:
            self.tool_input.pointer = self._pointer(event)
            self.tool_input.release()
            self._session.toolbox.used.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.tool_input.leave()
        self._show_gizmo()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._navigation.wheel(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files := dropped_files(event):
            self._session.scenes.commit_pending()
            edited_scene = self._session.scenes.current
            try:
                kind = MaterialDrop if is_material_drop(edited_scene, files) else AssetDrop
                is_panorama = is_panorama_drop(edited_scene, files)
                self._placement = PanoramaDrop(edited_scene, files[0]) if is_panorama else kind(edited_scene, files)
            except EditError as refusal:
                self._session.messages.warned.emit(str(refusal))
            self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent | QDropEvent) -> None:
        """Moves the placement. A refused drag is accepted too, or the window would open its file as a scene."""
        if self._placement:
            self._placement.move(self._pointer(event))
        if self._material_drop:
            self._show_gizmo()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        if self._placement:
            self._placement.cancel()
        self._placement = None
        self.redraw()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragMoveEvent(event)
        placement, self._placement = self._placement, None
        if placement:
            try:
                placement.drop()
            except EditError as refusal:
                self._session.messages.warned.emit(str(refusal))
            self.activateWindow()
            self.setFocus()
            self.redraw()

    def _new_tool_input(self) -> None:
        session = self._session
        self.tool_input = ToolInput(session.scenes.current, session.toolbox.current, session.view_options.debug_draw)

    def _on_tool_changed(self) -> None:
        pointer = self.tool_input.pointer
        self._new_tool_input()
        self.tool_input.pointer = pointer  # so that a brush shows before the mouse next moves

    def _hold(self, seconds: float) -> bool:
        if acts := self.tool_input.hold(seconds):
            self._session.toolbox.used.emit()
        return acts

    def _hide_brush_preview(self) -> None:
        self.tool_input.update_preview(self.view, is_shown=False)

    def _gives_right_button_to_tool(self) -> bool:
        return self.tool_input.tool.takes_right_button and not self._navigation.is_moving

    def _on_edited(self) -> None:
        self.tool_input.clear_hover()
        self._deferred_gizmo.request()
        self.update()

    def _on_connections_stale(self) -> None:
        self._selected_connections.forget()
        self._deferred_gizmo.request()

    def _on_distances_changed(self) -> None:
        self.distance_legend.refresh(self.view.is_2d)
        self._place_distance_legend()
        self.update()

    def _place_distance_legend(self) -> None:
        left = _MARGIN + (RULER_THICKNESS if self.view.is_2d else 0)
        self.distance_legend.move(left, self.height() - self.distance_legend.height() - _MARGIN)

    def _request_context_menu(self) -> None:
        if self.tool_input.pick(self.pointer):
            return
        position = self.mapToGlobal(QPoint(*self._cursor_pixel.astype(int).tolist()))
        self.context_menu_requested.emit(self.tool_input.nodes_under(self.pointer), position)

    def _handle_key(self, event: QKeyEvent) -> bool:
        if self._navigation.key(event):
            return True
        name = QKeySequence(event.keyCombination()).toString()
        if name in self.tool_input.tool.key_actions(self.tool_input.edited_scene):
            if event.type() == QEvent.Type.KeyPress:
                self.tool_input.press_key(name)
                self._session.toolbox.used.emit()
            return True
        if event.type() == QEvent.Type.KeyPress and (arrow := _ARROWS.get(event.key())):
            self._nudge(arrow, event.modifiers())
            return True
        if event.type() != QEvent.Type.KeyPress or event.key() != Qt.Key.Key_Escape:
            return False
        was_busy = self._cancel_drag() or self._session.scenes.current.document.cancel_transaction()
        if not was_busy and not self.tool_input.reset_tool() and not event.isAutoRepeat():
            self._session.scenes.current.selection.set([])
        self._session.toolbox.used.emit()
        return True

    def _nudge(self, arrow: tuple[int, int], modifiers: _Modifier) -> None:
        edited_scene = self._session.scenes.current
        if edited_scene.document.has_open_transaction:
            return
        direction = arrow_direction(self.view, arrow, is_vertical=bool(modifiers & _Modifier.AltModifier))
        count = LARGE_NUDGE if modifiers & _Modifier.ShiftModifier else 1
        try:
            if brush := self._session.toolbox.current_brush:
                brush.nudge(edited_scene, self._nudges, direction, count)
            else:
                nudge_nodes(edited_scene, self._nudges, direction, count, self._snaps(modifiers))
        except EditError as refusal:
            self._session.messages.warned.emit(str(refusal))
        self._session.toolbox.used.emit()

    def _snaps(self, modifiers: _Modifier) -> bool:
        return bool(modifiers & _Modifier.ControlModifier) != self._session.view_options.preferences.snaps

    def _cancel_drag(self) -> bool:
        was_pressed = self.tool_input.cancel()
        if was_pressed:
            self._show_gizmo()
        return was_pressed

    def _pointer(self, event: QMouseEvent | QDropEvent) -> ViewportPointer:
        self._cursor_pixel = np.array([event.position().x(), event.position().y()])
        modifiers = event.modifiers()
        return ViewportPointer(
            self.view,
            self._cursor_pixel,
            self._snaps(modifiers),
            shift_held=bool(modifiers & _Modifier.ShiftModifier),
            ctrl_held=bool(modifiers & _Modifier.ControlModifier),
            is_right_button=bool(event.buttons() & _RIGHT),
        )

    def _show_gizmo(self) -> None:
        self._deferred_gizmo.cancel()
        if not self.camera.is_in_view:
            return
        self._show_hud()
        tool_input, view = self.tool_input, self.view
        if tool_input.update_preview(view):
            self._session.toolbox.preview_changed.emit()
        marks = [
            *penetration_labels(self._session.penetrations.found, tool_input.edited_scene, view),
            *(self.preview_overlay(view) if self.preview_overlay else ()),
            *self._connection_marks(view),
            *tool_input.overlay_items(view),
        ]
        readout = self._material_drop.readout if self._material_drop else tool_input.readout
        self._overlay.show_gizmo(marks, tool_input.hovered_handle, readout, self._cursor_pixel)
        self.overlay_refreshed.emit()

    def _connection_marks(self, view: View) -> list[OverlayItem]:
        is_shown = self._session.view_options.preferences.connections and not self._session.toolbox.current_brush
        selected = self._session.scenes.current.selection.nodes if is_shown else []
        return arrow_overlay(self._selected_connections.arrows(selected), view)

    def _show_hud(self) -> None:
        edited_scene = self._session.scenes.current
        nodes = edited_scene.selection.nodes
        selected = [node for node in nodes if isinstance(node, HudNode)]
        is_editing_hud = selected and len(selected) == len(nodes)  # after Select All, it would only be in the way
        self.hud.set_tree(edited_scene.tree if is_editing_hud or self._session.view_options.preferences.hud else None)
        self.hud.sync(selected)
