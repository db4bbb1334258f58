"""The frame that the collider cards share."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QVBoxLayout

from diorama.editor.operations.collider_preview import ColliderPreview
from diorama.editor.session import Session
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import OverlayItem
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import icon
from diorama.panels.viewport.panes import ViewportPanes
from diorama.panels.widgets.common import DeferredCall, ElidedLabel, configured, hbox
from diorama.runtime.geometry.view import View

_WIDTH = 312
_MARGIN = 10
_PREVIEW_COLOR = (1.0, 0.3, 0.75)
_MAX_SEGMENTS = 3000
_MAX_DOTS = 200


class ColliderCard(QFrame):
    """Stands in the bottom right corner of the viewport, which stays usable. It closes when its preview ends."""

    def __init__(self, panes: ViewportPanes, session: Session, preview: ColliderPreview, title: str, mark: str) -> None:
        super().__init__(panes)
        configured(self, objectName="card", focusPolicy=Qt.FocusPolicy.StrongFocus).setFixedWidth(_WIDTH)
        self.preview = preview
        self._panes = panes
        self._selection = preview.edited_scene.selection.nodes
        self._scenes = session.scenes
        self.note = note_label()
        self.apply_button = configured(QPushButton("Apply"), default=True)
        self.cancel_button = QPushButton("Cancel")
        self.apply_button.clicked.connect(self.apply)
        self.cancel_button.clicked.connect(self.dismiss)
        heading = configured(ElidedLabel(title), objectName="cardTitle")
        buttons = hbox(self.cancel_button, self.apply_button, spacing=6)
        buttons.insertStretch(0)
        self.content = configured(QVBoxLayout(), spacing=6)
        layout = configured(QVBoxLayout(self), spacing=8)
        layout.setContentsMargins(12, 10, 12, 12)
        top = hbox(QLabel(pixmap=icon(f"mdi6.{mark}", "accent").pixmap(18, 18)), heading, spacing=6)
        top.setStretch(1, 1)
        layout.addLayout(top)
        layout.addLayout(self.content)
        layout.addWidget(self.note)
        layout.addLayout(buttons)
        self._deferred_check = DeferredCall(self._close_if_left, self)
        scenes = session.scenes
        for signal in (scenes.edited, scenes.selection_changed, scenes.history_changed, session.toolbox.used):
            signal.connect(self._deferred_check.request)
        for signal in (scenes.about_to_switch, scenes.rebuilt, session.play_mode.changed):
            signal.connect(self.dismiss)
        panes.installEventFilter(self)

    def open(self) -> None:
        self.show()
        self._place()
        self.raise_()
        self.setFocus()
        self._panes.preview_overlay = self._overlay_items

    def set_note(self, text: str) -> None:
        self.note.setText(text)
        self._place()

    def apply(self) -> None:
        if self.apply_button.isEnabled():
            self.preview.apply()
            self.dismiss()

    def dismiss(self) -> None:
        self.preview.cancel()
        if self._panes.preview_overlay == self._overlay_items:
            self._panes.preview_overlay = None
        if self.isAncestorOf(self.window().focusWidget() or self._panes):
            self._panes.setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.apply()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _overlay_items(self, view: View) -> list[OverlayItem]:
        """Draws the collider boldly, since a thin wireframe is lost on what it fits."""
        colliders, body = self.preview.edited_scene.physics.colliders, self.preview.body
        if not self.preview.is_open or body not in colliders.by_node:
            return []
        segments = view.project(colliders.wireframe_segments(body))
        segments = segments[np.isfinite(segments).all(axis=(1, 2))]
        if len(segments) > _MAX_SEGMENTS:
            return []
        is_outline = view.is_2d and body.collider["shape"] in ("polygon", "compound")
        corners = segments[:, 0] if is_outline and len(segments) <= _MAX_DOTS else np.zeros((0, 2))
        dots = [OverlayItem(_PREVIEW_COLOR, polygon=circle_points(it, 3.5, 8)) for it in corners]
        return [OverlayItem(_PREVIEW_COLOR, segments, width=2 if view.is_2d else 1), *dots]

    def _place(self) -> None:
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self.move(self._panes.width() - _WIDTH - _MARGIN, max(self._panes.height() - self.height() - _MARGIN, 0))

    def _close_if_left(self) -> None:
        if not self.preview.is_open or self._scenes.current.selection.nodes != self._selection:
            self.dismiss()
