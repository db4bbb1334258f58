"""The pages of the Project Settings window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.project import actions, settings
from diorama.editor.project.documents import ProjectDocument
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.dialogs.common import choose_asset, choose_assets, note_label
from diorama.panels.input.action_card import ActionCard
from diorama.panels.theme import icon
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, icon_button, text_button
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.input.bindings import explicit_bindings
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_SUFFIX
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.scene_layers import layers_in

Run = Callable[[Callable[[], object]], None]  # makes a change, and reports it if it is refused

_ICON_SIDE = 88


class Page(QScrollArea):
    """Some help, a row of buttons, and a list that is made anew when the project's `key` changes."""

    title = ""
    help = ""
    key = ""

    def __init__(self, project: ProjectDocument, scenes: OpenScenes, run: Run) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self._project, self._scenes, self._run = project, scenes, run
        self._shown: object = None
        self.rows: list[QWidget] = []
        self.buttons: dict[str, QToolButton] = {}
        self._bar, self._list = configured(QHBoxLayout(), spacing=6), configured(QVBoxLayout(), spacing=4)
        self.setWidget(content := configured(QWidget(), objectName="panel"))
        layout = configured(QVBoxLayout(content), spacing=12)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.addWidget(note_label(self.help))
        layout.addLayout(self._bar)
        layout.addLayout(self._list)
        layout.addStretch()
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def make_rows(self) -> Sequence[QWidget]:
        raise NotImplementedError

    def refresh(self) -> None:
        if (shown := repr(self._project.value.values[self.key])) != self._shown:
            self._shown = shown
            for row in self.rows:
                row.hide()
                row.deleteLater()
            self.rows = list(self.make_rows())
            for row in self.rows:
                self._list.addWidget(row)

    def _change(self, change: Callable[..., object], *arguments: object) -> None:
        self._run(partial(change, self._project, *arguments))

    def _add_button(self, text: str, icon_name: str, run: Callable[[], object]) -> None:
        button = self.buttons[text] = configured(text_button(), text=text, icon=icon(f"mdi6.{icon_name}"))
        button.setSizePolicy(button.sizePolicy().Policy.Fixed, button.sizePolicy().Policy.Fixed)
        button.clicked.connect(lambda: self._run(run))
        self._bar.addWidget(button)

    def _list_row(self, text: str) -> QWidget:
        remove = partial(self._change, settings.remove_from_list, self.key, text)
        return _row(ElidedLabel(text), icon_button("delete-outline", "Remove it from the project", remove))


class GamePage(Page):
    title = "Game"
    help = "Build Game uses these. The project is every scene in and under this file's folder."

    def build(self) -> None:
        self.fields = {key: LineEdit() for key in ("name", "icon", "firstScene")}
        for (key, field), empty in zip(self.fields.items(), ("The first scene's", "Diorama's", "none"), strict=True):
            field.empty_text = empty
            field.committed.connect(partial(self._set, key))
        self._preview = configured(QToolButton(), objectName="button", iconSize=QSize(_ICON_SIDE, _ICON_SIDE))
        configured(self._preview, toolTip="Choose an icon", focusPolicy=Qt.FocusPolicy.NoFocus)
        choose_icon = partial(self._choose, "icon", "Choose an Icon", IMAGE_SUFFIXES)
        choose_scene = partial(self._choose, "firstScene", "Choose the First Scene", [SUFFIX])
        self._preview.clicked.connect(lambda: choose_icon())
        form = configured(QFormLayout(), spacing=8)
        form.addRow("Name", self.fields["name"])
        form.addRow("Icon", hbox(self.fields["icon"], icon_button("image-outline", "Choose an icon", choose_icon)))
        browse = icon_button("folder-open-outline", "Choose a scene", choose_scene)
        form.addRow("First scene", hbox(self.fields["firstScene"], browse))
        form.addRow("Folder", configured(ElidedLabel(str(self._project.path.parent)), objectName="dim"))
        self._bar.setSpacing(16)
        self._bar.addWidget(self._preview, alignment=Qt.AlignmentFlag.AlignTop)
        self._bar.addLayout(form)

    def refresh(self) -> None:
        from diorama.editor.build_game.icon import icon_png

        for key, field in self.fields.items():
            field.show_text(self._project.value.values[key])
        picture = QPixmap()
        try:
            picture.loadFromData(icon_png(self._project.value.icon))
            self._preview.setIcon(QIcon(picture))
        except SceneError:
            self._preview.setIcon(icon("mdi6.image-off-outline", "dim"))

    def _set(self, key: str, text: str) -> None:
        label = {"name": "Name", "icon": "Icon", "firstScene": "First Scene"}[key]
        self._change(settings.set_value, f"Change the {label}", (key,), text.strip())

    def _choose(self, key: str, title: str, suffixes: Sequence[str]) -> None:
        if file := choose_asset(self, title, self._project.path.parent, suffixes):
            self._set(key, settings.url_in(self._project, file))


