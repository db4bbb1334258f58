"""The first row of a behaviour's section: what the behaviour does, and the button that removes it."""

from typing import Any

from PySide6.QtCore import Qt

from diorama.editor.inspector.behavior_info import script_description
from diorama.editor.operations.behaviors import can_remove_behavior, remove_behaviors
from diorama.panels.dialogs.common import note_label
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.widgets.common import icon_button
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_text import Json

_CANNOT_REMOVE = "An instance can't drop its prefab's behaviour. Untick Enabled, or open the prefab."
_IN_PREFAB = " Open the prefab to change it."


class BehaviorEditor(FieldEditor):
    is_read_only = is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self.help = note_label()
        self.remove = icon_button("trash-can-outline", "", self._remove)
        self._layout.addWidget(self.help, 1)
        self._layout.addWidget(self.remove, 0, Qt.AlignmentFlag.AlignTop)

    def show_value(self, value: Json) -> None:
        nodes, is_playing = self.context.nodes, bool(self.context.session.play_mode.run)
        is_locked = bool(nodes[-1].key.inner) and not is_playing
        self.help.setText(script_description(nodes[-1]) + (_IN_PREFAB if is_locked else ""))
        self.remove.setVisible(not is_playing)
        self.remove.setEnabled(all(map(can_remove_behavior, nodes)))
        self.remove.setToolTip(f"Remove {nodes[-1].script}" if self.remove.isEnabled() else _CANNOT_REMOVE)

    def _remove(self) -> None:
        self.context.session.scenes.commit_pending()
        remove_behaviors(self.context.session.scenes.current, self.context.nodes)
