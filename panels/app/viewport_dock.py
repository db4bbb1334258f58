"""The central dock, which shows the viewport, the running game or the welcome page."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QDockWidget,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.session import Session
from diorama.editor.settings.preferences import PaneLayout
from diorama.panels.commands.actions import EditorActions
from diorama.panels.play.keep_bar import KeepBar
from diorama.panels.play.play_controller import PlayController
from diorama.panels.play.play_view import PlayView
from diorama.panels.play.scrub_bar import ScrubBar
from diorama.panels.theme import icon
from diorama.panels.viewport.brush_bar import BrushBar
from diorama.panels.viewport.brush_palette import BrushPalettePanel
from diorama.panels.viewport.collider_legend import ColliderLegend
from diorama.panels.viewport.panes import ViewportPanes
from diorama.panels.viewport.rulers import THICKNESS
from diorama.panels.viewport.scene_tabs import SceneTabs
from diorama.panels.viewport.script_trust_bar import ScriptTrustBar
from diorama.panels.viewport.shape_card import ShapeCard
from diorama.panels.viewport.snap_menu import SnapMenu
from diorama.panels.viewport.split_bar import SplitBar
from diorama.panels.viewport.tool_buttons import ToolButtons
from diorama.panels.viewport.viewport import Viewport
from diorama.panels.viewport.walkable_legend import WalkableLegend
from diorama.panels.widgets.common import (
    ElidedLabel,
    configured,
    hbox,
    menu_button,
    panel_toolbar,
    set_style_properties,
)
from diorama.runtime.host.input.mouse_look import wants_pointer_lock


class ViewportDock(QDockWidget):
    def __init__(self, session: Session, welcome: QWidget) -> None:
        super().__init__("Viewport")
        self._session = session
        self.panes = ViewportPanes(session)
        self.game_view = PlayView(session)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.panes)
        self._stack.addWidget(self.game_view)
        self._stack.addWidget(welcome)
        self.welcome = welcome
        self._toolbar = panel_toolbar()
        self._status = ElidedLabel()
        self._status.setContentsMargins(8, 0, 0, 0)
        content = QWidget()
        layout = self._layout = configured(QVBoxLayout(content), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        self.tabs = SceneTabs(session.scenes)
        self._collider_toolbar = configured(panel_toolbar(), objectName="views")
        self._collider_toolbar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        top = hbox(self.tabs, self._collider_toolbar)
        layout.addLayout(top)
        top.setStretch(0, 1)
        top.setAlignment(self.tabs, Qt.AlignmentFlag.AlignBottom)
        layout.addWidget(self._toolbar)
        self.keep_bar = KeepBar(session.scenes, session.play_mode)
        layout.addWidget(self.keep_bar)
        self._splitter = configured(QSplitter(), objectName="palette", childrenCollapsible=False, handleWidth=5)
        self._splitter.addWidget(self._stack)
        layout.addWidget(self._splitter, 1)
        self.setWidget(content)
        self._empty_title_bar = QWidget(self)
        self.setTitleBarWidget(self._empty_title_bar)
        self.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetFloatable | QDockWidget.DockWidgetFeature.DockWidgetMovable
        )
        session.play_mode.changed.connect(self._on_play_changed)
        session.view_options.changed.connect(self.refresh)
        session.scenes.switched.connect(self.refresh)
        self.panes.changed.connect(self.refresh)
        for signal in (
            session.scenes.switched,
            session.scenes.selection_changed,
            session.scenes.edited,
            session.toolbox.changed,
            self.tabs.tabBarClicked,
        ):
            signal.connect(self._leave_welcome)
        self.topLevelChanged.connect(self._update_title_bar)
        self.game_view.pointer_lock_changed.connect(self.refresh)

    @property
    def viewport(self) -> Viewport:
        """The pane that was used last."""
        return self.panes.active

    def build_toolbars(self, actions: EditorActions, player: PlayController) -> None:
        self.tool_buttons = ToolButtons(self._toolbar, self._session, actions)
        actions.add_to(self._toolbar, "local_space snap")
        self.snap_menu = SnapMenu(self._session.view_options, self)
        actions.add_to(self.snap_menu, "grid_follows_tiles")
        steps = configured(QToolButton(), toolTip="Snap steps", icon=icon("mdi6.chevron-down"), objectName="narrow")
        configured(steps, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup).setMenu(self.snap_menu)
        self._toolbar.addWidget(steps)
        actions.add_to(self._toolbar, "- look_through")
        self.keep_bar.review_requested.connect(actions["keep"].trigger)
        self._legend = ColliderLegend(self._session, actions, self._stack)
        for hud in (self.game_view.hud, *(it.hud for it in self.panes.viewports)):
            self._legend.keep_clear_of(hud)
        self.panes.viewport_added.connect(lambda it: self._legend.keep_clear_of(it.hud))
        self.walkable_legend = WalkableLegend(self._session.walkable, self.panes)
        self.shape_card = ShapeCard(self._session, self._stack)
        self._status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._status.setMinimumWidth(1)
        self._toolbar.addWidget(self._status)
        self._colliders_action = actions["colliders"]
        actions.add_to(
            self._collider_toolbar, "colliders xray colliders_only collider_distances color_by_layer walkable_surface"
        )
        button = self._collider_toolbar.widgetForAction(self._colliders_action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add_layout_button(actions)
        self.brush_bar = BrushBar(self._session, actions)
        self._layout.insertWidget(self._layout.indexOf(self._toolbar) + 1, self.brush_bar)
        self._add_palette(actions)
        self.trust_bar = ScriptTrustBar(self._session, actions)
        self._layout.insertWidget(self._layout.indexOf(self.keep_bar), self.trust_bar)
        self.split_bar = SplitBar(self._session.splitter, actions)
        self._layout.insertWidget(self._layout.indexOf(self.keep_bar), self.split_bar)
        self.scrub_bar = ScrubBar(self._session.play_mode, player, actions)
        self._layout.addWidget(self.scrub_bar)
        self.refresh()

    def toggle_floating(self) -> None:
        self._update_title_bar(not self.isFloating())
        self.setFloating(not self.isFloating())
        if self.isFloating():
            self.move(self.pos() + QPoint(32, 32))  # the offset shows that the dock now floats
        self.take_focus()

    def show_welcome(self) -> None:
        self._show(self.welcome)

    def take_focus(self) -> None:
        view = self._stack.currentWidget() or self.panes
        view.activateWindow()
        view.setFocus()

    def refresh(self) -> None:
        self._colliders_action.setIconText(
            f"Colliders: {self._session.view_options.debug_draw.wireframes.value.title()}"
        )
        self._status.setText(self._status_text())
        self.game_view.quality = self._session.view_options.preferences.quality
        has_rulers = (
            self._session.scenes.current.tree.dimension == 2
            and self._session.view_options.preferences.rulers
            and not self._session.play_mode.run
        )
        margin = 8 + THICKNESS if has_rulers else 8
        self._legend.set_corner(QPoint(margin, margin))

    def _add_layout_button(self, actions: EditorActions) -> None:
        ids = " ".join(f"panes_{layout.value}" for layout in PaneLayout)
        button = menu_button(
            "view-grid-outline", "Split the viewport", lambda menu: actions.add_to(menu, f"{ids} - maximise_pane")
        )
        self._collider_toolbar.addSeparator()
        self._collider_toolbar.addWidget(button)

    def _add_palette(self, actions: EditorActions) -> None:
        preferences = self._session.view_options.preferences
        self.palette_panel = BrushPalettePanel(self._session, actions)
        self.palette_panel.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.palette_panel.setFocusProxy(self.panes)  # so that a click in it takes the keys from the inspector
        self._splitter.addWidget(self.palette_panel)
        self._splitter.setStretchFactor(0, 1)
        self._splitter.setSizes([1, preferences.palette_width])
        self._splitter.splitterMoved.connect(lambda: setattr(preferences, "palette_width", self.palette_panel.width()))
        self._session.toolbox.changed.connect(self._focus_for_painting)

    def _focus_for_painting(self) -> None:
        """Gives the keys to the viewport, since the arrows and Esc would otherwise stay with the scene tree."""
        if self._session.toolbox.current_brush and self.viewport.isVisible():
            self.viewport.setFocus()

    def _status_text(self) -> str:
        loop = self.game_view.loop
        if loop is None:
            camera = self.viewport.camera.previewed
            return f"Through {camera.name}" if camera else ""
        play = self._session.play_mode.run
        if play and play.replay_preview:
            return "Looking back  ·  F7 resumes"
        verb = "Replaying" if play and play.is_replaying else "Playing"
        speed = "" if loop.speed == 1 else f" at × {loop.speed:g}"
        playing = "Paused" if loop.paused else verb + speed
        if self.game_view.is_inspected:
            return f"{playing}  ·  Free camera: drag a body to move it"
        if loop.paused:
            return playing
        if self.game_view.pointer_lock.is_captured:
            return f"{playing}  ·  Esc frees the pointer"
        return f"{playing}  ·  Click to look around" if wants_pointer_lock(loop.game) else playing

    def _update_title_bar(self, floating: bool) -> None:
        self.setTitleBarWidget(None if floating else self._empty_title_bar)  # type: ignore[arg-type]

    def _leave_welcome(self) -> None:
        if self._stack.currentWidget() is self.welcome:
            self._show(self.panes)

    def _on_play_changed(self) -> None:
        view = self.game_view if self._session.play_mode.run else self.panes
        if view is not self._stack.currentWidget():
            self._show(view)
        set_style_properties(self._toolbar, playing=self._session.play_mode.run is not None)

    def _show(self, view: QWidget) -> None:
        self._stack.setCurrentWidget(view)
        for bar in (self._toolbar, self._collider_toolbar):
            bar.setVisible(view is not self.welcome)
        self.take_focus()
        if view is not self.welcome:
            self._legend.raise_()
