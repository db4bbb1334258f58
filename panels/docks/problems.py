"""The problems dock, which lists the scene's errors and warnings with their quick fixes."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from diorama.editor.assets.instantiate import file_link_of, relink_asset
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.prefabs.operations import relink_prefab
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import COLORS, SEVERITY_ICONS, icon, plain_tooltip
from diorama.runtime.tree.validation import SceneDiagnostic

FIX_COLUMN = 2

_MAX_ROWS = 500


class ProblemsPanel(QTreeWidget):
    """A click on a problem selects its node, and a click on its quick fix applies the fix."""

    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, checks: CheckRunner) -> None:
        super().__init__()
        self._scenes = scenes
        self._play_mode = play_mode
        self._checks = checks
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(15, 15))
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemClicked.connect(self._on_item_clicked)
        self.itemActivated.connect(lambda item: self._on_item_clicked(item, 0))
        self.itemEntered.connect(self._update_cursor)
        self.customContextMenuRequested.connect(self._show_context_menu)
        for signal in (checks.changed, play_mode.changed):
            signal.connect(self._rebuild)
        self._rebuild()

    def _rebuild(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self._diagnostics = self._checks.diagnostics[:_MAX_ROWS]
        for finding in self._diagnostics:
            problem = finding.problem
            prefab = f"In {finding.scope.file.path.name}: " if finding.scope.outer else ""
            item = QTreeWidgetItem(self, [(problem.path or "Scene") + "   ", prefab + problem.message])
            item.setIcon(0, icon(SEVERITY_ICONS[problem.severity], problem.severity))
            item.setToolTip(0, plain_tooltip(problem.path))
            item.setToolTip(1, plain_tooltip(problem.message))
            rule = self._checks.quick_fix_for(finding)
            if not self._play_mode.run and (rule or _is_broken_link(finding)):
                item.setText(FIX_COLUMN, rule.fix_label if rule else "Relink…")
                item.setIcon(FIX_COLUMN, icon("mdi6.auto-fix", "accent"))
                item.setForeground(FIX_COLUMN, QColor(COLORS["accent"]))
                item.setToolTip(FIX_COLUMN, "Click to fix it. Right-click to fix all like it." if rule else "")
        if more := len(self._checks.diagnostics) - len(self._diagnostics):
            QTreeWidgetItem(self, ["", f"{more} more. diorama check lists them all."]).setDisabled(True)
        elif not self._diagnostics:
            QTreeWidgetItem(self, ["No problems"]).setIcon(0, icon("mdi6.check-circle", "go"))
        for column in (0, FIX_COLUMN):
            self.setColumnWidth(column, min(self.sizeHintForColumn(column) + 8, 200))
        self.verticalScrollBar().setValue(scrolled)

    def _on_item_clicked(self, item: QTreeWidgetItem, column: int) -> None:
        row, edited_scene = self.indexOfTopLevelItem(item), self._scenes.current
        if 0 <= row < len(self._diagnostics):
            finding = self._diagnostics[row]
            clicked_fix = column == FIX_COLUMN and item.text(FIX_COLUMN)
            edited_scene.selection.set([finding.node] if finding.node and finding.node in edited_scene.tree else [])
            if clicked_fix and _is_broken_link(finding):
                self._relink(finding)
            elif clicked_fix:
                self._fix([finding])

    def _fix(self, findings: list[SceneDiagnostic]) -> None:
        self.edit_requested.emit(partial(self._checks.apply_quick_fixes, findings))

    def _relink(self, finding: SceneDiagnostic) -> None:
        edited_scene, node = self._scenes.current, finding.node
        assert node is not None
        link, folder = file_link_of(node), edited_scene.document.file.folder
        is_prefab = finding.diagnostic.code == "missing-prefab"
        if file := choose_asset(self, "Relink", folder, link.suffixes if link and not is_prefab else [".json"]):
            if link and not is_prefab:
                self.edit_requested.emit(partial(relink_asset, edited_scene, node, link, file))
            else:
                self.edit_requested.emit(partial(relink_prefab, edited_scene, node, file))

    def _update_cursor(self, item: QTreeWidgetItem, column: int) -> None:
        is_link = column == FIX_COLUMN and item.text(FIX_COLUMN)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def _show_context_menu(self, point: QPoint) -> None:
        item = self.itemAt(point)
        if item is None:
            return
        label = item.text(FIX_COLUMN)
        if not label or label.endswith("…"):
            return
        finding, menu = self._diagnostics[self.indexOfTopLevelItem(item)], QMenu(self)
        alike = [it for it in self._checks.diagnostics if it.diagnostic.code == finding.diagnostic.code]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(label, lambda: self._fix([finding]))
        if len(alike) > 1:
            menu.addAction(f"{label}: All {len(alike)}", lambda: self._fix(alike))
        menu.popup(self.viewport().mapToGlobal(point))


def _is_broken_link(finding: SceneDiagnostic) -> bool:
    node, code = finding.node, finding.diagnostic.code
    if node is None or node not in node.tree:
        return False
    return code.startswith("placeholder-") or (code == "missing-prefab" and not finding.scope.outer)
