"""The plots and the signal log of the latest run. They share the scrub bar's cursor."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QSplitter, QVBoxLayout, QWidget

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.play.replay.watches import Watch, watches_of
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.play.play_controller import PlayController
from diorama.panels.replay.signal_log import SignalLog
from diorama.panels.theme import plain_menu_text
from diorama.panels.widgets.common import CheckBox, SearchField, configured, hbox, menu_button, text_button

if TYPE_CHECKING:
    from diorama.panels.replay.plots import ReplayPlots

_REFRESH_MILLISECONDS = 250
_SIDE_MARGIN_PIXELS = 22  # around the signal log, with its scroll bar


class ReplayDock(QSplitter):
    """Shows the plots beside the signal log. It is idle while hidden, and imports pyqtgraph when first shown."""

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, player: PlayController) -> None:
        super().__init__()
        self._scenes = scenes
        self._play_mode = play_mode
        self._play_controller = player
        self.plots: ReplayPlots | None = None
        self._cursor_step: int | None = None  # the cursor's step after Stop, when no game supplies one
        self._is_in_view = False
        self.log = SignalLog()
        self.filter = SearchField("Filter", self.log)
        self.only_selected = CheckBox("Selected")
        self.only_selected.setToolTip("Only the signals of the selected nodes, and of those under them")
        self.watch = menu_button(
            "eye-plus-outline", "Plot a number of the selected node", self._fill_watch_menu, text_button()
        )
        self.watch.setText("Watch")
        self.watch.setFixedWidth(80)
        side = configured(QWidget(), objectName="panel")
        layout = configured(QVBoxLayout(side), spacing=2)
        layout.setContentsMargins(4, 2, 4, 0)
        layout.addLayout(hbox(self.watch, self.filter, self.only_selected, spacing=6))
        layout.addWidget(self.log)
        self.addWidget(side)
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._refresh_timer.timeout.connect(self.refresh)
        self.log.step_chosen.connect(self._choose_step)
        player.advanced.connect(self._refresh_soon)
        play_mode.changed.connect(self._clear_cursor)
        for signal in (player.changed, scenes.selection_changed, self.filter.textChanged, self.only_selected.toggled):
            signal.connect(self.refresh)

    def set_in_view(self, is_in_view: bool) -> None:
        """Records whether the dock can be seen. Qt's `isVisible` stays true while another tab covers it."""
        self._is_in_view = is_in_view
        self.refresh()

    def refresh(self) -> None:
        if not self._is_in_view:
            return
        series = self._play_mode.monitors
        if self._play_mode.run:
            step = self._play_mode.run.step_shown
        elif self._cursor_step is None:
            step = series.last_step
        else:
            step = self._cursor_step
        curves = (series.times(), series.values(self._play_mode.watches), series.actions())
        plots = self.plots or self._add_plots()
        plots.show_run(*curves, (series.first_step, series.last_step), step)
        words = self.filter.text().casefold().split()
        selected = self._scenes.current.selection.nodes_in(self._play_mode.shown_scene.tree)
        paths = tuple(f"{node.path}/" for node in selected) if self.only_selected.isChecked() else ("/",)
        listed = [
            it
            for it in series.signals
            if it.step >= series.first_step
            and f"{it.path}/".startswith(paths)
            and all(word in f"{it.path} {it.signal}".casefold() for word in words)
        ]
        self.log.show_signals(listed, step)

    def _clear_cursor(self) -> None:
        self._cursor_step = None

    def _refresh_soon(self) -> None:
        if self._play_controller.paused:
            self.refresh()
        elif not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _add_plots(self) -> ReplayPlots:
        from diorama.panels.replay.plots import ReplayPlots

        plots = self.plots = ReplayPlots()
        plots.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plots.step_chosen.connect(self._choose_step)
        self.insertWidget(0, plots)
        self.setStretchFactor(0, 1)
        side_width = self.log.fitting_width + _SIDE_MARGIN_PIXELS
        self.setSizes([self.width() - side_width, side_width])
        return plots

    def _choose_step(self, step: int) -> None:
        self._cursor_step = min(max(step, self._play_mode.monitors.first_step), self._play_mode.monitors.last_step)
        self._play_controller.show_step(step)
        self.refresh()

    def _fill_watch_menu(self, menu: QMenu) -> None:
        edited_scene = self._scenes.current
        nodes = edited_scene.selection.nodes_in(self._play_mode.shown_scene.tree)
        for watch in self._play_mode.watches:
            action = menu.addAction(plain_menu_text(str(watch)), partial(self._toggle_watch, watch))
            configured(action, checkable=True, checked=True)
        menu.addSeparator()
        groups: dict[str, QMenu] = {}
        if not nodes:
            menu.addAction("Select a node to watch its numbers").setEnabled(False)
            return
        for watch in watches_of(nodes[-1]):
            if watch in self._play_mode.watches:
                continue
            if watch.component is not None and watch.name not in groups:
                groups[watch.name] = menu.addMenu(watch.label.rpartition(".")[0])
            groups.get(watch.name, menu).addAction(watch.label, partial(self._toggle_watch, watch))

    def _toggle_watch(self, watch: Watch) -> None:
        watches = self._play_mode.watches
        if watch in watches:
            watches.remove(watch)
        else:
            watches.append(watch)
        self.refresh()
