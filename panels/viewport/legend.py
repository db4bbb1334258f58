"""The key to the wireframes' colours, in a corner of the viewport."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from editor.session import Session
from runtime.physics.colliders import WIRE_COLORS
from runtime.render.frame import Wires


class Legend(QLabel):
    def __init__(self, session: Session, parent: QWidget) -> None:
        swatches = (
            f"<span style='color: {QColor.fromRgbF(*color).name()}'>■</span> {kind}"
            for kind, color in WIRE_COLORS.items()
        )
        super().__init__("&nbsp;&nbsp; ".join(swatches), parent)
        self.setStyleSheet("background: rgba(20, 23, 29, 190); border-radius: 4px; padding: 3px 6px; font-size: 11px")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.adjustSize()
        self.move(8, 8)
        session.options_changed.connect(lambda: self.setVisible(session.wires is not Wires.OFF))
