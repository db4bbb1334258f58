"""The welcome page, which the editor shows when it starts without a scene."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QToolButton, QVBoxLayout, QWidget

from diorama import resources
from diorama.editor.persistence.examples import EXAMPLES
from diorama.panels.app.file_controller import FileController
from diorama.panels.app.recent_files import recent_files
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import icon, plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import configured, hbox, text_button

_MAX_RECENT_FILES = 5
_EXAMPLES_PER_ROW = 4


class WelcomePage(QScrollArea):
    def __init__(self, files: FileController) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True)
        self._files = files

    def showEvent(self, event: QShowEvent) -> None:
        files, column = self._files, QWidget(maximumWidth=740)
        layout = configured(QVBoxLayout(column), spacing=8)
        layout.addWidget(configured(QLabel("Diorama"), objectName="title"))
        layout.addWidget(note_label("Build a level with the mouse, watch its colliders, and press F5 to play it."))
        layout.addWidget(_heading("Start"))
        layout.addLayout(
            hbox(
                self._button("New 3D Scene", icon("mdi6.cube-outline", "3d"), partial(files.new, 3)),
                self._button("New 2D Scene", icon("mdi6.square-outline", "2d"), partial(files.new, 2)),
                self._button("Open…", icon("mdi6.folder-open-outline"), files.open),
                self._button("Import from Tiled or LDtk…", icon("mdi6.import"), files.imports.choose_and_import),
                spacing=8,
            )
        )
        layout.addWidget(_heading("Examples"))
        examples = configured(QGridLayout(), spacing=8)
        for index, name in enumerate(EXAMPLES):
            examples.addWidget(self._example_button(name), *divmod(index, _EXAMPLES_PER_ROW))
        layout.addLayout(examples)
        if recent := [path for path in recent_files() if path.exists()][:_MAX_RECENT_FILES]:
            layout.addWidget(_heading("Recent"))
        for path in recent:
            button = self._button(
                f"{path.name}   ({path.parent.name})", icon("mdi6.history", "dim"), partial(files.open_path, path)
            )
            layout.addWidget(configured(button, toolTip=plain_tooltip(str(path)), objectName="recent"))
        page = configured(QWidget(), objectName="panel")
        QVBoxLayout(page).addWidget(column, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setWidget(page)

    def _example_button(self, name: str) -> QToolButton:
        image = QPixmap()
        image.loadFromData((resources.ROOT / f"examples/{name}.png").read_bytes())
        button = self._button(EXAMPLES[name], QIcon(image), partial(self._files.open_example, name))
        return configured(button, iconSize=QSize(120, 75), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)

    def _button(self, text: str, image: QIcon, run: Callable[[], None]) -> QToolButton:
        button = configured(text_button(), text=plain_menu_text(text), icon=image, minimumHeight=32)
        button.clicked.connect(lambda: run())
        return button


def _heading(text: str) -> QLabel:
    return configured(QLabel(text), objectName="heading")
