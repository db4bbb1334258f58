"""The Animation dock, which builds its contents when it is first shown."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.panels.inspector.dock import Inspector

if TYPE_CHECKING:
    from diorama.panels.animation.panel import AnimationPanel


class AnimationDock(QWidget):
    def __init__(
        self, session: Session, inspector: Inspector, viewports: QWidget, run: Callable[[Callable[[], object]], None]
    ) -> None:
        """`viewports` gets the banner of a preview, and `run` runs a command and shows any refusal."""
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._parts = (session, inspector, viewports, run)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    @cached_property
    def panel(self) -> AnimationPanel:
        from diorama.panels.animation.panel import AnimationPanel

        panel = AnimationPanel(*self._parts)
        self._layout.addWidget(panel)
        return panel

    def set_in_view(self, is_in_view: bool) -> None:
        if is_in_view or self._layout.count():
            self.panel.set_in_view(is_in_view)
