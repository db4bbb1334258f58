"""The dialog that says what an import made, what it decided, and what it left out."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QScrollArea, QVBoxLayout, QWidget

from diorama.editor.importers.plan import DECIDED, LEFT_OUT_PREFIX, ImportPlan
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, hbox
from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.scene.problems import Problem, and_more

_WIDTH, _MAX_LIST_HEIGHT = 640, 520
_MAX_LINES = 100  # of a section; the Log has them all
_MAX_FILES_NAMED = 12


class ImportReport(QDialog):
    def __init__(self, parent: QWidget, plan: ImportPlan) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Import")
        page = configured(QWidget(), objectName="panel")
        self._sections = configured(QVBoxLayout(page), spacing=6)
        self._sections.setContentsMargins(12, 2, 12, 12)
        warnings = plan.warnings
        others = [it for it in warnings if it.code not in (LEFT_OUT, DECIDED)]
        self._add_section("To look at", "alert-outline", "warning", _lines(others))
        self._add_section("Decided for you", "information-outline", "dim", _lines(warnings, DECIDED))
        self._add_section("Left out", "minus-circle-outline", "warning", _lines(warnings, LEFT_OUT))
        self._add_section("Beside the scene", "folder-outline", "dim", _further_files(plan))
        self._sections.addStretch()
        scroll = configured(QScrollArea(), widgetResizable=True, objectName="panel")
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(page)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok)
        buttons.accepted.connect(self.accept)
        layout = QVBoxLayout(self)
        layout.addWidget(_text(f"{plan.source.name} is now the scene {plan.destination.name}."))
        layout.addWidget(scroll, 1)
        layout.addLayout(hbox(configured(note_label("The Log keeps this list."), wordWrap=False), buttons))
        self.resize(_WIDTH, min(page.heightForWidth(_WIDTH - 40), _MAX_LIST_HEIGHT) + 90)
        buttons.setFocus()

    def _add_section(self, title: str, icon_name: str, color: str, lines: Sequence[str]) -> None:
        if not lines:
            return
        self._sections.addWidget(configured(QLabel(title), objectName="heading", indent=0))
        more = [f"…{and_more(len(lines) - _MAX_LINES)}"] if len(lines) > _MAX_LINES else []
        for line in (*lines[:_MAX_LINES], *more):
            mark = QLabel(pixmap=icon(f"mdi6.{icon_name}", color).pixmap(16), alignment=Qt.AlignmentFlag.AlignTop)
            mark.setFixedWidth(18)
            self._sections.addLayout(hbox(mark, _text(line)))


def _lines(warnings: Sequence[Problem], code: str = "") -> list[str]:
    lines = []
    for warning in (it for it in warnings if code in ("", it.code)):
        message = warning.message.removeprefix(LEFT_OUT_PREFIX)
        if message != warning.message:
            message = message[:1].upper() + message[1:]
        lines.append(f"{warning.path}: {message}" if warning.path else message)
    return lines


def _further_files(plan: ImportPlan) -> list[str]:
    names = sorted(it.name for it in plan.files if it != plan.destination)
    return [", ".join(names[:_MAX_FILES_NAMED]) + and_more(len(names) - _MAX_FILES_NAMED)] if names else []


def _text(text: str) -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
