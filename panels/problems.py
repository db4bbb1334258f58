"""The problems dock, which lists the scene's errors and warnings with their quick fixes."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from editor.checks import fixer_of
from editor.placing import file_link_of, relink
from editor.prefabs import relink_prefab
from editor.session import Session
from panels.dialogs.common import choose_asset
from panels.theme import COLORS, SEVERITY_ICONS, icon, plain_tip
from runtime.tree.validation import Finding

FIX_COLUMN = 2

_MOST_ROWS = 500


class ProblemsPanel(QTreeWidget):
    """A click on a problem selects its node, and a click on its quick fix applies the fix."""

    edit_asked = Signal(object)  # a callable that makes the edit, and may raise Refused

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(15, 15))
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemClicked.connect(self._click)
        self.itemActivated.connect(lambda item: self._click(item, 0))
        self.itemEntered.connect(self._point_at)
        self.customContextMenuRequested.connect(self._pop_up_fixes)
        for signal in (session.findings_changed, session.play_changed):
            signal.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self._findings = self._session.findings[:_MOST_ROWS]
        for finding in self._findings:
            problem = finding.problem
            prefab = f"In {finding.scope.file.path.name}: " if finding.scope.outer else ""
            item = QTreeWidgetItem(self, [(problem.path or "Scene") + "   ", prefab + problem.message])
            item.setIcon(0, icon(SEVERITY_ICONS[problem.severity], problem.severity))
            item.setToolTip(0, plain_tip(problem.path))
            item.setToolTip(1, plain_tip(problem.message))
            rule = fixer_of(finding, self._session.workspace.physics)
            if not self._session.play and (rule or _broken_link(finding)):
                item.setText(FIX_COLUMN, rule.fix_label if rule else "Relink…")
                item.setIcon(FIX_COLUMN, icon("mdi6.auto-fix", "accent"))
                item.setForeground(FIX_COLUMN, QColor(COLORS["accent"]))
                item.setToolTip(FIX_COLUMN, "Click to fix it. Right-click to fix all like it." if rule else "")
        if more := len(self._session.findings) - len(self._findings):
            QTreeWidgetItem(self, ["", f"{more} more. diorama check lists them all."]).setDisabled(True)
        elif not self._findings:
            QTreeWidgetItem(self, ["No problems"]).setIcon(0, icon("mdi6.check-circle", "go"))
        for column in (0, FIX_COLUMN):
            self.setColumnWidth(column, min(self.sizeHintForColumn(column) + 8, 200))
        self.verticalScrollBar().setValue(scrolled)

    def _click(self, item: QTreeWidgetItem, column: int) -> None:
        row, workspace = self.indexOfTopLevelItem(item), self._session.workspace
        if 0 <= row < len(self._findings):
            finding = self._findings[row]
            clicked_fix = column == FIX_COLUMN and item.text(FIX_COLUMN)
            workspace.selection.set([finding.node] if finding.node and finding.node in workspace.tree else [])
            if clicked_fix and _broken_link(finding):
                self._relink(finding)
            elif clicked_fix:
                self._fix([finding])

    def _fix(self, findings: list[Finding]) -> None:
        self.edit_asked.emit(partial(self._session.fix, findings))

    def _relink(self, finding: Finding) -> None:
        workspace, node = self._session.workspace, finding.node
        assert node is not None
        link, folder = file_link_of(node), workspace.document.file.folder
        is_prefab = finding.fault.code == "missing-prefab"
        if file := choose_asset(self, "Relink", folder, link.suffixes if link and not is_prefab else [".json"]):
            if link and not is_prefab:
                self.edit_asked.emit(partial(relink, workspace, node, link, file))
            else:
                self.edit_asked.emit(partial(relink_prefab, workspace, node, file))

    def _point_at(self, item: QTreeWidgetItem, column: int) -> None:
        is_link = column == FIX_COLUMN and item.text(FIX_COLUMN)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def _pop_up_fixes(self, point: QPoint) -> None:
        item = self.itemAt(point)
        if item is None:
            return
        label = item.text(FIX_COLUMN)
        if not label or label.endswith("…"):
            return
        finding, menu = self._findings[self.indexOfTopLevelItem(item)], QMenu(self)
        alike = [it for it in self._session.findings if it.fault.code == finding.fault.code]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(label, lambda: self._fix([finding]))
        if len(alike) > 1:
            menu.addAction(f"{label}: All {len(alike)}", lambda: self._fix(alike))
        menu.popup(self.viewport().mapToGlobal(point))


def _broken_link(finding: Finding) -> bool:
    node, code = finding.node, finding.fault.code
    if node is None or node not in node.tree:
        return False
    return code.startswith("placeholder-") or (code == "missing-prefab" and not finding.scope.outer)