class AutoloadsPage(Page):
    title = "Autoloads"
    key = "autoloads"
    help = (
        "An autoload is a scene that is in every level and lasts from one to the next, such as a HUD with the score. "
        "To hide it in a menu, deselect everything in that scene and change Autoloads in the inspector."
    )

    open_scene: Callable[[Path], None]

    def build(self) -> None:
        self._add_button("Add Scene…", "plus", self._choose)
        self._add_button("New Score HUD", "view-dashboard-outline", self._add_new_hud)
        self._bar.addStretch()

    def make_rows(self) -> Sequence[QWidget]:
        return [self._autoload_row(name, url) for name, url in self._project.value.values[self.key].items()]

    def _autoload_row(self, name: str, url: str) -> QWidget:
        field = configured(LineEdit(), toolTip="The name of its node, under each level's root")
        field.show_text(name)
        field.committed.connect(partial(self._change, settings.rename_autoload, name))
        path = resolve_url(url, self._project.path.parent)
        show = icon_button("open-in-new", "Open the scene", lambda: self.open_scene(path) if path else None)
        show.setEnabled(path is not None)
        remove = partial(self._change, settings.remove_autoload, name)
        return _row(field, ElidedLabel(url), show, icon_button("delete-outline", "Remove it from the project", remove))

    def _choose(self) -> None:
        if file := choose_asset(self, "Choose a Scene", self._project.path.parent, [SUFFIX]):
            settings.add_autoload(self._project, file)

    def _add_new_hud(self) -> None:
        settings.add_new_hud(self._project, self._scenes.current.tree.dimension)


class InputPage(Page):
    title = "Input"
    key = "input"
    help = "Every scene has these actions. A scene's own action of the same name wins, as its Input panel shows."

    def build(self) -> None:
        self.new_name = QLineEdit(placeholderText="New action")
        self.new_name.returnPressed.connect(lambda: self._run(partial(self._add, "button")))
        self._bar.addWidget(self.new_name)
        self._add_button("Button", "plus", partial(self._add, "button"))
        self._add_button("Vector", "plus", partial(self._add, "vector2"))
        self._add_button("Move from This Scene", "import", self._take_from_scene)

    def make_rows(self) -> Sequence[QWidget]:
        declared = self._project.value.values[self.key]
        bindings = explicit_bindings(declared)
        cards = [ActionCard(name, it, bindings, self._change_action) for name, it in declared.items() if it]
        for card in cards:
            card.meter.hide()
        return cards

    def _change_action(self, change: Callable[..., None], *arguments: object) -> None:
        self._change(actions.IN_PROJECT[change], *arguments)

    def _add(self, kind: str) -> None:
        actions.add_action(self._project, self.new_name.text().strip(), kind)
        self.new_name.clear()

    def _take_from_scene(self) -> None:
        actions.move_to_project(self._scenes.current, self._project, self._scenes.current.tree.scope.own_actions)


class LayersPage(Page):
    title = "Layers"
    key = "layers"
    help = "Every scene offers these collision layers, even before one of its bodies is in them."

    def build(self) -> None:
        self.new_name = QLineEdit(placeholderText="New layer")
        self.new_name.returnPressed.connect(lambda: self._run(self._add))
        self._bar.addWidget(self.new_name)
        self._add_button("Add", "plus", self._add)
        self._add_button("Add This Scene's", "import", self._take_from_scene)

    def make_rows(self) -> Sequence[QWidget]:
        return [self._list_row(name) for name in self._project.value.layers]

    def _add(self) -> None:
        settings.add_to_list(self._project, self.key, self.new_name.text().strip())
        self.new_name.clear()

    def _take_from_scene(self) -> None:
        names = [it for it in layers_in(self._scenes.current.tree).names if it != DEFAULT_LAYER]
        settings.add_to_list(self._project, self.key, *names)


class TileSetsPage(Page):
    title = "Tile Sets"
    key = "tileSets"
    help = "Every tile map offers these beside its Tile Set field. A new tile map paints with the first."

    def build(self) -> None:
        self._add_button("Add Tile Set…", "plus", self._choose)
        self._bar.addStretch()

    def make_rows(self) -> Sequence[QWidget]:
        return [self._list_row(url) for url in self._project.value.values[self.key]]

    def _choose(self) -> None:
        files = choose_assets(self, "Choose Tile Sets", self._project.path.parent, [TILE_SET_SUFFIX])
        settings.add_to_list(self._project, self.key, *(settings.url_in(self._project, it) for it in files))


def _row(*widgets: QWidget) -> QWidget:
    row = QWidget()
    layout = configured(QHBoxLayout(row), spacing=8)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, 1 if isinstance(widget, QLabel | QLineEdit) else 0)
    return row
