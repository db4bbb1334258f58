"""The Explore dock: its commands, the summary, and the findings as they arrive."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from diorama.editor.exploring.report import Finding
from diorama.editor.exploring.runner import ExploreRunner
from diorama.panels.commands.actions import EditorActions
from diorama.panels.explore.finding_actions import FindingActions
from diorama.panels.explore.finding_list import FindingList
from diorama.panels.explore.summary import Summary
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, hbox, panel_toolbar, spacer, text_button


class ExploreDock(QWidget):
    def __init__(self, runner: ExploreRunner, commands: EditorActions, actions: FindingActions) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._runner = runner
        self.summary, self.list = Summary(), FindingList()
        self.list.chosen.connect(actions.reveal)
        self.list.watch_requested.connect(actions.watch)
        self.watch = self._button("play", "Watch", "Play the last seconds of its tape", actions.watch)
        self.watch_all = self._button(
            "skip-previous", "From Start", "Play the whole of its tape", partial(actions.watch, from_start=True)
        )
        self.save = self._button("cassette", "Save Tape…", "Save its tape as a file", actions.save_tape)
        self._buttons = QWidget()
        self._buttons.setLayout(row := hbox(self.watch, self.watch_all, self.save, spacing=4))
        row.setContentsMargins(6, 6, 6, 6)
        layout = configured(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._toolbar(commands), self.summary, self.list, self._buttons):
            layout.addWidget(widget, stretch=int(widget is self.list))
        runner.changed.connect(self._refresh)
        self._refresh()

    def _toolbar(self, commands: EditorActions) -> QWidget:
        bar = panel_toolbar()
        commands.add_to(bar, "explore cancel_explore")
        for id in ("explore", "cancel_explore"):
            button = bar.widgetForAction(commands[id])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        commands["cancel_explore"].setIconText("Cancel")
        bar.addWidget(spacer())
        commands.add_to(bar, "mark_target add_out_of_bounds explore_map")
        return bar

    def _button(self, icon_name: str, text: str, tip: str, run: Callable[[Finding], None]) -> QToolButton:
        def run_on_selected() -> None:
            if finding := self._runner.results.selected:
                run(finding)

        button = configured(text_button(), text=text, toolTip=tip, icon=icon(f"mdi6.{icon_name}"))
        button.clicked.connect(run_on_selected)
        return button

    def _refresh(self) -> None:
        results = self._runner.results
        selected = results.selected
        self.summary.show_results(results)
        self.list.is_stale = results.is_stale
        self.list.show_findings(
            results.findings, results.exploration.not_tried if results.exploration else (), selected
        )
        self._buttons.setVisible(bool(results.findings))
        self._buttons.setEnabled(bool(selected and selected.proof))
