"""Shows one, two or four viewports side by side, and knows which of them was used last."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.editor.settings.preferences import PaneLayout
from diorama.editor.tools.tool import OverlayItem
from diorama.panels.theme import icon
from diorama.panels.viewport.viewport import Viewport
from diorama.panels.widgets.common import configured, icon_button, set_style_properties
from diorama.runtime.geometry.view import View

# Panes 0 and 1 are the top row, and 2 and 3 the bottom row.
_PANES_IN_LAYOUT = {
    PaneLayout.SINGLE: (0,),
    PaneLayout.SIDE_BY_SIDE: (0, 1),
    PaneLayout.STACKED: (0, 2),
    PaneLayout.FOUR: (0, 1, 2, 3),
}
_SPLIT_MINIMUM_SIZE = (120, 130)
_BUTTON_MARGIN = 2
_USES = (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.Drop)

PreviewOverlay = Callable[[View], list[OverlayItem]] | None


class _Pane(QFrame):
    """A viewport, with the border that marks the active one, and the button that maximises it."""

    def __init__(self, viewport: Viewport, toggle_maximised: Callable[[], None]) -> None:
        super().__init__(objectName="pane")  # type: ignore[call-arg]
        self.viewport = viewport
        self._single_minimum_size = viewport.minimumSize().toTuple()
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(viewport)
        self.maximise_button = configured(icon_button("fullscreen", "", toggle_maximised), objectName="paneButton")
        self.maximise_button.setParent(self)

    def show_state(self, is_split: bool, is_active: bool, is_maximised: bool) -> None:
        self._layout.setContentsMargins(*[int(is_split)] * 4)
        self.viewport.setMinimumSize(*(_SPLIT_MINIMUM_SIZE if is_split else self._single_minimum_size))
        self.viewport.setFocusPolicy(Qt.FocusPolicy.StrongFocus if is_active else Qt.FocusPolicy.ClickFocus)
        set_style_properties(self, active=is_split and is_active)
        self.maximise_button.setVisible(is_split)
        self.maximise_button.setIcon(icon("mdi6.fullscreen-exit" if is_maximised else "mdi6.fullscreen"))
        self.maximise_button.setToolTip("Show all panes" if is_maximised else "Maximise this pane")

    def resizeEvent(self, event: QResizeEvent) -> None:
        button, side = self.maximise_button, self.maximise_button.sizeHint().height()
        button.setGeometry(self.width() - side - _BUTTON_MARGIN, _BUTTON_MARGIN, side, side)


class ViewportPanes(QWidget):
    """A pane is made when it is first shown, and does no work while it is hidden."""

    changed = Signal()  # the layout, the active pane or one of the cameras
    viewport_added = Signal(object)
    context_menu_requested = Signal(list, QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._preferences = session.view_options.preferences
        self._panes: dict[int, _Pane] = {}
        self._active_number = 0
        self._preview_overlay: PreviewOverlay = None
        self.is_maximised = False
        self._column = _splitter(Qt.Orientation.Vertical)
        self._rows = [_splitter(Qt.Orientation.Horizontal) for _ in range(2)]
        for row in self._rows:
            self._column.addWidget(row)
            row.splitterMoved.connect(partial(self._on_divider_moved, row, "pane_width_share"))
        self._column.splitterMoved.connect(partial(self._on_divider_moved, self._column, "pane_height_share"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._column)
        self._arrange()

    @property
    def active(self) -> Viewport:
        """The viewport that was used last, on which commands act."""
        return self._panes[self._active_number].viewport

    @property
    def viewports(self) -> list[Viewport]:
        """Every viewport that has been made, in reading order. Some may be hidden."""
        return [self._panes[number].viewport for number in sorted(self._panes)]

    @property
    def pane_layout(self) -> PaneLayout:
        return self._preferences.pane_layout

    @property
    def preview_overlay(self) -> PreviewOverlay:
        """What an open collider card draws over every pane."""
        return self._preview_overlay

    @preview_overlay.setter
    def preview_overlay(self, overlay: PreviewOverlay) -> None:
        self._preview_overlay = overlay
        for viewport in self.viewports:
            viewport.preview_overlay = overlay
            viewport.redraw()

    def set_pane_layout(self, layout: PaneLayout) -> None:
        self._preferences.pane_layout = layout
        self.is_maximised = False
        self._arrange()

    def toggle_maximised(self) -> None:
        """Lets the active pane fill the space of all of them, or shows them all again."""
        self.is_maximised = not self.is_maximised
        self._arrange()

    def release(self) -> None:
        for viewport in self.viewports:
            viewport.release()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A click on a viewport's axis gizmo reaches the viewport only as a change of focus.
        reason = event.reason() if isinstance(event, QFocusEvent) and event.gotFocus() else None
        is_clicked = reason == Qt.FocusReason.MouseFocusReason
        if (is_clicked or event.type() in _USES) and isinstance(watched, Viewport):
            self._activate(watched.camera.pane_number)
        return False

    def _activate(self, number: int) -> None:
        if number != self._active_number:
            had_focus = self.active.hasFocus()
            self._active_number = number
            self._show_states()
            if had_focus:
                self.active.setFocus()

    def _maximise_pane(self, number: int) -> None:
        self._activate(number)
        self.toggle_maximised()

    def _arrange(self) -> None:
        had_focus = bool(self._panes) and self.active.hasFocus()
        in_layout = _PANES_IN_LAYOUT[self.pane_layout]
        for number in in_layout:
            if number not in self._panes:
                self._add_pane(number)
        if self._active_number not in in_layout:
            self._active_number = 0
        shown = (self._active_number,) if self.is_maximised else in_layout
        for number, pane in self._panes.items():
            pane.viewport.set_in_view(number in shown)
            pane.viewport.camera.recentre()
            pane.setVisible(number in shown)
            if number not in in_layout:
                pane.viewport.release(keep_shaders=True)
        for index, row in enumerate(self._rows):
            row.setVisible(any(number // 2 == index for number in shown))
        self._place_dividers()
        self._show_states()
        if had_focus:
            self.active.setFocus()

    def _add_pane(self, number: int) -> None:
        viewport = Viewport(self._session, number, self._panes[0].viewport.camera if number else None)
        viewport.preview_overlay = self._preview_overlay
        viewport.installEventFilter(self)
        viewport.camera.moved.connect(self.changed)
        viewport.context_menu_requested.connect(self.context_menu_requested)
        self._panes[number] = _Pane(viewport, partial(self._maximise_pane, number))
        self._rows[number // 2].addWidget(self._panes[number])
        self.viewport_added.emit(viewport)

    def _show_states(self) -> None:
        for number, pane in self._panes.items():
            pane.show_state(self.pane_layout is not PaneLayout.SINGLE, number == self._active_number, self.is_maximised)
        self.setFocusProxy(self.active)
        self.changed.emit()

    def _place_dividers(self) -> None:
        shares = [(row, self._preferences.pane_width_share) for row in self._rows]
        for splitter, share in (*shares, (self._column, self._preferences.pane_height_share)):
            first = round(10_000 * share) if 0 < share < 1 else 5_000  # Qt scales the sizes to fit
            splitter.setSizes([first, 10_000 - first])

    def _on_divider_moved(self, splitter: QSplitter, preference: str, *_: int) -> None:
        sizes = splitter.sizes()
        setattr(self._preferences, preference, sizes[0] / sum(sizes))
        self._place_dividers()  # which keeps the dividers of the two rows in line
        for viewport in self.viewports:
            viewport.camera.recentre()


def _splitter(orientation: Qt.Orientation) -> QSplitter:
    return configured(QSplitter(orientation), objectName="panes", childrenCollapsible=False, handleWidth=3)
