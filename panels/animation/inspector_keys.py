"""The key buttons beside the inspector's rows, which are there while a clip is being edited."""

from functools import cache, partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGridLayout, QToolButton

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import SAME_TIME_SECONDS
from diorama.editor.animation.keys import key_property
from diorama.editor.animation.preview import property_at
from diorama.editor.inspector.rows import InspectorRow
from diorama.panels.animation.key_commands import RunCommand
from diorama.panels.inspector.dock import Inspector
from diorama.panels.inspector.row_widget import RowWidget
from diorama.panels.theme import icon
from diorama.panels.widgets.common import DeferredCall, configured, icon_button
from diorama.runtime.nodes.keyframes.properties import animatable_properties

_ROLE = "isKeyButton"
_TIP = "Insert a key at the playhead"


def key_button_of(widget: RowWidget) -> QToolButton | None:
    return next((it for it in widget.children() if isinstance(it, QToolButton) and it.property(_ROLE)), None)


class InspectorKeys(QObject):
    """A button is dim for a property with no track, an outline between keys, and filled on a key."""

    def __init__(self, editor: ClipEditor, inspector: Inspector, run: RunCommand) -> None:
        super().__init__(inspector)
        self._editor, self._inspector, self._run = editor, inspector, run
        self._deferred = DeferredCall(self._refresh, self)
        for signal in (inspector.refreshed, editor.changed):
            signal.connect(self._deferred.request)

    def _refresh(self) -> None:
        editor = self._editor
        is_editing = editor.is_active and editor.clip is not None and self._inspector.scene is editor.scene
        animatable = cache(animatable_properties)
        tracks = {(editor.target_of(track), track.property): track for track in editor.tracks}
        for row, widget in self._inspector.rows.items():
            node, name = next(reversed(self._inspector.nodes_of(row)), None), property_at(row.address)
            can_key = is_editing and node not in (None, editor.player) and name in animatable(node)
            button = key_button_of(widget) or (self._add_button(row, widget) if can_key else None)
            if button:
                track = tracks.get((node, name))
                is_on_key = track and any(abs(it.time - editor.playhead.time) < SAME_TIME_SECONDS for it in track.keys)
                button.setIcon(
                    icon("mdi6.rhombus" if is_on_key else "mdi6.rhombus-outline", "accent" if track else "off")
                )
                button.setVisible(can_key)

    def _add_button(self, row: InspectorRow, widget: RowWidget) -> QToolButton:
        def insert() -> None:
            key_property(self._editor, self._inspector.nodes_of(row), property_at(row.address))

        button = configured(icon_button("rhombus-outline", _TIP, partial(self._run, insert), 14), objectName="reset")
        button.setProperty(_ROLE, True)
        grid = widget.layout()
        assert isinstance(grid, QGridLayout)
        grid.addWidget(button, 0, 3)
        return button
