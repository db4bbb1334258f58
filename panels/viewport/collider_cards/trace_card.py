"""The card that traces a sprite's outline, and previews it as its settings change."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider

from diorama.editor.colliders.silhouette import Silhouette, drawings_of, silhouette_of
from diorama.editor.colliders.tracing import TraceOptions, polygons_collider, trace
from diorama.editor.operations.collider_preview import ColliderPreview
from diorama.editor.session import Session
from diorama.panels.viewport.collider_cards.card import ColliderCard
from diorama.panels.viewport.panes import ViewportPanes
from diorama.panels.widgets.common import CheckBox, configured
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D

TOLERANCES = (0, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64)

_PREVIEW_MILLISECONDS = 30


class TraceCard(ColliderCard):
    def __init__(self, panes: ViewportPanes, session: Session, preview: ColliderPreview) -> None:
        super().__init__(panes, session, preview, f"Trace {preview.name}", "vector-polygon")
        self._silhouettes: dict[bool, Silhouette | None] = {}
        self._timer = QTimer(self, singleShot=True, interval=_PREVIEW_MILLISECONDS)
        self._timer.timeout.connect(self._trace)
        self._grid = configured(QGridLayout(), spacing=6)
        self.content.addLayout(self._grid)
        usual = TraceOptions()
        self.tolerance, self._tolerance_text = self._add_slider(
            "Tolerance", "How far the outline may stray. At 0 it follows each pixel.", 0, len(TOLERANCES) - 1
        )
        self.threshold, self._threshold_text = self._add_slider("Opacity", "Fainter pixels are left out.", 1, 100)
        self.tolerance.setValue(TOLERANCES.index(usual.tolerance))
        self.threshold.setValue(round(usual.threshold * 100))
        self.holes = self._add_flag("Keep holes", "When off, holes are filled.", usual.keeps_holes)
        self.islands = self._add_flag("Keep islands", "When off, only the largest part is kept.", usual.keeps_islands)
        self.frames = self._add_flag("Cover all frames", "When off, only the frame that is shown is traced.", False)
        if not any(isinstance(it, AnimatedSprite2D) for it in attached_nodes(preview.body)):
            self.frames.hide()
        self.setFocusProxy(self.tolerance)
        self._trace()

    def apply(self) -> None:
        if self._timer.isActive():
            self._trace()
        super().apply()

    def _add_slider(self, name: str, tip: str, least: int, most: int) -> tuple[QSlider, QLabel]:
        slider = configured(QSlider(Qt.Orientation.Horizontal), minimum=least, maximum=most, toolTip=tip, pageStep=2)
        slider.valueChanged.connect(self._request_trace)
        text = configured(
            QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter), minimumWidth=48
        )
        row = self._grid.rowCount()
        for column, widget in enumerate((configured(QLabel(name), toolTip=tip), slider, text)):
            self._grid.addWidget(widget, row, column)
        return slider, text

    def _add_flag(self, name: str, tip: str, is_on: bool) -> CheckBox:
        flag = configured(CheckBox(name, is_on), toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
        flag.toggled.connect(self._request_trace)
        self._grid.addWidget(flag, self._grid.rowCount(), 0, 1, 3)
        return flag

    def _request_trace(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _trace(self) -> None:
        self._timer.stop()
        if not self.preview.is_open:
            return
        tolerance, percent = TOLERANCES[self.tolerance.value()], self.threshold.value()
        self._tolerance_text.setText(f"{tolerance:g} px")
        self._threshold_text.setText(f"{percent}%")
        all_frames = self.frames.isChecked()
        if all_frames not in self._silhouettes:
            drawings = list(drawings_of(self.preview.body, all_frames))
            self._silhouettes[all_frames] = silhouette_of(drawings) if drawings else None
        silhouette = self._silhouettes[all_frames]
        options = TraceOptions(tolerance, percent / 100, self.holes.isChecked(), self.islands.isChecked())
        outlines = trace(silhouette, options) if silhouette else []
        self.apply_button.setEnabled(bool(outlines))
        if not outlines:
            self.set_note("No pixel is that opaque, so there is nothing to trace.")
            return
        self.preview.show(polygons_collider(outlines))
        polygons = f"{len(outlines)} polygons" if len(outlines) > 1 else "one polygon"
        self.set_note(f"{sum(map(len, outlines)):,} corners in {polygons}.")
