"""Help > Shortcuts, which lists the commands with their keys, and changes those."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QPushButton, QWidget

from diorama.panels.commands.actions import EditorActions
from diorama.panels.dialogs.command_palette import MenuEntry, MenuSearchDialog, menu_entries, shortcut_text
from diorama.panels.dialogs.common import Button, ask_question
from diorama.panels.widgets.common import hbox
from diorama.panels.widgets.digit_shortcuts import ShortcutEdit
from diorama.runtime.platforms.keyboard import with_native_key_names

_MOUSE_GESTURES = {
    "Orbit": "Middle drag, Alt+drag",
    "Pan": "Shift+middle drag, Space+drag",
    "Zoom": "Wheel, or pinch",
    "Fly": "Right button + W A S D Q E",
    "Add to the selection": "Shift+click, Shift+drag",
    "List what is under the cursor": "Right click",
    "Drag a copy": "Shift+drag with Move",
    "Snap, or stop snapping": "Ctrl+drag",
    "Remove a corner or waypoint": "Shift+click",
    "Nudge the selection": "Arrow keys, Shift for more",
    "Pick tiles from the map": "Right drag, Ctrl+drag with a brush",
    "Cancel a drag, or deselect": "Esc",
}
_KEYS_COLUMN = 2


class ShortcutsDialog(MenuSearchDialog):
    def __init__(self, window: QMainWindow, actions: EditorActions) -> None:
        self._actions = actions
        gestures = [MenuEntry(text, "Mouse", with_native_key_names(keys)) for text, keys in _MOUSE_GESTURES.items()]
        commands = [it for it in menu_entries(window.menuBar()) if it.keys or self._is_command(it.action)]
        commands.sort(key=lambda it: not it.keys)
        super().__init__(window, gestures + commands, "Find", Qt.WindowType.Dialog)

        self.new_keys = ShortcutEdit(maximumSequenceLength=1)
        self.new_keys.editingFinished.connect(self._take_new_keys)
        self.remove_button = QPushButton("Remove", autoDefault=False)
        self.remove_button.clicked.connect(lambda: self._change_to([]))
        self.reset_button = QPushButton("Reset", autoDefault=False)
        self.reset_button.clicked.connect(self._reset)
        self._controls = QWidget()
        row = hbox(QLabel("New shortcut"), self.new_keys, self.remove_button, self.reset_button, spacing=8)
        row.setContentsMargins(0, 0, 0, 0)
        self._controls.setLayout(row)
        self.column.addWidget(self._controls)
        self.list.currentItemChanged.connect(self._show_state)
        self._show_state()

        self.setWindowTitle("Shortcuts")
        self.resize(700, 640)
        self.show()

    def _is_command(self, action: QAction | None) -> bool:
        return action is not None and action.objectName() in self._actions.registry

    @property
    def _chosen(self) -> QAction | None:
        row = self.list.currentIndex().row()
        action = self.matches[row].action if 0 <= row < len(self.matches) else None
        return action if self._is_command(action) else None

    def _show_state(self) -> None:
        action = self._chosen
        self._controls.setEnabled(action is not None)
        if action:
            self.remove_button.setEnabled(bool(action.shortcuts()))
            self.reset_button.setEnabled(action.shortcuts() != self._actions.default_shortcuts(action.objectName()))

    def _take_new_keys(self) -> None:
        keys = self.new_keys.keySequence()
        self.new_keys.clear()
        if not keys.isEmpty():
            self.list.setFocus()
            self._change_to([keys])

    def _reset(self) -> None:
        if action := self._chosen:
            self._change_to(self._actions.default_shortcuts(action.objectName()))

    def _change_to(self, shortcuts: list[QKeySequence]) -> None:
        if not (action := self._chosen):
            return
        if rivals := self._actions.rivals_for(action.objectName(), shortcuts):
            names = ", ".join(dict.fromkeys(it.iconText() for it in rivals))
            question = f"That shortcut belongs to {names}. Give it to {action.iconText()} instead?"
            if ask_question(self, question, {Button.Cancel: "Cancel", Button.Yes: "Give It"}) != Button.Yes:
                return
        self._actions.set_shortcuts(action.objectName(), shortcuts)
        self._entries = [_with_present_keys(it) for it in self._entries]
        self.matches = [_with_present_keys(it) for it in self.matches]
        for row, entry in enumerate(self.matches):
            self.list.model().setData(self.list.model().index(row, _KEYS_COLUMN), entry.keys)
        self._show_state()


def _with_present_keys(entry: MenuEntry) -> MenuEntry:
    return entry._replace(keys=shortcut_text(entry.action)) if entry.action else entry
