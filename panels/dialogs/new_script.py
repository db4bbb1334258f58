"""The dialog that names a new script."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.scripts.new_script import create_script, new_script_path
from diorama.editor.scripts.trust import untrusted_scripts
from diorama.editor.session import Session
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.problems import and_more
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME


class NewScriptDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, nodes: Sequence[Node]) -> None:
        """The new script is attached to `nodes`."""
        super().__init__(parent)
        configured(self, windowTitle="New Script", minimumWidth=420)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._nodes = session, nodes
        self.name = QLineEdit("NewScript")
        self.name.selectAll()
        self.name.textChanged.connect(self._update_note)
        self.note = configured(note_label(), minimumHeight=54, alignment=Qt.AlignmentFlag.AlignTop)
        self._buttons = confirm_buttons(self, "Create")
        form = configured(QFormLayout(self), spacing=8)
        form.addRow("Class", self.name)
        form.addRow(self.note)
        form.addRow(self._buttons)
        self._update_note()

    def accept(self) -> None:
        try:
            file = create_script(self._session.scenes, self._session.play_mode, self.name.text().strip(), self._nodes)
        except EditError as refusal:
            self.note.setText(str(refusal))
            return
        self._session.messages.logged.emit(f"Wrote {file}. Edit it in any editor: each Play reads it again.", False)
        super().accept()

    def _update_note(self) -> None:
        create = self._buttons.button(QDialogButtonBox.StandardButton.Ok)
        try:
            self.note.setText(self._describe_result())
            create.setEnabled(True)
        except EditError as refusal:
            self.note.setText(str(refusal))
            create.setEnabled(False)

    def _describe_result(self) -> str:
        edited_scene, nodes = self._session.scenes.current, self._nodes
        path = new_script_path(edited_scene, self.name.text().strip())
        text = f"Writes {SCRIPT_FOLDER_NAME}/{path.name} beside the scene"
        text += f", and adds it to {nodes[0].name}{and_more(len(nodes) - 1)}." if nodes else "."
        if untrusted_scripts(edited_scene):
            return f"{text} It won't run until you trust the scripts that are already there."
        is_trusted = edited_scene.project.script_folder.is_trusted
        return text if is_trusted else f"{text} Scripts in that folder will be trusted to run."
