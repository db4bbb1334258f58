"""The problems panel."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from editor.session import Session
from panels.theme import SEVERITY_ICONS, icon, plain_tip

_MOST_ROWS = 500


class ProblemsPanel(QTreeWidget):
    """A click selects the problem's node."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(15, 15))
        self.itemClicked.connect(self._select)
        self.itemActivated.connect(self._select)
        session.findings_changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        self.clear()
        self._findings = self._session.findings[:_MOST_ROWS]
        for finding in self._findings:
            problem = finding.problem
            prefab = f"In {finding.scope.file.path.name}: " if finding.scope.outer else ""
            item = QTreeWidgetItem(self, [(problem.path or "Scene") + "   ", prefab + problem.message])
            item.setIcon(0, icon(SEVERITY_ICONS[problem.severity], problem.severity))
            item.setToolTip(0, plain_tip(problem.path))
            item.setToolTip(1, plain_tip(problem.message))
        if more := len(self._session.findings) - len(self._findings):
            QTreeWidgetItem(self, ["", f"{more} more. diorama check lists them all."]).setDisabled(True)
        elif not self._findings:
            QTreeWidgetItem(self, ["No problems"]).setIcon(0, icon("mdi6.check-circle", "go"))
        self.resizeColumnToContents(0)
        self.setColumnWidth(0, min(self.columnWidth(0), 200))

    def _select(self, item: QTreeWidgetItem) -> None:
        row, workspace = self.indexOfTopLevelItem(item), self._session.workspace
        if row < len(self._findings):
            node = self._findings[row].node
            workspace.selection.set([node] if node and node in workspace.tree else [])
