"""The bar that shows while a model is being split into convex pieces."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy

from diorama.editor.colliders.convex_splitter import MOST_PIECES, ConvexSplitter
from diorama.editor.settings.preferences import SplitQuality
from diorama.panels.commands.actions import EditorActions
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, text_button


def quality_label(quality: SplitQuality) -> str:
    return f"{quality.value.title()}: up to {MOST_PIECES[quality]} pieces"


class SplitBar(QFrame):
    def __init__(self, splitter: ConvexSplitter, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="offer", visible=False)
        self._splitter = splitter
        self.label = ElidedLabel()
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(110)
        self.quality = configured(ComboBox(), focusPolicy=Qt.FocusPolicy.NoFocus, minimumWidth=200)
        self.quality.addItems([quality_label(it) for it in SplitQuality])
        self.quality.activated.connect(lambda index: actions[f"split_{list(SplitQuality)[index].value}"].trigger())
        self.cancel = configured(text_button(), text="Cancel")
        self.cancel.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.cancel.clicked.connect(splitter.cancel)
        row = hbox(self.label, self._progress, QLabel("Quality"), self.quality, self.cancel, spacing=8)
        self.setLayout(row)
        row.setContentsMargins(10, 3, 4, 3)
        row.setStretch(0, 1)
        splitter.changed.connect(self._refresh)

    def _refresh(self) -> None:
        splitter = self._splitter
        self.setVisible(splitter.is_running)
        done, count = splitter.progress
        self.label.setText(f"Splitting {splitter.subject} into convex pieces…")
        self._progress.setMaximum(count if done else 0)  # V-HACD tells nothing until a mesh is finished
        self._progress.setValue(done)
        self.quality.setCurrentText(quality_label(splitter.quality))
