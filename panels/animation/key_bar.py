"""The bar under the tracks, with the time, value and easing of the selected keys."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from diorama.editor.animation import keys
from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import ClipDraft, update_key
from diorama.editor.document.scene_access import MIXED
from diorama.editor.session import Session
from diorama.panels.animation.easings import EASING_LABELS, easing_icon
from diorama.panels.animation.key_commands import KeyCommands, RunCommand
from diorama.panels.animation.value_fields import ClipField
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import icon
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, text_button
from diorama.runtime.nodes.keyframes.clip_fields import KEY
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.json_text import Json

_HINT = "Drag along the ruler to scrub. Double-click a track to add a key."


class KeyBar(QWidget):
    def __init__(self, session: Session, editor: ClipEditor, commands: KeyCommands, run: RunCommand) -> None:
        super().__init__()
        self._editor, self._commands = editor, commands
        self._value_context = ClipField(session, editor, _set_values)
        self._hint = configured(ElidedLabel(), objectName="dim")
        self._title = configured(QLabel(), objectName="dim")
        self.time = ClipField(session, editor, _set_time).widget("Key Time", KEY.fields["time"], 0)
        self.time.setFixedWidth(64)
        self.value: FieldEditor | None = None
        self.easing = configured(ComboBox(), toolTip=KEY.fields["easing"].help, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.easing.setPlaceholderText("mixed")
        for name, label in EASING_LABELS.items():
            self.easing.addItem(easing_icon(name), label, name)
        self.easing.activated.connect(lambda index: run(partial(keys.set_easing, editor, self.easing.itemData(index))))
        self.edit_call = configured(text_button(), text="Edit Call…", icon=icon("mdi6.pencil-outline"))
        self.edit_call.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.edit_call.clicked.connect(lambda: commands.edit_call())
        self._line = hbox(self._title, self.time, self.easing, self.edit_call, spacing=8)
        self._line.addWidget(self._hint, 1)
        self._line.setContentsMargins(4, 0, 0, 0)
        self.setLayout(self._line)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def refresh(self) -> None:
        selected, field = self._editor.selected_keys, self._shared_field()
        self._title.setText("Key" if len(selected) == 1 else f"{len(selected):,} keys")
        self._hint.setText("" if selected else _HINT)
        for widget in (self._title, self.time):
            widget.setVisible(bool(selected))
        self.time.show_value(min((key.time for _, key in selected), default=0))
        easings = {key.easing for track, key in selected if not track.call}
        self.easing.setVisible(bool(easings) and not isinstance(field, Flag))
        self.easing.setCurrentIndex(self.easing.findData(min(easings)) if len(easings) == 1 else -1)
        self.edit_call.setVisible(self._commands.selected_call is not None)
        if self.value and self.value.row.definition is not field:
            self.value.hide()
            self.value.deleteLater()
            self.value = None
        if field:
            value = _merged([key.value for _, key in selected])
            if not self.value:
                self.value = self._value_context.widget("Key Value", field, value)
                self._line.insertWidget(2, self.value, 100)  # it takes its full width before the hint gets any
            self.value.show_value(value)

    def _shared_field(self) -> Field[Any] | None:
        """Returns the field that all the selected keys are values of, if there is one."""
        editor, fields = self._editor, set()
        for track in (editor.tracks[number] for number in {ref.track for ref in editor.selection}):
            node = editor.target_of(track)
            if track.call or not node or keys.fault_of(editor, track):
                return None
            fields.add(animatable_properties(node)[track.property])
        return fields.pop() if len(fields) == 1 else None


def _merged(values: list[Json]) -> Json:
    if isinstance(values[0], tuple):
        return [_merged(list(parts)) for parts in zip(*values, strict=False)]
    return values[0] if len(set(values)) == 1 else MIXED


def _set_time(draft: ClipDraft, time: float) -> None:
    draft.move_selected(time - min((key["time"] for key in draft.selected), default=time))


def _set_values(draft: ClipDraft, value: Json) -> None:
    for key in draft.selected:
        if isinstance(value, list):
            update_key(key, value=[old if new is MIXED else new for new, old in zip(value, key["value"], strict=False)])
        else:
            update_key(key, value=value)
