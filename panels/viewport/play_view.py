"""The game view inside the editor, which adds past steps, a free camera, picking and dragging of bodies."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from editor.grabbing import Grab
from editor.picking import click_order, pick
from editor.session import Session
from editor.timeline.ghost import Ghost
from editor.tools.parts import ring
from editor.tools.tool import DRAG_PIXELS, Mark, Pointer
from panels.viewport.navigation import Navigation
from panels.viewport.overlay import GizmoOverlay
from runtime.game.stage import Stage
from runtime.geometry.free_camera import FreeCamera, free_camera
from runtime.geometry.view import View
from runtime.host.game_view import GameView
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.render import sketches
from runtime.render.frame import Frame, Guide, game_frame
from runtime.render.inspection import LAYER_COLORS, Layer

_SIGNAL_STEPS = 12  # how long a signal's label stays visible
_MOST_LABELS = 8
_SIGNAL_COLOR = (1.0, 0.78, 0.42)


class PlayView(GameView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.inspection = session.inspection
        self.camera: FreeCamera = free_camera(3)
        self.overlay = GizmoOverlay(self)
        self._navigation = Navigation(self, lambda: self.camera)
        self._press: tuple[Pointer, Spatial] | None = None
        self._grab: Grab | None = None
        for signal in (self._navigation.moved, session.scrubbed, session.options_changed, session.selection_changed):
            signal.connect(self.redraw)
        session.play_changed.connect(self._follow_play)

    @property
    def view(self) -> View:
        return self.camera.view(self.view_size) if self.is_inspected else self._stage.view(self.view_size)

    @property
    def shows_hud(self) -> bool:
        """Whether the HUD is drawn. It is hidden at past steps, since its state is not recorded."""
        return super().shows_hud and not (self._session.play and self._session.play.ghost)

    def set_inspected(self, is_inspected: bool) -> None:
        """Turns the free camera on or off. It starts from the view of the game's camera."""
        if is_inspected and self._session.play:
            self.camera = free_camera(self._stage.tree.dimension)
            self.camera.take_over(self._stage.view(self.view_size))
        self._drop()
        super().set_inspected(is_inspected)
        self.redraw()

    def redraw(self) -> None:
        ghost = self._session.play.ghost if self._session.play else None
        self.overlay.show_gizmo(self._signal_marks(ghost) if ghost else [], "", "", np.zeros(2))
        self.show_hud()
        self.update()

    def frame(self) -> Frame | None:
        play, frame = self._session.play, super().frame()
        if not play or not frame:
            return None
        if play.ghost:
            frame = game_frame(play.ghost.stage, self.view_size)
        if self.is_inspected:
            frame.view = self.view
        if play.ghost and self.inspection.shows(Layer.CONTACTS):
            segments = sketches.contacts(play.ghost.contacts, frame.view)
            frame.guides = [Guide(segments, LAYER_COLORS[Layer.CONTACTS], is_bold=True)]
        frame.inspection, frame.outlines = self.inspection, self.is_inspected
        frame.selected = self._session.workspace.selection.nodes_in(self._stage.tree)
        return frame

    def paintGL(self) -> None:
        start = perf_counter()
        super().paintGL()
        self._session.series.drawing = perf_counter() - start

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.overlay.resize(event.size())
        self.redraw()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        if self.loop and self.is_inspected:
            if isinstance(event, QKeyEvent) and self._navigation.key(event):
                event.accept()
                return True
            if event.type() == QEvent.Type.FocusOut:
                self._drop()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Selects the node under the cursor. Mouse events arrive only with the free camera, or else go to the game."""
        if not self._session.play or self._navigation.press(event) or event.button() != Qt.MouseButton.LeftButton:
            return
        pointer, selection = self._pointer(event), self._session.workspace.selection
        hit = pick(self._stage, pointer.view, pointer.pixel, self.inspection)
        selection.set(click_order(hit)[:1] if hit else [])
        node = next(iter(selection.nodes_in(self._stage.tree)), None)
        self._press = (pointer, node) if isinstance(node, Spatial) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        play = self._session.play
        if self._navigation.move(event) or not (self._press and play and self.loop) or play.ghost:
            return
        press, node = self._press
        pointer = self._pointer(event)
        if not self._grab and np.linalg.norm(pointer.pixel - press.pixel) >= DRAG_PIXELS:
            self._grab = Grab(play, node, press, time_runs=not self.loop.paused)
        if self._grab:
            self._grab.move(pointer)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._navigation.release(event):
            self._drop()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._navigation.wheel(event)

    @property
    def _stage(self) -> Stage:
        play = self._session.play
        assert play
        return play.ghost.stage if play.ghost else play.game.stage

    def _pointer(self, event: QMouseEvent) -> Pointer:
        shift_held = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(self.view, np.array([event.position().x(), event.position().y()]), extends=shift_held)

    def _drop(self) -> None:
        if self._grab:
            self._grab.release()
        self._grab = self._press = None
        self._navigation.let_go()

    def _follow_play(self) -> None:
        play = self._session.play
        dimension_matches = play and self.camera.view(self.view_size).is_flat == (play.tree.dimension == 2)
        if self.is_inspected and not dimension_matches:
            self.set_inspected(False)
        self._drop()
        self.redraw()

    def _signal_marks(self, ghost: Ghost) -> list[Mark]:
        sent: dict[Node, dict[str, None]] = {}
        for it in self._session.series.signals:
            if 0 <= ghost.step - it.step < _SIGNAL_STEPS and (node := ghost.tree.nodes.get(it.key)):
                sent.setdefault(node, {})[f"{node.name}: {it.signal}"] = None
        marks = [
            Mark(_SIGNAL_COLOR, polygon=ring(self.view.project(node.world_matrix[:3, 3]), 4), text="\n".join(lines))
            for node, lines in sent.items()
        ]
        return [mark for mark in marks if mark.is_in_front][-_MOST_LABELS:]
