"""The bar that offers, after Stop, to keep the values that were changed during Play."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, icon_button, text_button
from diorama.runtime.scene.problems import and_more


class KeepBar(QFrame):
    review_requested = Signal()

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._play_mode = play_mode
        self.label = ElidedLabel()
        self.keep, self.review = (configured(text_button(), text=text) for text in ("Keep", "Review…"))
        for button in (self.keep, self.review):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.keep.clicked.connect(lambda: play_mode.changes.keep(play_mode.changes.property_changes))
        self.review.clicked.connect(self.review_requested)
        row = hbox(
            self.label, self.keep, self.review, icon_button("close", "Discard these changes", self._discard), spacing=6
        )
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(0, 1)
        for signal in (play_mode.changed, scenes.history_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        changes = [] if self._play_mode.run else self._play_mode.changes.property_changes
        self.setVisible(bool(changes))
        if changes:
            more = and_more(len(changes) - 1)
            self.label.setText(f"In Play you changed {changes[0].node.name}'s {changes[0].text}{more}")

    def _discard(self) -> None:
        self._play_mode.changes.discard()
        self.refresh()
