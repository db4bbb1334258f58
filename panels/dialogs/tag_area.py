"""The dialog that asks which tiles a new area covers, and what it does."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.widgets.combo_box import ComboBox

_ROLES = {  # by the name of a behaviour: its label, a note, and the words in a tag that suggest it
    "": ("Only signals", "Connect its triggerEnter signal, or give it a behaviour later.", ()),
    "DamageOnContact": (
        "Hurts",
        "Its DamageOnContact behaviour hurts anything with Health.",
        ("spike", "lava", "fire", "hazard", "hurt", "damage", "danger"),
    ),
    "WaterArea": ("Is water", "Its WaterArea behaviour floats bodies, and lets the player swim.", ("water",)),
}


class TagAreaDialog(QDialog):
    def __init__(self, parent: QWidget, tags: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add Area for Tag")
        self.setMinimumWidth(420)
        self.tags, self.roles, self._note = ComboBox(), ComboBox(), note_label()
        self.tags.addItems(list(tags))
        for script, (label, _, _) in _ROLES.items():
            self.roles.addItem(label, script)
        form = QFormLayout(self)
        form.addRow(note_label("The area covers every tile with the tag, and follows painting."))
        form.addRow("&Tag", self.tags)
        form.addRow("&What it does", self.roles)
        form.addRow(self._note)
        form.addRow(confirm_buttons(self, "Add Area"))
        self.tags.currentIndexChanged.connect(self._suggest_role)
        self.roles.currentIndexChanged.connect(self._describe_role)
        self._suggest_role()
        self._describe_role()

    @property
    def tag(self) -> str:
        return self.tags.currentText()

    @property
    def script(self) -> str:
        return str(self.roles.currentData())

    def _suggest_role(self) -> None:
        suggested = (script for script, (_, _, words) in _ROLES.items() if any(it in self.tag.lower() for it in words))
        self.roles.setCurrentIndex(self.roles.findData(next(suggested, "")))

    def _describe_role(self) -> None:
        self._note.setText(_ROLES[self.script][1])
