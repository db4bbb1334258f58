"""The note over the viewport that says that it shows a clip, and not the scene as it is saved."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.panels.theme import COLORS
from diorama.panels.widgets.common import configured, hbox, icon_button


class PreviewBanner(QFrame):
    def __init__(self, editor: ClipEditor, over: QWidget) -> None:
        super().__init__(over)
        self._editor, self._over = editor, over
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.stop_button = icon_button("close", "End the preview", editor.playhead.stop)
        line = hbox(self.label, self.stop_button, spacing=4)
        line.setContentsMargins(10, 1, 2, 1)
        configured(self, objectName="legend", visible=False).setLayout(line)
        over.installEventFilter(self)
        editor.playhead.changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        playhead = self._editor.playhead
        name = self.fontMetrics().elidedText(self._editor.clip_name, Qt.TextElideMode.ElideRight, 120)
        if playhead.is_recording:
            color, text = "error", f"Recording '{name}': your changes set keys"
        else:
            color, text = "accent", f"Previewing '{name}': changes to animated properties set keys"
        self.label.setText(text)
        self.label.setStyleSheet(f"color: {COLORS[color]}")
        self.setVisible(playhead.preview is not None)
        self._place()

    def _place(self) -> None:
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2, self._over.height() - self.height() - 8)
        self.raise_()
