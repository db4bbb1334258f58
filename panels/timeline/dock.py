"""The plots and the signal log of the latest run. They share the scrub bar's cursor."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QSplitter, QVBoxLayout, QWidget

from editor.session import Session
from editor.timeline.watches import Watch, watches_of
from panels.player import Player
from panels.theme import plain_menu_text
from panels.timeline.signal_log import SignalLog
from panels.widgets import Check, SearchField, configured, menu_button, row_of, text_button

if TYPE_CHECKING:
    from panels.timeline.plots import Plots

_REFRESH_MILLISECONDS = 250


class TimelineDock(QSplitter):
    """Shows the plots beside the signal log. It is idle while hidden, and imports pyqtgraph when first shown."""

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session, self._player = session, player
        self.plots: Plots | None = None
        self._cursor: int | None = None  # the cursor's step after Stop, when no game supplies one
        self._is_in_view = False
        self.log = SignalLog()
        self.filter = SearchField("Filter", self.log)
        self.only_selected = Check("Selected")
        self.only_selected.setToolTip("Only the signals of the selected nodes, and of those under them")
        self.watch = menu_button("eye-plus-outline", "Plot a number of the selected node", self._fill, text_button())
        self.watch.setText("Watch")
        self.watch.setFixedWidth(80)
        side = configured(QWidget(), objectName="panel")
        layout = configured(QVBoxLayout(side), spacing=2)
        layout.setContentsMargins(4, 2, 4, 0)
        layout.addLayout(row_of(self.watch, self.filter, self.only_selected, spacing=6))
        layout.addWidget(self.log)
        self.addWidget(side)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._soon.timeout.connect(self.refresh)
        self.log.step_chosen.connect(self._choose_step)
        player.advanced.connect(self._refresh_soon)
        session.play_changed.connect(self._clear_cursor)
        for signal in (player.changed, session.selection_changed, self.filter.textChanged, self.only_selected.toggled):
            signal.connect(self.refresh)

    def set_in_view(self, is_in_view: bool) -> None:
        """Records whether the dock can be seen. Qt's `isVisible` stays true while another tab covers it."""
        self._is_in_view = is_in_view
        self.refresh()

    def refresh(self) -> None:
        if not self._is_in_view:
            return
        session, series = self._session, self._session.series
        if session.play:
            step = session.play.step_shown
        elif self._cursor is None:
            step = series.last
        else:
            step = self._cursor
        curves = (series.times(), series.values(session.workspace.watches), series.actions())
        plots = self.plots or self._add_plots()
        plots.show_run(*curves, (series.first, series.last), step)
        words = self.filter.text().casefold().split()
        selected = session.workspace.selection.nodes_in(session.scene.tree)
        paths = tuple(f"{node.path}/" for node in selected) if self.only_selected.isChecked() else ("/",)
        listed = [
            it
            for it in series.signals
            if it.step >= series.first
            and f"{it.path}/".startswith(paths)
            and all(word in f"{it.path} {it.signal}".casefold() for word in words)
        ]
        self.log.show_signals(listed, step)

    def _clear_cursor(self) -> None:
        self._cursor = None

    def _refresh_soon(self) -> None:
        if self._player.paused:
            self.refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _add_plots(self) -> Plots:
        from panels.timeline.plots import Plots

        plots = self.plots = Plots()
        plots.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plots.step_chosen.connect(self._choose_step)
        self.insertWidget(0, plots)
        self.setStretchFactor(0, 1)
        self.setSizes([self.width() - 290, 290])
        return plots

    def _choose_step(self, step: int) -> None:
        self._cursor = min(max(step, self._session.series.first), self._session.series.last)
        self._player.show_step(step)
        self.refresh()

    def _fill(self, menu: QMenu) -> None:
        workspace = self._session.workspace
        nodes = workspace.selection.nodes_in(self._session.scene.tree)
        for watch in workspace.watches:
            action = menu.addAction(plain_menu_text(str(watch)), partial(self._toggle, watch))
            configured(action, checkable=True, checked=True)
        menu.addSeparator()
        groups: dict[str, QMenu] = {}
        if not nodes:
            menu.addAction("Select a node to watch its numbers").setEnabled(False)
            return
        for watch in watches_of(nodes[-1]):
            if watch in workspace.watches:
                continue
            if watch.part is not None and watch.name not in groups:
                groups[watch.name] = menu.addMenu(watch.reading.rpartition(".")[0])
            groups.get(watch.name, menu).addAction(watch.reading, partial(self._toggle, watch))

    def _toggle(self, watch: Watch) -> None:
        watches = self._session.workspace.watches
        if watch in watches:
            watches.remove(watch)
        else:
            watches.append(watch)
        self.refresh()
