"""The track list beside the dope sheet or the curves, with their scroll bars and the bar under them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollBar, QSplitter, QStackedWidget, QToolButton, QVBoxLayout, QWidget

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.session import Session
from diorama.panels.animation.curves import CurveView
from diorama.panels.animation.dope_sheet import DopeSheet
from diorama.panels.animation.key_bar import KeyBar
from diorama.panels.animation.key_commands import KeyCommands, RunCommand
from diorama.panels.animation.rows import ROW_HEIGHT, TrackRows
from diorama.panels.animation.time_axis import MARGIN, TimeAxis
from diorama.panels.animation.track_list import TrackList
from diorama.panels.widgets.common import configured, hbox, icon_button, set_style_properties
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.platforms.keyboard import with_native_key_names
from diorama.runtime.scene.fields.numbers import Number

_FULL_WIDTH = 720
_SNAP = Number(0.05, "The step that keys and the playhead snap to.", unit="s", minimum=0.001, maximum=60, step=0.001)


class TracksPage(QWidget):
    def __init__(self, session: Session, editor: ClipEditor, run: RunCommand) -> None:
        super().__init__()
        self._editor, self._view_options = editor, session.view_options
        self._fitted: tuple[float, float] | None = None  # the axis as `fit` left it
        self._shown_track = 0
        self.axis = TimeAxis(self)
        self.commands = KeyCommands(editor, self, run, self.fit)
        self.rows = TrackRows(editor, configured(QScrollBar(Qt.Orientation.Vertical), singleStep=ROW_HEIGHT // 2))
        self.track_list = TrackList(editor, self.rows, self.commands)
        self.dope_sheet = DopeSheet(editor, self.axis, self.rows, self.commands)
        self.curves = CurveView(editor, self.axis, self.rows, self.commands)
        self.key_bar = KeyBar(session, editor, self.commands, run)
        self._time_bar = configured(QScrollBar(Qt.Orientation.Horizontal), singleStep=20)
        self._canvases = QStackedWidget()
        for canvas in (self.dope_sheet, self.curves):
            self._canvases.addWidget(canvas)
            canvas.resized.connect(self._on_resized)
        self._lay_out()
        self._show_curves(False)
        self.rows.scroll_bar.valueChanged.connect(lambda: self.update())
        self._time_bar.valueChanged.connect(lambda pixels: self.axis.scroll_to(pixels / self.axis.pixels_per_second))
        self.axis.changed.connect(self._fit_scroll_bars)
        editor.clip_switched.connect(self.fit)
        editor.playhead.moved.connect(self._follow_playhead)

    def refresh(self) -> None:
        self.rows.refresh()
        self.key_bar.refresh()
        self._share_bottom_bar()
        if self._is_fitted and not self._editor.scene.document.has_open_transaction:
            self._fit_if_cut_off()
        self._fit_scroll_bars()
        if self._shown_track != self._editor.current_track:
            self._shown_track = self._editor.current_track
            self.rows.reveal(self._shown_track)

    def fit(self) -> None:
        self.axis.fit(self._last_time, self._canvases.width())
        self._fitted = (self.axis.start, self.axis.pixels_per_second)

    @property
    def _is_fitted(self) -> bool:
        """Whether the user has not zoomed or panned since the clip was fitted."""
        return self._fitted in (None, (self.axis.start, self.axis.pixels_per_second))

    @property
    def _last_time(self) -> float:
        clip = self._editor.clip
        return max([clip.length, *(it.keys[-1].time for it in clip.tracks if it.keys)]) if clip else 1.0

    def _fit_if_cut_off(self) -> None:
        if self.axis.x_of(self._last_time) > self._canvases.width() - MARGIN:
            self.fit()

    def _lay_out(self) -> None:
        right = QWidget()
        grid = configured(QGridLayout(right), spacing=0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._canvases, 0, 0)
        grid.addWidget(self.rows.scroll_bar, 0, 1)
        grid.addWidget(self._time_bar, 1, 0)
        splitter = configured(QSplitter(), childrenCollapsible=False, handleWidth=2)
        splitter.addWidget(self.track_list)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([190, 600])
        options = self._view_options
        self.snap = _toggle(
            "magnet", with_native_key_names("Snap to the step beside it. Ctrl does the opposite during a drag.")
        )
        self.snap.setChecked(options.preferences.key_snaps)
        self.snap.toggled.connect(lambda is_on: options.set_preference("key_snaps", is_on))
        step = self._snap_step = configured(
            NumberField(_SNAP, options.preferences.key_snap_seconds), toolTip=_SNAP.help
        )
        step.setFixedWidth(62)
        step.changed.connect(lambda: options.set_preference("key_snap_seconds", float(step.value)))
        self.curves_button = configured(
            _toggle("chart-bell-curve-cumulative", "Show the track's curves"), text="Curves"
        )
        self.curves_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.curves_button.toggled.connect(self._show_curves)
        fit = icon_button(
            "arrow-expand-horizontal", with_native_key_names("Zoom to fit (F). Ctrl and the wheel zoom."), self.fit
        )
        bottom = hbox(self.key_bar, self.snap, step, fit, self.curves_button)
        bottom.setStretch(0, 1)
        bottom.setContentsMargins(4, 2, 4, 3)
        layout = configured(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter, 1)
        layout.addLayout(bottom)

    def _show_curves(self, shows_curves: bool) -> None:
        canvas = self.curves if shows_curves else self.dope_sheet
        self._canvases.setCurrentWidget(canvas)
        self.track_list.setFocusProxy(canvas)
        self.setFocusProxy(canvas)

    def _share_bottom_bar(self) -> None:
        """In a narrow panel, the snap step and a button's text give way to the selected keys' values."""
        is_tight = bool(self._editor.selection) and self.width() < _FULL_WIDTH
        self._snap_step.setVisible(not is_tight)
        self.curves_button.setText("" if is_tight else "Curves")

    def _on_resized(self) -> None:
        self._share_bottom_bar()
        if self._is_fitted:
            self.fit()
        self._fit_scroll_bars()

    def _fit_scroll_bars(self) -> None:
        self.rows.fit_scroll_bar(self._canvases.height())
        bar, width, scale = self._time_bar, self._canvases.width(), self.axis.pixels_per_second
        bar.blockSignals(True)
        bar.setRange(0, round(max(self._last_time * scale + 4 * MARGIN - width, self.axis.start * scale)))
        bar.setPageStep(width)
        bar.setValue(round(self.axis.start * scale))
        bar.blockSignals(False)
        for each in (bar, self.rows.scroll_bar):  # an idle bar keeps its room, so that nothing jumps
            set_style_properties(each, idle=not each.maximum())

    def _follow_playhead(self) -> None:
        """Scrolls just enough to keep the playhead in view."""
        x, width = self.axis.x_of(self._editor.playhead.time), self._canvases.width()
        if beyond := x - min(max(x, 0), width):
            self.axis.scroll_to(
                self.axis.start + (beyond + (MARGIN if x > 0 else -MARGIN)) / self.axis.pixels_per_second
            )


def _toggle(icon_name: str, tip: str) -> QToolButton:
    return configured(icon_button(icon_name, tip, lambda: None), checkable=True)
