"""The problems dock, which lists the scene's errors and warnings with their quick fixes."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from diorama.editor.assets.instantiate import file_link_of, relink_asset
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.exploring.report import Finding
from diorama.editor.exploring.runner import ExploreRunner
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.prefabs.operations import relink_prefab
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.time_slicer import TimeSlicer
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import COLORS, SEVERITY_ICONS, icon, plain_tooltip
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.tree.validation import SceneDiagnostic

FIX_COLUMN = 2

_RELINK_LABEL = "Relink…"
_MAX_ROWS = 500
_FIRST_ROWS = 10  # these are filled at once, and the rest in time slices


class _Row(NamedTuple):
    """What one row shows. The row that says how things stand, such as "No problems", has no entry or finding."""

    path: str
    message: str = ""
    icon: tuple[str, str] | None = None  # its name and colour
    fix_label: str = ""
    entry: SceneDiagnostic | None = None
    finding: Finding | None = None  # of Explore


class ProblemsPanel(QTreeWidget):
    """A click on a problem selects its node, and a click on its quick fix applies the fix."""

    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError
    finding_clicked = Signal(object)

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, checks: CheckRunner, explore: ExploreRunner) -> None:
        super().__init__()
        self._scenes = scenes
        self._play_mode = play_mode
        self._checks = checks
        self._explore = explore
        self._rows: list[_Row] = []
        self._slicer = TimeSlicer(self)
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
        for signal in (checks.changed, play_mode.changed, explore.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._slicer.start(self._fill())

    def _fill(self) -> Iterator[None]:
        """Rewrites only the rows that differ, so that nothing flickers, and the list keeps its scroll position."""
        diagnostics = self._checks.diagnostics
        shown = diagnostics[:_MAX_ROWS]
        findings = self._explore.results.problems
        last_rows = [*map(self._finding_row, findings[:_MAX_ROWS]), *self._status_rows(len(diagnostics), len(findings))]
        while len(self._rows) > len(shown) + len(last_rows):
            self._rows.pop()
            self.takeTopLevelItem(len(self._rows))
        for index, row in enumerate(chain(map(self._row_for, shown), last_rows)):
            self._show_row(index, row)
            if index == _FIRST_ROWS:
                self._fit_columns()
            if index >= _FIRST_ROWS:
                yield
        self._fit_columns()

    def _status_rows(self, count: int, finding_count: int) -> list[_Row]:
        if not self._checks.has_results:
            return [_Row("Checking…")]
        if count > _MAX_ROWS:
            return [_Row("", f"{count - _MAX_ROWS:,} more. diorama check lists them all.")]
        if finding_count > _MAX_ROWS:
            return [_Row("", f"{finding_count - _MAX_ROWS:,} more. The Explore panel lists them all.")]
        return [] if count or finding_count else [_Row("No problems", icon=("mdi6.check-circle", "go"))]

    def _row_for(self, entry: SceneDiagnostic) -> _Row:
        problem = entry.problem
        prefab = f"In {entry.scope.file.path.name}: " if entry.scope.outer else ""
        severity_icon = (SEVERITY_ICONS[problem.severity], problem.severity)
        return _Row(problem.path or "Scene", prefab + problem.message, severity_icon, self._fix_label(entry), entry)

    def _finding_row(self, finding: Finding) -> _Row:
        path = finding.path or "Scene"
        if self._explore.results.is_stale:
            return _Row(path, f"Out of date. {finding.problem}", ("mdi6.history", "dim"), finding=finding)
        return _Row(path, finding.problem, (SEVERITY_ICONS["warning"], "warning"), finding=finding)

    def _fix_label(self, entry: SceneDiagnostic) -> str:
        if self._play_mode.run:
            return ""
        if check := self._checks.quick_fix_for(entry):
            return check.label_for(entry.node)
        return _RELINK_LABEL if _is_broken_link(entry) else ""

    def _show_row(self, index: int, row: _Row) -> None:
        if index == len(self._rows):
            self._rows.append(row)
        elif row != self._rows[index]:
            self._rows[index] = row
            self.takeTopLevelItem(index)
        else:
            return
        self.insertTopLevelItem(index, _new_item(row))

    def _fit_columns(self) -> None:
        for column in (0, FIX_COLUMN):
            self.setColumnWidth(column, min(self.sizeHintForColumn(column) + 8, 200))

    def _on_item_clicked(self, item: QTreeWidgetItem, column: int) -> None:
        row, edited_scene = self._rows[self.indexOfTopLevelItem(item)], self._scenes.current
        if row.finding:
            self.finding_clicked.emit(row.finding)
        elif entry := row.entry:
            clicked_fix = column == FIX_COLUMN and row.fix_label
            edited_scene.selection.set([entry.node] if entry.node and entry.node in edited_scene.tree else [])
            if clicked_fix and _is_broken_link(entry):
                self._relink(entry)
            elif clicked_fix:
                self._fix([entry])

    def _fix(self, diagnostics: list[SceneDiagnostic]) -> None:
        self.edit_requested.emit(partial(self._checks.apply_quick_fixes, diagnostics))

    def _relink(self, entry: SceneDiagnostic) -> None:
        edited_scene, node = self._scenes.current, entry.node
        assert node is not None
        named = next((node.fields.get(str(it)) for it in entry.diagnostic.address[1:2]), None)
        link = named if isinstance(named, FileReference) else file_link_of(node)
        folder = edited_scene.document.file.folder
        is_prefab = entry.diagnostic.code == "missing-prefab"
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
        row = self._rows[self.indexOfTopLevelItem(item)]
        entry, label = row.entry, row.fix_label
        if not entry or label in ("", _RELINK_LABEL):
            return
        menu = QMenu(self)
        alike = [it for it in self._checks.diagnostics if it.diagnostic.code == entry.diagnostic.code]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(label, lambda: self._fix([entry]))
        if len(alike) > 1:
            menu.addAction(f"{label}: All {len(alike)}", lambda: self._fix(alike))
        menu.popup(self.viewport().mapToGlobal(point))


def _new_item(row: _Row) -> QTreeWidgetItem:
    is_problem = row.entry or row.finding
    item = QTreeWidgetItem([row.path + "   " if is_problem else row.path, row.message, row.fix_label])
    item.setDisabled(row.icon is None)
    if row.icon:
        item.setIcon(0, icon(*row.icon))
    if is_problem:
        item.setToolTip(0, plain_tooltip(row.path))
        item.setToolTip(1, plain_tooltip(row.message))
    if row.fix_label:
        item.setIcon(FIX_COLUMN, icon("mdi6.auto-fix", "accent"))
        item.setForeground(FIX_COLUMN, QColor(COLORS["accent"]))
    if row.fix_label not in ("", _RELINK_LABEL):
        item.setToolTip(FIX_COLUMN, "Click to fix it. Right-click to fix all like it.")
    return item


def _is_broken_link(entry: SceneDiagnostic) -> bool:
    node, code = entry.node, entry.diagnostic.code
    if node is None or node not in node.tree:
        return False
    return code.startswith(("placeholder-", "missing-material", "missing-font")) or (
        code == "missing-prefab" and not entry.scope.outer
    )
