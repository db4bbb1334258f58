"""The dock that holds the viewport and, during Play, the game in its place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDockWidget, QLabel, QSizePolicy, QStackedWidget, QToolButton, QVBoxLayout, QWidget

from editor.session import Session
from panels.viewport.legend import Legend
from panels.viewport.tool_options import add_tool_options
from panels.viewport.viewport import Viewport
from panels.widgets import configured, panel_bar
from runtime.host.game_view import GameView

if TYPE_CHECKING:
    from panels.actions import Actions


class StageDock(QDockWidget):
    def __init__(self, session: Session) -> None:
        super().__init__("Viewport")
        self._session = session
        self.viewport = Viewport(session)
        self.game_view = GameView()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.viewport)
        self._stack.addWidget(self.game_view)
        self._bar = panel_bar()
        self._status = QLabel(indent=8)
        content = QWidget()
        layout = configured(QVBoxLayout(content), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._bar)
        layout.addWidget(self._stack)
        self.setWidget(content)
        self._no_title = QWidget(self)
        self.setTitleBarWidget(self._no_title)
        self.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetFloatable | QDockWidget.DockWidgetFeature.DockWidgetMovable
        )
        session.play_changed.connect(self._swap_views)
        session.options_changed.connect(self.refresh)
        self.topLevelChanged.connect(self._frame_when_floating)
        self.game_view.pointer_changed.connect(self.refresh)

    def fill_bar(self, actions: Actions) -> None:
        actions.fill(self._bar, "select move rotate - collider join probe")
        add_tool_options(self._bar, self._session)
        actions.fill(self._bar, "- frame")
        self._legend = Legend(self._session, actions, self._stack)
        self._status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._status.setMinimumWidth(1)
        self._bar.addWidget(self._status)
        self._colliders = actions["colliders"]
        actions.fill(self._bar, "colliders xray colliders_only - float")
        button = self._bar.widgetForAction(self._colliders)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.refresh()

    def toggle_floating(self) -> None:
        self._frame_when_floating(not self.isFloating())
        self.setFloating(not self.isFloating())
        if self.isFloating():
            self.move(self.pos() + QPoint(32, 32))  # or it would look as if nothing had happened
        self.take_focus()

    def take_focus(self) -> None:
        view = self.game_view if self._session.play else self.viewport
        view.activateWindow()
        view.setFocus()

    def refresh(self) -> None:
        self._colliders.setIconText(f"Colliders: {self._session.inspection.wires.value.title()}")
        self._status.setText(self._describe_play())

    def _describe_play(self) -> str:
        loop = self.game_view.loop
        if loop is None:
            return ""
        if loop.paused:
            return "Paused"
        if self.game_view.pointer.held:
            return "Playing  ·  Esc frees the pointer"
        return "Playing  ·  Click to look around" if loop.game.wants_pointer else "Playing"

    def _frame_when_floating(self, floating: bool) -> None:
        self.setTitleBarWidget(None if floating else self._no_title)  # type: ignore[arg-type]

    def _swap_views(self) -> None:
        playing = self._session.play is not None
        self._stack.setCurrentWidget(self.game_view if playing else self.viewport)
        self.take_focus()
        self._legend.raise_()
        self._bar.setProperty("playing", playing)
        self._bar.style().polish(self._bar)
        self._bar.update()
