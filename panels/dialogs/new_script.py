"""The dialog that names a new script."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from editor.access import Refused
from editor.scripting import file_for, is_distrusted, start_script
from editor.session import Session
from panels.dialogs.common import confirm_buttons, note_label
from panels.widgets import configured
from runtime.nodes.node import Node
from runtime.scene.problems import and_more
from runtime.tree.scripts.folder import FOLDER_NAME


class NewScriptDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, nodes: Sequence[Node]) -> None:
        """The new script is attached to `nodes`."""
        super().__init__(parent)
        configured(self, windowTitle="New Script", minimumWidth=420)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._nodes = session, nodes
        self.name = QLineEdit("NewScript")
        self.name.selectAll()
        self.name.textChanged.connect(self._describe)
        self.note = configured(note_label(), minimumHeight=54, alignment=Qt.AlignmentFlag.AlignTop)
        self._buttons = confirm_buttons(self, "Create")
        form = configured(QFormLayout(self), spacing=8)
        form.addRow("Class", self.name)
        form.addRow(self.note)
        form.addRow(self._buttons)
        self._describe()

    def accept(self) -> None:
        try:
            file = start_script(self._session, self.name.text().strip(), self._nodes)
        except Refused as refusal:
            self.note.setText(str(refusal))
            return
        self._session.said.emit(f"Wrote {file}. Edit it in any editor: each Play reads it again.", False)
        super().accept()

    def _describe(self) -> None:
        create = self._buttons.button(QDialogButtonBox.StandardButton.Ok)
        try:
            self.note.setText(self._consequences())
            create.setEnabled(True)
        except Refused as refusal:
            self.note.setText(str(refusal))
            create.setEnabled(False)

    def _consequences(self) -> str:
        workspace, nodes = self._session.workspace, self._nodes
        text = f"Writes {FOLDER_NAME}/{file_for(workspace, self.name.text().strip()).name} beside the scene"
        text += f", and makes it the script of {nodes[0].name}{and_more(len(nodes) - 1)}." if nodes else "."
        if is_distrusted(workspace):
            return f"{text} It won't run until you trust the scripts that are already there."
        is_trusted = workspace.project.script_folder.is_trusted
        return text if is_trusted else f"{text} Scripts in that folder will be trusted to run."
