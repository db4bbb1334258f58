"""The game view inside the editor, which adds past steps, a free camera, picking and dragging of bodies."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent

from diorama.editor.play.body_drag import BodyDrag
from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.replay.preview import ReplayPreview
from diorama.editor.session import Session
from diorama.editor.tools.common.connection_arrows import SelectedConnections, arrow_overlay
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS, OverlayItem, ViewportPointer
from diorama.editor.viewport.picking import pick, selection_cycle
from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.panels.viewport.navigation import CameraNavigation
from diorama.runtime.game import Game
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.free_camera import FreeCamera, free_camera
from diorama.runtime.geometry.view import View
from diorama.runtime.host.game_loop import GameLoop
from diorama.runtime.host.view.game_view import GameView
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.render import debug_lines
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, DebugLayer
from diorama.runtime.render.frame import Frame, HelperLines, game_frame

_SIGNAL_STEPS = 12  # how long a signal's label stays visible
_MAX_LABELS = 8
_SIGNAL_COLOR = (1.0, 0.78, 0.42)


class PlayView(GameView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.inspection = session.view_options.debug_draw
        self.camera: FreeCamera = free_camera(3)
        self.overlay = GizmoOverlay(self)
        self._navigation = CameraNavigation(self, lambda: self.camera, self.rect)
        self._press: tuple[ViewportPointer, Spatial] | None = None
        self._body_drag: BodyDrag | None = None
        self._selected_connections = SelectedConnections()
        for signal in (
            self._navigation.moved,
            session.play_mode.scrubbed,
            session.view_options.changed,
            session.scenes.selection_changed,
        ):
            signal.connect(self.redraw)
        session.play_mode.changed.connect(self._on_play_changed)

    @property
    def view(self) -> View:
        return self.camera.view(self.view_size) if self.is_inspected else self._stage.view(self.view_size)

    @property
    def shows_hud(self) -> bool:
        """Whether the HUD is drawn. It is hidden at past steps, since its state is not recorded."""
        return super().shows_hud and not (self._session.play_mode.run and self._session.play_mode.run.replay_preview)

    def start(self, game: Game) -> GameLoop:
        loop = super().start(game)
        loop.advanced.connect(self._show_marks)
        return loop

    def set_inspected(self, is_inspected: bool) -> None:
        """Turns the free camera on or off. It starts from the view of the game's camera."""
        if is_inspected and self._session.play_mode.run:
            self.camera = free_camera(self._stage.tree.dimension)
            self.camera.match_view(self._stage.view(self.view_size))
        self._end_drag()
        super().set_inspected(is_inspected)
        self.redraw()

    def redraw(self) -> None:
        self._show_marks()
        self.sync_hud()
        self.update()

    def frame(self) -> Frame | None:
        play, frame = self._session.play_mode.run, super().frame()
        if not play or not frame:
            return None
        if play.replay_preview:
            seconds = play.replay_preview.step * play.game.dt
            frame = game_frame(play.replay_preview.stage, self.view_size, seconds=seconds)
        if self.is_inspected:
            frame.view = self.view
        if play.replay_preview and self.inspection.shows(DebugLayer.CONTACTS):
            segments = debug_lines.contact_lines(play.replay_preview.contacts, frame.view)
            frame.helper_lines = [HelperLines(segments, LAYER_COLORS[DebugLayer.CONTACTS], is_bold=True)]
        frame.debug_draw, frame.outlines = self.inspection, self.is_inspected
        frame.selected = self._session.scenes.current.selection.nodes_in(self._stage.tree)
        return frame

    def paintGL(self) -> None:
        start = perf_counter()
        super().paintGL()
        self._session.play_mode.monitors.draw_seconds = perf_counter() - start

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.overlay.resize(event.size())
        self.redraw()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        if self.loop and self.is_inspected:
            if isinstance(event, QKeyEvent) and self._navigation.key(event):
                event.accept()
                return True
            if isinstance(event, QNativeGestureEvent) and self._navigation.gesture(event):
                return True
            if event.type() == QEvent.Type.FocusOut:
                self._end_drag()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Selects the node under the cursor. Mouse events arrive only with the free camera, or else go to the game."""
        if (
            not self._session.play_mode.run
            or self._navigation.press(event)
            or event.button() != Qt.MouseButton.LeftButton
        ):
            return
        pointer, selection = self._pointer(event), self._session.scenes.current.selection
        hit = pick(self._stage, pointer.view, pointer.pixel, self.inspection)
        selection.set(selection_cycle(hit)[:1] if hit else [])
        node = next(iter(selection.nodes_in(self._stage.tree)), None)
        self._press = (pointer, node) if isinstance(node, Spatial) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        play = self._session.play_mode.run
        if self._navigation.move(event) or not (self._press and play and self.loop) or play.replay_preview:
            return
        press, node = self._press
        pointer = self._pointer(event)
        if not self._body_drag and np.linalg.norm(pointer.pixel - press.pixel) >= DRAG_THRESHOLD_PIXELS:
            self._body_drag = BodyDrag(play, node, press, time_runs=not self.loop.paused)
        if self._body_drag:
            self._body_drag.move(pointer)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.release(event):
            self._end_drag()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._navigation.wheel(event)

    @property
    def _stage(self) -> Stage:
        play = self._session.play_mode.run
        assert play
        return play.replay_preview.stage if play.replay_preview else play.game.stage

    def _pointer(self, event: QMouseEvent) -> ViewportPointer:
        shift_held = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return ViewportPointer(self.view, np.array([event.position().x(), event.position().y()]), shift_held=shift_held)

    def _end_drag(self) -> None:
        if self._body_drag:
            self._body_drag.release()
        self._body_drag = self._press = None
        self._navigation.reset()

    def _on_play_changed(self) -> None:
        play = self._session.play_mode.run
        dimension_matches = play and self.camera.view(self.view_size).is_2d == (play.tree.dimension == 2)
        if self.is_inspected and not dimension_matches:
            self.set_inspected(False)
        self._end_drag()
        self.redraw()

    def _show_marks(self) -> None:
        play, marks = self._session.play_mode.run, []
        if play and play.replay_preview:
            marks += self._signal_marks(play.replay_preview)
        if play and self._session.view_options.preferences.connections:
            marks += self._connection_marks(play)
        self.overlay.show_gizmo(marks, "", "", np.zeros(2))

    def _connection_marks(self, play: PlaySession) -> list[OverlayItem]:
        """Over the game itself, a connection shows only as it fires. The free camera shows the idle ones too."""
        flashes = play.connection_flashes.at(play.step_shown)
        is_idle_shown = self.is_inspected and not flashes
        selected = self._session.scenes.current.selection.nodes_in(self._stage.tree) if is_idle_shown else []
        if idle := self._selected_connections.arrows(selected):
            return arrow_overlay(idle, self.view)
        return [mark for flash in flashes for mark in flash.overlay(self.view)]

    def _signal_marks(self, preview: ReplayPreview) -> list[OverlayItem]:
        sent: dict[Node, dict[str, None]] = {}
        for it in self._session.play_mode.monitors.signals:
            if 0 <= preview.step - it.step < _SIGNAL_STEPS and (node := preview.tree.nodes.get(it.key)):
                sent.setdefault(node, {})[f"{node.name}: {it.signal}"] = None
        marks = [
            OverlayItem(
                _SIGNAL_COLOR,
                polygon=circle_points(self.view.project(node.world_matrix[:3, 3]), 4),
                text="\n".join(lines),
            )
            for node, lines in sent.items()
        ]
        return [mark for mark in marks if mark.is_in_front_of_camera][-_MAX_LABELS:]
